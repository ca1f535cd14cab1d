//! Reads each model call from Gemini CLI's session files, which have it at once, and have those of subagents too.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use crate::{Message, coding::Tail, tokens::Counts};

pub(super) const PROVIDER: &str = "google";

/// Written again whenever the message changes.
#[derive(Deserialize)]
struct Call {
    id: String,
    model: String,
    tokens: Tokens,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    input: u64,
    cached: u64,
    output: u64,
    thoughts: u64,
    tool: u64,
}

impl Call {
    fn report(&self) -> Option<Message> {
        let Tokens { input, cached, output, thoughts, tool } = self.tokens;
        let counts = [input.saturating_add(tool), cached, 0, output.saturating_add(thoughts)];
        Counts::with_cache_in_input(counts).report(PROVIDER, &self.model)
    }
}

pub(super) struct Meter {
    pub has_booked: bool,
    /// Holds a folder for each project.
    projects: PathBuf,
    main_file: Option<PathBuf>,
    tail: Tail,
    seen: HashSet<String>,
}

impl Meter {
    pub fn new(projects: PathBuf) -> Self {
        Self { has_booked: false, projects, main_file: None, tail: Tail::default(), seen: HashSet::new() }
    }

    pub fn skip_earlier_runs(&mut self, session: &str) {
        self.new_calls(session);
        self.has_booked = false;
    }

    pub fn new_calls(&mut self, session: &str) -> Vec<Message> {
        self.main_file = self.main_file.take().or_else(|| self.find(session));
        let Some(main_file) = self.main_file.clone() else { return Vec::new() };
        let subagents = entries(&main_file.with_file_name(session));
        let mut usages = Vec::new();
        for file in [main_file].into_iter().chain(subagents) {
            for call in self.tail.read::<Call>(&file) {
                let usage = call.report();
                usages.extend(usage.filter(|_| self.seen.insert(call.id)));
            }
        }
        self.has_booked |= !usages.is_empty();
        usages
    }

    /// A session's file is named for the time and for the start of its id.
    fn find(&self, session: &str) -> Option<PathBuf> {
        let ending = format!("-{}.jsonl", session.get(..8)?);
        let files = entries(&self.projects).into_iter().flat_map(|project| entries(&project.join("chats")));
        files.filter(|file| file.to_string_lossy().ends_with(&ending)).min()
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtimes::damaged_streams::{check, recordings};

    #[test]
    fn fuzz_damaged_events_give_usage_that_can_be_booked() {
        check(&recordings("gemini"), |calls: Vec<Call>| calls.iter().filter_map(Call::report).collect());
    }
}
