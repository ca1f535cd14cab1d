use holdco_entities::{delivery::Model as Delivery, destination::Model as Destination};

use super::prelude::*;
use crate::domain::notifications::{
    self, DestinationFields, DestinationWithSecret, deliveries, notice::Notice, sending,
};

routes! { "Notifications":
    /// List where a company's notifications go; URLs and passwords are never shown
    GET "/companies/{companyId}/destinations" Board => list_destinations;
    /// Add a destination for notifications
    ///
    /// `name` and `url` are required, and for email also `mailFrom` and `mailTo`. It gets what happens from now on.
    POST "/companies/{companyId}/destinations" Board => create_destination;
    /// List the events that a destination can choose
    GET "/notification-events" Board => list_notification_events;
    /// Read a destination
    GET "/destinations/{destinationId}" Board => get_destination;
    /// Change a destination; the messages that wait are kept
    PATCH "/destinations/{destinationId}" Board => update_destination;
    /// Delete a destination, with its history and the messages that wait
    DELETE "/destinations/{destinationId}" Board => delete_destination;
    /// Send a test message now, and tell how it went
    POST "/destinations/{destinationId}/test" Board => test_destination;
    /// Hold a destination's messages back
    POST "/destinations/{destinationId}/pause" Board => pause_destination;
    /// Send the messages that wait, without waiting for the next retry
    POST "/destinations/{destinationId}/resume" Board => resume_destination;
    /// Give up the message that is being retried, or all that wait
    POST "/destinations/{destinationId}/skip" Board => skip_deliveries;
    /// Give a webhook a new signing secret; the old one also signs for 24 hours
    POST "/destinations/{destinationId}/rotate-secret" Board => rotate_destination_secret;
    /// List a destination's latest 200 messages, newest first
    GET "/destinations/{destinationId}/deliveries" Board => list_deliveries;
}

impl Parameter for DestinationId {
    const NAME: &'static str = "destinationId";
}

impl Addressed for Destination {}

#[apply(input)]
struct Skipping {
    /// Gives up every message that waits.
    all: Option<bool>,
}

async fn list_destinations(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<Destination>> {
    paging.oldest_first(caller.db(), notifications::of(company)).await
}

async fn create_destination(
    creator: Creator,
    InCompany(company): InCompany,
    Body(fields): Body<DestinationFields>,
) -> Result<Created<DestinationWithSecret>> {
    creator.create(company, async |tx| notifications::create(tx, fields).await).await
}

async fn list_notification_events() -> Result<Vec<Action>> {
    Ok(notifications::choosable_events())
}

async fn get_destination(Found(destination): Found<Destination>) -> Result<Json<Destination>> {
    Ok(Json(destination))
}

async fn update_destination(
    caller: Caller,
    Found(found): Found<Destination>,
    patch: Patch<DestinationFields>,
) -> Result<Json<Destination>> {
    let fields = patch.of(async { Ok(&found) }).await?;
    caller.write(found.company_id, async move |tx| notifications::update(tx, found.id, fields).await).await.map(Json)
}

async fn delete_destination(caller: Caller, Found(found): Found<Destination>) -> Result<Json<Done>> {
    caller.write(found.company_id, async move |tx| notifications::delete(tx, found.id).await).await.map(|()| DONE)
}

async fn test_destination(caller: Caller, Found(found): Found<Destination>) -> Result<Json<Delivery>> {
    let notice = Notice::test(caller.db(), caller.app.public_url(), &found).await?;
    let failure = sending::send(caller.db(), &found, &notice).await.err();
    caller.write(found.company_id, async move |tx| deliveries::note(tx, &found, &notice, failure).await).await.map(Json)
}

async fn pause_destination(caller: Caller, Found(found): Found<Destination>) -> Result<Json<Destination>> {
    caller.write(found.company_id, async move |tx| notifications::pause(tx, found.id).await).await.map(Json)
}

async fn resume_destination(caller: Caller, Found(found): Found<Destination>) -> Result<Json<Destination>> {
    caller.write(found.company_id, async move |tx| notifications::resume(tx, found.id).await).await.map(Json)
}

async fn skip_deliveries(
    caller: Caller,
    Found(found): Found<Destination>,
    Body(skipping): Body<Skipping>,
) -> Result<Json<Destination>> {
    let all = skipping.all.unwrap_or(false);
    caller.write(found.company_id, async move |tx| deliveries::skip(tx, found.id, all).await).await.map(Json)
}

async fn rotate_destination_secret(
    caller: Caller,
    Found(found): Found<Destination>,
) -> Result<Json<DestinationWithSecret>> {
    caller.write(found.company_id, async move |tx| notifications::rotate_secret(tx, found.id).await).await.map(Json)
}

async fn list_deliveries(
    caller: Caller,
    Found(found): Found<Destination>,
    Query(paging): Query<Paging>,
) -> Result<Page<Delivery>> {
    paging.newest_first(caller.db(), deliveries::history(&found)).await
}
