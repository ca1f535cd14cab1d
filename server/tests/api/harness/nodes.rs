//! Several `holdco` programs on one PostgreSQL and one bucket, each with a data folder of its own.

use std::{collections::HashMap, ops::Deref, path::PathBuf, sync::Arc};

use tokio::process::Command;

use super::{BOARD_TOKEN, Binary, Bucket, Client, Relay, Target, World, free_port, postgres};

pub struct Installation {
    pub bucket: Bucket,
    world: Arc<World>,
}

/// One of the servers. It calls the API as the board, on that server.
pub struct Node {
    pub port: u16,
    pub data_dir: PathBuf,
    pub nobody: Client,
    board: Client,
    world: Arc<World>,
    variables: HashMap<&'static str, String>,
    process: Option<Binary>,
}

impl World {
    /// Stops the in-process server. The servers that take its place get its master key.
    pub async fn installation(self: &Arc<Self>) -> Installation {
        self.stop().await;
        Installation { bucket: Bucket::new().await, world: self.clone() }
    }
}

impl Installation {
    /// A server that has not been started yet.
    pub fn node(&self, name: &str) -> Node {
        let (port, nobody) = (free_port(), Client::new());
        nobody.point_at(&format!("http://127.0.0.1:{port}"));
        let mut variables = HashMap::from_iter(self.bucket.variables());
        variables.extend([
            ("HOLDCO_MASTER_KEY_FILE", self.world.data_dir().join("private/master.key").display().to_string()),
            ("HOLDCO_SERVER_NAME", name.to_owned()),
        ]);
        let data_dir = self.world.folder.path().join(name);
        Node {
            port,
            data_dir,
            board: nobody.with_token(BOARD_TOKEN),
            nobody,
            world: self.world.clone(),
            variables,
            process: None,
        }
    }

    /// A way to the database that can be broken, and its URL.
    pub async fn relay_to_database(&self) -> (Relay, String) {
        let relay = Relay::to(Target::Socket(postgres::folder().join(".s.PGSQL.5432"))).await;
        let (direct, _) = self.world.database_url.as_ref().unwrap().split_once('?').unwrap();
        let url = direct.replace("localhost", &format!("127.0.0.1:{}", relay.port)) + "?sslmode=disable";
        (relay, url)
    }

    /// Sends the world's own callers to this port.
    pub fn enter_at(&self, port: u16) {
        self.world.nobody.point_at(&format!("http://127.0.0.1:{port}"));
    }
}

impl Node {
    /// An empty value takes a setting back.
    pub fn with(mut self, variable: &'static str, value: impl ToString) -> Self {
        self.variables.insert(variable, value.to_string());
        self
    }

    pub async fn started(mut self) -> Self {
        self.start().await;
        self
    }

    pub async fn start(&mut self) {
        self.process = Some(Binary::start(self.command(), self.world.folder.path()).await.0);
    }

    /// Why it will not start.
    pub async fn refusal(&self) -> String {
        self.refusal_with(&[]).await
    }

    pub async fn refusal_with(&self, arguments: &[&str]) -> String {
        let mut command = self.command();
        command.args(arguments);
        let output = tokio::time::timeout(super::PATIENCE, command.output()).await.expect("it started").unwrap();
        assert!(!output.status.success());
        String::from_utf8_lossy(&output.stderr).into_owned()
    }

    pub fn process(&mut self) -> &mut Binary {
        self.process.as_mut().expect("the server was never started")
    }

    fn command(&self) -> Command {
        let mut command = self.world.command(&self.data_dir, self.port);
        command.envs(&self.variables);
        command
    }
}

impl Deref for Node {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.board
    }
}
