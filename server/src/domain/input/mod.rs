//! How a request is declared, parsed and applied. An error names the field at fault.

mod values;

use holdco_entities::Object;
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::Value;

pub use self::values::*;
use crate::error::{Error, Result};

pub const MICROS_PER_CENT: i64 = 10_000;
pub const DEEPEST: usize = 48;

/// A request body whose optional fields may be left out or `null`. Use it as `#[apply(input)]`.
macro_rules! input {
    ($($item:tt)+) => {
        #[derive(serde::Deserialize, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        $($item)+
    };
}

/// The fields of a record, for creating or changing it. A field that is left out stays as it is, and only an
/// `Option<Option<_>>` may be `null`. Use it as `#[apply(fields)]`.
macro_rules! fields {
    ($($item:tt)+) => {
        #[serde_with::apply(Option => #[serde(default, deserialize_with = "crate::domain::input::present")])]
        #[derive(Default, serde::Deserialize, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        $($item)+
    };
}

/// The parameters of a query string. Use it as `#[apply(filter)]`.
macro_rules! filter {
    ($($item:tt)+) => {
        #[derive(Default, serde::Deserialize, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        $($item)+
    };
}

/// Something that the API shows. Use it as `#[apply(view)]`.
macro_rules! view {
    ($($item:tt)+) => {
        #[derive(serde::Serialize, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        $($item)+
    };
}

pub(crate) use {fields, filter, input, view};

pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Changes `field` if the request gave a value for it.
pub fn set<T>(field: &mut T, given: Option<impl Into<T>>) {
    if let Some(value) = given {
        *field = value.into();
    }
}

/// Like [`set`], for a field that `null` clears.
pub fn set_or_clear<T>(field: &mut Option<T>, given: Option<Option<impl Into<T>>>) {
    set(field, given.map(|value| value.map(Into::into)));
}

pub fn required<T>(field: &str, given: Option<T>) -> Result<T> {
    given.ok_or_else(|| Error::invalid(field, "is required"))
}

/// Parses `value`, and tells `unknown` the path of each field that `T` does not have.
pub fn parse<T: DeserializeOwned>(value: &Value, mut unknown: impl FnMut(String)) -> Result<T> {
    parse_under("", value, &mut unknown)
}

/// The same for a URL's query string.
pub fn parse_query<T: DeserializeOwned>(query: &str, mut unknown: impl FnMut(String)) -> Result<T> {
    parse_under("", serde_urlencoded::Deserializer::new(url::form_urlencoded::parse(query.as_bytes())), &mut unknown)
}

/// An error's path starts with `field`, unless that is empty.
fn parse_under<'de, T: Deserialize<'de>>(
    field: &str,
    value: impl Deserializer<'de>,
    unknown: &mut dyn FnMut(String),
) -> Result<T> {
    // With the closure's own type in it, the deserialiser would be compiled anew for each caller: megabytes in all.
    let mut note: &mut dyn FnMut(serde_ignored::Path) = &mut |path| unknown(path.to_string().replace(".?", ""));
    serde_path_to_error::deserialize(serde_ignored::Deserializer::new(value, &mut note))
        .map_err(|error| misshapen(field, &error.path().to_string(), &error.inner().to_string()))
}

fn misshapen(field: &str, inner: &str, problem: &str) -> Error {
    let missing = problem.strip_prefix("missing field `").map(|name| name.trim_end_matches('`'));
    let parts = [field, inner, missing.unwrap_or_default()];
    let path = parts.into_iter().filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join(".");
    match missing {
        Some(_) => Error::invalid(&path, "is required"),
        None => Error::invalid(&path, problem.chars().take(400).collect::<String>()),
    }
}

/// Parses a part of a request that lives under `field`, and refuses what `T` does not have.
pub fn parse_strictly<T: DeserializeOwned>(field: &str, value: &Value) -> Result<T> {
    let mut unknown = None;
    let parsed = parse_under(field, value, &mut |path| unknown = Some(path))?;
    unknown.map_or(Ok(parsed), |path| Err(unknown_field(&format!("{field}.{path}"))))
}

pub fn unknown_field(path: &str) -> Error {
    Error::invalid(path, "is not a field of this request; /api/openapi.json lists them")
}

/// Refuses what the databases could not store or read back.
pub fn require_storable(value: &Value) -> Result<()> {
    check(value, 0).map_err(|(mut path, problem)| {
        path.reverse();
        Error::invalid(&path.join("."), problem)
    })
}

/// Fails with the path, innermost first.
fn check(value: &Value, depth: usize) -> Result<(), (Vec<String>, String)> {
    let within = |name: &dyn ToString, value| {
        check(value, depth + 1).map_err(|(mut path, problem)| {
            path.push(name.to_string());
            (path, problem)
        })
    };
    match value {
        _ if depth > DEEPEST => Err((Vec::new(), format!("is nested more than {DEEPEST} deep"))),
        Value::String(text) if text.contains('\0') => Err((Vec::new(), "must not contain NUL".into())),
        Value::Object(fields) if fields.keys().any(|key| key.contains('\0')) => {
            Err((Vec::new(), "has a key with NUL".into()))
        }
        Value::Object(fields) => fields.iter().try_for_each(|(key, value)| within(key, value)),
        Value::Array(items) => items.iter().enumerate().try_for_each(|(index, item)| within(&index, item)),
        _ => Ok(()),
    }
}

/// Lays `patch` over `base` at every depth. `null` removes a key.
pub fn merge(base: &mut Object, patch: Object) {
    for (key, value) in patch {
        match (base.get_mut(&key), value) {
            (_, Value::Null) => drop(base.remove(&key)),
            // An object that names another `type` is another thing, such as a secret in place of a plain value.
            (Some(Value::Object(old)), Value::Object(new))
                if new.get("type").is_none_or(|kind| old.get("type") == Some(kind)) =>
            {
                merge(old, new);
            }
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
