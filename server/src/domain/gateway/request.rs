//! Reads what a model call asks for, and changes no more of it than metering needs.

use std::{borrow::Cow, fmt};

use bytes::Bytes;
use serde::{Deserialize, Deserializer, de};
use serde_json::value::{RawValue, to_raw_value};

use super::{
    endpoint::{Dialect, Endpoint},
    prompt::{self, Prompt},
};
use crate::{
    domain::{bulk, prelude::*},
    price::Tier,
};

/// A tool's schema may go deeper than the API's own bodies.
const DEEPEST: usize = 120;
const LONGEST_MODEL: usize = 200;
const LARGEST_COUNT: u64 = 1_000_000_000;
const MOST_FALLBACKS: usize = 8;
const MOST_CHOICES: i64 = 128;
/// Anthropic wants the cap above the thinking budget.
const ANSWER_AFTER_THINKING: i64 = 1024;

/// One time that a model reads the input and writes. A call has more if it may compact, or fall back to another model.
#[derive(Debug)]
pub struct Pass {
    /// `None` if the provider chooses.
    pub model: Option<String>,
    pub tier: Tier,
    /// A cap that the call's own does not limit.
    pub own_cap: Option<i64>,
}

pub struct Request {
    pub dialect: Dialect,
    pub model: String,
    pub tier: Tier,
    pub is_streamed: bool,
    pub(super) prompt: Prompt,
    pub(super) later_passes: Vec<Pass>,
    /// The most output of each choice, thinking included.
    pub(super) cap: Option<i64>,
    /// The provider would refuse a lower cap.
    pub(super) least_cap: i64,
    pub(super) choices: i64,
    /// A field with which the cost has no bound, or is not in the reply.
    pub(super) unbounded_by: Option<&'static str>,
    /// The field that holds Gemini's cap, in the spelling that the request has.
    settings_field: Option<&'static str>,
    cap_fields: Vec<&'static str>,
    lacks_usage: bool,
    bytes: Bytes,
}

impl Request {
    pub fn read(dialect: Dialect, endpoint: &Endpoint, bytes: Bytes) -> Result<Self> {
        bulk::check_json(&bytes, DEEPEST).map_err(|problem| Error::invalid("body", problem))?;
        let fields = Fields::parse("body", &bytes)?;
        let body: Value = serde_json::from_slice(&bytes).map_err(|error| Error::invalid("body", error))?;
        let model = endpoint.model.as_deref().or(body["model"].as_str());
        let model =
            model.filter(|model| (1..=LONGEST_MODEL).contains(&model.len()) && !model.contains(char::is_control));
        let model = model.ok_or_else(|| Error::invalid("model", "must be a model's name"))?.to_owned();

        let settings_field = match dialect {
            Dialect::Gemini => Some(spelling(&body, ["generationConfig", "generation_config"])?),
            _ => None,
        };
        let settings = settings_field.map_or(&body, |name| &body[name]);
        if let Some(name) = settings_field {
            fields.object(name)?;
        }
        let (cap_names, choice_name) = match dialect {
            Dialect::Messages => (vec!["max_tokens"], "n"),
            Dialect::Responses => (vec!["max_output_tokens"], "n"),
            // OpenAI's reasoning models take only the new name, and many other hosts only the old one.
            Dialect::Chat if is_openais(&model) => (vec!["max_completion_tokens", "max_tokens"], "n"),
            Dialect::Chat => (vec!["max_tokens", "max_completion_tokens"], "n"),
            Dialect::Gemini => (
                vec![spelling(settings, ["maxOutputTokens", "max_output_tokens"])?],
                spelling(settings, ["candidateCount", "candidate_count"])?,
            ),
        };
        let (mut cap, mut cap_fields) = (None, Vec::new());
        for &name in &cap_names {
            if let Some(given) = count(settings, name)? {
                // For Anthropic, 0 only warms the cache. Some other hosts take it for "no cap".
                cap = cap.max(Some(given).filter(|given| *given > 0 || dialect == Dialect::Messages));
                cap_fields.push(name);
            }
        }
        if cap_fields.is_empty() {
            cap_fields.push(cap_names[0]);
        }
        let choices = count(settings, choice_name)?.unwrap_or(1).max(1);
        if choices > MOST_CHOICES {
            return Err(Error::invalid(choice_name, format!("may be at most {MOST_CHOICES}")));
        }

        let tier = match dialect {
            Dialect::Messages => tier(&body["speed"], Tier::Standard),
            Dialect::Responses | Dialect::Chat => tier(&body["service_tier"], Tier::Auto),
            Dialect::Gemini => tier(&body[spelling(&body, ["serviceTier", "service_tier"])?], Tier::Standard),
        };
        let is_streamed = if dialect == Dialect::Gemini { endpoint.is_streamed } else { body["stream"] == true };
        let unbounded = [
            ("background", body["background"] == true),
            ("prediction", !body["prediction"].is_null()),
            ("models", !body["models"].is_null()),
            ("reasoning.mode", body["reasoning"]["mode"].as_str().is_some_and(|mode| mode != "standard")),
        ];
        Ok(Self {
            prompt: prompt::measure(dialect, &body, bytes.len()),
            later_passes: later_passes(&body, &model, tier)?,
            least_cap: count(&body["thinking"], "budget_tokens")?.map_or(1, |budget| budget + ANSWER_AFTER_THINKING),
            unbounded_by: unbounded.into_iter().find_map(|(name, is_there)| is_there.then_some(name)),
            lacks_usage: dialect == Dialect::Chat && is_streamed && body["stream_options"]["include_usage"] != true,
            dialect,
            model,
            tier,
            is_streamed,
            cap,
            choices,
            settings_field,
            cap_fields,
            bytes,
        })
    }

    /// The body to send, with `cap` as its output cap if there is one. It is the caller's own bytes where it can be.
    pub fn body(&self, cap: Option<i64>) -> Result<Bytes> {
        if cap.is_none() && !self.lacks_usage {
            return Ok(self.bytes.clone());
        }
        let mut body = Fields::parse("body", &self.bytes)?;
        if let Some(cap) = cap {
            let set_cap = |fields: &mut Fields| self.cap_fields.iter().try_for_each(|name| fields.set(name, &cap));
            match self.settings_field {
                Some(name) => {
                    let mut settings = body.object(name)?;
                    set_cap(&mut settings)?;
                    body.set(name, &to_raw_value(&settings)?)?;
                }
                None => set_cap(&mut body)?,
            }
        }
        if self.lacks_usage {
            let mut options = body.object("stream_options")?;
            options.set("include_usage", &true)?;
            body.set("stream_options", &to_raw_value(&options)?)?;
        }
        Ok(serde_json::to_vec(&body)?.into())
    }
}

fn is_openais(model: &str) -> bool {
    matches!(model.as_bytes(), [b'g', b'p', b't', b'-', ..] | [b'o', b'1'..=b'9', ..])
}

fn later_passes(body: &Value, model: &str, own_tier: Tier) -> Result<Vec<Pass>> {
    let mut passes = Vec::new();
    let edits = [&body["context_management"], &body["context_management"]["edits"]];
    let mut edits = edits.into_iter().filter_map(Value::as_array).flatten();
    if !body["compaction"].is_null()
        || edits.any(|edit| edit["type"].as_str().is_some_and(|kind| kind.starts_with("compact")))
    {
        passes.push(Pass { model: Some(model.into()), tier: own_tier, own_cap: None });
    }
    match &body["fallbacks"] {
        Value::Null => {}
        Value::Array(fallbacks) if fallbacks.len() > MOST_FALLBACKS => {
            return Err(Error::invalid("fallbacks", format!("may have at most {MOST_FALLBACKS} entries")));
        }
        Value::Array(fallbacks) => {
            for fallback in fallbacks {
                let model = fallback["model"].as_str().or(fallback.as_str()).map(String::from);
                passes.push(Pass {
                    model,
                    tier: tier(&fallback["speed"], own_tier),
                    own_cap: count(fallback, "max_tokens")?,
                });
            }
        }
        _ => passes.push(Pass { model: None, tier: Tier::Standard, own_cap: None }),
    }
    Ok(passes)
}

fn tier(value: &Value, usual: Tier) -> Tier {
    if value.is_null() { usual } else { value.as_str().map_or(Tier::Unknown, Tier::named) }
}

fn count(object: &Value, name: &str) -> Result<Option<i64>> {
    let value = &object[name];
    match value.as_u64().filter(|count| *count <= LARGEST_COUNT) {
        None if !value.is_null() => Err(Error::invalid(name, format!("must be a whole number up to {LARGEST_COUNT}"))),
        count => Ok(count.map(|count| count as i64)),
    }
}

/// Gemini takes each field in two spellings.
fn spelling(object: &Value, [usual, other]: [&'static str; 2]) -> Result<&'static str> {
    match (object.get(usual), object.get(other)) {
        (Some(_), Some(_)) => Err(Error::invalid(other, format!("is the same field as {usual}; send one"))),
        (None, Some(_)) => Ok(other),
        _ => Ok(usual),
    }
}

/// A JSON object, with its order and its values' text as they came. A name may not repeat, since the provider might
/// read the other one.
#[derive(Default)]
struct Fields<'a>(Vec<(String, Cow<'a, RawValue>)>);

impl<'a> Fields<'a> {
    fn parse(name: &str, bytes: &'a [u8]) -> Result<Self> {
        serde_json::from_slice(bytes).map_err(|error| Error::invalid(name, error))
    }

    fn object(&self, name: &str) -> Result<Fields<'_>> {
        let found = self.0.iter().find(|(key, value)| key == name && value.get() != "null");
        found.map_or_else(|| Ok(Fields::default()), |(_, value)| Fields::parse(name, value.get().as_bytes()))
    }

    fn set(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        let value = Cow::Owned(to_raw_value(value)?);
        match self.0.iter_mut().find(|(key, _)| key == name) {
            Some((_, old)) => *old = value,
            None => self.0.push((name.into(), value)),
        }
        Ok(())
    }
}

impl Serialize for Fields<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON object")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        let mut seen = std::collections::HashSet::new();
        while let Some((name, value)) = entries.next_entry::<String, &RawValue>()? {
            if !seen.insert(name.clone()) {
                return Err(de::Error::custom(format!("has `{name:.100}` twice")));
            }
            self.0.push((name, Cow::Borrowed(value)));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn fuzz_the_body_that_is_sent_has_the_cap_and_asks_for_usage() {
        let endpoint = Endpoint::find(ModelProvider::Gemini, "v1/models/any:generateContent").unwrap();
        let bodies = fuzzing::object(
            "max_tokens|max_completion_tokens|max_output_tokens|maxOutputTokens|generationConfig|generation_config|n|\
             stream_options|include_usage|thinking|budget_tokens|fallbacks|messages|content|tools|type|image",
        );
        fuzzing::check((bodies, 0..4_usize, 1..1000_i64), |(mut body, dialect, cap)| {
            let dialect = [Dialect::Messages, Dialect::Responses, Dialect::Chat, Dialect::Gemini][dialect];
            body.insert("stream".to_owned(), Value::Bool(true));
            let bytes = Bytes::from(serde_json::to_vec(&body).unwrap());
            let Ok(request) = Request::read(dialect, &endpoint, bytes) else { return };
            match request.body(Some(cap)) {
                Ok(sent) => {
                    let sent = Request::read(dialect, &endpoint, sent).unwrap();
                    assert_eq!((sent.cap, sent.choices, sent.lacks_usage), (Some(cap), request.choices, false));
                }
                Err(error) => {
                    assert!(body.get("stream_options").is_some_and(|options| !options.is_object()), "{error}")
                }
            }
        });
    }
}
