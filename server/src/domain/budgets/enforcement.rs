//! Keeps a budget's status true to its spend: warns, stops, and lets go again.

use holdco_entities::{
    BudgetStatus::{HardStop, Warning},
    policy::{Column, Model},
};
use uuid::Uuid;

use super::{
    incidents,
    room::{self, Spender},
};
use crate::domain::{agents, companies, prelude::*, projects, runs};

pub async fn check_after(tx: &mut Tx, event: &cost_event::Model) -> Result<()> {
    let spender = Spender::of_event(event);
    for policy in room::applying(tx, spender).await? {
        if super::is_for_each(&policy) {
            if room::left(tx, &policy, spender).await? <= 0 {
                Box::pin(room::stop_short(tx, &policy, spender, 0)).await?;
            }
            continue;
        }
        check(tx, &policy).await?;
        // An issue with a live run can be moved into a project that was stopped before.
        if policy.status == HardStop
            && policy.scope_type == BudgetScope::Project
            && super::is_stopped(tx, policy.scope_id).await?
        {
            stop_again(tx, &policy).await?;
        }
    }
    Ok(())
}

pub(super) async fn stop_again(tx: &mut Tx, policy: &Model) -> Result<()> {
    Box::pin(tx.as_system(async |tx| stop(tx, policy).await)).await
}

/// Counts a run that has just started. Returns the scopes that may start no other.
pub async fn check_after_start(tx: &mut Tx, spender: Spender) -> Result<Vec<Uuid>> {
    let in_runs = spender.budgets().filter(Column::Metric.eq(BudgetMetric::Runs));
    let mut spent = Vec::new();
    for policy in tx.all(in_runs).await? {
        check(tx, &policy).await?;
        spent.extend((tx.load::<Model>(policy.id).await?.status == HardStop).then_some(policy.scope_id));
    }
    Ok(spent)
}

pub async fn is_out_of_date(db: &Db, policy: &Model) -> Result<bool> {
    Ok(status_at(policy, super::spent(db, policy).await?) != policy.status)
}

pub async fn check(tx: &mut Tx, policy: &Model) -> Result<()> {
    let spent = super::spent(tx, policy).await?;
    move_to(tx, policy, status_at(policy, spent), spent).await
}

pub(super) async fn move_to(tx: &mut Tx, before: &Model, status: BudgetStatus, spent: i64) -> Result<()> {
    if status == before.status {
        return Ok(());
    }
    let short_of_micros = before.short_of_micros.filter(|_| status == HardStop);
    let policy = Model { status, short_of_micros, ..before.clone() };
    tx.save(before, &policy).await?;
    let consequences = tx.as_system(async |tx| {
        for (level, threshold) in [(Warning, Threshold::Soft), (HardStop, Threshold::Hard)] {
            match (before.status >= level, status >= level) {
                (false, true) => incidents::open(tx, &policy, threshold, spent).await?,
                (true, false) => incidents::close(tx, &policy, threshold).await?,
                _ => {}
            }
        }
        if status == HardStop {
            stop(tx, &policy).await?;
        } else if before.status == HardStop && !super::is_stopped(tx, policy.scope_id).await? {
            let_go(tx, &policy).await?;
        }
        Ok(())
    });
    Box::pin(consequences).await
}

fn status_at(policy: &Model, spent: i64) -> BudgetStatus {
    if policy.amount_micros - spent < policy.short_of_micros.unwrap_or(1) && policy.hard_stop_enabled {
        HardStop
    } else if i128::from(spent) * 100 >= i128::from(policy.amount_micros) * i128::from(policy.warn_percent) {
        Warning
    } else {
        BudgetStatus::Ok
    }
}

/// What the board has paused stays the board's to resume.
async fn stop(tx: &mut Tx, policy: &Model) -> Result<()> {
    match policy.scope_type {
        // The runs that it allowed may finish, and admission starts no more.
        _ if policy.metric == BudgetMetric::Runs => Ok(()),
        BudgetScope::Company => companies::pause(tx, PauseReason::Budget).await,
        BudgetScope::Project => projects::set_stopped(tx, ProjectId(policy.scope_id), true).await,
        BudgetScope::Issue => {
            let holder = tx.load::<issue::Model>(IssueId(policy.scope_id)).await?.checkout_run_id;
            let working = Condition::any()
                .add(run::Column::IssueId.eq(policy.scope_id))
                .add_option(holder.map(|run| run::Column::Id.eq(run)));
            runs::suspend(tx, working, BudgetScope::Issue, PauseReason::Budget).await
        }
        BudgetScope::Agent => {
            let agent: agent::Model = tx.load(AgentId(policy.scope_id)).await?;
            if agents::WORKING.contains(&agent.status) {
                agents::pause(tx, agent.id, PauseReason::Budget).await?;
            }
            Ok(())
        }
    }
}

async fn let_go(tx: &mut Tx, policy: &Model) -> Result<()> {
    tx.dispatch();
    let by_budget = Some(PauseReason::Budget);
    let agent = AgentId(policy.scope_id);
    match policy.scope_type {
        BudgetScope::Company if tx.load::<company::Model>(tx.company_id).await?.pause_reason == by_budget => {
            companies::resume(tx).await
        }
        BudgetScope::Agent if tx.load::<agent::Model>(agent).await?.pause_reason == by_budget => {
            agents::resume(tx, agent).await.map(drop)
        }
        BudgetScope::Project => projects::set_stopped(tx, ProjectId(policy.scope_id), false).await,
        _ => Ok(()),
    }
}
