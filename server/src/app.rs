//! What the routes and the heartbeat share.

use holdco_entities::{Timestamp, UserId};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::{
    domain::{runners::presence::Presence, snapshots::Transfers},
    error::{Error, Result},
    machine::Machine,
    settings::Settings,
    store::{
        Db, Store,
        backups::{self, Backup},
    },
};

pub struct App {
    pub store: Store,
    pub owner: UserId,
    /// Where programs on this machine reach the server, without `/api`.
    pub local_url: String,
    pub machine: Machine,
    pub runners: Presence,
    /// Fires when the server starts to shut down.
    pub stopping: CancellationToken,
    /// Fires before that, when it takes no more runs.
    pub draining: CancellationToken,
    pub dispatcher_ended: CancellationToken,
    pub newest_backup: backups::Newest,
    pub transfers: Transfers,
    /// A hint to look at the merge queues.
    pub merge_due: Notify,
    pub plugins: crate::plugins::Host,
    /// Why the latest backup failed, if it did.
    pub backup_failure: Mutex<Option<String>>,
}

impl App {
    pub fn db(&self) -> &Db {
        self.store.db()
    }

    pub fn settings(&self) -> &Settings {
        self.db().settings()
    }

    pub async fn back_up(&self) -> Result<Backup> {
        let (settings, now) = (self.settings().clone(), self.db().now());
        let outcome = tokio::task::spawn_blocking(move || backups::create(&settings, now)).await?;
        let outcome =
            outcome.map_err(|error| Error::conflict("backup_failed", format!("No backup was made: {error:#}.")));
        self.newest_backup.forget();
        *self.backup_failure.lock() = outcome.as_ref().err().map(ToString::to_string);
        outcome
    }

    pub fn last_backup_at(&self) -> Option<Timestamp> {
        self.newest_backup.created_at(&self.settings().backup_dir)
    }

    /// Where people and webhooks reach the server, without `/api`.
    pub fn public_url(&self) -> &str {
        self.settings().public_url.as_ref().map_or(&self.local_url, |url| url.as_str().trim_end_matches('/'))
    }
}
