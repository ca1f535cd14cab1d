//! Works through each project's merge queue, one merge at a time among all servers.

use std::{collections::HashMap, sync::Arc, time::Duration};

use holdco_entities::{CompanyId, ProjectId};
use tokio::{sync::Semaphore, task::JoinHandle};
use tracing::Instrument;

use super::{log_failure, merging::Merging};
use crate::{
    app::App,
    domain::merges::queue,
    error::{Error, ErrorKind, Result},
    store::{Actor, Tx},
};

/// Across projects. A check may keep several cores busy.
const MOST_AT_ONCE: usize = 4;
const LOOK_INTERVAL: Duration = Duration::from_secs(1);

/// Returns when the server stops. Start it once an earlier server's processes are gone.
pub async fn run(app: Arc<App>) {
    let room = Arc::new(Semaphore::new(MOST_AT_ONCE));
    let mut workers: HashMap<ProjectId, JoinHandle<()>> = HashMap::new();
    while !app.stopping.is_cancelled() {
        workers.retain(|_, worker| !worker.is_finished());
        let busy = queue::busy_projects(app.db()).await;
        for (company, project) in busy.iter().flatten().copied() {
            workers.entry(project).or_insert_with(|| tokio::spawn(work(app.clone(), room.clone(), company, project)));
        }
        log_failure("read the merge queues", busy);
        let hint = tokio::time::timeout(LOOK_INTERVAL, app.merge_due.notified());
        app.stopping.run_until_cancelled(hint).await;
    }
    for worker in workers.into_values() {
        log_failure("stop a merge", worker.await);
    }
}

async fn work(app: Arc<App>, room: Arc<Semaphore>, company: CompanyId, project: ProjectId) {
    match drain(&app, &room, company, project).await {
        // Its company was deleted meanwhile, or is still being imported.
        Err(error) if error.kind == ErrorKind::NotFound => {}
        outcome => log_failure("work through a merge queue", outcome),
    }
}

async fn drain(app: &App, room: &Semaphore, company: CompanyId, project: ProjectId) -> Result<()> {
    while queue::next(app.db(), company, project).await?.is_some() {
        let Some(permit) = app.stopping.run_until_cancelled(room.acquire()).await else { break };
        let _permit = permit.map_err(Error::internal)?;
        let Some(lease) = app.db().cluster().lease(format!("merge-queue:{project}")).await? else { break };
        let held = lease.clone();
        let claiming = async move |tx: &mut Tx| {
            held.confirm(tx).await?;
            queue::claim(tx, project).await
        };
        let Some(merge) = app.store.write(Actor::System, company, claiming).await? else { break };
        let span = tracing::info_span!("merge", merge_id = %merge.id);
        Merging::new(app, lease, merge).advance().instrument(span).await?;
    }
    Ok(())
}
