//! What an earlier version stored opens whole. `tests/stored/` has a data folder and a snapshot from each release.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::harness::*;

fn releases() -> impl Iterator<Item = PathBuf> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    fs::read_dir(folder).unwrap().map(|release| release.unwrap().path())
}

fn schema_version(database: &Path) -> usize {
    let database = rusqlite::Connection::open(database).unwrap();
    let version: i64 = database.query_one("SELECT max(version) FROM schema_versions", [], |row| row.get(0)).unwrap();
    version.try_into().unwrap()
}

async fn assert_whole(world: &Arc<World>, id: &Value) -> Company {
    let stored = Company { id: text(id).to_owned(), world: world.clone() };
    assert_has(&stored.read("audit/verification").await, json!({ "fault": null }));
    for group in ["projects", "milestones", "goals"] {
        assert_has(&stored.read(group).await, json!([{ "progress": { "total": 2, "done": 1 } }]));
    }
    for list in ["agents", "labels", "approvals", "secrets", "squads", "routines", "chats", "cost-events"] {
        assert_eq!(items(&stored.read(list).await).len(), 1, "{list}");
    }
    assert_has(&stored.read("costs/summary").await, json!({ "spendCents": 85 }));
    assert_has(&stored.read("costs/by-issue").await, json!([{ "totalCostMicros": 850_000 }]));
    let issue = Record::new("issues", only(&stored.read("issues?q=remark").await, json!({ "title": "Open work" })));
    assert_has(&stored.get(format!("{issue}/documents/sample")).await, json!({ "body": "A plan." }));
    let attachment = Record::new("attachments", stored.get(format!("{issue}/attachments")).await[0].take());
    assert_eq!(stored.try_get(format!("{attachment}/content")).await.bytes, b"A file.");
    stored
}

#[apply(on_both_databases)]
async fn each_releases_snapshot_imports(acme: Company) {
    for release in releases() {
        let archive = fs::read(release.join("snapshot.tar.gz")).unwrap();
        let reply = Reply::to(acme.request(Method::POST, "/snapshot-imports").body(archive)).await.expect(201);
        assert_whole(&acme.world, &reply["company"]["id"]).await;
    }
}

#[test]
fn each_releases_data_folder_opens_with_its_secrets() {
    for release in releases() {
        run_test(Engine::Sqlite, async |acme| {
            let world = &acme.world;
            world.stop().await;
            fs::remove_dir_all(world.data_dir()).unwrap();
            let archive = flate2::read::GzDecoder::new(fs::File::open(release.join("data.tar.gz")).unwrap());
            tar::Archive::new(archive).unpack(world.data_dir()).unwrap();
            let version = schema_version(&world.data_dir().join("private/holdco.db"));
            world.restart().await;

            // The way back is a copy from before the upgrade.
            let files = files_under(&world.data_dir().join("private/backups")).into_iter();
            let copies = files
                .filter(|file| file.to_string_lossy().contains("/schema-") && file.extension() == Some("db".as_ref()));
            let expected = Vec::from_iter((version < holdco_migration::STEPS.len()).then_some(version));
            assert_eq!(Vec::from_iter(copies.map(|copy| schema_version(&copy))), expected);

            let stored = assert_whole(world, &world.board.get("/companies").await[0]["id"]).await;
            // The agent's command fails unless it is given the secret's value.
            let agent = Record::new("agents", stored.read("agents").await[0].take());
            let run = stored.wake(&agent).await;
            stored.act(&agent, "resume").await;
            stored.until(run, json!({ "status": "succeeded" })).await;
        });
    }
}
