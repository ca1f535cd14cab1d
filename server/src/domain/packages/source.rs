//! Where a package's files come from.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::Deserialize;
use url::Url;

use super::{COMPANY_FILE, PackageFile, invalid, starters};
use crate::{
    domain::prelude::*,
    file_tree::{self, Files, Repository, Tree, clean_path},
};

#[derive(Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum PackageSource {
    #[serde(rename_all = "camelCase")]
    Inline {
        /// By path. A folder that wraps them all is found without `rootPath`.
        files: BTreeMap<String, PackageFile>,
        root_path: Option<String>,
        /// Refuses the package if it has fewer files.
        expected_file_count: Option<usize>,
    },
    /// A git repository on any host. Paperclip's `github` means the same.
    #[serde(alias = "github")]
    Git {
        url: String,
        /// A branch, a tag or a whole commit id.
        r#ref: Option<String>,
        /// The package's folder in the repository.
        path: Option<String>,
    },
    /// The absolute path of a folder on the server's machine. Only for the server's owner.
    Folder { path: String },
    /// One of `GET /api/starters`.
    Starter { slug: String },
}

impl PackageSource {
    pub fn is_on_the_server(&self) -> bool {
        match self {
            Self::Git { url, .. } => url.trim().starts_with("file:"),
            other => matches!(other, Self::Folder { .. }),
        }
    }
}

/// The files, and the words for where they are from.
pub(super) async fn fetch(source: Option<PackageSource>, archive: Option<Bytes>) -> Result<(Files, String)> {
    let (tree, origin) = match (source, archive) {
        (None, Some(archive)) => (file_tree::from_archive(archive, "").await?, "an archive".into()),
        (Some(PackageSource::Inline { files, expected_file_count, .. }), None) => {
            if let Some(expected) = expected_file_count.filter(|expected| files.len() < *expected) {
                return Err(invalid(format!("Only {} of the package's {expected} files arrived.", files.len())));
            }
            (tokio::task::spawn_blocking(move || decode(files)).await??, "uploaded files".into())
        }
        (Some(PackageSource::Git { url, r#ref, path }), None) => {
            let repository = repository(&url, r#ref, path)?;
            let (tree, commit) = file_tree::from_git(&repository).await?;
            (tree, format!("{} at {commit}", repository.url()))
        }
        (Some(PackageSource::Folder { path }), None) => (file_tree::from_folder(path.clone().into()).await?, path),
        (Some(PackageSource::Starter { slug }), None) => {
            return Ok((starters::files(&slug)?, format!("the starter {slug}")));
        }
        _ => return Err(Error::invalid("source", "or an archive is required, and not both")),
    };
    Ok((tree.files_in("")?, origin))
}

fn decode(files: BTreeMap<String, PackageFile>) -> Result<Tree> {
    let mut tree = Tree::default();
    for (path, file) in files {
        tree.add_file(&path, &file.into_bytes(&path)?)?;
    }
    Ok(tree)
}

/// Paperclip's CLI puts the ref and the folder in the query, and people paste the page of a `COMPANY.md`.
fn repository(url: &str, mut reference: Option<String>, mut path: Option<String>) -> Result<Repository> {
    let without_file = |path: &str| path.trim_suffix(COMPANY_FILE).to_owned();
    let query = Url::parse(url).ok().and_then(|url| url.query().map(str::to_owned)).unwrap_or_default();
    for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
        match &*name {
            "ref" => reference = reference.or(Some(value.into())),
            "path" | "companyPath" => path = path.or(Some(without_file(&value))),
            _ => {}
        }
    }
    let url = url.trim().split('?').next().unwrap_or_default();
    let url = if url.ends_with(COMPANY_FILE) { without_file(url).replacen("/blob/", "/tree/", 1) } else { url.into() };
    Repository::new(&url, reference.as_deref(), &clean_path(&path.unwrap_or_default())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_name_the_ref_and_the_folder() {
        let expected = Repository::new("https://github.com/acme/kit", Some("v2"), "shop").unwrap();
        for url in [
            "https://github.com/acme/kit?ref=v2&path=shop",
            "https://github.com/acme/kit?ref=v2&companyPath=shop%2FCOMPANY.md",
            "https://github.com/acme/kit/blob/v2/shop/COMPANY.md",
            "https://github.com/acme/kit/tree/v2/shop",
        ] {
            assert_eq!(repository(url, None, None).unwrap(), expected, "{url}");
        }
    }
}
