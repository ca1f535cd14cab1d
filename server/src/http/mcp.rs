//! MCP over streamable HTTP. It keeps no sessions: each request brings its own bearer token.

use std::sync::Arc;

use actix_web::{
    HttpRequest, HttpResponse,
    http::{StatusCode, header},
    web::Payload,
};
use http_body_util::{BodyExt, Full};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};

use super::{Site, auth, body};
use crate::error::{Error, Result};

pub const PATH: &str = "/mcp";

pub async fn serve(site: &Site, request: &HttpRequest, payload: Payload) -> Result<HttpResponse> {
    let token = auth::bearer_token(request)?.ok_or_else(auth::no_bearer_token)?;
    if request.headers().contains_key(header::ORIGIN) {
        auth::require_own_page(&site.app, request, true)?;
    }
    auth::identify(&site.app, request).await?;
    let mcp = site.mcp.with_caller(token, auth::text(request, auth::RUN_HEADER).map(String::from));
    // The checks above stand in for rmcp's own, which knows no public URL.
    let config = StreamableHttpServerConfig::default().disable_allowed_hosts();
    let config = config.with_legacy_session_mode(false).with_json_response(true);
    let service = StreamableHttpService::new(move || Ok(mcp.clone()), Arc::new(NeverSessionManager::default()), config);

    // actix-web and rmcp are built on different versions of the `http` crate.
    let mut forwarded = http::Request::builder().method(request.method().as_str()).uri(PATH);
    for (name, value) in request.headers() {
        forwarded = forwarded.header(name.as_str(), value.as_bytes());
    }
    let bytes = body::bytes(request, payload).await?;
    body::require_modest(&bytes)?;
    let forwarded = forwarded.body(Full::new(bytes)).map_err(Error::internal)?;
    let (head, content) = service.handle(forwarded).await.into_parts();
    let mut response = HttpResponse::build(StatusCode::from_u16(head.status.as_u16()).map_err(Error::internal)?);
    for (name, value) in &head.headers {
        response.append_header((name.as_str(), value.as_bytes()));
    }
    Ok(response.streaming(content.into_data_stream()))
}
