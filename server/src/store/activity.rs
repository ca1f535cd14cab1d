//! The activity log: what a row says, and how it is numbered and chained.

use holdco_entities::{
    Action, ActivityId, AgentId, CompanyId, EntityType, IssueId, Object, RawJson, RunId, Sealed, Timestamp, activity,
    activity_head, agent, approval, chat, company, cost_event, credential, goal, invitation, issue, label, milestone,
    policy, project, routine, routine_trigger, run, secret, skill, squad, user,
};
use holdco_entities::{attention_mark, destination, plugin, project_note, provider_account};
use holdco_entities::{merge, runner, workspace};
use sea_orm::{Condition, EntityTrait, QuerySelect};
use serde::Serialize;
use serde_json::{Value, json, value::to_raw_value};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{Actor, Db, tx};
use crate::error::{Error, Result};

/// A record that activity can be about.
pub trait Subject {
    fn describe(&self) -> About;

    /// Notes the time of a change, in a record that keeps one.
    fn touch(&mut self, _now: Timestamp) {}

    /// The name of a field whose true value is hidden, and that value.
    fn sealed(&self) -> Option<(&'static str, Option<&Sealed>)> {
        None
    }
}

pub struct About {
    entity_type: EntityType,
    entity_id: Uuid,
    name: String,
    agent_id: Option<AgentId>,
    run_id: Option<RunId>,
    issue_id: Option<IssueId>,
}

impl About {
    fn new(entity_type: EntityType, id: impl Into<Uuid>, name: impl ToString) -> Self {
        Self { entity_type, entity_id: id.into(), name: name.to_string(), agent_id: None, run_id: None, issue_id: None }
    }
}

macro_rules! subjects {
    ($($table:ident => |$row:ident| $about:expr $(, touches $stamp:ident)? $(, seals $field:literal in $sealed:expr)?;)+) => {$(
        impl Subject for $table::Model {
            fn describe(&self) -> About {
                let $row = self;
                $about
            }

            $(fn touch(&mut self, now: Timestamp) {
                self.$stamp = now;
            })?

            $(fn sealed(&self) -> Option<(&'static str, Option<&Sealed>)> {
                let $row = self;
                Some(($field, $sealed))
            })?
        }
    )+};
}

subjects! {
    user => |user| About::new(EntityType::User, user.id, &user.name);
    credential => |credential| About::new(EntityType::Credential, credential.id, &credential.name);
    invitation => |invitation| About::new(EntityType::Invitation, invitation.id, invitation.role);
    company => |company| About::new(EntityType::Company, company.id, &company.name), touches updated_at;
    goal => |goal| About::new(EntityType::Goal, goal.id, &goal.title), touches updated_at;
    project => |project| About::new(EntityType::Project, project.id, &project.name), touches updated_at,
        seals "env" in project.sealed_env.as_ref();
    workspace => |workspace| About::new(EntityType::Workspace, workspace.id, &workspace.name), touches updated_at,
        seals "credential" in workspace.sealed_credential.as_ref();
    merge => |merge| About {
        agent_id: merge.agent_id,
        issue_id: Some(merge.issue_id),
        ..About::new(EntityType::Merge, merge.id, format_args!("attempt {}", merge.attempt))
    }, touches updated_at;
    milestone => |milestone| About::new(EntityType::Milestone, milestone.id, &milestone.name), touches updated_at;
    destination => |destination| About::new(EntityType::Destination, destination.id, &destination.name),
        touches updated_at, seals "connection" in Some(&destination.sealed_connection);
    attention_mark => |mark| About::new(EntityType::AttentionItem, mark.id, &mark.title);
    runner => |runner| About::new(EntityType::Runner, runner.id, &runner.name), touches updated_at;
    squad => |squad| About::new(EntityType::Squad, squad.id, &squad.name), touches updated_at;
    chat => |chat| About { agent_id: Some(chat.agent_id), ..About::new(EntityType::Chat, chat.id, "a private chat") };
    plugin => |plugin| About::new(EntityType::Plugin, plugin.id, &plugin.release.manifest.display_name);
    label => |label| About::new(EntityType::Label, label.id, &label.name);
    project_note => |note| About { issue_id: note.issue_id, ..About::new(EntityType::Note, note.id, note.kind) },
        touches updated_at;
    routine => |routine| About::new(EntityType::Routine, routine.id, &routine.title), touches updated_at;
    routine_trigger => |trigger| {
        About::new(EntityType::Routine, trigger.routine_id, trigger.label.as_deref().unwrap_or(trigger.kind.into()))
    }, touches updated_at, seals "webhookSecret" in trigger.sealed_secret.as_ref();
    secret => |secret| About::new(EntityType::Secret, secret.id, &secret.name), touches updated_at;
    provider_account => |account| About::new(EntityType::ProviderAccount, account.id, account.provider),
        touches updated_at, seals "key" in Some(&account.sealed_key);
    skill => |skill| About::new(EntityType::Skill, skill.id, &skill.name), touches updated_at;
    policy => |policy| About::new(EntityType::BudgetPolicy, policy.id, policy.scope_type), touches updated_at;
    approval => |approval| About::new(EntityType::Approval, approval.id, approval.kind), touches updated_at,
        seals "payload" in Some(&approval.sealed_payload);
    agent => |agent| About { agent_id: Some(agent.id), ..About::new(EntityType::Agent, agent.id, &agent.name) },
        touches updated_at, seals "adapterConfig" in Some(&agent.sealed_config);
    issue => |issue| About {
        issue_id: Some(issue.id),
        ..About::new(EntityType::Issue, issue.id, format_args!("{} {}", issue.identifier, issue.title))
    }, touches updated_at;
    run => |run| About {
        agent_id: Some(run.agent_id),
        run_id: Some(run.id),
        issue_id: run.issue_id,
        ..About::new(EntityType::HeartbeatRun, run.id, run.invocation_source)
    }, touches updated_at;
    cost_event => |event| About {
        agent_id: Some(event.agent_id),
        run_id: event.heartbeat_run_id,
        issue_id: event.issue_id,
        ..About::new(EntityType::CostEvent, event.id, &event.model)
    };
}

/// The fields that differ, each as `{from, to}`. A change of hidden values shows only as `"changed"`.
pub(super) fn changes<M: Subject + Serialize>(before: &M, after: &M) -> Result<Object> {
    let (Value::Object(mut old), Value::Object(new)) = (serde_json::to_value(before)?, serde_json::to_value(after)?)
    else {
        return Err(Error::internal("a record is not a JSON object"));
    };
    let mut changes = Object::new();
    for (field, to) in new {
        let from = old.remove(&field).unwrap_or_default();
        if from != to && field != "updatedAt" {
            changes.insert(field, json!({ "from": from, "to": to }));
        }
    }
    if let Some((field, _)) = after.sealed().filter(|sealed| Some(*sealed) != before.sealed()) {
        changes.entry(field).or_insert_with(|| json!({ "from": "hidden", "to": "changed" }));
    }
    Ok(changes)
}

/// A row that still lacks its place in the chain.
pub(super) fn draft(
    actor: Actor,
    company_id: CompanyId,
    now: Timestamp,
    action: Action,
    about: About,
    mut details: Value,
) -> Result<activity::Model> {
    details["subject"] = about.name.into();
    if let Some(plugin) = actor.plugin().filter(|plugin| plugin.hops > 0) {
        details["pluginHops"] = plugin.hops.into();
    }
    let actor_id = match actor {
        Actor::User(id) => id.to_string(),
        Actor::Agent { id, .. } => id.to_string(),
        Actor::System => "system".to_owned(),
        Actor::Plugin(plugin) => plugin.key.to_owned(),
    };
    Ok(activity::Model {
        id: ActivityId::generate(),
        company_id,
        seq: 0,
        actor_type: actor.kind(),
        actor_id,
        action,
        entity_type: about.entity_type,
        entity_id: about.entity_id,
        agent_id: actor.agent_id().or(about.agent_id),
        run_id: actor.run_id().or(about.run_id),
        issue_id: about.issue_id,
        details: Some(RawJson(to_raw_value(&details)?)),
        erased_digest: None,
        hash: String::new(),
        created_at: now,
    })
}

pub(super) async fn start_log(db: &Db, company_id: CompanyId) -> Result<()> {
    let head = activity_head::Model { company_id, seq: 0, hash: String::new(), origin_hash: String::new() };
    tx::insert_all(db, &[head]).await
}

/// Waits for the company's other writers, and keeps them out until this transaction ends.
pub(super) async fn lock_head(db: &Db, company: CompanyId) -> Result<activity_head::Model> {
    let head = db.all(activity_head::Entity::find_by_id(company).lock_exclusive()).await?.pop();
    head.ok_or_else(|| Error::not_found("company", company))
}

/// Numbers, chains and stores `rows`. `locked` is the head of the company that the transaction was opened for.
pub(super) async fn append(db: &Db, locked: &activity_head::Model, rows: &mut [activity::Model]) -> Result<()> {
    rows.sort_by_key(|row| row.company_id);
    for rows in rows.chunk_by_mut(|a, b| a.company_id == b.company_id) {
        let company = rows[0].company_id;
        let before = if company == locked.company_id { locked.clone() } else { lock_head(db, company).await? };
        let mut head = before.clone();
        for row in rows.iter_mut() {
            head.seq += 1;
            row.seq = head.seq;
            head.hash = chain(&head.hash, row)?;
            row.hash.clone_from(&head.hash);
        }
        tx::insert_all(db, rows).await?;
        tx::save_where(db, &before, &head, Condition::all()).await?;
    }
    Ok(())
}

/// The details enter as a digest, so that a pasted secret can be erased from them without breaking the chain.
pub fn chain(previous_hash: &str, row: &activity::Model) -> Result<String> {
    let details = row.erased_digest.clone().unwrap_or_else(|| digest_of_details(row));
    let covered = serde_json::to_vec(&(
        previous_hash,
        row.company_id,
        row.seq,
        row.actor_type,
        &row.actor_id,
        row.action,
        row.entity_type,
        row.entity_id,
        row.agent_id,
        row.run_id,
        row.issue_id,
        row.created_at,
        details,
    ))?;
    Ok(hex::encode(Sha256::digest(covered)))
}

pub fn digest_of_details(row: &activity::Model) -> String {
    hex::encode(Sha256::digest(row.details.as_ref().map_or("", |details| details.0.get())))
}
