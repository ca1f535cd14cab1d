//! Projects and their milestones.

use super::*;
use crate::domain::{milestones, projects, ready_queue};

pub async fn add_all(tx: &mut Tx, job: &mut Job<'_>) -> Result<()> {
    let manifest = job.manifest;
    for project in &manifest.projects {
        let result = add(tx, job, project).await;
        let entry = job.check(&project.path, result)?;
        job.done.projects.extend(entry);
    }
    Ok(())
}

/// This comes after the issues, since those that are done would otherwise go back into review.
pub async fn add_reviewers(tx: &mut Tx, job: &mut Job<'_>) -> Result<()> {
    let manifest = job.manifest;
    for project in manifest.projects.iter().filter(|project| !project.reviewer_slugs.is_empty()) {
        let is_taken = |entry: &&Entry| entry.slug == project.slug && entry.action != Outcome::Skipped;
        let Some(id) = job.done.projects.iter().find(is_taken).and_then(|entry| entry.id) else { continue };
        let given = fields(json!({ "reviewers": job.reviewers(tx, &project.path, &project.reviewer_slugs) }))?;
        let result = projects::update(tx, ProjectId(id), given).await;
        job.check(&project.path, result)?;
    }
    Ok(())
}

async fn add(tx: &mut Tx, job: &mut Job<'_>, project: &PackagedProject) -> Result<Entry> {
    let (slug, place, name) = (&project.slug, &project.path, job.request.name_for(&project.slug, &project.name));
    let collision = job.collide(job.known.projects.named(name));
    if let Collision::Skip(id) = collision {
        job.known.projects.add(slug, id);
        return Ok(Entry::new(Outcome::Skipped, slug, id, name).because(Some(NAME_TAKEN)));
    }
    let goals: Vec<_> =
        project.goal_slugs.iter().filter_map(|goal| job.find(place, |known| &known.goals, Some(goal))).collect();
    let workers = workers(tx, job, project).await?;
    let env = inputs::bind(tx, job, |input| input.project_slug.as_ref() == Some(slug)).await?;
    let given = fields(json!({
        "name": name,
        "description": project.description,
        "status": project.status,
        "goalIds": Some(goals).filter(|goals| !goals.is_empty()),
        "leadAgentId": job.agent(place, project.lead_agent_slug.as_ref()),
        "workerAgentIds": Some(workers).filter(|workers| !workers.is_empty()),
        "targetDate": project.target_date,
        "color": project.color,
        "env": env,
    }))?;
    let (record, action, reason) = match collision {
        Collision::Create { reason } => (projects::create(tx, given).await?, Outcome::Created, reason),
        Collision::Replace(id) | Collision::Skip(id) => {
            (projects::update(tx, id, given).await?, Outcome::Updated, None)
        }
    };
    let present: Vec<String> = tx.column(milestones::of(&record), milestone::Column::Name).await?;
    for milestone in project.milestones.iter().filter(|milestone| !present.contains(&milestone.name)) {
        milestones::create(tx, record.id, fields(json!(milestone))?).await?;
    }
    company::set_budgets(tx, BudgetScope::Project, record.id.0, &project.budgets).await?;
    job.known.projects.add(slug, record.id);
    Ok(Entry::new(action, slug, record.id, &record.name).because(reason))
}

/// An agent's settings may have changed since it became a worker, and that must not fail the import.
async fn workers(tx: &Tx, job: &mut Job<'_>, project: &PackagedProject) -> Result<Vec<AgentId>> {
    let mut able = Vec::new();
    for id in job.team(tx, &project.path, &project.worker_slugs).agent_ids {
        match ready_queue::why_never(&tx.load(id).await?) {
            Some(problem) => job.warn(&project.path, format!("a worker is left out. {problem}")),
            None => able.push(id),
        }
    }
    Ok(able)
}
