//! Search results, ranked by where the words were found.

use holdco_entities::issue::{Column, Entity, Model};

use super::{IssueSummary, common_words, listing};
use crate::{
    domain::prelude::*,
    store::{Row, Sample, Table, issues_with_words, text_has_words},
};

/// Only the latest matches are ranked, so that a common word costs no more than this.
const CANDIDATES: u64 = 500;
const SNIPPET_CHARS: usize = 200;

#[apply(filter)]
pub struct SearchFilter {
    pub q: Option<Keywords>,
    /// The default is 20.
    pub limit: Option<Limit>,
    pub offset: Option<Offset>,
}

#[apply(view)]
pub struct SearchResults {
    pub query: String,
    pub results: Vec<SearchResult>,
    pub has_more: bool,
}

#[apply(view)]
pub struct SearchResult {
    pub id: IssueId,
    /// Always `issue`.
    pub r#type: &'static str,
    pub title: String,
    pub snippet: String,
    pub href: String,
    pub score: usize,
    /// `identifier`, `title`, `description`, or `text` for words further into the description or in a comment.
    pub matched_fields: Vec<&'static str>,
    pub issue: IssueSummary,
}

pub async fn search(db: &Db, company: CompanyId, filter: SearchFilter) -> Result<SearchResults> {
    let query: String = filter.q.map(Into::into).unwrap_or_default();
    let latest = async || Ok(super::of(company).order_by_desc(Column::UpdatedAt));
    let found = match common_words::first_matches(db, company, &query, CANDIDATES, latest).await? {
        Some(first) => first,
        None => issues_with_words(db, company, &query, Sample::Newest(CANDIDATES)).await?,
    };
    let matches = Entity::find().filter(Column::Id.is_in(found)).order_by_desc(Column::UpdatedAt);
    let mut matches = db.all(listing::with_short_descriptions(matches)).await?;
    // However old it is.
    if let Some(named) = db.one(super::of(company).filter(Column::Identifier.eq(query.trim().to_uppercase()))).await?
        && !matches.iter().any(|issue| issue.id == named.id)
    {
        matches.push(named);
    }
    let shown = matches.into_iter().filter(|issue| issue.hidden_at.is_none());
    let mut ranked: Vec<_> = shown.map(|issue| rank(&query, issue)).collect();
    ranked.sort_by_key(|result| std::cmp::Reverse(result.score));
    let (offset, limit) =
        (filter.offset.map_or(0, |offset| offset.0 as usize), filter.limit.map_or(20, |limit| limit.0 as usize));
    let has_more = ranked.len() > offset + limit;
    Ok(SearchResults { query, results: ranked.into_iter().skip(offset).take(limit).collect(), has_more })
}

fn rank(query: &str, issue: Model) -> SearchResult {
    let description = issue.description.as_deref().unwrap_or_default();
    let (field, score) = if issue.identifier.eq_ignore_ascii_case(query.trim()) {
        ("identifier", 4)
    } else if text_has_words(&issue.title, query) {
        ("title", 3)
    } else if text_has_words(description, query) {
        ("description", 2)
    } else {
        ("text", 1)
    };
    let line = description.lines().find(|line| field == "description" && text_has_words(line, query));
    SearchResult {
        id: issue.id,
        r#type: "issue",
        title: issue.title.clone(),
        snippet: line.unwrap_or(description).chars().take(SNIPPET_CHARS).collect(),
        href: format!("/issues/{}", issue.identifier),
        score,
        matched_fields: vec![field],
        issue: issue.into(),
    }
}

pub(super) fn index_issue(tx: &mut Tx, issue: &issue::Model) {
    tx.index(issue.id, issue.id.0, &text_of(&issue.identifier, &issue.title, issue.description.as_deref()));
}

/// What an issue is found by, besides each of its comments.
pub(super) fn text_of(identifier: &str, title: &str, description: Option<&str>) -> String {
    [identifier, title, description.unwrap_or_default()].join("\n")
}

/// Makes a row findable that was stored past the usual operations, if it is an issue or a comment.
pub fn index_row(tx: &mut Tx, table: &Table, row: &Row) -> Result<()> {
    match table.name {
        "issues" => index_issue(tx, &table.decode(row)?),
        "comments" => {
            let comment: comment::Model = table.decode(row)?;
            tx.index(comment.issue_id, comment.id.0, &comment.body);
        }
        _ => {}
    }
    Ok(())
}
