//! Deciding, revising and cancelling approvals, and telling those who wait for them.

use holdco_entities::approval::{Column, Model};

use super::{effects, links};
use crate::domain::{agents, bindings, issues, plans, prelude::*, runs::wakes};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Approve,
    Reject,
    RequestRevision,
}

#[apply(input)]
pub struct Decision {
    /// Told to the requester.
    pub decision_note: Option<Note>,
    /// When approving a budget override: the new limit in cents, in place of the payload's `amount`.
    pub amount: Option<BudgetCents>,
}

#[apply(input)]
pub struct Resubmission {
    /// Replaces the payload. Hidden values that are sent back stay as they are.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub payload: Option<Object>,
}

/// Repeating a decision changes nothing, and reversing one is refused.
pub async fn decide(tx: &mut Tx, id: ApprovalId, verdict: Verdict, decision: Decision) -> Result<Model> {
    let (status, action, reason) = match verdict {
        Verdict::Approve => (ApprovalStatus::Approved, Action::ApprovalApproved, WakeReason::ApprovalApproved),
        Verdict::Reject => (ApprovalStatus::Rejected, Action::ApprovalRejected, WakeReason::ApprovalRejected),
        Verdict::RequestRevision => (
            ApprovalStatus::RevisionRequested,
            Action::ApprovalRevisionRequested,
            WakeReason::ApprovalRevisionRequested,
        ),
    };
    let before: Model = tx.load(id).await?;
    if before.status == status {
        return Ok(before);
    }
    if !ApprovalStatus::UNDECIDED.contains(&before.status) {
        return Err(wrong_state(&before, "A decision cannot be changed; make a new request."));
    }
    let is_override = before.kind == ApprovalType::BudgetOverrideRequired;
    if is_override && before.subject_id.is_some() && verdict == Verdict::RequestRevision {
        return Err(wrong_state(
            &before,
            "The server opened it, so approve it with the amount you want, or reject it.",
        ));
    }
    if before.kind == ApprovalType::Merge && verdict == Verdict::RequestRevision {
        return Err(wrong_state(&before, "To send the work back, reject it with a note."));
    }
    let mut after = Model {
        status,
        decision_note: decision.decision_note.map(Into::into),
        decided_by_user_id: tx.actor.user_id(),
        decided_at: Some(tx.now),
        ..before.clone()
    };
    let mut payload: Object = tx.vault().unseal(&before.sealed_payload)?;
    if let Some(amount) = decision.amount {
        if !is_override || verdict != Verdict::Approve {
            return Err(Error::invalid("amount", "is only for approving a budget override"));
        }
        payload.insert("amount".into(), amount.0.into());
        set_payload(tx, &mut after, &payload)?;
    }
    tx.change(action, &before, &mut after).await?;
    match verdict {
        Verdict::Approve => Box::pin(effects::carry_out(tx, &after, payload)).await?,
        Verdict::Reject => Box::pin(effects::undo_preparations(tx, &after)).await?,
        Verdict::RequestRevision => {}
    }
    if !Box::pin(plans::follow_decision(tx, &after)).await? {
        tell(tx, &after, reason, after.decision_note.clone()).await?;
    }
    Ok(after)
}

pub async fn resubmit(tx: &mut Tx, id: ApprovalId, resubmission: Resubmission) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let asked = match tx.actor.agent_id() {
        Some(agent) => before.requested_by_agent_id == Some(agent),
        None => before.requested_by_user_id == tx.actor.user_id(),
    };
    if !asked && !tx.is_board() {
        return Err(Error::forbidden("Only whoever asked can resubmit an approval."));
    }
    if before.status != ApprovalStatus::RevisionRequested {
        return Err(wrong_state(&before, "Only one that the board sent back for revision can be resubmitted."));
    }
    let mut after = Model {
        status: ApprovalStatus::Pending,
        decision_note: None,
        decided_by_user_id: None,
        decided_at: None,
        ..before.clone()
    };
    if let Some(given) = resubmission.payload {
        let given = bindings::restore_hidden(given, &tx.vault().unseal(&before.sealed_payload)?, &before.payload);
        let payload = match before.subject_id {
            Some(agent) => agents::revise_hire(tx, AgentId(agent), given).await?,
            None => effects::spell_out(tx, before.kind, before.requested_by_agent_id, given).await?,
        };
        set_payload(tx, &mut after, &payload)?;
    }
    tx.change(Action::ApprovalResubmitted, &before, &mut after).await?;
    Ok(after)
}

/// Withdraws an approval that there is no longer any need to decide.
pub async fn cancel(tx: &mut Tx, id: ApprovalId, why: &str) -> Result<()> {
    let before: Model = tx.load(id).await?;
    if ApprovalStatus::UNDECIDED.contains(&before.status) {
        let mut after =
            Model { status: ApprovalStatus::Cancelled, decision_note: Some(why.to_owned()), ..before.clone() };
        tx.change(Action::ApprovalCancelled, &before, &mut after).await?;
        tell(tx, &after, WakeReason::ApprovalCancelled, Some(why.to_owned())).await?;
    }
    Ok(())
}

/// Withdraws what a terminated agent asked for, and the request to hire it.
pub async fn cancel_all_of(tx: &mut Tx, agent: AgentId) -> Result<()> {
    let concerns = Condition::any().add(Column::RequestedByAgentId.eq(agent)).add(Column::SubjectId.eq(agent.0));
    let undecided = super::of(tx.company_id).filter(Column::Status.is_in(ApprovalStatus::UNDECIDED));
    for approval in tx.all(undecided.filter(concerns)).await? {
        cancel(tx, approval.id, "The agent was terminated.").await?;
        if approval.subject_id != Some(agent.0) {
            Box::pin(effects::undo_preparations(tx, &approval)).await?;
        }
    }
    Ok(())
}

/// Wakes the assignee of each open issue that waits for the approval, and the requester.
pub(super) async fn tell(tx: &mut Tx, approval: &Model, reason: WakeReason, note: Option<String>) -> Result<()> {
    // The merge queue acts on these itself.
    if approval.kind == ApprovalType::Merge && reason != WakeReason::ApprovalCommented {
        return Ok(());
    }
    let linked = links::issues_of(tx, approval).await?;
    let cause = Cause {
        note,
        approval_id: Some(approval.id),
        approval_status: Some(approval.status),
        issue_ids: linked.iter().map(|issue| issue.id).collect(),
        ..wakes::cause(tx, reason)
    };
    let mut untold = approval.requested_by_agent_id;
    for issue in linked.iter().filter(|issue| issue.status.is_open()) {
        issues::holds::note_input(tx, issue.id).await?;
        if let Some(assignee) = issue.assignee_agent_id {
            wakes::wake(tx, assignee, Some(issue.id), cause.clone()).await?;
            untold.take_if(|requester| *requester == assignee);
        }
    }
    if let Some(requester) = untold {
        wakes::wake(tx, requester, None, cause).await?;
    }
    Ok(())
}

fn set_payload(tx: &Tx, approval: &mut Model, payload: &Object) -> Result<()> {
    approval.payload = Stored(bindings::hide_in_payload(payload));
    approval.sealed_payload = tx.vault().seal(payload)?;
    Ok(())
}

fn wrong_state(approval: &Model, advice: &str) -> Error {
    Error::broken_rule("approval_state", format!("The approval is {}. {advice}", approval.status))
}
