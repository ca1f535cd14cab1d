//! The one task that starts runs, so that no two decisions about the server's limit race.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use holdco_entities::{CompanyId, RunId};
use tokio::{sync::mpsc, task::JoinSet};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::{driver, log_failure, merger};
use crate::{
    app::App,
    domain::runs::{self, starting},
    error::ErrorKind,
    store::{Actor, Signal},
};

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
    let mut dispatcher = Dispatcher {
        app: app.clone(),
        due: VecDeque::new(),
        starved: VecDeque::new(),
        live: HashMap::new(),
        drivers: JoinSet::new(),
    };
    let mut received = Vec::new();
    loop {
        tokio::select! {
            biased;
            () = app.stopping.cancelled() => return dispatcher.shut_down().await,
            Some(ended) = dispatcher.drivers.join_next() => log_failure("drive a run", ended.map(|run| dispatcher.live.remove(&run))),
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
            Signal::Dispatch(company) => {
                for company in self.starved.iter().copied().chain([company]) {
                    if !self.due.contains(&company) {
                        self.due.push_back(company);
                    }
                }
            }
        }
    }

    async fn start_runs(&mut self, company: CompanyId) {
        let pass =
            match self.app.store.write(Actor::System, company, async |tx| starting::start_admitted(tx).await).await {
                Ok(pass) => pass,
                Err(error) if error.kind == ErrorKind::NotFound => return,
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
            let (id, stop) = (started.run.id, CancellationToken::new());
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
