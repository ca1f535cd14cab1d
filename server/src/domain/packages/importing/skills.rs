//! A package's skills, and which of the catalogue's an agent is given.

use std::collections::HashSet;

use super::{report::ImportedPackageSkill, *};
use crate::{
    domain::{
        packages::{unique_slug, yaml},
        skills::{
            self, Content, MAIN_FILE,
            importing::{Candidate, keep_all},
        },
    },
    file_tree::as_text,
};

const PAPERCLIPS_OWN: &str = "paperclipai/paperclip/";
/// Paperclip's skills that teach its API, which the bundled skills do here.
const COUNTERPARTS: [(&str, &str); 5] = [
    ("paperclip", "holdco-heartbeat"),
    ("paperclip-board", "holdco-board"),
    ("paperclip-create-agent", "holdco-hire"),
    ("paperclip-converting-plans-to-tasks", "holdco-plan"),
    ("para-memory-files", "holdco-memory"),
];

pub async fn add_all(tx: &mut Tx, job: &mut Job<'_>) -> Result<()> {
    let (manifest, catalogue) = (job.manifest, skills::list(tx, tx.company_id).await?);
    let mut taken: HashSet<_> = catalogue.iter().map(|skill| skill.name.clone()).collect();
    job.known.skills.extend(taken.iter().map(|name| (name.clone(), name.clone())));
    let (mut added, mut stubs) = (HashMap::<String, String>::new(), 0);
    for skill in &manifest.skills {
        let entry = if skill.key.starts_with(PAPERCLIPS_OWN) && skill.upstream.is_some() {
            Entry::left_out(&skill.slug, &skill.name, "It ships with Paperclip, and Holdco has skills of its own.")
        } else {
            let result = add(tx, job, skill, &catalogue, &mut taken, &mut added).await;
            let Some(entry) = job.check(&skill.path, result)? else { continue };
            let folder = skill.path.rsplit('/').nth(1).unwrap_or_default();
            if taken.contains(&entry.name) {
                job.known.skills.entry(url_keys::of(folder)).or_insert_with(|| entry.name.clone());
                let aliases = [&skill.key, &skill.slug, &skill.name];
                job.known.skills.extend(aliases.map(|alias| (url_keys::of(alias), entry.name.clone())));
            }
            stubs += usize::from(skill.upstream.is_some() && entry.action == Outcome::Created);
            entry
        };
        let (original_key, original_slug) = (skill.key.clone(), skill.slug.clone());
        job.done.skills.push(ImportedPackageSkill { key: entry.name.clone(), entry, original_key, original_slug });
    }
    if stubs > 0 {
        job.warn("Skills", format!("a stub only points to a repository, until you refresh it. Stubs: {stubs}."));
    }
    Ok(())
}

/// `added` has the name that each content hash has been given in this import.
async fn add(
    tx: &mut Tx,
    job: &mut Job<'_>,
    skill: &PackagedSkill,
    catalogue: &[skills::Skill],
    taken: &mut HashSet<String>,
    added: &mut HashMap<String, String>,
) -> Result<Entry> {
    let mut content = match Content::new(skill.files.clone(), None) {
        Ok(content) => content,
        Err(error) => {
            job.warn(&skill.path, format!("the skill is left out. {error}"));
            return Ok(Entry::left_out(&skill.slug, &skill.name, &error.message));
        }
    };
    if let Some(name) = added.get(&content.hash) {
        return Ok(Entry::left_out(&skill.slug, name, "It is in the package twice."));
    }
    let existing = catalogue.iter().find(|other| other.name == content.name);
    let (action, reason) = match job.collide(existing) {
        _ if existing.is_some_and(|other| other.id.is_none() || other.content_hash == content.hash) => {
            return Ok(Entry::left_out(&skill.slug, &content.name, "The company has it already."));
        }
        Collision::Skip(_) => return Ok(Entry::left_out(&skill.slug, &content.name, NAME_TAKEN)),
        Collision::Replace(_) => (Outcome::Updated, None),
        Collision::Create { reason } => (Outcome::Created, reason),
    };
    let hash = content.hash.clone();
    if action == Outcome::Created && !taken.insert(content.name.clone()) {
        let name = unique_slug(&content.name[..content.name.floor_char_boundary(60)], taken);
        content = renamed(content.files, &name)?;
    }
    let (name, source) = (content.name.clone(), skill.upstream.clone().unwrap_or(SkillSource::Archive));
    added.insert(hash, name.clone());
    let id = keep_all(tx, vec![Candidate { content, source }], true).await?.pop().and_then(|kept| kept.skill.id);
    Ok(Entry { slug: skill.slug.clone(), id: id.map(Into::into), action, name, reason: reason.map(Into::into) })
}

fn renamed(mut files: Files, name: &str) -> Result<Content> {
    let (front_matter, body) = yaml::split(files.get(MAIN_FILE).and_then(|bytes| as_text(bytes)).unwrap_or_default());
    let mut front_matter = yaml::read(front_matter.unwrap_or_default()).map_err(invalid)?;
    front_matter.retain(|key, _| key != "slug" && key != "key");
    front_matter.insert("name".into(), name.into());
    let text = yaml::markdown(&front_matter, body);
    files.insert(MAIN_FILE.into(), text.into_bytes());
    Content::new(files, None)
}

/// The bundled skills, and those that the agent names.
pub fn of_agent(job: &mut Job, agent: &PackagedAgent) -> Vec<String> {
    let bundled = agent.bundled_skills.clone().unwrap_or_else(|| skills::DEFAULT.map(String::from).into());
    let (mut found, mut missing) = (Vec::new(), Vec::new());
    for name in bundled.iter().chain(&agent.skills) {
        let last = name.trim_end_matches(MAIN_FILE).rsplit('/').find(|part| !part.is_empty()).unwrap_or_default();
        let known =
            [name.as_str(), last].into_iter().find_map(|alias| job.known.skills.get(&url_keys::of(alias)).cloned());
        let counterpart = COUNTERPARTS.iter().find(|(theirs, _)| *theirs == last).map(|(_, ours)| ours.to_string());
        match known.or(counterpart) {
            Some(skill) => found.push(skill),
            None if name.starts_with(PAPERCLIPS_OWN) || last.starts_with("paperclip-") => {}
            None => missing.push(name.as_str()),
        }
    }
    if !missing.is_empty() {
        job.warn(
            &agent.path,
            format!("it goes without skills that are not in the package: {:.500}.", missing.join(", ")),
        );
    }
    found
}
