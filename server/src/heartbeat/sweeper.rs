//! What only the passing of time sets off. Every server sweeps. Each sweep reads first, so an idle server writes
//! nothing, and each write looks again under the company's lock, so nothing is done twice.

use std::{sync::Arc, time::Duration};

use holdco_entities::{FromRow, activity_head, agent, issue, policy, project, routine_trigger, run, runner_lease};
use sea_orm::{EntityTrait, QueryFilter, QuerySelect, Select};
use tokio::sync::Mutex;

use super::{log_failure, notifier::Notifier, prober::Prober, recover_abandoned};
use crate::{
    app::App,
    domain::{
        agents, budgets, gateway,
        issues::holds,
        ready_queue, retention,
        routines::slots,
        runners::leases,
        runs::{starting, timers},
        snapshots,
        workspaces::trees,
    },
    error::{ErrorKind, Result},
    machine::workspace::cleanup,
    store::{Actor, Record, Signal, Tx, backups, is_published},
};

/// How long a server that has ended is remembered, so that its folder's next one gets back its issues.
const SERVERS_KEPT: Duration = Duration::from_hours(30 * 24);

pub struct Sweeper {
    app: Arc<App>,
    sweeping: Mutex<()>,
    pub notifier: Notifier,
    pub prober: Prober,
}

impl Sweeper {
    pub fn new(app: Arc<App>) -> Self {
        Self { notifier: Notifier::new(app.clone()), prober: Prober::new(app.clone()), app, sweeping: Mutex::new(()) }
    }

    pub async fn sweep_unless_busy(&self) {
        let is_free = self.sweeping.try_lock().is_ok();
        if is_free && !self.app.stopping.is_cancelled() && self.app.db().cluster().is_in_touch() {
            log_failure("sweep", self.sweep().await);
        }
    }

    pub async fn sweep(&self) -> Result<()> {
        let _turn = self.sweeping.lock().await;
        let db = self.app.db();
        if db.cluster().is_shared() {
            self.sweep_for_others().await?;
        }
        // At every sweep on one server too, since the disk may have been full at its first.
        recover_abandoned(&self.app).await?;
        for call in db.all(gateway::calls::lost(db.now())).await? {
            let id = call.id;
            self.write(&call, async move |tx| gateway::calls::book_if_lost(tx, id).await).await;
        }
        for policy in self.published(budgets::strained(), policy::Column::CompanyId).await? {
            if budgets::is_out_of_date(db, &policy).await? {
                let id = policy.id;
                self.write(&policy, async move |tx| budgets::check(tx, &tx.load(id).await?).await).await;
            }
        }
        for due in holds::due(db.now()) {
            for issue @ issue::Model { id, .. } in self.published(due, issue::Column::CompanyId).await? {
                self.write(&issue, async move |tx| holds::wake_if_due(tx, id).await).await;
            }
        }
        for agent @ agent::Model { id, .. } in
            self.published(agents::holds::due(db.now()), agent::Column::CompanyId).await?
        {
            self.write(&agent, async move |tx| agents::holds::release_if_due(tx, id).await).await;
        }
        for agent @ agent::Model { id, .. } in self.published(timers::due(db.now()), agent::Column::CompanyId).await? {
            self.write(&agent, async move |tx| timers::tick(tx, id).await).await;
        }
        for trigger in self.published(slots::due(db.now()), routine_trigger::Column::CompanyId).await? {
            let id = trigger.id;
            self.write(&trigger, async move |tx| slots::fire_due(tx, id).await).await;
        }
        self.sweep_runners().await?;
        for company in db.column(starting::pending().distinct(), run::Column::CompanyId).await? {
            self.app.store.signal_here(Signal::Dispatch(company));
        }
        for company in db.column(ready_queue::marked().distinct(), project::Column::CompanyId).await? {
            self.app.store.signal_here(Signal::Dispatch(company));
        }
        self.prober.sweep().await?;
        self.notifier.sweep().await
    }

    async fn sweep_runners(&self) -> Result<()> {
        let App { store, runners, .. } = &*self.app;
        runners.record(store).await?;
        let overdue = store.db().all(leases::overdue(store.db())).await?;
        if runners.has_listened_long_enough(store.db()) {
            for runner_lease::Model { company_id, run_id, .. } in overdue {
                let expire = async move |tx: &mut Tx| leases::expire_if_overdue(tx, run_id).await;
                log_failure("end a runner's lease", store.write(Actor::System, company_id, expire).await);
            }
        }
        Ok(())
    }

    /// What sharing the database adds: the imports of servers that died, and news that did not arrive.
    async fn sweep_for_others(&self) -> Result<()> {
        self.app.db().cluster().show_transfers(serde_json::to_value(self.app.transfers.list())?);
        self.app.store.catch_up().await?;
        log_failure("remove an unfinished import", snapshots::discard_unfinished(&self.app.store).await);
        Ok(())
    }

    pub async fn tidy(&self) -> Result<()> {
        let db = self.app.db();
        // Each server has trees of its own.
        log_failure("clean up working trees", self.reclaim_trees().await);
        // In case the signal of another server's install was lost.
        crate::plugins::refresh(&self.app).await?;
        let Some(_lease) = db.cluster().lease("tidy").await? else { return Ok(()) };
        for activity_head::Model { company_id, .. } in db.all(activity_head::Entity::find()).await? {
            let forget = async |tx: &mut Tx| retention::forget_what_is_old(tx).await;
            log_failure("forget what is old", self.app.store.write(Actor::System, company_id, forget).await);
        }
        log_failure("remove files that nothing owns", self.app.store.sweep_files().await);
        db.cluster().forget_the_dead(SERVERS_KEPT).await?;
        self.app.store.run_logs.remove_before(retention::first_day_kept(db)).await
    }

    async fn reclaim_trees(&self) -> Result<()> {
        let machine = &self.app.machine;
        let spent = trees::spent(self.app.db(), cleanup::on_disk(machine)).await?;
        cleanup::reclaim(machine, spent, self.app.settings().workspace_limits).await
    }

    /// It holds no lock, so one that hangs keeps no later one from being made.
    pub async fn back_up_if_due(&self) -> Result<()> {
        if backups::is_due(self.app.settings(), self.app.db().now()) {
            self.app.back_up().await.map(drop)
        } else {
            Ok(())
        }
    }

    /// Those of the `due` records whose company takes writes.
    async fn published<E>(&self, due: Select<E>, company: E::Column) -> Result<Vec<E::Model>>
    where
        E: EntityTrait<Model: FromRow>,
    {
        self.app.db().all(due.filter(is_published(company))).await
    }

    /// One record's failure must not keep the others from their turn. It is no failure if the record has been deleted.
    async fn write<M: Record + Sync>(
        &self,
        record: &M,
        operation: impl AsyncFnOnce(&mut Tx) -> Result<()> + Send + 'static,
    ) {
        let Err(error) = self.app.store.write(Actor::System, record.company_id(), operation).await else { return };
        if error.kind != ErrorKind::NotFound || !matches!(self.app.db().find::<M>(record.id()).await, Ok(None)) {
            tracing::error!(%error, id = %record.id(), "cannot sweep a {}", M::NOUN);
        }
    }
}
