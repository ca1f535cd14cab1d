//! Exporting company packages.

use reqwest::multipart::{Form, Part};

use crate::{
    harness::*,
    packages::{everything, import, inline, orchard},
};

const ODD_TEXT: &str = "- a: \"b\" # c\r\n---\n\t'd' \\ \u{85}\u{2028} 🚀 ";

async fn export(company: &Company) -> Value {
    company.post(format!("{company}/exports"), json!({ "include": everything() })).await
}

/// Imports an export under its own name, which the first company keeps too.
async fn copy(company: &Company, exported: &Value) -> Company {
    let target =
        json!({ "target": { "mode": "new_company", "newCompanyName": exported["manifest"]["company"]["name"] } });
    import(company, merged(inline(exported["files"].clone()), target)).await.0
}

async fn attach(acme: &Company, issue: &Record, name: &str, bytes: &[u8]) -> Value {
    let form = Form::new().part("file", Part::bytes(bytes.to_vec()).file_name(name.to_owned()));
    Reply::to(acme.request(Method::POST, format!("{acme}{issue}/attachments")).multipart(form)).await.ok()
}

#[track_caller]
fn assert_same_files(first: &Value, second: &Value) {
    assert_eq!(first["fileInventory"], second["fileInventory"]);
    for (path, file) in first["files"].as_object().unwrap() {
        assert_eq!(file, &second["files"][path], "{path}");
    }
}

#[apply(on_both_databases)]
async fn export_import_and_export_gives_the_same_files(acme: Company) {
    let hours = json!({ "timezone": "Asia/Tokyo", "windows": [{ "days": ["mon"], "start": "09:00", "end": "17:00" }] });
    acme.patch(&acme, json!({ "description": ODD_TEXT, "budgetMonthlyCents": 4200, "workingHours": hours })).await;
    let skill = "---\nname: forging\ndescription: >\n  How to\n  forge.\n---\nStrike.\n";
    acme.post(
        format!("{acme}/skills"),
        json!({ "files": { "SKILL.md": skill, "bin/heat": "#!/bin/sh\n", "examples/a/TASK.md": "" } }),
    )
    .await;
    acme.create("secrets", json!({ "name": "Shop Token", "value": "open sesame" })).await;
    let ann = acme.script("Zoë", "exit 0", json!({
        "status": "paused", "instructions": ODD_TEXT, "skills": ["forging", "holdco-memory"], "budgetMonthlyCents": 700,
        "contextMode": "fat", "metadata": { "two words": [1, { "a": "" }] },
        "runtimeConfig": { "heartbeat": { "enabled": true, "intervalSec": 600, "wakeOnDemand": false } },
        "adapterConfig": { "env": { "REGION": "eu", "SHOP": "${secret:shop token}", "OTHER": "something longer" } },
    })).await;
    let boss = acme.agent("老板").await;
    acme.patch(&ann, json!({ "reportsTo": boss.id })).await;
    let daily = json!({ "scopeType": "agent", "scopeId": ann.id, "amount": 50, "windowKind": "calendar_day_utc" });
    acme.post(format!("{acme}/budgets/policies"), daily).await;
    let part = acme.create("goals", json!({ "title": "Part", "ownerAgentId": ann.id })).await;
    let goal = acme.create("goals", json!({ "title": "Whole", "level": "company", "description": ODD_TEXT })).await;
    acme.patch(&part, json!({ "parentId": goal.id })).await;
    let project = acme.create("projects", json!({ "name": "Forge", "goalId": goal.id, "leadAgentId": boss.id })).await;
    let milestone =
        acme.post(format!("{project}/milestones"), json!({ "name": "First", "targetDate": "2030-01-01" })).await;
    let label = acme.create("labels", json!({ "name": "hot, heavy", "color": "#cc5500" })).await;
    let child = acme
        .issue(json!({ "title": ODD_TEXT, "description": ODD_TEXT, "status": "done", "labelIds": [label.id] }))
        .await;
    let parent =
        acme.issue(json!({ "milestoneId": milestone["id"], "assigneeAgentId": ann.id, "status": "in_progress" })).await;
    acme.patch(&child, json!({ "parentId": parent.id })).await;
    acme.patch(&parent, json!({ "goalId": null })).await;
    acme.issue(json!({ "status": "blocked", "blockedByIssueIds": [parent.id], "goalId": part.id, "priority": "low" }))
        .await;
    acme.key(&boss).await.comment(&parent, ODD_TEXT).await;
    acme.put(format!("{parent}/documents/plan"), json!({ "title": "Plan", "body": ODD_TEXT })).await;
    let file = attach(&acme, &parent, "rows.csv", b"\xef\xbb\xbfa,b\r\n").await;
    attach(&acme, &parent, "logo.png", b"\x89PNG\0").await;
    acme.post(format!("{parent}/comments"), json!({ "body": "The rows.", "attachmentIds": [file["id"]] })).await;
    acme.issue(json!({ "projectId": project.id, "status": "done" })).await;
    let reviewer = acme.person("Rae", "member").await;
    acme.patch(&project, json!({ "reviewers": { "agentIds": [boss.id], "userIds": [reviewer.id] } })).await;
    let squad = acme
        .create("squads", json!({ "name": "Smiths", "leaderAgentId": boss.id, "members": { "agentIds": [ann.id] } }))
        .await;
    acme.issue(json!({ "assigneeSquadId": squad.id, "reviewers": {} })).await;
    let routine = acme.create("routines", json!({
        "title": "Sweep {{room}}", "assigneeAgentId": ann.id, "projectId": project.id, "parentIssueId": parent.id,
        "variables": [{ "name": "room", "defaultValue": "hall" }], "schedules": [{ "cronExpression": "0 9 29 2 *" }],
    })).await;
    acme.post(format!("{routine}/triggers"), json!({ "kind": "webhook", "signingMode": "hmac_sha256" })).await;

    let first = export(&acme).await;
    assert_has(&first["counts"], json!({ "agents": 2, "skills": 1, "projects": 1, "issues": 6 }));
    let second = copy(&acme, &first).await;
    assert_same_files(&first, &export(&second).await);
    only(&acme.activity().await, json!({ "action": "company.exported" }));

    // Equal exports prove nothing about what both leave out.
    let kept =
        ["contextMode", "metadata", "runtimeConfig", "skills", "budgetMonthlyCents"].map(|key| (key, ann[key].clone()));
    let twin = only(&second.read("agents").await, kept.into_iter().collect());
    assert_eq!(twin["adapterConfig"]["args"], json!(["-c", "exit 0"]));
    only(&second.read("budgets/overview").await["policies"], json!({ "scopeId": twin["id"], "amount": 50 }));
    assert_has(&second.get(&second).await, json!({ "budgetMonthlyCents": 4200, "workingHours": hours }));
    assert_has(&second.read("projects").await[0]["reviewers"]["agentIds"], json!([twin["reportsTo"]]));
    only(&second.read("issues").await, json!({ "assigneeSquadId": second.read("squads").await[0]["id"] }));
    let issue = only(
        &second.read("issues").await,
        json!({ "status": "in_progress", "goalId": null, "createdAt": parent["createdAt"] }),
    );
    assert!(issue["milestoneId"].is_string());
    let rows = second.get(format!("/issues/{}/attachments", text(&issue["id"]))).await[0].take();
    assert!(rows["issueCommentId"].is_string());
    assert_eq!(
        second.try_get(format!("/attachments/{}/content", text(&rows["id"]))).await.bytes,
        b"\xef\xbb\xbfa,b\r\n"
    );
}

#[apply(on_both_databases)]
async fn an_export_that_replaces_its_original_brings_back_each_setting_and_reuses_no_number(acme: Company) {
    let settings = |word: &str, count: i64| {
        json!({
            "title": word, "capabilities": word, "instructions": word, "metadata": { "desk": word },
            "budgetMonthlyCents": count, "adapterConfig": { "args": ["-c", word], "timeoutSec": count },
            "runtimeConfig": { "heartbeat": { "intervalSec": count } },
        })
    };
    let ann = acme.script("Ann", "", settings("north", 600)).await;
    acme.issue(json!({})).await;
    let (before, exported) = (acme.get(&ann).await, export(&acme).await);
    acme.patch(&ann, settings("south", 900)).await;

    let request = merged(inline(exported["files"].clone()), json!({ "collisionStrategy": "replace" }));
    acme.post(format!("{acme}/imports/apply"), request).await;
    let after = acme.get(&ann).await;
    for name in settings("", 0).as_object().unwrap().keys() {
        assert_eq!(after[name], before[name], "{name}");
    }
    assert_eq!(acme.issue(json!({})).await["identifier"], "ACM-3");
}

#[apply(on_both_databases)]
async fn an_imported_package_leaves_as_a_zip_that_imports_the_same(acme: Company) {
    let (orchard, _) = import(&acme, orchard()).await;
    let archive = orchard.try_post(format!("{orchard}/exports/archive"), json!({ "include": everything() })).await;
    assert_eq!(archive.header("content-disposition"), Some("attachment; filename=\"orchard.zip\""));
    let meta = json!({ "include": everything(), "target": { "mode": "new_company", "newCompanyName": "Orchard" } });
    let upload =
        acme.request(Method::POST, "/companies/import").query(&[("meta", meta.to_string())]).body(archive.bytes);
    let second = Company { id: text(&Reply::to(upload).await.ok()["company"]["id"]).into(), world: acme.world.clone() };
    assert_same_files(&export(&orchard).await, &export(&second).await);
}

#[apply(on_both_databases)]
async fn no_credential_leaves(acme: Company) {
    let secret = acme.create("secrets", json!({ "name": "shop", "value": "canary old" })).await;
    acme.post(format!("{secret}/rotate"), json!({ "value": "canary new" })).await;
    let env = json!({ "A": "canary inline", "PIN": "canary", "B": { "type": "secret_ref", "secretId": secret.id }, "C": "x:canaries@${secret:shop}" });
    let headers = json!({ "Authorization": "Bearer ${secret:shop}", "X-Team": "canaryheader" });
    for (kind, config) in [
        ("process", json!({ "command": "run", "args": ["--token", "canaryargument"], "env": env })),
        ("process", json!({ "command": "sh", "args": ["-c", "curl -u ann:canarylogin example.com"] })),
        ("claude_local", json!({ "model": "claude-haiku-4-5", "extraArgs": ["--id=canary9f8e7d6c5b4a3210"] })),
        ("http", json!({ "url": "https://ann:canarylogin@example.com/", "headers": headers })),
        (
            "http",
            json!({ "url": "https://example.com/?k=canaryquery", "payloadTemplate": { "apiKey": "canaryfield" } }),
        ),
        ("http", json!({ "url": "https://example.com/hooks/T01/canary0a1b2c3d" })),
    ] {
        let metadata = json!({ "password": "canarymetadata", "desk": "north" });
        acme.create(
            "agents",
            json!({ "name": "Ann", "adapterType": kind, "adapterConfig": config, "metadata": metadata }),
        )
        .await;
    }
    acme.create("projects", json!({ "name": "Forge", "env": { "DATABASE": "postgres://a:canaryproject@db/a" } })).await;
    let issue = acme
        .issue(json!({ "title": "Use canary new", "description": "Not canary old, nor canary9f8e7d6c5b4a3210." }))
        .await;
    acme.comment(&issue, "It is canary new").await;
    attach(&acme, &issue, "dump.bin", b"\0\xffcanary new").await;
    let skill = "---\nname: shop\ndescription: canary old\n---\ncanary new";
    acme.post(format!("{acme}/skills"), json!({ "files": { "SKILL.md": skill } })).await;

    let exported = export(&acme).await;
    assert!(!exported.to_string().to_lowercase().contains("canar"), "{exported:#}");
    assert_eq!(matching(&exported["fileInventory"], json!({ "kind": "other" })), json!([]));
    for left_out in ["adapterConfig.args", "adapterConfig.url", "metadata.password", "dump.bin", "masked"] {
        assert_mentions(&exported["warnings"], left_out);
        assert_mentions(&acme.read("export/fidelity").await["warnings"], left_out);
    }
    let second = copy(&acme, &exported).await;
    let agents = second.read("agents").await;
    assert_has(
        &agents[2],
        json!({ "adapterConfig": { "model": "claude-haiku-4-5" }, "metadata": { "desk": "north" } }),
    );
    only(&exported["manifest"]["envInputs"], json!({ "key": "Authorization", "scheme": "Bearer", "secret": "shop" }));
    only(&second.read("attention").await, json!({ "title": "The secret shop has no value" }));
}

#[apply(on_both_databases)]
async fn an_export_takes_only_what_is_chosen(acme: Company) {
    let (orchard, _) = import(&acme, orchard()).await;
    let preview = async |request: Value| orchard.try_post(format!("{orchard}/exports/preview"), request).await;
    for (request, counts) in [
        (json!({ "skills": [], "issues": [] }), json!({ "agents": 3, "skills": 2, "projects": 0, "issues": 0 })),
        (json!({ "agents": ["packer"], "issues": ["orc-1"] }), json!({ "agents": 1, "skills": 0, "issues": 1 })),
        (
            json!({ "projects": ["Autumn Harvest"], "projectIssues": ["autumn-harvest"] }),
            json!({ "projects": 1, "issues": 2 }),
        ),
    ] {
        assert_has(&preview(request).await.ok()["counts"], counts);
    }
    preview(json!({ "agents": ["nobody"] })).await.expect(404);
    preview(json!({ "issues": ["ORC-99"] })).await.expect(404);
}

#[apply(on_both_databases)]
async fn a_project_keeps_those_of_its_workers_that_can_pull(acme: Company) {
    let (ann, bob) = (acme.script("Ann", "exit 0", json!({})).await, acme.script("Bob", "exit 0", json!({})).await);
    acme.create("projects", json!({ "name": "Forge", "workerAgentIds": [ann.id, bob.id] })).await;
    acme.patch(&bob, json!({ "runtimeConfig": { "heartbeat": { "wakeOnDemand": false } } })).await;
    let copy = copy(&acme, &export(&acme).await).await;
    let ann = only(&copy.read("agents").await, json!({ "name": "Ann" }));
    assert_has(&copy.read("projects").await, json!([{ "workerAgentIds": [ann["id"]] }]));
}
