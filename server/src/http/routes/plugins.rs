//! What the server's owner does with plugins.

use holdco_entities::{plugin_job_run::Model as JobRun, plugin_log::Model as LogLine};

use super::prelude::*;
use crate::{
    domain::plugins::{
        self as records, Plugin,
        jobs::{self, PluginJob},
        lifecycle::{self, Changed},
        logs::{self, PluginLogFilter},
        settings,
    },
    http::call::Call,
    plugins::{
        self as host,
        health::{self, PluginHealth},
        installing::{self, Source},
        requests,
    },
    store::{Db, Tx},
};

routes! { "Plugins":
    /// List the server's plugins
    GET "/plugins" Instance => list_plugins;
    /// Install a plugin from npm, or from a folder or a tarball on the server
    ///
    /// No install script runs, and the plugin does not until its capabilities are accepted.
    POST "/plugins/install" Instance => install_plugin;
    /// Get a plugin, by its id or its key
    GET "/plugins/{pluginId}" Instance => get_plugin;
    /// Uninstall a plugin, with its settings, state and logs in every company
    DELETE "/plugins/{pluginId}" Instance => uninstall_plugin;
    /// Accept the capabilities of a new plugin, or of its upgrade
    POST "/plugins/{pluginId}/accept" Instance => accept_plugin;
    /// Fetch a plugin again
    ///
    /// A version that wants more capabilities waits to be accepted, and the old one runs on.
    POST "/plugins/{pluginId}/upgrade" Instance => upgrade_plugin;
    /// Decline the upgrade that waits
    DELETE "/plugins/{pluginId}/upgrade" Instance => decline_plugin_upgrade;
    /// Let a disabled plugin run again, with the events that it has missed
    POST "/plugins/{pluginId}/enable" Instance => enable_plugin;
    /// Stop a plugin for every company
    POST "/plugins/{pluginId}/disable" Instance => disable_plugin;
    /// Start a plugin's worker again now
    POST "/plugins/{pluginId}/restart" Instance => restart_plugin;
    /// Get how a plugin's worker is doing on this server
    GET "/plugins/{pluginId}/health" Instance => get_plugin_health;
    /// List a plugin's log, newest first
    GET "/plugins/{pluginId}/logs" Instance => list_plugin_logs;
    /// List a plugin's jobs
    GET "/plugins/{pluginId}/jobs" Instance => list_plugin_jobs;
    /// List a job's latest 50 runs, newest first
    GET "/plugins/{pluginId}/jobs/{jobKey}/runs" Instance => list_plugin_job_runs;
    /// Run a job now
    POST "/plugins/{pluginId}/jobs/{jobKey}/trigger" Instance => trigger_plugin_job;
}

/// The path's plugin, and what the path names within it.
pub(super) struct PluginPath {
    name: String,
    pub key: String,
}

impl Input for PluginPath {
    async fn take(call: &mut Call) -> Result<Self> {
        let key = ["key", "jobKey", "endpointKey"].into_iter().find_map(|name| call.parameter(name).ok());
        Ok(Self { name: call.parameter("pluginId")?.to_owned(), key: key.unwrap_or_default().to_owned() })
    }
}

impl PluginPath {
    pub async fn plugin(&self, db: &Db) -> Result<plugin::Model> {
        records::named(db, &self.name).await
    }

    async fn change(
        &self,
        caller: &Caller,
        operation: impl AsyncFnOnce(&mut Tx, PluginId) -> Result<Changed> + Send + 'static,
    ) -> Result<Plugin> {
        let id = self.plugin(caller.db()).await?.id;
        change(caller, Some(id), async move |tx| operation(tx, id).await).await
    }
}

#[apply(input)]
struct PluginSource {
    /// An npm package's name, or with `isLocalPath` the absolute path of a folder or a tarball. For an upgrade, the
    /// default is where the plugin came from.
    package_name: Option<Title>,
    /// A version, a range or a tag. The default is `latest`.
    version: Option<Name>,
    is_local_path: Option<bool>,
}

impl PluginSource {
    fn or(self, earlier: Option<&PluginRelease>) -> Result<Source> {
        let earlier = earlier.filter(|_| self.package_name.is_none());
        let given = self.package_name.map(|name| name.trim().to_owned());
        Ok(Source {
            package_name: required("packageName", given.or(earlier.map(|release| release.package_name.clone())))?,
            version: self.version.map(|version| version.trim().to_owned()),
            is_local_path: earlier.map_or(self.is_local_path == Some(true), |release| release.is_local_path),
        })
    }
}

#[apply(input)]
struct PluginAcceptance {
    /// The plugin's `request.digest`, so that what is accepted is what was shown.
    digest: String,
}

/// Makes a change, and sees to its files and to the logs of the companies that use the plugin.
async fn change(
    caller: &Caller,
    id: Option<PluginId>,
    operation: impl AsyncFnOnce(&mut Tx) -> Result<Changed> + Send + 'static,
) -> Result<Plugin> {
    let write = async move |tx: &mut Tx| {
        let users = match id {
            Some(id) => tx.all(settings::enabled_for(id)).await?,
            None => Vec::new(),
        };
        Ok((users, operation(tx).await?))
    };
    let (users, Changed { plugin, spent, news }) = caller.write(CompanyId::INSTANCE, write).await?;
    host::refresh(&caller.app).await?;
    caller.app.store.discard_files(spent).await;
    for (user, action) in users.iter().zip(news.into_iter().cycle()) {
        let plugin = plugin.clone();
        if let Err(error) = caller.write(user.company_id, async move |tx| lifecycle::record(tx, action, &plugin)).await
        {
            tracing::warn!(%error, "cannot tell a company of a plugin's change");
        }
    }
    Ok(records::show(plugin))
}

/// Installs, or with an `id` upgrades.
async fn take_in(caller: &Caller, id: Option<PluginId>, source: Source) -> Result<Plugin> {
    let release = installing::fetch(&caller.app, source).await?;
    let archive = release.archive;
    let outcome = change(caller, id, async move |tx| match id {
        Some(id) => lifecycle::upgrade(tx, id, release).await,
        None => lifecycle::install(tx, release).await,
    });
    let outcome = outcome.await;
    caller.app.store.discard_files(vec![archive]).await;
    outcome
}

async fn list_plugins(caller: Caller) -> Result<Vec<Plugin>> {
    Ok(caller.db().all(records::all()).await?.into_iter().map(records::show).collect())
}

async fn install_plugin(caller: Caller, Body(source): Body<PluginSource>) -> Result<Json<Plugin, 201>> {
    take_in(&caller, None, source.or(None)?).await.map(Json)
}

async fn get_plugin(caller: Caller, path: PluginPath) -> Result<Json<Plugin>> {
    Ok(Json(records::show(path.plugin(caller.db()).await?)))
}

async fn uninstall_plugin(caller: Caller, path: PluginPath) -> Result<Json<Done>> {
    path.change(&caller, lifecycle::uninstall).await.map(|_| DONE)
}

async fn accept_plugin(caller: Caller, path: PluginPath, Body(seen): Body<PluginAcceptance>) -> Result<Json<Plugin>> {
    path.change(&caller, async move |tx, id| lifecycle::accept(tx, id, &seen.digest).await).await.map(Json)
}

async fn upgrade_plugin(caller: Caller, path: PluginPath, Body(source): Body<PluginSource>) -> Result<Json<Plugin>> {
    let plugin = path.plugin(caller.db()).await?;
    take_in(&caller, Some(plugin.id), source.or(Some(&plugin.release))?).await.map(Json)
}

async fn decline_plugin_upgrade(caller: Caller, path: PluginPath) -> Result<Json<Plugin>> {
    path.change(&caller, lifecycle::decline).await.map(Json)
}

async fn enable_plugin(caller: Caller, path: PluginPath) -> Result<Json<Plugin>> {
    path.change(&caller, async move |tx, id| lifecycle::set_disabled(tx, id, false).await).await.map(Json)
}

async fn disable_plugin(caller: Caller, path: PluginPath) -> Result<Json<Plugin>> {
    path.change(&caller, async move |tx, id| lifecycle::set_disabled(tx, id, true).await).await.map(Json)
}

async fn restart_plugin(caller: Caller, path: PluginPath) -> Result<Json<Plugin>> {
    path.change(&caller, lifecycle::restart).await.map(Json)
}

async fn get_plugin_health(caller: Caller, path: PluginPath) -> Result<Json<PluginHealth>> {
    health::of(&caller.app, &path.plugin(caller.db()).await?).await.map(Json)
}

async fn list_plugin_logs(
    caller: Caller,
    path: PluginPath,
    Query(filter): Query<PluginLogFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<LogLine>> {
    let plugin = path.plugin(caller.db()).await?;
    health::save_log(&caller.app, &plugin).await?;
    logs::list(caller.db(), plugin.id, filter, paging).await
}

async fn list_plugin_jobs(caller: Caller, path: PluginPath) -> Result<Vec<PluginJob>> {
    jobs::list(caller.db(), &path.plugin(caller.db()).await?).await
}

async fn list_plugin_job_runs(caller: Caller, path: PluginPath) -> Result<Vec<JobRun>> {
    let plugin = path.plugin(caller.db()).await?;
    caller.db().all(jobs::runs(plugin.id, &jobs::declared(&plugin, &path.key)?.job_key)).await
}

async fn trigger_plugin_job(caller: Caller, path: PluginPath) -> Result<Json<JobRun, 202>> {
    let plugin = path.plugin(caller.db()).await?;
    requests::require_in_use(&caller.app, &plugin).await?;
    caller.write(CompanyId::INSTANCE, async move |tx| jobs::trigger(tx, plugin.id, &path.key).await).await.map(Json)
}
