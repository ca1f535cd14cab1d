//! Takes one run from its start on record to its end, outside any transaction.

use std::{panic::AssertUnwindSafe, path::Path, sync::Arc};

use futures_util::FutureExt;
use holdco_adapters::{Failure, FailureKind, Invocation, Output};
use tokio::fs;
use tokio_util::sync::CancellationToken;

use super::{log_failure, persist, toolbox, transcript};
use crate::{
    app::App,
    data_dir::remove_folder,
    domain::{
        agents::detection,
        runs::{self, Report, Suspects, briefing, starting::Started},
    },
    error::{Error, ErrorKind, Result},
};

pub async fn drive(app: Arc<App>, started: Started, stop: CancellationToken) {
    let (id, company) = (started.run.id, started.run.company_id);
    let scratch = app.settings().data_dir.scratch().join(id.to_string());
    let report = AssertUnwindSafe(execute(&app, started, &scratch, stop)).catch_unwind().await;
    let report = report.unwrap_or_else(|_| Err(Error::internal("the adapter panicked"))).unwrap_or_else(|error| {
        let is_passing = matches!(error.kind, ErrorKind::Internal | ErrorKind::Unavailable);
        let kind = if is_passing { FailureKind::Failed } else { FailureKind::Misconfigured };
        Report { outcome: Failure::new(kind, format!("The run could not start: {error}")).into(), ..Report::default() }
    });
    tracing::info!(
        failure = report.outcome.failure.as_ref().map(|failure| tracing::field::debug(failure.kind)),
        "run ended"
    );
    log_failure("end a run", persist(&app, company, async move |tx| runs::settle(tx, id, report).await).await);
    log_failure("remove a scratch folder", remove_folder(scratch).await);
}

async fn execute(
    app: &App,
    Started { run, token }: Started,
    scratch: &Path,
    stop: CancellationToken,
) -> Result<Report> {
    let mut briefing = briefing::prepare(app.db(), &run).await?;
    let runtime = briefing.runtime;
    let home = app.settings().data_dir.agent_home(run.company_id, run.agent_id);
    let (_, _, log) = tokio::try_join!(create(&home), create(scratch), app.store.run_logs.create(&run))?;

    let (api_url, toolbox) = match runtime.is_local {
        true => (app.local_url.as_str(), toolbox::for_local_run(app, &run, briefing.skills).await?),
        false => (app.public_url(), toolbox::for_remote_run(briefing.skills)),
    };
    for (name, value) in briefing.long_variables {
        let file = scratch.join(name);
        fs::write(&file, value).await?;
        briefing.env.insert(format!("{name}_FILE"), file.display().to_string());
    }
    let variables = [
        ("PAPERCLIP_API_URL", api_url.to_owned()),
        ("PAPERCLIP_API_KEY", token.clone()),
        ("PAPERCLIP_AGENT_ID", run.agent_id.to_string()),
        ("PAPERCLIP_COMPANY_ID", run.company_id.to_string()),
        ("PAPERCLIP_RUN_ID", run.id.to_string()),
        ("PAPERCLIP_RUN_SCRATCH_DIR", scratch.display().to_string()),
        ("TMPDIR", scratch.display().to_string()),
        ("AGENT_HOME", home.display().to_string()),
    ];
    briefing.env.extend(variables.map(|(name, value)| (name.to_owned(), value)));
    let signing_secret = briefing::signing_secret(app.db(), run.agent_id);
    briefing.sensitive.extend([token.clone(), signing_secret.clone()]);
    let invocation = Invocation {
        run_id: run.id.0,
        agent_id: run.agent_id.0,
        company_id: run.company_id.0,
        config: briefing.config,
        env: briefing.env,
        api_url: api_url.to_owned(),
        token,
        signing_secret,
        context: briefing.context,
        instructions: briefing.instructions,
        toolbox,
        prompt: briefing.prompt,
        conversation_id: briefing.conversation_id,
        budget_micros: briefing.budget_micros,
        home_dir: home,
        scratch_dir: scratch.to_owned(),
        supervisor: app.supervisor.clone(),
        stop: stop.clone(),
    };
    let (output, messages) = Output::new(briefing.sensitive);
    // The output is dropped with this future, which ends the transcript.
    let invoking = async move { runtime.adapter.invoke(&invocation, &output).await };
    let (outcome, report) = tokio::join!(invoking, transcript::record(app, &run, runtime.kind, log, messages));
    let mut suspects = Suspects { account: Some(briefing.account), cli_fault: None };
    if let Some(failure) = &outcome.failure {
        let diagnosis = stop.run_until_cancelled(detection::diagnose(app.db(), &run, runtime.kind, failure.kind)).await;
        suspects.cli_fault = diagnosis.and_then(|found| found.ok()).flatten();
    }
    Ok(Report { outcome, suspects, ..report })
}

async fn create(folder: &Path) -> Result<()> {
    Ok(fs::create_dir_all(folder).await?)
}
