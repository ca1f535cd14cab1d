//! Takes one run on this server from its start on record to its end, outside any transaction.

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures_util::FutureExt;
use holdco_adapters::{Failure, FailureKind, Output};
use holdco_entities::run;
use tokio_util::sync::CancellationToken;

use super::{
    assigning::{self, Assigned},
    log_failure, persist, through_outage, transcript,
};
use crate::{
    app::App,
    domain::{
        agents::detection,
        runs::{self, Report, Suspects, starting::Started},
        skills,
        workspaces::trees,
    },
    error::{Error, Result},
    file_tree::Files,
    machine::{Finished, Heard, Origin, workspace::Delivery},
};

pub async fn drive(app: Arc<App>, started: Started, stop: CancellationToken) {
    let (id, company) = (started.run.id, started.run.company_id);
    let report = AssertUnwindSafe(execute(&app, started, stop)).catch_unwind().await;
    let report = report
        .unwrap_or_else(|_| Err(Error::internal("the driver panicked")))
        .unwrap_or_else(|error| report_of(Finished::unstarted(&error), Heard::default(), Suspects::default()));
    tracing::info!(
        failure = report.outcome.failure.as_ref().map(|failure| tracing::field::debug(failure.kind)),
        "run ended"
    );
    log_failure("end a run", persist(&app, company, async move |tx| runs::settle(tx, id, report).await).await);
    app.merge_due.notify_one();
}

async fn execute(app: &App, Started { run, token }: Started, stop: CancellationToken) -> Result<Report> {
    let Assigned { assignment, account } =
        through_outage(app, || assigning::assign(app, &run, token.clone(), &app.local_url)).await?;
    let log = through_outage(app, || app.store.run_logs.open(&run)).await?;
    if stop.is_cancelled() {
        let outcome = Failure::new(FailureKind::Stopped, "The run was stopped before its process started.").into();
        return Ok(Report { outcome, ..Report::default() });
    }
    let adapter = assignment.adapter_type.clone();
    let (output, messages) = Output::new(assignment.sensitive.clone());
    let origin = ThisServer { app, run: &run };
    let (finished, heard) = tokio::join!(
        app.machine.run(assignment, &origin, output, stop.clone()),
        transcript::record(app, &run, &adapter, log, messages)
    );
    let mut suspects = Suspects { account: Some(account), cli_fault: None };
    if let Some(failure) = &finished.outcome.failure {
        let diagnosis = stop
            .run_until_cancelled(detection::diagnose(app.db(), &app.machine.supervisor, &run, &adapter, failure.kind))
            .await;
        suspects.cli_fault = diagnosis.and_then(|found| found.ok()).flatten();
    }
    Ok(report_of(finished, heard, suspects))
}

/// Adds what a machine said at a run's end to what the server knows of it.
pub(super) fn report_of(finished: Finished, heard: Heard, suspects: Suspects) -> Report {
    Report { outcome: finished.outcome, notes: finished.notes, heard, suspects }
}

struct ThisServer<'a> {
    app: &'a App,
    run: &'a run::Model,
}

impl Origin for ThisServer<'_> {
    async fn skill_files(&self, name: &str) -> Result<Files> {
        let (db, company) = (self.app.db(), self.run.company_id);
        through_outage(
            self.app,
            || async move { skills::files(db, company, &skills::get(db, company, name).await?).await },
        )
        .await
    }

    async fn deliver(&self, (taken, pack): Delivery) -> Result<()> {
        let (taken, pack) = (&taken, &pack);
        through_outage(self.app, || async move {
            let pack = pack.as_ref().map(std::fs::File::try_clone).transpose()?;
            trees::keep(self.app, self.run, (taken.clone(), pack), None).await
        })
        .await
    }
}
