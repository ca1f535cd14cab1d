//! The table of servers, in which each keeps its own row alive.

use std::time::Duration;

use holdco_entities::{MachineId, ServerId, Timestamp};
use sea_orm::sqlx::{self, PgExecutor, PgPool};
use uuid::Uuid;

use super::{Cluster, Peer};
use crate::error::Result;

/// How often a server gives a sign of life.
pub(super) const BEAT: Duration = Duration::from_secs(2);
/// A server that has been silent for longer is given no more work, although it may yet come back.
pub(super) const QUIET: Duration = Duration::from_secs(3 * BEAT.as_secs());

/// Gives a sign of life. Returns whether the server counted as alive until now.
pub(super) async fn renew(connection: impl PgExecutor<'_>, cluster: &Cluster) -> Result<bool> {
    const RENEW: &str = concat!(
        "WITH clock AS (SELECT ",
        now!(),
        " AS now), alive AS (SELECT id FROM servers, clock WHERE id = $1 AND expires_at > now) \
        INSERT INTO servers (id, machine_id, name, version, storage_url, max_runs, transfers, started_at, seen_at, expires_at) \
        SELECT $1, $2, $3, $4, $5, $6, $7, now, now, now + $8 FROM clock \
        ON CONFLICT (id) DO UPDATE SET max_runs = excluded.max_runs, transfers = excluded.transfers, \
        seen_at = excluded.seen_at, expires_at = excluded.expires_at \
        RETURNING EXISTS (SELECT id FROM alive)"
    );
    let own = cluster.state.lock().own.clone();
    let renewal = sqlx::query_scalar(RENEW).bind(own.id.0).bind(own.machine.0).bind(own.name).bind(own.version);
    let renewal = renewal.bind(cluster.storage_url.clone()).bind(i64::from(own.max_runs));
    Ok(renewal.bind(own.transfers.to_string()).bind(cluster.timeout.as_millis() as i64).fetch_one(connection).await?)
}

pub(super) async fn others(connection: impl PgExecutor<'_>, own: ServerId) -> Result<Vec<Peer>> {
    const OTHERS: &str = concat!(
        "SELECT id, machine_id, name, version, max_runs, started_at, seen_at + $2 > now, transfers \
        FROM servers, (SELECT ",
        now!(),
        " AS now) AS clock WHERE id <> $1 AND expires_at > now ORDER BY id"
    );
    type Row = (Uuid, Uuid, String, String, i64, i64, bool, String);
    let peer = |(id, machine, name, version, max_runs, started_at, is_responsive, transfers): Row| Peer {
        id: ServerId(id),
        machine: MachineId(machine),
        name,
        version,
        max_runs: max_runs as u32,
        started_at: Timestamp::from_millis(started_at),
        is_responsive,
        transfers: serde_json::from_str(&transfers).unwrap_or_default(),
    };
    let rows = sqlx::query_as(OTHERS).bind(own.0).bind(QUIET.as_millis() as i64).fetch_all(connection).await?;
    Ok(rows.into_iter().map(peer).collect())
}

/// Says that a server has ended, so that nobody waits for its time to run out.
pub(super) async fn retire(connection: impl PgExecutor<'_>, id: ServerId) -> Result<()> {
    sqlx::query("UPDATE servers SET expires_at = 0 WHERE id = $1").bind(id.0).execute(connection).await?;
    Ok(())
}

pub(super) async fn forget(pool: &PgPool, kept: Duration) -> Result<()> {
    let servers = sqlx::query(concat!("DELETE FROM servers WHERE GREATEST(seen_at, expires_at) + $1 < ", now!()));
    servers.bind(kept.as_millis() as i64).execute(pool).await?;
    const LEASES: &str =
        concat!("DELETE FROM leases WHERE server_id NOT IN (SELECT id FROM servers WHERE expires_at > ", now!(), ")");
    sqlx::query(LEASES).execute(pool).await?;
    Ok(())
}

/// What `pg_stat_activity` calls the connection that a server keeps for as long as it runs.
pub(super) fn connection_name(id: ServerId) -> String {
    format!("holdco {id}")
}
