//! What a package holds, in one form, however its files put it. Records refer to each other by slug.

use bytes::Bytes;
use serde::Deserialize;

use crate::{domain::prelude::*, file_tree::Files};

#[apply(view)]
#[schema(as = PackageManifest)]
pub struct Manifest {
    pub schema_version: i64,
    pub company: PackagedCompany,
    pub goals: Vec<PackagedGoal>,
    pub agents: Vec<PackagedAgent>,
    pub teams: Vec<PackagedTeam>,
    pub skills: Vec<PackagedSkill>,
    pub projects: Vec<PackagedProject>,
    pub labels: Vec<PackagedLabel>,
    /// Routines too.
    pub issues: Vec<PackagedTask>,
    pub env_inputs: Vec<PackagedInput>,
}

#[apply(view)]
pub struct PackagedCompany {
    pub path: String,
    pub name: String,
    pub description: Option<String>,
    pub require_board_approval_for_new_agents: Option<bool>,
    pub working_hours: Option<WorkingHours>,
    pub budgets: Vec<PackagedBudget>,
}

#[apply(view)]
#[derive(Default, Deserialize)]
pub struct PackagedBudget {
    /// In cents, tokens or runs.
    pub amount: i64,
    /// `null` is the calendar month.
    pub window_kind: Option<BudgetWindow>,
    /// `null` is money.
    pub metric: Option<BudgetMetric>,
    pub window_hours: Option<i64>,
    pub warn_percent: Option<i64>,
    pub hard_stop_enabled: Option<bool>,
}

#[apply(view)]
pub struct PackagedGoal {
    pub slug: String,
    pub title: String,
    pub description: Option<String>,
    pub level: GoalLevel,
    pub status: GoalStatus,
    pub parent_slug: Option<String>,
    pub owner_agent_slug: Option<String>,
}

#[apply(view)]
pub struct PackagedAgent {
    pub slug: String,
    pub path: String,
    pub name: String,
    pub role: AgentRole,
    pub title: Option<String>,
    pub icon: Option<String>,
    pub capabilities: Option<String>,
    pub reports_to_slug: Option<String>,
    /// As the package names them.
    pub skills: Vec<String>,
    /// Which of the bundled skills it has. `null` is the usual ones.
    pub bundled_skills: Option<Vec<String>>,
    /// `null` if the package names none.
    pub adapter_type: Option<String>,
    /// Without `env` and `headers`, which are among the `envInputs`.
    #[schema(value_type = HashMap<String, Value>)]
    pub adapter_config: Object,
    pub runtime_config: RuntimeConfig,
    pub can_create_agents: Option<bool>,
    pub context_mode: Option<ContextMode>,
    pub prompt_template: Option<String>,
    pub working_hours: Option<WorkingHours>,
    /// It works only for whoever imports it.
    pub private: bool,
    pub budgets: Vec<PackagedBudget>,
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub metadata: Option<Object>,
    #[serde(skip)]
    pub instructions: Option<String>,
}

#[apply(view)]
pub struct PackagedTeam {
    pub slug: String,
    pub path: String,
    pub name: String,
    pub description: Option<String>,
    pub manager_slug: Option<String>,
    pub member_slugs: Vec<String>,
    #[serde(skip)]
    pub instructions: Option<String>,
}

#[apply(view)]
pub struct PackagedSkill {
    pub key: String,
    pub slug: String,
    pub path: String,
    /// Its name in the catalogue.
    pub name: String,
    pub description: String,
    /// Where a refresh finds the skill, if the package has only a stub of it.
    pub upstream: Option<SkillSource>,
    #[serde(skip)]
    pub files: Files,
}

#[apply(view)]
pub struct PackagedProject {
    pub slug: String,
    pub path: String,
    pub name: String,
    pub description: Option<String>,
    pub status: Option<ProjectStatus>,
    pub lead_agent_slug: Option<String>,
    pub goal_slugs: Vec<String>,
    pub reviewer_slugs: Vec<String>,
    pub worker_slugs: Vec<String>,
    pub target_date: Option<String>,
    pub color: Option<String>,
    pub milestones: Vec<PackagedMilestone>,
    pub budgets: Vec<PackagedBudget>,
}

#[apply(view)]
#[derive(Default, Deserialize)]
pub struct PackagedMilestone {
    pub name: String,
    pub description: Option<String>,
    pub target_date: Option<String>,
}

#[apply(view)]
pub struct PackagedLabel {
    pub name: String,
    pub color: String,
}

#[apply(view)]
pub struct PackagedTask {
    pub slug: String,
    pub path: String,
    pub identifier: Option<String>,
    pub title: String,
    pub description: Option<String>,
    pub status: IssueStatus,
    pub priority: Priority,
    pub assignee_agent_slug: Option<String>,
    pub assignee_team_slug: Option<String>,
    pub project_slug: Option<String>,
    pub goal_slug: Option<String>,
    pub milestone: Option<String>,
    pub parent_slug: Option<String>,
    pub blocked_by_slugs: Vec<String>,
    pub label_names: Vec<String>,
    pub reviewer_slugs: Option<Vec<String>>,
    pub billing_code: Option<String>,
    pub recurring: bool,
    pub routine: Option<PackagedRoutine>,
    #[serde(skip)]
    pub history: History,
    /// It does not take its project's goal.
    #[serde(skip)]
    pub has_no_goal: bool,
}

#[apply(view)]
pub struct PackagedRoutine {
    /// What it is once the import has been started.
    pub status: RoutineStatus,
    pub mode: Option<RoutineMode>,
    pub concurrency_policy: Option<ConcurrencyPolicy>,
    pub catch_up_policy: Option<CatchUpPolicy>,
    pub variables: Vec<RoutineVariable>,
    pub triggers: Vec<PackagedTrigger>,
}

#[apply(view)]
pub struct PackagedTrigger {
    pub kind: TriggerKind,
    pub label: Option<String>,
    pub enabled: bool,
    pub cron_expression: Option<String>,
    pub timezone: Option<String>,
    pub signing_mode: Option<SigningMode>,
    pub replay_window_sec: Option<i64>,
}

#[derive(Default)]
pub struct History {
    pub created_at: Option<Timestamp>,
    pub started_at: Option<Timestamp>,
    pub completed_at: Option<Timestamp>,
    pub cancelled_at: Option<Timestamp>,
    pub comments: Vec<PackagedComment>,
    pub documents: Vec<PackagedDocument>,
    pub attachments: Vec<PackagedAttachment>,
}

pub struct PackagedComment {
    pub body: String,
    pub author_type: ActorType,
    pub author_agent_slug: Option<String>,
    pub created_at: Option<Timestamp>,
}

pub struct PackagedDocument {
    pub key: String,
    pub title: Option<String>,
    pub body: String,
}

pub struct PackagedAttachment {
    /// Known early, because the bytes are stored before the write that names them.
    pub id: AttachmentId,
    pub filename: String,
    pub content_type: String,
    pub sha256: String,
    pub comment_index: Option<usize>,
    pub bytes: Bytes,
}

/// A variable or a header that an agent or a project needs a value for.
#[apply(view)]
#[derive(Clone)]
pub struct PackagedInput {
    pub key: String,
    pub description: Option<String>,
    pub agent_slug: Option<String>,
    pub project_slug: Option<String>,
    pub is_header: bool,
    pub kind: InputKind,
    pub requirement: InputRequirement,
    pub default_value: Option<String>,
    /// The company's secret that holds the value. The default is one named as the input.
    pub secret: Option<String>,
    /// What a header has before the value, such as `Bearer`.
    pub scheme: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    Secret,
    Plain,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputRequirement {
    Required,
    Optional,
}
