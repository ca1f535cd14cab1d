//! Takes the keys out of what a run or a command is given.

use std::collections::BTreeMap;

use holdco_adapters::KeyVariables;

use super::{
    ANTHROPIC_SLOT, COPILOT, COPILOT_SLOT, GEMINI_SLOT, OPENAI_SLOT, OPENCODE_CONFIG, SHORTEST_KEY, Slot, Variables,
    own_provider, upstreams, url_in_settings, value, variables_in,
};
use crate::domain::{gateway::PATH, prelude::*, runs::briefing::Briefing};

const WITHHELD: &str = "withheld-by-holdco";

/// Gives a run the gateway's URL and `token` wherever its settings have a key or its address.
pub fn hide(briefing: &mut Briefing, token: &str, api_url: &str) {
    let Briefing { runtime, config, env, sensitive, budget_micros, .. } = briefing;
    let Some(settings) = config.as_object() else { return };
    if own_provider(runtime.kind, settings, env).is_some() {
        // The CLI's own cap would only get in the way of a budget that is raised during the run.
        *budget_micros = None;
    }
    let found = upstreams(runtime.kind, settings, env);
    let in_settings: Vec<_> =
        found.iter().map(|one| url_in_settings(one.provider(), runtime.kind, settings, env)).collect();
    for (upstream, in_settings) in found.iter().zip(in_settings) {
        let version = if upstream.provider() == ModelProvider::Openai { "/v1" } else { "" };
        let url = format!("{api_url}{PATH}{}{version}", upstream.slot.name);
        if let Some(old) = in_settings {
            let new = format!("{url}{}", &old.trim_end_matches('/')[upstream.root().len()..]);
            if runtime.kind == "codex_local" {
                replace_in(config, &old, &new);
            } else if let Some(text) = env.get_mut(OPENCODE_CONFIG) {
                point_opencode_at(text, upstream.provider(), new);
            }
        }
        for (at, name) in upstream.slot.variables.urls.iter().enumerate() {
            if at == 0 || env.contains_key(*name) {
                env.insert((*name).into(), url.clone());
            }
        }
        forget_keys(upstream.slot, env, sensitive);
        replace_keys(upstream.slot, config, env, token);
    }
    for slot in unused_slots(runtime.kind, env).into_iter().filter(|_| runtime.is_local) {
        forget_keys(slot, env, sensitive);
        replace_keys(slot, config, env, WITHHELD);
    }
    if !found.is_empty() {
        sensitive.push(token.to_owned());
    }
}

/// A runner is sent what it must mask, so that must not have the keys either.
fn forget_keys(slot: Slot, env: &Variables, sensitive: &mut Vec<String>) {
    let held: Vec<_> = slot.variables.credentials().filter_map(|name| value(env, name)).collect();
    sensitive.retain(|text| {
        !held.iter().any(|key| text.trim() == *key || (key.len() >= SHORTEST_KEY && text.contains(key)))
    });
}

/// The keys that the gateway does not take over and that this agent has no use for, as a project may hand it.
fn unused_slots(kind: &str, env: &Variables) -> Vec<Slot> {
    // A bearer token may be what a cloud's own API is called with.
    let bypassed = [ANTHROPIC_SLOT, GEMINI_SLOT].into_iter().filter(|slot| slot.is_bypassed(env));
    let without_bearer = |slot: Slot| Slot { variables: KeyVariables { bearer: None, ..slot.variables }, ..slot };
    bypassed.map(without_bearer).chain((kind != COPILOT).then_some(COPILOT_SLOT)).collect()
}

/// An agent's whole config for a check of its CLI, which needs to see that there is a key but calls no model.
pub fn for_a_check(kind: &str, config: Object) -> Value {
    let mut env = variables_in(&config);
    let found = upstreams(kind, &config, &env);
    let mut config = Value::from(config);
    for slot in found.iter().map(|upstream| upstream.slot).chain(unused_slots(kind, &env)) {
        replace_keys(slot, &mut config, &mut env, WITHHELD);
    }
    // A reference to a secret is no text, and stays.
    env.iter().for_each(|(name, value)| config["env"][name] = value.as_str().into());
    config
}

/// For a command that runs an agent's code outside a run, and so has no token.
pub fn withhold(env: &mut Variables) {
    for slot in [ANTHROPIC_SLOT, OPENAI_SLOT, GEMINI_SLOT, COPILOT_SLOT] {
        replace_keys(slot, &mut Value::Null, env, WITHHELD);
    }
}

/// Replaces the slot's keys, and every copy of them under another name.
fn replace_keys(slot: Slot, config: &mut Value, env: &mut Variables, stand_in: &str) {
    for name in slot.variables.credentials() {
        let Some(key) = value(env, name).map(String::from) else { continue };
        env.insert(name.into(), stand_in.into());
        if key.len() >= SHORTEST_KEY {
            env.values_mut().for_each(|text| *text = text.replace(&key, stand_in));
            replace_in(config, &key, stand_in);
        }
    }
}

fn replace_in(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) => *text = text.replace(old, new),
        Value::Array(items) => items.iter_mut().for_each(|item| replace_in(item, old, new)),
        Value::Object(fields) => fields.values_mut().for_each(|field| replace_in(field, old, new)),
        _ => {}
    }
}

/// As text, because the order of OpenCode's permission rules matters.
fn point_opencode_at(settings: &mut String, provider: ModelProvider, url: String) {
    let id = if provider == ModelProvider::Gemini { "google".to_owned() } else { provider.to_string() };
    let raw = |text: &'_ str, key: &str| -> Option<(usize, usize)> {
        let fields: BTreeMap<String, &serde_json::value::RawValue> = serde_json::from_str(text).ok()?;
        let found = fields.get(key)?.get();
        Some((text.substr_range(found)?.start, found.len()))
    };
    let place = ["provider", id.as_str(), "options", "baseURL"]
        .into_iter()
        .try_fold((0, settings.len()), |(at, length), key| {
            raw(&settings[at..at + length], key).map(|(offset, length)| (at + offset, length))
        });
    if let Some((at, length)) = place {
        settings.replace_range(at..at + length, &Value::from(url).to_string());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn a_check_sees_no_copy_of_the_key() {
        let key = "the-real-key";
        let env = json!({ "OPENAI_API_KEY": format!("{key}\n"), "HEADER": format!("Bearer {key}") });
        let config = json!({ "env": env, "extraArgs": [format!("--key={key}")] });
        let checked = for_a_check("pi_local", config.as_object().unwrap().clone());
        assert!(!checked.to_string().contains(key), "{checked}");
        assert_eq!(checked["env"]["OPENAI_API_KEY"], WITHHELD);
    }

    #[test]
    fn fuzz_no_copy_of_a_key_is_left() {
        let (key, noise) = ("the-real-key", || fuzzing::text("the-|real-|key|the-real-key|Bearer "));
        fuzzing::check((noise(), noise()), |(before, after)| {
            let copy = format!("{before}{key}{after}");
            let config = json!({ "env": { "OPENAI_API_KEY": key, "HEADER": copy }, "extraArgs": [copy] });
            let checked = for_a_check("pi_local", config.as_object().unwrap().clone());
            assert!(!checked.to_string().contains(key), "{checked}");
        });
    }

    #[test]
    fn fuzz_only_the_address_changes_in_opencodes_settings() {
        let sample =
            r#"{"name": "é and more", "provider": {"google": {"options": {"baseURL": "https://old.example/v1"}}}}"#;
        fuzzing::check(fuzzing::mutated(sample, " |a|\"baseURL\": 1,|{|}|\\u0061"), |mut settings| {
            let before = serde_json::from_str::<Value>(&settings);
            point_opencode_at(&mut settings, ModelProvider::Gemini, "new".to_owned());
            let Ok(mut expected) = before else { return };
            if let Some(url) = expected.pointer_mut("/provider/google/options/baseURL") {
                *url = json!("new");
            }
            assert_eq!(serde_json::from_str::<Value>(&settings).unwrap(), expected);
        });
    }
}
