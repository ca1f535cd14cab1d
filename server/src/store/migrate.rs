//! Brings the database up to this version's schema, in one transaction.

use std::fs;

use anyhow::{Context, bail};
use holdco_entities::CompanyId;
use holdco_migration::STEPS;
use sea_orm::{DbBackend, Statement};

use super::{Db, activity, db::TransactionSource, sqlite, statistics};
use crate::data_dir::DataDir;

pub(super) async fn run(source: &TransactionSource, data_dir: &DataDir) -> anyhow::Result<()> {
    let db = source.begin().await.context("cannot open the database")?;
    let version = pending_from(&db, data_dir).await?;
    let applied = apply(&db, version).await;
    db.finish(applied).await.context("cannot migrate the database")
}

/// The database's version, once a copy has been kept of any data that is about to be migrated.
async fn pending_from(db: &Db, data_dir: &DataDir) -> anyhow::Result<usize> {
    if db.backend() == DbBackend::Postgres {
        db.execute_sql("SELECT pg_advisory_xact_lock(hashtext('holdco migrations'))").await?;
    }
    db.execute_sql("CREATE TABLE IF NOT EXISTS schema_versions (version bigint NOT NULL PRIMARY KEY)").await?;
    let versions: Vec<(i64,)> =
        db.query(Statement::from_string(db.backend(), "SELECT version FROM schema_versions")).await?;
    let version = versions.len();
    if version > STEPS.len() {
        bail!("the database has schema version {version}, from a newer Holdco; this one knows {}", STEPS.len());
    }
    if db.backend() == DbBackend::Sqlite && (1..STEPS.len()).contains(&version) {
        let copy = data_dir.backups().join(format!("schema-{version}-{}.db", db.now().millis()));
        fs::create_dir_all(data_dir.backups())?;
        sqlite::copy(&data_dir.database(), &copy).with_context(|| format!("cannot write {}", copy.display()))?;
    }
    Ok(version)
}

async fn apply(db: &Db, from_version: usize) -> crate::error::Result<()> {
    for (version, step) in (1..).zip(STEPS).skip(from_version) {
        db.execute_script(if db.backend() == DbBackend::Sqlite { step.sqlite } else { step.postgres }).await?;
        db.execute_sql(&format!("INSERT INTO schema_versions VALUES ({version})")).await?;
    }
    if db.backend() == DbBackend::Sqlite && from_version < STEPS.len() {
        statistics::write(db).await?;
    }
    if from_version == 0 {
        activity::start_log(db, CompanyId::INSTANCE).await?;
    }
    Ok(())
}
