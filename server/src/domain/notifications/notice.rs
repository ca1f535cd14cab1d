//! An activity row in words, with the link to what it is about.

use std::iter;

use crate::domain::prelude::*;

const SETTINGS_PAGE: &str = "/settings?tab=notifications";

/// What one message says, whatever carries it. `company`, `title` and `text` hold what users and agents wrote.
pub struct Notice {
    /// The same in every attempt.
    pub id: ActivityId,
    pub event: Action,
    pub time: Timestamp,
    pub company_id: CompanyId,
    pub company: String,
    pub title: String,
    pub text: String,
    pub url: String,
    /// A test has none.
    pub activity: Option<activity::Model>,
}

impl Notice {
    /// `site` is where people reach the dashboard.
    pub async fn of(db: &Db, site: &str, row: activity::Model) -> Result<Self> {
        let details = serde_json::to_value(&row.details)?;
        let (title, text, page) = if row.action == Action::AttentionRaised {
            let item = &details["item"];
            let text = format!("{}\n{}", plain(&item["cause"]), plain(&item["nextAction"]));
            (format!("Needs you: {}", plain(&item["title"])), text, page_of_item(item))
        } else {
            let title = format!("{}: {}", in_words(row.action), subject(db, &row, &details).await?);
            let lines: Vec<_> = iter::once(format!("By {}.", actor(db, &row).await?)).chain(news(&details)).collect();
            (title, lines.join("\n"), page_of_row(&row))
        };
        let blank = Self::blank(db, site, row.company_id, &page).await?;
        Ok(Self { id: row.id, event: row.action, time: row.created_at, title, text, activity: Some(row), ..blank })
    }

    pub async fn test(db: &Db, site: &str, destination: &destination::Model) -> Result<Self> {
        let text = format!("Notifications to {} will arrive here.", destination.name);
        let blank = Self::blank(db, site, destination.company_id, SETTINGS_PAGE).await?;
        Ok(Self { title: "A test from Holdco".into(), text, ..blank })
    }

    async fn blank(db: &Db, site: &str, company_id: CompanyId, page: &str) -> Result<Self> {
        let company: company::Model = db.get(company_id, company_id).await?;
        Ok(Self {
            id: ActivityId::generate(),
            event: Action::DestinationTested,
            time: db.now(),
            company_id,
            url: format!("{site}/{}{page}", company.issue_prefix),
            company: company.name,
            title: String::new(),
            text: String::new(),
            activity: None,
        })
    }
}

/// `issue.comment_added` is "Issue comment added".
fn in_words(action: Action) -> String {
    let mut words = action.to_string().replace("heartbeat.", "run.").replace(['.', '_'], " ");
    words[..1].make_ascii_uppercase();
    words
}

async fn subject(db: &Db, row: &activity::Model, details: &Value) -> Result<String> {
    let name = plain(&details["subject"]);
    Ok(match row.entity_type {
        EntityType::HeartbeatRun => {
            let run = db.find::<run::Model>(RunId(row.entity_id)).await?;
            agent_name(db, run.map(|run| run.agent_id)).await?
        }
        EntityType::Approval => name.replace('_', " "),
        _ => name,
    })
}

async fn actor(db: &Db, row: &activity::Model) -> Result<String> {
    match (row.actor_type, row.actor_id.parse::<uuid::Uuid>()) {
        (ActorType::Agent, Ok(id)) => agent_name(db, Some(AgentId(id))).await,
        (ActorType::User, Ok(id)) => {
            let user = db.one(user::Entity::find_by_id(UserId(id))).await?;
            Ok(user.map_or_else(|| "a person".into(), |user| user.name))
        }
        (ActorType::Plugin, _) => Ok(format!("the plugin {}", row.actor_id)),
        _ => Ok("Holdco".into()),
    }
}

async fn agent_name(db: &Db, id: Option<AgentId>) -> Result<String> {
    let agent = match id {
        Some(id) => db.find::<agent::Model>(id).await?,
        None => None,
    };
    Ok(agent.map_or_else(|| "an agent".into(), |agent| agent.name))
}

/// The comment, and the changes that mean something to a reader: no ids, times or nested records.
fn news(details: &Value) -> Vec<String> {
    let changes = details["changes"].as_object().into_iter().flatten();
    let readable = changes.filter(|(field, change)| {
        !field.ends_with("Id") && !field.ends_with("At") && (change["to"].is_string() || change["to"].is_number())
    });
    let lines = readable.map(|(field, change)| format!("{field}: {}", plain(&change["to"])));
    details["comment"]["body"].as_str().map(str::to_owned).into_iter().chain(lines).collect()
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// The home page lists every item, so it serves for those that name no record with a page.
fn page_of_item(item: &Value) -> String {
    if item["destinationId"].is_string() {
        return SETTINGS_PAGE.into();
    }
    if item["incidentId"].is_string() {
        return String::new();
    }
    let pages = [
        ("approvalId", "approvals"),
        ("issueIdentifier", "issues"),
        ("routineId", "routines"),
        ("runId", "runs"),
        ("agentId", "agents"),
        ("projectId", "projects"),
    ];
    pages.iter().find_map(|(key, page)| Some(format!("/{page}/{}", item[key].as_str()?))).unwrap_or_default()
}

fn page_of_row(row: &activity::Model) -> String {
    let id = row.entity_id;
    match row.entity_type {
        _ if row.action.to_string().ends_with(".deleted") => "/activity".into(),
        EntityType::Issue => format!("/issues/{id}"),
        EntityType::Approval => format!("/approvals/{id}"),
        EntityType::Agent => format!("/agents/{id}"),
        EntityType::HeartbeatRun => format!("/runs/{id}"),
        EntityType::Routine => format!("/routines/{id}"),
        EntityType::Skill => format!("/skills/{id}"),
        EntityType::Goal | EntityType::Project | EntityType::Milestone => "/goals".into(),
        EntityType::CostEvent | EntityType::BudgetPolicy => "/costs".into(),
        EntityType::Destination => SETTINGS_PAGE.into(),
        _ => row.issue_id.map_or_else(|| "/activity".into(), |issue| format!("/issues/{issue}")),
    }
}
