//! The metering gateway, called as a run's program would call it. Every upstream is a mock on loopback.

mod carrying;
mod ceiling;
mod limits;
mod pricing;

use crate::harness::*;

const KEY: &str = "the-real-key-of-the-provider";
const SONNET: &str = "claude-sonnet-4-6";

/// The fields of an agent that has a key for each provider, all for the host at `url`.
fn with_keys(url: &str) -> Value {
    let env = json!({
        "ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": url,
        "OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": format!("{url}/v1"),
        "GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url,
    });
    json!({ "adapterConfig": { "env": env } })
}

/// A live run of a new agent, on an issue.
async fn start(acme: &Company, url: &str, more: Value) -> (Puppet, Record, LiveRun) {
    let name = format!("Agent {}", &uuid::Uuid::new_v4().to_string()[..8]);
    let agent = acme.puppet_with(&name, merged(with_keys(url), more)).await;
    let issue = acme.assign(&agent).await;
    let run = agent.next_run().await;
    (agent, issue, run)
}

/// A POST as the provider's SDK would make it from the run's environment. `path` tells which provider.
fn request(run: &LiveRun, path: &str) -> reqwest::RequestBuilder {
    let (url, header, key) = match path {
        _ if path.starts_with("/v1beta") => {
            ("GOOGLE_GEMINI_BASE_URL", "x-goog-api-key", run.env["GEMINI_API_KEY"].clone())
        }
        _ if path.starts_with("/v1") => ("ANTHROPIC_BASE_URL", "x-api-key", run.env["ANTHROPIC_API_KEY"].clone()),
        _ => ("OPENAI_BASE_URL", "authorization", format!("Bearer {}", run.env["OPENAI_API_KEY"])),
    };
    run.http().post(format!("{}{path}", run.env[url])).header(header, key)
}

async fn call(run: &LiveRun, path: &str, body: Value) -> Reply {
    Reply::to(request(run, path).json(&body)).await
}

/// With a tool, so that it takes a step of the mock's script.
fn message(max_tokens: i64) -> Value {
    json!({ "model": SONNET, "max_tokens": max_tokens, "messages": [], "tools": [{ "name": "bash" }] })
}

async fn ask(run: &LiveRun, max_tokens: i64) -> Reply {
    call(run, "/v1/messages", message(max_tokens)).await
}

/// Has the mock bill output alone, at 1.5 cents for each thousand tokens.
fn writing(output: i64) -> Value {
    json!({ "input": 0, "cache_read": 0, "cache_write": 0, "reasoning": 0, "output": output })
}

async fn set_budget(acme: &Company, scope: &str, id: &str, fields: Value) -> Value {
    acme.post(format!("{acme}/budgets/policies"), merged(json!({ "scopeType": scope, "scopeId": id }), fields)).await
}

async fn booked(acme: &Company) -> i64 {
    number(&acme.read("costs/summary").await["costMicros"])
}
