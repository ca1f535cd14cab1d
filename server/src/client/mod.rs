//! The programs that drive a server. They speak REST only, and hold no business logic.

pub mod api;
pub mod cli;
pub mod failure;
pub mod lookup;
pub mod mcp;
pub mod runner;
pub mod session;
