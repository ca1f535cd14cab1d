//! How Holdco introduces itself to a gateway.

use std::time::UNIX_EPOCH;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use ring::signature::{Ed25519KeyPair, KeyPair};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Config;
use crate::{Failure, Invocation};

const PROTOCOL: u32 = 4;
const CLIENT: &str = "gateway-client";
const MODE: &str = "backend";
const ROLE: &str = "operator";
const SCOPE: &str = "operator.admin";
const PLATFORM: &str = std::env::consts::OS;

/// The parameters of the `connect` request.
pub(super) fn greeting(config: &Config, run: &Invocation, nonce: &str) -> Result<Value, Failure> {
    let token = run.env.get("OPENCLAW_GATEWAY_TOKEN");
    let secrets = [("token", token), ("password", run.env.get("OPENCLAW_GATEWAY_PASSWORD"))];
    let auth: Value = secrets.into_iter().filter_map(|(name, secret)| Some((name, secret?.as_str()))).collect();
    let mut greeting = json!({
        "minProtocol": PROTOCOL,
        "maxProtocol": PROTOCOL,
        "client": { "id": CLIENT, "version": env!("CARGO_PKG_VERSION"), "platform": PLATFORM, "mode": MODE },
        "role": ROLE,
        "scopes": [SCOPE],
        "caps": ["tool-events"],
        "auth": auth,
    });
    if !config.disable_device_auth {
        greeting["device"] = device(&run.signing_secret, token.map_or("", String::as_str), nonce)?;
    }
    Ok(greeting)
}

/// The key is derived from the agent's signing secret, so it is paired once and need not be stored.
fn device(signing_secret: &str, token: &str, nonce: &str) -> Result<Value, Failure> {
    let seed = Sha256::new_with_prefix("openclaw device ").chain_update(signing_secret).finalize();
    let key = Ed25519KeyPair::from_seed_unchecked(&seed)
        .map_err(|error| Failure::failed(format!("No device key could be made: {error}.")))?;
    let id = hex::encode(Sha256::digest(key.public_key()));
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let signed = format!("v3|{id}|{CLIENT}|{MODE}|{ROLE}|{SCOPE}|{now}|{token}|{nonce}|{PLATFORM}|");
    Ok(json!({
        "id": id,
        "publicKey": URL_SAFE_NO_PAD.encode(key.public_key()),
        "signature": URL_SAFE_NO_PAD.encode(key.sign(signed.as_bytes())),
        "signedAt": now,
        "nonce": nonce,
    }))
}
