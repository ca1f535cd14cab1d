//! One prompt to an ACP agent.

use std::sync::OnceLock;

use agent_client_protocol_schema::{
    ProtocolVersion,
    v1::{
        AGENT_METHOD_NAMES as METHODS, AgentCapabilities, ClientCapabilities, ClientSessionCapabilities, EnvVariable,
        ErrorCode, Implementation, InitializeRequest, InitializeResponse, LoadSessionRequest, LoadSessionResponse,
        McpServer, McpServerStdio, NewSessionRequest, NewSessionResponse, PromptRequest, ResumeSessionRequest,
        SessionConfigKind, SessionConfigOption, SessionConfigOptionCategory, SessionId, SetSessionConfigOptionRequest,
        StopReason, TokenUsageCapabilities, Usage,
    },
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::transcript::{Transcript, counts};
use crate::{
    Failure, FailureKind, Message, Output,
    cli::{Exit, Launch, Listener, Probe, Refusal, Rpc, RpcError},
    coding::{Config, Turn, Verdict},
    provider_error,
    tokens::Counts,
};

/// What the agent said of the prompt's cost, at its end.
#[derive(Default)]
pub(crate) struct Ended {
    pub model: Option<String>,
    pub tokens: Counts,
}

/// The reply to a prompt. Agents that send no `token_usage` updates put the turn's total here.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PromptResponse {
    stop_reason: StopReason,
    #[serde(default)]
    usage: Value,
}

/// Opens an empty session, which is the protocol's only way to ask.
pub(crate) async fn is_signed_out(probe: &Probe, args: &[&str], config: &Config) -> bool {
    let output = Output::new(Vec::new()).0;
    let ask = |streams| async {
        let mut rpc = Rpc::new(streams, &output, ());
        initialize(&mut rpc).await?;
        rpc.call::<Value>(METHODS.session_new, NewSessionRequest::new(probe.folder())).await
    };
    let args = [Launch::new(args.to_vec()).args, config.extra_args.clone()].concat();
    matches!(probe.serve(args, ask).await, Ok(Err(RpcError::Refused(refusal))) if wants_login(&refusal))
}

/// `model` is chosen through the protocol. `session_id` is set as soon as it is known.
pub(crate) async fn prompt(
    turn: &Turn<'_>,
    launch: Launch,
    model: Option<&str>,
    session_id: &OnceLock<String>,
) -> Result<(Exit, Verdict, Ended), Failure> {
    let talk = |streams| async move {
        let mut rpc = Rpc::new(streams, turn.output, Transcript::new(turn.config.dangerously_skip_permissions));
        let mut ended = Ended::default();
        let verdict = match converse(&mut rpc, turn, model, session_id, &mut ended).await {
            Ok(verdict) => verdict,
            Err(RpcError::Refused(refusal)) => Verdict::Failed(failure(&refusal, turn)),
            Err(error) => error.into(),
        };
        let mut transcript = rpc.finish().await;
        turn.output.send_all(Vec::from_iter(transcript.prose.finish())).await;
        ended.tokens = transcript.tokens.unwrap_or(ended.tokens);
        (verdict, ended)
    };
    turn.serve(launch, talk).await
}

async fn initialize<L: Listener>(rpc: &mut Rpc<'_, L>) -> Result<AgentCapabilities, RpcError> {
    let client = Implementation::new("holdco", env!("CARGO_PKG_VERSION"));
    let session = ClientSessionCapabilities::new().token_usage(TokenUsageCapabilities::new());
    let request = InitializeRequest::new(ProtocolVersion::V1)
        .client_info(client)
        .client_capabilities(ClientCapabilities::new().session(session));
    Ok(rpc.call::<InitializeResponse>(METHODS.initialize, request).await?.agent_capabilities)
}

async fn converse(
    rpc: &mut Rpc<'_, Transcript>,
    turn: &Turn<'_>,
    model: Option<&str>,
    session_id: &OnceLock<String>,
    ended: &mut Ended,
) -> Result<Verdict, RpcError> {
    let Some((id, options)) = open(rpc, turn).await? else { return Ok(Verdict::NotStarted) };
    turn.output.send(Message::Conversation { id: session_id.get_or_init(|| id.to_string()).clone() }).await;

    let choice = options.into_iter().find(|option| option.category == Some(SessionConfigOptionCategory::Model));
    ended.model = model.map(String::from).or_else(|| match &choice.as_ref()?.kind {
        SessionConfigKind::Select(select) => Some(select.current_value.to_string()),
        _ => None,
    });
    if let Some(model) = model {
        match choose_model(rpc, &id, choice, model).await {
            Err(RpcError::Refused(refusal)) => {
                let message = format!("The agent did not take the model {model}: {}", refusal.text());
                return Ok(Verdict::Failed(Failure::misconfigured(message)));
            }
            answer => answer?,
        };
    }

    rpc.listener.is_prompted = true;
    let request = PromptRequest::new(id, vec![turn.as_one_text().into()]);
    let response: PromptResponse = rpc.call(METHODS.session_prompt, request).await?;
    ended.tokens = Usage::deserialize(response.usage).map(counts).unwrap_or_default();
    turn.output.send_all(Vec::from_iter(rpc.listener.prose.finish())).await;
    let (kind, why) = match response.stop_reason {
        StopReason::EndTurn => return Ok(Verdict::done(&rpc.listener.prose.latest)),
        StopReason::MaxTokens => (FailureKind::ConversationTooLarge, "it reached its limit of tokens"),
        StopReason::MaxTurnRequests => (FailureKind::TurnLimit, "it reached its limit of turns"),
        StopReason::Refusal => (FailureKind::Failed, "the model refused to go on"),
        _ => (FailureKind::Failed, "its turn was cancelled"),
    };
    Ok(Verdict::Failed(Failure::new(kind, format!("The agent stopped, because {why}."))))
}

/// `None` if the agent cannot resume the session.
async fn open(
    rpc: &mut Rpc<'_, Transcript>,
    turn: &Turn<'_>,
) -> Result<Option<(SessionId, Vec<SessionConfigOption>)>, RpcError> {
    let abilities = initialize(rpc).await?;
    let (cwd, servers) = (turn.working_folder(), mcp_servers(turn));
    let Some(id) = turn.resume.map(|id| SessionId::from(id.to_owned())) else {
        let request = NewSessionRequest::new(cwd).mcp_servers(servers);
        let opened: NewSessionResponse = rpc.call(METHODS.session_new, request).await?;
        return Ok(Some((opened.session_id, opened.config_options.unwrap_or_default())));
    };
    // The two answers have the same form. Only loading repeats the history.
    let opened: Result<LoadSessionResponse, _> = if abilities.session_capabilities.resume.is_some() {
        rpc.call(METHODS.session_resume, ResumeSessionRequest::new(id.clone(), cwd).mcp_servers(servers)).await
    } else if abilities.load_session {
        rpc.call(METHODS.session_load, LoadSessionRequest::new(id.clone(), cwd).mcp_servers(servers)).await
    } else {
        return Ok(None);
    };
    match opened {
        Err(RpcError::Refused(refusal)) if !wants_login(&refusal) => Ok(None),
        opened => Ok(Some((id, opened?.config_options.unwrap_or_default()))),
    }
}

async fn choose_model(
    rpc: &mut Rpc<'_, Transcript>,
    id: &SessionId,
    choice: Option<SessionConfigOption>,
    model: &str,
) -> Result<Value, RpcError> {
    match choice {
        Some(choice) => {
            let request = SetSessionConfigOptionRequest::new(id.clone(), choice.id, model);
            rpc.call(METHODS.session_set_config_option, request).await
        }
        // The method that config options replaced, which Hermes and Kimi have.
        None => rpc.call("session/set_model", json!({ "sessionId": id, "modelId": model })).await,
    }
}

fn mcp_servers(turn: &Turn) -> Vec<McpServer> {
    let variable = |name: &String| Some(EnvVariable::new(name, turn.run.env.get(name)?));
    let describe = |server: &crate::McpServer| {
        let env = server.variables.iter().filter_map(variable).collect();
        McpServer::Stdio(McpServerStdio::new(&server.name, &server.command).args(server.args.clone()).env(env))
    };
    turn.run.toolbox.mcp_servers.iter().map(describe).collect()
}

fn wants_login(refusal: &Refusal) -> bool {
    refusal.code == i64::from(i32::from(ErrorCode::AuthRequired))
}

fn failure(refusal: &Refusal, turn: &Turn) -> Failure {
    if wants_login(refusal) {
        return Failure::new(FailureKind::Authentication, refusal.text());
    }
    // Gemini CLI gives the provider's HTTP status as the code.
    provider_error::classify(u16::try_from(refusal.code).ok(), &refusal.text(), turn.resume.is_some())
}
