//! One life of a worker: its start, its settings, its health, and its end.

use std::{cell::OnceCell, pin::pin, process::ExitStatus, sync::Arc, time::Duration};

use futures_util::{FutureExt, future::FusedFuture};
use holdco_adapters::Ending;
use holdco_entities::{PluginLogLevel, plugin_setting};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::{
    Instance, TICK, delivery,
    health::{PluginWorkerState, Told},
    jobs,
    keeper::Wanted,
    logged, package, rest, until,
    worker::{CROSS_TENANT_CONFIG, Failure, Invocation, METHOD_NOT_IMPLEMENTED, Worker},
};
use crate::{app::App, domain::plugins::settings, store::Lease};

const HEALTH_INTERVAL: Duration = Duration::from_secs(15);
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(5);
/// For what a worker printed as it died, and for the end of one whose streams have closed.
const LAST_WORDS: Duration = Duration::from_secs(2);
/// The release of Paperclip whose protocol this is. Plugins compare it with their `minimumHostVersion`.
const PROTOCOL_VERSION: &str = "2026.916.1";

pub enum End {
    /// The tables want another worker or none, or the server stops.
    Asked,
    Failed(String),
}

/// Returns when nothing of the worker is left.
pub async fn live(app: &Arc<App>, instance: &Arc<Instance>, wanted: Wanted) -> End {
    let job = package::worker_job(app, &wanted.plugin).await;
    let (handle, pipes) = match job.and_then(|job| Ok(app.machine.supervisor.start(job)?)) {
        Ok(started) => started,
        Err(error) => return End::Failed(format!("The worker cannot be started: {error}")),
    };
    let (worker, outbox) = Worker::new(app.clone(), instance.clone(), wanted.plugin.clone());
    let (stop, lease) = (CancellationToken::new(), OnceCell::new());
    let mut process = pin!(handle.finish(stop.cancelled()).fuse());
    let mut talk = Box::pin(worker.converse(pipes, outbox).fuse());
    let end = tokio::select! {
        ending = &mut process => End::Failed(epitaph(ending)),
        fault = &mut talk => End::Failed(match fault {
            Some(fault) => fault,
            None => timeout(LAST_WORDS, &mut process).await.map_or("The worker closed its output.".into(), epitaph),
        }),
        end = Box::pin(direct(&worker, wanted, &lease)) => end,
        () = app.stopping.cancelled() => End::Asked,
    };
    instance.status.send_modify(|status| (status.state, status.worker) = (PluginWorkerState::Starting, None));
    if matches!(end, End::Asked) {
        tokio::select! {
            _ = timeout(SHUTDOWN_PATIENCE, worker.call("shutdown", json!({}), None)) => {}
            _ = &mut talk => {}
        }
    }
    stop.cancel();
    if !process.is_terminated() {
        process.await;
    }
    if !talk.is_terminated() {
        timeout(LAST_WORDS, talk).await.ok();
    }
    worker.close();
    // Whoever takes over starts where this worker stopped.
    if let Some(lease) = lease.get() {
        logged("save a plugin's place in the log", instance.places.save(app, instance.id).await);
        logged("end a plugin's jobs", jobs::abandon(&worker, lease).await);
    }
    end
}

fn epitaph(ending: Ending<()>) -> String {
    let ended = |status: ExitStatus| format!("The worker ended with {status}.");
    match ending {
        Ending::Exited(status) | Ending::Interrupted((), status) => ended(status),
        Ending::Unstartable(cause) => format!("The worker cannot be started: {cause}"),
        Ending::Unsupervised => "The worker's supervisor was ended.".into(),
    }
}

async fn direct(worker: &Arc<Worker>, wanted: Wanted, lease: &OnceCell<Lease>) -> End {
    let (app, instance) = (&worker.app, &worker.instance);
    let greeting = json!({
        "manifest": wanted.plugin.release.declared,
        "config": {},
        "instanceInfo": { "instanceId": app.owner, "hostVersion": PROTOCOL_VERSION },
        "apiVersion": 1,
        "databaseNamespace": null,
    });
    match worker.call("initialize", greeting, None).await {
        Ok(reply) if reply["ok"] != false => {}
        Ok(_) => return End::Failed("The worker answered `initialize` with `ok: false`.".into()),
        Err(failure) => return End::Failed(format!("The worker did not start: {failure}")),
    }
    for setting in &wanted.settings {
        if let Some(end) = tell(worker, setting, true).await {
            return end;
        }
    }
    instance
        .journal
        .note(PluginLogLevel::Info, &format!("Version {} has started.", wanted.plugin.release.manifest.version));
    instance.status.send_modify(|status| {
        (status.state, status.worker) = (PluginWorkerState::Running, Some(worker.clone()));
        status.started_at = Some(app.db().now());
    });
    tokio::select! {
        end = follow_the_tables(worker) => end,
        fault = watch_health(worker) => End::Failed(fault),
        end = lead(worker, lease) => end,
    }
}

async fn follow_the_tables(worker: &Worker) -> End {
    let instance = &worker.instance;
    let mut hints = instance.hint.subscribe();
    loop {
        if let Some(wanted) = logged("read a plugin", Wanted::read(&worker.app, instance).await) {
            let is_current = |wanted: &Wanted| wanted.plugin.generation == worker.plugin.generation;
            let Some(Wanted { settings, .. }) = wanted.filter(is_current) else { return End::Asked };
            let told = instance.status.borrow().told.clone();
            let is_new = |setting: &&plugin_setting::Model| {
                told.get(&setting.company_id).is_none_or(|told| told.revision != setting.revision)
            };
            let has_changed = settings.len() != told.len() || settings.iter().any(|setting| is_new(&setting));
            // A company that was refused may fit now, and only a new worker would take it.
            if settings.is_empty() || (has_changed && told.values().any(|told| told.refusal.is_some())) {
                return End::Asked;
            }
            instance.status.send_if_modified(|status| {
                status.told.retain(|company, _| settings.iter().any(|setting| setting.company_id == *company));
                has_changed
            });
            for setting in settings.iter().filter(is_new) {
                if let Some(end) = tell(worker, setting, false).await {
                    return end;
                }
            }
        }
        rest(&mut hints).await;
    }
}

/// Gives the worker one company's settings.
async fn tell(worker: &Worker, setting: &plugin_setting::Model, is_starting: bool) -> Option<End> {
    let company = setting.company_id;
    let config = match settings::config(worker.app.db(), &worker.plugin, Some(setting)) {
        Ok(config) => config,
        Err(error) => return Some(End::Failed(format!("The settings cannot be read: {error}"))),
    };
    let params = json!({ "config": config, "companyId": company });
    let refusal = match worker.call("configChanged", params, Some(Invocation::of(company))).await {
        Ok(_) => None,
        Err(Failure::Refused { code: CROSS_TENANT_CONFIG | METHOD_NOT_IMPLEMENTED, .. }) if !is_starting => {
            return Some(End::Asked);
        }
        // It would handle this company's events with another's settings.
        Err(Failure::Refused { code: CROSS_TENANT_CONFIG, .. }) => {
            Some("The plugin takes one set of settings, and a company that enabled it earlier has others.".to_owned())
        }
        Err(failure) if failure.is_not_implemented() => None,
        Err(Failure::Refused { message, .. }) => {
            worker.instance.journal.note(PluginLogLevel::Error, &format!("`configChanged` failed: {message}"));
            None
        }
        Err(failure) => return Some(End::Failed(failure.to_string())),
    };
    let told = Told { revision: setting.revision, refusal };
    worker.instance.status.send_modify(|status| drop(status.told.insert(company, told)));
    None
}

/// Returns when the worker hangs. Any answer shows that it does not.
async fn watch_health(worker: &Worker) -> String {
    loop {
        let was_busy = worker.is_busy();
        let complaint = match worker.call("health", json!({}), None).await {
            // One with a single thread cannot answer during an event or a job, and those have their own limit.
            Err(Failure::TimedOut(..)) if was_busy || worker.is_busy() => None,
            Err(failure @ Failure::TimedOut(..)) => return failure.to_string(),
            Err(failure) => (!failure.is_not_implemented()).then(|| failure.to_string()),
            Ok(report) => complaint(&report),
        };
        let complaint = complaint.map(|complaint| worker.instance.journal.shown(&complaint));
        worker.instance.status.send_modify(|status| status.complaint = complaint);
        until(&worker.app, worker.app.db().now() + HEALTH_INTERVAL).await;
    }
}

fn complaint(report: &Value) -> Option<String> {
    let status = report["status"].as_str().filter(|status| *status != "ok")?;
    Some(report["message"].as_str().map_or_else(|| format!("The worker's health is `{status}`."), str::to_owned))
}

/// Delivers events and runs jobs, once this server is the one that does.
async fn lead(worker: &Worker, held: &OnceCell<Lease>) -> End {
    let lease = loop {
        let asked = worker.app.db().cluster().lease(format!("plugin:{}", worker.plugin.id)).await;
        match logged("take a plugin's lease", asked).flatten() {
            Some(lease) => break held.get_or_init(|| lease),
            None => sleep(TICK).await,
        }
    };
    tokio::select! {
        // It may be in the middle of what another server is about to start.
        () = lease.lost.cancelled() => End::Asked,
        fault = delivery::deliver(worker) => End::Failed(fault),
        fault = jobs::run(worker, lease) => End::Failed(fault),
    }
}
