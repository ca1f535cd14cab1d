//! Writing, changing and deleting a company's own skills.

use std::collections::BTreeMap;

use holdco_entities::skill::Model;

use super::{Content, Skill, attaching, find_own, in_skill, own};
use crate::{
    domain::prelude::*,
    file_tree::{Files, clean_path, clean_text},
};

const MOST_SKILLS: i64 = 1000;

#[apply(input)]
pub struct SkillFiles {
    /// Text by path. `null` removes a file, and one that is left out stays. The front matter of `SKILL.md` gives the
    /// skill its `name` and `description`.
    #[schema(value_type = HashMap<String, Option<String>>)]
    pub files: BTreeMap<String, Option<String>>,
}

impl SkillFiles {
    fn laid_over(self, mut files: Files) -> Result<Files> {
        for (path, text) in self.files {
            let path = Some(clean_path(&path)?).filter(|path| !path.is_empty());
            let path = path.ok_or_else(|| Error::invalid("files", "has an empty path"))?;
            match text {
                Some(text) => files.insert(path, clean_text(text.into())),
                None => files.remove(&path),
            };
        }
        Ok(files)
    }
}

pub async fn create(tx: &mut Tx, given: SkillFiles) -> Result<Skill> {
    let content = Content::new(given.laid_over(Files::new())?, None)?;
    if find_own(tx, tx.company_id, &content.name).await?.is_some() {
        let problem =
            format!("There is a skill named `{}` already. Change that, or choose another name.", content.name);
        return Err(Error::conflict("duplicate_name", problem));
    }
    insert(tx, content, SkillSource::Written).await.map(Into::into)
}

pub async fn update(tx: &mut Tx, name: &str, given: SkillFiles) -> Result<Skill> {
    let before = own(tx, tx.company_id, name).await?;
    let files = super::files(tx, tx.company_id, &before.clone().into()).await?;
    let content = Content::new(given.laid_over(files)?, Some(name))?;
    rewrite(tx, before, content, None).await.map(Into::into)
}

pub async fn delete(tx: &mut Tx, name: &str) -> Result<()> {
    let skill = own(tx, tx.company_id, name).await?;
    attaching::detach_from_all(tx, name).await?;
    store_files(tx, skill.id, Files::new()).await?;
    tx.remove(Action::SkillDeleted, &skill).await
}

pub(super) async fn insert(tx: &mut Tx, content: Content, source: SkillSource) -> Result<Model> {
    if tx.count(super::of(tx.company_id)).await? >= MOST_SKILLS {
        return Err(Error::conflict(
            "too_many_skills",
            format!("A company may have {MOST_SKILLS} skills. Delete some."),
        ));
    }
    let skill = Model {
        id: SkillId::generate(),
        company_id: tx.company_id,
        files: Stored(content.summaries()),
        name: content.name,
        description: content.description,
        source_hash: (source != SkillSource::Written).then(|| content.hash.clone()),
        source: Stored(source),
        content_hash: content.hash,
        created_at: tx.now,
        updated_at: tx.now,
    };
    tx.create(Action::SkillCreated, &skill).await?;
    store_files(tx, skill.id, content.files).await?;
    Ok(skill)
}

/// Gives a skill new content: from `source`, or with none as an edit.
pub(super) async fn rewrite(
    tx: &mut Tx,
    before: Model,
    content: Content,
    source: Option<SkillSource>,
) -> Result<Model> {
    content.require_name(&before.name)?;
    let files = Stored(content.summaries());
    let mut after = Model { files, description: content.description, content_hash: content.hash, ..before.clone() };
    if let Some(source) = source {
        (after.source, after.source_hash) = (Stored(source), Some(after.content_hash.clone()));
    }
    tx.change(Action::SkillUpdated, &before, &mut after).await?;
    if after.content_hash != before.content_hash {
        store_files(tx, after.id, content.files).await?;
    }
    Ok(after)
}

async fn store_files(tx: &Tx, skill_id: SkillId, files: Files) -> Result<()> {
    let company_id = tx.company_id;
    tx.execute(skill_file::Entity::delete_many().filter(in_skill(company_id, skill_id))).await?;
    let rows = files.into_iter().map(|(path, content)| skill_file::Model { company_id, skill_id, path, content });
    tx.insert_all(&rows.collect::<Vec<_>>()).await
}
