//! Tells SQLite's planner what the data of a large company looks like.
//!
//! Left to guess, it takes `company_id = ?` to match ten rows, and walks a whole company where another index would
//! go straight to the answer. Figures from a rule, and not from `ANALYZE`, give every installation the same plans.

use sea_orm::Statement;

use super::Db;
use crate::error::Result;

const ROWS: u64 = 1_000_000;
/// Such as the issues on hold, or the runs that are live.
const ROWS_IN_A_RARE_STATE: u64 = 10_000;
const INDEXES: &str = "SELECT tables.name, list.name, list.\"unique\", list.partial, \
        (SELECT group_concat(name ORDER BY seqno) FROM pragma_index_info(list.name)) \
    FROM sqlite_schema AS tables, pragma_index_list(tables.name) AS list \
    WHERE tables.type = 'table' AND tables.name NOT LIKE 'search_terms%'";

pub(super) async fn write(db: &Db) -> Result<()> {
    // This makes the table of statistics, and after that it has the planner read it.
    const LOAD: &str = "ANALYZE sqlite_schema";
    db.execute_script(&format!("{LOAD}; DELETE FROM sqlite_stat1")).await?;
    let indexes: Vec<(String, String, bool, bool, String)> =
        db.query(Statement::from_string(db.backend(), INDEXES)).await?;
    for (table, index, is_unique, is_partial, columns) in indexes {
        let values = [table, index, estimates(&columns, is_unique, is_partial)].map(Into::into);
        db.execute(Statement::from_sql_and_values(db.backend(), "INSERT INTO sqlite_stat1 VALUES (?, ?, ?)", values))
            .await?;
    }
    db.execute_script(LOAD).await
}

/// The index's rows, then how many of them share a value in its first column, in its first two, and so on.
fn estimates(columns: &str, is_unique: bool, is_partial: bool) -> String {
    // A partial index is for an optional reference, which most rows may have, or else for a rare state.
    let is_of_reference =
        columns.split(',').nth(1).is_some_and(|column| column.ends_with("_id") && column != "company_id");
    let mut rows = vec![if is_partial && !is_of_reference { ROWS_IN_A_RARE_STATE } else { ROWS }];
    for column in columns.split(',') {
        let distinct = match column {
            "company_id" => 20,
            "id" | "seq" => ROWS,
            _ if column.ends_with("_id") || column.ends_with("key") => 1000,
            _ => 20,
        };
        rows.push((rows[rows.len() - 1] / distinct).max(1));
    }
    if is_unique {
        rows.splice(rows.len() - 1.., [1]);
    }
    rows.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")
}
