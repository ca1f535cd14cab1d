//! What a handler can answer with. Each kind also describes itself for `openapi.yaml`.

use actix_web::{
    HttpRequest, HttpResponse, HttpResponseBuilder,
    http::{StatusCode, header},
};
use macro_rules_attribute::apply;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::openapi::Operation;
use crate::{
    domain::{idempotency::Creation, input::view, paging::Page},
    error::{Error, ErrorKind, Result},
};

pub trait Reply {
    fn respond(self, request: &HttpRequest) -> Result<HttpResponse>;
    fn describe(operation: &mut Operation);
}

/// A JSON object, with status 200 unless another is named.
pub struct Json<T, const STATUS: u16 = 200>(pub T);

/// A new record, or with status 200 the first reply to the same `Idempotency-Key`.
pub struct Created<T, const STATUS: u16 = 201>(pub Creation<T>);

/// For an action that has nothing to show.
#[apply(view)]
pub struct Done {
    pub ok: bool,
}

pub const DONE: Json<Done> = Json(Done { ok: true });

#[apply(view)]
#[schema(as = Error)]
pub struct ErrorBody {
    /// What went wrong, and what to do next.
    pub error: String,
    pub code: &'static str,
    pub details: Option<Value>,
}

pub fn json(status: u16, body: &impl Serialize) -> Result<HttpResponse> {
    let mut bytes = Vec::with_capacity(2048);
    serde_json::to_writer(&mut bytes, body)?;
    let mut response = HttpResponseBuilder::new(StatusCode::from_u16(status).map_err(Error::internal)?);
    let response = response.insert_header((header::CONTENT_TYPE, header::HeaderValue::from_static("application/json")));
    Ok(response.insert_header((header::CACHE_CONTROL, header::HeaderValue::from_static("no-store"))).body(bytes))
}

/// The start of a reply that a browser saves under `name`, which must be ASCII.
pub fn download(name: String, content_type: &'static str) -> HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.content_type(content_type).insert_header(header::ContentDisposition::attachment(name));
    response
}

pub fn failure(error: Error, request_id: &str) -> HttpResponse {
    let status = match error.kind {
        ErrorKind::Invalid => StatusCode::BAD_REQUEST,
        ErrorKind::Unauthenticated => StatusCode::UNAUTHORIZED,
        ErrorKind::Forbidden => StatusCode::FORBIDDEN,
        ErrorKind::NotFound => StatusCode::NOT_FOUND,
        ErrorKind::Conflict => StatusCode::CONFLICT,
        ErrorKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        ErrorKind::BrokenRule => StatusCode::UNPROCESSABLE_ENTITY,
        ErrorKind::TooManyAttempts => StatusCode::TOO_MANY_REQUESTS,
        ErrorKind::BadGateway => StatusCode::BAD_GATEWAY,
        ErrorKind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        ErrorKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
    };
    if !error.is_refusal() && error.code != "draining" {
        tracing::error!(%error, "a request failed");
    }
    let message = match error.kind {
        ErrorKind::Internal => format!("The server failed. Its log has the cause, under the request id {request_id}."),
        _ => error.message,
    };
    HttpResponseBuilder::new(status).json(ErrorBody {
        error: message,
        code: error.code,
        details: error.details.map(|details| *details),
    })
}

impl<T: Serialize + ToSchema, const STATUS: u16> Reply for Json<T, STATUS> {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        json(STATUS, &self.0)
    }

    fn describe(operation: &mut Operation) {
        let schema = operation.output::<T>();
        operation.reply(STATUS, "application/json", schema);
    }
}

impl<T: Serialize + ToSchema, const STATUS: u16> Reply for Created<T, STATUS> {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        match self.0 {
            Creation::New(record) => json(STATUS, &record),
            Creation::Repeated(mut first) => {
                if let Value::Object(fields) = &mut first {
                    fields.insert("deduplicated".into(), true.into());
                }
                json(200, &first)
            }
        }
    }

    fn describe(operation: &mut Operation) {
        Json::<T, STATUS>::describe(operation);
        Json::<T>::describe(operation);
    }
}

/// A whole list.
impl<T: Serialize + ToSchema> Reply for Vec<T> {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        json(200, &self)
    }

    fn describe(operation: &mut Operation) {
        let items = operation.output::<T>();
        operation.reply(200, "application/json", json!({ "type": "array", "items": items }));
    }
}

impl<T: Serialize + ToSchema> Reply for Page<T> {
    fn respond(self, request: &HttpRequest) -> Result<HttpResponse> {
        let mut response = json(200, &self.rows)?;
        if let Some(cursor) = self.next {
            let kept = url::form_urlencoded::parse(request.query_string().as_bytes())
                .filter(|(name, _)| name != "cursor" && name != "offset");
            let query = url::form_urlencoded::Serializer::new(String::new())
                .extend_pairs(kept)
                .append_pair("cursor", &cursor)
                .finish();
            let link = format!("<{}?{query}>; rel=\"next\"", request.path());
            response.headers_mut().insert(header::LINK, link.try_into().map_err(Error::internal)?);
        }
        Ok(response)
    }

    fn describe(operation: &mut Operation) {
        Vec::<T>::describe(operation);
        let link = json!({ "description": "The next page, if there is one.", "schema": { "type": "string" } });
        operation.fields["responses"]["200"]["headers"] = json!({ "Link": link });
    }
}
