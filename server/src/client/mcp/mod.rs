//! The MCP server. Each tool is one of the API's operations, called with the caller's own token.

mod operation;
mod plugin_tools;
mod tools;

use std::sync::Arc;

use reqwest::Method;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
        MetaObject, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    },
    service::RequestContext,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::sync::OnceCell;

use super::{
    api::{Api, method, next_page},
    failure::{Failure, Kind, Result},
    lookup::COMPANY,
    session::Session,
};
use operation::Operation;

const INSTRUCTIONS: &str = "Where a tool takes an id, an issue's identifier or an agent's name will do.";
const ESCAPE_HATCH: &str = "api_request";

#[derive(Clone)]
pub struct Mcp {
    api: Api,
    chosen_company: Option<String>,
    usual_company: Option<String>,
    /// Read from the server that is called, so that they fit its version.
    operations: Arc<OnceCell<Vec<Operation>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AnyRequest {
    method: String,
    path: String,
    body: Option<Value>,
}

impl Mcp {
    pub fn new(api: Api, chosen_company: Option<String>, usual_company: Option<String>) -> Self {
        Self { api, chosen_company, usual_company, operations: Arc::default() }
    }

    pub fn with_caller(&self, token: &str, run_id: Option<String>) -> Self {
        Self { api: self.api.with_caller(token, run_id), ..self.clone() }
    }

    /// Returns when the client closes the standard input.
    pub async fn serve_stdio(self) -> anyhow::Result<()> {
        self.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(())
    }

    fn session(&self, company: Option<&str>) -> Session {
        let chosen = company.map(String::from).or_else(|| self.chosen_company.clone());
        Session::new(self.api.clone(), chosen, self.usual_company.clone())
    }

    async fn operations(&self) -> Result<&Vec<Operation>> {
        self.operations.get_or_try_init(|| async { Ok(operation::all(&self.api.get("/openapi.json").await?)) }).await
    }

    async fn tools(&self) -> Result<Vec<Tool>> {
        let session = self.session(None);
        let agent = session.agent().await?;
        agent.iter().filter(|_| self.chosen_company.is_none()).for_each(|agent| session.learn_company(agent));
        let is_agent = agent.is_some();
        let described = self.operations().await?.iter().filter_map(|operation| operation.describe(is_agent));
        // Claude Code would hide them behind a search, which costs a model call. An agent's are few enough to load.
        let eager = MetaObject(Map::from_iter([("anthropic/alwaysLoad".into(), true.into())]));
        let tools = described.chain([escape_hatch()]);
        let tools: Vec<_> = tools.map(|tool| if is_agent { tool.with_meta(eager.clone()) } else { tool }).collect();
        Ok([tools, plugin_tools::list(&session).await?].concat())
    }

    async fn call(&self, name: &str, arguments: Map<String, Value>) -> Result<Vec<ContentBlock>> {
        let session = self.session(arguments.get(COMPANY.parameter).and_then(Value::as_str));
        if name == ESCAPE_HATCH {
            let request: AnyRequest =
                serde_json::from_value(arguments.into()).map_err(|error| Kind::Invalid.because(format!("{error}.")))?;
            let path = session.in_company(&request.path).await?;
            return self.send(method(&request.method)?, &path, request.body, &[]).await;
        }
        let operation = self.operations().await?.iter().find(|operation| operation.tool.name == name);
        let unknown =
            || Kind::Failed.because(format!("There is no tool `{name}`. {ESCAPE_HATCH} reaches every route."));
        let Some(operation) = operation else {
            return plugin_tools::call(&session, name, arguments).await?.ok_or_else(unknown);
        };
        let (path, body) = operation.request(&session, arguments).await?;
        self.send(operation.method.clone(), &path, body, operation.tool.shown).await
    }

    async fn send(&self, method: Method, path: &str, body: Option<Value>, shown: &[&str]) -> Result<Vec<ContentBlock>> {
        let response = self.api.respond(method, path, body).await?;
        let more = next_page(&response).map(|next| format!("There are more. Call {ESCAPE_HATCH} with GET {next}"));
        let reply = narrowed(self.api.json(response).await?, shown);
        Ok([reply.to_string()].into_iter().chain(more).map(ContentBlock::text).collect())
    }
}

impl ServerHandler for Mcp {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("holdco", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.tools().await.map_err(|failure| ErrorData::internal_error(failure.message, None))?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let result = match self.call(&request.name, request.arguments.unwrap_or_default()).await {
            Ok(content) => CallToolResult::success(content),
            Err(failure) => CallToolResult::error(vec![ContentBlock::text(explained(&failure))]),
        };
        Ok(result.into())
    }
}

fn escape_hatch() -> Tool {
    let text = json!({ "type": "string" });
    let schema = Map::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), json!({ "method": text, "path": text, "body": { "type": "object" } })),
        ("required".into(), json!(["method", "path"])),
    ]);
    Tool::new(ESCAPE_HATCH, "Call any other route below /api. {companyId} in the path is filled in", schema)
}

fn narrowed(reply: Value, shown: &[&str]) -> Value {
    match reply {
        _ if shown.is_empty() => reply,
        Value::Array(rows) => rows.into_iter().map(|row| narrowed(row, shown)).collect(),
        Value::Object(fields) => {
            fields.into_iter().filter(|(name, value)| shown.contains(&name.as_str()) && !value.is_null()).collect()
        }
        other => other,
    }
}

/// The server's own errors say what to do next. This adds what a model needs to know about trying again.
fn explained(failure: &Failure) -> String {
    let advice = match failure.kind {
        Kind::Network => "If this was a change, check whether it was made before you try again.",
        Kind::Auth => "Trying again will not help.",
        Kind::Invalid | Kind::Usage => "Nothing was changed. Correct the arguments, and call again.",
        Kind::NotFound => "Check the name against a list.",
        Kind::Conflict | Kind::Failed | Kind::OutputClosed => "",
    };
    format!("{}\n{advice}", failure.to_json()).trim_end().to_owned()
}
