//! Books Codex's running totals, which are kept for each thread and include its earlier runs.

use std::{collections::HashMap, path::Path};

use serde::Deserialize;

use crate::{Message, coding::Tail, tokens::Counts};

/// The app server writes these in camel case, and the session file in snake case.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Tokens {
    #[serde(alias = "inputTokens")]
    input_tokens: u64,
    #[serde(alias = "cachedInputTokens")]
    cached_input_tokens: u64,
    #[serde(alias = "cacheWriteInputTokens", default)]
    cache_write_input_tokens: u64,
    #[serde(alias = "outputTokens")]
    output_tokens: u64,
}

impl From<Tokens> for Counts {
    fn from(tokens: Tokens) -> Self {
        let Tokens { input_tokens, cached_input_tokens, cache_write_input_tokens, output_tokens } = tokens;
        Self::with_cache_in_input([input_tokens, cached_input_tokens, cache_write_input_tokens, output_tokens])
    }
}

#[derive(Deserialize)]
pub(super) struct Update {
    total: Tokens,
    last: Tokens,
}

#[derive(Deserialize)]
#[serde(tag = "type", content = "payload", rename_all = "snake_case")]
enum Record {
    TokenUsageRecord { usage: Tokens },
}

#[derive(Default)]
struct Thread {
    model: Option<String>,
    total: Option<Counts>,
    booked: Counts,
}

#[derive(Default)]
pub(super) struct Meter {
    pub provider: String,
    /// The main thread's, which a subagent has too unless it is given another.
    pub model: String,
    threads: HashMap<String, Thread>,
    session_file: Tail,
}

impl Meter {
    pub fn set_model(&mut self, thread: &str, model: &str) {
        self.threads.entry(thread.into()).or_default().model = Some(model.into());
    }

    /// Figures that are not `of_this_run` are those that a resume repeats.
    pub fn updated(&mut self, id: &str, update: Update, of_this_run: bool) -> Option<Message> {
        let total = Counts::from(update.total);
        let before = self.threads.entry(id.into()).or_default().total.replace(total);
        let new = before.map_or(update.last.into(), |before| total.beyond(before));
        of_this_run.then(|| self.book(id, new))?
    }

    pub fn skip_earlier_runs(&mut self, session_file: &Path) {
        self.session_file.skip(session_file);
    }

    /// A call is reported only once its tools have returned. The session file has it at once.
    pub fn unreported(&mut self, id: &str, session_file: &Path) -> Option<Message> {
        let calls = self.session_file.read(session_file).into_iter();
        let spent = calls.map(|Record::TokenUsageRecord { usage }| usage.into()).fold(Counts::default(), Counts::plus);
        let booked = self.threads.get(id).map(|thread| thread.booked).unwrap_or_default();
        self.book(id, spent.beyond(booked))
    }

    fn book(&mut self, id: &str, counts: Counts) -> Option<Message> {
        let thread = self.threads.entry(id.into()).or_default();
        thread.booked = thread.booked.plus(counts);
        counts.report(&self.provider, thread.model.as_ref().unwrap_or(&self.model))
    }
}
