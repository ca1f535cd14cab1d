//! Backups that can be trusted, and restoring them.

use std::fs;

use holdco::settings::Options;

use crate::harness::*;

/// A company whose data needs the database, the files and the master key.
async fn fill(acme: &Company) -> (Puppet, Vec<String>) {
    acme.create("secrets", json!({ "name": "key", "value": "a secret value" })).await;
    let ann = acme.puppet_with("Ann", json!({ "adapterConfig": { "env": { "KEY": "${secret:key}" } } })).await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    let file = run.attach(acme, &issue["id"], "a.txt", "text/plain", "A file.").await.ok();
    run.shell("echo output");
    run.finish().await;
    let content = format!("/attachments/{}/content", text(&file["id"]));
    (
        ann,
        vec![
            issue.to_string(),
            content,
            format!("{run}/log"),
            format!("{acme}/activity"),
            format!("{acme}/issues?q=work"),
        ],
    )
}

async fn read(acme: &Company, paths: &[String]) -> Vec<Value> {
    futures_util::future::join_all(paths.iter().map(|path| acme.get(path))).await
}

async fn assert_secret_opens(acme: &Company, ann: &Puppet) {
    acme.wake(ann).await;
    assert_eq!(ann.next_run().await.env["KEY"], "a secret value");
}

#[test]
fn a_restored_server_gives_the_same_data() {
    run_test(Engine::Sqlite, async |acme| {
        let ((ann, paths), shell) = (fill(&acme).await, acme.shell());
        let before = read(&acme, &paths).await;
        shell.ok("holdco backup").await;
        acme.delete(&paths[0]).await;
        shell.fails("holdco restore", 1, "stop the server first").await;

        acme.world.stop().await;
        assert_shows(&shell.ok("holdco restore").await, &["replaced-"]);
        acme.world.restart().await;
        assert_eq!(read(&acme, &paths).await, before);
        assert_secret_opens(&acme, &ann).await;
    });
}

#[test]
fn on_a_new_machine_a_restore_asks_for_the_key_and_refuses_a_damaged_backup() {
    run_test(Engine::Sqlite, async |acme| {
        let ((ann, paths), shell) = (fill(&acme).await, acme.shell());
        let before = read(&acme, &paths).await;
        shell.ok("holdco backup --to away; cp \"$HOLDCO_DATA_DIR/private/master.key\" .; cp -r away/* good").await;
        shell.ok("! grep -rqF \"$(cat master.key)\" good").await;
        acme.world.stop().await;
        fs::remove_dir_all(acme.world.data_dir()).unwrap();

        shell.fails("holdco restore good", 1, "--key").await;
        shell
            .fails("cp -r good bad; echo >> bad/holdco.db; holdco restore bad --key master.key", 1, "has changed")
            .await;
        shell
            .fails(
                "cp -r good lacking; rm lacking/attachments/*/*; holdco restore lacking --key master.key",
                1,
                "cannot read",
            )
            .await;
        shell.ok("holdco restore good --key master.key").await;
        acme.world.restart().await;
        assert_eq!(read(&acme, &paths).await, before);
        assert_secret_opens(&acme, &ann).await;
    });
}

#[test]
fn one_is_made_each_day_and_only_good_ones_count() {
    run_test(Engine::Sqlite, async |acme| {
        let folder = acme.world.folder().join("backups");
        acme.world
            .restart_with(Options { backup_dir: Some(folder.clone()), backups_kept: Some(2), ..Options::default() })
            .await;
        fs::write(&folder, "in the way").unwrap();
        assert_mentions(&acme.try_post("/backups", json!({})).await.expect(409)["error"], "cannot write a backup");
        assert_mentions(&acme.get("/backups").await["failure"], "cannot write a backup");
        assert_has(&acme.get("/health").await, json!({ "lastBackupAt": null }));
        fs::remove_file(&folder).unwrap();

        for (wait, count) in [(HOUR, 1), (HOUR, 1), (DAY, 2), (DAY, 2)] {
            acme.world.advance(wait).await;
            acme.world.tidy().await;
            assert_eq!(items(&acme.get("/backups").await["backups"]).len(), count);
        }
        let status = acme.get("/backups").await;
        assert_eq!(status["failure"], Value::Null);
        assert_eq!(acme.get("/health").await["lastBackupAt"], status["backups"][0]["createdAt"]);

        // As one that hangs, or whose server died, just before its last step.
        fs::rename(folder.join(text(&status["backups"][0]["name"])), folder.join(".partial-hung")).unwrap();
        assert_eq!(acme.get("/health").await["lastBackupAt"], status["backups"][1]["createdAt"]);
        acme.world.tidy().await;
        assert_eq!(items(&acme.get("/backups").await["backups"]).len(), 2);
    });
}

#[apply(on_sqlite)]
async fn a_backup_that_hangs_keeps_no_later_one_from_being_made(acme: Company) {
    fill(&acme).await;
    let file = files_under(&acme.world.data_dir().join("private/attachments")).remove(0);
    let content = fs::read(&file).unwrap();
    // Reading a pipe lasts for as long as its other end is open.
    run_in(acme.world.folder(), &format!("rm '{0}'; mkfifo '{0}'", file.display()));
    let meanwhile = async {
        let open = async || tokio::net::unix::pipe::OpenOptions::new().open_sender(&file);
        let _other_end = eventually("the backup to read the pipe", open).await;
        fs::remove_file(&file).unwrap();
        fs::write(&file, &content).unwrap();
        assert_has(&acme.get("/health").await, json!({ "lastBackupAt": null }));
        acme.post("/backups", json!({})).await
    };

    let (hung, good) = tokio::join!(acme.try_post("/backups", json!({})), meanwhile);
    assert_mentions(&hung.expect(409)["error"], "not sound");
    assert_has(&acme.get("/backups").await["backups"], json!([{ "name": good["name"] }]));
    assert_eq!(acme.get("/health").await["lastBackupAt"], good["createdAt"]);
}

#[test]
fn a_backup_that_lacks_a_file_is_not_kept() {
    run_test(Engine::Sqlite, async |acme| {
        fill(&acme).await;
        fs::remove_dir_all(acme.world.data_dir().join("private/attachments").join(&acme.id)).unwrap();
        assert_mentions(&acme.try_post("/backups", json!({})).await.expect(409)["error"], "not sound");
        assert_eq!(files_under(&acme.world.data_dir().join("private/backups")), [] as [std::path::PathBuf; 0]);
    });
}

#[test]
fn postgresql_is_backed_up_as_the_manual_says() {
    run_test(Engine::Postgres, async |acme| {
        let (ann, paths) = fill(&acme).await;
        let before = read(&acme, &paths).await;
        assert_mentions(&acme.try_post("/backups", json!({})).await.expect(409)["error"], "pg_dump");
        let manual = include_str!("../../../docs/backups.md").split("## PostgreSQL").nth(1).unwrap();
        let scripts: Vec<_> = manual.split("```sh").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        let shell = acme.shell().with("HOLDCO_DATABASE_URL", acme.world.database_url.as_ref().unwrap());

        shell.ok(scripts[0]).await;
        acme.delete(&paths[0]).await;
        acme.world.stop().await;
        acme.world.execute_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public").await;
        fs::remove_dir_all(acme.world.data_dir()).unwrap();
        shell.ok(scripts[1]).await;
        acme.world.restart().await;
        assert_eq!(read(&acme, &paths).await, before);
        assert_secret_opens(&acme, &ann).await;
    });
}
