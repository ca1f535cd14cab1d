//! A signed-in connection to an OpenClaw gateway.

use futures_util::{SinkExt, StreamExt};
use reqwest::{
    StatusCode, Upgraded,
    header::{CONNECTION, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE},
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Message, handshake::client::generate_key, protocol::Role},
};
use url::Url;
use uuid::Uuid;

use super::{Config, identity};
use crate::{Failure, FailureKind, Invocation, jsonrpc::parse_object, outbound, runtimes::http::header_map};

#[derive(Deserialize)]
#[serde(tag = "type")]
pub(super) enum Frame {
    #[serde(rename = "event")]
    Event {
        event: String,
        #[serde(default)]
        payload: Value,
    },
    #[serde(rename = "res")]
    Response {
        id: String,
        #[serde(default)]
        payload: Value,
        error: Option<Error>,
    },
}

#[derive(Deserialize)]
pub(super) struct Error {
    pub code: String,
    pub message: String,
}

pub(super) struct Gateway(WebSocketStream<Upgraded>);

/// The HTTP URL at which the connection is opened.
pub(super) fn parse(url: &str) -> Result<Url, String> {
    let rest = url.trim().strip_prefix("ws").filter(|rest| rest.starts_with("://") || rest.starts_with("s://"));
    outbound::parse(&format!("http{}", rest.ok_or("must start with ws:// or wss://")?))
}

impl Gateway {
    pub async fn connect(config: &Config, run: &Invocation) -> Result<Self, Failure> {
        let mut gateway = Self::open(config).await?;
        let nonce = loop {
            if let Frame::Event { event, payload } = gateway.next().await?
                && event == "connect.challenge"
            {
                break payload["nonce"].as_str().unwrap_or_default().to_owned();
            }
        };
        let request = gateway.request("connect", identity::greeting(config, run, &nonce)?).await?;
        loop {
            match gateway.next().await? {
                Frame::Response { id, error: None, .. } if id == request => return Ok(gateway),
                Frame::Response { error: Some(Error { code, message }), .. } => {
                    let kind = if code == "UNAVAILABLE" { FailureKind::Provider } else { FailureKind::Authentication };
                    return Err(Failure::new(kind, format!("The gateway refused the connection ({code}): {message}")));
                }
                _ => {}
            }
        }
    }

    /// Through the webhooks' client, so that their rules on addresses, proxies and certificates hold here too.
    async fn open(config: &Config) -> Result<Self, Failure> {
        let url = parse(&config.url).map_err(Failure::misconfigured)?;
        let request = outbound::client_for(&url)?
            .get(url)
            .headers(header_map(&config.headers)?)
            .header(CONNECTION, "upgrade")
            .header(UPGRADE, "websocket")
            .header(SEC_WEBSOCKET_VERSION, "13")
            .header(SEC_WEBSOCKET_KEY, generate_key());
        let response = request.send().await.map_err(outbound::failure)?;
        let status = response.status();
        if status != StatusCode::SWITCHING_PROTOCOLS {
            let message = format!("The gateway answered {status}, and opened no WebSocket.");
            return Err(Failure::new(FailureKind::of_http_status(status.as_u16()), message));
        }
        let socket = response.upgrade().await.map_err(outbound::failure)?;
        Ok(Self(WebSocketStream::from_raw_socket(socket, Role::Client, None).await))
    }

    /// Returns the request's id.
    pub async fn request(&mut self, method: &str, params: Value) -> Result<String, Failure> {
        let id = Uuid::new_v4().to_string();
        let frame = json!({ "type": "req", "id": id, "method": method, "params": params });
        self.0.send(Message::text(frame.to_string())).await.map_err(lost)?;
        Ok(id)
    }

    pub async fn next(&mut self) -> Result<Frame, Failure> {
        loop {
            match self.0.next().await.ok_or_else(|| lost("it was closed"))?.map_err(lost)? {
                Message::Close(Some(close)) => return Err(lost(format!("{} {}", close.code, close.reason))),
                message => {
                    if let Some(frame) = parse_object(&String::from_utf8_lossy(&message.into_data())) {
                        return Ok(frame);
                    }
                }
            }
        }
    }
}

fn lost(cause: impl std::fmt::Display) -> Failure {
    Failure::new(FailureKind::Provider, format!("The connection to the gateway was lost: {cause}."))
}
