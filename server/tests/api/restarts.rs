//! The server stops, cleanly or not, and the work goes on.

use crate::harness::*;

#[apply(on_both_databases)]
async fn a_clean_shutdown_stops_the_runs_and_the_next_start_takes_them_up(acme: Company) {
    let mut server = acme.world.start_binary(&[]).await;
    let ann = acme.puppet("Ann").await;
    acme.assign(&ann).await;
    let run = ann.next_run().await;
    let stubborn = run.start_stubborn_child().await;
    let _listener = acme.events(&acme, None).await;

    assert!(server.terminate().await.success());
    assert!(!is_alive(&stubborn) && !is_alive(&run.env["PID"]));
    assert!(!server.output().contains("ERROR"), "{}", server.output());

    acme.world.restart().await;
    assert_has(&acme.get(&run).await, json!({ "status": "interrupted", "errorCode": "server_stopped" }));
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_assigned", "resumed"]));
}

#[apply(on_both_databases)]
async fn after_a_crash_the_live_run_is_retried_once_and_the_queue_and_timers_go_on(acme: Company) {
    let mut server = acme.world.start_binary(&[]).await;
    let ann = acme.puppet("Ann").await;
    let timer = json!({ "enabled": true, "intervalSec": 3600, "skipTimerWhenNoActionableWork": false });
    let bob = acme.puppet_with("Bob", json!({ "runtimeConfig": { "heartbeat": timer } })).await;
    let issue = acme.assign(&ann).await;
    let lost = ann.next_run().await;
    let stubborn = lost.start_stubborn_child().await;
    for _ in 0..3 {
        acme.assign(&ann).await;
    }

    server.kill().await;
    eventually("the run's processes to die with the server", async || {
        [&stubborn, &lost.env["PID"]].into_iter().find(|pid| is_alive(pid)).cloned().map_or(Ok(()), Err)
    })
    .await;
    acme.world.restart().await;
    lost.try_get("/agents/me").await.expect(401);
    for _ in 0..4 {
        ann.next_run().await.finish().await;
    }

    let retried = json!([{ "retryOfRunId": lost.id, "status": "succeeded" }, { "errorCode": "server_died" }]);
    assert_has(&acme.get(format!("{issue}/runs")).await, retried);
    assert_has(&acme.read("issues").await, vec![json!({ "status": "done" }); 4].into());
    assert_has(&acme.get(&ann).await, json!({ "status": "idle" }));
    acme.world.advance(HOUR).await;
    assert_eq!(bob.next_run().await.reasons().await, json!(["heartbeat_timer"]));
}

#[apply(on_both_databases)]
async fn damaged_run_records_keep_neither_the_server_nor_their_work_from_starting(acme: Company) {
    let mut server = acme.world.start_binary(&[]).await;
    let ann = acme.puppet("Ann").await;
    acme.assign(&ann).await;
    ann.next_run().await;
    acme.assign(&ann).await;
    server.kill().await;
    acme.world.execute_sql("UPDATE runs SET causes = '[{\"rea', status = 'garbled'").await;

    acme.world.restart().await;
    for _ in 0..2 {
        ann.next_run().await.finish().await;
    }
    assert_eq!(each(&acme.runs(&ann).await, "status"), json!(["interrupted", "interrupted", "succeeded", "succeeded"]));
}

#[apply(on_both_databases)]
async fn every_write_that_was_answered_survives_a_crash_in_the_middle_of_a_burst(acme: Company) {
    let mut server = acme.world.start_binary(&[]).await;
    let (answered, mut answers) = tokio::sync::mpsc::unbounded_channel();
    for _ in 0..8 {
        let request = acme.request(Method::POST, format!("{acme}/issues")).json(&json!({ "title": "Work" }));
        let answered = answered.clone();
        tokio::spawn(async move {
            loop {
                let issue: Value = request.try_clone().unwrap().send().await.ok()?.json().await.ok()?;
                if answered.send(issue["id"].clone()).is_err() {
                    return Some(());
                }
            }
        });
    }
    drop(answered);
    let mut ids = Vec::new();
    while let Some(id) = answers.recv().await {
        ids.push(id);
        if ids.len() == 60 {
            server.kill().await;
        }
    }

    acme.world.restart().await;
    let stored = each(&acme.get_all(format!("{acme}/issues?sortField=id")).await, "id");
    assert!(ids.len() >= 60 && ids.iter().all(|id| items(&stored).contains(id)));
    assert_eq!(each(&matching(&acme.activity().await, json!({ "action": "issue.created" })), "entityId"), stored);
    assert_eq!(acme.issue(json!({})).await["issueNumber"], items(&stored).len() + 1);
}
