//! Secrets reach the runs that they are for, and appear nowhere else.

use std::fs;

use crate::harness::*;

#[apply(on_both_databases)]
async fn no_secret_token_or_password_is_in_any_reply_log_or_file(acme: Company) {
    let mut server = acme.world.start_binary(&[("SERVERS_OWN", "marker-of-the-server"), ("HOLDCO_LOG", "debug")]).await;
    let by_id = acme.create("secrets", json!({ "name": "First", "value": "marker-by-id" })).await;
    acme.create("secrets", json!({ "name": "Second", "value": "marker-by-name" })).await;
    let project = acme.create("projects", json!({ "name": "Site", "env": { "D": "marker-of-the-project" } })).await;
    let env = json!({
        "A": { "type": "secret_ref", "secretId": by_id.id }, "B": "Bearer ${secret:second}", "C": "marker-inline",
    });
    let ann = acme.puppet_with("Ann", json!({ "adapterConfig": { "env": env } })).await;
    let as_bob = acme.key(&acme.agent("Bob").await).await;
    let issue = acme.issue(json!({ "assigneeAgentId": ann.id, "projectId": project.id })).await;

    let run = ann.next_run().await;
    let given = ["A", "B", "C", "D"].map(|name| run.env[name].as_str());
    assert_eq!(given, ["marker-by-id", "Bearer marker-by-name", "marker-inline", "marker-of-the-project"]);
    assert!(!run.env.keys().any(|name| name == "SERVERS_OWN" || name.starts_with("HOLDCO_BOARD")));
    let hirer = run.with_header("idempotency-key", "once");
    hirer.post(format!("{acme}/agent-hires"), json!({ "name": "Twin" })).await;
    run.shell("env; env >&2");
    assert_mentions(&run.exit(1).await["stdoutExcerpt"], "A=***");
    acme.post(format!("{by_id}/rotate"), json!({ "value": "marker-rotated" })).await;
    acme.patch(&ann, json!({ "adapterConfig": { "env": { "C": "marker-changed" } } })).await;
    acme.put("/auth/password", json!({ "password": "marker-password" })).await;
    acme.world.nobody.try_post("/auth/sign-in", json!({ "password": "marker-wrong" })).await.expect(401);
    let signed_in = acme.world.nobody.try_post("/auth/sign-in", json!({ "password": "marker-password" })).await;
    let cookie = signed_in.header("set-cookie").unwrap().split(';').next().unwrap();
    let (_, session) = cookie.split_once('=').unwrap();
    acme.world.nobody.with_header("cookie", cookie).with_header("origin", &acme.origin()).get(&acme).await;
    if acme.world.engine == Engine::Sqlite {
        acme.post("/backups", json!({})).await;
    }

    let mut places = Vec::new();
    let lists = ["agents", "projects", "secrets", "approvals", "activity", "heartbeat-runs", "attention"];
    let records = [format!("{run}/log"), format!("{run}/events"), run.to_string(), ann.to_string(), issue.to_string()];
    for path in
        lists.map(|list| format!("{acme}/{list}")).into_iter().chain(records).chain(["/instance/activity".into()])
    {
        places.push((path.clone(), acme.get(&path).await.to_string()));
    }
    as_bob.try_get(format!("{run}/log")).await.expect(403);
    assert_has(&as_bob.get(&run).await, json!({ "stdoutExcerpt": null }));
    assert_eq!(as_bob.get(&ann).await["adapterConfig"], json!({}));
    server.kill().await;
    places.push(("the server's log".into(), server.output()));
    for file in files_under(&acme.world.data_dir()).into_iter().chain(acme.world.database_files().await) {
        let bytes = fs::read(&file).unwrap();
        places.push((file.display().to_string(), String::from_utf8_lossy(&bytes).into()));
    }
    for (place, content) in places {
        for secret in ["marker-", &run.env["PAPERCLIP_API_KEY"], "hc_agent_", BOARD_TOKEN, session] {
            assert!(!content.contains(secret), "{place} has {secret}");
        }
    }
}

#[apply(on_both_databases)]
async fn a_run_gets_the_latest_or_the_pinned_version_and_never_a_disabled_secret(acme: Company) {
    let secret = acme.create("secrets", json!({ "name": "Key", "value": "old" })).await;
    let env =
        json!({ "LATEST": "${secret:key}", "PINNED": { "type": "secret_ref", "secretId": secret.id, "version": 1 } });
    let ann = acme.puppet_with("Ann", json!({ "adapterConfig": { "env": env } })).await;
    acme.post(format!("{secret}/rotate"), json!({ "value": "new" })).await;
    acme.world.restart().await;
    acme.wake(&ann).await;
    let run = ann.next_run().await;
    assert_eq!([&run.env["LATEST"], &run.env["PINNED"]], ["new", "old"]);
    run.exit(0).await;

    acme.patch(&secret, json!({ "status": "disabled" })).await;
    let refused = acme.until_ended(acme.wake(&ann).await).await;
    assert_has(&refused, json!({ "status": "failed", "errorCode": "misconfigured" }));
    assert_mentions(&refused["error"], "`Key` is disabled");
}

#[apply(on_both_databases)]
async fn a_patch_keeps_what_it_does_not_name_and_a_hidden_value_that_is_sent_back(acme: Company) {
    let settings = json!({
        "adapterConfig": { "env": { "KEPT": "the real value", "DROPPED": "x" } },
        "runtimeConfig": { "heartbeat": { "maxConcurrentRuns": 3 } },
        "metadata": { "a": { "b": 1 } },
    });
    let ann = acme.puppet_with("Ann", settings).await;
    let change = json!({
        "adapterConfig": { "env": { "ADDED": "y", "DROPPED": null } },
        "runtimeConfig": { "heartbeat": { "intervalSec": 60 } },
        "metadata": { "a": { "c": 2 } },
    });
    acme.patch(&ann, change).await;
    let shown = acme.get(&ann).await;
    assert_mentions(&shown["adapterConfig"]["env"]["KEPT"], "REDACTED");
    let kept = json!({
        "runtimeConfig": { "heartbeat": { "maxConcurrentRuns": 3, "intervalSec": 60 } }, "metadata": { "a": { "b": 1, "c": 2 } },
    });
    assert_has(&acme.patch(&ann, merged(shown, json!({ "title": "Painter" }))).await, kept);

    acme.wake(&ann).await;
    let env = ann.next_run().await.env;
    assert_eq!([&env["KEPT"], &env["ADDED"]], ["the real value", "y"]);
    assert!(!env.contains_key("DROPPED"));
}
