//! The activity log, as the events that plugins know.
//!
//! Only what is listed here becomes an event, so chats, secrets, people and destinations never do.

use holdco_entities::{Action::*, activity::Model};
use serde::Deserialize;
use uuid::Uuid;

use crate::domain::prelude::*;

const SNIPPET_CHARS: usize = 120;
/// Fields of a record that may hold a credential, or say what an agent was told.
const WITHHELD: [&str; 8] =
    ["adapterConfig", "fallback", "env", "setupCommand", "checkCommand", "payload", "causes", "error"];

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub event_id: Uuid,
    pub event_type: String,
    occurred_at: Timestamp,
    company_id: CompanyId,
    actor_type: ActorType,
    actor_id: String,
    entity_type: EntityType,
    entity_id: Uuid,
    payload: Value,
}

/// How far from a person, a schedule or a webhook a change lies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chain {
    /// How many plugins in a row have answered an event.
    pub hops: u8,
    /// The least `requestDepth` of an issue that is made in answer.
    pub depth: i64,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Subscription {
    event_pattern: Name,
    filter: Option<Filter>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filter {
    company_id: Option<Uuid>,
    project_id: Option<Uuid>,
    agent_id: Option<Uuid>,
}

impl Subscription {
    pub fn names(&self, event_type: &str) -> bool {
        match self.event_pattern.strip_suffix('*').filter(|prefix| prefix.ends_with('.')) {
            Some(prefix) => event_type.starts_with(prefix),
            None => *self.event_pattern == *event_type,
        }
    }

    pub fn matches(&self, event: &Event) -> bool {
        let concerns = |wanted: Option<Uuid>, kind: EntityType, field: &str| {
            wanted.is_none_or(|id| {
                (event.entity_type, event.entity_id) == (kind, id) || event.payload[field] == json!(id)
            })
        };
        self.names(&event.event_type)
            && self.filter.as_ref().is_none_or(|filter| {
                filter.company_id.is_none_or(|id| id == event.company_id.0)
                    && concerns(filter.project_id, EntityType::Project, "projectId")
                    && concerns(filter.agent_id, EntityType::Agent, "agentId")
            })
    }
}

/// The events of a row whose types are `wanted`, and the chain that an answer to them continues.
pub async fn of(db: &Db, listener: &str, row: &Model, wanted: impl Fn(&str) -> bool) -> Result<(Vec<Event>, Chain)> {
    let details: Value = row.details.as_ref().map_or(Ok(Value::Null), |raw| serde_json::from_str(raw.0.get()))?;
    let hops = details["pluginHops"].as_u64().map_or(0, |hops| hops.min(u8::MAX.into()) as u8);
    // What a plugin does in answer to an event is no news to it, or one that comments on comments would never stop.
    let is_echo = hops > 0 && row.actor_id == listener && row.action != PluginEventEmitted;
    let types: Vec<_> = types(row, &details).into_iter().zip(0..).filter(|(name, _)| wanted(name)).collect();
    if is_echo || types.is_empty() {
        return Ok(Default::default());
    }
    let run = match row.run_id.filter(|_| matches!(row.entity_type, EntityType::HeartbeatRun | EntityType::CostEvent)) {
        Some(id) => db.find::<run::Model>(id).await?,
        None => None,
    };
    if run.as_ref().is_some_and(|run| run.chat_id.is_some()) || is_about_a_private_agent(db, row, run.as_ref()).await? {
        return Ok(Default::default());
    }
    let issue = db.get_many::<issue::Model>(row.company_id, Vec::from_iter(row.issue_id)).await?.pop();
    let mut payload = payload(row, details, issue.as_ref(), run.as_ref());
    if row.action == WorkspaceUpdated {
        let workspace = db.find::<workspace::Model>(WorkspaceId(row.entity_id)).await?;
        payload["projectId"] = json!(workspace.map(|workspace| workspace.project_id));
    }
    let (entity_type, entity_id) = match &issue {
        Some(issue) if row.action == HeartbeatInvoked => (EntityType::Issue, issue.id.0),
        _ => (row.entity_type, row.entity_id),
    };
    let event = |(event_type, place): (String, u128)| Event {
        event_id: Uuid::from_u128(row.id.0.as_u128() ^ place),
        event_type,
        occurred_at: row.created_at,
        company_id: row.company_id,
        actor_type: row.actor_type,
        actor_id: row.actor_id.clone(),
        entity_type,
        entity_id,
        payload: payload.clone(),
    };
    let depth = issue.filter(|_| row.actor_type != ActorType::User).map_or(0, |issue| issue.request_depth + 1);
    Ok((types.into_iter().map(event).collect(), Chain { hops: hops.saturating_add(1), depth }))
}

fn types(row: &Model, details: &Value) -> Vec<String> {
    let status = &details["changes"]["status"];
    let particular = match row.action {
        PluginEventEmitted => {
            return vec![format!("plugin.{}.{}", row.actor_id, details["name"].as_str().unwrap_or_default())];
        }
        CompanyCreated | ProjectCreated | GoalCreated | IssueCreated | AgentCreated | ApprovalCreated
        | IssueCheckedOut | IssueReleased => Some(row.action.into()),
        WorkspaceCreated => Some("project.workspace_created"),
        WorkspaceUpdated => Some("project.workspace_updated"),
        WorkspaceDeleted => Some("project.workspace_deleted"),
        AgentHireCreated => Some("agent.created"),
        AgentResumed if status["from"] == "error" => Some("agent.error_cleared"),
        IssueCommentAdded => Some("issue.comment.created"),
        IssueDocumentCreated => Some("issue.document.created"),
        IssueDocumentUpdated => Some("issue.document.updated"),
        IssueDocumentDeleted => Some("issue.document.deleted"),
        IssueBlockersUpdated => Some("issue.relations.updated"),
        HeartbeatInvoked if details["record"]["invocationSource"] == "assignment" => {
            Some("issue.assignment_wakeup_requested")
        }
        HeartbeatStarted => Some("agent.run.started"),
        HeartbeatCancelled => Some("agent.run.cancelled"),
        HeartbeatFinished if status["to"] == "succeeded" => Some("agent.run.finished"),
        HeartbeatFinished if status["to"] == "interrupted" => Some("agent.run.cancelled"),
        HeartbeatFinished => Some("agent.run.failed"),
        ApprovalApproved | ApprovalRejected | ApprovalRevisionRequested => Some("approval.decided"),
        BudgetSoftThresholdCrossed | BudgetHardThresholdCrossed => Some("budget.incident.opened"),
        BudgetIncidentClosed => Some("budget.incident.resolved"),
        CostReported => Some("cost_event.created"),
        PluginLogged => Some("activity.logged"),
        _ => None,
    };
    let general = match row.entity_type {
        _ if !details["changes"].is_object() => None,
        EntityType::Agent if status.is_object() => Some("agent.status_changed"),
        EntityType::Agent => Some("agent.updated"),
        EntityType::Company => Some("company.updated"),
        EntityType::Project => Some("project.updated"),
        EntityType::Goal => Some("goal.updated"),
        EntityType::Issue => Some("issue.updated"),
        _ => None,
    };
    particular.into_iter().chain(general).map(str::to_owned).collect()
}

async fn is_about_a_private_agent(db: &Db, row: &Model, run: Option<&run::Model>) -> Result<bool> {
    let agent = match row.entity_type {
        EntityType::Agent => Some(AgentId(row.entity_id)),
        EntityType::HeartbeatRun | EntityType::CostEvent => run.map(|run| run.agent_id).or(row.agent_id),
        EntityType::BudgetPolicy => {
            db.find::<policy::Model>(PolicyId(row.entity_id)).await?.map(|policy| AgentId(policy.scope_id))
        }
        _ => None,
    };
    let agents = db.get_many::<agent::Model>(row.company_id, Vec::from_iter(agent)).await?;
    Ok(agents.iter().any(|agent| !agent.private_to_user_ids.is_empty()))
}

fn payload(row: &Model, mut details: Value, issue: Option<&issue::Model>, run: Option<&run::Model>) -> Value {
    if row.action == PluginEventEmitted {
        return details["payload"].take();
    }
    let mut payload = json!({ "agentId": run.map(|run| run.agent_id).or(row.agent_id), "runId": row.run_id });
    if let Some(issue) = issue {
        (payload["issueId"], payload["projectId"]) = (json!(issue.id), json!(issue.project_id));
        (payload["identifier"], payload["issueTitle"]) = (json!(issue.identifier), json!(issue.title));
    }
    if row.action == IssueCommentAdded {
        let body = details["comment"]["body"].as_str().unwrap_or_default();
        payload["bodySnippet"] = body.chars().take(SNIPPET_CHARS).collect::<String>().into();
        payload["commentId"] = details["comment"]["id"].take();
    }
    let is_shown = |name: &str| !WITHHELD.contains(&name);
    let fields = |part: &str| details[part].as_object().into_iter().flatten().filter(|(name, _)| is_shown(name));
    // Long texts take the capability to read them.
    let is_short = |name: &str| !["description", "instructions", "promptTemplate", "body"].contains(&name);
    for (name, value) in ["record", "incident", "revision"].into_iter().flat_map(fields) {
        if is_short(name) {
            payload[name] = value.clone();
        }
    }
    for (name, change) in fields("changes").filter(|(name, _)| is_short(name)) {
        (payload[name], payload["_previous"][name]) = (change["to"].clone(), change["from"].clone());
    }
    for name in ["key", "documentId", "message", "metadata"].into_iter().filter(|name| !details[*name].is_null()) {
        payload[name] = details[name].clone();
    }
    payload
}
