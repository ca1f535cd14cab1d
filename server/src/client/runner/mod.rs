//! `holdco runner`: does a company's runs on this machine. It only ever calls out, and speaks REST only.

mod delivery;
mod identity;
mod journal;
mod link;
mod options;
mod runtimes;
mod trees;
mod working;

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::Arc,
    time::{Duration, SystemTime},
};

use anyhow::{Context, bail};
use holdco_adapters::Supervisor;
use holdco_entities::{RunId, RunnerOffer};
use parking_lot::Mutex;
use reqwest::Method;
use serde::de::IgnoredAny;
use tokio::{
    sync::mpsc,
    task::JoinHandle,
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;
use uuid::Uuid;

pub use self::options::Options;
use self::{
    identity::Identity,
    journal::{Journal, Parcel},
    link::Link,
    working::Outbox,
};
use super::{
    api::Api,
    failure::{Failure, Result},
};
use crate::{
    data_dir::remove_folder,
    domain::identity::new_token,
    machine::{
        Machine,
        protocol::{self, *},
        workspace::cleanup,
    },
};

const BETWEEN_DETECTIONS: Duration = Duration::from_secs(60);
const BETWEEN_CLEANUPS: Duration = Duration::from_hours(1);
/// How long a runner that is stopping waits for the server. What is left is delivered at its next start.
const PARTING_TIME: Duration = Duration::from_secs(5);

struct Runner {
    link: Link,
    machine: Machine,
    session: Uuid,
    /// The owner's choices, without what was detected.
    owners_offer: RunnerOffer,
    /// What the server was last told. Its lock keeps an older detection from overtaking a newer one.
    told_offer: tokio::sync::Mutex<RunnerOffer>,
    /// Each run from its assignment until the server has its result, with what stops it.
    held: Mutex<HashMap<RunId, CancellationToken>>,
    /// When the last request that renewed the leases was sent. By the wall clock, which goes on while a laptop sleeps.
    renewed: Mutex<SystemTime>,
    working: TaskTracker,
    delivering: TaskTracker,
}

/// Serves until `shutdown` fires, or the server dismisses it. `program` is the `holdco` binary.
pub async fn serve(options: Options, program: PathBuf, shutdown: CancellationToken) -> anyhow::Result<()> {
    let (data_dir, owners_offer) = (options.data_dir()?, options.offer()?);
    let _lock = data_dir.claim()?;
    let mut identity = Identity::read(&data_dir)?;
    let join_token = options.join_token.as_deref().map(str::trim).filter(|token| !token.is_empty());
    if identity.token.is_empty() && join_token.is_none() {
        bail!("this folder has not joined; `holdco runners add NAME` prints the command that does");
    }
    identity.url = options.url.clone().filter(|url| !url.is_empty()).unwrap_or(identity.url);
    if identity.url.is_empty() {
        bail!("pass the server's address as --url");
    }
    let api = Api::new(&identity.url, &identity.token, None)?;
    if api.is_in_the_clear() {
        tracing::warn!("the URL is not https, so others on the network can read tokens and secrets");
    }
    let supervisor =
        Supervisor { program, lock_file: data_dir.supervisor_lock(), sandbox: options.sandbox(&data_dir)? };
    supervisor.wait_for_orphans().await?;
    remove_folder(data_dir.scratch()).await?;
    let runner = Arc::new(Runner {
        link: Link::new(api),
        machine: Machine::new(data_dir, supervisor),
        session: Uuid::new_v4(),
        owners_offer,
        told_offer: Default::default(),
        held: Mutex::default(),
        renewed: Mutex::new(SystemTime::now()),
        working: TaskTracker::new(),
        delivering: TaskTracker::new(),
    });
    let Some(connected) = shutdown.run_until_cancelled(runner.connect(identity, join_token)).await else {
        return Ok(());
    };
    connected?;
    let dismissal = tokio::select! {
        dismissal = runner.take_orders() => Some(dismissal),
        () = runner.stop_runs_when_cut_off() => None,
        () = runner.keep_offer_current() => None,
        () = runner.keep_trees_tidy(options.workspace_limits()) => None,
        () = shutdown.cancelled() => None,
    };
    runner.shut_down().await;
    dismissal.map_or(Ok(()), |failure| Err(failure.into()))
}

impl Runner {
    async fn connect(self: &Arc<Self>, mut identity: Identity, join_token: Option<&str>) -> anyhow::Result<()> {
        let data_dir = &self.machine.data_dir;
        let earlier = Journal::recover(data_dir).context("cannot read the results of earlier runs")?;
        let offer = runtimes::detect(&self.machine, &self.owners_offer).await;
        let hello = RunnerHello {
            earlier_sessions: identity.sessions.clone(),
            held: earlier.iter().map(|(journal, _)| journal.run).collect(),
            ..self.hello(offer.clone())
        };
        identity.sessions.push(self.session);
        identity.save(data_dir)?;
        let mut welcome = self.link.post::<RunnerWelcome>("/runner/hello", &hello).await;
        if join_token.is_some() && welcome.is_ok() {
            tracing::info!("this folder has joined already, so the join token is not used; another runner needs --dir");
        }
        if let Some(join_token) = join_token
            && welcome.as_ref().is_err_and(|failure| failure.code() == Some(code::UNKNOWN))
        {
            // A token that was revoked may have been stolen, so it is never used again.
            identity.token = new_token(protocol::TOKEN_PREFIX)?;
            identity.save(data_dir)?;
            let (newcomer, join) =
                (self.link.api().with_caller(join_token, None), RunnerJoin { token: identity.token.clone() });
            // The greeting shows whether it worked: the repeat of a join whose reply was lost is refused.
            Link::new(newcomer).post::<IgnoredAny>("/runner/join", &join).await.ok();
            self.link.set_token(&identity.token);
            welcome = self.link.post("/runner/hello", &hello).await;
        }
        let welcome = welcome?;
        identity.sessions = vec![self.session];
        identity.save(data_dir)?;
        self.link.set_lease_time(welcome.lease_seconds);
        *self.renewed.lock() = SystemTime::now();
        tracing::info!(id = %welcome.id, name = welcome.name, url = identity.url, "connected");
        if let Some(obstacle) = &offer.obstacle {
            tracing::warn!("Runs will wait. {obstacle}");
        }
        for runtime in &offer.runtimes {
            tracing::info!(adapter = runtime.adapter_type, usable = runtime.usable, "{}", runtime.detail);
        }
        *self.told_offer.lock().await = offer;
        for (journal, parcels) in earlier {
            self.resume(journal, parcels);
        }
        Ok(())
    }

    fn hello(&self, offer: RunnerOffer) -> RunnerHello {
        let (protocol, session) = (protocol::VERSION, self.session);
        RunnerHello { protocol, session, earlier_sessions: Vec::new(), held: Vec::new(), offer }
    }

    /// Tells the server if a CLI has come, gone, or been signed in or out.
    async fn renew_offer(&self) {
        let mut told = self.told_offer.lock().await;
        let offer = runtimes::detect(&self.machine, &self.owners_offer).await;
        if offer != *told {
            match self.link.post::<IgnoredAny>("/runner/hello", &self.hello(offer.clone())).await {
                Ok(_) => *told = offer,
                Err(failure) => tracing::warn!(%failure, "cannot report the runtimes"),
            }
        }
    }

    async fn keep_offer_current(&self) {
        loop {
            sleep(BETWEEN_DETECTIONS).await;
            self.renew_offer().await;
        }
    }

    async fn keep_trees_tidy(&self, limits: cleanup::Limits) {
        loop {
            if let Err(error) = Box::pin(trees::reclaim(&self.machine, &self.link, limits)).await {
                tracing::warn!(%error, "cannot clean up working trees");
            }
            sleep(BETWEEN_CLEANUPS).await;
        }
    }

    /// Returns when the server wants no more of this process.
    async fn take_orders(self: &Arc<Self>) -> Failure {
        loop {
            match self.link.insist(|| self.poll()).await {
                Ok(orders) => {
                    self.link.set_lease_time(orders.lease_seconds);
                    let held = self.held.lock().clone();
                    orders.stop.iter().filter_map(|run| held.get(run)).for_each(CancellationToken::cancel);
                    orders.start.into_iter().for_each(|run| self.start(run));
                }
                Err(failure) if link::is_dismissal(&failure) => return failure,
                Err(failure) => {
                    tracing::warn!(%failure, "cannot ask for work");
                    sleep(Duration::from_secs(1)).await;
                }
            }
        }
    }

    async fn poll(&self) -> Result<RunnerOrders> {
        let (sent, held) = (SystemTime::now(), self.held.lock().clone());
        let (ending, running) = held.keys().copied().partition(|run| held[run].is_cancelled());
        let lease_seconds = self.link.lease_time().0.as_secs() as u32;
        let poll = RunnerPoll { protocol: protocol::VERSION, session: self.session, lease_seconds, running, ending };
        let request = self.link.api().request(Method::POST, "/runner/poll").map(|request| request.json(&poll));
        let orders = self.link.once(request).await?;
        *self.renewed.lock() = sent;
        Ok(orders)
    }

    /// Once the lease has run out, the server may give the work to another machine, and no budget can stop a run here.
    async fn stop_runs_when_cut_off(&self) {
        loop {
            let left = self.link.lease_time().0.saturating_sub(self.renewed.lock().elapsed().unwrap_or_default());
            if left.is_zero() && self.stop_runs() > 0 {
                tracing::warn!("the server has been out of reach for a whole lease; stopping the runs");
            }
            sleep(left.clamp(Duration::from_millis(100), Duration::from_secs(1))).await;
        }
    }

    /// Returns how many were not stopping already.
    fn stop_runs(&self) -> usize {
        self.held.lock().values().filter(|stop| !stop.is_cancelled()).inspect(|stop| stop.cancel()).count()
    }

    fn start(self: &Arc<Self>, run: RunId) {
        let journal = Journal::begin(&self.machine.data_dir, run);
        let (sender, parcels) = mpsc::unbounded_channel();
        sender.send(Parcel::Batch(RunnerBatch { after: 0, entries: Vec::new() })).ok();
        let (runner, stop) = (self.clone(), CancellationToken::new());
        let (outbox, stopping) = (Outbox { journal: journal.clone(), parcels: sender }, stop.clone());
        let work = async move { working::work(&runner, outbox, stopping).await };
        let work = self.working.spawn(work.instrument(tracing::info_span!("run", run_id = %run)));
        self.hold(journal, parcels, stop, work);
    }

    /// Delivers what an earlier session left. A run with no result died with that session.
    fn resume(self: &Arc<Self>, journal: Journal, kept: Vec<Parcel>) {
        let has_result = matches!(kept.last(), Some(Parcel::Result(_)));
        let has_work_taken = matches!(kept.last(), Some(Parcel::Work(_)));
        let (sender, parcels) = mpsc::unbounded_channel();
        kept.into_iter().for_each(|parcel| drop(sender.send(parcel)));
        let (runner, outbox) = (self.clone(), Outbox { journal: journal.clone(), parcels: sender });
        let work = self.working.spawn(async move {
            if !has_result {
                working::salvage(&runner, outbox, has_work_taken).await;
            }
        });
        self.hold(journal, parcels, CancellationToken::new(), work);
    }

    fn hold(
        self: &Arc<Self>,
        journal: Journal,
        parcels: mpsc::UnboundedReceiver<Parcel>,
        stop: CancellationToken,
        work: JoinHandle<()>,
    ) {
        let (runner, run) = (self.clone(), journal.run);
        self.held.lock().insert(run, stop.clone());
        self.delivering.spawn(async move {
            if let Err(failure) = delivery::deliver(&runner.link, &journal, parcels).await {
                tracing::warn!(%failure, run_id = %run, "the server takes no more of a run");
                stop.cancel();
            }
            work.await.ok();
            journal.close().await;
            runner.held.lock().remove(&run);
        });
    }

    async fn shut_down(&self) {
        tracing::info!("stopping");
        let leave = RunnerLeave { session: self.session };
        timeout(PARTING_TIME, self.link.post::<IgnoredAny>("/runner/leave", &leave)).await.ok();
        self.stop_runs();
        self.working.close();
        self.working.wait().await;
        self.delivering.close();
        timeout(PARTING_TIME, self.delivering.wait()).await.ok();
    }
}
