//! Replays recordings of Codex's app server through the adapter.

use std::time::{Duration, UNIX_EPOCH};

use holdco_adapters::{FailureKind::*, Message, Stream};
use serde_json::{Value, json};

use crate::rig::Rig;

tests![
    every_recording_gives_the_true_tokens_and_outcome,
    the_transcript_is_typed,
    an_unknown_thread_falls_back_once,
    a_key_signs_in_without_touching_the_saved_login,
    typed_errors_become_failures,
    a_spent_allowance_says_when_it_resets,
];

const THREAD: &str = "01a2d73d-15dd-7e63-8869-973e05fa0f4e";

fn replaying(name: &str) -> Rig {
    // Response 99 answers an interruption, which the adapter does not send.
    Rig::fake("codex_local", "codex", &format!(r#"grep -v '^{{"id":99,' "$R/{name}.jsonl" > edited; replay edited"#))
}

/// The `credit` recording, with another error and other allowances.
fn failing_with(error: Value, primary: Value) -> Rig {
    let edits = format!(r#"s/"usageLimitExceeded"/{error}/; s/"primary":null/"primary":{primary}/"#);
    Rig::fake("codex_local", "codex", &format!(r#"sed '{edits}' "$R/credit.jsonl" > edited; replay edited"#))
}

async fn every_recording_gives_the_true_tokens_and_outcome() {
    for (name, served, failure) in [
        ("tool", [2001, 800, 0, 121], None),
        ("resume", [2000, 400, 0, 60], None),
        ("subagent", [3003, 1200, 0, 183], None),
        ("credit", [1000, 400, 0, 60], Some(OutOfCredit)),
        ("interrupt", [3003, 1200, 0, 183], Some(Failed)),
    ] {
        let rig = if name == "resume" { replaying(name).resuming(THREAD) } else { replaying(name) };
        let record = rig.finish().await;
        assert_eq!((record.tokens(), record.failure()), (served, failure), "{name}");
        assert_eq!(record.log(Stream::Stdout), "", "{name} has a line that was not understood");
    }
}

async fn the_transcript_is_typed() {
    let record = replaying("tool").finish().await;
    assert_eq!(record.kinds(), "conversation thinking text tool_call tool_result thinking text");
    assert_eq!(record.conversations(), [THREAD]);
    assert_eq!(record.first("tool_result")["output"], "mock-tool-ran\n");
    assert_eq!(record.first("usage")["model"], "gpt-5.5");
    assert_eq!(record.outcome.result.unwrap()["summary"], "Hello from the mock.");
}

async fn an_unknown_thread_falls_back_once() {
    let script = r#"[ -e sent ] && replay "$R/tool.jsonl"; replay "$R/stale-session.jsonl""#;
    let rig = Rig::fake("codex_local", "codex", script).resuming("11111111-2222-4333-8444-555555555555");
    let record = rig.finish().await;
    assert_eq!((record.failure(), record.conversations(), rig.calls().len()), (None, vec![THREAD], 2));
}

async fn a_key_signs_in_without_touching_the_saved_login() {
    let script = r#"sed '1a {"id":0,"result":{"type":"apiKey"}}' "$R/tool.jsonl" > edited; replay edited"#;
    let mut rig = Rig::fake("codex_local", "codex", script);
    rig.run.env.insert("OPENAI_API_KEY".into(), "a-dummy-key".into());
    assert_eq!(rig.finish().await.failure(), None);
    assert_eq!(rig.calls(), [r#"app-server -c cli_auth_credentials_store="ephemeral""#]);
    assert_eq!(rig.sent()[2]["params"], json!({"type": "apiKey", "apiKey": "a-dummy-key"}));
}

async fn typed_errors_become_failures() {
    for (error, kind) in [
        (json!("unauthorized"), Authentication),
        (json!({"httpConnectionFailed": {"httpStatusCode": 401}}), Authentication),
        (json!({"responseTooManyFailedAttempts": {"httpStatusCode": 429}}), RateLimit),
        (json!({"responseStreamDisconnected": {"httpStatusCode": null}}), Provider),
        (json!("contextWindowExceeded"), ConversationTooLarge),
        (json!("aKindOfTomorrow"), Failed),
    ] {
        assert_eq!(failing_with(error.clone(), Value::Null).finish().await.failure(), Some(kind), "{error}");
    }
}

async fn a_spent_allowance_says_when_it_resets() {
    let day = Duration::from_secs(86_400);
    let window = json!({"usedPercent": 100, "resetsAt": (UNIX_EPOCH.elapsed().unwrap() + day).as_secs()});
    let record = failing_with(json!("usageLimitExceeded"), window).finish().await;
    assert!(record.messages.iter().any(|message| matches!(message, Message::Error { .. })));
    let failure = record.outcome.failure.unwrap();
    assert!(failure.kind == QuotaSpent && (day / 2..=day).contains(&failure.retry_after.unwrap()), "{failure:?}");
}
