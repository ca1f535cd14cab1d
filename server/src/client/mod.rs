//! The programs that drive a server. They speak REST only, and hold no business logic.

pub mod api;
pub mod failure;
