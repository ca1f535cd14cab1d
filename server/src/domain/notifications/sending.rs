//! One attempt to hand a notice to a destination.

use std::time::Duration;

use holdco_adapters::outbound;
use reqwest::{
    RequestBuilder, Response, StatusCode,
    header::{CONTENT_TYPE, RETRY_AFTER},
};

use super::{connection::Connection, mail, notice::Notice, payloads};
use crate::domain::{prelude::*, standard_webhooks};

pub(super) const TIME_LIMIT: Duration = Duration::from_secs(20);
const REASON_BYTES: usize = 400;

#[derive(Clone, Default)]
pub struct Undelivered {
    /// Holds no part of the destination's URL or password.
    pub reason: String,
    pub retry_after: Option<Duration>,
    /// The receiver wants no more.
    pub is_gone: bool,
}

impl From<String> for Undelivered {
    fn from(reason: String) -> Self {
        Self { reason, ..Self::default() }
    }
}

impl From<Error> for Undelivered {
    fn from(error: Error) -> Self {
        error.message.into()
    }
}

pub async fn send(db: &Db, destination: &destination::Model, notice: &Notice) -> Result<(), Undelivered> {
    let connection = Connection::of(db, destination)?;
    let attempt = tokio::time::timeout(TIME_LIMIT, attempt(destination, &connection, notice, db.now())).await;
    let outcome =
        attempt.unwrap_or_else(|_| Err(format!("No answer came in {} seconds.", TIME_LIMIT.as_secs()).into()));
    outcome.map_err(|failure| Undelivered {
        reason: payloads::line(&connection.mask(&failure.reason), REASON_BYTES, String::push),
        ..failure
    })
}

async fn attempt(
    destination: &destination::Model,
    connection: &Connection,
    notice: &Notice,
    now: Timestamp,
) -> Result<(), Undelivered> {
    let web_address = || outbound::parse(&connection.url).map_err(|problem| format!("The URL {problem}."));
    let (url, payload) = match destination.kind {
        DestinationKind::Email => return Ok(mail::send(destination, connection, notice).await?),
        DestinationKind::Webhook => (web_address()?, payloads::webhook(notice)),
        DestinationKind::Slack => (web_address()?, payloads::slack(notice)),
        DestinationKind::Discord => {
            let mut url = web_address()?;
            // Without this, Discord reports success for a message that it did not save.
            if !url.query_pairs().any(|(name, _)| name == "wait") {
                url.query_pairs_mut().append_pair("wait", "true");
            }
            (url, payloads::discord(notice))
        }
        DestinationKind::Ntfy => {
            let (root, topic) = payloads::ntfy_topic(&web_address()?)?;
            (root, payloads::ntfy(notice, &topic))
        }
    };
    let client = outbound::client_for(&url).map_err(|failure| failure.message)?;
    let body = payload.to_string();
    let request = authenticated(client.post(url), connection, notice, now, &body)?;
    let response = request.header(CONTENT_TYPE, "application/json").body(body).send().await;
    judge(&response.map_err(|error| outbound::failure(error).message)?, now)
}

fn authenticated(
    mut request: RequestBuilder,
    connection: &Connection,
    notice: &Notice,
    now: Timestamp,
    body: &str,
) -> Result<RequestBuilder> {
    if let Some(username) = &connection.username {
        request = request.basic_auth(username, connection.password.as_ref());
    } else if let Some(token) = connection.bearer_token() {
        request = request.bearer_auth(token);
    }
    let (id, seconds) = (notice.id.to_string(), now.millis() / 1000);
    let sign = |secret: &String| standard_webhooks::sign(secret, &id, seconds, body.as_bytes());
    let signatures = connection.signing_secrets(now).into_iter().map(sign).collect::<Result<Vec<_>>>()?;
    if signatures.is_empty() {
        return Ok(request);
    }
    Ok(request
        .header("webhook-id", id)
        .header("webhook-timestamp", seconds)
        .header("webhook-signature", signatures.join(" ")))
}

/// The body is never read: error pages often repeat the URL.
fn judge(response: &Response, now: Timestamp) -> Result<(), Undelivered> {
    let status = response.status();
    if status.is_success() {
        return Ok(());
    }
    let advice = if status.is_redirection() { " Redirects are not followed, so give the final URL." } else { "" };
    let retry_after = response.headers().get(RETRY_AFTER).and_then(|value| retry_after(value.to_str().ok()?, now));
    Err(Undelivered {
        reason: format!("The receiver answered {status}.{advice}"),
        retry_after,
        is_gone: status == StatusCode::GONE,
    })
}

/// Seconds, which Discord may give with a fraction, or a date.
fn retry_after(text: &str, now: Timestamp) -> Option<Duration> {
    let until_date =
        || Some((chrono::DateTime::parse_from_rfc2822(text).ok()?.timestamp_millis() - now.millis()) as f64 / 1000.0);
    Duration::try_from_secs_f64(text.parse().ok().or_else(until_date)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        for (text, millis) in [
            ("30", Some(30_000)),
            ("1.5", Some(1500)),
            ("Thu, 01 Jan 1970 00:01:00 GMT", Some(60_000)),
            ("-1", None),
            ("NaN", None),
        ] {
            assert_eq!(retry_after(text, Timestamp::from_millis(0)), millis.map(Duration::from_millis), "{text}");
        }
    }
}
