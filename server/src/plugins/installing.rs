//! Fetches a plugin from a folder or from npm, reads its manifest, and stores its files.
//!
//! Nothing of the package runs but its manifest, and that, npm and the copying all run in the sandbox.

use std::{
    fs::{self, File, Permissions},
    io::{self, BufRead, BufReader, BufWriter, Read, Seek},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    time::Duration,
};

use flate2::bufread::MultiGzDecoder;
use futures_util::TryStreamExt;
use holdco_adapters::Job;
use holdco_entities::{AttachmentId, CompanyId, Object, PluginManifest, PluginRelease};
use serde_json::Value;
use tokio::task::spawn_blocking;
use tokio_util::io::ReaderStream;
use walkdir::WalkDir;

use super::package::{give_home, is_javascript, text};
use crate::{
    app::App,
    domain::plugins::manifest::{self, is_inner_path},
    error::{Error, Result},
};

const MOST_BYTES: u64 = 512 << 20;
const MOST_FILES: usize = 100_000;
const MOST_MANIFEST_BYTES: usize = 1 << 20;
const FETCH_PATIENCE: Duration = Duration::from_secs(170);
const MANIFEST_PATIENCE: Duration = Duration::from_secs(20);
const PACKAGE_FILE: &str = "package.json";
const MANIFEST_FILES: [&str; 3] = ["manifest.json", "dist/manifest.js", "manifest.js"];
/// `git` is named as a program that fails, since npm builds a dependency that comes from a repository.
const NPM_INSTALL: [&str; 7] =
    ["install", "--ignore-scripts", "--omit=dev", "--git=false", "--no-audit", "--no-fund", "--no-update-notifier"];
/// The manifest is the last line, whatever the module prints itself.
const PRINT_MANIFEST: &str = "const loaded = await import((await import('node:url')).pathToFileURL(process.argv[1]));
    const manifest = loaded.default?.default ?? loaded.default ?? loaded.manifest;
    process.stdout.write('\\n' + JSON.stringify(manifest), () => process.exit(0));";

pub struct Source {
    /// An npm package's name, or the absolute path of a folder or a tarball.
    pub package_name: String,
    pub version: Option<String>,
    pub is_local_path: bool,
}

/// Where one install works.
struct Site<'a> {
    app: &'a App,
    files: PathBuf,
    home: PathBuf,
}

/// Whoever does not put the release on record discards its archive.
pub async fn fetch(app: &App, source: Source) -> Result<PluginRelease> {
    check(&source)?;
    let data_dir = &app.settings().data_dir;
    // Or the failure of `cp` or npm would be put down to the package.
    if let Some(trouble) = data_dir.disk_trouble() {
        return Err(Error::unavailable(format_args!("the disk is {trouble}")));
    }
    fs::create_dir_all(data_dir.scratch())?;
    let scratch = tempfile::tempdir_in(fs::canonicalize(data_dir.scratch())?)?;
    let site = Site { app, files: scratch.path().join("files"), home: scratch.path().join("home") };
    [&site.files, &site.home].into_iter().try_for_each(fs::create_dir)?;
    let release = site.make_release(source).await;
    spawn_blocking(move || drop(scratch)).await?;
    release
}

fn check(Source { package_name, version, is_local_path }: &Source) -> Result<()> {
    let problem = match (is_local_path, version) {
        (true, Some(_)) => ("version", "is only for a package from npm"),
        (true, _) if !Path::new(package_name).is_absolute() => {
            ("packageName", "must be an absolute path on the server")
        }
        (true, _) if !Path::new(package_name).exists() => ("packageName", "names no folder or file on the server"),
        (false, _) if !is_package_name(package_name) => {
            ("packageName", "must be the name of an npm package. For a folder or a tarball, send isLocalPath: true")
        }
        (false, Some(version)) if !is_version(version) => ("version", "must be a version, a range or a tag"),
        _ => return Ok(()),
    };
    Err(Error::invalid(problem.0, problem.1))
}

/// Anything else npm could take for an option, a URL, a repository or a file.
fn is_package_name(name: &str) -> bool {
    let is_word = |word: &str| manifest::is_key(&word.to_ascii_lowercase());
    let is_archive = [".tgz", ".tar", ".gz"].iter().any(|end| name.to_ascii_lowercase().ends_with(end));
    let scoped = name.strip_prefix('@').and_then(|rest| rest.split_once('/'));
    !is_archive && scoped.map_or_else(|| is_word(name), |(scope, name)| is_word(scope) && is_word(name))
}

fn is_version(version: &str) -> bool {
    is_package_name(version.trim_start_matches(['^', '~', '>', '<', '='])) && !version.contains('/')
}

fn refusal(problem: impl Into<String>) -> Error {
    Error::broken_rule("install_failed", problem)
}

impl Site<'_> {
    async fn make_release(&self, source: Source) -> Result<PluginRelease> {
        let Source { package_name, version, is_local_path } = source;
        let local = if is_local_path { Some(fs::canonicalize(&package_name)?) } else { None };
        let root = match local {
            Some(folder) if folder.is_dir() => self.copy_folder(folder).await.map(|()| String::new())?,
            Some(tarball) => {
                let copy = self.home.join("package.tgz");
                self.copy(vec![tarball.clone()], tarball, &copy).await?;
                let measured = copy.clone();
                spawn_blocking(move || require_small_tarball(&measured)).await??;
                self.add_package(text(&copy)).await?
            }
            None => self.add_package(format!("{package_name}@{}", version.as_deref().unwrap_or("latest"))).await?,
        };
        let files = self.files.clone();
        let left_out = spawn_blocking(move || prune(&files)).await??;
        let package = self.files.join(&root);
        let declared = self.read_manifest(&package).await?;
        let (manifest, mut warnings) = manifest::read(&declared)?;
        prepare_entrypoints(&package, &manifest)?;
        warnings.extend(left_out);

        let (files, spool) = (self.files.clone(), self.app.settings().data_dir.spool()?);
        let tar = tokio::fs::File::from_std(spawn_blocking(move || pack(&files, spool)).await??);
        let (archive, content) = (AttachmentId::generate(), ReaderStream::with_capacity(tar, 1 << 20).err_into());
        let (_, digest) = self.app.store.put_file(CompanyId::INSTANCE, archive, content).await?;
        Ok(PluginRelease { package_name, is_local_path, archive, digest, root, manifest, declared, warnings })
    }

    async fn copy_folder(&self, folder: PathBuf) -> Result<()> {
        if ![PACKAGE_FILE].iter().chain(&MANIFEST_FILES).any(|file| folder.join(file).is_file()) {
            return Err(refusal(format!("{} has no package.json and no manifest.json.", folder.display())));
        }
        let measured = folder.clone();
        spawn_blocking(move || require_small(&measured)).await??;
        let entries = fs::read_dir(&folder)?.flatten().filter(|entry| entry.file_name() != ".git");
        self.copy(entries.map(|entry| entry.path()).collect(), folder, &self.files).await?;
        let had_modules = fs::symlink_metadata(self.files.join("node_modules")).is_ok();
        let dependencies = read_json(&self.files.join(PACKAGE_FILE))?.unwrap_or_default()["dependencies"].take();
        if !had_modules && dependencies.as_object().is_some_and(|all| !all.is_empty()) {
            self.npm(None).await?;
        }
        Ok(())
    }

    /// An agent may have written the source, so the server does not open its files with its own rights.
    async fn copy(&self, entries: Vec<PathBuf>, source: PathBuf, target: &Path) -> Result<()> {
        let paths = entries.iter().map(|entry| text(entry)).chain([text(target)]);
        let mut job = Job::new("cp", ["-RP".to_owned()].into_iter().chain(paths), &self.files);
        // The server's own PATH may hold only what agents are to find.
        job.env.entry("PATH".into()).and_modify(|path| path.push_str(":/usr/bin:/bin"));
        job.confinement.readable.push(source);
        job.confinement.writable.extend([self.files.clone(), self.home.clone()]);
        self.run("The plugin cannot be copied", job, FETCH_PATIENCE).await.map(drop)
    }

    /// Returns the package's folder.
    async fn add_package(&self, wanted: String) -> Result<String> {
        let project = self.files.join(PACKAGE_FILE);
        fs::write(&project, r#"{"private": true}"#)?;
        self.npm(Some(wanted)).await?;
        let dependencies = read_json(&project)?.unwrap_or_default()["dependencies"].take();
        let name = dependencies.as_object().and_then(|all| all.keys().next()).filter(|name| is_inner_path(name));
        name.map(|name| format!("node_modules/{name}")).ok_or_else(|| refusal("npm installed no package."))
    }

    /// With the server's own registry and proxy, which is safe since none of the package runs.
    async fn npm(&self, wanted: Option<String>) -> Result<()> {
        // The package's own would choose the registry, and could send it the variables below.
        fs::remove_file(self.files.join(".npmrc")).ok();
        let folders = [format!("--cache={}", text(&self.home)), format!("--prefix={}", text(&self.files))];
        let saving = ["--save".to_owned(), "--save-prod".to_owned()].into_iter().filter(|_| wanted.is_some());
        let arguments = NPM_INSTALL.map(str::to_owned).into_iter().chain(folders).chain(saving).chain(wanted.clone());
        let mut job = Job::new("npm", arguments, &self.files);
        let is_for_npm = |name: &str| name.starts_with("npm_config_") || name.ends_with("_proxy");
        let variables =
            std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        job.env.extend(variables.filter(|(name, _)| is_for_npm(&name.to_ascii_lowercase())));
        job.env.insert("TMPDIR".into(), text(&self.home));
        job.confinement.writable.extend([self.files.clone(), self.home.clone()]);
        self.run("npm cannot install it", job, FETCH_PATIENCE).await.map(drop)
    }

    async fn read_manifest(&self, package: &Path) -> Result<Object> {
        let described = read_json(&package.join(PACKAGE_FILE))?.unwrap_or_default();
        let named = described["paperclipPlugin"]["manifest"].as_str();
        let candidates = named.map_or(MANIFEST_FILES.to_vec(), |named| vec![named]);
        let file = candidates
            .iter()
            .filter(|file| is_inner_path(file))
            .map(|file| package.join(file))
            .find(|file| file.is_file());
        let missing = || {
            format!(
                "The package has no manifest at {}. If it is built from sources, build it first.",
                candidates.join(" or ")
            )
        };
        let file = file.ok_or_else(|| refusal(missing()))?;
        let manifest = if is_javascript(&file) {
            let mut job = Job::new("node", ["--input-type=module", "--eval", PRINT_MANIFEST, &text(&file)], package);
            give_home(&mut job, &self.home);
            job.confinement.readable.push(self.files.clone());
            let printed = self.run("Node.js cannot read the manifest", job, MANIFEST_PATIENCE).await?;
            serde_json::from_str(printed.lines().last().unwrap_or_default()).ok()
        } else {
            read_json(&file)?
        };
        match manifest {
            Some(Value::Object(manifest)) => Ok(manifest),
            _ => Err(refusal("The manifest must be an object of at most 1 MiB, and a module's default export.")),
        }
    }

    /// Returns what it printed.
    async fn run(&self, failure: &str, job: Job, patience: Duration) -> Result<String> {
        let ran = self.app.machine.supervisor.capture(job, patience, MOST_MANIFEST_BYTES).await;
        let ran = ran.map_err(|error| refusal(format!("{failure}: {error}.")))?;
        let complaint: String = String::from_utf8_lossy(&ran.stderr).trim().chars().take(2000).collect();
        match (ran.timed_out, ran.is_success()) {
            (true, _) => Err(refusal(format!("{failure} within {} s.", patience.as_secs()))),
            (_, false) => Err(refusal(format!("{failure}: {complaint}"))),
            (_, true) => Ok(String::from_utf8_lossy(&ran.stdout).into_owned()),
        }
    }
}

/// `None` if there is no such file. A link is not followed.
fn read_json(file: &Path) -> Result<Option<Value>> {
    let name = file.file_name().unwrap_or_default().display();
    match fs::symlink_metadata(file) {
        Ok(found) if found.is_file() && found.len() <= MOST_MANIFEST_BYTES as u64 => {}
        Ok(_) => return Err(refusal(format!("{name} must be a plain file of at most 1 MiB."))),
        Err(_) => return Ok(None),
    }
    let bytes = fs::read(file)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    match serde_json::from_str::<Object>(&text) {
        _ if is_malformed => Err(refusal(format!("{name} is not UTF-8. Save it as UTF-8."))),
        Ok(fields) => Ok(Some(fields.into())),
        Err(error) => Err(refusal(format!("{name} is not a JSON object: {error}."))),
    }
}

fn require_small(folder: &Path) -> Result<()> {
    let entries =
        WalkDir::new(folder).into_iter().filter_entry(|entry| entry.depth() != 1 || entry.file_name() != ".git");
    require_few_and_small(entries.flatten().map(|entry| entry.metadata().map_or(0, |found| found.len())))
}

/// Goes by the headers, before npm writes anything. What is wrong with one that cannot be read is for npm to say.
fn require_small_tarball(tarball: &Path) -> Result<()> {
    if !fs::symlink_metadata(tarball)?.is_file() {
        return Err(Error::invalid("packageName", "must name a folder or a plain file"));
    }
    let mut file = BufReader::new(File::open(tarball)?);
    let is_gzip = file.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    let stream: Box<dyn Read> = if is_gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut archive = tar::Archive::new(stream);
    // Raw, or a long name would be read into memory whatever its size.
    let entries = archive.entries()?.raw(true).map_while(io::Result::ok);
    require_few_and_small(entries.map(stated_size))
}

/// An extended header stands for the next file if that is too large for a header of its own.
fn stated_size(mut entry: tar::Entry<'_, impl Read>) -> u64 {
    let own = entry.size();
    if own > MOST_MANIFEST_BYTES as u64 {
        return own;
    }
    let Ok(Some(fields)) = entry.pax_extensions() else { return own };
    let sizes = fields.map_while(io::Result::ok).filter(|field| field.key_bytes() == b"size");
    sizes.filter_map(|field| field.value().ok()?.parse::<u64>().ok()).find(|size| *size > MOST_BYTES).unwrap_or(own)
}

fn require_few_and_small(sizes: impl Iterator<Item = u64>) -> Result<()> {
    let mut bytes = 0_u64;
    for (count, size) in sizes.enumerate() {
        bytes = bytes.saturating_add(size);
        if count > MOST_FILES || bytes > MOST_BYTES {
            return Err(refusal(format!("A plugin may have at most {MOST_FILES} files and {} MiB.", MOST_BYTES >> 20)));
        }
    }
    Ok(())
}

/// Removes all but files, folders and the links among them. Returns a warning if there was any such thing.
fn prune(files: &Path) -> Result<Option<String>> {
    require_small(files)?;
    let mut removed = Vec::new();
    for entry in WalkDir::new(files) {
        let entry = entry.map_err(io::Error::from)?;
        let (path, kind) = (entry.path(), entry.file_type());
        let stays_inside = || {
            fs::read_link(path).is_ok_and(|target| target.is_relative())
                && fs::canonicalize(path).is_ok_and(|target| target.starts_with(files))
        };
        if !(kind.is_file() || kind.is_dir() || (kind.is_symlink() && stays_inside())) {
            fs::remove_file(path)?;
            removed.extend(path.strip_prefix(files).map(text));
        }
    }
    let names = removed.iter().take(5).map(String::as_str).collect::<Vec<_>>().join(", ");
    let warning = format!("{} links that leave the package, or special files, were left out: {names}.", removed.len());
    Ok((!removed.is_empty()).then_some(warning))
}

fn prepare_entrypoints(package: &Path, manifest: &PluginManifest) -> Result<()> {
    let ui = manifest.entrypoints.ui.iter().filter(|_| !manifest.ui.slots.is_empty());
    for file in ui.map(|folder| Path::new(folder).join("index.js")).chain([PathBuf::from(&manifest.entrypoints.worker)])
    {
        if !package.join(&file).is_file() {
            return Err(refusal(format!(
                "The package has no {}. If it is built from sources, build it first.",
                file.display()
            )));
        }
    }
    // Archives and checkouts often lose the bit.
    Ok(fs::set_permissions(package.join(&manifest.entrypoints.worker), Permissions::from_mode(0o755))?)
}

/// The same files give the same bytes, and so the same digest.
fn pack(files: &Path, spool: File) -> io::Result<File> {
    let mut tar = tar::Builder::new(BufWriter::new(spool));
    tar.follow_symlinks(false);
    tar.sparse(false);
    tar.mode(tar::HeaderMode::Deterministic);
    for entry in WalkDir::new(files).min_depth(1).sort_by_file_name() {
        let path = entry?.into_path();
        tar.append_path_with_name(&path, path.strip_prefix(files).map_err(io::Error::other)?)?;
    }
    let mut spool = tar.into_inner()?.into_inner()?;
    spool.rewind().map(|()| spool)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It ends after the headers, so a refusal cannot have come from unpacking it.
    fn measure(stated: u64, extended: Option<&str>) -> Result<()> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(file.as_file(), flate2::Compression::fast()));
        tar.append_pax_extensions(extended.map(|size| ("size", size.as_bytes()))).unwrap();
        let mut header = tar::Header::new_ustar();
        header.set_size(stated);
        tar.append_data(&mut header, "package/zeros", io::empty()).unwrap();
        tar.into_inner().unwrap().finish().unwrap();
        require_small_tarball(file.path())
    }

    #[test]
    fn a_tarball_is_refused_by_the_sizes_that_it_states() {
        assert!(measure(MOST_BYTES, None).is_ok() && measure(5, Some("5")).is_ok());
        for refused in [measure(MOST_BYTES + 1, None), measure(0, Some("9000000000"))] {
            assert!(refused.is_err_and(|error| error.message.contains("512 MiB")));
        }
    }

    #[test]
    fn npm_is_given_only_names_and_versions() {
        for name in ["stand-up", "@acme/plugin.notes", "JSONStream"] {
            assert!(is_package_name(name), "{name}");
        }
        for name in ["", "--registry=x", "acme/notes", "git+ssh://h/r", "../notes", "notes.tgz", "a@1", "@acme", "a b"]
        {
            assert!(!is_package_name(name), "{name}");
        }
        assert!(["1.2.3", "^1.2", ">=2", "1.0.0-rc.1", "next"].into_iter().all(is_version));
        assert!(!["", "npm:other", "file:..", "..", "a/b", "@a/b", "x.tgz"].into_iter().any(is_version));
    }
}
