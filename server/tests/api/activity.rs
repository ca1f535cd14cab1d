//! Every change is on record in its own transaction, and listeners miss none.

use futures_util::future::join_all;
use sha2::{Digest, Sha256};

use crate::harness::*;

/// Makes the database refuse, at `COMMIT` itself, every transaction that logs something.
async fn break_commits(world: &World) {
    let tables = "CREATE TABLE nothing_here (id integer PRIMARY KEY);
        CREATE TABLE dangling (id integer REFERENCES nothing_here DEFERRABLE INITIALLY DEFERRED);";
    let trigger = match world.engine {
        Engine::Sqlite => "CREATE TRIGGER fault AFTER INSERT ON activity BEGIN INSERT INTO dangling VALUES (1); END",
        Engine::Postgres => {
            "CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN INSERT INTO dangling VALUES (1); RETURN NULL; END';
            CREATE TRIGGER fault AFTER INSERT ON activity EXECUTE FUNCTION fault()"
        }
    };
    world.execute_sql(&format!("{tables}{trigger}")).await;
}

#[apply(on_both_databases)]
async fn a_failed_commit_leaves_no_change_activity_event_or_wake(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "budgetMonthlyCents": 10 })).await;
    let issue = acme.issue(json!({})).await;
    let state = async || {
        let lists = [
            "issues",
            "agents",
            "activity",
            "heartbeat-runs",
            "costs/summary",
            "approvals",
            "dashboard",
            "issues?q=lost",
        ];
        join_all(lists.map(|list| acme.read(list))).await
    };
    let (before, mut events) = (state().await, acme.events(&acme, None).await);
    break_commits(&acme.world).await;

    let new = json!({ "title": "Lost", "assigneeAgentId": ann.id, "idempotencyKey": "k" });
    let writes = [
        (format!("{acme}/issues"), new.clone()),
        (format!("{issue}/comments"), json!({ "body": "Lost, @Ann" })),
        (format!("{acme}/cost-events"), acme.cost(&ann, 10)),
    ];
    for reply in join_all(writes.map(|(path, body)| acme.try_post(path, body))).await {
        let request_id = reply.header("x-request-id").unwrap().to_owned();
        assert_mentions(&reply.expect(500)["error"], &request_id);
    }
    acme.world.advance(std::time::Duration::ZERO).await;
    assert_eq!(state().await, before);

    acme.world.execute_sql("INSERT INTO nothing_here VALUES (1)").await;
    let second = acme.create("issues", new).await;
    assert_eq!(second["identifier"], "ACM-2");
    assert_has(&events.activity().await, json!({ "entityId": second.id, "seq": number(&before[2][0]["seq"]) + 1 }));
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_assigned"]));
}

#[apply(on_both_databases)]
async fn a_listener_that_keeps_reconnecting_during_a_burst_gets_each_event_once_in_order(acme: Company) {
    let rival = acme.world.company("Rival").await;
    let last = number(&acme.activity().await[0]["seq"]) + 400;
    let write = join_all([&acme, &acme, &acme, &acme, &rival].map(|company| async move {
        for _ in 0..100 {
            company.issue(json!({})).await;
        }
    }));
    let listen = async {
        let mut seen = Vec::new();
        for stay in (1..=23).cycle() {
            let mut events = acme.events(&acme, Some(seen.len() as i64)).await;
            for _ in 0..stay {
                seen.push(events.activity().await);
                if seen.len() as i64 == last {
                    return seen;
                }
            }
        }
        unreachable!()
    };
    let (_, seen) = tokio::join!(write, listen);

    assert_eq!(each(&json!(seen), "seq"), json!(Vec::from_iter(1..=last)));
    assert!(seen.iter().eq(items(&acme.activity().await).iter().rev()));
    let mut replay = acme.events(&acme, Some(0)).await;
    for row in seen {
        assert_eq!(replay.activity().await, row);
    }
}

#[apply(on_both_databases)]
async fn a_listener_misses_nothing_of_one_commit_that_is_larger_than_its_buffer(acme: Company) {
    let plan = json!({ "issues": vec![json!({ "title": "Step" }); 200] });
    let approval = acme.ask(&acme, "approve_ceo_strategy", plan).await;
    let (head, mut events) = (number(&acme.activity().await[0]["seq"]), acme.events(&acme, None).await);
    acme.act(&approval, "approve").await;
    for seq in head + 1..=head + 401 {
        assert_eq!(events.activity().await["seq"], seq);
    }
}

#[apply(on_both_databases)]
async fn a_stream_tells_of_run_output_and_ends_with_its_credential(acme: Company) {
    let ann = acme.puppet("Ann").await;
    acme.wake(&ann).await;
    let run = ann.next_run().await;
    let mut events = run.events(&acme, None).await;
    run.shell("echo Hello");
    assert_has(&events.next("run.output").await.unwrap(), json!({ "runId": run.id }));

    run.exit(0).await;
    let keep_writing = async {
        loop {
            acme.issue(json!({})).await;
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    };
    tokio::select! {
        ended = tokio::time::timeout(PATIENCE, events.next("no such kind")) => assert_eq!(ended, Ok(None)),
        () = keep_writing => {}
    }
}

#[apply(on_both_databases)]
async fn a_row_names_its_actor_run_and_changes_and_the_documented_hash_chains_them(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    run.patch(&issue, json!({ "priority": "high" })).await;
    let log = acme.activity().await;
    let changes = json!({ "priority": { "from": "medium", "to": "high" } });
    assert_has(
        &log[0],
        json!({ "actorId": ann.id, "runId": run.id, "issueId": issue.id, "details": { "changes": changes } }),
    );
    run.patch(&issue, json!({ "priority": "high" })).await;
    assert_eq!(acme.activity().await, log, "a change of nothing is not on record");

    let sha256 = |text: String| json!(hex::encode(Sha256::digest(text)));
    for pair in items(&log).windows(2) {
        let fields = "companyId seq actorType actorId action entityType entityId agentId runId issueId createdAt";
        let mut parts = vec![pair[1]["hash"].clone()];
        parts.extend(fields.split(' ').map(|field| pair[0][field].clone()));
        parts.push(sha256(pair[0]["details"].to_string()));
        assert_eq!(sha256(json!(parts).to_string()), pair[0]["hash"]);
    }
}
