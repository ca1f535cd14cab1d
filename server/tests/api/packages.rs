//! Importing company packages.

use std::{fs, path::PathBuf};

use reqwest::multipart::{Form, Part};
use walkdir::WalkDir;

use crate::{
    harness::*,
    skill_imports::{git, put_file, zip},
};

pub fn everything() -> Value {
    json!({ "company": true, "agents": true, "projects": true, "issues": true, "skills": true })
}

fn orchard_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/packages/orchard")
}

fn orchard_files() -> Vec<(String, String)> {
    let files = WalkDir::new(orchard_folder()).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file());
    let name = |entry: &walkdir::DirEntry| entry.path().strip_prefix(orchard_folder()).unwrap().display().to_string();
    files.map(|entry| (name(&entry), fs::read_to_string(entry.path()).unwrap())).collect()
}

pub fn orchard() -> Value {
    inline(orchard_files().into_iter().collect())
}

pub fn inline(files: Value) -> Value {
    json!({ "source": { "type": "inline", "files": files }, "include": everything() })
}

/// The new company, and the import's result.
pub async fn import(acme: &Company, request: Value) -> (Company, Value) {
    let result = acme.post("/companies/import", request).await;
    (Company { id: text(&result["company"]["id"]).into(), world: acme.world.clone() }, result)
}

async fn agent_named(company: &Company, name: &str) -> Record {
    Record::new("agents", only(&company.read("agents").await, json!({ "name": name })))
}

async fn upload(acme: &Company, path: &str, archive: Vec<u8>) -> Reply {
    let request = acme.request(Method::POST, path).query(&[("meta", json!({ "include": everything() }).to_string())]);
    Reply::to(request.header("content-type", "application/zip").body(archive)).await
}

#[apply(on_both_databases)]
async fn an_irregular_package_keeps_what_its_author_meant(acme: Company) {
    let (orchard, result) = import(&acme, orchard()).await;
    assert_mentions(&orchard.get(&orchard).await["description"], "Grows pears, and sells them.\n\nFounded");
    let goals = json!(["Sell every pear", "Keep three promises: ripe, whole, on time"]);
    assert_eq!(each(&orchard.read("goals").await, "title"), goals);

    let (boss, picker) = (agent_named(&orchard, "Boss").await, agent_named(&orchard, "采摘员").await);
    assert_eq!(each(&result["agents"], "slug"), json!(["boss", "packer", "picker"]));
    assert_has(
        &boss,
        json!({
            "role": "ceo", "capabilities": "Decides: then delegates", "budgetMonthlyCents": 2500,
            "adapterType": "process", "adapterConfig": { "command": "sh" },
            "instructions": "Run the orchard. Read SOUL.md.\n\n# File: SOUL.md\n\nBe kind to the trees.",
            "skills": ["grading", "holdco-heartbeat", "holdco-hire", "holdco-memory", "holdco-plan", "pruning"],
        }),
    );
    assert_has(
        &picker,
        json!({ "role": "general", "title": "harvester", "reportsTo": boss.id, "adapterType": "claude_local" }),
    );
    assert_has(
        &orchard.read("skills/grading").await,
        json!({ "description": "Grade pears by weight", "files": [{}, {}] }),
    );
    let upstream = json!({ "url": "https://github.com/acme/kit", "path": "garden/pruning" });
    assert_has(&orchard.read("skills/pruning").await["source"], upstream);

    let squad = json!({ "name": "Field", "leaderAgentId": boss.id, "members": { "agentIds": [picker.id] }, "instructions": "Start at dawn." });
    assert_has(&orchard.read("squads").await, json!([squad]));

    let project = orchard.read("projects").await[0].take();
    assert_has(&project, json!({ "description": "All hands.", "leadAgentId": boss.id, "status": "in_progress" }));
    let [sell, pick, crating] = [1, 2, 3].map(|number| format!("/issues/ORC-{number}"));
    let (sell, pick) = (orchard.get(sell).await, Record::new("issues", orchard.get(pick).await));
    assert_has(&sell, json!({ "title": "Sell the pears", "priority": "medium", "assigneeAgentId": null }));
    assert_has(&pick, json!({ "status": "todo", "priority": "high", "projectId": project["id"], "labels": [{}, {}] }));
    assert_eq!((each(&sell["blockedBy"], "id"), each(&pick["blockedBy"], "id")), (json!([pick.id]), json!([])));
    assert_has(
        &orchard.get(crating).await,
        json!({ "parentId": pick.id, "projectId": project["id"], "assigneeAgentId": boss.id }),
    );
    let first = json!({ "authorAgentId": picker.id, "createdAt": "2026-01-02T03:04:05.000Z" });
    assert_has(&orchard.get(format!("{pick}/comments?order=asc")).await, json!([first, { "authorType": "system" }]));
    assert_eq!(orchard.get(format!("{pick}/documents/plan")).await["body"], "Ladders first.\n");
    assert_eq!(items(&orchard.runs(&boss).await).len(), 1, "an old mention wakes nobody");

    let routines = orchard.read("routines").await;
    for (title, cron, zone) in [("Water", "0 6 * * *", "UTC"), ("Prune", "30 9 * * 1", "Europe/Lisbon")] {
        only(&routines, json!({ "title": title, "triggers": [{ "cronExpression": cron, "timezone": zone }] }));
    }
    for left_out in [
        "AGENTS.md: it is not",
        "vendor_block",
        "ghost",
        "colour",
        "telepathy_local",
        "juggling",
        "cycle",
        "`nobody`",
        "whenever",
        "until",
    ] {
        assert_mentions(&result["warnings"], left_out);
    }
    only(
        &orchard.activity().await,
        json!({ "action": "company.imported", "actorType": "user", "details": { "agents": 3 } }),
    );
}

#[apply(on_both_databases)]
async fn nothing_runs_until_it_is_started_and_has_its_secrets(acme: Company) {
    let idle = json!({ "adapterType": "process", "adapterConfig": { "command": "true" } });
    let (orchard, _) = import(&acme, merged(orchard(), json!({ "defaultAdapter": idle }))).await;
    let boss = agent_named(&orchard, "Boss").await;
    acme.world.advance(8 * DAY).await;
    acme.barrier().await;
    assert_eq!(each(&orchard.read("heartbeat-runs").await, "status"), json!(["queued"]));
    assert_eq!(items(&orchard.read("issues").await).len(), 3);

    let attention = orchard.read("attention").await;
    only(&attention, json!({ "kind": "import_paused", "cause": "Paused agents: 3. Paused routines: 2." }));
    assert_eq!(matching(&attention, json!({ "kind": "routine_paused" })), json!([]));
    only(&attention, json!({ "title": "The secret WEATHER_KEY has no value" }));
    let token = only(&attention, json!({ "title": "The secret SHOP_TOKEN has no value" }));

    assert_has(&orchard.act(&orchard, "imports/start").await, json!({ "agents": 3, "routines": 2, "warnings": [] }));
    assert_eq!(each(&orchard.read("routines").await, "status"), json!(["active", "active"]));
    let failed = Record::new("heartbeat-runs", orchard.runs(&boss).await[0].take());
    assert_mentions(&orchard.until(failed, json!({ "status": "failed" })).await["error"], "`SHOP_TOKEN` has no value");

    orchard.post(format!("/secrets/{}/rotate", text(&token["secretId"])), json!({ "value": "open sesame" })).await;
    let seen = acme.world.folder().join("seen");
    orchard.patch(&boss, json!({ "adapterConfig": { "cwd": acme.world.folder() } })).await;
    orchard.until(orchard.wake(&boss).await, json!({ "status": "succeeded" })).await;
    assert_eq!(fs::read_to_string(seen).unwrap(), "[open sesame][unset][eu]\n");
    let optional = only(&orchard.read("attention").await, json!({ "kind": "secret_missing" }));
    orchard.patch(format!("/secrets/{}", text(&optional["secretId"])), json!({ "status": "disabled" })).await;
    assert_eq!(matching(&orchard.read("attention").await, json!({ "kind": "secret_missing" })), json!([]));
    orchard.until(orchard.wake(&boss).await, json!({ "status": "succeeded" })).await;
}

#[apply(on_both_databases)]
async fn a_preview_shows_the_commands_and_changes_nothing(acme: Company) {
    let values = json!({ "secretValues": { "SHOP_TOKEN": "open sesame", "agent:boss:WEATHER_KEY": "dry" } });
    let webhook = json!({ "adapterType": "http", "adapterConfig": { "url": "https://example.com/wake" } });
    let request = merged(merged(orchard(), values), json!({ "adapterOverrides": { "packer": webhook } }));
    let preview = acme.post("/companies/import/preview", request.clone()).await;
    assert_has(
        &preview["plan"]["agentPlans"],
        json!([
            { "action": "create", "existingAgentId": null, "runtime": { "command": r#"sh -c "echo \"[$SHOP_TOKEN][${WEATHER_KEY-unset}][$REGION]\" >seen""# } },
            { "runtime": { "command": "https://example.com/wake", "isDefault": false } },
            { "runtime": { "command": "claude", "isDefault": true, "dangerousFlags": ["dangerouslySkipPermissions"] } },
        ]),
    );
    only(&preview["envInputs"], json!({ "key": "SHOP_TOKEN", "source": "request" }));
    assert!(!preview.to_string().contains("open sesame"));
    assert_eq!((&preview["errors"], items(&acme.get("/companies").await).len()), (&json!([]), 1));

    let (orchard, result) = import(&acme, request).await;
    assert_eq!(result["warnings"], preview["warnings"]);
    only(&orchard.read("secrets").await, json!({ "name": "SHOP_TOKEN", "status": "active" }));
    only(&orchard.read("secrets").await, json!({ "name": "boss.WEATHER_KEY", "status": "active" }));
    only(&result["envInputs"], json!({ "key": "WEATHER_KEY", "agentSlug": "picker", "source": "missing" }));
    assert!(!orchard.activity().await.to_string().contains("open sesame"));
}

#[apply(on_both_databases)]
async fn what_is_refused_is_all_in_the_preview_and_leaves_nothing(acme: Company) {
    let too_long = json!({ "source": { "files": { "tasks/z/TASK.md": "x".repeat(500_001) } } });
    let request =
        merged(merged(orchard(), too_long), json!({ "adapterOverrides": { "picker": { "adapterType": "none" } } }));
    let preview = acme.post("/companies/import/preview", request.clone()).await;
    let [adapter, task] = items(&preview["errors"]) else { panic!("{}", preview["errors"]) };
    assert_mentions(adapter, "agents/picker/AGENTS.md");
    assert_mentions(task, "tasks/z/TASK.md");

    let before = acme.activity().await;
    assert_eq!(acme.try_post("/companies/import", request.clone()).await.expect(422)["details"], preview["errors"]);
    acme.try_post(format!("{acme}/imports/apply"), request).await.expect(422);
    assert_eq!((items(&acme.get("/companies").await).len(), acme.activity().await), (1, before));
    assert_eq!(acme.read("agents").await, json!([]));
}

#[apply(on_both_databases)]
async fn an_import_into_a_company_goes_through_its_hire_gate(acme: Company) {
    let loosening = "company:\n  requireBoardApprovalForNewAgents: false\n  budgetMonthlyCents: 999999";
    let request = merged(orchard(), json!({ "source": { "files": { ".paperclip.yaml": loosening } } }));
    let preview = acme.post(format!("{acme}/imports/preview"), request.clone()).await;
    assert_eq!(each(&preview["plan"]["agentPlans"], "needsApproval"), json!([true, true, true]));
    let result = acme.post(format!("{acme}/imports/apply"), request).await;
    let unchanged = json!({ "name": "Acme", "requireBoardApprovalForNewAgents": true, "budgetMonthlyCents": 10_000 });
    assert_has(&acme.get(&acme).await, unchanged);
    assert_eq!(items(&matching(&acme.read("agents").await, json!({ "status": "pending_approval" }))).len(), 3);
    assert_has(&acme.act(&acme, "imports/start").await, json!({ "agents": 0, "routines": 0 }));

    let hire = only(&result["agents"], json!({ "slug": "picker" }));
    acme.act(format!("/approvals/{}", text(&hire["approvalId"])), "approve").await;
    assert_has(&*agent_named(&acme, "采摘员").await, json!({ "status": "paused", "pauseReason": "imported" }));
    assert_has(&acme.act(&acme, "imports/start").await, json!({ "agents": 1, "routines": 1 }));
}

#[apply(on_both_databases)]
async fn a_name_that_is_taken_is_renamed_skipped_or_replaced(acme: Company) {
    acme.patch(&acme, json!({ "requireBoardApprovalForNewAgents": false })).await;
    acme.create("secrets", json!({ "name": "SHOP_TOKEN", "value": "the old one" })).await;
    let own = "---\nname: grading\ndescription: Ours.\n---\n";
    acme.post(format!("{acme}/skills"), json!({ "files": { "SKILL.md": own } })).await;
    let old = acme.agent("Boss").await;
    let apply = async |strategy: &str| {
        acme.post(format!("{acme}/imports/apply"), merged(orchard(), json!({ "collisionStrategy": strategy }))).await
    };

    assert_has(&apply("skip").await["agents"][0], json!({ "action": "skipped", "id": old.id }));
    assert_eq!(agent_named(&acme, "采摘员").await["reportsTo"], old.id);
    let renamed = apply("rename").await;
    only(&renamed["envInputs"], json!({ "key": "SHOP_TOKEN", "source": "company" }));
    assert_mentions(&agent_named(&acme, "Boss 2").await["skills"], "grading-2");
    assert_eq!(acme.read("skills/grading").await["description"], "Ours.");
    assert_has(&acme.get(&old).await, json!({ "status": "idle", "role": "general" }));

    apply("replace").await;
    assert_has(&acme.get(&old).await, json!({ "status": "paused", "role": "ceo" }));
    assert_eq!(items(&acme.read("goals").await).len(), 2);
}

#[apply(on_both_databases)]
async fn every_source_and_way_of_saving_gives_the_same_plan(acme: Company) {
    const PREVIEW: &str = "/companies/import/preview";
    let facts = |preview: Value| json!([preview["plan"], preview["manifest"], preview["warnings"]]);
    let clean = facts(acme.post(PREVIEW, orchard()).await);
    let from =
        async |source: Value| facts(acme.post(PREVIEW, json!({ "source": source, "include": everything() })).await);
    assert_eq!(from(json!({ "type": "folder", "path": orchard_folder() })).await, clean);

    let repository = acme.world.folder().join("repository");
    orchard_files().into_iter().for_each(|(path, text)| put_file(repository.join("firms/orchard").join(path), text));
    put_file(repository.join("firms/other/COMPANY.md"), "");
    for command in [&["init", "--quiet"][..], &["add", "."], &["commit", "--quiet", "--message", "Add"]] {
        git(&repository, command);
    }
    let url = format!("file://{}", repository.display());
    assert_eq!(from(json!({ "type": "git", "url": url, "path": "firms/orchard" })).await, clean);
    let both = acme.try_post(PREVIEW, json!({ "source": { "type": "github", "url": url } })).await.expect(422);
    assert_mentions(&both["error"], "firms/orchard, firms/other");

    let windows = |(path, text): (String, String)| {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let is_unicode = path == "COMPANY.md";
        let bytes =
            if is_unicode { text.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.into_bytes() };
        (format!("Orchard\\{}", path.replace('/', "\\")), bytes)
    };
    let windows: Vec<_> = orchard_files().into_iter().map(windows).collect();
    assert_eq!(facts(upload(&acme, PREVIEW, zip(&windows)).await.ok()), clean);

    let returns: Vec<_> = orchard_files().into_iter().map(|(path, text)| (path, text.replace('\n', "\r"))).collect();
    assert_eq!(facts(upload(&acme, PREVIEW, zip(&returns)).await.ok()), clean);

    let finder = |(path, text)| [(format!("a/b/{path}"), text), (format!("__MACOSX/a/b/{path}"), "\0".into())];
    let finder: Vec<_> = orchard_files().into_iter().flat_map(finder).collect();
    let form = Form::new()
        .part("package", Part::bytes(zip(&finder)))
        .text("meta", json!({ "include": everything() }).to_string());
    assert_eq!(facts(Reply::to(acme.request(Method::POST, PREVIEW).multipart(form)).await.ok()), clean);
}

#[apply(on_both_databases)]
async fn a_bad_package_is_refused_with_its_cause(acme: Company) {
    let with = |path: &str, content: &[u8]| zip(&[("COMPANY.md", &b"# Bad"[..]), (path, content)]);
    let whole = zip(&orchard_files());
    let mut linked = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    linked.add_symlink("COMPANY.md", "elsewhere.md", zip::write::SimpleFileOptions::default()).unwrap();
    let sha256 = "a".repeat(64);
    let sidecar = format!("tasks:\n  a:\n    attachments: [{{sha256: {sha256}}}]");
    let blob = format!("blobs/{sha256}");
    let tampered = zip(&[("COMPANY.md", ""), ("a/TASK.md", ""), (".paperclip.yaml", &sidecar), (&blob, "other")]);
    for (archive, cause) in [
        (with("../outside.md", b""), "leads out of its folder"),
        (linked.finish().unwrap().into_inner(), "is a link"),
        (whole[..whole.len() / 2].to_vec(), "cut off"),
        (b"not an archive".to_vec(), "neither a zip"),
        (zip(&[("README.md", "")]), "COMPANY.md"),
        (with(".paperclip.yaml", b"schemaVersion: 8"), "newer format"),
        (with(".paperclip.yaml", b"schema: paperclip/v2"), "newer format"),
        (with("agents/a/AGENTS.md", b"---\nname: A\nskills: [a\n---"), "agents/a/AGENTS.md"),
        (with("agents/a/AGENTS.md", b"Caf\xe9"), "Save it as UTF-8"),
        (with("agents/a/AGENTS.md", b"---\nname: A\n\nYou are A."), "has no end"),
        (with(".paperclip.yaml", b"company:\n  budgetMonthlyCents: 6,000"), "`budgetMonthlyCents` of the company"),
        (tampered, "damaged"),
    ] {
        assert_mentions(&upload(&acme, "/companies/import", archive).await.expect(422)["error"], cause);
    }
    upload(&acme, "/companies/import", with("bomb", &vec![0; 65 << 20])).await.expect(413);
    acme.try_post("/companies/import", merged(orchard(), json!({ "source": { "expectedFileCount": 99 } })))
        .await
        .expect(422);
    acme.try_post("/companies/import", json!({})).await.expect(400);
    assert_eq!(items(&acme.get("/companies").await).len(), 1);
}

#[apply(on_both_databases)]
async fn only_the_owner_founds_companies_and_reads_the_servers_folders(acme: Company) {
    let (admin, member) = (acme.person("Ann", "admin").await, acme.person("Bob", "member").await);
    let (other, into_acme) = (acme.world.company("Other").await, format!("{acme}/imports/apply"));
    let into_other = json!({ "target": { "mode": "existing_company", "companyId": other.id } });
    for path in ["/companies/import", "/companies/import/preview"] {
        admin.try_post(path, orchard()).await.expect(403);
        admin.try_post(path, merged(orchard(), into_other.clone())).await.expect(403);
    }
    admin.try_post(&into_acme, merged(orchard(), into_other)).await.expect(400);
    for source in
        [json!({ "type": "folder", "path": orchard_folder() }), json!({ "type": "git", "url": "file:///srv/a" })]
    {
        admin.try_post(&into_acme, json!({ "source": source })).await.expect(403);
    }
    member.try_post(&into_acme, orchard()).await.expect(403);
    member.act(&acme, "leave").await;
    member.try_post("/companies/import", orchard()).await.expect(403);

    let once = admin.with_header("idempotency-key", "first");
    once.post(&into_acme, orchard()).await;
    assert_eq!(once.post(&into_acme, orchard()).await["deduplicated"], true);
    assert_eq!(items(&acme.read("agents").await).len(), 3);
}

#[apply(on_both_databases)]
async fn the_starters_import_without_a_warning(acme: Company) {
    let starters = acme.get("/starters").await;
    assert_eq!(each(&starters, "slug"), json!(["software-team", "research-desk", "assistant"]));
    for slug in items(&each(&starters, "slug")) {
        let request = json!({ "source": { "type": "starter", "slug": slug }, "include": everything() });
        let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../starters").join(text(slug));
        let on_disk =
            acme.post("/companies/import/preview", json!({ "source": { "type": "folder", "path": folder } })).await;
        assert_eq!(acme.post("/companies/import/preview", request.clone()).await["files"], on_disk["files"]);
        let (_, result) = import(&acme, request).await;
        assert_has(&result, json!({ "warnings": [], "goals": [{}], "issues": [{}], "routines": [{}] }));
    }
}

#[apply(on_both_databases)]
async fn the_commands_import_start_and_export(acme: Company) {
    let shell = acme.shell().with("orchard", orchard_folder().to_str().unwrap());
    assert_shows(&shell.ok("holdco company starters").await, &["research-desk", "Personal Assistant"]);
    let plan = shell.ok("holdco company import $orchard --dry-run").await;
    assert_shows(
        &plan,
        &["Boss; runs sh -c", "dangerouslySkipPermissions", "SHOP_TOKEN for boss: no value yet", "juggling"],
    );
    assert_eq!(items(&acme.get("/companies").await).len(), 1);

    let script = r#"echo '{"SHOP_TOKEN": "open sesame"}' >secrets.json
        holdco company import $orchard --adapter process --adapter-config '{"command": "true"}' --secrets-file secrets.json
        holdco company export first --company Orchard
        holdco company export first.zip --company Orchard
        holdco company export second --company "$(holdco company import first.zip --name Orchard -q)"
        diff -r first second"#;
    shell.ok(script).await;
    assert!(shell.home.join("first/.paperclip.yaml").is_file());
    for taken in ["first", "first.zip"] {
        shell.fails(&format!("holdco company export {taken} --company Acme"), 1, "Cannot write").await;
    }

    acme.patch(&acme, json!({ "requireBoardApprovalForNewAgents": false })).await;
    let starter = "holdco company import starter:assistant --into Acme --only agents --adapter process";
    shell.fails(&format!("{starter} --on-collision replace"), 7, "--yes").await;
    shell.ok(starter).await;
    assert_has(&shell.json("holdco company start --company Acme --json").await, json!({ "agents": 1, "routines": 0 }));
}
