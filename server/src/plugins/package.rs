//! A plugin's files. They are stored as one tar, which each server unpacks for itself.

use std::{
    io,
    path::{Path, PathBuf},
};

use holdco_adapters::Job;
use holdco_entities::{CompanyId, plugin::Model as Plugin};
use tokio::{fs, task::spawn_blocking};

use crate::{
    app::App,
    data_dir::remove_folder,
    domain::plugins::manifest::is_inner_path,
    error::{Error, Result},
};

const HOME: &str = "home";
const MOST_UI_BYTES: u64 = 16 << 20;

/// A file of the plugin's UI folder.
pub async fn ui_file(app: &App, plugin: &Plugin, path: &str) -> Result<Vec<u8>> {
    let missing = || Error::not_found("file", path);
    let folder = plugin.release.manifest.entrypoints.ui.as_ref().filter(|_| is_inner_path(path)).ok_or_else(missing)?;
    let files = unpacked(app, plugin).await?;
    let folder = fs::canonicalize(files.join(&plugin.release.root).join(folder)).await.map_err(|_| missing())?;
    let file = fs::canonicalize(folder.join(path)).await.ok();
    let file = file.filter(|file| file.starts_with(&folder) && file.starts_with(&files) && file.is_file());
    let file = file.ok_or_else(missing)?;
    if fs::metadata(&file).await?.len() > MOST_UI_BYTES {
        return Err(Error::too_large("A file of a plugin's UI", MOST_UI_BYTES as usize));
    }
    Ok(fs::read(file).await?)
}

/// The worker reads its package, and writes only to a home of its own.
pub(super) async fn worker_job(app: &App, plugin: &Plugin) -> Result<Job> {
    let files = unpacked(app, plugin).await?;
    let (own, package) = (files.with_file_name(""), files.join(&plugin.release.root));
    remove_all_but(&own, vec![HOME.to_owned(), plugin.release.archive.to_string()]).await?;
    let home = own.join(HOME);
    fs::create_dir_all(&home).await?;
    // The first SDK does not start if its path has a link in it.
    let worker = fs::canonicalize(package.join(&plugin.release.manifest.entrypoints.worker)).await?;
    let mut job = match is_javascript(&worker) {
        true => Job::new("node", [text(&worker)], package),
        false => Job::new(text(&worker), Vec::<String>::new(), package),
    };
    give_home(&mut job, &home);
    job.env.insert("PAPERCLIP_PLUGIN_ID".into(), plugin.id.to_string());
    job.env.insert("NODE_ENV".into(), "production".into());
    job.confinement.readable.push(files);
    Ok(job)
}

pub(super) fn give_home(job: &mut Job, home: &Path) {
    job.env.retain(|name, _| !name.starts_with("XDG_"));
    job.env.extend(["HOME", "TMPDIR"].map(|name| (name.to_owned(), text(home))));
    job.confinement.writable.push(home.to_owned());
}

pub(super) fn is_javascript(file: &Path) -> bool {
    file.extension().is_some_and(|extension| ["js", "mjs", "cjs"].iter().any(|known| extension == *known))
}

pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub(super) async fn remove_all_but(folder: &Path, kept: Vec<String>) -> Result<()> {
    let mut entries = match fs::read_dir(folder).await {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        entries => entries?,
    };
    while let Some(entry) = entries.next_entry().await? {
        if !kept.iter().any(|name| entry.file_name() == name.as_str()) && entry.path().is_dir() {
            remove_folder(entry.path()).await?;
        }
    }
    Ok(())
}

/// The real path of the release's files on this machine.
async fn unpacked(app: &App, plugin: &Plugin) -> Result<PathBuf> {
    let data_dir = &app.settings().data_dir;
    let (own, archive) = (data_dir.plugins().join(plugin.id.to_string()), plugin.release.archive);
    let files = own.join(archive.to_string());
    if !files.is_dir() {
        let mut spool = app.store.files.copy_to(CompanyId::INSTANCE, archive, data_dir.spool()?).await?;
        tokio::try_join!(fs::create_dir_all(data_dir.scratch()), fs::create_dir_all(&own))?;
        let (draft, target) = (tempfile::tempdir_in(data_dir.scratch())?, files.clone());
        let unpack = move || {
            io::Seek::rewind(&mut spool)?;
            tar::Archive::new(io::BufReader::new(spool)).unpack(draft.path())?;
            // Another request may have been quicker.
            std::fs::rename(draft.path(), &target).or_else(|error| if target.is_dir() { Ok(()) } else { Err(error) })
        };
        spawn_blocking(unpack).await??;
    }
    Ok(fs::canonicalize(files).await?)
}
