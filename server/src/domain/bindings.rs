//! The values of `env` and `headers`: plain text, or references to secrets.
//!
//! They are stored encrypted. Beside them sits a copy with the values hidden, and only that copy is ever shown.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{
    prelude::*,
    redaction::{self, HIDDEN},
    secrets,
};

const REFERENCE: &str = "${secret:";
/// A shorter inline value, such as `1` or `true`, would mask half of the output.
const SHORTEST_MASKED: usize = 8;
/// The keys of an adapter's config that hold bindings.
pub const CONFIG_KEYS: [&str; 2] = ["env", "headers"];

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase", deny_unknown_fields)]
enum Binding {
    Plain {
        value: String,
    },
    SecretRef {
        secret_id: SecretId,
        #[serde(default)]
        version: Version,
    },
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Version {
    #[default]
    Latest,
    #[serde(untagged)]
    Number(i64),
}

impl Binding {
    fn parse(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Some(Self::Plain { value: text.clone() }),
            other => Self::deserialize(other).ok(),
        }
    }
}

/// Bindings with their secrets filled in.
#[derive(Default)]
pub struct Resolved {
    pub values: BTreeMap<String, String>,
    /// What must be masked in output.
    pub sensitive: Vec<String>,
    /// Why a run cannot have them.
    refusal: Option<(&'static str, String)>,
    /// The binding at hand names a secret that has no value, so it is left out.
    is_unset: bool,
}

/// Refuses bindings that are malformed or name a secret that the company does not have.
pub async fn check(tx: &Tx, field: &str, bindings: &Object) -> Result<()> {
    if let Some(name) = bindings.keys().find(|name| name.is_empty() || name.contains(['=', ' ', '\n', '\r'])) {
        return Err(Error::invalid(field, format!("`{name}` is not a valid name")));
    }
    look_up(tx, tx.company_id, field, bindings).await.map(drop)
}

pub async fn resolve(db: &Db, company: CompanyId, field: &str, bindings: &Object) -> Result<Resolved> {
    let resolved = look_up(db, company, field, bindings).await?;
    match &resolved.refusal {
        Some((code, problem)) => Err(Error::conflict(code, format!("{field}: {problem}"))),
        None => Ok(resolved),
    }
}

async fn look_up(db: &Db, company: CompanyId, field: &str, bindings: &Object) -> Result<Resolved> {
    let mut resolved = Resolved::default();
    for (name, binding) in bindings {
        let field = format!("{field}.{name}");
        let value = match Binding::parse(binding) {
            Some(Binding::Plain { value }) if value == HIDDEN => {
                return Err(Error::invalid(
                    &field,
                    "is a hidden value, and none is stored under this name; send the real one",
                ));
            }
            Some(Binding::Plain { value }) => resolved.expand(db, company, &value).await,
            Some(Binding::SecretRef { secret_id, version }) => resolved.by_id(db, company, secret_id, version).await,
            None => {
                let forms = r#"must be a string, {"type": "plain", "value"} or {"type": "secret_ref", "secretId"}"#;
                return Err(Error::invalid(&field, forms));
            }
        };
        let value = value.map_err(|error| error.in_field(&field))?;
        if !std::mem::take(&mut resolved.is_unset) {
            resolved.values.insert(name.clone(), value);
        }
    }
    Ok(resolved)
}

impl Resolved {
    async fn by_id(&mut self, db: &Db, company: CompanyId, id: SecretId, version: Version) -> Result<String> {
        let version = if let Version::Number(number) = version { Some(number) } else { None };
        self.reveal(db, db.get(company, id).await?, version).await
    }

    async fn expand(&mut self, db: &Db, company: CompanyId, text: &str) -> Result<String> {
        let (mut value, mut rest) = (String::new(), text);
        while let Some((before, key, after)) = next_reference(rest) {
            let secret = secrets::by_key(db, company, key).await?.ok_or_else(|| Error::not_found("secret", key))?;
            value += before;
            value += &self.reveal(db, secret, None).await?;
            rest = after;
        }
        value += rest;
        if value.chars().count() >= SHORTEST_MASKED && !self.is_unset {
            self.sensitive.push(value.clone());
        }
        Ok(value)
    }

    async fn reveal(&mut self, db: &Db, secret: secret::Model, version: Option<i64>) -> Result<String> {
        if secret.latest_version == 0 {
            if secret.status == SecretStatus::Missing {
                let problem = format!("the secret `{}` has no value yet. Give it one.", secret.name);
                self.refusal = Some(("secret_missing", problem));
            }
            self.is_unset = true;
            return Ok(String::new());
        }
        let value = secrets::reveal(db, &secret, version).await?;
        self.sensitive.push(value.clone());
        if secret.status == SecretStatus::Disabled {
            self.refusal = Some(("secret_disabled", format!("the secret `{}` is disabled.", secret.name)));
        }
        Ok(value)
    }
}

/// Splits `text` around its first `${secret:key}`.
fn next_reference(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once(REFERENCE)?;
    let (key, after) = rest.split_once('}')?;
    Some((before, key, after))
}

/// The scheme and the key of a value that is only a reference, such as `Bearer ${secret:key}`.
pub fn as_reference(text: &str) -> Option<(Option<&str>, &str)> {
    let (before, key, after) = next_reference(text)?;
    let is_scheme = |word: &&str| ["bearer", "basic", "token", "bot", "apikey"].contains(&word.to_lowercase().as_str());
    let scheme = before.strip_suffix(' ').filter(is_scheme);
    (after.is_empty() && (before.is_empty() || scheme.is_some())).then_some((scheme, key))
}

/// Hides every value that is more than a reference to a secret.
pub fn hide_values(bindings: &Object) -> Object {
    let hide = |binding: &Value| match Binding::parse(binding) {
        Some(Binding::SecretRef { .. }) => binding.clone(),
        Some(Binding::Plain { value }) if matches!(next_reference(&value), Some(("", _, ""))) => {
            json!({ "type": "plain", "value": value })
        }
        _ => json!({ "type": "plain", "value": HIDDEN }),
    };
    bindings.iter().map(|(name, binding)| (name.clone(), hide(binding))).collect()
}

/// Hides the bindings of an adapter's config, and whatever else in it could be a credential, at any depth.
pub fn hide_in_config(config: &Object) -> Object {
    fn hide(key: &str, value: &Value) -> Value {
        match value {
            Value::Object(bindings) if CONFIG_KEYS.contains(&key) => hide_values(bindings).into(),
            Value::Object(inner) => hide_in_config(inner).into(),
            Value::Array(items) => {
                let flags = std::iter::once("").chain(
                    items.iter().map(|item| item.as_str().filter(|flag| flag.starts_with('-')).unwrap_or_default()),
                );
                flags.zip(items).map(|(flag, item)| hide(flag, item)).collect()
            }
            Value::String(text) => redaction::of_setting(key, text).into(),
            _ => value.clone(),
        }
    }
    config.iter().map(|(key, value)| (key.clone(), hide(key, value))).collect()
}

pub fn hides_something(shown: &Object) -> bool {
    json!(shown).to_string().contains(HIDDEN)
}

/// Refuses a setting that was edited around a hidden part, which would otherwise be stored in that part's place.
pub fn require_whole(field: &str, config: &Object) -> Result<()> {
    let is_marked =
        |(key, value): &(&String, &Value)| !CONFIG_KEYS.contains(&key.as_str()) && value.to_string().contains(HIDDEN);
    match config.iter().find(is_marked) {
        Some((key, _)) => {
            Err(Error::invalid(&format!("{field}.{key}"), "has a hidden part; send the whole, real value"))
        }
        None => Ok(()),
    }
}

/// Hides the bindings of every `adapterConfig` in free JSON.
pub fn hide_in_payload(payload: &Object) -> Object {
    fn hide(key: &str, value: &Value) -> Value {
        match value {
            Value::Object(config) if key == "adapterConfig" => hide_in_config(config).into(),
            Value::Object(inner) => hide_in_payload(inner).into(),
            Value::Array(items) => items.iter().map(|item| hide("", item)).collect(),
            _ => value.clone(),
        }
    }
    payload.iter().map(|(key, value)| (key.clone(), hide(key, value))).collect()
}

/// Puts the `real` values back wherever `given` only repeats what was `shown` in their place.
pub fn restore_hidden(given: Object, real: &Object, shown: &Object) -> Object {
    fn restore(given: Value, real: Option<&Value>, shown: Option<&Value>) -> Value {
        match (given, real, shown) {
            (given, Some(real), Some(shown)) if given == *shown || given == HIDDEN => real.clone(),
            (Value::Object(given), Some(Value::Object(real)), Some(Value::Object(shown))) => {
                restore_hidden(given, real, shown).into()
            }
            (Value::Array(given), Some(real), Some(shown)) => {
                // An item that has moved must not be given the value that stood in its new place.
                let real_at = |at: usize, item: &Value| real.get(at).filter(|_| *item != HIDDEN || shown[at] == HIDDEN);
                given
                    .into_iter()
                    .enumerate()
                    .map(|(at, item)| restore(item.clone(), real_at(at, &item), shown.get(at)))
                    .collect()
            }
            (given, ..) => given,
        }
    }
    given.into_iter().map(|(key, value)| (key.clone(), restore(value, real.get(&key), shown.get(&key)))).collect()
}
