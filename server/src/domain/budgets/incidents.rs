//! Incidents: a budget that passed its warning or its limit. One at the limit comes with an approval to raise it.

use holdco_entities::incident::{Column, Entity, Model};

use super::{metrics, policies};
use crate::domain::{
    approvals::{self, Decision, Verdict},
    prelude::*,
};

#[apply(input)]
pub struct Resolution {
    pub action: ResolutionAction,
    /// The new limit in the budget's cents, tokens or runs, for `raise_budget_and_resume`. It must exceed the spend.
    pub amount: Option<BudgetCents>,
    pub decision_note: Option<Note>,
}

#[derive(PartialEq, serde::Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ResolutionAction {
    KeepPaused,
    RaiseBudgetAndResume,
}

/// Those that still hold, dismissed or not.
pub fn open_incidents(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::ResolvedAt.is_null())
}

pub async fn resolve(tx: &mut Tx, id: IncidentId, resolution: Resolution) -> Result<Model> {
    let incident: Model = tx.load(id).await?;
    if incident.resolved_at.is_some() {
        return Err(Error::conflict("incident_resolved", "This incident is over: the budget has room again."));
    }
    let raises = resolution.action == ResolutionAction::RaiseBudgetAndResume;
    let amount = if raises { Some(required("amount", resolution.amount)?) } else { None };
    let approval = tx.require::<approval::Model>("approvalId", incident.approval_id).await?;
    match (approval.filter(|approval| ApprovalStatus::UNDECIDED.contains(&approval.status)), amount) {
        (Some(approval), _) => {
            let verdict = if raises { Verdict::Approve } else { Verdict::Reject };
            approvals::decide(tx, approval.id, verdict, Decision { decision_note: resolution.decision_note, amount })
                .await?;
        }
        (None, Some(amount)) => raise(tx, &tx.load(incident.policy_id).await?, amount).await?,
        (None, None) => dismiss(tx, id).await?,
    }
    tx.load(id).await
}

/// Sets a limit that leaves room to work.
pub async fn raise(tx: &mut Tx, policy: &policy::Model, amount: BudgetCents) -> Result<()> {
    let spent = super::spent(tx, policy).await?;
    let amount_micros = metrics::to_micros(policy.metric, amount.0);
    if amount_micros <= spent {
        let spent = metrics::in_words(policy.metric, spent);
        let problem = format!("amount must be more than the {spent} that is spent already.");
        return Err(Error::broken_rule("amount_too_low", problem));
    }
    if let Some(needed) = policy.short_of_micros.filter(|needed| amount_micros - spent < *needed) {
        let least = metrics::to_micros(policy.metric, metrics::to_amount(policy.metric, spent + needed) + 1);
        let least = metrics::in_words(policy.metric, least);
        let problem = format!("amount must be at least {least}, to leave room for the next model call.");
        return Err(Error::broken_rule("amount_too_low", problem));
    }
    let raised = policy::Model { amount_micros, ..policy.clone() };
    policies::store(tx, Some(policy), raised).await.map(drop)
}

/// Takes the incident off the attention list. A stop lasts until the budget has room.
pub async fn dismiss(tx: &mut Tx, id: IncidentId) -> Result<()> {
    let before: Model = tx.load(id).await?;
    set_status(tx, &before, Model { status: IncidentStatus::Dismissed, ..before.clone() }).await
}

pub(super) async fn open(tx: &mut Tx, policy: &policy::Model, threshold: Threshold, spent: i64) -> Result<()> {
    let mut incident = Model {
        id: IncidentId::generate(),
        company_id: policy.company_id,
        policy_id: policy.id,
        scope_type: policy.scope_type,
        scope_id: policy.scope_id,
        threshold_type: threshold,
        amount_limit: metrics::to_amount(policy.metric, policy.amount_micros),
        amount_observed: metrics::to_amount(policy.metric, spent),
        status: IncidentStatus::Open,
        approval_id: None,
        resolved_at: None,
        created_at: tx.now,
    };
    let mut action = Action::BudgetSoftThresholdCrossed;
    if threshold == Threshold::Hard {
        action = Action::BudgetHardThresholdCrossed;
        let needed = metrics::to_amount(policy.metric, policy.short_of_micros.unwrap_or(0));
        let payload = serde_json::from_value(json!({
            "policyId": policy.id,
            "scopeType": policy.scope_type,
            "scopeId": policy.scope_id,
            "scopeName": policies::scope_name(tx, policy).await?,
            "metric": policy.metric,
            "windowKind": policy.window_kind,
            "budgetAmount": incident.amount_limit,
            "observedAmount": incident.amount_observed,
            "amount": incident.amount_observed + needed + (incident.amount_limit + 1) / 2 + i64::from(needed > 0),
        }))?;
        let request = approvals::Request::by(Actor::System, ApprovalType::BudgetOverrideRequired, payload);
        incident.approval_id =
            Some(approvals::open(tx, approvals::Request { subject: Some(incident.id.0), ..request }).await?.id);
    }
    tx.insert(&incident).await?;
    tx.record(action, policy, json!({ "incident": incident }))
}

pub(super) async fn close(tx: &mut Tx, policy: &policy::Model, threshold: Threshold) -> Result<()> {
    let open = open_incidents(policy.company_id).filter(Column::PolicyId.eq(policy.id));
    for before in tx.all(open.filter(Column::ThresholdType.eq(threshold))).await? {
        set_status(
            tx,
            &before,
            Model { status: IncidentStatus::Resolved, resolved_at: Some(tx.now), ..before.clone() },
        )
        .await?;
        if let Some(approval) = before.approval_id {
            approvals::cancel(tx, approval, "The budget has room again.").await?;
        }
    }
    Ok(())
}

async fn set_status(tx: &mut Tx, before: &Model, after: Model) -> Result<()> {
    tx.save(before, &after).await?;
    let policy: policy::Model = tx.load(before.policy_id).await?;
    tx.record(Action::BudgetIncidentClosed, &policy, json!({ "incident": after }))
}
