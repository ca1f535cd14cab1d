//! Turns a package's files into its manifest.

mod agents;
mod fields;
mod inputs;
mod recurrence;
mod skills;
mod work;

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
};

use self::fields::{Fields, is_same_key, text_of};
use super::{COMPANY_FILE, MOST_TASKS, SCHEMA_VERSION, THE_BOARD, invalid, manifest::*, unique_slug, yaml};
use crate::{
    domain::{prelude::*, url_keys},
    file_tree::{Files, as_text, below, join, last_name},
};

const AGENT_FILE: &str = "AGENTS.md";
const TEAM_FILE: &str = "TEAM.md";
const PROJECT_FILE: &str = "PROJECT.md";
const TASK_FILE: &str = "TASK.md";
const SKILL_FILE: &str = "SKILL.md";
const ENTITY_FILES: [&str; 5] = [AGENT_FILE, TEAM_FILE, PROJECT_FILE, TASK_FILE, SKILL_FILE];
const MOST_OF_A_KIND: usize = 1000;
const SIDECAR_KEYS: [&str; 17] = [
    "schema",
    "schemaVersion",
    "company",
    "goals",
    "agents",
    "projects",
    "tasks",
    "routines",
    "labels",
    "sidebar",
    "blobs",
    "inputs",
    "adapter",
    "adapterType",
    "adapterConfig",
    "runtime",
    "runtimeConfig",
];

/// One of the files that stand for a record.
struct Document {
    path: String,
    front_matter: Object,
    body: String,
}

impl Document {
    fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    fn folder_name(&self) -> &str {
        last_name(self.folder()).unwrap_or_default()
    }
}

/// A document with its slug, and with what the sidecar says of it laid under its front matter.
struct Entity<'a> {
    slug: String,
    document: &'a Document,
    front: Fields<'a>,
    sidecar: Fields<'a>,
    all: Fields<'a>,
}

impl Entity<'_> {
    fn body(&self) -> Option<String> {
        Some(self.document.body.clone()).filter(|body| !body.is_empty())
    }

    fn name(&self) -> String {
        self.all.short("name").or_else(|| self.all.short("title")).unwrap_or_else(|| self.slug.clone())
    }
}

/// The ways in which a package names its records of one kind: by slug, folder, name or path.
#[derive(Default)]
struct Slugs(HashMap<String, String>);

impl Slugs {
    fn of(entities: &[Entity]) -> Self {
        let mut slugs = HashMap::new();
        let aliases: [fn(&Entity) -> Option<String>; 3] = [
            |entity| Some(entity.slug.clone()),
            |entity| Some(entity.document.folder_name().into()),
            |entity| entity.front.text("name"),
        ];
        for alias in aliases {
            for entity in entities {
                if let Some(alias) = alias(entity) {
                    slugs.entry(url_keys::of(&alias)).or_insert_with(|| entity.slug.clone());
                }
            }
        }
        Self(slugs)
    }

    fn find(&self, reference: &str) -> Option<&String> {
        let folder = if reference.ends_with(".md") { folder_of(reference) } else { reference };
        self.0.get(&url_keys::of(reference)).or_else(|| self.0.get(&url_keys::of(last_name(folder)?)))
    }

    /// A name that the package does not know stays, because the company that takes it in may know it.
    fn resolve(&self, reference: String) -> String {
        self.find(&reference).cloned().unwrap_or(reference)
    }
}

struct Reader<'a> {
    files: &'a Files,
    /// The folder of `COMPANY.md`.
    home: &'a str,
    sidecar: Fields<'a>,
    /// The folders that have a record's file.
    entity_folders: HashSet<&'a str>,
    warnings: &'a RefCell<Vec<String>>,
}

impl<'a> Reader<'a> {
    /// `named_by` is the key that gives the slug where there is none; without it, the folder does.
    fn entities(&self, documents: &'a [Document], section: &str, named_by: Option<&str>) -> Vec<Entity<'a>> {
        let (mut taken, section_fields) = (HashSet::new(), self.sidecar.within(section));
        let entity = |document: &'a Document| {
            let front = Fields::new(&document.path, &document.front_matter, self.warnings);
            let name = named_by.and_then(|key| front.short(key));
            let folder = Some(document.folder_name().to_owned()).filter(|folder| !folder.is_empty());
            let derived = || name.or(folder).map_or_else(|| section.to_owned(), |name| url_keys::of(&name));
            let wanted = front.short("slug").unwrap_or_else(derived);
            let slug = unique_slug(&wanted, &mut taken);
            if slug != wanted {
                front.warn(format!("the slug `{wanted}` is taken, so it is `{slug}` here."));
            }
            let key = if section_fields.entry(&wanted).is_some() { wanted.as_str() } else { document.folder_name() };
            let sidecar = section_fields.within_entry(key);
            Entity { slug, document, all: front.or(&sidecar), front, sidecar }
        };
        let mut entities: Vec<_> = documents.iter().map(entity).collect();
        let used: HashSet<_> =
            entities.iter().flat_map(|entity| [entity.slug.as_str(), entity.document.folder_name()]).collect();
        self.warn_of(&format!("`{section}` has entries with no file"), section_fields.keys(), |key| used.contains(key));
        let order = self.sidecar.within("sidebar").names(section);
        entities.sort_by_cached_key(|entity| order.iter().position(|slug| *slug == entity.slug).unwrap_or(usize::MAX));
        entities
    }

    fn warn_of(&self, what: &str, mut keys: Vec<&str>, is_used: impl Fn(&str) -> bool) {
        keys.retain(|key| !is_used(key));
        if !keys.is_empty() {
            self.sidecar.warn(format!("{what}, which are left out: {:.500}.", keys.join(", ")));
        }
    }

    /// The files below `folder`, with paths that start there.
    fn files_in(&self, folder: &str) -> impl Iterator<Item = (&'a str, &'a Vec<u8>)> + use<'a> {
        let prefix = format!("{folder}/");
        let from_there = self.files.range(prefix.clone()..);
        from_there.map_while(move |(path, bytes)| Some((path.strip_prefix(prefix.as_str())?, bytes)))
    }
}

pub fn is_sidecar(path: &str) -> bool {
    matches!(last_name(path), Some(".paperclip.yaml" | ".paperclip.yml"))
}

/// Takes off the folders that only wrap the package.
pub fn unwrap(files: Files) -> Result<Files> {
    let home = folder_of(company_path(&files)?).to_owned();
    let is_entity =
        |path: &&String| path.contains('/') && last_name(path).is_some_and(|name| ENTITY_FILES.contains(&name));
    if files.keys().filter(is_entity).any(|path| below(&home, path).is_none()) {
        return Ok(files);
    }
    Ok(files.into_iter().filter_map(|(path, bytes)| Some((below(&home, &path)?.to_owned(), bytes))).collect())
}

/// Also returns the warnings.
pub fn read(files: &Files) -> Result<(Manifest, Vec<String>)> {
    let warnings = RefCell::new(Vec::new());
    let room = yaml::Room::default();
    let company = document(files, company_path(files)?, &room)?;
    let sidecar_path = files.keys().filter(|path| is_sidecar(path)).min_by_key(|path| depth(path));
    let sidecar = match sidecar_path {
        Some(path) => yaml::read_within(&room, text(files, path)?).map_err(|problem| not_yaml(path, &problem))?,
        None => Object::new(),
    };
    let is_entity = |path: &&String| last_name(path).is_some_and(|name| ENTITY_FILES.contains(&name));
    let skill_files = files.keys().filter(|path| last_name(path) == Some(SKILL_FILE));
    let skill_folders: HashSet<_> =
        skill_files.map(|path| folder_of(path)).filter(|folder| *folder != company.folder()).collect();
    let [agents, teams, projects, tasks, skills] =
        ENTITY_FILES.map(|name| documents(files, name, &skill_folders, &room));
    let (mut agents, teams, projects, tasks, skills) = (agents?, teams?, projects?, tasks?, skills?);
    // These tell coding tools about a repository or a skill.
    agents.retain(|agent| {
        let is_of_skill = agent.front_matter.is_empty() && skill_folders.contains(agent.folder());
        let is_agent = !is_of_skill && !["", company.folder()].contains(&agent.folder());
        if !is_agent {
            warnings.borrow_mut().push(format!("{}: it is not in an agent's folder, so it is no agent.", agent.path));
        }
        is_agent
    });
    let reader = Reader {
        files,
        home: company.folder(),
        sidecar: Fields::new(sidecar_path.map_or("", String::as_str), &sidecar, &warnings),
        entity_folders: files.keys().filter(is_entity).map(|path| folder_of(path)).collect(),
        warnings: &warnings,
    };
    let front = Fields::new(&company.path, &company.front_matter, &warnings);
    let schema_version = check_version(&front, &reader.sidecar)?;
    let is_known = |given: &str| SIDECAR_KEYS.iter().any(|key| is_same_key(given, key));
    reader.warn_of("it has keys that Holdco has no use for", reader.sidecar.keys(), is_known);

    let agents = reader.entities(&agents, "agents", None);
    let teams = reader.entities(&teams, "teams", None);
    let projects = reader.entities(&projects, "projects", Some("name"));
    let tasks = reader.entities(&tasks, "tasks", None);
    let names = work::Names {
        agents: Slugs::of(&agents),
        teams: Slugs::of(&teams),
        projects: Slugs::of(&projects),
        tasks: Slugs::of(&tasks),
    };
    let packaged_agents: Vec<_> =
        agents.iter().map(|agent| agents::agent(&reader, agent, &names.agents)).collect::<Result<_>>()?;
    let issues = work::tasks(&reader, &tasks, &projects, &names)?;
    let manifest = Manifest {
        schema_version,
        company: profile(&company, &front.or(&reader.sidecar.within("company")))?,
        goals: work::goals(&front, &reader.sidecar, &names),
        teams: teams.iter().map(|team| agents::team(team, &teams, &packaged_agents, &names)).collect(),
        agents: packaged_agents,
        skills: skills::all(&reader, &skills)?,
        projects: projects.iter().map(|project| work::project(project, &names)).collect::<Result<_>>()?,
        labels: work::labels(&reader.sidecar, &issues),
        issues,
        env_inputs: inputs::all(&reader, &front, &agents, &projects)?,
    };
    Ok((manifest, warnings.take()))
}

fn profile(document: &Document, fields: &Fields) -> Result<PackagedCompany> {
    if fields.value("logoPath").is_some() {
        fields.warn("the logo is left out.");
    }
    Ok(PackagedCompany {
        path: document.path.clone(),
        name: fields.short("name").unwrap_or_else(|| "Imported Company".into()),
        description: description(fields, document),
        require_board_approval_for_new_agents: fields.get("requireBoardApprovalForNewAgents"),
        working_hours: fields.get("workingHours"),
        budgets: fields.budgets("the company")?,
    })
}

/// The `description` and the body, since a record has one text for both.
fn description(fields: &Fields, document: &Document) -> Option<String> {
    let body = Some(document.body.trim()).filter(|body| !body.is_empty());
    match (fields.text("description"), body) {
        (Some(summary), Some(body)) if !body.contains(&summary) => Some(format!("{summary}\n\n{body}")),
        (summary, body) => body.map(Into::into).or(summary),
    }
}

fn check_version(company: &Fields, sidecar: &Fields) -> Result<i64> {
    let newer = |place: &str, version: String| {
        invalid(format!("{place} is in a newer format ({version:.80}) than this Holdco reads. Update Holdco."))
    };
    for fields in [company, sidecar] {
        let schema = fields.text("schema").unwrap_or_default();
        let version = schema.strip_prefix("agentcompanies/v").or(schema.strip_prefix("paperclip/v"));
        if version.and_then(|version| version.parse::<f64>().ok()).is_some_and(|version| version >= 2.0) {
            return Err(newer(fields.place, schema));
        }
    }
    match sidecar.get("schemaVersion").unwrap_or(5) {
        version if version > SCHEMA_VERSION => Err(newer(sidecar.place, format!("schemaVersion {version}"))),
        version => Ok(version),
    }
}

fn company_path(files: &Files) -> Result<&str> {
    let mut found: Vec<_> =
        files.keys().map(String::as_str).filter(|path| last_name(path) == Some(COMPANY_FILE)).collect();
    let shallowest = found.iter().map(|path| depth(path)).min();
    found.retain(|path| Some(depth(path)) == shallowest);
    match found[..] {
        [] => Err(invalid(format!("A package needs a file named {COMPANY_FILE}, and this has none."))),
        [path] => Ok(path),
        _ => {
            let folders: Vec<_> = found.into_iter().map(folder_of).collect();
            Err(invalid(format!("There are several packages here. Import one of: {:.1000}.", folders.join(", "))))
        }
    }
}

/// A file further down in a skill is that skill's example, unless it is a skill itself.
fn documents(files: &Files, name: &str, skill_folders: &HashSet<&str>, room: &yaml::Room) -> Result<Vec<Document>> {
    let is_example =
        |path: &str| folder_of(path).match_indices('/').any(|(end, _)| skill_folders.contains(&path[..end]));
    let is_wanted = |path: &&String| last_name(path) == Some(name) && (name == SKILL_FILE || !is_example(path));
    let paths: Vec<_> = files.keys().filter(is_wanted).collect();
    let most = if name == TASK_FILE { MOST_TASKS } else { MOST_OF_A_KIND };
    if paths.len() > most {
        return Err(invalid(format!("A package may have at most {most} files named {name}.")));
    }
    paths.into_iter().map(|path| document(files, path, room)).collect()
}

fn document(files: &Files, path: &str, room: &yaml::Room) -> Result<Document> {
    let text = text(files, path)?;
    let (front_matter, body) = yaml::split(text);
    let mut lines = body.lines().map(str::trim_end);
    if front_matter.is_none() && lines.next() == Some("---") && lines.next().is_some_and(|line| line.contains(':')) {
        return Err(invalid(format!("The front matter of {path} has no end. Close it with a line of `---`.")));
    }
    let front_matter = front_matter
        .map(|head| yaml::read_front_matter(room, head))
        .transpose()
        .map_err(|problem| not_yaml(path, &problem))?;
    Ok(Document { path: path.into(), front_matter: front_matter.unwrap_or_default(), body: body.into() })
}

fn text<'a>(files: &'a Files, path: &str) -> Result<&'a str> {
    let bytes = files.get(path).ok_or_else(|| invalid(format!("The package names `{path:.200}`, and lacks it.")))?;
    as_text(bytes).ok_or_else(|| invalid(format!("{path} is not UTF-8 text. Save it as UTF-8.")))
}

fn not_yaml(path: &str, problem: &str) -> Error {
    invalid(format!("The YAML of {path} cannot be read: {problem:.300}."))
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn depth(path: &str) -> usize {
    path.matches('/').count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    fn orchard() -> Files {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/packages/orchard");
        let mut tree = crate::file_tree::Tree::default();
        for entry in walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.path().is_file()) {
            let path = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
            tree.add_file(path, &std::fs::read(entry.path()).unwrap()).unwrap();
        }
        tree.files_in("").unwrap()
    }

    fn read_texts(texts: &[(&str, String)]) -> (Value, Vec<String>) {
        let files = texts.iter().map(|(path, text)| (path.to_string(), text.clone().into_bytes())).collect();
        let (manifest, warnings) = read(&files).unwrap();
        (json!(manifest), warnings)
    }

    #[test]
    fn a_key_means_the_same_however_it_is_cased() {
        let spelled = |[reports_to, agents, budgets, amount, hard_stop]: [&str; 5]| {
            read_texts(&[
                ("COMPANY.md", String::new()),
                ("boss/AGENTS.md", String::new()),
                ("ann/AGENTS.md", format!("---\n{reports_to}: boss\n---\n")),
                (".paperclip.yaml", format!("{agents}:\n  ann:\n    {budgets}: [{{{amount}: 5, {hard_stop}: false}}]")),
            ])
        };
        let clean = spelled(["reportsTo", "agents", "budgets", "amount", "hardStopEnabled"]);
        let ann = &clean.0["agents"][0];
        assert_eq!([&ann["reportsToSlug"], &ann["budgets"][0]["hardStopEnabled"]], [&json!("boss"), &json!(false)]);
        assert_eq!(spelled(["ReportsTo", "Agents", "Budgets", "Amount", "HardStopEnabled"]), clean);
        assert_eq!(spelled(["reports_to", "AGENTS", "BUDGETS", "AMOUNT", "hard-stop-enabled"]), clean);
    }

    #[test]
    fn a_warning_names_its_file_in_a_package_with_no_sidecar() {
        let agent = "---\nworkingHours: {Timezone: UTC, windows: []}\n---\n";
        let (_, warnings) = read_texts(&[("COMPANY.md", String::new()), ("ann/AGENTS.md", agent.into())]);
        assert_eq!(warnings, ["ann/AGENTS.md: `workingHours` is left out: missing field `timezone`."]);
    }

    #[test]
    fn instructions_in_utf_16_are_read_whatever_their_file_is_called() {
        let notes = "\u{feff}Mind the café.\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let files = [("COMPANY.md", Vec::new()), ("ann/AGENTS.md", Vec::new()), ("ann/notes.txt", notes)];
        let (manifest, warnings) = read(&files.map(|(path, bytes)| (path.to_owned(), bytes)).into()).unwrap();
        let expected = Some("# File: notes.txt\n\nMind the café.");
        assert_eq!(manifest.agents[0].instructions.as_deref(), expected, "{warnings:?}");
    }

    #[test]
    fn slugs_that_are_spelled_alike_stay_apart() {
        let (manifest, _) = read_texts(&[
            ("COMPANY.md", String::new()),
            ("co-op/AGENTS.md", String::new()),
            ("coop/AGENTS.md", String::new()),
            (".paperclip.yaml", "agents: {coop: {title: Keeper}}".into()),
        ]);
        assert_eq!(
            [&manifest["agents"][0]["title"], &manifest["agents"][1]["title"]],
            [&json!(null), &json!("Keeper")]
        );
    }

    #[test]
    fn fuzz_a_damaged_package_is_refused_or_has_distinct_agents() {
        let orchard = orchard();
        assert!(read(&orchard).is_ok());
        let edits = fuzzing::edits("---\n|\nslug: boss\n|\nreportsTo: boss\n|: |- |[|]|{|}|../|null|0|\n  ");
        // Most of the fields are in the sidecar, so half of the edits are too.
        fuzzing::check((0..2 * orchard.len(), edits), |(index, edits)| {
            let path = orchard.keys().nth(index).map_or(".paperclip.yaml", String::as_str);
            let characters: Vec<char> = as_text(&orchard[path]).unwrap().chars().collect();
            let mut files = orchard.clone();
            files.insert(
                path.to_owned(),
                fuzzing::edited(characters, edits).into_iter().collect::<String>().into_bytes(),
            );
            match read(&files) {
                Ok((manifest, _)) => {
                    let slugs: HashSet<&String> = manifest.agents.iter().map(|agent| &agent.slug).collect();
                    assert_eq!(slugs.len(), manifest.agents.len());
                    assert!(manifest.agents.iter().all(|agent| files.contains_key(&agent.path)));
                }
                Err(error) => assert!(error.is_refusal(), "{error}"),
            }
        });
    }
}
