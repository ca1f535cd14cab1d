//! The scenarios that every CLI passes.

use std::{collections::BTreeMap, fs};

use crate::harness::*;

pub const CLOSE_THE_ISSUE: &str = r#"command -v holdco && curl -sS -X PATCH "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID" \
    -H "Authorization: Bearer $PAPERCLIP_API_KEY" -H 'Content-Type: application/json' \
    -d '{"status": "done", "comment": "Closed with the run token."}'"#;

/// Waits for the agent's latest run, which must close the issue and book what the mock served. Returns its transcript.
pub async fn closes(acme: &Company, model: &MockModel, agent: &Record, issue: &Record) -> Value {
    let (run, transcript) = ending(acme, &acme.latest_run(agent).await).await;
    let expected = json!({ "status": "succeeded", "usageJson": model.tokens().await });
    assert!(has(&run, &expected), "wanted {expected} in {run}\n{transcript}");
    assert_eq!(acme.get(issue).await["status"], "done", "{transcript}");
    only(&acme.get(format!("{issue}/comments")).await, json!({ "createdByRunId": run["id"] }));
    transcript
}

/// The run and its transcript.
pub async fn ending(acme: &Company, run: &Record) -> (Value, Value) {
    (acme.until_ended(run).await, acme.get(format!("{run}/events")).await)
}

pub async fn reopen(acme: &Company, issue: &Record, body: &str) {
    acme.post(format!("{issue}/comments"), json!({ "body": body, "reopen": true })).await;
}

pub async fn works_resumes_and_falls_back_with_every_token_booked_once(acme: Company, model: MockModel, cli: AgentCli) {
    let by_shell = json!({ "script": "tool,text", "tool_name": "", "command": CLOSE_THE_ISSUE, "grow": 7 });
    model.script(merged(by_shell.clone(), json!({ "text": "One coat is on." }))).await;
    let agent = acme.create("agents", merged(model.agent(cli, "Ann"), json!({ "instructions": "Use green." }))).await;
    let issue = acme.issue(json!({ "title": "Paint the shed", "assigneeAgentId": agent.id })).await;
    let transcript = closes(&acme, &model, &agent, &issue).await;
    assert_mentions(&only(&transcript, json!({ "eventType": "tool_call" })), "curl");
    assert_mentions(&only(&transcript, json!({ "eventType": "tool_result" })), "Closed with the run token.");
    for part in ["Paint the shed", "Use green.", "How to take, report on"] {
        assert_mentions(&model.requests()[0], part);
    }
    assert_eq!(each(&acme.read("cost-events").await, "inputTokens"), json!([1007, 1000]));
    assert_has(&acme.read("costs/summary").await, merged(model.tokens().await, json!({ "unpricedMicros": 0 })));

    // A resumed conversation holds what the model said before, and has today's instructions.
    let input = json!({ "issueId": issue.id, "status": "done", "comment": "Closed over MCP." }).to_string();
    model.script(json!({ "tool_name": cli.mcp_tool("update_issue"), "tool_args": input, "text": "Done." })).await;
    acme.patch(&agent, json!({ "instructions": "Use blue." })).await;
    reopen(&acme, &issue, "The door too, please.").await;
    closes(&acme, &model, &agent, &issue).await;
    for part in ["One coat is on.", "The door too, please.", "Use blue."] {
        assert_mentions(&model.requests()[0], part);
    }

    cli.forget_conversations(&acme, &agent);
    model.script(by_shell).await;
    reopen(&acme, &issue, "And the roof.").await;
    assert_mentions(&closes(&acme, &model, &agent, &issue).await, "so a new one starts");
    assert!(!model.requests()[0].to_string().contains("One coat is on."));
    assert_eq!(each(&acme.runs(&agent).await, "status"), json!(["succeeded", "succeeded", "succeeded"]));
}

pub async fn a_wrong_key_is_an_authentication_failure(acme: Company, model: MockModel, cli: AgentCli) {
    fails(acme, model, cli, "401", "authentication").await;
}

pub async fn too_many_calls_are_a_rate_limit(acme: Company, model: MockModel, cli: AgentCli) {
    fails(acme, model, cli, "429", "rate_limit").await;
}

pub async fn an_empty_account_is_told_from_a_rate_limit(acme: Company, model: MockModel, cli: AgentCli) {
    // In Gemini's dialect, the mock reports a spent daily quota.
    fails(acme, model, cli, "tool,credit", if cli == AgentCli::Gemini { "quota_spent" } else { "out_of_credit" }).await;
}

async fn fails(acme: Company, model: MockModel, cli: AgentCli, script: &str, code: &str) {
    model.script(json!({ "script": script, "retry_after": 1 })).await;
    let agent = acme.create("agents", model.agent(cli, "Ann")).await;
    let run = acme.until_ended(&acme.wake(&agent).await).await;
    assert_has(&run, json!({ "status": "failed", "errorCode": code }));
    assert_has(&acme.read("costs/summary").await, model.tokens().await);
}

pub async fn a_conversation_that_cannot_go_on_is_reported_as_such(acme: Company, model: MockModel, cli: AgentCli) {
    let agent = acme.create("agents", model.agent(cli, "Ann")).await;
    for (script, code) in
        [("text", None), ("history", Some("conversation_poisoned")), ("overflow", Some("conversation_too_large"))]
    {
        model.script(json!({ "script": script })).await;
        assert_has(&acme.until_ended(&acme.wake(&agent).await).await, json!({ "errorCode": code }));
    }
}

pub async fn a_cancel_leaves_no_process(acme: Company, model: MockModel, cli: AgentCli) {
    let note = acme.world.folder().join("pid");
    let command = format!("(setsid sh -c 'trap \"\" TERM; echo $$ > {}; exec sleep 600' &); sleep 600", note.display());
    model.script(json!({ "script": "tool,text", "command": command })).await;
    let before = descendants();
    let agent = acme.create("agents", model.agent(cli, "Ann")).await;
    let run = acme.wake(&agent).await;
    let read_pid = async || fs::read_to_string(&note).unwrap_or_default().trim().parse::<u32>();
    let escaped = eventually("the tool to start", read_pid).await;
    let of_the_run: Vec<_> = descendants().into_iter().filter(|pid| !before.contains(pid)).collect();
    assert!(of_the_run.contains(&escaped) && of_the_run.len() >= 3, "{escaped} in {of_the_run:?}");

    acme.post(format!("{run}/cancel"), json!({})).await;
    assert_has(&acme.until_ended(&run).await, json!({ "status": "cancelled" }));
    let alive = parents();
    assert_eq!(of_the_run.iter().find(|pid| alive.contains_key(pid)), None);
    assert_has(&acme.read("costs/summary").await, model.tokens().await);
}

pub async fn its_version_and_login_are_detected(acme: Company, model: MockModel, cli: AgentCli) {
    let path = format!("/adapters/{}/test", cli.adapter());
    let signed_out = acme.post(&path, json!({ "adapterConfig": cli.signed_out() })).await;
    assert_has(&signed_out, json!({ "usable": false, "problem": "signed_out" }));
    let pinned = format!(r#"": "{}""#, text(&signed_out["version"]));
    assert!(include_str!("../../tools/package.json").contains(&pinned), "{signed_out}");

    let config = model.agent(cli, "Ann")["adapterConfig"].take();
    assert_has(&acme.post(&path, json!({ "adapterConfig": config })).await, json!({ "usable": true }));
    assert_eq!(model.ledger().await["calls"], json!([]));
}

/// The processes below this one, which is the server.
fn descendants() -> Vec<u32> {
    let parents = parents();
    let ancestors = |pid: &u32| std::iter::successors(parents.get(pid), |parent| parents.get(parent));
    parents.keys().copied().filter(|pid| ancestors(pid).any(|&ancestor| ancestor == std::process::id())).collect()
}

/// The parent of each live process.
fn parents() -> BTreeMap<u32, u32> {
    let read = |entry: fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        fields.next().filter(|state| *state != "Z")?;
        Some((pid, fields.next()?.parse().ok()?))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}
