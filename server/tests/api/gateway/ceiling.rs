//! Spend stays within the budget, whoever races for it and whatever breaks.

use futures_util::future::join_all;

use super::*;
use crate::harness::receivers::Receiver;

#[apply(on_both_databases)]
async fn the_cap_is_lowered_and_then_the_budget_stops_below_its_limit(acme: Company) {
    let model = MockModel::start().await;
    model.script(writing(20_000)).await;
    let (agent, issue, run) = start(&acme, &model.url, json!({ "budgetMonthlyCents": 100 })).await;
    for _ in 0..3 {
        ask(&run, 128_000).await.ok();
    }
    // Ten cents are left. The input could cost 2.5, and a token of output $16.50 a million.
    let caps = each(&json!(model.requests()), "max_tokens");
    assert_eq!(items(&caps)[..2], [32_000, 32_000]);
    assert!((22_000..23_000).contains(&number(&caps[2])), "{caps}");
    ask(&run, 128_000).await.ok();
    let refused = ask(&run, 128_000).await;
    assert_eq!((refused.status, refused.header("x-should-retry")), (400, Some("false")));
    assert_mentions(&refused.body["error"]["message"], "The budget is spent");

    assert_has(&run.ended().await, json!({ "status": "cancelled", "errorCode": "budget_exceeded" }));
    assert_has(&acme.get(&agent).await, json!({ "status": "paused", "pauseReason": "budget", "holds": [] }));
    assert_has(&acme.get(&issue).await, json!({ "waitingFor": { "kind": "budget" } }));
    let spent = booked(&acme).await;
    assert!((950_000..1_000_000).contains(&spent), "{spent}");
    assert_eq!(spent, number(&model.tokens().await["outputTokens"]) * 15);

    // The stop outlasts a sweep, and a raise that would not pay for the call.
    acme.world.advance(MINUTE).await;
    let overview = acme.read("budgets/overview").await;
    only(&overview["policies"], json!({ "paused": true, "neededAmount": 9 }));
    let approval = only(&overview["activeIncidents"], json!({ "thresholdType": "hard" }))["approvalId"].take();
    let approve = format!("/approvals/{}/approve", text(&approval));
    assert_mentions(&acme.try_post(&approve, json!({ "amount": 101 })).await.expect(422), "next model call");
    acme.post(&approve, json!({})).await;
    ask(&agent.next_run().await, 128_000).await.ok();
}

#[apply(on_both_databases)]
async fn a_call_waits_for_one_under_way_and_a_cut_stream_is_booked_cautiously(acme: Company) {
    let model = MockModel::start().await;
    model.script(json!({ "script": "stall,text" })).await;
    // Each call reserves 52 cents of the 70.
    let (.., run) = start(&acme, &model.url, json!({ "budgetMonthlyCents": 70 })).await;
    let (.., other) = start(&acme, &model.url, json!({})).await;
    set_budget(&acme, "company", &acme.id, json!({ "amount": 100 })).await;
    let streamed = merged(message(30_000), json!({ "stream": true }));
    let mut stalled = request(&run, "/v1/messages").json(&streamed).send().await.unwrap();
    assert!(stalled.chunk().await.unwrap().unwrap().starts_with(b"event: message_start"));

    let cut = async {
        // A small call fits beside it, and overtakes the large one.
        ask(&other, 100).await.ok();
        assert_eq!(model.requests().len(), 2);
        acme.act(&run, "cancel").await;
    };
    let (waited, ()) = tokio::join!(ask(&other, 30_000), cut);
    waited.ok();
    assert!(stalled.bytes().await.is_err());
    let events = acme.read("cost-events").await;
    assert_eq!(each(&events, "costBasis"), json!(["metered", "estimated", "metered"]));
    assert_has(&events[1], json!({ "inputTokens": 1000, "cachedInputTokens": 400, "heartbeatRunId": run.id }));
    assert!((8192..=30_000).contains(&number(&events[1]["outputTokens"])), "{events}");
    assert_eq!(each(&json!(model.requests()), "max_tokens"), json!([30_000, 100, 30_000]));
}

#[apply(on_both_databases)]
async fn a_call_whose_server_died_is_booked_once_as_an_estimate(acme: Company) {
    let model = MockModel::start().await;
    model.script(json!({ "script": "stall" })).await;
    let mut server = acme.world.start_binary(&[]).await;
    let (agent, _, run) = start(&acme, &model.url, json!({})).await;
    let streamed = merged(message(2000), json!({ "stream": true }));
    let _stalled = request(&run, "/v1/messages").json(&streamed).send().await.unwrap();
    server.kill().await;
    assert!(!server.output().contains(KEY));

    acme.world.restart().await;
    for _ in 0..2 {
        acme.world.advance(MINUTE).await;
        let expected = json!([{ "costBasis": "estimated", "outputTokens": 2000, "agentId": agent.id }]);
        assert_has(&acme.read("cost-events").await, expected);
    }
    assert!(booked(&acme).await > 2000 * 15 + 6000 * 3);
}

#[apply(on_both_databases)]
async fn a_call_with_no_bound_is_refused_under_a_budget_in_money(acme: Company) {
    let provider = Receiver::up();
    for (body, advice) in [
        (json!({ "model": "new-model" }), r#"[prices."new-model"]"#),
        (json!({ "model": "gpt-5.5", "service_tier": "ultrafast" }), "ultrafast_factor"),
        (json!({ "model": "gpt-5.5", "background": true }), "`background`"),
    ] {
        let (agent, _, run) = start(&acme, &provider.url, json!({})).await;
        assert_mentions(&call(&run, "/responses", body).await.body["error"]["message"], advice);
        let ended = run.ended().await;
        assert_has(&ended, json!({ "status": "failed", "errorCode": "misconfigured" }));
        assert_mentions(&ended["error"], advice);
        assert_has(&acme.get(&agent).await, json!({ "holds": [] }));
    }
    assert!(provider.received().is_empty());

    acme.patch(&acme, json!({ "budgetUnlimited": true })).await;
    provider.answer_with("200 OK", r#"{"usage": {"input_tokens": 10, "output_tokens": 10}}"#);
    let (.., run) = start(&acme, &provider.url, json!({})).await;
    call(&run, "/responses", json!({ "model": "new-model" })).await.ok();
    assert_eq!(provider.received()[0].json(), json!({ "model": "new-model" }));
    assert_has(&acme.read("cost-events").await, json!([{ "costBasis": "unpriced" }]));
}

#[apply(on_postgres)]
async fn two_servers_that_carry_one_runs_calls_do_not_pass_its_budget_together(acme: Company) {
    let model = MockModel::start().await;
    model.script(merged(writing(4000), json!({ "delay": 0.05 }))).await;
    let all = acme.world.installation().await;
    let servers = [all.node("one").started().await, all.node("two").started().await];
    all.enter_at(servers[0].port);
    let (.., run) = start(&acme, &model.url, json!({ "budgetMonthlyCents": 100 })).await;
    let calling = servers.iter().cycle().take(20).map(async |server| {
        let url = format!("{}/gateway/anthropic/v1/messages", server.origin());
        let sending = run.http().post(url).header("x-api-key", &run.env["ANTHROPIC_API_KEY"]);
        Reply::to(sending.json(&message(4000))).await.status
    });
    // Each costs 6 cents, and could cost 9.2.
    let statuses = join_all(calling).await;
    assert_eq!(statuses.iter().filter(|status| **status == 200).count(), 16, "{statuses:?}");
    assert_eq!((model.requests().len(), booked(&acme).await), (16, 960_000));
    assert_has(&run.ended().await, json!({ "errorCode": "budget_exceeded" }));
}

#[apply(on_both_databases)]
async fn twenty_agents_that_race_for_one_budget_do_not_pass_it(acme: Company) {
    race(acme, 1).await;
}

#[test]
#[ignore]
fn twenty_agents_race_over_twenty_seeds_at_full_size() {
    for engine in [Engine::Sqlite, Engine::Postgres] {
        run_test(engine, async |acme| race(acme, 20).await);
    }
}

/// The mock bills up to all that a request allows, so the bounds have little slack to hide a fault in.
async fn race(first: Company, seeds: u64) {
    let model = MockModel::start().await;
    for seed in 1..=seeds {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (acme, budget) = (first.world.company(&format!("Race {seed}")).await, random.i64(300..900));
        set_budget(&acme, "company", &acme.id, json!({ "amount": budget })).await;
        model.script(merged(writing(12_000), json!({ "input": 10_000, "delay": 0.05, "seed": seed }))).await;
        let runs = join_all((0..20).map(|_| start(&acme, &model.url, json!({})))).await;
        let racing = runs.iter().map(|(.., run)| {
            let mut random = random.fork();
            async move {
                loop {
                    let more = json!({ "stream": random.bool(), "system": "x".repeat(random.usize(10_000..12_000)) });
                    let reply = call(run, "/v1/messages", merged(message(random.i64(2000..12_000)), more)).await;
                    if !matches!(reply.status, 200 | 503) {
                        return assert_has(&run.ended().await, json!({ "errorCode": "budget_exceeded" }));
                    }
                }
            }
        });
        join_all(racing).await;

        let served = model.tokens().await;
        let spent = number(&served["inputTokens"]) * 3 + number(&served["outputTokens"]) * 15;
        println!("seed {seed}: ${:.2} spent of ${:.2}", spent as f64 / 1e6, budget as f64 / 100.0);
        assert!(((budget - 20) * 10_000..=budget * 10_000).contains(&spent), "seed {seed}: {spent} of {budget} cents");
        assert_eq!(booked(&acme).await, spent);
        assert_has(&acme.get(&acme).await, json!({ "status": "paused", "pauseReason": "budget" }));
    }
}
