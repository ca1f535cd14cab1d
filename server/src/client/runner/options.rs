//! What the machine's owner chooses. Nothing that the server says changes any of it.

use std::{num::NonZeroU32, path::PathBuf};

use anyhow::{Context, bail};
use holdco_adapters::Sandbox;
use holdco_entities::RunnerOffer;

use crate::{
    data_dir::DataDir,
    machine::{permission, workspace::cleanup},
    sandbox::{self, Switch},
};

#[derive(clap::Args)]
#[group(id = "runner")]
pub struct Options {
    /// The server's URL; needed only to join, or when it has changed
    #[arg(long, env = "HOLDCO_RUNNER_URL")]
    pub url: Option<String>,
    /// From `holdco runners add`; needed only to join
    #[arg(long, env = "HOLDCO_RUNNER_JOIN_TOKEN", hide_env_values = true)]
    pub join_token: Option<String>,
    /// Where the runner keeps its identity and its work [default: holdco-runner in the user's data folder]
    #[arg(long, env = "HOLDCO_RUNNER_DIR")]
    dir: Option<PathBuf>,
    /// The adapters to offer, with commas between them [default: every agent CLI that is found]
    #[arg(long, env = "HOLDCO_RUNNER_ADAPTERS", value_delimiter = ',')]
    adapters: Vec<String>,
    /// Let the server choose what is executed: any command, arguments, variables and set-up commands
    #[arg(long, env = "HOLDCO_RUNNER_ALLOW_COMMANDS", value_parser = strict_flag)]
    allow_commands: bool,
    /// A variable that runs may set, besides credentials and models
    #[arg(long, env = "HOLDCO_RUNNER_ALLOW_ENV", value_delimiter = ',', value_name = "NAME")]
    allow_env: Vec<String>,
    /// A folder that agents may be set to work in, besides the runner's own
    #[arg(long = "folder", env = "HOLDCO_RUNNER_FOLDERS", value_delimiter = ':', value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// How many runs it has at once
    #[arg(long, env = "HOLDCO_RUNNER_MAX_RUNS", default_value = "4")]
    max_runs: NonZeroU32,
    /// How many hours a closed issue's working tree is kept once its work has landed [default: 24]
    #[arg(long, env = "HOLDCO_WORKSPACE_RETENTION_HOURS")]
    workspace_retention_hours: Option<u32>,
    /// Above this many MiB of working trees, those with no unmerged work are removed early [default: 20480]
    #[arg(long, env = "HOLDCO_WORKSPACE_DISK_MB")]
    workspace_disk_mb: Option<u32>,
    /// Whether agents are confined [default: on]
    #[arg(long, env = "HOLDCO_SANDBOX")]
    sandbox: Option<Switch>,
    /// More files and folders that no agent may read, with colons between them
    #[arg(long, env = "HOLDCO_SANDBOX_HIDDEN", value_delimiter = ':', value_name = "PATHS")]
    sandbox_hidden: Vec<PathBuf>,
    /// More folders, devices and sockets that every agent may write to, with colons between them
    #[arg(long, env = "HOLDCO_SANDBOX_WRITABLE", value_delimiter = ':', value_name = "PATHS")]
    sandbox_writable: Vec<PathBuf>,
}

/// A misspelt "no" must not count as a yes. An empty variable is how Compose files say "not set".
fn strict_flag(text: &str) -> Result<bool, &'static str> {
    match text {
        "true" | "1" => Ok(true),
        "false" | "0" | "" => Ok(false),
        _ => Err("must be true or false"),
    }
}

impl Options {
    pub fn data_dir(&self) -> anyhow::Result<DataDir> {
        let usual = || Some(dirs::data_dir()?.join(sandbox::RUNNER_FOLDER));
        DataDir::at(Some(self.dir.clone().or_else(usual).context("this user has no home folder; pass --dir")?))
    }

    pub fn workspace_limits(&self) -> cleanup::Limits {
        cleanup::Limits::new(self.workspace_retention_hours, self.workspace_disk_mb)
    }

    pub fn sandbox(&self, data_dir: &DataDir) -> anyhow::Result<Sandbox> {
        let mut sandbox = sandbox::of_machine(self.sandbox == Some(Switch::Off), data_dir);
        sandbox.hidden.extend(absolute(&self.sandbox_hidden)?);
        sandbox.writable = absolute(&self.sandbox_writable)?;
        Ok(sandbox)
    }

    /// With no runtimes yet.
    pub fn offer(&self) -> anyhow::Result<RunnerOffer> {
        let resolve = |folder: &PathBuf| {
            let found = folder.canonicalize().with_context(|| format!("--folder {}", folder.display()))?;
            anyhow::Ok(found.display().to_string())
        };
        let folders = absolute(&self.folders)?.iter().map(resolve).collect::<anyhow::Result<_>>()?;
        Ok(RunnerOffer {
            version: env!("CARGO_PKG_VERSION").into(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            max_runs: self.max_runs.get(),
            adapters: self.adapters()?,
            allows_commands: self.allow_commands,
            variables: names(&self.allow_env),
            folders,
            is_sandboxed: self.sandbox != Some(Switch::Off),
            ..RunnerOffer::default()
        })
    }

    fn adapters(&self) -> anyhow::Result<Vec<String>> {
        let is_permitted = |kind: &str| self.allow_commands || !permission::is_any_command(kind);
        let (named, all) = (names(&self.adapters), holdco_adapters::runtimes());
        for kind in &named {
            if holdco_adapters::runtime(kind).is_none() {
                let known: Vec<_> = all.iter().map(|runtime| runtime.kind).collect();
                bail!("--adapters: `{kind}` is none of {}", known.join(", "));
            }
            if !is_permitted(kind) {
                bail!("--adapters: `{kind}` runs any command, so it needs --allow-commands");
            }
        }
        // One that is not local would let the server reach into this machine's network.
        let usual = all.iter().filter(|runtime| runtime.is_local && is_permitted(runtime.kind));
        Ok(if named.is_empty() { usual.map(|runtime| runtime.kind.to_owned()).collect() } else { named })
    }
}

fn absolute(paths: &[PathBuf]) -> std::io::Result<Vec<PathBuf>> {
    paths.iter().filter(|path| !path.as_os_str().is_empty()).map(std::path::absolute).collect()
}

fn names(given: &[String]) -> Vec<String> {
    given.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
}
