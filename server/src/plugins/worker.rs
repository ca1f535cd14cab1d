//! The conversation with one worker. Calls overlap in both directions, and all that it sends is bounded.

use std::{
    cell::Cell,
    collections::HashMap,
    fmt,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{StreamExt, TryFutureExt, stream::FuturesUnordered};
use holdco_adapters::{
    Pipes,
    jsonrpc::{self, Incoming, METHOD_NOT_FOUND},
};
use holdco_entities::{CompanyId, PluginLogLevel, plugin};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    io::AsyncWriteExt,
    net::unix::pipe::{Receiver, Sender},
    sync::{mpsc, oneshot},
    time::sleep,
};
use tokio_util::{
    codec::{AnyDelimiterCodec, FramedRead},
    sync::CancellationToken,
};

use super::{Instance, calls, until};
use crate::{
    app::App,
    domain::plugins::events::{Chain, Subscription},
};

pub const METHOD_NOT_IMPLEMENTED: i64 = -32004;
pub const CROSS_TENANT_CONFIG: i64 = -32006;

const PATIENCE: Duration = Duration::from_secs(30);
/// For these two methods, which do a plugin's own work.
const LONG_PATIENCE: Duration = Duration::from_mins(5);
const LONG_METHODS: [&str; 2] = ["onEvent", "runJob"];

const LONGEST_LINE_MIB: usize = 8;
/// More than this within one window is a flood. Calls that are answered count by their size alone.
const WINDOW: Duration = Duration::from_secs(10);
const MOST_UNANSWERED_LINES: usize = 20_000;
const MOST_MIB: usize = 256;
/// So is more than this in calls that wait for their turn.
const MOST_WAITING_CALLS: usize = 10_000;
const MOST_WAITING_MIB: usize = 64;
/// Calls beyond these only wait.
const CALLS_AT_ONCE: usize = 8;
const CALLS_A_SECOND: usize = 1000;

/// What the host is calling about. The worker sends its id back with each call that it makes meanwhile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Invocation {
    pub company: CompanyId,
    pub chain: Chain,
}

impl Invocation {
    pub fn of(company: CompanyId) -> Self {
        Self { company, chain: Chain::default() }
    }

    /// The id holds all of it, so that it still confines work which outlasts the call. Making one up gains a worker
    /// nothing over sending none.
    fn id(self) -> String {
        format!("{}.{}.{}", self.company, self.chain.hops, self.chain.depth)
    }

    pub fn from_id(id: &str) -> Option<Self> {
        let mut parts = id.split('.');
        let company = parts.next()?.parse().ok()?;
        let (hops, depth) = (parts.next()?.parse().ok()?, parts.next()?.parse::<u32>().ok()?);
        Some(Self { company, chain: Chain { hops, depth: depth.into() } })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("The worker stopped before it answered.")]
    Gone,
    #[error("The worker did not answer `{}` within {} s.", .0, .1.as_secs())]
    TimedOut(&'static str, Duration),
    #[error("{message}")]
    Refused { code: i64, message: String },
}

impl Failure {
    pub fn is_not_implemented(&self) -> bool {
        matches!(self, Self::Refused { code: METHOD_NOT_FOUND | METHOD_NOT_IMPLEMENTED, .. })
    }

    /// Keys are not in the manifest, and the SDK has no error code for an unknown one, only these words.
    pub fn is_unknown_key(&self) -> bool {
        let starts = ["No data handler registered", "No action handler registered"];
        matches!(self, Self::Refused { message, .. } if starts.iter().any(|start| message.starts_with(start)))
    }
}

pub struct Worker {
    pub app: Arc<App>,
    pub instance: Arc<Instance>,
    /// As it was when the worker started.
    pub plugin: plugin::Model,
    pub subscriptions: Mutex<Vec<Subscription>>,
    outbox: mpsc::Sender<String>,
    open: Mutex<OpenCalls>,
    closed: CancellationToken,
}

#[derive(Default)]
struct OpenCalls {
    last_id: u64,
    by_id: HashMap<u64, OpenCall>,
}

struct OpenCall {
    method: &'static str,
    invocation: Option<Invocation>,
    answer: oneshot::Sender<Incoming>,
}

/// Forgets a call whose caller has stopped waiting.
struct Forget<'w>(&'w Worker, u64);

impl Drop for Forget<'_> {
    fn drop(&mut self) {
        self.0.open.lock().by_id.remove(&self.1);
    }
}

/// A call of the worker's.
pub struct Request {
    pub message: Incoming,
    /// The events that it was handling at that moment, for a worker that sends no invocation id.
    pub handling: Vec<Invocation>,
    bytes: usize,
}

impl Worker {
    pub fn new(app: Arc<App>, instance: Arc<Instance>, plugin: plugin::Model) -> (Arc<Self>, mpsc::Receiver<String>) {
        let (outbox, lines) = mpsc::channel(CALLS_AT_ONCE);
        let (subscriptions, open, closed) = Default::default();
        (Arc::new(Self { app, instance, plugin, subscriptions, outbox, open, closed }), lines)
    }

    /// The reply has the secrets that the worker was given masked.
    pub async fn call(
        &self,
        method: &'static str,
        params: Value,
        invocation: Option<Invocation>,
    ) -> Result<Value, Failure> {
        let (answer, answered) = oneshot::channel();
        let id = {
            let mut open = self.open.lock();
            open.last_id += 1;
            let id = open.last_id;
            open.by_id.insert(id, OpenCall { method, invocation, answer });
            id
        };
        let _forget = Forget(self, id);
        let mut message = json!({ "id": id, "method": method, "params": params });
        if let Some(invocation) = invocation {
            message["paperclipInvocation"] =
                json!({ "id": invocation.id(), "scope": { "companyId": invocation.company } });
        }
        let patience = if LONG_METHODS.contains(&method) { LONG_PATIENCE } else { PATIENCE };
        let exchange = async {
            self.send(message).await;
            answered.await
        };
        let reply = tokio::select! {
            biased;
            reply = exchange => reply.map_err(|_| Failure::Gone)?,
            () = self.closed.cancelled() => return Err(Failure::Gone),
            () = until(&self.app, self.app.db().now() + patience) => return Err(Failure::TimedOut(method, patience)),
        };
        let journal = &self.instance.journal;
        match reply.error {
            Some(refusal) => Err(Failure::Refused { code: refusal.code, message: journal.shown(&refusal.message) }),
            None => Ok(journal.masked(reply.result)),
        }
    }

    /// Whether it is at an event or a job.
    pub fn is_busy(&self) -> bool {
        self.open.lock().by_id.values().any(|call| LONG_METHODS.contains(&call.method))
    }

    pub fn is_subscribed(&self) -> bool {
        !self.subscriptions.lock().is_empty()
    }

    /// Fails the calls that are still open.
    pub fn close(&self) {
        self.closed.cancel();
    }

    /// Returns when the worker's output ends, or with the reason when it floods.
    pub async fn converse(&self, pipes: Pipes, outbox: mpsc::Receiver<String>) -> Option<String> {
        let (meter, waiting_bytes) = (Meter::new(), Cell::new(0));
        let (queue, waiting) = mpsc::unbounded_channel();
        let on_stdout = async |line: &str| {
            let Some(message) =
                Incoming::parse(line).filter(|message| message.id.is_some() || message.method.is_some())
            else {
                self.print(PluginLogLevel::Info, line);
                return meter.count(line, 1);
            };
            let is_prompt = message.method.as_deref().is_some_and(calls::is_prompt);
            if message.method.is_none() {
                let is_stray = !self.settle(message);
                return meter.count(line, is_stray.into());
            }
            meter.count(line, (is_prompt || message.id.is_none()).into())?;
            let request = Request { message, handling: self.handling(), bytes: line.len() };
            if is_prompt {
                self.answer(request).await;
                return Ok(());
            }
            // Each counts for at least its share, so one limit holds both their number and their size.
            let bytes = request.bytes.max((MOST_WAITING_MIB << 20) / MOST_WAITING_CALLS);
            waiting_bytes.set(waiting_bytes.get() + bytes);
            queue.send(Request { bytes, ..request }).ok();
            require(waiting_bytes.get() <= MOST_WAITING_MIB << 20, "calls that it does not wait for")
        };
        let on_stderr = async |line: &str| {
            self.print(PluginLogLevel::Warn, line);
            meter.count(line, 1)
        };
        let reading = async { tokio::try_join!(read(pipes.stdout, on_stdout), read(pipes.stderr, on_stderr)) };
        tokio::select! {
            ended = reading => ended.err(),
            _ = async { tokio::join!(write(pipes.stdin, outbox), self.serve(waiting, &waiting_bytes)) } => None,
        }
    }

    /// Answers the calls in the order that they came, a few at a time.
    async fn serve(&self, mut waiting: mpsc::UnboundedReceiver<Request>, waiting_bytes: &Cell<usize>) {
        let (mut running, mut began, mut taken) = (FuturesUnordered::new(), Instant::now(), 0);
        loop {
            let second_ends = Duration::from_secs(1).saturating_sub(began.elapsed());
            tokio::select! {
                biased;
                Some(()) = running.next() => {}
                () = sleep(second_ends), if taken == CALLS_A_SECOND => (began, taken) = (Instant::now(), 0),
                request = waiting.recv(), if taken < CALLS_A_SECOND && running.len() < CALLS_AT_ONCE => {
                    let Some(request) = request else { return };
                    waiting_bytes.set(waiting_bytes.get() - request.bytes);
                    running.push(self.answer(request));
                    taken += 1;
                }
            }
        }
    }

    async fn answer(&self, mut request: Request) {
        let (id, method) = (request.message.id.take(), request.message.method.clone().unwrap_or_default());
        match (id, calls::dispatch(self, request).await) {
            (Some(id), Ok(result)) => self.send(json!({ "id": id, "result": result })).await,
            (Some(id), Err(error)) => self.send(json!({ "id": id, "error": error })).await,
            (None, Ok(_)) => {}
            (None, Err(error)) => {
                self.print(PluginLogLevel::Warn, &format!("`{method}` was refused: {}", error["message"]))
            }
        }
    }

    /// Returns whether a call was waiting for this response.
    fn settle(&self, response: Incoming) -> bool {
        let call = response.id.as_ref().and_then(Value::as_u64).and_then(|id| self.open.lock().by_id.remove(&id));
        call.is_some_and(|call| call.answer.send(response).is_ok())
    }

    fn handling(&self) -> Vec<Invocation> {
        let open = self.open.lock();
        open.by_id.values().filter(|call| call.method == "onEvent").filter_map(|call| call.invocation).collect()
    }

    fn print(&self, level: PluginLogLevel, line: &str) {
        if !line.trim().is_empty() {
            self.instance.journal.write(level, line.trim_end(), None);
        }
    }

    async fn send(&self, message: Value) {
        // The worker's end is noticed by whoever watches its process.
        self.outbox.send(jsonrpc::line(message)).await.ok();
    }
}

async fn read(pipe: Receiver, take: impl AsyncFn(&str) -> Result<(), String>) -> Result<(), String> {
    let lines = AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), LONGEST_LINE_MIB << 20);
    let mut lines = FramedRead::new(pipe, lines);
    while let Some(line) = lines.next().await {
        let line = line.map_err(|_| flood(format_args!("a line of more than {LONGEST_LINE_MIB} MiB")))?;
        take(&String::from_utf8_lossy(&line)).await?;
    }
    Ok(())
}

async fn write(mut pipe: Sender, mut outbox: mpsc::Receiver<String>) {
    while let Some(line) = outbox.recv().await {
        // A worker that has closed its input answers nothing more, and is stopped for that.
        pipe.write_all(line.as_bytes()).unwrap_or_else(drop).await;
    }
}

/// What the worker has sent within the present window.
struct Meter(Cell<(Instant, usize, usize)>);

impl Meter {
    fn new() -> Self {
        Self(Cell::new((Instant::now(), 0, 0)))
    }

    fn count(&self, line: &str, unanswered: usize) -> Result<(), String> {
        let window = Some(self.0.get()).filter(|(began, ..)| began.elapsed() < WINDOW);
        let (began, lines, bytes) = window.unwrap_or((Instant::now(), 0, 0));
        self.0.set((began, lines + unanswered, bytes + line.len()));
        let seconds = WINDOW.as_secs();
        require(lines < MOST_UNANSWERED_LINES, format_args!("{MOST_UNANSWERED_LINES} lines within {seconds} s"))?;
        require(bytes < MOST_MIB << 20, format_args!("{MOST_MIB} MiB within {seconds} s"))
    }
}

fn require(is_within_limit: bool, excess: impl fmt::Display) -> Result<(), String> {
    if is_within_limit { Ok(()) } else { Err(flood(excess)) }
}

fn flood(excess: impl fmt::Display) -> String {
    format!("The worker flooded the server with {excess}.")
}
