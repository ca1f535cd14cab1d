//! Makes a repeated create give the first reply again, and do nothing. The key commits with what it created.

use std::time::Duration;

use sha2::{Digest, Sha256};

use super::prelude::*;

const KEY_LIFE: Duration = Duration::from_hours(7 * 24);

pub struct Key {
    /// The caller's key, with the route that it was sent to.
    pub name: String,
    /// Tells a repeat from another request under the same key.
    pub request_hash: Vec<u8>,
}

pub enum Creation<T> {
    New(T),
    Repeated(Value),
}

pub async fn once<T: Serialize>(
    tx: &mut Tx,
    key: Option<Key>,
    create: impl AsyncFnOnce(&mut Tx) -> Result<T>,
) -> Result<Creation<T>> {
    let Some(Key { name, request_hash }) = key else { return create(tx).await.map(Creation::New) };
    // Callers have their own keys, or one could read what another was told.
    let caller = serde_json::to_vec(&(tx.actor.user_id(), tx.actor.agent_id(), name))?;
    let (company_id, key_hash) = (tx.company_id, Sha256::digest(caller).to_vec());
    if let Some(earlier) = tx.one(idempotency_key::Entity::find_by_id((company_id, key_hash.clone()))).await? {
        if earlier.request_hash != request_hash {
            let problem = "This Idempotency-Key was used for a different request. Use a new key.";
            return Err(Error::broken_rule("idempotency_key_reused", problem));
        }
        return tx.vault().unseal(&earlier.reply).map(Creation::Repeated);
    }
    let created = create(tx).await?;
    let reply = tx.vault().seal(&created)?;
    tx.insert(&idempotency_key::Model { company_id, key_hash, request_hash, reply, created_at: tx.now }).await?;
    Ok(Creation::New(created))
}

pub async fn forget_old_keys(tx: &mut Tx) -> Result<()> {
    let old = idempotency_key::Column::CreatedAt.lt(tx.now - KEY_LIFE);
    let own = idempotency_key::Column::CompanyId.eq(tx.company_id);
    tx.execute(idempotency_key::Entity::delete_many().filter(own).filter(old)).await.map(drop)
}
