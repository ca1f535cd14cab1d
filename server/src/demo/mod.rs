//! A small company whose agents are scripted. They need no model, and use the public API like any other agent.

pub mod agent;

mod story;

use std::path::Path;

use holdco_entities::{AgentRole, CompanyStatus, agent as agent_row, company};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{
    domain::{
        agents,
        companies::{self, Company},
        goals,
        input::parse_strictly,
        issues, projects,
    },
    error::Result,
    store::Tx,
};

/// The subcommand that the demo's agents run.
pub const AGENT_COMMAND: &str = "demo-agent";

pub enum Demo {
    Founded(Company),
    Existing(Company),
}

/// Founds the demo company, unless there is one that is not archived. Runs as a write to the instance.
pub async fn ensure(tx: &mut Tx, program: &Path) -> Result<Demo> {
    let chiefs = tx.all(agent_row::Entity::find().filter(agent_row::Column::Role.eq(AgentRole::Ceo))).await?;
    for chief in chiefs.iter().filter(|chief| chief.metadata.as_ref().is_some_and(|data| data.contains_key("demo"))) {
        let company: company::Model = tx.get(chief.company_id, chief.company_id).await?;
        if company.status != CompanyStatus::Archived {
            return companies::show(tx, company).await.map(Demo::Existing);
        }
    }
    found(tx, program).await.map(Demo::Founded)
}

async fn found(tx: &mut Tx, program: &Path) -> Result<Company> {
    let company = json!({
        "name": "Demo company",
        "description": "A demonstration. Its agents follow a script and call no model, and its costs are made up.",
        "budgetMonthlyCents": 2500,
    });
    let company = companies::create(tx, fields(company)?).await?;
    let mut chief = story::CEO.to_json();
    chief["adapterType"] = "process".into();
    chief["adapterConfig"] = json!({ "command": program, "args": [AGENT_COMMAND] });
    chief["metadata"] = json!({ "demo": true });
    let chief = agents::create(tx, fields(chief)?).await?.id;
    let goal = json!({ "title": story::GOAL, "level": "company", "status": "active", "ownerAgentId": chief });
    let goal = goals::create(tx, fields(goal)?).await?.id;
    let project = json!({ "name": story::PROJECT, "status": "in_progress", "goalId": goal, "leadAgentId": chief });
    let project = projects::create(tx, fields(project)?).await?.id;
    let mission = json!({
        "title": story::MISSION,
        "description": story::BRIEF,
        "priority": "high",
        "projectId": project,
        "assigneeAgentId": chief,
    });
    issues::create(tx, fields(mission)?).await?;
    companies::show(tx, tx.load(company.id).await?).await
}

fn fields<T: DeserializeOwned>(request: Value) -> Result<T> {
    parse_strictly("demo", &request)
}
