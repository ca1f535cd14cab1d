//! The output of live runs as rows of PostgreSQL, and its move to the bucket.

use std::{collections::BTreeSet, io::Cursor, sync::Arc};

use chrono::NaiveDate;
use holdco_entities::{CompanyId, RunId};
use sea_orm::sqlx::{self, PgPool, Postgres as Sql, postgres::PgArguments, postgres::PgRow, query::QueryAs};
use uuid::Uuid;

use super::{Content, End, Kind, Piece, RunLogFile, RunLogs};
use crate::{
    error::{Error, Result},
    store::postgres::Postgres,
};

#[derive(Clone)]
pub(super) struct Pieces(pub Arc<Postgres>);

impl Pieces {
    pub async fn end(&self, run: RunId) -> Result<End> {
        let sql = "SELECT seq, log_end, events_end FROM run_output WHERE run_id = $1 ORDER BY after_seq DESC LIMIT 1";
        let last: Vec<(i64, i64, i64)> = self.fetch(sqlx::query_as(sql).bind(run.0)).await?;
        let (seq, log_bytes, events_bytes) = last.first().copied().unwrap_or_default();
        Ok(End { seq: seq as u64, log_bytes: log_bytes as u64, events_bytes: events_bytes as u64 })
    }

    /// A piece that is sent again may have grown meanwhile. One for a run that has been settled is dropped.
    pub async fn append(&self, company: CompanyId, log: RunLogFile, piece: &Piece) -> Result<()> {
        let sql = "INSERT INTO run_output (run_id, company_id, day, log, events, after_seq, seq, log_start, log_end, events_end) \
            SELECT id, $2, $3, $4, $5, $6, $7, $8, $9, $10 FROM runs WHERE id = $1 AND phase IS NOT NULL \
            ON CONFLICT (run_id, after_seq) DO UPDATE SET seq = excluded.seq, log_end = excluded.log_end, \
            events_end = excluded.events_end, log = excluded.log, events = excluded.events \
            WHERE excluded.seq > run_output.seq";
        let Piece { start, end, .. } = *piece;
        let mut insert = sqlx::query_as::<_, ()>(sql).bind(log.run.0).bind(company.0).bind(log.day.to_string());
        insert = insert.bind(piece.log.as_str()).bind(piece.events.as_str());
        for number in [start.seq, end.seq, start.log_bytes, end.log_bytes, end.events_bytes] {
            insert = insert.bind(number as i64);
        }
        self.fetch(insert).await.map(drop)
    }

    /// The plain output from `offset` on, for at least `limit` bytes. `None` if that place is not here.
    pub async fn log(&self, run: RunId, offset: u64, limit: u64) -> Result<Option<Content>> {
        let sql = "SELECT log_start, log, (SELECT MAX(log_end) FROM run_output WHERE run_id = $1) FROM run_output \
            WHERE run_id = $1 AND log_end >= $2 AND log_start - $3 <= $2 ORDER BY after_seq";
        let query = sqlx::query_as(sql).bind(run.0).bind(offset as i64).bind(limit as i64);
        let pieces: Vec<(i64, String, i64)> = self.fetch(query).await?;
        let Some(&(start, _, size)) = pieces.first().filter(|(start, ..)| *start as u64 <= offset) else {
            return Ok(None);
        };
        let mut text = Cursor::new(pieces.into_iter().map(|(_, text, _)| text).collect::<String>());
        text.set_position(offset - start as u64);
        Ok(Some(Content { reader: Box::pin(text), size: size as u64 }))
    }

    /// Events that include the `limit` after `after_seq`, and the `seq` that they follow. `None` if they are not here.
    pub async fn events(&self, run: RunId, after_seq: u64, limit: u64) -> Result<Option<(u64, Content)>> {
        let sql = "SELECT after_seq, CASE WHEN seq > $2 THEN events ELSE '' END FROM run_output \
            WHERE run_id = $1 AND seq >= $2 AND after_seq - $3 < $2 ORDER BY after_seq";
        let query = sqlx::query_as(sql).bind(run.0).bind(after_seq as i64).bind(limit as i64);
        let pieces: Vec<(i64, String)> = self.fetch(query).await?;
        if pieces.first().is_none_or(|(start, _)| *start as u64 > after_seq) {
            return Ok(None);
        }
        // A piece that ends at `after_seq` only shows that the run is here.
        let start = pieces.iter().find(|(_, text)| !text.is_empty()).map_or(after_seq, |(start, _)| *start as u64);
        let text: String = pieces.into_iter().map(|(_, text)| text).collect();
        Ok(Some((start, Content { size: text.len() as u64, reader: Box::pin(Cursor::new(text)) })))
    }

    pub async fn files(&self, company: CompanyId) -> Result<BTreeSet<RunLogFile>> {
        let sql = "SELECT run_id, day FROM run_output WHERE company_id = $1 AND after_seq = 0";
        let runs: Vec<(Uuid, String)> = self.fetch(sqlx::query_as(sql).bind(company.0)).await?;
        Ok(runs.iter().flat_map(|(run, day)| both_files(*run, day)).flatten().collect())
    }

    pub async fn whole(&self, file: RunLogFile) -> Result<Option<String>> {
        let sql = "SELECT string_agg(CASE WHEN $2 THEN log ELSE events END, '' ORDER BY after_seq) FROM run_output \
            WHERE run_id = $1 HAVING MIN(after_seq) = 0";
        let query = sqlx::query_as(sql).bind(file.run.0).bind(file.kind == Kind::Log);
        Ok(self.fetch::<(String,)>(query).await?.pop().map(|(text,)| text))
    }

    /// Returns in how many files. It waits for a run that is being moved, which is then found in the bucket.
    pub async fn replace(&self, company: CompanyId, text: &str, with: &str) -> Result<usize> {
        let sql = "WITH found AS (SELECT run_id, after_seq, strpos(log, $2) > 0 AS is_in_log FROM run_output \
                WHERE company_id = $1 AND (strpos(log, $2) > 0 OR strpos(events, $2) > 0)) \
            UPDATE run_output SET log = replace(log, $2, $3), events = replace(events, $2, $3) FROM found \
            WHERE run_output.run_id = found.run_id AND run_output.after_seq = found.after_seq \
            RETURNING found.run_id, is_in_log";
        let changed: Vec<(Uuid, bool)> = self.fetch(sqlx::query_as(sql).bind(company.0).bind(text).bind(with)).await?;
        let files = changed.into_iter().flat_map(|(run, is_in_log)| [(run, false), (run, is_in_log)]);
        Ok(files.collect::<BTreeSet<_>>().len())
    }

    pub async fn remove_before(&self, day: NaiveDate) -> Result<()> {
        let removal = sqlx::query_as::<_, ()>("DELETE FROM run_output WHERE day < $1").bind(day.to_string());
        self.fetch(removal).await.map(drop)
    }

    pub async fn archive_one(&self, logs: &RunLogs) -> Result<bool> {
        let pools = self.0.pools();
        pools.unless_lost(archive_one(pools.direct(), logs)).await
    }

    async fn fetch<T>(&self, query: QueryAs<'_, Sql, T, PgArguments>) -> Result<Vec<T>>
    where
        T: Send + Unpin + for<'row> sqlx::FromRow<'row, PgRow>,
    {
        let pools = self.0.pools();
        pools.unless_lost(query.fetch_all(pools.direct())).await
    }
}

/// The rows go in a transaction that commits once the objects are stored, so the output is always in one of the two.
async fn archive_one(pool: &PgPool, logs: &RunLogs) -> Result<bool> {
    const CLAIM: &str = "SELECT run_id, company_id, day FROM run_output WHERE after_seq = 0 \
        AND NOT EXISTS (SELECT id FROM runs WHERE id = run_id AND phase IS NOT NULL) LIMIT 1 FOR UPDATE SKIP LOCKED";
    const TAKE: &str = "WITH taken AS (DELETE FROM run_output WHERE run_id = $1 RETURNING after_seq, log, events) \
        SELECT string_agg(log, '' ORDER BY after_seq), string_agg(events, '' ORDER BY after_seq) FROM taken";
    let mut transaction = pool.begin().await?;
    let claimed: Option<(Uuid, Uuid, String)> = sqlx::query_as(CLAIM).fetch_optional(&mut *transaction).await?;
    let Some((run, company, day)) = claimed else { return Ok(false) };
    // A server that is cut off now must not keep the run from the others for ever.
    sqlx::query("SET LOCAL idle_in_transaction_session_timeout = '5min'").execute(&mut *transaction).await?;
    let (log, events): (String, String) = sqlx::query_as(TAKE).bind(run).fetch_one(&mut *transaction).await?;
    let [log_file, events_file] = both_files(run, &day)?;
    let company = CompanyId(company);
    tokio::try_join!(
        logs.put_whole(company, log_file, log.into_bytes()),
        logs.put_whole(company, events_file, events.into_bytes())
    )?;
    transaction.commit().await?;
    Ok(true)
}

fn both_files(run: Uuid, day: &str) -> Result<[RunLogFile; 2]> {
    let day = day.parse::<NaiveDate>().map_err(Error::internal)?;
    Ok([Kind::Log, Kind::Events].map(|kind| RunLogFile { day, run: RunId(run), kind }))
}
