//! Starts, watches and stops the agents that Holdco wakes.
//!
//! An [`Adapter`] does one run: it takes an [`Invocation`], streams [`Message`]s to an [`Output`] and returns one
//! [`Outcome`]. [`runtimes`] lists the adapters. `docs/agents-and-adapters.md` is the manual.

pub mod jsonrpc;
pub mod outbound;

mod adapter;
mod cli;
mod coding;
#[cfg(test)]
mod fuzzing;
mod key_variables;
mod message;
mod outcome;
mod output;
mod prose;
mod provider_error;
mod runtimes;
mod sandbox;
mod settings;
mod status;
mod supervisor;
mod tokens;
mod toolbox;

pub use adapter::{Adapter, Invocation};
pub use key_variables::KeyVariables;
pub use message::{Message, Stream, Usage};
pub use outbound::http_client;
pub use outcome::{Failure, FailureKind, Outcome};
pub use output::{Output, Secrets};
pub use runtimes::{Runtime, runtime, runtimes};
pub use sandbox::{Confinement, Sandbox};
pub use settings::ConfigError;
pub use status::{Problem, Status};
pub use supervisor::{Captured, Ending, Handle, Job, Pipes, Supervisor, supervise_if_asked};
pub use toolbox::{McpServer, Skill, Toolbox};
