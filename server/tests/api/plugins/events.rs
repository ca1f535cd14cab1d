//! What plugins hear of, and that they miss none of it.

use super::*;

#[apply(on_sqlite)]
async fn changes_arrive_as_paperclips_events_and_private_ones_do_not(acme: Company) {
    let (rival, pat) = (acme.world.company("Rival").await, acme.person("Pat", "admin").await);
    acme.issue(json!({ "title": "Before" })).await;
    let plugin = Fixture::start(&acme, LATEST, whole_manifest()).await;
    let ann = acme.script("Ann", "exit 0 # a-hidden-setting", json!({})).await;
    let project = acme.create("projects", json!({ "name": "Site" })).await;
    let issue = acme.issue(json!({ "title": "After", "projectId": project.id })).await;
    acme.patch(&issue, json!({ "priority": "high", "description": "a-hidden-text" })).await;
    let comment = acme.comment(&issue, "Noted.").await;
    let run = acme.wake(&ann).await;
    acme.until_ended(&run).await;
    acme.spend(&ann, 1, json!({})).await;
    let approval = acme.ask(&acme, "request_board_approval", json!({ "title": "a-hidden-payload" })).await;
    acme.act(&approval, "approve").await;

    let private = acme.script("Own", "exit 0", json!({ "privateToUserIds": [pat.id] })).await;
    let private_run = Record::new("heartbeat-runs", pat.act(&private, "wakeup").await);
    pat.until(&private_run, json!({ "status": "succeeded" })).await;
    pat.patch(format!("{private}/budgets"), json!({ "budgetMonthlyCents": 1 })).await;
    pat.post(format!("{acme}/cost-events"), acme.cost(&private, 2)).await;
    let chat = acme.create("chats", json!({ "agentId": ann.id, "body": "a-hidden-chat" })).await;
    let chat_run = acme.latest_run(&ann).await;
    acme.until_ended(&chat_run).await;
    acme.create("secrets", json!({ "name": "a-hidden-name", "value": "a-hidden-value" })).await;
    rival.issue(json!({ "title": "a-hidden-issue" })).await;

    let heard = plugin.heard().await;
    let about_issue = |kind: &str, payload: Value| {
        let payload = merged(json!({ "identifier": issue["identifier"], "projectId": project.id }), payload);
        json!({ "eventType": kind, "companyId": acme.id, "actorType": "user", "entityType": "issue", "entityId": issue.id, "payload": payload })
    };
    for expected in [
        about_issue("issue.created", json!({ "title": "After" })),
        about_issue("issue.updated", json!({ "priority": "high", "_previous": { "priority": "medium" } })),
        about_issue("issue.comment.created", json!({ "commentId": comment["id"], "bodySnippet": "Noted." })),
        json!({ "eventType": "project.created", "entityId": project.id }),
        json!({ "eventType": "agent.created", "payload": { "name": "Ann" } }),
        json!({ "eventType": "agent.run.started", "payload": { "runId": run.id, "agentId": ann.id } }),
        json!({ "eventType": "agent.run.finished", "payload": { "runId": run.id, "status": "succeeded" } }),
        json!({ "eventType": "cost_event.created", "payload": { "agentId": ann.id } }),
        json!({ "eventType": "approval.decided", "entityId": approval.id, "payload": { "status": "approved" } }),
    ] {
        only(&heard, expected);
    }
    for hidden in ["a-hidden", "Before", "passed a filter", &private.id, &private_run.id, &chat.id, &chat_run.id] {
        assert!(!heard.to_string().contains(hidden), "`{hidden}` is in {heard}");
    }
}

async fn burst(acme: &Company, count: usize, kills: usize) {
    let plugin = Fixture::start(acme, LATEST, whole_manifest()).await;
    let title = |number: usize| if number % (count / kills) == count / kills / 2 { "Kill" } else { "Work" };
    let mut made = Vec::new();
    for number in 0..count {
        made.push(acme.issue(json!({ "title": title(number) })).await.id);
    }
    // The server stops too, with the worker down and most of the burst undelivered.
    plugin.until_failed(1).await;
    acme.world.restart().await;
    let heard = eventually("the whole burst", async || {
        let health = acme.get(format!("{plugin}/health")).await;
        if health["worker"] == "restarting" {
            acme.world.clock.advance(std::time::Duration::from_secs(2));
        }
        let is_through = has(&health, &json!({ "worker": "running", "companies": [{ "eventsBehind": 0 }] }));
        if is_through { Ok(plugin.told("events").await) } else { Err(health) }
    });
    assert_eq!(each(&matching(&heard.await, json!({ "eventType": "issue.created" })), "entityId"), json!(made));
}

#[apply(on_both_databases)]
async fn killing_the_worker_during_a_burst_loses_no_event(acme: Company) {
    burst(&acme, 60, 2).await;
}

#[test]
#[ignore = "takes a minute"]
fn killing_the_worker_during_a_burst_loses_no_event_at_full_size() {
    for engine in [Engine::Sqlite, Engine::Postgres] {
        run_test(engine, async |acme| burst(&acme, 3000, 6).await);
    }
}

#[apply(on_sqlite)]
async fn a_plugin_that_the_server_has_disabled_catches_up(acme: Company) {
    let plugin = Fixture::start(&acme, FIRST, whole_manifest()).await;
    acme.act(&plugin, "disable").await;
    plugin.until_health(json!({ "status": "disabled", "worker": "stopped" })).await;
    let missed = acme.issue(json!({})).await;
    acme.act(&plugin, "enable").await;
    assert_eq!(each(&plugin.heard().await, "entityId"), json!([missed.id]));

    // What a company does while it has the plugin off is none of the plugin's business.
    acme.post(plugin.here("disable"), json!({})).await;
    acme.issue(json!({})).await;
    assert_eq!(each(&plugin.enable_for(&acme).await.heard().await, "entityId"), json!([missed.id]));
}

#[apply(on_sqlite)]
async fn answers_to_events_come_to_an_end(acme: Company) {
    let comments = async |issue: &Record| items(&acme.get(format!("{issue}/comments")).await).len();
    let one = Fixture::start(&acme, FIRST, whole_manifest()).await;
    let issue = acme.issue(json!({})).await;
    acme.comment(&issue, "Echo").await;
    one.heard().await;
    assert_eq!(comments(&issue).await, 2);
    // It does hear of what it has done of its own accord.
    one.result("issues.createComment", json!([issue.id, "Echo", acme.id])).await;
    one.heard().await;
    assert_eq!(comments(&issue).await, 4);

    let other = Fixture::start(&acme, LATEST, merged(whole_manifest(), json!({ "id": "other" }))).await;
    let issue = acme.issue(json!({})).await;
    acme.comment(&issue, "Echo").await;
    one.until_logged("answered each other").await;
    other.until_logged("answered each other").await;
    assert_eq!(comments(&issue).await, 1 + 2 * 8);

    // An issue that answers anyone's but a person's lies one level deeper, so that such a chain ends too.
    acme.create_as(&acme.key(&acme.agent("Ann").await).await, "issues", json!({ "title": "Breed" })).await;
    acme.until(
        format!("{acme}/issues?originKindPrefix=plugin:"),
        json!([{ "requestDepth": 1 }, { "requestDepth": 1 }]),
    )
    .await;
}
