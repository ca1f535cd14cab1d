//! The gateway's side of HTTP: checks a model call, and answers in the provider's own forms.

mod headers;
mod relay;

use std::sync::Arc;

use actix_web::{
    HttpRequest, HttpResponse,
    http::{Method, StatusCode, header},
    web::Payload,
};
use holdco_entities::{ModelProvider, run};
use serde_json::json;

use self::relay::Relay;
use super::{auth, body};
use crate::{
    app::App,
    domain::gateway::{
        calls,
        endpoint::Endpoint,
        keys::{self, Upstream},
        request::Request,
        token,
    },
    error::{Error, ErrorKind},
    store::Actor,
};

const MOST_BYTES: usize = 64 << 20;
const TOKEN_HEADERS: [&str; 4] = ["x-holdco-token", "x-api-key", "authorization", "x-goog-api-key"];

/// An answer of the gateway's own.
struct Refusal {
    status: StatusCode,
    code: &'static str,
    message: String,
}

/// `path` is what follows `/gateway/`.
pub async fn serve(app: Arc<App>, request: &HttpRequest, path: &str, payload: Payload) -> HttpResponse {
    let (slot, path) = path.split_once('/').unwrap_or((path, ""));
    let mut provider = slot.parse().unwrap_or(ModelProvider::Openai);
    let carrying = async {
        let run = token::run_of(app.db(), presented_token(request)).await?;
        let upstream = match keys::upstream_of(app.db(), &run, slot).await {
            Ok(Some(upstream)) => upstream,
            Ok(None) => return Err(fail_run(&app, &run, format!("The agent has no key for `{slot:.40}`.")).await),
            Err(error) if error.is_refusal() => return Err(fail_run(&app, &run, error.message).await),
            Err(error) => return Err(error.into()),
        };
        provider = upstream.provider();
        carry(&app, &run, upstream, request, path, payload).await
    };
    let outcome: Result<HttpResponse, Refusal> = carrying.await;
    outcome.unwrap_or_else(|refusal| refusal.in_the_form_of(provider))
}

async fn carry(
    app: &Arc<App>,
    run: &run::Model,
    upstream: Upstream,
    request: &HttpRequest,
    path: &str,
    payload: Payload,
) -> Result<HttpResponse, Refusal> {
    if auth::text(request, "upgrade").is_some_and(|protocol| protocol.eq_ignore_ascii_case("websocket")) {
        // At this status, Codex goes over to plain requests.
        return Err(Refusal::new(
            StatusCode::UPGRADE_REQUIRED,
            "no_websockets",
            "WebSockets are not carried. Use POST.",
        ));
    }
    let endpoint = Endpoint::find(upstream.provider(), path).filter(|_| request.method() == Method::POST);
    let endpoint = endpoint.ok_or_else(|| {
        Refusal::new(StatusCode::NOT_FOUND, "no_such_route", "Only model calls and counts of tokens are carried.")
    })?;
    if auth::text(request, "content-encoding").is_some_and(|encoding| !encoding.eq_ignore_ascii_case("identity")) {
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "compressed", "Send the body uncompressed."));
    }
    let url = match endpoint.url(&upstream, request.query_string()) {
        Ok(url) => url,
        Err(problem) => return Err(fail_run(app, run, format!("The provider's base URL {problem}.")).await),
    };
    let Some(headers) = headers::for_upstream(request, &upstream) else {
        return Err(fail_run(app, run, "The provider's key has characters that no key has.".into()).await);
    };
    let bytes = body::bytes_up_to(MOST_BYTES, request, payload).await?;
    let relay = Relay { app: app.clone(), company: run.company_id, run: run.id, upstream, url, headers };
    match endpoint.dialect {
        Some(dialect) => relay.metered(Request::read(dialect, &endpoint, bytes)?).await,
        None => relay.free(bytes).await,
    }
}

/// A CLI may send a login of its own beside the token.
fn presented_token(request: &HttpRequest) -> &str {
    let mut values = TOKEN_HEADERS.into_iter().filter_map(|name| auth::text(request, name)?.rsplit(' ').next());
    values.find(|value| value.starts_with(token::PREFIX)).unwrap_or_default()
}

async fn fail_run(app: &App, run: &run::Model, why: String) -> Refusal {
    let (id, reason) = (run.id, why.clone());
    match app.store.write(Actor::System, run.company_id, async move |tx| calls::refuse(tx, id, reason).await).await {
        Ok(()) => Refusal::stop(why),
        Err(error) => error.into(),
    }
}

impl Refusal {
    fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into() }
    }

    /// Every CLI gives up at a 400, while some retry the 429 with which OpenAI and Gemini say that money has run out.
    fn stop(message: String) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "run_stopped", message)
    }

    fn in_the_form_of(self, provider: ModelProvider) -> HttpResponse {
        let Self { status, code, message } = self;
        let message = format!("Holdco: {message}");
        let (kind, google_kind) = match status.as_u16() {
            401 => ("authentication_error", "UNAUTHENTICATED"),
            404 => ("not_found_error", "NOT_FOUND"),
            500.. => ("api_error", "UNAVAILABLE"),
            _ => ("invalid_request_error", "INVALID_ARGUMENT"),
        };
        let body = match provider {
            ModelProvider::Anthropic => json!({ "type": "error", "error": { "type": kind, "message": message } }),
            ModelProvider::Openai => json!({ "error": { "type": kind, "code": code, "message": message } }),
            ModelProvider::Gemini => {
                json!({ "error": { "code": status.as_u16(), "status": google_kind, "message": message } })
            }
        };
        let mut response = HttpResponse::build(status);
        if status.is_client_error() {
            response.insert_header(("x-should-retry", "false"));
        } else if status == StatusCode::SERVICE_UNAVAILABLE {
            response.insert_header((header::RETRY_AFTER, "5"));
        }
        response.json(body)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.kind {
            ErrorKind::Unauthenticated => StatusCode::UNAUTHORIZED,
            ErrorKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorKind::Internal | ErrorKind::Unavailable => {
                tracing::error!(%error, "cannot carry a model call");
                return Self::new(StatusCode::SERVICE_UNAVAILABLE, error.code, "The call was not made. Try again.");
            }
            _ => StatusCode::BAD_REQUEST,
        };
        Self::new(status, error.code, error.message)
    }
}
