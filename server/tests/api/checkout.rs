//! One agent holds an issue at a time, and no lock outlives its holder.

use futures_util::future::join_all;

use crate::harness::*;

async fn check_out(caller: &Client, agent: &Record, issue: &Record) -> Reply {
    let request = json!({ "agentId": agent.id, "expectedStatuses": ["todo", "in_progress"] });
    caller.try_post(format!("{issue}/checkout"), request).await
}

async fn crowd(acme: &Company, size: usize) -> Vec<(Record, Client)> {
    join_all((0..size).map(|number| async move {
        let agent = acme.agent(&format!("Agent {number}")).await;
        let key = acme.key(&agent).await;
        (agent, key)
    }))
    .await
}

#[apply(on_both_databases)]
async fn of_twenty_callers_one_wins_and_the_others_are_told_who(acme: Company) {
    let (issue, crowd) = (acme.issue(json!({ "status": "todo" })).await, crowd(&acme, 20).await);
    let replies = join_all(crowd.iter().map(|(agent, key)| check_out(key, agent, &issue))).await;

    let (won, lost): (Vec<_>, Vec<_>) = replies.into_iter().partition(|reply| reply.status == 200);
    assert_eq!(won.len(), 1);
    let holder = json!({ "status": "in_progress", "assigneeAgentId": won[0].body["assigneeAgentId"] });
    assert_has(&acme.get(&issue).await, holder.clone());
    for reply in lost {
        assert_has(&reply.expect(409)["details"], holder.clone());
    }
    only(&acme.activity().await, json!({ "action": "issue.checked_out" }));
}

#[apply(on_both_databases)]
async fn the_end_of_a_run_frees_every_issue_that_it_held(acme: Company) {
    for ending in ["exit 0", "exit 1", "kill -9 $$", "cancel"] {
        let ann = acme.puppet("Ann").await;
        let issues = [acme.issue(json!({ "status": "todo" })).await, acme.issue(json!({ "status": "todo" })).await];
        acme.wake(&ann).await;
        let (run, as_ann) = (ann.next_run().await, acme.key(&ann).await);
        for issue in &issues {
            assert_has(&check_out(&run, &ann, issue).await.ok(), json!({ "checkoutRunId": run.id }));
            assert_has(
                &check_out(&as_ann, &ann, issue).await.expect(409)["details"],
                json!({ "checkoutRunId": run.id }),
            );
        }
        match ending {
            "cancel" => drop(acme.act(&run, ending).await),
            line => run.shell(line),
        }
        run.ended().await;
        for issue in &issues {
            assert_ne!(acme.get(issue).await["checkoutRunId"], run.id, "after {ending}");
        }

        acme.comment(&issues[0], "Go on.").await;
        let next = ann.next_run().await;
        let own = issues.iter().find(|issue| issue.id == next.env["PAPERCLIP_TASK_ID"]).unwrap();
        assert_has(&check_out(&next, &ann, own).await.ok(), json!({ "checkoutRunId": next.id }));
        acme.act(&ann, "terminate").await;
    }
}

#[apply(on_sqlite)]
async fn a_run_that_times_out_leaves_its_issue_to_the_retry(acme: Company) {
    let ann = acme.script("Ann", "exec sleep 600", json!({ "adapterConfig": { "timeoutSec": 1 } })).await;
    let issue = acme.assign(&ann).await;
    let runs = acme.until_runs(&ann, &["timed_out", "queued"]).await;
    assert_has(&acme.get(&issue).await, json!({ "checkoutRunId": null }));

    acme.patch(&ann, json!({ "adapterConfig": { "timeoutSec": 600 } })).await;
    acme.world.advance(MINUTE).await;
    acme.until(&issue, json!({ "checkoutRunId": runs[1]["id"] })).await;
}

#[apply(on_both_databases)]
async fn the_board_can_force_a_release_and_only_the_holder_can_change_a_held_issue(acme: Company) {
    let (ann, bob) = (acme.puppet("Ann").await, acme.agent("Bob").await);
    let issue = acme.assign(&ann).await;
    let (run, as_bob) = (ann.next_run().await, acme.key(&bob).await);
    as_bob.try_patch(&issue, json!({ "assigneeAgentId": bob.id })).await.expect(409);
    as_bob.try_post(format!("{issue}/release"), json!({})).await.expect(409);
    check_out(&as_bob, &ann, &issue).await.expect(403);

    let released = acme.act(&issue, "admin/force-release?clearAssignee=true").await;
    assert_has(&released, json!({ "previous": { "checkoutRunId": run.id }, "issue": { "assigneeAgentId": null } }));
    assert_has(&run.ended().await, json!({ "status": "cancelled" }));
    check_out(&as_bob, &bob, &issue).await.ok();
    assert_has(&as_bob.act(&issue, "release").await, json!({ "status": "todo", "assigneeAgentId": null }));
}

#[apply(on_both_databases)]
async fn a_key_holds_an_issue_under_a_lease_that_writing_renews(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let (issue, as_ann) = (acme.issue(json!({ "status": "todo" })).await, acme.key(&ann).await);
    check_out(&as_ann, &ann, &issue).await.ok();
    for _ in 0..2 {
        acme.world.advance(MINUTE * 20).await;
        assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "lease" } }));
        as_ann.comment(&issue, "Still at it.").await;
    }
    acme.world.advance(MINUTE * 30).await;
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_lease_expired"]));
}

#[apply(on_both_databases)]
async fn the_ready_queue_hands_out_each_unblocked_issue_once_the_most_urgent_first(acme: Company) {
    let crowd = crowd(&acme, 8).await;
    let todo = async |more: Value| acme.issue(merged(json!({ "status": "todo" }), more)).await;
    let low = todo(json!({ "priority": "low" })).await;
    let (older, newer) = (todo(json!({})).await, todo(json!({})).await);
    let urgent = todo(json!({ "priority": "critical" })).await;
    todo(json!({ "priority": "critical", "blockedByIssueIds": [low.id] })).await;
    todo(json!({ "priority": "critical", "assigneeAgentId": acme.agent("Other").await.id })).await;
    acme.issue(json!({ "priority": "critical" })).await;
    assert_eq!(each(&acme.read("ready-issues").await, "id"), json!([urgent.id, older.id, newer.id, low.id]));

    let take = async |key: &Client| key.act(&acme, "ready-issues/take").await["issue"]["id"].as_str().map(String::from);
    assert_eq!(take(&crowd[0].1).await, Some(urgent.id));
    let mut taken: Vec<_> = join_all(crowd.iter().map(|(_, key)| take(key))).await.into_iter().flatten().collect();
    taken.sort();
    assert_eq!(taken, [low.id, older.id, newer.id]);
}
