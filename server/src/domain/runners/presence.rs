//! Whether a runner is there. Its status follows from when it was last heard, so a change of it is no write.

use std::{
    collections::{HashMap, HashSet},
    mem,
    sync::Arc,
};

use holdco_entities::runner::{Column, Entity, Model};
use parking_lot::Mutex;
use sea_orm::sea_query::{LockBehavior, LockType};
use tokio::sync::Notify;

use crate::{domain::prelude::*, machine::protocol::LeaseTime, store::Store};

const IDS_PER_UPDATE: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RunnerStatus {
    /// No machine has used its join token.
    Unjoined,
    Online,
    /// It has been silent for a while. It gets no work, and keeps what it has.
    Stale,
    Offline,
}

pub fn lease_time(db: &Db) -> LeaseTime {
    LeaseTime::of_seconds(db.settings().runner_lease_seconds)
}

pub fn status(db: &Db, runner: &Model) -> RunnerStatus {
    let (now, lease) = (db.now(), lease_time(db));
    match runner.session_id.and(runner.last_seen_at) {
        _ if runner.token_hash.is_none() || runner.join_expires_at.is_some() => RunnerStatus::Unjoined,
        Some(seen) if now < seen + lease.until_stale() => RunnerStatus::Online,
        Some(seen) if now < seen + lease.0 => RunnerStatus::Stale,
        _ => RunnerStatus::Offline,
    }
}

/// What this server knows of the runners that call it. None of it is needed to go on with a run.
#[derive(Default)]
pub struct Presence {
    bells: Mutex<HashMap<RunnerId, Arc<Notify>>>,
    sightings: Mutex<Sightings>,
    /// Since when, and until when, this server has been listening without a break.
    watch: Mutex<Option<(Timestamp, Timestamp)>>,
}

#[derive(Default)]
struct Sightings {
    runners: HashSet<RunnerId>,
    due: Option<Timestamp>,
}

impl Presence {
    /// What a runner's open poll waits on.
    pub fn bell(&self, runner: RunnerId) -> Arc<Notify> {
        self.bells.lock().entry(runner).or_default().clone()
    }

    pub fn ring(&self, runner: RunnerId) {
        if let Some(bell) = self.bells.lock().get(&runner) {
            bell.notify_waiters();
        }
    }

    /// A runner that is back is recorded at the next sweep, and any other in a few seconds.
    pub fn note(&self, db: &Db, runner: &Model) {
        let is_back = status(db, runner) != RunnerStatus::Online;
        let due = if is_back { db.now() } else { db.now() + lease_time(db).poll() / 4 };
        let mut sightings = self.sightings.lock();
        sightings.runners.insert(runner.id);
        sightings.due = Some(sightings.due.map_or(due, |earlier| earlier.min(due)));
    }

    /// Stores all sightings in one commit.
    pub async fn record(&self, store: &Store) -> Result<()> {
        let seen: Vec<_> = {
            let mut sightings = self.sightings.lock();
            if sightings.due.is_none_or(|due| store.db().now() < due) {
                return Ok(());
            }
            mem::take(&mut *sightings).runners.into_iter().collect()
        };
        let stamp = async move |tx: &mut Tx| {
            for ids in seen.chunks(IDS_PER_UPDATE) {
                // Waiting for a row that its company is changing could deadlock, and its next poll makes up for it.
                let free = Entity::find().select_only().column(Column::Id).filter(Column::Id.is_in(ids.to_vec()));
                let free = free.lock_with_behavior(LockType::Update, LockBehavior::SkipLocked).into_query();
                let update = Entity::update_many().col_expr(Column::LastSeenAt, tx.now.into());
                tx.execute(update.filter(Column::Id.in_subquery(free))).await?;
            }
            Ok(())
        };
        store.write(Actor::System, CompanyId::INSTANCE, stamp).await
    }

    /// Called on each sweep that reaches the database. Runners are not to blame for a silence while the server was
    /// down, asleep or cut off, so it judges none until they have had time to call again.
    pub fn has_listened_long_enough(&self, db: &Db) -> bool {
        let (now, patience, mut watch) = (db.now(), lease_time(db).until_stale(), self.watch.lock());
        let since = watch.filter(|(_, until)| now <= *until + patience).map_or(now, |(since, _)| since);
        *watch = Some((since, now));
        now >= since + patience
    }
}
