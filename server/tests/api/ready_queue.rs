//! A project's idle workers pull its ready issues, and a queue that nobody can pull from says so.

use crate::harness::*;

async fn project(acme: &Company, workers: &[&Record]) -> Record {
    let ids: Vec<_> = workers.iter().map(|worker| &worker.id).collect();
    acme.create("projects", json!({ "name": "Site", "workerAgentIds": ids })).await
}

async fn free(acme: &Company, project: &Record, more: Value) -> Record {
    acme.issue(merged(json!({ "projectId": project.id, "status": "todo" }), more)).await
}

async fn takes(worker: &Puppet, issue: &Record) -> LiveRun {
    let run = worker.next_run().await;
    assert_eq!(run.env["PAPERCLIP_TASK_ID"], issue.id);
    run
}

async fn stalls(acme: &Company) -> Value {
    matching(&acme.read("attention").await, json!({ "kind": "queue_stalled" }))
}

#[apply(on_both_databases)]
async fn idle_workers_pull_as_far_as_the_graph_allows(acme: Company) {
    let (ann, bob, outsider) = (acme.puppet("Ann").await, acme.puppet("Bob").await, acme.puppet("Cy").await);
    let site = project(&acme, &[&ann, &bob]).await;
    let base = free(&acme, &site, json!({})).await;
    let first = takes(&ann, &base).await;
    let after_base = |priority| json!({ "priority": priority, "blockedByIssueIds": [base.id] });
    let (low, high) = (free(&acme, &site, after_base("low")).await, free(&acme, &site, after_base("high")).await);
    let medium = free(&acme, &site, after_base("medium")).await;
    let parked = free(&acme, &site, json!({ "status": "backlog" })).await;
    acme.barrier().await;
    assert_eq!(acme.runs(&bob).await, json!([]));
    assert_eq!(acme.read("attention").await, json!([]));

    first.patch(&base, json!({ "status": "done" })).await;
    let second = takes(&bob, &high).await;
    assert_eq!(each(&acme.get(format!("{site}/ready-queue")).await, "id"), json!([medium.id, low.id]));
    assert_has(&acme.get(&low).await, json!({ "assigneeAgentId": null, "waitingFor": { "kind": "worker" } }));
    first.exit(0).await;
    let third = takes(&ann, &medium).await;
    assert_has(&acme.get(&medium).await, json!({ "status": "in_progress", "assigneeAgentId": ann.id }));
    second.finish().await;
    takes(&bob, &low).await.finish().await;
    third.finish().await;

    acme.barrier().await;
    let log = acme.activity().await;
    acme.world.advance(HOUR).await;
    assert_eq!(acme.activity().await, log);
    assert_eq!((items(&acme.runs(&ann).await).len(), items(&acme.runs(&bob).await).len()), (2, 2));
    assert_eq!(acme.runs(&outsider).await, json!([]));
    assert_has(&acme.get(&parked).await, json!({ "assigneeAgentId": null }));
    let app = acme.world.app().await;
    assert!(!app.db().exists(holdco::domain::ready_queue::marked()).await.unwrap());
}

#[apply(on_both_databases)]
async fn every_way_of_becoming_ready_is_noticed(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let site = project(&acme, &[]).await;
    let early = free(&acme, &site, json!({})).await;
    assert_has(&early, json!({ "waitingFor": { "kind": "assignee" } }));
    acme.patch(&site, json!({ "workerAgentIds": [ann.id] })).await;
    takes(&ann, &early).await.finish().await;

    let (blocker, pat) = (acme.issue(json!({})).await, acme.person("Pat", "member").await);
    for (before, change) in [
        (json!({ "status": "backlog" }), json!({ "status": "todo" })),
        (json!({ "projectId": null }), json!({ "projectId": site.id })),
        (json!({ "assigneeUserId": pat.id }), json!({ "assigneeUserId": null })),
        (json!({ "blockedByIssueIds": [blocker.id] }), json!({ "blockedByIssueIds": [] })),
    ] {
        let issue = free(&acme, &site, before).await;
        acme.barrier().await;
        assert_has(&acme.get(&issue).await, json!({ "assigneeAgentId": null }));
        acme.patch(&issue, change).await;
        takes(&ann, &issue).await.finish().await;
    }

    let later = free(&acme, &site, json!({ "wakeAt": acme.world.clock.now() + HOUR })).await;
    let parent = free(&acme, &site, json!({ "status": "backlog" })).await;
    let child = free(&acme, &site, json!({ "parentId": parent.id, "status": "backlog" })).await;
    acme.patch(&parent, json!({ "status": "todo" })).await;
    acme.barrier().await;
    only(&acme.read("attention").await, json!({ "kind": "issue_unstarted", "issueId": child.id }));
    acme.patch(&child, json!({ "status": "cancelled" })).await;
    takes(&ann, &parent).await.finish().await;
    acme.world.advance(HOUR).await;
    takes(&ann, &later).await.finish().await;
}

#[apply(on_both_databases)]
async fn a_queue_that_nobody_can_pull_from_needs_attention(acme: Company) {
    let (ann, bob) = (acme.puppet("Ann").await, acme.puppet("Bob").await);
    let site = project(&acme, &[&ann]).await;
    acme.act(&ann, "pause").await;
    let (issue, _) = (free(&acme, &site, json!({})).await, free(&acme, &site, json!({ "status": "backlog" })).await);
    assert_has(
        &issue["waitingFor"],
        json!({ "kind": "no_worker", "message": "No worker can take it. Ann is paused." }),
    );
    assert_has(&stalls(&acme).await, json!([{ "projectId": site.id }]));
    acme.world.restart().await;
    acme.act(&ann, "resume").await;
    let run = takes(&ann, &issue).await;
    assert_eq!(stalls(&acme).await, json!([]));

    run.act(&issue, "release").await;
    run.exit(0).await;
    assert_mentions(&stalls(&acme).await, "Ann has had it already.");
    acme.patch(&site, json!({ "workerAgentIds": [ann.id, bob.id], "reviewers": { "agentIds": [bob.id] } })).await;
    assert_mentions(&stalls(&acme).await, "Bob is the only one who could review it.");
    acme.patch(&site, json!({ "reviewers": null })).await;
    takes(&bob, &issue).await.finish().await;
    assert_eq!(items(&acme.runs(&ann).await).len(), 1);
}

#[apply(on_both_databases)]
async fn a_failing_worker_does_not_take_the_whole_queue(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let site = project(&acme, &[&ann]).await;
    let (first, second) = (free(&acme, &site, json!({})).await, free(&acme, &site, json!({})).await);
    takes(&ann, &first).await.exit(1).await;
    acme.barrier().await;
    assert_has(&acme.get(&second).await, json!({ "assigneeAgentId": null, "waitingFor": { "kind": "worker" } }));
    acme.patch(&first, json!({ "status": "cancelled" })).await;
    acme.barrier().await;
    assert_mentions(&stalls(&acme).await, "Ann's last run failed.");
    acme.act(&ann, "resume").await;
    takes(&ann, &second).await;
}

#[apply(on_both_databases)]
async fn pulling_keeps_to_budgets_and_to_an_agents_settings(acme: Company) {
    let (ann, asleep) = (acme.puppet_with("Ann", json!({ "budgetMonthlyCents": 100 })).await, acme.agent("Sam").await);
    let site = project(&acme, &[&ann]).await;
    let pat = acme.person("Pat", "admin").await;
    let private = acme.script("Own", "exit 0", json!({ "privateToUserIds": [pat.id] })).await;
    assert_mentions(&pat.try_patch(&site, json!({ "workerAgentIds": [private.id] })).await.expect(422), "is private");
    assert_mentions(&acme.try_patch(&site, json!({ "workerAgentIds": [asleep.id] })).await.expect(422), "not to wake");

    acme.spend(&ann, 100, json!({})).await;
    let issue = free(&acme, &site, json!({})).await;
    acme.barrier().await;
    assert_has(&acme.get(&issue).await, json!({ "assigneeAgentId": null, "waitingFor": { "kind": "budget" } }));
    acme.world.advance(DAY * 31).await;
    takes(&ann, &issue).await;
}
