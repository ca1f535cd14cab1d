//! How a runner joins, proves who it is, and keeps a second copy of itself out.

use holdco_entities::runner::{Column, Entity, Model};
use uuid::Uuid;

use super::{
    leases,
    presence::{self, RunnerStatus},
};
use crate::{
    domain::{identity, prelude::*, runs},
    error::ErrorKind,
    machine::protocol::{self, RunnerHello, RunnerWelcome, code},
    store::Signal,
};

const SHORTEST_TOKEN: usize = 48;
const MOST_OFFER_BYTES: usize = 32 << 10;

/// The runner that has this token, or this join token.
pub async fn identify(db: &Db, token: &str) -> Result<Model> {
    let runner = db.one(with_token(token)).await?;
    runner.filter(|runner| runner.join_expires_at.is_none_or(|end| db.now() < end)).ok_or_else(unknown)
}

pub fn require_joined(runner: &Model) -> Result<()> {
    runner.join_expires_at.map_or(Ok(()), |_| Err(unknown()))
}

/// The runner as it is now, if the token that it showed still holds.
pub async fn confirm(db: &Db, shown: &Model) -> Result<Model> {
    db.find::<Model>(shown.id).await?.filter(|now| now.token_hash == shown.token_hash).ok_or_else(unknown)
}

pub fn require_protocol(version: u32) -> Result<()> {
    let problem = concat!("The server is Holdco ", env!("CARGO_PKG_VERSION"), ". Give the runner that version.");
    (version == protocol::VERSION).then_some(()).ok_or_else(|| Error::conflict(code::OTHER_VERSION, problem))
}

pub fn require_session(runner: &Model, session: Uuid) -> Result<()> {
    (runner.session_id == Some(session)).then_some(()).ok_or_else(|| in_use(runner))
}

/// The runner makes its own token up, so that it loses nothing if the reply is lost.
pub async fn join(tx: &mut Tx, shown: &Model, token: &str) -> Result<()> {
    let before = confirm(tx, shown).await?;
    if before.join_expires_at.is_none() {
        return Err(unknown());
    }
    let is_sound = token.starts_with(protocol::TOKEN_PREFIX) && token.len() >= SHORTEST_TOKEN;
    if !is_sound || tx.exists(with_token(token)).await? {
        return Err(Error::invalid("token", format!("must be `{}` and 48 random digits", protocol::TOKEN_PREFIX)));
    }
    let mut after = Model { token_hash: Some(identity::hash(token)), join_expires_at: None, ..before.clone() };
    tx.change(Action::RunnerJoined, &before, &mut after).await.map(drop)
}

/// Begins a session, or brings its offer up to date.
pub async fn greet(tx: &mut Tx, shown: &Model, hello: RunnerHello) -> Result<RunnerWelcome> {
    require_protocol(hello.protocol)?;
    if serde_json::to_vec(&hello.offer)?.len() > MOST_OFFER_BYTES {
        return Err(Error::invalid("offer", format!("may be at most {} KiB", MOST_OFFER_BYTES >> 10)));
    }
    let before = confirm(tx, shown).await?;
    if before.session_id != Some(hello.session) {
        let is_heir = before.session_id.is_some_and(|last| hello.earlier_sessions.contains(&last));
        if !is_heir && presence::status(tx, &before) == RunnerStatus::Online {
            return Err(in_use(&before));
        }
        for lease in tx.all(leases::of(&before)).await?.iter().filter(|lease| !hello.held.contains(&lease.run_id)) {
            leases::take_back(tx, lease, "The runner was restarted.").await?;
        }
        tx.signal(Signal::Runner(before.id));
    }
    let (session_id, offer) = (Some(hello.session), Some(Stored(hello.offer)));
    let mut after = Model { session_id, offer, last_seen_at: Some(tx.now), ..before.clone() };
    tx.change(Action::RunnerUpdated, &before, &mut after).await?;
    tx.dispatch();
    Ok(RunnerWelcome { id: after.id, name: after.name, lease_seconds: tx.settings().runner_lease_seconds })
}

/// For a runner that is shutting down. It keeps its leases until it has said that their processes are gone.
pub async fn leave(tx: &mut Tx, shown: &Model, session: Uuid) -> Result<()> {
    let before = confirm(tx, shown).await?;
    if before.session_id != Some(session) {
        return Ok(());
    }
    tx.save(&before, &Model { session_id: None, ..before.clone() }).await?;
    tx.signal(Signal::Runner(before.id));
    for lease in tx.all(leases::of(&before)).await? {
        let why = "The runner was stopped.";
        match lease.is_confirmed {
            true => runs::interrupt_because(tx, lease.run_id, leases::STOPPED, why).await?,
            false => leases::take_back(tx, &lease, why).await?,
        }
    }
    Ok(())
}

pub fn unknown() -> Error {
    let problem = "This is no runner's token, or it is used up, expired or revoked. Ask the board for a join token.";
    Error::new(ErrorKind::Unauthenticated, code::UNKNOWN, problem)
}

fn in_use(runner: &Model) -> Error {
    let problem = format!("Another copy of the runner {} is connected. Each machine needs its own.", runner.name);
    Error::conflict(code::IN_USE, problem)
}

fn with_token(token: &str) -> Select<Entity> {
    Entity::find().filter(Column::TokenHash.eq(identity::hash(token)))
}
