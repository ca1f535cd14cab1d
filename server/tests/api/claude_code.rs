//! The real Claude Code at work, with a mock for its model.

use crate::harness::*;

const CLOSE_THE_ISSUE: &str = r#"curl -sS -X PATCH "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID" \
    -H "Authorization: Bearer $PAPERCLIP_API_KEY" -H 'Content-Type: application/json' \
    -d '{"status": "done", "comment": "Closed with the run token."}'"#;

#[apply(with_agent_clis)]
async fn claude_code_closes_its_issue_and_every_token_is_booked_once(acme: Company, model: MockModel) {
    model.script(json!({ "script": "tool,text,tool,text", "command": CLOSE_THE_ISSUE, "grow": 7 })).await;
    let claude = acme.create("agents", model.claude_code("Claude")).await;
    let issue = acme.issue(json!({ "title": "Paint the shed", "assigneeAgentId": claude.id })).await;

    let first = acme.until_ended(&acme.latest_run(&claude).await).await;
    assert_has(&first, json!({ "status": "succeeded", "usageJson": model.tokens().await }));
    assert_has(&acme.get(&issue).await, json!({ "status": "done" }));
    let comment = json!({ "authorAgentId": claude.id, "createdByRunId": first["id"] });
    assert_has(&acme.get(format!("{issue}/comments")).await, json!([comment]));
    assert_has(&acme.read("costs/summary").await, model.tokens().await);
    assert_mentions(&model.requests()[0]["messages"], "Paint the shed");
    let transcript = acme.get(format!("/heartbeat-runs/{}/events", text(&first["id"]))).await;
    assert_mentions(&only(&transcript, json!({ "eventType": "tool_call" })), "curl");
    assert_mentions(&only(&transcript, json!({ "eventType": "tool_result" })), "Closed with the run token.");

    acme.post(format!("{issue}/comments"), json!({ "body": "The door too, please.", "reopen": true })).await;
    let second = acme.until_ended(&acme.latest_run(&claude).await).await;
    assert_eq!(each(&acme.runs(&claude).await, "status"), json!(["succeeded", "succeeded"]), "{second}");
    assert_has(&acme.get(&issue).await, json!({ "status": "done" }));
    // Only a resumed conversation holds what the model said in the first run.
    let resumed = &model.requests()[2]["messages"];
    assert_mentions(resumed, "Hello from the mock.");
    assert_mentions(resumed, "The door too, please.");

    assert_has(&acme.read("costs/summary").await, model.tokens().await);
    assert_has(&acme.get(format!("{issue}/costs")).await["own"], model.tokens().await);
    assert_eq!(each(&acme.read("cost-events").await, "inputTokens"), json!([1021, 1014, 1007, 1000]));
    // 4,042 in at $3, 1,600 read at $0.30, 800 written at $3.75 and 282 out at $15, each for a million.
    assert_has(&acme.read("costs/summary").await, json!({ "costMicros": 19_836, "unpricedMicros": 0 }));
}

#[apply(with_agent_clis)]
async fn a_budget_stops_claude_code_in_an_endless_loop(acme: Company, model: MockModel) {
    // Each call costs 30 cents.
    let usage = json!({ "input": 100_000, "cache_read": 0, "cache_write": 0, "output": 10, "reasoning": 0 });
    model.script(merged(json!({ "script": "tool" }), usage)).await;
    let claude = acme.create("agents", merged(model.claude_code("Claude"), json!({ "budgetMonthlyCents": 50 }))).await;
    let issue = acme.assign(&claude).await;

    let run = acme.until_ended(&Record::new("heartbeat-runs", acme.runs(&claude).await[0].clone())).await;
    assert_has(&run, json!({ "status": "cancelled", "errorCode": "budget_exceeded" }));
    assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "budget" } }));
    assert_has(&acme.read("costs/summary").await, merged(model.tokens().await, json!({ "spendCents": 60 })));
}

#[apply(with_agent_clis)]
async fn a_provider_error_of_claude_code_is_no_success(acme: Company, model: MockModel) {
    model.script(json!({ "script": "credit" })).await;
    let claude = acme.create("agents", model.claude_code("Claude")).await;
    let issue = acme.assign(&claude).await;

    let run = acme.until_ended(&acme.latest_run(&claude).await).await;
    assert_has(&run, json!({ "status": "failed", "errorCode": "out_of_credit" }));
    assert_mentions(&run["error"], "will not be retried");
    assert_has(&acme.read("attention").await, json!([{ "kind": "issue_on_hold", "issueId": issue.id }]));
}
