//! Routines and their triggers. Each arrives paused.

use super::{report::ImportedRoutine, *};
use crate::domain::routines::{self, RoutineFields, WAITS_FOR_START, triggers};

pub async fn add_all(tx: &mut Tx, job: &mut Job<'_>) -> Result<()> {
    let (manifest, present) = (job.manifest, tx.all(routines::of(tx.company_id)).await?);
    for (task, routine) in manifest.issues.iter().filter_map(|task| Some((task, task.routine.as_ref()?))) {
        let result = add(tx, job, task, routine, present.iter().find(|other| other.title == task.title)).await;
        let imported = job.check(&task.path, result)?;
        job.done.routines.extend(imported);
    }
    Ok(())
}

async fn add(
    tx: &mut Tx,
    job: &mut Job<'_>,
    task: &PackagedTask,
    routine: &PackagedRoutine,
    existing: Option<&routine::Model>,
) -> Result<ImportedRoutine> {
    let report = |action, record: &routine::Model, reason| ImportedRoutine {
        entry: Entry::new(action, &task.slug, record.id, &record.title).because(reason),
        title: record.title.clone(),
        status: record.status,
    };
    let is_to_start = routine.status == RoutineStatus::Active;
    let mut given: RoutineFields = fields(issues::placement(job, task))?;
    given.status = Some(if is_to_start { RoutineStatus::Paused } else { routine.status });
    given.parent_issue_id = job.find(&task.path, |known| &known.issues, task.parent_slug.as_ref()).map(Some);
    (given.mode, given.variables) = (routine.mode, Some(routine.variables.clone()));
    (given.concurrency_policy, given.catch_up_policy) = (routine.concurrency_policy, routine.catch_up_policy);
    let (before, action, reason) = match job.collide(existing) {
        Collision::Skip(record) => return Ok(report(Outcome::Skipped, record, Some(NAME_TAKEN))),
        Collision::Replace(record) => (routines::update(tx, record.id, given).await?, Outcome::Updated, None),
        Collision::Create { reason } => (routines::create(tx, given).await?, Outcome::Created, reason),
    };
    for old in tx.all(triggers::of(tx.company_id, [before.id])).await? {
        triggers::delete(tx, old.id).await?;
    }
    for trigger in &routine.triggers {
        match async { triggers::create(tx, before.id, fields(json!(trigger))?).await }.await {
            Err(error) if error.is_refusal() => job.warn(&task.path, format!("a trigger is left out. {error}")),
            other => drop(other?),
        }
    }
    if is_to_start && before.assignee_agent_id.is_none() {
        job.warn(&task.path, "the routine has no assignee, so it stays paused.");
    } else if is_to_start {
        let mut after = routine::Model { pause_reason: Some(WAITS_FOR_START.into()), ..before.clone() };
        tx.change(Action::RoutineUpdated, &before, &mut after).await?;
    }
    Ok(report(action, &before, reason))
}
