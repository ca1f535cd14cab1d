use holdco_entities::RunStatus;

use super::prelude::*;
use crate::client::cli::{
    follow::follow,
    view::{one_line, rows},
};

const ROW: Columns =
    &["id", "status", "agent=agentName", "issue=issueIdentifier", "at=createdAt", "cost=usageJson.costMicros"];
const WHOLE: Columns = &[
    "id",
    "status",
    "agent=agentName",
    "issue=issueIdentifier",
    "causes=causes.reason",
    "waiting=waitingFor.message",
    "started=startedAt",
    "finished=finishedAt",
    "cost=usageJson.costMicros",
    "exit code=exitCode",
    "error",
];

pub fn commands() -> Vec<Command> {
    let runs = [
        list("list", "List runs, newest first", "/companies/{companyId}/heartbeat-runs")
            .args([
                option("agent", "Of this agent").field("agentId").names(&AGENT),
                option("issue", "On this issue").field("issueId").names(&ISSUE),
                option("status", "With one of these statuses").one_of::<RunStatus>().many(),
            ])
            .shows(ROW),
        get("get", "Show a run", "/heartbeat-runs/{runId}").on(&RUN).shows(WHOLE),
        get("logs", "Print a run's transcript", "/heartbeat-runs/{runId}")
            .on(&RUN)
            .args([switch("follow", "Go on until the run ends").local()])
            .run(logs),
        post("cancel", "Stop a run, or drop a wake", "/heartbeat-runs/{runId}/cancel").on(&RUN).shows(WHOLE),
        post("retry", "Run an ended run again", "/heartbeat-runs/{runId}/retry").on(&RUN).shows(WHOLE),
    ];
    vec![group("run", "Agents' runs and their output", runs)]
}

async fn logs(call: Call) -> Result<()> {
    let (api, path, mut printed) = (call.api()?, call.request().await?.path, 0);
    let mut look = async || {
        // Read first, so that all that an ended run wrote is printed.
        let run = api.get(&path).await?;
        loop {
            let events = api.get(&format!("{path}/events?afterSeq={printed}&limit=1000")).await?;
            let Some(last) = rows(&events).last().and_then(|event| event["seq"].as_u64()) else { break };
            let show = |event: &Value| if call.common.json { format!("{event}\n") } else { entry(&event["payload"]) };
            terminal::write(&rows(&events).iter().map(show).collect::<String>())?;
            printed = last;
        }
        let has_ended = !run["finishedAt"].is_null();
        if has_ended && call.has("follow") {
            terminal::note(format!("The run ended: {}. {}", plain(&run["status"]), plain(&run["error"])).trim_end());
        }
        Ok(has_ended)
    };
    if call.has("follow") { follow(call.session()?, look).await } else { look().await.map(drop) }
}

fn entry(message: &Value) -> String {
    let field = |name: &str| plain(&message[name]);
    match field("type").as_str() {
        "log" => field("chunk"),
        "text" => field("text") + "\n",
        kind @ ("thinking" | "status" | "error") => format!("[{kind}] {}\n", field("text")),
        "tool_call" => format!("> {} {}\n", one_line(&field("name")), message["input"]),
        "tool_result" => field("output").lines().map(|line| format!("  {line}\n")).collect(),
        _ => String::new(),
    }
}
