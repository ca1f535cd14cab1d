//! Limits for each run and each issue, budgets in tokens, and the margin for calls that are seen only afterwards.

use holdco::{domain::costs, store::Actor};
use holdco_adapters::Usage;

use super::*;

/// Makes calls of 6 cents, which could cost 9.2, until one is refused. Returns how many were made.
async fn spend_all(run: &LiveRun) -> usize {
    let mut made = 0;
    while ask(run, 4000).await.status == 200 {
        made += 1;
    }
    made
}

async fn mock() -> MockModel {
    let model = MockModel::start().await;
    model.script(writing(4000)).await;
    model
}

#[apply(on_both_databases)]
async fn a_limit_for_each_run_ends_that_run_alone(acme: Company) {
    let model = mock().await;
    set_budget(&acme, "company", &acme.id, json!({ "amount": 20, "windowKind": "per_run" })).await;
    let (agent, _, run) = start(&acme, &model.url, json!({})).await;
    assert_eq!(spend_all(&run).await, 2);
    let ended = run.ended().await;
    assert_has(&ended, json!({ "status": "failed", "errorCode": "budget_exceeded" }));
    assert_mentions(&ended["error"], "its limit of $0.20");
    assert_has(&acme.read("budgets/overview").await, json!({ "activeIncidents": [] }));

    // The retry has an amount of its own, and a cost that it reports itself counts too.
    acme.world.advance(MINUTE).await;
    let retry = agent.next_run().await;
    ask(&retry, 4000).await.ok();
    retry.post(format!("{acme}/cost-events"), acme.cost(&agent, 14)).await;
    assert_has(&retry.ended().await, json!({ "errorCode": "budget_exceeded" }));

    for bad in [json!({ "metric": "runs" }), json!({ "hardStopEnabled": false })] {
        let limit = json!({ "scopeType": "company", "scopeId": acme.id, "amount": 5, "windowKind": "per_run" });
        acme.try_post(format!("{acme}/budgets/policies"), merged(limit, bad)).await.expect(400);
    }
}

#[apply(on_both_databases)]
async fn a_limit_for_each_issue_stops_that_issue_until_its_own_budget_is_raised(acme: Company) {
    let model = mock().await;
    set_budget(&acme, "company", &acme.id, json!({ "amount": 20, "windowKind": "per_issue" })).await;
    let (agent, issue, run) = start(&acme, &model.url, json!({})).await;
    assert_eq!(spend_all(&run).await, 2);
    assert_has(&run.ended().await, json!({ "status": "cancelled", "errorCode": "budget_exceeded" }));
    assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "budget" } }));

    acme.assign(&agent).await;
    let elsewhere = agent.next_run().await;
    ask(&elsewhere, 4000).await.ok();
    let checkout = json!({ "agentId": agent.id, "expectedStatuses": ["in_progress"] });
    assert_has(
        &elsewhere.try_post(format!("{issue}/checkout"), checkout).await.expect(409),
        json!({ "code": "budget_exceeded" }),
    );
    elsewhere.finish().await;

    let raised = set_budget(&acme, "issue", &issue.id, json!({ "amount": 40 })).await;
    assert_has(&raised, json!({ "windowKind": "lifetime", "observedAmount": 12, "scopeName": issue["identifier"] }));
    let resumed = agent.next_run().await;
    assert_eq!(spend_all(&resumed).await, 4);
    resumed.ended().await;
    acme.delete(&issue).await;
    assert_has(&acme.read("budgets/overview").await, json!({ "activeIncidents": [], "policies": [{}, {}] }));
}

#[apply(on_both_databases)]
async fn a_projects_budget_in_tokens_is_a_ceiling_too(acme: Company) {
    let model = mock().await;
    let project =
        acme.create("projects", merged(json!({ "name": "Shed" }), with_keys(&model.url)["adapterConfig"].take())).await;
    set_budget(&acme, "project", &project.id, json!({ "amount": 20_000, "metric": "tokens" })).await;
    let ann = acme.puppet("Ann").await;
    acme.issue(json!({ "assigneeAgentId": ann.id, "projectId": project.id })).await;
    let run = ann.next_run().await;
    assert_ne!(run.env["ANTHROPIC_API_KEY"], KEY);
    assert_eq!(spend_all(&run).await, 3);
    assert_has(&acme.get(&project).await, json!({ "pauseReason": "budget" }));
}

#[apply(on_both_databases)]
async fn calls_that_only_an_adapter_sees_stop_early_and_metered_ones_are_not_booked_again(acme: Company) {
    let model = mock().await;
    let (agent, _, run) = start(&acme, &model.url, json!({ "budgetMonthlyCents": 100 })).await;
    let (app, company, id) = (acme.world.app().await, acme.id.parse().unwrap(), run.id.parse().unwrap());
    let see = async |provider: &str| {
        let usage = Usage { provider: provider.into(), model: SONNET.into(), output_tokens: 6000, ..Usage::default() };
        app.store.write(Actor::System, company, async move |tx| costs::book_usage(tx, id, usage).await).await.unwrap();
    };
    ask(&run, 4000).await.ok();
    see("anthropic").await;
    assert_eq!(booked(&acme).await, 60_000);

    // Each costs 9 cents, so the run goes on while 18 are left.
    for _ in 0..8 {
        see("github").await;
    }
    assert_has(&acme.get(&agent).await, json!({ "status": "running", "spentMonthlyCents": 78 }));
    see("github").await;
    assert_has(
        &acme.get(&agent).await,
        json!({ "status": "paused", "pauseReason": "budget", "spentMonthlyCents": 87 }),
    );
}

#[apply(on_both_databases)]
async fn a_second_issue_is_worked_on_only_within_its_own_budgets(acme: Company) {
    let (model, project) = (mock().await, acme.create("projects", json!({ "name": "Site" })).await);
    set_budget(&acme, "project", &project.id, json!({ "amount": 20 })).await;
    let second = acme.issue(json!({ "projectId": project.id, "status": "todo" })).await;
    let (agent, first, run) = start(&acme, &model.url, json!({})).await;
    let (path, checkout) = (format!("{second}/checkout"), json!({ "agentId": agent.id, "expectedStatuses": ["todo"] }));
    assert_has(&run.try_post(&path, checkout.clone()).await.expect(409), json!({ "code": "other_budget" }));

    run.patch(&first, json!({ "status": "done" })).await;
    run.post(&path, checkout).await;
    assert_eq!(spend_all(&run).await, 2);
    assert_has(&acme.read("costs/by-project").await, json!([{ "projectId": project.id, "costCents": 12 }]));
}

#[apply(on_both_databases)]
async fn a_key_that_a_run_has_no_use_for_is_withheld_and_a_call_has_few_fallbacks(acme: Company) {
    let model = mock().await;
    let env = json!({ "CLAUDE_CODE_USE_BEDROCK": "1", "COPILOT_PROVIDER_API_KEY": "another-real-key" });
    let (_, _, run) = start(&acme, &model.url, json!({ "adapterConfig": { "env": env } })).await;
    assert!(run.env.values().all(|value| !value.contains("real-key")), "{:?}", run.env);

    let (_, _, run) = start(&acme, &model.url, json!({})).await;
    let body = merged(message(100), json!({ "fallbacks": vec![SONNET; 9] }));
    let refused = call(&run, "/v1/messages", body).await;
    assert_eq!(refused.status, 400);
    assert_mentions(&refused.body, "at most 8");
}
