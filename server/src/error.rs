//! The one error type. Its text reaches people and agents, so it says what to do next.

use std::{fmt::Display, io, iter};

use sea_orm::{DbErr, RuntimeErr, sqlx};
use serde_json::{Value, json};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Invalid,
    Unauthenticated,
    Forbidden,
    NotFound,
    Conflict,
    TooLarge,
    BrokenRule,
    TooManyAttempts,
    /// A program that the server called, such as a plugin's worker, has failed.
    BadGateway,
    Unavailable,
    Internal,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub code: &'static str,
    pub message: String,
    /// Boxed, because every `Result` is at least as large as this type.
    pub details: Option<Box<Value>>,
}

impl Error {
    pub fn new(kind: ErrorKind, code: &'static str, message: impl Into<String>) -> Self {
        Self { kind, code, message: message.into(), details: None }
    }

    /// Input of the wrong shape. `field` is a dotted path.
    pub fn invalid(field: &str, problem: impl Display) -> Self {
        let path: Vec<_> = field.split('.').collect();
        Self::new(ErrorKind::Invalid, "validation_error", format!("Validation error: {field}: {problem}"))
            .with_details(json!([{ "code": "invalid", "path": path, "message": problem.to_string() }]))
    }

    pub fn unauthenticated(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unauthenticated, "unauthenticated", message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Forbidden, "forbidden", message)
    }

    pub fn not_found(noun: &str, reference: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, "not_found", format!("There is no {noun} `{reference}`. Check the id."))
    }

    /// The request is fine, but the record's present state does not allow it.
    pub fn conflict(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Conflict, code, message)
    }

    /// The request has the right shape and breaks a rule.
    pub fn broken_rule(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BrokenRule, code, message)
    }

    pub fn too_large(what: &str, limit_bytes: usize) -> Self {
        let (amount, unit) =
            if limit_bytes < 1 << 30 { (limit_bytes >> 20, "MiB") } else { (limit_bytes >> 30, "GiB") };
        Self::new(ErrorKind::TooLarge, "too_large", format!("{what} may be at most {amount} {unit}."))
    }

    /// The cause is logged, and never shown to the caller.
    pub fn internal(cause: impl Display) -> Self {
        Self::new(ErrorKind::Internal, "internal", cause.to_string())
    }

    pub fn unavailable(cause: impl Display) -> Self {
        Self::new(ErrorKind::Unavailable, "unavailable", format!("Nothing was changed: {cause}. Try again."))
    }

    /// The database was lost between a commit and its answer.
    pub fn outcome_unknown() -> Self {
        let message = "The database was lost while the change was saved, so it may have been made. \
            Look before you repeat it, or repeat it with the same Idempotency-Key.";
        Self::new(ErrorKind::Unavailable, "outcome_unknown", message)
    }

    /// Whether the request is at fault, and not the server.
    pub fn is_refusal(&self) -> bool {
        !matches!(self.kind, ErrorKind::Internal | ErrorKind::Unavailable)
    }

    pub fn with_details(self, details: Value) -> Self {
        Self { details: Some(details.into()), ..self }
    }

    /// Says which field of the request led to this error.
    pub fn in_field(self, field: &str) -> Self {
        Self { message: format!("{field}: {}", self.message), ..self }
    }
}

impl From<DbErr> for Error {
    fn from(error: DbErr) -> Self {
        match &error {
            DbErr::ConnectionAcquire(_) | DbErr::Conn(_) => Self::unavailable(error),
            DbErr::Exec(RuntimeErr::SqlxError(cause)) | DbErr::Query(RuntimeErr::SqlxError(cause))
                if is_passing(cause) =>
            {
                Self::unavailable(error)
            }
            _ => Self::internal(error),
        }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        if is_passing(&error) { Self::unavailable(error) } else { Self::internal(error) }
    }
}

/// Whether the same statement may well work in a moment.
fn is_passing(error: &sqlx::Error) -> bool {
    // A broken connection, a deadlock, a lack of resources, a shutdown, a standby, and a write that was silent too long.
    const STATES: [&str; 6] = ["08", "40", "53", "57", "25006", "25P03"];
    match error {
        sqlx::Error::Io(_) | sqlx::Error::Tls(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed => true,
        sqlx::Error::Database(error) => {
            error.code().is_some_and(|code| STATES.iter().any(|state| code.starts_with(state)))
        }
        _ => false,
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        of_the_disk(&error).unwrap_or_else(|| Self::internal(error))
    }
}

/// A disk that takes no writes, if that is among the causes. It passes once someone makes room.
fn of_the_disk(error: &(dyn std::error::Error + 'static)) -> Option<Error> {
    let mut causes = iter::successors(Some(error), |&error| error.source());
    causes.find_map(|cause| match cause.downcast_ref::<io::Error>()?.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Some(Error::unavailable("the disk is full")),
        io::ErrorKind::ReadOnlyFilesystem => Some(Error::unavailable("the disk is read-only")),
        _ => None,
    })
}

impl From<object_store::Error> for Error {
    fn from(error: object_store::Error) -> Self {
        match error {
            object_store::Error::Generic { store: "S3", source } => {
                tracing::warn!(error = %source, "the bucket failed");
                Self::unavailable("the bucket with the files cannot be reached")
            }
            _ => of_the_disk(&error).unwrap_or_else(|| Self::internal(error)),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseBusy, DiskFull, ReadOnly};
        match error.sqlite_error_code() {
            Some(DatabaseBusy | DiskFull | ReadOnly) => Self::unavailable(error),
            _ => Self::internal(error),
        }
    }
}

macro_rules! internal_from {
    ($($source:ty),+) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::internal(error)
            }
        }
    )+};
}

internal_from!(serde_json::Error, tokio::task::JoinError);
