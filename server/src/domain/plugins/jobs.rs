//! A plugin's jobs. Each has one run at a time, and the slots that it misses come to one run.

use holdco_entities::{
    PluginJobStatus::*,
    plugin_job_run::{Column, Entity, Model},
};

use crate::{
    domain::{prelude::*, routines::schedule::Schedule},
    store::Signal,
};

const KEPT: u64 = 50;

#[apply(view)]
pub struct PluginJob {
    /// The same as `jobKey`.
    pub id: String,
    pub job_key: String,
    pub display_name: String,
    pub description: Option<String>,
    /// A cron expression, in UTC.
    pub schedule: Option<String>,
    pub last_run_at: Option<Timestamp>,
    pub next_run_at: Option<Timestamp>,
}

pub fn declared<'p>(plugin: &'p plugin::Model, key: &str) -> Result<&'p DeclaredJob> {
    plugin.release.manifest.jobs.iter().find(|job| job.job_key == key).ok_or_else(|| Error::not_found("job", key))
}

/// Newest first.
pub fn runs(plugin: PluginId, key: &str) -> Select<Entity> {
    Entity::find().filter(Column::PluginId.eq(plugin)).filter(Column::JobKey.eq(key)).order_by_desc(Column::Id)
}

pub async fn list(db: &Db, plugin: &plugin::Model) -> Result<Vec<PluginJob>> {
    let all = db.all(Entity::find().filter(Column::PluginId.eq(plugin.id)).order_by_desc(Column::Id)).await?;
    let show = |job: &DeclaredJob| {
        let latest = all.iter().find(|run| run.job_key == job.job_key);
        PluginJob {
            id: job.job_key.clone(),
            job_key: job.job_key.clone(),
            display_name: job.display_name.clone(),
            description: job.description.clone(),
            schedule: job.schedule.clone(),
            last_run_at: latest.map(|run| run.created_at),
            next_run_at: next_slot(plugin, job, latest).filter(|_| super::may_run(plugin)),
        }
    };
    Ok(plugin.release.manifest.jobs.iter().map(show).collect())
}

pub fn is_due(plugin: &plugin::Model, job: &DeclaredJob, latest: Option<&Model>, now: Timestamp) -> bool {
    match latest.map(|run| run.status) {
        Some(Queued) => true,
        Some(Running) => false,
        _ => next_slot(plugin, job, latest).is_some_and(|slot| slot <= now),
    }
}

/// "Run now".
pub async fn trigger(tx: &mut Tx, plugin: PluginId, key: &str) -> Result<Model> {
    let plugin = super::get(tx, plugin).await?;
    declared(&plugin, key)?;
    match tx.one(runs(plugin.id, key)).await? {
        Some(run) if run.status == Queued => return Ok(run),
        Some(run) if run.status == Running => {
            return Err(Error::conflict("job_running", "The job is running now. Wait until it ends."));
        }
        _ => {}
    }
    tx.record(Action::PluginJobTriggered, &plugin, json!({ "pluginKey": plugin.key, "jobKey": key }))?;
    tx.signal(Signal::Plugins);
    queue(tx, plugin.id, key, PluginJobTrigger::Manual).await
}

/// Starts the job's run on record, if one is due.
pub async fn claim(tx: &Tx, plugin: &plugin::Model, job: &DeclaredJob) -> Result<Option<Model>> {
    let queued = match tx.one(runs(plugin.id, &job.job_key)).await? {
        latest if !is_due(plugin, job, latest.as_ref(), tx.now) => return Ok(None),
        Some(run) if run.status == Queued => run,
        _ => queue(tx, plugin.id, &job.job_key, PluginJobTrigger::Schedule).await?,
    };
    let running = Model { status: Running, ..queued.clone() };
    tx.save(&queued, &running).await?;
    Ok(Some(running))
}

pub async fn finish(tx: &Tx, run: &Model, error: Option<String>, duration_ms: Option<i64>) -> Result<()> {
    let status = if error.is_some() { Failed } else { Succeeded };
    tx.save(run, &Model { status, error, duration_ms, ..run.clone() }).await
}

pub fn running(plugin: PluginId) -> Select<Entity> {
    Entity::find().filter(Column::PluginId.eq(plugin)).filter(Column::Status.eq(Running))
}

/// Ends the runs whose worker has gone.
pub async fn abandon(tx: &Tx, plugin: PluginId) -> Result<()> {
    for run in tx.all(running(plugin)).await? {
        finish(tx, &run, Some("The worker stopped during the job.".into()), None).await?;
    }
    Ok(())
}

fn next_slot(plugin: &plugin::Model, job: &DeclaredJob, latest: Option<&Model>) -> Option<Timestamp> {
    let since = latest.map_or(plugin.updated_at, |run| run.created_at);
    Schedule::new(job.schedule.as_deref()?, None).ok()?.after(since).next()
}

async fn queue(tx: &Tx, plugin: PluginId, key: &str, trigger: PluginJobTrigger) -> Result<Model> {
    let old: Vec<PluginJobRunId> = tx.column(runs(plugin, key).offset(KEPT - 1).limit(KEPT), Column::Id).await?;
    tx.execute(Entity::delete_many().filter(Column::Id.is_in(old))).await?;
    let run = Model {
        id: PluginJobRunId::generate(),
        plugin_id: plugin,
        job_key: key.to_owned(),
        trigger,
        status: Queued,
        error: None,
        duration_ms: None,
        created_at: tx.now,
    };
    tx.insert(&run).await.map(|()| run)
}
