//! Settings, layered as defaults, `holdco.toml` in the data folder, `HOLDCO_*` variables, flags.

mod shared;

use std::{
    collections::BTreeMap,
    fs, io,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    num::NonZeroU32,
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, bail};
use holdco_adapters::Sandbox;
use ipnet::IpNet;
use secrecy::SecretString;
use serde::Deserialize;
use url::Url;

pub use shared::{Bucket, MasterKey};

use crate::machine::workspace::cleanup;
use crate::{
    data_dir::DataDir,
    price::Price,
    sandbox::{self, Switch},
};

const SHORTEST_BOARD_TOKEN: usize = 16;
const SHORTEST_SERVER_TIMEOUT_SECS: u32 = 5;

/// What a flag, a variable or the file may set.
#[derive(Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Where Holdco keeps everything [default: the user's data folder]
    #[arg(long, env = "HOLDCO_DATA_DIR")]
    #[serde(skip)]
    pub data_dir: Option<PathBuf>,
    /// The address to listen on [default: 127.0.0.1]
    #[arg(long, env = "HOLDCO_HOST")]
    pub host: Option<IpAddr>,
    /// The port to listen on; 0 picks a free one [default: 3100]
    #[arg(long, env = "HOLDCO_PORT")]
    pub port: Option<u16>,
    /// The URL that people and webhooks use, when it has a host name
    #[arg(long, env = "HOLDCO_PUBLIC_URL")]
    pub public_url: Option<String>,
    /// A postgres:// URL [default: SQLite in the data folder]
    #[arg(long, env = "HOLDCO_DATABASE_URL", hide_env_values = true)]
    pub database_url: Option<String>,
    /// A bearer token to accept as the owner's
    #[arg(long, env = "HOLDCO_BOARD_TOKEN", hide_env_values = true)]
    pub board_token: Option<String>,
    /// How many runs this server has at once [default: 20]
    #[arg(long, env = "HOLDCO_MAX_RUNS")]
    pub max_runs: Option<NonZeroU32>,
    /// How many runs an issue gets with no input from a person before it goes on hold [default: 12]
    #[arg(long, env = "HOLDCO_LOOP_LIMIT")]
    pub loop_limit: Option<NonZeroU32>,
    /// For how many days an agent resumes one conversation before it starts a new one [default: 7]
    #[arg(long, env = "HOLDCO_CONVERSATION_DAYS")]
    pub conversation_days: Option<NonZeroU32>,
    /// How many seconds a runner may be silent before it loses its runs [default: 180]
    #[arg(long, env = "HOLDCO_RUNNER_LEASE_SECONDS")]
    pub runner_lease_seconds: Option<NonZeroU32>,
    /// How many days run output is kept [default: 30]
    #[arg(long, env = "HOLDCO_LOG_RETENTION_DAYS")]
    pub log_retention_days: Option<NonZeroU32>,
    /// How many hours a closed issue's working tree is kept once its work has landed [default: 24]
    #[arg(long, env = "HOLDCO_WORKSPACE_RETENTION_HOURS")]
    pub workspace_retention_hours: Option<u32>,
    /// Above this many MiB of working trees, those with no unmerged work are removed early [default: 20480]
    #[arg(long, env = "HOLDCO_WORKSPACE_DISK_MB")]
    pub workspace_disk_mb: Option<u32>,
    /// Where backups go [default: private/backups in the data folder]
    #[arg(long, env = "HOLDCO_BACKUP_DIR")]
    pub backup_dir: Option<PathBuf>,
    /// How many backups are kept; with 0, none is made unasked and none is removed [default: 7]
    #[arg(long, env = "HOLDCO_BACKUPS_KEPT")]
    pub backups_kept: Option<usize>,
    /// How long a stop waits for this server's runs to finish [default: 0]
    #[arg(long, env = "HOLDCO_DRAIN_SECONDS")]
    pub drain_seconds: Option<u32>,
    /// The addresses or networks whose X-Forwarded-For is believed, with commas between them
    #[arg(long, env = "HOLDCO_TRUSTED_PROXIES", value_delimiter = ',', value_name = "NETWORKS")]
    pub trusted_proxies: Option<Vec<String>>,
    /// An address and port at which to offer /metrics to anyone, such as 127.0.0.1:9464
    #[arg(long, env = "HOLDCO_METRICS_ADDRESS")]
    pub metrics_address: Option<String>,
    /// Whether local agents are confined [default: on]
    #[arg(long, env = "HOLDCO_SANDBOX")]
    pub sandbox: Option<Switch>,
    /// More files and folders that no agent may read, with colons between them
    #[arg(long, env = "HOLDCO_SANDBOX_HIDDEN", value_delimiter = ':', value_name = "PATHS")]
    pub sandbox_hidden: Option<Vec<PathBuf>>,
    /// More folders, devices and sockets that every agent may write to, with colons between them
    #[arg(long, env = "HOLDCO_SANDBOX_WRITABLE", value_delimiter = ':', value_name = "PATHS")]
    pub sandbox_writable: Option<Vec<PathBuf>>,
    /// Use no newer version of Landlock than this, as an older kernel would
    #[arg(long, env = "HOLDCO_LANDLOCK_ABI", hide = true)]
    pub landlock_abi: Option<u8>,
    /// The key that encrypts secrets, as 64 hex digits [default: private/master.key, made at the first start]
    #[arg(long, env = "HOLDCO_MASTER_KEY", hide_env_values = true)]
    pub master_key: Option<String>,
    /// A file that holds the master key
    #[arg(long, env = "HOLDCO_MASTER_KEY_FILE")]
    pub master_key_file: Option<String>,
    /// Start on PostgreSQL although its master key is lost, and with it every secret and hidden setting
    #[arg(long)]
    #[serde(skip)]
    pub accept_new_master_key: bool,
    /// Where several servers keep attachments and run output, as s3://BUCKET/PREFIX [default: the data folder]
    #[arg(long, env = "HOLDCO_STORAGE_URL")]
    pub storage_url: Option<String>,
    /// The URL of an S3-compatible service [default: Amazon's]
    #[arg(long, env = "HOLDCO_S3_ENDPOINT")]
    pub s3_endpoint: Option<String>,
    /// The bucket's region [default: us-east-1]
    #[arg(long, env = "HOLDCO_S3_REGION")]
    pub s3_region: Option<String>,
    /// The id of the bucket's access key
    #[arg(long, env = "HOLDCO_S3_ACCESS_KEY_ID")]
    pub s3_access_key_id: Option<String>,
    /// The secret of the bucket's access key
    #[arg(long, env = "HOLDCO_S3_SECRET_ACCESS_KEY", hide_env_values = true)]
    pub s3_secret_access_key: Option<String>,
    /// What the list of servers calls this one [default: the host's name]
    #[arg(long, env = "HOLDCO_SERVER_NAME")]
    pub server_name: Option<String>,
    /// How many seconds this server may be silent before the others take over its runs [default: 60]
    #[arg(long, env = "HOLDCO_SERVER_TIMEOUT_SECS")]
    pub server_timeout_secs: Option<NonZeroU32>,
    /// Hosts of a private network that plugins may fetch from, each as HOST or HOST:PORT
    #[arg(long, env = "HOLDCO_PLUGIN_PRIVATE_HOSTS", value_delimiter = ',')]
    pub plugin_private_hosts: Option<Vec<String>>,
    #[arg(skip)]
    pub prices: BTreeMap<String, Price>,
}

#[derive(Clone)]
pub struct Settings {
    pub data_dir: DataDir,
    pub host: IpAddr,
    pub port: u16,
    pub public_url: Option<Url>,
    pub database_url: Option<SecretString>,
    pub board_token: Option<SecretString>,
    pub max_runs: u32,
    pub loop_limit: u32,
    pub conversation_days: u32,
    pub runner_lease_seconds: u32,
    pub log_retention_days: u32,
    pub workspace_limits: cleanup::Limits,
    pub backup_dir: PathBuf,
    pub backups_kept: usize,
    pub sandbox: Sandbox,
    pub drain_seconds: u32,
    pub trusted_proxies: Vec<IpNet>,
    pub metrics_address: Option<SocketAddr>,
    /// With none, it is the one in the data folder.
    pub master_key: Option<MasterKey>,
    pub accept_new_master_key: bool,
    pub bucket: Option<Bucket>,
    pub server_name: String,
    pub server_timeout: Duration,
    pub plugin_private_hosts: Vec<String>,
    /// The operator's prices by model, which win over the built-in ones.
    pub prices: BTreeMap<String, Price>,
}

impl Settings {
    /// Lays `given` over the file and the defaults.
    pub fn resolve(given: Options) -> anyhow::Result<Self> {
        let data_dir = DataDir::at(given.data_dir.clone())?;
        let file = read_file(&data_dir)?;
        let count = |given: Option<NonZeroU32>, file, default| given.or(file).map_or(default, NonZeroU32::get);
        // An empty variable is how shells and Compose files say "not set".
        let text = |given: Option<String>, file: Option<String>| given.filter(|text| !text.is_empty()).or(file);

        let master_key = MasterKey::resolve(&given, &file, &data_dir)?;
        let bucket = Bucket::resolve(&given, &file)?;
        let public_url = text(given.public_url, file.public_url)
            .map(|url| {
                let parsed = Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
                parsed.with_context(|| format!("public_url `{url}` must be like https://holdco.example.com"))
            })
            .transpose()?;
        let database_url = text(given.database_url, file.database_url);
        if database_url.as_ref().is_some_and(|url| !url.starts_with("postgres://") && !url.starts_with("postgresql://"))
        {
            bail!("database_url must start with postgres://; leave it out to use SQLite");
        }
        if bucket.is_some() && database_url.is_none() {
            bail!("storage_url needs database_url; with SQLite, files stay in the data folder and in its backups");
        }
        let server_timeout_secs = count(given.server_timeout_secs, file.server_timeout_secs, 60);
        if !(SHORTEST_SERVER_TIMEOUT_SECS..=86_400).contains(&server_timeout_secs) {
            bail!("server_timeout_secs must be from {SHORTEST_SERVER_TIMEOUT_SECS} to 86400");
        }
        let host_name = || rustix::system::uname().nodename().to_string_lossy().into_owned();
        let board_token = text(given.board_token, file.board_token);
        if board_token.as_ref().is_some_and(|token| token.len() < SHORTEST_BOARD_TOKEN) {
            bail!("board_token must have at least {SHORTEST_BOARD_TOKEN} characters");
        }
        let prices: BTreeMap<_, _> =
            file.prices.into_iter().chain(given.prices).map(|(model, price)| (model.to_lowercase(), price)).collect();
        for (model, price) in &prices {
            if let Err(problem) = price.check() {
                bail!("the prices of `{model}` {problem}");
            }
        }
        let workspace_limits = cleanup::Limits::new(
            given.workspace_retention_hours.or(file.workspace_retention_hours),
            given.workspace_disk_mb.or(file.workspace_disk_mb),
        );
        let runner_lease_seconds = count(given.runner_lease_seconds, file.runner_lease_seconds, 180);
        if !(6..=86_400).contains(&runner_lease_seconds) {
            bail!("runner_lease_seconds must be from 6 to 86400");
        }
        let backup_dir = given.backup_dir.or(file.backup_dir.map(|folder| data_dir.root().join(folder)));
        let backup_dir = std::path::absolute(backup_dir.unwrap_or_else(|| data_dir.backups()))?;
        let mut sandbox = sandbox::of_machine(given.sandbox.or(file.sandbox) == Some(Switch::Off), &data_dir);
        sandbox.hidden.extend(full_paths("sandbox_hidden", given.sandbox_hidden.or(file.sandbox_hidden))?);
        sandbox.hidden.push(backup_dir.clone());
        if let Some(MasterKey::File(path)) = &master_key {
            sandbox.hidden.push(path.clone());
        }
        sandbox.writable = full_paths("sandbox_writable", given.sandbox_writable.or(file.sandbox_writable))?;
        sandbox.landlock_abi = given.landlock_abi.or(file.landlock_abi);
        let metrics_address = text(given.metrics_address, file.metrics_address)
            .map(|text| text.parse().with_context(|| format!("metrics_address `{text}` must be like 127.0.0.1:9464")))
            .transpose()?;
        Ok(Self {
            metrics_address,
            drain_seconds: given.drain_seconds.or(file.drain_seconds).unwrap_or(0),
            trusted_proxies: networks(given.trusted_proxies.or(file.trusted_proxies).unwrap_or_default())?,
            sandbox,
            backup_dir,
            workspace_limits,
            backups_kept: given.backups_kept.or(file.backups_kept).unwrap_or(7),
            data_dir,
            host: given.host.or(file.host).unwrap_or(Ipv4Addr::LOCALHOST.into()),
            port: given.port.or(file.port).unwrap_or(3100),
            public_url,
            database_url: database_url.map(Into::into),
            board_token: board_token.map(Into::into),
            max_runs: count(given.max_runs, file.max_runs, 20),
            loop_limit: count(given.loop_limit, file.loop_limit, 12),
            conversation_days: count(given.conversation_days, file.conversation_days, 7),
            runner_lease_seconds,
            log_retention_days: count(given.log_retention_days, file.log_retention_days, 30),
            master_key,
            accept_new_master_key: given.accept_new_master_key,
            bucket,
            server_name: text(given.server_name, file.server_name).unwrap_or_else(host_name),
            server_timeout: Duration::from_secs(server_timeout_secs.into()),
            plugin_private_hosts: given.plugin_private_hosts.or(file.plugin_private_hosts).unwrap_or_default(),
            prices,
        })
    }

    /// Where the master key comes from, for a message.
    pub fn master_key_source(&self) -> String {
        match &self.master_key {
            Some(MasterKey::Given(_)) => "the setting master_key".to_owned(),
            Some(MasterKey::File(path)) => path.display().to_string(),
            None => self.data_dir.master_key().display().to_string(),
        }
    }
}

fn networks(proxies: Vec<String>) -> anyhow::Result<Vec<IpNet>> {
    let parse = |text: &str| {
        let network = text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from));
        network.with_context(|| format!("`{text}` in trusted_proxies must be like 10.0.0.7 or 10.0.0.0/8"))
    };
    proxies.iter().map(|text| text.trim()).filter(|text| !text.is_empty()).map(parse).collect()
}

fn full_paths(setting: &str, paths: Option<Vec<PathBuf>>) -> anyhow::Result<Vec<PathBuf>> {
    match paths.iter().flatten().find(|path| path.is_relative()) {
        Some(path) => bail!("`{}` in {setting} must be a path that starts with /", path.display()),
        None => Ok(paths.unwrap_or_default()),
    }
}

/// An error gives the line's number and its key, and never its value, which may be a token.
pub fn from_toml<T: serde::de::DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    let at_line = |error: &toml::de::Error, problem: &str| {
        let start = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(start).filter(|byte| *byte == b'\n').count() + 1;
        anyhow::anyhow!("line {line}: {problem}")
    };
    let document = toml::de::Deserializer::parse(text).map_err(|error| at_line(&error, error.message()))?;
    serde_path_to_error::deserialize(document)
        .map_err(|error| at_line(error.inner(), &without_value(&error.path().to_string(), error.inner().message())))
}

/// serde quotes what it found, and then says what it expected.
fn without_value(key: &str, message: &str) -> String {
    match message.rsplit_once(", expected ") {
        _ if message.starts_with("unknown field") || message.starts_with("missing field") => message.to_owned(),
        Some((_, expected)) => format!("`{key}` has a wrong value, expected {expected}"),
        None if message.contains(['`', '"']) => format!("`{key}` has a wrong value"),
        None => format!("`{key}` has a wrong value: {message}"),
    }
}

fn read_file(data_dir: &DataDir) -> anyhow::Result<Options> {
    let path = data_dir.settings_file();
    match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Options::default()),
        text => text
            .map_err(anyhow::Error::from)
            .and_then(|text| from_toml(&text))
            .with_context(|| format!("cannot read {}, which must be TOML in UTF-8", path.display())),
    }
}
