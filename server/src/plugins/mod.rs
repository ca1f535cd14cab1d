//! Runs plugins: one supervised, confined worker for each, which speaks JSON-RPC on its standard streams.
//!
//! Each plugin has a thread of its own, so that nothing it does takes time from requests. With no plugin installed
//! there is no thread and no statement. `docs/plugins.md` is the manual.

pub mod health;
pub mod installing;
pub mod package;
pub mod requests;

mod calls;
mod delivery;
mod jobs;
mod journal;
mod keeper;
mod life;
mod worker;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    thread,
    time::Duration,
};

use holdco_entities::{CompanyId, PluginId, Timestamp, plugin};
use parking_lot::Mutex;
use tokio::{
    runtime::Handle,
    sync::{Semaphore, watch},
    time::{sleep, timeout},
};
use tokio_util::task::TaskTracker;

pub use self::calls::methods;
use self::{delivery::Places, health::Status, journal::Journal};
use crate::{
    app::App,
    domain::plugins::{self, settings},
    error::Result,
};

/// How often the tables are read for a change that no signal has told of.
const TICK: Duration = Duration::from_secs(2);
const MOST_OPEN_REQUESTS: usize = 64;

pub struct Host {
    /// The server's own. A request's runtime ends before the workers do.
    runtime: Handle,
    instances: Mutex<HashMap<PluginId, Arc<Instance>>>,
    threads: TaskTracker,
}

/// One plugin on this server, through all the lives of its worker.
struct Instance {
    id: PluginId,
    key: &'static str,
    /// Says that the tables have changed.
    hint: watch::Sender<()>,
    status: watch::Sender<Status>,
    journal: Journal,
    places: Places,
    /// For requests that come through the API.
    room: Semaphore,
}

impl Host {
    pub fn new(runtime: Handle) -> Self {
        Self { runtime, instances: Mutex::default(), threads: TaskTracker::new() }
    }

    /// Returns when the last worker has gone, after `App::stopping` has fired.
    pub async fn stopped(&self) {
        self.threads.close();
        self.threads.wait().await;
    }
}

pub async fn start(app: &Arc<App>) -> Result<()> {
    let installed = refresh(app).await?;
    package::remove_all_but(&app.settings().data_dir.plugins(), installed.iter().map(ToString::to_string).collect())
        .await
}

/// Has every plugin read the tables again, and takes up those that are new. Returns all that are installed.
pub async fn refresh(app: &Arc<App>) -> Result<Vec<PluginId>> {
    let installed = app.db().all(plugins::all()).await?;
    for plugin in &installed {
        instance(app, plugin)?;
    }
    app.plugins.instances.lock().values().for_each(|instance| instance.hint.send_replace(()));
    Ok(installed.iter().map(|plugin| plugin.id).collect())
}

/// The plugins that serve the company.
pub async fn enabled_in(app: &App, company: CompanyId) -> Result<Vec<plugin::Model>> {
    if app.plugins.instances.lock().is_empty() {
        return Ok(Vec::new());
    }
    settings::plugins_of(app.db(), company).await
}

fn instance(app: &Arc<App>, plugin: &plugin::Model) -> Result<Arc<Instance>> {
    let mut instances = app.plugins.instances.lock();
    if let Some(instance) = instances.get(&plugin.id) {
        return Ok(instance.clone());
    }
    let instance = Arc::new(Instance {
        id: plugin.id,
        key: interned(&plugin.key),
        hint: watch::Sender::new(()),
        status: watch::Sender::default(),
        journal: Journal::new(plugin.id, app.db().clock().clone()),
        places: Places::default(),
        room: Semaphore::new(MOST_OPEN_REQUESTS),
    });
    let (own_app, kept, alive) = (app.clone(), instance.clone(), app.plugins.threads.token());
    let runtime = app.plugins.runtime.clone();
    // Unoptimised builds nest large futures, so the default stack is tight.
    thread::Builder::new().name("plugin".into()).stack_size(16 << 20).spawn(move || {
        let _runtime = runtime.enter();
        runtime.block_on(keeper::keep(&own_app, &kept));
        own_app.plugins.instances.lock().remove(&kept.id);
        drop((own_app, alive));
    })?;
    instances.insert(plugin.id, instance.clone());
    Ok(instance)
}

/// An `Actor` is `Copy`, so each key is kept for good, once.
fn interned(key: &str) -> &'static str {
    static KEYS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut keys = KEYS.lock();
    let known = keys.get(key).copied().unwrap_or_else(|| key.to_owned().leak());
    keys.insert(known);
    known
}

/// Waits for a hint, or for a tick.
async fn rest(hints: &mut watch::Receiver<()>) {
    timeout(TICK, hints.changed()).await.ok();
}

/// Waits until the server's clock shows this time.
async fn until(app: &App, time: Timestamp) {
    while app.db().now() < time {
        sleep(Duration::from_millis(250)).await;
    }
}

/// The value, unless the database has failed. The next tick tries again.
fn logged<T>(task: &str, outcome: Result<T>) -> Option<T> {
    outcome.inspect_err(|error| tracing::warn!(%error, "cannot {task}")).ok()
}
