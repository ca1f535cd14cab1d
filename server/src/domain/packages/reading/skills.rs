//! Skills, mended where the catalogue would refuse them.

use super::*;
use crate::file_tree::Repository;

const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 2000;
/// A skill inside another is in both.
const MOST_BYTES: usize = 128 << 20;

pub fn all(reader: &Reader, documents: &[Document]) -> Result<Vec<PackagedSkill>> {
    let (mut skills, mut bytes) = (Vec::new(), 0);
    for document in documents {
        let skill = skill(reader, document);
        bytes += skill.files.values().map(Vec::len).sum::<usize>();
        if bytes > MOST_BYTES {
            return Err(Error::too_large("A package's skills", MOST_BYTES));
        }
        skills.push(skill);
    }
    Ok(skills)
}

fn skill(reader: &Reader, document: &Document) -> PackagedSkill {
    let front = Fields::new(&document.path, &document.front_matter, reader.warnings);
    let given_name = front.text("name").map(|name| url_keys::of(&name));
    let folder = Some(url_keys::of(document.folder_name())).filter(|folder| !folder.is_empty());
    let slug = front.short("slug").or(given_name.clone()).or(folder.clone()).unwrap_or_else(|| "skill".into());
    let name = given_name.into_iter().chain(folder).find(|name| name.len() <= LONGEST_NAME).unwrap_or("skill".into());
    let first_line = document.body.lines().map(|line| line.trim_matches(['#', ' '])).find(|line| !line.is_empty());
    let description = front.text("description").or(first_line.map(Into::into)).unwrap_or_else(|| name.clone());
    let description = front.cut("description", description, LONGEST_DESCRIPTION);
    let source = front.within("metadata").each("sources").into_iter().find(|source| source.text("repo").is_some());
    let key = front.text("key").or_else(|| front.within("metadata").text("skillKey"));
    let key =
        key.or_else(|| Some(format!("{}/{slug}", source.as_ref()?.text("repo")?))).unwrap_or_else(|| slug.clone());

    let is_whole_package = ["", reader.home].contains(&document.folder());
    let own = reader.files_in(document.folder()).filter(|_| !is_whole_package);
    let mut files: Files = own.map(|(path, bytes)| (path.to_owned(), bytes.clone())).collect();
    let is_sound = crate::domain::skills::Content::new(files.clone(), None).is_ok_and(|content| content.name == name);
    if !is_sound {
        let mut front_matter = document.front_matter.clone();
        front_matter.extend([("name".into(), json!(name)), ("description".into(), json!(description))]);
        files.insert(SKILL_FILE.into(), yaml::markdown(&front_matter, &document.body).into_bytes());
    }
    let upstream = source.filter(|_| document.body.is_empty()).and_then(|source| upstream(&source));
    PackagedSkill { key, slug, path: document.path.clone(), name, description, upstream, files }
}

fn upstream(source: &Fields) -> Option<SkillSource> {
    let (path, commit) = (source.text("path").unwrap_or_default(), source.text("commit"));
    let folder = if path.ends_with(".md") { folder_of(&path) } else { &path };
    let url = format!("https://github.com/{}", source.text("repo")?);
    let reference = commit.clone().or_else(|| source.text("trackingRef"));
    let repository = Repository::new(&url, reference.as_deref(), folder.trim_start_matches('/')).ok()?;
    Some(SkillSource::Git {
        url,
        r#ref: reference,
        path: repository.folder().into(),
        commit: commit.unwrap_or_default(),
    })
}
