//! The demo company, from its founding to its last report.

use crate::harness::*;

#[apply(on_both_databases)]
async fn the_demo_plans_hires_meets_its_budget_and_finishes(acme: Company) {
    let founded = acme.try_post("/demo", json!({})).await.expect(201);
    let demo = Company { id: text(&founded["id"]).to_owned(), world: acme.world.clone() };
    let pending = async |kind: &str| {
        let found = demo.until(format!("{demo}/approvals?status=pending"), json!([{ "type": kind }])).await;
        Record::new("approvals", found[0].clone())
    };

    let plan = pending("approve_ceo_strategy").await;
    assert_has(&demo.read("agents").await, json!([{ "name": "CEO" }]));
    demo.act(plan, "approve").await;

    let raise = pending("budget_override_required").await;
    let engineer = only(&demo.read("agents").await, json!({ "name": "Engineer" }));
    assert_has(&engineer, json!({ "status": "paused", "pauseReason": "budget" }));
    demo.post(format!("{raise}/approve"), json!({ "amount": 1000 })).await;

    demo.until(format!("{demo}/issues"), vec![json!({ "status": "done" }); 6].into()).await;
    assert_has(&demo.read("goals").await, json!([{ "status": "achieved" }]));
    assert_has(&demo.read("agents").await, vec![json!({ "title": "Scripted demo agent" }); 5].into());
    // The sum of the script's steps: the stopped run paid for none twice.
    assert_has(&demo.read("costs/summary").await, json!({ "spendCents": 569 }));
    assert_has(&demo.read("attention").await, json!([]));
}

#[apply(on_both_databases)]
async fn there_is_one_demo_until_it_is_archived(acme: Company) {
    let first = Record::new("companies", acme.try_post("/demo", json!({})).await.expect(201));
    assert_has(&acme.try_post("/demo", json!({})).await.expect(200), json!({ "id": first.id }));
    acme.act(&first, "archive").await;
    assert_ne!(acme.try_post("/demo", json!({})).await.expect(201)["id"], first.id);
}
