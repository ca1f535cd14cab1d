//! The token that stands in for a key. It opens nothing but the gateway, and dies with the run's own token.

use crate::domain::{identity, prelude::*};

pub const PREFIX: &str = "hc_gateway_";

pub fn issue(db: &Db, run: RunId, run_token: &str) -> String {
    signed(db, run, &identity::hash(run_token))
}

/// The live run that the token is for.
pub async fn run_of(db: &Db, token: &str) -> Result<run::Model> {
    let id = token.strip_prefix(PREFIX).and_then(|rest| rest.split_once('_')?.0.parse().ok());
    let run = match id {
        Some(id) => db.find::<run::Model>(id).await?,
        None => None,
    };
    // Hashes are compared, so the time that this takes says nothing about the token.
    let is_its_token = |run: &run::Model| {
        run.token_hash.as_ref().is_some_and(|hash| identity::hash(&signed(db, run.id, hash)) == identity::hash(token))
    };
    run.filter(is_its_token).ok_or_else(not_live)
}

pub fn not_live() -> Error {
    Error::unauthenticated("This is not the gateway token of a live run. If the run has ended, stop.")
}

fn signed(db: &Db, run: RunId, run_token_hash: &[u8]) -> String {
    let signature = db.vault().derive(&format!("gateway {run} {}", hex::encode(run_token_hash)));
    format!("{PREFIX}{}_{}", run.0.simple(), &signature[..40])
}
