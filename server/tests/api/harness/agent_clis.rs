//! The real agent CLIs, as npm installs them in `tests/tools`, with a mock in the place of their model.
//!
//! ```ignore
//! #[apply(with_agent_clis)]
//! async fn claude_code_runs_a_command(acme: Company, model: MockModel) {
//!     model.script(json!({ "script": "tool,text", "command": "touch done" })).await;
//!     let claude = acme.create("agents", model.agent(AgentCli::Claude, "Claude")).await;
//!     acme.until_ended(&acme.wake(&claude).await).await;
//! }
//! ```
//!
//! Such a test starts itself again with an empty environment, a fresh home folder and a network that has only loopback.
//! So no CLI can reach a provider, or find the login of whoever runs the tests.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Mutex,
};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::{Company, Engine, Reply, number, postgres, run_test};

const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools");
const ON_LOOPBACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../.ci/on-loopback");
const IS_CONFINED: &str = "HOLDCO_TEST_CONFINED";

/// Like `on_both_databases`, for `async fn name(acme: Company, model: MockModel)`.
macro_rules! with_agent_clis {
    ($(#[$attribute:meta])* async fn $name:ident $parameters:tt $body:block) => {
        $(#[$attribute])*
        async fn $name $parameters $body

        mod $name {
            use crate::harness::{Engine, run_confined};

            #[test]
            fn sqlite() {
                run_confined(concat!(module_path!(), "::sqlite"), Engine::Sqlite, super::$name);
            }

            #[test]
            fn postgres() {
                run_confined(concat!(module_path!(), "::postgres"), Engine::Postgres, super::$name);
            }
        }
    };
}
pub(crate) use with_agent_clis;

pub fn run_confined(path: &str, engine: Engine, test: impl AsyncFnOnce(Company, MockModel)) {
    if is_confined() {
        return run_test(engine, async |company| test(company, MockModel::start().await).await);
    }
    // Each CLI keeps a core busy.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let (_crate, name) = path.split_once("::").unwrap();
    let mut again = std::process::Command::new(ON_LOOPBACK);
    again.arg("env").arg(format!("{IS_CONFINED}=1"));
    if engine == Engine::Postgres {
        again.arg(format!("{}={}", postgres::FOLDER_VARIABLE, postgres::folder().display()));
    }
    let output = again.arg(env::current_exe().unwrap()).args(["--exact", name]).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains("ok. 1 passed"), "in a network namespace:\n{said}");
}

pub fn is_confined() -> bool {
    env::var_os(IS_CONFINED).is_some()
}

/// The path of a CLI that npm installed. One on the `PATH` is never used.
pub fn agent_cli(name: &str) -> PathBuf {
    let program = Path::new(TOOLS).join("node_modules/.bin").join(name);
    assert!(program.exists(), "{name} is not installed; run `npm ci --prefix server/tests/tools`");
    program
}

/// A running `tests/tools/mock_model.py`, which lists its steps and options.
pub struct MockModel {
    pub url: String,
    http: reqwest::Client,
    requests: TempDir,
    _process: Child,
}

impl MockModel {
    pub async fn start() -> Self {
        let requests = tempfile::tempdir().unwrap();
        let mut command = Command::new("python3");
        command.arg(Path::new(TOOLS).join("mock_model.py")).arg("--dump-dir").arg(requests.path());
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next_line().await.unwrap();
        let http = holdco_adapters::http_client().no_proxy().build().unwrap();
        Self { url: url.expect("the mock model did not start"), http, requests, _process: process }
    }

    /// Changes some of the mock's options. Its script, its ledger and its requests start again.
    pub async fn script(&self, options: Value) {
        self.request_files().iter().for_each(|file| fs::remove_file(file).unwrap());
        Reply::to(self.http.post(format!("{}/_mock/config", self.url)).json(&options)).await.ok();
    }

    /// The `calls` served since the script began, and their `totals`.
    pub async fn ledger(&self) -> Value {
        Reply::to(self.http.get(format!("{}/_mock/ledger", self.url))).await.ok()
    }

    /// The tokens served since the script began, under the names that runs and cost reports use.
    pub async fn tokens(&self) -> Value {
        let totals = &self.ledger().await["totals"];
        json!({
            "inputTokens": totals["input"],
            "cachedInputTokens": totals["cache_read"],
            "cacheWriteTokens": totals["cache_write"],
            "outputTokens": number(&totals["output"]) + number(&totals["reasoning"]),
        })
    }

    /// What the model was sent since the script began, oldest first.
    pub fn requests(&self) -> Vec<Value> {
        self.request_files().iter().map(|file| serde_json::from_slice(&fs::read(file).unwrap()).unwrap()).collect()
    }

    fn request_files(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> = fs::read_dir(&self.requests).unwrap().map(|entry| entry.unwrap().path()).collect();
        files.sort();
        files
    }
}
