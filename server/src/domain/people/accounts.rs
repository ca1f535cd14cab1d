//! Accounts and their passwords. An account belongs to the instance, and one can serve several companies.

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use holdco_entities::user::{Column, Entity, Model};
use tokio::{sync::Semaphore, task::spawn_blocking};
use unicode_normalization::UnicodeNormalization;

use crate::domain::{identity, prelude::*};

/// One hash takes 19 MB, so they wait their turn.
static HASHING: Semaphore = Semaphore::const_new(1);

#[apply(fields)]
pub struct AccountFields {
    pub name: Option<Name>,
    pub email: Option<Email>,
}

pub async fn get(db: &Db, id: UserId) -> Result<Model> {
    db.one(Entity::find_by_id(id)).await?.ok_or_else(|| Error::not_found("user", id))
}

pub async fn instance_owner(db: &Db) -> Result<Option<Model>> {
    db.one(Entity::find().filter(Column::IsInstanceOwner.eq(true))).await
}

/// With no address, the instance's owner is meant, who need not have one.
pub async fn by_email(db: &Db, email: Option<&Email>) -> Result<Option<Model>> {
    match email {
        Some(email) => db.one(Entity::find().filter(Column::Email.eq(email.canonical()))).await,
        None => instance_owner(db).await,
    }
}

/// The owner's account, which the first start creates.
pub async fn ensure_owner(tx: &mut Tx) -> Result<Model> {
    if let Some(owner) = instance_owner(tx).await? {
        return Ok(owner);
    }
    let owner = Model { is_instance_owner: true, ..draft(tx, UserId::generate(), "Owner".into()) };
    tx.create(Action::UserCreated, &owner).await?;
    Ok(owner)
}

pub(super) async fn create(tx: &mut Tx, id: UserId, name: Name, email: &Email, password_hash: String) -> Result<Model> {
    require_free(tx, email).await?;
    let user =
        Model { email: Some(email.canonical()), password_hash: Some(password_hash), ..draft(tx, id, name.into()) };
    tx.create(Action::UserCreated, &user).await?;
    Ok(user)
}

/// Makes sure that someone from another server has an account, and says what they need in order to sign in.
///
/// Addresses are not verified, so an account here that merely has the same one is not taken for theirs.
pub async fn adopt(tx: &mut Tx, id: UserId, name: &str, email: Option<&str>) -> Result<Option<String>> {
    if tx.exists(Entity::find_by_id(id)).await? {
        return Ok(None);
    }
    let mut email = email.map(|email| Email(email.to_owned()));
    if by_email(tx, email.as_ref()).await?.is_some() {
        email = None;
    }
    let user = Model { email: email.as_ref().map(Email::canonical), ..draft(tx, id, name.to_owned()) };
    tx.create(Action::UserCreated, &user).await?;
    Ok(Some(match user.email {
        Some(email) => format!("Send {name} a link to set a password: holdco person reset-password {email}"),
        None => format!("Invite {name} again: another account here has their address."),
    }))
}

pub async fn update(tx: &mut Tx, id: UserId, fields: AccountFields) -> Result<Model> {
    let before = get(tx, id).await?;
    let mut after = before.clone();
    set(&mut after.name, fields.name);
    if let Some(email) = fields.email.filter(|email| Some(email.canonical()) != before.email) {
        require_free(tx, &email).await?;
        after.email = Some(email.canonical());
    }
    tx.change(Action::UserUpdated, &before, &mut after).await?;
    Ok(after)
}

pub async fn hash_password(password: &str) -> Result<String> {
    let password: String = password.nfkc().collect();
    let _turn = HASHING.acquire().await;
    let hashed = spawn_blocking(move || Argon2::default().hash_password(password.as_bytes())).await?;
    Ok(hashed.map_err(Error::internal)?.to_string())
}

pub async fn is_password_of(user: Option<&Model>, password: &str) -> Result<bool> {
    let Some(stored) = user.and_then(|user| user.password_hash.as_ref()) else {
        // As slow as a real check, or the time would tell who has an account.
        return hash_password(password).await.map(|_| false);
    };
    let (stored, password) = (PasswordHash::new(stored).map_err(Error::internal)?, password.nfkc().collect::<String>());
    let _turn = HASHING.acquire().await;
    Ok(spawn_blocking(move || Argon2::default().verify_password(password.as_bytes(), &stored).is_ok()).await?)
}

/// Also signs the person out everywhere but in the session `keep`.
pub async fn set_password(tx: &mut Tx, id: UserId, password_hash: String, keep: Option<String>) -> Result<()> {
    replace_password(tx, id, Action::UserPasswordChanged, Some(password_hash), keep).await
}

/// Drops the password and every session. Returns the token of a link with which the person can set a new one.
pub async fn reset_password(tx: &mut Tx, email: Option<Email>) -> Result<String> {
    let missing = || Error::not_found("account for", email.as_deref().unwrap_or_default());
    let user = by_email(tx, email.as_ref()).await?.ok_or_else(missing)?;
    replace_password(tx, user.id, Action::UserPasswordReset, None, None).await?;
    identity::issue_sign_in_link(tx, user.id).await
}

async fn replace_password(
    tx: &mut Tx,
    id: UserId,
    action: Action,
    password_hash: Option<String>,
    keep: Option<String>,
) -> Result<()> {
    let before = get(tx, id).await?;
    tx.save(&before, &Model { password_hash, ..before.clone() }).await?;
    tx.record(action, &before, json!({}))?;
    let others = credential::Column::TokenHash.ne(identity::hash(&keep.unwrap_or_default()));
    identity::revoke(tx, identity::of_user(id, CredentialKind::Session).filter(others)).await?;
    identity::revoke(tx, identity::of_user(id, CredentialKind::SignInLink)).await
}

fn draft(tx: &Tx, id: UserId, name: String) -> Model {
    Model { id, name, email: None, is_instance_owner: false, password_hash: None, created_at: tx.now }
}

async fn require_free(db: &Db, email: &Email) -> Result<()> {
    match by_email(db, Some(email)).await? {
        Some(_) => Err(Error::conflict("email_taken", "email: There is an account with this address. Sign in to it.")),
        None => Ok(()),
    }
}
