//! Lists have a default size, a greatest one, and a cursor that skips and repeats nothing.

use crate::harness::*;

#[apply(on_both_databases)]
async fn every_list_gives_the_same_rows_in_small_pages_as_in_one(acme: Company) {
    let samples = Samples::make(&acme).await;
    let sample = |kind: &str, name| format!("/{kind}/{}", samples.named(name).unwrap());
    for number in 0..4 {
        let name = format!("Number {number}");
        let agent = acme.script(&name, "exit 0", json!({ "status": "paused" })).await;
        acme.issue(json!({ "assigneeAgentId": agent.id, "priority": (["low", "high"][number % 2]) })).await;
        acme.spend(&agent, 1, json!({ "occurredAt": "2026-01-01" })).await;
        acme.create("goals", json!({ "title": name })).await;
        acme.create("projects", json!({ "name": name })).await;
        acme.ask(&acme, "request_board_approval", json!({})).await;
        acme.comment(sample("issues", "issueId"), &name).await;
    }

    let is_paged = |operation: &Operation| operation.description["responses"]["200"]["headers"]["Link"].is_object();
    let mut paths: Vec<_> = Operation::all(&acme.get("/openapi.json").await)
        .iter()
        .filter(|operation| is_paged(operation) && operation.access != "agent")
        .map(|operation| format!("{}?", operation.path_with(&samples, &samples)))
        .collect();
    assert!(paths.len() > 15, "{paths:?}");
    paths.push(format!("{}/comments?order=asc&", sample("issues", "issueId")));
    for order in
        ["sortDir=asc", "sortField=id", "sortField=updated", "sortField=updated&sortDir=asc", "offset=1", "status=todo"]
    {
        paths.push(format!("{acme}/issues?{order}&"));
    }
    for path in paths {
        let whole = acme.get(format!("{path}limit=1000")).await;
        assert_eq!(acme.get_all(format!("{path}limit=2")).await, whole, "{path}");
        assert_mentions(&acme.try_get(format!("{path}limit=1001")).await.expect(400), "limit");
        assert_mentions(&acme.try_get(format!("{path}cursor=nonsense")).await.expect(400), "cursor");
    }
}

#[apply(on_both_databases)]
async fn with_sixty_thousand_runs_a_list_is_still_one_small_page(acme: Company) {
    let ann = acme.script("Ann", "exit 0", json!({})).await;
    acme.until_ended(acme.wake(&ann).await).await;
    let id = match acme.world.engine {
        Engine::Sqlite => "randomblob(16)",
        Engine::Postgres => "gen_random_uuid()",
    };
    let columns = "company_id, agent_id, status, invocation_source, causes, failed_attempts, fresh_conversation, \
        made_progress, created_at, updated_at";
    let copies = format!(
        "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 60000)
        INSERT INTO runs (id, {columns}) SELECT {id}, {columns} FROM copies, runs"
    );
    acme.world.execute_sql(&copies).await;

    let page = acme.try_get(format!("{acme}/heartbeat-runs")).await;
    assert!(page.next_page().is_some() && page.bytes.len() < 200_000);
    assert_eq!(items(&page.body).len(), 100);
    assert_has(&acme.read("live-runs").await, json!([]));
    assert_has(&acme.read("attention").await, json!([]));
    assert!(acme.try_get(format!("{acme}/dashboard")).await.bytes.len() < 4000);
}

#[apply(on_both_databases)]
async fn a_list_cuts_a_long_description_and_sending_the_row_back_does_not(acme: Company) {
    let description = "語".repeat(5000);
    let issue = acme.issue(json!({ "description": description })).await;
    let row = acme.read("issues").await[0].take();
    assert_has(&row, json!({ "description": "語".repeat(1200), "descriptionTruncated": true }));
    acme.patch(&issue, merged(row, json!({ "priority": "high" }))).await;
    assert_has(&acme.get(&issue).await, json!({ "description": description, "priority": "high" }));
}
