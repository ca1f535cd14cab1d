//! Does a run on this machine: makes its folders and toolbox, and calls the adapter. A server and a runner share it,
//! so it uses no database and no actix.

pub mod permission;
pub mod protocol;
pub mod workspace;

mod assignment;
mod heard;
mod notes;
mod toolbox;

use std::{panic::AssertUnwindSafe, path::Path};

use futures_util::FutureExt;
use holdco_adapters::{Failure, FailureKind, Invocation, Outcome, Output, Supervisor};
use tokio::fs;
use tokio_util::sync::CancellationToken;

pub use self::{
    assignment::{AssignedSkill, Assignment, Finished},
    heard::Heard,
};
use self::{
    toolbox::Toolboxes,
    workspace::{Delivery, Tree, Turns},
};
use crate::{
    data_dir::{DataDir, remove_folder},
    error::{Error, Result},
    file_tree::Files,
    sandbox,
};

/// What a machine may ask the server for while it does one run.
pub trait Origin: Sync {
    fn skill_files(&self, name: &str) -> impl Future<Output = Result<Files>> + Send;

    /// Gives the server what the run left in its workspace.
    fn deliver(&self, delivery: Delivery) -> impl Future<Output = Result<()>> + Send;
}

pub struct Machine {
    pub data_dir: DataDir,
    pub supervisor: Supervisor,
    toolboxes: Toolboxes,
    turns: Turns,
}

impl Machine {
    pub fn new(data_dir: DataDir, supervisor: Supervisor) -> Self {
        Self { data_dir, supervisor, toolboxes: Toolboxes::default(), turns: Turns::default() }
    }

    /// Returns when nothing of the run is left. Dropping `output` then ends the transcript.
    pub async fn run(
        &self,
        assignment: Assignment,
        origin: &impl Origin,
        output: Output,
        stop: CancellationToken,
    ) -> Finished {
        let scratch = self.data_dir.scratch().join(assignment.run_id.to_string());
        let finished =
            AssertUnwindSafe(self.execute(assignment, origin, &scratch, &output, stop.clone())).catch_unwind().await;
        while let Err(error) = remove_folder(scratch.clone()).await {
            if error.kind() != std::io::ErrorKind::ReadOnlyFilesystem || stop.is_cancelled() {
                tracing::error!(%error, "cannot remove a scratch folder");
                break;
            }
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        }
        finished
            .unwrap_or_else(|_| Err(Error::internal("the adapter panicked")))
            .unwrap_or_else(|error| Finished::unstarted(&Error { message: output.mask(&error.message), ..error }))
    }

    async fn execute(
        &self,
        assignment: Assignment,
        origin: &impl Origin,
        scratch: &Path,
        output: &Output,
        stop: CancellationToken,
    ) -> Result<Finished> {
        let runtime = holdco_adapters::runtime(&assignment.adapter_type)
            .ok_or_else(|| Error::not_found("adapter", &assignment.adapter_type))?;
        let home = self.data_dir.agent_home(assignment.company_id, assignment.agent_id);
        tokio::try_join!(fs::create_dir_all(&home), fs::create_dir_all(scratch))?;

        let in_use = self.toolboxes.reserve(assignment.agent_id);
        let toolbox = match runtime.is_local {
            true => toolbox::for_local_run(self, &assignment, origin, &in_use).await?,
            false => toolbox::for_remote_run(&assignment),
        };
        let mut env = assignment.env;
        let mut tree = None;
        if let Some(spec) = assignment.workspace {
            let preparing = Box::pin(Tree::prepare(self, spec, &env, output));
            let Some(prepared) = stop.run_until_cancelled(preparing).await else {
                return Ok(Finished::of(Failure::stopped().into()));
            };
            tree = Some(prepared?);
        }
        // Not the agent's home, which its runs on other issues share.
        let notes_folder = tree.as_ref().map_or(scratch, Tree::folder).to_owned();
        if runtime.is_local && assignment.issue_id.is_some() {
            env.insert("HOLDCO_NOTES_FILE".into(), notes::make_room(&notes_folder));
        }
        for (name, value) in assignment.long_variables {
            let file = scratch.join(&name);
            fs::write(&file, value).await?;
            env.insert(format!("{name}_FILE"), file.display().to_string());
        }
        let variables = [
            ("PAPERCLIP_API_URL", assignment.api_url.clone()),
            ("PAPERCLIP_API_KEY", assignment.token.clone()),
            ("PAPERCLIP_AGENT_ID", assignment.agent_id.to_string()),
            ("PAPERCLIP_COMPANY_ID", assignment.company_id.to_string()),
            ("PAPERCLIP_RUN_ID", assignment.run_id.to_string()),
            ("PAPERCLIP_RUN_SCRATCH_DIR", scratch.display().to_string()),
            ("TMPDIR", scratch.display().to_string()),
            ("AGENT_HOME", home.display().to_string()),
        ];
        env.extend(variables.map(|(name, value)| (name.to_owned(), value)));
        let mut invocation = Invocation {
            run_id: assignment.run_id.0,
            agent_id: assignment.agent_id.0,
            company_id: assignment.company_id.0,
            config: assignment.config,
            env,
            api_url: assignment.api_url,
            token: assignment.token,
            signing_secret: assignment.signing_secret,
            context: assignment.context,
            instructions: assignment.instructions,
            toolbox,
            prompt: assignment.prompt,
            conversation_id: assignment.conversation_id,
            budget_micros: assignment.budget_micros,
            home_dir: home,
            scratch_dir: scratch.to_owned(),
            supervisor: self.supervisor.clone(),
            confinement: sandbox::of_agent(&self.data_dir, assignment.company_id, assignment.agent_id),
            stop,
        };
        if let Some(tree) = &tree {
            tree.admit(&mut invocation, runtime.kind);
        }
        let outcome = runtime.adapter.invoke(&invocation, output).await;
        let notes = notes::take(&notes_folder, output);
        // What is not delivered now is taken before the next run or merge, so the run's outcome stands.
        if let Some(tree) = tree
            && let Err(error) = async { origin.deliver(tree.finish().await?).await }.await
        {
            tracing::error!(%error, "cannot take the run's work");
        }
        Ok(Finished { outcome, notes })
    }
}

impl Finished {
    pub fn of(outcome: Outcome) -> Self {
        Self { outcome, ..Self::default() }
    }

    /// A run that came to nothing before its adapter was called.
    pub fn unstarted(error: &Error) -> Self {
        let kind = if error.is_refusal() { FailureKind::Misconfigured } else { FailureKind::Failed };
        Self::of(Failure::new(kind, format!("The run could not start: {error}")).into())
    }
}
