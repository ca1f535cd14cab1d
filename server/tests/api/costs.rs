//! The ledger: prices, attribution, and reports that add up.

use std::fs;

use crate::harness::*;

fn sum(rows: &Value, field: &str) -> i64 {
    items(rows).iter().map(|row| number(&row[field])).sum()
}

#[apply(on_both_databases)]
async fn tokens_with_no_price_are_never_free_and_each_basis_is_told_apart(acme: Company) {
    let ann = acme.script("Ann", "exit 0", json!({ "budgetMonthlyCents": 500 })).await;
    let flat_rate = acme.spend(&ann, 0, json!({ "model": "claude-sonnet-4-6", "inputTokens": 2_000_000 })).await;
    assert_has(&flat_rate, json!({ "costBasis": "estimated", "costCents": 600 }));
    assert_has(&acme.get(&ann).await, json!({ "status": "paused", "pauseReason": "budget" }));

    let unknown = acme.spend(&ann, 0, json!({ "model": "unheard-of", "outputTokens": 1000 })).await;
    let prices = acme.get("/prices").await;
    let dearest = prices["models"].as_object().unwrap().values().map(|price| price["output"].as_f64().unwrap());
    assert_has(&unknown, json!({ "costBasis": "unpriced", "costMicros": dearest.fold(0.0, f64::max) * 1000.0 }));
    assert_has(&acme.spend(&ann, 7, json!({ "inputTokens": 5 })).await, json!({ "costBasis": "billed" }));

    let unpriced = number(&unknown["costMicros"]);
    let expected = json!({
        "costMicros": 6_070_000 + unpriced, "estimatedMicros": 6_000_000, "unpricedMicros": unpriced,
        "inputTokens": 2_000_005, "outputTokens": 1000,
    });
    assert_has(&acme.read("costs/summary").await, expected);
}

#[apply(on_both_databases)]
async fn each_kind_of_token_has_its_own_rate_and_the_operators_rates_win(acme: Company) {
    let prices = "[prices.claude-haiku-4-5]\ninput = 1000\ncache_read = 100\ncache_write = 10\noutput = 1\n";
    fs::write(acme.world.data_dir().join("holdco.toml"), prices).unwrap();
    acme.world.restart().await;
    let tokens = json!({ "inputTokens": 1, "cachedInputTokens": 2, "cacheWriteTokens": 3, "outputTokens": 4 });
    let usage = merged(tokens.clone(), json!({ "model": "anthropic/claude-haiku-4-5-20251001" }));

    acme.spend(&acme.agent("Ann").await, 0, usage).await;
    assert_has(&acme.read("costs/summary").await, merged(tokens, json!({ "costMicros": 1234 })));
}

#[apply(on_both_databases)]
async fn a_killed_run_keeps_its_usage_which_takes_its_place_from_its_issue(acme: Company) {
    let (ann, goal) = (acme.puppet("Ann").await, acme.create("goals", json!({ "title": "Grow" })).await);
    let project = acme.create("projects", json!({ "name": "Site", "goalId": goal.id })).await;
    let issue = acme.issue(json!({ "assigneeAgentId": ann.id, "projectId": project.id, "billingCode": "B1" })).await;
    let run = ann.next_run().await;
    let cost = merged(acme.cost(&ann, 3), json!({ "inputTokens": 500, "billingCode": "Another" }));
    run.post(format!("{acme}/cost-events"), cost).await;
    run.shell("kill -9 $$");

    assert_has(&run.ended().await, json!({ "status": "failed", "usageJson": { "inputTokens": 500 } }));
    let place = json!({ "issueId": issue.id, "projectId": project.id, "goalId": goal.id, "billingCode": "B1" });
    assert_has(&acme.read("cost-events").await, json!([merged(place, json!({ "heartbeatRunId": run.id }))]));
}

#[apply(on_both_databases)]
async fn every_breakdown_of_every_period_adds_up_to_the_ledger(acme: Company) {
    let agents = [acme.agent("Ann").await, acme.agent("Bob").await];
    let goal = acme.create("goals", json!({ "title": "Grow" })).await;
    let project = acme.create("projects", json!({ "name": "Site", "goalId": goal.id })).await;
    let parent = acme.issue(json!({ "projectId": project.id, "billingCode": "B1" })).await;
    let child = acme.issue(json!({ "parentId": parent.id })).await;
    let deleted = acme.issue(json!({ "billingCode": "B2" })).await;
    let issues = [Some(&parent.id), Some(&child.id), Some(&deleted.id), None];
    // Fractions of a cent, every seven hours across the end of a month.
    let mut ledger = Vec::new();
    for step in 0..14u32 {
        let time = serde_json::from_value::<holdco_entities::Timestamp>(json!("2026-01-30")).unwrap() + HOUR * 7 * step;
        let (at, micros) = (step as usize, 3_333 + 1_111 * i64::from(step));
        let event = json!({
            "costMicros": micros, "occurredAt": time, "issueId": issues[at % 4], "model": format!("m{}", at % 3),
        });
        acme.spend(&agents[at % 2], 0, event).await;
        ledger.push((time.to_string(), micros));
    }
    acme.delete(&deleted).await;
    acme.delete(&agents[1]).await;

    for (query, from, to) in [
        ("", "0", "9"),
        ("from=2026-01-31&to=2026-02-01", "2026-01-31", "2026-02-02"),
        ("from=2026-01-30T07:00:00Z&to=2026-02-02T05:00:00Z", "2026-01-30T07", "2026-02-02T05"),
        ("from=2026-01-31T01:00:00Z&to=2026-01-31T12:00:00Z", "2026-01-31T01", "2026-01-31T12"),
        ("from=2026-01-31&to=2026-03-10", "2026-01-31", "9"),
        ("from=2025-12-15&to=2026-02-01", "0", "2026-02-02"),
        ("from=2026-01-01&to=2026-01-31", "0", "2026-02-01"),
        ("from=2026-02-02&to=2026-01-30", "9", "0"),
    ] {
        let within = ledger.iter().filter(|(time, _)| (from..to).contains(&time.as_str()));
        let micros: i64 = within.map(|(_, micros)| micros).sum();
        let summary = acme.read(&format!("costs/summary?{query}")).await;
        assert_has(&summary, json!({ "costMicros": micros, "spendCents": (micros + 5000) / 10_000 }));
        assert_eq!(sum(&acme.get_all(format!("{acme}/cost-events?limit=3&{query}")).await, "costMicros"), micros);
        for report in ["agent", "issue", "project", "goal", "billing-code", "model", "day"] {
            let rows = acme.read(&format!("costs/by-{report}?{query}")).await;
            let totals = [sum(&rows, "costMicros"), sum(&rows, "costCents")];
            assert_eq!(totals, [micros, number(&summary["spendCents"])], "by {report}, {query}");
        }
    }

    let of_issue = |first| ledger.iter().skip(first).step_by(4).map(|(_, micros)| micros).sum::<i64>();
    let (own, all) = (of_issue(0), of_issue(0) + of_issue(1));
    only(
        &acme.read("costs/by-issue").await,
        json!({ "issueId": parent.id, "costMicros": own, "totalCostMicros": all }),
    );
    assert_has(&acme.get(format!("{parent}/costs")).await["withSubIssues"], json!({ "costMicros": all }));
    only(&acme.read("costs/by-goal").await, json!({ "goalId": goal.id, "costMicros": all }));
}

#[apply(on_both_databases)]
async fn a_trees_total_survives_a_deletion_a_snapshot_and_the_migration(acme: Company) {
    let (ann, mut chain) = (acme.agent("Ann").await, Vec::<Record>::new());
    for cents in [1, 2, 4, 8] {
        let issue = acme.issue(json!({ "parentId": chain.last().map(|parent| &parent.id) })).await;
        acme.spend(&ann, cents, json!({ "issueId": issue.id })).await;
        chain.push(issue);
    }
    only(&acme.read("costs/by-issue").await, json!({ "issueId": chain[0].id, "totalCostMicros": 150_000 }));
    acme.delete(&chain[3]).await;
    let assert_totals = |rows: Value| {
        for (own, total) in [(10_000, 70_000), (20_000, 60_000), (40_000, 40_000)] {
            only(&rows, json!({ "costMicros": own, "totalCostMicros": total }));
        }
        assert_eq!(sum(&rows, "costMicros"), 150_000);
    };
    assert_totals(acme.read("costs/by-issue").await);

    let (copy, _) = crate::snapshots::import(&acme.world, crate::snapshots::export(&acme).await).await;
    assert_totals(copy.read("costs/by-issue").await);

    acme.world.stop().await;
    acme.world.execute_sql("DROP TABLE tree_costs").await;
    acme.world.execute_sql(include_str!("../../../migration/sql/016_tree_costs.sql")).await;
    acme.world.restart().await;
    assert_totals(acme.read("costs/by-issue").await);
}
