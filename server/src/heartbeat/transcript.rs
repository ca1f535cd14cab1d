//! Takes in what a run says: stores it, books its usage, and tells listeners.

use std::time::Duration;

use holdco_adapters::{Message, Stream};
use holdco_entities::run;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until},
};

use super::{RETRY_INTERVAL, Tries, log_failure, persist};
use crate::{
    app::App,
    domain::{
        costs,
        runs::{Report, conversations},
    },
    error::Result,
    store::{RunLogWriter, RunOutput},
};

const REPLY_BYTES: usize = 500_000;
const STDOUT_EXCERPT_BYTES: usize = 8 << 10;
const STDERR_EXCERPT_BYTES: usize = 64 << 10;
/// Listeners hear of new output at most this often.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// Returns the ends of the output once the run has no more to say.
pub async fn record(
    app: &App,
    run: &run::Model,
    adapter: &str,
    mut log: RunLogWriter,
    mut messages: mpsc::Receiver<Message>,
) -> Report {
    let mut report = Report::default();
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
                act_on(app, run, adapter, &message, &mut report).await;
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
    report
}

async fn act_on(app: &App, run: &run::Model, adapter: &str, message: &Message, report: &mut Report) {
    if run.chat_id.is_some() {
        match message {
            Message::Text { text } => keep_start(&mut report.said, &format!("{text}\n\n")),
            Message::Log { stream: Stream::Stdout, chunk } => keep_start(&mut report.printed, chunk),
            _ => {}
        }
    }
    match message {
        Message::Usage(usage) => {
            let (id, usage) = (run.id, usage.clone());
            log_failure(
                "book usage",
                persist(app, run.company_id, async move |tx| costs::book_usage(tx, id, usage).await).await,
            );
        }
        Message::Conversation { id } => {
            let (company, run, adapter, id) = (run.company_id, run.clone(), adapter.to_owned(), id.clone());
            let remembered =
                persist(app, company, async move |tx| conversations::remember(tx, &run, adapter, id).await);
            log_failure("save the conversation", remembered.await);
        }
        Message::Log { stream: Stream::Stdout, chunk: text } | Message::Text { text } => {
            keep_end(&mut report.stdout_excerpt, text, STDOUT_EXCERPT_BYTES)
        }
        Message::Log { stream: Stream::Stderr, chunk: text } | Message::Error { text } => {
            keep_end(&mut report.stderr_excerpt, text, STDERR_EXCERPT_BYTES)
        }
        _ => {}
    }
}

async fn flush(app: &App, run: &run::Model, log: &mut RunLogWriter) -> Result<()> {
    let seq = log.flush().await?;
    let output = RunOutput { run_id: run.id, agent_id: run.agent_id, issue_id: run.issue_id, seq };
    app.store.announce_output(run.company_id, output);
    Ok(())
}

fn keep_start(reply: &mut String, text: &str) {
    reply.push_str(&text[..text.floor_char_boundary(REPLY_BYTES.saturating_sub(reply.len()))]);
}

fn keep_end(excerpt: &mut String, text: &str, max_bytes: usize) {
    excerpt.push_str(text);
    excerpt.drain(..excerpt.ceil_char_boundary(excerpt.len().saturating_sub(max_bytes)));
}
