//! Replays recordings of three ACP agents through the ACP and Gemini CLI adapters.

use holdco_adapters::{FailureKind::*, Problem, Stream};
use serde_json::{Value, json};

use crate::rig::{Rig, SECRET, status};

tests![
    every_recording_gives_what_the_agent_reported,
    usage_updates_are_summed_and_win_over_the_reply,
    permission_is_given_once_or_refused,
    gemini_books_its_session_file_and_not_the_sum_too,
    a_loaded_history_is_not_told_again,
    an_agent_that_cannot_resume_starts_afresh,
    the_model_is_chosen_in_the_way_that_the_agent_offers,
    refusals_and_stop_reasons_become_failures,
    an_agent_that_wants_a_login_is_signed_out,
];

fn replaying(kind: &'static str, name: &str) -> Rig {
    Rig::fake(kind, "acp", &format!(r#"replay "$R/{name}.jsonl""#))
}

/// An agent that answers `initialize` with these abilities, and then says the rest.
fn agent(abilities: Value, rest: &[Value]) -> Rig {
    let greeting = answer(json!({"protocolVersion": 1, "agentCapabilities": abilities}));
    Rig::fake("hermes_local", "acp", "replay made.jsonl").printing(&[&[greeting], rest].concat())
}

fn answer(result: Value) -> Value {
    json!({"id": 0, "result": result})
}

fn refusal(code: i64, message: &str) -> Value {
    json!({"id": 0, "error": {"code": code, "message": message}})
}

fn words(text: &str) -> Value {
    notice(json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}))
}

fn notice(update: Value) -> Value {
    json!({"method": "session/update", "params": {"sessionId": "s", "update": update}})
}

fn opened() -> Value {
    answer(json!({"sessionId": "s"}))
}

fn end() -> Value {
    answer(json!({"stopReason": "end_turn"}))
}

async fn every_recording_gives_what_the_agent_reported() {
    // Gemini CLI leaves reasoning out of its total, and OpenCode reports only its last call.
    for (name, reported) in
        [("copilot", [3003, 1200, 600, 183]), ("gemini", [3003, 1200, 0, 153]), ("opencode", [1002, 400, 200, 62])]
    {
        let record = replaying("acp", name).finish().await;
        assert_eq!((record.tokens(), record.failure()), (reported, None), "{name}");
        assert_eq!(record.kinds(), "conversation text tool_call tool_result text tool_call tool_result text", "{name}");
        assert!(record.first("tool_call")["input"].to_string().contains("echo mock-tool-ran"), "{name}");
        assert!(record.first("tool_result")["output"].to_string().contains("mock-tool-ran"), "{name}");
        assert_eq!(record.log(Stream::Stdout), "", "{name} has a line that was not understood");
        assert_eq!(record.outcome.result.unwrap()["summary"], "Hello from the mock.");
    }
}

async fn usage_updates_are_summed_and_win_over_the_reply() {
    let call = |usage: Value| notice(json!({"sessionUpdate": "token_usage", "usage": usage}));
    let first = call(json!({"totalTokens": 120, "inputTokens": 100, "cachedReadTokens": 80, "outputTokens": 20}));
    let second = call(json!({"totalTokens": 37, "inputTokens": 30, "outputTokens": 7}));
    let usage = json!({"totalTokens": 9900, "inputTokens": 9000, "outputTokens": 900});
    let reply = answer(json!({"stopReason": "end_turn", "usage": usage}));
    for (lines, booked) in
        [(vec![opened(), first, second, reply.clone()], [50, 80, 0, 27]), (vec![opened(), reply], [9000, 0, 0, 900])]
    {
        let record = agent(json!({}), &lines).finish().await;
        assert_eq!((record.tokens(), record.failure()), (booked, None));
    }
}

async fn permission_is_given_once_or_refused() {
    for (skips, option) in [(true, "proceed_once"), (false, "cancel")] {
        let rig = replaying("acp", "gemini").with("dangerouslySkipPermissions", skips);
        rig.finish().await;
        assert_eq!(rig.sent()[3]["result"]["outcome"], json!({"outcome": "selected", "optionId": option}));
    }
}

async fn gemini_books_its_session_file_and_not_the_sum_too() {
    let script = r#"mkdir -p .gemini/tmp/w/chats
        cp "$R/../gemini/session-file.jsonl" .gemini/tmp/w/chats/session-2027-01-02T16-29-b5d668b6.jsonl
        replay "$R/gemini.jsonl""#;
    assert_eq!(Rig::fake("gemini_local", "acp", script).finish().await.tokens(), [2001, 800, 0, 121]);
    assert_eq!(replaying("gemini_local", "gemini").finish().await.tokens(), [3003, 1200, 0, 153]);
}

async fn a_loaded_history_is_not_told_again() {
    let (start, rest) = SECRET.split_at(4);
    let lines = [words("Old."), answer(Value::Null), words(start), words(rest), end()];
    let rig = agent(json!({"loadSession": true}), &lines).resuming("s");
    let record = rig.finish().await;
    assert_eq!(rig.sent()[1]["method"], "session/load");
    assert_eq!((record.kinds().as_str(), &record.first("text")["text"]), ("conversation text", &json!("***")));
}

async fn an_agent_that_cannot_resume_starts_afresh() {
    let rig = agent(json!({}), &[opened(), end()]).resuming("old");
    let record = rig.finish().await;
    assert_eq!((record.failure(), record.conversations(), rig.calls()), (None, vec!["s"], vec!["acp".to_owned(); 2]));
}

async fn the_model_is_chosen_in_the_way_that_the_agent_offers() {
    let choice = json!({"id": "llm", "name": "Model", "category": "model", "type": "select", "currentValue": "a", "options": []});
    let with_options = answer(json!({"sessionId": "s", "configOptions": [choice]}));
    for (session, method) in [(with_options, "session/set_config_option"), (opened(), "session/set_model")] {
        let rig = agent(json!({}), &[session, refusal(-32602, "No such model")]).with("model", "b");
        rig.finish().await.assert_failed(Misconfigured, "No such model");
        assert_eq!(rig.sent()[2]["method"], method);
    }
}

async fn refusals_and_stop_reasons_become_failures() {
    for (last, kind) in [
        (refusal(-32000, "Sign in"), Authentication),
        (refusal(429, "Slow down"), RateLimit),
        (refusal(-32603, "Internal error"), Provider),
        (answer(json!({"stopReason": "max_turn_requests"})), TurnLimit),
        (answer(json!({"stopReason": "max_tokens"})), ConversationTooLarge),
        (answer(json!({"stopReason": 7})), Failed),
    ] {
        let rig = agent(json!({}), &[opened(), words("Your credit balance is too low."), last]);
        assert_eq!(rig.finish().await.failure(), Some(kind));
    }
}

async fn an_agent_that_wants_a_login_is_signed_out() {
    for (session, problem) in [(refusal(-32000, "Sign in"), Some(Problem::SignedOut)), (opened(), None)] {
        let rig = agent(json!({}), &[session]);
        assert_eq!(status("hermes_local", rig.run.config.clone()).await.problem, problem);
    }
}
