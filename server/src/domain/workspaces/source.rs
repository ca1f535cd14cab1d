//! Checks the repository that a request names, before any transaction, and finds its target branch.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::Url;

use super::{
    WorkspaceFields,
    trees::BRANCH_PREFIX,
    upstream::{Credential, Upstream},
};
use crate::{
    domain::prelude::*,
    git::{self, Git},
};

/// A request's fields, with those that name the repository checked.
pub struct Inspected {
    pub(super) fields: WorkspaceFields,
    /// `None` if the request leaves them as they are.
    pub(super) source: Option<Source>,
}

#[derive(Default)]
pub(super) struct Source {
    pub path: Option<String>,
    pub url: Option<String>,
    pub credential: Option<Credential>,
    pub target: Option<String>,
}

/// It runs git, so the caller must be known to be the board.
pub async fn inspect(db: &Db, old: Option<&workspace::Model>, mut fields: WorkspaceFields) -> Result<Inspected> {
    let stored = old.map(|old| (old.cwd.clone(), old.repo_url.clone(), old.repo_ref.clone())).unwrap_or_default();
    let (mut path, mut address, mut target) = stored.clone();
    set_or_clear(&mut path, fields.cwd.take());
    set_or_clear(&mut address, fields.repo_url.take());
    let names_target = fields.repo_ref.is_some() || fields.default_ref.is_some();
    if names_target {
        target = fields.repo_ref.take().flatten().or(fields.default_ref.take().flatten()).map(Into::into);
    }
    if (&path, &address, &target) == (&stored.0, &stored.1, &stored.2) {
        return Ok(Inspected { fields, source: None });
    }
    let target = target.as_deref().map(branch).transpose()?;
    let source = match (address, path) {
        (Some(address), path) => {
            let (url, credential) = split(address.trim()).map_err(|problem| Error::invalid("repoUrl", problem))?;
            let target = match Upstream::local_path(&url) {
                Some(folder) => local(db, &folder, target, "repoUrl").await?,
                None => remote(db, old, &url, credential.clone(), target).await?,
            };
            Source { path, url: Some(url), credential, target: Some(target) }
        }
        (None, Some(path)) => {
            let target = local(db, Path::new(&path), target, "cwd").await?;
            Source { path: Some(path), target: Some(target), ..Source::default() }
        }
        (None, None) if names_target && target.is_some() => {
            return Err(Error::invalid("repoRef", "needs a repository in cwd or repoUrl"));
        }
        (None, None) => Source::default(),
    };
    Ok(Inspected { fields, source: Some(source) })
}

fn branch(given: &str) -> Result<String> {
    let name = given.trim().trim_start_matches("refs/heads/");
    if !git::is_name(name) || name == "HEAD" || format!("{name}/").starts_with(BRANCH_PREFIX) {
        return Err(Error::invalid("repoRef", format!("must be the name of a branch, outside {BRANCH_PREFIX}")));
    }
    Ok(name.to_owned())
}

/// The address that may be shown, and the credential that was in it.
fn split(address: &str) -> Result<(String, Option<Credential>), &'static str> {
    if address.starts_with('/') {
        return Err("is a path, which goes in cwd");
    }
    if address.contains(['?', '#']) {
        return Err("must have no query or fragment; write a ? or # in a password as %3F or %23");
    }
    let mut found = (address.to_owned(), None);
    if let Ok(mut url) = Url::parse(address)
        && matches!(url.scheme(), "http" | "https")
        && (!url.username().is_empty() || url.password().is_some())
    {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let credential = Credential(format!("{}:{}", decoded(url.username()), decoded(url.password().unwrap_or(""))));
        url.set_username("").and(url.set_password(None)).map_err(|()| "must name a host")?;
        found = (url.into(), Some(credential));
    }
    git::check_url(&found.0).map(|()| found)
}

async fn remote(
    db: &Db,
    old: Option<&workspace::Model>,
    url: &str,
    credential: Option<Credential>,
    target: Option<String>,
) -> Result<String> {
    if let Some(target) = target {
        return Ok(target);
    }
    let kept = old.filter(|old| old.repo_url.as_deref() == Some(url)).and_then(|old| old.sealed_credential.as_ref());
    let credential = credential.or(kept.map(|sealed| db.vault().unseal(sealed)).transpose()?);
    let upstream = Upstream::Remote { url: url.to_owned(), credential };
    let found = upstream.default_branch().await;
    branch(&found.map_err(|error| Error::invalid("repoUrl", format!("cannot be read. {error}")))?)
}

async fn local(db: &Db, given: &Path, target: Option<String>, field: &str) -> Result<String> {
    let refusal = |problem: &str| Error::invalid(field, problem);
    let folder = Some(given).filter(|path| path.is_absolute()).and_then(|path| path.canonicalize().ok());
    let folder = folder.ok_or_else(|| refusal("must be the absolute path of a folder on the server"))?;
    let data = db.settings().data_dir.root().canonicalize()?;
    if ["work", "private"].iter().any(|own| folder.starts_with(data.join(own))) {
        return Err(refusal("must not be one of Holdco's own folders"));
    }
    let ask = async |arguments: &[&str]| Git::inside(&folder, arguments).run().await;
    let inside = ask(&["rev-parse", "--show-prefix"]).await.map_err(|error| {
        refusal(&format!("must be a git repository. Leave it out to give each issue a plain folder. {error}"))
    })?;
    if !inside.is_empty() {
        let top = PathBuf::from(ask(&["rev-parse", "--show-toplevel"]).await?);
        return Err(refusal(&format!("is inside the repository {}. Name that folder.", top.display())));
    }
    let target = match target {
        Some(target) => target,
        None => branch(&ask(&["branch", "--show-current"]).await?)?,
    };
    if !Git::inside(&folder, &["rev-parse", "--quiet", "--verify", &format!("refs/heads/{target}")]).holds().await? {
        return Err(Error::invalid("repoRef", format!("the repository has no branch `{target}` with a commit on it")));
    }
    Ok(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_taken_out_of_its_address() {
        for (given, credential) in [
            ("https://ann:p%40ss@example.com/a.git", Some("ann:p@ss")),
            ("https://token@example.com/a.git", Some("token:")),
            ("https://example.com/a.git", None),
        ] {
            let (url, found) = split(given).unwrap();
            assert_eq!((url.as_str(), found.map(|it| it.0).as_deref()), ("https://example.com/a.git", credential));
        }
        for given in ["https://example.com/a?token=1", "ssh://git:pass@example.com/a", "ext::sh", "-u", "/srv/a"] {
            assert!(split(given).is_err(), "{given}");
        }
    }

    #[test]
    fn a_target_is_only_a_branch() {
        assert_eq!(branch(" refs/heads/release/1.2 ").unwrap(), "release/1.2");
        for name in ["--force", "+main", "a:b", "a..b", "a b", "a/", "a.lock", "HEAD", "@{-1}", "holdco", "holdco/A-1"]
        {
            assert!(branch(name).is_err(), "{name}");
        }
    }
}
