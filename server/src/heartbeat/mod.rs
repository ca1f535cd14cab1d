//! Starts runs when their wakes are admitted, drives them, and sweeps for what only time sets off.

pub mod remote;

mod archiver;
mod assigning;
mod dispatcher;
mod driver;
mod merger;
mod merging;
mod notifier;
mod prober;
mod sweeper;
mod transcript;

use std::{sync::Arc, time::Duration};

use holdco_entities::{CompanyId, RunId, run};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect};
use tokio::{sync::mpsc, task::JoinHandle};
use tokio_cron_scheduler::{Job, JobScheduler};

use crate::{
    app::App,
    data_dir::remove_folder,
    domain::runs,
    error::{Error, ErrorKind, Result},
    store::{Actor, Receipt, Signal, Tx, is_published},
};
use sweeper::Sweeper;

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub struct Heartbeat {
    sweeper: Arc<Sweeper>,
    scheduler: JobScheduler,
    dispatcher: JoinHandle<()>,
}

impl Heartbeat {
    pub async fn start(app: Arc<App>, signals: mpsc::UnboundedReceiver<Signal>) -> anyhow::Result<Self> {
        repair_unreadable(&app).await?;
        remove_folder(app.settings().data_dir.scratch()).await?;
        let sweeper = Arc::new(Sweeper::new(app.clone()));
        let scheduler = JobScheduler::new().await?;
        let (often, hourly) = (sweeper.clone(), sweeper.clone());
        let sweep = move |_, _| {
            let sweeper = often.clone();
            Box::pin(async move { sweeper.sweep_unless_busy().await }) as _
        };
        let tidy = move |_, _| {
            let sweeper = hourly.clone();
            Box::pin(async move {
                log_failure("tidy up", sweeper.tidy().await);
                log_failure("back up", sweeper.back_up_if_due().await);
            }) as _
        };
        scheduler.add(Job::new_async("* * * * * *", sweep)?).await?;
        scheduler.add(Job::new_async("0 17 * * * *", tidy)?).await?;
        // Before the scheduler's first, so that the runs which a dead server left have ended when this returns.
        sweeper.sweep_unless_busy().await;
        scheduler.start().await?;
        // A bucket that is slow must not hold up the start.
        let own = app.clone();
        tokio::spawn(async move {
            let swept = own.stopping.run_until_cancelled(own.store.sweep_files()).await;
            log_failure("remove files that nothing owns", swept.unwrap_or(Ok(())));
        });
        if app.settings().bucket.is_some() {
            tokio::spawn(archiver::run(app.clone()));
        }
        Ok(Self { sweeper, scheduler, dispatcher: tokio::spawn(dispatcher::run(app, signals)) })
    }

    /// Does now what is otherwise done each second: timers, leases, set times, backoffs and budget periods.
    pub async fn sweep(&self) -> Result<()> {
        self.sweeper.sweep().await
    }

    /// Does now what is otherwise done each hour: removes old run output and idempotency keys, and makes the
    /// day's backup.
    pub async fn tidy(&self) -> Result<()> {
        self.sweeper.tidy().await?;
        self.sweeper.back_up_if_due().await
    }

    /// Returns when the last run has gone, after `App::stopping` has fired.
    pub async fn stopped(mut self) {
        log_failure("stop the scheduler", self.scheduler.shutdown().await);
        log_failure("stop the dispatcher", self.dispatcher.await);
        self.sweeper.notifier.stopped().await;
        self.sweeper.prober.stopped().await;
    }
}

/// Repairs the unfinished runs that cannot be read.
async fn repair_unreadable(app: &App) -> Result<()> {
    let unfinished = run::Entity::find().filter(run::Column::Phase.is_not_null());
    for (company, id) in keys(app, unfinished.filter(is_published(run::Column::CompanyId))).await? {
        if app.db().get::<run::Model>(company, id).await.is_err_and(|error| error.kind == ErrorKind::Internal) {
            let recovered = app.store.write(Actor::System, company, async move |tx| runs::recover(tx, id).await).await;
            log_failure("repair a run", recovered);
        }
    }
    Ok(())
}

/// Ends the runs that a dead server left live.
async fn recover_abandoned(app: &App) -> Result<()> {
    for (company, id) in keys(app, runs::servers::abandoned(app.db())).await? {
        let recover = async move |tx: &mut Tx| runs::servers::recover_if_abandoned(tx, id).await;
        log_failure("recover a run", app.store.write(Actor::System, company, recover).await);
    }
    Ok(())
}

async fn keys(app: &App, runs: sea_orm::Select<run::Entity>) -> Result<Vec<(CompanyId, RunId)>> {
    app.db().rows(runs.select_only().columns([run::Column::CompanyId, run::Column::Id])).await
}

/// Makes a write that must not be lost or made twice, and tries again for as long as the database is unavailable.
pub(crate) async fn persist(
    app: &App,
    company: CompanyId,
    operation: impl AsyncFnOnce(&mut Tx) -> Result<()> + Clone + Send + 'static,
) -> Result<()> {
    let (receipt, mut tries) = (Receipt::default(), Tries::default());
    loop {
        let (receipt, operation) = (receipt.clone(), operation.clone());
        match app.store.write(Actor::System, company, async move |tx| tx.once(&receipt, operation).await).await {
            Err(error) if tries.go_on(app, &error).await => {}
            done => return done,
        }
    }
}

/// Repeats a step of a run that is harmless to repeat, so that an outage of the database does not fail the run.
async fn through_outage<T, Step: Future<Output = Result<T>>>(app: &App, step: impl Fn() -> Step) -> Result<T> {
    // With the database there, it is something else that is unavailable, and that may last.
    let mut tries_left = 3;
    loop {
        match step().await {
            Err(error) if error.kind == ErrorKind::Unavailable && tries_left > 0 && !app.stopping.is_cancelled() => {
                tries_left -= u32::from(app.db().cluster().is_in_touch());
                tokio::time::sleep(RETRY_INTERVAL).await;
            }
            done => return done,
        }
    }
}

/// The tries to store something that must not be lost.
#[derive(Default)]
struct Tries {
    faults: u32,
}

impl Tries {
    /// Whether another try is due after this error. If so, it has waited for it.
    async fn go_on(&mut self, app: &App, error: &Error) -> bool {
        self.faults += u32::from(error.kind == ErrorKind::Internal);
        let is_due = !error.is_refusal() && self.faults <= 30 && !app.stopping.is_cancelled();
        if is_due {
            tracing::warn!(%error, "cannot write; trying again");
            tokio::time::sleep(RETRY_INTERVAL).await;
        }
        is_due
    }
}

fn log_failure<T>(task: &str, outcome: Result<T, impl std::fmt::Display>) {
    if let Err(error) = outcome {
        tracing::error!(%error, "cannot {task}");
    }
}
