//! Settings, jobs, webhooks, tools and the UI's bridge.

use super::*;
use crate::mcp::converse;

#[apply(on_sqlite)]
async fn settings_must_fit_the_schema_and_reach_the_worker(acme: Company) {
    let (plugin, rival) = (Fixture::start(&acme, LATEST, whole_manifest()).await, acme.world.company("Rival").await);
    let theirs = rival.create("secrets", json!({ "name": "Token", "value": "A value." })).await;
    for (config, field) in [
        (json!({ "greeting": "H" }), "greeting"),
        (json!({ "greting": "Hello" }), "greting"),
        (json!({ "token": theirs.id }), "token"),
        (json!({ "token": "a-pasted-key" }), "token"),
    ] {
        let refusal = acme.try_put(plugin.here("config"), json!({ "configJson": config })).await.expect(400);
        assert_has(&refusal["details"], json!([{ "path": ["configJson", field] }]));
        assert!(!refusal.to_string().contains("a-pasted-key"));
    }
    let verdict = acme.post(plugin.here("config/test"), json!({ "configJson": { "greeting": "Boo" } })).await;
    assert_eq!(verdict, json!({ "valid": false, "supported": true, "message": "That is no greeting." }));

    acme.put(plugin.here("config"), json!({ "configJson": { "greeting": "Ahoy" } })).await;
    assert_eq!(plugin.told("configs").await, json!([{ "greeting": "Hello" }, { "greeting": "Ahoy" }]));
    let other = plugin.enable_for(&rival).await;
    assert_eq!(plugin.result("config.get", json!([])).await, json!({ "greeting": "Ahoy" }));
    assert_eq!(other.result("config.get", json!([])).await, json!({ "greeting": "Hello" }));
    let log = acme.activity().await;
    only(&log, json!({ "action": "plugin.configured", "details": { "fields": ["greeting"] } }));
    assert!(!log.to_string().contains("Ahoy"));
}

#[apply(on_sqlite)]
async fn a_plugin_with_one_set_of_settings_never_serves_a_company_with_anothers(acme: Company) {
    let (folder, rival) = (write_package(&acme.world, LATEST, whole_manifest()), acme.world.company("Rival").await);
    fs::write(folder.join("single-company"), "").unwrap();
    let ours = Fixture::start_from(&acme, folder).await;
    let theirs = Fixture { company: rival.clone(), ..ours.clone() };
    rival.post(theirs.here("enable"), json!({ "configJson": { "greeting": "Ahoy" } })).await;
    let issue = rival.issue(json!({})).await;

    assert_mentions(&theirs.try_act("sdk", json!({})).await.expect(502)["error"], "one set of settings");
    assert_mentions(&ours.until_health(json!({ "worker": "running", "healthy": false })).await["message"], "Rival");
    assert_eq!(ours.heard().await, json!([]));
    rival.put(theirs.here("config"), json!({ "configJson": {} })).await;
    theirs.data("echo", json!({})).await;
    assert_eq!(each(&theirs.heard().await, "entityId"), json!([issue.id]));
}

#[apply(on_both_databases)]
async fn jobs_run_on_schedule_and_on_request(acme: Company) {
    let plugin = Fixture::start(&acme, FIRST, whole_manifest()).await;
    let (runs, midnight) = (format!("{plugin}/jobs/nightly/runs"), acme.world.next_midnight());
    assert_has(&acme.get(format!("{plugin}/jobs")).await, json!([{ "nextRunAt": midnight }, { "nextRunAt": null }]));

    // The slots that the server has missed come to one run.
    acme.world.stop().await;
    acme.world.clock.advance(3 * DAY);
    acme.world.restart().await;
    acme.until(&runs, json!([{ "trigger": "schedule", "status": "succeeded" }])).await;
    let run = acme.try_post(format!("{plugin}/jobs/nightly/trigger"), json!({})).await.expect(202);
    acme.until(&runs, json!([{ "id": run["id"], "status": "succeeded" }, {}])).await;
    let manual = json!({ "trigger": "manual", "runId": run["id"], "companies": [{ "id": acme.id }] });
    assert_has(&plugin.told("jobs").await, json!([{ "trigger": "schedule" }, manual]));

    acme.act(&plugin, "jobs/broken/trigger").await;
    acme.until(format!("{plugin}/jobs/broken/runs"), json!([{ "status": "failed", "error": "It broke." }])).await;
    acme.try_post(format!("{plugin}/jobs/other/trigger"), json!({})).await.expect(404);
}

#[apply(on_sqlite)]
async fn a_webhook_arrives_byte_for_byte_and_its_sender_learns_nothing(acme: Company) {
    let plugin = Fixture::start(&acme, LATEST, whole_manifest()).await;
    let deliver = async |endpoint: &str, signature: &str, body: Vec<u8>| {
        let request = acme.world.nobody.request(Method::POST, format!("{plugin}/webhooks/{endpoint}?from=sender"));
        Reply::to(request.header("x-signature", signature).header("cookie", "session=theirs").body(body)).await
    };
    let body = "{ \"b\":1,\r\n \"a\": \"é\" }";
    let delivery = deliver("push", "right", body.into()).await.ok();
    assert!(!deliver("push", "wrong", body.into()).await.expect(502).to_string().contains("right"));
    plugin.until_logged("The signature should be").await;
    deliver("other", "right", body.into()).await.expect(404);
    deliver("push", "right", vec![0xff]).await.expect(400);

    let told = plugin.told("webhooks").await;
    assert_has(&told, json!([{ "rawBody": body, "parsedBody": { "a": "é" }, "requestId": delivery["deliveryId"] }]));
    assert_eq!(told[0]["headers"].get("cookie"), None);
    assert_mentions(&acme.read("plugins").await[0]["webhooks"][0]["url"], &format!("/api{plugin}/webhooks/push"));
}

#[apply(on_sqlite)]
async fn an_agent_finds_and_calls_a_plugins_tools_through_mcp(acme: Company) {
    let (plugin, ann) = (Fixture::start(&acme, LATEST, whole_manifest()).await, acme.puppet("Ann").await);
    let project = acme.create("projects", json!({ "name": "Site" })).await;
    acme.issue(json!({ "assigneeAgentId": ann.id, "projectId": project.id })).await;
    let (run, tool) = (ann.next_run().await, "test_fixture__greet");
    let calls = json!([[tool, { "name": "Sam" }], [tool, { "name": "Nobody" }], [tool, {}]]);
    let seen = converse(&acme, "stdio holdco", &run.env["PAPERCLIP_API_KEY"], calls).await;

    assert_has(&only(&seen["tools"], json!({ "name": tool })), json!({ "inputSchema": { "required": ["name"] } }));
    assert_has(
        &seen["results"],
        json!([{ "content": [{ "text": "Hello, Sam." }, {}] }, { "isError": true }, { "isError": true }]),
    );
    let context: Value = text(&seen["results"][0]["content"][1]["text"]).parse().unwrap();
    assert_eq!(context, json!({ "agentId": ann.id, "runId": run.id, "companyId": acme.id, "projectId": project.id }));
    assert_mentions(&seen["results"][1], "no such person");
    assert_mentions(&seen["results"][2], "parameters.name");
    assert_has(
        &acme.read("activity?action=plugin.tool_called").await,
        json!([{ "runId": run.id }, { "runId": run.id }]),
    );

    acme.post(plugin.here("disable"), json!({})).await;
    assert_eq!(run.get(format!("{acme}/plugin-tools")).await, json!([]));
    run.try_post(format!("{acme}/plugin-tools/execute"), json!({ "tool": format!("{KEY}:greet") })).await.expect(404);
}

#[apply(on_sqlite)]
async fn the_bridge_serves_only_companies_that_have_enabled_the_plugin(acme: Company) {
    let (plugin, rival) = (Fixture::start(&acme, FIRST, whole_manifest()).await, acme.world.company("Rival").await);
    let viewer = acme.person("Vic", "viewer").await;
    let slots = viewer.get(format!("{acme}/directory")).await["pluginSlots"].take();
    assert_has(&slots, json!([{ "pluginKey": KEY, "type": "dashboardWidget", "exportName": "Tile" }]));
    let entry = viewer.try_get(text(&slots[0]["entryUrl"]).trim_start_matches("/api")).await;
    assert_eq!(entry.header("content-type"), Some("text/plain; charset=utf-8"));
    assert_eq!(entry.header("content-security-policy"), Some("sandbox; default-src 'none'"));
    assert_mentions(&entry.ok(), "export const Tile");
    for file in ["../worker.mjs", "/etc/passwd", ".", "absent.js"] {
        viewer.try_get(plugin.here(&format!("ui?file={file}"))).await.expect(404);
    }
    let frame =
        Reply::to(holdco_adapters::http_client().no_proxy().build().unwrap().get(acme.origin() + "/plugin-frame.html"))
            .await;
    assert!(
        frame
            .header("content-security-policy")
            .unwrap()
            .starts_with("sandbox allow-scripts allow-forms; default-src 'none';")
    );

    let echo = viewer.post(plugin.here("data/echo"), json!({ "params": { "companyId": rival.id, "n": 1 } })).await;
    assert_has(&echo, json!({ "data": { "companyId": acme.id, "n": 1 } }));
    assert_has(
        &acme.try_post(plugin.here("data/absent"), json!({})).await.expect(404),
        json!({ "code": "WORKER_ERROR" }),
    );
    assert_eq!(rival.read("directory").await["pluginSlots"], json!([]));
    for path in ["data/echo", "actions/sdk"] {
        let refusal = rival.try_post(format!("{rival}{plugin}/{path}"), json!({})).await.expect(409);
        assert_eq!(refusal["code"], "plugin_not_enabled");
    }
    rival.try_get(format!("{rival}{plugin}/ui")).await.expect(409);
}
