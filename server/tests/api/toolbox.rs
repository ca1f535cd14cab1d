//! The real Claude Code with what it is handed: the MCP tools, the command, its instructions and its skills.

use std::fs;

use crate::{harness::*, mcp::converse};

const MOST_TOKENS: usize = 2000;
/// A little under the 3.6 that GPT-2's tokenizer makes of this text, which is English and JSON.
const BYTES_PER_TOKEN: f64 = 3.5;

/// Has Claude Code take one step and end its turn. Returns what the model was first sent.
async fn finishes_an_issue(acme: &Company, model: &MockModel, step: impl Fn(&str) -> Value) -> Value {
    let issue = acme.issue(json!({ "title": "Paint the shed" })).await;
    model.script(merged(json!({ "script": "tool,text" }), step(text(&issue["identifier"])))).await;
    let claude =
        acme.create("agents", merged(model.claude_code("Claude"), json!({ "instructions": "Use green." }))).await;
    acme.patch(&issue, json!({ "assigneeAgentId": claude.id, "status": "todo" })).await;

    let run = acme.until_ended(&acme.latest_run(&claude).await).await;
    let transcript = acme.get(format!("/heartbeat-runs/{}/events", text(&run["id"]))).await;
    assert_has(&only(&transcript, json!({ "eventType": "tool_result" })), json!({ "payload": { "isError": false } }));
    assert_has(&run, json!({ "status": "succeeded" }));
    assert_has(&acme.get(&issue).await, json!({ "status": "done" }));
    assert_has(
        &acme.get(format!("{issue}/comments")).await,
        json!([{ "body": "Painted.", "createdByRunId": run["id"] }]),
    );

    let request = model.requests().remove(0);
    assert_mentions(&request["system"], "Use green.");
    assert_mentions(&request["system"], "holdco issue update");
    assert_mentions(&request, "holdco-heartbeat: How to take, report on");
    assert_mentions(&request["messages"], "Paint the shed");
    request
}

#[apply(with_agent_clis)]
async fn claude_code_finishes_an_issue_through_the_mcp_tools(acme: Company, model: MockModel) {
    let step = |issue: &str| {
        let input = json!({ "issueId": issue, "status": "done", "comment": "Painted." });
        json!({ "tool_name": "mcp__holdco__update_issue", "tool_args": input.to_string() })
    };
    let request = finishes_an_issue(&acme, &model, step).await;
    only(&request["tools"], json!({ "name": "mcp__holdco__update_issue" }));
}

#[apply(with_agent_clis)]
async fn claude_code_finishes_an_issue_through_the_command(acme: Company, model: MockModel) {
    let step =
        |issue: &str| json!({ "command": format!("holdco issue update {issue} --status done --comment Painted.") });
    finishes_an_issue(&acme, &model, step).await;
}

/// The instructions, the list of skills, the prompt and the tools. A CEO has the most.
#[apply(on_both_databases)]
async fn what_every_run_loads_stays_small(acme: Company) {
    let chief = acme.puppet_with("Chief", json!({ "role": "ceo" })).await;
    acme.assign(&chief).await;
    let run = chief.next_run().await;
    run.shell("cat > draft; mv draft prompt");
    let mut loaded = eventually("the prompt", async || fs::read_to_string(run.folder.join("prompt"))).await;
    assert_shows(&loaded, &["You lead this company", "holdco-heartbeat"]);
    let seen = converse(&acme, "stdio holdco", &run.env["PAPERCLIP_API_KEY"], json!([])).await;
    for tool in items(&seen["tools"]) {
        loaded += &format!("\nmcp__holdco__{} {} {}", text(&tool["name"]), tool["description"], tool["inputSchema"]);
    }
    let tokens = (loaded.len() as f64 / BYTES_PER_TOKEN) as usize;
    assert!(tokens < MOST_TOKENS, "about {tokens} tokens:\n{loaded}");
}
