//! What the routes and the heartbeat share.

use holdco_adapters::Supervisor;
use holdco_entities::UserId;
use tokio_util::sync::CancellationToken;

use crate::{
    settings::Settings,
    store::{Db, Store},
};

pub struct App {
    pub store: Store,
    pub owner: UserId,
    /// Where programs on this machine reach the server, without `/api`.
    pub local_url: String,
    pub supervisor: Supervisor,
    /// Fires when the server starts to shut down.
    pub stopping: CancellationToken,
}

impl App {
    pub fn db(&self) -> &Db {
        self.store.db()
    }

    pub fn settings(&self) -> &Settings {
        self.db().settings()
    }

    /// Where people and webhooks reach the server, without `/api`.
    pub fn public_url(&self) -> &str {
        self.settings().public_url.as_ref().map_or(&self.local_url, |url| url.as_str().trim_end_matches('/'))
    }
}
