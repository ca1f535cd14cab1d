//! The connections to PostgreSQL. When the database is lost they are given up together, so that nothing waits for it.

use std::{sync::Arc, time::Duration};

use parking_lot::RwLock;
use sea_orm::{
    DatabaseConnection,
    sqlx::{
        self, AssertSqlSafe, ConnectOptions, PgPool,
        postgres::{PgConnectOptions, PgListener, PgPoolOptions},
    },
};
use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};

const READERS: u32 = 8;
pub(super) const WRITERS: u32 = 4;
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(10);
/// After five runs of a statement, PostgreSQL may keep a plan that is made for average values. Companies differ so much
/// in size that such a plan can take hundreds of times as long.
const PLAN_EACH_TIME: &str = "SET plan_cache_mode = force_custom_plan";

pub(super) struct Postgres {
    options: PgConnectOptions,
    /// How long a write may say nothing before the database ends it. That frees the locks of a server that was cut off.
    longest_silence: Duration,
    pools: RwLock<Arc<Pools>>,
}

/// The connections between one loss of the database and the next.
pub(super) struct Pools {
    pub readers: DatabaseConnection,
    pub writers: DatabaseConnection,
    lost: CancellationToken,
}

impl Postgres {
    pub fn new(url: &str, longest_silence: Duration) -> Result<Self> {
        // The message for a malformed URL may repeat the URL, password and all.
        let hidden = |error: sqlx::Error| Error::internal(error.to_string().replace(url, "database_url"));
        let options = url.parse::<PgConnectOptions>().map_err(hidden)?.disable_statement_logging();
        Ok(Self { pools: RwLock::new(Pools::new(&options, longest_silence)), options, longest_silence })
    }

    pub fn pools(&self) -> Arc<Pools> {
        self.pools.read().clone()
    }

    /// A connection of its own, which `pg_stat_activity` shows under `name`.
    pub async fn listener(&self, name: &str) -> Result<PgListener> {
        let pool = PgPoolOptions::new().max_connections(1).max_lifetime(None).idle_timeout(None);
        // The driver waits up to a fifth of this between tries that are refused.
        let pool =
            pool.acquire_timeout(ACQUIRE_TIMEOUT / 2).connect_lazy_with(self.options.clone().application_name(name));
        let mut listener = PgListener::connect_with(&pool).await?;
        listener.eager_reconnect(false);
        Ok(listener)
    }

    pub fn is_lost(&self) -> bool {
        self.pools.read().lost.is_cancelled()
    }

    /// Fails every statement that is under way, and each new one until [`Postgres::regain`].
    pub fn lose(&self) {
        self.pools.read().lost.cancel();
    }

    /// The old connections may be broken, or wait for an answer that never comes, so none is used again.
    pub fn regain(&self) {
        *self.pools.write() = Pools::new(&self.options, self.longest_silence);
    }
}

impl Pools {
    fn new(options: &PgConnectOptions, longest_silence: Duration) -> Arc<Self> {
        let pool = |size: u32, set_up: String| {
            let pool = PgPoolOptions::new().max_connections(size).acquire_timeout(ACQUIRE_TIMEOUT);
            let pool = pool.test_before_acquire(false).after_connect(move |connection, _| {
                let statements = sqlx::raw_sql(AssertSqlSafe(set_up.clone()));
                Box::pin(async move { statements.execute(connection).await.map(drop) })
            });
            pool.connect_lazy_with(options.clone()).into()
        };
        let silence = format!("SET idle_in_transaction_session_timeout = {}", longest_silence.as_millis());
        Arc::new(Self {
            readers: pool(READERS, PLAN_EACH_TIME.to_owned()),
            writers: pool(WRITERS, format!("{PLAN_EACH_TIME}; {silence}")),
            lost: CancellationToken::new(),
        })
    }

    /// For the statements that only PostgreSQL ever gets. They keep no company's records, so they need no write path.
    pub fn direct(&self) -> &PgPool {
        self.readers.get_postgres_connection_pool()
    }

    pub async fn unless_lost<T, E: Into<Error>>(&self, work: impl Future<Output = Result<T, E>>) -> Result<T> {
        tokio::select! {
            biased;
            () = self.lost.cancelled() => Err(Error::unavailable("the database cannot be reached")),
            outcome = work => outcome.map_err(Into::into),
        }
    }
}
