//! Figures for Prometheus. No label holds a name, an id or anything else that a user wrote.

use std::{sync::LazyLock, time::Duration};

use holdco_entities::{Action, BudgetStatus, RunPhase, Timestamp, activity, policy, run};
use prometheus_client::{
    encoding::text,
    metrics::{counter::Counter, family::Family, gauge::ConstGauge, histogram::Histogram},
    registry::Registry,
};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};
use serde_json::json;

use crate::{
    app::App,
    domain::runs::{servers, starting},
    error::{Error, Result},
    store::Db,
};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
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

/// Without the database, it leaves out what is read from there.
pub async fn report(app: &App) -> Result<String> {
    let mut registry = Registry::with_prefix("holdco");
    registry.register("http_requests", "Requests answered", COUNTS.requests.clone());
    registry.register("http_request_seconds", "Time until a reply began", COUNTS.request_seconds.clone());
    registry.register("changes", "Rows that this server added to the activity log", COUNTS.changes.clone());
    registry.register("runs_ended", "Runs whose end this server recorded", COUNTS.runs.clone());

    let (db, sandbox) = (app.db(), &app.settings().sandbox);
    let stored = if db.cluster().is_in_touch() { read_database(db).await.ok() } else { None };
    let own = [
        ("database_up", "Whether the database answers", i64::from(stored.is_some())),
        ("draining", "Whether this server is about to stop", app.draining.is_cancelled().into()),
        ("servers", "Live servers", db.cluster().servers().len() as i64),
        ("server_max_runs", "How many runs this server takes at once", app.settings().max_runs.into()),
        ("sandbox_on", "Whether local agents are confined", (!sandbox.is_off && sandbox.obstacle().is_none()).into()),
    ];
    let backup = app.last_backup_at().map(|time| time.millis() / 1000);
    let backup = backup.map(|time| ("last_backup_timestamp_seconds", "When the newest backup was made", time));
    let memory = resident_bytes().map(|bytes| ("resident_memory_bytes", "This process's memory", bytes));
    for (name, help, value) in own.into_iter().chain(stored.into_iter().flatten()).chain(backup).chain(memory) {
        registry.register(name, help, ConstGauge::new(value));
    }
    let mut report = String::new();
    text::encode(&mut report, &registry).map_err(Error::internal)?;
    Ok(report)
}

/// Each query reads only what is live, so none slows down as history grows.
async fn read_database(db: &Db) -> Result<[(&'static str, &'static str, i64); 5]> {
    let executing = run::Entity::find().filter(run::Column::Phase.eq(RunPhase::Executing));
    let stopped = policy::Entity::find().filter(policy::Column::Status.eq(BudgetStatus::HardStop));
    let oldest = starting::pending().order_by_asc(run::Column::CreatedAt).limit(1);
    let oldest: Vec<Timestamp> = db.column(oldest, run::Column::CreatedAt).await?;
    let age = oldest.first().map_or(0, |time| (db.now().millis() - time.millis()).max(0) / 1000);
    Ok([
        ("server_runs", "Runs under way on this server", db.count(servers::executing_here(db)).await?),
        ("runs_executing", "Runs under way anywhere", db.count(executing).await?),
        ("wakes_waiting", "Wakes that wait, for any reason", db.count(starting::pending()).await?),
        ("oldest_wake_seconds", "How long the oldest wake has waited", age),
        ("budgets_stopped", "Budgets that are spent, and stop work", db.count(stopped).await?),
    ])
}

fn resident_bytes() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_circumfix("VmRSS:", "kB"))?;
    Some(kibibytes.trim().parse::<i64>().ok()? * 1024)
}
