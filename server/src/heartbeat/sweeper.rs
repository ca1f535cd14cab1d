//! What only the passing of time sets off. Each sweep reads first, so an idle server writes nothing.

use std::sync::Arc;

use holdco_entities::{CompanyId, activity_head, project, run};
use sea_orm::{EntityTrait, QuerySelect};
use tokio::sync::Mutex;

use super::{log_failure, notifier::Notifier, prober::Prober};
use crate::{
    app::App,
    domain::{
        agents, budgets, gateway,
        issues::holds,
        ready_queue, retention,
        routines::slots,
        runs::{starting, timers},
        workspaces::trees,
    },
    error::{ErrorKind, Result},
    machine::workspace::cleanup,
    store::{Actor, Signal, Tx, backups},
};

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
        if self.sweeping.try_lock().is_ok() && !self.app.stopping.is_cancelled() {
            log_failure("sweep", self.sweep().await);
        }
    }

    pub async fn sweep(&self) -> Result<()> {
        let _turn = self.sweeping.lock().await;
        let db = self.app.db();
        for call in db.all(gateway::calls::lost(db.now())).await? {
            self.write(call.company_id, async move |tx| gateway::calls::book_if_lost(tx, call.id).await).await;
        }
        for policy in db.all(budgets::strained()).await? {
            if budgets::is_out_of_date(db, &policy).await? {
                self.write(policy.company_id, async move |tx| budgets::check(tx, &tx.load(policy.id).await?).await)
                    .await;
            }
        }
        for due in holds::due(db.now()) {
            for issue in db.all(due).await? {
                self.write(issue.company_id, async move |tx| holds::wake_if_due(tx, issue.id).await).await;
            }
        }
        for agent in db.all(agents::holds::due(db.now())).await? {
            self.write(agent.company_id, async move |tx| agents::holds::release_if_due(tx, agent.id).await).await;
        }
        for agent in db.all(timers::due(db.now())).await? {
            self.write(agent.company_id, async move |tx| timers::tick(tx, agent.id).await).await;
        }
        for trigger in db.all(slots::due(db.now())).await? {
            self.write(trigger.company_id, async move |tx| slots::fire_due(tx, trigger.id).await).await;
        }
        for company in db.column(starting::pending().distinct(), run::Column::CompanyId).await? {
            self.app.store.signal(Signal::Dispatch(company));
        }
        for company in db.column(ready_queue::marked().distinct(), project::Column::CompanyId).await? {
            self.app.store.signal(Signal::Dispatch(company));
        }
        self.prober.sweep().await?;
        self.notifier.sweep().await
    }

    pub async fn tidy(&self) -> Result<()> {
        let db = self.app.db();
        for head in db.all(activity_head::Entity::find()).await? {
            self.write(head.company_id, async |tx| retention::forget_what_is_old(tx).await).await;
        }
        log_failure("clean up working trees", self.reclaim_trees().await);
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

    /// One record's failure must not keep the others from their turn.
    async fn write(&self, company: CompanyId, operation: impl AsyncFnOnce(&mut Tx) -> Result<()> + Send + 'static) {
        match self.app.store.write(Actor::System, company, operation).await {
            // It was deleted meanwhile, or its company is still being imported.
            Err(error) if error.kind == ErrorKind::NotFound => {}
            outcome => log_failure("sweep a record", outcome),
        }
    }
}
