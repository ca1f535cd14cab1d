use actix_web::{
    HttpRequest, HttpResponse,
    cookie::{Cookie, SameSite, time},
};

use super::prelude::*;
use crate::{
    app::App,
    domain::{
        identity,
        people::{
            self, accounts, guesses,
            invitations::{self, InvitationPreview, Joiner},
        },
    },
    error::ErrorKind,
    http::auth,
    store::{Actor, Tx},
};

routes! { "Sign-in":
    /// Say who is signed in, with their role in each company
    GET "/auth/state" Open => get_auth_state;
    /// Sign in with a password or a one-time link, and get a session cookie
    POST "/auth/sign-in" Open => sign_in;
    /// End this session
    POST "/auth/sign-out" Person => sign_out;
    /// Say what an invitation is to
    POST "/auth/invitation" Open => preview_invitation;
    /// Accept an invitation, and get a session cookie
    ///
    /// An address that has an account needs that account's password. Any other gets a new account.
    POST "/auth/join" Open => join;
}

#[apply(view)]
struct AuthState {
    /// Whether the caller has a password, or with no caller, the instance's owner.
    password_set: bool,
    user: Option<user::Model>,
    memberships: Vec<Membership>,
}

#[apply(view)]
struct Membership {
    company_id: CompanyId,
    role: Role,
}

#[apply(input)]
struct SignIn {
    /// The instance's owner may leave it out.
    email: Option<Email>,
    password: Option<String>,
    /// From the `#token=` of a sign-in link.
    link_token: Option<String>,
}

#[apply(input)]
struct InvitationToken {
    /// From the `#token=` of an invitation's link.
    token: String,
}

#[apply(input)]
struct Joining {
    /// From the `#token=` of an invitation's link.
    token: String,
    email: Email,
    password: Password,
    /// Required for a new account.
    name: Option<Name>,
}

/// Sets the session cookie, or with no token removes it.
struct Session {
    state: AuthState,
    cookie_name: String,
    token: Option<String>,
    over_https: bool,
}

impl Reply for Session {
    fn respond(self, request: &HttpRequest) -> Result<HttpResponse> {
        let life = if self.token.is_some() { identity::SESSION_LIFE.as_secs() } else { 0 };
        let cookie = Cookie::build(self.cookie_name, self.token.unwrap_or_default())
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
    let issue = async move |tx: &mut Tx| identity::issue_sign_in_link(tx, user).await;
    Ok(sign_in_url(app, &app.store.write(actor, CompanyId::INSTANCE, issue).await?))
}

pub fn sign_in_url(app: &App, token: &str) -> String {
    format!("{}/sign-in#token={token}", app.public_url())
}

/// The account, if this is its password.
pub(super) async fn unlock(
    visitor: &Visitor,
    user: Option<user::Model>,
    password: &str,
) -> Result<Option<user::Model>> {
    let (store, address) =
        (&visitor.site.app.store, crate::http::forwarded::client(&visitor.site.app, &visitor.request));
    store.write(Actor::System, CompanyId::INSTANCE, async move |tx| guesses::count(tx, address).await).await?;
    if !accounts::is_password_of(user.as_ref(), password).await? {
        return Ok(None);
    }
    store.write(Actor::System, CompanyId::INSTANCE, async move |tx| guesses::refund(tx, address).await).await?;
    Ok(user)
}

async fn state(app: &App, user: Option<UserId>) -> Result<AuthState> {
    let account = accounts::get(app.db(), user.unwrap_or(app.owner)).await?;
    let memberships = if user.is_some() { app.db().all(people::all_of(account.id)).await? } else { Vec::new() };
    let memberships = memberships.iter().map(|own| Membership { company_id: own.company_id, role: own.role }).collect();
    Ok(AuthState { password_set: account.password_hash.is_some(), user: user.map(|_| account), memberships })
}

async fn session(visitor: &Visitor, user: Option<UserId>, token: Option<String>) -> Result<Session> {
    let over_https = auth::is_over_https(&visitor.site.app, &visitor.request);
    let cookie_name = auth::session_cookie_name(&visitor.site.app, &visitor.request);
    Ok(Session { state: state(&visitor.site.app, user).await?, cookie_name, token, over_https })
}

async fn get_auth_state(visitor: Visitor) -> Result<Json<AuthState>> {
    let user = match auth::identify(&visitor.site.app, &visitor.request).await {
        Err(error) if error.kind == ErrorKind::Unauthenticated => None,
        actor => actor?.user_id(),
    };
    state(&visitor.site.app, user).await.map(Json)
}

async fn sign_in(visitor: Visitor, Body(SignIn { email, password, link_token }): Body<SignIn>) -> Result<Session> {
    let app = &visitor.site.app;
    let used_up = || {
        Error::unauthenticated(
            "This link has been used or has expired. `holdco person reset-password` on the server prints a new one.",
        )
    };
    let user = match &link_token {
        Some(token) => identity::token_owner(app.db(), CredentialKind::SignInLink, token).await?.ok_or_else(used_up)?,
        None => {
            let (account, password) =
                (accounts::by_email(app.db(), email.as_ref()).await?, required("password", password)?);
            let wrong = || Error::unauthenticated("That is not the password.");
            unlock(&visitor, account, &password).await?.ok_or_else(wrong)?.id
        }
    };
    let open_session = async move |tx: &mut Tx| {
        if let Some(token) = link_token {
            identity::valid_credential(tx, &token).await?.ok_or_else(used_up)?;
            identity::revoke(tx, identity::of_user(user, CredentialKind::SignInLink)).await?;
        }
        identity::open_session(tx, user).await
    };
    let issued = app.store.write(Actor::User(user), CompanyId::INSTANCE, open_session).await?;
    session(&visitor, Some(user), Some(issued.token)).await
}

async fn sign_out(caller: Caller, visitor: Visitor) -> Result<Session> {
    if let Some(token) = auth::session_token(&caller.app, &visitor.request) {
        caller
            .write(CompanyId::INSTANCE, async move |tx| identity::revoke(tx, identity::with_token(&token)).await)
            .await?;
    }
    session(&visitor, None, None).await
}

async fn preview_invitation(visitor: Visitor, Body(body): Body<InvitationToken>) -> Result<Json<InvitationPreview>> {
    invitations::preview(visitor.site.app.db(), &body.token).await.map(Json)
}

async fn join(visitor: Visitor, Body(Joining { token, email, password, name }): Body<Joining>) -> Result<Session> {
    let app = &visitor.site.app;
    invitations::by_token(app.db(), &token).await?;
    let joiner = match accounts::by_email(app.db(), Some(&email)).await? {
        None => Joiner::New {
            id: UserId::generate(),
            name: required("name", name)?,
            password_hash: accounts::hash_password(&password).await?,
            email,
        },
        account => {
            let wrong = || Error::invalid("password", "is not that of the account which this address has");
            Joiner::Known(unlock(&visitor, account, &password).await?.ok_or_else(wrong)?)
        }
    };
    let user = joiner.id();
    let accept = async move |tx: &mut Tx| invitations::accept(tx, &token, joiner).await;
    let token = app.store.write(Actor::User(user), CompanyId::INSTANCE, accept).await?;
    session(&visitor, Some(user), Some(token)).await
}
