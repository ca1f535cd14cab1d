//! The server's side of a run on a runner. All its state is in rows, so any server can answer any request.

use std::{fs::File, sync::Arc, time::Duration};

use base64::prelude::{BASE64_STANDARD, Engine};
use holdco_adapters::FailureKind;
use holdco_entities::{RunId, RunStatus, agent, issue, run, runner, runner_lease};

use super::{assigning, driver::report_of, transcript};
use crate::{
    app::App,
    domain::{
        runners::{leases, placement::Fleet, presence, sessions},
        runs::{Report, Suspects},
        skills,
        workspaces::{self, trees},
    },
    error::{Error, ErrorKind, Result},
    git,
    machine::{
        Assignment, Finished,
        protocol::{self, LeaseTime, RunnerBatch, RunnerCommits, RunnerOrders, RunnerPoll, RunnerResult, RunnerSkill},
        workspace::{Delivery, Mirror},
    },
    store::{Actor, Tx},
};

/// How often an open poll looks at the clock.
const TICK: Duration = Duration::from_secs(1);

const MOST_COMMITS: usize = 8;

/// Answers as soon as there is something to do, and with nothing when the poll has lasted long enough.
pub async fn orders(app: &App, runner: &runner::Model, poll: &RunnerPoll) -> Result<RunnerOrders> {
    if app.stopping.is_cancelled() {
        return Err(Error::unavailable("the server is stopping"));
    }
    let db = app.db();
    sessions::require_protocol(poll.protocol)?;
    sessions::require_session(runner, poll.session)?;
    app.runners.note(db, runner);
    let lease_seconds = poll.lease_seconds.min(app.settings().runner_lease_seconds);
    let (bell, time) = (app.runners.bell(runner.id), LeaseTime::of_seconds(lease_seconds));
    let (end, began) = (db.now() + time.poll(), std::time::Instant::now());
    loop {
        // Made before the rows are read, so that no ring falls between the two.
        let rung = bell.notified();
        let orders = due(app, runner, poll).await?;
        if !orders.start.is_empty() || !orders.stop.is_empty() {
            return Ok(orders);
        }
        let waiting = async {
            while db.now() < end && began.elapsed() < time.poll() {
                tokio::time::sleep(TICK.min(time.poll())).await;
            }
        };
        tokio::select! {
            () = rung => sessions::require_session(&sessions::confirm(db, runner).await?, poll.session)?,
            () = waiting => return Ok(orders),
            () = app.stopping.cancelled() => return Ok(orders),
        }
    }
}

/// Where the rows and the runner's own list differ. A run is offered for as long as the runner does not list it.
async fn due(app: &App, runner: &runner::Model, poll: &RunnerPoll) -> Result<RunnerOrders> {
    let db = app.db();
    let held = db.all(leases::of(runner)).await?;
    let mut live: Vec<run::Model> =
        db.get_many(runner.company_id, held.iter().map(|lease| lease.run_id).collect()).await?;
    live.retain(|run| run.status == RunStatus::Running);
    let stop = poll.running.iter().copied().filter(|id| live.iter().all(|run| run.id != *id)).collect();
    let mut start = Vec::new();
    let is_listed = |id| poll.running.contains(id) || poll.ending.contains(id);
    for lease in held.iter().filter(|lease| !is_listed(&lease.run_id)) {
        match (lease.is_confirmed, live.iter().find(|run| run.id == lease.run_id)) {
            (false, Some(run)) => start.push(run.id),
            (false, None) => {
                with_lease(app, lease, async |tx, lease| leases::settle(tx, &lease, Report::default()).await).await?
            }
            // A younger one may be missing only because this poll was held up on its way.
            (true, _) if db.now() > lease.created_at + presence::lease_time(db).to_confirm() => {
                let why = "The runner no longer has the run.";
                with_lease(app, lease, async move |tx, lease| leases::lose(tx, &lease, why).await).await?;
            }
            (true, _) => {}
        }
    }
    Ok(RunnerOrders { start, stop, lease_seconds: app.settings().runner_lease_seconds })
}

/// It may have to fetch a repository first, so it is a request of its own and holds up no poll.
pub async fn hand_out(app: Arc<App>, runner: runner::Model, id: RunId, url: String) -> Result<Assignment> {
    let assigning = async move {
        let (lease, run) = held(&app, &runner, id).await?;
        if run.status != RunStatus::Running {
            return Err(leases::lost());
        }
        let token = app.db().vault().unseal(&lease.sealed_token)?;
        match Box::pin(assigning::assign(&app, &run, token, &url)).await {
            Ok(assigned) => Ok(assigned.assignment),
            Err(error) if error.kind == ErrorKind::Unavailable => Err(error),
            Err(error) => {
                let report = report_of(Finished::unstarted(&error), Default::default(), Suspects::default());
                with_lease(&app, &lease, async move |tx, lease| leases::settle(tx, &lease, report).await).await?;
                Err(leases::lost())
            }
        }
    };
    to_the_end(assigning).await
}

/// Stores a piece of the transcript and books its usage, once however often it arrives.
pub async fn take_in(app: &App, runner: &runner::Model, id: RunId, batch: RunnerBatch) -> Result<()> {
    let (lease, run) = held(app, runner, id).await?;
    let placed = || (i64::from(batch.after) + 1..).zip(&batch.entries);
    let unbooked =
        placed().filter(|(place, entry)| *place > lease.booked_messages && protocol::is_booked(&entry.message));
    let unbooked: Vec<_> = unbooked.map(|(place, entry)| (place, entry.message.clone())).collect();
    // Money comes first, so that a budget holds even while the transcript cannot be stored.
    if !lease.is_confirmed || !unbooked.is_empty() {
        with_lease(app, &lease, async move |tx, lease| leases::book(tx, lease.runner_id, id, unbooked).await).await?;
    }
    let mut log = app.store.run_logs.open(&run).await?;
    let known = log.seq().saturating_sub(batch.after.into()) as usize;
    for entry in batch.entries.into_iter().skip(known) {
        log.append(entry.at, entry.message).await?;
    }
    transcript::flush(app, &run, &mut log).await
}

/// A pack from the repository of the run's project. Another server may have handed the run out.
pub async fn export(app: Arc<App>, runner: runner::Model, id: RunId, commits: RunnerCommits) -> Result<File> {
    to_the_end(async move {
        let (db, (_, run)) = (app.db(), held(&app, &runner, id).await?);
        let [wanted, present] =
            [&commits.wanted, &commits.present].map(|ids| ids.iter().map(String::as_str).collect::<Vec<_>>());
        if wanted.len() + present.len() > MOST_COMMITS || !wanted.iter().chain(&present).all(|id| git::is_object_id(id))
        {
            return Err(Error::invalid(
                "wanted",
                format!("and `present` must list at most {MOST_COMMITS} commits by id"),
            ));
        }
        let none = || Error::not_found("repository of run", id);
        let issue: issue::Model = db.get(run.company_id, run.issue_id.ok_or_else(none)?).await?;
        let workspace = workspaces::of_issue(db, &issue).await?.ok_or_else(none)?;
        let mirror = Mirror::open(&app.machine, workspace.company_id, workspace.project_id).await?;
        for commit in &wanted {
            if !mirror.has(commit).await? {
                trees::fetch(&app, &workspace).await?;
                if let Some(tree) = trees::of_issue(db, &issue).await? {
                    trees::supply(&app, &tree).await?;
                }
            }
        }
        mirror.export(&wanted, &present).await
    })
    .await
}

pub async fn keep_work(app: Arc<App>, runner: runner::Model, id: RunId, delivery: Delivery) -> Result<()> {
    to_the_end(async move { trees::keep(&app, &held(&app, &runner, id).await?.1, delivery, Some(runner.id)).await })
        .await
}

pub async fn finish(app: &App, runner: &runner::Model, id: RunId, result: RunnerResult) -> Result<()> {
    let (db, company) = (app.db(), runner.company_id);
    let lease = match leases::require(db, runner.id, id).await {
        Err(error) if error.is_refusal() && has_taken_result(app, runner, id).await? => return Ok(()),
        lease => lease?,
    };
    let RunnerResult { mut finished, heard } = result;
    let mut suspects = Suspects { account: lease.account.clone(), cli_fault: None };
    match &mut finished.outcome.failure {
        Some(failure) if failure.kind == FailureKind::Stopped => {
            failure.message = format!("The runner {} was restarted, or could not reach the server.", runner.name);
        }
        Some(failure) if failure.kind.may_be_of_unusable_cli() => {
            let run: run::Model = db.get(company, id).await?;
            let agent: agent::Model = db.get(company, run.agent_id).await?;
            suspects.cli_fault = Fleet::load(db, company).await?.fault_of(runner.id, &agent, run.on_fallback);
        }
        _ => {}
    }
    let report = report_of(finished, heard, suspects);
    with_lease(app, &lease, async move |tx, lease| leases::settle(tx, &lease, report).await).await?;
    app.merge_due.notify_one();
    Ok(())
}

async fn has_taken_result(app: &App, runner: &runner::Model, id: RunId) -> Result<bool> {
    let run = app.db().find::<run::Model>(id).await?.filter(|run| run.runner_id == Some(runner.id));
    Ok(run.is_some_and(|run| !matches!(run.error_code.as_deref(), Some(leases::LOST | leases::STOPPED))))
}

/// One of the skills of a run that the runner holds.
pub async fn skill(app: &App, runner: &runner::Model, id: RunId, name: &str) -> Result<RunnerSkill> {
    let (db, company) = (app.db(), runner.company_id);
    let agent: agent::Model = db.get(company, held(app, runner, id).await?.1.agent_id).await?;
    if !agent.skills.iter().any(|own| own == name) {
        return Err(Error::not_found("skill of this run", name));
    }
    let files = skills::files(db, company, &skills::get(db, company, name).await?).await?;
    Ok(RunnerSkill { files: files.into_iter().map(|(path, bytes)| (path, BASE64_STANDARD.encode(bytes))).collect() })
}

async fn held(app: &App, runner: &runner::Model, id: RunId) -> Result<(runner_lease::Model, run::Model)> {
    Ok((leases::require(app.db(), runner.id, id).await?, app.db().get(runner.company_id, id).await?))
}

/// Goes on if the runner hangs up, so that its next try does not have to start a long fetch again.
async fn to_the_end<T: 'static>(work: impl Future<Output = Result<T>> + 'static) -> Result<T> {
    tokio::task::spawn_local(Box::pin(work)).await?
}

/// A write that happens only if the lease still holds.
async fn with_lease(
    app: &App,
    lease: &runner_lease::Model,
    operation: impl AsyncFnOnce(&mut Tx, runner_lease::Model) -> Result<()> + Send + 'static,
) -> Result<()> {
    let (runner, run) = (lease.runner_id, lease.run_id);
    let fenced = async move |tx: &mut Tx| {
        let lease = leases::require(tx, runner, run).await?;
        operation(tx, lease).await
    };
    app.store.write(Actor::System, lease.company_id, fenced).await
}
