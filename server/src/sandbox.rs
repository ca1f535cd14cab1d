//! What Holdco keeps from agents on this machine, and what each of them gets.

use std::{
    collections::BTreeSet,
    fs::{File, OpenOptions},
    io,
    os::unix::{ffi::OsStrExt, fs::FileExt},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Context;
use holdco_adapters::{Confinement, Sandbox};
use holdco_entities::{AgentId, CompanyId};
use sea_orm::sqlx::{
    self, Connection,
    postgres::{PgConnectOptions, PgConnection, PgPoolOptions},
};
use secrecy::ExposeSecret;
use serde::Deserialize;

use crate::{data_dir::DataDir, settings::Settings};

/// Any process can read another's command line.
const SECRET_FLAGS: [&str; 5] =
    ["--board-token", "--database-url", "--join-token", "--master-key", "--s3-secret-access-key"];
/// Where a runner keeps its token by default, in the user's data folder.
pub const RUNNER_FOLDER: &str = "holdco-runner";
const PATIENCE: Duration = Duration::from_secs(10);

/// Where programs keep credentials, from the home folder. Package managers' settings are left out although they may
/// hold a token, since they also name the registry that a build must use. So are the logins of agents' CLIs.
#[rustfmt::skip]
const STORES_AT_HOME: &[&str] = &[
    ".ssh", ".gnupg", ".netrc", ".git-credentials", ".password-store", ".vault-token", ".pypirc",
    ".my.cnf", ".mylogin.cnf",
    ".aws", ".azure", ".oci", ".kube", ".docker", ".fly", ".s3cfg", ".boto",
    ".terraform.d/credentials.tfrc.json", ".pulumi/credentials.json",
    ".bash_history", ".zsh_history", ".psql_history", ".mysql_history",
    ".mozilla", ".thunderbird", "snap/firefox", "snap/chromium", "snap/thunderbird", ".var/app",
    ".local/share/keyrings", ".local/share/kwalletd", ".local/share/fish/fish_history",
    "Library/Keychains", "Library/Cookies", "Library/Safari",
];
/// The same, from a folder of settings.
#[rustfmt::skip]
const STORES_IN_SETTINGS: &[&str] = &[
    "git/credentials", "gh", "glab-cli", "hub", "op", "sops",
    "gcloud", "doctl", "hcloud", "rclone", "containers/auth.json",
    "google-chrome", "chromium", "BraveSoftware", "microsoft-edge", "vivaldi", "opera", "mozilla",
    "Google/Chrome", "Microsoft Edge", "Firefox",
];

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    On,
    Off,
}

/// Hides a data folder, this user's credentials, and this process's log.
pub fn of_machine(is_off: bool, data_dir: &DataDir) -> Sandbox {
    let mut hidden = data_dir.parts();
    // The CLI's profiles, and the data folder in which it looks for a credential.
    hidden.extend([dirs::config_dir(), dirs::data_dir()].into_iter().flatten().map(|folder| folder.join("holdco")));
    hidden.extend(dirs::data_dir().map(|folder| folder.join(RUNNER_FOLDER)));
    hidden.extend(dirs::home_dir().map(|home| home.join(".pgpass")));
    // The log has the first sign-in link.
    let streams = [path_of(io::stdout()), path_of(io::stderr())].into_iter().flatten();
    hidden.extend(streams.filter(|file| file.is_absolute() && file.is_file()));
    if std::env::var_os("JOURNAL_STREAM").is_some() {
        hidden.extend(["/var/log/journal", "/run/log/journal", "/var/log/syslog"].map(PathBuf::from));
    }
    // `ssh` needs them even with a key from elsewhere.
    let harmless = dirs::home_dir().map(|home| [".ssh/config", ".ssh/known_hosts"].map(|name| home.join(name)));
    let harmless = harmless.into_iter().flatten().collect();
    Sandbox { is_off, hidden, credential_stores: credential_stores(), harmless, ..Sandbox::default() }
}

fn credential_stores() -> Vec<PathBuf> {
    let within = |folder: PathBuf, names: &'static [&'static str]| names.iter().map(move |name| folder.join(name));
    let at_home = dirs::home_dir().into_iter().flat_map(|home| within(home, STORES_AT_HOME));
    // Many programs use `.config`, whatever the system's own folder is.
    let settings: BTreeSet<PathBuf> =
        dirs::home_dir().map(|home| home.join(".config")).into_iter().chain(dirs::config_dir()).collect();
    at_home.chain(settings.into_iter().flat_map(|folder| within(folder, STORES_IN_SETTINGS))).collect()
}

#[cfg(not(target_os = "macos"))]
fn path_of(stream: impl std::os::fd::AsRawFd) -> Option<PathBuf> {
    std::fs::read_link(format!("/proc/self/fd/{}", stream.as_raw_fd())).ok()
}

#[cfg(target_os = "macos")]
fn path_of(stream: impl std::os::fd::AsFd) -> Option<PathBuf> {
    Some(std::ffi::OsStr::from_bytes(rustix::fs::getpath(stream).ok()?.as_bytes()).into())
}

/// An agent reads what its company has on this machine, except the other agents' conversations.
pub fn of_agent(data_dir: &DataDir, company: CompanyId, agent: AgentId) -> Confinement {
    Confinement {
        readable: vec![data_dir.company_work(company)],
        hidden: vec![data_dir.cli_homes(company)],
        cli_homes: Some(data_dir.cli_homes(company).join(agent.to_string())),
        // Through a shared cache, one agent could have another run its code.
        toolchain_caches: Some(data_dir.toolchain_caches(company).join(agent.to_string())),
        ..Confinement::default()
    }
}

/// Keeps agents from PostgreSQL's files, and from its port if no password guards that. Its socket is closed to them
/// like any other.
pub async fn guard_postgres(settings: &mut Settings) -> anyhow::Result<()> {
    let url = settings.database_url.as_ref().filter(|_| !settings.sandbox.is_off);
    // The store reports a URL that cannot be read.
    let Some(own) = url.and_then(|url| url.expose_secret().parse::<PgConnectOptions>().ok()) else { return Ok(()) };
    // A pool waits for a database that is still starting.
    let pool = PgPoolOptions::new().max_connections(1).acquire_timeout(PATIENCE).connect_with(own.clone()).await;
    let pool = pool.context("cannot open the database")?;
    // A user who may not see a setting gets no row for it.
    let setting = async |name: &str| {
        let query = sqlx::query_scalar::<_, String>("SELECT setting FROM pg_settings WHERE name = $1").bind(name);
        query.fetch_optional(&pool).await
    };
    let folder = setting("data_directory").await?.map(PathBuf::from);
    let is_listening = setting("listen_addresses").await?.is_none_or(|addresses| !addresses.is_empty());
    pool.close().await;
    settings.sandbox.hidden.extend(folder.filter(|folder| folder.exists()));

    let by_socket = own.get_socket().is_some() || own.get_host().starts_with('/');
    let host = if by_socket { "localhost" } else { own.get_host() };
    let stranger = PgConnectOptions::new_without_pgpass().host(host).port(own.get_port()).password("");
    let stranger = stranger.database(own.get_database().unwrap_or(own.get_username()));
    for user in [own.get_username(), "postgres"].into_iter().filter(|_| is_listening || !by_socket) {
        if may_get_in(&stranger.clone().username(user)).await {
            settings.sandbox.closed_ports.push(own.get_port());
            break;
        }
    }
    Ok(())
}

/// A database that is too slow or too busy to answer has not said no.
async fn may_get_in(options: &PgConnectOptions) -> bool {
    const BUSY: [&str; 2] = ["53300", "57P03"];
    match tokio::time::timeout(PATIENCE, PgConnection::connect_with(options)).await {
        Ok(Ok(connection)) => {
            connection.close().await.ok();
            true
        }
        Ok(Err(error)) => {
            error.as_database_error().and_then(|error| error.code()).is_some_and(|code| BUSY.contains(&&*code))
        }
        Err(_) => true,
    }
}

/// Overwrites the values of flags that hold a secret, once they have been read. It does nothing without `/proc`.
pub fn blank_secret_flags() -> io::Result<()> {
    let words: Vec<_> = std::env::args_os().map(|word| word.as_bytes().to_vec()).collect();
    let blanked = blanked(&words);
    if blanked == words || !Path::new("/proc/self/stat").exists() {
        return Ok(());
    }
    // The 48th field is where the command line starts. The 2nd is in brackets, and may hold spaces.
    let stat = io::read_to_string(File::open("/proc/self/stat")?)?;
    let start = stat.rsplit(')').next().and_then(|fields| fields.split_whitespace().nth(45)?.parse().ok());
    let memory = OpenOptions::new().write(true).open("/proc/self/mem")?;
    memory.write_all_at(&blanked.join(&0), start.ok_or(io::ErrorKind::InvalidData)?)
}

fn blanked(words: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let mut blanked = words.to_vec();
    for (index, word) in words.iter().enumerate() {
        match SECRET_FLAGS.iter().find_map(|flag| word.strip_prefix(flag.as_bytes())) {
            Some([]) => blanked.get_mut(index + 1).into_iter().for_each(|value| value.fill(b'*')),
            Some([b'=', value @ ..]) => blanked[index][word.len() - value.len()..].fill(b'*'),
            _ => {}
        }
    }
    blanked
}
