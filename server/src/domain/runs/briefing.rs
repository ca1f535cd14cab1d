//! What a run is handed: why it was woken, its settings with their secrets, its instructions, skills and prompt.

use std::collections::BTreeMap;

use holdco_adapters::Runtime;
use holdco_entities::run::Model;

use super::{conversations, instructions, prompt, situation::Situation};
use crate::domain::{
    agents, bindings, budgets,
    chats::{self, Talk},
    gateway,
    issues::IssueSummary,
    prelude::*,
    projects,
    skills::{self, Skill},
    squads::{self, Roster},
};

/// A variable this long could make the command fail to start, so its value goes in a file.
const LONGEST_VARIABLE: usize = 32 << 10;
const MOST_COMMENTS: usize = 20;

/// Why a run was woken. `causes` on the run has every cause; this has the latest of each kind.
#[apply(view)]
pub struct ContextSnapshot {
    pub wake_reason: Option<String>,
    pub wake_source: InvocationSource,
    pub issue_id: Option<IssueId>,
    /// The same as `issueId`.
    pub task_id: Option<IssueId>,
    pub project_id: Option<ProjectId>,
    pub comment_id: Option<CommentId>,
    /// The same as `commentId`.
    pub wake_comment_id: Option<CommentId>,
    pub approval_id: Option<ApprovalId>,
    pub approval_status: Option<ApprovalStatus>,
    pub issue_ids: Vec<IssueId>,
    /// Left out of lists.
    pub paperclip_wake: Option<WakePayload>,
}

#[apply(view)]
pub struct WakePayload {
    pub reason: Option<String>,
    pub issue: Option<IssueSummary>,
    /// The last 20 comments that caused the wake, oldest first.
    pub comments: Vec<comment::Model>,
    pub latest_comment_id: Option<CommentId>,
    /// The questions that were asked of the agent, or whose answers woke it.
    pub interactions: Vec<interaction::Model>,
    /// The squads that the agent is woken to lead.
    pub squads: Vec<Roster>,
    /// The chat to answer. It is hidden from whoever may not read the run's output.
    pub chat: Option<Talk>,
}

impl ContextSnapshot {
    pub fn of(run: &Model, issue: Option<&issue::Model>) -> Self {
        let comment_id = run.causes.iter().rev().find_map(|cause| cause.comment_id);
        let approval = run.causes.iter().rfind(|cause| cause.approval_id.is_some());
        Self {
            wake_reason: reason(run),
            wake_source: run.invocation_source,
            issue_id: run.issue_id,
            task_id: run.issue_id,
            project_id: issue.and_then(|issue| issue.project_id),
            comment_id,
            wake_comment_id: comment_id,
            approval_id: approval.and_then(|cause| cause.approval_id),
            approval_status: approval.and_then(|cause| cause.approval_status),
            issue_ids: run.causes.iter().flat_map(|cause| cause.issue_ids.iter().copied()).collect(),
            paperclip_wake: None,
        }
    }

    fn variables(&self) -> Result<Vec<(&'static str, Option<String>)>> {
        fn text(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let linked: Vec<_> = self.issue_ids.iter().map(IssueId::to_string).collect();
        Ok(vec![
            ("PAPERCLIP_TASK_ID", text(self.issue_id)),
            ("PAPERCLIP_WAKE_REASON", self.wake_reason.clone()),
            ("PAPERCLIP_WAKE_COMMENT_ID", text(self.comment_id)),
            ("PAPERCLIP_APPROVAL_ID", text(self.approval_id)),
            ("PAPERCLIP_APPROVAL_STATUS", text(self.approval_status)),
            ("PAPERCLIP_LINKED_ISSUE_IDS", (!linked.is_empty()).then(|| linked.join(","))),
            ("PAPERCLIP_WAKE_PAYLOAD_JSON", Some(serde_json::to_string(&self.paperclip_wake)?)),
        ])
    }
}

/// Holds secrets, so it is neither `Debug` nor `Serialize`.
pub struct Briefing {
    pub runtime: &'static Runtime,
    pub config: Value,
    pub env: BTreeMap<String, String>,
    /// Variables that are too long. Each becomes a file, whose path is in `NAME_FILE`.
    pub long_variables: Vec<(&'static str, String)>,
    /// What must be masked in the run's output.
    pub sensitive: Vec<String>,
    pub context: Value,
    pub instructions: String,
    pub skills: Vec<Skill>,
    pub prompt: String,
    pub conversation_id: Option<String>,
    pub budget_micros: Option<i64>,
    /// Names the provider account.
    pub account: String,
}

pub async fn prepare(db: &Db, run: &Model) -> Result<Briefing> {
    let company = run.company_id;
    let agent: agent::Model = db.get(company, run.agent_id).await?;
    let agent = agents::fallback::applied(db, &agent, run.on_fallback)?;
    let runtime = holdco_adapters::runtime(&agent.adapter_type)
        .ok_or_else(|| Error::not_found("adapter", &agent.adapter_type))?;
    let issue: Option<issue::Model> = db.get_many(company, Vec::from_iter(run.issue_id)).await?.pop();
    let project_id = issue.as_ref().and_then(|issue| issue.project_id);

    let mut config = agents::config(db, &agent)?;
    bindings::require_whole("adapterConfig", &config)?;
    let own = if let Some(Value::Object(own)) = config.remove("env") { own } else { Object::new() };
    let bindings::Resolved { values: mut env, mut sensitive, .. } = variables(db, company, project_id, &own).await?;
    if let Some(Value::Object(headers)) = config.get("headers") {
        let headers = bindings::resolve(db, company, "headers", headers).await?;
        sensitive.extend(headers.sensitive);
        config.insert("headers".into(), json!(headers.values));
    }
    let account = {
        let own_env = env.iter().filter(|(name, _)| own.contains_key(*name));
        let mut own_env = own_env.map(|(name, value)| (name.clone(), value.clone())).collect();
        gateway::accounts::lend(db, company, runtime.kind, &config, &mut own_env).await?;
        agents::accounts::key(db, &agent, &config, own_env.iter().map(|(name, value)| (&**name, &**value)))
    };
    gateway::accounts::lend(db, company, runtime.kind, &config, &mut env).await?;

    let wake = wake_payload(db, run, issue.clone()).await?;
    let conversation_id = conversations::to_resume(db, &agent, run).await?;
    let mut facts = Situation::of(db, &agent, run, issue.as_ref(), &wake.comments).await?;
    if let Some(talk) = wake.chat.as_ref().filter(|_| conversation_id.is_none()) {
        facts.chat_history = chats::history(db, company, talk).await?;
    }
    let employer: company::Model = db.get(company, company).await?;
    let prompt = prompt::write(&agent, &employer, run, issue.as_ref(), &wake, &facts)?;
    let context = ContextSnapshot { paperclip_wake: Some(wake), ..ContextSnapshot::of(run, issue.as_ref()) };
    let mut long_variables = Vec::new();
    for (name, value) in context.variables()? {
        env.remove(name);
        match value {
            Some(value) if value.len() > LONGEST_VARIABLE => long_variables.push((name, value)),
            value => env.extend(value.map(|value| (name.to_owned(), value))),
        }
    }
    Ok(Briefing {
        config: config.into(),
        env,
        long_variables,
        sensitive,
        context: serde_json::to_value(context)?,
        instructions: instructions::write(db, &agent, &employer, runtime.is_local).await?,
        skills: skills::named(db, company, &agent.skills).await?,
        prompt,
        conversation_id,
        budget_micros: budgets::least_remaining(db, budgets::Spender::of_run(run, issue.as_ref())).await?,
        account,
        runtime,
    })
}

/// The project's variables, with the agent's `own` laid over them.
pub async fn variables(
    db: &Db,
    company: CompanyId,
    project: Option<ProjectId>,
    own: &Object,
) -> Result<bindings::Resolved> {
    let mut variables = Object::new();
    if let Some(id) = project {
        variables = projects::env(db, &db.get(company, id).await?)?;
    }
    variables.extend(own.clone());
    bindings::resolve(db, company, "env", &variables).await
}

/// What a run said outside its output, with its secrets masked. `None` if they can no longer be looked up.
pub(super) async fn masked(db: &Db, run: &Model, text: &str) -> Option<String> {
    let mut sensitive = Box::pin(prepare(db, run)).await.ok()?.sensitive;
    sensitive.push(signing_secret(db, run.agent_id));
    Some(holdco_adapters::Output::new(sensitive).0.mask(text))
}

/// The key that signs the requests to this agent's webhook.
pub fn signing_secret(db: &Db, agent: AgentId) -> String {
    db.vault().derive(&format!("webhook signing {agent}"))
}

pub(super) async fn wake_payload(db: &Db, run: &Model, issue: Option<issue::Model>) -> Result<WakePayload> {
    let on_issue = run.causes.iter().rev().filter_map(|cause| cause.comment_id).take(MOST_COMMENTS).collect();
    let mut comments: Vec<comment::Model> = db.get_many(run.company_id, on_issue).await?;
    comments.sort_by_key(|comment| comment.id);
    let latest_comment_id = comments.last().map(|comment| comment.id);
    let asked = run.causes.iter().rev().filter_map(|cause| cause.interaction_id).take(MOST_COMMENTS).collect();
    Ok(WakePayload {
        reason: reason(run),
        interactions: db.get_many(run.company_id, asked).await?,
        squads: squads::rosters(db, run, issue.as_ref()).await?,
        chat: chats::talk(db, run).await?,
        issue: issue.map(Into::into),
        comments,
        latest_comment_id,
    })
}

fn reason(run: &Model) -> Option<String> {
    let cause = run.causes.iter().rfind(|cause| !matches!(cause.reason, WakeReason::Retry | WakeReason::Resumed));
    let cause = cause.or(run.causes.last())?;
    cause.note.clone().filter(|_| cause.reason == WakeReason::OnDemand).or_else(|| Some(cause.reason.to_string()))
}
