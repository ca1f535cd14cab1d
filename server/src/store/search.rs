//! The search index: FTS5 on SQLite and a `tsvector` on PostgreSQL, both fed with terms that we split ourselves.
//!
//! Terms hold no ASCII punctuation, so quoting one is enough to keep it from being read as query syntax.

use holdco_entities::{CompanyId, IssueId};
use sea_orm::{
    DbBackend, Order, Statement, Value,
    sea_query::{Expr, ExprTrait, Query},
};
use uuid::Uuid;

use super::{Db, terms};
use crate::error::Result;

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

/// Which of the texts that match are wanted, and how many.
#[derive(Clone, Copy)]
pub enum Sample {
    Any(u64),
    /// PostgreSQL reads every match to find these.
    Newest(u64),
}

/// The issue of each text in the sample.
pub async fn issues_with_words(db: &Db, company: CompanyId, query: &str, sample: Sample) -> Result<Vec<IssueId>> {
    let Some(matches) = matches(db, query) else { return Ok(Vec::new()) };
    let mut entries = Query::select();
    entries.column("issue_id").and_where(Expr::col("company_id").eq(company)).and_where(matches);
    let age = if db.backend() == DbBackend::Sqlite {
        // A cross join is read in the order given, so SQLite starts from the matches.
        entries.from("search_terms").cross_join("search_entries").and_where(Expr::cust("id = search_terms.rowid"));
        "search_terms.rowid"
    } else {
        entries.from("search_entries");
        "source_id"
    };
    match sample {
        Sample::Any(most) => entries.limit(most),
        Sample::Newest(most) => entries.order_by_expr(Expr::cust(age), Order::Desc).limit(most),
    };
    let rows: Vec<(IssueId,)> = db.query(db.backend().build(&entries)).await?;
    Ok(rows.into_iter().map(|(id,)| id).collect())
}

/// Whether a text of the row in `issues` matches `query`. It suits words that many texts have.
pub fn has_words(db: &Db, query: &str) -> Expr {
    let Some(mut matches) = matches(db, query) else { return Expr::cust("FALSE") };
    if db.backend() == DbBackend::Sqlite {
        // FTS5 reads all of a prefix's matches for each question, so it is asked once. The plus keeps SQLite from
        // looking each of them up.
        let all = Query::select().column("rowid").from("search_terms").and_where(matches).take();
        matches = Expr::cust("+search_entries.id").in_subquery(all);
    }
    let own = Expr::cust("search_entries.company_id = issues.company_id AND issue_id = issues.id");
    Expr::exists(Query::select().column("issue_id").from("search_entries").and_where(own).and_where(matches).take())
}

/// `None` if the query has no word.
fn matches(db: &Db, query: &str) -> Option<Expr> {
    let terms = terms::of_query(query);
    let prefixes = |quote: fn(&String) -> String, and| [terms.iter().map(quote).collect::<Vec<_>>().join(and)];
    (!terms.is_empty()).then(|| match db.backend() {
        DbBackend::Sqlite => {
            Expr::cust_with_values("search_terms MATCH ?", prefixes(|term| format!("\"{term}\"*"), " AND "))
        }
        _ => Expr::cust_with_values("terms @@ $1::tsquery", prefixes(|term| format!("'{term}':*"), " & ")),
    })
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
