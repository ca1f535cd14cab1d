//! What keeps an agent's adapter, or its fallback, from being given work. The wakes wait meanwhile.
//!
//! A hold is kept on each agent that it concerns, so admission reads nothing more to know of it.

use std::time::Duration;

use holdco_entities::agent::{Column, Entity, Model};

use super::{accounts, detection, fallback};
use crate::domain::prelude::*;

const BETWEEN_CHECKS: Duration = Duration::from_secs(30);
const LONGEST_REASON: usize = 500;

/// The agents that have a hold.
pub fn held(company: CompanyId) -> Select<Entity> {
    super::of(company).filter(Column::Holds.ne(Stored(Vec::<AgentHold>::new())))
}

/// The agents of all companies whose quota has reset.
pub fn due(now: Timestamp) -> Select<Entity> {
    Entity::find().filter(Column::HeldUntil.lte(now))
}

pub fn on(agent: &Model, on_fallback: bool) -> Option<&AgentHold> {
    agent.holds.iter().find(|hold| hold.on_fallback == on_fallback)
}

/// The holds that the board hears of.
pub fn faults(agent: &Model) -> impl Iterator<Item = &AgentHold> {
    agent.holds.iter().filter(|hold| hold.kind != HoldKind::Unchecked)
}

/// Whether a run would be on the fallback, or the hold that keeps it from starting.
pub fn choose(agent: &Model, prefers_fallback: bool) -> Result<bool, &AgentHold> {
    let has_fallback = agent.fallback.is_some();
    let first = prefers_fallback && has_fallback;
    match on(agent, first) {
        None => Ok(first),
        Some(hold) if hold.kind != HoldKind::Unchecked && has_fallback && on(agent, !first).is_none() => Ok(!first),
        Some(hold) => Err(hold),
    }
}

pub(super) fn draft(kind: HoldKind, key: String, reason: &str, since: Timestamp) -> AgentHold {
    let reason = reason.chars().take(LONGEST_REASON).collect();
    AgentHold { kind, key, reason, on_fallback: false, since, until: None }
}

/// Replaces the hold on one of the agent's ways to run. One that has the same cause stays as it is.
pub(super) fn put(agent: &mut Model, on_fallback: bool, hold: Option<AgentHold>, now: Timestamp) {
    if on(agent, on_fallback).map(|old| &old.key) != hold.as_ref().map(|new| &new.key) {
        agent.holds.0.retain(|old| old.on_fallback != on_fallback);
        agent.holds.0.extend(hold.map(|hold| AgentHold { on_fallback, ..hold }));
    }
    let next_check = |hold: &AgentHold| match hold.kind {
        HoldKind::Unchecked => Some(now),
        HoldKind::Unusable => Some(now + BETWEEN_CHECKS),
        _ => None,
    };
    agent.next_check_at = agent.holds.iter().filter_map(next_check).min();
    agent.held_until = agent.holds.iter().filter_map(|hold| hold.until).min();
}

pub(super) async fn save(tx: &mut Tx, before: &Model, mut after: Model) -> Result<()> {
    let has_more = |one: &Model, other: &Model| faults(one).any(|hold| !other.holds.contains(hold));
    if before.holds != after.holds {
        tx.dispatch();
    }
    let action = match (has_more(&after, before), has_more(before, &after)) {
        (true, _) => Action::AgentHeld,
        (false, true) => Action::AgentReleased,
        (false, false) => return tx.save(before, &after).await,
    };
    tx.change(action, before, &mut after).await.map(drop)
}

/// Gives an agent whose settings are new the holds that go with them.
pub(super) async fn follow_settings(tx: &Tx, agent: &mut Model) -> Result<()> {
    let others = tx.all(held(tx.company_id)).await?;
    for on_fallback in [false, true] {
        let mut hold = None;
        if fallback::setups(agent).contains(&on_fallback) {
            let key = if others.is_empty() { None } else { accounts::of(tx, agent, on_fallback).await? };
            let shared = others.iter().flat_map(faults).find(|hold| Some(&hold.key) == key.as_ref());
            hold = shared.cloned().or_else(|| detection::first_check(agent, on_fallback, tx.now));
        }
        put(agent, on_fallback, hold, tx.now);
    }
    Ok(())
}

/// Lifts the agent's holds, for every agent that shares them.
pub async fn release(tx: &mut Tx, id: AgentId) -> Result<Model> {
    let agent = super::load(tx, id).await?;
    for other in tx.all(held(tx.company_id)).await? {
        lift(tx, &other, |hold| faults(&agent).any(|own| own.key == hold.key)).await?;
    }
    tx.load(id).await
}

pub async fn release_if_due(tx: &mut Tx, id: AgentId) -> Result<()> {
    let (agent, now) = (tx.load::<Model>(id).await?, tx.now);
    lift(tx, &agent, |hold| hold.until.is_some_and(|end| end <= now)).await
}

async fn lift(tx: &mut Tx, before: &Model, is_over: impl Fn(&AgentHold) -> bool) -> Result<()> {
    let after = without(before, tx.now, is_over);
    save(tx, before, after).await
}

pub(super) fn without(before: &Model, now: Timestamp, is_over: impl Fn(&AgentHold) -> bool) -> Model {
    let mut after = before.clone();
    for hold in before.holds.iter() {
        if is_over(hold) {
            put(&mut after, hold.on_fallback, None, now);
        }
    }
    after
}
