//! Runs sea-orm's statements on SQLite, on the calling thread.
//!
//! An indexed statement takes microseconds, which is less than handing it to another thread and back would.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use holdco_entities::{Cells, FromRow};
use parking_lot::Mutex;
use rusqlite::{CachedStatement, Connection, StatementStatus, config::DbConfig};
use sea_orm::{Statement, Value};

use crate::error::{Error, Result};

const CACHED_STATEMENTS: usize = 192;

/// Read-only connections. There are never more than the threads that read at one time.
pub struct Readers {
    path: PathBuf,
    idle: Mutex<Vec<Connection>>,
}

impl Readers {
    pub fn new(path: PathBuf) -> Self {
        Self { path, idle: Mutex::default() }
    }

    pub fn for_each(&self, statement: &Statement, visit: &mut dyn FnMut(&Cells) -> Result<()>) -> Result<()> {
        let idle = self.idle.lock().pop();
        let connection = idle.map_or_else(|| open(&self.path, "PRAGMA query_only = ON"), Ok)?;
        let outcome = for_each(&connection, statement, visit);
        self.idle.lock().push(connection);
        outcome
    }

    /// A connection of its own, which sees the data as it is at its first read.
    pub fn begin(&self) -> Result<Connection> {
        open(&self.path, "PRAGMA query_only = ON; BEGIN")
    }
}

pub fn open_writer(path: &Path) -> Result<Connection> {
    open(
        path,
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
         PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 33554432",
    )
}

fn open(path: &Path, pragmas: &str) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(5))?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    // Without this, SQLite plans a cached statement again whenever a bound value, such as a limit, is set.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.execute_batch("PRAGMA temp_store = MEMORY")?;
    connection.execute_batch(pragmas)?;
    Ok(connection)
}

pub fn query<T: FromRow>(connection: &Connection, statement: &Statement) -> Result<Vec<T>> {
    let mut decoded = Vec::new();
    for_each(connection, statement, &mut |cells| Ok(T::from_row(cells).map(|row| decoded.push(row))?))?;
    Ok(decoded)
}

pub fn for_each(
    connection: &Connection,
    statement: &Statement,
    visit: &mut dyn FnMut(&Cells) -> Result<()>,
) -> Result<()> {
    let mut prepared = prepare(connection, statement)?;
    let mut rows = prepared.raw_query();
    while let Some(row) = rows.next()? {
        visit(&Cells::Sqlite(row))?;
    }
    drop(rows);
    trace(&prepared, statement);
    Ok(())
}

pub fn execute(connection: &Connection, statement: &Statement) -> Result<u64> {
    let mut prepared = prepare(connection, statement)?;
    let changed = prepared.raw_execute()?;
    trace(&prepared, statement);
    Ok(changed as u64)
}

/// Steps of SQLite's virtual machine measure a statement's work the same on any hardware. Values are not logged.
fn trace(prepared: &CachedStatement, statement: &Statement) {
    tracing::trace!(sql = statement.sql, steps = prepared.reset_status(StatementStatus::VmStep), "statement");
}

fn prepare<'c>(connection: &'c Connection, statement: &Statement) -> Result<CachedStatement<'c>> {
    let mut prepared = connection.prepare_cached(&statement.sql)?;
    for (position, value) in (1usize..).zip(statement.values.iter().flat_map(|values| &values.0)) {
        match value {
            Value::Bool(value) => prepared.raw_bind_parameter(position, value),
            Value::Int(value) => prepared.raw_bind_parameter(position, value),
            Value::BigInt(value) => prepared.raw_bind_parameter(position, value),
            Value::BigUnsigned(value) => prepared.raw_bind_parameter(position, value.map(u64::cast_signed)),
            Value::String(value) => prepared.raw_bind_parameter(position, value),
            Value::Bytes(value) => prepared.raw_bind_parameter(position, value),
            Value::Uuid(value) => prepared.raw_bind_parameter(position, value),
            other => return Err(Error::internal(format!("the schema has no column type for {other:?}"))),
        }?;
    }
    Ok(prepared)
}

/// Writes a consistent copy of what is committed.
pub fn copy(database: &Path, to: &Path) -> Result<()> {
    Connection::open(database)?.execute("VACUUM INTO ?", [to.to_string_lossy()])?;
    Ok(())
}
