//! The one task that starts runs, so that no two decisions about the server's limit race.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use holdco_entities::{CompanyId, RunId, RunStatus, company, run};
use sea_orm::{EntityTrait, QueryFilter, QuerySelect};
use tokio::{
    sync::mpsc,
    task::JoinSet,
    time::{MissedTickBehavior, interval},
};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::{driver, log_failure, merger};
use crate::{
    app::App,
    domain::runs::{self, servers, starting},
    error::{ErrorKind, Result},
    store::{Actor, Signal, is_published},
};

const REVIEW_INTERVAL: Duration = Duration::from_secs(1);

struct Dispatcher {
    app: Arc<App>,
    /// The companies to look at.
    due: VecDeque<CompanyId>,
    /// The companies that found the server full. They go first when something changes.
    starved: VecDeque<CompanyId>,
    live: HashMap<RunId, (CompanyId, CancellationToken)>,
    drivers: JoinSet<RunId>,
}

pub async fn run(app: Arc<App>, signals: mpsc::UnboundedReceiver<Signal>) {
    log_failure("wait for an earlier server's runs", app.machine.supervisor.wait_for_orphans().await);
    let merging = tokio::spawn(merger::run(app.clone()));
    tokio::join!(dispatch(app, signals), async { log_failure("stop the merge queues", merging.await) });
}

async fn dispatch(app: Arc<App>, mut signals: mpsc::UnboundedReceiver<Signal>) {
    let _on_end = app.dispatcher_ended.drop_guard_ref();
    let mut dispatcher = Dispatcher {
        app: app.clone(),
        due: VecDeque::new(),
        starved: VecDeque::new(),
        live: HashMap::new(),
        drivers: JoinSet::new(),
    };
    let (mut received, mut reviews) = (Vec::new(), interval(REVIEW_INTERVAL));
    reviews.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            biased;
            () = app.stopping.cancelled() => return dispatcher.shut_down().await,
            Some(ended) = dispatcher.drivers.join_next() => log_failure("drive a run", ended.map(|run| dispatcher.live.remove(&run))),
            _ = reviews.tick(), if app.db().cluster().is_shared() => dispatcher.review().await,
            1.. = signals.recv_many(&mut received, usize::MAX) => received.drain(..).for_each(|signal| dispatcher.note(signal)),
            () = std::future::ready(()), if !dispatcher.due.is_empty() => {}
        }
        if let Some(company) = dispatcher.due.pop_front() {
            dispatcher.start_runs(company).await;
        }
    }
}

impl Dispatcher {
    fn note(&mut self, signal: Signal) {
        match signal {
            Signal::Stop(run) => self.live.get(&run).into_iter().for_each(|(_, stop)| stop.cancel()),
            Signal::Plugins => {
                let app = self.app.clone();
                tokio::spawn(async move { log_failure("read the plugins", crate::plugins::refresh(&app).await) });
            }
            Signal::Runner(runner) => self.app.runners.ring(runner),
            Signal::Dispatch(company) => {
                for company in self.starved.iter().copied().chain([company]) {
                    if !self.due.contains(&company) {
                        self.due.push_back(company);
                    }
                }
            }
        }
    }

    /// Makes this server's processes agree with the record, whatever signal or answer was lost on the way.
    async fn review(&self) {
        if self.app.db().cluster().is_in_touch() {
            log_failure("review the runs", self.try_review().await);
        }
    }

    async fn try_review(&self) -> Result<()> {
        let db = self.app.db();
        let own = servers::executing_here(db).select_only();
        let own: Vec<(RunId, CompanyId, RunStatus)> =
            db.rows(own.columns([run::Column::Id, run::Column::CompanyId, run::Column::Status])).await?;
        for (id, (_, stop)) in &self.live {
            if !own.iter().any(|(run, _, status)| run == id && *status == RunStatus::Running) {
                stop.cancel();
            }
        }
        // Its start was committed, and the answer never came.
        for (id, company, _) in own.into_iter().filter(|(id, ..)| !self.live.contains_key(id)) {
            self.app.store.write(Actor::System, company, async move |tx| runs::recover(tx, id).await).await?;
        }
        Ok(())
    }

    async fn admit(&self, company: CompanyId) -> Result<starting::Pass> {
        let db = self.app.db();
        let published = company::Entity::find_by_id(company).filter(is_published(company::Column::Id));
        // Every server hears every signal, and those that come second need not queue for the company's lock.
        if db.cluster().is_shared() && !(db.cluster().is_in_touch() && starting::has_candidates(db, company).await?) {
            return Ok(starting::Pass::default());
        }
        match self.app.store.write(Actor::System, company, async |tx| starting::start_admitted(tx).await).await {
            Err(error) if error.kind == ErrorKind::NotFound && !db.exists(published).await? => {
                Ok(starting::Pass::default())
            }
            pass => pass,
        }
    }

    async fn start_runs(&mut self, company: CompanyId) {
        let pass = match self.admit(company).await {
            Ok(pass) => pass,
            // The next sweep asks again.
            Err(error) => return tracing::error!(%error, %company, "cannot start runs"),
        };
        // A company keeps its place in the queue until it has had a turn.
        if !pass.wants_room || !pass.started.is_empty() {
            self.starved.retain(|waiting| *waiting != company);
        }
        if pass.wants_room && !self.starved.contains(&company) {
            self.starved.push_back(company);
        }
        for started in pass.started {
            let (id, stop) = (started.run.id, self.app.db().cluster().tenure());
            self.live.insert(id, (company, stop.clone()));
            let driving =
                driver::drive(self.app.clone(), started, stop).instrument(tracing::info_span!("run", run_id = %id));
            self.drivers.spawn(async move {
                driving.await;
                id
            });
        }
    }

    async fn shut_down(mut self) {
        for (id, (company, stop)) in self.live.drain() {
            let interrupted =
                self.app.store.write(Actor::System, company, async move |tx| runs::interrupt(tx, id).await).await;
            log_failure("interrupt a run", interrupted);
            stop.cancel();
        }
        while self.drivers.join_next().await.is_some() {}
    }
}
