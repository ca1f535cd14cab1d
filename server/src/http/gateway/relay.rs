//! Takes one call to the provider and its reply back. The call is booked before the run sees the reply's end.

use std::{io, sync::Arc, time::Duration};

use actix_web::{HttpResponse, HttpResponseBuilder, http::StatusCode};
use bytes::{Bytes, BytesMut};
use holdco_adapters::outbound;
use holdco_entities::{CompanyId, ReservationId, RunId, RunStatus, run};
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep, timeout},
};
use tracing::Instrument;
use url::Url;

use super::{Refusal, headers};
use crate::{
    app::App,
    domain::gateway::{
        bound::Bound,
        calls::{self, Answer, Ending, Wish},
        keys::{SHORTEST_KEY, Upstream},
        meter::Meter,
        request::Request,
    },
    heartbeat::persist,
    store::Actor,
};

/// How long a call waits for those under way. Some CLIs give a reply a minute to begin.
const PATIENCE: Duration = Duration::from_secs(40);
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// How often a call looks whether anybody still wants its reply.
const TICK: Duration = Duration::from_secs(1);
const TICKS_PER_RENEWAL: u32 = 10;
const TICKS_FOR_A_WHOLE_REPLY: u32 = 120;
/// How long a stream may stay open after its last event.
const PARTING_TIME: Duration = Duration::from_millis(100);
const MOST_BYTES: usize = 256 << 20;
/// A proxy in front of the provider gave up waiting, so the call may have been finished and billed.
const TIMED_OUT: [u16; 2] = [504, 524];

pub struct Relay {
    pub app: Arc<App>,
    pub company: CompanyId,
    pub run: RunId,
    pub upstream: Upstream,
    pub url: Url,
    pub headers: HeaderMap,
}

type Head = Result<HttpResponse, Refusal>;
/// Unbounded, so that a run which reads slowly cannot hold up the metering.
type Pieces = mpsc::UnboundedSender<io::Result<Bytes>>;

/// The way back to the run.
struct Caller {
    head: Option<oneshot::Sender<Head>>,
    pieces: Pieces,
    unread: Option<mpsc::UnboundedReceiver<io::Result<Bytes>>>,
}

/// What the run is given once the call is booked.
enum Rest {
    Whole(Head),
    EndOfStream(Bytes),
    Broken,
}

impl Relay {
    pub async fn free(self, body: Bytes) -> Head {
        let reply = self.send(body).await.map_err(|(_, refusal)| refusal)?;
        let (mut head, bytes) = whole(reply).await?;
        Ok(head.body(self.masked(bytes)))
    }

    pub async fn metered(self, request: Request) -> Head {
        let (head, answer) = oneshot::channel();
        // A task of its own goes on to book the call when the run hangs up.
        actix_web::rt::spawn(self.exchange(request, head).in_current_span());
        answer.await.unwrap_or_else(|_| Err(broken()))
    }

    async fn exchange(self, request: Request, head: oneshot::Sender<Head>) {
        let (call, cap) = match self.reserve(&request, &head).await {
            Ok(granted) => granted,
            Err(refusal) => return drop(head.send(Err(refusal))),
        };
        let (pieces, unread) = mpsc::unbounded_channel();
        let mut caller = Caller { head: Some(head), pieces: pieces.clone(), unread: Some(unread) };
        let mut meter = Meter::new(&request, self.url.host_str().unwrap_or_default());
        let passed = tokio::select! {
            passed = self.pass(&request, cap, &mut meter, &mut caller) => Some(passed),
            () = self.watch(call, request.is_streamed, &pieces) => None,
            () = self.app.stopping.cancelled() => None,
        };
        let (ending, rest) = passed.unwrap_or_else(|| (meter.ending(self.app.settings(), false), Rest::Broken));
        let booked = persist(&self.app, self.company, async move |tx| calls::settle(tx, call, ending).await).await;
        if let Err(error) = booked {
            tracing::error!(%error, "cannot book a model call; it will be estimated");
        }
        caller.finish(rest);
    }

    async fn reserve(
        &self,
        request: &Request,
        head: &oneshot::Sender<Head>,
    ) -> Result<(ReservationId, Option<i64>), Refusal> {
        let wish = Wish {
            run: self.run,
            provider: self.upstream.provider(),
            model: request.model.clone(),
            is_streamed: request.is_streamed,
            bound: Bound::of(self.app.settings(), request),
        };
        let (deadline, mut pause) = (self.app.db().now() + PATIENCE, FIRST_PAUSE);
        loop {
            let (wish, is_patient) = (wish.clone(), self.app.db().now() < deadline);
            let reserving = async move |tx: &mut _| calls::reserve(tx, wish, is_patient).await;
            match self.app.store.write(Actor::System, self.company, reserving).await? {
                Answer::Granted { call, cap } => return Ok((call, cap)),
                Answer::Refused(why) => return Err(Refusal::stop(why)),
                Answer::Wait if is_patient && !head.is_closed() && !self.app.stopping.is_cancelled() => {}
                Answer::Wait => {
                    let problem = "Calls that are under way have reserved what is left of the budget. Try again.";
                    return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "budget_reserved", problem));
                }
            }
            // Those calls may be another server's, so only the table can tell when they have ended.
            sleep(pause.mul_f64(0.5 + fastrand::f64())).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    /// Keeps the reservation alive, and returns when the call should be cut.
    async fn watch(&self, call: ReservationId, is_streamed: bool, pieces: &Pieces) {
        // One more tick lets a stream that is nearly over give its figures. Any other reply is paid for whole, so
        // its figures are worth a longer wait.
        let mut ticks_left = if is_streamed { 1 } else { TICKS_FOR_A_WHOLE_REPLY };
        for tick in 1_u32.. {
            sleep(TICK).await;
            if ticks_left == 0 {
                return;
            }
            let run = self.app.db().find::<run::Model>(self.run).await;
            let has_ended = run.is_ok_and(|run| run.is_none_or(|run| run.status != RunStatus::Running));
            ticks_left -= u32::from(has_ended || (is_streamed && pieces.is_closed()));
            if tick.is_multiple_of(TICKS_PER_RENEWAL) {
                let renewal =
                    self.app.store.write(Actor::System, self.company, async move |tx| calls::renew(tx, call).await);
                if matches!(renewal.await, Ok(false)) {
                    return;
                }
            }
        }
    }

    async fn pass(
        &self,
        request: &Request,
        cap: Option<i64>,
        meter: &mut Meter,
        caller: &mut Caller,
    ) -> (Ending, Rest) {
        let settings = self.app.settings();
        let sent = match request.body(cap) {
            Ok(body) => self.send(body).await,
            Err(error) => Err((false, error.into())),
        };
        let reply = match sent {
            Ok(reply) => reply,
            Err((false, refusal)) => return (Ending::Unbilled, Rest::Whole(Err(refusal))),
            Err((true, refusal)) => return (meter.ending(settings, false), Rest::Whole(Err(refusal))),
        };
        let status = reply.status();
        let is_stream =
            reply.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"));
        if status.is_success() && is_stream {
            caller.begin(headers::head_of(&reply));
            let end = self.stream(reply, meter, &caller.pieces).await;
            return (meter.ending(settings, end.is_some()), end.map_or(Rest::Broken, Rest::EndOfStream));
        }
        let read = whole(reply).await;
        if let (true, Ok((_, bytes))) = (status.is_success(), &read) {
            meter.read_whole(bytes);
        }
        let may_be_billed = status.is_success() || TIMED_OUT.contains(&status.as_u16());
        let ending = if may_be_billed { meter.ending(settings, read.is_ok()) } else { Ending::Unbilled };
        let is_error = !status.is_success() || meter.has_failed;
        (
            ending,
            Rest::Whole(read.map(|(mut head, bytes)| head.body(if is_error { self.masked(bytes) } else { bytes }))),
        )
    }

    /// Fails with whether the provider may have got the call.
    async fn send(&self, body: Bytes) -> Result<reqwest::Response, (bool, Refusal)> {
        let unreachable = |problem: String| Refusal::new(StatusCode::BAD_GATEWAY, "provider_unreachable", problem);
        let client =
            outbound::keeping_client_for(&self.url).map_err(|failure| (false, unreachable(failure.message)))?;
        let sending = client.post(self.url.clone()).headers(self.headers.clone()).body(body).send();
        let reply = sending.await.map_err(|error| {
            let was_sent = !error.is_connect() && !error.is_builder();
            let cause = outbound::describe(&error.without_url());
            (was_sent, unreachable(format!("The request to the provider failed: {cause}.")))
        })?;
        if reply.status().is_redirection() {
            return Err((false, unreachable("The provider answered with a redirect. Check its base URL.".into())));
        }
        Ok(reply)
    }

    /// Passes on each event as soon as it is whole, and returns the last ones. `None` if the stream broke.
    async fn stream(&self, mut reply: reqwest::Response, meter: &mut Meter, pieces: &Pieces) -> Option<Bytes> {
        let (mut pending, mut total) = (BytesMut::new(), 0);
        while let Some(chunk) = reply.chunk().await.ok()? {
            total += chunk.len();
            if total > MOST_BYTES {
                return None;
            }
            let searched = pending.len().saturating_sub(2);
            pending.extend_from_slice(&chunk);
            let Some(end) = end_of_events(&pending[searched..]).map(|end| searched + end) else { continue };
            meter.read_events(&pending[..end]);
            if meter.is_over {
                // Reading to the end lets the connection be used again.
                let until = Instant::now() + PARTING_TIME;
                while let Ok(Ok(Some(chunk))) = timeout(until - Instant::now(), reply.chunk()).await
                    && Instant::now() < until
                {
                    pending.extend_from_slice(&chunk);
                }
                return Some(self.shown(pending.freeze(), meter));
            }
            pieces.send(Ok(self.shown(pending.split_to(end).freeze(), meter))).ok();
        }
        meter.read_events(&pending);
        Some(self.shown(pending.freeze(), meter))
    }

    fn shown(&self, events: Bytes, meter: &Meter) -> Bytes {
        if meter.has_failed { self.masked(events) } else { events }
    }

    /// Some hosts repeat the key in their errors.
    fn masked(&self, bytes: Bytes) -> Bytes {
        let keys: Vec<_> = self.upstream.secrets().filter(|key| key.len() >= SHORTEST_KEY).map(String::from).collect();
        holdco_adapters::Secrets::new(&keys).mask(&String::from_utf8_lossy(&bytes)).into()
    }
}

impl Caller {
    fn begin(&mut self, mut head: HttpResponseBuilder) {
        if let (Some(sender), Some(mut unread)) = (self.head.take(), self.unread.take()) {
            // The second header keeps a proxy in front of the server from holding the stream back.
            head.insert_header(("cache-control", "no-cache")).insert_header(("x-accel-buffering", "no"));
            let body = futures_util::stream::poll_fn(move |context| unread.poll_recv(context));
            sender.send(Ok(head.streaming(body))).ok();
        }
    }

    fn finish(self, rest: Rest) {
        match (self.head, rest) {
            (Some(head), Rest::Whole(answer)) => drop(head.send(answer)),
            (Some(head), _) => drop(head.send(Err(broken()))),
            (None, Rest::EndOfStream(bytes)) if bytes.is_empty() => {}
            (None, Rest::EndOfStream(bytes)) => drop(self.pieces.send(Ok(bytes))),
            (None, _) => drop(self.pieces.send(Err(io::ErrorKind::ConnectionAborted.into()))),
        }
    }
}

async fn whole(mut reply: reqwest::Response) -> Result<(HttpResponseBuilder, Bytes), Refusal> {
    let (head, mut bytes) = (headers::head_of(&reply), BytesMut::new());
    while let Some(chunk) = reply.chunk().await.map_err(|_| broken())? {
        if bytes.len() + chunk.len() > MOST_BYTES {
            return Err(broken());
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok((head, bytes.freeze()))
}

fn broken() -> Refusal {
    Refusal::new(StatusCode::BAD_GATEWAY, "reply_cut", "The provider's reply was cut off.")
}

/// Where the last empty line ends.
fn end_of_events(bytes: &[u8]) -> Option<usize> {
    (0..=bytes.len()).rev().find(|&end| bytes[..end].ends_with(b"\n\n") || bytes[..end].ends_with(b"\n\r\n"))
}
