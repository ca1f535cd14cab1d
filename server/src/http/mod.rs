//! The REST API and the dashboard's files. A handler loads, calls one operation, and answers.
//!
//! A handler's argument and reply types are what `openapi.yaml` is made from, and every route names its [`Access`].

pub mod openapi;

mod access;
mod auth;
mod binary;
mod body;
mod call;
mod extract;
mod forwarded;
mod gateway;
mod mcp;
mod metrics;
mod pages;
mod reply;
mod route;
mod routes;
mod turns;

use std::{
    io,
    net::TcpListener,
    sync::Arc,
    time::{Duration, Instant},
};

use actix_web::{
    HttpRequest, HttpResponse, HttpServer,
    dev::ServerHandle,
    http::header::{CONTENT_TYPE, HeaderName, HeaderValue, X_CONTENT_TYPE_OPTIONS},
    web,
};
use tracing::Instrument;
use uuid::Uuid;

pub use access::Access;
pub use routes::session::{new_sign_in_link, sign_in_url};

use crate::{
    app::App,
    client::{api::Api, mcp::Mcp},
    counters,
    error::Result,
};
use route::Router;
use turns::Turns;

/// Longer than the minute for which proxies keep an idle connection, or one could send a request just as it closes.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// For the head of a connection's first request. The default, 5 s, runs out on a machine that its agents keep busy.
const HEAD_TIMEOUT: Duration = Duration::from_secs(30);

/// What all workers share.
struct Site {
    app: Arc<App>,
    router: Router,
    mcp: Mcp,
    turns: Turns,
}

pub fn serve(app: Arc<App>, listener: TcpListener) -> io::Result<ServerHandle> {
    let mcp = Mcp::new(Api::new(&app.local_url, "", None).map_err(io::Error::other)?, None, None);
    let site = web::Data::new(Site { app, router: Router::new(routes::all()), mcp, turns: Turns::default() });
    let worker = move || actix_web::App::new().app_data(site.clone()).default_service(web::to(respond));
    let server = HttpServer::new(worker).disable_signals().shutdown_timeout(5).keep_alive(KEEP_ALIVE).tcp_nodelay(true);
    Ok(spawn(server.client_request_timeout(HEAD_TIMEOUT).listen(listener)?.run()))
}

/// Offers `/metrics`, and nothing else, to anyone.
pub fn serve_metrics(app: Arc<App>, listener: TcpListener) -> io::Result<ServerHandle> {
    async fn report(app: web::Data<App>) -> HttpResponse {
        match metrics::report(&app).await {
            Ok(report) => HttpResponse::Ok().content_type(metrics::CONTENT_TYPE).body(report),
            Err(error) => reply::failure(error, "metrics"),
        }
    }
    let app = web::Data::from(app);
    let worker = move || actix_web::App::new().app_data(app.clone()).route("/metrics", web::get().to(report));
    Ok(spawn(HttpServer::new(worker).workers(1).disable_signals().listen(listener)?.run()))
}

fn spawn(server: actix_web::dev::Server) -> ServerHandle {
    let handle = server.handle();
    tokio::spawn(server);
    handle
}

async fn respond(site: web::Data<Site>, request: HttpRequest, payload: web::Payload) -> HttpResponse {
    let (id, began) = (Uuid::new_v4().simple().to_string(), Instant::now());
    let span = tracing::info_span!("request", request_id = id);
    let mut found = None;
    let outcome = answer(site.into_inner(), &request, payload, &mut found).instrument(span.clone()).await;
    let _in_span = span.enter();
    let mut response = outcome.unwrap_or_else(|error| reply::failure(error, &id));

    // The query string is left out, because it holds what people search for.
    let (method, path, status) = (request.method().as_str(), request.path(), response.status().as_u16());
    let (verb, route) = found.unwrap_or(("other", "other"));
    counters::count_request(verb, route, status, began.elapsed());
    let micros = began.elapsed().as_micros() as u64;
    if (request.method().is_safe() || path.starts_with("/api/runner/")) && status < 400 {
        tracing::debug!(method, path, status, micros, "answered");
    } else {
        tracing::info!(method, path, status, micros, "answered");
    }
    let headers = response.headers_mut();
    if headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream")) {
        // Or nginx holds events back until its buffer is full.
        headers.insert(HeaderName::from_static("x-accel-buffering"), HeaderValue::from_static("no"));
    }
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(HeaderName::from_static("x-request-id"), id.try_into().expect("hex digits are valid in a header"));
    response
}

/// Notes the method and pattern of the route in `found`.
async fn answer(
    site: Arc<Site>,
    request: &HttpRequest,
    payload: web::Payload,
    found: &mut Option<(&'static str, &'static str)>,
) -> Result<HttpResponse> {
    let Some(path) = request.path().strip_prefix("/api/") else {
        if request.path().trim_end_matches('/') == mcp::PATH {
            return mcp::serve(&site, request, payload).await;
        }
        if let Some(path) = request.path().strip_prefix(crate::domain::gateway::PATH) {
            *found = Some(("other", crate::domain::gateway::PATH));
            return Ok(gateway::serve(site.app.clone(), request, path, payload).await);
        }
        auth::require_known_host(&site.app, request)?;
        return pages::serve(request);
    };
    let (route, parameters) = site.router.find(request.method(), path)?;
    *found = Some((route.method_name(), route.path));
    let pass = auth::admit(&site.app, request, route.access).await?;
    let agent = pass.as_ref().and_then(|pass| pass.actor.agent_id());
    let handle = async {
        let call = call::Call::new(site.clone(), request.clone(), payload, pass, parameters, route.takes_upload);
        (route.handler)(call.await?).await
    };
    match agent {
        Some(agent) => site.turns.take(agent, handle).await,
        None => handle.await,
    }
}
