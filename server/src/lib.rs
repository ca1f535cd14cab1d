//! Holdco: a self-hosted control plane for companies of AI agents. `docs/architecture.md` is the map.

pub mod app;
pub mod client;
pub mod clock;
pub mod counters;
pub mod data_dir;
pub mod demo;
pub mod domain;
pub mod error;
pub mod file_tree;
pub mod git;
pub mod heartbeat;
pub mod http;
pub mod machine;
pub mod plugins;
pub mod price;
pub mod sandbox;
pub mod server;
pub mod settings;
pub mod store;

#[cfg(test)]
#[path = "../../adapters/src/fuzzing.rs"]
mod fuzzing;
