//! What an operator relies on: probes, metrics, draining, and a proxy in front.

use holdco::settings::Options;

use crate::harness::*;

async fn fetch(request: reqwest::RequestBuilder) -> (u16, String) {
    let reply = request.send().await.unwrap();
    (reply.status().as_u16(), reply.text().await.unwrap())
}

#[apply(on_both_databases)]
async fn metrics_follow_the_work_and_name_nobody(acme: Company) {
    let address = format!("127.0.0.1:{}", free_port());
    let _server = acme.world.start_binary(&[("HOLDCO_METRICS_ADDRESS", &address)]).await;
    let ann = acme.puppet("Ann").await;
    acme.wake(&ann).await;
    ann.next_run().await.exit(0).await;
    acme.assign(&ann).await;
    let run = ann.next_run().await;
    acme.assign(&ann).await;
    acme.try_get("/made-up").await.expect(404);
    run.try_get("/metrics").await.expect(403);

    let http = holdco_adapters::http_client().no_proxy().build().unwrap();
    assert_eq!(fetch(http.get(format!("http://{address}/api/health"))).await.0, 404);
    for request in [acme.request(Method::GET, "/metrics"), http.get(format!("http://{address}/metrics"))] {
        let (status, report) = fetch(request).await;
        assert_eq!(status, 200);
        let lines = [
            r#"holdco_http_requests_total{method="POST",route="/companies/{companyId}/issues",status="2xx"} 2"#,
            r#"holdco_changes_total{action="issue.created"} 2"#,
            r#"holdco_runs_ended_total{status="succeeded"} 1"#,
            "holdco_server_runs 1\n",
            "holdco_wakes_waiting 1\n",
            "holdco_database_up 1\n",
        ];
        assert_shows(&report, &lines);
        assert!(["made-up", "Ann", &acme.id].iter().all(|word| !report.contains(word)), "{report}");
    }
}

#[apply(on_both_databases)]
async fn a_draining_server_lets_its_runs_finish_and_starts_no_more(acme: Company) {
    let mut server = acme.world.start_binary(&[("HOLDCO_DRAIN_SECONDS", "600")]).await;
    let (nobody, ann, bob) = (&acme.world.nobody, acme.puppet("Ann").await, acme.puppet("Bob").await);
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    nobody.get("/health/ready").await;

    let meanwhile = async {
        eventually("the server to drain", async || {
            let (status, reply) = fetch(nobody.request(Method::GET, "/health/ready")).await;
            if status == 503 && reply.contains("draining") { Ok(()) } else { Err(reply) }
        })
        .await;
        nobody.get("/health/live").await;
        let later = acme.assign(&bob).await;
        assert_has(&acme.get(&later).await, json!({ "waitingFor": { "kind": "server_busy" } }));
        run.patch(&issue, json!({ "status": "done" })).await;
        run.shell("exit 0");
    };
    assert!(tokio::join!(server.terminate(), meanwhile).0.success());

    acme.world.restart().await;
    assert_eq!(each(&acme.runs(&ann).await, "status"), json!(["succeeded"]));
    bob.next_run().await.finish().await;
    assert_eq!(items(&acme.runs(&bob).await).len(), 1);
}

#[apply(on_both_databases)]
async fn a_run_that_outlasts_the_drain_is_taken_up_again(acme: Company) {
    let mut server = acme.world.start_binary(&[("HOLDCO_DRAIN_SECONDS", "1")]).await;
    let ann = acme.puppet("Ann").await;
    acme.assign(&ann).await;
    let run = ann.next_run().await;
    assert!(server.terminate().await.success() && !is_alive(&run.env["PID"]));
    acme.world.restart().await;
    assert_has(&ann.next_run().await.finish().await, json!({ "status": "succeeded" }));
}

#[apply(on_both_databases)]
async fn wrong_passwords_count_against_the_address_that_a_trusted_proxy_names(acme: Company) {
    let guess = async |from: &str| {
        let request = acme.world.nobody.request(Method::POST, "/auth/sign-in").header("x-forwarded-for", from);
        fetch(request.json(&json!({ "password": "a wrong guess" }))).await.0
    };
    for (trusted_proxies, for_another) in [(Some(vec!["127.0.0.0/8".into()]), 401), (None, 429)] {
        acme.world.restart_with(Options { trusted_proxies, ..Options::default() }).await;
        for made_up in 0..10 {
            assert_eq!(guess(&format!("198.51.100.{made_up}, 192.0.2.1")).await, 401);
        }
        assert_eq!((guess("192.0.2.1").await, guess("192.0.2.2").await), (429, for_another));
    }
}

#[apply(on_both_databases)]
async fn a_cookie_for_an_https_address_is_secure_even_without_an_origin(acme: Company) {
    acme.world.restart_with(Options { public_url: Some("https://holdco.example".into()), ..Options::default() }).await;
    for (host, is_secure) in [("holdco.example", true), ("localhost", false)] {
        let link = acme.post("/auth/sign-in-links", json!({})).await;
        let token = text(&link["url"]).split_once("token=").unwrap().1;
        let reply =
            acme.world.nobody.with_header("host", host).try_post("/auth/sign-in", json!({ "linkToken": token })).await;
        assert_eq!(reply.header("set-cookie").unwrap().contains("Secure"), is_secure, "{host}");
    }
}

#[test]
fn a_typo_in_the_settings_file_is_named_by_its_line_and_not_shown() {
    use holdco::settings::{Options, Settings};

    let (folder, secret) = (tempfile::tempdir().unwrap(), "a-token-that-must-not-show");
    for line in
        [format!("board_token = {secret}"), format!("board_token = \"{secret}"), format!("board_tokn = '{secret}'")]
    {
        std::fs::write(folder.path().join("holdco.toml"), format!("port = 0\n\n{line}\n")).unwrap();
        let options = Options { data_dir: Some(folder.path().to_owned()), ..Options::default() };
        let Err(error) = Settings::resolve(options) else { panic!("`{line}` was accepted") };
        let message = format!("{error:#}");
        assert!(message.contains("line 3") && !message.contains(secret), "{message}");
    }
}

#[test]
fn a_setting_of_the_wrong_type_is_named_and_not_shown() {
    use holdco::settings::{Options, from_toml};

    for (line, key, expected) in [
        ("board_token = 73190", "board_token", "a string"),
        ("board_token = 73190.5", "board_token", "a string"),
        ("port = 'a, expected 73190'", "port", "u16"),
        ("port = 73190", "port", "u16"),
        ("sandbox = '73190'", "sandbox", "`on`"),
        ("host = '73190'", "host", "IP address"),
        ("trusted_proxies = ['a', 73190]", "trusted_proxies[1]", "a string"),
        ("prices.small.input = '73190'", "prices.small.input", "f64"),
    ] {
        let Err(error) = from_toml::<Options>(&format!("\n{line}\n")) else { panic!("`{line}` was accepted") };
        let message = error.to_string();
        assert!(message.starts_with(&format!("line 2: `{key}`")) && message.contains(expected), "{message}");
        assert!(!message.contains("73190"), "{message}");
    }
}
