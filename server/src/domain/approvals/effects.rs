//! What approving each type of request does.

use holdco_entities::approval::Model;

use super::strategy;
use crate::domain::{
    agents::{self, AgentFields},
    budgets, merges,
    prelude::*,
    routines,
};

/// Fills in what the payload leaves to defaults, so that the board sees all that it approves, and refuses one
/// that could not be carried out.
pub async fn spell_out(tx: &Tx, kind: ApprovalType, requester: Option<AgentId>, mut payload: Object) -> Result<Object> {
    let requester = agents::require(tx, "requestedByAgentId", requester).await?;
    let is_complete = match kind {
        ApprovalType::HireAgent => {
            spell_out_hire(tx, requester.as_ref(), &mut payload).await?;
            payload.contains_key("name")
        }
        ApprovalType::ApproveCeoStrategy => {
            let hires = payload.get_mut("agents").and_then(Value::as_array_mut).into_iter().flatten();
            for hire in hires.filter_map(Value::as_object_mut) {
                spell_out_hire(tx, requester.as_ref(), hire).await?;
            }
            true
        }
        ApprovalType::BudgetOverrideRequired => {
            if let Some(requester) = requester.as_ref().filter(|_| payload.contains_key("amount")) {
                let of_company = payload.entry("scopeType").or_insert("agent".into()) == "company";
                payload.entry("scopeId").or_insert(json!(if of_company {
                    requester.company_id.0
                } else {
                    requester.id.0
                }));
            }
            payload.contains_key("amount")
        }
        ApprovalType::RequestBoardApproval => false,
        ApprovalType::Merge => return Err(Error::invalid("type", "cannot be merge: the merge queue asks for those")),
        ApprovalType::Routine => {
            routines::proposals::spell_out(tx, requester.as_ref(), &mut payload).await?;
            true
        }
    };
    if is_complete {
        let requester = requester.map(|agent| agent.id);
        tx.rehearse(async |tx| Box::pin(apply(tx, kind, requester, Vec::new(), payload.clone())).await).await?;
    }
    Ok(payload)
}

pub async fn carry_out(tx: &mut Tx, approval: &Model, payload: Object) -> Result<()> {
    match (approval.kind, approval.subject_id) {
        (ApprovalType::HireAgent, Some(agent)) => agents::activate(tx, AgentId(agent)).await.map(drop),
        (ApprovalType::BudgetOverrideRequired, Some(incident)) => {
            let incident: incident::Model = tx.load(IncidentId(incident)).await?;
            let amount = parse_strictly("amount", payload.get("amount").unwrap_or(&Value::Null))?;
            budgets::raise(tx, &tx.load(incident.policy_id).await?, amount).await
        }
        (ApprovalType::Merge, Some(merge)) => merges::queue::approve(tx, MergeId(merge)).await,
        (kind, _) => {
            let linked = super::links::issues_of(tx, approval).await?;
            apply(tx, kind, approval.requested_by_agent_id, linked, payload).await
        }
    }
}

/// For a request that will not be carried out.
pub async fn undo_preparations(tx: &mut Tx, approval: &Model) -> Result<()> {
    match (approval.kind, approval.subject_id) {
        (ApprovalType::HireAgent, Some(agent)) => agents::terminate(tx, AgentId(agent)).await.map(drop),
        (ApprovalType::BudgetOverrideRequired, Some(incident)) => budgets::dismiss(tx, IncidentId(incident)).await,
        (ApprovalType::Merge, Some(merge)) => {
            let note = approval.decision_note.as_deref();
            tx.as_system(async |tx| merges::outcomes::reject(tx, MergeId(merge), note).await).await
        }
        _ => Ok(()),
    }
}

/// A payload may hold more than its type acts on.
pub fn read<T: serde::de::DeserializeOwned>(field: &str, payload: Object) -> Result<T> {
    parse(&Value::Object(payload), drop).map_err(|error| error.in_field(field))
}

async fn apply(
    tx: &mut Tx,
    kind: ApprovalType,
    requester: Option<AgentId>,
    linked: Vec<issue::Model>,
    payload: Object,
) -> Result<()> {
    let incomplete = |missing| {
        Err(Error::broken_rule(
            "incomplete_request",
            format!("The payload has no `{missing}`. Ask for a revision, or reject it."),
        ))
    };
    match kind {
        ApprovalType::HireAgent if !payload.contains_key("name") => incomplete("name"),
        ApprovalType::HireAgent => agents::create(tx, read::<AgentFields>("payload", payload)?).await.map(drop),
        ApprovalType::BudgetOverrideRequired if !payload.contains_key("amount") => incomplete("amount"),
        ApprovalType::BudgetOverrideRequired => {
            let mut payload = payload;
            payload.entry("scopeType").or_insert("agent".into());
            payload.entry("scopeId").or_insert(json!(requester));
            budgets::set_policy(tx, read("payload", payload)?).await.map(drop)
        }
        ApprovalType::ApproveCeoStrategy => strategy::carry_out(tx, requester, linked.first(), payload).await,
        ApprovalType::RequestBoardApproval | ApprovalType::Merge => Ok(()),
        ApprovalType::Routine => routines::proposals::carry_out(tx, payload).await,
    }
}

/// A hire that names no adapter runs the way that its requester does.
async fn spell_out_hire(tx: &Tx, requester: Option<&agent::Model>, hire: &mut Object) -> Result<()> {
    let runtime = hire.clone().into_iter().filter(|(key, _)| ["adapterConfig", "fallback"].contains(&key.as_str()));
    agents::require_known_folders(tx, &read("payload", runtime.collect())?).await?;
    let names_adapter = hire.contains_key("adapterType") || hire.contains_key("adapterConfig");
    if let Some(requester) = requester.filter(|_| hire.contains_key("name") && !names_adapter) {
        hire.insert("adapterType".into(), requester.adapter_type.clone().into());
        hire.insert("adapterConfig".into(), agents::config(tx, requester)?.into());
        if !requester.private_to_user_ids.is_empty() {
            hire.entry("privateToUserIds").or_insert(json!(requester.private_to_user_ids));
        }
    }
    Ok(())
}
