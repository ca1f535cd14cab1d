//! What a server makes sure of before it joins the others.

use std::{fs, time::Duration};

use anyhow::{Context, bail};
use holdco_entities::{MachineId, ServerId};
use sea_orm::sqlx::{self, PgConnection, PgPool};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use super::{Cluster, registry};
use crate::{
    data_dir::{DataDir, write_private},
    settings::Settings,
    store::{Vault, postgres::Postgres},
};

/// Who works in a data folder. The folder's next server reads it, and knows that this one has ended.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Identity {
    pub machine: MachineId,
    pub server: ServerId,
}

impl Identity {
    /// Takes the place of the folder's last server. A copy of a running server's folder is a machine of its own.
    pub(in crate::store) async fn succeed(data_dir: &DataDir, postgres: Option<&Postgres>) -> anyhow::Result<Self> {
        let path = data_dir.identity();
        let mut last = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        if let (Some(postgres), Some(Self { server, .. })) = (postgres, last) {
            let pools = postgres.pools();
            let pool = pools.direct();
            let is_set_up = sqlx::query_scalar::<_, bool>("SELECT to_regclass('servers') IS NOT NULL").fetch_one(pool);
            if is_set_up.await.context("cannot open the database")? {
                match is_running(pool, server).await? {
                    true => last = None,
                    false => registry::retire(pool, server).await?,
                }
            }
        }
        let machine = last.map_or_else(MachineId::generate, |last| last.machine);
        let identity = Self { machine, server: ServerId::generate() };
        write_private(&path, &serde_json::to_vec(&identity)?)?;
        Ok(identity)
    }
}

/// A machine that lost its power leaves its connection open, so only a new sign of life shows that a server runs.
async fn is_running(pool: &PgPool, server: ServerId) -> sqlx::Result<bool> {
    const SEEN: &str = "SELECT seen_at FROM servers WHERE id = $1 AND expires_at > 0 \
        AND EXISTS (SELECT pid FROM pg_stat_activity WHERE application_name = $2)";
    let seen = || sqlx::query_scalar::<_, i64>(SEEN).bind(server.0).bind(registry::connection_name(server));
    let Some(first) = seen().fetch_optional(pool).await? else { return Ok(false) };
    let deadline = Instant::now() + registry::QUIET;
    while Instant::now() < deadline {
        sleep(Duration::from_millis(100)).await;
        match seen().fetch_optional(pool).await? {
            Some(latest) if latest == first => {}
            latest => return Ok(latest.is_some()),
        }
    }
    Ok(false)
}

/// Registers the server, unless it could not read what the others write. Its link must be connected.
pub async fn join(cluster: &Cluster, settings: &Settings, vault: &Vault) -> anyhow::Result<()> {
    let Some(postgres) = &cluster.postgres else { return vault.keep(settings) };
    let pools = postgres.pools();
    let mut transaction = pools.writers.get_postgres_connection_pool().begin().await?;
    sqlx::query("SELECT pg_advisory_xact_lock(hashtext('holdco servers'))").execute(&mut *transaction).await?;
    require_same_key(&mut transaction, settings, vault).await?;
    require_same_storage(&mut transaction, cluster).await?;
    vault.keep(settings)?;
    registry::renew(&mut *transaction, cluster).await?;
    transaction.commit().await.context("cannot register the server")
}

async fn require_same_key(connection: &mut PgConnection, settings: &Settings, vault: &Vault) -> anyhow::Result<()> {
    let known = sqlx::query_scalar::<_, String>("SELECT fingerprint FROM master_keys");
    match known.fetch_optional(&mut *connection).await? {
        Some(known) if known == vault.fingerprint() => return Ok(()),
        Some(_) if !settings.accept_new_master_key => bail!(
            "this server's master key is not the one that the database's secrets are encrypted with. Give every \
            server the first one's private/master.key, as HOLDCO_MASTER_KEY or with --master-key-file. If that key \
            is lost, --accept-new-master-key gives up every secret and hidden setting"
        ),
        Some(_) => {
            if let Some((name, _)) = running(connection).await?.first() {
                bail!("the server `{name}` still encrypts with the old master key. Stop every server first");
            }
        }
        None => {}
    }
    sqlx::query("DELETE FROM master_keys").execute(&mut *connection).await?;
    sqlx::query("INSERT INTO master_keys VALUES ($1)").bind(vault.fingerprint()).execute(connection).await?;
    Ok(())
}

/// The name and storage URL of each server that is connected.
async fn running(connection: &mut PgConnection) -> sqlx::Result<Vec<(String, Option<String>)>> {
    const RUNNING: &str = concat!(
        "SELECT name, storage_url FROM servers WHERE expires_at > ",
        now!(),
        " AND 'holdco ' || id IN (SELECT application_name FROM pg_stat_activity)"
    );
    sqlx::query_as(RUNNING).fetch_all(connection).await
}

async fn require_same_storage(connection: &mut PgConnection, cluster: &Cluster) -> anyhow::Result<()> {
    for (name, storage_url) in running(connection).await? {
        match storage_url {
            Some(url) if Some(&url) == cluster.storage_url.as_ref() => {}
            Some(url) => bail!("the server `{name}` keeps this database's files in {url}; set storage_url to that"),
            None => bail!(
                "the server `{name}` is using this database, and keeps attachments and run output in its own folder. \
                Several servers need one bucket: give each the same storage_url (see docs/several-servers.md)"
            ),
        }
    }
    Ok(())
}
