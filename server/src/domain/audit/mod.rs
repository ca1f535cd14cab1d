//! What the activity log can prove: that it is whole, and how a record once stood. Also the one way to change it.

pub mod chain;
pub mod erasure;
pub mod replay;
