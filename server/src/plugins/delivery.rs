//! Delivers events. The activity log is the queue: a plugin's place in it moves past an event only when the worker has
//! answered. Each company's events go in order, and no company waits for another.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use futures_util::{StreamExt, future::Either, stream::FuturesUnordered};
use holdco_entities::{CompanyId, PluginId, PluginLogLevel, activity::Model as Row, plugin_setting};
use parking_lot::Mutex;
use serde_json::json;
use tokio::{
    sync::{RwLock, broadcast},
    time::{sleep, timeout},
};

use super::{
    TICK, logged,
    worker::{Failure, Invocation, Worker},
};
use crate::{
    app::App,
    domain::{
        activity,
        plugins::{events, settings},
    },
    error::{ErrorKind, Result},
    store::{Actor, FeedEvent},
};

const ROWS_PER_READ: u64 = 100;
/// Lets the rows of a busy company gather, so that they are read together.
const GATHERING: Duration = Duration::from_millis(20);
/// An event that the worker has died or hung on this often would hold up all later ones for good.
const MOST_ATTEMPTS: u32 = 8;
/// It ends plugins' answers to each other.
const MOST_HOPS: u8 = 8;

/// How far each company's log has been delivered. The tables follow within a second.
#[derive(Default)]
pub struct Places {
    all: Mutex<HashMap<CompanyId, Place>>,
    /// An event that is tried again has the worker to itself, so that a crash counts against no other.
    turns: RwLock<()>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    seq: i64,
    saved_seq: i64,
    /// At the row after `seq`.
    attempts: u32,
}

impl Places {
    pub fn of(&self, setting: &plugin_setting::Model) -> i64 {
        self.all.lock().get(&setting.company_id).map_or(0, |place| place.seq).max(setting.done_seq)
    }

    pub async fn save(&self, app: &App, plugin: PluginId) -> Result<()> {
        let places = self.all.lock().clone();
        for (company, Place { seq, .. }) in places.into_iter().filter(|(_, place)| place.seq > place.saved_seq) {
            let write = async move |tx: &mut _| settings::note_delivered(tx, plugin, seq).await;
            match app.store.write(Actor::System, company, write).await {
                Err(error) if error.kind == ErrorKind::NotFound => drop(self.all.lock().remove(&company)),
                saved => saved.map(|()| self.all.lock().entry(company).or_default().saved_seq = seq)?,
            }
        }
        Ok(())
    }

    fn pass(&self, row: &Row) {
        let mut places = self.all.lock();
        let place = places.entry(row.company_id).or_default();
        (place.seq, place.attempts) = (row.seq, 0);
    }

    fn has_tried(&self, row: &Row) -> bool {
        self.all.lock().get(&row.company_id).is_some_and(|place| place.attempts > 0)
    }

    fn attempt(&self, row: &Row) -> u32 {
        let mut places = self.all.lock();
        let place = places.entry(row.company_id).or_default();
        place.attempts += 1;
        place.attempts
    }
}

/// Returns when the worker hangs on an event.
pub async fn deliver(worker: &Worker) -> String {
    let (mut status, mut lanes, mut followed) =
        (worker.instance.status.subscribe(), FuturesUnordered::new(), HashSet::new());
    loop {
        let companies: Vec<_> = status.borrow_and_update().told.keys().copied().collect();
        for company in companies.into_iter().filter(|company| is_for(worker, *company)) {
            if followed.insert(company) {
                lanes.push(async move { follow(worker, company).await.map(|()| company) });
            }
        }
        tokio::select! {
            Some(ended) = lanes.next() => match ended {
                Ok(company) => drop(followed.remove(&company)),
                Err(failure) => return failure.to_string(),
            },
            _ = timeout(TICK, status.changed()) => {}
        }
    }
}

fn is_for(worker: &Worker, company: CompanyId) -> bool {
    worker.is_subscribed() && worker.instance.status.borrow().serves(company)
}

async fn follow(worker: &Worker, company: CompanyId) -> Result<(), Failure> {
    while is_for(worker, company) {
        // Subscribed before the log is read, so that nothing falls between the two.
        let feed = worker.app.store.feed.subscribe(company);
        let rows = logged("read events for a plugin", next_rows(worker, company).await).unwrap_or_default();
        let mut is_behind = rows.len() as u64 == ROWS_PER_READ;
        for row in &rows {
            if !is_for(worker, company) || !send(worker, row).await? {
                is_behind = false;
                break;
            }
            worker.instance.places.pass(row);
        }
        if !is_behind {
            timeout(TICK, news(feed)).await.ok();
            sleep(GATHERING).await;
        }
        // On SQLite nothing above need have waited, and the worker's replies are read on this thread.
        tokio::task::yield_now().await;
    }
    Ok(())
}

async fn next_rows(worker: &Worker, company: CompanyId) -> Result<Vec<Row>> {
    let db = worker.app.db();
    match settings::find_enabled(db, company, worker.plugin.id).await? {
        Some(setting) => activity::after(db, company, worker.instance.places.of(&setting), ROWS_PER_READ).await,
        None => Ok(Vec::new()),
    }
}

async fn news(mut feed: broadcast::Receiver<FeedEvent>) {
    while let Ok(FeedEvent::RunOutput(_)) = feed.recv().await {}
}

/// Returns whether the row is done with.
async fn send(worker: &Worker, row: &Row) -> Result<bool, Failure> {
    let (instance, subscriptions) = (&worker.instance, &worker.subscriptions);
    let is_named = |event_type: &str| subscriptions.lock().iter().any(|wanted| wanted.names(event_type));
    let read = events::of(worker.app.db(), instance.key, row, is_named).await;
    let Some((mut events, chain)) = logged("read an event for a plugin", read) else { return Ok(false) };
    events.retain(|event| subscriptions.lock().iter().any(|wanted| wanted.matches(event)));
    let (places, is_retry) = (&instance.places, instance.places.has_tried(row));
    let _turn =
        if is_retry { Either::Left(places.turns.write().await) } else { Either::Right(places.turns.read().await) };
    let attempt = places.attempt(row);
    for event in events {
        let complain = |what: &str| {
            let line = format!("The event {} ({}) {what}", event.event_id, event.event_type);
            instance.journal.write(PluginLogLevel::Error, &line, None);
        };
        if chain.hops > MOST_HOPS {
            complain(&format!("was held back: plugins have answered each other {MOST_HOPS} times in a row."));
        } else if attempt > MOST_ATTEMPTS {
            complain(&format!("was given up: the worker failed on it {MOST_ATTEMPTS} times in a row."));
        } else {
            match worker
                .call("onEvent", json!({ "event": event }), Some(Invocation { company: row.company_id, chain }))
                .await
            {
                Err(Failure::Refused { message, .. }) => complain(&format!("failed: {message}")),
                answered => drop(answered?),
            }
        }
    }
    Ok(true)
}
