//! Finds issues by words that most of them have.
//!
//! The index reads all of a word's matches before it gives one, and they grow with history. When many of the latest
//! issues have the words, reading issues in order until there are enough is quicker, and gives the same ones.

use std::collections::HashSet;

use holdco_entities::issue::{Column, Entity};

use super::{listing::short_description, search::text_of};
use crate::{domain::prelude::*, store::text_has_words};

const LATEST_SAMPLED: u64 = 16;
const LEAST_IN_SAMPLE: usize = 3;
/// Reading is given up once it has taken more issues than this for each match.
const MOST_READ_PER_MATCH: u64 = 4;
const MOST_WANTED: u64 = 2000;
const READ_AT_ONCE: usize = 100;
const MOST_COMMENTS_AT_ONCE: u64 = 2000;

/// At least the first `wanted` issues of `in_order` that have the words, if there are so many.
/// `None` means that the index has to be asked.
pub(super) async fn first_matches(
    db: &Db,
    company: CompanyId,
    words: &str,
    wanted: u64,
    in_order: impl AsyncFnOnce() -> Result<Select<Entity>>,
) -> Result<Option<Vec<IssueId>>> {
    if wanted > MOST_WANTED || !seem_common(db, company, words).await? {
        return Ok(None);
    }
    let most = wanted * MOST_READ_PER_MATCH;
    let candidates: Vec<IssueId> = db.column(in_order().await?.limit(most), Column::Id).await?;
    let (mut found, mut read) = (Vec::new(), 0);
    for some in candidates.chunks(READ_AT_ONCE) {
        if read > found.len() as u64 * MOST_READ_PER_MATCH {
            return Ok(None);
        }
        let Some(matches) = matches_among(db, company, words, some).await? else { return Ok(None) };
        found.extend(matches);
        if found.len() as u64 >= wanted {
            return Ok(Some(found));
        }
        read += some.len() as u64;
    }
    Ok((read < most).then_some(found))
}

async fn seem_common(db: &Db, company: CompanyId, words: &str) -> Result<bool> {
    let latest = super::of(company).order_by_desc(Column::UpdatedAt).limit(LATEST_SAMPLED);
    let texts: Vec<(String, Option<String>)> =
        db.rows(latest.select_only().column(Column::Title).expr(short_description())).await?;
    let matches = texts.iter().filter(|(title, start)| text_has_words(&text_of("", title, start.as_deref()), words));
    Ok(matches.count() >= LEAST_IN_SAMPLE)
}

/// `None` if they have too many comments to read.
async fn matches_among(db: &Db, company: CompanyId, words: &str, ids: &[IssueId]) -> Result<Option<HashSet<IssueId>>> {
    use comment::Column as Comment;
    let columns = [Column::Id, Column::Identifier, Column::Title, Column::Description];
    let issues: Vec<(IssueId, String, String, Option<String>)> =
        db.columns_of_many::<issue::Model, _>(company, ids.to_vec(), &columns).await?;
    let mut found = HashSet::new();
    for (id, identifier, title, description) in issues {
        if text_has_words(&text_of(&identifier, &title, description.as_deref()), words) {
            found.insert(id);
        }
    }
    let undecided = Comment::IssueId.is_in(ids.iter().copied().filter(|id| !found.contains(id)));
    let comments = comment::Entity::find().filter(Comment::CompanyId.eq(company)).filter(undecided).select_only();
    let comments: Vec<(IssueId, String)> =
        db.rows(comments.columns([Comment::IssueId, Comment::Body]).limit(MOST_COMMENTS_AT_ONCE)).await?;
    found.extend(comments.iter().filter(|(_, body)| text_has_words(body, words)).map(|(id, _)| *id));
    Ok(((comments.len() as u64) < MOST_COMMENTS_AT_ONCE).then_some(found))
}
