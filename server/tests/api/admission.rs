//! Pauses and limits hold for every kind of wake, and work that has to wait is kept.

use std::num::NonZeroU32;

use holdco::settings::Options;

use crate::harness::*;

/// The most runs that were ever live at once, by the log.
async fn most_at_once(company: &Company) -> i64 {
    let changes = |row: &Value| match row["details"]["changes"]["status"].clone() {
        status if row["entityType"] != "heartbeat_run" || status.is_null() => 0,
        status => i64::from(status["to"] == "running") - i64::from(status["from"] == "running"),
    };
    let log = company.activity().await;
    let live = items(&log).iter().rev().map(changes).scan(0, |live, change| {
        *live += change;
        Some(*live)
    });
    live.max().unwrap()
}

#[apply(on_both_databases)]
async fn a_pause_outlasts_a_restart_and_then_the_work_goes_on_one_at_a_time_by_urgency(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "status": "paused" })).await;
    let mut issues = Vec::new();
    for priority in ["low", "critical", "medium", "critical"] {
        issues.push(acme.issue(json!({ "assigneeAgentId": ann.id, "priority": priority })).await);
    }
    acme.world.restart().await;
    acme.barrier().await;
    assert_has(&acme.runs(&ann).await, vec![json!({ "waitingFor": { "kind": "agent_paused" } }); 4].into());

    acme.act(&ann, "resume").await;
    for next in [1, 3, 2, 0] {
        let run = ann.next_run().await;
        assert_eq!(run.env["PAPERCLIP_TASK_ID"], issues[next].id);
        run.finish().await;
    }
    assert_eq!(most_at_once(&acme).await, 1);
}

#[apply(on_both_databases)]
async fn retries_that_fall_due_together_and_a_manual_wake_keep_to_the_agents_limit(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "runtimeConfig": { "heartbeat": { "maxConcurrentRuns": 2 } } })).await;
    let mut failing = Vec::new();
    for _ in 0..2 {
        acme.assign(&ann).await;
        failing.push(ann.next_run().await);
    }
    for run in failing {
        run.exit(1).await;
    }
    acme.wake(&ann).await;
    let manual = ann.next_run().await;
    acme.world.advance(MINUTE).await;
    let retry = ann.next_run().await;
    only(&acme.read("live-runs").await, json!({ "waitingFor": { "kind": "agent_busy" } }));

    manual.exit(0).await;
    ann.next_run().await.finish().await;
    retry.finish().await;
    assert_eq!(most_at_once(&acme).await, 2);
}

#[apply(on_both_databases)]
async fn the_servers_limit_holds_across_companies_and_drops_nothing(acme: Company) {
    acme.world.restart_with(Options { max_runs: NonZeroU32::new(3), ..Options::default() }).await;
    let mut live = Vec::new();
    for name in ["Ann", "Bob", "Cy"] {
        let agent = acme.puppet(name).await;
        acme.wake(&agent).await;
        live.push(agent.next_run().await);
    }
    let (rival, mut waiting) = (acme.world.company("Rival").await, Vec::new());
    for company in [&acme, &rival, &acme, &rival, &acme, &acme] {
        let wake = company.wake(&company.script("Quick", "exit 0", json!({})).await).await;
        assert_has(&wake, json!({ "status": "queued", "waitingFor": { "kind": "server_busy" } }));
        waiting.push(wake);
    }

    live[0].exit(0).await;
    let mut spans = Vec::new();
    for wake in waiting {
        let run = acme.until(wake, json!({ "status": "succeeded" })).await;
        spans.push([text(&run["startedAt"]).to_owned(), text(&run["finishedAt"]).to_owned()]);
    }
    // All six went through the one free place.
    spans.sort();
    assert!(spans.concat().is_sorted(), "{spans:?}");
}

#[apply(on_both_databases)]
async fn a_paused_or_archived_company_stops_its_runs_and_takes_them_up_again(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let (mut run, as_ann) = (ann.next_run().await, acme.key(&ann).await);
    for status in ["paused", "archived"] {
        acme.patch(&acme, json!({ "status": status })).await;
        assert_has(&run.ended().await, json!({ "status": "cancelled", "errorCode": "company_paused" }));
        assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "company_paused" } }));
        as_ann.try_post(format!("{issue}/comments"), json!({ "body": "Still here." })).await.expect(403);

        acme.patch(&acme, json!({ "status": "active" })).await;
        run = ann.next_run().await;
        assert_eq!(run.reasons().await, json!(["issue_assigned", "resumed"]));
    }
}
