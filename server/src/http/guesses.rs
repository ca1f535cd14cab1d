//! A limit on how often one address may try to sign in.

use std::{collections::HashMap, net::IpAddr, time::Duration};

use holdco_entities::Timestamp;
use parking_lot::Mutex;

use crate::error::{Error, ErrorKind, Result};

const MOST_GUESSES: u32 = 10;
const WINDOW: Duration = Duration::from_secs(10 * 60);

#[derive(Default)]
pub struct Guesses(Mutex<HashMap<Option<IpAddr>, (u32, Timestamp)>>);

impl Guesses {
    /// Counts a try before it is checked, so that parallel ones cannot slip past the limit.
    pub fn count(&self, from: Option<IpAddr>, now: Timestamp) -> Result<()> {
        let mut guesses = self.0.lock();
        guesses.retain(|_, (_, until)| now < *until);
        let (count, until) = guesses.entry(from).or_insert((0, now + WINDOW));
        *count = count.saturating_add(1);
        if *count > MOST_GUESSES {
            return Err(Error::new(
                ErrorKind::TooManyAttempts,
                "too_many_attempts",
                format!("Too many wrong passwords. Try again after {until}."),
            ));
        }
        Ok(())
    }

    /// Takes back a try that was right. The wrong ones stay, or one's own password would buy guesses at another's.
    pub fn refund(&self, from: Option<IpAddr>) {
        self.0.lock().entry(from).and_modify(|(count, _)| *count = count.saturating_sub(1));
    }
}
