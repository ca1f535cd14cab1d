//! Backups of a SQLite instance, made while it runs. Everything here blocks.
//!
//! A backup is a folder. It gets its name only once it has been written and checked, so a partial one never counts.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result, bail, ensure};
use holdco_entities::{
    AttachmentId, CompanyId, Timestamp,
    attachment::{self, Column},
};
use parking_lot::Mutex;
use rusqlite::{Connection, OpenFlags};
use sea_orm::{DbBackend, EntityTrait, QueryFilter, QuerySelect, QueryTrait};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;
use walkdir::WalkDir;

use super::{Vault, is_published, sqlite};
use crate::{data_dir::write_private, settings::Settings};

pub(super) const DATABASE: &str = "holdco.db";
pub(super) const ATTACHMENTS: &str = "attachments";
pub(super) const RUN_LOGS: &str = "run-logs";
const MANIFEST: &str = "backup.json";
const PARTIAL: &str = ".partial-";
const INTERVAL: Duration = Duration::from_secs(24 * 3600);

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Backup {
    /// The name of its folder.
    pub name: String,
    pub created_at: Timestamp,
    pub database_bytes: u64,
    pub database_sha256: String,
    /// Tells which master key opens its secrets. The key itself is in no backup.
    pub key_fingerprint: String,
}

/// The good ones, newest first.
pub fn list(folder: &Path) -> Vec<Backup> {
    let folders = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = |entry: fs::DirEntry| read(&entry.path()).ok().filter(|backup| entry.file_name() == *backup.name);
    let mut backups: Vec<_> = folders.filter_map(named).collect();
    backups.sort_by_key(|backup| std::cmp::Reverse(backup.created_at));
    backups
}

/// When the newest good one was made. The manifests are read again only once the folder has changed.
#[derive(Default)]
pub struct Newest(Mutex<Option<(SystemTime, Option<Timestamp>)>>);

impl Newest {
    pub fn created_at(&self, folder: &Path) -> Option<Timestamp> {
        let changed = fs::metadata(folder).ok()?.modified().ok()?;
        let mut known = self.0.lock();
        known.take_if(|(as_of, _)| *as_of != changed);
        known.get_or_insert_with(|| (changed, list(folder).first().map(|backup| backup.created_at))).1
    }

    /// Some file systems keep a folder's time only to the second.
    pub fn forget(&self) {
        *self.0.lock() = None;
    }
}

pub fn is_due(settings: &Settings, now: Timestamp) -> bool {
    let is_wanted = settings.database_url.is_none() && settings.backups_kept > 0;
    is_wanted && list(&settings.backup_dir).first().is_none_or(|newest| newest.created_at + INTERVAL <= now)
}

/// Makes a backup, and then removes those that are no longer kept.
pub fn create(settings: &Settings, now: Timestamp) -> Result<Backup> {
    ensure!(
        settings.database_url.is_none(),
        "the data is in PostgreSQL, so back it up with pg_dump (see docs/backups.md)"
    );
    let (data, folder) = (&settings.data_dir, &settings.backup_dir);
    ensure!(
        data.database().is_file(),
        "there is no database in {}; --data-dir names another folder",
        data.root().display()
    );
    let key_fingerprint = Vault::existing(settings)?.fingerprint();
    let cannot_write = || format!("cannot write a backup to {}", folder.display());
    fs::create_dir_all(folder).with_context(cannot_write)?;
    let mut draft = tempfile::Builder::new();
    let draft = draft.prefix(PARTIAL).permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let draft = draft.tempdir_in(folder).with_context(cannot_write)?;
    let (database, attachments) = (draft.path().join(DATABASE), draft.path().join(ATTACHMENTS));

    // Before and after, so that neither a file that is deleted meanwhile nor one that is added is missed.
    mirror(&data.attachments(), &attachments).with_context(cannot_write)?;
    sqlite::copy(&data.database(), &database).with_context(cannot_write)?;
    mirror(&data.attachments(), &attachments).with_context(cannot_write)?;
    mirror(&data.run_logs(), &draft.path().join(RUN_LOGS)).with_context(cannot_write)?;
    File::open(&database)?.sync_all().with_context(cannot_write)?;

    let backup = Backup {
        name: now.to_string().replace(':', "-"),
        created_at: now,
        database_bytes: database.metadata()?.len(),
        database_sha256: sha256(&database)?,
        key_fingerprint,
    };
    check_contents(draft.path()).context("the new backup is not sound")?;
    write_private(&draft.path().join(MANIFEST), &serde_json::to_vec_pretty(&backup)?).with_context(cannot_write)?;
    fs::rename(draft.path(), folder.join(&backup.name)).with_context(cannot_write)?;
    File::open(folder)?.sync_all()?;
    prune(folder, settings.backups_kept).context("the backup was made, but old ones cannot be removed")?;
    Ok(backup)
}

/// Checks that a backup is as it was written.
pub fn verify(path: &Path) -> Result<Backup> {
    let backup =
        read(path).with_context(|| format!("{} is no backup: it has no readable {MANIFEST}", path.display()))?;
    let is_same = sha256(&path.join(DATABASE))? == backup.database_sha256;
    ensure!(is_same, "the database in {} has changed since it was written", path.display());
    check_contents(path).map(|()| backup)
}

fn read(path: &Path) -> Result<Backup> {
    Ok(serde_json::from_slice(&fs::read(path.join(MANIFEST))?)?)
}

fn check_contents(path: &Path) -> Result<()> {
    let database = Connection::open_with_flags(path.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let verdict: String = database.query_one("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "its database is damaged: {verdict}");
    // A company that is being imported has rows before it has files, and is dropped at the next start.
    let published = attachment::Entity::find().filter(is_published(Column::CompanyId)).select_only();
    let published = published.columns([Column::CompanyId, Column::Id, Column::Sha256]).build(DbBackend::Sqlite);
    for (company, id, expected) in sqlite::query::<(CompanyId, AttachmentId, String)>(&database, &published)? {
        if sha256(&path.join(format!("{ATTACHMENTS}/{company}/{id}")))? != expected {
            bail!("the file of attachment {id} is damaged");
        }
    }
    Ok(())
}

/// Gives `to` each file of `from` that it lacks. On the same disk that takes no space.
fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    copy_tree(from, to, |source, copy| match fs::hard_link(source, copy) {
        Err(error) if !matches!(error.kind(), io::ErrorKind::AlreadyExists | io::ErrorKind::NotFound) => {
            copy_file(source, copy)
        }
        linked => linked,
    })
}

pub(super) fn copy_file(source: &Path, copy: &Path) -> io::Result<()> {
    let mut copy = File::create_new(copy)?;
    io::copy(&mut File::open(source)?, &mut copy)?;
    copy.sync_data()
}

/// Passes over a file that is there already, or has gone meanwhile.
pub(super) fn copy_tree(from: &Path, to: &Path, copy: fn(&Path, &Path) -> io::Result<()>) -> io::Result<()> {
    for entry in WalkDir::new(from) {
        let copied = entry.map_err(io::Error::from).and_then(|entry| {
            let place: PathBuf = to.iter().chain(entry.path().iter().skip(from.iter().count())).collect();
            if entry.file_type().is_dir() { fs::create_dir_all(place) } else { copy(entry.path(), &place) }
        });
        match copied {
            Err(error) if matches!(error.kind(), io::ErrorKind::AlreadyExists | io::ErrorKind::NotFound) => {}
            copied => copied?,
        }
    }
    Ok(())
}

fn prune(folder: &Path, kept: usize) -> Result<()> {
    for backup in list(folder).iter().skip(kept).filter(|_| kept > 0) {
        // It stops counting before any of it is gone.
        fs::remove_file(folder.join(&backup.name).join(MANIFEST))?;
        fs::remove_dir_all(folder.join(&backup.name))?;
    }
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_partial = entry.file_name().to_string_lossy().starts_with(PARTIAL);
        if is_partial && entry.metadata()?.modified()? + INTERVAL < SystemTime::now() {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}

fn sha256(path: &Path) -> Result<String> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (mut reader, mut digest) = (BufReader::with_capacity(1 << 16, file), Sha256::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        let length = bytes.len();
        digest.update(bytes);
        reader.consume(length);
    }
    Ok(hex::encode(digest.finalize()))
}
