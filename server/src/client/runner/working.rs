//! Does one run, and turns what it says into parcels. It never waits for the server, so a run outlives an outage.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use holdco_adapters::{Failure as RunFailure, FailureKind, KeyVariables, Message, Output};
use holdco_entities::{Object, RunnerOffer};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until},
};
use tokio_util::sync::CancellationToken;

use super::{
    Runner,
    journal::{Journal, Parcel},
    link::Link,
    trees,
};
use crate::{
    client::{api::segment, failure::Failure},
    clock::Clock,
    error::{Error, Result},
    file_tree::{Files, clean_path},
    machine::{
        Assignment, Finished, Heard, Origin,
        permission::{self, Demand},
        protocol::{self, RunnerAssignment, RunnerBatch, RunnerClaim, RunnerEntry, RunnerResult, RunnerSkill},
        workspace::{Delivery, Tree},
    },
};

const BETWEEN_BATCHES: Duration = Duration::from_millis(250);
/// With one more message, a batch stays below the 1 MiB that proxies allow by default.
const BATCH_BYTES: usize = 256 << 10;
/// A little more than the server keeps of a run's output.
const MOST_BYTES: usize = 17 << 20;

pub struct Outbox {
    pub journal: Journal,
    pub parcels: mpsc::UnboundedSender<Parcel>,
}

impl Outbox {
    async fn post_work(&self, (taken, pack): Delivery) -> Result<()> {
        if let Some(pack) = pack {
            self.journal.keep_pack(pack).await?;
        }
        self.post(Parcel::Work(taken)).await;
        Ok(())
    }

    async fn post(&self, parcel: Parcel) {
        // Nobody delivers once the lease is lost.
        if !self.parcels.is_closed() {
            self.journal.keep(&parcel).await;
            self.parcels.send(parcel).ok();
        }
    }
}

pub async fn work(runner: &Runner, outbox: Outbox, stop: CancellationToken) {
    let origin = RemoteServer { link: &runner.link, outbox: &outbox, stop: stop.clone() };
    let (finished, heard) = match origin.claim(runner).await {
        Ok(assignment) => {
            let ((output, messages), is_chat) = (Output::new(assignment.sensitive.clone()), assignment.is_chat);
            tokio::join!(
                runner.machine.run(assignment, &origin, output, stop.clone()),
                pack(messages, &outbox, is_chat)
            )
        }
        Err(error) => (Finished::unstarted(&error), Heard::default()),
    };
    let failure = finished.outcome.failure.as_ref().map(|failure| failure.kind);
    tracing::info!(failure = failure.map(tracing::field::debug), "run ended");
    let result = Parcel::Result(Box::new(RunnerResult { finished, heard }));
    outbox.journal.keep(&result).await;
    // The server judges a failure by what the runner offers, so that has to be current first.
    if failure.is_some_and(FailureKind::may_be_of_unusable_cli) {
        stop.run_until_cancelled(runner.renew_offer()).await;
    }
    outbox.parcels.send(result).ok();
}

/// Ends a run that died with an earlier session, and saves what it left in its working tree.
pub async fn salvage(runner: &Runner, outbox: Outbox, has_work_taken: bool) {
    let taking = async {
        let Some(spec) = outbox.journal.spec().filter(|_| !has_work_taken) else { return Ok(()) };
        match Box::pin(Tree::take_again(&runner.machine, spec)).await? {
            Some(delivery) => outbox.post_work(delivery).await,
            None => Ok(()),
        }
    };
    if let Err(error) = taking.await {
        tracing::warn!(%error, "cannot take a dead run's work");
    }
    let finished = Finished::of(RunFailure::new(FailureKind::Stopped, "The runner died.").into());
    outbox.post(Parcel::Result(Box::new(RunnerResult { finished, heard: Heard::default() }))).await;
}

/// Holds the assignment to the owner's choices, whatever the server made of them.
fn vet(offer: &RunnerOffer, assignment: &mut Assignment, url: &str) -> Result<()> {
    let (no_settings, gateway_url) = (Object::new(), format!("{url}{}", crate::domain::gateway::PATH));
    let names: Vec<_> = assignment.env.keys().chain(assignment.long_variables.keys()).map(String::as_str).collect();
    let leads_to_gateway = |name: &str| {
        KeyVariables::is_address_of_a_key(name, &names)
            && assignment.env.get(name).is_some_and(|value| value.starts_with(&gateway_url))
    };
    let demand = Demand {
        adapter_type: &assignment.adapter_type,
        config: assignment.config.as_object().unwrap_or(&no_settings),
        variables: names.iter().copied().filter(|name| !leads_to_gateway(name)).collect(),
        has_setup_command: assignment.workspace.as_ref().is_some_and(|spec| spec.setup.is_some()),
    };
    if let Some(refusal) = permission::refusal(offer, &demand) {
        return Err(Error::forbidden(format!("The runner {refusal}")));
    }
    // These become names of files.
    let mut names = assignment.long_variables.keys().chain(assignment.skills.iter().map(|skill| &skill.name));
    if let Some(name) = names.find(|name| name.contains('/') || clean_path(name).ok().as_ref() != Some(*name)) {
        return Err(Error::forbidden(format!("`{name}` cannot be the name of a file.")));
    }
    if holdco_adapters::runtime(&assignment.adapter_type).is_some_and(|runtime| runtime.is_local) {
        url.clone_into(&mut assignment.api_url);
    }
    Ok(())
}

/// Returns the ends of the output once the run has no more to say.
async fn pack(mut messages: mpsc::Receiver<Message>, outbox: &Outbox, is_chat: bool) -> Heard {
    let (clock, mut heard) = (Clock::default(), Heard::default());
    let (mut after, mut entries, mut next_batch) = (0, Vec::new(), Instant::now());
    let (mut bytes, mut bytes_sent, mut is_over) = (0, 0, false);
    while !is_over {
        let mut is_due = true;
        tokio::select! {
            biased;
            () = sleep_until(next_batch), if !entries.is_empty() => {}
            message = messages.recv() => match message {
                None => is_over = true,
                Some(message) => {
                    heard.note(&message, is_chat);
                    // Usage goes at once, since a budget may depend on it.
                    is_due = matches!(message, Message::Usage(_));
                    if bytes < MOST_BYTES || protocol::is_booked(&message) {
                        bytes += serde_json::to_vec(&message).map_or(0, |json| json.len());
                        entries.push(RunnerEntry { at: clock.now(), message });
                    }
                }
            }
        }
        if !entries.is_empty() && (is_due || bytes - bytes_sent >= BATCH_BYTES) {
            let batch = RunnerBatch { after, entries: std::mem::take(&mut entries) };
            (after, bytes_sent) = (after + batch.entries.len() as u32, bytes);
            outbox.post(Parcel::Batch(batch)).await;
            next_batch = Instant::now() + BETWEEN_BATCHES;
        }
    }
    heard
}

struct RemoteServer<'a> {
    link: &'a Link,
    outbox: &'a Outbox,
    stop: CancellationToken,
}

impl RemoteServer<'_> {
    async fn claim(&self, runner: &Runner) -> Result<Assignment> {
        let claim = RunnerClaim { url: self.link.api().server_url().to_owned() };
        let RunnerAssignment { mut assignment } = self.ask(self.link.post(&self.path("claim"), &claim)).await?;
        vet(&runner.owners_offer, &mut assignment, &claim.url)?;
        if let Some(spec) = &assignment.workspace {
            let supplying = Box::pin(trees::supply(&runner.machine, self.link, spec));
            self.stop.run_until_cancelled(supplying).await.ok_or_else(stopped)??;
            self.outbox.journal.keep_spec(spec).await;
        }
        Ok(assignment)
    }

    fn path(&self, rest: &str) -> String {
        protocol::run_path(self.outbox.journal.run, rest)
    }

    async fn ask<T>(&self, call: impl Future<Output = Result<T, Failure>>) -> Result<T> {
        let answer = self.stop.run_until_cancelled(call).await;
        answer.ok_or_else(stopped)?.map_err(Error::internal)
    }
}

impl Origin for RemoteServer<'_> {
    async fn skill_files(&self, name: &str) -> Result<Files> {
        let skill: RunnerSkill = self.ask(self.link.get(&self.path(&format!("skills/{}", segment(name))))).await?;
        let decode = |(path, content): (String, String)| {
            Ok((clean_path(&path)?, BASE64_STANDARD.decode(content).map_err(Error::internal)?))
        };
        skill.files.into_iter().map(decode).collect()
    }

    async fn deliver(&self, delivery: Delivery) -> Result<()> {
        self.outbox.post_work(delivery).await
    }
}

fn stopped() -> Error {
    Error::internal("it was stopped")
}
