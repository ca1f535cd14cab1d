//! One server with its data, which a test can stop, start again and move through time.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use holdco::{
    app::App,
    clock::Clock,
    server::Server,
    settings::{Options, Settings},
};
use holdco_entities::Timestamp;
use sea_orm::{ConnectionTrait, DbBackend, Statement};
use tempfile::TempDir;
use tokio::sync::RwLock;

use super::{Client, PATIENCE, postgres};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_holdco");
pub const BOARD_TOKEN: &str = "the-board-token-of-the-tests";

pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(60 * 60);
pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Sqlite,
    Postgres,
}

pub struct World {
    pub engine: Engine,
    pub clock: Clock,
    /// A caller with no credential.
    pub nobody: Client,
    pub board: Client,
    pub database_url: Option<String>,
    server: RwLock<Option<Server>>,
    pub(super) folder: TempDir,
    files: TempDir,
}

impl World {
    pub async fn start(engine: Engine) -> Arc<Self> {
        Self::start_on(engine, None).await
    }

    pub(super) async fn start_on(engine: Engine, mut database_url: Option<String>) -> Arc<Self> {
        if engine == Engine::Postgres && database_url.is_none() {
            database_url = Some(postgres::create_database().await);
        }
        let nobody = Client::new();
        let world = Arc::new(Self {
            engine,
            clock: Clock::default(),
            board: nobody.with_token(BOARD_TOKEN),
            nobody,
            database_url,
            server: RwLock::default(),
            folder: tempfile::tempdir().unwrap(),
            files: tempfile::tempdir().unwrap(),
        });
        world.restart().await;
        world
    }

    /// For a test's own files. Its agents may write there.
    pub fn folder(&self) -> &Path {
        self.files.path()
    }

    pub fn data_dir(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Shuts the server down cleanly, if it is up.
    pub async fn stop(&self) {
        if let Some(server) = self.server.write().await.take() {
            tokio::time::timeout(PATIENCE, server.stop()).await.expect("the server did not stop");
        }
    }

    pub async fn restart(&self) {
        self.restart_with(Options::default()).await;
    }

    /// Starts the server again on the same data, with other settings.
    pub async fn restart_with(&self, options: Options) {
        self.stop().await;
        let options = Options {
            data_dir: Some(self.data_dir()),
            port: Some(0),
            database_url: self.database_url.clone(),
            board_token: Some(BOARD_TOKEN.to_owned()),
            sandbox_writable: Some(vec![self.folder().into()]),
            ..options
        };
        let server = Server::start(Settings::resolve(options).unwrap(), self.clock.clone(), PROGRAM.into());
        let server = Box::pin(server).await.unwrap();
        self.nobody.point_at(&server.app.local_url);
        *self.server.write().await = Some(server);
    }

    pub async fn with_server<T>(&self, look: impl AsyncFnOnce(&Server) -> T) -> T {
        look(self.server.read().await.as_ref().expect("the server is stopped")).await
    }

    pub async fn app(&self) -> Arc<App> {
        self.with_server(async |server| server.app.clone()).await
    }

    /// Moves the clock, and does all that has fallen due.
    pub async fn advance(&self, by: Duration) {
        self.clock.advance(by);
        self.with_server(async |server| server.heartbeat.sweep().await).await.unwrap();
    }

    /// Does what is otherwise done each hour.
    pub async fn tidy(&self) {
        self.with_server(async |server| server.heartbeat.tidy().await).await.unwrap();
    }

    pub fn time_until(&self, time: Timestamp) -> Duration {
        Duration::from_millis((time.millis() - self.clock.now().millis()).try_into().unwrap())
    }

    pub fn next_midnight(&self) -> Timestamp {
        Timestamp::start_of(self.clock.now().date()) + DAY
    }

    /// The files in which the database keeps this server's tables, if they are not in the data folder.
    pub async fn database_files(&self) -> Vec<PathBuf> {
        let Some(url) = &self.database_url else { return Vec::new() };
        let database = sea_orm::Database::connect(url).await.unwrap();
        database.execute_unprepared("CHECKPOINT").await.unwrap();
        let sql = "SELECT oid::text FROM pg_database WHERE datname = current_database()";
        let row = database.query_one_raw(Statement::from_string(DbBackend::Postgres, sql)).await.unwrap().unwrap();
        files_under(&postgres::folder().join("data/base").join(row.try_get_by_index::<String>(0).unwrap()))
    }

    /// Changes the database behind the server's back, to damage it or to fill it.
    pub async fn execute_sql(&self, sql: &str) {
        match &self.database_url {
            Some(url) => {
                let database = sea_orm::Database::connect(url).await.unwrap();
                database.execute_unprepared(sql).await.unwrap();
                database.close().await.unwrap();
            }
            None => {
                let database = rusqlite::Connection::open(self.data_dir().join("private/holdco.db")).unwrap();
                database.busy_timeout(PATIENCE).unwrap();
                database.execute_batch(sql).unwrap();
            }
        }
    }
}

/// At any depth.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}
