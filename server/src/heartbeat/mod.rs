//! Starts runs when their wakes are admitted, drives them, and sweeps for what only time sets off.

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

use holdco_entities::{CompanyId, RunId, RunPhase, run};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect};
use tokio::{sync::mpsc, task::JoinHandle};
use tokio_cron_scheduler::{Job, JobScheduler};

use crate::{
    app::App,
    data_dir::remove_folder,
    domain::runs,
    error::{ErrorKind, Result},
    store::{Actor, Signal, Tx},
};
use sweeper::Sweeper;

pub struct Heartbeat {
    sweeper: Arc<Sweeper>,
    scheduler: JobScheduler,
    dispatcher: JoinHandle<()>,
}

impl Heartbeat {
    pub async fn start(app: Arc<App>, signals: mpsc::UnboundedReceiver<Signal>) -> anyhow::Result<Self> {
        recover(&app).await?;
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
        scheduler.start().await?;
        sweeper.sweep_unless_busy().await;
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

/// Ends the runs that an earlier server left live, and repairs unfinished ones that cannot be read.
async fn recover(app: &App) -> Result<()> {
    let unfinished = run::Entity::find().filter(run::Column::Phase.is_not_null());
    let keys = unfinished.select_only().columns([run::Column::CompanyId, run::Column::Id]);
    for (company, id) in app.db().rows::<(CompanyId, RunId)>(keys).await? {
        if !app.db().get::<run::Model>(company, id).await.is_ok_and(|run| run.phase == Some(RunPhase::Waiting)) {
            let recovered = app.store.write(Actor::System, company, async move |tx| runs::recover(tx, id).await).await;
            log_failure("recover a run", recovered);
        }
    }
    Ok(())
}

/// Makes a write that must not be lost, and tries again for as long as the database is unavailable.
pub(crate) async fn persist(
    app: &App,
    company: CompanyId,
    operation: impl AsyncFnOnce(&mut Tx) -> Result<()> + Clone + Send + 'static,
) -> Result<()> {
    for failures in 0.. {
        match app.store.write(Actor::System, company, operation.clone()).await {
            Err(error)
                if !app.stopping.is_cancelled()
                    && (error.kind == ErrorKind::Unavailable
                        || (error.kind == ErrorKind::Internal && failures < 30)) =>
            {
                tracing::warn!(%error, "cannot write; trying again");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            done => return done,
        }
    }
    Ok(())
}

fn log_failure<T>(task: &str, outcome: Result<T, impl std::fmt::Display>) {
    if let Err(error) = outcome {
        tracing::error!(%error, "cannot {task}");
    }
}
