//! Turns a manifest into records, in one write. A preview is the same write, undone, so the two cannot differ.

mod agents;
mod company;
mod inputs;
mod issues;
mod projects;
mod report;
mod request;
mod routines;
mod runtime;
mod skills;
mod squads;

use std::{collections::HashMap, hash::Hash, mem, sync::Arc};

use bytes::Bytes;
use serde::de::DeserializeOwned;

use self::report::{Entry, ImportPlan, ImportedRecords, Outcome};
pub use self::{
    report::{ImportPreview, ImportResult},
    request::{CollisionStrategy, ImportRequest, ImportTarget},
};
use super::{THE_BOARD, invalid, manifest::*, reading, select_files, show_files, source};
use crate::{
    domain::{cycles, prelude::*, teams::MOST_MEMBERS, url_keys},
    file_tree::Files,
    store::Store,
};

/// A package that has been read, with what is to be done with it.
pub struct Import {
    pub company_id: CompanyId,
    request: ImportRequest,
    origin: String,
    files: Files,
    manifest: Manifest,
    warnings: Vec<String>,
}

impl Import {
    /// Reads the source, outside any transaction.
    pub async fn prepare(mut request: ImportRequest, archive: Option<Bytes>) -> Result<Self> {
        let (files, origin) = source::fetch(request.source.take(), archive).await?;
        let read = move || {
            let mut files = reading::unwrap(files)?;
            select_files(&mut files, request.selected_files.as_deref());
            let (manifest, warnings) = reading::read(&files)?;
            let company_id = request.existing_company().unwrap_or_else(CompanyId::generate);
            Ok(Self { company_id, request, origin, files, manifest, warnings })
        };
        tokio::task::spawn_blocking(read).await?
    }

    /// Whose write it is. A company is founded by a write to the instance.
    pub fn scope(&self) -> CompanyId {
        self.request.existing_company().unwrap_or(CompanyId::INSTANCE)
    }

    fn attachments(&self) -> impl Iterator<Item = &PackagedAttachment> {
        let tasks = self.manifest.issues.iter().filter(|_| self.request.parts().issues);
        tasks.flat_map(|task| &task.history.attachments)
    }

    pub async fn store_attachments(&self, store: &Store) -> Result<()> {
        for attachment in self.attachments() {
            let content = futures_util::stream::iter([Ok(attachment.bytes.clone())]);
            store.put_file(self.company_id, attachment.id, content).await?;
        }
        Ok(())
    }

    pub fn attachment_ids(&self) -> Vec<AttachmentId> {
        self.attachments().map(|attachment| attachment.id).collect()
    }

    pub async fn apply(self: Arc<Self>, tx: &mut Tx) -> Result<ImportResult> {
        let result = self.attempt(tx).await?;
        let records = &result.records;
        if let Some(first) = records.errors.first() {
            let more = if records.errors.len() > 1 { " A preview lists the other errors." } else { "" };
            return Err(invalid(format!("Nothing was imported. {first}{more}")).with_details(json!(records.errors)));
        }
        // A task that was left out has no record of its files.
        for attachment in tx.get_many::<attachment::Model>(tx.company_id, self.attachment_ids()).await? {
            tx.claim_file(attachment.id).await?;
        }
        let details = json!({
            "source": self.origin,
            "package": self.manifest.company.name,
            "agents": records.agents.len(),
            "projects": records.projects.len(),
            "issues": records.issues.len(),
            "routines": records.routines.len(),
        });
        let company: holdco_entities::company::Model = tx.load(tx.company_id).await?;
        tx.record(Action::CompanyImported, &company, details)?;
        Ok(result)
    }

    /// What [`Import::apply`] would do.
    pub async fn rehearse(&self, tx: &mut Tx) -> Result<ImportResult> {
        let (caller, mut result) = ((tx.actor, tx.role), None);
        tx.rehearse(async |tx| {
            (tx.actor, tx.role) = caller;
            result = Some(self.attempt(tx).await?);
            Ok(())
        })
        .await?;
        result.ok_or_else(|| Error::internal("the rehearsal did not run"))
    }

    pub fn into_preview(self, ImportResult { company, mut records }: ImportResult) -> ImportPreview {
        let slugs = self.manifest.agents.iter().map(|agent| &agent.slug);
        let target_company_id = self.request.existing_company();
        ImportPreview {
            include: self.request.parts(),
            target_company_id,
            target_company_name: target_company_id.map(|_| company.name.clone()),
            collision_strategy: self.request.strategy(),
            selected_agent_slugs: slugs.filter(|slug| self.request.selects_agent(slug)).cloned().collect(),
            env_inputs: mem::take(&mut records.env_inputs),
            warnings: mem::take(&mut records.warnings),
            errors: mem::take(&mut records.errors),
            plan: ImportPlan::of(company, records),
            files: show_files(&self.files),
            manifest: self.manifest,
        }
    }

    /// Goes on past what is refused, so that all of it is reported at once.
    async fn attempt(&self, tx: &mut Tx) -> Result<ImportResult> {
        let company = company::settle(tx, self).await?;
        let done = ImportedRecords { warnings: self.warnings.clone(), ..ImportedRecords::default() };
        let mut job = Job { request: &self.request, manifest: &self.manifest, known: Known::load(tx).await?, done };
        let parts = self.request.parts();
        if parts.skills || parts.agents {
            Box::pin(skills::add_all(tx, &mut job)).await?;
        }
        Box::pin(agents::add_all(tx, &mut job)).await?;
        if parts.agents {
            Box::pin(squads::add_all(tx, &mut job)).await?;
        }
        if parts.company {
            Box::pin(company::add_goals(tx, &mut job)).await?;
        }
        if parts.projects {
            Box::pin(projects::add_all(tx, &mut job)).await?;
        }
        if parts.issues {
            Box::pin(issues::add_all(tx, &mut job)).await?;
            Box::pin(routines::add_all(tx, &mut job)).await?;
        }
        Box::pin(projects::add_reviewers(tx, &mut job)).await?;
        company::note_gaps(&mut job);
        Ok(ImportResult { company, records: job.done })
    }
}

/// An import under way.
struct Job<'a> {
    request: &'a ImportRequest,
    manifest: &'a Manifest,
    known: Known,
    done: ImportedRecords,
}

impl Job<'_> {
    fn warn(&mut self, place: &str, problem: impl std::fmt::Display) {
        self.done.warnings.push(format!("{place}: {problem}"));
    }

    /// Notes a refusal, which fails the import at its end.
    fn check<T>(&mut self, place: &str, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.is_refusal() => {
                self.done.errors.push(format!("{place}: {error}"));
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// The record that a slug names. One that names none is left out, with a warning.
    fn find<Id: Copy>(
        &mut self,
        place: &str,
        among: fn(&Known) -> &Directory<Id>,
        slug: Option<&String>,
    ) -> Option<Id> {
        let (directory, slug) = (among(&self.known), slug?);
        let (found, noun) = (directory.get(slug), directory.noun);
        if found.is_none() {
            self.warn(place, format!("the {noun} `{slug:.200}` is not there, so the link to it is left out."));
        }
        found
    }

    fn agent(&mut self, place: &str, slug: Option<&String>) -> Option<AgentId> {
        self.find(place, |known| &known.agents, slug)
    }

    fn team(&mut self, tx: &Tx, place: &str, slugs: &[String]) -> Team {
        if slugs.len() > MOST_MEMBERS {
            self.warn(place, format!("only the first {MOST_MEMBERS} members are taken."));
        }
        let (people, agents): (Vec<_>, Vec<_>) = slugs.iter().take(MOST_MEMBERS).partition(|slug| *slug == THE_BOARD);
        Team {
            agent_ids: agents.into_iter().filter_map(|slug| self.agent(place, Some(slug))).collect(),
            user_ids: Vec::from_iter(tx.actor.user_id().filter(|_| !people.is_empty())),
        }
    }

    /// Naming nobody exempts work from review, which losing the reviewers on the way must not do.
    fn reviewers(&mut self, tx: &Tx, place: &str, slugs: &[String]) -> Option<Team> {
        Some(self.team(tx, place, slugs)).filter(|team| team.is_empty() == slugs.is_empty())
    }

    /// What becomes of a record whose name may be taken.
    fn collide<Id>(&self, existing: Option<Id>) -> Collision<Id> {
        match (existing, self.request.strategy()) {
            (None, _) => Collision::Create { reason: None },
            (Some(_), CollisionStrategy::Rename) => Collision::Create { reason: Some(NAME_TAKEN) },
            (Some(id), CollisionStrategy::Skip) => Collision::Skip(id),
            (Some(id), CollisionStrategy::Replace) => Collision::Replace(id),
        }
    }
}

const NAME_TAKEN: &str = "The company has one of that name.";

enum Collision<Id> {
    Create { reason: Option<&'static str> },
    Skip(Id),
    Replace(Id),
}

/// What slugs can name: what the import has made, and then what the company had.
struct Known {
    agents: Directory<AgentId>,
    squads: Directory<SquadId>,
    goals: Directory<GoalId>,
    projects: Directory<ProjectId>,
    issues: Directory<IssueId>,
    /// Names in the catalogue, by the ways in which the package may name a skill.
    skills: HashMap<String, String>,
}

impl Known {
    async fn load(tx: &Tx) -> Result<Self> {
        use crate::domain::{agents, goals, projects, squads};
        let company = tx.company_id;
        Ok(Self {
            agents: Directory::load(tx, "agent", agents::of(company), [agent::Column::Name, agent::Column::Id]).await?,
            squads: Directory::load(tx, "team", squads::of(company), [squad::Column::Name, squad::Column::Id]).await?,
            goals: Directory::load(tx, "goal", goals::of(company), [goal::Column::Title, goal::Column::Id]).await?,
            projects: Directory::load(
                tx,
                "project",
                projects::of(company),
                [project::Column::Name, project::Column::Id],
            )
            .await?,
            issues: Directory { noun: "task", earlier: HashMap::new(), imported: HashMap::new() },
            skills: HashMap::new(),
        })
    }
}

struct Directory<Id> {
    noun: &'static str,
    /// By the key of its name.
    earlier: HashMap<String, Id>,
    /// By slug.
    imported: HashMap<String, Id>,
}

impl<Id: Copy> Directory<Id> {
    async fn load<E: EntityTrait>(db: &Db, noun: &'static str, all: Select<E>, columns: [E::Column; 2]) -> Result<Self>
    where
        Id: Cell + Send,
    {
        let rows: Vec<(String, Id)> = db.rows(all.select_only().columns(columns)).await?;
        let earlier = rows.into_iter().map(|(name, id)| (url_keys::of(&name), id)).collect();
        Ok(Self { noun, earlier, imported: HashMap::new() })
    }

    fn get(&self, slug: &str) -> Option<Id> {
        self.imported.get(slug).or_else(|| self.imported.get(&url_keys::of(slug))).copied().or_else(|| self.named(slug))
    }

    /// Among what the company had before.
    fn named(&self, name: &str) -> Option<Id> {
        self.earlier.get(&url_keys::of(name)).copied()
    }

    fn add(&mut self, slug: &str, id: Id) {
        self.imported.insert(slug.into(), id);
    }
}

/// The links that an import has made, which never form a cycle.
struct Links<Id>(HashMap<Id, Vec<Id>>);

impl<Id: Copy + Eq + Hash> Links<Id> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    /// Adds the link, unless it would close a cycle.
    async fn add(&mut self, from: Id, to: Id) -> Result<bool> {
        self.0.entry(from).or_default().push(to);
        let leaving = |from: Id| self.0.get(&from).into_iter().flatten().map(move |to| (from, *to));
        let cycle = cycles::through(from, async |ids: Vec<Id>| Ok(ids.into_iter().flat_map(leaving).collect())).await?;
        if cycle.is_some() {
            self.0.entry(from).or_default().pop();
        }
        Ok(cycle.is_none())
    }
}

/// An operation's input, held to the same limits as a request's. What is `null` is left out.
fn fields<T: DeserializeOwned>(mut given: Value) -> Result<T> {
    given.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    parse(&given, drop)
}
