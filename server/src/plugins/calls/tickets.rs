//! Calls about issues, with their comments and documents.

use super::{prelude::*, records::visible_agent, whole};
use crate::{
    domain::{
        issues::{
            self, Issue, IssueFields, IssueFilter, Origin,
            comments::{self, NewComment},
            documents::{self, DocumentDraft},
            listing,
        },
        paging::Paging,
        people,
    },
    store::PluginActor,
};

const ORIGIN: &str = "plugin";
const FILTERS: &[&str] = &["projectId", "assigneeAgentId", "status", "originKind", "originKindPrefix", "originId"];
const FIELDS: &[&str] = &[
    "title",
    "description",
    "status",
    "priority",
    "projectId",
    "goalId",
    "parentId",
    "assigneeAgentId",
    "assigneeUserId",
    "labelIds",
    "blockedByIssueIds",
    "billingCode",
    "requestDepth",
];

/// The issue that `issueId` names, by its id or its identifier, if the call's company has it.
pub async fn find(call: &Call<'_>) -> Result<Option<issue::Model>> {
    let (name, company) = (call.field::<String>("issueId")?, call.company()?);
    let found = match name.parse() {
        Ok(id) => call.db().find::<issue::Model>(id).await?,
        Err(_) => issues::by_identifier(call.db(), &name).await?,
    };
    Ok(found.filter(|issue| issue.company_id == company))
}

async fn named(call: &Call<'_>) -> Result<issue::Model> {
    find(call).await?.ok_or_else(|| Error::not_found("issue", call.params["issueId"].as_str().unwrap_or_default()))
}

/// What an issue waits for names agents, private ones too.
fn without_wait(issue: Issue) -> Issue {
    Issue { waiting_for: None, ..issue }
}

async fn show(call: &Call<'_>, record: issue::Model) -> Result<Issue> {
    issues::show(call.db(), record).await.map(without_wait)
}

pub async fn list(call: &Call<'_>) -> Result<Vec<Issue>> {
    let (offset, limit) = call.window()?;
    let filter = IssueFilter { offset: Some(Offset(offset as i64)), ..Call::chosen(&call.params, FILTERS)? };
    let paging = Paging { limit: Some(Limit(limit as i64)), cursor: None };
    whole(listing::list(call.db(), call.company()?, filter, paging).await?.map(without_wait).rows)
}

pub async fn get(call: &Call<'_>) -> Result<Option<Issue>> {
    let Some(record) = find(call).await? else { return Ok(None) };
    show(call, record).await.map(Some)
}

pub async fn create(call: &Call<'_>) -> Result<Issue> {
    let mut fields: IssueFields = Call::chosen(&call.params, FIELDS)?;
    let own = format!("{ORIGIN}:{}", call.worker.plugin.key);
    let kind = call.field::<Option<Name>>("originKind")?.map_or_else(|| own.clone(), String::from);
    if kind != own && !kind.starts_with(&format!("{own}:")) {
        return Err(Error::invalid("originKind", format!("must be `{own}`, or start with `{own}:`")));
    }
    fields.origin = Origin { kind: ORIGIN, id: call.field::<Option<Title>>("originId")?.map(Into::into) };
    fields.origin_suffix = kind[ORIGIN.len()..].to_owned();
    // It is what ends a plugin that makes an issue whenever an agent has finished one.
    fields.request_depth = Some(Offset(call.chain.depth.max(fields.request_depth.map_or(0, |depth| depth.0))));
    show(call, call.write(async move |tx| issues::create(tx, fields).await).await?).await
}

pub async fn update(call: &Call<'_>) -> Result<Issue> {
    let patch = call.field::<Object>("patch")?;
    for name in patch.keys().filter(|name| !FIELDS.contains(&name.as_str()) && !name.starts_with("actor")) {
        let line = format!("`issues.update` does not change `{name}` on this host.");
        call.worker.instance.journal.write(PluginLogLevel::Warn, &line, None);
    }
    let (id, fields) = (named(call).await?.id, Call::chosen(&patch.into(), FIELDS)?);
    show(call, call.write(async move |tx| issues::update(tx, id, fields).await).await?.issue).await
}

pub async fn relations(call: &Call<'_>) -> Result<Value> {
    let detail = issues::detail(call.db(), named(call).await?).await?;
    Ok(json!({ "blockedBy": detail.blocked_by, "blocks": detail.blocks }))
}

/// Oldest first.
pub async fn list_comments(call: &Call<'_>) -> Result<Vec<comment::Model>> {
    let Some(issue) = find(call).await? else { return Ok(Vec::new()) };
    call.rows(comments::of(&issue).order_by_asc(comment::Column::Id)).await
}

pub async fn create_comment(call: &Call<'_>) -> Result<comment::Model> {
    let (agent, user): (Option<AgentId>, Option<UserId>) = (call.field("authorAgentId")?, call.field("actorUserId")?);
    if user.is_some() {
        call.require("issue.comments.create_human_attributed")?;
    }
    let speaks_for = user.map(Worker::User).or(agent.map(Worker::Agent));
    let (id, actor) = (named(call).await?.id, PluginActor { speaks_for, ..call.actor() });
    let new: NewComment = Call::chosen(&call.params, &["body"])?;
    call.write(async move |tx| {
        match speaks_for {
            Some(Worker::User(user)) => people::require_members(tx, "actorUserId", &[user]).await?,
            Some(Worker::Agent(agent)) => drop(visible_agent(tx, agent).await?),
            None => {}
        }
        tx.actor = Actor::Plugin(actor);
        comments::add(tx, id, new).await
    })
    .await
}

pub async fn list_documents(call: &Call<'_>) -> Result<Vec<document::Model>> {
    let Some(issue) = find(call).await? else { return Ok(Vec::new()) };
    call.rows(documents::of(&issue)).await
}

pub async fn get_document(call: &Call<'_>) -> Result<Option<document::Model>> {
    let Some(issue) = find(call).await? else { return Ok(None) };
    documents::find(call.db(), &issue, &call.field::<String>("key")?).await
}

/// The protocol has no base revision, so this goes on top of the latest. Every version is kept.
pub async fn put_document(call: &Call<'_>) -> Result<document::Model> {
    let (issue, key) = (named(call).await?, call.field::<String>("key")?);
    let draft: DocumentDraft = Call::chosen(&call.params, &["body", "title", "format", "changeSummary"])?;
    call.write(async move |tx| {
        let base_revision_id = documents::find(tx, &issue, &key).await?.map(|document| document.latest_revision_id);
        documents::put(tx, issue.id, key, DocumentDraft { base_revision_id, ..draft }).await
    })
    .await
}

/// One that is not there is fine.
pub async fn delete_document(call: &Call<'_>) -> Result<()> {
    let (issue, key) = (named(call).await?, call.field::<String>("key")?);
    call.write(async move |tx| match documents::find(tx, &issue, &key).await? {
        Some(_) => documents::delete(tx, issue.id, &key).await,
        None => Ok(()),
    })
    .await
}
