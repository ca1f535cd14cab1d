//! Verifies and stores what a run left in its working tree.

use std::{fs::File, io::Seek};

use futures_util::TryStreamExt;
use holdco_entities::working_tree::{Column, Entity, Model};
use tokio_util::io::ReaderStream;

use super::{at, fetch, place_of};
use crate::{
    app::App,
    domain::{agents, costs, issues, merges, prelude::*, runners::leases, workspaces},
    error::ErrorKind,
    git,
    machine::workspace::{Delivery, Mirror, Place, Taken, Trust, state_of},
};

/// Keeps what a run left, before the run is settled. Nothing in it is trusted. Keeping it twice changes nothing.
/// A runner that it comes `from` must still hold the run's lease.
pub async fn keep(app: &App, run: &run::Model, (mut taken, pack): Delivery, from: Option<RunnerId>) -> Result<()> {
    let company = run.company_id;
    let of_run = Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::RunId.eq(run.id));
    let tree = app.db().one(of_run.filter(Column::IssueId.is_in(run.issue_id))).await?;
    let mut stored = None;
    match (&tree, &taken.snapshot) {
        (None, _) if !taken.changed => return Ok(()),
        (Some(tree), Some(snapshot)) if taken.has_work && !is_stored(tree, snapshot) => {
            match store(app, tree, snapshot, pack).await {
                Ok(id) => stored = Some(id),
                Err(error) if error.kind == ErrorKind::Unavailable => return Err(error),
                Err(error) => taken = Taken { fault: Some(error.message), changed: true, ..Taken::default() },
            }
        }
        _ => {}
    }
    let (run, place) = (run.clone(), tree.as_ref().map(place_of));
    let noting = async move |tx: &mut Tx| {
        if let Some(runner) = from {
            leases::require(tx, runner, run.id).await?;
        }
        note(tx, &run, place, taken, stored).await
    };
    let noted = app.store.write(Actor::System, company, noting).await;
    let replaced = noted.as_ref().ok().copied().flatten();
    app.store.discard_files(stored.into_iter().chain(replaced).collect()).await;
    noted.map(drop)
}

fn is_stored(tree: &Model, snapshot: &TreeSnapshot) -> bool {
    tree.has_work && tree.snapshot.as_ref().is_some_and(|last| state_of(last) == state_of(snapshot))
}

/// Verifies a snapshot by bringing it into the mirror, and stores its pack for the other servers and for backups.
async fn store(app: &App, tree: &Model, snapshot: &TreeSnapshot, pack: Option<File>) -> Result<AttachmentId> {
    let TreeSnapshot { base, head, tree: files, commit } = snapshot;
    let is_well_formed = [base, head, files, commit].into_iter().all(|id| git::is_object_id(id));
    let mut pack = pack.filter(|_| is_well_formed).ok_or_else(|| git::failure("Its commits did not arrive."))?;
    let mirror = Mirror::open(&app.machine, tree.company_id, tree.project_id).await?;
    if !mirror.has(base).await?
        && let Some(workspace) = app.db().one(workspaces::of_projects(tree.company_id, [tree.project_id])).await?
    {
        fetch(app, &workspace).await?;
    }
    mirror.import(pack.try_clone()?, Trust::FromAgent).await?;
    if !(mirror.contains(commit, head).await? && mirror.contains(head, base).await?) {
        return Err(git::failure("Its commits do not follow from the target branch."));
    }
    pack.rewind()?;
    let (id, bytes) = (AttachmentId::generate(), ReaderStream::new(tokio::fs::File::from_std(pack)));
    app.store.put_file(tree.company_id, id, bytes.err_into()).await.map(|_| id)
}

/// Returns the stored file that the tree had and no longer needs.
async fn note(
    tx: &mut Tx,
    run: &run::Model,
    place: Option<Place>,
    taken: Taken,
    stored: Option<AttachmentId>,
) -> Result<Option<AttachmentId>> {
    if taken.changed {
        let this_run = run::Entity::update_many().filter(run::Column::Id.eq(run.id));
        tx.execute(this_run.col_expr(run::Column::MadeProgress, true.into())).await?;
    }
    let Some(place) = place else { return Ok(None) };
    let Some(before) = at(tx, place).await?.filter(|tree| tree.run_id == run.id) else { return Ok(None) };
    let mut after = Model { is_open: false, fault: taken.fault, used_at: tx.now, ..before.clone() };
    match taken.snapshot {
        _ if after.fault.is_some() => {}
        Some(snapshot) if taken.has_work && stored.is_none() && is_stored(&before, &snapshot) => {}
        snapshot => (after.snapshot, after.pack_id, after.has_work) = (snapshot.map(Stored), stored, taken.has_work),
    }
    let issue = tx.find::<issue::Model>(place.issue_id).await?;
    let is_assignee = issue.as_ref().is_some_and(|issue| issue.assignee_agent_id == Some(run.agent_id));
    if before.agent_id.is_none() || (taken.changed && is_assignee && before.lent_by.is_none()) {
        (after.agent_id, after.model) = (Some(run.agent_id), Some(model_of(tx, run).await?));
    }
    tx.save(&before, &after).await?;
    if let Some(id) = stored.filter(|id| after.pack_id == Some(*id)) {
        tx.claim_file(id).await?;
    }
    let replaced = before.pack_id.filter(|old| after.pack_id != Some(*old));
    tx.release_files(replaced.as_slice()).await?;
    if let Some(closed) = issue.as_ref().filter(|issue| issue.status == IssueStatus::Done)
        && taken.changed
        && after.pack_id.is_some()
    {
        let news =
            "A run changed the working tree after the issue was done. To land that, reopen it and close it again.";
        issues::comments::post_notice(tx, closed, news.into()).await?;
    }
    if let Some(issue) = issue.filter(|issue| issue.merge_status.is_some())
        && let Some(merge) = merges::unfinished_of(tx, &issue).await?
    {
        let came_later = taken.changed && before.is_open && merge.run_id != Some(run.id);
        if came_later || (merge.head_commit.is_some() && after.snapshot != before.snapshot) {
            issues::landing::take_back(tx, &merge).await?;
        }
    }
    Ok(replaced)
}

/// The model that the run spent most on, or else the one that its settings name.
async fn model_of(db: &Db, run: &run::Model) -> Result<String> {
    use cost_event::Column::{CostMicros, CountedAt, HeartbeatRunId};
    let since = costs::of(run.company_id).filter(CountedAt.gte(run.started_at.unwrap_or(run.created_at)));
    if let Some(event) = db.one(since.filter(HeartbeatRunId.eq(run.id)).order_by_desc(CostMicros)).await? {
        return Ok(event.model);
    }
    let agent: agent::Model = db.get(run.company_id, run.agent_id).await?;
    let agent = agents::fallback::applied(db, &agent, run.on_fallback)?;
    Ok(agent.adapter_config.get("model").and_then(Value::as_str).unwrap_or(&agent.adapter_type).to_owned())
}
