//! A budget warns once, stops the work in the transaction that spends it, and lets go by itself.

use crate::harness::*;

async fn set_budget(acme: &Company, scope: &str, id: &str, more: Value) -> Value {
    acme.post(format!("{acme}/budgets/policies"), merged(json!({ "scopeType": scope, "scopeId": id }), more)).await
}

#[apply(on_both_databases)]
async fn a_spent_budget_stops_the_live_run_and_the_queue_until_it_is_raised(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "budgetMonthlyCents": 50 })).await;
    for _ in 0..5 {
        acme.assign(&ann).await;
    }
    let run = ann.next_run().await;
    run.post(format!("{acme}/cost-events"), acme.cost(&ann, 60)).await;

    // Nothing is waited for: all this was true when the cost was answered.
    assert_has(&acme.get(&run).await, json!({ "status": "cancelled", "errorCode": "budget_exceeded" }));
    assert_has(&acme.get(&ann).await, json!({ "status": "paused", "pauseReason": "budget" }));
    let log = acme.activity().await;
    only(&log, json!({ "action": "budget.soft_threshold_crossed" }));
    only(&log, json!({ "action": "budget.hard_threshold_crossed" }));
    let approval = only(&acme.read("approvals").await, json!({ "type": "budget_override_required" }));
    let approval = Record::new("approvals", approval);
    run.ended().await;
    assert!(!is_alive(&run.env["PID"]));
    acme.barrier().await;
    assert_has(&acme.read("live-runs").await, vec![json!({ "waitingFor": { "kind": "budget" } }); 5].into());
    acme.try_post(format!("{ann}/resume"), json!({})).await.expect(409);
    acme.try_post(format!("{approval}/approve"), json!({ "amount": 60 })).await.expect(422);

    acme.patch(format!("{ann}/budgets"), json!({ "budgetMonthlyCents": 500 })).await;
    for _ in 0..5 {
        ann.next_run().await.finish().await;
    }
    assert_has(&acme.get(&approval).await, json!({ "status": "cancelled" }));
    assert_has(&acme.read("attention").await, json!([]));
}

#[apply(on_both_databases)]
async fn racing_costs_warn_once_and_stop_once_at_exactly_the_thresholds(acme: Company) {
    let ann = acme.script("Ann", "exit 0", json!({ "budgetMonthlyCents": 10 })).await;
    futures_util::future::join_all((0..20).map(|_| acme.spend(&ann, 1, json!({})))).await;

    let incidents = acme.read("budgets/overview").await["activeIncidents"].take();
    assert_eq!(only(&incidents, json!({ "thresholdType": "soft" }))["amountObserved"], 8);
    assert_eq!(only(&incidents, json!({ "thresholdType": "hard" }))["amountObserved"], 10);
    assert_has(&acme.read("attention").await, json!([{ "kind": "budget_stop" }]));
    assert_has(&acme.read("approvals").await, json!([{ "status": "pending" }]));
    assert_has(&acme.get(&ann).await, json!({ "spentMonthlyCents": 20 }));
}

#[apply(on_both_databases)]
async fn a_company_has_a_budget_unless_it_asks_for_none_and_approving_raises_it(acme: Company) {
    assert_has(&acme.get(&acme).await, json!({ "budgetMonthlyCents": 10_000, "budgetUnlimited": false }));
    acme.try_patch(&acme, json!({ "budgetMonthlyCents": 0 })).await.expect(422);
    let (ann, bob) = (acme.puppet("Ann").await, acme.agent("Bob").await);
    acme.assign(&ann).await;
    let run = ann.next_run().await;

    acme.spend(&bob, 10_000, json!({})).await;
    assert_has(&run.ended().await, json!({ "errorCode": "budget_exceeded" }));
    acme.try_patch(&acme, json!({ "status": "active" })).await.expect(409);
    acme.act(Record::new("approvals", acme.read("approvals").await[0].take()), "approve").await;
    assert_has(&acme.get(&acme).await, json!({ "status": "active", "budgetMonthlyCents": 15_000 }));
    ann.next_run().await;

    acme.patch(&acme, json!({ "budgetUnlimited": true })).await;
    acme.spend(&bob, 1_000_000, json!({})).await;
    assert_has(&acme.get(&acme).await, json!({ "status": "active" }));
}

#[apply(on_both_databases)]
async fn each_window_frees_its_scope_when_it_ends_and_not_before(acme: Company) {
    for window in ["calendar_day_utc", "calendar_week_utc", "calendar_month_utc", "rolling", "lifetime"] {
        // Whatever day it is, the test starts well inside each period.
        acme.world.advance(acme.world.time_until(acme.world.next_midnight()) + HOUR).await;
        let ann = acme.puppet(window).await;
        let hours = (window == "rolling").then_some(30);
        let policy = json!({ "amount": 10, "windowKind": window, "windowHours": hours });
        let end = set_budget(&acme, "agent", &ann.id, policy).await["windowEnd"].take();
        acme.spend(&ann, 10, json!({})).await;
        let wake = acme.wake(&ann).await;
        let left = match window {
            "rolling" => HOUR * 30,
            "lifetime" => DAY * 800,
            _ => acme.world.time_until(serde_json::from_value(end).unwrap()),
        };

        acme.world.advance(left - MINUTE * 5).await;
        assert_has(&acme.get(&wake).await, json!({ "waitingFor": { "kind": "budget" } }));
        acme.world.advance(MINUTE * 6).await;
        if window == "lifetime" {
            assert_has(&acme.get(&ann).await, json!({ "status": "paused" }));
        } else {
            ann.next_run().await.exit(0).await;
        }
    }
}

#[apply(on_both_databases)]
async fn what_the_board_paused_stays_paused_when_the_budget_has_room_again(acme: Company) {
    let ann = acme.script("Ann", "exit 0", json!({ "budgetMonthlyCents": 10, "status": "paused" })).await;
    acme.spend(&ann, 10, json!({})).await;
    acme.patch(&ann, json!({ "budgetMonthlyCents": 100 })).await;
    assert_has(&acme.get(&ann).await, json!({ "status": "paused", "pauseReason": "manual" }));
}

#[apply(on_both_databases)]
async fn a_budget_with_no_hard_stop_only_warns_and_lowering_one_stops_at_once(acme: Company) {
    let ann = acme.agent("Ann").await;
    set_budget(&acme, "agent", &ann.id, json!({ "amount": 10, "hardStopEnabled": false })).await;
    acme.spend(&ann, 50, json!({})).await;
    assert_has(&acme.read("attention").await, json!([{ "kind": "budget_warning" }]));

    acme.patch(&acme, json!({ "budgetMonthlyCents": 50 })).await;
    assert_has(&acme.get(&acme).await, json!({ "status": "paused", "pauseReason": "budget" }));
}

#[apply(on_both_databases)]
async fn an_agent_cannot_date_its_cost_out_of_the_period(acme: Company) {
    let ann = acme.script("Ann", "exit 0", json!({ "budgetMonthlyCents": 10 })).await;
    let long_ago = json!({ "occurredAt": "2020-01-01T00:00:00Z" });
    acme.spend(&ann, 10, long_ago.clone()).await;
    assert_has(&acme.get(&ann).await, json!({ "status": "idle", "spentMonthlyCents": 0 }));

    acme.key(&ann).await.post(format!("{acme}/cost-events"), merged(acme.cost(&ann, 10), long_ago)).await;
    assert_has(&acme.get(&ann).await, json!({ "status": "paused", "spentMonthlyCents": 10 }));
}

#[apply(on_both_databases)]
async fn a_projects_budget_stops_its_issues_and_no_others(acme: Company) {
    let (ann, project) = (acme.puppet("Ann").await, acme.create("projects", json!({ "name": "Site" })).await);
    set_budget(&acme, "project", &project.id, json!({ "amount": 10 })).await;
    let issue = acme.issue(json!({ "assigneeAgentId": ann.id, "projectId": project.id })).await;
    let run = ann.next_run().await;
    run.try_patch(&issue, json!({ "projectId": null })).await.expect(403);
    run.post(format!("{acme}/cost-events"), acme.cost(&ann, 10)).await;
    assert_has(&run.ended().await, json!({ "errorCode": "budget_exceeded" }));

    let other = acme.assign(&ann).await;
    assert_eq!(ann.next_run().await.finish().await["issueId"], other.id);
    assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "budget" } }));
    set_budget(&acme, "project", &project.id, json!({ "amount": 100 })).await;
    assert_eq!(ann.next_run().await.env["PAPERCLIP_TASK_ID"], issue.id);
}

#[apply(on_both_databases)]
async fn a_live_run_cannot_take_up_or_go_on_with_the_work_of_a_stopped_project(acme: Company) {
    let (ann, project) = (acme.puppet("Ann").await, acme.create("projects", json!({ "name": "Site" })).await);
    set_budget(&acme, "project", &project.id, json!({ "amount": 10 })).await;
    acme.spend(&ann, 10, json!({ "projectId": project.id })).await;
    let stopped = acme.issue(json!({ "status": "todo", "projectId": project.id })).await;
    let own = acme.assign(&ann).await;
    let run = ann.next_run().await;

    assert_has(&run.act(&acme, "ready-issues/take").await, json!({ "issue": null }));
    let checkout = json!({ "agentId": ann.id, "expectedStatuses": ["todo"] });
    assert_eq!(run.try_post(format!("{stopped}/checkout"), checkout).await.expect(409)["code"], "budget_exceeded");

    acme.patch(&own, json!({ "projectId": project.id })).await;
    run.post(format!("{acme}/cost-events"), acme.cost(&ann, 1)).await;
    assert_has(&acme.get(&run).await, json!({ "status": "cancelled", "errorCode": "budget_exceeded" }));
}

#[apply(on_both_databases)]
async fn k04_a_budget_in_tokens_stops_an_agent_whose_model_costs_next_to_nothing(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "budgetMonthlyCents": 500 })).await;
    acme.shell().ok("holdco budget set --tokens 1000 --agent Ann").await;
    acme.assign(&ann).await;
    let run = ann.next_run().await;
    let used = json!({ "costMicros": 1, "inputTokens": 400, "cachedInputTokens": 500, "outputTokens": 101 });
    acme.spend(&ann, 0, used).await;

    assert_has(&run.ended().await, json!({ "errorCode": "budget_exceeded" }));
    assert_has(&acme.get(&ann).await, json!({ "status": "paused", "budgetMonthlyCents": 500 }));
    assert_has(&acme.read("attention").await, json!([{ "cause": "It has spent 1001 tokens of 1000 tokens." }]));
    let approval = Record::new("approvals", acme.read("approvals").await[0].take());
    acme.try_post(format!("{approval}/approve"), json!({ "amount": 1001 })).await.expect(422);
    acme.act(&approval, "approve").await;
    ann.next_run().await.finish().await;
    assert_shows(&acme.shell().ok("holdco budget list").await, &["1501 tokens", "$5.00"]);
}

#[apply(on_both_databases)]
async fn k04_a_budget_in_runs_lets_exactly_that_many_finish_each_period(acme: Company) {
    let project = acme.create("projects", json!({ "name": "Site" })).await;
    let many = json!({ "status": "paused", "runtimeConfig": { "heartbeat": { "maxConcurrentRuns": 9 } } });
    let ann = acme.puppet_with("Ann", many).await;
    for (scope, id) in [("agent", &ann.id), ("project", &project.id), ("company", &acme.id)] {
        acme.world.advance(acme.world.time_until(acme.world.next_midnight() + HOUR)).await;
        acme.act(&ann, "pause").await;
        let daily = json!({ "metric": "runs", "amount": 2, "windowKind": "calendar_day_utc" });
        let policy = set_budget(&acme, scope, id, daily).await;
        for _ in 0..3 {
            acme.issue(json!({ "assigneeAgentId": ann.id, "projectId": project.id })).await;
        }
        acme.act(&ann, "resume").await;
        for _ in 0..2 {
            assert_has(&ann.next_run().await.finish().await, json!({ "status": "succeeded" }));
        }
        assert_has(&acme.read("live-runs").await, json!([{ "waitingFor": { "kind": "budget" } }]));

        acme.world.advance(DAY).await;
        ann.next_run().await.finish().await;
        acme.delete(format!("{acme}/budgets/policies/{}", text(&policy["id"]))).await;
    }
}
