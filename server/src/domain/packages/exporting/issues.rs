//! Issues, with their labels, links, comments, documents and attachments.

use futures_util::TryStreamExt;

use super::*;
use crate::domain::{
    issues::{self, blockers, labels},
    packages::MOST_TASKS,
    projects, routines,
};

/// Keeps a package within what an import takes.
const MOST_ATTACHED_BYTES: i64 = 24 << 20;
const ISSUES_PER_QUERY: usize = 500;

/// What hangs off some issues.
struct Belongings {
    blockers: Vec<blockers::Link>,
    labels: Vec<issue_label::Model>,
    comments: Vec<comment::Model>,
    documents: Vec<document::Model>,
    attachments: Vec<attachment::Model>,
}

pub async fn write_all(job: &mut Job<'_>, parts: Parts, projects: &[project::Model]) -> Result<()> {
    let Some((issues, routines)) = select(job, parts).await? else { return Ok(()) };
    for (index, issue) in issues.iter().enumerate() {
        job.name("tasks", issue.id, &work::numbered(index, issues.len(), &issue.title));
    }
    let labels = job.db.all(labels::of(job.company).order_by_asc(label::Column::Id)).await?;
    job.out.set("labels", labels.iter().map(|label| json!({ "name": label.name, "color": label.color })).collect());
    let (mut blobs, mut room) = (BTreeMap::new(), MOST_ATTACHED_BYTES);
    for some in issues.chunks(ISSUES_PER_QUERY) {
        let mut belongings = belongings(job, some).await?;
        for attachment in std::mem::take(&mut belongings.attachments) {
            if blobs.contains_key(&attachment.sha256) || write_blob(job, &attachment, &mut room).await? {
                blobs.insert(attachment.sha256.clone(), attachment.byte_size);
                belongings.attachments.push(attachment);
            }
        }
        for issue in some {
            write_issue(job, issue, &belongings, &labels, projects);
        }
    }
    let index = blobs.iter().map(|(sha256, size)| json!({ "sha256": sha256, "byteSize": size }));
    job.out.set("blobs", index.collect());
    work::write_routines(job, routines).await
}

async fn select(job: &Job<'_>, parts: Parts) -> Result<Option<(Vec<issue::Model>, Vec<routine::Model>)>> {
    let (db, company) = (job.db, job.company);
    let named = job.request.issues.as_deref().unwrap_or_default();
    let all_projects = db.all(projects::of(company)).await?;
    let of_projects = chosen(all_projects, false, job.request.project_issues.as_deref(), |project| &project.name)?;
    let of_projects: Vec<_> = of_projects.iter().map(|project| project.id).collect();
    let takes_all = named.is_empty() && of_projects.is_empty();
    if takes_all && !parts.issues {
        return Ok(None);
    }
    let too_many = || {
        let problem = format!("A package holds at most {MOST_TASKS} issues. Choose some, or leave them out.");
        Error::broken_rule("too_many_issues", problem)
    };
    if named.len() > MOST_TASKS {
        return Err(too_many());
    }
    let ids: Vec<Uuid> = named.iter().filter_map(|name| name.parse().ok()).collect();
    let wanted = Condition::any()
        .add(issue::Column::Id.is_in(ids.iter().copied().map(IssueId)))
        .add(issue::Column::Identifier.is_in(named.iter().map(|name| name.to_uppercase())))
        .add(issue::Column::ProjectId.is_in(of_projects.clone()));
    let visible = issues::of(company).filter(issue::Column::HiddenAt.is_null());
    let query = if takes_all { visible } else { visible.filter(wanted) };
    let issues = db.all(query.order_by_asc(issue::Column::Id).limit(MOST_TASKS as u64 + 1)).await?;
    let mut routines = db.all(routines::of(company)).await?;
    routines
        .retain(|it| takes_all || ids.contains(&it.id.0) || it.project_id.is_some_and(|id| of_projects.contains(&id)));
    if issues.len() + routines.len() > MOST_TASKS {
        return Err(too_many());
    }
    let is_found = |name: &&String| match name.parse::<Uuid>() {
        Ok(id) => issues.iter().any(|issue| issue.id.0 == id) || routines.iter().any(|routine| routine.id.0 == id),
        Err(_) => issues.iter().any(|issue| issue.identifier.eq_ignore_ascii_case(name)),
    };
    match named.iter().find(|name| !is_found(name)) {
        Some(unknown) => Err(Error::not_found("issue", unknown)),
        None => Ok(Some((issues, routines))),
    }
}

async fn belongings(job: &Job<'_>, issues: &[issue::Model]) -> Result<Belongings> {
    let ids: Vec<_> = issues.iter().map(|issue| issue.id).collect();
    macro_rules! rows {
        ($table:ident, $order:ident) => {{
            let own = $table::Entity::find().filter($table::Column::CompanyId.eq(job.company));
            job.db
                .all(own.filter($table::Column::IssueId.is_in(ids.clone())).order_by_asc($table::Column::$order))
                .await?
        }};
    }
    let mut documents = rows!(document, Key);
    // The databases sort text differently.
    documents.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(Belongings {
        blockers: blockers::links(job.db, job.company, &ids).await?,
        labels: rows!(issue_label, LabelId),
        comments: rows!(comment, Id),
        documents,
        attachments: rows!(attachment, Id),
    })
}

/// Returns whether the attachment is in the package.
async fn write_blob(job: &mut Job<'_>, attachment: &attachment::Model, room: &mut i64) -> Result<bool> {
    let why = if attachment.byte_size > *room {
        format!("a package holds at most {} MiB of them", MOST_ATTACHED_BYTES >> 20)
    } else {
        let bytes = job.store.files.get(job.company, attachment.id).await?.try_collect::<Vec<_>>().await?.concat();
        if !job.out.holds_secret(&bytes) {
            *room -= attachment.byte_size;
            job.out.blob(&attachment.sha256, bytes);
            return Ok(true);
        }
        "it holds a secret".into()
    };
    job.out.warnings.push(format!("The attachment {} is left out, because {why}.", attachment.original_filename));
    Ok(false)
}

fn write_issue(
    job: &mut Job,
    issue: &issue::Model,
    all: &Belongings,
    labels: &[label::Model],
    projects: &[project::Model],
) {
    let slug = job.slugs[&issue.id.0].clone();
    let mut documents = Vec::new();
    for document in all.documents.iter().filter(|document| document.issue_id == issue.id) {
        let path = format!("tasks/{slug}/documents/{}.md", document.key);
        job.out.file(&path, document.body.clone().into());
        documents
            .push(json!({ "key": document.key, "title": document.title, "format": document.format, "path": path }));
    }
    let thread: Vec<_> = all.comments.iter().filter(|comment| comment.issue_id == issue.id).collect();
    let comment = |comment: &&comment::Model| {
        let author = job.slug(comment.author_agent_id);
        let kind = match comment.author_type {
            ActorType::Agent if author.is_none() => ActorType::System,
            ActorType::Plugin => ActorType::System,
            kind => kind,
        };
        json!({ "body": comment.body, "authorType": kind, "authorAgentSlug": author, "createdAt": comment.created_at })
    };
    let attachment = |it: &attachment::Model| {
        json!({
            "sha256": it.sha256, "contentType": it.content_type, "originalFilename": it.original_filename, "byteSize": it.byte_size,
            "commentIndex": thread.iter().position(|comment| Some(comment.id) == it.issue_comment_id),
        })
    };
    let mut blocked_by: Vec<_> = all
        .blockers
        .iter()
        .filter(|link| link.issue_id == issue.id)
        .filter_map(|link| job.slug(Some(link.blocker_id)))
        .collect();
    blocked_by.sort();
    let has_label =
        |label: &&label::Model| all.labels.iter().any(|link| link.issue_id == issue.id && link.label_id == label.id);
    let project = projects.iter().find(|project| Some(project.id) == issue.project_id);
    let inherits_goal = project.is_some_and(|project| !job.slugs(&project.goal_ids).is_empty());
    let assignee = job.slug(issue.assignee_agent_id);
    let entry = json!({
        "status": if issue.status == IssueStatus::InProgress && assignee.is_none() { IssueStatus::Todo } else { issue.status },
        "priority": issue.priority,
        "team": job.slug(issue.assignee_squad_id),
        "goal": job.slug(issue.goal_id).map(|slug| json!(slug)).or(inherits_goal.then_some(false.into())),
        "milestone": job.slug(issue.milestone_id),
        "parent": job.slug(issue.parent_id),
        "blockedBy": blocked_by,
        "labels": labels.iter().filter(has_label).map(|label| &label.name).collect::<Vec<_>>(),
        "reviewers": job.reviewers(issue.reviewers.as_deref()),
        "billingCode": issue.billing_code,
        "createdAt": issue.created_at,
        "startedAt": issue.started_at,
        "completedAt": issue.completed_at,
        "cancelledAt": issue.cancelled_at,
        "comments": thread.iter().map(comment).collect::<Vec<_>>(),
        "documents": documents,
        "attachments": all.attachments.iter().filter(|it| it.issue_id == issue.id).map(attachment).collect::<Vec<_>>(),
    });
    let front_matter = json!({ "name": issue.title, "assignee": assignee, "project": job.slug(issue.project_id) });
    job.out.document(format!("tasks/{slug}/TASK.md"), front_matter, issue.description.as_deref());
    job.out.add("tasks", &slug, entry);
}
