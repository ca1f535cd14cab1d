//! A webhook: one signed request, finished by its reply or by a later callback.

mod reply;

use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use hmac::{Hmac, KeyInit, Mac};
use reqwest::{
    Method, RequestBuilder,
    header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue},
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use sha2::Sha256;

use self::reply::Reply;
use super::Runtime;
use crate::{
    Adapter, Failure, Invocation, Message, Outcome, Output, Status, Supervisor, outbound,
    settings::{self, Kind, Setting, Settings},
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "http",
    label: "Webhook",
    description: "Sends a signed request with a run token to a URL. The reply, or a later callback, ends the run.",
    is_local: false,
    adapter: &Http,
    settings: SETTINGS,
};

const SETTINGS: Settings = Settings(&[
    Setting {
        name: "url",
        title: "URL",
        description: "Where the request goes. Redirects are not followed.",
        kind: Kind::Url { check: |url| outbound::parse(url).map(drop) },
    },
    Setting {
        name: "method",
        title: "Method",
        description: "The request's HTTP method.",
        kind: Kind::Choice { options: &["POST", "PUT", "PATCH"], default: Some("POST") },
    },
    Setting {
        name: "headers",
        title: "Headers",
        description: "Added to the request. A value is text or a reference to a secret.",
        kind: settings::HEADER_BINDINGS,
    },
    Setting {
        name: "payloadTemplate",
        title: "Extra fields",
        description: "Added to the request's JSON body.",
        kind: Kind::Object,
    },
    settings::TIMEOUT,
    Setting {
        name: "timeoutMs",
        title: "Time limit (milliseconds)",
        description: "Paperclip's form of the time limit. Above 0, it replaces the one in seconds.",
        kind: Kind::Integer { max: settings::MAX_TIMEOUT_SEC * 1000, default: None },
    },
    Setting { description: "Accepted as for every runtime, but not sent to a webhook.", ..settings::ENV },
]);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    url: String,
    method: String,
    headers: Map<String, Value>,
    payload_template: Map<String, Value>,
    timeout_sec: u64,
    timeout_ms: Option<u64>,
}

struct Http;

#[async_trait]
impl Adapter for Http {
    async fn invoke(&self, run: &Invocation, output: &Output) -> Outcome {
        output.conclude(call(run, output).await)
    }

    async fn status(&self, config: &Value, _: &Supervisor) -> Status {
        let valid = |_: Config| Status::usable("The URL is valid. No request was sent.".into());
        SETTINGS.read(config).map_or_else(Status::from, valid)
    }
}

async fn call(run: &Invocation, output: &Output) -> Result<Outcome, Failure> {
    let config: Config = SETTINGS.read(&run.config)?;
    let request = config.request(run)?;
    let mut interruption = std::pin::pin!(run.interruption(config.time_limit()));
    let reply = tokio::select! {
        biased;
        failure = &mut interruption => return Err(failure),
        reply = Reply::fetch(request) => reply.map_err(outbound::failure)?,
    };
    reply.report(output).await?;
    if !reply.is_still_running() {
        return Ok(reply.outcome());
    }
    output.send(Message::Status { text: "Waiting for the webhook's callback.".into() }).await;
    Err(interruption.await)
}

impl Config {
    fn time_limit(&self) -> Duration {
        let millis = self.timeout_ms.filter(|&millis| millis > 0);
        millis.map_or_else(|| settings::time_limit(self.timeout_sec), Duration::from_millis)
    }

    fn request(&self, run: &Invocation) -> Result<RequestBuilder, Failure> {
        let url = outbound::parse(&self.url).map_err(Failure::misconfigured)?;
        let method = self.method.parse::<Method>().map_err(|error| Failure::misconfigured(error.to_string()))?;
        let body = self.body(run).to_string();
        let timestamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let mut headers = header_map(&self.headers)?;
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert("x-paperclip-timestamp", timestamp.into());
        headers.insert("x-paperclip-signature", signature(&run.signing_secret, timestamp, &body));
        Ok(outbound::client_for(&url)?.request(method, url).headers(headers).body(body))
    }

    fn body(&self, run: &Invocation) -> Value {
        let mut body = Value::from(self.payload_template.clone());
        body["agentId"] = json!(run.agent_id);
        body["companyId"] = json!(run.company_id);
        body["runId"] = json!(run.run_id);
        body["context"] = json!(run.context);
        body["prompt"] = json!(run.as_one_text());
        body["apiUrl"] = json!(run.api_url);
        body["token"] = json!(run.token);
        body["callbackUrl"] = json!(format!("{}/api/heartbeat-runs/{}/finish", run.api_url, run.run_id));
        body
    }
}

pub(super) fn header_map(headers: &Map<String, Value>) -> Result<HeaderMap, Failure> {
    headers.iter().map(header).collect()
}

fn header((name, value): (&String, &Value)) -> Result<(HeaderName, HeaderValue), Failure> {
    let value = value.as_str().and_then(|text| text.trim().parse().ok());
    name.parse().ok().zip(value).ok_or_else(|| Failure::misconfigured(format!("headers.{name} is not a valid header.")))
}

fn signature(secret: &str, timestamp: u64, body: &str) -> HeaderValue {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length");
    let digest = mac.chain_update(format!("{timestamp}.")).chain_update(body).finalize().into_bytes();
    format!("sha256={}", hex::encode(digest)).parse().expect("hex digits are valid in a header")
}
