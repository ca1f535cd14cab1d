//! Workers that crash, hang or flood.

use std::time::Duration;

use super::*;

const SECOND: Duration = Duration::from_secs(1);

#[apply(on_sqlite)]
async fn a_worker_that_crashes_is_started_again_ever_later(acme: Company) {
    let plugin = Fixture::start(&acme, LATEST, whole_manifest()).await;
    for (restarts, wait) in [(1, 1), (2, 2), (3, 4)] {
        let failure = plugin.try_act("misbehave", json!({ "how": "crash" })).await.expect(502);
        assert_has(&failure, json!({ "code": "WORKER_UNAVAILABLE" }));
        plugin.until_logged(&format!("exit status: 3. It starts again in {wait} s.")).await;
        plugin.outwait_failure(restarts).await;
        plugin.until_health(json!({ "worker": "running", "restarts": restarts })).await;
    }
    plugin.until_logged("Last words.").await;
    assert_has(&plugin.told("configs").await, Value::Array(vec![json!({ "greeting": "Hello" }); 4]));
}

#[apply(on_sqlite)]
async fn a_worker_that_hangs_is_replaced_and_one_that_is_only_slow_is_not(acme: Company) {
    let plugin = Fixture::start(&acme, LATEST, whole_manifest()).await;
    let pid = plugin.data("echo", json!({})).await["pid"].to_string();
    let time_out = async |how: &str| {
        let passing_time = async {
            loop {
                tokio::time::sleep(SECOND / 4).await;
                // Each step ends once the worker has answered, for as long as it does.
                if how == "stall" {
                    plugin.data("echo", json!({})).await;
                }
                acme.world.clock.advance(10 * SECOND);
            }
        };
        tokio::select! {
            reply = plugin.try_act("misbehave", json!({ "how": how })) => reply.expect(502),
            () = passing_time => unreachable!(),
        }
    };
    assert_has(&time_out("stall").await, json!({ "code": "TIMEOUT" }));
    assert_eq!(plugin.data("echo", json!({})).await["pid"].to_string(), pid);

    time_out("hang").await;
    eventually("the hang to be noticed", async || {
        let health = acme.get(format!("{plugin}/health")).await;
        acme.world.clock.advance(if health["worker"] == "running" && health["restarts"] == 0 {
            5 * SECOND
        } else {
            Duration::ZERO
        });
        if health["restarts"] == 1 { Ok(()) } else { Err(health) }
    })
    .await;
    plugin.until_logged("did not answer `health` within 30 s").await;
    plugin.until_health(json!({ "healthy": true })).await;
    assert!(!is_alive(&pid));
}

#[apply(on_sqlite)]
async fn an_event_that_is_never_answered_goes_to_a_new_worker(acme: Company) {
    let plugin = Fixture::start(&acme, FIRST, whole_manifest()).await;
    let issue = acme.issue(json!({ "title": "Stall" })).await;
    plugin.until_logged("Stalling.").await;
    acme.world.clock.advance(5 * MINUTE);
    plugin.until_logged("did not answer `onEvent` within 300 s").await;
    assert_eq!(each(&plugin.heard().await, "entityId"), json!([issue.id]));
}

#[apply(on_sqlite)]
async fn a_worker_that_floods_is_stopped_and_the_server_answers_meanwhile(acme: Company) {
    let plugin = Fixture::start(&acme, LATEST, whole_manifest()).await;
    let floods = [
        ("lines", "20000 lines"),
        ("errors", "20000 lines"),
        ("endless", "a line of more than"),
        ("calls", "calls that"),
    ];
    for ((how, cause), restarts) in floods.into_iter().zip(1..) {
        let (failure, _) = tokio::join!(plugin.try_act("misbehave", json!({ "how": how })), acme.issue(json!({})));
        assert_has(&failure.expect(502), json!({ "code": "WORKER_UNAVAILABLE" }));
        plugin.until_logged(&format!("It starts again in {} s.", 1 << (restarts - 1))).await;
        let errors = acme.get(format!("{plugin}/logs?level=error")).await;
        let latest = items(&errors).iter().find(|line| text(&line["message"]).contains("flooded")).unwrap();
        assert_mentions(&latest["message"], cause);
        plugin.outwait_failure(restarts).await;
        plugin.until_health(json!({ "worker": "running" })).await;
    }
    plugin.until_logged("lines were dropped").await;
    assert!(items(&acme.get_all(format!("{plugin}/logs?limit=1000")).await).len() <= 2000);
    assert_eq!(items(&matching(&plugin.heard().await, json!({ "eventType": "issue.created" }))).len(), floods.len());
}

#[apply(on_sqlite)]
async fn an_event_that_always_kills_the_worker_is_given_up_in_the_end(acme: Company) {
    let plugin = Fixture::start(&acme, FIRST, whole_manifest()).await;
    acme.issue(json!({ "title": "Poison" })).await;
    let later = acme.issue(json!({})).await;
    for restarts in 1..=8 {
        plugin.until_failed(restarts).await;
        acme.act(&plugin, "restart").await;
    }
    assert_eq!(each(&plugin.heard().await, "entityId"), json!([later.id]));
    plugin.until_logged("was given up").await;
}

#[apply(on_sqlite)]
async fn a_worker_is_confined_and_does_not_outlive_the_server(acme: Company) {
    let plugin = Fixture::start(&acme, LATEST, whole_manifest()).await;
    let elsewhere = tempfile::tempdir().unwrap();
    let outside = elsewhere.path().join("outside");
    for attempt in [
        json!({ "read": acme.world.data_dir().join("private/master.key") }),
        json!({ "write": outside }),
        json!({ "write": "dist/worker.mjs" }),
    ] {
        assert_mentions(&plugin.try_act("touch", attempt).await.expect(502)["error"], "EACCES");
    }

    let mut binary = acme.world.start_binary(&[("A_SERVER_SECRET", "hidden")]).await;
    let echo = plugin.data("echo", json!({})).await;
    assert!(
        !items(&echo["variables"]).iter().any(|name| text(name).contains("SECRET") || text(name).contains("HOLDCO")),
        "{echo}"
    );
    binary.kill().await;
    eventually("the worker to go", async || if is_alive(&echo["pid"].to_string()) { Err(()) } else { Ok(()) }).await;
}
