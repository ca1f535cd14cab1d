//! Tells listeners what has just been committed. One that falls behind reads what it missed from the log.

use std::{collections::HashMap, sync::Arc};

use holdco_entities::{AgentId, CompanyId, IssueId, RunId, activity};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::broadcast;

const BACKLOG: usize = 256;

#[derive(Clone)]
pub enum FeedEvent {
    Activity(Arc<activity::Model>),
    RunOutput(RunOutput),
}

/// Says that a run's transcript has grown up to `seq`.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunOutput {
    pub run_id: RunId,
    pub agent_id: AgentId,
    pub issue_id: Option<IssueId>,
    pub seq: u64,
}

#[derive(Default)]
pub struct Feed {
    companies: Mutex<HashMap<CompanyId, broadcast::Sender<FeedEvent>>>,
}

impl Feed {
    pub fn subscribe(&self, company: CompanyId) -> broadcast::Receiver<FeedEvent> {
        self.companies.lock().entry(company).or_insert_with(|| broadcast::Sender::new(BACKLOG)).subscribe()
    }

    pub fn publish(&self, company: CompanyId, event: FeedEvent) {
        let mut companies = self.companies.lock();
        if companies.get(&company).is_some_and(|listeners| listeners.send(event).is_err()) {
            companies.remove(&company);
        }
    }

    pub(super) fn publish_activity(&self, rows: Vec<activity::Model>) {
        for row in rows {
            self.publish(row.company_id, FeedEvent::Activity(Arc::new(row)));
        }
    }
}
