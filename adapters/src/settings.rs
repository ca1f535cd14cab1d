//! A runtime's settings as one table, from which come its JSON Schema, its validation and its defaults.

use std::time::Duration;

use reqwest::header::HeaderName;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::Failure;

const DEFAULT_TIMEOUT_SEC: u64 = 3600;
pub(crate) const MAX_TIMEOUT_SEC: u64 = 7 * 24 * 3600;

pub(crate) const TIMEOUT: Setting = Setting {
    name: "timeoutSec",
    title: "Time limit (seconds)",
    description: "The run is stopped after this long. 0 means the default; there is always a limit.",
    kind: Kind::Integer { max: MAX_TIMEOUT_SEC, default: Some(DEFAULT_TIMEOUT_SEC) },
};

pub(crate) const INACTIVITY: Setting = Setting {
    name: "inactivitySec",
    title: "Inactivity limit (seconds)",
    description: "The run is stopped when the agent has given no output for this long. 0 means no such limit.",
    kind: Kind::Integer { max: MAX_TIMEOUT_SEC, default: Some(1800) },
};

pub(crate) const ENV: Setting = Setting {
    name: "env",
    title: "Environment",
    description: "Variables for the agent. A value is text or a reference to a secret.",
    kind: Kind::Bindings { is_name: |name| !name.is_empty() && !name.contains(['=', '\0']) },
};

/// Only the server reads it.
pub(crate) const PROVIDER_ACCOUNT: Setting = Setting {
    name: "providerAccount",
    title: "Provider account",
    description: "The company key to use when the environment has none. Left blank, it is that of the CLI's provider.",
    kind: Kind::Choice { options: &["none", "anthropic", "openai", "gemini"], default: None },
};

pub(crate) const HEADER_BINDINGS: Kind = Kind::Bindings { is_name: |name| HeaderName::try_from(name).is_ok() };

/// The time limit that a value of [`TIMEOUT`] stands for.
pub(crate) fn time_limit(timeout_sec: u64) -> Duration {
    Duration::from_secs(if timeout_sec == 0 { DEFAULT_TIMEOUT_SEC } else { timeout_sec })
}

/// The limit that a value of [`INACTIVITY`] stands for.
pub(crate) fn silence_limit(inactivity_sec: u64) -> Duration {
    if inactivity_sec == 0 { Duration::MAX } else { Duration::from_secs(inactivity_sec) }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field} {message}")]
pub struct ConfigError {
    /// The key within the config, such as `timeoutSec` or `env.TOKEN`; `adapterConfig` for the config as a whole.
    pub field: String,
    /// Reads on from the field's name: "must be true or false".
    pub message: String,
}

impl ConfigError {
    fn new(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into() }
    }
}

pub(crate) struct Setting {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub kind: Kind,
}

pub(crate) enum Kind {
    Text {
        default: Option<&'static str>,
        examples: &'static [&'static str],
    },
    Url {
        check: fn(&str) -> Result<(), String>,
    },
    Choice {
        options: &'static [&'static str],
        default: Option<&'static str>,
    },
    TextList,
    /// Absolute ones.
    PathList,
    Integer {
        max: u64,
        default: Option<u64>,
    },
    Flag {
        default: bool,
    },
    Object,
    /// Names with values that are text, or objects that the server resolves to text.
    Bindings {
        is_name: fn(&str) -> bool,
    },
}

impl Kind {
    pub const TEXT: Self = Self::Text { default: None, examples: &[] };

    fn default(&self) -> Option<Value> {
        match *self {
            Self::Text { default, .. } | Self::Choice { default, .. } => default.map(Value::from),
            Self::Integer { default, .. } => default.map(Value::from),
            Self::Flag { default } => Some(default.into()),
            Self::TextList | Self::PathList => Some(json!([])),
            Self::Object | Self::Bindings { .. } => Some(json!({})),
            Self::Url { .. } => None,
        }
    }

    fn schema(&self) -> Value {
        match self {
            Self::Text { examples: [], .. } => json!({"type": "string"}),
            Self::Text { examples, .. } => json!({"type": "string", "examples": examples}),
            Self::Url { .. } => json!({"type": "string", "format": "uri"}),
            Self::Choice { options, .. } => json!({"type": "string", "enum": options}),
            Self::TextList | Self::PathList => json!({"type": "array", "items": {"type": "string"}}),
            Self::Integer { max, .. } => json!({"type": "integer", "minimum": 0, "maximum": max}),
            Self::Flag { .. } => json!({"type": "boolean"}),
            Self::Object => json!({"type": "object"}),
            Self::Bindings { .. } => {
                json!({"type": "object", "additionalProperties": {"type": ["string", "object"]}, "x-kind": "env"})
            }
        }
    }
}

impl Setting {
    fn schema(&self) -> Value {
        let mut schema = self.kind.schema();
        schema["title"] = self.title.into();
        schema["description"] = self.description.into();
        if let Some(default) = self.kind.default() {
            schema["default"] = default;
        }
        schema
    }

    fn check(&self, value: &Value) -> Result<(), ConfigError> {
        let expected = match (&self.kind, value) {
            (Kind::Text { .. }, _) if !is_text(value) => "text without NUL".into(),
            (Kind::TextList, _) if !value.as_array().is_some_and(|items| items.iter().all(is_text)) => {
                "a list of texts without NUL".into()
            }
            (Kind::PathList, _) if !value.as_array().is_some_and(|items| items.iter().all(is_full_path)) => {
                "a list of paths that start with /".into()
            }
            (Kind::Choice { options, .. }, _) if !options.iter().any(|option| value == option) => {
                format!("one of {}", options.join(", "))
            }
            (Kind::Integer { max, .. }, _) if value.as_u64().is_none_or(|number| number > *max) => {
                format!("a whole number from 0 to {max}")
            }
            (Kind::Flag { .. }, _) if !value.is_boolean() => "true or false".into(),
            (Kind::Url { check }, Value::String(url)) => {
                return check(url).map_err(|message| ConfigError::new(self.name, message));
            }
            (Kind::Url { .. }, _) => "a URL".into(),
            (Kind::Bindings { is_name }, Value::Object(bindings)) => return self.check_bindings(bindings, *is_name),
            (Kind::Object | Kind::Bindings { .. }, _) if !value.is_object() => String::from("an object"),
            _ => return Ok(()),
        };
        Err(ConfigError::new(self.name, format!("must be {expected}")))
    }

    fn check_bindings(&self, bindings: &Map<String, Value>, is_name: fn(&str) -> bool) -> Result<(), ConfigError> {
        for (name, value) in bindings {
            let refuse = |message| Err(ConfigError::new(format!("{}.{name}", self.name), message));
            if !is_name(name) {
                return refuse("is not a valid name");
            }
            if !is_text(value) && !value.is_object() {
                return refuse("must be text without NUL, or a reference to a secret");
            }
        }
        Ok(())
    }
}

/// A runtime's settings, in the order of its form.
#[derive(Clone, Copy)]
pub(crate) struct Settings(pub &'static [Setting]);

impl Settings {
    pub fn schema(self) -> Value {
        let properties: Map<_, _> = self.0.iter().map(|setting| (setting.name.into(), setting.schema())).collect();
        json!({"type": "object", "properties": properties, "additionalProperties": false, "x-order": self.names()})
    }

    pub fn validate(self, config: &Value) -> Result<(), ConfigError> {
        let config = config.as_object().ok_or_else(|| ConfigError::new("adapterConfig", "must be an object"))?;
        for (name, value) in config {
            let setting = self.0.iter().find(|setting| setting.name == name).ok_or_else(|| {
                ConfigError::new(name, format!("is not a setting of this runtime; it has {}", self.names().join(", ")))
            })?;
            if is_set(value) {
                setting.check(value)?;
            }
        }
        Ok(())
    }

    /// Validates a config, fills in the defaults and gives it its type.
    pub fn read<T: DeserializeOwned>(self, config: &Value) -> Result<T, Failure> {
        self.validate(config).map_err(|error| Failure::misconfigured(format!("{error}.")))?;
        let complete = self.0.iter().filter_map(|setting| {
            let given = config.get(setting.name).filter(|value| is_set(value)).cloned();
            Some((setting.name, given.or_else(|| setting.kind.default())?))
        });
        serde_json::from_value(complete.collect())
            .map_err(|error| Failure::misconfigured(format!("The agent's adapterConfig is incomplete: {error}.")))
    }

    pub fn default_of(self, name: &str) -> Option<Value> {
        self.0.iter().find(|setting| setting.name == name)?.kind.default()
    }

    fn names(self) -> Vec<&'static str> {
        self.0.iter().map(|setting| setting.name).collect()
    }
}

/// Forms send `null` or an empty string for a field that was left blank.
fn is_set(value: &Value) -> bool {
    !value.is_null() && value != ""
}

fn is_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.contains('\0'))
}

fn is_full_path(value: &Value) -> bool {
    is_text(value) && value.as_str().is_some_and(|path| path.starts_with('/'))
}
