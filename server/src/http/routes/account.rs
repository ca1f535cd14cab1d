use super::{prelude::*, session};
use crate::{
    domain::{
        identity::{self, IssuedCredential, NewToken},
        people::accounts::{self, AccountFields},
    },
    http::auth,
};

routes! { "Account":
    /// Change the caller's name or address
    PATCH "/account" Person => update_account;
    /// Set the caller's password, and end all other sessions
    PUT "/auth/password" Person => set_password;
    /// Make a link that signs the caller in once, within a day
    POST "/auth/sign-in-links" Person => create_sign_in_link;
    /// Drop someone's password and sessions, and get a link with which they set a new one
    POST "/password-resets" Instance => reset_password;
    /// List the caller's personal tokens
    GET "/board-tokens" Person => list_board_tokens;
    /// Make a personal token, which has the caller's rights and is shown only now
    POST "/board-tokens" Person => create_board_token;
    /// Revoke a personal token
    DELETE "/board-tokens/{keyId}" Person => revoke_board_token;
}

#[apply(input)]
struct PasswordChange {
    password: Password,
    /// Required with a session cookie, once there is a password.
    current_password: Option<String>,
}

#[apply(input)]
struct PasswordReset {
    /// The default is the instance's owner.
    email: Option<Email>,
}

#[apply(view)]
struct SignInLink {
    url: String,
}

/// A person who has signed in, or whose token does not expire.
struct Holder(UserId);

impl Input for Holder {
    async fn take(call: &mut crate::http::call::Call) -> Result<Self> {
        auth::require_lasting_credential(&call.site.app, &call.request).await?;
        Caller::take(call).await?.user().map(Self)
    }
}

async fn update_account(
    caller: Caller,
    Holder(user): Holder,
    Body(fields): Body<AccountFields>,
) -> Result<Json<user::Model>> {
    caller.write(CompanyId::INSTANCE, async move |tx| accounts::update(tx, user, fields).await).await.map(Json)
}

async fn set_password(
    caller: Caller,
    Holder(user): Holder,
    visitor: Visitor,
    Body(change): Body<PasswordChange>,
) -> Result<Json<Done>> {
    let account = accounts::get(caller.db(), user).await?;
    if account.password_hash.is_some() && auth::text(&visitor.request, "authorization").is_none() {
        let current = required("currentPassword", change.current_password)?;
        let unlocked = session::unlock(&visitor, Some(account), &current).await?;
        unlocked.ok_or_else(|| Error::invalid("currentPassword", "is wrong"))?;
    }
    let (hash, keep) =
        (accounts::hash_password(&change.password).await?, auth::session_token(&visitor.site.app, &visitor.request));
    caller.write(CompanyId::INSTANCE, async move |tx| accounts::set_password(tx, user, hash, keep).await).await?;
    Ok(DONE)
}

async fn create_sign_in_link(caller: Caller, Holder(user): Holder) -> Result<Json<SignInLink, 201>> {
    Ok(Json(SignInLink { url: session::new_sign_in_link(&caller.app, caller.actor, user).await? }))
}

async fn reset_password(caller: Caller, _: Holder, Body(reset): Body<PasswordReset>) -> Result<Json<SignInLink, 201>> {
    let token = caller.write(CompanyId::INSTANCE, async |tx| accounts::reset_password(tx, reset.email).await).await?;
    Ok(Json(SignInLink { url: session::sign_in_url(&caller.app, &token) }))
}

async fn list_board_tokens(caller: Caller) -> Result<Vec<credential::Model>> {
    caller.db().all(identity::of_user(caller.user()?, CredentialKind::BoardToken)).await
}

async fn create_board_token(
    creator: Creator,
    Holder(user): Holder,
    Body(new): Body<NewToken>,
) -> Result<Created<IssuedCredential>> {
    creator.create(CompanyId::INSTANCE, async move |tx| identity::issue_token(tx, user, new).await).await
}

async fn revoke_board_token(caller: Caller, Path(id): Path<CredentialId>) -> Result<Json<Done>> {
    let own = identity::of_user(caller.user()?, CredentialKind::BoardToken);
    caller.write(CompanyId::INSTANCE, async move |tx| identity::revoke_one(tx, own, id).await).await.map(|()| DONE)
}
