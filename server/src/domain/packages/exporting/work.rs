//! Goals, projects and routines.

use super::*;
use crate::domain::{
    goals, milestones, projects,
    routines::{WAITS_FOR_START, triggers},
};

/// Returns the titles of the company's own goals, which is all that other tools read.
pub async fn write_goals(job: &mut Job<'_>) -> Result<Vec<String>> {
    let goals = job.db.all(goals::of(job.company).order_by_asc(goal::Column::Id)).await?;
    for (index, goal) in goals.iter().enumerate() {
        job.name("goals", goal.id, &numbered(index, goals.len(), &goal.title));
    }
    for goal in &goals {
        let entry = json!({
            "title": goal.title,
            "description": goal.description,
            "level": goal.level,
            "status": goal.status,
            "parent": job.slug(goal.parent_id),
            "owner": job.slug(goal.owner_agent_id),
        });
        job.out.add("goals", &job.slugs[&goal.id.0], entry);
    }
    Ok(goals.into_iter().filter(|goal| goal.parent_id.is_none()).map(|goal| goal.title).collect())
}

/// A name that sorts where its record stands.
pub fn numbered(index: usize, count: usize, name: &str) -> String {
    format!("{:0width$} {name}", index + 1, width = count.to_string().len())
}

pub async fn write_projects(job: &mut Job<'_>, parts: Parts) -> Result<Vec<project::Model>> {
    let current = projects::of(job.company).filter(project::Column::ArchivedAt.is_null());
    let all = job.db.all(current.order_by_asc(project::Column::Id)).await?;
    let projects = chosen(all, parts.projects, job.request.projects.as_deref(), |project| &project.name)?;
    let milestones = job.db.all(milestones::of_company(job.company).order_by_asc(milestone::Column::Id)).await?;
    for project in &projects {
        let slug = job.name("projects", project.id, &project.name);
        let env = projects::env(job.db, project)?;
        let env = agents::as_inputs(job, &project.name, &slug, &env);
        let own: Vec<_> = milestones.iter().filter(|milestone| milestone.project_id == project.id).collect();
        job.slugs.extend(own.iter().map(|milestone| (milestone.id.0, milestone.name.clone())));
        let stage = |it: &&milestone::Model| json!({ "name": it.name, "description": it.description, "targetDate": it.target_date });
        let entry = json!({
            "leadAgentSlug": job.slug(project.lead_agent_id),
            "status": project.status,
            "targetDate": project.target_date,
            "color": project.color,
            "goals": job.slugs(&project.goal_ids),
            "reviewers": job.reviewers(project.reviewers.as_deref()),
            "workers": job.slugs(crate::domain::ready_queue::workers_of(project)),
            "milestones": own.iter().map(stage).collect::<Vec<_>>(),
            "inputs": { "env": env },
        });
        let front_matter = json!({ "name": project.name, "slug": slug, "description": project.description, "owner": entry["leadAgentSlug"] });
        job.out.document(format!("projects/{slug}/PROJECT.md"), front_matter, None);
        job.out.add("projects", &slug, job.with_budgets(project.id, entry));
    }
    Ok(projects)
}

pub async fn write_routines(job: &mut Job<'_>, mut routines: Vec<routine::Model>) -> Result<()> {
    routines.sort_by(|a, b| (&a.title, a.id).cmp(&(&b.title, b.id)));
    let all_triggers = triggers::of(job.company, routines.iter().map(|routine| routine.id));
    let all_triggers = job.db.all(all_triggers.order_by_asc(routine_trigger::Column::Id)).await?;
    for routine in routines {
        let (slug, assignee) =
            (job.name("tasks", routine.id, &routine.title), job.slug(routine.assignee_agent_id).cloned());
        let trigger = |it: &routine_trigger::Model| {
            json!({
                "kind": it.kind, "label": it.label, "enabled": it.enabled, "cronExpression": it.cron_expression,
                "timezone": it.timezone, "signingMode": it.signing_mode, "replayWindowSec": it.replay_window_sec,
            })
        };
        let status = match routine.status {
            RoutineStatus::Active if assignee.is_none() => RoutineStatus::Paused,
            RoutineStatus::Paused if assignee.is_some() && routine.pause_reason.as_deref() == Some(WAITS_FOR_START) => {
                RoutineStatus::Active
            }
            status => status,
        };
        let entry = json!({
            "status": status,
            "mode": (routine.mode != RoutineMode::CreateIssue).then_some(routine.mode),
            "priority": routine.priority,
            "goal": job.slug(routine.goal_id),
            "parent": job.slug(routine.parent_issue_id),
            "concurrencyPolicy": routine.concurrency_policy,
            "catchUpPolicy": routine.catch_up_policy,
            "variables": routine.variables,
            "triggers": all_triggers.iter().filter(|it| it.routine_id == routine.id).map(trigger).collect::<Vec<_>>(),
        });
        let front_matter = json!({ "name": routine.title, "assignee": assignee, "project": job.slug(routine.project_id), "recurring": true });
        job.out.document(format!("tasks/{slug}/TASK.md"), front_matter, routine.description.as_deref());
        job.out.add("routines", &slug, entry);
    }
    Ok(())
}
