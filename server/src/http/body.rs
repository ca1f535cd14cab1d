//! Reads a request's JSON body, within the limits that hold for all of them.

use actix_web::{HttpMessage, HttpRequest, http::header::CONTENT_LENGTH, web::Payload};
use bytes::Bytes;
use holdco_entities::Object;
use serde_json::Value;

use crate::{
    domain::{
        bulk,
        input::{DEEPEST, require_storable},
    },
    error::{Error, Result},
};

const MOST_BYTES: usize = 4 << 20;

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

/// For JSON that is about to be parsed.
pub fn require_modest(bytes: &[u8]) -> Result<()> {
    bulk::check_json(bytes, DEEPEST).map_err(|problem| Error::invalid("body", format!("the JSON {problem}")))
}

pub fn parse(bytes: &[u8]) -> Result<Object> {
    require_modest(bytes)?;
    let text = str::from_utf8(bytes).map_err(|error| Error::invalid("body", format!("must be UTF-8: {error}")))?;
    let body = serde_json::from_str(text.trim_start_matches('\u{feff}'));
    let body: Value = body.map_err(|error| Error::invalid("body", format!("is not valid JSON: {error}")))?;
    require_storable(&body)?;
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
    if declares_more_than(most_bytes, request) {
        return Err(too_large());
    }
    payload.to_bytes_limited(most_bytes).await.map_err(|_| too_large())?.map_err(|error| Error::invalid("body", error))
}

pub fn declares_more_than(most_bytes: usize, request: &HttpRequest) -> bool {
    let declared = request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    declared.is_some_and(|length| length > most_bytes)
}
