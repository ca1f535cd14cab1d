//! How far the exports and imports that are under way have come.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::domain::prelude::*;

#[apply(view)]
#[derive(Clone, serde::Deserialize)]
pub struct Transfer {
    /// `packing`, `checking` or `storing`.
    pub stage: String,
    /// Of this stage.
    pub percent: u64,
}

#[derive(Default)]
pub struct Transfers(Mutex<Vec<Weak<Mutex<Transfer>>>>);

/// Its transfer is listed for as long as this lives.
pub struct Progress {
    transfer: Arc<Mutex<Transfer>>,
    stopping: CancellationToken,
}

impl Transfers {
    pub fn begin(&self, stage: &'static str, stopping: &CancellationToken) -> Progress {
        let transfer = Arc::new(Mutex::new(Transfer { stage: stage.to_owned(), percent: 0 }));
        let mut all = self.0.lock();
        all.retain(|transfer| transfer.strong_count() > 0);
        all.push(Arc::downgrade(&transfer));
        Progress { transfer, stopping: stopping.clone() }
    }

    pub fn list(&self) -> Vec<Transfer> {
        self.0.lock().iter().filter_map(|transfer| Some(transfer.upgrade()?.lock().clone())).collect()
    }
}

impl Progress {
    /// Fails once the server is stopping, which ends the transfer.
    pub(super) fn report(&self, stage: &'static str, done: u64, total: u64) -> Result<()> {
        *self.transfer.lock() = Transfer { stage: stage.to_owned(), percent: (done * 100 / total.max(1)).min(100) };
        if self.stopping.is_cancelled() { Err(Error::unavailable("the server is stopping")) } else { Ok(()) }
    }
}
