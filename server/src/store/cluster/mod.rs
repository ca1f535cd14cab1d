//! The servers that share the database. With SQLite there is only this one, and nothing here touches the database.

/// The database's clock, so that liveness does not depend on the servers' clocks agreeing.
macro_rules! now {
    () => {
        "(EXTRACT(EPOCH FROM clock_timestamp()) * 1000)::bigint"
    };
}

mod joining;
mod leases;
mod link;
mod registry;
mod streams;

use std::{collections::HashSet, sync::Arc, time::Duration};

use holdco_entities::{CompanyId, MachineId, ServerId, Timestamp};
use parking_lot::Mutex;
use sea_orm::{
    ColumnTrait,
    sea_query::{Expr, ExprTrait, Query},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

pub(super) use joining::{Identity, join};
pub use leases::Lease;
pub(super) use link::Link;

use super::{RunOutput, Signal, postgres::Postgres};
use crate::{error::Result, settings::Settings};

/// A live server.
#[derive(Clone, Debug)]
pub struct Peer {
    pub id: ServerId,
    pub machine: MachineId,
    pub name: String,
    pub version: String,
    /// 0 while it drains.
    pub max_runs: u32,
    pub started_at: Timestamp,
    /// Whether it has been heard from in the last few seconds.
    pub is_responsive: bool,
    /// The snapshots that it is packing or importing.
    pub transfers: Value,
}

/// What a server tells the others. Each is only a hint: whoever misses one finds it out from the tables.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Notice {
    Signal(Signal),
    /// The company's log has reached this `seq`.
    Grown(CompanyId, i64),
    Output(CompanyId, RunOutput),
    /// The sender has come, is draining, or has gone.
    Presence,
}

pub struct Cluster {
    /// This process. It is new at each start.
    pub id: ServerId,
    /// This data folder, which holds workspaces and conversations.
    pub machine: MachineId,
    postgres: Option<Arc<Postgres>>,
    storage_url: Option<String>,
    /// How long after its last sign of life this server counts as dead.
    timeout: Duration,
    state: Mutex<State>,
    /// Wakes the link, which has something to send.
    has_news: Notify,
}

struct State {
    own: Peer,
    others: Vec<Peer>,
    /// Fires when the others may have taken this server for dead. There is a new one when it is back.
    term: CancellationToken,
    /// Fires with `term`, if there are others to take over.
    tenure: CancellationToken,
    held: HashSet<String>,
    released: Vec<Uuid>,
    outbox: Vec<Notice>,
    streams: streams::Streams,
}

impl Cluster {
    pub(super) fn new(
        settings: &Settings,
        identity: &Identity,
        postgres: Option<Arc<Postgres>>,
        now: Timestamp,
    ) -> Self {
        let own = Peer {
            id: identity.server,
            machine: identity.machine,
            name: settings.server_name.clone(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            max_runs: settings.max_runs,
            started_at: now,
            is_responsive: true,
            transfers: Value::Null,
        };
        let state = State {
            own,
            others: Vec::new(),
            term: CancellationToken::new(),
            tenure: CancellationToken::new(),
            held: HashSet::new(),
            released: Vec::new(),
            outbox: Vec::new(),
            streams: Default::default(),
        };
        Self {
            id: identity.server,
            machine: identity.machine,
            postgres,
            storage_url: settings.bucket.as_ref().map(|bucket| bucket.url()),
            timeout: settings.server_timeout,
            state: Mutex::new(state),
            has_news: Notify::new(),
        }
    }

    /// Whether other servers can use the database.
    pub fn is_shared(&self) -> bool {
        self.postgres.is_some()
    }

    /// Whether the database answers, and the others know this server to be alive.
    pub fn is_in_touch(&self) -> bool {
        self.postgres.as_ref().is_none_or(|postgres| !postgres.is_lost()) && !self.state.lock().term.is_cancelled()
    }

    /// Whether `column` holds the id of a live server.
    pub fn is_alive(&self, column: impl ColumnTrait) -> Expr {
        let id = || Expr::col(column.as_column_ref());
        let mut is_live = id().eq(self.id);
        if self.is_shared() {
            let mut live = Query::select();
            live.column("id").from("servers").and_where(Expr::cust(concat!("expires_at > ", now!())));
            is_live = is_live.or(id().in_subquery(live));
        }
        id().is_not_null().and(is_live)
    }

    /// The live servers, this one first, as they were a moment ago.
    pub fn servers(&self) -> Arc<[Peer]> {
        let state = self.state.lock();
        std::iter::once(&state.own).chain(&state.others).cloned().collect()
    }

    /// The other live servers, as they are now.
    pub async fn others(&self) -> Result<Vec<Peer>> {
        let Some(pools) = self.postgres.as_deref().map(Postgres::pools) else { return Ok(Vec::new()) };
        pools.unless_lost(registry::others(pools.direct(), self.id)).await
    }

    /// Fires when this server has been cut off for so long that another is about to take its runs over.
    pub fn tenure(&self) -> CancellationToken {
        self.state.lock().tenure.child_token()
    }

    /// From now on this server starts no run, and the others leave none to it.
    pub fn drain(&self) {
        self.state.lock().own.max_runs = 0;
        self.announce([Notice::Presence]);
    }

    /// The others see it after the next sign of life.
    pub fn show_transfers(&self, transfers: Value) {
        self.state.lock().own.transfers = transfers;
    }

    /// Forgets the leases of dead servers, and the servers that have been dead for `kept`.
    pub async fn forget_the_dead(&self, kept: Duration) -> Result<()> {
        let Some(pools) = self.postgres.as_deref().map(Postgres::pools) else { return Ok(()) };
        pools.unless_lost(registry::forget(pools.direct(), kept)).await
    }

    /// Passes a message of a plugin's stream to the other servers.
    pub(super) fn relay(&self, company: CompanyId, message: &str) {
        let mut state = self.state.lock();
        if !state.others.is_empty() {
            state.streams.send(company, message);
            self.has_news.notify_one();
        }
    }

    /// It does not wait. Notices go outside the write path, because a commit with a NOTIFY locks out all others.
    pub(super) fn announce(&self, notices: impl IntoIterator<Item = Notice>) {
        if self.postgres.as_ref().is_none_or(|postgres| postgres.is_lost()) {
            return;
        }
        let mut state = self.state.lock();
        for notice in notices {
            if (notice == Notice::Presence || !state.others.is_empty()) && !state.outbox.contains(&notice) {
                state.outbox.push(notice);
                self.has_news.notify_one();
            }
        }
    }
}
