//! Takes in what a run says: stores it, books its usage, and tells listeners.

use std::time::Duration;

use holdco_adapters::Message;
use holdco_entities::run;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until},
};

use super::{RETRY_INTERVAL, Tries, log_failure, persist};
use crate::{
    app::App,
    domain::runs,
    error::Result,
    machine::{Heard, protocol},
    store::{RunLogWriter, RunOutput},
};

/// Listeners hear of new output at most this often.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// Returns the ends of the output once the run has no more to say.
pub async fn record(
    app: &App,
    run: &run::Model,
    adapter: &str,
    mut log: RunLogWriter,
    mut messages: mpsc::Receiver<Message>,
) -> Heard {
    let mut heard = Heard::default();
    let (mut unflushed, mut next_flush) = (false, Instant::now());
    loop {
        tokio::select! {
            biased;
            () = sleep_until(next_flush), if unflushed => {
                unflushed = flush(app, run, &mut log).await.is_err();
                next_flush = Instant::now() + if unflushed { RETRY_INTERVAL } else { FLUSH_INTERVAL };
            }
            message = messages.recv() => {
                let Some(message) = message else { break };
                heard.note(&message, run.chat_id.is_some());
                if protocol::is_booked(&message) {
                    log_failure("book a run's message", book(app, run, adapter, message.clone()).await);
                }
                log_failure("store run output", log.append(app.db().now(), message).await);
                unflushed = true;
            }
        }
    }
    if unflushed {
        let mut tries = Tries::default();
        while let Err(error) = flush(app, run, &mut log).await {
            if !tries.go_on(app, &error).await {
                log_failure("store run output", Err::<(), _>(error));
                break;
            }
        }
    }
    heard
}

/// Makes what was appended readable, and tells listeners.
pub async fn flush(app: &App, run: &run::Model, log: &mut RunLogWriter) -> Result<()> {
    let output = RunOutput { run_id: run.id, agent_id: run.agent_id, issue_id: run.issue_id, seq: log.flush().await? };
    app.store.announce_output(run.company_id, output);
    Ok(())
}

async fn book(app: &App, run: &run::Model, adapter: &str, message: Message) -> Result<()> {
    let (company, run, adapter) = (run.company_id, run.clone(), adapter.to_owned());
    persist(app, company, async move |tx| runs::book(tx, &run, &adapter, message).await).await
}
