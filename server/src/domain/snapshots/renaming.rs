//! Gives an imported company new ids, so that it can stand beside the one that it was copied from.

use std::collections::HashSet;

use uuid::{Uuid, fmt::Hyphenated};

use super::tables;
use crate::{
    domain::prelude::*,
    store::{ColumnKind, Row, Table},
};

pub struct Renaming {
    /// Flips some of an id's last bits. Those are random, so ids keep their order by age, and need no table.
    mask: u32,
    /// The low halves of the company's ids, which tell them from any other UUID in a text.
    known: HashSet<u64>,
    /// People keep their ids, but the old server's owner becomes this one's.
    pub owner: Option<(UserId, UserId)>,
    /// The old and the new issue prefix, if the old one is taken.
    pub prefix: Option<(String, String)>,
}

impl Renaming {
    pub fn new() -> Result<Self> {
        Ok(Self {
            mask: getrandom::u32().map_err(Error::internal)? | 1,
            known: HashSet::new(),
            owner: None,
            prefix: None,
        })
    }

    pub fn learn(&mut self, table: &Table, row: &Row) {
        // Nothing refers to a row of the log by its id, and there are many.
        let is_named = |name: &str| !names_a_person(name, row) && (table.name, name) != (tables::LOG, "id");
        for (name, _) in table.columns.iter().filter(|(name, kind)| *kind == ColumnKind::Id && is_named(name)) {
            self.known.extend(id_in(row, name).map(low_half));
        }
    }

    pub fn id(&self, old: Uuid) -> Uuid {
        Uuid::from_u128(old.as_u128() ^ u128::from(self.mask))
    }

    pub fn person(&self, old: UserId) -> UserId {
        self.owner.filter(|(owner, _)| *owner == old).map_or(old, |(_, new)| new)
    }

    pub fn apply(&self, table: &Table, row: &mut Row) {
        for &(name, kind) in &table.columns {
            let new = match (kind, row.get(name)) {
                (ColumnKind::Id, _) if names_a_person(name, row) => {
                    id_in(row, name).map(|id| self.person(UserId(id)).to_string())
                }
                (ColumnKind::Id, _) => id_in(row, name).map(|id| self.id(id).to_string()),
                (ColumnKind::Text, Some(Value::String(text))) => Some(self.with_new_prefix(self.with_new_ids(text))),
                _ => None,
            };
            if let Some(new) = new {
                row[name] = new.into();
            }
        }
    }

    fn with_new_ids(&self, text: &str) -> String {
        let mut renamed = text.to_owned();
        for (dash, _) in text.match_indices('-').filter(|(dash, _)| *dash >= 8) {
            let place = dash - 8..dash - 8 + Hyphenated::LENGTH;
            let Some(old) = text.get(place.clone()).and_then(|id| Uuid::try_parse(id).ok()) else { continue };
            let new = if self.known.contains(&low_half(old)) { self.id(old) } else { self.person(UserId(old)).0 };
            if new != old {
                renamed.replace_range(place, &new.to_string());
            }
        }
        renamed
    }

    /// Rewrites identifiers that stand alone. One inside a URL or a branch's name is about something outside.
    fn with_new_prefix(&self, text: String) -> String {
        let Some((old, new)) = &self.prefix else { return text };
        let (mut renamed, mut copied) = (String::new(), 0);
        for (at, _) in text.match_indices(old.as_str()) {
            let (before, after) = (&text[..at], &text[at + old.len()..]);
            let is_joined = before.ends_with(|last: char| last.is_ascii_alphanumeric() || "/-_".contains(last));
            // In JSON, a line break is spelt with a letter.
            let stands_alone = !is_joined || before.ends_with("\\n") || before.ends_with("\\t");
            if stands_alone
                && after.strip_prefix('-').is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
            {
                renamed.extend([&text[copied..at], new]);
                copied = at + old.len();
            }
        }
        if copied == 0 { text } else { renamed + &text[copied..] }
    }
}

fn names_a_person(column: &str, row: &Row) -> bool {
    column.ends_with("user_id") || (column == "entity_id" && row.get("entity_type").is_some_and(|kind| kind == "user"))
}

fn id_in(row: &Row, column: &str) -> Option<Uuid> {
    Uuid::try_parse(row.get(column)?.as_str()?).ok()
}

fn low_half(id: Uuid) -> u64 {
    id.as_u64_pair().1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_keep_their_order() {
        let renaming = Renaming::new().unwrap();
        let ids: Vec<_> = (0..10_000).map(|_| renaming.id(IssueId::generate().0)).collect();
        assert!(ids.is_sorted());
    }

    #[test]
    fn a_text_keeps_what_is_not_the_companys() {
        let (ours, foreign) = (Uuid::now_v7(), Uuid::now_v7());
        let mut renaming = Renaming { prefix: Some(("ACM".into(), "ACMA".into())), ..Renaming::new().unwrap() };
        renaming.known.insert(low_half(ours));
        let text =
            |id, prefix| format!("é [@Ann](agent://{id}) {foreign} {prefix}-1,\\n{prefix}-22 fix/ACM-3 XACM-4 ACM-x");
        assert_eq!(
            renaming.with_new_prefix(renaming.with_new_ids(&text(ours, "ACM"))),
            text(renaming.id(ours), "ACMA")
        );
    }
}
