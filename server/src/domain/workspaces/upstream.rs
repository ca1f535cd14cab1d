//! The project's own repository, which only the server reads and writes.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use url::Url;

use crate::{
    domain::prelude::*,
    git::{self, Git},
    machine::workspace::Mirror,
};

const PATIENCE_OF_A_REQUEST: Duration = Duration::from_secs(20);
/// A checkout may take its hooks from a tracked folder, which landed work can have written.
const RECEIVE_WITHOUT_HOOKS: &str =
    "--receive-pack=git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c receive.autoGc=false receive-pack";

/// A name and a password, with a colon between them.
#[derive(Clone, serde::Deserialize, Serialize)]
pub struct Credential(pub(super) String);

pub enum Upstream {
    Local(PathBuf),
    Remote { url: String, credential: Option<Credential> },
}

impl Upstream {
    pub fn of(db: &Db, workspace: &workspace::Model) -> Result<Self> {
        let Some(url) = workspace.repo_url.clone() else {
            let path = workspace.cwd.as_ref().ok_or_else(|| git::failure("The project has no repository."))?;
            return Ok(Self::Local(path.into()));
        };
        let credential = workspace.sealed_credential.as_ref().map(|sealed| db.vault().unseal(sealed)).transpose()?;
        Ok(Self::local_path(&url).map_or(Self::Remote { url, credential }, Self::Local))
    }

    pub(super) fn local_path(url: &str) -> Option<PathBuf> {
        Url::parse(url).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
    }

    pub(super) async fn default_branch(&self) -> Result<String> {
        let asking = Git::bare(Path::new("/dev/null"), &["ls-remote", "--symref", "--", &self.address(), "HEAD"]);
        let listed = tokio::time::timeout(PATIENCE_OF_A_REQUEST, asking.with(self.settings()).run()).await;
        let listed = listed.map_err(|_| git::failure(format!("It gave no answer in {PATIENCE_OF_A_REQUEST:?}.")))??;
        let named = listed.lines().find_map(|line| line.strip_circumfix("ref: ", "\tHEAD"));
        named.map(Into::into).ok_or_else(|| git::failure("It has no default branch with a commit on it."))
    }

    /// Brings the mirror up to date, and returns the branch's tip.
    pub async fn fetch(&self, mirror: &Mirror<'_>, branch: &str) -> Result<String> {
        let (_turn, name) = (mirror.turn().await, format!("refs/heads/{branch}"));
        // It can only have been left by a git that was killed.
        tokio::fs::remove_file(mirror.path().join(format!("{name}.lock"))).await.ok();
        let (address, refspec) = (self.address(), format!("+{name}:{name}"));
        let fetch = ["fetch", "--quiet", "--no-tags", "--update-shallow", "--", &address, &refspec];
        let fetched = mirror.git(&fetch).with(self.settings()).run().await;
        fetched.map_err(|error| git::failure(format!("The branch {branch} cannot be fetched. {error}")))?;
        mirror.git(&["rev-parse", "--verify", &name]).run().await
    }

    pub async fn tip_of(&self, mirror: &Mirror<'_>, branch: &str) -> Result<Option<String>> {
        let name = format!("refs/heads/{branch}");
        let listed = mirror.git(&["ls-remote", "--", &self.address(), &name]).with(self.settings()).run().await?;
        Ok(listed.lines().find_map(|line| Some(line.strip_suffix(name.as_str())?.strip_suffix('\t')?.to_owned())))
    }

    /// Moves the branch to `commit`, only if it is at `from` or, without that, does not exist.
    pub async fn advance(&self, mirror: &Mirror<'_>, branch: &str, from: Option<&str>, commit: &str) -> Result<()> {
        let name = format!("refs/heads/{branch}");
        let mut receiver = None;
        if let Self::Local(repository) = self {
            let listed = Git::inside(repository, &["worktree", "list", "--porcelain"]).run().await?;
            if let Some(checkout) = checkout_of(&listed, &name) {
                return fast_forward(Path::new(checkout), mirror, branch, from, commit).await;
            }
            receiver = (listed.lines().nth(1) != Some("bare")).then_some(RECEIVE_WITHOUT_HOOKS);
        }
        let lease = format!("--force-with-lease={name}:{}", from.unwrap_or_default());
        let (address, refspec) = (self.address(), format!("{commit}:{name}"));
        let options = ["push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", &lease].into_iter();
        let push: Vec<_> = options.chain(receiver).chain(["--", &address, &refspec]).collect();
        let pushed = mirror.git(&push).with(self.settings()).run().await;
        pushed.map(drop).map_err(|error| git::failure(format!("The branch {branch} cannot be pushed. {error}")))
    }

    fn address(&self) -> String {
        match self {
            Self::Local(path) => path.display().to_string(),
            Self::Remote { url, .. } => url.clone(),
        }
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        // git would wait for a host that has gone silent until its time limit.
        let mut settings = vec![("http.lowSpeedLimit", "1".into()), ("http.lowSpeedTime", "120".into())];
        if let Self::Remote { credential: Some(Credential(credential)), .. } = self {
            let header = format!("Authorization: Basic {}", BASE64_STANDARD.encode(credential));
            // After a redirect, git would send the header to the new host.
            settings.extend([("http.extraHeader", header), ("http.followRedirects", "false".into())]);
        }
        settings
    }
}

/// The folder in which the branch is checked out, by what `git worktree list --porcelain` printed.
fn checkout_of<'a>(listed: &'a str, name: &str) -> Option<&'a str> {
    let has_branch = |entry: &&str| entry.lines().any(|line| line.strip_prefix("branch ") == Some(name));
    listed.split("\n\n").find(has_branch)?.lines().next()?.strip_prefix("worktree ")
}

/// Moving only the ref would make the landed work look reverted in the checkout. So the files that it changes are
/// updated too, as `git pull` would, and git refuses if one of them has edits.
async fn fast_forward(
    folder: &Path,
    mirror: &Mirror<'_>,
    branch: &str,
    from: Option<&str>,
    commit: &str,
) -> Result<()> {
    let git = |arguments: &[&str]| Git::inside(folder, arguments);
    let source = mirror.path().display().to_string();
    git(&["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", &source, commit]).run().await?;

    // The work's .gitattributes choose the filters, and a filter may be a tracked script.
    let keys = git(&["config", "--list", "--name-only"]).run().await?;
    let filters = keys.lines().filter(|key| key.starts_with("filter."));
    let mut settings: Vec<_> =
        filters.map(|key| (key.to_owned(), if key.ends_with(".required") { "false" } else { "" })).collect();
    settings.push((format!("branch.{branch}.mergeOptions"), ""));

    let position = git(&["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]).run().await?;
    if position != format!("{}\nrefs/heads/{branch}", from.unwrap_or_default()) {
        return Err(git::failure(format!("The checkout {} has just changed.", folder.display())));
    }
    let merge =
        ["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", commit];
    git(&merge).with(settings).run().await.map(drop).map_err(|error| {
        git::failure(format!(
            "{branch} is checked out in {}, where it cannot move. Commit or stash what is in the way. {error}",
            folder.display()
        ))
    })
}
