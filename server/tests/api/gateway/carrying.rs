//! What crosses the gateway, and what must not.

use super::*;
use crate::harness::receivers::Receiver;

#[apply(on_both_databases)]
async fn every_dialect_is_booked_from_the_providers_figures_streaming_or_not(acme: Company) {
    let model = MockModel::start().await;
    let (.., run) = start(&acme, &model.url, json!({})).await;
    let gemini = |method| format!("/v1beta/models/gemini-2.5-pro:{method}");
    for stream in [false, true] {
        let gemini = gemini(if stream { "streamGenerateContent?alt=sse" } else { "generateContent" });
        // 1000 tokens of input, 400 read from the cache and 60 of output. Anthropic also writes 200 to the cache.
        for (path, name, micros) in [
            ("/v1/messages?beta=true", SONNET, 3000 + 120 + 750 + 900),
            ("/responses", "gpt-5.5", 5000 + 200 + 1800),
            ("/chat/completions", "gpt-5.5", 5000 + 200 + 1800),
            (&gemini, "gemini-2.5-pro", 1250 + 50 + 600),
        ] {
            model.script(json!({ "key": KEY })).await;
            let reply = call(&run, path, json!({ "model": name, "stream": stream, "max_tokens": 1000 })).await;
            assert_eq!(reply.header("content-type") == Some("text/event-stream"), stream);
            assert_mentions(&reply.ok(), "the mock.");
            let expected =
                json!({ "model": name, "costMicros": micros, "costBasis": "metered", "heartbeatRunId": run.id });
            assert_has(&acme.read("cost-events?limit=1").await[0], merged(expected, model.tokens().await));
        }
    }
    assert_eq!(items(&acme.read("cost-events").await).len(), 8);

    // Counting is free, and a program's own report of a call that was metered adds nothing.
    let before = booked(&acme).await;
    assert_has(&call(&run, "/v1/messages/count_tokens", message(1)).await.ok(), json!({ "input_tokens": 1000 }));
    let report = |provider| json!({ "agentId": run.env["PAPERCLIP_AGENT_ID"], "provider": provider, "model": "m", "costCents": 1 });
    assert_has(
        &run.post(format!("{acme}/cost-events"), report("anthropic")).await,
        json!({ "billingType": "already_metered" }),
    );
    run.post(format!("{acme}/cost-events"), report("elevenlabs")).await;
    assert_eq!(booked(&acme).await, before + 10_000);
}

#[apply(on_both_databases)]
async fn a_request_arrives_unchanged_and_only_at_a_model_path(acme: Company) {
    let provider = Receiver::up();
    let (.., run) = start(&acme, &provider.url, json!({})).await;
    let body = r#"{ "model":"claude-sonnet-4-6", "z": 1.50, "a": {"z": "\u00e9", "a": 2}, "max_tokens": 9 }"#;
    let headers = [("anthropic-beta", "one,two"), ("helicone-target-url", "elsewhere"), ("cookie", "a=b")];
    let sending = request(&run, "/v1/messages?beta=true&fields=text").body(body);
    Reply::to(headers.into_iter().fold(sending, |sending, (name, value)| sending.header(name, value))).await.ok();
    let [received] = &provider.received()[..] else { panic!("not one request") };
    assert_eq!((received.path.as_str(), received.body.as_str()), ("/v1/messages?beta=true", body));
    let arrived = json!(received.headers);
    assert_has(&arrived, json!({ "x-api-key": KEY, "anthropic-beta": "one,two" }));
    assert!(["hc_gateway", "elsewhere", "cookie"].iter().all(|text| !arrived.to_string().contains(text)), "{arrived}");

    for path in [
        "/v1/messages/batches",
        "/v1/files",
        "/v1/messages/..%2Ffiles",
        "/embeddings",
        "/responses/compact",
        "/v1beta/cachedContents",
        "/v1beta/models/gemini-2.5-pro:batchGenerateContent",
        "/v1beta/models/..%2Ffiles%3F:generateContent",
    ] {
        assert_eq!(call(&run, path, message(1)).await.status, 404, "{path}");
    }
    for (header, value, status) in [("content-encoding", "gzip", 415), ("upgrade", "websocket", 426)] {
        assert_eq!(Reply::to(request(&run, "/responses").header(header, value).json(&message(1))).await.status, status);
    }
    let gemini = "/v1beta/models/gemini-2.5-pro:generateContent";
    for (path, body, cause) in [
        ("/v1/messages", "[]", "a JSON object"),
        ("/v1/messages", "{}", "model"),
        ("/v1/messages", r#"{"model": "m", "max_tokens": 99999, "max_tokens": 1}"#, "twice"),
        ("/chat/completions", r#"{"model": "m", "n": "50"}"#, "whole number"),
        (gemini, r#"{"generationConfig": {}, "generation_config": {"candidateCount": 8}}"#, "same field"),
    ] {
        let reply = Reply::to(request(&run, path).body(body)).await;
        assert_eq!(reply.status, 400);
        assert_mentions(&reply.body["error"]["message"], cause);
    }
    assert_eq!(provider.received().len(), 1);

    // Without this option, a stream of Chat Completions has no usage.
    call(&run, "/chat/completions", json!({ "model": "gpt-5.5", "stream": true, "max_tokens": 5 })).await.ok();
    assert_has(&provider.received()[1].json(), json!({ "stream_options": { "include_usage": true }, "max_tokens": 5 }));
}

#[apply(on_both_databases)]
async fn the_key_reaches_the_provider_and_nothing_else(acme: Company) {
    let (provider, elsewhere) = (Receiver::up(), Receiver::up());
    acme.create("secrets", json!({ "name": "key", "value": KEY })).await;
    let env = json!({ "ANTHROPIC_API_KEY": "${secret:key}", "COPY": "Bearer ${secret:key}" });
    let (agent, _, run) = start(&acme, &provider.url, json!({ "adapterConfig": { "env": env } })).await;
    assert!(!json!(run.env).to_string().contains(KEY), "{:?}", run.env);

    provider.answer_with("401 Unauthorized", &format!(r#"{{"error": "{KEY} is wrong"}}"#));
    let refused = ask(&run, 1).await;
    assert_eq!((refused.status, refused.body), (401, json!({ "error": "*** is wrong" })));
    provider.answer(&format!("307 Temporary Redirect\r\nlocation: {}/v1/messages", elsewhere.url));
    let redirected = ask(&run, 1).await;
    assert_eq!((redirected.status, redirected.header("location")), (502, None));
    assert!(elsewhere.received().is_empty());
    assert_eq!(acme.read("cost-events").await, json!([]));
    provider.answer_with("200 OK\r\ncontent-type: text/event-stream", &format!("data: {{\"error\": \"{KEY}\"}}\n\n"));
    assert_eq!(ask(&run, 1).await.body, "data: {\"error\": \"***\"}\n\n");

    // Each token opens its own door, while the run lasts.
    let token = &run.env["ANTHROPIC_API_KEY"];
    acme.with_token(token).try_get("/agents/me").await.expect(401);
    let forged = format!("{}{}", &token[..token.len() - 40], "0".repeat(40));
    for other in [&run.env["PAPERCLIP_API_KEY"], &forged, KEY, BOARD_TOKEN] {
        let url = format!("{}/v1/messages", run.env["ANTHROPIC_BASE_URL"]);
        assert_eq!(Reply::to(run.http().post(url).header("x-api-key", other).json(&message(1))).await.status, 401);
    }
    run.shell("env");
    run.finish().await;
    assert_eq!(ask(&run, 1).await.status, 401);
    assert_eq!(provider.received().len(), 3);
    let shown =
        json!([acme.get(&agent).await, acme.get(format!("{run}/events")).await, acme.activity().await]).to_string();
    assert!(shown.contains("COPY=") && !shown.contains(KEY) && !shown.contains(token));
}

#[apply(on_both_databases)]
async fn a_company_account_is_lent_through_the_gateway_and_replaced_at_once(acme: Company) {
    let provider = Receiver::up();
    let accounts = format!("{acme}/provider-accounts");
    let guarantee = async |agent: &Record| acme.get(format!("{agent}/budget-guarantee")).await["kind"].take();
    let idle = json!({ "name": "Claude", "adapterType": "claude_local", "runtimeConfig": { "heartbeat": { "wakeOnDemand": false } } });
    let claude = acme.create("agents", idle).await;
    assert_eq!(guarantee(&claude).await, "margin");

    let fields = json!({ "provider": "anthropic", "key": format!("{KEY}\n"), "baseUrl": provider.url });
    for bad in [json!({ "key": "two words" }), json!({ "baseUrl": "ftp://localhost" }), json!({ "provider": "nobody" })]
    {
        acme.try_post(&accounts, merged(fields.clone(), bad)).await.expect(400);
    }
    let account = Record::new("provider-accounts", acme.post(&accounts, fields.clone()).await);
    assert_eq!(guarantee(&claude).await, "ceiling");
    acme.patch(&claude, json!({ "adapterConfig": { "providerAccount": "none" } })).await;
    assert_eq!(guarantee(&claude).await, "margin");
    assert_eq!(guarantee(&acme.agent("Script").await).await, "reported");

    let ann = acme.puppet_with("Ann", json!({ "adapterConfig": { "providerAccount": "anthropic" } })).await;
    acme.assign(&ann).await;
    let run = ann.next_run().await;
    ask(&run, 1).await.ok();
    assert_eq!(acme.post(&accounts, merged(fields, json!({ "key": "the-next-key" }))).await["id"], account.id);
    ask(&run, 1).await.ok();
    let keys: Vec<_> = provider.received().iter().map(|request| request.headers["x-api-key"].clone()).collect();
    assert_eq!(keys, [KEY, "the-next-key"]);
    let shown = json!([run.env, acme.get(&accounts).await, acme.activity().await]).to_string();
    assert!(shown.contains("provider_account.updated") && !shown.contains(KEY) && !shown.contains("the-next-key"));

    acme.delete(&account).await;
    assert_eq!(ask(&run, 1).await.status, 400);
    assert_has(&run.ended().await, json!({ "errorCode": "misconfigured" }));
}
