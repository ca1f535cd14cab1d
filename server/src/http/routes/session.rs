use actix_web::{
    HttpRequest, HttpResponse,
    cookie::{Cookie, SameSite, time},
};

use super::prelude::*;
use crate::{
    app::App,
    domain::identity::{self, IssuedCredential},
    error::ErrorKind,
    http::auth,
    store::{Actor, Tx},
};

routes! { "Sign-in":
    /// Say who is signed in, and whether the owner has a password
    GET "/auth/state" Open => get_auth_state;
    /// Sign in with the password or a one-time link, and get a session cookie
    POST "/auth/sign-in" Open => sign_in;
    /// End this session
    POST "/auth/sign-out" Board => sign_out;
    /// Set the password, and end all other sessions
    PUT "/auth/password" Board => set_password;
    /// Make a link that signs the caller in once, within a day
    POST "/auth/sign-in-links" Board => create_sign_in_link;
    /// List the caller's board tokens
    GET "/board-tokens" Board => list_board_tokens;
    /// Make a board token, which is shown only now
    POST "/board-tokens" Board => create_board_token;
    /// Revoke a board token
    DELETE "/board-tokens/{keyId}" Board => revoke_board_token;
}

#[apply(view)]
struct AuthState {
    password_set: bool,
    user: Option<user::Model>,
}

#[apply(input)]
struct SignIn {
    password: Option<String>,
    /// From the `#token=` of a sign-in link.
    link_token: Option<String>,
}

#[apply(input)]
struct PasswordChange {
    password: Password,
    /// Required with a session cookie, once there is a password.
    current_password: Option<String>,
}

#[apply(input)]
pub struct NewKey {
    pub name: Option<Name>,
}

#[apply(view)]
struct SignInLink {
    url: String,
}

/// Sets the session cookie, or with no token removes it.
struct Session {
    state: AuthState,
    token: Option<String>,
    over_https: bool,
}

impl Reply for Session {
    fn respond(self, request: &HttpRequest) -> Result<HttpResponse> {
        let life = if self.token.is_some() { identity::SESSION_LIFE.as_secs() } else { 0 };
        let cookie = Cookie::build(auth::session_cookie_name(request), self.token.unwrap_or_default())
            .path("/api")
            .http_only(true)
            .same_site(SameSite::Strict)
            .secure(self.over_https)
            .max_age(time::Duration::seconds(life as i64));
        let mut response = Json::<_>(self.state).respond(request)?;
        response.add_cookie(&cookie.finish()).map_err(Error::internal)?;
        Ok(response)
    }

    fn describe(operation: &mut Operation) {
        Json::<AuthState>::describe(operation);
    }
}

pub async fn new_sign_in_link(app: &App, actor: Actor, user: UserId) -> Result<String> {
    let issue = async move |tx: &mut Tx| {
        identity::revoke(tx, identity::of_user(user, CredentialKind::SignInLink)).await?;
        identity::issue_to_user(tx, user, CredentialKind::SignInLink, "Sign-in link".into()).await
    };
    Ok(format!(
        "{}/sign-in#token={}",
        app.public_url(),
        app.store.write(actor, CompanyId::INSTANCE, issue).await?.token
    ))
}

async fn state(app: &App, user: Option<UserId>) -> Result<AuthState> {
    let account = identity::user(app.db(), user.unwrap_or(app.owner)).await?;
    Ok(AuthState { password_set: account.password_hash.is_some(), user: user.map(|_| account) })
}

async fn session(visitor: &Visitor, user: Option<UserId>, token: Option<String>) -> Result<Session> {
    let over_https = auth::text(&visitor.request, "origin").is_some_and(|origin| origin.starts_with("https://"));
    Ok(Session { state: state(&visitor.site.app, user).await?, token, over_https })
}

async fn require_password(visitor: &Visitor, user: &user::Model, password: &str) -> Result<()> {
    let (site, address) = (&visitor.site, visitor.request.peer_addr().map(|peer| peer.ip()));
    site.guesses.count(address, site.app.db().now())?;
    if !identity::is_password_of(user, password).await? {
        return Err(Error::unauthenticated("That is not the password."));
    }
    site.guesses.forget(address);
    Ok(())
}

async fn get_auth_state(visitor: Visitor) -> Result<Json<AuthState>> {
    let user = match auth::identify(&visitor.site.app, &visitor.request).await {
        Err(error) if error.kind == ErrorKind::Unauthenticated => None,
        actor => actor?.user_id(),
    };
    state(&visitor.site.app, user).await.map(Json)
}

async fn sign_in(visitor: Visitor, Body(SignIn { password, link_token }): Body<SignIn>) -> Result<Session> {
    let app = &visitor.site.app;
    let used_up = || {
        Error::unauthenticated(
            "This link has been used or has expired. The server prints a new one when it starts with no password set.",
        )
    };
    let user = match &link_token {
        Some(token) => identity::token_owner(app.db(), CredentialKind::SignInLink, token).await?.ok_or_else(used_up)?,
        None => {
            require_password(&visitor, &identity::user(app.db(), app.owner).await?, &required("password", password)?)
                .await?;
            app.owner
        }
    };
    let open_session = async move |tx: &mut Tx| {
        if let Some(token) = link_token {
            identity::valid_credential(tx, &token).await?.ok_or_else(used_up)?;
            identity::revoke(tx, identity::with_token(&token)).await?;
        }
        identity::issue_to_user(tx, user, CredentialKind::Session, "Session".into()).await
    };
    let issued = app.store.write(Actor::User(user), CompanyId::INSTANCE, open_session).await?;
    session(&visitor, Some(user), Some(issued.token)).await
}

async fn sign_out(caller: Caller, visitor: Visitor) -> Result<Session> {
    if let Some(token) = auth::session_token(&visitor.request) {
        caller
            .write(CompanyId::INSTANCE, async move |tx| identity::revoke(tx, identity::with_token(&token)).await)
            .await?;
    }
    session(&visitor, None, None).await
}

async fn set_password(caller: Caller, visitor: Visitor, Body(change): Body<PasswordChange>) -> Result<Json<Done>> {
    let user = identity::user(caller.db(), caller.user()?).await?;
    if user.password_hash.is_some() && auth::text(&visitor.request, "authorization").is_none() {
        let checked = require_password(&visitor, &user, &required("currentPassword", change.current_password)?).await;
        checked.map_err(|error| {
            if error.kind == ErrorKind::Unauthenticated { Error::invalid("currentPassword", "is wrong") } else { error }
        })?;
    }
    let (hash, keep) = (identity::hash_password(&change.password).await?, auth::session_token(&visitor.request));
    caller.write(CompanyId::INSTANCE, async move |tx| identity::set_password(tx, user.id, hash, keep).await).await?;
    Ok(DONE)
}

async fn create_sign_in_link(caller: Caller) -> Result<Json<SignInLink, 201>> {
    Ok(Json(SignInLink { url: new_sign_in_link(&caller.app, caller.actor, caller.user()?).await? }))
}

async fn list_board_tokens(caller: Caller) -> Result<Vec<credential::Model>> {
    caller.db().all(identity::of_user(caller.user()?, CredentialKind::BoardToken)).await
}

async fn create_board_token(creator: Creator, Body(new): Body<NewKey>) -> Result<Created<IssuedCredential>> {
    let (user, name) = (creator.caller.user()?, new.name.map_or_else(|| "Board token".into(), Into::into));
    creator
        .create(CompanyId::INSTANCE, async move |tx| {
            identity::issue_to_user(tx, user, CredentialKind::BoardToken, name).await
        })
        .await
}

async fn revoke_board_token(caller: Caller, Path(id): Path<CredentialId>) -> Result<Json<Done>> {
    let own = identity::of_user(caller.user()?, CredentialKind::BoardToken);
    caller.write(CompanyId::INSTANCE, async move |tx| identity::revoke_one(tx, own, id).await).await.map(|()| DONE)
}
