//! Reads one commit of a git repository with the `git` program. Nothing is checked out, so nothing of it runs.

use std::{path::Path, time::Duration};

use tokio::fs;
use walkdir::WalkDir;

use super::{
    Tree,
    archive::{MOST_TAR_BYTES, read_tar},
    clean_path, join, last_name, refusal, too_large,
};
use crate::{
    error::{Error, Result},
    git::{Git, check_url, is_name},
};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MOST_FETCHED_BYTES: usize = 128 << 20;
const SIZE_CHECK_INTERVAL: Duration = Duration::from_millis(100);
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
    let git = Git::bare(clone, arguments).with([("fetch.unpackLimit", "1")]).up_to(MOST_TAR_BYTES);
    let answer = git.answer().await.map_err(|error| refusal(error.message))?;
    match answer.code {
        _ if answer.is_cut => Err(too_large()),
        Some(0) => Ok(answer.output),
        _ => Err(refusal(format!("git could not read that. Check the URL, ref and path. {}", answer.complaint))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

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

    #[test]
    fn fuzz_nothing_in_an_address_becomes_an_option_or_leaves_the_repository() {
        const TOKENS: &str = "-|/|../|%2e%2e/|%00|:|::|@|+";
        let page = fuzzing::mutated("https://github.com/a/b/tree/v2/skills/pdf", TOKENS);
        fuzzing::check((page, fuzzing::mutated("git@example.com:a", TOKENS)), |(page, login)| {
            for repository in [page, login].iter().filter_map(|url| Repository::new(url, None, "").ok()) {
                for argument in [repository.url(), repository.reference().unwrap_or("HEAD")] {
                    assert!(argument.starts_with(char::is_alphanumeric) && !argument.contains(char::is_whitespace));
                }
                assert!(repository.folder().split('/').all(|name| name != ".."));
            }
        });
    }
}
