//! Skills from elsewhere. Finding them reads the source, outside any transaction; keeping them is one write.

use std::path::Path;

use bytes::Bytes;

use super::{
    Content, Skill,
    content::{MAIN_FILE, invalid},
    editing, find_own, is_edited, own,
};
use crate::{
    domain::prelude::*,
    file_tree::{self, Repository, Tree, below, clean_path, join, last_name},
};

const MOST_AT_ONCE: usize = 200;

#[apply(input)]
pub struct SkillImport {
    /// The absolute path of a folder on the server's machine. Give this or `url`.
    pub folder: Option<Title>,
    /// A git repository: `https://`, `http://`, `ssh://`, `file://` or `user@host:path`.
    pub url: Option<Title>,
    /// A branch, a tag or a whole commit id. The default is the default branch.
    pub r#ref: Option<Name>,
    /// Only the skills in this folder of the source.
    pub path: Option<Title>,
    /// Overwrites skills of the same names whose files differ.
    pub replace: Option<bool>,
}

#[apply(filter)]
pub struct ArchiveOptions {
    /// Only the skills in this folder of the archive.
    pub path: Option<String>,
    /// Overwrites skills of the same names whose files differ.
    pub replace: Option<bool>,
}

#[apply(input)]
pub struct SkillRefresh {
    /// Needed for a skill that has been edited here.
    pub discard_edits: Option<bool>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ImportOutcome {
    Created,
    Updated,
    Unchanged,
}

#[apply(view)]
pub struct ImportedSkill {
    #[serde(flatten)]
    pub skill: Skill,
    pub outcome: ImportOutcome,
}

/// A skill that has been read, and is not in the catalogue yet.
pub struct Candidate {
    pub content: Content,
    pub source: SkillSource,
}

pub async fn find(import: &SkillImport) -> Result<Vec<Candidate>> {
    let path = clean_path(import.path.as_deref().unwrap_or_default())?;
    let (tree, source) = match (&import.folder, &import.url, &import.r#ref) {
        (Some(folder), None, None) => read_folder(&Path::new(&folder.0).join(path)).await?,
        (None, Some(url), reference) => read_git(Repository::new(url, reference.as_deref(), &path)?).await?,
        (Some(_), None, Some(_)) => return Err(Error::invalid("ref", "goes only with `url`")),
        _ => return Err(Error::invalid("url", "or `folder` is required, and not both")),
    };
    tokio::task::spawn_blocking(move || candidates(&tree, &source)).await?
}

pub async fn find_in_archive(archive: Bytes, options: &ArchiveOptions) -> Result<Vec<Candidate>> {
    let tree = file_tree::from_archive(archive, &clean_path(options.path.as_deref().unwrap_or_default())?).await?;
    tokio::task::spawn_blocking(move || candidates(&tree, &SkillSource::Archive)).await?
}

/// What the source of a skill holds now.
pub async fn find_again(db: &Db, company: CompanyId, name: &str) -> Result<Candidate> {
    let (tree, source) = match own(db, company, name).await?.source.0 {
        SkillSource::Folder { path } => read_folder(Path::new(&path)).await?,
        SkillSource::Git { url, r#ref, path, .. } => read_git(Repository::new(&url, r#ref.as_deref(), &path)?).await?,
        _ => {
            let problem = format!("`{name}` is not from a folder or a repository. Import it again with `replace`.");
            return Err(Error::conflict("no_source", problem));
        }
    };
    Ok(Candidate { content: Content::new(tree.files_in("")?, Some(name))?, source })
}

pub async fn keep_all(tx: &mut Tx, candidates: Vec<Candidate>, replace: bool) -> Result<Vec<ImportedSkill>> {
    let mut imported = Vec::new();
    for candidate in candidates {
        let Content { name, hash, .. } = &candidate.content;
        imported.push(match find_own(tx, tx.company_id, name).await? {
            Some(before) if replace || before.content_hash == *hash => overwrite(tx, before, candidate).await?,
            Some(_) => {
                let problem = format!("There is another skill named `{name}` already. `replace` overwrites it.");
                return Err(Error::conflict("duplicate_name", problem));
            }
            None => {
                let skill = editing::insert(tx, candidate.content, candidate.source).await?.into();
                ImportedSkill { skill, outcome: ImportOutcome::Created }
            }
        });
    }
    Ok(imported)
}

pub async fn refresh(tx: &mut Tx, name: &str, candidate: Candidate, options: SkillRefresh) -> Result<ImportedSkill> {
    let before = own(tx, tx.company_id, name).await?;
    if is_edited(&before) && options.discard_edits != Some(true) {
        let problem = format!("`{name}` has been edited here. `discardEdits` refreshes it all the same.");
        return Err(Error::conflict("skill_edited", problem));
    }
    overwrite(tx, before, candidate).await
}

async fn overwrite(tx: &mut Tx, before: skill::Model, new: Candidate) -> Result<ImportedSkill> {
    let outcome =
        if before.content_hash == new.content.hash { ImportOutcome::Unchanged } else { ImportOutcome::Updated };
    Ok(ImportedSkill { skill: editing::rewrite(tx, before, new.content, Some(new.source)).await?.into(), outcome })
}

async fn read_folder(folder: &Path) -> Result<(Tree, SkillSource)> {
    Ok((file_tree::from_folder(folder.into()).await?, SkillSource::Folder { path: folder.display().to_string() }))
}

async fn read_git(repository: Repository) -> Result<(Tree, SkillSource)> {
    let (tree, commit) = file_tree::from_git(&repository).await?;
    let (url, path) = (repository.url().into(), repository.folder().into());
    Ok((tree, SkillSource::Git { url, r#ref: repository.reference().map(Into::into), path, commit }))
}

/// One for each folder that has a `SKILL.md` and is not inside another such folder.
fn candidates(tree: &Tree, source: &SkillSource) -> Result<Vec<Candidate>> {
    let mains = tree.paths().filter(|path| last_name(path) == Some(MAIN_FILE));
    let folders: Vec<_> = mains.map(|path| path.rsplit_once('/').map_or("", |(folder, _)| folder)).collect();
    if !(1..=MOST_AT_ONCE).contains(&folders.len()) {
        let count = folders.len();
        return Err(invalid(format!("The source has {count} files named {MAIN_FILE}; it needs 1 to {MOST_AT_ONCE}.")));
    }
    let is_nested = |folder: &str| folders.iter().any(|outer| *outer != folder && below(outer, folder).is_some());
    let mut found: Vec<(&str, Content)> = Vec::new();
    for folder in folders.iter().filter(|folder| !is_nested(folder)) {
        let content = Content::new(tree.files_in(folder)?, last_name(folder).or(tree.name.as_deref()));
        let content = content.map_err(|error| if folder.is_empty() { error } else { error.in_field(folder) })?;
        match found.iter().find(|(_, other)| other.name == content.name) {
            None => found.push((folder, content)),
            // Repositories often keep a copy for each coding tool.
            Some((_, other)) if other.hash == content.hash => {}
            Some((first, _)) => {
                let name = content.name;
                return Err(invalid(format!("`{first}` and `{folder}` are both named `{name}`. Choose with `path`.")));
            }
        }
    }
    Ok(found.into_iter().map(|(folder, content)| Candidate { content, source: narrowed(source, folder) }).collect())
}

fn narrowed(source: &SkillSource, folder: &str) -> SkillSource {
    let mut source = source.clone();
    match &mut source {
        SkillSource::Folder { path } => *path = format!("/{}", join(path.trim_end_matches('/'), folder)),
        SkillSource::Git { path, .. } => *path = join(path, folder),
        _ => {}
    }
    source
}
