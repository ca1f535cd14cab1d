//! Which headers cross the gateway. Others could send the key elsewhere, or trim the usage from the reply.

use actix_web::{HttpRequest, HttpResponse, HttpResponseBuilder, http::StatusCode};
use holdco_entities::ModelProvider;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};

use crate::domain::gateway::{keys::Upstream, token};

/// Whole names, and starts of names.
#[rustfmt::skip]
const TO_THE_PROVIDER: [&str; 15] = [
    "accept", "user-agent", "originator", "session-id", "session_id", "thread-id", "x-app", "x-client-request-id",
    "x-goog-api-client", "anthropic-", "openai-", "x-claude-code-", "x-codex-", "x-openai-", "x-stainless-",
];
#[rustfmt::skip]
const TO_THE_RUN: [&str; 10] = [
    "content-type", "request-id", "retry-after", "retry-after-ms", "x-should-retry", "openai-model",
    "x-reasoning-included", "anthropic-ratelimit-", "x-ratelimit-", "x-codex-",
];

/// `None` if the key cannot be put in a header.
pub fn for_upstream(request: &HttpRequest, upstream: &Upstream) -> Option<HeaderMap> {
    let mut headers = HeaderMap::new();
    for (name, value) in request.headers().iter() {
        let is_custom = upstream.custom_headers.iter().any(|custom| custom == name.as_str());
        let holds_token = value.to_str().is_ok_and(|text| text.contains(token::PREFIX));
        if (is_custom || is_among(&TO_THE_PROVIDER, name.as_str()))
            && let (Ok(name), Ok(mut value)) =
                (HeaderName::from_bytes(name.as_str().as_bytes()), HeaderValue::from_bytes(value.as_bytes()))
            && !holds_token
        {
            value.set_sensitive(is_custom);
            headers.append(name, value);
        }
    }
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    let as_bearer = |key: &String| ("authorization", format!("Bearer {key}"));
    let key = upstream.key.as_ref().map(|key| match upstream.provider() {
        ModelProvider::Anthropic => ("x-api-key", key.clone()),
        ModelProvider::Gemini => ("x-goog-api-key", key.clone()),
        ModelProvider::Openai => as_bearer(key),
    });
    for (name, text) in key.into_iter().chain(upstream.bearer.as_ref().map(as_bearer)) {
        let mut value = HeaderValue::try_from(text).ok()?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Some(headers)
}

/// The status and headers of the provider's reply.
pub fn head_of(reply: &reqwest::Response) -> HttpResponseBuilder {
    let mut head =
        HttpResponse::build(StatusCode::from_u16(reply.status().as_u16()).unwrap_or(StatusCode::BAD_GATEWAY));
    for (name, value) in reply.headers().iter().filter(|(name, _)| is_among(&TO_THE_RUN, name.as_str())) {
        head.append_header((name.as_str(), value.as_bytes()));
    }
    head
}

fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| name == *known || (known.ends_with('-') && name.starts_with(known)))
}
