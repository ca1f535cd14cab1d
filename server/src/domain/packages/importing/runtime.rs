//! Which adapter an imported agent gets, and with what settings.

use super::{report::PlannedRuntime, *};
use crate::domain::bindings;

const USUAL_ADAPTER: &str = "claude_local";
const ARGUMENT_KEYS: [&str; 2] = ["args", "extraArgs"];

pub struct Choice {
    pub runtime: &'static holdco_adapters::Runtime,
    pub config: Object,
    is_default: bool,
}

/// The operator's override, else the package's adapter, else the operator's default.
pub fn choose(job: &mut Job, agent: &PackagedAgent) -> Result<Choice> {
    let request = job.request;
    let packaged = agent.adapter_type.as_deref().and_then(holdco_adapters::runtime);
    let overridden = request.adapter_overrides.as_ref().and_then(|overrides| overrides.get(&agent.slug));
    let chosen = overridden.or(request.default_adapter.as_ref().filter(|_| packaged.is_none()));
    let kind =
        chosen.map(|chosen| &*chosen.adapter_type).or(packaged.map(|runtime| runtime.kind)).unwrap_or(USUAL_ADAPTER);
    let unknown = || {
        Error::broken_rule("unknown_adapter", format!("There is no adapter `{kind}`. GET /api/adapters lists them."))
    };
    let runtime = holdco_adapters::runtime(kind).ok_or_else(unknown)?;

    let mut config = agent.adapter_config.clone();
    if let Some(named) = agent.adapter_type.as_deref().filter(|named| *named != kind) {
        config.clear();
        if packaged.is_none() && overridden.is_none() {
            job.warn(
                &agent.path,
                format!("this server has no adapter `{named}`, so it uses {kind}, without those settings."),
            );
        }
    }
    // That file is on its author's machine, and the package has the instructions.
    config.remove("instructionsFilePath");
    if config.remove("writableFolders").is_some() {
        job.warn(&agent.path, "writableFolders is left out: only this company's board gives out folders.");
    }
    config.retain(|key, value| {
        if let Some(arguments) = value.as_array_mut().filter(|_| ARGUMENT_KEYS.contains(&key.as_str())) {
            arguments
                .iter_mut()
                .filter(|word| word.is_number() || word.is_boolean())
                .for_each(|word| *word = word.to_string().into());
        }
        let refusal = runtime.validate(&json!({ key: value })).err();
        refusal.inspect(|error| job.warn(&agent.path, format!("a setting is left out: {error}."))).is_none()
    });
    merge(&mut config, chosen.and_then(|chosen| chosen.adapter_config.clone()).unwrap_or_default());
    Ok(Choice { runtime, config, is_default: packaged.is_none() && overridden.is_none() })
}

impl Choice {
    pub fn describe(&self) -> PlannedRuntime {
        let schema = self.runtime.schema();
        let setting = |key: &str| {
            self.config.get(key).filter(|value| **value != "").unwrap_or(&schema["properties"][key]["default"])
        };
        let arguments = ARGUMENT_KEYS.into_iter().filter_map(|key| setting(key).as_array()).flatten();
        let words = [setting("command")].into_iter().chain(arguments).filter_map(Value::as_str).map(quoted);
        let program = setting("command").is_string().then(|| words.collect::<Vec<_>>().join(" "));
        let keys = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
        PlannedRuntime {
            adapter_type: self.runtime.kind.into(),
            is_default: self.is_default,
            command: program.or_else(|| setting("url").as_str().map(Into::into)),
            dangerous_flags: keys
                .filter(|key| key.starts_with("dangerously") && *setting(key) == true)
                .cloned()
                .collect(),
            adapter_config: bindings::hide_in_config(&self.config),
        }
    }
}

/// Shows where a word ends, and what is in it that would not show.
fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:=@,+".contains(c));
    if is_plain { word.into() } else { format!("{word:?}") }
}
