//! Keeps a plugin's worker running for as long as the tables want one, and starts a failed one again with backoff.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use futures_util::FutureExt;
use holdco_entities::{PluginLogLevel, plugin, plugin_setting};
use tokio::time::sleep;

use super::{
    Instance,
    health::{PluginWorkerState::*, Status},
    life::{self, End},
    logged, rest, until,
};
use crate::{
    app::App,
    data_dir::remove_folder,
    domain::plugins::{self, settings},
    error::Result,
};

const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const LONGEST_BACKOFF: Duration = Duration::from_mins(5);
/// A worker that has lived this long fails as if for the first time.
const STEADY: Duration = Duration::from_mins(10);
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// What the tables say of a plugin.
pub struct Wanted {
    pub plugin: plugin::Model,
    /// Of the companies that it is to serve. With none, no worker runs.
    pub settings: Vec<plugin_setting::Model>,
}

impl Wanted {
    /// `None` once the plugin has been uninstalled.
    pub async fn read(app: &App, instance: &Instance) -> Result<Option<Self>> {
        let Some(plugin) = plugins::find(app.db(), instance.id).await? else { return Ok(None) };
        let settings = match plugins::may_run(&plugin) {
            true => app.db().all(settings::enabled_for(plugin.id)).await?,
            false => Vec::new(),
        };
        Ok(Some(Self { plugin, settings }))
    }
}

/// Returns when the plugin has been uninstalled, or the server stops.
pub async fn keep(app: &Arc<App>, instance: &Arc<Instance>) {
    let save = async || {
        logged("save a plugin's place in the log", instance.places.save(app, instance.id).await);
        logged("save a plugin's log", instance.journal.save(app).await);
    };
    let saving = async {
        loop {
            sleep(SAVE_INTERVAL).await;
            save().await;
        }
    };
    tokio::select! {
        () = Box::pin(restart_for_ever(app, instance)) => save().await,
        () = saving => {}
    }
}

async fn restart_for_ever(app: &Arc<App>, instance: &Arc<Instance>) {
    let (mut hints, mut failures) = (instance.hint.subscribe(), 0);
    while !app.stopping.is_cancelled() {
        let status = instance.status.borrow().clone();
        let enter = |state, generation| {
            instance.status.send_replace(Status { state, generation, restarts: status.restarts, ..Status::default() });
        };
        let mut next_start = None;
        match logged("read a plugin", Wanted::read(app, instance).await) {
            None => {}
            Some(None) => {
                let folder = app.settings().data_dir.plugins().join(instance.id.to_string());
                logged("remove a plugin's files", remove_folder(folder).await.map_err(Into::into));
                return;
            }
            Some(Some(wanted)) if wanted.settings.is_empty() => enter(Stopped, wanted.plugin.generation),
            Some(Some(wanted)) => {
                let (generation, began) = (wanted.plugin.generation, app.db().now());
                next_start = status.next_start_at.filter(|time| generation == status.generation && began < *time);
                if next_start.is_none() {
                    enter(Starting, generation);
                    let lived = AssertUnwindSafe(life::live(app, instance, wanted)).catch_unwind().await;
                    if let End::Failed(why) = lived.unwrap_or_else(|_| End::Failed("The server failed.".into())) {
                        let is_fresh = generation != status.generation || began + STEADY < app.db().now();
                        failures = if is_fresh { 1 } else { failures + 1 };
                        fail(app, instance, &why, backoff(failures));
                    }
                    continue;
                }
            }
        }
        tokio::select! {
            () = app.stopping.cancelled() => {}
            () = rest(&mut hints) => {}
            () = until(app, next_start.unwrap_or(app.db().now() + LONGEST_BACKOFF)), if next_start.is_some() => {}
        }
    }
}

fn fail(app: &App, instance: &Instance, why: &str, wait: Duration) {
    let why = instance.journal.shown(why);
    tracing::warn!(plugin = instance.key, why, "a plugin's worker failed");
    instance.journal.note(PluginLogLevel::Error, &format!("{why} It starts again in {} s.", wait.as_secs()));
    instance.status.send_modify(|status| {
        *status = Status {
            state: Restarting,
            generation: status.generation,
            complaint: Some(why),
            restarts: status.restarts + 1,
            next_start_at: Some(app.db().now() + wait),
            ..Status::default()
        };
    });
}

fn backoff(failures: u32) -> Duration {
    FIRST_BACKOFF.saturating_mul(2u32.saturating_pow(failures - 1)).min(LONGEST_BACKOFF)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_backoff_doubles_up_to_five_minutes() {
        assert_eq!([1, 2, 3, 9, 10, 1000].map(|failures| backoff(failures).as_secs()), [1, 2, 4, 256, 300, 300]);
    }
}
