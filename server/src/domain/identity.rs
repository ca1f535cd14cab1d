//! Credentials, and who a token belongs to.

use std::time::Duration;

use sha2::{Digest, Sha256};

use super::prelude::*;

pub const SESSION_LIFE: Duration = Duration::from_hours(30 * 24);
const SIGN_IN_LINK_LIFE: Duration = Duration::from_hours(24);
const TOKEN_LIFE: Duration = Duration::from_hours(90 * 24);
const RUN_TOKEN_PREFIX: &str = "hc_run_";

/// A new credential. This is the only time that its token is shown.
#[apply(view)]
pub struct IssuedCredential {
    #[serde(flatten)]
    pub credential: credential::Model,
    pub token: String,
}

#[apply(fields)]
pub struct NewToken {
    pub name: Option<Option<Name>>,
    /// The default is in 90 days. With `null`, it works until it is revoked.
    pub expires_at: Option<Option<Timestamp>>,
}

pub fn hash(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}

pub fn new_run_token() -> Result<String> {
    new_token(RUN_TOKEN_PREFIX)
}

pub fn new_token(prefix: &str) -> Result<String> {
    let mut random = [0; 24];
    getrandom::fill(&mut random).map_err(Error::internal)?;
    Ok(format!("{prefix}{}", hex::encode(random)))
}

pub async fn open_session(tx: &mut Tx, user: UserId) -> Result<IssuedCredential> {
    issue_to_user(tx, user, draft(tx, CredentialKind::Session, "Session".into())?).await
}

/// Replaces the person's earlier link, and returns the token of the new one.
pub async fn issue_sign_in_link(tx: &mut Tx, user: UserId) -> Result<String> {
    revoke(tx, of_user(user, CredentialKind::SignInLink)).await?;
    add_sign_in_link(tx, user).await
}

/// Using one of a person's links ends all of them.
pub async fn add_sign_in_link(tx: &mut Tx, user: UserId) -> Result<String> {
    Ok(issue_to_user(tx, user, draft(tx, CredentialKind::SignInLink, "Sign-in link".into())?).await?.token)
}

pub async fn issue_token(tx: &mut Tx, user: UserId, new: NewToken) -> Result<IssuedCredential> {
    if new.expires_at.flatten().is_some_and(|end| end <= tx.now) {
        return Err(Error::invalid("expiresAt", "must be in the future"));
    }
    let mut issued = draft(tx, CredentialKind::BoardToken, new.name.flatten().map_or("Token".into(), Into::into))?;
    set(&mut issued.credential.expires_at, new.expires_at);
    issue_to_user(tx, user, issued).await
}

async fn issue_to_user(tx: &mut Tx, user: UserId, mut issued: IssuedCredential) -> Result<IssuedCredential> {
    issued.credential.user_id = Some(user);
    tx.create(Action::CredentialCreated, &issued.credential).await?;
    Ok(issued)
}

pub async fn issue_to_agent(tx: &mut Tx, agent_id: AgentId, name: String) -> Result<IssuedCredential> {
    let agent = super::agents::load(tx, agent_id).await?;
    super::agents::require_employed(&agent)?;
    super::agents::privacy::require_access(tx, &agent).await?;
    let mut issued = draft(tx, CredentialKind::AgentKey, name)?;
    (issued.credential.company_id, issued.credential.agent_id) = (Some(agent.company_id), Some(agent.id));
    tx.insert(&issued.credential).await?;
    tx.record(Action::AgentKeyCreated, &agent, json!({ "key": issued.credential }))?;
    Ok(issued)
}

fn draft(tx: &Tx, kind: CredentialKind, name: String) -> Result<IssuedCredential> {
    let (prefix, life) = match kind {
        CredentialKind::Session => ("hc_session_", Some(SESSION_LIFE)),
        CredentialKind::SignInLink => ("hc_link_", Some(SIGN_IN_LINK_LIFE)),
        CredentialKind::BoardToken => ("hc_board_", Some(TOKEN_LIFE)),
        CredentialKind::AgentKey => ("hc_agent_", None),
    };
    let token = new_token(prefix)?;
    let credential = credential::Model {
        id: CredentialId::generate(),
        kind,
        name,
        token_hash: hash(&token),
        user_id: None,
        company_id: None,
        agent_id: None,
        expires_at: life.map(|life| tx.now + life),
        revoked_at: None,
        created_at: tx.now,
    };
    Ok(IssuedCredential { credential, token })
}

pub fn of_user(user: UserId, kind: CredentialKind) -> Select<credential::Entity> {
    credential::Entity::find().filter(credential::Column::UserId.eq(user)).filter(credential::Column::Kind.eq(kind))
}

pub fn of_agent(agent: &agent::Model) -> Select<credential::Entity> {
    credential::Entity::find()
        .filter(credential::Column::CompanyId.eq(agent.company_id))
        .filter(credential::Column::AgentId.eq(agent.id))
}

/// Revokes those of `credentials` that still work.
pub async fn revoke(tx: &mut Tx, credentials: Select<credential::Entity>) -> Result<()> {
    for before in tx.all(credentials.filter(credential::Column::RevokedAt.is_null())).await? {
        let mut after = credential::Model { revoked_at: Some(tx.now), ..before.clone() };
        if let Some(agent) = before.agent_id {
            tx.save(&before, &after).await?;
            tx.record(Action::AgentKeyRevoked, &tx.load::<agent::Model>(agent).await?, json!({ "key": after }))?;
        } else {
            tx.change(Action::CredentialRevoked, &before, &mut after).await?;
        }
    }
    Ok(())
}

pub async fn revoke_one(tx: &mut Tx, among: Select<credential::Entity>, id: CredentialId) -> Result<()> {
    let credential = among.filter(credential::Column::Id.eq(id));
    if !tx.exists(credential.clone()).await? {
        return Err(Error::not_found("credential", id));
    }
    revoke(tx, credential).await
}

pub fn with_token(token: &str) -> Select<credential::Entity> {
    credential::Entity::find().filter(credential::Column::TokenHash.eq(hash(token)))
}

/// The credential of this token, if it is neither revoked nor expired.
pub async fn valid_credential(db: &Db, token: &str) -> Result<Option<credential::Model>> {
    let valid =
        |found: &credential::Model| found.revoked_at.is_none() && found.expires_at.is_none_or(|end| db.now() < end);
    Ok(db.one(with_token(token)).await?.filter(valid))
}

/// The person whose token of this kind it is.
pub async fn token_owner(db: &Db, kind: CredentialKind, token: &str) -> Result<Option<UserId>> {
    Ok(valid_credential(db, token).await?.filter(|found| found.kind == kind).and_then(|found| found.user_id))
}

/// Who presents this bearer token, together with the run that `X-Paperclip-Run-Id` names.
pub async fn bearer(db: &Db, token: &str, named_run: Option<RunId>) -> Result<Actor> {
    if token.starts_with(RUN_TOKEN_PREFIX) {
        let run = db.one(run::Entity::find().filter(run::Column::TokenHash.eq(hash(token)))).await?;
        let run = run.ok_or_else(run_is_over)?;
        if named_run.is_some_and(|named| named != run.id) {
            let problem = "X-Paperclip-Run-Id is not the run that this token belongs to. Send $PAPERCLIP_RUN_ID.";
            return Err(Error::broken_rule("run_mismatch", problem));
        }
        return Ok(Actor::Agent { id: run.agent_id, company_id: run.company_id, run_id: Some(run.id) });
    }
    match valid_credential(db, token).await? {
        Some(credential::Model { kind: CredentialKind::BoardToken, user_id: Some(user), .. }) => Ok(Actor::User(user)),
        Some(credential::Model { agent_id: Some(id), company_id: Some(company_id), .. }) => {
            // The board makes keys, and a chat is not the board's to read.
            if let Some(run) = named_run
                && require_live_run(db, id, run).await?.chat_id.is_some()
            {
                return Err(Error::forbidden("A chat's run acts only with its own token. Send $PAPERCLIP_API_KEY."));
            }
            Ok(Actor::Agent { id, company_id, run_id: named_run })
        }
        _ => Err(Error::unauthenticated("This token is unknown, revoked or expired. Ask the board for a new one.")),
    }
}

/// Checks again, inside a write, that an agent may act: its run may have ended while the request waited.
pub async fn confirm(tx: &Tx) -> Result<()> {
    match tx.actor {
        Actor::Agent { id, run_id: Some(run), .. } => require_live_run(tx, id, run).await.map(drop),
        Actor::Agent { id, run_id: None, .. } => {
            let (agent, company) =
                (tx.load::<agent::Model>(id).await?, tx.load::<company::Model>(tx.company_id).await?);
            super::agents::require_employed(&agent)?;
            if agent.status == AgentStatus::Paused || company.status != CompanyStatus::Active {
                return Err(Error::forbidden("You are paused. Stop working until the board resumes you."));
            }
            Ok(())
        }
        Actor::User(_) | Actor::System | Actor::Plugin(_) => Ok(()),
    }
}

async fn require_live_run(db: &Db, agent: AgentId, run: RunId) -> Result<run::Model> {
    let run = db.find::<run::Model>(run).await?;
    run.filter(|run| run.agent_id == agent && run.status == RunStatus::Running).ok_or_else(run_is_over)
}

fn run_is_over() -> Error {
    Error::unauthenticated("That is not a live run of yours. If it has ended, stop: you will be woken again.")
}
