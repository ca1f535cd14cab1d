//! Reads one commit of a git repository with the `git` program. Nothing is checked out, so nothing of it runs.

use std::{path::Path, process::Stdio, time::Duration};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::{fs, io::AsyncReadExt, process::Command};
use url::Url;
use walkdir::WalkDir;

use super::{
    Tree,
    archive::{MOST_TAR_BYTES, read_tar},
    clean_path, join, last_name, refusal, too_large,
};
use crate::error::{Error, Result};

const TRANSPORTS: &str = "https:http:ssh:file";
const TIME_LIMIT: Duration = Duration::from_secs(60);
const MOST_FETCHED_BYTES: usize = 128 << 20;
const SIZE_CHECK_INTERVAL: Duration = Duration::from_millis(100);
const SETTINGS: [&str; 4] =
    ["core.hooksPath=/dev/null", "maintenance.auto=false", "fetch.unpackLimit=1", "fetch.recurseSubmodules=no"];
/// Outranks the repository's own attributes, which could hide files, rewrite them or call a filter.
const ATTRIBUTES: &str = "* -export-ignore -export-subst -filter -text -ident -working-tree-encoding\n";

/// What to fetch, in a form that git cannot take for an option or for a program to run.
#[derive(Debug, PartialEq)]
pub struct Repository {
    url: String,
    reference: Option<String>,
    folder: String,
}

impl Repository {
    /// Also takes the address of a folder's page on GitHub, which names all three.
    pub fn new(url: &str, reference: Option<&str>, folder: &str) -> Result<Self> {
        let url = url.trim();
        let page = url.strip_prefix("https://github.com/").map(|path| path.splitn(5, '/').collect::<Vec<_>>());
        if let Some([owner, name, "tree", shown, rest @ ..]) = page.as_deref() {
            let folder = join(&percent_encoding::percent_decode_str(&rest.concat()).decode_utf8_lossy(), folder);
            return Self::new(&format!("https://github.com/{owner}/{name}"), reference.or(Some(shown)), &folder);
        }
        check_url(url).map_err(|problem| Error::invalid("url", problem))?;
        let is_name = |text: &str| {
            text.starts_with(char::is_alphanumeric) && text.chars().all(|c| c.is_alphanumeric() || "._-/+@".contains(c))
        };
        if !reference.is_none_or(is_name) {
            return Err(Error::invalid("ref", "must be a branch, a tag or a whole commit id"));
        }
        Ok(Self { url: url.into(), reference: reference.map(Into::into), folder: clean_path(folder)? })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn reference(&self) -> Option<&str> {
        self.reference.as_deref()
    }

    pub fn folder(&self) -> &str {
        &self.folder
    }
}

fn check_url(text: &str) -> Result<(), &'static str> {
    const FORMS: &str = "must start with https://, http://, ssh:// or file://, or have the form user@host:path";
    let is_plain = |name: &str| {
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    if text.contains(|character: char| character.is_whitespace() || character.is_control()) {
        return Err(FORMS);
    }
    let Some((transport, _)) = text.split_once("://") else {
        let parts = text.split_once(':').and_then(|(login, path)| Some((login.split_once('@')?, path)));
        let is_ssh =
            parts.is_some_and(|((user, host), path)| is_plain(user) && is_plain(host) && !path.starts_with(['-', ':']));
        return if is_ssh { Ok(()) } else { Err(FORMS) };
    };
    let url = Url::parse(text).ok().filter(|_| TRANSPORTS.split(':').any(|known| known == transport)).ok_or(FORMS)?;
    if url.password().is_some() || (transport != "ssh" && !url.username().is_empty()) {
        return Err("must hold no credential, because it is kept on record; set one up in the server's git");
    }
    let names = [url.username(), url.host_str().unwrap_or_default()];
    if names.iter().any(|name| name.starts_with(['-', '%'])) { Err(FORMS) } else { Ok(()) }
}

/// The files below the repository's folder, and the commit that they are from.
pub async fn from_git(repository: &Repository) -> Result<(Tree, String)> {
    let clone = tempfile::tempdir()?;
    let (tar, commit) = tokio::select! {
        fetched = fetch(clone.path(), repository) => fetched?,
        error = outgrowing(clone.path()) => return Err(error),
        () = tokio::time::sleep(TIME_LIMIT) => return Err(refusal(format!("git did not finish in {TIME_LIMIT:?}."))),
    };
    let tree = tokio::task::spawn_blocking(move || read_tar(&*tar)).await??;
    let name = last_name(&repository.folder).or(last_name(&repository.url).map(|name| name.trim_end_matches(".git")));
    Ok((Tree { name: name.map(Into::into), ..tree }, commit))
}

async fn fetch(clone: &Path, repository: &Repository) -> Result<(Vec<u8>, String)> {
    git(clone, &["init", "--quiet", "--bare", "--template="]).await?;
    fs::create_dir(clone.join("info")).await?;
    fs::write(clone.join("info/attributes"), ATTRIBUTES).await?;
    let reference = repository.reference().unwrap_or("HEAD");
    git(clone, &["fetch", "--quiet", "--depth=1", "--no-tags", "--", &repository.url, reference]).await?;
    let commit = git(clone, &["rev-parse", "--verify", "FETCH_HEAD^{commit}"]).await?;
    let commit = String::from_utf8_lossy(&commit).trim().to_owned();
    let tar = git(clone, &["archive", "--format=tar", &format!("{commit}:{}", repository.folder)]).await?;
    Ok((tar, commit))
}

/// Returns once the clone is too large. git has no such limit of its own.
async fn outgrowing(clone: &Path) -> Error {
    loop {
        tokio::time::sleep(SIZE_CHECK_INTERVAL).await;
        let sizes = WalkDir::new(clone).into_iter().filter_map(|found| Some(found.ok()?.metadata().ok()?.len()));
        if sizes.sum::<u64>() > MOST_FETCHED_BYTES as u64 {
            return Error::too_large("A repository's commit", MOST_FETCHED_BYTES);
        }
    }
}

async fn git(clone: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    command.arg("--git-dir").arg(clone).args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
    command.envs([("GIT_ALLOW_PROTOCOL", TRANSPORTS), ("GIT_TERMINAL_PROMPT", "0"), ("SSH_ASKPASS_REQUIRE", "force")]);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    let mut child = command.spawn().map_err(|error| refusal(format!("The server cannot run git: {error}.")))?;
    let mut group = Group(child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)));
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).ok_or_else(|| Error::internal("no pipes"))?;
    let (mut output, mut complaint) = (Vec::new(), Vec::new());
    let reading = async { stdout.take(MOST_TAR_BYTES).read_to_end(&mut output).await };
    let listening = async { stderr.take(2048).read_to_end(&mut complaint).await };
    if tokio::try_join!(reading, listening)?.0 as u64 == MOST_TAR_BYTES {
        return Err(too_large());
    }
    let status = child.wait().await?;
    group.0 = None;
    if !status.success() {
        let complaint = String::from_utf8_lossy(&complaint);
        return Err(refusal(format!("git could not read that. Check the URL, ref and path. {}", complaint.trim())));
    }
    Ok(output)
}

/// Ends git with its helpers, if it is given up on.
struct Group(Option<Pid>);

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(leader) = self.0 {
            kill_process_group(leader, Signal::KILL).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_addresses_of_known_transports_pass() {
        for url in ["https://example.com/a.git", "ssh://git@example.com:22/a", "git@example.com:a/b", "file:///srv/a"] {
            assert_eq!(check_url(url), Ok(()), "{url}");
        }
        for url in [
            "--upload-pack=x",
            "ext::x",
            "fd::3",
            "ext::https://example.com/a",
            "git://example.com/a",
            "ssh://-oOption=x/a",
            "ssh://%2DoOption@example.com/a",
            "-x@example.com:a",
            "git@example.com:-x",
            "https://token@example.com/a",
            "https://example.com/a\nb",
            "a/b",
        ] {
            assert!(check_url(url).is_err(), "{url}");
        }
    }

    #[test]
    fn a_ref_is_only_a_name() {
        let with = |reference| Repository::new("https://example.com/a", Some(reference), "");
        assert!(with("release/1.2").is_ok());
        for reference in ["--all", "+main", "main:other", "refs/*", ""] {
            assert!(with(reference).is_err(), "{reference}");
        }
    }

    #[test]
    fn a_github_page_names_the_ref_and_the_folder() {
        let page = Repository::new("https://github.com/acme/kit/tree/v2/skills/pdf/", None, "").unwrap();
        assert_eq!(page, Repository::new("https://github.com/acme/kit", Some("v2"), "skills/pdf").unwrap());
    }
}
