//! The time that every decision uses.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use holdco_entities::Timestamp;

/// The system's time plus an offset, which clones share.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    offset_millis: Arc<AtomicI64>,
}

impl Clock {
    pub fn now(&self) -> Timestamp {
        Timestamp::from_millis(chrono::Utc::now().timestamp_millis() + self.offset_millis.load(Ordering::Relaxed))
    }

    /// Also sets it back, as a correction of the system's time can.
    pub fn set(&self, time: Timestamp) {
        self.offset_millis.store(time.millis() - chrono::Utc::now().timestamp_millis(), Ordering::Relaxed);
    }

    pub fn advance(&self, by: Duration) {
        self.offset_millis.fetch_add(by.as_millis() as i64, Ordering::Relaxed);
    }
}
