//! Keeps credentials out of a package.
//!
//! The values that the company is known to hold are masked wherever they occur. A setting, which can hold any other,
//! leaves only if it is made of plain words.

use holdco_adapters::Secrets;

use crate::domain::{
    agents, bindings,
    notifications::{self, connection::Connection},
    prelude::*,
    projects, routines, secrets,
};

/// A shorter value would mask ordinary text.
const SHORTEST_MASKED: usize = 4;
const LONGEST_WORD: usize = 20;
/// An inline value that is shorter, such as `eu` or `true`, is a choice and no key.
const SHORTEST_KEY: usize = 8;
const TELLING_PARTS: [&str; 10] =
    ["key", "token", "secret", "pass", "auth", "bearer", "credential", "cookie", "login", "signature"];
const TELLING_WORDS: [&str; 7] = ["pw", "pwd", "pin", "pat", "sig", "otp", "sk"];
/// Programs often take a password or a header after these.
const TELLING_FLAGS: [&str; 4] = ["-p", "-u", "-H", "-a"];

/// Every version of each secret, each webhook's secret, and the inline values that could be credentials.
pub async fn known(db: &Db, company: CompanyId) -> Result<Secrets> {
    let mut values = Vec::<String>::new();
    for version in db.all(secrets::versions(company)).await? {
        values.push(db.vault().unseal(&version.value)?);
    }
    for trigger in
        db.all(routine_trigger::Entity::find().filter(routine_trigger::Column::CompanyId.eq(company))).await?
    {
        values.extend(routines::triggers::secret(db, &trigger)?);
    }
    for destination in db.all(notifications::of(company)).await? {
        let Connection { url, password, signing_secret, .. } = Connection::of(db, &destination)?;
        collect_keys(&url.into(), &mut values);
        values.extend(password.into_iter().chain(signing_secret));
    }
    let mut all_bindings = Vec::new();
    for agent in db.all(agent::Entity::find().filter(agent::Column::CompanyId.eq(company))).await? {
        let fallback = agents::fallback::revealed(db, &agent)?.map(|fallback| fallback.adapter_config);
        for config in [agents::config(db, &agent)?].into_iter().chain(fallback) {
            all_bindings.extend(bindings::CONFIG_KEYS.iter().filter_map(|key| config.get(*key)?.as_object().cloned()));
            let settings = config.iter().filter(|(key, _)| !bindings::CONFIG_KEYS.contains(&key.as_str()));
            settings.for_each(|(_, value)| collect_keys(value, &mut values));
        }
    }
    for project in db.all(projects::of(company)).await? {
        all_bindings.push(projects::env(db, &project)?);
    }
    for (name, binding) in all_bindings.iter().flatten() {
        let Some(text) = inline_text(binding).filter(|text| bindings::as_reference(text).is_none()) else { continue };
        let is_number = text.chars().all(|character| character.is_ascii_digit());
        if (is_telling(name) && !is_number) || (text.len() >= SHORTEST_KEY && !is_plain_text(text)) {
            values.push(text.into());
            collect_keys(&text.into(), &mut values);
        }
    }
    values.retain(|value| value.trim().len() >= SHORTEST_MASKED && !["true", "false"].contains(&value.trim()));
    Ok(Secrets::new(&values))
}

/// The long, random-looking parts of a setting, such as the token in a URL.
fn collect_keys(value: &Value, keys: &mut Vec<String>) {
    match value {
        Value::String(text) => {
            let parts = text.split(|character: char| !character.is_alphanumeric() && !"-_".contains(character));
            keys.extend(
                parts.filter(|part| part.len() >= 2 * SHORTEST_KEY && !words(part).all(is_word)).map(Into::into),
            );
        }
        Value::Array(items) => items.iter().for_each(|item| collect_keys(item, keys)),
        Value::Object(fields) => fields.values().for_each(|item| collect_keys(item, keys)),
        _ => {}
    }
}

/// The text of a binding that is no reference by id.
pub fn inline_text(binding: &Value) -> Option<&str> {
    binding.as_str().or_else(|| binding["value"].as_str())
}

/// Whether the inline value of a variable or a header may leave.
pub fn is_harmless(name: &str, value: &str) -> bool {
    value.len() < SHORTEST_KEY && !is_telling(name) && is_plain_text(value)
}

/// Whether a setting may leave.
pub fn is_plain(name: &str, value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(_) => true,
        Value::Number(_) if name.ends_with("Tokens") => true,
        _ if is_telling(name) => false,
        Value::Number(_) => true,
        Value::String(text) => is_plain_text(text),
        Value::Array(items) => items.iter().all(|item| is_plain("", item)),
        Value::Object(fields) => fields.iter().all(|(name, value)| words(name).all(is_word) && is_plain(name, value)),
    }
}

fn is_plain_text(text: &str) -> bool {
    // `user:password`, `Name: value` and a URL's query.
    let mut port_follows = false;
    let pairs_up = |part: &str| {
        port_follows = words(part).next().map_or(port_follows, |word| word.parse::<u16>().is_ok());
        !part.starts_with("//") && !port_follows
    };
    let has_pair = text.split_once(':').is_some_and(|(_, rest)| rest.rsplit(':').any(pairs_up));
    let has_login = text.contains("://") && text.contains(['@', '?', '#']);
    let is_flag = |word: &str| TELLING_FLAGS.iter().any(|flag| word.starts_with(flag));
    !has_login
        && !is_telling(text)
        && !has_pair
        && !text.split_whitespace().any(is_flag)
        && words(text).all(is_word)
        && words(text).filter(|word| word.len() > 2 && word.contains(|c: char| c.is_ascii_digit())).count() < 4
}

fn is_telling(text: &str) -> bool {
    let text = text.to_lowercase().replace("authoriz", "auth").replace("author", "");
    TELLING_PARTS.iter().any(|part| text.contains(part)) || words(&text).any(|word| TELLING_WORDS.contains(&word))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Such as `agent`, `README`, `eventType`, `python3`, `8080`, `4o` or the date in a model's name.
fn is_word(word: &str) -> bool {
    let letters = word.strip_suffix(|last: char| last.is_ascii_digit()).unwrap_or(word);
    let capitals = letters.chars().skip(1).filter(|letter| letter.is_uppercase()).count();
    let is_spelt = letters.chars().all(char::is_alphabetic)
        && letters.chars().count() <= LONGEST_WORD
        && (capitals <= letters.len() / 6 || !letters.contains(char::is_lowercase));
    is_spelt
        || word.len() <= 4
        || word.parse::<u16>().is_ok()
        || chrono::NaiveDate::parse_from_str(word, "%Y%m%d").is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn only_plain_words_may_leave() {
        for plain in [
            json!(["-c", "python3 bin/agent.py --verbose"]),
            json!("https://agents.example.com:8443/v1/wake"),
            json!("http://[::1]:8080/"),
            json!(":".repeat(100_000) + "1"),
            json!("claude-haiku-4-5-20251001"),
            json!({ "eventType": "wake", "retries": 3, "maxTokens": 100 }),
        ] {
            assert!(is_plain("setting", &plain), "{plain}");
        }
        for doubtful in [
            json!(["--token", "swordfish"]),
            json!(["-pswordfish"]),
            json!("curl -H 'X-Team: swordfish'"),
            json!("https://ann:swordfish@example.com/"),
            json!("https://swordfish@example.com/"),
            json!("https://example.com/?k=swordfish"),
            json!("https://example.com/hooks/T0A1B2C3D/xYzAbCdEfGh"),
            json!("https://example.com/0198c0de-7b1e-4c3a-9d2f-a1b2c3d4e5f6"),
            json!("a1b2-c3d4-e5f6-a7b8"),
            json!("canary123"),
            json!({ "nested": { "apiKey": "swordfish" } }),
            json!({ "pin": 1234 }),
        ] {
            assert!(!is_plain("setting", &doubtful), "{doubtful}");
        }
    }

    #[test]
    fn fuzz_a_login_never_leaves() {
        let noise = || fuzzing::text("run| |:|//|8080|-v|/|a");
        fuzzing::check((noise(), noise()), |(before, after)| {
            for login in ["ann:swordfish", "https://swordfish@example.com", "-pswordfish"] {
                assert!(!is_plain("setting", &json!(format!("{before} {login} {after}"))), "{login}");
            }
        });
    }
}
