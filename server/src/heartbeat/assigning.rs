//! Builds, from the database, all that a machine needs for a run.

use holdco_entities::run;

use crate::{
    app::App,
    domain::{gateway, runs::briefing, workspaces::trees},
    error::{Error, Result},
    machine::{AssignedSkill, Assignment},
};

pub struct Assigned {
    pub assignment: Assignment,
    /// Names the provider account.
    pub account: String,
}

/// `machine_url` is where programs on the run's machine reach the server.
pub async fn assign(app: &App, run: &run::Model, token: String, machine_url: &str) -> Result<Assigned> {
    let mut briefing = briefing::prepare(app.db(), run).await?;
    let api_url = if briefing.runtime.is_local { machine_url } else { app.public_url() };
    gateway::keys::hide(&mut briefing, &gateway::token::issue(app.db(), run.id, &token), api_url);
    let signing_secret = briefing::signing_secret(app.db(), run.agent_id);
    briefing.sensitive.extend([token.clone(), signing_secret.clone()]);
    let mut workspace = None;
    if briefing.runtime.is_local {
        let opening = Box::pin(trees::open(app, run, briefing.config["cwd"].is_string()));
        let opened = app.stopping.run_until_cancelled(opening).await;
        workspace = opened.ok_or_else(|| Error::unavailable("the server is stopping"))??;
    }
    let skills = briefing.skills.into_iter().map(|skill| AssignedSkill {
        name: skill.name,
        description: skill.description,
        content_hash: skill.content_hash,
    });
    let assignment = Assignment {
        run_id: run.id,
        agent_id: run.agent_id,
        company_id: run.company_id,
        issue_id: run.issue_id,
        is_chat: run.chat_id.is_some(),
        adapter_type: briefing.runtime.kind.into(),
        config: briefing.config,
        env: briefing.env,
        long_variables: briefing.long_variables.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        sensitive: briefing.sensitive,
        api_url: api_url.into(),
        token,
        signing_secret,
        context: briefing.context,
        instructions: briefing.instructions,
        skills: skills.collect(),
        prompt: briefing.prompt,
        conversation_id: briefing.conversation_id,
        budget_micros: briefing.budget_micros,
        workspace,
    };
    Ok(Assigned { assignment, account: briefing.account })
}
