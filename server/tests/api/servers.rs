//! Several servers on one PostgreSQL act as one, whichever is asked and whichever fails.

use std::fs;

use holdco::store::{Actor, Receipt, Tx};
use holdco_entities::{Action, CompanyId, company};
use sea_orm::{ConnectionTrait, Database, DbBackend, EntityTrait, Statement, TransactionTrait};

use crate::harness::{receivers::Receiver, *};

const SHORT_TIMEOUT: (&str, &str) = ("HOLDCO_SERVER_TIMEOUT_SECS", "6");

async fn until_gone(run: &LiveRun) {
    eventually("the run's process to go", async || if is_alive(&run.env["PID"]) { Err(()) } else { Ok(()) }).await;
}

async fn until_status(server: &Client, path: impl std::fmt::Display, status: u16) {
    eventually(&format!("status {status}"), async || {
        let reply = server.try_get(&path).await;
        if reply.status == status { Ok(()) } else { Err(reply) }
    })
    .await;
}

async fn server_of(acme: &Company, run: &LiveRun) -> String {
    let id = acme.get(run).await["serverId"].take();
    text(&only(&acme.get("/servers").await, json!({ "id": id }))["name"]).to_owned()
}

/// The log and the events, read in small pages.
async fn output(server: &Client, run: &LiveRun) -> (String, Vec<Value>) {
    let (mut log, mut offset, mut events) = (String::new(), json!(0), Vec::new());
    while !offset.is_null() {
        let mut page = server.get(format!("{run}/log?limitBytes=100&offset={offset}")).await;
        log += text(&page["content"]);
        offset = page["nextOffset"].take();
    }
    while let page @ [_, ..] = items(&server.get(format!("{run}/events?limit=2&afterSeq={}", events.len())).await) {
        events.extend_from_slice(page);
    }
    (log, events)
}

#[apply(on_postgres)]
async fn a_run_is_followed_and_stopped_through_another_server_and_its_files_are_in_the_bucket(acme: Company) {
    let all = acme.world.installation().await;
    let a = all.node("a").started().await;
    all.enter_at(a.port);
    let (ann, bob) = (acme.puppet("Ann").await, acme.puppet_with("Bob", json!({ "budgetMonthlyCents": 10 })).await);
    let (issue, _) = (acme.assign(&ann).await, acme.assign(&bob).await);
    let (run, spender) = (ann.next_run().await, bob.next_run().await);
    let b = all.node("b").started().await;
    all.enter_at(b.port);
    assert_has(&b.get("/servers").await, json!([{ "name": "a", "runs": 2 }, { "name": "b", "isThisOne": true }]));

    let mut events = b.events(&acme, None).await;
    for line in ["first", "sk-pasted-secret", "third", "sk-found-later", "fifth"] {
        run.shell(&format!("echo {line}"));
        eventually("the line to be read through the other server", async || {
            assert!(events.next("run.output").await.is_some());
            Some(output(&b, &run).await.0).filter(|log| log.contains(line)).ok_or(())
        })
        .await;
    }
    let erase = async |text: &str| b.post(format!("{acme}/audit/erasures"), json!({ "text": text })).await;
    assert_has(&erase("sk-pasted-secret").await, json!({ "runFiles": 2 }));
    let live = output(&b, &run).await;
    assert!(live.0.contains("****************") && live == output(&a, &run).await, "{live:?}");
    assert_eq!(each(&live.1.clone().into(), "seq"), Value::from_iter(1..=live.1.len()));

    a.attach(&acme, &issue["id"], "a.txt", "text/plain", "Small").await.ok();
    let archive = b.try_post(format!("{acme}/snapshots"), json!({})).await.bytes;
    let copy = Reply::to(a.request(Method::POST, "/snapshot-imports").body(archive)).await.expect(201);
    let copy = text(&copy["company"]["id"]);
    let copied = only(
        &b.get(format!("/companies/{copy}/heartbeat-runs")).await,
        json!({ "agentName": "Ann", "status": "cancelled" }),
    );
    assert_eq!(b.get(format!("/heartbeat-runs/{}/log", text(&copied["id"]))).await["content"], live.0);
    // It goes up in several parts.
    let bytes: Vec<u8> = (0..=250).cycle().take(6_000_001).collect();
    let file =
        Record::new("attachments", a.attach(&acme, &issue["id"], "a.bin", "image/png", bytes.clone()).await.ok());
    assert!(b.try_get(format!("{file}/content")).await.bytes == bytes);

    b.act(&run, "cancel").await;
    acme.spend(&bob, 11, json!({})).await;
    until_gone(&run).await;
    until_gone(&spender).await;
    assert_has(&spender.ended().await, json!({ "errorCode": "budget_exceeded" }));
    let own_keys = async |part: &str| all.bucket.keys().await.into_iter().filter(|key| key.contains(part)).count();
    eventually("the output to reach the bucket", async || (own_keys(&run.id).await == 2).then_some(()).ok_or(())).await;
    let stored = output(&b, &run).await;
    assert!(stored.0.starts_with(&live.0) && stored.1.starts_with(&live.1), "{stored:?}");
    assert_eq!(output(&b, &spender).await.0, "");
    assert_has(&erase("sk-found-later").await, json!({ "runFiles": 2 }));
    assert_eq!(output(&a, &run).await.0, stored.0.replace("sk-found-later", "**************"));

    acme.act(&acme, "archive").await;
    acme.delete(&acme).await;
    assert_eq!((own_keys(&acme.id).await, own_keys(copy).await), (0, 3));
    assert_eq!(files_under(&a.data_dir.join("private/attachments")), [] as [std::path::PathBuf; 0]);
}

#[apply(on_postgres)]
async fn each_server_has_its_own_limit_and_an_issue_goes_back_to_the_server_that_has_its_files(acme: Company) {
    let all = acme.world.installation().await;
    let mut a = all.node("a").with("HOLDCO_MAX_RUNS", 1).started().await;
    all.enter_at(a.port);
    let ann = acme.puppet_with("Ann", json!({ "runtimeConfig": { "heartbeat": { "maxConcurrentRuns": 5 } } })).await;
    let issue = acme.assign(&ann).await;
    let first = ann.next_run().await;
    let b = all.node("b").with("HOLDCO_MAX_RUNS", 1).started().await;
    all.enter_at(b.port);
    acme.assign(&ann).await;
    let second = ann.next_run().await;
    assert_eq!([server_of(&acme, &first).await, server_of(&acme, &second).await], ["a", "b"]);
    acme.until(acme.assign(&ann).await, json!({ "waitingFor": { "kind": "server_busy" } })).await;
    second.finish().await;
    ann.next_run().await.finish().await;
    first.finish().await;

    // Each wake is made on b, which hears of it first and has room.
    let next_server = async || {
        b.comment(&issue, "@Ann, one more thing.").await;
        let run = ann.next_run().await;
        let server = server_of(&acme, &run).await;
        run.exit(0).await;
        server
    };
    assert_eq!(next_server().await, "a");
    a.process().kill().await;
    a.start().await;
    assert_eq!(next_server().await, "a");
    assert!(a.process().terminate().await.success());
    assert_eq!(next_server().await, "b");
}

#[apply(on_postgres)]
async fn a_server_that_is_cut_off_stops_its_runs_gives_503_and_catches_up_when_it_is_back(acme: Company) {
    let all = acme.world.installation().await;
    let (relay, url) = all.relay_to_database().await;
    let a = all.node("a").with("HOLDCO_DATABASE_URL", url).with(SHORT_TIMEOUT.0, SHORT_TIMEOUT.1).started().await;
    all.enter_at(a.port);
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let lost = ann.next_run().await;
    let b = all.node("b").started().await;
    all.enter_at(b.port);
    a.until("/servers", json!([{ "name": "a" }, { "name": "b" }])).await;
    let mut events = a.events(&acme, None).await;

    relay.silence();
    let (asked, ()) = tokio::join!(a.try_get(&issue), until_gone(&lost));
    asked.expect(503);
    a.try_post(format!("{acme}/issues"), json!({ "title": "Refused" })).await.expect(503);
    assert_has(&lost.ended().await, json!({ "status": "interrupted", "errorCode": "server_died" }));
    lost.try_get("/agents/me").await.expect(401);
    let retry = ann.next_run().await;
    assert_eq!(server_of(&acme, &retry).await, "b");
    let missed = b.comment(&issue, "While a was away.").await;

    relay.restore();
    until_status(&a, &issue, 200).await;
    // A listener that was sent nothing during the outage may have kept its stream.
    while let Some(row) = events.next("activity").await {
        if row.to_string().contains(text(&missed["id"])) {
            break;
        }
    }
    // No sweep looks for output, so only a notice can bring this.
    let mut events = a.events(&acme, None).await;
    b.until("/servers", json!([{ "name": "a" }, { "name": "b" }])).await;
    eventually("a to hear of output on b", async || {
        retry.shell("echo again");
        tokio::time::timeout(std::time::Duration::from_secs(1), events.next("run.output")).await
    })
    .await
    .expect("the stream ended");
    assert_has(&retry.finish().await, json!({ "status": "succeeded" }));
    assert_has(&acme.get(&lost).await, json!({ "errorCode": "server_died" }));
}

#[apply(on_postgres)]
async fn after_a_short_outage_runs_go_on_and_what_was_missed_takes_effect(acme: Company) {
    let all = acme.world.installation().await;
    let (relay, url) = all.relay_to_database().await;
    let a = all.node("a").with("HOLDCO_DATABASE_URL", url).started().await;
    all.enter_at(a.port);
    let (ann, bob) = (acme.puppet("Ann").await, acme.puppet("Bob").await);

    relay.lose_answer_to_commit_of("Made once");
    let once = a.with_header("idempotency-key", "once");
    let create = async || once.try_post(format!("{acme}/issues"), json!({ "title": "Made once" })).await;
    assert_eq!(create().await.expect(503)["code"], "outcome_unknown");
    create().await.ok();
    assert_eq!(items(&acme.read("issues").await).len(), 1);

    relay.lose_answer_to_commit_of(Action::HeartbeatStarted.into());
    acme.assign(&ann).await;
    let kept = ann.next_run().await;
    assert_eq!(each(&acme.runs(&ann).await, "status"), json!(["interrupted", "running"]));
    acme.assign(&bob).await;
    let cancelled = bob.next_run().await;

    let b = all.node("b").started().await;
    let mut events = a.events(&acme, None).await;
    relay.cut();
    until_status(&a, &acme, 503).await;
    kept.shell("echo said during the outage");
    b.act(&cancelled, "cancel").await;
    relay.restore();

    until_gone(&cancelled).await;
    assert_eq!(events.activity().await["action"], "heartbeat.cancelled");
    assert_has(&kept.finish().await, json!({ "status": "succeeded" }));
    assert_mentions(&b.get(format!("{kept}/log")).await, "said during the outage");
}

#[apply(on_postgres)]
async fn without_the_bucket_attachments_give_503_and_runs_go_on(acme: Company) {
    let all = acme.world.installation().await;
    let (relay, url) = all.bucket.relay().await;
    let a = all.node("a").with("HOLDCO_S3_ENDPOINT", url).started().await;
    all.enter_at(a.port);
    let issue = acme.issue(json!({})).await;
    let attach = async || acme.attach(&acme, &issue["id"], "a.txt", "text/plain", "Small").await;
    let content = format!("{}/content", Record::new("attachments", attach().await.ok()));

    relay.cut();
    attach().await.expect(503);
    acme.try_get(&content).await.expect(503);
    let run = acme.wake(&acme.script("Ann", "echo still here", json!({})).await).await;
    assert_has(&acme.until_ended(&run).await, json!({ "status": "succeeded" }));
    assert_mentions(&acme.get(format!("{run}/log")).await, "still here");
    relay.restore();
    assert_eq!(acme.get(&content).await, "Small");
}

#[apply(on_postgres)]
async fn another_server_shows_an_import_and_removes_it_only_when_its_server_has_died(acme: Company) {
    acme.issue(json!({})).await;
    let archive = acme.try_post(format!("{acme}/snapshots"), json!({})).await.bytes;
    let all = acme.world.installation().await;
    let (mut a, b) = (all.node("a").started().await, all.node("b").started().await);
    let database = Database::connect(acme.world.database_url.as_ref().unwrap()).await.unwrap();
    let import = a.request(Method::POST, "/snapshot-imports").body(archive);
    let stall_an_import = async || {
        b.until("/transfers", json!([])).await;
        let obstacle = database.begin().await.unwrap();
        obstacle.execute_unprepared("LOCK issues IN SHARE MODE").await.unwrap();
        let reply = tokio::spawn(import.try_clone().unwrap().send());
        b.until("/transfers", json!([{ "stage": "storing" }])).await;
        (obstacle, reply)
    };
    let companies = async || company::Entity::find().all(&database).await.unwrap().len();

    let (obstacle, reply) = stall_an_import().await;
    obstacle.rollback().await.unwrap();
    assert_eq!(reply.await.unwrap().unwrap().status(), 201);

    let (obstacle, _) = stall_an_import().await;
    a.process().kill().await;
    obstacle.rollback().await.unwrap();
    assert_eq!(companies().await, 3);
    acme.world.execute_sql("UPDATE servers SET expires_at = 1 WHERE name = 'a'").await;
    eventually("the unfinished import to go", async || (companies().await == 2).then_some(()).ok_or(())).await;
}

#[apply(on_postgres)]
async fn people_and_receivers_meet_one_installation(acme: Company) {
    let all = acme.world.installation().await;
    let (mut a, mut b) = (all.node("a").started().await, all.node("b").started().await);
    all.enter_at(a.port);
    let link = async |server: &mut Node| {
        let printed = async || {
            let output = server.process().output();
            let token = output.split_once("#token=").and_then(|(_, rest)| rest.split_once('\n'));
            token.map(|(token, _)| json!({ "linkToken": token })).ok_or(output.clone())
        };
        eventually("a sign-in link", printed).await
    };
    let (first, second) = (link(&mut a).await, link(&mut b).await);
    let signed_in = b.nobody.try_post("/auth/sign-in", first).await;
    let cookie = signed_in.header("set-cookie").unwrap().split(';').next().unwrap();
    a.nobody.with_header("cookie", cookie).get(&acme).await;
    a.nobody.try_post("/auth/sign-in", second).await.expect(401);
    for (server, status) in [&a, &b].into_iter().cycle().zip([401; 10].into_iter().chain([429; 2])) {
        server.nobody.try_post("/auth/sign-in", json!({ "password": "a guess" })).await.expect(status);
    }

    let receiver = Receiver::up();
    acme.create("destinations", json!({ "name": "Ops", "url": receiver.url, "events": ["issue.created"] })).await;
    for (number, server) in (1..=40).zip([&a, &b].into_iter().cycle()) {
        acme.create_as(server, "issues", json!({ "title": number.to_string() })).await;
    }
    let told = receiver.until_it_has(40).await.into_iter().map(|message| message.json()["data"]["title"].take());
    assert!(told.eq((1..=40).map(|number| json!(format!("Issue created: ACM-{number} {number}")))));
}

#[apply(on_postgres)]
async fn a_server_that_could_not_read_what_the_others_write_is_refused(acme: Company) {
    let all = acme.world.installation().await;
    let key = fs::read_to_string(acme.world.data_dir().join("private/master.key")).unwrap();
    let without_key = || all.node("b").with("HOLDCO_MASTER_KEY_FILE", "");
    assert!(without_key().refusal().await.contains("HOLDCO_MASTER_KEY"));
    assert!(!without_key().data_dir.join("private/master.key").exists());
    assert!(without_key().with("HOLDCO_MASTER_KEY", "ab".repeat(32)).refusal().await.contains("is not the one"));
    let refusal = without_key().with("HOLDCO_MASTER_KEY", &key[1..]).refusal().await;
    assert!(refusal.contains("64 hex digits") && !refusal.contains(&key[1..]), "{refusal}");
    assert!(
        all.node("b").with("HOLDCO_S3_SECRET_ACCESS_KEY", "wrong").refusal().await.contains("cannot use the bucket")
    );

    let without_bucket = |name| all.node(name).with("HOLDCO_STORAGE_URL", "").with("HOLDCO_S3_ENDPOINT", "");
    let mut alone = without_bucket("alone").started().await;
    assert!(all.node("b").refusal().await.contains("`alone` is using this database"));
    assert!(alone.process().terminate().await.success());
    let a = without_key().with("HOLDCO_MASTER_KEY", format!("{key}\n")).started().await;
    assert!(without_bucket("alone").refusal().await.contains("set storage_url"));
    let rekeyed = all.node("new").with("HOLDCO_MASTER_KEY_FILE", "").with("HOLDCO_MASTER_KEY", "ab".repeat(32));
    let refusal = rekeyed.refusal_with(&["--accept-new-master-key"]).await;
    assert!(refusal.contains("`b` still encrypts with the old master key"), "{refusal}");

    // A copy of a running server's folder is no restart of that server.
    let copy = all.node("copy");
    assert!(std::process::Command::new("cp").arg("-r").args([&a.data_dir, &copy.data_dir]).status().unwrap().success());
    let copy = copy.started().await;
    assert_eq!(each(&copy.get("/servers").await, "name"), json!(["b", "copy"]));
}

#[apply(on_postgres)]
async fn a_lost_master_key_can_be_given_up(acme: Company) {
    let ann = acme.agent("Ann").await;
    let (master_key, options) = (Some("ab".repeat(32)), holdco::settings::Options::default);
    let replacing =
        holdco::settings::Options { master_key: master_key.clone(), accept_new_master_key: true, ..options() };
    acme.world.restart_with(replacing).await;
    acme.world.restart_with(holdco::settings::Options { master_key, ..options() }).await;
    assert_eq!(acme.get(&ann).await["name"], "Ann");
}

#[apply(on_both_databases)]
async fn a_job_has_one_holder_and_a_data_folder_one_server(acme: Company) {
    let app = acme.world.app().await;
    let take = async || app.db().cluster().lease("job").await.unwrap();
    let confirm = async |lease: holdco::store::Lease| {
        app.store.write(Actor::System, CompanyId::INSTANCE, async move |tx| lease.confirm(tx).await).await
    };
    let lease = take().await.unwrap();
    assert!(take().await.is_none());
    confirm(lease.clone()).await.unwrap();
    if acme.world.engine == Engine::Postgres {
        let other = "00000000-0000-7000-8000-000000000001";
        let taken = format!(
            "INSERT INTO servers VALUES ('{other}', '{other}', 'other', '0', NULL, 1, 'null', 0, 0, 9e15);
            UPDATE leases SET server_id = '{other}', token = '{other}'"
        );
        acme.world.execute_sql(&taken).await;
        assert_eq!(confirm(lease).await.unwrap_err().code, "lease_lost");
        assert!(take().await.is_none());
        acme.world.execute_sql("UPDATE servers SET expires_at = 1 WHERE name = 'other'").await;
    } else {
        drop(lease);
    }
    confirm(take().await.unwrap()).await.unwrap();

    assert_has(&acme.get("/servers").await, json!([{ "status": "online", "maxRuns": 20, "isThisOne": true }]));
    let shell = acme.shell();
    assert_shows(&shell.ok("holdco server list").await, &["online"]);
    shell.fails("holdco serve --port 0", 1, "another Holdco server").await;
}

#[apply(on_postgres)]
async fn a_job_that_is_given_up_during_a_claim_is_taken(acme: Company) {
    let other = "00000000-0000-7000-8000-000000000001";
    // The trigger releases the other server's lease just after the claim has found it held.
    let held = format!(
        "INSERT INTO servers VALUES ('{other}', '{other}', 'other', '0', NULL, 1, 'null', 0, 0, 9e15);
        INSERT INTO leases VALUES ('job', '{other}', '{other}');
        CREATE FUNCTION give_up() RETURNS trigger LANGUAGE plpgsql
            AS $$ BEGIN DELETE FROM leases WHERE token = '{other}'; RETURN NULL; END $$;
        CREATE TRIGGER give_up AFTER INSERT ON leases FOR EACH STATEMENT EXECUTE FUNCTION give_up()"
    );
    acme.world.execute_sql(&held).await;
    assert!(acme.world.app().await.db().cluster().lease("job").await.unwrap().is_some());
}

#[apply(on_postgres)]
async fn a_lease_that_a_write_still_holds_keeps_no_other_from_being_released(acme: Company) {
    let app = acme.world.app().await;
    let take = async |name: &str| app.db().cluster().lease(name.to_owned()).await.unwrap().unwrap();
    let (busy, idle) = (take("busy").await, take("idle").await);
    let database = Database::connect(acme.world.database_url.as_deref().unwrap()).await.unwrap();
    let until_released = async |name: &str| {
        let sql = format!("SELECT name FROM leases WHERE name = '{name}'");
        eventually("the lease to be released", async || {
            let row = database.query_one_raw(Statement::from_string(DbBackend::Postgres, sql.clone())).await.unwrap();
            if row.is_none() { Ok(()) } else { Err(sql.clone()) }
        })
        .await;
    };
    let write = database.begin().await.unwrap();
    write.execute_unprepared("SELECT TRUE FROM leases WHERE name = 'busy' FOR SHARE").await.unwrap();

    drop(busy);
    drop(idle);
    until_released("idle").await;
    write.commit().await.unwrap();
    until_released("busy").await;
}

#[apply(on_both_databases)]
async fn a_write_that_is_tried_again_after_its_commit_is_made_once(acme: Company) {
    let (app, receipt, id) = (acme.world.app().await, Receipt::default(), acme.id.parse().unwrap());
    for is_committed in [false, true, true] {
        let receipt = receipt.clone();
        let attempt = async move |tx: &mut Tx| {
            let company: company::Model = tx.load(id).await?;
            tx.once(&receipt, async |tx| tx.record(Action::CompanySnapshotExported, &company, json!({}))).await?;
            if is_committed { Ok(()) } else { Err(holdco::error::Error::outcome_unknown()) }
        };
        assert_eq!(app.store.write(Actor::System, id, attempt).await.is_ok(), is_committed);
    }
    only(&acme.activity().await, json!({ "action": Action::CompanySnapshotExported }));
}
