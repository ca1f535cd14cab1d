//! An agent behind an OpenClaw gateway, over the gateway's WebSocket protocol.

mod gateway;
mod identity;
mod transcript;

use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::time::{Instant, timeout, timeout_at};
use uuid::Uuid;

use self::{
    gateway::{Frame, Gateway},
    transcript::Transcript,
};
use super::Runtime;
use crate::{
    Adapter, Failure, FailureKind, Invocation, Message, Outcome, Output, Status, Supervisor,
    settings::{self, Kind, Setting, Settings},
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "openclaw_gateway",
    label: "OpenClaw",
    description: "Gives the work to an agent behind an OpenClaw gateway, with a run token, and resumes its session.",
    is_local: false,
    adapter: &OpenClaw,
    settings: SETTINGS,
};

const SETTINGS: Settings = Settings(&[
    Setting {
        name: "url",
        title: "Gateway URL",
        description: "Starts with ws:// or wss://.",
        kind: Kind::Url { check: |url| gateway::parse(url).map(drop) },
    },
    Setting {
        name: "agentId",
        title: "OpenClaw agent",
        description: "The agent's id at the gateway.",
        kind: Kind::Text { default: Some("main"), examples: &[] },
    },
    Setting {
        name: "model",
        title: "Model",
        description: "A model, by the name that OpenClaw knows. Left blank, the agent keeps its own.",
        kind: Kind::TEXT,
    },
    Setting {
        description: "OPENCLAW_GATEWAY_TOKEN or OPENCLAW_GATEWAY_PASSWORD signs in. No other variable is sent.",
        ..settings::ENV
    },
    Setting {
        name: "headers",
        title: "Headers",
        description: "Added to the request that opens the connection. A value is text or a reference to a secret.",
        kind: settings::HEADER_BINDINGS,
    },
    Setting {
        name: "payloadTemplate",
        title: "Extra fields",
        description: "Added to the parameters of the gateway's `agent` request.",
        kind: Kind::Object,
    },
    Setting {
        name: "disableDeviceAuth",
        title: "Connect without a device identity",
        description: "Otherwise the agent is a device of its own, which the gateway may ask to have paired once.",
        kind: Kind::Flag { default: false },
    },
    settings::TIMEOUT,
    settings::INACTIVITY,
]);

/// How long the gateway gets to answer a greeting, and to end a run that was aborted.
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    url: String,
    agent_id: String,
    model: Option<String>,
    headers: Map<String, Value>,
    payload_template: Map<String, Value>,
    disable_device_auth: bool,
    timeout_sec: u64,
    inactivity_sec: u64,
}

struct OpenClaw;

#[async_trait]
impl Adapter for OpenClaw {
    async fn invoke(&self, run: &Invocation, output: &Output) -> Outcome {
        output.conclude(call(run, output).await)
    }

    async fn status(&self, config: &Value, _: &Supervisor) -> Status {
        let valid = |_: Config| Status::usable("The URL is valid. No connection was made.".into());
        SETTINGS.read(config).map_or_else(Status::from, valid)
    }
}

async fn call(run: &Invocation, output: &Output) -> Result<Outcome, Failure> {
    let config: Config = SETTINGS.read(&run.config)?;
    let mut interruption = std::pin::pin!(run.interruption(settings::time_limit(config.timeout_sec)));
    let no_answer = |_| Failure::new(FailureKind::Provider, "The gateway did not answer.");
    let mut gateway = tokio::select! {
        biased;
        failure = &mut interruption => return Err(failure),
        connected = timeout(PATIENCE, Gateway::connect(&config, run)) => connected.map_err(no_answer)??,
    };

    // The gateway makes a session for any key that it does not know, and refuses a key that names another agent.
    let prefix = format!("agent:{}:holdco:", config.agent_id);
    let resumed = run.conversation_id.clone().filter(|key| key.starts_with(&prefix));
    let mut transcript = Transcript::new(run.run_id.to_string(), resumed.is_some());
    let session = resumed.unwrap_or_else(|| format!("{prefix}{}", Uuid::new_v4()));
    output.send(Message::Conversation { id: session.clone() }).await;
    let request = gateway.request("agent", config.parameters(run, &session)).await?;

    let silence = settings::silence_limit(config.inactivity_sec);
    let mut last_heard = Instant::now();
    let why = loop {
        let frame = tokio::select! {
            failure = &mut interruption => break failure,
            frame = timeout(silence.saturating_sub(last_heard.elapsed()), gateway.next()) => frame,
        };
        let Ok(frame) = frame else { break Failure::inactive(silence) };
        let frame = frame?;
        if transcript.concerns(&frame, &request) {
            last_heard = Instant::now();
            if let Some(ending) = hear(frame, &mut transcript, output).await {
                return ending;
            }
        }
    };

    // The run is the gateway's, and would go on spending without this.
    gateway.request("chat.abort", json!({ "sessionKey": session, "runId": transcript.run_id })).await.ok();
    let deadline = Instant::now() + PATIENCE;
    while let Ok(Ok(frame)) = timeout_at(deadline, gateway.next()).await {
        if transcript.concerns(&frame, &request) && hear(frame, &mut transcript, output).await.is_some() {
            break;
        }
    }
    Err(why)
}

/// Returns the run's ending, once the frame is its last.
async fn hear(frame: Frame, transcript: &mut Transcript, output: &Output) -> Option<Result<Outcome, Failure>> {
    output.send_all(transcript.translate(frame)).await;
    transcript.ending.take()
}

impl Config {
    fn parameters(&self, run: &Invocation, session: &str) -> Value {
        // The gateway takes no variables for a run, so the agent is told them.
        let variables = run.env.iter().filter(|(name, _)| name.starts_with("PAPERCLIP_"));
        let variables: String = variables.map(|(name, value)| format!("\n{name}={value}")).collect();
        let mut parameters = Value::from(self.payload_template.clone());
        parameters["message"] = run.as_one_text_with("").into();
        parameters["extraSystemPrompt"] = format!("{}\n\n## This run's variables{variables}", run.instructions).into();
        parameters["agentId"] = self.agent_id.as_str().into();
        parameters["sessionKey"] = session.into();
        parameters["idempotencyKey"] = json!(run.run_id);
        parameters["timeout"] = settings::time_limit(self.timeout_sec).as_secs().into();
        if let Some(model) = &self.model {
            parameters["model"] = model.as_str().into();
        }
        parameters
    }
}
