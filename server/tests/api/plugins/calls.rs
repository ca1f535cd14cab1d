//! Every call that a worker can make.

use std::collections::BTreeSet;

use holdco::settings::Options;

use super::*;
use crate::harness::receivers::Receiver;

const CAPABILITY_DENIED: i64 = -32001;
const SCOPE_DENIED: i64 = -32005;
const SECRET: &str = "the-value-of-the-token";
/// What the first SDK has no function for.
const ADDED_SINCE: [&str; 2] = ["issues.relations.get", "telemetry.track"];

/// A function of the SDK, its arguments, what its result has, and whether it is a request about one company.
type Step = (&'static str, Value, Value, bool);

/// Makes records in the company, and returns a call of each kind on them, and the company's secret.
async fn steps(company: &Company, url: &str) -> (Vec<Step>, Record) {
    let (c, ann) = (&company.id, company.script("Ann", "exit 0", json!({})).await);
    let (project, goal) = (
        company
            .create("projects", json!({ "name": "Site", "workspace": { "name": "Code", "checkCommand": "true" } }))
            .await,
        company.create("goals", json!({ "title": "Grow" })).await,
    );
    let blocker = company.issue(json!({ "title": "First" })).await;
    let issue = company.issue(json!({ "projectId": project.id, "blockedByIssueIds": [blocker.id] })).await;
    let secret = company.create("secrets", json!({ "name": "Token", "value": SECRET })).await;
    let (i, key) = (&issue.id, json!({ "scopeKind": "issue", "scopeId": issue.id, "stateKey": "seen" }));
    let entity = json!({ "entityType": "ticket", "scopeKind": "project", "scopeId": project.id, "externalId": "T-1", "data": { "n": 1 } });
    let origin = format!("plugin:{KEY}");
    let in_company = [
        ("companies.get", json!([c]), json!({ "id": c })),
        ("projects.list", json!([{ "companyId": c }]), json!([{ "name": "Site" }])),
        ("projects.get", json!([project.id, c]), json!({ "name": "Site" })),
        ("projects.listWorkspaces", json!([project.id, c]), json!([{ "name": "Code", "projectId": project.id }])),
        ("projects.getPrimaryWorkspace", json!([project.id, c]), json!({ "isPrimary": true })),
        ("projects.getWorkspaceForIssue", json!([i, c]), json!({ "name": "Code" })),
        ("issues.list", json!([{ "companyId": c, "projectId": project.id, "limit": 5 }]), json!([{ "id": i }])),
        ("issues.get", json!([i, c]), json!({ "identifier": issue["identifier"] })),
        (
            "issues.create",
            json!([{ "companyId": c, "title": "Made" }]),
            json!({ "status": "backlog", "originKind": origin }),
        ),
        ("issues.update", json!([i, { "priority": "high" }, c]), json!({ "priority": "high" })),
        ("issues.relations.get", json!([i, c]), json!({ "blockedBy": [{ "id": blocker.id }], "blocks": [] })),
        (
            "issues.createComment",
            json!([i, "Said \u{2028}.", c]),
            json!({ "authorType": "plugin", "authorPlugin": KEY }),
        ),
        ("issues.listComments", json!([i, c]), json!([{ "body": "Said \u{2028}." }])),
        (
            "issues.documents.upsert",
            json!([{ "issueId": i, "companyId": c, "key": "spec", "body": "One" }]),
            json!({ "body": "One" }),
        ),
        (
            "issues.documents.upsert",
            json!([{ "issueId": i, "companyId": c, "key": "spec", "body": "Two" }]),
            json!({ "latestRevisionNumber": 2 }),
        ),
        ("issues.documents.get", json!([i, "spec", c]), json!({ "body": "Two" })),
        ("issues.documents.list", json!([i, c]), json!([{ "key": "spec" }])),
        ("issues.documents.delete", json!([i, "spec", c]), json!(null)),
        ("issues.documents.get", json!([i, "spec", c]), json!(null)),
        ("agents.list", json!([{ "companyId": c, "status": "idle" }]), json!([{ "id": ann.id }])),
        ("agents.get", json!([ann.id, c]), json!({ "name": "Ann" })),
        ("agents.pause", json!([ann.id, c]), json!({ "status": "paused" })),
        ("agents.resume", json!([ann.id, c]), json!({ "status": "idle" })),
        ("agents.invoke", json!([ann.id, c, { "prompt": "Look around." }]), json!({})),
        ("goals.list", json!([{ "companyId": c, "status": "planned" }]), json!([{ "id": goal.id }])),
        ("goals.get", json!([goal.id, c]), json!({ "title": "Grow" })),
        (
            "goals.create",
            json!([{ "companyId": c, "title": "More", "parentId": goal.id }]),
            json!({ "parentId": goal.id }),
        ),
        ("goals.update", json!([goal.id, { "status": "active" }, c]), json!({ "status": "active" })),
        ("state.set", json!([key, { "n": 1 }]), json!(null)),
        ("state.get", json!([key]), json!({ "n": 1 })),
        ("state.delete", json!([key]), json!(null)),
        ("state.get", json!([key]), json!(null)),
        ("entities.upsert", json!([entity]), json!({ "externalId": "T-1" })),
        ("entities.upsert", json!([merged(entity, json!({ "data": { "n": 2 } }))]), json!({ "data": { "n": 2 } })),
        ("events.emit", json!(["synced", c, { "count": 3 }]), json!(null)),
        (
            "activity.log",
            json!([{ "companyId": c, "message": "Synced.", "entityType": "issue", "entityId": i }]),
            json!(null),
        ),
        ("secrets.resolve", json!([{ "type": "secret_ref", "secretId": secret.id }]), json!("***")),
    ];
    let elsewhere = [
        ("companies.list", json!([]), json!([{ "id": c }])),
        ("config.get", json!([]), json!({ "greeting": "Hello" })),
        ("entities.list", json!([{ "entityType": "ticket" }]), json!([{ "data": { "n": 2 } }])),
        (
            "http.fetch",
            json!([format!("{url}/ping"), { "method": "POST", "body": "Ping" }]),
            json!({ "status": 200, "body": "/ping" }),
        ),
        ("metrics.write", json!(["synced", 3]), json!(null)),
        ("telemetry.track", json!(["opened"]), json!(null)),
        ("logger.warn", json!(["Careful.", { "n": 1 }]), json!(null)),
        ("streams.open", json!(["ticks", c]), json!(null)),
        ("streams.emit", json!(["ticks", { "n": 1 }]), json!(null)),
        ("streams.close", json!(["ticks"]), json!(null)),
    ];
    let in_company = in_company.into_iter().map(|(path, args, result)| (path, args, result, true));
    (in_company.chain(elsewhere.into_iter().map(|(path, args, result)| (path, args, result, false))).collect(), secret)
}

/// What the plugin has done in the company's log.
async fn doings(company: &Company) -> Value {
    company.get_all(format!("{company}/activity?actorType=plugin")).await
}

async fn every_call_works(acme: Company, sdk: &str) {
    let receiver = Receiver::up();
    let hosts = Some(vec![receiver.url.trim_start_matches("http://").to_owned()]);
    acme.world.restart_with(Options { plugin_private_hosts: hosts, ..Options::default() }).await;
    let ((steps, secret), plugin) =
        (steps(&acme, &receiver.url).await, Fixture::start(&acme, sdk, whole_manifest()).await);
    acme.put(plugin.here("config"), json!({ "configJson": { "token": secret.id } })).await;
    let mut stream = Stream::open(&acme).await;

    // It subscribed as it started.
    let mut called = BTreeSet::from(["events.subscribe".to_owned()]);
    for (path, args, result, _) in steps {
        let outcome = plugin.sdk(path, args).await;
        if sdk == FIRST && ADDED_SINCE.contains(&path) {
            assert_has(&outcome, json!({ "isAbsent": true }));
            called.insert(path.to_owned());
        } else {
            assert!(has(&outcome, &json!({ "result": result })), "{path} gave {outcome}");
            called.insert(text(&outcome["method"]).to_owned());
        }
    }
    assert_eq!(called, holdco::plugins::methods().map(str::to_owned).collect());

    for (kind, event) in [("open", json!(null)), ("event", json!({ "n": 1 })), ("close", json!(null))] {
        assert_has(&stream.next().await, json!({ "channel": "ticks", "type": kind, "event": event }));
    }
    assert_eq!(receiver.received()[0].body, "Ping");
    assert_has(&plugin.until_logged("Careful.").await, json!({ "level": "warn", "meta": { "n": 1 } }));
    plugin.until_health(json!({ "healthy": true, "metrics": [{ "name": "synced", "value": 3 }] })).await;
    let done = doings(&acme).await;
    assert!(items(&done).iter().all(|row| row["actorId"] == KEY), "{done}");
    only(&done, json!({ "action": "plugin.logged", "entityType": "issue", "details": { "message": "Synced." } }));
    assert_mentions(&only(&done, json!({ "action": "heartbeat.invoked" })), "Look around.");
    only(&plugin.heard().await, json!({ "eventType": format!("plugin.{KEY}.synced"), "payload": { "count": 3 } }));
    assert_has(&plugin.sdk("agents.sessions.list", json!([acme.id, acme.id])).await, json!({ "code": -32601 }));
}

#[apply(on_sqlite)]
async fn every_call_works_on_the_first_sdk(acme: Company) {
    every_call_works(acme, FIRST).await;
}

#[apply(on_both_databases)]
async fn every_call_works_on_the_latest_sdk(acme: Company) {
    every_call_works(acme, LATEST).await;
}

/// The SDK says which capability each call takes, so this also holds the host's table to the SDK's.
#[apply(on_sqlite)]
async fn each_call_is_refused_without_its_capability(acme: Company) {
    let receiver = Receiver::up();
    let (steps, _) = steps(&acme, &receiver.url).await;
    for sdk in [FIRST, LATEST] {
        let plugin = Fixture::start(&acme, sdk, json!({ "id": sdk })).await;
        for (path, args, ..) in steps.iter().filter(|(path, ..)| sdk == LATEST || !ADDED_SINCE.contains(path)) {
            let outcome = plugin.sdk(path, args.clone()).await;
            match outcome["capability"].as_str() {
                Some(capability) => {
                    assert_has(&outcome, json!({ "code": CAPABILITY_DENIED }));
                    assert_mentions(&outcome["message"], &format!("`{capability}`"));
                }
                None => assert!(outcome.get("result").is_some(), "{path} gave {outcome}"),
            }
        }
        plugin.until_logged("`events.subscribe`").await;
        acme.issue(json!({})).await;
        assert_eq!(plugin.heard().await, json!([]));
    }
    assert_eq!((doings(&acme).await, receiver.received().len()), (json!([]), 0));
}

#[apply(on_sqlite)]
async fn each_call_is_refused_for_another_company(acme: Company) {
    let rival = acme.world.company("Rival").await;
    let (steps, secret) = steps(&rival, "").await;
    let steps: Vec<_> = steps.into_iter().filter(|step| step.3).collect();
    let refuses_all = async |plugin: &Fixture, sdk: &str| {
        for (path, args, ..) in steps.iter().filter(|(path, ..)| sdk == LATEST || !ADDED_SINCE.contains(path)) {
            let outcome = plugin.sdk(path, args.clone()).await;
            assert_eq!(outcome["code"], SCOPE_DENIED, "{path} gave {outcome}");
        }
        assert_eq!(each(&plugin.result("companies.list", json!([])).await, "id"), json!([acme.id]));
        assert_eq!(plugin.result("entities.list", json!([{}])).await, json!([]));
        plugin.sdk("streams.open", json!(["ticks", rival.id])).await;
        plugin.until_logged("`streams.open` was refused").await;
    };
    refuses_all(&Fixture::start(&acme, FIRST, merged(whole_manifest(), json!({ "id": FIRST }))).await, FIRST).await;
    let ours = Fixture::start(&acme, LATEST, whole_manifest()).await;
    refuses_all(&ours, LATEST).await;

    // Nor does it help that the other company has the plugin too, since the request is not that one's.
    let theirs = ours.enable_for(&rival).await;
    rival.put(theirs.here("config"), json!({ "configJson": { "token": secret.id } })).await;
    theirs
        .result("entities.upsert", json!([{ "entityType": "note", "scopeKind": "company", "scopeId": rival.id }]))
        .await;
    refuses_all(&ours, LATEST).await;
    assert_has(&ours.sdk("config.get", json!([rival.id])).await, json!({ "code": SCOPE_DENIED }));

    // Nor that the call names our company, and their record.
    for (path, args, ..) in &steps {
        let args: Value = args.to_string().replace(&rival.id, &acme.id).parse().unwrap();
        let outcome = ours.sdk(path, args.clone()).await;
        let names_a_record =
            args.to_string().replace(&acme.id, "").split('"').any(|word| word.parse::<uuid::Uuid>().is_ok());
        let is_nothing = outcome["result"].is_null() || outcome["result"] == json!([]);
        assert!(is_nothing || !names_a_record, "{path} gave {outcome}");
    }
    assert_eq!(doings(&rival).await, json!([]));
}

#[apply(on_sqlite)]
async fn a_secret_is_given_only_if_chosen_and_shows_nowhere(acme: Company) {
    let plugin = Fixture::start(&acme, LATEST, whole_manifest()).await;
    let chosen = acme.create("secrets", json!({ "name": "Chosen", "value": SECRET })).await;
    let other = acme.create("secrets", json!({ "name": "Other", "value": "another-value" })).await;
    acme.put(plugin.here("config"), json!({ "configJson": { "token": chosen.id } })).await;

    assert_has(
        &plugin.try_act("leak", json!({})).await.ok(),
        json!({ "data": { "secret": "***", "length": SECRET.len() } }),
    );
    assert_has(&plugin.until_logged("It is").await, json!({ "message": "It is ***.", "meta": { "secret": "***" } }));
    assert_mentions(&plugin.sdk("secrets.resolve", json!([other.id])).await["message"], "do not refer to");
    acme.patch(&chosen, json!({ "status": "disabled" })).await;
    assert_mentions(&plugin.try_act("leak", json!({})).await.expect(502)["error"], "disabled");
    assert!(!acme.activity().await.to_string().contains(SECRET));
}

#[apply(on_sqlite)]
async fn a_plugin_has_no_more_rights_than_a_member(acme: Company) {
    let (c, receiver, pat) = (&acme.id, Receiver::up(), acme.person("Pat", "admin").await);
    let mut manifest = whole_manifest();
    manifest["capabilities"].as_array_mut().unwrap().retain(|name| !text(name).ends_with("human_attributed"));
    let plugin = Fixture::start(&acme, LATEST, manifest).await;
    let (ann, issue) = (acme.agent("Ann").await, acme.issue(json!({})).await);
    let private = acme.script("Own", "exit 0", json!({ "privateToUserIds": [pat.id] })).await;

    let agents = plugin.result("agents.list", json!([{ "companyId": c }])).await;
    assert_eq!((each(&agents, "id"), each(&agents, "adapterConfig")), (json!([ann.id]), json!([{}])));
    assert_eq!(plugin.result("agents.get", json!([private.id, c])).await, json!(null));
    for (path, args, cause) in [
        ("agents.pause", json!([private.id, c]), "no agent"),
        ("agents.invoke", json!([private.id, c, { "prompt": "Work." }]), "no agent"),
        ("issues.update", json!([issue.id, { "assigneeAgentId": private.id }, c]), "private"),
        ("issues.createComment", json!([issue.id, "Yes.", c, { "actorUserId": pat.id }]), "human_attributed"),
        (
            "issues.create",
            json!([{ "companyId": c, "title": "Mine", "originKind": "routine_execution" }]),
            "originKind",
        ),
        ("issues.create", json!([{ "companyId": c }]), "title"),
        ("http.fetch", json!([receiver.url]), "private or loopback"),
    ] {
        assert_mentions(&plugin.sdk(path, args).await["message"], cause);
    }
    assert_mentions(&plugin.try_act("nul", json!({})).await.expect(502)["error"], "NUL");
    plugin.result("issues.update", json!([issue.id, { "comment": "Smuggled", "hiddenAt": "2027-01-01" }, c])).await;
    plugin.until_logged("does not change `hiddenAt`").await;
    plugin.result("issues.createComment", json!([issue.id, "@Own, work.", c])).await;
    assert_has(&acme.get(format!("{issue}/comments")).await, json!([{ "body": "@Own, work." }]));
    assert_has(&acme.get(&issue).await, json!({ "hiddenAt": null }));
    assert_eq!((acme.runs(&private).await, receiver.received().len()), (json!([]), 0));
}

#[apply(on_sqlite)]
async fn what_a_plugin_does_is_no_input_to_the_loop_breaker(acme: Company) {
    acme.world.restart_with(Options { loop_limit: 2.try_into().ok(), ..Options::default() }).await;
    let (c, plugin) = (&acme.id, Fixture::start(&acme, LATEST, whole_manifest()).await);
    let (ann, pat) = (acme.script("Ann", "exit 0", json!({})).await, acme.person("Pat", "member").await);
    let issue = acme.issue(json!({ "assigneeAgentId": ann.id, "status": "backlog" })).await;
    let comment =
        async || plugin.result("issues.createComment", json!([issue.id, "Go on.", c, { "actorUserId": pat.id }])).await;
    for runs in 1..=2 {
        assert_has(&comment().await, json!({ "authorType": "plugin", "authorUserId": pat.id }));
        acme.until_runs(&ann, &vec!["succeeded"; runs]).await;
    }
    comment().await;
    acme.until(&issue, json!({ "status": "blocked" })).await;
    comment().await;
    assert_mentions(&acme.get(&issue).await["holdReason"], "no input from a person");

    let sam = acme.script("Sam", "exit 0", json!({})).await;
    let invoke = async || plugin.sdk("agents.invoke", json!([sam.id, c, { "prompt": "Again." }])).await;
    for _ in 0..2 {
        acme.until_ended(format!("/heartbeat-runs/{}", text(&invoke().await["result"]["runId"]))).await;
    }
    assert_mentions(&invoke().await["message"], "too often");
    acme.world.advance(6 * MINUTE).await;
    assert!(invoke().await["result"]["runId"].is_string());
}
