//! Skills: folders of know-how that an agent opens when it needs them. A company's catalogue has its own and the
//! bundled ones, and everything refers to a skill by its name.

pub mod attaching;
pub mod editing;
pub mod importing;

mod bundled;
mod content;

use base64::prelude::{BASE64_STANDARD, Engine};
use holdco_entities::skill::{Column, Entity, Model};

pub use self::{
    bundled::DEFAULT,
    content::{Content, MAIN_FILE},
};
use super::prelude::*;
use crate::file_tree::{Files, as_text};

#[apply(view)]
pub struct Skill {
    /// `null` for a bundled skill.
    pub id: Option<SkillId>,
    pub name: String,
    /// When to use it. An agent that has the skill reads this on every run.
    pub description: String,
    pub source: SkillSource,
    /// SHA-256 over the paths and contents of its files.
    pub content_hash: String,
    /// Whether it has been changed here since it was imported.
    pub edited: bool,
    pub files: Vec<SkillFileSummary>,
    pub updated_at: Option<Timestamp>,
}

impl From<Model> for Skill {
    fn from(record: Model) -> Self {
        Self {
            id: Some(record.id),
            edited: is_edited(&record),
            name: record.name,
            description: record.description,
            source: record.source.0,
            content_hash: record.content_hash,
            files: record.files.0,
            updated_at: Some(record.updated_at),
        }
    }
}

impl From<&Content> for Skill {
    fn from(bundled: &Content) -> Self {
        Self {
            id: None,
            name: bundled.name.clone(),
            description: bundled.description.clone(),
            source: SkillSource::Bundled,
            content_hash: bundled.hash.clone(),
            edited: false,
            files: bundled.summaries(),
            updated_at: None,
        }
    }
}

#[apply(filter)]
pub struct FileChoice {
    /// The default is `SKILL.md`.
    pub path: Option<String>,
}

#[apply(view)]
pub struct SkillFile {
    pub path: String,
    /// The text, or Base64 if the file is `binary`.
    pub content: String,
    pub binary: bool,
}

/// The bundled skills, and then the company's own by name.
pub async fn list(db: &Db, company: CompanyId) -> Result<Vec<Skill>> {
    let own = db.all(of(company).order_by_asc(Column::Name)).await?;
    Ok(bundled::all().iter().map(Skill::from).chain(own.into_iter().map(Skill::from)).collect())
}

/// Those of `names` that are in the catalogue, by name. Bundled ones cost no query.
pub async fn named(db: &Db, company: CompanyId, names: &[String]) -> Result<Vec<Skill>> {
    let mut skills: Vec<_> = names.iter().filter_map(|name| bundled::named(name)).map(Skill::from).collect();
    if skills.len() < names.len() {
        skills.extend(db.all(of(company).filter(Column::Name.is_in(names))).await?.into_iter().map(Skill::from));
    }
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(skills)
}

pub async fn get(db: &Db, company: CompanyId, name: &str) -> Result<Skill> {
    named(db, company, &[name.to_owned()]).await?.pop().ok_or_else(|| missing(name))
}

pub async fn files(db: &Db, company: CompanyId, skill: &Skill) -> Result<Files> {
    match skill.id {
        Some(id) => {
            Ok(db.all(files_of(company, id)).await?.into_iter().map(|file| (file.path, file.content)).collect())
        }
        None => Ok(bundled::named(&skill.name).ok_or_else(|| missing(&skill.name))?.files.clone()),
    }
}

/// An agent may read the bundled skills and those that it has.
pub async fn read(db: &Db, reader: Actor, company: CompanyId, name: &str, choice: FileChoice) -> Result<SkillFile> {
    let (skill, path) = (get(db, company, name).await?, choice.path.unwrap_or_else(|| content::MAIN_FILE.into()));
    let bytes = match skill.id {
        Some(id) => {
            if let Some(agent) = reader.agent_id()
                && !db.get::<agent::Model>(company, agent).await?.skills.contains(&skill.name)
            {
                return Err(Error::forbidden(format!(
                    "You do not have the skill `{name}`. Ask the board to attach it."
                )));
            }
            db.one(files_of(company, id).filter(skill_file::Column::Path.eq(&path))).await?.map(|file| file.content)
        }
        None => files(db, company, &skill).await?.remove(&path),
    };
    let bytes = bytes.ok_or_else(|| Error::not_found("file", &path))?;
    let text = as_text(&bytes);
    Ok(SkillFile {
        path,
        binary: text.is_none(),
        content: text.map_or_else(|| BASE64_STANDARD.encode(&bytes), Into::into),
    })
}

pub fn is_bundled(name: &str) -> bool {
    bundled::named(name).is_some()
}

fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

/// The company's own skill of this name, which may be written.
async fn find_own(db: &Db, company: CompanyId, name: &str) -> Result<Option<Model>> {
    if is_bundled(name) {
        let problem = format!("`{name}` ships with Holdco and cannot be changed. Give your own skill another name.");
        return Err(Error::conflict("bundled_skill", problem));
    }
    db.one(of(company).filter(Column::Name.eq(name))).await
}

async fn own(db: &Db, company: CompanyId, name: &str) -> Result<Model> {
    find_own(db, company, name).await?.ok_or_else(|| missing(name))
}

fn files_of(company: CompanyId, skill: SkillId) -> Select<skill_file::Entity> {
    skill_file::Entity::find().filter(in_skill(company, skill))
}

fn in_skill(company: CompanyId, skill: SkillId) -> Condition {
    Condition::all().add(skill_file::Column::CompanyId.eq(company)).add(skill_file::Column::SkillId.eq(skill))
}

fn is_edited(record: &Model) -> bool {
    record.source_hash.as_ref().is_some_and(|imported| *imported != record.content_hash)
}

fn missing(name: &str) -> Error {
    Error {
        message: format!("There is no skill `{name}`. `holdco skill list` shows them."),
        ..Error::not_found("skill", name)
    }
}
