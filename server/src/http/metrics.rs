//! The report for Prometheus: what this process has counted, and how things stand now.

use holdco_entities::{BudgetStatus, RunPhase, Timestamp, policy, run};
use prometheus_client::{encoding::text, metrics::gauge::ConstGauge};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};

use crate::{
    app::App,
    counters,
    domain::runs::{servers, starting},
    error::{Error, Result},
    store::Db,
};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Without the database, it leaves out what is read from there.
pub async fn report(app: &App) -> Result<String> {
    let mut registry = counters::registry();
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
