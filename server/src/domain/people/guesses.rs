//! A limit on how often one address may try to sign in. It is kept in rows, so it holds for all servers together.

use std::{net::IpAddr, time::Duration};

use holdco_entities::guess::{Column, Entity, Model};

use crate::{domain::prelude::*, error::ErrorKind};

const MOST_GUESSES: i64 = 10;
const WINDOW: Duration = Duration::from_mins(10);

/// Counts a try before it is checked, so that parallel ones cannot slip past the limit.
pub async fn count(tx: &Tx, from: Option<IpAddr>) -> Result<()> {
    tx.execute(Entity::delete_many().filter(Column::ExpiresAt.lte(tx.now))).await?;
    match tx.one(Entity::find_by_id(address(from))).await? {
        None => tx.insert(&Model { address: address(from), count: 1, expires_at: tx.now + WINDOW }).await,
        Some(tries) if tries.count < MOST_GUESSES => {
            tx.save(&tries, &Model { count: tries.count + 1, ..tries.clone() }).await
        }
        Some(tries) => Err(Error::new(
            ErrorKind::TooManyAttempts,
            "too_many_attempts",
            format!(
                "Too many wrong passwords: an address has {MOST_GUESSES} tries. Try again after {}.",
                tries.expires_at
            ),
        )),
    }
}

/// Takes back a try that was right. The wrong ones stay, or one's own password would buy guesses at another's.
pub async fn refund(tx: &Tx, from: Option<IpAddr>) -> Result<()> {
    let Some(tries) = tx.one(Entity::find_by_id(address(from))).await? else { return Ok(()) };
    tx.save(&tries, &Model { count: (tries.count - 1).max(0), ..tries.clone() }).await
}

fn address(from: Option<IpAddr>) -> String {
    from.map(|address| address.to_string()).unwrap_or_default()
}
