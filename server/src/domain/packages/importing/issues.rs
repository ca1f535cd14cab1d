//! Issues, with their labels, links, comments, documents and attachments.

use super::*;
use crate::domain::{
    issues::{
        self, IssueFields,
        attachments::{self, Upload},
        comments, documents, labels,
    },
    milestones,
};

/// What issues name by its name.
struct Names {
    labels: HashMap<String, LabelId>,
    milestones: Vec<milestone::Model>,
}

pub async fn add_all(tx: &mut Tx, job: &mut Job<'_>) -> Result<()> {
    let manifest = job.manifest;
    let present = tx.all(labels::of(tx.company_id)).await?.into_iter().map(|label| (label.name, label.id));
    let mut names =
        Names { labels: present.collect(), milestones: tx.all(milestones::of_company(tx.company_id)).await? };
    for label in &manifest.labels {
        if !names.labels.contains_key(&label.name) {
            names.labels.insert(label.name.clone(), labels::create(tx, fields(json!(label))?).await?.id);
        }
    }
    let mut created = Vec::new();
    for task in manifest.issues.iter().filter(|task| !task.recurring) {
        let result = add(tx, job, task, &names).await;
        let Some(issue) = job.check(&task.path, result)? else { continue };
        job.known.issues.add(&task.slug, issue.id);
        job.done.issues.push(Entry::new(Outcome::Created, &task.slug, issue.id, &issue.title));
        created.push((task, issue.id));
    }
    link(tx, job, &created).await
}

/// The fields that an issue and a routine have in common.
pub fn placement(job: &mut Job, task: &PackagedTask) -> Value {
    let (place, parts) = (&task.path, job.request.parts());
    // What was not asked for is not worth a warning on each task.
    let project = task.project_slug.as_ref().filter(|slug| parts.projects || job.known.projects.get(slug).is_some());
    json!({
        "title": task.title,
        "description": task.description,
        "priority": task.priority,
        "assigneeAgentId": job.agent(place, task.assignee_agent_slug.as_ref()),
        "projectId": job.find(place, |known| &known.projects, project),
        "goalId": job.find(place, |known| &known.goals, task.goal_slug.as_ref().filter(|_| parts.company)),
    })
}

async fn add(tx: &mut Tx, job: &mut Job<'_>, task: &PackagedTask, names: &Names) -> Result<issue::Model> {
    let mut given: IssueFields = fields(placement(job, task))?;
    if let Some(squad) = job.find(&task.path, |known| &known.squads, task.assignee_team_slug.as_ref()) {
        (given.assignee_squad_id, given.assignee_agent_id) = (Some(Some(squad)), None);
    }
    let is_assigned = given.assignee_agent_id.is_some() || given.assignee_squad_id.is_some();
    given.status =
        Some(if task.status == IssueStatus::InProgress && !is_assigned { IssueStatus::Todo } else { task.status });
    let is_named = |milestone: &&milestone::Model| {
        given.project_id == Some(Some(milestone.project_id)) && task.milestone.as_ref() == Some(&milestone.name)
    };
    given.milestone_id = Some(names.milestones.iter().find(is_named).map(|milestone| milestone.id));
    let labels: Vec<_> = task.label_names.iter().filter_map(|name| names.labels.get(name).copied()).collect();
    given.label_ids = Some(labels).filter(|labels| !labels.is_empty());
    given.billing_code = Some(task.billing_code.clone().map(Name));
    let before = issues::create(tx, given).await?;

    let History { created_at, started_at, completed_at, cancelled_at, .. } = task.history;
    let mut issue = issue::Model {
        goal_id: before.goal_id.filter(|_| !task.has_no_goal),
        created_at: created_at.unwrap_or(before.created_at),
        started_at: started_at.or(before.started_at),
        completed_at: before.completed_at.map(|now| completed_at.unwrap_or(now)),
        cancelled_at: before.cancelled_at.map(|now| cancelled_at.unwrap_or(now)),
        ..before.clone()
    };
    tx.change(Action::IssueUpdated, &before, &mut issue).await?;
    issues::counts::recount(tx, Some(&before), Some(&issue)).await?;
    add_history(tx, job, &issue, &task.history).await?;
    Ok(issue)
}

/// A person's comment becomes the importer's, and that of an agent who is not there the system's. None wakes anyone.
async fn add_history(tx: &mut Tx, job: &Job<'_>, issue: &issue::Model, history: &History) -> Result<()> {
    let mut thread = Vec::new();
    for comment in &history.comments {
        let agent = comment.author_agent_slug.as_ref().and_then(|slug| job.known.agents.get(slug));
        let author = match (comment.author_type, agent) {
            (ActorType::User, _) => tx.actor,
            (ActorType::Agent, Some(id)) => Actor::Agent { id, company_id: tx.company_id, run_id: None },
            _ => Actor::System,
        };
        let body = parse_strictly::<Message>("comments", &comment.body.as_str().into())?.into();
        thread.push(comments::insert(tx, issue, author, body, comment.created_at.unwrap_or(tx.now)).await?);
    }
    for PackagedDocument { key, title, body } in &history.documents {
        documents::put(tx, issue.id, key.clone(), fields(json!({ "title": title, "body": body }))?).await?;
    }
    for attachment in &history.attachments {
        let upload = Upload {
            id: attachment.id,
            filename: attachment.filename.clone(),
            content_type: attachment.content_type.clone(),
            byte_size: attachment.bytes.len() as i64,
            sha256: attachment.sha256.clone(),
        };
        attachments::add(tx, issue.id, upload).await?;
        if let Some(comment) = attachment.comment_index.and_then(|index| thread.get(index)) {
            attachments::tie_to_comment(tx, comment, vec![attachment.id]).await?;
        }
    }
    Ok(())
}

/// An issue waits for its sub-issues and its blockers. A link that would make it wait for itself is left out.
async fn link(tx: &mut Tx, job: &mut Job<'_>, created: &[(&PackagedTask, IssueId)]) -> Result<()> {
    let mut waits = Links::new();
    for &(task, id) in created {
        let (mut parent, mut blockers) = (None, Vec::new());
        let named = task.parent_slug.iter().map(|slug| (slug, true));
        for (slug, is_parent) in named.chain(task.blocked_by_slugs.iter().map(|slug| (slug, false))) {
            let Some(other) = job.find(&task.path, |known| &known.issues, Some(slug)) else { continue };
            let (from, to) = if is_parent { (other, id) } else { (id, other) };
            match waits.add(from, to).await? {
                true if is_parent => parent = Some(Some(other)),
                true => blockers.push(other),
                false => job.warn(&task.path, format!("the link to `{slug}` would make a cycle, so it is left out.")),
            }
        }
        let reviewers = task.reviewer_slugs.as_ref().and_then(|slugs| job.reviewers(tx, &task.path, slugs)).map(Some);
        if parent.is_some() || !blockers.is_empty() || reviewers.is_some() {
            let links = IssueFields {
                parent_id: parent,
                reviewers,
                blocked_by_issue_ids: Some(blockers),
                ..IssueFields::default()
            };
            let result = issues::update(tx, id, links).await;
            job.check(&task.path, result)?;
        }
    }
    Ok(())
}
