//! Checks the CLIs that work waits for. A check takes up to seconds, so each has a task and holds up no sweep.

use std::{collections::HashMap, sync::Arc};

use holdco_entities::{AgentId, agent};
use sea_orm::{ColumnTrait, QueryFilter};
use tokio::{sync::Mutex, task::JoinHandle};

use super::{log_failure, persist};
use crate::{app::App, domain::agents::detection, error::Result};

const MOST_AT_ONCE: usize = 4;

pub struct Prober {
    app: Arc<App>,
    checks: Mutex<HashMap<AgentId, JoinHandle<()>>>,
}

impl Prober {
    pub fn new(app: Arc<App>) -> Self {
        Self { app, checks: Mutex::default() }
    }

    pub async fn sweep(&self) -> Result<()> {
        let (db, mut checks) = (self.app.db(), self.checks.lock().await);
        checks.retain(|_, check| !check.is_finished());
        let mut due = db.all(detection::due(db.now())).await?;
        due.sort_by_key(|agent| agent.next_check_at);
        for agent in due {
            if checks.len() < MOST_AT_ONCE && !self.app.stopping.is_cancelled() {
                checks.entry(agent.id).or_insert_with(|| tokio::spawn(check(self.app.clone(), agent)));
            }
        }
        Ok(())
    }

    /// Returns when no check is under way, after `App::stopping` has fired.
    pub async fn stopped(&self) {
        let checks = std::mem::take(&mut *self.checks.lock().await);
        for check in checks.into_values() {
            log_failure("stop a check", check.await);
        }
    }
}

async fn check(app: Arc<App>, agent: agent::Model) {
    log_failure("check an agent's CLI", try_check(&app, agent).await);
}

async fn try_check(app: &App, agent: agent::Model) -> Result<()> {
    let Some(_lease) = app.db().cluster().lease(format!("check:{}", agent.id)).await? else { return Ok(()) };
    // Another server may just have checked it.
    let due = detection::due(app.db().now()).filter(agent::Column::Id.eq(agent.id));
    let Some(agent) = app.db().one(due).await? else { return Ok(()) };
    let Some(findings) =
        app.stopping.run_until_cancelled(detection::check(app.db(), &app.machine.supervisor, &agent)).await
    else {
        return Ok(());
    };
    let (company, findings) = (agent.company_id, findings?);
    persist(app, company, async move |tx| detection::conclude(tx, &agent, findings).await).await
}
