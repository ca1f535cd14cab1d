//! Who is calling, and whether the route lets them. Dropping a credential never adds a right.

use actix_web::{HttpRequest, http::header};
use holdco_entities::{CredentialKind, RunId};
use secrecy::ExposeSecret;
use url::{Host, Url};

use super::access::{Access, Pass};
use crate::{
    app::App,
    domain::{identity, runners::sessions},
    error::{Error, Result},
    store::Actor,
};

pub const RUN_HEADER: &str = "x-paperclip-run-id";
const SESSION_COOKIE: &str = "holdco_session";

/// The caller, or `None` on an open route.
pub async fn admit(app: &App, request: &HttpRequest, access: Access) -> Result<Option<Pass>> {
    if access == Access::Open {
        if !request.method().is_safe() {
            require_own_page(app, request, false)?;
        }
        return Ok(None);
    }
    if access == Access::Runner {
        let token = bearer_token(request).ok().flatten().ok_or_else(sessions::unknown)?;
        return Ok(Some(Pass::of_runner(sessions::identify(app.db(), token).await?)));
    }
    pass(app, request, access).await.map(Some)
}

pub async fn pass(app: &App, request: &HttpRequest, access: Access) -> Result<Pass> {
    Pass::issue(app, identify(app, request).await?, access, request.method()).await
}

/// Keeps a token that expires from being turned into a way in that does not.
pub async fn require_lasting_credential(app: &App, request: &HttpRequest) -> Result<()> {
    let Some(token) = bearer_token(request)? else { return Ok(()) };
    if identity::valid_credential(app.db(), token).await?.is_some_and(|token| token.expires_at.is_some()) {
        return Err(Error::forbidden("A token that expires cannot do this. Sign in to the dashboard."));
    }
    Ok(())
}

pub async fn identify(app: &App, request: &HttpRequest) -> Result<Actor> {
    if let Some(token) = bearer_token(request)? {
        // Hashes are compared, so the time that this takes says nothing about the token.
        if app
            .settings()
            .board_token
            .as_ref()
            .is_some_and(|own| identity::hash(own.expose_secret()) == identity::hash(token))
        {
            return Ok(Actor::User(app.owner));
        }
        return identity::bearer(app.db(), token, named_run(request)?).await;
    }
    let not_signed_in = || Error::unauthenticated("Sign in, or send a token as `Authorization: Bearer TOKEN`.");
    let session = session_token(app, request).ok_or_else(not_signed_in)?;
    require_own_page(app, request, !request.method().is_safe())?;
    identity::token_owner(app.db(), CredentialKind::Session, &session).await?.map(Actor::User).ok_or_else(not_signed_in)
}

pub fn bearer_token(request: &HttpRequest) -> Result<Option<&str>> {
    let Some(authorization) = text(request, header::AUTHORIZATION.as_str()) else { return Ok(None) };
    let token = authorization.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    token.map(|(_, token)| Some(token.trim())).ok_or_else(no_bearer_token)
}

pub fn no_bearer_token() -> Error {
    Error::unauthenticated("Send the token as `Authorization: Bearer TOKEN`.")
}

/// Cookies are shared by all ports of a host, so each installation on it names its own. The servers on one
/// PostgreSQL may have any ports, and go by the master key that they share.
pub fn session_cookie_name(app: &App, request: &HttpRequest) -> String {
    match app.db().cluster().is_shared() {
        true => format!("{SESSION_COOKIE}_{:.8}", app.db().vault().derive("session cookie")),
        false => format!("{SESSION_COOKIE}_{}", request.app_config().local_addr().port()),
    }
}

pub fn session_token(app: &App, request: &HttpRequest) -> Option<String> {
    request.cookie(&session_cookie_name(app, request)).map(|cookie| cookie.value().to_owned())
}

/// Keeps a page whose name was pointed at this machine (DNS rebinding) from reaching the server.
pub fn require_known_host(app: &App, request: &HttpRequest) -> Result<()> {
    let host = text(request, header::HOST.as_str()).unwrap_or_default();
    if !is_known_host(host, app.settings().public_url.as_ref()) {
        return Err(Error::forbidden(format!(
            "This server does not answer to `{host}`. Start it with --public-url to use that name."
        )));
    }
    Ok(())
}

/// Refuses a request that another site's page made. Browsers always say where a write comes from.
pub fn require_own_page(app: &App, request: &HttpRequest, needs_origin: bool) -> Result<()> {
    require_known_host(app, request)?;
    let is_own = |origin: &str| {
        origin.split_once("://").map(|(_, host)| host) == text(request, header::HOST.as_str())
            || app.settings().public_url.as_ref().is_some_and(|url| url.origin().ascii_serialization() == origin)
    };
    if !text(request, header::ORIGIN.as_str()).map_or(!needs_origin, is_own) {
        return Err(Error::forbidden("The Origin header is not this server's. Programs should send a bearer token."));
    }
    Ok(())
}

/// Whether the caller reached a proxy by HTTPS. A browser says so, and for a program the public URL does.
pub fn is_over_https(app: &App, request: &HttpRequest) -> bool {
    let is_public = |url: &Url| Some(url.authority()) == text(request, header::HOST.as_str());
    let public_url = app.settings().public_url.as_ref().filter(|url| is_public(url)).map(Url::as_str);
    text(request, header::ORIGIN.as_str()).or(public_url).is_some_and(|url| url.starts_with("https://"))
}

fn is_known_host(authority: &str, public_url: Option<&Url>) -> bool {
    Url::parse(&format!("http://{authority}")).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => {
            name == "localhost" || public_url.is_some_and(|public| public.host_str() == Some(name))
        }
        address => address.is_some(),
    })
}

fn named_run(request: &HttpRequest) -> Result<Option<RunId>> {
    let named = text(request, RUN_HEADER).filter(|id| !id.is_empty());
    named.map(|id| id.parse().map_err(|_| Error::invalid("X-Paperclip-Run-Id", "must be a run's id"))).transpose()
}

/// A header that is not text counts as empty.
pub fn text<'r>(request: &'r HttpRequest, name: &str) -> Option<&'r str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_addresses_and_the_public_name_are_known() {
        let public = Url::parse("https://holdco.example").ok();
        for (host, known) in [
            ("localhost:3100", true),
            ("127.0.0.1:3100", true),
            ("[::1]:3100", true),
            ("HOLDCO.example", true),
            ("holdco.example.rebound.example", false),
            ("localhost.rebound.example:3100", false),
            ("", false),
        ] {
            assert_eq!(is_known_host(host, public.as_ref()), known, "{host}");
        }
    }
}
