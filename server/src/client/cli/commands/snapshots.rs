use std::{io::IsTerminal, time::Duration};

use reqwest::{Method, header::CONTENT_LENGTH};

use super::prelude::*;
use crate::client::{api::Api, cli::files};

pub fn commands() -> Vec<Command> {
    let path = |help| [positional("path", help).local()];
    let snapshots = [
        post(
            "export",
            "Save the company with its history, and without its secrets",
            "/companies/{companyId}/snapshots",
        )
        .args(path("A new file to write it to"))
        .run(export),
        post("import", "Make a new, paused company from a snapshot", "/snapshot-imports")
            .args(path("The snapshot"))
            .shows(&["prefix=company.issuePrefix", "name=company.name", "status=company.status"])
            .run(import),
    ];
    vec![group("snapshot", "Move a company to another server or database", snapshots)]
}

async fn export(call: Call) -> Result<()> {
    let (api, path) = (call.api()?.patient()?, plain(call.value("path")));
    let request = api.request(Method::POST, &call.request().await?.path)?;
    with_progress(&api, files::save(&api, request, &path)).await?;
    call.show(&json!({ "path": path })).await
}

async fn import(call: Call) -> Result<()> {
    let (api, path) = (call.api()?.patient()?, plain(call.value("path")));
    let unreadable = |error| Kind::Invalid.because(format!("Cannot read {path}: {error}."));
    let file = tokio::fs::File::open(&path).await.map_err(unreadable)?;
    let size = file.metadata().await.map_err(unreadable)?.len();
    let request = api.request(Method::POST, &call.request().await?.path)?.header(CONTENT_LENGTH, size).body(file);
    let reply = api.json(with_progress(&api, api.send(request)).await?).await?;
    call.show(&reply).await?;
    let mut steps = reply["toDo"].as_array().into_iter().flatten().filter(|_| !call.common.json && !call.common.quiet);
    steps.try_for_each(|step| terminal::print(&format!("- {}", plain(step))))
}

/// Tells a person at a terminal, each second, how far the server has come.
async fn with_progress<T>(api: &Api, transfer: impl Future<Output = Result<T>>) -> Result<T> {
    let mut transfer = std::pin::pin!(transfer);
    loop {
        let report = async {
            tokio::time::sleep(Duration::from_secs(1)).await;
            match api.all("/transfers").await.unwrap_or_default().last() {
                Some(state) => terminal::note(&format!("{} {}%", plain(&state["stage"]), state["percent"])),
                None => terminal::note("transferring"),
            }
        };
        tokio::select! {
            outcome = &mut transfer => return outcome,
            () = report, if std::io::stderr().is_terminal() => {}
        }
    }
}
