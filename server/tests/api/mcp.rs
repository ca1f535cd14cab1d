//! The MCP server, with the official TypeScript SDK as its client.

use crate::harness::*;

const CLIENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/mcp_client.mjs");
const TRANSPORTS: [&str; 2] = ["stdio holdco", "http $URL/mcp"];

/// Returns the `tools`, and the `results` of the calls.
pub async fn converse(acme: &Company, transport: &str, token: &str, calls: Value) -> Value {
    let variables = [("URL", acme.origin()), ("TOKEN", token.into()), ("CALLS", calls.to_string())];
    let shell = variables.iter().fold(acme.bare_shell(), |shell, (name, value)| shell.with(name, value));
    shell.json(&format!("HOLDCO_URL=$URL HOLDCO_TOKEN=$TOKEN node '{CLIENT}' {transport} \"$CALLS\"")).await
}

#[track_caller]
fn reply(result: &Value) -> Value {
    assert_eq!(result["isError"], false, "{result}");
    text(&result["content"][0]["text"]).parse().unwrap()
}

#[track_caller]
fn assert_refused(result: &Value, cause: &str) {
    assert_eq!(result["isError"], true, "{result}");
    assert_mentions(&result["content"][0]["text"], cause);
}

#[apply(on_both_databases)]
async fn an_agent_does_its_work_through_the_tools(acme: Company) {
    let (ann, sam) = (acme.puppet("Ann").await, acme.agent("Sam").await);
    for transport in TRANSPORTS {
        let (issue, spare) = (acme.assign(&ann).await, acme.issue(json!({ "status": "todo" })).await);
        let (run, name) = (ann.next_run().await, &issue["identifier"]);
        let calls = json!([
            ["get_inbox", {}],
            ["get_heartbeat_context", { "issueId": name }],
            ["create_issue", { "title": "Part", "parentId": name, "assigneeAgentId": "sam" }],
            ["list_issues", { "parentId": name }],
            ["put_document", { "issueId": name, "key": "plan", "body": "Steps" }],
            ["get_document", { "issueId": name, "key": "plan" }],
            ["add_comment", { "issueId": name, "body": "Begun" }],
            ["list_comments", { "issueId": name }],
            ["check_out_issue", { "issueId": spare["identifier"] }],
            ["update_issue", { "issueId": spare.id, "status": "done" }],
            ["request_approval", { "type": "request_board_approval", "payload": { "title": "Buy" }, "issueIds": [name] }],
            ["list_agents", {}],
            ["api_request", { "method": "get", "path": "/companies/{companyId}" }],
        ]);
        let seen = converse(&acme, transport, &run.env["PAPERCLIP_API_KEY"], calls).await;
        let replies: Vec<_> = items(&seen["results"]).iter().map(reply).collect();
        assert_has(&replies[0], json!([{ "identifier": name }]));
        assert_has(&replies[3], json!([{ "title": "Part", "assigneeAgentId": sam.id }]));
        assert_has(&replies[5], json!({ "body": "Steps" }));
        assert_has(&replies[8], json!({ "status": "in_progress", "assigneeAgentId": ann.id }));
        assert_has(&replies[12], json!({ "name": "Acme" }));
        assert_has(
            &acme.get(format!("{issue}/comments")).await,
            json!([{ "body": "Begun", "createdByRunId": run.id }]),
        );
        assert_has(&acme.get(&spare).await, json!({ "status": "done" }));

        assert_eq!(matching(&seen["tools"], json!({ "name": "approve" })), json!([]));
        let update = only(&seen["tools"], json!({ "name": "update_issue" }));
        assert_has(&update["inputSchema"], json!({ "required": ["issueId"] }));
        assert_mentions(&update["inputSchema"]["properties"]["status"]["enum"], "in_review");
        run.finish().await;
    }
}

#[apply(on_both_databases)]
async fn the_board_has_more_tools_and_names_its_company(acme: Company) {
    let beta = acme.world.company("Beta").await;
    let sam = beta.agent("Sam").await;
    for _ in 0..2 {
        beta.issue(json!({})).await;
    }
    for transport in TRANSPORTS {
        let calls = json!([
            ["list_attention", {}],
            ["pause_agent", { "agentId": "Sam", "companyId": "Beta" }],
            ["resume_agent", { "agentId": sam.id }],
            ["list_issues", { "companyId": beta.id, "limit": 1 }],
        ]);
        let seen = converse(&acme, transport, BOARD_TOKEN, calls).await;
        assert_refused(&seen["results"][0], "Choose from: Acme, Beta.");
        assert_has(&reply(&seen["results"][1]), json!({ "id": sam.id, "status": "paused" }));
        assert_has(&reply(&seen["results"][2]), json!({ "status": "idle" }));
        assert_mentions(&seen["results"][3]["content"][1]["text"], "cursor=");
        only(&seen["tools"], json!({ "name": "approve", "annotations": { "readOnlyHint": false } }));
        assert_eq!(matching(&seen["tools"], json!({ "name": "get_inbox" })), json!([]));
        assert!(!seen["tools"].to_string().contains("$ref"));
    }
}

#[apply(on_both_databases)]
async fn a_failure_is_a_tool_error_that_says_what_to_do(acme: Company) {
    let (ann, issue) = (acme.agent("Ann").await, acme.issue(json!({})).await);
    let key = acme.post(format!("{ann}/keys"), json!({ "name": "Test" })).await;
    let cases = [
        ("add_comment", json!({ "issueId": issue.id }), "body"),
        ("add_comment", json!({ "body": "Hi" }), "issueId is required"),
        ("add_comment", json!({ "issueId": issue.id, "body": "Hi", "text": "Hi" }), "Correct the arguments"),
        ("create_issue", json!({ "title": "Part", "assigneeAgentId": "Nobody" }), "Choose from: Ann."),
        ("get_document", json!({ "issueId": issue.id, "key": ".." }), "names nothing"),
        ("pause_agent", json!({ "agentId": ann.id }), "Board access required"),
        ("no_such_tool", json!({}), "api_request"),
        ("api_request", json!({ "method": "GET", "path": "/../mcp" }), "not a path below /api"),
        ("api_request", json!({ "method": "GET", "path": "/companies/{companyId}/events" }), "not the JSON"),
    ];
    for transport in TRANSPORTS {
        let calls = cases.iter().map(|(tool, input, _)| json!([tool, input])).collect();
        let seen = converse(&acme, transport, text(&key["token"]), calls).await;
        for (index, (.., cause)) in cases.iter().enumerate() {
            assert_refused(&seen["results"][index], cause);
        }
    }
    assert_eq!(acme.get(format!("{issue}/comments")).await, json!([]));
}

#[apply(on_both_databases)]
async fn over_http_every_request_needs_a_bearer_token(acme: Company) {
    let http = holdco_adapters::http_client().no_proxy().pool_max_idle_per_host(0).build().unwrap();
    let list = || {
        let request =
            http.post(format!("{}/mcp", acme.origin())).header("accept", "application/json, text/event-stream");
        request.json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }))
    };
    Reply::to(list()).await.expect(401);
    Reply::to(list().bearer_auth("wrong")).await.expect(401);
    Reply::to(list().bearer_auth(BOARD_TOKEN).header("origin", "https://other.example")).await.expect(403);
    assert_mentions(&Reply::to(list().bearer_auth(BOARD_TOKEN)).await.expect(200), "list_issues");
}
