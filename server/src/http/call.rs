//! One request on its way to a handler. Extractors take from it, and what none takes is refused.

use std::sync::Arc;

use actix_web::{HttpRequest, web::Payload};
use holdco_entities::Object;
use percent_encoding::percent_decode_str;

use super::{Site, access::Pass, body};
use crate::{
    domain::input::unknown_field,
    error::{Error, Result},
    store::Db,
};

pub struct Call {
    pub site: Arc<Site>,
    pub request: HttpRequest,
    /// `None` on an open route.
    pass: Option<Pass>,
    pub body: Object,
    /// The unread body of an upload.
    payload: Option<Payload>,
    /// The names in the query string that no extractor has known so far.
    pub unknown_query: Vec<String>,
    parameters: Vec<(String, String)>,
}

impl Call {
    pub async fn new(
        site: Arc<Site>,
        request: HttpRequest,
        payload: Payload,
        pass: Option<Pass>,
        parameters: Vec<(String, String)>,
        is_upload: bool,
    ) -> Result<Self> {
        let query = request.query_string();
        if percent_decode_str(query).decode_utf8().ok().is_none_or(|text| text.contains('\0')) {
            return Err(Error::invalid("query", "must be UTF-8 with no NUL"));
        }
        let unknown_query = url::form_urlencoded::parse(query.as_bytes()).map(|(name, _)| name.into_owned()).collect();
        let (body, payload) = match is_upload || request.method().is_safe() {
            true => (Object::new(), Some(payload)),
            false => (body::read(&request, payload).await?, None),
        };
        Ok(Self { site, request, pass, body, payload, unknown_query, parameters })
    }

    pub fn db(&self) -> &Db {
        self.site.app.db()
    }

    pub fn pass(&self) -> Result<&Pass> {
        self.pass.as_ref().ok_or_else(|| Error::internal("an open route asks who is calling"))
    }

    pub fn take_payload(&mut self) -> Result<Payload> {
        self.payload.take().ok_or_else(|| Error::internal("the body has been read"))
    }

    pub fn parameter(&self, name: &str) -> Result<&str> {
        let found = self.parameters.iter().find(|(known, _)| known == name);
        found.map(|(_, value)| value.as_str()).ok_or_else(|| Error::internal(format!("the route has no {{{name}}}")))
    }

    pub fn refuse_leftovers(&mut self) -> Result<()> {
        match (self.unknown_query.first(), self.body.keys().next()) {
            (Some(name), _) => {
                Err(Error::invalid(name, "is not a parameter of this route; /api/openapi.json lists them"))
            }
            (_, Some(field)) => Err(unknown_field(field)),
            (None, None) => Ok(()),
        }
    }
}
