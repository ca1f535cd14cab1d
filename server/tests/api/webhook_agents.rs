//! `http` agents: a signed request with a run token, finished by its reply or a later callback.

use actix_web::{App, HttpRequest, HttpResponse, HttpServer, web};
use hmac::{Hmac, KeyInit, Mac};
use tokio::sync::mpsc;

use crate::harness::*;

struct Delivery {
    headers: actix_web::http::header::HeaderMap,
    raw: String,
    body: Value,
}

/// An agent, and the requests that reach its webhook on loopback, which always gives the same reply.
struct Webhook {
    agent: Record,
    deliveries: mpsc::UnboundedReceiver<Delivery>,
    server: actix_web::dev::ServerHandle,
}

impl Webhook {
    async fn answering(acme: &Company, status: u16, reply: Value, config: Value) -> Self {
        let (sender, deliveries) = mpsc::unbounded_channel();
        let answer = move |request: HttpRequest, raw: String| {
            sender.send(Delivery { headers: request.headers().clone(), body: raw.parse().unwrap(), raw }).ok();
            std::future::ready(HttpResponse::build(status.try_into().unwrap()).json(&reply))
        };
        let server = HttpServer::new(move || App::new().default_service(web::to(answer.clone())));
        let server = server.workers(1).disable_signals().bind("127.0.0.1:0").unwrap();
        let config = merged(json!({ "url": format!("http://{}/hook", server.addrs()[0]) }), config);
        let running = server.run();
        let server = running.handle();
        tokio::spawn(running);
        let agent =
            acme.create("agents", json!({ "name": "Hook", "adapterType": "http", "adapterConfig": config })).await;
        Self { agent, deliveries, server }
    }

    async fn next(&mut self) -> Delivery {
        tokio::time::timeout(PATIENCE, self.deliveries.recv()).await.expect("no request came").unwrap()
    }
}

impl Drop for Webhook {
    fn drop(&mut self) {
        drop(self.server.stop(false));
    }
}

#[apply(on_both_databases)]
async fn the_request_is_signed_and_its_reply_ends_the_run_and_books_its_usage(acme: Company) {
    let usage =
        json!({ "provider": "anthropic", "model": "claude-haiku-4-5", "inputTokens": 1000, "outputTokens": 100 });
    let mut hook = Webhook::answering(&acme, 200, json!({ "usage": usage }), json!({})).await;
    let run = acme.wake(&hook.agent).await;
    let Delivery { headers, raw, body } = hook.next().await;

    let header = |name: &str| headers.get(name).unwrap().to_str().unwrap();
    let secret = acme.get(format!("{}/signing-secret", hook.agent)).await;
    let mac = Hmac::<sha2::Sha256>::new_from_slice(text(&secret["secret"]).as_bytes()).unwrap();
    let digest = mac.chain_update(format!("{}.{raw}", header("x-paperclip-timestamp"))).finalize().into_bytes();
    assert_eq!(header("x-paperclip-signature"), format!("sha256={}", hex::encode(digest)));
    assert_has(&acme.until_ended(&run).await, json!({ "status": "succeeded", "usageJson": { "costMicros": 1500 } }));
    acme.with_token(text(&body["token"])).try_get("/agents/me").await.expect(401);
}

#[apply(on_both_databases)]
async fn a_run_that_answers_running_works_with_its_token_until_its_callback(acme: Company) {
    let mut hook = Webhook::answering(&acme, 202, json!({ "status": "running" }), json!({})).await;
    let issue = acme.assign(&hook.agent).await;
    let (body, run) = (hook.next().await.body, acme.latest_run(&hook.agent).await);
    let (as_run, finish) = (acme.with_token(text(&body["token"])), format!("{run}/finish"));
    assert_has(
        &body,
        json!({ "callbackUrl": format!("{}/api{finish}", acme.origin()), "context": { "issueId": issue.id } }),
    );

    as_run.patch(&issue, json!({ "status": "done" })).await;
    let done = json!({ "status": "succeeded", "usage": { "provider": "p", "model": "m", "outputTokens": 9 } });
    acme.key(&hook.agent).await.try_post(&finish, done.clone()).await.expect(403);
    as_run.try_post(&finish, merged(done.clone(), json!({ "usage": { "outputTokens": -9 } }))).await.expect(400);
    as_run.post(&finish, done.clone()).await;
    as_run.try_post(&finish, done).await.expect(401);
    assert_has(&acme.until_ended(&run).await, json!({ "status": "succeeded", "usageJson": { "outputTokens": 9 } }));
}

#[apply(on_both_databases)]
async fn a_secret_header_is_sent_and_masked_in_the_reply_and_in_the_callback(acme: Company) {
    acme.create("secrets", json!({ "name": "Key", "value": "the-hooks-key" })).await;
    let reply = json!({ "status": "running", "echo": "the-hooks-key" });
    let mut hook = Webhook::answering(&acme, 202, reply, json!({ "headers": { "x-key": "${secret:key}" } })).await;
    let run = acme.wake(&hook.agent).await;
    let Delivery { headers, body, .. } = hook.next().await;
    assert_eq!(headers.get("x-key").unwrap(), "the-hooks-key");
    eventually("the reply to be logged", async || {
        let log = acme.get(format!("{run}/log")).await.to_string();
        if log.contains("***") { Ok(()) } else { Err(log) }
    })
    .await;

    let failure = json!({ "status": "failed", "error": "Bad key: the-hooks-key" });
    acme.with_token(text(&body["token"])).post(format!("{run}/finish"), failure).await;
    assert_mentions(&acme.until_ended(&run).await["error"], "Bad key: ***");
    assert!(!acme.activity().await.to_string().contains("the-hooks-key"));
}

#[apply(on_both_databases)]
async fn a_failure_is_retried_unless_only_a_person_can_mend_it(acme: Company) {
    for (status, reply, code, then) in [
        (200, json!({ "status": "failed", "error": "No." }), "adapter_failed", "backoff"),
        (503, json!({}), "provider_error", "backoff"),
        (401, json!({}), "authentication", "account"),
        (202, json!({ "status": "running" }), "timeout", "backoff"),
    ] {
        let hook = Webhook::answering(&acme, status, reply, json!({ "timeoutSec": u8::from(status == 202) })).await;
        let issue = acme.assign(&hook.agent).await;
        acme.until(&issue, json!({ "waitingFor": { "kind": then } })).await;
        assert_eq!(acme.runs(&hook.agent).await[0]["errorCode"], code);
        acme.act(&hook.agent, "terminate").await;
    }
}
