//! Gives package managers caches of their own.
//!
//! The user's would not do: a cache holds code, which the user's next build would run unconfined.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::{Sandbox, link};
use crate::Job;

struct Cache {
    variable: &'static str,
    /// Its usual place in the home folder.
    usual: &'static str,
    /// Settings that the tool keeps in the same folder. They are linked, and so stay read-only.
    settings: &'static [&'static str],
}

const fn cache(variable: &'static str, usual: &'static str) -> Cache {
    Cache { variable, usual, settings: &[] }
}

const CACHES: &[Cache] = &[
    cache("XDG_CACHE_HOME", ".cache"),
    cache("npm_config_cache", ".npm"),
    cache("pnpm_config_store_dir", ".local/share/pnpm/store"),
    cache("YARN_GLOBAL_FOLDER", ".yarn/berry"),
    cache("BUN_INSTALL_CACHE_DIR", ".bun/install/cache"),
    cache("GOPATH", "go"),
    cache("NUGET_PACKAGES", ".nuget/packages"),
    Cache { settings: &["config.toml", "credentials.toml"], ..cache("CARGO_HOME", ".cargo") },
    Cache { settings: &["gradle.properties", "init.d"], ..cache("GRADLE_USER_HOME", ".gradle") },
    #[cfg(target_os = "macos")]
    cache("GOCACHE", "Library/Caches/go-build"),
];

pub(super) fn redirect(sandbox: &Sandbox, job: &mut Job) -> io::Result<()> {
    let Some(all) = job.confinement.toolchain_caches.clone() else { return Ok(()) };
    let home = PathBuf::from(job.env.get("HOME").cloned().unwrap_or_default());
    // Each cache is writable and `all` is not, so that no agent can put a link in the place of one.
    let own = |job: &mut Job, usual: &Path, name: &str| -> io::Result<Option<PathBuf>> {
        if job.confinement.names_as_writable(sandbox, usual) {
            return Ok(None);
        }
        let folder = all.join(name.trim_start_matches('.').replace('/', "-"));
        fs::create_dir_all(&folder)?;
        job.confinement.writable.push(folder.clone());
        Ok(Some(folder))
    };
    for Cache { variable, usual, settings } in CACHES {
        let source = job.env.get(*variable).map_or_else(|| home.join(usual), PathBuf::from);
        if let Some(folder) = own(job, &source, usual)? {
            settings.iter().try_for_each(|name| link(&source, &folder, name))?;
            job.env.insert((*variable).into(), folder.display().to_string());
        }
    }
    if let Some(folder) = own(job, &home.join(".m2/repository"), "maven")? {
        job.env.entry("MAVEN_ARGS".into()).or_insert(format!("-Dmaven.repo.local={}", folder.display()));
    }
    Ok(())
}
