//! Moving a whole company: nothing is lost, no secret goes along, and a failed import leaves nothing.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    io::{Read, Write},
};

use holdco::domain::snapshots::tables;
use tar::{EntryType, Header};

use crate::harness::*;

const SECRETS: [&str; 5] =
    ["stored-secret-1", "inline-env-22", "header-value-333", "url-password-4444", "project-env-55555"];

type Files = Vec<(String, Vec<u8>)>;

pub async fn export(company: &Company) -> Vec<u8> {
    let reply = company.try_post(format!("{company}/snapshots"), json!({})).await;
    assert_eq!(reply.status, 200, "{}", reply.body);
    reply.bytes
}

async fn try_import(board: &Client, archive: Vec<u8>) -> Reply {
    Reply::to(board.request(Method::POST, "/snapshot-imports").body(archive)).await
}

pub async fn import(world: &std::sync::Arc<World>, archive: Vec<u8>) -> (Company, Value) {
    let reply = try_import(&world.board, archive).await.expect(201);
    (Company { id: text(&reply["company"]["id"]).to_owned(), world: world.clone() }, reply)
}

fn gunzip(archive: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(archive).read_to_end(&mut plain).unwrap();
    plain
}

fn unpack(archive: &[u8]) -> Files {
    let plain = gunzip(archive);
    let file = |entry: std::io::Result<tar::Entry<_>>| {
        let (mut entry, mut content) = (entry.unwrap(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        (entry.path().unwrap().display().to_string(), content)
    };
    tar::Archive::new(&plain[..]).entries().unwrap().map(file).collect()
}

fn header(path: &str, size: u64, kind: EntryType) -> Header {
    let mut header = Header::new_ustar();
    // By hand, because the library refuses a path that escapes.
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    header.set_size(size);
    header.set_entry_type(kind);
    header.set_cksum();
    header
}

/// With `last`, the archive ends on that header.
fn pack(files: &[(String, Vec<u8>)], last: Option<Header>) -> Vec<u8> {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (path, content) in files {
        archive.append(&header(path, content.len() as u64, EntryType::Regular), &content[..]).unwrap();
    }
    last.inspect(|header| archive.get_mut().write_all(header.as_bytes()).unwrap());
    archive.into_inner().unwrap().finish().unwrap()
}

/// The archive, with the first `from` in its files under `folder` replaced.
fn edited(files: &Files, folder: &str, from: &str, to: &str) -> Vec<u8> {
    let mut files = files.clone();
    let holds = |(path, content): &&mut (String, Vec<u8>)| {
        path.starts_with(folder) && String::from_utf8_lossy(content).contains(from)
    };
    let (_, content) = files.iter_mut().find(holds).unwrap();
    *content = String::from_utf8_lossy(content).replacen(from, to, 1).into_bytes();
    pack(&files, None)
}

fn rows(files: &Files) -> BTreeMap<String, Vec<Value>> {
    let mut tables = BTreeMap::<_, Vec<_>>::new();
    for (path, content) in files {
        if let Some((table, _)) = path.strip_prefix("rows/").and_then(|rest| rest.split_once('/')) {
            let parsed = serde_json::Deserializer::from_slice(content).into_iter::<Value>();
            tables.entry(table.to_owned()).or_default().extend(parsed.map(Result::unwrap));
        }
    }
    tables
}

/// A row's text, with each id replaced by the order in which it was first seen.
fn without_ids(row: &Value, seen: &mut HashMap<uuid::Uuid, usize>) -> String {
    let (text, mut plain, mut at) = (row.to_string(), String::new(), 0);
    while let Some(next) = text[at..].chars().next() {
        match text.get(at..at + 36).and_then(|id| uuid::Uuid::try_parse(id).ok()) {
            Some(id) => {
                let count = seen.len();
                plain += &format!("#{}", seen.entry(id).or_insert(count));
                at += 36;
            }
            None => {
                plain.push(next);
                at += next.len_utf8();
            }
        }
    }
    plain
}

/// The first `log_rows` of the log, which fix the ids' numbers, and then every other table's rows in no order.
fn content(archive: &[u8], log_rows: usize) -> BTreeMap<String, Vec<String>> {
    let (mut tables, mut seen) = (rows(&unpack(archive)), HashMap::new());
    let log = tables.remove("activity").unwrap().into_iter().take(log_rows);
    let log = log.map(|row| without_ids(&merged(row, json!({ "hash": null })), &mut seen)).collect();
    let others = tables.into_iter().map(|(table, rows)| {
        let set_on_arrival = match table.as_str() {
            "secrets" => json!({ "status": null, "latest_version": null }),
            "companies" => json!({ "pause_reason": null, "updated_at": null }),
            _ => json!({}),
        };
        let comparable = |row| without_ids(&merged(row, set_on_arrival.clone()), &mut seen.clone());
        let mut rows: Vec<_> = rows.into_iter().map(comparable).collect();
        rows.sort();
        (table, rows)
    });
    others.chain([("activity".to_owned(), log)]).collect()
}

/// Gives the company something of every kind, with a secret in each place that takes one, and pauses it.
/// Returns the number of an issue that is blocked by the one before it.
async fn fill(acme: &Company) -> i64 {
    let samples = Samples::make(acme).await;
    samples.run.shell("echo from-the-run");
    samples.run.finish().await;
    let [stored, inline, header, password, project] = SECRETS;
    let secret = acme.create("secrets", json!({ "name": "Key", "value": stored })).await;
    let env = json!({ "A": inline, "B": { "type": "secret_ref", "secretId": secret.id } });
    let ann = acme
        .script(
            "Ann",
            "exit 0",
            json!({ "adapterConfig": { "env": env, "args": ["--api-key", inline] }, "status": "paused" }),
        )
        .await;
    let config = json!({ "url": format!("https://user:{password}@agent.example/hook/{password}"), "headers": { "x-key": header } });
    acme.post(format!("{acme}/agent-hires"), json!({ "name": "Hook", "adapterType": "http", "adapterConfig": config }))
        .await;
    acme.create("projects", json!({ "name": "Site", "env": { "C": project } })).await;

    let blocker = acme.issue(json!({ "title": "Früh 日本語", "labelIds": [samples.named("labelId")] })).await;
    let issue = acme.issue(json!({ "blockedByIssueIds": [blocker.id], "assigneeAgentId": ann.id })).await;
    acme.comment(&issue, &format!("[@Ann](agent://{}), see {}.\r\n", ann.id, text(&blocker["identifier"]))).await;
    acme.attach(acme, &issue["id"], "a.bin", "application/octet-stream", [0, 159, 146, 150]).await.ok();
    acme.patch(acme, json!({ "status": "paused" })).await;
    acme.until_ended(&samples.chat_run).await;
    number(&issue["issueNumber"])
}

#[test]
fn every_table_is_carried_or_left_out_for_a_reason() {
    for step in [|step: &holdco_migration::Step| step.sqlite, |step: &holdco_migration::Step| step.postgres] {
        let schema: String = holdco_migration::STEPS.iter().map(step).collect();
        let created = schema.split("CREATE TABLE ").skip(1).filter_map(|rest| rest.split(' ').next());
        // A table is rebuilt under another name, and then takes its place.
        let created: BTreeSet<_> =
            created.filter(|name| !schema.contains(&format!("TABLE {name} RENAME TO"))).collect();
        let listed =
            tables::carried().into_iter().map(|table| table.name).chain(tables::LEFT_OUT.iter().map(|(name, _)| *name));
        assert_eq!(created, listed.filter(|name| *name != "schema_versions").collect());
    }
}

#[apply(on_both_databases)]
async fn a_company_moves_to_the_other_database_whole_and_without_its_secrets(acme: Company) {
    let last = fill(&acme).await;
    let first = export(&acme).await;
    let plain = String::from_utf8_lossy(&gunzip(&first)).into_owned();
    for secret in SECRETS.iter().chain(&["hc_", "whsec_", "$argon2", "sealed_", "token_hash"]) {
        assert!(!plain.contains(secret), "{secret} is in the snapshot");
    }

    let other = World::start(if acme.world.engine == Engine::Sqlite { Engine::Postgres } else { Engine::Sqlite }).await;
    let (moved, reply) = import(&other, first.clone()).await;
    let log_rows = number(&reply["rows"]["activity"]) as usize;
    let (before, after) = (content(&first, log_rows), content(&export(&moved).await, log_rows));
    assert_eq!(before.keys().collect::<Vec<_>>(), after.keys().collect::<Vec<_>>());
    for (table, rows) in before {
        rows.iter().zip(&after[&table]).for_each(|(before, after)| assert_eq!(before, after, "{table}"));
        assert_eq!(rows.len(), after[&table].len(), "{table}");
    }

    for part in ["secret Key", "agent Ann", "agent Hook", "project Site", "reset-password sample-"] {
        assert_mentions(&reply["toDo"], part);
    }
    assert_has(&moved.read("audit/verification").await, json!({ "fault": null }));
    let arrival = only(&moved.activity().await, json!({ "action": "company.snapshot_imported" }));
    assert_eq!(arrival["details"]["from"]["head"], acme.read("audit/verification").await["head"]);
    assert_eq!(each(&moved.read("issues?q=日本").await, "identifier"), json!([format!("ACM-{}", last - 1)]));
    let file = &moved.get(format!("/issues/ACM-{last}/attachments")).await[0];
    assert_eq!(moved.try_get(format!("/attachments/{}/content", text(&file["id"]))).await.bytes, [0, 159, 146, 150]);
    let runs = moved.get("/issues/ACM-1/runs").await;
    let run = only(&runs, json!({ "status": "succeeded" }));
    assert_mentions(&moved.get(format!("/heartbeat-runs/{}/log", text(&run["id"]))).await, "from-the-run");
    assert_eq!(moved.read("costs/summary").await["spendCents"], 85);
    assert_eq!(moved.issue(json!({})).await["identifier"], format!("ACM-{}", last + 1));
    assert_eq!(items(&matching(&moved.read("attention").await, json!({ "kind": "secret_missing" }))).len(), 2);
    other.stop().await;
}

#[apply(on_both_databases)]
async fn a_copy_beside_its_original_refers_only_to_itself(acme: Company) {
    let last = fill(&acme).await;
    // As Safari saves it.
    let (copy, reply) = import(&acme.world, gunzip(&export(&acme).await)).await;
    assert_has(&reply["company"], json!({ "issuePrefix": "ACMA", "status": "paused" }));
    let ann = only(&copy.read("agents").await, json!({ "name": "Ann" }));
    let expected = format!("[@Ann](agent://{}), see ACMA-{}.\r\n", text(&ann["id"]), last - 1);
    assert_has(&copy.get(format!("/issues/ACMA-{last}/comments")).await, json!([{ "body": expected }]));
    assert_eq!(
        ann["adapterConfig"]["env"]["B"]["secretId"],
        only(&copy.read("secrets").await, json!({ "name": "Key" }))["id"]
    );
    assert_eq!(each(&copy.read("members").await, "userId"), each(&acme.read("members").await, "userId"));
}

#[apply(on_both_databases)]
async fn work_that_was_under_way_goes_on_once_the_copy_is_resumed(acme: Company) {
    let ann = acme.puppet("Ann").await;
    acme.assign(&ann).await;
    let _original = ann.next_run().await;
    let (copy, _) = import(&acme.world, export(&acme).await).await;
    assert_has(&copy.get("/issues/ACMA-1").await, json!({ "checkoutRunId": null }));
    assert_eq!(each(&copy.read("live-runs").await, "status"), json!(["queued"]));

    copy.patch(&copy, json!({ "status": "active" })).await;
    copy.until(format!("{copy}/live-runs"), json!([{ "status": "running" }])).await;
}

#[apply(on_both_databases)]
async fn a_copy_fires_no_schedule_and_runs_with_no_value_that_stayed_behind(acme: Company) {
    let secret = acme.create("secrets", json!({ "name": "Key", "value": "first value" })).await;
    acme.post(format!("{secret}/rotate"), json!({ "value": "second value" })).await;
    let env = json!({ "KEY": { "type": "secret_ref", "secretId": secret.id, "version": 2 } });
    let pinned = acme.script("Ann", r#"test "$KEY" = "given again""#, json!({ "adapterConfig": { "env": env } })).await;
    acme.script("Bob", "exit 0 --token swordfish", json!({})).await;
    let schedules = json!([{ "cronExpression": "* * * * *" }]);
    acme.create("routines", json!({ "title": "Often", "assigneeAgentId": pinned.id, "schedules": schedules })).await;
    let (copy, _) = import(&acme.world, export(&acme).await).await;
    let issues = copy.read("issues").await;
    acme.world.advance(MINUTE).await;
    assert_eq!(copy.read("issues").await, issues);

    copy.patch(format!("/routines/{}", text(&copy.read("routines").await[0]["id"])), json!({ "status": "paused" }))
        .await;
    copy.post(
        format!("/secrets/{}/rotate", text(&copy.read("secrets").await[0]["id"])),
        json!({ "value": "given again" }),
    )
    .await;
    copy.patch(&copy, json!({ "status": "active" })).await;
    let agents = copy.read("agents").await;
    let run = async |name| copy.wake(&Record::new("agents", only(&agents, json!({ "name": name })))).await;
    copy.until(run("Ann").await, json!({ "status": "succeeded" })).await;
    assert_mentions(&copy.until(run("Bob").await, json!({ "status": "failed" })).await["error"], "adapterConfig.args");
}

#[apply(on_both_databases)]
async fn a_bad_archive_is_refused_by_its_cause_and_changes_nothing(acme: Company) {
    fill(&acme).await;
    let good = export(&acme).await;
    let files = unpack(&good);
    let with_last = |path, size, kind| pack(&files[..3], Some(header(path, size, kind)));
    let without =
        |folder| pack(&files.iter().filter(|(path, _)| !path.starts_with(folder)).cloned().collect::<Files>(), None);
    let twice: Files =
        files.iter().flat_map(|file| vec![file.clone(); 1 + usize::from(file.0.starts_with("rows/runs"))]).collect();
    let mut flipped = good.clone();
    flipped[good.len() - 6] ^= 1;
    let before =
        (acme.get_all("/instance/activity").await, files_under(&acme.world.data_dir().join("private/attachments")));

    for (archive, cause) in [
        (Vec::new(), "end is missing"),
        (b"PK\x03\x04 a package".repeat(100), "holdco company import"),
        (good[..good.len() / 2].to_vec(), "cut off"),
        (flipped, "damaged"),
        (without("end"), "end is missing"),
        (without("attachments/"), "is missing"),
        (edited(&files, "manifest", "\"version\": 1", "\"version\": 2"), "Upgrade Holdco"),
        (edited(&files, "rows/activity", "Site", "Shop"), "has been altered"),
        (edited(&files, "attachments/", "A file.", "A fake."), "not the one on record"),
        (edited(&files, "rows/issues", &acme.id, &uuid::Uuid::now_v7().to_string()), "another company"),
        (edited(&files, "rows/runs", "succeeded", "excellent"), "`excellent` is no RunStatus"),
        (edited(&files, "rows/runs", "\"status\"", "\"mood\""), "no column `mood`"),
        (edited(&files, "rows/runs", "{", &("{}\n".repeat(200_000) + "{")), "too many rows"),
        (pack(&twice, None), "cannot be stored"),
        (with_last("../outside", 0, EntryType::Regular), "does not belong"),
        (with_last("runs/../../outside.log", 0, EntryType::Regular), "does not belong"),
        (with_last("rows/issues/1.jsonl", 0, EntryType::Symlink), "does not belong"),
        (with_last("rows/issues/1.jsonl", 4 << 30, EntryType::Regular), "at most"),
    ] {
        let reply = try_import(&acme, archive).await;
        assert!([413, 422].contains(&reply.status), "{cause}: {}", reply.body);
        assert_mentions(&reply.body["error"], cause);
    }
    assert_eq!(
        (acme.get_all("/instance/activity").await, files_under(&acme.world.data_dir().join("private/attachments"))),
        before
    );
    assert_eq!(import(&acme.world, good).await.1["company"]["issuePrefix"], "ACMA");
}

#[apply(on_both_databases)]
async fn an_import_is_unseen_until_it_is_whole_and_a_kill_leaves_nothing_of_it(acme: Company) {
    acme.issue(json!({})).await;
    let mut files = unpack(&export(&acme).await);
    let at = files.iter().position(|(path, _)| path.starts_with("rows/issues")).unwrap();
    let model = rows(&files)["issues"][0].clone();
    for part in 1..400 {
        let row = |number: i64| json!({ "id": uuid::Uuid::now_v7(), "identifier": format!("ACM-{number}"), "issue_number": number });
        let lines = (0..50).map(|index| merged(model.clone(), row(part * 50 + index)).to_string() + "\n");
        files.insert(at + 1, (format!("rows/issues/{part}.jsonl"), lines.collect::<String>().into_bytes()));
    }

    let mut server = acme.world.start_binary(&[]).await;
    let request = tokio::spawn(acme.request(Method::POST, "/snapshot-imports").body(pack(&files, None)).send());
    eventually("the import to store issues", async || {
        let transfer = acme.get("/transfers").await[0].clone();
        if transfer["stage"] == "storing" && number(&transfer["percent"]) >= 10 { Ok(()) } else { Err(transfer) }
    })
    .await;
    acme.try_get("/issues/ACMA-1").await.expect(404);
    assert_eq!(items(&acme.get("/companies").await).len(), 1);
    acme.issue(json!({ "title": "Answered meanwhile" })).await;
    server.kill().await;
    assert!(request.await.unwrap().is_err());

    acme.world.restart().await;
    let app = acme.world.app().await;
    assert_eq!(app.db().count(<holdco_entities::issue::Entity as sea_orm::EntityTrait>::find()).await.unwrap(), 2);
    assert_eq!(acme.get(acme.world.company("Acme").await).await["issuePrefix"], "ACMA");
}

#[apply(on_both_databases)]
async fn the_command_line_exports_and_imports(acme: Company) {
    acme.issue(json!({})).await;
    let shell = acme.shell();
    shell.ok("holdco snapshot export acme.tar.gz").await;
    shell.fails("holdco snapshot export acme.tar.gz", 1, "exists").await;
    assert_shows(&shell.ok("holdco snapshot import acme.tar.gz").await, &["ACMA", "resume"]);
}

#[apply(on_both_databases)]
async fn a_fallback_arrives_without_its_hidden_values(acme: Company) {
    let fallback = json!({ "adapterConfig": { "args": ["-c", "exit 0"], "env": { "PIN": "the-hidden-pin" } } });
    acme.script("Ann", "exit 0", json!({ "fallback": fallback })).await;
    let archive = export(&acme).await;
    assert!(!String::from_utf8_lossy(&gunzip(&archive)).contains("the-hidden-pin"));

    let (copy, report) = import(&acme.world, archive).await;
    assert_mentions(&report, "in the fallback of the agent Ann");
    assert_has(&copy.read("agents").await[0]["fallback"]["adapterConfig"], json!({ "args": ["-c", "exit 0"] }));
}
