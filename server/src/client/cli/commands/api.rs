use super::prelude::*;
use crate::client::{
    api::{method, next_page},
    mcp::Mcp,
};

pub fn commands() -> Vec<Command> {
    vec![
        custom("api", "Call any route; `holdco api GET /openapi.json` lists them", call_route).args([
            positional("method", "GET, POST, PUT, PATCH or DELETE"),
            positional("path", "Below /api. {companyId} is filled in"),
            positional("body", "JSON").json().optional(),
        ]),
        custom("mcp", "Serve the MCP tools on the standard input and output", serve_mcp),
    ]
}

async fn serve_mcp(call: Call) -> Result<()> {
    let session = call.session()?;
    Ok(Mcp::new(session.api.clone(), session.chosen_company.clone(), session.usual_company.clone())
        .serve_stdio()
        .await?)
}

async fn call_route(call: Call) -> Result<()> {
    let method = method(&plain(call.value("method")))?;
    let (api, path) = (call.api()?, call.session()?.in_company(&plain(call.value("path"))).await?);
    let body = call.has("body").then(|| call.value("body").clone());
    let response = api.respond(method, &path, body).await?;
    if let Some(next) = next_page(&response) {
        terminal::note(&format!("The next page is {next}"));
    }
    terminal::print(&terminal::json(&api.json(response).await?, true))
}
