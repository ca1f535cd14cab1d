//! Invitations, which are the only way to get an account.

use std::time::Duration;

use holdco_entities::invitation::{Column, Entity, Model};

use super::accounts;
use crate::domain::{identity, prelude::*};

const LIFE: Duration = Duration::from_hours(7 * 24);

#[apply(input)]
pub struct NewInvitation {
    /// With one, only that address can use the link. Holdco sends no mail: pass the link on yourself.
    pub email: Option<Email>,
    /// The default is `member`. An owner is made from someone who has joined.
    pub role: Option<Role>,
}

#[apply(view)]
pub struct IssuedInvitation {
    #[serde(flatten)]
    pub invitation: Model,
    /// Shown only now. It works once.
    pub url: String,
}

/// What the holder of a link is told before joining.
#[apply(view)]
pub struct InvitationPreview {
    pub company_name: String,
    pub issue_prefix: String,
    pub invited_by: String,
    pub email: Option<String>,
    pub role: Role,
}

pub enum Joiner {
    Known(user::Model),
    New { id: UserId, name: Name, email: Email, password_hash: String },
}

impl Joiner {
    pub fn id(&self) -> UserId {
        match self {
            Self::Known(user::Model { id, .. }) | Self::New { id, .. } => *id,
        }
    }
}

/// Those that can still be used.
pub fn open(company: CompanyId, now: Timestamp) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::ExpiresAt.gt(now))
}

pub async fn create(tx: &mut Tx, inviter: UserId, public_url: &str, new: NewInvitation) -> Result<IssuedInvitation> {
    if new.role == Some(Role::Owner) {
        return Err(Error::invalid("role", "cannot be `owner`; invite an admin, and change the role once they join"));
    }
    let token = identity::new_token("hc_invite_")?;
    let invitation = Model {
        id: InvitationId::generate(),
        company_id: tx.company_id,
        email: new.email.as_ref().map(Email::canonical),
        role: new.role.unwrap_or(Role::Member),
        token_hash: identity::hash(&token),
        invited_by_user_id: inviter,
        expires_at: tx.now + LIFE,
        created_at: tx.now,
    };
    tx.create(Action::InvitationCreated, &invitation).await?;
    Ok(IssuedInvitation { invitation, url: format!("{public_url}/join#token={token}") })
}

pub async fn revoke(tx: &mut Tx, id: InvitationId) -> Result<()> {
    tx.remove(Action::InvitationRevoked, &tx.load::<Model>(id).await?).await
}

pub(super) async fn revoke_all_from(tx: &mut Tx, inviter: UserId) -> Result<()> {
    for invitation in tx.all(open(tx.company_id, tx.now).filter(Column::InvitedByUserId.eq(inviter))).await? {
        tx.remove(Action::InvitationRevoked, &invitation).await?;
    }
    Ok(())
}

pub async fn by_token(db: &Db, token: &str) -> Result<Model> {
    let found = db.one(Entity::find().filter(Column::TokenHash.eq(identity::hash(token)))).await?;
    found.filter(|invitation| db.now() < invitation.expires_at).ok_or_else(used_up)
}

pub async fn preview(db: &Db, token: &str) -> Result<InvitationPreview> {
    let Model { company_id, invited_by_user_id, email, role, .. } = by_token(db, token).await?;
    let company: company::Model = db.get(company_id, company_id).await?;
    Ok(InvitationPreview {
        company_name: company.name,
        issue_prefix: company.issue_prefix,
        invited_by: accounts::get(db, invited_by_user_id).await?.name,
        email,
        role,
    })
}

/// Runs as a write to the instance, which keeps addresses unique. Returns the token of a new session.
pub async fn accept(tx: &mut Tx, token: &str, joiner: Joiner) -> Result<String> {
    let invitation = by_token(tx, token).await?;
    let user = match joiner {
        Joiner::Known(user) => user,
        Joiner::New { id, name, email, password_hash } => accounts::create(tx, id, name, &email, password_hash).await?,
    };
    if let Some(address) = invitation.email.as_ref().filter(|address| user.email.as_ref() != Some(address)) {
        return Err(Error::invalid("email", format!("must be {address}, whom this invitation is for")));
    }
    let session = identity::open_session(tx, user.id).await?;

    tx.company_id = invitation.company_id;
    if super::role(tx, tx.company_id, user.id).await?.is_some() {
        return Err(Error::conflict("already_member", "You are a member of this company already. Sign in."));
    }
    // The company's own writer may have revoked it since it was read.
    if tx.execute(Entity::delete_many().filter(Column::Id.eq(invitation.id))).await? == 0 {
        return Err(used_up());
    }
    tx.record(Action::InvitationAccepted, &invitation, json!({ "record": invitation }))?;
    super::add(tx, &user, invitation.role).await?;
    Ok(session.token)
}

fn used_up() -> Error {
    Error::unauthenticated("This invitation has been used, was revoked or has expired. Ask for a new one.")
}
