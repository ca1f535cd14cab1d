//! Reading, from either database.

use std::{fmt::Display, sync::Arc};

use futures_util::future::BoxFuture;
use holdco_entities::{Cell, Cells, CompanyId, FromRow, Owned, Timestamp};
use parking_lot::Mutex;
use sea_orm::{
    AccessMode, ColumnTrait, ConnectionTrait, DatabaseTransaction, DbBackend, EntityTrait, IsolationLevel, Iterable,
    ModelTrait, PrimaryKeyToColumn, QueryFilter, QuerySelect, QueryTrait, Select, Statement, TransactionTrait, Value,
    sea_query::Expr,
};

use super::{
    Cluster, Vault,
    postgres::{self, Pools, Postgres},
    sqlite,
};
use crate::{
    clock::Clock,
    error::{Error, ErrorKind, Result},
    settings::Settings,
};

const ROWS_PER_FETCH: usize = 100;

/// A model that is found by its id within a company.
pub trait Record:
    Owned<Id: Into<Value> + Copy + Display + Send> + FromRow + ModelTrait<Entity: EntityTrait<Model = Self>>
{
    fn id_column() -> <Self::Entity as EntityTrait>::Column {
        let key = <Self::Entity as EntityTrait>::PrimaryKey::iter().next();
        key.expect("every entity has a primary key").into_column()
    }
}

impl<M> Record for M where
    M: Owned<Id: Into<Value> + Copy + Display + Send> + FromRow + ModelTrait<Entity: EntityTrait<Model = M>>
{
}

/// What operations need besides rows.
pub(super) struct Shared {
    pub settings: Settings,
    pub clock: Clock,
    pub vault: Vault,
    pub cluster: Arc<Cluster>,
}

/// Something to read from: the committed data, or a write's own transaction.
pub struct Db {
    link: Link,
    shared: Arc<Shared>,
}

enum Link {
    Sqlite(sqlite::Readers),
    SqliteTransaction(Arc<Mutex<rusqlite::Connection>>),
    Postgres(Arc<Postgres>),
    PostgresTransaction(DatabaseTransaction, Arc<Pools>),
}

impl Db {
    pub fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    pub fn vault(&self) -> &Vault {
        &self.shared.vault
    }

    pub fn cluster(&self) -> &Arc<Cluster> {
        &self.shared.cluster
    }

    pub fn clock(&self) -> &Clock {
        &self.shared.clock
    }

    pub fn now(&self) -> Timestamp {
        self.shared.clock.now()
    }

    pub async fn all<E: EntityTrait<Model: FromRow>>(&self, query: Select<E>) -> Result<Vec<E::Model>> {
        self.rows(query).await
    }

    pub async fn one<E: EntityTrait<Model: FromRow>>(&self, query: Select<E>) -> Result<Option<E::Model>> {
        Ok(self.rows(query.limit(1)).await?.pop())
    }

    /// Decodes the columns that `query` selects, in order.
    pub async fn rows<T: FromRow>(&self, query: Select<impl EntityTrait>) -> Result<Vec<T>> {
        self.query(query.build(self.backend())).await
    }

    /// The values of one column.
    pub async fn column<T: Cell + Send, E: EntityTrait>(&self, query: Select<E>, column: E::Column) -> Result<Vec<T>> {
        let rows: Vec<(T,)> = self.rows(query.select_only().column(column)).await?;
        Ok(rows.into_iter().map(|(value,)| value).collect())
    }

    pub async fn count(&self, query: Select<impl EntityTrait>) -> Result<i64> {
        let counts: Vec<(i64,)> = self.rows(query.select_only().expr(Expr::cust("COUNT(*)"))).await?;
        Ok(counts.first().map_or(0, |(count,)| *count))
    }

    pub async fn exists(&self, query: Select<impl EntityTrait>) -> Result<bool> {
        let found: Vec<(bool,)> = self.rows(query.select_only().expr(Expr::cust("TRUE")).limit(1)).await?;
        Ok(!found.is_empty())
    }

    /// A record of any company. The caller checks whose it is.
    pub async fn find<M: Record>(&self, id: M::Id) -> Result<Option<M>> {
        Ok(self.all(M::Entity::find().filter(M::id_column().eq(id))).await?.pop())
    }

    /// A record of this company. Another company's is as missing as one that never was.
    pub async fn get<M: Record>(&self, company: CompanyId, id: M::Id) -> Result<M> {
        let found = self.find::<M>(id).await?.filter(|record| record.company_id() == company);
        found.ok_or_else(|| Error::not_found(M::NOUN, id))
    }

    /// Those of `ids` that are records of this company, in no order.
    pub async fn get_many<M: Record>(&self, company: CompanyId, ids: Vec<M::Id>) -> Result<Vec<M>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        // The company is checked here, because in the query it could lure the planner away from the primary key.
        let mut records = self.all(M::Entity::find().filter(M::id_column().is_in(ids))).await?;
        records.retain(|record| record.company_id() == company);
        Ok(records)
    }

    /// Like `get_many`, for records that are too wide to be read whole.
    pub async fn columns_of_many<M: Record, T: FromRow>(
        &self,
        company: CompanyId,
        ids: Vec<M::Id>,
        columns: &[<M::Entity as EntityTrait>::Column],
    ) -> Result<Vec<T>> {
        let records = M::Entity::find().filter(M::id_column().is_in(ids)).select_only();
        let statement = records.columns(columns.iter().copied()).expr(Expr::col("company_id")).build(self.backend());
        let (mut rows, owner_at) = (Vec::new(), columns.len());
        let mut keep_own = |cells: &Cells| {
            if cells.read::<CompanyId>(&mut { owner_at })? == company {
                rows.push(T::from_row(cells)?);
            }
            Ok(())
        };
        self.fetch(statement, &mut keep_own).await?;
        Ok(rows)
    }

    /// The data as it is now, for reads that must agree with each other. Writes go on meanwhile.
    pub async fn frozen(&self) -> Result<Self> {
        let link = match &self.link {
            Link::Sqlite(readers) => Link::SqliteTransaction(Arc::new(Mutex::new(readers.begin()?))),
            Link::Postgres(postgres) => {
                let (pools, isolation) = (postgres.pools(), Some(IsolationLevel::RepeatableRead));
                let begun = pools.unless_lost(pools.readers.begin_with_config(isolation, Some(AccessMode::ReadOnly)));
                Link::PostgresTransaction(begun.await?, pools.clone())
            }
            Link::SqliteTransaction(_) | Link::PostgresTransaction(..) => {
                return Err(Error::internal("a transaction is frozen already"));
            }
        };
        Ok(Self { link, shared: self.shared.clone() })
    }

    /// Visits the rows of a result of any size, inside a transaction. Results of one shape share a `cursor` name.
    pub(super) async fn for_each(
        &self,
        cursor: &str,
        statement: Statement,
        visit: &mut dyn FnMut(&Cells) -> Result<()>,
    ) -> Result<()> {
        let (transaction, pools) = match &self.link {
            Link::SqliteTransaction(connection) => return sqlite::for_each(&connection.lock(), &statement, visit),
            Link::PostgresTransaction(transaction, pools) => (transaction, pools),
            Link::Sqlite(_) | Link::Postgres(_) => return Err(Error::internal("a cursor outside a transaction")),
        };
        let sql = format!("DECLARE rows_of_{cursor} NO SCROLL CURSOR FOR {}", statement.sql);
        self.execute(Statement { sql, ..statement }).await?;
        let fetch =
            Statement::from_string(DbBackend::Postgres, format!("FETCH {ROWS_PER_FETCH} FROM rows_of_{cursor}"));
        loop {
            let rows = pools.unless_lost(transaction.query_all_raw(fetch.clone())).await?;
            rows.iter().try_for_each(|row| visit(&Cells::Postgres(row)))?;
            if rows.len() < ROWS_PER_FETCH {
                return self.execute_sql(&format!("CLOSE rows_of_{cursor}")).await;
            }
        }
    }

    pub(super) fn backend(&self) -> DbBackend {
        match self.link {
            Link::Sqlite(_) | Link::SqliteTransaction(_) => DbBackend::Sqlite,
            Link::Postgres(_) | Link::PostgresTransaction(..) => DbBackend::Postgres,
        }
    }

    pub(super) async fn query<T: FromRow>(&self, statement: Statement) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.fetch(statement, &mut |cells| Ok(T::from_row(cells).map(|row| rows.push(row))?)).await?;
        Ok(rows)
    }

    /// Boxed and not generic, so that both drivers are compiled once and not into each of a thousand callers.
    fn fetch<'a>(
        &'a self,
        statement: Statement,
        visit: &'a mut (dyn FnMut(&Cells) -> Result<()> + Send),
    ) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let rows = match &self.link {
                Link::Sqlite(readers) => return readers.for_each(&statement, visit),
                Link::SqliteTransaction(connection) => return sqlite::for_each(&connection.lock(), &statement, visit),
                Link::Postgres(postgres) => {
                    let pools = postgres.pools();
                    pools.unless_lost(pools.readers.query_all_raw(statement)).await?
                }
                Link::PostgresTransaction(transaction, pools) => {
                    pools.unless_lost(transaction.query_all_raw(statement)).await?
                }
            };
            rows.iter().try_for_each(|row| visit(&Cells::Postgres(row)))
        })
    }

    /// Returns how many rows changed.
    pub(super) fn execute(&self, statement: Statement) -> BoxFuture<'_, Result<u64>> {
        Box::pin(async move {
            match &self.link {
                Link::SqliteTransaction(connection) => sqlite::execute(&connection.lock(), &statement),
                Link::PostgresTransaction(transaction, pools) => {
                    Ok(pools.unless_lost(transaction.execute_raw(statement)).await?.rows_affected())
                }
                Link::Sqlite(_) | Link::Postgres(_) => Err(Error::internal("a write outside a transaction")),
            }
        })
    }

    pub(super) async fn execute_sql(&self, sql: &str) -> Result<()> {
        self.execute(Statement::from_string(self.backend(), sql)).await.map(drop)
    }

    pub(super) async fn execute_script(&self, script: &str) -> Result<()> {
        match &self.link {
            Link::SqliteTransaction(connection) => Ok(connection.lock().execute_batch(script)?),
            Link::PostgresTransaction(transaction, pools) => {
                pools.unless_lost(transaction.execute_unprepared(script)).await.map(drop)
            }
            Link::Sqlite(_) | Link::Postgres(_) => Err(Error::internal("a write outside a transaction")),
        }
    }

    /// Commits if `work` went well, and rolls back if it or the commit did not.
    pub(super) async fn finish<T>(self, work: Result<T>) -> Result<T> {
        match self.link {
            Link::SqliteTransaction(connection) => {
                let connection = connection.lock();
                let committed = work.and_then(|value| Ok(connection.execute_batch("COMMIT").map(|()| value)?));
                if !connection.is_autocommit() {
                    connection.execute_batch("ROLLBACK")?;
                }
                committed
            }
            Link::PostgresTransaction(transaction, pools) if work.is_ok() => {
                match pools.unless_lost(transaction.commit()).await {
                    Err(error) if error.kind == ErrorKind::Unavailable => Err(Error::outcome_unknown()),
                    committed => committed.and(work),
                }
            }
            Link::PostgresTransaction(transaction, pools) => pools.unless_lost(transaction.rollback()).await.and(work),
            Link::Sqlite(_) | Link::Postgres(_) => work,
        }
    }
}

/// Where one writer gets its transactions.
pub(super) struct TransactionSource {
    connection: WritableConnection,
    shared: Arc<Shared>,
}

enum WritableConnection {
    Sqlite(Arc<Mutex<rusqlite::Connection>>),
    Postgres(Arc<Postgres>),
}

impl TransactionSource {
    pub fn cluster(&self) -> &Cluster {
        &self.shared.cluster
    }

    pub async fn begin(&self) -> Result<Db> {
        let link = match &self.connection {
            WritableConnection::Sqlite(connection) => {
                connection.lock().execute_batch("BEGIN IMMEDIATE")?;
                Link::SqliteTransaction(connection.clone())
            }
            WritableConnection::Postgres(postgres) => {
                let pools = postgres.pools();
                let transaction = pools.unless_lost(pools.writers.begin()).await?;
                Link::PostgresTransaction(transaction, pools)
            }
        };
        Ok(Db { link, shared: self.shared.clone() })
    }
}

/// Opens the readers, and one source for each writer that the database can serve at a time.
pub(super) fn connect(shared: Arc<Shared>, postgres: Option<Arc<Postgres>>) -> Result<(Db, Vec<TransactionSource>)> {
    let (link, writers) = match postgres {
        None => {
            let path = shared.settings.data_dir.database();
            let writer = WritableConnection::Sqlite(Arc::new(Mutex::new(sqlite::open_writer(&path)?)));
            (Link::Sqlite(sqlite::Readers::new(path)), vec![writer])
        }
        Some(database) => {
            let writers = (0..postgres::WRITERS).map(|_| WritableConnection::Postgres(database.clone())).collect();
            (Link::Postgres(database), writers)
        }
    };
    let sources = writers.into_iter().map(|connection| TransactionSource { connection, shared: shared.clone() });
    let sources = sources.collect();
    Ok((Db { link, shared }, sources))
}
