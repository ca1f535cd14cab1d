//! An approved strategy: the `agents` and `issues` that its payload lists. Entries refer to each other by `key`.

use std::collections::HashMap;

use serde::Deserialize;

use super::effects::read;
use crate::domain::{
    agents::{self, AgentFields},
    issues::{self, IssueFields},
    prelude::*,
};

const MOST_ENTRIES: usize = 200;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IssueLinks {
    key: Option<String>,
    /// A listed agent's key, or any agent's name or id.
    assignee: Option<String>,
    /// An earlier entry's key, or any issue's identifier or id.
    parent: Option<String>,
    #[serde(default)]
    blocked_by: Vec<String>,
}

#[derive(Default)]
struct Keys {
    agents: HashMap<String, AgentId>,
    issues: HashMap<String, IssueId>,
}

/// Hires report to the requester, and issues go under the one that the approval is linked to, unless they say otherwise.
pub async fn carry_out(
    tx: &mut Tx,
    requester: Option<AgentId>,
    source: Option<&issue::Model>,
    mut payload: Object,
) -> Result<()> {
    let mut keys = Keys::default();
    for (field, mut entry) in entries(&mut payload, "agents")? {
        let (key, manager) = (entry.remove("key"), entry.remove("reportsTo"));
        let manager = match manager.as_ref().and_then(Value::as_str) {
            Some(name) => Some(keys.agent(tx, name).await.map_err(|error| error.in_field(&field))?),
            None => requester,
        };
        let fields = AgentFields { reports_to: Some(manager), ..read(&field, entry)? };
        let agent = agents::create(tx, fields).await.map_err(|error| error.in_field(&field))?;
        keys.agents.insert(key.as_ref().and_then(Value::as_str).map_or(agent.name, Into::into), agent.id);
    }

    // All are created in the backlog first, so that a blocker may come later in the list and nobody is woken early.
    let mut created = Vec::new();
    for (field, entry) in entries(&mut payload, "issues")? {
        let (links, mut fields): (IssueLinks, IssueFields) = (read(&field, entry.clone())?, read(&field, entry)?);
        let status = fields.status.replace(IssueStatus::Backlog).unwrap_or(IssueStatus::Todo);
        let issue = keys.create_issue(tx, &links, fields, source).await.map_err(|error| error.in_field(&field))?;
        if let Some(key) = links.key
            && keys.issues.insert(key, issue).is_some()
        {
            return Err(Error::invalid(&format!("{field}.key"), "is used twice"));
        }
        created.push((field, issue, status, links.blocked_by));
    }
    for (field, issue, status, blocked_by) in created {
        keys.start_issue(tx, issue, status, blocked_by).await.map_err(|error| error.in_field(&field))?;
    }
    Ok(())
}

impl Keys {
    async fn create_issue(
        &self,
        tx: &mut Tx,
        links: &IssueLinks,
        mut fields: IssueFields,
        source: Option<&issue::Model>,
    ) -> Result<IssueId> {
        // The plan is carried out with the board's rights, and its reader is not shown this field.
        if fields.reviewers.is_some() {
            return Err(Error::invalid("reviewers", "cannot be set by a plan. Set them once the issue exists"));
        }
        if let Some(name) = &links.assignee {
            fields.assignee_agent_id = Some(Some(self.agent(tx, name).await?));
        }
        fields.parent_id = match &links.parent {
            Some(name) => Some(Some(self.issue(tx, name).await?)),
            None => fields.parent_id.or(Some(source.map(|source| source.id))),
        };
        Ok(issues::create(tx, fields).await?.id)
    }

    async fn start_issue(&self, tx: &mut Tx, id: IssueId, status: IssueStatus, blocked_by: Vec<String>) -> Result<()> {
        let mut blockers = Vec::new();
        for name in &blocked_by {
            blockers.push(self.issue(tx, name).await?);
        }
        let blocked_by_issue_ids = (!blockers.is_empty()).then_some(blockers);
        issues::update(tx, id, IssueFields { status: Some(status), blocked_by_issue_ids, ..IssueFields::default() })
            .await
            .map(drop)
    }

    async fn agent(&self, tx: &Tx, name: &str) -> Result<AgentId> {
        match self.agents.get(name).copied().or(name.parse().ok()) {
            Some(id) => Ok(id),
            None => agents::by_url_key(tx, tx.company_id, name)
                .await?
                .map(|agent| agent.id)
                .ok_or_else(|| Error::not_found("agent", name)),
        }
    }

    async fn issue(&self, tx: &Tx, name: &str) -> Result<IssueId> {
        match self.issues.get(name).copied().or(name.parse().ok()) {
            Some(id) => Ok(id),
            None => {
                let found = issues::by_identifier(tx, name).await?.filter(|issue| issue.company_id == tx.company_id);
                found.map(|issue| issue.id).ok_or_else(|| Error::not_found("issue", name))
            }
        }
    }
}

/// The objects of a list in the payload, each with its path. Anything else under that name is the author's prose.
fn entries(payload: &mut Object, name: &str) -> Result<Vec<(String, Object)>> {
    let Some(Value::Array(items)) = payload.remove(name) else { return Ok(Vec::new()) };
    if items.len() > MOST_ENTRIES {
        return Err(Error::invalid(&format!("payload.{name}"), format!("may list at most {MOST_ENTRIES}")));
    }
    let entry = |(at, item)| match item {
        Value::Object(entry) => Ok((format!("payload.{name}.{at}"), entry)),
        _ => Err(Error::invalid(&format!("payload.{name}.{at}"), "must be an object")),
    };
    items.into_iter().enumerate().map(entry).collect()
}
