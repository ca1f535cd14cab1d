//! The packages in `starters/`, which ship with Holdco.

use super::reading;
use crate::{domain::prelude::*, file_tree::Files};

type Embedded = (&'static str, &'static [(&'static str, &'static str)]);

macro_rules! embed {
    ($slug:literal: $($path:literal),+ $(,)?) => {
        ($slug, &[$(($path, include_str!(concat!("../../../../starters/", $slug, "/", $path)))),+])
    };
}

const ALL: [Embedded; 3] = [
    embed!("software-team":
        "COMPANY.md", ".paperclip.yaml", "agents/lead/AGENTS.md", "agents/engineer/AGENTS.md",
        "agents/reviewer/AGENTS.md", "teams/engineering/TEAM.md", "projects/product/PROJECT.md",
        "skills/code-review/SKILL.md", "tasks/learn-the-product/TASK.md", "tasks/weekly-report/TASK.md",
    ),
    embed!("research-desk":
        "COMPANY.md", ".paperclip.yaml", "agents/editor/AGENTS.md", "agents/researcher/AGENTS.md",
        "agents/fact-checker/AGENTS.md", "teams/desk/TEAM.md", "projects/briefs/PROJECT.md",
        "skills/research-brief/SKILL.md", "tasks/agree-on-the-beat/TASK.md", "tasks/weekly-watch/TASK.md",
    ),
    embed!("assistant":
        "COMPANY.md", ".paperclip.yaml", "agents/assistant/AGENTS.md", "tasks/get-acquainted/TASK.md",
        "tasks/weekly-review/TASK.md",
    ),
];

#[apply(view)]
pub struct Starter {
    pub slug: &'static str,
    pub name: String,
    pub description: Option<String>,
    /// The names of its agents.
    pub agents: Vec<String>,
}

pub fn list() -> Result<Vec<Starter>> {
    let describe = |&(slug, _): &Embedded| {
        let (manifest, _) = reading::read(&files(slug)?)?;
        let agents = manifest.agents.into_iter().map(|agent| agent.name).collect();
        let description = manifest.company.description.and_then(|text| text.lines().next().map(Into::into));
        Ok(Starter { slug, name: manifest.company.name, description, agents })
    };
    ALL.iter().map(describe).collect()
}

pub(super) fn files(slug: &str) -> Result<Files> {
    let (_, files) = ALL.iter().find(|(known, _)| *known == slug).ok_or_else(|| Error::not_found("starter", slug))?;
    Ok(files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect())
}
