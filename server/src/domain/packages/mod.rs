//! Company packages: folders in the Agent Companies format. `docs/packages.md` is the manual.
//!
//! `reading` turns files into a [`Manifest`], `importing` turns that into records, and `exporting` turns records
//! into files again.

pub mod exporting;
pub mod importing;
pub mod source;
pub mod starters;
pub mod starting;

mod manifest;
mod reading;
mod yaml;

use std::collections::{BTreeMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

pub use self::manifest::Manifest;
use super::prelude::*;
use crate::file_tree::{Files, as_text};

const COMPANY_FILE: &str = "COMPANY.md";
const SIDECAR: &str = ".paperclip.yaml";
/// Among reviewers, this stands for whoever imports the package.
const THE_BOARD: &str = "@board";
const SCHEMA_VERSION: i64 = 7;
/// An import is one write, which other writes wait for.
const MOST_TASKS: usize = 5000;

/// The parts of a package to take. Only `company` and `agents` default to `true`.
#[derive(Clone, Copy, Deserialize, Serialize, ToSchema)]
#[serde(default)]
#[schema(as = PackageParts)]
pub struct Parts {
    /// Its profile, budgets and goals.
    pub company: bool,
    /// With their teams and the package's skills.
    pub agents: bool,
    pub projects: bool,
    /// With routines and labels.
    pub issues: bool,
    pub skills: bool,
}

impl Default for Parts {
    fn default() -> Self {
        Self { company: true, agents: true, projects: false, issues: false, skills: false }
    }
}

/// A file's text, or its bytes in Base64.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(untagged, expecting = "text, or an object with `encoding` and `data`")]
pub enum PackageFile {
    Text(String),
    Encoded { encoding: FileEncoding, data: String },
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FileEncoding {
    Base64,
}

impl PackageFile {
    pub fn into_bytes(self, path: &str) -> Result<Vec<u8>> {
        let malformed = |error| Error::invalid(&format!("source.files.{path}"), format!("is not Base64: {error}"));
        match self {
            Self::Text(text) => Ok(text.into_bytes()),
            Self::Encoded { data, .. } => BASE64_STANDARD.decode(data).map_err(malformed),
        }
    }
}

pub fn show_files(files: &Files) -> BTreeMap<String, PackageFile> {
    let show = |bytes: &[u8]| match as_text(bytes) {
        Some(text) => PackageFile::Text(text.into()),
        None => PackageFile::Encoded { encoding: FileEncoding::Base64, data: BASE64_STANDARD.encode(bytes) },
    };
    files.iter().map(|(path, bytes)| (path.clone(), show(bytes))).collect()
}

/// Keeps the files that were selected, and the two that describe the whole.
fn select_files(files: &mut Files, selected: Option<&[String]>) {
    if let Some(selected) = selected.filter(|selected| !selected.is_empty()) {
        let selected: HashSet<_> = selected.iter().collect();
        files.retain(|path, _| {
            selected.contains(path) || path.ends_with(COMPANY_FILE) || reading::is_sidecar(path) || is_blob(path)
        });
    }
}

fn is_blob(path: &str) -> bool {
    path.starts_with("blobs/")
}

/// `slug`, numbered if that is what keeps it apart from those that are `taken`.
fn unique_slug(slug: &str, taken: &mut HashSet<String>) -> String {
    let mut candidate = slug.to_owned();
    for number in 2.. {
        if taken.insert(candidate.to_lowercase()) {
            break;
        }
        candidate = format!("{slug}-{number}");
    }
    candidate
}

fn invalid(problem: impl Into<String>) -> Error {
    Error::broken_rule("invalid_package", problem)
}
