//! The scenarios that only some CLIs are put through.

use super::common::{CLOSE_THE_ISSUE, closes, ending, reopen};
use crate::harness::*;

pub async fn a_subagent_is_booked_once(acme: Company, model: MockModel, cli: AgentCli) {
    let (tool, input) = match cli {
        AgentCli::Claude => ("Agent", json!({ "description": "Look", "run_in_background": false })),
        AgentCli::Gemini => ("invoke_agent", json!({ "agent_name": "generalist" })),
        AgentCli::OpenCode => ("task", json!({ "description": "Look", "subagent_type": "general" })),
        _ => ("task", json!({ "name": "look", "description": "Look", "agent_type": "general-purpose" })),
    };
    let input = merged(input, json!({ "prompt": "Look around." })).to_string();
    model.script(json!({ "script": "tool,text", "tool_name": tool, "tool_args": input, "grow": 7 })).await;
    let agent = acme.create("agents", model.agent(cli, "Ann")).await;
    let (run, transcript) = ending(&acme, &acme.wake(&agent).await).await;
    assert!(model.requests().len() > 2, "no subagent ran: {transcript}");
    assert_has(&run, json!({ "status": "succeeded", "usageJson": model.tokens().await }));
}

/// With no key for Holdco to hold, as on a subscription.
pub async fn a_margin_stops_an_endless_loop_that_the_gateway_does_not_carry(
    acme: Company,
    model: MockModel,
    cli: AgentCli,
) {
    // Each call costs 30 cents.
    let input = if cli == AgentCli::Codex { 60_000 } else { 100_000 };
    let usage = json!({ "input": input, "cache_read": 0, "cache_write": 0, "output": 0, "reasoning": 0 });
    model.script(merged(json!({ "script": "tool", "command": "sleep 0.3" }), usage)).await;
    let mut fields = merged(model.agent(cli, "Ann"), json!({ "budgetMonthlyCents": 250 }));
    let config = &mut fields["adapterConfig"];
    config["env"].as_object_mut().unwrap().retain(|name, _| !name.ends_with("_API_KEY"));
    if cli == AgentCli::Codex {
        config["extraArgs"][3] =
            format!("model_providers.mock={{ name = 'mock', base_url = '{}/v1' }}", model.url).into();
    } else {
        config["env"]["CLAUDE_CODE_OAUTH_TOKEN"] = "a-dummy-login".into();
    }
    let agent = acme.create("agents", fields).await;
    assert_has(&acme.get(format!("{agent}/budget-guarantee")).await, json!({ "kind": "margin" }));
    let issue = acme.assign(&agent).await;

    let run = acme.until_ended(&acme.latest_run(&agent).await).await;
    assert_has(&run, json!({ "status": "cancelled", "errorCode": "budget_exceeded" }));
    assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "budget" } }));
    assert!((7..=8).contains(&model.requests().len()), "{}", model.ledger().await);
}

pub async fn a_silent_model_meets_the_inactivity_limit(acme: Company, model: MockModel, cli: AgentCli) {
    model.script(json!({ "script": "stall" })).await;
    let mut fields = model.agent(cli, "Ann");
    fields["adapterConfig"]["inactivitySec"] = json!(3);
    let run = acme.until_ended(&acme.wake(&acme.create("agents", fields).await).await).await;
    assert_has(&run, json!({ "status": "timed_out", "errorCode": "inactive" }));
}

pub async fn works_with_an_openai_compatible_server(acme: Company, model: MockModel, cli: AgentCli) {
    model.script(json!({ "script": "tool,text", "command": CLOSE_THE_ISSUE })).await;
    let mut fields = model.agent(cli, "Ann");
    fields["adapterConfig"]["model"] = json!("qwen3-coder");
    fields["adapterConfig"]["env"] =
        json!({ "COPILOT_PROVIDER_BASE_URL": format!("{}/v1", model.url), "COPILOT_OFFLINE": "true" });
    let agent = acme.create("agents", fields).await;
    closes(&acme, &model, &agent, &acme.assign(&agent).await).await;
    assert_has(&model.ledger().await["calls"][0], json!({ "dialect": "chat", "model": "qwen3-coder" }));
}

pub async fn works_and_resumes_as_any_acp_agent(acme: Company, model: MockModel, cli: AgentCli) {
    model.script(json!({ "script": "tool,text,tool,text", "command": CLOSE_THE_ISSUE })).await;
    let mut fields = merged(model.agent(cli, "Ann"), json!({ "adapterType": "acp" }));
    fields["adapterConfig"]["extraArgs"] = json!(["acp"]);
    let agent = acme.create("agents", fields).await;
    let issue = acme.assign(&agent).await;
    for is_resumed in [false, true] {
        if is_resumed {
            reopen(&acme, &issue, "The door too, please.").await;
        }
        let (run, transcript) = ending(&acme, &acme.latest_run(&agent).await).await;
        assert_has(&run, json!({ "status": "succeeded", "usageJson": { "inputTokens": 1000 } }));
        assert_mentions(&only(&transcript, json!({ "eventType": "tool_result" })), "Closed with the run token.");
    }
    let last = model.requests().pop().unwrap();
    assert_mentions(&last["messages"], "Hello from the mock.");
    assert_has(&last, json!({ "model": "claude-sonnet-4-6" }));
    only(&last["tools"], json!({ "name": cli.mcp_tool("update_issue") }));
}

pub async fn builds_and_commits_as_on_the_oldest_kernel(acme: Company, model: MockModel, cli: AgentCli) {
    acme.world.restart_with(holdco::settings::Options { landlock_abi: Some(1), ..Default::default() }).await;
    builds_and_commits_in_the_sandbox(acme, model, cli).await;
}

pub async fn builds_and_commits_in_the_sandbox(acme: Company, model: MockModel, cli: AgentCli) {
    let project = tempfile::tempdir().unwrap();
    std::fs::write(project.path().join("answer.c"), "int main(void) { return 42; }\n").unwrap();
    let command = format!(
        "! touch ~/.profile && git init -q && cc -o answer answer.c && git add . && \
         git -c user.name=Ann -c user.email=ann@localhost commit -qm 'Add the answer' && {CLOSE_THE_ISSUE}"
    );
    model.script(json!({ "script": "tool,text", "tool_name": "", "command": command })).await;
    let mut config = json!({ "cwd": project.path() });
    if cli == AgentCli::Codex {
        config["dangerouslyBypassApprovalsAndSandbox"] = false.into();
    }
    let agent = acme.create("agents", merged(model.agent(cli, "Ann"), json!({ "adapterConfig": config }))).await;
    closes(&acme, &model, &agent, &acme.assign(&agent).await).await;

    let mut check = std::process::Command::new("sh");
    check.args(["-c", "git cat-file -e HEAD:answer && ./answer"]).current_dir(&project);
    assert_eq!(check.status().unwrap().code(), Some(42));
}
