//! Hires: an agent that exists, and can do nothing until the board has approved it.

use holdco_entities::agent::Model;

use super::{AgentFields, config, fallback, load, profile, show};
use crate::domain::{approvals, prelude::*, skills};

pub struct Hire {
    pub agent: Model,
    pub approval: Option<approval::Model>,
}

pub async fn hire(tx: &mut Tx, mut fields: AgentFields) -> Result<Hire> {
    let requester = super::require(tx, "agent", tx.actor.agent_id()).await?;
    let issue_ids =
        fields.source_issue_id.flatten().into_iter().chain(fields.source_issue_ids.take().into_iter().flatten());
    let issue_ids = issue_ids.collect();
    require_known_folders(tx, &fields).await?;
    let fields = with_runtime_of(tx, requester.as_ref(), fields)?;
    let agent = profile::insert(tx, fields, AgentStatus::PendingApproval, Action::AgentHireCreated).await?;

    let gated = tx.load::<company::Model>(tx.company_id).await?.require_board_approval_for_new_agents;
    if !gated && requester.map_or(Ok(tx.is_board()), |requester| may_hire_unasked(tx, &requester, &agent))? {
        return Ok(Hire { agent: activate(tx, agent.id).await?, approval: None });
    }
    let payload = describe(tx, &agent).await?;
    let request = approvals::Request {
        subject: Some(agent.id.0),
        issue_ids,
        ..approvals::Request::by(tx.actor, ApprovalType::HireAgent, payload)
    };
    Ok(Hire { approval: Some(approvals::open(tx, request).await?), agent })
}

/// A hire that names no adapter runs the way that its requester does.
pub fn with_runtime_of(db: &Db, requester: Option<&Model>, mut fields: AgentFields) -> Result<AgentFields> {
    if let Some(requester) = requester.filter(|_| fields.adapter_type.is_none() && fields.adapter_config.is_none()) {
        fields.adapter_type = Some(Name(requester.adapter_type.clone()));
        fields.adapter_config = Some(config(db, requester)?);
        if fields.runner_id.is_none() && fields.runner_pool.is_none() {
            fields.runner_id = Some(requester.runner_id);
            fields.runner_pool = Some(requester.runner_pool.clone().map(Name));
        }
        fields.private_to_user_ids.get_or_insert_with(|| requester.private_to_user_ids.0.clone());
    }
    Ok(fields)
}

/// A folder is a right, and is easily overlooked in a request. So an agent can pass on only those that it has.
pub async fn require_known_folders(tx: &Tx, hire: &AgentFields) -> Result<()> {
    let Some(requester) = super::require(tx, "agent", tx.actor.agent_id()).await? else { return Ok(()) };
    let own = config(tx, &requester)?;
    let of_fallback = hire.fallback.iter().flatten().filter_map(|fallback| fallback.adapter_config.as_ref());
    for (key, value) in hire.adapter_config.iter().chain(of_fallback).flatten() {
        let is_blank = value.is_null() || *value == "" || *value == json!([]);
        if ["cwd", "writableFolders"].contains(&key.as_str()) && !is_blank && own.get(key) != Some(value) {
            return Err(Error::forbidden(format!(
                "Board access required to set {key}. Leave it out, and say in the request which folder is needed."
            )));
        }
    }
    Ok(())
}

/// Even where hires need no approval, an agent cannot make the server run a command that the board never saw.
fn may_hire_unasked(db: &Db, requester: &Model, hire: &Model) -> Result<bool> {
    Ok(requester.permissions.can_create_agents
        && !hire.permissions.can_create_agents
        && hire.private_to_user_ids == requester.private_to_user_ids
        && hire.skills.iter().all(|name| requester.skills.contains(name) || skills::DEFAULT.contains(&name.as_str()))
        && (hire.prompt_template.is_none() || hire.prompt_template == requester.prompt_template)
        && (hire.working_hours.is_none() || hire.working_hours == requester.working_hours)
        && hire.fallback.is_none()
        && fallback::place(hire) == fallback::place(requester)
        && hire.adapter_type == requester.adapter_type
        && config(db, hire)? == config(db, requester)?)
}

pub async fn activate(tx: &mut Tx, id: AgentId) -> Result<Model> {
    let before = load(tx, id).await?;
    // An imported hire still waits to be started.
    let paused_at = before.pause_reason.map(|_| tx.now);
    let status = if paused_at.is_some() { AgentStatus::Paused } else { AgentStatus::Idle };
    let mut after = Model { status, paused_at, ..before.clone() };
    tx.change(Action::AgentApproved, &before, &mut after).await?;
    tx.dispatch();
    Ok(after)
}

/// Applies a resubmitted payload to the pending agent, and returns the payload with all that is now true of it.
pub async fn revise_hire(tx: &mut Tx, id: AgentId, mut payload: Object) -> Result<Object> {
    let fields =
        parse::<AgentFields>(&Value::Object(payload.clone()), drop).map_err(|error| error.in_field("payload"))?;
    require_known_folders(tx, &fields).await?;
    let fields = AgentFields { status: None, replace_adapter_config: Some(true), ..fields };
    let agent = tx.as_system(async |tx| profile::update(tx, id, fields).await).await?;
    payload.extend(describe(tx, &agent).await?);
    Ok(payload)
}

async fn describe(db: &Db, agent: &Model) -> Result<Object> {
    Ok(serde_json::from_value(json!({
        "agentId": agent.id,
        "name": agent.name,
        "role": agent.role,
        "title": agent.title,
        "reportsTo": agent.reports_to,
        "capabilities": agent.capabilities,
        "instructions": agent.instructions,
        "skills": agent.skills,
        "contextMode": agent.context_mode,
        "promptTemplate": agent.prompt_template,
        "adapterType": agent.adapter_type,
        "adapterConfig": config(db, agent)?,
        "fallback": fallback::revealed(db, agent)?,
        "runnerId": agent.runner_id,
        "runnerPool": agent.runner_pool,
        "runtimeConfig": agent.runtime_config,
        "permissions": agent.permissions,
        "privateToUserIds": agent.private_to_user_ids,
        "workingHours": agent.working_hours,
        "metadata": agent.metadata,
        "budgetMonthlyCents": show(db, Actor::System, agent.clone()).await?.budget_monthly_cents,
    }))?)
}
