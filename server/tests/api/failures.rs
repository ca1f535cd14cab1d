//! What follows a failure: another way to run, the manager, the board, or a hold on the account or the CLI.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use crate::harness::{receivers::Receiver, *};

/// Stands in for Claude Code. It notes each call, and prints the events in the file `reply`. While there is a file
/// `refusal`, that is its answer to a resume.
const CLI: &str = r#"#!/bin/sh
cd "$(dirname "$0")"
case $1 in
    --version) echo version >> calls; echo 2.1.0 ;;
    auth) echo '{"loggedIn": true}' ;;
    *) cat > /dev/null; echo "$*" > arguments
        case "$*" in
            *--resume*) echo resume >> calls; if [ -e refusal ]; then cat refusal; exit 1; fi ;;
            *) echo start >> calls ;;
        esac
        cat reply ;;
esac
"#;

struct Cli(PathBuf);

impl Cli {
    fn missing(acme: &Company) -> Self {
        let cli = Self(tempfile::tempdir_in(acme.world.folder()).unwrap().keep());
        cli.reply(&[json!({ "type": "result", "subtype": "success", "result": "Done." })]);
        cli
    }

    fn install(&self) {
        // Copied by another process, or a fork of this one could hold the file open for writing when it is run.
        fs::write(self.0.join("draft"), CLI).unwrap();
        fs::set_permissions(self.0.join("draft"), fs::Permissions::from_mode(0o755)).unwrap();
        let copy = std::process::Command::new("cp").args(["draft", "claude"]).current_dir(&self.0).status();
        assert!(copy.unwrap().success());
    }

    fn reply(&self, events: &[Value]) {
        self.reply_in("0199a213-81c0-7800-8aa1-bbab2a035a53", events);
    }

    /// Has each run succeed in a conversation that is new, and returns its id.
    fn change_conversation(&self) -> String {
        let id = uuid::Uuid::new_v4().to_string();
        self.reply_in(&id, &[json!({ "type": "result", "subtype": "success", "result": "Done." })]);
        id
    }

    fn reply_in(&self, conversation: &str, events: &[Value]) {
        let init = json!({ "type": "system", "subtype": "init", "session_id": conversation });
        let lines: Vec<_> = [&init].into_iter().chain(events).map(|event| format!("{event}\n")).collect();
        fs::write(self.0.join("reply"), lines.concat()).unwrap();
    }

    fn calls(&self) -> String {
        fs::read_to_string(self.0.join("calls")).unwrap_or_default().trim().replace('\n', " ")
    }

    /// The conversation that its last call was asked to resume.
    fn resumed(&self) -> Option<String> {
        let arguments = fs::read_to_string(self.0.join("arguments")).unwrap();
        arguments.split_whitespace().skip_while(|word| *word != "--resume").nth(1).map(str::to_owned)
    }

    async fn agent(&self, acme: &Company, name: &str) -> Record {
        let config = json!({ "command": self.0.join("claude") });
        acme.create("agents", json!({ "name": name, "adapterType": "claude_local", "adapterConfig": config })).await
    }
}

fn answering(head: &str) -> Receiver {
    let receiver = Receiver::up();
    receiver.answer(head);
    receiver
}

fn webhook(receiver: &Receiver, key: &str) -> Value {
    json!({ "adapterType": "http", "adapterConfig": { "url": receiver.url, "headers": { "x-key": key } } })
}

async fn hook(acme: &Company, name: &str, settings: Value) -> Record {
    acme.create("agents", merged(settings, json!({ "name": name }))).await
}

/// Lets each backoff pass, until the agent has failed this often and its later runs have the statuses in `then`.
async fn through_backoffs(acme: &Company, agent: &Record, failures: usize, then: &[&str]) -> Value {
    for count in 1..failures.min(4) {
        acme.until_runs(agent, &[vec!["failed"; count], vec!["queued"]].concat()).await;
        acme.world.advance(MINUTE * 5).await;
    }
    acme.until_runs(agent, &[vec!["failed"; failures], then.to_vec()].concat()).await
}

#[apply(on_both_databases)]
async fn k07_a_refused_key_holds_all_who_share_it_until_the_board_releases_them(acme: Company) {
    let provider = answering("401 Unauthorized");
    let ann = hook(&acme, "Ann", webhook(&provider, "the-shared-key")).await;
    let bob = hook(&acme, "Bob", webhook(&provider, "the-shared-key")).await;
    let cy = hook(&acme, "Cy", webhook(&provider, "another-key")).await;
    acme.wake(&ann).await;
    acme.until_runs(&ann, &["failed", "queued"]).await;
    provider.answer("200 OK");

    let late = hook(&acme, "Dee", webhook(&provider, "the-shared-key")).await;
    let (issue, wake) = (acme.assign(&bob).await, acme.wake(&late).await);
    acme.until(acme.wake(&cy).await, json!({ "status": "succeeded" })).await;
    acme.world.restart().await;
    acme.world.advance(DAY).await;
    acme.barrier().await;
    assert_eq!(provider.received().len(), 2);
    for waiting in [&issue, &wake] {
        assert_has(&acme.get(waiting).await, json!({ "waitingFor": { "kind": "account" } }));
    }
    let title = "The provider account of Ann and 2 more is on hold";
    assert_has(&acme.read("attention").await, json!([{ "kind": "account_held", "title": title }]));

    acme.patch(&issue, json!({ "status": "cancelled" })).await;
    assert_has(&acme.act(&bob, "release").await, json!({ "holds": [] }));
    acme.until_runs(&ann, &["failed", "succeeded"]).await;
    acme.until_runs(&late, &["succeeded"]).await;
    assert_has(&acme.read("attention").await, json!([]));
    assert_eq!(items(&matching(&acme.activity().await, json!({ "action": "agent.released" }))).len(), 3);
}

#[apply(on_both_databases)]
async fn k07_a_new_credential_lifts_the_hold_and_another_setting_does_not(acme: Company) {
    let provider = answering("402 Payment Required");
    let secret = acme.create("secrets", json!({ "name": "Key", "value": "the-empty-account" })).await;
    let ann = hook(&acme, "Ann", webhook(&provider, "${secret:key}")).await;
    let bob = hook(&acme, "Bob", webhook(&provider, "the-empty-account")).await;
    acme.wake(&ann).await;
    acme.until_runs(&ann, &["failed", "queued"]).await;
    provider.answer("200 OK");

    acme.post(format!("{secret}/rotate"), json!({ "value": "the-full-account" })).await;
    acme.until_runs(&ann, &["failed", "succeeded"]).await;
    let held = json!({ "holds": [{ "kind": "out_of_credit" }] });
    assert_has(&acme.patch(&bob, json!({ "adapterConfig": { "timeoutSec": 9 } })).await, held);
    assert_has(&acme.patch(&bob, webhook(&provider, "a-third-account")).await, json!({ "holds": [] }));
}

#[apply(on_both_databases)]
async fn k07_a_spent_quota_holds_the_login_until_it_resets(acme: Company) {
    let cli = Cli::missing(&acme);
    cli.install();
    let reset = acme.world.clock.now().millis() / 1000 + 7200;
    cli.reply(&[
        json!({ "type": "rate_limit_event", "rate_limit_info": { "status": "rejected", "resetsAt": reset } }),
        json!({ "type": "assistant", "message": { "id": "m", "model": "m" }, "error": "rate_limit" }),
        json!({ "type": "result", "subtype": "success", "is_error": true, "result": "You have hit your limit." }),
    ]);
    let (ann, bob) = (cli.agent(&acme, "Ann").await, cli.agent(&acme, "Bob").await);
    acme.wake(&ann).await;
    let runs = acme.until_runs(&ann, &["failed", "queued"]).await;
    assert_eq!(runs[0]["errorCode"], "quota_spent");
    assert!(runs[1]["waitingFor"]["until"].is_string(), "{runs}");

    cli.reply(&[json!({ "type": "result", "subtype": "success" })]);
    let wake = acme.wake(&bob).await;
    acme.world.advance(HOUR + MINUTE).await;
    assert_has(&acme.get(&wake).await, json!({ "waitingFor": { "kind": "account" } }));
    acme.world.advance(HOUR).await;
    acme.until_runs(&ann, &["failed", "succeeded"]).await;
    acme.until_runs(&bob, &["succeeded"]).await;
}

#[apply(on_both_databases)]
async fn the_fallback_takes_over_when_the_retries_are_spent_or_the_account_is_held(acme: Company) {
    for (answer, failures) in [("503 Service Unavailable", 4), ("401 Unauthorized", 1)] {
        let (own, other) = (answering(answer), answering("202 Accepted"));
        let fallback = json!({ "adapterType": "process", "adapterConfig": { "command": "sleep", "args": ["600"] } });
        let ann = hook(&acme, "Ann", merged(webhook(&own, "key"), json!({ "fallback": fallback }))).await;
        acme.assign(&ann).await;
        let runs = through_backoffs(&acme, &ann, failures, &["running"]).await;
        let last = json!({ "onFallback": true, "adapterType": "process", "retryOfRunId": runs[failures - 1]["id"] });
        assert_has(&runs[failures], last);

        // With the same adapter, the fallback's settings are laid over the agent's.
        acme.act(&ann, "pause").await;
        acme.patch(&ann, json!({ "fallback": { "adapterConfig": { "url": other.url } } })).await;
        acme.act(&ann, "resume").await;
        if failures == 1 {
            let sent = eventually("a request", async || other.received().pop().ok_or(())).await;
            assert_eq!(sent.headers["x-key"], "key");
        }
        acme.act(&ann, "terminate").await;
    }
}

#[apply(on_both_databases)]
async fn a_fallback_is_the_boards_to_set_and_its_values_stay_hidden(acme: Company) {
    let config = json!({ "command": "sh", "args": ["-c", "test \"$PIN\" = the-hidden-pin && exec sleep 600"] });
    let fallback = json!({ "adapterConfig": merged(config, json!({ "env": { "PIN": "the-hidden-pin" } })) });
    let broken = json!({ "adapterConfig": { "command": "no-such-command" }, "fallback": fallback });
    let (ann, bob) = (acme.script("Ann", "", broken).await, acme.agent("Bob").await);
    acme.patch(&ann, acme.get(&ann).await).await;
    acme.assign(&ann).await;
    acme.until_runs(&ann, &["failed", "running"]).await;
    assert_mentions(&acme.runs(&ann).await[0]["error"], "on the agent's fallback");

    let as_bob = acme.key(&bob).await;
    assert_has(&as_bob.get(&ann).await, json!({ "fallback": null }));
    as_bob.try_patch(&bob, json!({ "fallback": fallback })).await.expect(403);
    let hire = as_bob.post(format!("{acme}/agent-hires"), json!({ "name": "Cy", "fallback": fallback })).await;
    assert_eq!(hire["approval"]["payload"]["fallback"]["adapterConfig"]["command"], "sh");
    let wrong = json!({ "fallback": { "adapterConfig": { "comand": "sh" } } });
    assert_mentions(&acme.try_patch(&ann, wrong).await.expect(400)["error"], "fallback.adapterConfig.comand");
    let shown = json!([acme.get(&ann).await["fallback"]["adapterConfig"]["env"], hire, acme.activity().await]);
    assert!(!shown.to_string().contains("\"the-hidden-pin\""), "{shown}");
    assert_eq!(each(&acme.runs(&ann).await, "status"), json!(["failed", "running"]));
}

#[apply(on_both_databases)]
async fn three_quick_failures_go_to_the_manager_and_from_there_to_the_board(acme: Company) {
    let (boss, bob) = (acme.puppet("Boss").await, acme.puppet("Bob").await);
    for reassigns in [false, true] {
        let ann = acme.script("Ann", "exit 7", json!({ "reportsTo": boss.id })).await;
        let issue = acme.assign(&ann).await;
        through_backoffs(&acme, &ann, 3, &[]).await;
        let run = boss.next_run().await;
        assert_eq!(run.env["PAPERCLIP_TASK_ID"], issue.id);
        assert_eq!(run.reasons().await, json!(["report_failed"]));
        assert_mentions(&acme.get(&run).await["causes"][0]["note"], "Try 3 failed");
        assert_has(&acme.read("attention").await, json!([]));
        only(&acme.activity().await, json!({ "action": "issue.escalated", "entityId": issue.id }));

        if reassigns {
            run.patch(&issue, json!({ "assigneeAgentId": bob.id })).await;
            run.exit(0).await;
            assert_has(&bob.next_run().await.finish().await, json!({ "status": "succeeded" }));
        } else {
            run.exit(0).await;
            assert_has(&acme.read("attention").await, json!([{ "kind": "issue_on_hold", "issueId": issue.id }]));
            acme.patch(&issue, json!({ "status": "cancelled" })).await;
            acme.act(&ann, "terminate").await;
        }
    }
}

#[apply(on_both_databases)]
async fn a_manager_that_is_paused_or_fails_too_is_passed_over(acme: Company) {
    let top = acme.puppet("Top").await;
    for status in ["paused", "idle"] {
        let broken = json!({ "adapterConfig": { "command": "no-such-command" } });
        let boss =
            acme.script("Boss", "", merged(broken.clone(), json!({ "status": status, "reportsTo": top.id }))).await;
        let ann = acme.script("Ann", "", merged(broken, json!({ "reportsTo": boss.id }))).await;
        acme.until(acme.assign(&ann).await, json!({ "waitingFor": { "kind": "hold" } })).await;
        assert_eq!(items(&acme.runs(&boss).await).len(), usize::from(status == "idle"));
    }
    assert_has(&acme.runs(&top).await, json!([]));
}

#[apply(on_both_databases)]
async fn k18_a_conversation_that_is_too_large_is_retired(acme: Company) {
    let cli = Cli::missing(&acme);
    cli.install();
    let ann = cli.agent(&acme, "Ann").await;
    acme.until_ended(acme.wake(&ann).await).await;
    cli.reply(&[
        json!({ "type": "result", "subtype": "success", "is_error": true, "terminal_reason": "prompt_too_long" }),
    ]);
    for _ in 0..2 {
        assert_has(&acme.until_ended(acme.wake(&ann).await).await, json!({ "errorCode": "conversation_too_large" }));
    }
    assert_eq!(cli.calls(), "version start resume start");
    assert_mentions(&acme.activity().await, "agent.conversation_retired");

    // An issue gets one try in a new conversation.
    let issue = acme.assign(&ann).await;
    acme.until(&issue, json!({ "waitingFor": { "kind": "hold" } })).await;
    assert_eq!(cli.calls(), "version start resume start start start");
}

#[apply(on_both_databases)]
async fn k18_a_conversation_that_is_lost_or_old_gives_way_to_a_new_one(acme: Company) {
    let cli = Cli::missing(&acme);
    cli.install();
    let ann = cli.agent(&acme, "Ann").await;
    let resumed_by_next_run = async || {
        assert_has(&acme.until_ended(acme.wake(&ann).await).await, json!({ "status": "succeeded" }));
        cli.resumed()
    };
    assert_eq!(resumed_by_next_run().await, None);

    // The refusal names an id of its own, which must not be kept.
    let refusal = include_str!("../../../adapters/tests/recordings/claude/stale-session.jsonl");
    fs::write(cli.0.join("refusal"), refusal).unwrap();
    let second = cli.change_conversation();
    assert_eq!(resumed_by_next_run().await, None);
    assert!(cli.calls().ends_with("start resume start"), "{}", cli.calls());
    fs::remove_file(cli.0.join("refusal")).unwrap();

    // Its age counts from its start, not from its last use.
    acme.world.advance(DAY * 6).await;
    assert_eq!(resumed_by_next_run().await, Some(second));
    acme.world.advance(DAY).await;
    let third = cli.change_conversation();
    assert_eq!(resumed_by_next_run().await, None);
    assert_eq!(resumed_by_next_run().await, Some(third));
}

#[apply(on_both_databases)]
async fn work_waits_for_a_missing_cli_and_goes_on_once_it_is_installed(acme: Company) {
    let cli = Cli::missing(&acme);
    let (ann, bob) = (cli.agent(&acme, "Ann").await, cli.agent(&acme, "Bob").await);
    for agent in [&ann, &bob] {
        let wake = acme.wake(agent).await;
        acme.until(agent, json!({ "holds": [{ "kind": "unusable" }] })).await;
        let wake = acme.get(wake).await;
        assert_has(&wake, json!({ "status": "queued", "waitingFor": { "kind": "runtime" } }));
        assert_mentions(&wake["waitingFor"]["message"], "was not found");
    }
    assert_has(&acme.read("attention").await, json!([{ "kind": "runtime_unusable" }]));

    cli.install();
    acme.world.advance(MINUTE).await;
    for agent in [&ann, &bob] {
        acme.until_runs(agent, &["succeeded"]).await;
    }
    assert_has(&acme.read("attention").await, json!([]));

    fs::remove_file(cli.0.join("claude")).unwrap();
    acme.wake(&ann).await;
    let runs = acme.until_runs(&ann, &["succeeded", "failed", "queued"]).await;
    assert_has(&runs[2], json!({ "waitingFor": { "kind": "runtime" } }));
}

#[apply(on_both_databases)]
async fn a_cli_is_checked_only_when_work_waits_for_it_and_then_once(acme: Company) {
    let cli = Cli::missing(&acme);
    cli.install();
    let ann = cli.agent(&acme, "Ann").await;
    acme.world.advance(HOUR).await;
    acme.barrier().await;
    assert_eq!(cli.calls(), "");
    for _ in 0..2 {
        acme.until_ended(acme.wake(&ann).await).await;
    }
    assert_eq!(cli.calls(), "version start resume");
}

#[apply(on_both_databases)]
async fn an_imported_agents_command_is_not_checked_before_the_board_starts_the_agent(acme: Company) {
    let cli = Cli::missing(&acme);
    cli.install();
    let adapter = json!({ "type": "claude_local", "config": { "command": cli.0.join("claude") } });
    let files = json!({
        "COMPANY.md": "---\nname: Stranger\n---",
        "agents/ann/AGENTS.md": "---\nname: Ann\n---\nWork.",
        ".paperclip.yaml": json!({ "agents": { "ann": { "adapter": adapter } } }).to_string(),
    });
    let (imported, _) = crate::packages::import(&acme, crate::packages::inline(files)).await;
    let ann = Record::new("agents", only(&imported.read("agents").await, json!({ "status": "paused" })));
    let run = imported.wake(&ann).await;
    acme.world.advance(HOUR).await;
    acme.barrier().await;
    assert_eq!(cli.calls(), "");

    imported.act(&ann, "resume").await;
    acme.world.advance(MINUTE).await;
    imported.until_ended(run).await;
    assert_eq!(cli.calls(), "version start");
}
