//! The symmetric signature of the Standard Webhooks specification.

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::error::{Error, Result};

const SECRET_PREFIX: &str = "whsec_";

pub fn new_secret() -> Result<String> {
    let mut key = [0; 32];
    getrandom::fill(&mut key).map_err(Error::internal)?;
    Ok(format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(key)))
}

/// One entry of the `webhook-signature` header. `timestamp` is in seconds.
pub fn sign(secret: &str, id: &str, timestamp: i64, body: &[u8]) -> Result<String> {
    Ok(format!("v1,{}", BASE64_STANDARD.encode(mac(secret, id, timestamp, body)?.finalize().into_bytes())))
}

/// Whether any entry of a `webhook-signature` header is right. Whether `timestamp` is recent is the caller's to judge.
pub fn verify(secret: &str, id: &str, timestamp: i64, body: &[u8], header: &str) -> Result<bool> {
    let expected = mac(secret, id, timestamp, body)?;
    let mut given = header.split(' ').filter_map(|entry| BASE64_STANDARD.decode(entry.strip_prefix("v1,")?).ok());
    Ok(given.any(|signature| expected.clone().verify_slice(&signature).is_ok()))
}

fn mac(secret: &str, id: &str, timestamp: i64, body: &[u8]) -> Result<Hmac<Sha256>> {
    let key = BASE64_STANDARD.decode(secret.trim_start_matches(SECRET_PREFIX)).map_err(Error::internal)?;
    let mac = Hmac::<Sha256>::new_from_slice(&key).map_err(Error::internal)?;
    Ok(mac.chain_update(format!("{id}.{timestamp}.")).chain_update(body))
}
