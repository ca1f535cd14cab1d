//! What a webhook's reply means for the run.

use reqwest::{RequestBuilder, StatusCode};
use serde::Deserialize;
use serde_json::Value;

use crate::{Failure, FailureKind, Message, Outcome, Output, Stream, Usage, tokens::MOST_TOKENS};

const MAX_REPLY_MIB: usize = 1;

pub(super) struct Reply {
    status: StatusCode,
    /// `None` if it was too large.
    body: Option<Vec<u8>>,
    /// `Null` unless the body is JSON.
    json: Value,
}

impl Reply {
    pub async fn fetch(request: RequestBuilder) -> reqwest::Result<Self> {
        let mut response = request.send().await?;
        let status = response.status();
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_REPLY_MIB << 20 {
                return Ok(Self { status, body: None, json: Value::Null });
            }
        }
        Ok(Self { status, json: serde_json::from_slice(&body).unwrap_or_default(), body: Some(body) })
    }

    /// Puts the body and its usage in the transcript. Tokens count even if the run failed.
    pub async fn report(&self, output: &Output) -> Result<(), Failure> {
        let mut log = output.log(Stream::Stdout);
        log.write(self.body.as_deref().unwrap_or_default()).await;
        log.finish().await;
        if let Some(usage) = self.usage()? {
            output.send(Message::Usage(usage)).await;
        }
        Ok(())
    }

    pub fn is_still_running(&self) -> bool {
        self.status == StatusCode::ACCEPTED && self.json["status"] == "running"
    }

    pub fn outcome(self) -> Outcome {
        Outcome { failure: self.failure(), result: self.json.is_object().then_some(self.json), ..Outcome::default() }
    }

    fn failure(&self) -> Option<Failure> {
        let (kind, what) = if !self.status.is_success() {
            (FailureKind::of_http_status(self.status.as_u16()), format!("answered {}", self.status))
        } else if self.body.is_none() {
            // It could be hiding a failure, or usage.
            (FailureKind::Failed, format!("sent a reply larger than {MAX_REPLY_MIB} MiB"))
        } else if self.json["status"] == "failed" {
            (FailureKind::Failed, "reported a failure".into())
        } else {
            return None;
        };
        let detail = self.json["error"].as_str().map_or_else(|| ".".into(), |error| format!(": {error}"));
        Some(Failure::new(kind, format!("The webhook {what}{detail}")))
    }

    /// Usage that cannot be booked fails the run, so that spending never goes unnoticed.
    fn usage(&self) -> Result<Option<Usage>, Failure> {
        let invalid = |why: String| Failure::failed(format!("The usage in the webhook's reply is not valid: {why}."));
        let usage = Option::<Usage>::deserialize(&self.json["usage"]).map_err(|error| invalid(error.to_string()))?;
        let mut counts = usage.iter().flat_map(|usage| {
            [usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens, usage.output_tokens]
        });
        if counts.any(|count| !(0..=MOST_TOKENS).contains(&count)) {
            return Err(invalid(format!("token counts must be from 0 to {MOST_TOKENS}")));
        }
        Ok(usage)
    }
}
