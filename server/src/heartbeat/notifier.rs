//! Sends notifications. Each destination that has something to send gets a task, so a slow one holds up no other.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use holdco_entities::{CompanyId, DestinationId, Timestamp, destination};
use tokio::{
    runtime::Handle,
    sync::Mutex,
    task::{JoinHandle, spawn_blocking},
};

use super::{log_failure, persist};
use crate::{
    app::App,
    domain::notifications::{
        deliveries::{self, Next, Standing},
        notice::Notice,
        raising, sending,
    },
    error::{ErrorKind, Result},
    store::{Actor, Tx},
};

/// How long an attempt may go on after the server began to stop. One that is cut off is made again after the restart.
const GRACE: Duration = Duration::from_secs(3);
/// An item can appear with no activity, so a quiet company is looked at again, ever more seldom.
const FIRST_REST: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_mins(5);
/// A busy company waits this many times as long as its last look took, within a limit.
const PAUSE_PER_LOOK: u32 = 20;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub struct Notifier {
    app: Arc<App>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    lanes: HashMap<DestinationId, Lane>,
    looks: HashMap<CompanyId, Look>,
}

#[derive(Default)]
struct Lane {
    task: Option<JoinHandle<Result<bool>>>,
    /// The end of the log when the last task began, unless that task broke off or left the work to another server.
    head: Option<i64>,
}

/// The last look at a company's attention list.
struct Look {
    head: i64,
    time: Timestamp,
    rest: Duration,
    not_before: Instant,
}

impl Notifier {
    pub fn new(app: Arc<App>) -> Self {
        Self { app, state: Mutex::default() }
    }

    /// While no log grows and no retry is due, this is one statement.
    pub async fn sweep(&self) -> Result<()> {
        let mut state = self.state.lock().await;
        let standings = deliveries::standings(self.app.db()).await?;
        let mut watched = HashMap::new();
        for standing in &standings {
            if standing.attention {
                watched.insert(standing.company, standing.head);
            }
        }
        state.looks.retain(|company, _| watched.contains_key(company));
        for (company, head) in watched {
            if let Some(look) = self.look_if_due(company, head, state.looks.get(&company)).await {
                state.looks.insert(company, look);
            }
        }
        self.start_lanes(&mut state.lanes, &standings);
        Ok(())
    }

    /// Returns when no attempt is under way, after `App::stopping` has fired.
    pub async fn stopped(&self) {
        let lanes = std::mem::take(&mut self.state.lock().await.lanes);
        for (_, lane) in lanes {
            if let Some(task) = lane.task {
                log_failure("stop a notification", task.await);
            }
        }
    }

    async fn look_if_due(&self, company: CompanyId, head: i64, last: Option<&Look>) -> Option<Look> {
        let (app, now, began) = (self.app.clone(), self.app.db().now(), Instant::now());
        let rest = match last {
            Some(last) if began < last.not_before => return None,
            Some(last) if last.head == head && now < last.time + last.rest => return None,
            Some(last) if last.head == head => (last.rest * 2).min(LONGEST_REST),
            _ => FIRST_REST,
        };
        // The list takes many statements, which on SQLite run on the calling thread.
        let raised = spawn_blocking(move || Handle::current().block_on(raise_new(&app, company))).await;
        log_failure("look for new attention items", raised.unwrap_or_else(|error| Err(error.into())));
        let pause = (began.elapsed() * PAUSE_PER_LOOK).min(LONGEST_PAUSE);
        Some(Look { head, time: now, rest, not_before: began + pause })
    }

    fn start_lanes(&self, lanes: &mut HashMap<DestinationId, Lane>, standings: &[Standing]) {
        let existing: HashSet<_> = standings.iter().map(|standing| standing.id).collect();
        lanes.retain(|id, _| existing.contains(id));
        for standing in standings {
            let lane = lanes.entry(standing.id).or_default();
            if let Some(ended) = lane.task.take_if(|task| task.is_finished()).and_then(FutureExt::now_or_never) {
                let ended = ended.unwrap_or_else(|error| Err(error.into()));
                lane.head = lane.head.filter(|_| matches!(ended, Ok(true)));
                log_failure("send notifications", ended);
            }
            let has_news = lane.head != Some(standing.head);
            let is_due = standing.next_attempt_at.map_or(has_news, |time| time <= self.app.db().now());
            if is_due && lane.task.is_none() && deliveries::is_sent_to(standing.status) {
                *lane =
                    Lane { task: Some(tokio::spawn(drain(self.app.clone(), standing.id))), head: Some(standing.head) };
            }
        }
    }
}

async fn raise_new(app: &App, company: CompanyId) -> Result<()> {
    if raising::has_changed(app.db(), company).await? {
        app.store.write(Actor::System, company, async |tx| raising::raise_new(tx).await).await?;
    }
    Ok(())
}

/// Sends what waits, in order, until nothing does or an attempt fails. Returns `false` if another server is sending.
async fn drain(app: Arc<App>, id: DestinationId) -> Result<bool> {
    let db = app.db();
    let Some(destination) = db.find::<destination::Model>(id).await? else { return Ok(true) };
    if matches!(deliveries::next(db, &destination).await?, Next::Rest) {
        return Ok(true);
    }
    let Some(lease) = db.cluster().lease(format!("destination:{id}")).await? else { return Ok(false) };
    while !app.stopping.is_cancelled() && !lease.lost.is_cancelled() {
        let Some(destination) = db.find::<destination::Model>(id).await? else { break };
        let company = destination.company_id;
        let noted = match deliveries::next(db, &destination).await? {
            Next::Rest => break,
            Next::PassOver(seq) => {
                persist(&app, company, async move |tx: &mut Tx| deliveries::pass_over(tx, &destination, seq).await)
                    .await
            }
            Next::Send(row) => {
                let notice = Arc::new(Notice::of(db, app.public_url(), *row).await?);
                let failure = tokio::select! {
                    sent = sending::send(db, &destination, &notice) => sent.err(),
                    () = out_of_time(&app) => break,
                };
                let note =
                    async move |tx: &mut Tx| deliveries::note(tx, &destination, &notice, failure).await.map(drop);
                persist(&app, company, note).await
            }
        };
        match noted {
            // It was deleted in the meantime.
            Err(error) if error.kind == ErrorKind::NotFound => break,
            noted => noted?,
        }
    }
    Ok(!lease.lost.is_cancelled())
}

async fn out_of_time(app: &App) {
    app.stopping.cancelled().await;
    tokio::time::sleep(GRACE).await;
}
