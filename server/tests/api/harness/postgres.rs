//! A throwaway PostgreSQL, shared by all tests, that listens only on a socket file. A test can also have its own.

use std::{
    env, fs,
    io::{BufRead, BufReader, Write},
    os::unix::{fs::chown, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
    sync::LazyLock,
};

use sea_orm::{ConnectionTrait, Database};

/// Tells a test that another has started where that one's cluster is.
pub const FOLDER_VARIABLE: &str = "HOLDCO_TEST_POSTGRES";
/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

/// Its stdin closes when the tests end, however they end. A line on it asks for a crash and a restart.
const KEEPER: &str = r#"
    "$1/initdb" --pgdata data --username holdco --auth trust --encoding UTF8 --no-locale --no-sync >&2 &&
    "$1/pg_ctl" start --pgdata data --wait --timeout 120 --log log --options "-c listen_addresses= -k $PWD \
        -c fsync=off -c wal_level=minimal -c max_wal_senders=0 -c full_page_writes=off -c autovacuum=off -c max_connections=1000" >&2 &&
    while echo ready && read -r _; do
        "$1/pg_ctl" restart --pgdata data --mode immediate --wait --timeout 120 --log log >&2 || break
    done
    cat log >&2
    "$1/pg_ctl" stop --pgdata data --mode immediate >&2
    rm -rf "$2"
"#;

static CLUSTER: LazyLock<Result<(PathBuf, Option<Child>), String>> =
    LazyLock::new(|| match env::var_os(FOLDER_VARIABLE) {
        Some(folder) => Ok((folder.into(), None)),
        None => start().map(|(folder, keeper)| (folder, Some(keeper))),
    });

pub fn folder() -> PathBuf {
    CLUSTER.as_ref().unwrap_or_else(|problem| panic!("{problem}")).0.clone()
}

/// Returns the URL of a new, empty database.
pub async fn create_database() -> String {
    let url = |name: &str| url(&folder(), name);
    let name = format!("test_{}", uuid::Uuid::new_v4().simple());
    let cluster = Database::connect(url("postgres")).await.unwrap();
    cluster.execute_unprepared(&format!("CREATE DATABASE {name}")).await.unwrap();
    cluster.close().await.unwrap();
    url(&name)
}

fn url(folder: &Path, database: &str) -> String {
    format!("postgres://holdco@localhost/{database}?host={}", folder.display())
}

/// A PostgreSQL that no other test uses. It stops when this is dropped.
pub struct OwnPostgres {
    folder: PathBuf,
    keeper: Child,
}

impl OwnPostgres {
    pub fn start() -> Self {
        let (folder, keeper) = start().unwrap_or_else(|problem| panic!("{problem}"));
        Self { folder, keeper }
    }

    pub fn url(&self) -> String {
        url(&self.folder, "postgres")
    }

    /// Ends it with no checkpoint and no word to its clients, and returns once it has recovered.
    pub async fn crash_and_restart(&mut self) {
        writeln!(self.keeper.stdin.as_mut().unwrap()).unwrap();
        let mut keeper = self.keeper.stdout.take().unwrap();
        let waiting = tokio::task::spawn_blocking(move || is_ready(&mut keeper).then_some(keeper));
        self.keeper.stdout = Some(waiting.await.unwrap().expect("PostgreSQL did not start again"));
    }
}

fn is_ready(keeper: &mut ChildStdout) -> bool {
    BufReader::new(keeper).lines().next().is_some()
}

fn start() -> Result<(PathBuf, Child), String> {
    let programs = programs().ok_or(
        "The tests need PostgreSQL's server programs, and `initdb` was not found. \
         Install them: `apt-get install postgresql`, or `brew install postgresql`.",
    )?;
    // Not in TMPDIR, which may be too long for a socket's path, or closed to other users.
    let folder = tempfile::Builder::new().prefix("holdco-postgres-").tempdir_in("/tmp").unwrap().keep();
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut keeper = Command::new("sh");
    keeper.args(["-c", KEEPER, "keeper"]).arg(programs).arg(&folder).current_dir(&folder).env("LC_ALL", "C");
    // In a group of its own, it outlives a Ctrl-C for long enough to clean up.
    keeper.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen().unwrap()).process_group(0);
    if rustix::process::geteuid().is_root() {
        chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
        keeper.uid(NOBODY).gid(NOBODY);
    }
    let mut keeper = keeper.spawn().unwrap();
    match is_ready(keeper.stdout.as_mut().unwrap()) {
        true => Ok((folder, keeper)),
        false => {
            keeper.wait().unwrap();
            Err(format!("PostgreSQL did not start:\n{}", fs::read_to_string(log).unwrap()))
        }
    }
}

fn programs() -> Option<PathBuf> {
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().map(|v| v.path().join("bin"));
    let configured = Command::new("pg_config").arg("--bindir").output().ok();
    let configured = configured.map(|output| PathBuf::from(String::from_utf8_lossy(&output.stdout).trim()));
    let path = env::var_os("PATH").unwrap_or_default();
    debian.chain(configured).chain(env::split_paths(&path)).find(|folder| folder.join("initdb").is_file())
}
