//! Reads the provider's own figures from a reply, as it passes.

use super::{calls::Ending, endpoint::Dialect, request::Request};
use crate::{
    domain::{costs::prices, prelude::*},
    price::{Counts, Tier},
    settings::Settings,
};

const MOST_TOKENS: u64 = 1_000_000_000;
/// Anthropic's fee for one search of the web.
const SEARCH_MICROS: i64 = 10_000;

#[derive(Clone, Debug)]
pub struct Charge {
    pub counts: Counts,
    pub micros: i64,
    pub basis: CostBasis,
}

pub struct Meter {
    dialect: Dialect,
    model: String,
    tier: Tier,
    is_regional: bool,
    /// The latest value of each of its fields.
    usage: Value,
    /// The model has said why it stopped.
    has_finished: bool,
    /// The stream's last event has come.
    pub is_over: bool,
    pub has_failed: bool,
}

impl Meter {
    /// `host` is the upstream's.
    pub fn new(request: &Request, host: &str) -> Self {
        Self {
            dialect: request.dialect,
            model: request.model.clone(),
            tier: request.tier,
            is_regional: host.ends_with(".api.openai.com"),
            usage: json!({}),
            has_finished: false,
            is_over: false,
            has_failed: false,
        }
    }

    /// Takes whole server-sent events.
    pub fn read_events(&mut self, bytes: &[u8]) {
        let mut data = String::new();
        for line in String::from_utf8_lossy(bytes).lines().chain([""]) {
            if let Some(more) = line.strip_prefix("data:") {
                data.push_str(more);
            } else if line.is_empty() {
                self.is_over |= data.trim() == "[DONE]";
                if let Ok(event) = serde_json::from_str::<Value>(&data) {
                    self.read(&event);
                }
                data.clear();
            }
        }
    }

    /// Takes a reply that did not say that it is a stream.
    pub fn read_whole(&mut self, bytes: &[u8]) {
        match serde_json::from_slice::<Value>(bytes) {
            Ok(Value::Array(pieces)) => pieces.iter().for_each(|piece| self.read(piece)),
            Ok(reply) => {
                self.read(&reply);
                self.has_finished = true;
            }
            Err(_) => self.read_events(bytes),
        }
    }

    fn read(&mut self, event: &Value) {
        let kind = event["type"].as_str().unwrap_or_default();
        let reply =
            [&event["message"], &event["response"]].into_iter().find(|inner| inner.is_object()).unwrap_or(event);
        let usage = &reply[if self.dialect == Dialect::Gemini { "usageMetadata" } else { "usage" }];
        for (name, value) in usage.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            self.usage[name] = value.clone();
        }
        let served = match self.dialect {
            Dialect::Messages => usage["speed"].as_str(),
            Dialect::Responses | Dialect::Chat => reply["service_tier"].as_str(),
            Dialect::Gemini => usage["serviceTier"].as_str().or(usage["trafficType"].as_str()),
        };
        if let Some(tier) = served.map(Tier::named).filter(|tier| !matches!(tier, Tier::Auto | Tier::Unknown)) {
            self.tier = tier;
        }
        self.is_regional |= usage["inference_geo"] == "us";
        let any_has = |list: &str, field: &str| {
            event[list].as_array().is_some_and(|items| items.iter().any(|item| item[field].is_string()))
        };
        let ends_response = matches!(kind, "response.completed" | "response.incomplete" | "response.failed");
        self.has_finished |= ends_response
            || (kind == "message_delta" && usage["output_tokens"].is_number())
            || any_has("choices", "finish_reason")
            || any_has("candidates", "finishReason")
            || event["promptFeedback"]["blockReason"].is_string();
        self.is_over |= ends_response || kind == "message_stop";
        self.has_failed |= kind == "error" || !reply["error"].is_null();
    }

    /// `is_whole` says that the reply came to its end.
    pub fn ending(&self, settings: &Settings, is_whole: bool) -> Ending {
        let charge = self.charge(settings, &self.usage);
        if self.has_finished && (is_whole || self.is_over) && charge.counts.total() > 0 {
            return Ending::Counted(charge);
        }
        // Only Anthropic gives the input's final figures at the start. Hosts that imitate it give zeros.
        let mut at_start = self.usage.clone();
        at_start["output_tokens"] = 0.into();
        let input = (self.dialect == Dialect::Messages).then(|| self.charge(settings, &at_start));
        Ending::Cut { input: input.filter(|input| input.counts.total() > 0), has_failed: self.has_failed }
    }

    fn charge(&self, settings: &Settings, usage: &Value) -> Charge {
        let own_price = prices::of(settings, &self.model);
        // The totals leave out compaction, advisors and models that were fallen back from.
        let passes = usage["iterations"].as_array().filter(|passes| !passes.is_empty());
        let (mut total, mut micros) = (Counts::default(), 0.0);
        for pass in passes.map_or(std::slice::from_ref(usage), Vec::as_slice) {
            let counts = counts(self.dialect, pass);
            micros += match pass["model"].as_str().and_then(|model| prices::of(settings, model)).or(own_price) {
                Some(price) => price.of_call(counts, self.tier, self.is_regional),
                None => prices::unpriced(settings, counts),
            };
            total = total.plus(counts);
        }
        let fees = number(&usage["server_tool_use"]["web_search_requests"]) * SEARCH_MICROS;
        let basis = if own_price.is_some() { CostBasis::Metered } else { CostBasis::Unpriced };
        Charge { counts: total, micros: micros.round() as i64 + fees, basis }
    }
}

fn counts(dialect: Dialect, usage: &Value) -> Counts {
    let openai = |input: &str, output: &str| {
        let details = &usage[format!("{input}_details")];
        let (cache_read, cache_write) = (number(&details["cached_tokens"]), number(&details["cache_write_tokens"]));
        let all_input = number(&usage[input]);
        Counts {
            input: (all_input - cache_read - cache_write).max(0),
            cache_read,
            cache_write,
            // Some hosts count reasoning only in the total.
            output: number(&usage[output]).max(number(&usage["total_tokens"]) - all_input),
            long_cache_write: number(&details["cache_write_tokens_details"]["ttl_12h_tokens"]).min(cache_write),
            audio: 0,
        }
    };
    match dialect {
        Dialect::Messages => {
            let cache_write = number(&usage["cache_creation_input_tokens"]);
            Counts {
                input: number(&usage["input_tokens"]),
                cache_read: number(&usage["cache_read_input_tokens"]),
                cache_write,
                output: number(&usage["output_tokens"]),
                long_cache_write: number(&usage["cache_creation"]["ephemeral_1h_input_tokens"]).min(cache_write),
                audio: 0,
            }
        }
        Dialect::Responses => openai("input_tokens", "output_tokens"),
        Dialect::Chat => openai("prompt_tokens", "completion_tokens"),
        Dialect::Gemini => {
            let cache_read = number(&usage["cachedContentTokenCount"]);
            let input =
                (number(&usage["promptTokenCount"]) - cache_read).max(0) + number(&usage["toolUsePromptTokenCount"]);
            let by_modality = usage["promptTokensDetails"].as_array().into_iter().flatten();
            let audio = by_modality.filter(|part| part["modality"] == "AUDIO").map(|part| number(&part["tokenCount"]));
            Counts {
                input,
                cache_read,
                output: number(&usage["candidatesTokenCount"]) + number(&usage["thoughtsTokenCount"]),
                audio: audio.sum::<i64>().min(input),
                ..Counts::default()
            }
        }
    }
}

fn number(value: &Value) -> i64 {
    value.as_u64().unwrap_or(0).min(MOST_TOKENS) as i64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn fuzz_a_stream_counts_the_same_whole_or_event_by_event() {
        use crate::domain::gateway::endpoint::Endpoint;

        let endpoint = Endpoint::find(ModelProvider::Gemini, "v1/models/any:generateContent").unwrap();
        let usage = fuzzing::object(
            "input_tokens|output_tokens|prompt_tokens|total_tokens|input_tokens_details|cached_tokens|\
             cache_creation_input_tokens|promptTokenCount|cachedContentTokenCount|promptTokensDetails",
        );
        let event =
            (fuzzing::one_of("message_delta|message_stop|error"), usage, fuzzing::token("data:|data: [DONE]|:"));
        fuzzing::check((fuzzing::vec(event, 0..3), 0..4_usize), |(events, dialect)| {
            let dialect = [Dialect::Messages, Dialect::Responses, Dialect::Chat, Dialect::Gemini][dialect];
            let request = Request::read(dialect, &endpoint, bytes::Bytes::from_static(b"{}")).unwrap();
            let (mut whole, mut stepwise, mut stream) =
                (Meter::new(&request, ""), Meter::new(&request, ""), String::new());
            for (kind, usage, noise) in events {
                let data = json!({ "type": kind, "usage": usage, "usageMetadata": usage });
                let event = format!("data: {data}\r\n\r\n{noise}\n\n");
                stepwise.read_events(event.as_bytes());
                assert!(usage.iter().all(|(name, value)| value.is_null() || stepwise.usage[name] == *value));
                stream.push_str(&event);
            }
            whole.read_whole(stream.as_bytes());
            let state = |meter: &Meter| (meter.usage.clone(), meter.has_finished, meter.is_over, meter.has_failed);
            assert_eq!(state(&whole), state(&stepwise));
            let found = counts(dialect, &whole.usage);
            assert!([found.input, found.cache_read, found.cache_write, found.output].iter().all(|count| *count >= 0));
            assert!(found.long_cache_write <= found.cache_write && found.audio <= found.input);
        });
    }
}
