//! What the API asks of a worker: data, actions, tools, webhooks, and its opinion of settings.

use std::{sync::Arc, time::Duration};

use holdco_entities::{CompanyId, PluginLogLevel, plugin::Model as Plugin, plugin_setting};
use serde_json::Value;
use tokio::time::timeout;

use super::{
    health::{PluginWorkerState::*, Status},
    worker::{Failure, Invocation},
};
use crate::{
    app::App,
    domain::plugins::{self, settings},
    error::{Error, ErrorKind, Result},
};

const START_PATIENCE: Duration = Duration::from_secs(30);
pub const NOT_IMPLEMENTED: &str = "METHOD_NOT_IMPLEMENTED";

/// Calls the worker about one company, once it has that company's latest settings.
pub async fn call_for(
    app: &Arc<App>,
    plugin: &Plugin,
    company: CompanyId,
    method: &'static str,
    params: Value,
) -> Result<Value> {
    let setting = settings::require_enabled(app.db(), company, plugin).await?;
    send(app, plugin, Some(&setting), Some(company), method, params).await
}

/// Calls the worker about a company that need not have enabled it, or about none.
pub async fn call(
    app: &Arc<App>,
    plugin: &Plugin,
    company: Option<CompanyId>,
    method: &'static str,
    params: Value,
) -> Result<Value> {
    require_in_use(app, plugin).await?;
    send(app, plugin, None, company, method, params).await
}

/// Refuses a plugin that has no worker.
pub async fn require_in_use(app: &App, plugin: &Plugin) -> Result<()> {
    plugins::require_runnable(plugin)?;
    match app.db().exists(settings::enabled_for(plugin.id)).await? {
        true => Ok(()),
        false => {
            Err(Error::conflict("plugin_not_enabled", format!("No company has enabled the plugin {}.", plugin.key)))
        }
    }
}

async fn send(
    app: &Arc<App>,
    plugin: &Plugin,
    setting: Option<&plugin_setting::Model>,
    company: Option<CompanyId>,
    method: &'static str,
    params: Value,
) -> Result<Value> {
    let instance = super::instance(app, plugin)?;
    let unavailable =
        |why: &str| failed("WORKER_UNAVAILABLE", format!("The plugin {} is not available. {why}", plugin.key));
    let _seat = instance.room.try_acquire().map_err(|_| unavailable("It has too many open requests. Try again."))?;
    let is_told = |status: &Status| {
        setting.is_none_or(|setting| {
            status.told.get(&setting.company_id).is_some_and(|told| told.revision >= setting.revision)
        })
    };
    let is_settled = |status: &Status| {
        status.generation >= plugin.generation
            && (status.state == Restarting || (status.state == Running && is_told(status)))
    };
    let mut statuses = instance.status.subscribe();
    if !is_settled(&statuses.borrow()) {
        instance.hint.send_replace(());
    }
    let settled = app.stopping.run_until_cancelled(timeout(START_PATIENCE, statuses.wait_for(is_settled))).await;
    let status = settled.and_then(|settled| Some(settled.ok()?.ok()?.clone()));
    let status = status.ok_or_else(|| unavailable("Its worker has not started yet. Try again."))?;
    if let Some(refusal) = setting.and_then(|setting| status.refusal(setting.company_id)) {
        return Err(unavailable(refusal));
    }
    // Why it failed may concern another company, so that is only in its log.
    let worker = status.worker.ok_or_else(|| unavailable("Its worker has failed, and will be started again."))?;
    worker.call(method, params, company.map(Invocation::of)).await.map_err(|failure| {
        let code = match &failure {
            failure if failure.is_not_implemented() => return failed(NOT_IMPLEMENTED, failure.to_string()),
            failure if failure.is_unknown_key() => {
                return Error::new(ErrorKind::NotFound, "WORKER_ERROR", failure.to_string());
            }
            Failure::Gone => "WORKER_UNAVAILABLE",
            Failure::TimedOut(..) | Failure::Refused { code: -32003, .. } => "TIMEOUT",
            Failure::Refused { code: -32001, .. } => "CAPABILITY_DENIED",
            Failure::Refused { code: -32005, .. } => "INVOCATION_SCOPE_DENIED",
            Failure::Refused { .. } => "WORKER_ERROR",
        };
        instance.journal.write(PluginLogLevel::Error, &format!("`{method}` failed: {failure}"), None);
        failed(code, failure.to_string())
    })
}

fn failed(code: &'static str, message: String) -> Error {
    Error::new(ErrorKind::BadGateway, code, message)
}
