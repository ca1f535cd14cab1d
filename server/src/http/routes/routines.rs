use actix_web::{HttpRequest, HttpResponse};
use holdco_entities::{routine_run::Model as RoutineRun, routine_trigger::Model as Trigger};

use super::prelude::*;
use crate::{
    domain::routines::{
        self, HistoryFilter, Routine, RoutineDetail, RoutineFields, RoutineRunDetail,
        firing::{self, MOST_PAYLOAD_BYTES, RoutineRunRequest},
        proposals,
        schedule::{PreviewStart, Schedule, ScheduleFields, SchedulePreview},
        triggers::{self, TriggerFields},
        webhooks::{self, Delivery, TriggerWithSecret},
    },
    http::call::Call,
    store::Actor,
};

routes! { "Routines":
    /// List a company's routines
    GET "/companies/{companyId}/routines" Member => list_routines;
    /// Create a routine
    /// An agent proposes one instead, at `/companies/{companyId}/routine-proposals`.
    POST "/companies/{companyId}/routines" Board => create_routine;
    /// Ask the board to approve a new routine
    POST "/companies/{companyId}/routine-proposals" Member => propose_routine;
    /// Get a routine with its triggers and latest runs
    GET "/routines/{routineId}" Member => get_routine;
    /// Change, pause, resume or archive a routine
    PATCH "/routines/{routineId}" Board => update_routine;
    /// Ask the board to approve a change to a routine
    POST "/routines/{routineId}/proposals" Member => propose_routine_change;
    /// Delete a routine with its triggers and history
    DELETE "/routines/{routineId}" Board => delete_routine;
    /// Fire a routine now
    POST "/routines/{routineId}/run" Board => run_routine;
    /// List a routine's firings and skipped slots, newest first
    GET "/routines/{routineId}/runs" Member => list_routine_runs;
    /// Get one firing with its payload
    GET "/routine-runs/{routineRunId}" Member => get_routine_run;
    /// List the next times of a cron expression
    GET "/schedule-preview" Member => preview_schedule;
    /// Add a schedule, a webhook or an API trigger to a routine
    POST "/routines/{routineId}/triggers" Board => create_trigger;
    /// Change, enable or disable a trigger
    PATCH "/routine-triggers/{triggerId}" Board => update_trigger;
    /// Delete a trigger
    DELETE "/routine-triggers/{triggerId}" Board => delete_trigger;
    /// Give a webhook a new secret; the old one stops working
    POST "/routine-triggers/{triggerId}/rotate-secret" Board => rotate_trigger_secret;
    /// Deliver up to 256 KiB of JSON to a routine's webhook
    /// It must prove the webhook's secret in the way that its `signingMode` names.
    /// A delivery that came before fires nothing, and gets status 200 with `deduplicated: true`.
    POST "/routine-triggers/public/{triggerId}/fire" Open => fire_webhook;
}

impl Addressed for routine::Model {}
impl Addressed for RoutineRun {}
impl Addressed for Trigger {}

/// A routine's fields as they were sent, for an approval to keep.
struct Proposal(Object);

impl Input for Proposal {
    async fn take(call: &mut Call) -> Result<Self> {
        let fields = call.body.clone();
        Body::<RoutineFields>::take(call).await.map(|_| Self(fields))
    }

    fn describe(operation: &mut Operation) {
        Body::<RoutineFields>::describe(operation);
    }
}

#[apply(filter)]
struct UrlToken {
    /// The secret, for the signing mode `none`.
    token: Option<String>,
}

impl Input for Delivery {
    // A signature is over the bytes as they were sent.
    const IS_UPLOAD: bool = true;

    async fn take(call: &mut Call) -> Result<Self> {
        let Query(UrlToken { token }) = Query::<UrlToken>::take(call).await?;
        let payload = call.take_payload()?;
        let body = payload.to_bytes_limited(MOST_PAYLOAD_BYTES).await.map_err(|_| firing::payload_too_large())?;
        let headers = call.request.headers().iter();
        let headers = headers.map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()));
        Ok(Self { headers: headers.collect(), token, body: body.map_err(|error| Error::invalid("body", error))? })
    }

    fn describe(operation: &mut Operation) {
        operation.query::<UrlToken>();
        operation.header("Idempotency-Key", "A delivery with a key that came before fires nothing.");
        operation.fields["requestBody"] = json!({ "content": { "application/json": { "schema": {} } } });
    }
}

struct NoContent;

impl Reply for NoContent {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        Ok(HttpResponse::NoContent().finish())
    }

    fn describe(operation: &mut Operation) {
        operation.fields["responses"]["204"] = json!({ "description": "Success" });
    }
}

async fn list_routines(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<Routine>> {
    let page = paging.oldest_first(caller.db(), routines::of(company)).await?;
    page.then(async |records| routines::show_all(caller.db(), company, records).await).await
}

async fn create_routine(
    creator: Creator,
    InCompany(company): InCompany,
    Body(fields): Body<RoutineFields>,
) -> Result<Created<RoutineDetail>> {
    creator
        .create(company, async |tx| {
            let routine = routines::create(tx, fields).await?;
            routines::detail(tx, routine).await
        })
        .await
}

async fn propose_routine(
    creator: Creator,
    InCompany(company): InCompany,
    Proposal(fields): Proposal,
) -> Result<Created<approval::Model>> {
    creator.create(company, async |tx| proposals::propose(tx, None, fields).await).await
}

async fn get_routine(caller: Caller, Found(routine): Found<routine::Model>) -> Result<Json<RoutineDetail>> {
    routines::detail(caller.db(), routine).await.map(Json)
}

async fn update_routine(
    caller: Caller,
    Found(routine): Found<routine::Model>,
    patch: Patch<RoutineFields>,
) -> Result<Json<RoutineDetail>> {
    let (id, company) = (routine.id, routine.company_id);
    let fields = patch.of(routines::detail(caller.db(), routine)).await?;
    let routine = caller.write(company, async move |tx| routines::update(tx, id, fields).await).await?;
    routines::detail(caller.db(), routine).await.map(Json)
}

async fn propose_routine_change(
    creator: Creator,
    Found(routine): Found<routine::Model>,
    Proposal(fields): Proposal,
) -> Result<Created<approval::Model>> {
    creator.create(routine.company_id, async move |tx| proposals::propose(tx, Some(routine.id), fields).await).await
}

async fn delete_routine(caller: Caller, Found(routine): Found<routine::Model>) -> Result<Json<routine::Model>> {
    caller.write(routine.company_id, async move |tx| routines::delete(tx, routine.id).await).await.map(Json)
}

async fn run_routine(
    creator: Creator,
    Found(routine): Found<routine::Model>,
    Body(request): Body<RoutineRunRequest>,
) -> Result<Created<RoutineRun, 202>> {
    creator.create(routine.company_id, async move |tx| firing::run_now(tx, routine.id, request).await).await
}

async fn list_routine_runs(
    caller: Caller,
    Found(routine): Found<routine::Model>,
    Query(filter): Query<HistoryFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<RoutineRun>> {
    routines::history(caller.db(), &routine, filter, paging).await
}

async fn get_routine_run(caller: Caller, Found(run): Found<RoutineRun>) -> Result<Json<RoutineRunDetail>> {
    routines::run_detail(caller.db(), run).await.map(Json)
}

async fn preview_schedule(
    caller: Caller,
    Query(schedule): Query<ScheduleFields>,
    Query(start): Query<PreviewStart>,
) -> Result<Json<SchedulePreview>> {
    Ok(Json(Schedule::given(&schedule)?.preview(start.after.unwrap_or(caller.db().now()))))
}

async fn create_trigger(
    creator: Creator,
    Found(routine): Found<routine::Model>,
    Body(fields): Body<TriggerFields>,
) -> Result<Created<TriggerWithSecret>> {
    let public_url = creator.caller.app.public_url().to_owned();
    creator
        .create(routine.company_id, async move |tx| {
            let trigger = triggers::create(tx, routine.id, fields).await?;
            webhooks::reveal(tx, &public_url, trigger)
        })
        .await
}

async fn update_trigger(
    caller: Caller,
    Found(trigger): Found<Trigger>,
    patch: Patch<TriggerFields>,
) -> Result<Json<Trigger>> {
    let fields = patch.of(async { Ok(&trigger) }).await?;
    caller.write(trigger.company_id, async move |tx| triggers::update(tx, trigger.id, fields).await).await.map(Json)
}

async fn delete_trigger(caller: Caller, Found(trigger): Found<Trigger>) -> Result<NoContent> {
    caller.write(trigger.company_id, async move |tx| triggers::delete(tx, trigger.id).await).await.map(|()| NoContent)
}

async fn rotate_trigger_secret(caller: Caller, Found(trigger): Found<Trigger>) -> Result<Json<TriggerWithSecret>> {
    let (id, company) = (trigger.id, trigger.company_id);
    let trigger = caller.write(company, async move |tx| triggers::rotate_secret(tx, id).await).await?;
    webhooks::reveal(caller.db(), caller.app.public_url(), trigger).map(Json)
}

async fn fire_webhook(
    visitor: Visitor,
    Path(id): Path<TriggerId>,
    delivery: Delivery,
) -> Result<Created<RoutineRun, 202>> {
    let app = &visitor.site.app;
    let trigger = webhooks::find(app.db(), id).await?;
    let company = trigger.company_id;
    let delivery = webhooks::authenticate(app.db(), trigger, &delivery)?;
    app.store.write(Actor::System, company, async move |tx| webhooks::receive(tx, delivery).await).await.map(Created)
}
