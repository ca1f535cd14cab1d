//! What reaches a plugin's worker or comes from it: its UI's bridge, its tools and its webhooks.

use std::collections::BTreeMap;

use actix_web::{HttpRequest, HttpResponse, http::header};
use actix_web_lab::sse::{Data, Event};
use futures_util::StreamExt;
use tokio::{
    sync::broadcast::error::RecvError,
    time::{Instant, timeout_at},
};
use uuid::Uuid;

use super::{
    events::{Events, KEEP_ALIVE, TRUST, listener},
    plugins::PluginPath,
    prelude::*,
};
use crate::{
    domain::{
        plugins::{
            offers::{self, PluginTool},
            schema, settings,
        },
        runs,
    },
    error::ErrorKind,
    http::call::Call,
    plugins::{self as host, package, requests},
};

const MOST_WEBHOOK_BYTES: usize = 1 << 20;

routes! { "Plugins":
    /// Get a file of a plugin's UI as plain text, for the dashboard to run in a sandboxed frame
    GET "/companies/{companyId}/plugins/{pluginId}/ui" Person => get_plugin_ui;
    /// Ask a plugin for data
    ///
    /// A failure of the worker is a 502, with the protocol's name for it as the code.
    POST "/companies/{companyId}/plugins/{pluginId}/data/{key}" Person => get_plugin_data;
    /// Have a plugin perform an action
    POST "/companies/{companyId}/plugins/{pluginId}/actions/{key}" Teammate => perform_plugin_action;
    /// Follow what a company's plugins stream, as server-sent events
    ///
    /// Each has `{pluginId, channel, type, event}` as its data, where `type` is `open`, `event` or `close`. None is kept.
    GET "/companies/{companyId}/plugin-streams" Person => follow_plugin_streams;
    /// List the tools of a company's plugins
    GET "/companies/{companyId}/plugin-tools" Member => list_plugin_tools;
    /// Call a plugin's tool
    POST "/companies/{companyId}/plugin-tools/execute" Member => execute_plugin_tool;
    /// Hand a webhook's delivery to a plugin, which checks the signature itself
    POST "/plugins/{pluginId}/webhooks/{endpointKey}" Open => deliver_plugin_webhook;
}

#[apply(filter)]
struct UiFileName {
    /// Within the UI's folder. The default is `index.js`.
    file: Option<Title>,
    /// The release's, which lets a browser keep the file.
    digest: Option<String>,
}

struct UiFile {
    content: Vec<u8>,
    is_lasting: bool,
}

impl Reply for UiFile {
    /// It is the plugin's code on the dashboard's origin, so no browser may run or render it from here.
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        let caching = if self.is_lasting { "private, max-age=31536000, immutable" } else { "no-store" };
        Ok(HttpResponse::Ok()
            .content_type("text/plain; charset=utf-8")
            .insert_header((header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"))
            .insert_header((header::CACHE_CONTROL, caching))
            .body(self.content))
    }

    fn describe(operation: &mut Operation) {
        operation.reply(200, "text/plain", json!({ "type": "string" }));
    }
}

#[apply(input)]
struct PluginCall {
    /// Its `companyId` is always the path's.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    params: Option<Object>,
    #[schema(value_type = Option<HashMap<String, Value>>)]
    render_environment: Option<Object>,
}

impl PluginCall {
    fn message(self, company: CompanyId, key: &str) -> Value {
        let mut params = self.params.unwrap_or_default();
        params.insert("companyId".into(), json!(company));
        json!({ "key": key, "companyId": company, "params": params, "renderEnvironment": self.render_environment })
    }
}

#[apply(view)]
struct PluginData {
    data: Value,
}

#[apply(input)]
struct PluginToolCall {
    /// `KEY:TOOL`, as it is listed.
    tool: Title,
    #[schema(value_type = Option<HashMap<String, Value>>)]
    parameters: Option<Object>,
}

#[apply(view)]
struct PluginToolResult {
    plugin_id: PluginId,
    tool_name: String,
    /// `{content?, data?, error?}`.
    result: Value,
}

struct WebhookRequest {
    headers: BTreeMap<String, String>,
    body: String,
}

impl Input for WebhookRequest {
    // A signature is over the bytes as they were sent.
    const IS_UPLOAD: bool = true;

    async fn take(call: &mut Call) -> Result<Self> {
        // Senders add parameters of their own.
        call.unknown_query.clear();
        let bytes = call.take_payload()?.to_bytes_limited(MOST_WEBHOOK_BYTES).await;
        let bytes = bytes.map_err(|_| Error::too_large("A delivery", MOST_WEBHOOK_BYTES))?;
        let body = String::from_utf8(bytes.map_err(|error| Error::invalid("body", error))?.into());
        // A cookie here could only be the sign-in of whoever was led to send this.
        let headers = call.request.headers().iter().filter(|(name, _)| *name != header::COOKIE);
        let headers = headers.map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()));
        Ok(Self { headers: headers.collect(), body: body.map_err(|_| Error::invalid("body", "must be UTF-8"))? })
    }

    fn describe(operation: &mut Operation) {
        operation.fields["requestBody"] = json!({ "content": { "application/json": { "schema": {} } } });
    }
}

#[apply(view)]
struct PluginDelivery {
    delivery_id: Uuid,
    /// Always `success`.
    status: &'static str,
}

async fn get_plugin_ui(
    caller: Caller,
    InCompany(company): InCompany,
    path: PluginPath,
    Query(name): Query<UiFileName>,
) -> Result<UiFile> {
    let plugin = path.plugin(caller.db()).await?;
    settings::require_enabled(caller.db(), company, &plugin).await?;
    let content = package::ui_file(&caller.app, &plugin, name.file.as_deref().unwrap_or("index.js")).await?;
    Ok(UiFile { content, is_lasting: name.digest.as_ref() == Some(&plugin.release.digest) })
}

async fn get_plugin_data(
    caller: Caller,
    InCompany(company): InCompany,
    path: PluginPath,
    Body(call): Body<PluginCall>,
) -> Result<Json<PluginData>> {
    let plugin = path.plugin(caller.db()).await?;
    let data = requests::call_for(&caller.app, &plugin, company, "getData", call.message(company, &path.key)).await?;
    Ok(Json(PluginData { data }))
}

async fn perform_plugin_action(
    caller: Caller,
    InCompany(company): InCompany,
    path: PluginPath,
    Body(call): Body<PluginCall>,
) -> Result<Json<PluginData>> {
    let (plugin, mut message) = (path.plugin(caller.db()).await?, call.message(company, &path.key));
    message["actorContext"] =
        json!({ "type": "user", "userId": caller.user()?, "agentId": null, "runId": null, "companyId": company });
    note(&caller, company, &plugin, Action::PluginActionPerformed, &path.key).await?;
    Ok(Json(PluginData { data: requests::call_for(&caller.app, &plugin, company, "performAction", message).await? }))
}

/// What the plugin then does is in its own name, so this says who asked. It leaves out the parameters.
async fn note(caller: &Caller, company: CompanyId, plugin: &plugin::Model, action: Action, key: &str) -> Result<()> {
    let (plugin, details) = (plugin.clone(), json!({ "pluginKey": plugin.key, "key": format!("{key:.200}") }));
    caller
        .write(company, async move |tx| {
            settings::require_enabled(tx, company, &plugin).await?;
            tx.record(action, &plugin, details)
        })
        .await
}

async fn follow_plugin_streams(visitor: Visitor, InCompany(company): InCompany) -> Result<Events> {
    let (app, request) = (visitor.site.app.clone(), visitor.request);
    let mut messages = app.store.feed.subscribe_to_streams(company);
    let events = async_stream::try_stream! {
        yield Event::Comment("connected".into());
        let mut checked = Instant::now();
        while let Some(news) = app.stopping.run_until_cancelled(timeout_at(Instant::now() + KEEP_ALIVE, messages.recv())).await {
            if checked.elapsed() > TRUST {
                listener(&app, &request, company).await?;
                checked = Instant::now();
            }
            match news {
                Ok(Ok(message)) => yield Data::new(&*message).into(),
                Ok(Err(RecvError::Closed)) => break,
                Ok(Err(RecvError::Lagged(_))) | Err(_) => yield Event::Comment("idle".into()),
            }
        }
    };
    Ok(Events(events.boxed_local()))
}

async fn list_plugin_tools(caller: Caller, InCompany(company): InCompany) -> Result<Vec<PluginTool>> {
    host::enabled_in(&caller.app, company).await.map(offers::tools)
}

async fn execute_plugin_tool(
    caller: Caller,
    InCompany(company): InCompany,
    Body(call): Body<PluginToolCall>,
) -> Result<Json<PluginToolResult>> {
    let (db, missing) = (caller.db(), || Error::not_found("tool", &*call.tool));
    let (key, name) = call.tool.split_once(':').ok_or_else(missing)?;
    let plugin =
        settings::plugins_of(db, company).await?.into_iter().find(|plugin| plugin.key == key).ok_or_else(missing)?;
    let tool = plugin.release.manifest.tools.iter().find(|tool| tool.name == name).ok_or_else(missing)?;
    let parameters = Value::Object(call.parameters.clone().unwrap_or_default());
    schema::check("parameters", &tool.parameters_schema, &parameters)?;
    let (agent, run) = (caller.actor.agent_id(), caller.actor.run_id());
    let issues = match run {
        Some(run) => runs::issues_of(db, &db.get(company, run).await?).await?,
        None => Vec::new(),
    };
    let project = issues.iter().find_map(|issue| issue.project_id);
    let context = json!({ "agentId": agent, "runId": run, "companyId": company, "projectId": project });
    note(&caller, company, &plugin, Action::PluginToolCalled, name).await?;
    let message = json!({ "toolName": name, "parameters": parameters, "runContext": context });
    let result = requests::call_for(&caller.app, &plugin, company, "executeTool", message).await?;
    Ok(Json(PluginToolResult { plugin_id: plugin.id, tool_name: name.to_owned(), result }))
}

async fn deliver_plugin_webhook(
    visitor: Visitor,
    path: PluginPath,
    request: WebhookRequest,
) -> Result<Json<PluginDelivery>> {
    let (app, delivery_id) = (&visitor.site.app, Uuid::now_v7());
    let plugin = path.plugin(app.db()).await?;
    if !plugin.release.manifest.webhooks.iter().any(|webhook| webhook.endpoint_key == path.key) {
        return Err(Error::not_found("webhook", &path.key));
    }
    let mut message = json!({ "endpointKey": path.key, "headers": request.headers, "rawBody": request.body, "requestId": delivery_id });
    if crate::http::body::require_modest(request.body.as_bytes()).is_ok()
        && let Ok(parsed) = serde_json::from_str(&request.body)
    {
        message["parsedBody"] = parsed;
    }
    match requests::call(app, &plugin, None, "handleWebhook", message).await {
        Ok(_) => Ok(Json(PluginDelivery { delivery_id, status: "success" })),
        // The sender may be anyone.
        Err(error) if error.kind == ErrorKind::BadGateway => {
            Err(Error { message: "The plugin did not take the delivery. Its log says why.".into(), ..error })
        }
        Err(error) => Err(error),
    }
}
