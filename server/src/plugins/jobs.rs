//! Runs a plugin's jobs when they are due.

use std::{future, time::Instant};

use futures_util::future::select_all;
use holdco_entities::{CompanyId, DeclaredJob, PluginLogLevel, plugin_job_run::Model as Run};
use serde_json::json;

use super::{
    logged, rest,
    worker::{Failure, Worker},
};
use crate::{
    domain::plugins::jobs,
    error::Result,
    store::{Actor, Lease, Tx},
};

/// Returns when the worker hangs on a job.
pub async fn run(worker: &Worker, lease: &Lease) -> String {
    let declared = &worker.plugin.release.manifest.jobs;
    if declared.is_empty() {
        return future::pending().await;
    }
    let mut hints = worker.instance.hint.subscribe();
    while logged("end a plugin's jobs", abandon(worker, lease).await).is_none() {
        rest(&mut hints).await;
    }
    select_all(declared.iter().map(|job| Box::pin(repeat(worker, lease, job)))).await.0
}

async fn repeat(worker: &Worker, lease: &Lease, job: &DeclaredJob) -> String {
    let mut hints = worker.instance.hint.subscribe();
    loop {
        let Some(run) = logged("start a plugin's job", claim(worker, lease, job).await).flatten() else {
            rest(&mut hints).await;
            continue;
        };
        let details =
            json!({ "jobKey": run.job_key, "runId": run.id, "trigger": run.trigger, "scheduledAt": run.created_at });
        let began = Instant::now();
        let failure = worker.call("runJob", json!({ "job": details }), None).await.err();
        let (error, millis) = (failure.as_ref().map(ToString::to_string), began.elapsed().as_millis() as i64);
        if let Some(error) = &error {
            worker.instance.journal.note(PluginLogLevel::Error, &format!("The job `{}` failed: {error}", job.job_key));
        }
        let finish = async move |tx: &mut Tx| jobs::finish(tx, &run, error, Some(millis)).await;
        // A run that stayed `running` would keep the job from every later one.
        while logged("end a plugin's job", write(worker, lease, finish.clone()).await).is_none() {
            rest(&mut hints).await;
        }
        if let Some(failure @ Failure::TimedOut(..)) = failure {
            return failure.to_string();
        }
    }
}

async fn claim(worker: &Worker, lease: &Lease, job: &DeclaredJob) -> Result<Option<Run>> {
    let db = worker.app.db();
    let latest = db.one(jobs::runs(worker.plugin.id, &job.job_key)).await?;
    if !jobs::is_due(&worker.plugin, job, latest.as_ref(), db.now()) {
        return Ok(None);
    }
    let (plugin, job) = (worker.plugin.clone(), job.clone());
    write(worker, lease, async move |tx| jobs::claim(tx, &plugin, &job).await).await
}

/// Ends the runs that an earlier worker left.
pub async fn abandon(worker: &Worker, lease: &Lease) -> Result<()> {
    let plugin = worker.plugin.id;
    match worker.app.db().exists(jobs::running(plugin)).await? {
        true => write(worker, lease, async move |tx| jobs::abandon(tx, plugin).await).await,
        false => Ok(()),
    }
}

async fn write<T: Send + 'static>(
    worker: &Worker,
    lease: &Lease,
    operation: impl AsyncFnOnce(&mut Tx) -> Result<T> + Send + 'static,
) -> Result<T> {
    let lease = lease.clone();
    let confirmed = async move |tx: &mut Tx| {
        lease.confirm(tx).await?;
        operation(tx).await
    };
    worker.app.store.write(Actor::System, CompanyId::INSTANCE, confirmed).await
}
