//! What makes a set of files a skill.

use std::collections::HashSet;

use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::{
    domain::{bulk, prelude::*, url_keys},
    file_tree::{Files, as_text},
};

pub const MAIN_FILE: &str = "SKILL.md";
const MOST_FILES: usize = 500;
const MOST_BYTES: usize = 10 << 20;
const LONGEST_NAME: usize = 64;
/// Every run of an agent that has the skill pays for this.
const LONGEST_DESCRIPTION: usize = 2000;

/// A skill's files, checked.
#[derive(Debug)]
pub struct Content {
    pub name: String,
    pub description: String,
    pub hash: String,
    pub files: Files,
}

#[derive(Default, Deserialize)]
struct FrontMatter {
    #[serde(alias = "Name", alias = "NAME")]
    name: Option<String>,
    #[serde(alias = "Description", alias = "DESCRIPTION")]
    description: Option<String>,
}

impl Content {
    /// `folder` names a skill that does not name itself.
    pub fn new(files: Files, folder: Option<&str>) -> Result<Self> {
        check_layout(&files)?;
        let main = files.get(MAIN_FILE).ok_or_else(|| invalid(format!("A skill needs a file named {MAIN_FILE}.")))?;
        let main = as_text(main).ok_or_else(|| invalid(format!("{MAIN_FILE} is not UTF-8 text. Save it as UTF-8.")))?;
        let FrontMatter { name, description } = front_matter(main)?;
        let name = name.as_deref().filter(|name| !name.trim().is_empty()).or(folder).map(url_keys::of);
        let name = name.filter(|name| (1..=LONGEST_NAME).contains(&name.len())).ok_or_else(|| {
            invalid(format!("{MAIN_FILE} needs a `name` of at most {LONGEST_NAME} bytes in its front matter."))
        })?;
        let description = description.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        if description.is_empty() || description.chars().count() > LONGEST_DESCRIPTION || description.contains('\0') {
            return Err(invalid(format!(
                "{MAIN_FILE} needs a `description` of at most {LONGEST_DESCRIPTION} characters in its front matter. \
                 It tells an agent when to open the skill."
            )));
        }
        Ok(Self { name, description, hash: hash(&files), files })
    }

    pub fn summaries(&self) -> Vec<SkillFileSummary> {
        self.files.iter().map(|(path, bytes)| SkillFileSummary { path: path.clone(), byte_size: bytes.len() }).collect()
    }

    /// Agents refer to a skill by its name, so that stays.
    pub fn require_name(&self, name: &str) -> Result<()> {
        if self.name != name {
            return Err(invalid(format!(
                "{MAIN_FILE} now names `{}`, not `{name}`. Add it as a new skill.",
                self.name
            )));
        }
        Ok(())
    }
}

fn check_layout(files: &Files) -> Result<()> {
    if files.len() > MOST_FILES {
        return Err(invalid(format!("A skill may have at most {MOST_FILES} files.")));
    }
    if files.values().map(Vec::len).sum::<usize>() > MOST_BYTES {
        return Err(Error::too_large("A skill", MOST_BYTES));
    }
    // Some file systems ignore case, and the skill has to be laid out on those too.
    let mut paths = HashSet::new();
    if let Some(path) = files.keys().find(|path| !paths.insert(path.to_lowercase())) {
        return Err(invalid(format!("`{path}` differs from another file only in case.")));
    }
    let mut folders = files.keys().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
    match folders.find(|folder| paths.contains(&folder.to_lowercase())) {
        Some(path) => Err(invalid(format!("`{path}` is both a file and a folder."))),
        None => Ok(()),
    }
}

fn front_matter(text: &str) -> Result<FrontMatter> {
    let is_fence = |line: &&str| line.trim_end() == "---";
    let mut lines = text.trim_start().lines();
    if !lines.next().as_ref().is_some_and(is_fence) || !lines.clone().any(|line| is_fence(&line)) {
        return Err(invalid(format!(
            "{MAIN_FILE} must start with front matter: a `name` and a `description` between two lines of `---`."
        )));
    }
    // The first line stays, empty, so that an error counts lines as the file does.
    let yaml: String = lines.take_while(|line| !is_fence(line)).flat_map(|line| ["\n", line]).collect();
    bulk::check_yaml(&yaml).map_err(|problem| invalid(format!("The front matter of {MAIN_FILE} {problem}.")))?;
    let parsed: Option<FrontMatter> = serde_norway::from_str(&yaml).map_err(|error| {
        invalid(format!("The front matter of {MAIN_FILE} is not valid: {error}. Text with `: ` in it needs quotes."))
    })?;
    Ok(parsed.unwrap_or_default())
}

fn hash(files: &Files) -> String {
    let mut digest = Sha256::new();
    for (path, bytes) in files {
        digest.update(format!("{path}\0{}\0", bytes.len()));
        digest.update(bytes);
    }
    hex::encode(digest.finalize())
}

pub fn invalid(problem: String) -> Error {
    Error::broken_rule("invalid_skill", problem)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn a_key_with_a_capital_is_read() {
        let files = Files::from([(MAIN_FILE.to_owned(), b"---\nName: prune\nDESCRIPTION: Cuts.\n---".to_vec())]);
        let skill = Content::new(files, Some("folder")).unwrap();
        assert_eq!([skill.name, skill.description], ["prune", "Cuts."]);
    }

    #[test]
    fn a_flood_of_brackets_is_refused_unread() {
        let text = format!("---\nname: {}\n---", "[".repeat(1 << 20));
        assert!(front_matter(&text).is_err_and(|error| error.message.contains("deep")));
    }

    #[test]
    fn fuzz_a_skill_has_a_name_that_is_safe_as_a_folder() {
        let sample = "---\nname: \"Prune Trees\"\ndescription: \"When to cut\"\n---\nBody";
        fuzzing::check(fuzzing::mutated(sample, "---\n|../|/|\\0|\\n|: |[|&a |#"), |text| {
            let files = Files::from([(MAIN_FILE.to_owned(), text.into_bytes())]);
            let Ok(skill) = Content::new(files, None) else { return };
            assert!(
                !skill.name.is_empty() && skill.name.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
            );
            assert!(!skill.description.is_empty() && !skill.description.contains(['\0', '\n']));
        });
    }
}
