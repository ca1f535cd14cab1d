use std::sync::Arc;

use super::prelude::*;
use crate::{
    app::App,
    domain::{
        runners::{leases, sessions},
        workspaces::trees,
    },
    heartbeat::remote,
    http::{
        binary::{self, IncomingPack, OutgoingPack},
        body,
        call::Call,
    },
    machine::{protocol::*, workspace::MOST_PACK_BYTES},
    store::{Actor, Tx},
};

routes! { "Runner protocol":
    /// Trade a join token for the runner's own
    POST "/runner/join" Runner => join_as_runner;
    /// Begin a session, or bring the runner's offer up to date
    POST "/runner/hello" Runner => greet_as_runner;
    /// Wait for runs to start or to stop
    ///
    /// It is also the runner's sign of life, which renews its leases.
    POST "/runner/poll" Runner => poll_as_runner;
    /// End the session
    POST "/runner/leave" Runner => leave_as_runner;
    /// Get all that a run needs, with its token and secrets
    POST "/runner/runs/{runId}/claim" Runner => claim_as_runner;
    /// Add to a run's transcript and usage
    POST "/runner/runs/{runId}/messages" Runner => report_as_runner;
    /// Get commits of a run's repository, as a git pack
    POST "/runner/runs/{runId}/commits" Runner => fetch_as_runner;
    /// Deliver what a run left in its working tree, as a git pack
    POST "/runner/runs/{runId}/work" Runner => deliver_as_runner;
    /// Ask which of the runner's working trees may be removed
    POST "/runner/spent-trees" Runner => tidy_as_runner;
    /// Deliver a run's result
    POST "/runner/runs/{runId}/result" Runner => finish_as_runner;
    /// Get the files of one of a run's skills
    GET "/runner/runs/{runId}/skills/{key}" Runner => get_skill_as_runner;
}

/// A runner that calls with its own token, or if `MAY_BE_UNJOINED`, with its join token.
struct Calling<const MAY_BE_UNJOINED: bool = false> {
    app: Arc<App>,
    runner: runner::Model,
}

impl<const MAY_BE_UNJOINED: bool> Input for Calling<MAY_BE_UNJOINED> {
    async fn take(call: &mut Call) -> Result<Self> {
        let runner = call.pass()?.runner().ok_or_else(sessions::unknown)?.clone();
        if !MAY_BE_UNJOINED {
            sessions::require_joined(&runner)?;
        }
        Ok(Self { app: call.site.app.clone(), runner })
    }
}

impl<const MAY_BE_UNJOINED: bool> Calling<MAY_BE_UNJOINED> {
    async fn write<T: Send + 'static>(
        self,
        operation: impl AsyncFnOnce(&mut Tx, runner::Model) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Self { app, runner } = self;
        app.store.write(Actor::System, runner.company_id, async move |tx| operation(tx, runner).await).await
    }
}

async fn join_as_runner(calling: Calling<true>, Body(join): Body<RunnerJoin>) -> Result<Json<Done>> {
    calling.write(async move |tx, runner| sessions::join(tx, &runner, &join.token).await).await.map(|()| DONE)
}

async fn greet_as_runner(calling: Calling, Body(hello): Body<RunnerHello>) -> Result<Json<RunnerWelcome>> {
    calling.write(async move |tx, runner| sessions::greet(tx, &runner, hello).await).await.map(Json)
}

async fn poll_as_runner(calling: Calling, Body(poll): Body<RunnerPoll>) -> Result<Json<RunnerOrders>> {
    remote::orders(&calling.app, &calling.runner, &poll).await.map(Json)
}

async fn leave_as_runner(calling: Calling, Body(leave): Body<RunnerLeave>) -> Result<Json<Done>> {
    calling.write(async move |tx, runner| sessions::leave(tx, &runner, leave.session).await).await.map(|()| DONE)
}

async fn claim_as_runner(
    calling: Calling,
    Path(run): Path<RunId>,
    Body(claim): Body<RunnerClaim>,
) -> Result<Json<RunnerAssignment>> {
    Ok(Json(RunnerAssignment { assignment: remote::hand_out(calling.app, calling.runner, run, claim.url).await? }))
}

async fn report_as_runner(
    calling: Calling,
    Path(run): Path<RunId>,
    Body(batch): Body<RunnerBatch>,
) -> Result<Json<Done>> {
    remote::take_in(&calling.app, &calling.runner, run, batch).await.map(|()| DONE)
}

async fn fetch_as_runner(
    calling: Calling,
    Path(run): Path<RunId>,
    Body(commits): Body<RunnerCommits>,
) -> Result<OutgoingPack> {
    remote::export(calling.app, calling.runner, run, commits).await.map(OutgoingPack)
}

async fn deliver_as_runner(
    Calling { app, runner }: Calling,
    Path(run): Path<RunId>,
    Query(work): Query<RunnerWork>,
    IncomingPack(body): IncomingPack,
) -> Result<Json<Done>> {
    leases::require(app.db(), runner.id, run).await?;
    let taken = parse_strictly("taken", &body::parse(work.taken.as_bytes())?.into())?;
    let pack = binary::spool(&app.settings().data_dir, body, "An issue's work", MOST_PACK_BYTES).await?;
    let pack = (pack.metadata()?.len() > 0).then_some(pack);
    remote::keep_work(app, runner, run, (taken, pack)).await.map(|()| DONE)
}

async fn tidy_as_runner(calling: Calling, Body(mut trees): Body<RunnerTrees>) -> Result<Json<RunnerSpentTrees>> {
    trees.places.retain(|place| place.company_id == calling.runner.company_id);
    if trees.places.len() > MOST_TREES {
        return Err(Error::invalid("places", format!("may list at most {MOST_TREES}")));
    }
    Ok(Json(RunnerSpentTrees { spent: trees::spent(calling.app.db(), trees.places).await? }))
}

async fn finish_as_runner(
    calling: Calling,
    Path(run): Path<RunId>,
    Body(result): Body<RunnerResult>,
) -> Result<Json<Done>> {
    remote::finish(&calling.app, &calling.runner, run, result).await.map(|()| DONE)
}

async fn get_skill_as_runner(
    calling: Calling,
    Path(run): Path<RunId>,
    Path(name): Path<String>,
) -> Result<Json<RunnerSkill>> {
    remote::skill(&calling.app, &calling.runner, run, &name).await.map(Json)
}
