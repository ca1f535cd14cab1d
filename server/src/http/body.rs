//! Reads a request's JSON body, within the limits that hold for all of them.

use actix_web::{HttpMessage, HttpRequest, http::header::CONTENT_LENGTH, web::Payload};
use bytes::Bytes;
use holdco_entities::Object;
use serde_json::Value;

use crate::error::{Error, Result};

const MOST_BYTES: usize = 4 << 20;
const DEEPEST: usize = 48;

/// No body counts as `{}`.
pub async fn read(request: &HttpRequest, payload: Payload) -> Result<Object> {
    read_up_to(MOST_BYTES, request, payload).await
}

pub async fn read_up_to(most_bytes: usize, request: &HttpRequest, payload: Payload) -> Result<Object> {
    let bytes = bytes_up_to(most_bytes, request, payload).await?;
    if bytes.is_empty() {
        return Ok(Object::new());
    }
    if !request.content_type().eq_ignore_ascii_case("application/json") {
        return Err(Error::invalid("Content-Type", "must be application/json"));
    }
    parse(&bytes)
}

pub fn parse(bytes: &[u8]) -> Result<Object> {
    let text = str::from_utf8(bytes).map_err(|error| Error::invalid("body", format!("must be UTF-8: {error}")))?;
    let body = serde_json::from_str(text.trim_start_matches('\u{feff}'));
    let body: Value = body.map_err(|error| Error::invalid("body", format!("is not valid JSON: {error}")))?;
    if let Err((mut path, problem)) = check(&body, 0) {
        path.reverse();
        return Err(Error::invalid(&path.join("."), problem));
    }
    match body {
        Value::Object(fields) => Ok(fields),
        _ => Err(Error::invalid("body", "must be a JSON object")),
    }
}

pub async fn bytes(request: &HttpRequest, payload: Payload) -> Result<Bytes> {
    bytes_up_to(MOST_BYTES, request, payload).await
}

pub async fn bytes_up_to(most_bytes: usize, request: &HttpRequest, payload: Payload) -> Result<Bytes> {
    let too_large = || Error::too_large("A JSON body", most_bytes);
    let declared = request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    if declared.is_some_and(|length| length > most_bytes) {
        return Err(too_large());
    }
    payload.to_bytes_limited(most_bytes).await.map_err(|_| too_large())?.map_err(|error| Error::invalid("body", error))
}

/// Fails with the path, innermost first, of what the databases could not store or read back.
fn check(value: &Value, depth: usize) -> Result<(), (Vec<String>, String)> {
    let within = |name: &dyn ToString, value| {
        check(value, depth + 1).map_err(|(mut path, problem)| {
            path.push(name.to_string());
            (path, problem)
        })
    };
    match value {
        _ if depth > DEEPEST => Err((Vec::new(), format!("is nested more than {DEEPEST} deep"))),
        Value::String(text) if text.contains('\0') => Err((Vec::new(), "must not contain NUL".into())),
        Value::Object(fields) if fields.keys().any(|key| key.contains('\0')) => {
            Err((Vec::new(), "has a key with NUL".into()))
        }
        Value::Object(fields) => fields.iter().try_for_each(|(key, value)| within(key, value)),
        Value::Array(items) => items.iter().enumerate().try_for_each(|(index, item)| within(&index, item)),
        _ => Ok(()),
    }
}
