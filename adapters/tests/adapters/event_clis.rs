//! The CLIs that print events: recordings of OpenCode, pi and Copilot CLI, and Cursor's documented format.

use holdco_adapters::{FailureKind::*, Stream};
use serde_json::json;

use crate::rig::Rig;

tests![
    every_recording_gives_the_true_tokens_and_outcome,
    the_transcript_is_typed,
    an_unknown_conversation_falls_back_once,
    a_run_that_breaks_off_is_no_success,
    the_agents_words_decide_nothing,
    a_refused_history_is_poisoned,
    opencode_books_subagents_from_its_database,
    opencode_does_not_resume_in_another_folder,
    cursor_follows_its_format,
    an_event_with_half_an_emoji_and_an_absurd_count_is_still_booked,
];

const UUID: &str = "11111111-2222-4333-8444-555555555555";
/// Each with the name of its recordings, and an id of its form.
const CLIS: [(&str, &str); 3] = [("opencode", "ses_0a"), ("pi", UUID), ("copilot", UUID)];

fn fake(cli: &str, script: &str) -> Rig {
    match cli {
        "opencode" => {
            Rig::fake("opencode_local", cli, &format!("[ $1 = db ] && {{ cat made.jsonl; exit; }}\n{script}"))
                .with("model", "anthropic/claude-sonnet-4-6")
                .printing(&[json!([])])
        }
        "pi" => Rig::fake("pi_local", cli, script),
        _ => Rig::fake("copilot_local", cli, &format!("S=.copilot/session-state/${{4#*=}}; mkdir -p $S\n{script}")),
    }
}

fn with_a_tool(cli: &str) -> String {
    let usage = if cli == "copilot" { r#"cat "$R/session-file.jsonl" >> $S/events.jsonl;"# } else { "" };
    format!(r#"{usage} cat "$R/tool.jsonl""#)
}

async fn every_recording_gives_the_true_tokens_and_outcome() {
    for (cli, id) in CLIS {
        let record = fake(cli, &with_a_tool(cli)).finish().await;
        assert_eq!((record.tokens(), record.failure()), ([2001, 800, 400, 121], None), "{cli}");
        assert_eq!(record.log(Stream::Stdout), "", "{cli} has a line that was not understood");

        let record = fake(cli, r#"cat "$R/resume.jsonl""#).resuming(id).finish().await;
        let served = if cli == "copilot" { [0; 4] } else { [2000, 400, 200, 60] };
        assert_eq!((record.tokens(), record.failure()), (served, None), "{cli}");

        for (name, kind) in [("auth-error", Authentication), ("rate-limit", RateLimit), ("credit", OutOfCredit)] {
            let exit_code = i32::from(cli != "pi");
            let record = fake(cli, &format!(r#"cat "$R/{name}.jsonl"; exit {exit_code}"#)).finish().await;
            assert_eq!((record.tokens(), record.failure()), ([0; 4], Some(kind)), "{cli} {name}");
            assert_eq!(record.log(Stream::Stdout), "", "{cli} {name} has a line that was not understood");
        }
    }
    // Copilot's session file has the earlier runs too.
    let rig = fake("copilot", &with_a_tool("copilot")).resuming(UUID);
    rig.finish().await;
    assert_eq!(rig.finish().await.tokens(), [2001, 800, 400, 121]);
}

async fn the_transcript_is_typed() {
    for (cli, _) in CLIS {
        let record = fake(cli, &with_a_tool(cli)).finish().await;
        let step = if cli == "copilot" { "text thinking" } else { "thinking text" };
        assert_eq!(record.kinds(), format!("conversation {step} tool_call tool_result {step}"), "{cli}");
        assert_eq!(record.first("tool_call")["input"]["command"], "echo mock-tool-ran", "{cli}");
        assert_eq!(record.first("tool_call")["id"], record.first("tool_result")["id"], "{cli}");
        assert_eq!(record.first("usage")["provider"], "anthropic", "{cli}");
        assert_eq!(record.outcome.result.unwrap()["summary"], "Hello from the mock.", "{cli}");
    }
}

async fn an_unknown_conversation_falls_back_once() {
    for (cli, id) in CLIS {
        let starts = |rig: &Rig| rig.calls().iter().filter(|call| !call.starts_with("db")).count();
        for (id, attempts) in [(id, 2), ("--not-an-id", 1)] {
            let rig = fake(cli, &format!(r#"case "$*" in *{id}*) exit 1;; esac; cat "$R/tool.jsonl""#)).resuming(id);
            let record = rig.finish().await;
            assert_eq!((record.failure(), starts(&rig), record.conversations().len()), (None, attempts, 1), "{cli}");
            assert_ne!(record.conversations(), [id]);
        }
        let rig = fake(cli, "exit 1").resuming(id);
        let record = rig.finish().await;
        assert_eq!((record.failure(), starts(&rig), record.conversations().len()), (Some(Failed), 2, 0), "{cli}");
    }
}

async fn a_run_that_breaks_off_is_no_success() {
    for (cli, _) in CLIS {
        let record = fake(cli, r#"sed '/mock-tool-ran/q' "$R/tool.jsonl""#).finish().await;
        record.assert_failed(Failed, "without a result");
    }
}

async fn the_agents_words_decide_nothing() {
    for (cli, _) in CLIS {
        let script = r#"sed 's/Hello from the mock./401 insufficient_quota/g' "$R/tool.jsonl""#;
        assert_eq!(fake(cli, script).finish().await.failure(), None, "{cli}");
        assert_eq!(fake(cli, &format!("{script}; exit 1")).finish().await.failure(), Some(Failed), "{cli}");
    }
}

async fn a_refused_history_is_poisoned() {
    for (cli, id) in CLIS {
        for (error, kind) in [("Bad signature", ConversationPoisoned), ("prompt is too long", ConversationTooLarge)] {
            let script = format!(r#"sed 's/Your credit balance is too low/{error}/g' "$R/credit.jsonl""#);
            assert_eq!(fake(cli, &script).resuming(id).finish().await.failure(), Some(kind), "{cli}");
        }
    }
}

async fn opencode_books_subagents_from_its_database() {
    let tokens = json!({"input": 1001, "output": 61, "reasoning": 0, "cache": {"read": 400, "write": 200}});
    let call = json!({"provider": "anthropic", "model": "claude-sonnet-4-6", "tokens": tokens.to_string()});
    let rig = fake("opencode", r#"cat "$R/subagent.jsonl""#).printing(&[json!([call])]);
    assert_eq!(rig.finish().await.tokens(), [3003, 1200, 600, 183]);
}

async fn opencode_does_not_resume_in_another_folder() {
    let rig = fake("opencode", r#"cat "$R/tool.jsonl""#).printing(&[json!([{"directory": "/"}])]).resuming("ses_0a");
    assert_eq!(rig.finish().await.failure(), None);
    assert!(rig.calls().iter().all(|call| !call.contains("--session")));
}

async fn cursor_follows_its_format() {
    let call = |subtype, call| json!({"type": "tool_call", "subtype": subtype, "call_id": "1", "tool_call": call});
    let usage = json!({"inputTokens": 10, "outputTokens": 4, "cacheReadTokens": 30, "cacheWriteTokens": 2});
    let script = r#"case "$*" in *--resume*) exit 1;; esac; cat > prompt; cat made.jsonl"#;
    let mut rig = Rig::fake("cursor", "", script).with("model", "gpt-5.5").resuming(UUID).printing(&[
        json!({"type": "system", "subtype": "init", "session_id": "new", "model": "GPT-5.5"}),
        json!({"type": "thinking", "subtype": "delta", "text": "Let me "}),
        json!({"type": "thinking", "subtype": "delta", "text": "think."}),
        call("started", json!({"shellToolCall": {"args": {"command": "ls"}}})),
        call("completed", json!({"shellToolCall": {"result": {"failure": {"exitCode": 2}}}})),
        json!({"type": "assistant", "message": {"role": "assistant", "content": [{"type": "text", "text": "Done."}]}}),
        json!({"type": "result", "subtype": "success", "is_error": false, "result": "Done.", "usage": usage}),
    ]);
    rig.run.instructions = "You are Ann.".into();
    let record = rig.finish().await;
    assert_eq!(record.kinds(), "status conversation thinking tool_call tool_result text");
    assert_eq!((record.failure(), record.tokens(), record.conversations()), (None, [10, 30, 2, 4], vec!["new"]));
    assert_eq!(record.first("tool_call")["name"], "shell");
    assert_eq!(record.first("tool_result")["isError"], true);
    assert_eq!(record.first("usage")["model"], "gpt-5.5");
    assert_eq!(std::fs::read_to_string(rig.home().join("prompt")).unwrap(), "You are Ann.\n\nDo the work.");

    let signed_out = Rig::fake("cursor", "", "echo 'Error: Authentication required.' >&2; exit 1");
    assert_eq!(signed_out.finish().await.failure(), Some(Authentication));
}

async fn an_event_with_half_an_emoji_and_an_absurd_count_is_still_booked() {
    let event =
        r#"{"type":"result","result":"Cut \ud83d","usage":{"inputTokens":18446744073709551615,"outputTokens":4}}"#;
    let record = Rig::fake("cursor", "", &format!("printf '%s\\n' '{event}'")).finish().await;
    assert_eq!(record.outcome.result, Some(json!({"summary": "Cut \u{fffd}"})));
    assert_eq!(record.tokens(), [10_000_000_000, 0, 0, 4]);
}
