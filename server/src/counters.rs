//! What this process counts for Prometheus. No label holds a name, an id or anything else that a user wrote.

use std::{sync::LazyLock, time::Duration};

use holdco_entities::{Action, activity};
use prometheus_client::{
    metrics::{counter::Counter, family::Family, histogram::Histogram},
    registry::Registry,
};
use serde_json::json;

const SECONDS: [f64; 8] = [0.001, 0.005, 0.025, 0.1, 0.25, 1.0, 5.0, 30.0];

type Labels<const N: usize> = [(&'static str, &'static str); N];

/// What this process has counted since it started.
struct Counts {
    requests: Family<Labels<3>, Counter>,
    request_seconds: Family<Labels<2>, Histogram>,
    changes: Family<Labels<1>, Counter>,
    runs: Family<[(&'static str, String); 1], Counter>,
}

static COUNTS: LazyLock<Counts> = LazyLock::new(|| Counts {
    requests: Family::default(),
    request_seconds: Family::new_with_constructor(|| Histogram::new(SECONDS)),
    changes: Family::default(),
    runs: Family::default(),
});

/// `route` is a pattern, never a path, so that no caller can make the labels grow.
pub fn count_request(method: &'static str, route: &'static str, status: u16, time: Duration) {
    let class = ["1xx", "2xx", "3xx", "4xx", "5xx"][usize::from(status / 100).clamp(1, 5) - 1];
    COUNTS.requests.get_or_create(&[("method", method), ("route", route), ("status", class)]).inc();
    COUNTS.request_seconds.get_or_create(&[("method", method), ("route", route)]).observe(time.as_secs_f64());
}

/// Call it once the change is committed.
pub fn count_change(row: &activity::Model) {
    COUNTS.changes.get_or_create(&[("action", row.action.into())]).inc();
    if matches!(row.action, Action::HeartbeatFinished | Action::HeartbeatCancelled) {
        let status = &json!(row.details)["changes"]["status"];
        if let Some(ending) = status["to"].as_str().filter(|_| status["from"] == "running") {
            COUNTS.runs.get_or_create(&[("status", ending.to_owned())]).inc();
        }
    }
}

pub fn registry() -> Registry {
    let mut registry = Registry::with_prefix("holdco");
    registry.register("http_requests", "Requests answered", COUNTS.requests.clone());
    registry.register("http_request_seconds", "Time until a reply began", COUNTS.request_seconds.clone());
    registry.register("changes", "Rows that this server added to the activity log", COUNTS.changes.clone());
    registry.register("runs_ended", "Runs whose end this server recorded", COUNTS.runs.clone());
    registry
}
