//! The search index: FTS5 on SQLite and a `tsvector` on PostgreSQL, both fed with terms that we split ourselves.
//!
//! Terms hold no ASCII punctuation, so quoting one is enough to keep it from being read as query syntax.

use holdco_entities::{CompanyId, IssueId};
use sea_orm::{
    DbBackend, Statement, Value,
    sea_query::{Expr, ExprTrait, Query, SelectStatement},
};
use uuid::Uuid;

use super::{Db, terms};
use crate::error::Result;

const MOST_QUERY_TERMS: usize = 64;
/// A `tsvector` holds at most 1 MB.
const MOST_TERM_BYTES: usize = 900_000;

pub(super) enum IndexChange {
    Put { issue_id: IssueId, source: Uuid, terms: String },
    RemoveIssue(IssueId),
}

impl IndexChange {
    pub fn put(issue_id: IssueId, source: Uuid, text: &str) -> Self {
        let mut terms = terms::of_text(text).join(" ");
        terms.truncate(terms.floor_char_boundary(MOST_TERM_BYTES));
        Self::Put { issue_id, source, terms }
    }
}

/// Selects `issue_id` from the entries that match `query`. An entry's `source_id` is its issue or comment.
pub fn matching_entries(db: &Db, company: CompanyId, query: &str) -> SelectStatement {
    let mut terms = terms::of_query(query);
    terms.truncate(MOST_QUERY_TERMS);
    let prefixes = |quote: fn(&String) -> String, and| terms.iter().map(quote).collect::<Vec<_>>().join(and);
    let matches = match db.backend() {
        _ if terms.is_empty() => Expr::cust("FALSE"),
        // The `+` keeps SQLite from walking all of the company's entries in place of the matches.
        DbBackend::Sqlite => Expr::cust_with_values(
            "id IN (SELECT rowid FROM search_terms WHERE search_terms MATCH ?) AND +company_id = ?",
            [Value::from(prefixes(|term| format!("\"{term}\"*"), " AND ")), company.into()],
        ),
        _ => Expr::cust_with_values("terms @@ $1::tsquery", [prefixes(|term| format!("'{term}':*"), " & ")])
            .and(Expr::col("company_id").eq(company)),
    };
    Query::select().column("issue_id").from("search_entries").and_where(matches).to_owned()
}

pub(super) async fn apply(db: &Db, changes: &[(CompanyId, IndexChange)]) -> Result<()> {
    let run = async |sql: &str, values: Vec<Value>| {
        db.execute(Statement::from_sql_and_values(db.backend(), sql, values)).await
    };
    for &(company, ref change) in changes {
        match change {
            IndexChange::RemoveIssue(issue_id) => {
                let sql = "DELETE FROM search_entries WHERE company_id = $1 AND issue_id = $2";
                run(sql, vec![company.into(), (*issue_id).into()]).await?;
            }
            IndexChange::Put { issue_id, source, terms } => {
                let entry = || vec![company.into(), (*issue_id).into(), (*source).into()];
                let with_terms = [entry(), vec![terms.into()]].concat();
                if db.backend() == DbBackend::Sqlite {
                    run("INSERT OR IGNORE INTO search_entries VALUES (NULL, ?1, ?2, ?3)", entry()).await?;
                    let sql = "REPLACE INTO search_terms (rowid, terms) VALUES \
                        ((SELECT id FROM search_entries WHERE company_id = ?1 AND issue_id = ?2 AND source_id = ?3), ?4)";
                    run(sql, with_terms).await?;
                } else {
                    let sql = "INSERT INTO search_entries VALUES ($1, $2, $3, $4::tsvector) \
                        ON CONFLICT (company_id, issue_id, source_id) DO UPDATE SET terms = excluded.terms";
                    run(sql, with_terms).await?;
                }
            }
        }
    }
    Ok(())
}
