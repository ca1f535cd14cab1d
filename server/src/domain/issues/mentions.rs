//! Finds whom a comment mentions: `[@Name](agent://id)`, or a bare `@Name`. Code mentions nobody.

use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};

use crate::{
    domain::prelude::*,
    store::{fold, is_word_character},
};

pub fn could_be_in(body: &str) -> bool {
    body.contains('@') || body.contains("agent://")
}

/// `agents` has each agent with a name that it answers to.
pub fn find(body: &str, agents: &[(AgentId, String)]) -> Vec<AgentId> {
    let names: Vec<_> = agents.iter().map(|(id, name)| (*id, fold(name))).collect();
    let (mut found, mut skipped_blocks) = (Vec::new(), 0);
    for event in TextMergeStream::new(Parser::new(body)) {
        match event {
            Event::Start(Tag::Link { dest_url, .. }) => {
                let id = dest_url.strip_prefix("agent://").and_then(|rest| rest.split('?').next()?.parse().ok());
                found.extend(id.filter(|id| names.iter().any(|(known, _)| known == id)));
                skipped_blocks += 1;
            }
            Event::Start(Tag::CodeBlock(_)) => skipped_blocks += 1,
            Event::End(TagEnd::Link | TagEnd::CodeBlock) => skipped_blocks -= 1,
            Event::Text(text) if skipped_blocks == 0 => found.extend(bare(&fold(&text), &names)),
            _ => {}
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

fn bare<'a>(text: &'a str, names: &'a [(AgentId, String)]) -> impl Iterator<Item = AgentId> + 'a {
    let starts = text.match_indices('@').filter(|(at, _)| !text[..*at].ends_with(is_word_character));
    starts.filter_map(|(at, _)| {
        let is_whole =
            |name: &str| text[at + 1..].strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_word_character));
        let matches: Vec<_> = names.iter().filter(|(_, name)| is_whole(name)).collect();
        let (id, longest) = matches.iter().max_by_key(|(_, name)| name.len())?;
        matches.iter().all(|(other, name)| other == id || name != longest).then_some(*id)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_names_exactly_one_agent() {
        let names = ["Ann", "Ann Lee", "李明", "Twin", "twin"];
        let agents = names.map(|name| (AgentId::generate(), name.to_owned()));
        let link = format!("[@Ann](agent://{})", agents[1].0);
        for (body, expected) in [
            ("@ann, look", vec!["Ann"]),
            ("ask @Ann Lee.", vec!["Ann Lee"]),
            ("请@李明看一下", vec!["李明"]),
            (&link, vec!["Ann Lee"]),
            ("@Anna or mail@ann.example", vec![]),
            ("`@Ann`\n```\n@Ann\n```", vec![]),
            ("@Twin", vec![]),
        ] {
            let found = find(body, &agents);
            let found: Vec<_> = agents.iter().filter(|(id, _)| found.contains(id)).map(|(_, name)| name).collect();
            assert_eq!(found, expected, "{body}");
        }
    }
}
