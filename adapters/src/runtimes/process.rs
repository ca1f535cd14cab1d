//! Any command. Its output is the log, and exit code 0 is success.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;

use super::Runtime;
use crate::{
    Adapter, Failure, Invocation, Outcome, Output, Status, Stream, Supervisor,
    cli::{self, Launch, Pipe, Program},
    settings::{self, Kind, Setting, Settings},
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "process",
    label: "Command",
    description: "Runs any program on this machine, with the prompt on stdin and a run token in its environment.",
    is_local: true,
    adapter: &Process,
    settings: SETTINGS,
};

const SETTINGS: Settings = Settings(&[
    Setting {
        name: "command",
        title: "Command",
        description: "The program to run: a name on the PATH, or a path. No shell reads it.",
        kind: Kind::TEXT,
    },
    Setting { name: "args", title: "Arguments", description: "Passed to the program as is.", kind: Kind::TextList },
    cli::CWD,
    cli::WRITABLE_FOLDERS,
    settings::ENV,
    Setting {
        description: "A company key for the program to use, through the provider's usual key and base-URL variables.",
        ..settings::PROVIDER_ACCOUNT
    },
    settings::TIMEOUT,
    settings::INACTIVITY,
    cli::GRACE,
]);

#[derive(Deserialize)]
struct Config {
    #[serde(flatten)]
    program: Program,
    args: Vec<String>,
}

struct Process;

#[async_trait]
impl Adapter for Process {
    async fn invoke(&self, run: &Invocation, output: &Output) -> Outcome {
        output.conclude(execute(run, output).await)
    }

    async fn status(&self, config: &Value, supervisor: &Supervisor) -> Status {
        let locating = async { Ok(SETTINGS.read::<Program>(config)?.locate(config, supervisor).await?.found()) };
        locating.await.unwrap_or_else(|unusable: Status| unusable)
    }
}

async fn execute(run: &Invocation, output: &Output) -> Result<Outcome, Failure> {
    let Config { program, args } = SETTINGS.read(&run.config)?;
    let log = |stdout: Pipe| stdout.copy_to(output.log(Stream::Stdout));
    let (exit, _) = program.execute(Launch::new(args), &run.as_one_text(), run, output, log).await?;
    Ok(exit.outcome)
}
