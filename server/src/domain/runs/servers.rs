//! Which server takes a run. Each has a limit of its own, and work goes back to the one that has its files.

use std::{collections::HashMap, sync::Arc, time::Duration};

use holdco_entities::run::{Column, Entity, Model};
use sea_orm::sea_query::{Expr, ExprTrait};

use super::admission::{WaitKind, Waiting};
use crate::{
    domain::prelude::*,
    store::{Peer, is_published},
};

/// How long a wake waits for room on the server that has its files, before another may take it.
const LOYALTY: Duration = Duration::from_secs(60);

/// The live servers, and how busy each is.
pub struct Servers {
    /// This one is the first.
    all: Arc<[Peer]>,
    runs: HashMap<ServerId, u32>,
    /// Whether a run is to start here and now. If not, room on any server will do.
    is_starting: bool,
}

impl Servers {
    /// `executing` has the server of each run whose processes may be alive.
    pub(super) fn new(db: &Db, executing: impl IntoIterator<Item = Option<ServerId>>) -> Self {
        let mut servers = Self { all: db.cluster().servers(), runs: HashMap::new(), is_starting: false };
        executing.into_iter().for_each(|server| servers.note_start(server));
        servers
    }

    pub(super) fn start_here(&mut self) {
        self.is_starting = true;
    }

    pub(super) fn note_start(&mut self, server: Option<ServerId>) {
        if let Some(server) = server {
            *self.runs.entry(server).or_default() += 1;
        }
    }

    pub(super) fn require_room(&self) -> Result<(), Waiting> {
        let candidates = if self.is_starting { &self.all[..1] } else { &self.all[..] };
        if candidates.iter().any(|server| self.has_room(server)) {
            return Ok(());
        }
        let message = match candidates {
            [only] if only.max_runs == 0 => "The server is stopping.".to_owned(),
            [only] => format!("The server is at its limit of {} runs.", only.max_runs),
            _ => "Every server is at its limit of runs.".to_owned(),
        };
        Err(Waiting::new(WaitKind::ServerBusy, message))
    }

    /// Whether another server should start this wake, because the last run on its subject left its files there.
    pub(super) async fn is_for_another(&self, db: &Db, wake: &Model) -> Result<bool> {
        let (own, others) = (&self.all[0], &self.all[1..]);
        if others.is_empty() {
            return Ok(false);
        }
        let home = last_machine(db, wake).await?.filter(|machine| *machine != own.machine);
        let is_home = |server: &&Peer| Some(server.machine) == home && server.is_responsive && server.max_runs > 0;
        let is_patient = db.now() < wake.not_before.unwrap_or(wake.created_at) + LOYALTY;
        Ok(others.iter().find(is_home).is_some_and(|server| is_patient || self.has_room(server)))
    }

    fn has_room(&self, server: &Peer) -> bool {
        server.is_responsive && self.runs.get(&server.id).copied().unwrap_or(0) < server.max_runs
    }
}

/// Where the issue last ran. A run with no issue goes by its agent, whose home folder and chats are there.
async fn last_machine(db: &Db, wake: &Model) -> Result<Option<MachineId>> {
    let subject = match wake.issue_id {
        Some(issue) => Column::IssueId.eq(issue),
        None => Column::AgentId.eq(wake.agent_id).and(Column::IssueId.is_null()),
    };
    let last = super::of(wake.company_id).filter(subject).filter(Column::ServerId.is_not_null());
    let machine = Expr::cust("(SELECT machine_id FROM servers WHERE servers.id = runs.server_id)");
    let found: Vec<(Option<MachineId>,)> =
        db.rows(last.order_by_desc(Column::Id).limit(1).select_only().expr(machine)).await?;
    Ok(found.first().and_then(|(machine,)| *machine))
}

/// The runs of all companies whose processes are on a server, or were when it died.
pub fn executing() -> Select<Entity> {
    let executing = Entity::find().filter(Column::Phase.eq(RunPhase::Executing));
    executing.filter(Column::ServerId.is_not_null()).filter(is_published(Column::CompanyId))
}

pub fn executing_here(db: &Db) -> Select<Entity> {
    executing().filter(Column::ServerId.eq(db.cluster().id))
}

/// The runs whose server has died.
pub fn abandoned(db: &Db) -> Select<Entity> {
    executing().filter(db.cluster().is_alive(Column::ServerId).not())
}

/// Ends the run, unless its server has come back or another has done so.
pub async fn recover_if_abandoned(tx: &mut Tx, id: RunId) -> Result<()> {
    if tx.exists(abandoned(tx).filter(Column::Id.eq(id))).await? { super::recover(tx, id).await } else { Ok(()) }
}
