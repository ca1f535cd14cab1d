//! Puts a backup in the place of a stopped server's data, and keeps what was there.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use holdco_entities::Timestamp;

use super::{
    Vault,
    backups::{self, ATTACHMENTS, Backup, DATABASE, RUN_LOGS, copy_file, copy_tree},
};
use crate::settings::Settings;

#[derive(clap::Args)]
#[group(skip)]
pub struct Restore {
    /// A backup's folder or name [default: the newest]
    pub backup: Option<PathBuf>,
    /// The master.key of the server that made the backup, if the data folder does not have it
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// Restore although the master key is lost, and with it every secret and hidden setting
    #[arg(long, conflicts_with = "key")]
    pub without_key: bool,
}

/// Returns the backup, and the folder that now holds what it replaced.
pub fn restore(settings: &Settings, options: Restore, now: Timestamp) -> Result<(Backup, PathBuf)> {
    ensure!(
        settings.database_url.is_none(),
        "the data is in PostgreSQL, so restore it with pg_restore (see docs/backups.md)"
    );
    let data = &settings.data_dir;
    let _claim = data.claim().context("stop the server first")?;
    let newest = || backups::list(&settings.backup_dir).into_iter().next().map(|backup| backup.name.into());
    let named =
        options.backup.or_else(newest).with_context(|| format!("{} has no backup", settings.backup_dir.display()))?;
    let path = if named.is_dir() { named } else { settings.backup_dir.join(named) };
    let backup = backups::verify(&path)?;
    let vault = options.key.as_deref().map_or_else(|| Vault::existing(settings), Vault::read);
    ensure!(
        options.without_key || vault.is_ok_and(|vault| vault.fingerprint() == backup.key_fingerprint),
        "{} is not the key that opens this backup's secrets; name that with --key, or pass --without-key",
        options.key.as_ref().map_or_else(|| settings.master_key_source(), |key| key.display().to_string())
    );

    // Everything is copied before anything is moved, so a full disk leaves the data as it was.
    let staged = tempfile::tempdir_in(data.private(""))?;
    copy_file(&path.join(DATABASE), &staged.path().join(DATABASE))?;
    for folder in [ATTACHMENTS, RUN_LOGS] {
        copy_tree(&path.join(folder), &staged.path().join(folder), copy_file)?;
    }
    let mut names = vec!["holdco.db-wal", "holdco.db-shm", DATABASE, ATTACHMENTS, RUN_LOGS];
    if let Some(key) = &options.key {
        crate::data_dir::write_private(&staged.path().join("master.key"), &fs::read(key)?)?;
        names.push("master.key");
    }
    let aside = data.private(&format!("replaced-{}", now.to_string().replace(':', "-")));
    fs::create_dir(&aside)?;
    move_all(&names, &data.private(""), &aside)?;
    move_all(&names, staged.path(), &data.private(""))?;
    Ok((backup, aside))
}

fn move_all(names: &[&str], from: &Path, to: &Path) -> Result<()> {
    for name in names.iter().filter(|name| from.join(name).exists()) {
        fs::rename(from.join(name), to.join(name))
            .with_context(|| format!("cannot move {name} to {}", to.display()))?;
    }
    Ok(File::open(to)?.sync_all()?)
}
