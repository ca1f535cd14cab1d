//! One start of a CLI: what it is handed, and the two ways to talk to it.

use std::{
    fs, io,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Config, Verdict};
use crate::{
    Failure, Invocation, Job, McpServer, Message, Output, Toolbox,
    cli::{Exit, JsonLines, Launch, Program, Streams},
    settings::Settings,
};

const LONGEST_INSTRUCTIONS_MIB: usize = 4;
const READING_TIME: Duration = Duration::from_secs(30);

pub(crate) struct Turn<'a> {
    pub run: &'a Invocation,
    pub output: &'a Output,
    pub config: Config,
    /// The run's, and those in the agent's instructions file.
    pub instructions: String,
    pub resume: Option<&'a str>,
    settings: Settings,
}

impl<'a> Turn<'a> {
    pub(super) async fn new(settings: Settings, run: &'a Invocation, output: &'a Output) -> Result<Self, Failure> {
        let config = Config::read(settings, &run.config)?;
        let mut instructions = run.instructions.clone();
        if let Some(path) = &config.instructions_file_path {
            instructions.extend(["\n\n", &read_instructions(&config.program, run, path).await?]);
        }
        Ok(Self { run, output, config, instructions, resume: None, settings })
    }

    /// The settings that are this CLI's own.
    pub fn own_settings<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        self.settings.read(&self.run.config)
    }

    pub fn working_folder(&self) -> PathBuf {
        self.config.program.working_folder(self.run)
    }

    /// The folder that `variable` names for the agent, or else `usual` in its `HOME`.
    pub async fn state_folder(&self, variable: &str, usual: &str) -> Result<PathBuf, Failure> {
        let job = self.config.program.job(Launch::default(), self.run).await?;
        Ok(job.folder_in(variable).unwrap_or_else(|| job.home().join(usual)))
    }

    /// The toolbox, if it has skills.
    pub fn toolbox_with_skills(&self) -> Option<&Path> {
        self.run.toolbox.folder.as_deref().filter(|_| !self.run.toolbox.skills.is_empty())
    }

    /// For a CLI that takes only one text.
    pub fn as_one_text(&self) -> String {
        self.run.as_one_text_with(&self.instructions)
    }

    /// The MCP servers in the form that most CLIs read. They fill `${NAME}` in from their own environment.
    pub fn mcp_servers(&self, more_fields: Value) -> Option<Value> {
        let describe = |server: &McpServer| {
            let mut fields = more_fields.clone();
            fields["command"] = server.command.display().to_string().into();
            fields["args"] = json!(server.args);
            fields["env"] = server.variables.iter().map(|name| (name, format!("${{{name}}}"))).collect();
            (server.name.clone(), fields)
        };
        let servers = &self.run.toolbox.mcp_servers;
        (!servers.is_empty()).then(|| servers.iter().map(describe).collect())
    }

    /// The instructions as a file, if there are any.
    pub fn instructions_file(&self, name: &str) -> Result<Option<PathBuf>, Failure> {
        (!self.instructions.is_empty()).then(|| self.write(name, &self.instructions)).transpose()
    }

    /// Writes a file outside the working folder. Its path changes only with its content, because CLIs put such paths
    /// in the system prompt, where a change would spoil the prompt cache.
    pub fn write(&self, name: &str, content: &str) -> Result<PathBuf, Failure> {
        let base = self.run.toolbox.folder.as_ref().unwrap_or(&self.run.scratch_dir);
        let folder = base.join("files").join(hex::encode(&Sha256::digest(content)[..8]));
        // Another run of the agent may be reading it, so it is replaced whole.
        let (draft, file) = (folder.join(self.run.run_id.to_string()), folder.join(name));
        fs::create_dir_all(file.parent().unwrap_or(&folder)).map_err(not_handed_over)?;
        fs::write(&draft, content).and_then(|()| fs::rename(&draft, &file)).map_err(not_handed_over)?;
        Ok(file)
    }

    /// Runs a CLI that takes its prompt on stdin and prints events.
    pub async fn execute<Event: DeserializeOwned>(
        &self,
        launch: Launch,
        prompt: &str,
        translate: impl FnMut(Event) -> Vec<Message>,
    ) -> Result<Exit, Failure> {
        let read = |stdout| JsonLines::new(stdout, self.output).relay(translate);
        let executing = self.config.program.execute(self.completed(launch), prompt, self.run, self.output, read);
        Ok(executing.await?.0)
    }

    /// Runs a CLI that serves requests. Once it has said that it is done, how it exits does not matter.
    pub async fn serve<T, Talk: Future<Output = (Verdict, T)>>(
        &self,
        launch: Launch,
        talk: impl FnOnce(Streams) -> Talk,
    ) -> Result<(Exit, Verdict, T), Failure> {
        let serving = self.config.program.serve(self.completed(launch), self.run, self.output, talk);
        let (mut exit, (verdict, rest)) = serving.await?;
        if matches!(verdict, Verdict::Done(_)) && !exit.was_interrupted() {
            exit.outcome.failure = None;
        }
        Ok((exit, verdict, rest))
    }

    fn completed(&self, mut launch: Launch) -> Launch {
        launch.args.extend_from_slice(&self.config.extra_args);
        launch
    }
}

/// With the agent's own rights, since it may have put a link in the file's place.
async fn read_instructions(program: &Program, run: &Invocation, path: &str) -> Result<String, Failure> {
    let Job { cwd, confinement, .. } = program.job(Launch::default(), run).await?;
    let path = cwd.join(path).display().to_string();
    let most = LONGEST_INSTRUCTIONS_MIB << 20;
    let job = Job { confinement, ..Job::new("head", ["-c", &(most + 1).to_string(), &path], cwd) };
    let reading = run.stop.run_until_cancelled(run.supervisor.capture(job, READING_TIME, most));
    let why = match reading.await.ok_or_else(Failure::stopped)? {
        Err(error) => error.to_string(),
        Ok(read) if read.timed_out => "it does not end".into(),
        Ok(read) if read.is_cut => format!("it is longer than {LONGEST_INSTRUCTIONS_MIB} MiB"),
        Ok(read) if !read.is_success() => String::from_utf8_lossy(&read.stderr).trim().into(),
        Ok(read) => match String::from_utf8(read.stdout) {
            Ok(text) => return Ok(text),
            Err(_) => "it is not UTF-8".into(),
        },
    };
    Err(Failure::misconfigured(format!("The instructions file {path} cannot be read: {why}.")))
}

/// Makes a toolbox's skills appear in its subfolder `within`, where a CLI looks for them.
pub(crate) fn link_skills(toolbox: &Path, within: &str) -> Result<(), Failure> {
    let folder = toolbox.join(within);
    fs::create_dir_all(&folder).map_err(not_handed_over)?;
    match symlink(Path::new("..").join(Toolbox::SKILLS), folder.join(Toolbox::SKILLS)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        linked => linked.map_err(not_handed_over),
    }
}

fn not_handed_over(error: io::Error) -> Failure {
    Failure::failed(format!("The instructions and skills could not be handed over: {error}."))
}
