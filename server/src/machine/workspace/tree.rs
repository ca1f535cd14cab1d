//! An issue's folder for as long as one run has it.

use std::path::{Path, PathBuf};

use holdco_adapters::{Invocation, Output};
use holdco_entities::TreeSnapshot;
use tokio::{fs, sync::OwnedMutexGuard};

use super::{
    Checkout, Delivery, Spec, Taken, Variables, folder,
    ledger::Ledger,
    shell::{Report, Shell},
    state_of,
};
use crate::{
    data_dir::remove_folder,
    error::{Error, Result},
    git,
    machine::Machine,
};

const PREPARE: &str = include_str!("scripts/prepare.sh");
const SET_UP: &str = include_str!("scripts/set_up.sh");
const TAKE: &str = include_str!("scripts/take.sh");
const MOST_QUOTED_BYTES: usize = 2000;

pub struct Tree<'a> {
    spec: Spec,
    folder: PathBuf,
    shell: Shell<'a>,
    ledger: Ledger,
    /// Differs once the run has changed something.
    state_at_start: String,
    /// What the agent should know before it starts.
    warnings: Vec<String>,
    _turn: OwnedMutexGuard<()>,
}

impl<'a> Tree<'a> {
    /// Makes, reuses or restores the folder, brings it up to date and sets it up. `variables` are the set-up's.
    pub async fn prepare(machine: &'a Machine, spec: Spec, variables: &Variables, output: &Output) -> Result<Self> {
        let mut tree = Self::reserve(machine, spec).await?;
        if folder::is_empty(&tree.folder) {
            tree.ledger = Ledger::default();
        }
        if let Some(checkout) = tree.spec.checkout.clone() {
            tree.check_out(&checkout).await?;
        }
        if let Some(setup) = tree.spec.setup.clone().filter(|setup| tree.ledger.setup.as_ref() != Some(setup)) {
            tree.set_up(setup, variables, output).await?;
        }
        tree.state_at_start = match &tree.spec.checkout {
            Some(checkout) => state_in(&tree.look(checkout, false).await),
            None => folder::fingerprint(&tree.folder).await?.to_string(),
        };
        Ok(tree)
    }

    /// Takes the work outside any run, if the last run of `spec` was on this machine.
    pub async fn take_again(machine: &'a Machine, spec: Spec) -> Result<Option<Delivery>> {
        let run_id = Some(spec.run_id);
        if Ledger::read(&spec.folder(&machine.data_dir)).await?.run_id != run_id {
            return Ok(None);
        }
        let mut tree = Self::reserve(machine, spec).await?;
        if tree.ledger.run_id != run_id || folder::is_empty(&tree.folder) {
            return Ok(None);
        }
        let last = tree.spec.checkout.as_ref().and_then(|checkout| checkout.last.as_ref());
        tree.state_at_start = last.map(state_of).unwrap_or_default();
        tree.finish().await.map(Some)
    }

    /// Where the run works.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Has the run work here, and tells it so.
    pub fn admit(&self, run: &mut Invocation, adapter: &str) {
        // A program's own folder is where its files are. A coding CLI's is where it works.
        if adapter != "process" || !run.config["cwd"].is_string() {
            run.config["cwd"] = self.folder.display().to_string().into();
        }
        run.confinement.writable.push(self.folder.clone());
        run.confinement.readable.push(self.shell.mirror());
        for (name, value) in self.variables() {
            run.env.entry(name.into()).or_insert(value);
        }
        if let Some(briefing) = self.briefing() {
            run.prompt = format!("{}\n\n{briefing}", run.prompt);
        }
    }

    fn variables(&self) -> Vec<(&'static str, String)> {
        let mut variables = vec![("PAPERCLIP_WORKSPACE_CWD", self.folder.display().to_string())];
        if let Some(Checkout { branch, target, author_name, author_email, .. }) = self.spec.checkout.clone() {
            variables.extend([
                ("PAPERCLIP_WORKSPACE_BRANCH", branch),
                ("PAPERCLIP_WORKSPACE_REPO_REF", target),
                ("GIT_AUTHOR_NAME", author_name.clone()),
                ("GIT_AUTHOR_EMAIL", author_email.clone()),
                ("GIT_COMMITTER_NAME", author_name),
                ("GIT_COMMITTER_EMAIL", author_email),
            ]);
        }
        variables
    }

    /// There is nothing to say about a plain folder with no check.
    fn briefing(&self) -> Option<String> {
        let (folder, check) = (self.folder.display(), self.spec.check.as_ref());
        let how = match &self.spec.checkout {
            Some(Checkout { target, .. }) if self.spec.is_throwaway => format!(
                "{folder} is a copy of the repository. `git diff origin/{target}...` and `git status` show the \
                 issue's work, if it has any. Nothing that you change there is kept."
            ),
            Some(Checkout { branch, target, .. }) => format!(
                "{folder} is this issue's own git working tree, on the branch {branch}. Commit there, and do not \
                 push. When you mark the issue done and end your turn, Holdco commits what is left, rebases on \
                 origin/{target}, checks the result and lands it. The issue shows `in_review` until then."
            ),
            None => check.filter(|_| !self.spec.is_throwaway).map(|_| {
                format!(
                    "{folder} is this issue's own folder. When you mark the issue done and end your turn, Holdco \
                     checks it. The issue shows `in_review` until then."
                )
            })?,
        };
        let check = check.map(|command| format!("The check is:\n```sh\n{command}\n```"));
        let parts: Vec<_> = [how].into_iter().chain(check).chain(self.warnings.iter().cloned()).collect();
        Some(format!("## Your workspace\n{}", parts.join("\n")))
    }

    /// What the run leaves. A copy is removed, and gives nothing.
    pub async fn finish(mut self) -> Result<Delivery> {
        let Some(checkout) = &self.spec.checkout else {
            let changed = folder::fingerprint(&self.folder).await?.to_string() != self.state_at_start;
            // Most issues that are not about code leave nothing, and then nothing is left of them.
            if self.spec.check.is_none() {
                fs::remove_dir(self.folder.join(".holdco")).await.ok();
                fs::remove_dir(&self.folder).await.ok();
            }
            return Ok((Taken { changed, has_work: true, ..Taken::default() }, None));
        };
        if self.spec.is_throwaway {
            fs::remove_file(Ledger::path(&self.folder)).await?;
            remove_folder(self.folder).await?;
            return Ok((Taken::default(), None));
        }
        let seen = self.look(checkout, true).await;
        let changed = state_in(&seen) != self.state_at_start;
        match seen.and_then(|seen| Ok((seen, self.shell.pack()?))) {
            Ok(((snapshot, has_work), pack)) => {
                self.ledger.seen.push(state_of(&snapshot));
                self.ledger.base = Some(snapshot.base.clone());
                self.ledger.write(&self.folder).await?;
                Ok((Taken { changed, snapshot: Some(snapshot), has_work, fault: None }, pack))
            }
            Err(error) => Ok((Taken { changed, fault: Some(error.message), ..Taken::default() }, None)),
        }
    }

    async fn reserve(machine: &'a Machine, spec: Spec) -> Result<Self> {
        let folder = spec.folder(&machine.data_dir);
        let turn = machine.turns.take(&folder).await;
        if spec.is_throwaway && spec.checkout.is_some() {
            remove_folder(folder.clone()).await?;
        }
        Ok(Self {
            shell: Shell::new(machine, spec.place, &folder)?,
            ledger: Ledger::read(&folder).await?,
            state_at_start: String::new(),
            warnings: Vec::new(),
            _turn: turn,
            folder,
            spec,
        })
    }

    async fn check_out(&mut self, checkout: &Checkout) -> Result<()> {
        let last = checkout.last.as_ref().map(state_of);
        // Otherwise the tree is new, was left half made, or has been worked on elsewhere since.
        let is_current = self.ledger.run_id.is_some() && last.as_ref().is_none_or(|it| self.ledger.seen.contains(it));
        let (tip, work) = (checkout.tip.as_str(), checkout.work());
        let start_base = work.map_or(tip, |work| &work.base);
        let base = self.ledger.base.clone().unwrap_or_else(|| start_base.to_owned());
        let seen = self.ledger.seen.join(" ");
        let values = [
            ("RESTORE", if is_current { "" } else { "yes" }),
            ("CATCH_UP", if checkout.catches_up { "yes" } else { "" }),
            ("START", work.map_or(tip, |work| &work.commit)),
            ("START_HEAD", work.map_or(tip, |work| &work.head)),
            ("START_BASE", start_base),
            ("BASE", &base),
            ("SEEN", &seen),
            ("SPENT", last.as_deref().filter(|_| work.is_none()).unwrap_or_default()),
        ];
        let had_run = self.ledger.run_id.take().is_some();
        if had_run {
            self.ledger.write(&self.folder).await?;
        }
        let report = self.shell.script(PREPARE, checkout, &values).await;
        // The script leaves what it fails on as it was, unlike one that is killed.
        if report.is_ok() || is_current {
            self.ledger.run_id = Some(self.spec.run_id);
            self.ledger.seen = Vec::from_iter(last.clone());
            let found = report.as_ref().ok().and_then(|report| report.ids::<1>("base"));
            self.ledger.base = Some(found.map_or_else(|| base.clone(), |[found]| found));
            self.ledger.write(&self.folder).await?;
        }
        match report {
            Ok(report) => self.note(&report, &checkout.target),
            // Only the agent can mend what it has done to its tree.
            Err(error) if is_current => self.warnings.push(format!("Holdco cannot read the tree. {error}")),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn note(&mut self, report: &Report, target: &str) {
        if report.get("unfinished").is_some() {
            self.warnings.push("A rebase or merge is unfinished there. Finish it or abort it first.".into());
        }
        if report.get("behind").is_some() {
            self.warnings.push(format!(
                "origin/{target} has moved on and conflicts with your work, so the tree lacks what has landed since. \
                 First commit, run `git rebase origin/{target}` and resolve the conflicts."
            ));
        }
    }

    async fn set_up(&mut self, setup: String, variables: &Variables, output: &Output) -> Result<()> {
        self.list_files("before").await?;
        let mut variables = variables.clone();
        variables.extend(self.variables().into_iter().map(|(name, value)| (name.to_owned(), value)));
        let ran = self.shell.command(&setup, &variables, self.spec.time_limit).await?;
        self.list_files("after").await?;
        let Some(failure) = ran.failure else {
            self.ledger.setup = Some(setup);
            return self.ledger.write(&self.folder).await;
        };
        let output = output.mask(&ran.output);
        let output = &output[output.ceil_char_boundary(output.len().saturating_sub(MOST_QUOTED_BYTES))..];
        let problem = format!("The project's set-up command {failure}.\n{}", output.trim_end());
        // The issue's own changes may be the cause, and then only its agent can mend it.
        match self.spec.checkout.as_ref().is_some_and(|checkout| checkout.has_work) {
            true => self.warnings.push(problem),
            false => return Err(git::failure(problem)),
        }
        Ok(())
    }

    async fn list_files(&self, moment: &str) -> Result<()> {
        match &self.spec.checkout {
            Some(checkout) => self.shell.script(SET_UP, checkout, &[("MOMENT", moment)]).await.map(drop),
            None => Ok(()),
        }
    }

    /// The tree's snapshot, and whether it holds changes.
    async fn look(&self, checkout: &Checkout, packs: bool) -> Result<(TreeSnapshot, bool)> {
        let stored = checkout.work().map(state_of).unwrap_or_default();
        let base = self.ledger.base.as_ref().unwrap_or(&checkout.tip);
        let values = [("BASE", base.as_str()), ("STORED", &stored), ("PACK", if packs { "yes" } else { "" })];
        let report = self.shell.script(TAKE, checkout, &values).await?;
        let fault = || Error::conflict("unusable", report.get("fault").unwrap_or("git gave no answer."));
        let [base, head, tree, commit] = report.ids("snapshot").ok_or_else(fault)?;
        Ok((TreeSnapshot { base, head, tree, commit }, report.get("work").is_some()))
    }
}

fn state_in(seen: &Result<(TreeSnapshot, bool)>) -> String {
    seen.as_ref().map_or_else(|error| error.message.clone(), |(snapshot, _)| state_of(snapshot))
}
