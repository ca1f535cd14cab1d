//! An agent whose CLI is missing, too old or signed out gets no work.
//!
//! The CLI is checked before the first run with new settings, after a failure that it could explain, and from then on
//! until it passes. It is checked only while the agent has work.

use holdco_adapters::{FailureKind, Problem, Supervisor};
use holdco_entities::agent::{Column, Entity, Model};
use sea_orm::sea_query::Expr;

use super::{accounts, fallback, holds, trial};
use crate::{
    domain::{prelude::*, projects},
    store::is_published,
};

/// A live run counts too, because work does not wait while a fallback takes it.
const HAS_WORK: &str = "EXISTS (SELECT 1 FROM runs WHERE runs.phase IN ('waiting', 'executing') \
    AND runs.company_id = agents.company_id AND runs.agent_id = agents.id)";

/// What is wrong with one of an agent's ways to run, if anything.
#[derive(Clone)]
pub struct Finding {
    on_fallback: bool,
    fault: Option<String>,
}

/// The agents of all companies that are to be checked.
pub fn due(now: Timestamp) -> Select<Entity> {
    // A check runs the agent's command, so it waits as a run would: for the hire, the import and the end of a pause.
    const IS_ACTIVE: &str =
        "EXISTS (SELECT 1 FROM companies WHERE companies.id = agents.company_id AND companies.status = 'active')";
    let due = Entity::find().filter(Column::NextCheckAt.lte(now)).filter(Expr::cust(HAS_WORK));
    let due = due.filter(Column::Status.is_not_in([AgentStatus::Paused, AgentStatus::PendingApproval]));
    due.filter(Expr::cust(IS_ACTIVE)).filter(is_published(Column::CompanyId))
}

pub(super) fn first_check(agent: &Model, on_fallback: bool, now: Timestamp) -> Option<AgentHold> {
    let reason = "Its CLI is checked before its first run with these settings.";
    // A runner checks its own CLIs.
    (!agent.is_on_runner() && is_cli(fallback::adapter_type(agent, on_fallback)))
        .then(|| holds::draft(HoldKind::Unchecked, String::new(), reason, now))
}

/// Starts the CLIs that the agent is held for, so it belongs outside any transaction.
pub async fn check(db: &Db, supervisor: &Supervisor, agent: &Model) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for &on_fallback in fallback::setups(agent) {
        if awaits_check(agent, on_fallback) {
            findings.push(Finding { on_fallback, fault: fault(db, supervisor, agent, on_fallback).await? });
        }
    }
    Ok(findings)
}

/// `checked` is the agent as it was when the check began.
pub async fn conclude(tx: &mut Tx, checked: &Model, findings: Vec<Finding>) -> Result<()> {
    let before: Model = tx.load(checked.id).await?;
    let mut after = before.clone();
    for Finding { on_fallback, fault } in findings {
        if fallback::runs_alike(checked, &before) && awaits_check(&before, on_fallback) {
            holds::put(&mut after, on_fallback, fault.map(|fault| unusable(tx, &fault)), tx.now);
        }
    }
    holds::save(tx, &before, after).await
}

/// What is wrong with the CLI of a run that has just failed, if that is the cause.
pub async fn diagnose(
    db: &Db,
    supervisor: &Supervisor,
    run: &run::Model,
    adapter_type: &str,
    failure: FailureKind,
) -> Result<Option<String>> {
    if !failure.may_be_of_unusable_cli() || !is_cli(adapter_type) {
        return Ok(None);
    }
    let agent: Model = db.get(run.company_id, run.agent_id).await?;
    fault(db, supervisor, &agent, run.on_fallback).await
}

pub async fn hold(tx: &mut Tx, run: &run::Model, fault: &str) -> Result<()> {
    // The runner's offer keeps work from it, and the rest of its pool goes on.
    if run.runner_id.is_some() {
        return Ok(());
    }
    let before: Model = tx.load(run.agent_id).await?;
    let mut after = before.clone();
    holds::put(&mut after, run.on_fallback && before.fallback.is_some(), Some(unusable(tx, fault)), tx.now);
    holds::save(tx, &before, after).await
}

/// A command of the user's own, or a webhook, shows what it is worth only in a run.
fn is_cli(adapter_type: &str) -> bool {
    adapter_type != "process" && holdco_adapters::runtime(adapter_type).is_some_and(|runtime| runtime.is_local)
}

fn awaits_check(agent: &Model, on_fallback: bool) -> bool {
    holds::on(agent, on_fallback).is_some_and(|hold| !hold.kind.is_of_account())
}

fn unusable(tx: &Tx, fault: &str) -> AgentHold {
    holds::draft(HoldKind::Unusable, accounts::digest(tx, fault), fault, tx.now)
}

/// Any other problem is left to the run, which fails with its cause.
async fn fault(db: &Db, supervisor: &Supervisor, agent: &Model, on_fallback: bool) -> Result<Option<String>> {
    if agent.is_on_runner() {
        return Ok(None);
    }
    let agent = fallback::applied(db, agent, on_fallback)?;
    let status = trial::test(db, supervisor, &agent).await?;
    let is_certain = match status.problem {
        Some(Problem::Missing | Problem::TooOld) => true,
        // A run also gets its project's variables, and the check does not.
        Some(Problem::SignedOut) => !db.all(projects::of(agent.company_id)).await?.iter().any(has_credential),
        _ => false,
    };
    Ok(is_certain.then_some(status.detail))
}

fn has_credential(project: &project::Model) -> bool {
    project.env.as_ref().is_some_and(|env| env.keys().any(|name| accounts::is_credential(name)))
}
