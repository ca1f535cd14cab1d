//! Sends a run's parcels in order, each until the server has acknowledged it.

use holdco_adapters::{Failure as RunFailure, FailureKind, Message};
use reqwest::{Method, header::CONTENT_LENGTH};
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::sync::mpsc;

use super::{
    journal::{Journal, Parcel},
    link::{self, Link},
};
use crate::{
    client::failure::{Failure, Result},
    machine::{
        Heard,
        protocol::{self, RunnerWork, code},
        workspace::Taken,
    },
};

const LONGEST_FAULT: usize = 400;

/// Fails if the server will take nothing more of this run.
pub async fn deliver(link: &Link, journal: &Journal, mut parcels: mpsc::UnboundedReceiver<Parcel>) -> Result<()> {
    while let Some(mut parcel) = parcels.recv().await {
        match send(link, journal, &parcel).await {
            Err(failure) if failure.code() != Some(code::LEASE_LOST) && !link::is_dismissal(&failure) => {
                tracing::warn!(%failure, "the server refused a part of a run; sending only what is essential");
                reduce(&mut parcel, &failure);
                send(link, journal, &parcel).await?;
            }
            sent => sent?,
        }
        // The rest stays until the journal is closed, or a crash in between would make the run look lost.
        if matches!(parcel, Parcel::Batch(_)) {
            journal.forget(&parcel).await;
        }
    }
    Ok(())
}

async fn send(link: &Link, journal: &Journal, parcel: &Parcel) -> Result<()> {
    let path = |rest| protocol::run_path(journal.run, rest);
    match parcel {
        Parcel::Batch(batch) => link.post::<IgnoredAny>(&path("messages"), batch).await.map(drop),
        Parcel::Work(taken) => link.insist(|| upload(link, journal, taken)).await,
        Parcel::Result(result) => link.post::<IgnoredAny>(&path("result"), result).await.map(drop),
    }
}

async fn upload(link: &Link, journal: &Journal, taken: &Taken) -> Result<()> {
    // It goes in the URL.
    let fault = taken.fault.as_ref().map(|fault| fault.chars().take(LONGEST_FAULT).collect());
    let work = RunnerWork { taken: json!(Taken { fault, ..taken.clone() }).to_string() };
    let api = link.api().patient()?;
    let mut request = api.request(Method::POST, &protocol::run_path(journal.run, "work"))?.query(&work);
    if taken.fault.is_none() && tokio::fs::try_exists(journal.pack()).await? {
        let pack = tokio::fs::File::open(journal.pack()).await?;
        request = request.header(CONTENT_LENGTH, pack.metadata().await?.len()).body(pack);
    }
    api.json(api.send(request).await?).await.map(drop)
}

/// Leaves the usage and the outcome, which output that is too large or too deep must not hold up.
fn reduce(parcel: &mut Parcel, refusal: &Failure) {
    match parcel {
        Parcel::Batch(batch) => {
            for entry in batch.entries.iter_mut().filter(|entry| !protocol::is_booked(&entry.message)) {
                entry.message = Message::Status { text: "A message could not be sent to the server.".into() };
            }
        }
        Parcel::Work(taken) => {
            let fault = Some(format!("The runner could not send it. {refusal}"));
            *taken = Taken { changed: true, fault, ..Taken::default() };
        }
        Parcel::Result(result) => {
            let Heard { said, printed, .. } = std::mem::take(&mut result.heard);
            let outcome = &mut result.finished.outcome;
            outcome.result = None;
            if !said.is_empty() || !printed.is_empty() {
                let lost = RunFailure::new(FailureKind::Failed, format!("The reply could not be sent. {refusal}"));
                outcome.failure.get_or_insert(lost);
            }
        }
    }
}
