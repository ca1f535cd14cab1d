//! The search index: FTS5 on SQLite and a `tsvector` on PostgreSQL, both fed with terms that we split ourselves.
//!
//! Terms hold no ASCII punctuation, so quoting one is enough to keep it from being read as query syntax.

use holdco_entities::{CompanyId, IssueId};
use sea_orm::{
    DbBackend, Order, Statement, Value,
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

/// Selects `issue_id` from the entries that match `query`, or from the `newest` of them. An entry's `source_id` is its
/// issue or comment.
pub fn matching_entries(db: &Db, company: CompanyId, query: &str, newest: Option<u64>) -> SelectStatement {
    let mut terms = terms::of_query(query);
    terms.truncate(MOST_QUERY_TERMS);
    let prefixes = |quote: fn(&String) -> String, and| terms.iter().map(quote).collect::<Vec<_>>().join(and);
    let mut entries = Query::select();
    entries.column("issue_id").and_where(Expr::col("company_id").eq(company));
    let age = match db.backend() {
        _ if terms.is_empty() => return entries.from("search_entries").and_where(Expr::cust("FALSE")).to_owned(),
        DbBackend::Sqlite => {
            let matches = [prefixes(|term| format!("\"{term}\"*"), " AND ")];
            // A cross join is read in the order given, so SQLite starts from the matches.
            entries.from("search_terms").cross_join("search_entries");
            entries.and_where(Expr::cust_with_values("id = search_terms.rowid AND search_terms MATCH ?", matches));
            "search_terms.rowid"
        }
        _ => {
            let matches = [prefixes(|term| format!("'{term}':*"), " & ")];
            entries.from("search_entries").and_where(Expr::cust_with_values("terms @@ $1::tsquery", matches));
            "source_id"
        }
    };
    if let Some(count) = newest {
        entries.order_by_expr(Expr::cust(age), Order::Desc).limit(count);
    }
    entries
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
