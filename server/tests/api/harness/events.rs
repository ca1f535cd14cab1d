//! A listener to a company's server-sent events.

use futures_util::{StreamExt, stream::BoxStream};
use reqwest::Method;
use serde_json::Value;
use sse_stream::{Sse, SseStream};

use super::{Client, Company, PATIENCE, number};

pub struct Events(BoxStream<'static, Result<Sse, sse_stream::Error>>);

impl Client {
    /// Returns once the stream is open. It starts after `last_event_id`, or else with the next change.
    pub async fn events(&self, company: &Company, last_event_id: Option<i64>) -> Events {
        let caller =
            last_event_id.map_or_else(|| self.clone(), |id| self.with_header("last-event-id", &id.to_string()));
        let response = caller.request(Method::GET, format!("{company}/events")).send().await.unwrap();
        assert_eq!(response.status(), 200);
        Events(SseStream::from_bytes_stream(response.bytes_stream()).boxed())
    }
}

impl Events {
    /// The data of the next event of this kind, or `None` if the stream ends first.
    pub async fn next(&mut self, kind: &str) -> Option<Value> {
        loop {
            let event = tokio::time::timeout(PATIENCE, self.0.next()).await.expect("no event came")?.unwrap();
            if event.event.as_deref() == Some(kind) {
                let data: Value = serde_json::from_str(&event.data.unwrap()).unwrap();
                assert_eq!(event.id, (kind == "activity").then(|| number(&data["seq"]).to_string()));
                return Some(data);
            }
        }
    }

    pub async fn activity(&mut self) -> Value {
        self.next("activity").await.expect("the stream ended")
    }
}
