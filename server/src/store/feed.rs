//! Tells listeners what has just been committed. One that falls behind reads what it missed from the log.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use holdco_entities::{AgentId, CompanyId, IssueId, RunId, activity};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::broadcast;

const BACKLOG: usize = 256;

#[derive(Clone)]
pub enum FeedEvent {
    Activity(Arc<Committed>),
    /// The log has reached this `seq` through another server.
    Grown(i64),
    RunOutput(RunOutput),
}

pub struct Committed {
    pub row: activity::Model,
    json: OnceLock<String>,
}

impl Committed {
    /// The row, serialised once for all listeners.
    pub fn json(&self) -> &str {
        self.json.get_or_init(|| serde_json::to_string(&self.row).expect("a row's keys are all text"))
    }
}

/// Says that a run's transcript has grown up to `seq`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunOutput {
    pub run_id: RunId,
    pub agent_id: AgentId,
    pub issue_id: Option<IssueId>,
    pub seq: u64,
}

#[derive(Default)]
pub struct Feed {
    companies: Mutex<HashMap<CompanyId, Channel>>,
    /// What plugins stream, as JSON. It is kept nowhere.
    streams: Mutex<HashMap<CompanyId, broadcast::Sender<Arc<str>>>>,
}

struct Channel {
    listeners: broadcast::Sender<FeedEvent>,
    /// The furthest `seq` that they have heard of.
    seq: i64,
}

impl Feed {
    pub fn subscribe(&self, company: CompanyId) -> broadcast::Receiver<FeedEvent> {
        let new = || Channel { listeners: broadcast::Sender::new(BACKLOG), seq: 0 };
        self.companies.lock().entry(company).or_insert_with(new).listeners.subscribe()
    }

    /// The companies that have a listener.
    pub(super) fn followed(&self) -> Vec<CompanyId> {
        let mut companies = self.companies.lock();
        companies.retain(|_, channel| channel.listeners.receiver_count() > 0);
        companies.keys().copied().collect()
    }

    pub(super) fn publish(&self, company: CompanyId, event: FeedEvent) {
        let mut companies = self.companies.lock();
        let Some(channel) = companies.get_mut(&company) else { return };
        match &event {
            FeedEvent::Grown(seq) if *seq <= channel.seq => return,
            FeedEvent::Grown(seq) => channel.seq = *seq,
            FeedEvent::Activity(new) => channel.seq = channel.seq.max(new.row.seq),
            FeedEvent::RunOutput(_) => {}
        }
        if channel.listeners.send(event).is_err() {
            companies.remove(&company);
        }
    }

    pub fn subscribe_to_streams(&self, company: CompanyId) -> broadcast::Receiver<Arc<str>> {
        self.streams.lock().entry(company).or_insert_with(|| broadcast::Sender::new(BACKLOG)).subscribe()
    }

    pub(super) fn publish_stream(&self, company: CompanyId, message: Arc<str>) {
        let mut streams = self.streams.lock();
        if streams.get(&company).is_some_and(|listeners| listeners.send(message).is_err()) {
            streams.remove(&company);
        }
    }

    pub(super) fn publish_activity(&self, rows: Vec<activity::Model>) {
        for row in rows {
            crate::counters::count_change(&row);
            self.publish(row.company_id, FeedEvent::Activity(Arc::new(Committed { row, json: OnceLock::new() })));
        }
    }
}
