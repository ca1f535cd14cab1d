//! A runner's right to a run. It lasts for as long as the runner is heard from, and every write of the runner needs it.

use std::collections::HashMap;

use holdco_adapters::{Failure, FailureKind, Message};
use holdco_entities::runner_lease::{Column, Entity, Model};

use super::presence;
use crate::{
    domain::{
        agents::{accounts, fallback},
        prelude::*,
        runs::{self, Report, conversations},
    },
    machine::protocol::code,
    store::Signal,
};

/// The error codes of runs.
pub const LOST: &str = "runner_lost";
pub const STOPPED: &str = "runner_stopped";

pub fn of(runner: &runner::Model) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(runner.company_id)).filter(Column::RunnerId.eq(runner.id))
}

/// How many runs each runner has.
pub async fn counts(db: &Db, company: CompanyId) -> Result<HashMap<RunnerId, usize>> {
    let mut counts = HashMap::new();
    for runner in db.column(Entity::find().filter(Column::CompanyId.eq(company)), Column::RunnerId).await? {
        *counts.entry(runner).or_default() += 1;
    }
    Ok(counts)
}

pub async fn grant(
    tx: &mut Tx,
    runner_id: RunnerId,
    agent: &agent::Model,
    run: &run::Model,
    token: &str,
) -> Result<()> {
    let lease = Model {
        run_id: run.id,
        company_id: run.company_id,
        runner_id,
        adapter_type: fallback::adapter_type(agent, run.on_fallback).to_owned(),
        account: accounts::of(tx, agent, run.on_fallback).await?,
        sealed_token: tx.vault().seal(&token)?,
        is_confirmed: false,
        booked_messages: 0,
        created_at: tx.now,
    };
    tx.signal(Signal::Runner(runner_id));
    tx.insert(&lease).await
}

/// The fence. Another runner's run is as lost as one that never was.
pub async fn require(db: &Db, runner: RunnerId, run: RunId) -> Result<Model> {
    let lease = db.one(Entity::find_by_id(run)).await?.filter(|lease| lease.runner_id == runner);
    lease.ok_or_else(lost)
}

pub fn lost() -> Error {
    Error::conflict(code::LEASE_LOST, "The runner does not hold this run. Stop it.")
}

/// Books those of `messages` that have not been. Each comes with its place in the transcript, counted from 1.
pub async fn book(tx: &mut Tx, runner: RunnerId, run: RunId, messages: Vec<(i64, Message)>) -> Result<()> {
    let before = require(tx, runner, run).await?;
    let (mut after, run) = (Model { is_confirmed: true, ..before.clone() }, tx.load::<run::Model>(run).await?);
    if !before.is_confirmed {
        note_topic(tx, runner, &run).await?;
    }
    for (place, message) in messages.into_iter().filter(|(place, _)| *place > before.booked_messages) {
        match runs::book(tx, &run, &before.adapter_type, message).await {
            Err(error) if error.is_refusal() => tracing::error!(%error, "cannot book a runner's message"),
            booked => booked?,
        }
        after.booked_messages = place;
    }
    tx.save(&before, &after).await
}

/// Nothing of the run is left on its runner.
pub async fn settle(tx: &mut Tx, lease: &Model, report: Report) -> Result<()> {
    tx.delete(lease).await?;
    tx.signal(Signal::Runner(lease.runner_id));
    runs::settle(tx, lease.run_id, report).await
}

/// Ends a run for a reason that is not its own, so that it uses up none of its tries.
pub async fn take_back(tx: &mut Tx, lease: &Model, why: &str) -> Result<()> {
    runs::interrupt_because(tx, lease.run_id, STOPPED, why).await?;
    settle(tx, lease, Report::default()).await
}

/// Ends a run that its runner cannot be counted on to end.
pub async fn lose(tx: &mut Tx, lease: &Model, why: &str) -> Result<()> {
    let outcome = Failure::new(FailureKind::Stopped, why).into();
    settle(tx, lease, Report { outcome, ..Report::default() }).await
}

/// The leases of all companies whose runner is offline, or has not said in time that it has the run.
pub fn overdue(db: &Db) -> Select<Entity> {
    let (now, time) = (db.now(), presence::lease_time(db));
    let holders = Entity::find().select_only().column(Column::RunnerId).into_query();
    let silent = runner::Entity::find().filter(runner::Column::Id.in_subquery(holders));
    let silent = silent.filter(runner::Column::LastSeenAt.lte(now - time.0)).select_only().column(runner::Column::Id);
    let unconfirmed =
        Condition::all().add(Column::IsConfirmed.eq(false)).add(Column::CreatedAt.lte(now - time.to_confirm()));
    Entity::find().filter(Condition::any().add(Column::RunnerId.in_subquery(silent.into_query())).add(unconfirmed))
}

pub async fn expire_if_overdue(tx: &mut Tx, run: RunId) -> Result<()> {
    let Some(lease) = tx.one(overdue(tx).filter(Column::RunId.eq(run))).await? else { return Ok(()) };
    let name = tx.load::<runner::Model>(lease.runner_id).await?.name;
    let what = if lease.is_confirmed { "went offline during the run" } else { "did not take the run" };
    lose(tx, &lease, &format!("The runner {name} {what}.")).await
}

async fn note_topic(tx: &Tx, runner_id: RunnerId, run: &run::Model) -> Result<()> {
    let new = runner_topic::Model { company_id: run.company_id, topic_id: conversations::topic(run), runner_id };
    match tx.one(runner_topic::Entity::find_by_id((new.company_id, new.topic_id))).await? {
        Some(old) => tx.save(&old, &new).await,
        None => tx.insert(&new).await,
    }
}
