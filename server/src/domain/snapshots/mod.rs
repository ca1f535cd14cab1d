//! A whole company as one archive, which moves it to another server or database.
//!
//! Both directions block, and work on a file, so that a slow client holds no transaction open.

pub mod tables;

mod archive;
mod arrival;
mod export;
mod import;
mod progress;
mod renaming;

pub use export::export;
pub use import::{SnapshotImport, discard_unfinished, import};
pub use progress::{Progress, Transfer, Transfers};
