//! What starts a run, what does not, and that every loop ends.

use std::num::NonZeroU32;

use holdco::settings::Options;

use crate::harness::*;

#[apply(on_both_databases)]
async fn an_agents_own_comment_does_not_wake_it(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    run.comment(&issue, "Nearly there, says @Ann.").await;
    run.finish().await;

    acme.barrier().await;
    assert_eq!(each(&acme.runs(&ann).await, "status"), json!(["succeeded"]));
}

#[apply(on_both_databases)]
async fn agents_that_keep_mentioning_each_other_are_stopped_with_one_alert(acme: Company) {
    acme.world.restart_with(Options { loop_limit: NonZeroU32::new(3), ..Options::default() }).await;
    let (ann, bob) = (acme.puppet("Ann").await, acme.puppet("Bob").await);
    let issue = acme.issue(json!({ "status": "todo" })).await;
    acme.comment(&issue, "@Ann, talk it over.").await;
    for (agent, other) in [(&ann, "@Bob"), (&bob, "@Ann"), (&ann, "@Bob"), (&bob, "@Ann")] {
        let run = agent.next_run().await;
        run.comment(&issue, other).await;
        run.exit(0).await;
    }

    acme.until(&issue, json!({ "status": "blocked", "waitingFor": { "kind": "hold" } })).await;
    acme.barrier().await;
    assert_eq!(each(&acme.runs(&ann).await, "status"), json!(["succeeded", "succeeded", "queued"]));
    assert_has(&acme.read("attention").await, json!([{ "kind": "issue_on_hold", "issueId": issue.id }]));
    only(&acme.get(format!("{issue}/comments")).await, json!({ "authorType": "system" }));

    acme.comment(&issue, "Go on.").await;
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_comment_mentioned"]));
}

#[apply(on_both_databases)]
async fn an_agent_cannot_reset_the_loop_count_or_lift_a_hold(acme: Company) {
    acme.world.restart_with(Options { loop_limit: NonZeroU32::new(2), ..Options::default() }).await;
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    for _ in 0..3 {
        let run = ann.next_run().await;
        run.patch(&issue, json!({ "status": "done" })).await;
        run.patch(&issue, json!({ "reopen": true, "comment": "One more thing." })).await;
        run.exit(0).await;
    }
    acme.until(&issue, json!({ "waitingFor": { "kind": "hold" } })).await;

    let as_ann = acme.key(&ann).await;
    as_ann.patch(&issue, json!({ "status": "todo", "comment": "Let me in." })).await;
    let checkout = json!({ "agentId": ann.id, "expectedStatuses": ["todo"] });
    as_ann.try_post(format!("{issue}/checkout"), checkout).await.expect(409);
    acme.barrier().await;
    assert_has(&*acme.latest_run(&ann).await, json!({ "status": "queued", "waitingFor": { "kind": "hold" } }));
}

#[apply(on_both_databases)]
async fn an_agent_that_wakes_itself_with_no_issue_is_stopped_too(acme: Company) {
    acme.world.restart_with(Options { loop_limit: NonZeroU32::new(2), ..Options::default() }).await;
    let ann = acme.puppet("Ann").await;
    acme.wake(&ann).await;
    for status in [202, 202, 409] {
        let run = ann.next_run().await;
        run.try_post(format!("{ann}/wakeup"), json!({})).await.expect(status);
        run.exit(0).await;
    }
    assert_has(&acme.read("live-runs").await, json!([]));
}

#[apply(on_both_databases)]
async fn thanks_on_a_closed_issue_reopen_nothing(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    ann.next_run().await.finish().await;

    acme.comment(&issue, "Thanks!").await;
    assert_has(&acme.get(&issue).await, json!({ "status": "done" }));
    assert_has(&acme.read("live-runs").await, json!([]));

    acme.post(format!("{issue}/comments"), json!({ "body": "One more thing.", "reopen": true })).await;
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_reopened_via_comment"]));
}

#[apply(on_both_databases)]
async fn a_timer_starts_a_run_only_when_there_is_work_and_only_while_it_is_on(acme: Company) {
    let timer = |settings: Value| json!({ "runtimeConfig": { "heartbeat": settings } });
    let ann =
        acme.puppet_with("Ann", timer(json!({ "enabled": true, "intervalSec": 3600, "wakeOnDemand": false }))).await;
    let ticks = async |count| {
        for _ in 0..count {
            acme.world.advance(HOUR).await;
        }
    };
    ticks(3).await;
    assert_has(&acme.get(&ann).await, json!({ "skippedTimerTicks": 3 }));
    assert_has(&acme.runs(&ann).await, json!([]));

    let issue = acme.assign(&ann).await;
    assert_has(&issue, json!({ "waitingFor": { "kind": "timer" } }));
    ticks(1).await;
    let run = ann.next_run().await;
    ticks(3).await;
    assert_has(&acme.runs(&ann).await, json!([{ "invocationSource": "timer", "issueId": issue.id }]));
    run.finish().await;

    acme.patch(&ann, timer(json!({ "skipTimerWhenNoActionableWork": false }))).await;
    ticks(1).await;
    ann.next_run().await.exit(0).await;
    acme.patch(&ann, timer(json!({ "enabled": false }))).await;
    ticks(3).await;
    assert_eq!(each(&acme.runs(&ann).await, "status"), json!(["succeeded", "succeeded"]));
}

#[apply(on_both_databases)]
async fn all_that_happens_during_a_run_reaches_one_later_run(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let first = ann.next_run().await;
    let approval = acme.ask(&first, "request_board_approval", json!({})).await;
    let comments = [acme.comment(&issue, "Use blue.").await, acme.comment(&issue, "No, red.").await];
    acme.act(&approval, "approve").await;
    assert_eq!(first.reasons().await, json!(["issue_assigned"]));
    assert_has(&*acme.latest_run(&ann).await, json!({ "status": "queued", "waitingFor": { "kind": "issue_busy" } }));
    // Closing the issue does not lose them.
    first.finish().await;

    let second = ann.next_run().await;
    assert_eq!(second.reasons().await, json!(["issue_commented", "issue_commented", "approval_approved"]));
    assert_eq!(second.env["PAPERCLIP_APPROVAL_ID"], approval.id);
    let payload: Value = second.env["PAPERCLIP_WAKE_PAYLOAD_JSON"].parse().unwrap();
    assert_eq!(payload["comments"], json!(comments));
    assert_has(&acme.get(&issue).await, json!({ "status": "done" }));
}

#[apply(on_both_databases)]
async fn a_rejection_and_a_return_from_review_each_wake_the_agent(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    let approval = acme.ask(&run, "request_board_approval", json!({})).await;
    run.exit(0).await;
    assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "approval" } }));

    acme.act(&approval, "reject").await;
    let run = ann.next_run().await;
    assert_eq!(run.reasons().await, json!(["approval_rejected"]));
    run.patch(&issue, json!({ "status": "in_review" })).await;
    run.exit(0).await;

    acme.patch(&issue, json!({ "status": "todo" })).await;
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_status_changed"]));
}

#[apply(on_both_databases)]
async fn a_wake_that_will_not_run_says_why(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "status": "paused" })).await;
    let issue = acme.assign(&ann).await;
    assert_has(&*acme.latest_run(&ann).await, json!({ "waitingFor": { "kind": "agent_paused" } }));

    acme.patch(&issue, json!({ "status": "cancelled" })).await;
    let wake = acme.latest_run(&ann).await;
    assert_has(&wake, json!({ "status": "cancelled", "errorCode": "not_needed" }));
    assert_mentions(&wake["error"], "ACM-1 is cancelled");
    let skipped = acme.act(acme.agent("Bob").await, "wakeup").await;
    assert_has(&skipped, json!({ "status": "skipped", "reason": "wake_on_demand_disabled" }));
}

#[apply(on_both_databases)]
async fn a_mention_wakes_that_agent_alone_and_leaves_the_issue_as_it_is(acme: Company) {
    let (ann, ann_lee) = (acme.puppet("Ann").await, acme.puppet("Ann Lee").await);
    let issue = acme.issue(json!({})).await;
    acme.comment(&issue, "What do you think, @Ann Lee?").await;

    assert_eq!(ann_lee.next_run().await.reasons().await, json!(["issue_comment_mentioned"]));
    assert_has(&acme.runs(&ann).await, json!([]));
    assert_has(&acme.get(&issue).await, json!({ "status": "backlog", "assigneeAgentId": null }));
}

#[apply(on_both_databases)]
async fn an_issue_waits_for_its_set_time(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    run.patch(&issue, json!({ "wakeAt": acme.world.clock.now() + DAY })).await;
    run.exit(0).await;
    acme.world.advance(HOUR * 23).await;
    assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "time" } }));

    acme.world.advance(HOUR).await;
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_time_reached"]));
}

#[apply(on_both_databases)]
async fn an_interrupting_comment_stops_the_run_and_starts_the_next(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let first = ann.next_run().await;
    first.try_post(format!("{issue}/comments"), json!({ "body": "Stop.", "interrupt": true })).await.expect(403);
    let comment = acme.post(format!("{issue}/comments"), json!({ "body": "Stop.", "interrupt": true })).await;

    assert_has(&first.ended().await, json!({ "status": "cancelled", "errorCode": "interrupted" }));
    assert_eq!(ann.next_run().await.env["PAPERCLIP_WAKE_COMMENT_ID"], comment["id"]);
}
