//! Connections, the write path, the activity log and files.
//!
//! Anyone can read through [`Store::db`]. Only [`Store::write`] hands out a [`Tx`], and only a `Tx` can write.

pub mod backups;
pub mod restore;

mod activity;
mod actor;
mod cluster;
mod db;
mod feed;
mod files;
mod loose_files;
mod migrate;
mod objects;
mod postgres;
mod published;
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
use holdco_entities::{CompanyId, activity_head};
use object_store::ObjectStore;
use parking_lot::Mutex;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use secrecy::ExposeSecret;
use tokio::sync::mpsc;

pub use activity::{Subject, chain, digest_of_details};
pub use actor::{Actor, PluginActor};
pub use cluster::{Cluster, Lease, Peer};
pub use db::{Db, Record};
pub use feed::{Feed, FeedEvent, RunOutput};
pub use files::Files;
pub use published::is_published;
pub use run_log::{LogLine, LogPage, RunEvent, RunLogFile, RunLogWriter, RunLogs};
pub use search::{Sample, has_words, issues_with_words};
pub use table::{ColumnKind, Row, Table};
pub use terms::{fold, is_word_character, of_text as terms_of, text_has_words};
pub use tx::{Receipt, Signal, Tx};
pub use vault::Vault;

use crate::{clock::Clock, error::Result, settings::Settings};
use cluster::{Identity, Link, Notice};
use db::Shared;
use postgres::Postgres;
use writer::Writer;

pub struct Store {
    db: Db,
    writer: Writer,
    signals: mpsc::UnboundedSender<Signal>,
    link: Mutex<Option<Link>>,
    pub feed: Arc<Feed>,
    /// The bucket, or else the private part of the data folder. Each kind of file has a top folder.
    pub objects: Arc<dyn ObjectStore>,
    pub files: Files,
    pub run_logs: RunLogs,
}

impl Store {
    /// Connects, migrates and joins the other servers. The receiver gets the signals of all servers' committed writes.
    pub async fn open(settings: Settings, clock: Clock) -> anyhow::Result<(Self, mpsc::UnboundedReceiver<Signal>)> {
        let (data_dir, vault) = (settings.data_dir.clone(), Vault::of(&settings)?);
        let objects = objects::open(&settings).await?;
        let url = settings.database_url.as_ref().map(|url| url.expose_secret());
        let postgres = url.map(|url| Postgres::new(url, settings.server_timeout / 2).map(Arc::new));
        let postgres = postgres.transpose().context("cannot open the database")?;
        let identity = Identity::succeed(&data_dir, postgres.as_deref()).await?;
        let cluster = Arc::new(Cluster::new(&settings, &identity, postgres.clone(), clock.now()));
        let staging = postgres.clone().filter(|_| settings.bucket.is_some());
        let shared = Arc::new(Shared { settings, clock, vault, cluster });
        let (db, sources) = db::connect(shared, postgres).context("cannot open the database")?;
        migrate::run(&sources[0], &data_dir).await?;

        let feed = Arc::new(Feed::default());
        let (signals, receiver) = mpsc::unbounded_channel();
        let join = cluster::join(db.cluster(), db.settings(), db.vault());
        let link = Mutex::new(Link::open(db.cluster(), &feed, &signals, join).await?);
        let writer = Writer::start(sources, &feed, &signals)?;
        let files = Files::new(objects.clone(), data_dir.attachments());
        let run_logs = RunLogs::new(objects.clone(), data_dir.run_logs(), staging);
        Ok((Self { db, writer, signals, link, feed, objects, files, run_logs }, receiver))
    }

    /// Tells the other servers that this one has gone.
    pub async fn close(&self) {
        let link = self.link.lock().take();
        if let Some(link) = link {
            link.close().await;
        }
    }

    pub fn db(&self) -> &Db {
        &self.db
    }

    /// Gives every server's heartbeat a hint that no write comes with.
    pub fn signal(&self, signal: Signal) {
        self.signal_here(signal);
        self.db.cluster().announce([Notice::Signal(signal)]);
    }

    /// For what each server finds out by itself.
    pub fn signal_here(&self, signal: Signal) {
        // Nobody listens once the heartbeat has shut down.
        let _ = self.signals.send(signal);
    }

    /// Tells the listeners on every server that a transcript has grown.
    pub fn announce_output(&self, company: CompanyId, output: RunOutput) {
        self.feed.publish(company, FeedEvent::RunOutput(output));
        self.db.cluster().announce([Notice::Output(company, output)]);
    }

    /// Tells this server's listeners of the activity whose notice never came.
    pub async fn catch_up(&self) -> Result<()> {
        let followed = self.feed.followed();
        if !followed.is_empty() {
            let heads = activity_head::Entity::find().filter(activity_head::Column::CompanyId.is_in(followed));
            for head in self.db.all(heads).await? {
                self.feed.publish(head.company_id, FeedEvent::Grown(head.seq));
            }
        }
        Ok(())
    }

    /// Gives the listeners on every server a message of a plugin's stream.
    pub fn announce_stream(&self, company: CompanyId, message: Arc<str>) {
        self.db.cluster().relay(company, &message);
        self.feed.publish_stream(company, message);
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
