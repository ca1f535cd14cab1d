//! Nothing stalls in silence: what only a person can move on is listed, until its cause has gone.

use crate::harness::*;

/// Asserts that this is all that needs attention, and that it says why and what to do.
async fn assert_only(acme: &Company, expected: Value) {
    let list = acme.read("attention").await;
    assert_has(&list, json!([expected]));
    assert!(!text(&list[0]["cause"]).is_empty() && !text(&list[0]["nextAction"]).is_empty(), "{list}");
}

#[apply(on_both_databases)]
async fn an_issue_left_in_review_or_blocked_by_nothing_is_listed(acme: Company) {
    let ann = acme.puppet("Ann").await;
    for (status, kind) in [("in_review", "issue_in_review"), ("blocked", "issue_stalled")] {
        let issue = acme.assign(&ann).await;
        let run = ann.next_run().await;
        run.patch(&issue, json!({ "status": status })).await;
        assert_has(&acme.read("attention").await, json!([]));
        run.exit(0).await;
        assert_only(&acme, json!({ "kind": kind, "issueId": issue.id })).await;
        acme.patch(&issue, json!({ "status": "cancelled" })).await;
    }
}

#[apply(on_both_databases)]
async fn work_for_a_paused_manager_is_listed_until_it_is_resumed(acme: Company) {
    let boss = acme.puppet_with("Boss", json!({ "status": "paused" })).await;
    let as_ann = acme.key(&acme.agent("Ann").await).await;
    assert_has(&acme.read("attention").await, json!([]));

    acme.create_as(&as_ann, "issues", json!({ "title": "Decide", "assigneeAgentId": boss.id })).await;
    assert_only(&acme, json!({ "kind": "agent_paused", "agentId": boss.id })).await;
    acme.act(&boss, "resume").await;
    assert_has(&acme.read("attention").await, json!([]));
}

#[apply(on_both_databases)]
async fn a_request_is_listed_until_it_is_decided(acme: Company) {
    let as_ann = acme.key(&acme.agent("Ann").await).await;
    let approval = acme.ask(&as_ann, "request_board_approval", json!({ "title": "Buy paint" })).await;
    assert_only(&acme, json!({ "kind": "approval", "approvalId": approval.id, "title": "Request: Buy paint" })).await;
    acme.act(&approval, "reject").await;
    assert_has(&acme.read("attention").await, json!([]));
}

#[apply(on_both_databases)]
async fn work_for_an_agent_that_is_never_woken_is_listed(acme: Company) {
    let issue = acme.assign(&acme.agent("Ann").await).await;
    assert_has(&issue, json!({ "waitingFor": { "kind": "nothing" } }));
    assert_only(&acme, json!({ "kind": "issue_stalled", "issueId": issue.id })).await;
}

#[apply(on_both_databases)]
async fn a_blocker_that_nobody_will_start_is_listed(acme: Company) {
    let (ann, blocker) = (acme.puppet("Ann").await, acme.issue(json!({})).await);
    acme.issue(json!({ "assigneeAgentId": ann.id, "blockedByIssueIds": [blocker.id] })).await;
    assert_only(&acme, json!({ "kind": "issue_unstarted", "issueId": blocker.id })).await;
}

#[apply(on_both_databases)]
async fn such_a_blocker_is_listed_also_when_a_wake_waits_for_it(acme: Company) {
    let (ann, blocker) = (acme.puppet_with("Ann", json!({ "status": "paused" })).await, acme.issue(json!({})).await);
    let issue = acme.assign(&ann).await;
    acme.patch(&issue, json!({ "blockedByIssueIds": [blocker.id] })).await;
    acme.act(&ann, "resume").await;

    assert_has(&*acme.latest_run(&ann).await, json!({ "waitingFor": { "kind": "blockers" } }));
    assert_only(&acme, json!({ "kind": "issue_unstarted", "issueId": blocker.id })).await;
}
