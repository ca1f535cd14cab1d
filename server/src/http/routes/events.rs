use std::{ops::Range, time::Duration};

use actix_web::{HttpRequest, HttpResponse, Responder};
use actix_web_lab::sse::{Data, Event, Sse};
use futures_util::{FutureExt, StreamExt, stream::LocalBoxStream};
use tokio::{sync::broadcast::error::RecvError, time::Instant};

use super::prelude::*;
use crate::{
    app::App,
    domain::activity,
    http::{Access, auth},
    store::{Actor, FeedEvent},
};

const ROWS_PER_READ: u64 = 200;
pub(super) const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// Events that follow each other more closely go out together, since each write to a socket costs the same. The pause is
/// random, or all listeners would be served in one burst that holds up every request.
const PACE_MILLIS: Range<u64> = 30..70;
/// How stale the check of a listener's credential may be when it is sent an event.
pub(super) const TRUST: Duration = Duration::from_secs(1);

routes! { "Activity":
    /// Follow a company's changes as server-sent events
    ///
    /// An `activity` event has an Activity as its data and that row's `seq` as its id, with no gap and no repeat.
    /// A `run.output` event, `{runId, agentId, issueId, seq}`, says that a transcript has grown; it has no id.
    GET "/companies/{companyId}/events" Member => follow_events;
}

#[apply(filter)]
struct Resumption {
    /// For a client that cannot set `Last-Event-ID`. The header wins.
    last_event_id: Option<i64>,
}

pub(super) struct Events(pub LocalBoxStream<'static, Result<Event>>);

impl Reply for Events {
    fn respond(self, request: &HttpRequest) -> Result<HttpResponse> {
        // A failure ends the stream. The client then reconnects, and is told why.
        let events = self.0.take_while(|event| std::future::ready(event.is_ok()));
        let stream = Sse::from_stream(events).with_retry_duration(Duration::from_secs(1));
        Ok(stream.respond_to(request).map_into_boxed_body())
    }

    fn describe(operation: &mut Operation) {
        operation.reply(200, "text/event-stream", json!({ "type": "string" }));
    }
}

fn event(reader: Actor, row: &holdco_entities::activity::Model, json: &str) -> Result<Event> {
    let data = if activity::is_hidden_from(reader, row) {
        Data::new_json(activity::without_details(row.clone()))?
    } else {
        Data::new(json)
    };
    Ok(data.event("activity").id(row.seq.to_string()).into())
}

pub(super) async fn listener(app: &App, request: &HttpRequest, company: CompanyId) -> Result<Actor> {
    let pass = auth::pass(app, request, Access::Member).await?;
    pass.require(company).map(|()| pass.actor)
}

async fn follow_events(
    visitor: Visitor,
    InCompany(company): InCompany,
    LastEventId(header): LastEventId,
    Query(query): Query<Resumption>,
) -> Result<Events> {
    let (app, request) = (visitor.site.app.clone(), visitor.request);
    // Subscribed before the log is read, so that nothing falls between the two.
    let mut feed = app.store.feed.subscribe(company);
    let head = activity::latest_seq(app.db(), company).await?;
    let mut sent = header.or(query.last_event_id).map_or(head, |seq| seq.clamp(0, head));
    let mut reader = listener(&app, &request, company).await?;
    let events = async_stream::try_stream! {
        yield Event::Comment("connected".into());
        let (mut is_behind, mut checked, mut woken) = (sent < head, Instant::now(), Instant::now());
        while !app.stopping.is_cancelled() {
            let news = if is_behind {
                None
            } else if let Some(waiting) = feed.recv().now_or_never() {
                Some(Ok(waiting))
            } else {
                tokio::time::sleep_until(woken + Duration::from_millis(fastrand::u64(PACE_MILLIS))).await;
                let news = tokio::select! {
                    () = app.stopping.cancelled() => break,
                    news = tokio::time::timeout(KEEP_ALIVE, feed.recv()) => news,
                };
                woken = Instant::now();
                Some(news)
            };
            if checked.elapsed() > TRUST {
                (reader, checked) = (listener(&app, &request, company).await?, Instant::now());
            }
            match news {
                None => {
                    let rows = activity::after(app.db(), company, sent, ROWS_PER_READ).await?;
                    is_behind = rows.len() as u64 == ROWS_PER_READ;
                    for row in rows {
                        sent = row.seq;
                        yield event(reader, &row, &serde_json::to_string(&row)?)?;
                    }
                }
                Some(Ok(Ok(FeedEvent::Activity(new)))) if new.row.seq == sent + 1 => {
                    sent = new.row.seq;
                    yield event(reader, &new.row, new.json())?;
                }
                Some(Ok(Ok(FeedEvent::Activity(new)))) => is_behind = new.row.seq > sent,
                Some(Ok(Ok(FeedEvent::Grown(seq)))) => is_behind = seq > sent,
                Some(Ok(Ok(FeedEvent::RunOutput(output)))) => yield Data::new_json(output)?.event("run.output").into(),
                Some(Ok(Err(RecvError::Lagged(_)))) => is_behind = true,
                Some(Ok(Err(RecvError::Closed))) => break,
                Some(Err(_)) => {
                    is_behind = activity::latest_seq(app.db(), company).await? > sent;
                    yield Event::Comment("idle".into());
                }
            }
        }
    };
    Ok(Events(events.boxed_local()))
}
