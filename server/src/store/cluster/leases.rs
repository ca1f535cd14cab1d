//! Jobs that one server does at a time. A lease needs no renewal: it lasts while its server is alive.

use std::sync::Arc;

use sea_orm::{
    DbBackend, Statement,
    sqlx::{self, PgExecutor, PgPool},
};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::Cluster;
use crate::{
    error::{Error, Result},
    store::Tx,
};

/// The right to do a job. Dropping the last clone gives it up.
#[derive(Clone)]
pub struct Lease {
    /// Fires when this server has been cut off for so long that another may take the job over.
    pub lost: CancellationToken,
    held: Arc<Held>,
}

struct Held {
    cluster: Arc<Cluster>,
    name: String,
    /// What tells its row from that of a later lease on the job. `None` if it has no row.
    token: Option<Uuid>,
}

impl Cluster {
    /// `None` while the job is held, by this server or another. It never waits.
    pub async fn lease(self: &Arc<Self>, name: impl Into<String>) -> Result<Option<Lease>> {
        let name = name.into();
        let lost = {
            let mut state = self.state.lock();
            if state.term.is_cancelled() || !state.held.insert(name.clone()) {
                return Ok(None);
            }
            state.term.child_token()
        };
        let mut held = Held { cluster: self.clone(), name, token: None };
        if let Some(postgres) = &self.postgres {
            // Set first, so that a claim whose answer is lost is released too.
            held.token = Some(Uuid::new_v4());
            let pools = postgres.pools();
            if !pools.unless_lost(claim(pools.direct(), &held)).await? {
                held.token = None;
                return Ok(None);
            }
        }
        Ok(Some(Lease { lost, held: Arc::new(held) }))
    }
}

async fn claim(pool: &PgPool, held: &Held) -> Result<bool> {
    const NEW: &str = "INSERT INTO leases (name, server_id, token) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
    // A locked row is being taken by another server, or confirmed by its holder's last write.
    const LEFT: &str = concat!(
        "UPDATE leases SET server_id = $2, token = $3 WHERE name = (SELECT name FROM leases WHERE name = $1 \
        AND (server_id = $2 OR server_id NOT IN (SELECT id FROM servers WHERE expires_at > ",
        now!(),
        ")) FOR UPDATE SKIP LOCKED)"
    );
    // The row may be released between the first two.
    for statement in [NEW, LEFT, NEW] {
        let claim = sqlx::query(statement).bind(held.name.as_str()).bind(held.cluster.id.0).bind(held.token);
        if claim.execute(pool).await?.rows_affected() > 0 {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns those that a write still holds. Waiting for it would hold up the server's signs of life.
pub(super) async fn release(connection: impl PgExecutor<'_>, tokens: &[Uuid]) -> Result<Vec<Uuid>> {
    const RELEASE: &str = "WITH gone AS (DELETE FROM leases WHERE name IN \
        (SELECT name FROM leases WHERE token = ANY($1) FOR UPDATE SKIP LOCKED) RETURNING token) \
        SELECT token FROM leases WHERE token = ANY($1) AND token NOT IN (SELECT token FROM gone)";
    Ok(sqlx::query_scalar::<_, Uuid>(RELEASE).bind(tokens).fetch_all(connection).await?)
}

impl Lease {
    /// Fails unless the lease is still held. Nobody can then take it until this write has ended.
    pub async fn confirm(&self, tx: &Tx) -> Result<()> {
        let Held { name, token, .. } = &*self.held;
        let mut is_held = !self.lost.is_cancelled();
        if let Some(token) = *token {
            let sql = "SELECT TRUE FROM leases WHERE name = $1 AND token = $2 FOR SHARE";
            let row = Statement::from_sql_and_values(DbBackend::Postgres, sql, [name.as_str().into(), token.into()]);
            is_held &= !tx.query::<(bool,)>(row).await?.is_empty();
        }
        let problem = "This server was cut off from the database, and lost the job. Try again.";
        if is_held { Ok(()) } else { Err(Error::conflict("lease_lost", problem)) }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let mut state = self.cluster.state.lock();
        state.held.remove(&self.name);
        if let Some(token) = self.token {
            state.released.push(token);
            self.cluster.has_news.notify_one();
        }
    }
}
