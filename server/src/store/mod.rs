//! Connections, the write path, the activity log and files.
//!
//! Anyone can read through [`Store::db`]. Only [`Store::write`] hands out a [`Tx`], and only a `Tx` can write.

pub mod backups;
pub mod restore;

mod activity;
mod actor;
mod db;
mod feed;
mod files;
mod migrate;
mod run_log;
mod search;
mod sqlite;
mod statistics;
mod table;
mod terms;
mod tx;
mod vault;
mod writer;

use std::sync::Arc;

use anyhow::Context as _;
use holdco_entities::CompanyId;
use tokio::sync::mpsc;

pub use activity::{Subject, chain, digest_of_details};
pub use actor::Actor;
pub use db::{Db, Record};
pub use feed::{Feed, FeedEvent, RunOutput};
pub use files::Files;
pub use run_log::{LogLine, LogPage, RunEvent, RunLogFile, RunLogWriter, RunLogs};
pub use search::matching_entries;
pub use table::{ColumnKind, Row, Table};
pub use terms::{fold, is_word_character, of_text as terms_of, text_has_words};
pub use tx::{Signal, Tx};
pub use vault::Vault;

use crate::{clock::Clock, error::Result, settings::Settings};
use db::Shared;
use writer::Writer;

pub struct Store {
    db: Db,
    writer: Writer,
    signals: mpsc::UnboundedSender<Signal>,
    pub feed: Arc<Feed>,
    pub files: Files,
    pub run_logs: RunLogs,
}

impl Store {
    /// Connects and migrates. The receiver gets the signals of committed writes.
    pub async fn open(settings: Settings, clock: Clock) -> anyhow::Result<(Self, mpsc::UnboundedReceiver<Signal>)> {
        let data_dir = settings.data_dir.clone();
        let vault = Vault::open(&data_dir.master_key())?;
        let shared = Arc::new(Shared { settings, clock, vault });
        let (db, sources) = db::connect(shared).await.context("cannot open the database")?;
        migrate::run(&sources[0], &data_dir).await?;

        let feed = Arc::new(Feed::default());
        let (signals, receiver) = mpsc::unbounded_channel();
        let writer = Writer::start(sources, &feed, &signals)?;
        let files = Files::open(&data_dir.attachments())?;
        Ok((Self { db, writer, signals, feed, files, run_logs: RunLogs::new(data_dir.run_logs()) }, receiver))
    }

    pub fn db(&self) -> &Db {
        &self.db
    }

    /// Gives the heartbeat a hint that no write comes with.
    pub fn signal(&self, signal: Signal) {
        // Nobody listens once the heartbeat has shut down.
        let _ = self.signals.send(signal);
    }

    /// The one write path. Runs `operation` after the company's earlier writes, appends the activity that it
    /// recorded, commits, and only then answers. An operation that fails leaves nothing behind, and one that has
    /// been queued runs even if its caller goes away.
    pub async fn write<T, F>(&self, actor: Actor, company: CompanyId, operation: F) -> Result<T>
    where
        T: Send + 'static,
        F: AsyncFnOnce(&mut Tx) -> Result<T> + Send + 'static,
    {
        self.writer.submit(actor, company, operation).await
    }
}
