//! The OpenClaw adapter against a server that follows the gateway's protocol.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use futures_util::{SinkExt, StreamExt};
use holdco_adapters::{FailureKind::*, Message};
use ring::signature::{ED25519, UnparsedPublicKey};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::{WebSocketStream, accept_async};

use crate::rig::Rig;

tests![a_run_is_signed_told_and_booked, refusals_become_failures, a_stop_or_silence_aborts_the_run_at_the_gateway];

struct Gateway(WebSocketStream<TcpStream>);

impl Gateway {
    /// Returns the `connect` request too.
    async fn accept(listener: &TcpListener) -> (Self, Value) {
        let mut gateway = Self(accept_async(listener.accept().await.unwrap().0).await.unwrap());
        gateway.send(json!({"type": "event", "event": "connect.challenge", "payload": {"nonce": "n1"}})).await;
        let connect = gateway.expect("connect").await;
        (gateway, connect)
    }

    /// Returns the `connect` and `agent` requests too.
    async fn start_run(listener: &TcpListener) -> (Self, Value, Value) {
        let (mut gateway, connect) = Self::accept(listener).await;
        gateway.answer(&connect, json!({"type": "hello-ok"})).await;
        let run = gateway.expect("agent").await;
        gateway.answer(&run, json!({"runId": "r1", "status": "accepted"})).await;
        (gateway, connect, run)
    }

    async fn send(&mut self, frame: Value) {
        self.0.send(frame.to_string().into()).await.unwrap();
    }

    async fn expect(&mut self, method: &str) -> Value {
        let request: Value = serde_json::from_slice(&self.0.next().await.unwrap().unwrap().into_data()).unwrap();
        assert_eq!((&request["type"], &request["method"]), (&json!("req"), &json!(method)));
        request
    }

    async fn answer(&mut self, request: &Value, payload: Value) {
        self.send(json!({"type": "res", "id": request["id"], "ok": true, "payload": payload})).await;
    }

    async fn refuse(&mut self, request: &Value, code: &str, message: &str) {
        let error = json!({"code": code, "message": message});
        self.send(json!({"type": "res", "id": request["id"], "ok": false, "error": error})).await;
    }

    async fn event(&mut self, run: &str, stream: &str, data: Value) {
        let payload = json!({"runId": run, "stream": stream, "data": data});
        self.send(json!({"type": "event", "event": "agent", "payload": payload})).await;
    }
}

async fn agent() -> (Rig, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut rig = Rig::new("openclaw_gateway", json!({"url": format!("ws://{}", listener.local_addr().unwrap())}));
    rig.run.env.insert("OPENCLAW_GATEWAY_TOKEN".into(), "gateway-token".into());
    rig.run.env.insert("PAPERCLIP_API_KEY".into(), "run-token".into());
    (rig, listener)
}

fn ending(aborted: bool) -> Value {
    let usage = json!({"input": 10, "output": 4, "cacheRead": 30, "cacheWrite": 2});
    let meta = json!({"aborted": aborted, "agentMeta": {"provider": "openai", "model": "gpt-5.5", "usage": usage}});
    json!({"runId": "r1", "status": "ok", "result": {"meta": meta}})
}

async fn a_run_is_signed_told_and_booked() {
    let (mut rig, listener) = agent().await;
    let serve = async || {
        let (mut gateway, connect, run) = Gateway::start_run(&listener).await;
        gateway.event("another", "assistant", json!({"delta": "Not ours."})).await;
        gateway.event("r1", "tool", json!({"phase": "start", "name": "exec", "toolCallId": "1", "args": {}})).await;
        gateway.event("r1", "tool", json!({"phase": "result", "toolCallId": "1", "result": "ok"})).await;
        gateway.event("r1", "assistant", json!({"text": "Do", "delta": "Do"})).await;
        gateway.event("r1", "assistant", json!({"text": "Done.", "delta": "ne."})).await;
        gateway.answer(&run, ending(false)).await;
        (connect["params"]["device"].clone(), run["params"].clone())
    };
    let (record, (device, run)) = tokio::join!(rig.finish(), serve());
    assert_eq!(record.kinds(), "conversation tool_call tool_result text");
    assert_eq!((record.tokens(), &record.outcome.result), ([10, 30, 2, 4], &Some(json!({"summary": "Done."}))));
    let told = run["extraSystemPrompt"].as_str().unwrap();
    assert!(told.contains("PAPERCLIP_API_KEY=run-token") && !told.contains("gateway-token"), "{told}");

    let bytes = |field: &str| URL_SAFE_NO_PAD.decode(device[field].as_str().unwrap()).unwrap();
    let (id, at, platform) = (device["id"].as_str().unwrap(), &device["signedAt"], std::env::consts::OS);
    let signed = format!("v3|{id}|gateway-client|backend|operator|operator.admin|{at}|gateway-token|n1|{platform}|");
    UnparsedPublicKey::new(&ED25519, bytes("publicKey")).verify(signed.as_bytes(), &bytes("signature")).unwrap();

    rig = rig.resuming(record.conversations()[0]);
    let (_, (same_device, resumed)) = tokio::join!(rig.finish(), serve());
    assert_eq!((&same_device["id"], &resumed["sessionKey"]), (&device["id"], &run["sessionKey"]));
}

async fn refusals_become_failures() {
    let (rig, listener) = agent().await;
    let unpaired = async {
        let (mut gateway, connect) = Gateway::accept(&listener).await;
        gateway.refuse(&connect, "NOT_PAIRED", "pairing required").await;
    };
    tokio::join!(rig.finish(), unpaired).0.assert_failed(Authentication, "pairing required");

    let unpaid = async {
        let (mut gateway, _, run) = Gateway::start_run(&listener).await;
        gateway.refuse(&run, "UNAVAILABLE", "Error: Your credit balance is too low").await;
    };
    tokio::join!(rig.finish(), unpaid).0.assert_failed(OutOfCredit, "credit");

    let hanging_up = async { drop(Gateway::start_run(&listener).await) };
    tokio::join!(rig.finish(), hanging_up).0.assert_failed(Provider, "was lost");
}

async fn a_stop_or_silence_aborts_the_run_at_the_gateway() {
    for kind in [Stopped, Inactive] {
        let (rig, listener) = agent().await;
        let rig = rig.with("inactivitySec", u64::from(kind == Inactive));
        let serve = async {
            let (mut gateway, _, run) = Gateway::start_run(&listener).await;
            gateway.event("r1", "tool", json!({"phase": "start", "name": "exec", "toolCallId": "1"})).await;
            assert_eq!(gateway.expect("chat.abort").await["params"]["sessionKey"], run["params"]["sessionKey"]);
            gateway.answer(&run, ending(true)).await;
        };
        let running = rig.stop_when(|message| kind == Stopped && matches!(message, Message::ToolCall { .. }));
        let record = tokio::join!(running, serve).0;
        assert_eq!((record.failure(), record.tokens()), (Some(kind), [10, 30, 2, 4]));
    }
}
