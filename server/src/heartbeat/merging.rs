//! Takes one claimed merge as far as it can go: rebase, check, land. It may start again from any point after a crash.

use std::time::Duration;

use holdco_adapters::Secrets;
use holdco_entities::{MergePolicy, MergeStatus::*, Object, Stored, issue, merge, working_tree, workspace};
use sea_orm::{ColumnTrait, QueryFilter};

use super::log_failure;
use crate::{
    app::App,
    data_dir::remove_folder,
    domain::{
        gateway,
        merges::{self, outcomes, queue},
        runs::briefing,
        workspaces::{self, trees, upstream::Upstream},
    },
    error::{Error, Result},
    git,
    machine::workspace::{
        Mirror, Spec,
        candidate::{Bench, Rebased},
    },
    store::{Actor, Lease, Tx},
};

const WITHDRAWAL_POLL: Duration = Duration::from_secs(1);
const SUPERSEDED: &str = "merge_superseded";

pub struct Merging<'a> {
    app: &'a App,
    lease: Lease,
    /// The merge as this task has it. Its status is the stored one, and the rest is saved with the next step.
    merge: merge::Model,
}

/// What the rebase and the check came to.
enum Finding {
    Passed,
    Empty,
    Failed { status: holdco_entities::MergeStatus, problem: String, output: Option<String> },
}

impl<'a> Merging<'a> {
    pub fn new(app: &'a App, lease: Lease, merge: merge::Model) -> Self {
        Self { app, lease, merge }
    }

    pub async fn advance(mut self) -> Result<()> {
        let outcome = match Box::pin(self.attempt()).await {
            Err(error) if error.code != SUPERSEDED => {
                tracing::warn!(%error, "the merge is postponed");
                self.step(async move |tx, before, after| queue::postpone(tx, before, after, error.message).await).await
            }
            outcome => outcome,
        };
        outcome.or_else(|error| if error.code == SUPERSEDED { Ok(()) } else { Err(error) })
    }

    async fn attempt(&mut self) -> Result<()> {
        let (app, db) = (self.app, self.app.db());
        let issue: issue::Model = db.get(self.merge.company_id, self.merge.issue_id).await?;
        let workspace =
            workspaces::of_issue(db, &issue).await?.ok_or_else(|| Error::internal("it has no workspace"))?;
        let tip = self.interruptibly(trees::fetch(app, &workspace)).await?;
        if self.has_arrived(&workspace, &issue, tip.as_deref()).await? {
            return self.succeed(&workspace).await;
        }
        if self.merge.status == Landing {
            let back = async |tx: &mut Tx, before: &merge::Model, after| {
                queue::change(tx, before, merge::Model { status: Checking, not_before: None, ..after }).await
            };
            self.merge = self.step(back).await?;
        }
        let tree = self.tree(&workspace, &issue, tip.as_deref()).await?;
        self.merge.agent_id = tree.agent_id;
        match self.examine(&workspace, &issue, &tree, tip.as_deref()).await? {
            Finding::Passed => self.land(&workspace, &issue).await,
            Finding::Empty => self.finish(Empty).await,
            Finding::Failed { status, problem, output } => {
                self.step(async move |tx, before, after| {
                    let after = merge::Model { status, problem: Some(problem), ..after };
                    outcomes::fail(tx, before, after, output.as_deref()).await
                })
                .await
            }
        }
    }

    /// The issue's tree, with what a run that died left in it, or a person who handed it in.
    async fn tree(
        &self,
        workspace: &workspace::Model,
        issue: &issue::Model,
        tip: Option<&str>,
    ) -> Result<working_tree::Model> {
        let load =
            async || trees::of_issue(self.app.db(), issue).await?.ok_or_else(|| Error::internal("it has no tree"));
        let tree = load().await?;
        if !tree.is_open && (self.merge.run_id.is_some() || self.merge.head_commit.is_some()) {
            return Ok(tree);
        }
        trees::take_again(self.app, workspace, issue, &tree, tip).await?;
        load().await
    }

    async fn examine(
        &mut self,
        workspace: &workspace::Model,
        issue: &issue::Model,
        tree: &working_tree::Model,
        tip: Option<&str>,
    ) -> Result<Finding> {
        let app = self.app;
        let lost = (tree.is_open && tip.is_some()).then_some("Its last run ended before its changes were taken.");
        if let Some(fault) = lost.or(tree.fault.as_deref()) {
            let problem = format!("Holdco cannot take it from the working tree. {fault}");
            return Ok(Finding::Failed { status: Unusable, problem, output: None });
        }
        let mut has_passed = self.merge.passed_under == Some(workspace.updated_at);
        if tip.is_some() {
            let (mirror, result) = (trees::supply(app, tree).await?, self.merge.result_commit.as_deref());
            has_passed = has_passed
                && self.merge.base_commit.as_deref() == tip
                && mirror.has(result.unwrap_or_default()).await?;
        }
        if has_passed {
            return Ok(Finding::Passed);
        }
        self.merge.head_commit = tree.snapshot.as_ref().filter(|_| tree.has_work).map(|work| work.commit.clone());
        (self.merge.base_commit, self.merge.result_commit, self.merge.passed_under) = (tip.map(Into::into), None, None);

        let spec = trees::spec_of(app.db(), workspace, issue, tree, tip).await?;
        let scratch = app.settings().data_dir.scratch().join(uuid::Uuid::new_v4().to_string());
        let finding = self.rebase_and_check(&Bench { machine: &app.machine, spec: &spec, scratch: &scratch }).await;
        log_failure("remove a merge's folder", remove_folder(scratch).await);
        self.merge.passed_under = matches!(finding, Ok(Finding::Passed)).then_some(workspace.updated_at);
        finding
    }

    async fn rebase_and_check(&mut self, bench: &Bench<'_>) -> Result<Finding> {
        let (db, Spec { place, checkout, .. }) = (self.app.db(), bench.spec);
        if let Some(checkout) = checkout {
            match self.interruptibly(bench.rebase(&self.mirror().await?, checkout)).await? {
                Rebased::Clean(result) => self.merge.result_commit = Some(result),
                Rebased::Empty => return Ok(Finding::Empty),
                Rebased::Conflict(paths) => {
                    self.merge.conflicts = Stored(paths);
                    let problem = format!("It conflicts with {}.", checkout.target);
                    return Ok(Finding::Failed { status: Conflict, problem, output: None });
                }
            }
        }
        let mut variables = briefing::variables(db, place.company_id, Some(place.project_id), &Object::new()).await?;
        // The check runs an agent's code, which must not get a key that its budget does not cover.
        gateway::keys::withhold(&mut variables.values);
        let checking = bench.check(self.merge.result_commit.as_deref(), &variables.values);
        let Some(ran) = self.interruptibly(checking).await? else { return Ok(Finding::Passed) };
        self.merge.check_millis = ran.duration.as_millis().try_into().ok();
        let output = Secrets::new(&variables.sensitive).mask(&ran.output);
        let kept = output.clone();
        self.step(async move |tx, before, _| queue::keep_output(tx, before.id, kept).await).await?;
        Ok(match ran.failure {
            Some(problem) => Finding::Failed { status: CheckFailed, problem, output: Some(output) },
            None => Finding::Passed,
        })
    }

    async fn land(&mut self, workspace: &workspace::Model, issue: &issue::Model) -> Result<()> {
        let (app, settings) = (self.app, workspace.clone());
        self.merge = self.step(async move |tx, before, after| queue::pass(tx, before, after, &settings).await).await?;
        if self.merge.status != Landing {
            return Ok(());
        }
        let Some(result) = &self.merge.result_commit else { return self.succeed(workspace).await };
        // A stop of the server does not wait for a push that hangs. The next start finds out what became of it.
        // But a git that is killed in a checkout leaves it locked and half updated, and there no hook can hang.
        let pushing = self.push(workspace, issue, result);
        let is_checkout =
            matches!(Upstream::of(app.db(), workspace)?, Upstream::Local(path) if path.join(".git").exists());
        let pushed = if is_checkout { pushing.await } else { self.interruptibly(pushing).await };
        let Err(refusal) = pushed else { return self.succeed(workspace).await };

        // A push can fail after it has taken effect.
        let tip = self.interruptibly(trees::fetch(app, workspace)).await?;
        if self.has_arrived(workspace, issue, tip.as_deref()).await? {
            return self.succeed(workspace).await;
        }
        let has_moved = tip != self.merge.base_commit;
        self.step(async move |tx, before, after| match has_moved {
            true => queue::start_over(tx, before, after).await,
            false => queue::postpone(tx, before, merge::Model { status: Queued, ..after }, refusal.message).await,
        })
        .await
    }

    async fn push(&self, workspace: &workspace::Model, issue: &issue::Model, result: &str) -> Result<()> {
        let (db, mirror) = (self.app.db(), self.mirror().await?);
        let upstream = Upstream::of(db, workspace)?;
        if workspace.merge_policy != MergePolicy::PushBranch {
            let target = workspace.repo_ref.as_deref().unwrap_or_default();
            return upstream.advance(&mirror, target, self.merge.base_commit.as_deref(), result).await;
        }
        let branch = trees::branch_of(issue);
        let found = upstream.tip_of(&mirror, &branch).await?;
        if let Some(found) = &found
            && !db.exists(merges::of_issue(issue).filter(merge::Column::ResultCommit.eq(found))).await?
        {
            let problem = format!("{branch} has commits that Holdco did not push. Merge it or delete it first.");
            return Err(git::failure(problem));
        }
        upstream.advance(&mirror, &branch, found.as_deref(), result).await
    }

    /// Whether an earlier push of the result took effect.
    async fn has_arrived(&self, workspace: &workspace::Model, issue: &issue::Model, tip: Option<&str>) -> Result<bool> {
        let passed = self.merge.result_commit.as_deref().filter(|_| self.merge.passed_under.is_some());
        let Some((result, tip)) = passed.zip(tip) else { return Ok(false) };
        let mirror = self.mirror().await?;
        if workspace.merge_policy != MergePolicy::PushBranch {
            return mirror.contains(tip, result).await;
        }
        let (upstream, branch) = (Upstream::of(self.app.db(), workspace)?, trees::branch_of(issue));
        Ok(self.interruptibly(upstream.tip_of(&mirror, &branch)).await?.as_deref() == Some(result))
    }

    async fn succeed(&self, workspace: &workspace::Model) -> Result<()> {
        let status = match workspace.merge_policy {
            _ if workspace.repo_ref.is_none() => Checked,
            MergePolicy::PushBranch => Pushed,
            MergePolicy::Land | MergePolicy::Approve => Landed,
        };
        self.finish(status).await
    }

    async fn finish(&self, status: holdco_entities::MergeStatus) -> Result<()> {
        let finishing = async move |tx: &mut Tx, before: &merge::Model, after| {
            outcomes::succeed(tx, before, merge::Model { status, ..after }).await
        };
        let unused = self.step(finishing).await?;
        self.app.store.discard_files(Vec::from_iter(unused)).await;
        tracing::info!(%status, "merge ended");
        Ok(())
    }

    /// Writes, given the stored merge and this task's, unless the merge has been withdrawn meanwhile.
    async fn step<T: Send + 'static>(
        &self,
        operation: impl AsyncFnOnce(&mut Tx, &merge::Model, merge::Model) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (known, lease) = (self.merge.clone(), self.lease.clone());
        let guarded = async move |tx: &mut Tx| {
            lease.confirm(tx).await?;
            let stored: merge::Model = tx.load(known.id).await?;
            if stored.status != known.status {
                return Err(superseded());
            }
            Box::pin(operation(tx, &stored, known)).await
        };
        self.app.store.write(Actor::System, self.merge.company_id, guarded).await
    }

    /// Gives `work` up, with its processes, when the server stops or is cut off, or the merge is withdrawn.
    async fn interruptibly<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let withdrawal = async {
            loop {
                tokio::time::sleep(WITHDRAWAL_POLL).await;
                let stored = self.app.db().find::<merge::Model>(self.merge.id).await;
                if stored.is_ok_and(|stored| stored.is_none_or(|stored| stored.status != self.merge.status)) {
                    return;
                }
            }
        };
        tokio::select! {
            biased;
            () = self.app.stopping.cancelled() => Err(superseded()),
            () = self.lease.lost.cancelled() => Err(superseded()),
            () = withdrawal => Err(superseded()),
            outcome = work => outcome,
        }
    }

    async fn mirror(&self) -> Result<Mirror<'a>> {
        Mirror::open(&self.app.machine, self.merge.company_id, self.merge.project_id).await
    }
}

fn superseded() -> Error {
    Error::conflict(SUPERSEDED, "The merge is no longer this task's.")
}
