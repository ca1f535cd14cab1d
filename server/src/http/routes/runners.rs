use super::prelude::*;
use crate::domain::runners::{self, InvitedRunner, Runner, RunnerFields};

routes! { "Runners":
    /// List a company's runners
    GET "/companies/{companyId}/runners" Member => list_runners;
    /// Add a runner, and get the command that joins a machine as it
    POST "/companies/{companyId}/runners" Board => create_runner;
    /// Get a runner
    GET "/runners/{runnerId}" Member => get_runner;
    /// Rename a runner, or change its pools
    PATCH "/runners/{runnerId}" Board => update_runner;
    /// Revoke a runner's token, and get a new join token
    ///
    /// Its live runs are stopped, and start again when a runner can take them.
    POST "/runners/{runnerId}/join-token" Board => reinvite_runner;
    /// Remove a runner
    ///
    /// Agents that are bound to it wait until they are bound elsewhere.
    DELETE "/runners/{runnerId}" Board => delete_runner;
}

impl Parameter for RunnerId {
    const NAME: &'static str = "runnerId";
}

impl Addressed for runner::Model {}

async fn list_runners(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<Runner>> {
    runners::list(caller.db(), company, paging).await
}

async fn create_runner(
    creator: Creator,
    InCompany(company): InCompany,
    Body(fields): Body<RunnerFields>,
) -> Result<Created<InvitedRunner>> {
    let url = creator.caller.app.public_url().to_owned();
    creator.create(company, async move |tx| runners::create(tx, fields, &url).await).await
}

async fn get_runner(caller: Caller, Found(runner): Found<runner::Model>) -> Result<Json<Runner>> {
    runners::show(caller.db(), runner).await.map(Json)
}

async fn update_runner(
    caller: Caller,
    Found(runner): Found<runner::Model>,
    patch: Patch<RunnerFields>,
) -> Result<Json<Runner>> {
    let (company, id) = (runner.company_id, runner.id);
    let fields = patch.of(runners::show(caller.db(), runner)).await?;
    caller.write(company, async move |tx| runners::update(tx, id, fields).await).await.map(Json)
}

async fn reinvite_runner(caller: Caller, Found(runner): Found<runner::Model>) -> Result<Json<InvitedRunner>> {
    let url = caller.app.public_url().to_owned();
    caller.write(runner.company_id, async move |tx| runners::invite_again(tx, runner.id, &url).await).await.map(Json)
}

async fn delete_runner(caller: Caller, Found(runner): Found<runner::Model>) -> Result<Json<Done>> {
    caller.write(runner.company_id, async move |tx| runners::delete(tx, runner.id).await).await.map(|()| DONE)
}
