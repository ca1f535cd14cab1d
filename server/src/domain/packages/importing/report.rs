//! What an import did, and the same told as a plan for its preview.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::CollisionStrategy;
use crate::domain::{
    packages::{Manifest, PackageFile, Parts, manifest::PackagedInput},
    prelude::*,
};

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ImportAction)]
pub enum Outcome {
    Created,
    Updated,
    Skipped,
    Unchanged,
}

#[apply(view)]
#[schema(as = ImportedRecord)]
pub struct Entry {
    pub slug: String,
    pub id: Option<Uuid>,
    pub action: Outcome,
    pub name: String,
    pub reason: Option<String>,
}

impl Entry {
    pub fn new(action: Outcome, slug: &str, id: impl Into<Uuid>, name: &str) -> Self {
        Self { slug: slug.into(), id: Some(id.into()), action, name: name.into(), reason: None }
    }

    pub fn left_out(slug: &str, name: &str, reason: &str) -> Self {
        Self { slug: slug.into(), id: None, action: Outcome::Skipped, name: name.into(), reason: Some(reason.into()) }
    }

    pub fn because(self, reason: Option<&str>) -> Self {
        Self { reason: reason.map(Into::into), ..self }
    }
}

/// How an agent would be run.
#[apply(view)]
pub struct PlannedRuntime {
    pub adapter_type: String,
    /// The package names no adapter that this server has, so this is the request's `defaultAdapter`.
    pub is_default: bool,
    /// The program with its arguments, or the webhook's URL.
    pub command: Option<String>,
    /// The `dangerously*` settings that are on.
    pub dangerous_flags: Vec<String>,
    /// With the values of `env` and `headers` hidden.
    #[schema(value_type = HashMap<String, Value>)]
    pub adapter_config: Object,
}

#[apply(view)]
pub struct ImportedAgent {
    #[serde(flatten)]
    pub entry: Entry,
    pub runtime: Option<PlannedRuntime>,
    /// The hire's approval, in a company that gates hires.
    pub approval_id: Option<ApprovalId>,
}

#[apply(view)]
pub struct ImportedPackageSkill {
    #[serde(flatten)]
    pub entry: Entry,
    pub original_key: String,
    pub original_slug: String,
    /// The same as `name`.
    pub key: String,
}

#[apply(view)]
pub struct ImportedRoutine {
    #[serde(flatten)]
    pub entry: Entry,
    /// The same as `name`.
    pub title: String,
    pub status: RoutineStatus,
}

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputSource {
    /// `secretValues`.
    Request,
    /// The package's default.
    Package,
    /// A secret that the company has already.
    Company,
    /// Nowhere yet. A secret is made without a value, and is listed for attention.
    Missing,
}

#[apply(view)]
pub struct ImportedInput {
    #[serde(flatten)]
    pub input: PackagedInput,
    /// Where its value comes from.
    pub source: InputSource,
}

#[apply(view)]
#[derive(Default)]
pub struct ImportedRecords {
    pub goals: Vec<Entry>,
    pub agents: Vec<ImportedAgent>,
    pub squads: Vec<Entry>,
    pub skills: Vec<ImportedPackageSkill>,
    pub projects: Vec<Entry>,
    pub issues: Vec<Entry>,
    pub routines: Vec<ImportedRoutine>,
    pub env_inputs: Vec<ImportedInput>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub errors: Vec<String>,
}

#[apply(view)]
pub struct ImportedCompany {
    pub id: CompanyId,
    pub name: String,
    pub issue_prefix: String,
    pub action: Outcome,
    pub budget_monthly_cents: i64,
}

#[apply(view)]
pub struct ImportResult {
    pub company: ImportedCompany,
    #[serde(flatten)]
    pub records: ImportedRecords,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PlannedAction {
    Create,
    Update,
    Skip,
    None,
}

impl From<Outcome> for PlannedAction {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Created => Self::Create,
            Outcome::Updated => Self::Update,
            Outcome::Skipped => Self::Skip,
            Outcome::Unchanged => Self::None,
        }
    }
}

#[apply(view)]
pub struct PlannedRecord {
    pub slug: String,
    pub action: PlannedAction,
    pub planned_name: String,
    pub reason: Option<String>,
}

#[apply(view)]
pub struct PlannedAgent {
    #[serde(flatten)]
    pub record: PlannedRecord,
    pub existing_agent_id: Option<Uuid>,
    pub runtime: Option<PlannedRuntime>,
    /// The company gates hires, so it would wait for the board.
    pub needs_approval: bool,
}

#[apply(view)]
pub struct PlannedProject {
    #[serde(flatten)]
    pub record: PlannedRecord,
    pub existing_project_id: Option<Uuid>,
}

#[apply(view)]
pub struct PlannedTask {
    #[serde(flatten)]
    pub record: PlannedRecord,
    /// The same as `plannedName`.
    pub planned_title: String,
    pub is_routine: bool,
}

#[apply(view)]
pub struct ImportPlan {
    pub company_action: PlannedAction,
    pub company_name: String,
    pub budget_monthly_cents: i64,
    pub goal_plans: Vec<PlannedRecord>,
    pub agent_plans: Vec<PlannedAgent>,
    pub squad_plans: Vec<PlannedRecord>,
    pub skill_plans: Vec<PlannedRecord>,
    pub project_plans: Vec<PlannedProject>,
    pub issue_plans: Vec<PlannedTask>,
}

#[apply(view)]
pub struct ImportPreview {
    pub include: Parts,
    pub target_company_id: Option<CompanyId>,
    pub target_company_name: Option<String>,
    pub collision_strategy: CollisionStrategy,
    pub selected_agent_slugs: Vec<String>,
    pub plan: ImportPlan,
    pub manifest: Manifest,
    pub files: BTreeMap<String, PackageFile>,
    pub env_inputs: Vec<ImportedInput>,
    pub warnings: Vec<String>,
    /// With any, the import would be refused.
    pub errors: Vec<String>,
}

impl From<Entry> for PlannedRecord {
    fn from(entry: Entry) -> Self {
        Self { slug: entry.slug, action: entry.action.into(), planned_name: entry.name, reason: entry.reason }
    }
}

impl ImportPlan {
    /// The ids of what was created are dropped, because a preview undoes it.
    pub fn of(company: ImportedCompany, done: ImportedRecords) -> Self {
        let existing = |entry: &Entry| entry.id.filter(|_| entry.action != Outcome::Created);
        let agent = |ImportedAgent { entry, runtime, approval_id }| PlannedAgent {
            existing_agent_id: existing(&entry),
            record: entry.into(),
            runtime,
            needs_approval: approval_id.is_some(),
        };
        let project = |entry: Entry| PlannedProject { existing_project_id: existing(&entry), record: entry.into() };
        let task = |entry: Entry, is_routine| PlannedTask {
            planned_title: entry.name.clone(),
            record: entry.into(),
            is_routine,
        };
        let routines = done.routines.into_iter().map(|routine| task(routine.entry, true));
        Self {
            company_action: company.action.into(),
            company_name: company.name,
            budget_monthly_cents: company.budget_monthly_cents,
            goal_plans: done.goals.into_iter().map(Into::into).collect(),
            agent_plans: done.agents.into_iter().map(agent).collect(),
            squad_plans: done.squads.into_iter().map(Into::into).collect(),
            skill_plans: done.skills.into_iter().map(|skill| skill.entry.into()).collect(),
            project_plans: done.projects.into_iter().map(project).collect(),
            issue_plans: done.issues.into_iter().map(|entry| task(entry, false)).chain(routines).collect(),
        }
    }
}
