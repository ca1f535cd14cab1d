//! The board's side of the scenario: callers that try again, as a careful client would, and a listener.

use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use reqwest::RequestBuilder;
use sse_stream::SseStream;
use tokio::sync::watch;

use crate::harness::*;

const CALLERS: usize = 4;
const EVENTS_PER_CONNECTION: usize = 40;
const PAUSE: Duration = Duration::from_millis(100);

/// What the servers said they had stored.
#[derive(Default)]
pub struct Acknowledged {
    pub issues: Vec<String>,
    /// Each mentions its issue's assignee.
    pub comments: Vec<String>,
}

impl Acknowledged {
    pub fn add(&mut self, more: Self) {
        self.issues.extend(more.issues);
        self.comments.extend(more.comments);
    }
}

/// Sends the request until it succeeds. A server may be away or say 503, but it may give no other failure.
pub async fn insist(request: impl Fn() -> RequestBuilder) -> Value {
    let deadline = Instant::now() + 2 * PATIENCE;
    loop {
        let reply = async {
            let response = request().timeout(PATIENCE).send().await?;
            reqwest::Result::Ok((response.status().as_u16(), response.text().await?))
        };
        match reply.await {
            Ok((200..300, body)) => return serde_json::from_str(&body).unwrap(),
            failure @ (Ok((502 | 503, _)) | Err(_)) => assert!(Instant::now() < deadline, "{failure:?}"),
            Ok(refusal) => panic!("{:?} gave {refusal:?}", request()),
        }
        tokio::time::sleep(PAUSE).await;
    }
}

/// Assigns `count` issues to the agents in turn, and wakes the assignee of every fifth a second time.
pub async fn feed(acme: &Company, agents: &[Record], count: usize) -> Acknowledged {
    let create = async |path: String, fields: Value| {
        let key = uuid::Uuid::new_v4().to_string();
        let created = insist(|| acme.request(Method::POST, &path).header("idempotency-key", &key).json(&fields)).await;
        text(&created["id"]).to_owned()
    };
    let one = async |number: usize| {
        let agent = &agents[number % agents.len()].id;
        let issue = create(format!("{acme}/issues"), json!({ "title": "Work", "assigneeAgentId": agent })).await;
        let mut comments = Vec::new();
        if number % 5 == 4 {
            let mention = json!({ "body": format!("[@you](agent://{agent}), one more thing.") });
            comments.push(create(format!("/issues/{issue}/comments"), mention).await);
        }
        // Spread out, the writes meet the failures.
        tokio::time::sleep(5 * PAUSE).await;
        Acknowledged { issues: vec![issue], comments }
    };
    let mut all = Acknowledged::default();
    for more in stream::iter((0..count).map(&one)).buffer_unordered(CALLERS).collect::<Vec<_>>().await {
        all.add(more);
    }
    all
}

/// Follows the company's events from the start up to `last_seq`, and keeps moving on to the next port. Returns each
/// event's id, and how often each port gave it some.
pub async fn listen(company: String, ports: Vec<u16>, mut last_seq: watch::Receiver<i64>) -> (Vec<i64>, Vec<usize>) {
    let http = holdco_adapters::http_client().no_proxy().build().unwrap();
    let (mut seen, mut connections) = (Vec::<i64>::new(), vec![0; ports.len()]);
    for (place, port) in ports.iter().enumerate().cycle() {
        let (before, last) = (seen.len(), seen.last().copied().unwrap_or(0));
        if last >= *last_seq.borrow_and_update() {
            break;
        }
        let request = http.get(format!("http://127.0.0.1:{port}/api/companies/{company}/events"));
        let response = request.bearer_auth(BOARD_TOKEN).header("last-event-id", last).send().await;
        let Ok(response) = response.and_then(reqwest::Response::error_for_status) else {
            tokio::time::sleep(PAUSE).await;
            continue;
        };
        let mut events = SseStream::from_bytes_stream(response.bytes_stream()).boxed();
        while seen.len() < before + EVENTS_PER_CONNECTION && seen.last() < Some(&*last_seq.borrow()) {
            let event = tokio::select! {
                event = events.next() => event,
                _ = last_seq.changed() => break,
            };
            let Some(Ok(event)) = event else { break };
            seen.extend(event.id.map(|id| id.parse::<i64>().unwrap()));
        }
        connections[place] += usize::from(seen.len() > before);
    }
    seen.retain(|seq| *seq <= *last_seq.borrow());
    (seen, connections)
}
