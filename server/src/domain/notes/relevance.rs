//! Which of a project's notes a run on an issue is told.

use std::collections::{HashMap, HashSet};

use holdco_entities::project_note::{Column, Model};

use crate::{
    domain::{
        issues::{self, blockers},
        prelude::*,
    },
    store::terms_of,
};

/// In characters of the prompt.
const ROOM: usize = 4000;
/// Only the newest are weighed, so that the start of a run costs no more as the years go by.
const MOST_WEIGHED: u64 = 1000;
const MOST_SIBLINGS: u64 = 200;
const LONGEST_SUBJECT: usize = 4000;

/// What a note gains by where it was learnt. The note whose words fit the issue best gains 1.
const ON_THE_ISSUE: f64 = 1.0;
const ON_A_BLOCKER: f64 = 0.8;
const IN_THE_FAMILY: f64 = 0.4;
const FOR_A_TRAP: f64 = 0.1;

/// The most relevant first, and as many as there is room for.
pub async fn for_issue(db: &Db, issue: &issue::Model) -> Result<Vec<Model>> {
    let Some(project) = issue.project_id else { return Ok(Vec::new()) };
    let notes = db.all(super::of(issue.company_id, project).order_by_desc(Column::Id).limit(MOST_WEIGHED)).await?;
    if notes.is_empty() {
        return Ok(notes);
    }
    let mut nearness = HashMap::new();
    if let Some(parent) = issue.parent_id {
        let siblings = issues::of(issue.company_id).filter(issue::Column::ParentId.eq(parent)).limit(MOST_SIBLINGS);
        let siblings: Vec<IssueId> = db.column(siblings, issue::Column::Id).await?;
        nearness.extend(siblings.into_iter().chain([parent]).map(|id| (id, IN_THE_FAMILY)));
    }
    let links = blockers::links(db, issue.company_id, &[issue.id]).await?;
    nearness.extend(links.iter().map(|link| (link.blocker_id, ON_A_BLOCKER)));
    nearness.insert(issue.id, ON_THE_ISSUE);
    let description: String = issue.description.as_deref().unwrap_or_default().chars().take(LONGEST_SUBJECT).collect();
    Ok(choose(notes, &format!("{}\n{description}", issue.title), &nearness))
}

/// The note as a prompt has it. Every line is quoted, so that it cannot pass for an instruction or another note.
pub fn quote(note: &Model) -> String {
    let ends_line = |character| matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    format!("> [{}] {}", note.kind, note.body.replace(ends_line, "\n> "))
}

/// `notes` come newest first, which settles ties.
fn choose(notes: Vec<Model>, subject: &str, nearness: &HashMap<IssueId, f64>) -> Vec<Model> {
    let fits = fit_of_words(&notes, subject);
    let score = |note: &Model, fit: f64| {
        let near = note.issue_id.and_then(|id| nearness.get(&id)).copied().unwrap_or_default();
        fit + near + if note.kind == NoteKind::Trap { FOR_A_TRAP } else { 0.0 }
    };
    let mut scored: Vec<_> = notes.into_iter().zip(fits).map(|(note, fit)| (score(&note, fit), note)).collect();
    scored.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    let mut room = ROOM;
    let takes_room = |note: &Model| room.checked_sub(quote(note).chars().count() + 2).map(|left| room = left).is_some();
    scored.into_iter().map(|(_, note)| note).filter(takes_room).collect()
}

/// From 0 to 1 for each note. A shared word counts for more the fewer notes have it, and the shorter the note is.
fn fit_of_words(notes: &[Model], subject: &str) -> Vec<f64> {
    let wanted: HashSet<_> = terms_of(subject).into_iter().collect();
    let terms: Vec<_> = notes.iter().map(|note| terms_of(&note.body)).collect();
    let mut counts = HashMap::<&String, f64>::new();
    for term in terms.iter().flatten().filter(|term| wanted.contains(*term)) {
        *counts.entry(term).or_default() += 1.0;
    }
    let rarity = |count: &f64| ((notes.len() as f64 + 1.0) / count).ln();
    let fit = |terms: &Vec<String>| {
        terms.iter().filter_map(|term| counts.get(term)).map(rarity).sum::<f64>() / (terms.len() as f64 + 10.0).sqrt()
    };
    let fits: Vec<f64> = terms.iter().map(fit).collect();
    let best = fits.iter().copied().fold(f64::EPSILON, f64::max);
    fits.into_iter().map(|fit| fit / best).collect()
}
