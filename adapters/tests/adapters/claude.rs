//! Replays recordings of Claude Code through the adapter.

use std::fs;

use holdco_adapters::{FailureKind::*, Message, Stream};
use serde_json::{Value, json};

use crate::rig::{Rig, SECRET};

tests![
    every_recording_gives_the_true_tokens_and_outcome,
    the_transcript_is_typed,
    usage_arrives_while_the_run_is_live,
    a_call_cut_off_is_booked_as_far_as_known,
    an_older_version_never_books_earlier_runs_again,
    an_unknown_conversation_falls_back_once,
    settings_become_arguments,
    nothing_starts_without_budget,
    odd_lines_break_nothing,
    limits_of_the_plan_and_of_the_conversation_are_typed,
];

const GOOD_ID: &str = "5500063d-c6cf-4f4d-ad13-b8b5a49bbb5c";
const STALE_ID: &str = "11111111-2222-4333-8444-555555555555";

fn fake_claude(script: &str) -> Rig {
    Rig::fake("claude_local", "claude", script)
}

async fn every_recording_gives_the_true_tokens_and_outcome() {
    for (name, exit_code, served, failure) in [
        ("ok", 0, [1000, 400, 200, 60], None),
        ("resume", 0, [2000, 400, 200, 60], None),
        ("tool", 0, [2001, 800, 400, 121], None),
        ("budget", 1, [400_000, 0, 0, 4000], Some(BudgetReached)),
        ("subagent-budget", 1, [5010, 2000, 1000, 310], Some(BudgetReached)),
        ("max-turns", 1, [3003, 1200, 600, 183], Some(TurnLimit)),
        ("sigint", 0, [1000, 400, 200, 60], Some(Failed)),
        ("sigterm", 143, [1000, 400, 200, 60], Some(Failed)),
        ("auth-error", 1, [0; 4], Some(Authentication)),
        ("rate-limit", 1, [0; 4], Some(RateLimit)),
        ("credit", 1, [0; 4], Some(OutOfCredit)),
    ] {
        let mut rig = fake_claude(&format!(r#"cat "$R/{name}.jsonl"; exit {exit_code}"#));
        rig.run.conversation_id = (name == "resume").then(|| GOOD_ID.into());
        let record = rig.finish().await;
        assert_eq!((record.tokens(), record.failure()), (served, failure), "{name}");
        assert_eq!(record.log(Stream::Stdout), "", "{name} has a line that was not understood");
    }
}

async fn the_transcript_is_typed() {
    let record = fake_claude(r#"cat "$R/tool.jsonl""#).finish().await;
    let messages: Vec<Value> = record.messages.iter().map(|message| json!(message)).collect();
    let kinds: Vec<_> = messages.iter().map(|message| message["type"].as_str().unwrap()).collect();
    assert_eq!(kinds.join(" "), "conversation thinking text tool_call usage tool_result thinking text usage");
    assert_eq!(messages[3]["input"]["command"], "echo mock-tool-ran");
    assert_eq!(messages[4]["model"], "claude-sonnet-4-6");
    let result = json!({"type": "tool_result", "id": messages[3]["id"], "output": "mock-tool-ran", "isError": false});
    assert_eq!(messages[5], result);
    assert_eq!(record.outcome.result.unwrap()["summary"], "Hello from the mock.");
}

async fn usage_arrives_while_the_run_is_live() {
    let rig = fake_claude(r#"cat "$R/sigterm.jsonl"; exec sleep 600"#);
    let record = rig.stop_when(|message| matches!(message, Message::Usage(_))).await;
    assert_eq!((record.failure(), record.tokens()), (Some(Stopped), [1000, 400, 200, 60]));
}

async fn a_call_cut_off_is_booked_as_far_as_known() {
    let record = fake_claude(r#"sed '/"message_start"/q' "$R/ok.jsonl""#).finish().await;
    record.assert_failed(Failed, "without a result");
    assert_eq!(record.tokens(), [1000, 400, 200, 1]);
}

async fn an_older_version_never_books_earlier_runs_again() {
    let older = |name| fake_claude(&format!(r#"sed s/model_usage_since_last_result/other/ "$R/{name}.jsonl""#));
    assert_eq!(older("subagent-budget").finish().await.tokens(), [5010, 2000, 1000, 310]);
    let mut resumed = older("resume");
    resumed.run.conversation_id = Some(GOOD_ID.into());
    assert_eq!(resumed.finish().await.tokens(), [2000, 400, 200, 60]);
}

async fn an_unknown_conversation_falls_back_once() {
    for (id, attempts) in [(STALE_ID, 2), ("--not-an-id", 1)] {
        let mut rig =
            fake_claude(r#"case "$*" in *--resume*) cat "$R/stale-session.jsonl"; exit 1;; esac; cat "$R/ok.jsonl""#);
        rig.run.conversation_id = Some(id.into());
        let record = rig.finish().await;
        assert_eq!((record.failure(), rig.calls().len()), (None, attempts));
        assert_eq!(record.conversations(), [GOOD_ID]);
    }

    let mut rig = fake_claude(r#"cat "$R/stale-session.jsonl"; exit 1"#);
    rig.run.conversation_id = Some(STALE_ID.into());
    let record = rig.finish().await;
    assert_eq!((record.failure(), rig.calls().len(), record.conversations().len()), (Some(Failed), 2, 0));
}

async fn settings_become_arguments() {
    let mut rig = fake_claude("cat > prompt")
        .with("model", "opus")
        .with("effort", "high")
        .with("maxTurnsPerRun", 7)
        .with("dangerouslySkipPermissions", false)
        .with("instructionsFilePath", "AGENTS.md")
        .with("extraArgs", json!(["--add-dir", "skills"]));
    rig.run.budget_micros = Some(1_050_000);
    rig.run.conversation_id = Some(GOOD_ID.into());
    rig.finish().await.assert_failed(Misconfigured, "AGENTS.md");

    fs::write(rig.home().join("AGENTS.md"), "Be brief.").unwrap();
    rig.run.instructions = "You are Ann.".into();
    rig.finish().await;
    let folder = fs::read_dir(rig.run.scratch_dir.join("files")).unwrap().next().unwrap().unwrap().path();
    let instructions = folder.join("instructions.md");
    let expected = format!(
        "--system-prompt-snapshot off --append-system-prompt-file {} \
         -p --output-format stream-json --verbose --include-partial-messages --model opus --effort high \
         --max-turns 7 --max-budget-usd 1.050000 --resume {GOOD_ID} --add-dir skills",
        instructions.display()
    );
    assert_eq!(fs::read_to_string(instructions).unwrap(), "You are Ann.\n\nBe brief.");
    assert_eq!(rig.calls(), [expected]);
    assert_eq!(fs::read_to_string(rig.home().join("prompt")).unwrap(), "Do the work.");
}

async fn nothing_starts_without_budget() {
    let mut rig = fake_claude("");
    rig.run.budget_micros = Some(0);
    assert_eq!((rig.finish().await.failure(), rig.calls().len()), (Some(BudgetReached), 0));
}

async fn odd_lines_break_nothing() {
    let rig = fake_claude(r#"echo "plain $SECRET"; head -c 17000000 /dev/zero; echo; cat odd "$R/ok.jsonl""#);
    let block = json!({"type": "tool_result", "tool_use_id": "1", "content": format!("{SECRET}\0")});
    let odd = json!({"type": "user", "message": {"content": [block]}});
    fs::write(rig.home().join("odd"), format!("{odd}\n{}\n", json!({"type": "new_kind"}))).unwrap();
    let record = rig.finish().await;
    assert_eq!((record.failure(), record.log(Stream::Stdout).as_str()), (None, "plain ***\n"));
    assert!(matches!(&record.messages[1], Message::Status { text } if text.contains("skipped")));
    assert!(matches!(&record.messages[2], Message::ToolResult { output, .. } if output == "***\u{FFFD}"));
}

async fn limits_of_the_plan_and_of_the_conversation_are_typed() {
    let spent = json!({"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": u32::MAX}});
    let record = fake_claude(r#"cat made.jsonl "$R/rate-limit.jsonl""#).printing(&[spent]).finish().await;
    assert!(record.failure() == Some(QuotaSpent) && record.outcome.failure.unwrap().retry_after.is_some());

    for (error, kind) in [("Prompt is too long", ConversationTooLarge), ("Bad signature", ConversationPoisoned)] {
        let edits = format!("s/billing_error/invalid_request/; s/Credit balance is too low/{error}/g");
        let rig = fake_claude(&format!(r#"sed '{edits}' "$R/credit.jsonl""#)).resuming(GOOD_ID);
        assert_eq!(rig.finish().await.failure(), Some(kind));
    }
}
