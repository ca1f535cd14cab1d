//! Why a client's call failed, in kinds that a program can tell apart by the exit code.

use std::io;

use reqwest::StatusCode;
use serde_json::{Value, json};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Each kind's number is the CLI's exit code.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Failed = 1,
    /// A wrong command line.
    Usage = 2,
    Network = 3,
    Auth = 4,
    NotFound = 5,
    Conflict = 6,
    Invalid = 7,
    /// The reader of the output has gone, as `head` does once it has enough.
    OutputClosed = 0,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: Kind,
    pub message: String,
    /// The server's error object, if it sent one.
    reply: Option<Value>,
}

impl Kind {
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure { kind: self, message: message.into(), reply: None }
    }
}

impl Failure {
    pub fn from_reply(status: StatusCode, reply: Option<Value>) -> Self {
        let kind = match status.as_u16() {
            401 | 403 => Kind::Auth,
            404 => Kind::NotFound,
            409 => Kind::Conflict,
            400 | 413 | 422 => Kind::Invalid,
            502..=504 => Kind::Network,
            _ => Kind::Failed,
        };
        match reply.as_ref().and_then(|reply| reply["error"].as_str()) {
            Some(message) => Self { kind, message: message.to_owned(), reply },
            None => kind.because(format!("The reply was {status}, and not one of Holdco's. Check the server's URL.")),
        }
    }

    /// The `code` of the server's error. A proxy's or the network's has none.
    pub fn code(&self) -> Option<&str> {
        self.reply.as_ref()?["code"].as_str()
    }

    /// In the shape of the API's errors.
    pub fn to_json(&self) -> Value {
        self.reply.clone().unwrap_or_else(|| json!({ "error": self.message, "code": self.kind.to_string() }))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        let kind = if error.kind() == io::ErrorKind::BrokenPipe { Kind::OutputClosed } else { Kind::Failed };
        kind.because(error.to_string())
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Kind::Failed.because(format!("{error:#}"))
    }
}
