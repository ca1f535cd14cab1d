//! Reports each token once, as early as it is known.
//!
//! The main agent's calls are reported when their streams end. A subagent's calls show only their input, and some
//! calls do not show at all, so the rest is settled against the totals in the closing `result`.

use std::collections::{BTreeMap, HashSet};

use super::events::{ModelMessage, ModelTotal, Tokens};
use crate::{Message, tokens::Counts};

impl From<&Tokens> for Counts {
    fn from(tokens: &Tokens) -> Self {
        let Tokens { input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens } = *tokens;
        let counts = [input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens];
        Self(counts.map(Option::unwrap_or_default))
    }
}

#[derive(Default)]
struct Tally(BTreeMap<String, Counts>);

impl Tally {
    fn add(&mut self, model: &str, counts: Counts) {
        self.0.insert(model.into(), self.of(model).plus(counts));
    }

    fn of(&self, model: &str) -> Counts {
        self.0.get(model).copied().unwrap_or_default()
    }

    fn sum(&self) -> Counts {
        self.0.values().copied().fold(Counts::default(), Counts::plus)
    }
}

#[derive(Default)]
pub(super) struct Meter {
    seen_calls: HashSet<String>,
    streaming: Option<(String, Counts)>,
    reported: Tally,
    closing_totals: Tally,
}

impl Meter {
    /// Returns the usage of the call before, if its stream broke off.
    pub fn stream_started(&mut self, message: &ModelMessage) -> Option<Message> {
        let broken_off = self.stream_ended(&Tokens::default());
        self.seen_calls.insert(message.id.clone());
        self.streaming = Some((message.model.clone(), Counts::from(&message.usage)));
        broken_off
    }

    pub fn stream_ended(&mut self, tokens: &Tokens) -> Option<Message> {
        let (model, at_start) = self.streaming.take()?;
        self.report(model, at_start.combine(tokens.into(), u64::max))
    }

    /// Every block of a message repeats its usage, so only the first of a call without a stream counts.
    pub fn block_arrived(&mut self, message: &ModelMessage) -> Option<Message> {
        let is_new = self.seen_calls.insert(message.id.clone());
        is_new.then(|| self.report(message.model.clone(), Counts::from(&message.usage)))?
    }

    /// Takes totals that cover the time since the last ones, and reports what they hold beyond the calls seen.
    pub fn settle(&mut self, totals: &BTreeMap<String, ModelTotal>) -> Vec<Message> {
        let mut usages = Vec::from_iter(self.stream_ended(&Tokens::default()));
        for (name, total) in totals {
            self.closing_totals.add(total.canonical_model.as_ref().unwrap_or(name), Counts::from(&total.tokens));
        }
        // The totals may name a model differently from its stream, so the sum over all models is the limit.
        let mut unreported = self.closing_totals.sum().beyond(self.reported.sum());
        for (model, total) in self.closing_totals.0.clone() {
            let rest = total.beyond(self.reported.of(&model)).combine(unreported, u64::min);
            unreported = unreported.beyond(rest);
            usages.extend(self.report(model, rest));
        }
        usages
    }

    fn report(&mut self, model: String, counts: Counts) -> Option<Message> {
        self.reported.add(&model, counts);
        counts.report("anthropic", &model)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_model_with_two_names_is_not_counted_twice() {
        let mut meter = Meter::default();
        let call = json!({"id": "1", "model": "sonnet-20260101", "usage": {"input_tokens": 100, "output_tokens": 1}});
        meter.block_arrived(&from_value(call).unwrap()).unwrap();
        let rest = meter.settle(&from_value(json!({"sonnet[1m]": {"inputTokens": 100, "outputTokens": 20}})).unwrap());
        assert_eq!(rest, Vec::from_iter(Counts([0, 0, 0, 19]).report("anthropic", "sonnet[1m]")));
    }
}
