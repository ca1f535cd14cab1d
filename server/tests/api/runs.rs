//! How runs end, what follows, and that no process outlives one.

use std::fs;

use crate::harness::*;

#[apply(on_both_databases)]
async fn a_failing_run_is_retried_ever_more_slowly_and_then_a_person_is_asked_once(acme: Company) {
    let provider = receivers::Receiver::up();
    provider.answer("503 Service Unavailable");
    let webhook = json!({ "name": "Ann", "adapterType": "http", "adapterConfig": { "url": provider.url } });
    let ann = acme.create("agents", webhook).await;
    let issue = acme.assign(&ann).await;
    let mut statuses = vec!["queued"];
    for seconds in [15, 60, 300] {
        statuses.insert(0, "failed");
        let runs = acme.until_runs(&ann, &statuses).await;
        assert_mentions(&runs[statuses.len() - 2]["error"], &format!("retried in {seconds} s"));
        assert_has(&runs[statuses.len() - 1], json!({ "waitingFor": { "kind": "backoff" } }));
        acme.world.advance(std::time::Duration::from_secs(seconds)).await;
    }
    let runs = acme.until_runs(&ann, &["failed"; 4]).await;
    assert_mentions(&runs[3]["error"], "503");
    assert_mentions(&runs[3]["error"], "will not be retried");

    acme.world.advance(DAY).await;
    assert_has(&acme.read("live-runs").await, json!([]));
    assert_has(&acme.read("attention").await, json!([{ "kind": "issue_on_hold", "issueId": issue.id }]));
    assert_has(&acme.read("issues").await, json!([{ "status": "blocked" }]));
}

#[apply(on_both_databases)]
async fn only_a_persons_comment_cuts_a_backoff_short(acme: Company) {
    let (ann, bob) = (acme.puppet("Ann").await, acme.agent("Bob").await);
    let issue = acme.assign(&ann).await;
    ann.next_run().await.exit(1).await;
    acme.world.advance(MINUTE).await;
    ann.next_run().await.exit(1).await;
    acme.key(&bob).await.comment(&issue, "Hurry.").await;
    assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "backoff" } }));

    acme.comment(&issue, "It is mended.").await;
    assert_has(&ann.next_run().await.finish().await, json!({ "status": "succeeded" }));
}

#[apply(on_both_databases)]
async fn an_agent_that_leaves_its_issue_untouched_gets_one_reminder_and_then_a_hold(acme: Company) {
    let ann = acme.script("Ann", "exit 0", json!({})).await;
    let issue = acme.assign(&ann).await;
    acme.until(&issue, json!({ "waitingFor": { "kind": "hold" } })).await;

    let reasons =
        json!([{ "causes": [{ "reason": "issue_assigned" }] }, { "causes": [{ "reason": "missing_issue_comment" }] }]);
    assert_has(&acme.runs(&ann).await, reasons);
    assert_has(&acme.read("attention").await, json!([{ "kind": "issue_on_hold" }]));
}

#[apply(on_both_databases)]
async fn a_run_that_made_progress_is_continued(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    run.put(format!("{issue}/documents/plan"), json!({ "body": "Half of it." })).await;
    run.exit(0).await;
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_continuation_needed"]));
}

#[apply(on_both_databases)]
async fn a_cancelled_run_leaves_its_agent_idle_and_its_issue_on_the_attention_list(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    assert_has(&acme.get(&ann).await, json!({ "status": "running" }));

    acme.act(&run, "cancel").await;
    assert_has(&run.ended().await, json!({ "status": "cancelled" }));
    assert_has(&acme.get(&ann).await, json!({ "status": "idle" }));
    assert_has(&acme.read("attention").await, json!([{ "kind": "issue_stalled", "issueId": issue.id }]));

    acme.act(&run, "retry").await;
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_assigned", "retry"]));
}

#[apply(on_both_databases)]
async fn a_missing_command_fails_with_its_cause_and_is_not_retried(acme: Company) {
    let ann = acme.script("Ann", "", json!({ "adapterConfig": { "command": "no-such-command" } })).await;
    let issue = acme.assign(&ann).await;
    let run = &acme.until_runs(&ann, &["failed"]).await[0];

    assert_eq!(run["errorCode"], "misconfigured");
    assert_mentions(&run["error"], "no-such-command");
    assert_mentions(&run["error"], "will not be retried");
    assert_has(&acme.get(&ann).await, json!({ "status": "error" }));
    assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "hold" } }));
}

#[apply(on_both_databases)]
async fn no_process_outlives_a_run_however_it_ends(acme: Company) {
    for ending in ["cancel", "pause", "terminate", "exit"] {
        let ann = acme.puppet("Ann").await;
        acme.wake(&ann).await;
        let run = ann.next_run().await;
        let stubborn = run.start_stubborn_child().await;
        match ending {
            "cancel" => acme.act(&run, ending).await,
            "exit" => run.exit(0).await,
            _ => acme.act(&ann, ending).await,
        };
        run.ended().await;
        assert!(!is_alive(&stubborn) && !is_alive(&run.env["PID"]), "after {ending}");
    }
}

#[apply(on_both_databases)]
async fn a_silent_run_times_out(acme: Company) {
    let script = "trap '' TERM; (sleep 600 & echo $!); echo $$; exec sleep 600";
    let ann = acme.script("Ann", script, json!({ "adapterConfig": { "timeoutSec": 2 } })).await;
    let run = acme.until_ended(acme.wake(&ann).await).await;

    assert_has(&run, json!({ "status": "timed_out", "errorCode": "timeout" }));
    assert_eq!(Vec::from_iter(text(&run["stdoutExcerpt"]).lines().map(is_alive)), [false, false]);
    assert_has(&acme.read("attention").await, json!([{ "kind": "agent_error", "runId": run["id"] }]));
    let process = only(&acme.get("/adapters").await, json!({ "type": "process" }));
    assert_eq!(process["schema"]["properties"]["timeoutSec"]["default"], 3600);
}

#[apply(on_both_databases)]
async fn a_long_prompt_and_payload_do_not_harm_a_command_that_never_reads_them(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.issue(json!({ "description": "語".repeat(100_000) })).await;
    let body = format!("@Ann {}", "語".repeat(100_000));
    acme.comment(&issue, &body).await;

    let run = ann.next_run().await;
    let payload: Value = fs::read_to_string(&run.env["PAPERCLIP_WAKE_PAYLOAD_JSON_FILE"]).unwrap().parse().unwrap();
    assert!(payload["comments"][0]["body"] == body);
    assert_has(&run.exit(0).await, json!({ "status": "succeeded" }));
}

#[apply(on_both_databases)]
async fn odd_output_breaks_neither_the_run_nor_its_lists(acme: Company) {
    let odd = r"printf 'a\000b 한 \355\225'";
    let ann = acme.script("Ann", &format!("{odd}; {odd} >&2; exit 3"), json!({})).await;
    let run = acme.wake(&ann).await;

    let ended = acme.until_ended(&run).await;
    assert_has(&ended, json!({ "status": "failed", "exitCode": 3, "stdoutExcerpt": "a\u{fffd}b 한 \u{fffd}" }));
    for path in
        [format!("{run}/log"), format!("{run}/events"), format!("{acme}/heartbeat-runs"), format!("{acme}/activity")]
    {
        assert_mentions(&acme.get(path).await, "b 한 ");
    }
}

#[apply(on_both_databases)]
async fn output_is_bounded_paged_kept_out_of_lists_and_removed_when_old(acme: Company) {
    let script = r"head -c 20000000 /dev/zero | tr '\0' x; echo; echo The end";
    let ann = acme.script("Ann", script, json!({})).await;
    let run = acme.wake(&ann).await;
    let ended = acme.until_ended(&run).await;
    assert!(text(&ended["stdoutExcerpt"]).len() <= 8 << 10 && text(&ended["stdoutExcerpt"]).ends_with("The end\n"));
    assert!(acme.try_get(format!("{acme}/heartbeat-runs")).await.bytes.len() < 4 << 10);

    let first = acme.get(format!("{run}/log")).await;
    assert!((1..=256 << 10).contains(&number(&first["nextOffset"])));
    assert_has(&acme.get(format!("{run}/log?offset={}", 17 << 20)).await, json!({ "content": "" }));

    for (wait, status) in [(DAY * 29, 200), (DAY * 3, 404)] {
        acme.world.advance(wait).await;
        acme.world.tidy().await;
        acme.try_get(format!("{run}/log")).await.expect(status);
        assert_eq!(acme.get(&run).await["stdoutExcerpt"].is_string(), status == 200);
    }
    assert_has(&acme.get(&run).await, json!({ "status": "succeeded" }));
}
