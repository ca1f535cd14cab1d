//! What every test is made of. A test is given a company on a server of its own:
//!
//! ```ignore
//! #[apply(on_both_databases)]
//! async fn an_assignment_starts_a_run(acme: Company) {
//!     let ann = acme.puppet("Ann").await;
//!     let issue = acme.assign(&ann).await;
//!     let run = ann.next_run().await;
//!     run.patch(&issue, json!({ "status": "done" })).await;
//!     assert_has(&run.exit(0).await, json!({ "status": "succeeded" }));
//! }
//! ```

pub mod receivers;

mod agent_clis;
mod binary;
mod checks;
mod cli;
mod cli_setup;
mod client;
mod company;
mod daemons;
mod events;
mod nodes;
mod operations;
mod people;
mod postgres;
mod puppet;
mod relay;
mod repository;
mod runner;
mod world;

use std::panic::{AssertUnwindSafe, resume_unwind};

use futures_util::FutureExt;
pub use macro_rules_attribute::apply;
pub use reqwest::Method;
pub use serde_json::{Value, json};

pub use self::{
    agent_clis::*, binary::*, checks::*, cli::*, cli_setup::*, client::*, company::*, daemons::*, nodes::*,
    operations::*, people::*, postgres::OwnPostgres, puppet::*, relay::*, repository::*, runner::*, world::*,
};

/// Turns `async fn name(acme: Company)` into the tests `name::sqlite` and `name::postgres`.
macro_rules! on_both_databases {
    ($(#[$attribute:meta])* async fn $name:ident $parameters:tt $body:block) => {
        $(#[$attribute])*
        async fn $name $parameters $body

        mod $name {
            use crate::harness::{Engine, run_test};

            #[test]
            fn sqlite() {
                run_test(Engine::Sqlite, super::$name);
            }

            #[test]
            fn postgres() {
                run_test(Engine::Postgres, super::$name);
            }
        }
    };
}
pub(crate) use on_both_databases;

/// Turns `async fn name(acme: Company)` into the test `name::postgres`.
macro_rules! on_postgres {
    ($(#[$attribute:meta])* async fn $name:ident $parameters:tt $body:block) => {
        $(#[$attribute])*
        async fn $name $parameters $body

        mod $name {
            #[test]
            fn postgres() {
                crate::harness::run_test(crate::harness::Engine::Postgres, super::$name);
            }
        }
    };
}
pub(crate) use on_postgres;

/// For a costly test whose statements others run on both databases.
macro_rules! on_sqlite {
    ($(#[$attribute:meta])* async fn $name:ident $parameters:tt $body:block) => {
        $(#[$attribute])*
        #[test]
        fn $name() {
            async fn test $parameters $body
            crate::harness::run_test(crate::harness::Engine::Sqlite, test);
        }
    };
}
pub(crate) use on_sqlite;

/// Stops the server, and with it every agent, whether the test passes or not.
pub fn run_test(engine: Engine, test: impl AsyncFnOnce(Company)) {
    run_test_on(engine, None, test);
}

/// With a `database_url`, the test brings its own PostgreSQL.
pub fn run_test_on(engine: Engine, database_url: Option<String>, test: impl AsyncFnOnce(Company)) {
    // Only the first test gets to set this, and the rest share it.
    tracing_subscriber::fmt().with_max_level(tracing::Level::WARN).with_test_writer().try_init().ok();
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap();
    let outcome = runtime.block_on(async {
        let world = World::start_on(engine, database_url).await;
        let outcome = AssertUnwindSafe(async { test(world.company("Acme").await).await }).catch_unwind().await;
        world.stop().await;
        outcome
    });
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
}
