//! Calls about companies, projects, agents and goals. A private agent is as missing as one that never was.

use sea_orm::EntityTrait;

use super::{prelude::*, tickets};
use crate::{
    domain::{
        agents::{self, Agent},
        companies::{self, Company},
        goals::{self, Goal},
        projects::{self, Project},
        runs::wakes::{self, WakeRequest},
        workspaces,
    },
    store::{Record, Tx},
};

const GOAL_FIELDS: &[&str] = &["title", "description", "level", "status", "parentId", "ownerAgentId"];

/// The record that the field names, if the call's company has it.
async fn find<M: Record<Id: std::str::FromStr>>(call: &Call<'_>, field: &str) -> Result<Option<M>> {
    let id = call.field::<String>(field)?.parse().ok();
    Ok(call.db().get_many::<M>(call.company()?, Vec::from_iter(id)).await?.pop())
}

pub async fn list_companies(call: &Call<'_>) -> Result<Vec<Company>> {
    let ids: Vec<_> = call.reach().await?.iter().map(|setting| setting.company_id).collect();
    let reached = company::Entity::find().filter(company::Column::Id.is_in(ids)).order_by_asc(company::Column::Id);
    let mut shown = Vec::new();
    for company in call.rows(reached).await? {
        shown.push(companies::show(call.db(), company).await?);
    }
    Ok(shown)
}

pub async fn get_company(call: &Call<'_>) -> Result<Company> {
    companies::show(call.db(), call.db().get(call.company()?, call.company()?).await?).await
}

pub async fn list_projects(call: &Call<'_>) -> Result<Vec<Value>> {
    let records = call.rows(projects::of(call.company()?).order_by_asc(project::Column::Id)).await?;
    Ok(projects::show_all(call.db(), call.company()?, records)
        .await?
        .iter()
        .map(|project| shown(call, project))
        .collect())
}

pub async fn get_project(call: &Call<'_>) -> Result<Option<Value>> {
    let Some(record) = find(call, "projectId").await? else { return Ok(None) };
    Ok(Some(shown(call, &projects::show(call.db(), record).await?)))
}

/// Without its variables, and without its workspaces unless the plugin may read those.
fn shown(call: &Call<'_>, project: &Project) -> Value {
    let mut shown = json!(project);
    shown["env"] = Value::Null;
    if call.require("project.workspaces.read").is_err() {
        (shown["workspaces"], shown["primaryWorkspace"]) = (json!([]), Value::Null);
    }
    shown
}

pub async fn list_workspaces(call: &Call<'_>) -> Result<Vec<Value>> {
    let Some(project) = find::<project::Model>(call, "projectId").await? else { return Ok(Vec::new()) };
    let found = call.db().all(workspaces::of_projects(project.company_id, [project.id])).await?;
    Ok(found.into_iter().map(show_workspace).collect())
}

pub async fn get_primary_workspace(call: &Call<'_>) -> Result<Option<Value>> {
    Ok(list_workspaces(call).await?.pop())
}

pub async fn get_workspace_for_issue(call: &Call<'_>) -> Result<Option<Value>> {
    let Some(issue) = tickets::find(call).await? else { return Ok(None) };
    Ok(workspaces::of_issue(call.db(), &issue).await?.map(show_workspace))
}

fn show_workspace(record: workspace::Model) -> Value {
    let workspace = json!(workspaces::show(record));
    let shared = ["id", "projectId", "name", "repoUrl", "repoRef", "isPrimary", "createdAt", "updatedAt"];
    let mut shown: Value = shared.into_iter().map(|name| (name, workspace[name].clone())).collect();
    (shown["path"], shown["defaultRef"]) =
        (json!(workspace["cwd"].as_str().unwrap_or_default()), workspace["repoRef"].clone());
    shown
}

pub async fn list_agents(call: &Call<'_>) -> Result<Vec<Agent>> {
    use agent::{Column, Entity};
    let company = call.company()?;
    let chosen = match call.field::<Option<String>>("status")? {
        // Paperclip has this status for an agent that can work.
        Some(status) if status == "active" => agents::of(company).filter(Column::Status.is_in(agents::WORKING)),
        Some(_) => {
            let status = Column::Status.eq(call.field::<AgentStatus>("status")?);
            Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::DeletedAt.is_null()).filter(status)
        }
        None => agents::of(company),
    };
    let public = chosen.filter(Column::PrivateToUserIds.eq(Stored(Vec::<UserId>::new()))).order_by_asc(Column::Id);
    agents::show_all(call.db(), Actor::Plugin(call.actor()), company, call.rows(public).await?).await
}

pub async fn get_agent(call: &Call<'_>) -> Result<Option<Agent>> {
    let Some(agent) = find::<agent::Model>(call, "agentId").await?.filter(is_visible) else { return Ok(None) };
    agents::show(call.db(), Actor::Plugin(call.actor()), agent).await.map(Some)
}

fn is_visible(agent: &agent::Model) -> bool {
    agent.deleted_at.is_none() && agent.private_to_user_ids.is_empty()
}

pub async fn visible_agent(tx: &Tx, id: AgentId) -> Result<agent::Model> {
    Some(tx.load(id).await?).filter(is_visible).ok_or_else(|| Error::not_found("agent", id))
}

pub async fn pause_agent(call: &Call<'_>) -> Result<Agent> {
    let id = call.field("agentId")?;
    call.write(async move |tx| {
        let mut agent = visible_agent(tx, id).await?;
        // A pause by a budget keeps its reason.
        if agent.status != AgentStatus::Paused {
            agent = agents::pause(tx, id, PauseReason::Manual).await?;
        }
        agents::show(tx, tx.actor, agent).await
    })
    .await
}

pub async fn resume_agent(call: &Call<'_>) -> Result<Agent> {
    let id = call.field("agentId")?;
    call.write(async move |tx| {
        if visible_agent(tx, id).await?.pause_reason == Some(PauseReason::Imported) {
            return Err(Error::forbidden("The agent was imported, and only the board can start it."));
        }
        let agent = agents::resume(tx, id).await?;
        agents::show(tx, tx.actor, agent).await
    })
    .await
}

pub async fn invoke_agent(call: &Call<'_>) -> Result<Value> {
    let (id, prompt, reason): (_, Note, Option<Title>) =
        (call.field("agentId")?, call.field("prompt")?, call.field("reason")?);
    let reason = reason.map_or(String::new(), |reason| format!(" ({})", &*reason));
    let note = Note(format!("The plugin {} asks{reason}: {}", call.worker.plugin.key, &*prompt));
    let request = WakeRequest { reason: Some(note), trigger_detail: Some(TriggerDetail::System), ..Default::default() };
    call.write(async move |tx| {
        let agent = visible_agent(tx, id).await?;
        let deaf =
            || Error::conflict("wake_on_demand_disabled", format!("{} is set not to wake on demand.", agent.name));
        Ok(json!({ "runId": wakes::on_demand(tx, id, request).await?.ok_or_else(deaf)?.id }))
    })
    .await
}

pub async fn list_goals(call: &Call<'_>) -> Result<Vec<Goal>> {
    let conditions = Condition::all()
        .add_option(call.field::<Option<GoalLevel>>("level")?.map(|level| goal::Column::Level.eq(level)))
        .add_option(call.field::<Option<GoalStatus>>("status")?.map(|status| goal::Column::Status.eq(status)));
    let records = call.rows(goals::of(call.company()?).filter(conditions).order_by_asc(goal::Column::Id)).await?;
    goals::show_all(call.db(), call.company()?, records).await
}

pub async fn get_goal(call: &Call<'_>) -> Result<Option<Goal>> {
    let Some(record) = find(call, "goalId").await? else { return Ok(None) };
    goals::show(call.db(), record).await.map(Some)
}

pub async fn create_goal(call: &Call<'_>) -> Result<Goal> {
    let fields = Call::chosen(&call.params, GOAL_FIELDS)?;
    goals::show(call.db(), call.write(async move |tx| goals::create(tx, fields).await).await?).await
}

pub async fn update_goal(call: &Call<'_>) -> Result<Goal> {
    let (id, fields) = (call.field("goalId")?, Call::chosen(&call.params["patch"], GOAL_FIELDS)?);
    goals::show(call.db(), call.write(async move |tx| goals::update(tx, id, fields).await).await?).await
}
