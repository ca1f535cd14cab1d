use std::collections::HashMap;

use hmac::{Hmac, KeyInit, Mac};
use holdco_adapters::{FailureKind, Message, Stream};
use serde_json::{Value, json};
use sha2::Sha256;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpListener,
    task::JoinHandle,
};

use crate::rig::{Rig, SECRET};

tests![
    the_request_is_complete_and_signed,
    a_reply_can_fail_the_run_and_still_report_usage,
    each_reply_has_its_outcome,
    a_running_reply_waits_for_the_callback,
    a_silent_receiver_times_out,
    a_missing_url_is_misconfigured,
];

struct Request {
    line: String,
    headers: HashMap<String, String>,
    body: String,
}

async fn listen() -> (Rig, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://localhost:{}/hook", listener.local_addr().unwrap().port());
    (Rig::new("http", json!({"url": url})), listener)
}

/// An agent whose receiver answers one request.
async fn answering(status: u16, body: impl ToString) -> (Rig, JoinHandle<Request>) {
    let (rig, listener) = listen().await;
    let body = body.to_string();
    let reply = format!("HTTP/1.1 {status} X\r\nlocation: /moved\r\ncontent-length: {}\r\n\r\n{body}", body.len());
    (rig, tokio::spawn(answer(listener, reply)))
}

async fn answer(listener: TcpListener, reply: String) -> Request {
    let mut lines = BufReader::new(listener.accept().await.unwrap().0).lines();
    let line = lines.next_line().await.unwrap().unwrap();
    let mut headers = HashMap::<String, String>::new();
    while let Some((name, value)) = lines.next_line().await.unwrap().unwrap().split_once(": ") {
        headers.insert(name.into(), value.into());
    }
    let mut stream = lines.into_inner();
    let mut body = vec![0; headers["content-length"].parse().unwrap()];
    stream.read_exact(&mut body).await.unwrap();
    // The adapter hangs up on a reply that is too large.
    stream.write_all(reply.as_bytes()).await.ok();
    Request { line, headers, body: String::from_utf8(body).unwrap() }
}

async fn the_request_is_complete_and_signed() {
    let (rig, request) = answering(200, "thanks").await;
    let rig = rig
        .with("method", "PUT")
        .with("headers", json!({"Authorization": "Bearer key", "X-Paperclip-Signature": "forged"}))
        .with("payloadTemplate", json!({"team": "ops", "runId": "forged"}));
    let record = rig.finish().await;
    assert_eq!((record.failure(), record.log(Stream::Stdout).as_str()), (None, "thanks"));

    let Request { line, headers, body } = request.await.unwrap();
    assert_eq!((line.as_str(), headers["authorization"].as_str()), ("PUT /hook HTTP/1.1", "Bearer key"));
    let expected = json!({
        "team": "ops",
        "agentId": rig.run.agent_id,
        "companyId": rig.run.company_id,
        "runId": rig.run.run_id,
        "context": {"wakeReason": "issue_assigned"},
        "prompt": "Do the work.",
        "apiUrl": "http://127.0.0.1:3100",
        "token": "run-token",
        "callbackUrl": format!("http://127.0.0.1:3100/api/heartbeat-runs/{}/finish", rig.run.run_id),
    });
    assert_eq!(body.parse::<Value>().unwrap(), expected);
    let signature = hex::decode(headers["x-paperclip-signature"].strip_prefix("sha256=").unwrap()).unwrap();
    let signed = format!("{}.{body}", headers["x-paperclip-timestamp"]);
    Hmac::<Sha256>::new_from_slice(b"signing-secret").unwrap().chain_update(signed).verify_slice(&signature).unwrap();
}

async fn a_reply_can_fail_the_run_and_still_report_usage() {
    let usage = json!({"provider": "openai", "model": "gpt-5.5", "inputTokens": 30, "outputTokens": 4});
    let (rig, _) = answering(200, json!({"status": "failed", "error": format!("bad {SECRET}"), "usage": usage})).await;
    let record = rig.finish().await;
    record.assert_failed(FailureKind::Failed, "bad ***");
    assert_eq!(record.tokens(), [30, 0, 0, 4]);
    assert!(record.log(Stream::Stdout).contains("bad ***"));
    assert_eq!(record.outcome.result.unwrap()["error"], "bad ***");
}

async fn each_reply_has_its_outcome() {
    let refund = json!({"usage": {"provider": "p", "model": "m", "inputTokens": -5}}).to_string();
    for (status, body, failure) in [
        (202, "", None),
        (200, r#"{"status": "running"}"#, None),
        (200, &refund, Some((FailureKind::Failed, "usage"))),
        (200, &"x".repeat(2 << 20), Some((FailureKind::Failed, "larger"))),
        (307, "", Some((FailureKind::Failed, "307"))),
        (401, "", Some((FailureKind::Authentication, "401"))),
        (429, "", Some((FailureKind::RateLimit, "429"))),
        (503, "", Some((FailureKind::Provider, "503"))),
    ] {
        let record = answering(status, body).await.0.finish().await;
        match failure {
            Some((kind, words)) => record.assert_failed(kind, words),
            None => assert_eq!(record.failure(), None),
        }
        assert_eq!(record.tokens(), [0; 4]);
    }
}

async fn a_running_reply_waits_for_the_callback() {
    let (rig, _) = answering(202, json!({"status": "running"})).await;
    let record = rig.stop_when(|message| matches!(message, Message::Status { .. })).await;
    assert_eq!(record.failure(), Some(FailureKind::Stopped));
}

async fn a_silent_receiver_times_out() {
    let (rig, _listener) = listen().await;
    assert_eq!(rig.with("timeoutMs", 50).finish().await.failure(), Some(FailureKind::Timeout));
}

async fn a_missing_url_is_misconfigured() {
    Rig::new("http", json!({})).finish().await.assert_failed(FailureKind::Misconfigured, "url");
}
