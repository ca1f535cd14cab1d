//! Agents, their settings and the conversations that they resume.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{HoldKind, Object, Timestamp};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct RuntimeConfig {
    pub heartbeat: HeartbeatConfig,
}

/// What may wake an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct HeartbeatConfig {
    /// Whether the timer runs.
    pub enabled: bool,
    pub interval_sec: u32,
    /// With `false`, only the timer wakes the agent.
    pub wake_on_demand: bool,
    /// Overrides `wakeOnDemand` for assignments.
    pub wake_on_assignment: Option<bool>,
    /// Overrides `wakeOnDemand` for "run now".
    pub wake_on_on_demand: Option<bool>,
    /// Overrides `wakeOnDemand` for comments, mentions, decisions and follow-up runs.
    pub wake_on_automation: Option<bool>,
    /// From 1 to 50.
    pub max_concurrent_runs: u32,
    /// With `false`, every tick starts a run, and pays for it, even when the agent has no work.
    pub skip_timer_when_no_actionable_work: bool,
}

impl Default for HeartbeatConfig {
    fn default() -> Self {
        Self {
            enabled: false,
            interval_sec: 0,
            wake_on_demand: true,
            wake_on_assignment: None,
            wake_on_on_demand: None,
            wake_on_automation: None,
            max_concurrent_runs: 1,
            skip_timer_when_no_actionable_work: true,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Permissions {
    /// Lets the agent hire copies of its own set-up without approval, where the company does not require one.
    pub can_create_agents: bool,
}

/// Another model or adapter, for when the agent's own fails or is held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fallback {
    pub adapter_type: String,
    /// Laid over the agent's own settings, or over its `env` alone if the adapter is another.
    #[schema(value_type = HashMap<String, Value>)]
    pub adapter_config: Object,
}

/// Keeps an agent's adapter, or its fallback, from being given work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentHold {
    pub kind: HoldKind,
    /// The same for all agents that are held for one cause.
    pub key: String,
    pub reason: String,
    pub on_fallback: bool,
    pub since: Timestamp,
    /// When a spent quota resets.
    pub until: Option<Timestamp>,
}

pub mod agent {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "agents")]
    #[schema(as = AgentRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: AgentId,
        pub company_id: CompanyId,
        pub name: String,
        pub url_key: String,
        pub role: AgentRole,
        pub title: Option<String>,
        pub icon: Option<String>,
        pub status: AgentStatus,
        pub reports_to: Option<AgentId>,
        pub capabilities: Option<String>,
        /// Standing instructions, which every run is given.
        pub instructions: Option<String>,
        /// The names of its skills.
        #[schema(value_type = Vec<String>)]
        pub skills: Stored<Vec<String>>,
        pub context_mode: ContextMode,
        /// Replaces the prompt of each run.
        pub prompt_template: Option<String>,
        pub adapter_type: String,
        /// The adapter's settings, with env and header values hidden. Colleagues see `{}`.
        #[schema(value_type = HashMap<String, Value>)]
        pub adapter_config: Stored<Object>,
        #[serde(skip)]
        pub sealed_config: Sealed,
        /// With env and header values hidden. Colleagues see `null`.
        #[schema(value_type = Option<Fallback>)]
        pub fallback: Option<Stored<Fallback>>,
        #[serde(skip)]
        pub sealed_fallback: Option<Sealed>,
        /// The runner that it runs on. With neither this nor `runnerPool`, it runs on the server.
        pub runner_id: Option<RunnerId>,
        /// It runs on any runner that has this label.
        pub runner_pool: Option<String>,
        /// At most one on its own adapter, and one on its fallback.
        #[schema(value_type = Vec<AgentHold>)]
        pub holds: Stored<Vec<AgentHold>>,
        /// When the first of its holds runs out.
        #[serde(skip)]
        pub held_until: Option<Timestamp>,
        /// When its CLI is to be checked, if work waits for it.
        #[serde(skip)]
        pub next_check_at: Option<Timestamp>,
        #[schema(value_type = RuntimeConfig)]
        pub runtime_config: Stored<RuntimeConfig>,
        #[schema(value_type = Permissions)]
        pub permissions: Stored<Permissions>,
        /// The only people who may give it work and read its output. With none, everyone may.
        #[schema(value_type = Vec<UserId>)]
        pub private_to_user_ids: Stored<Vec<UserId>>,
        /// When its runs may start, in place of the company's working hours.
        #[schema(value_type = Option<WorkingHours>)]
        pub working_hours: Option<Stored<WorkingHours>>,
        #[schema(value_type = Option<HashMap<String, Value>>)]
        pub metadata: Option<Stored<Object>>,
        pub pause_reason: Option<PauseReason>,
        pub paused_at: Option<Timestamp>,
        pub last_heartbeat_at: Option<Timestamp>,
        pub next_timer_at: Option<Timestamp>,
        /// Ticks that started no run, because the agent was busy or had nothing to do.
        pub skipped_timer_ticks: i64,
        /// Runs without an issue that the agent has asked for since a person last woke it.
        #[serde(skip)]
        pub self_wakes: i64,
        /// A deleted agent keeps its row, so that its spend and history keep a name.
        #[serde(skip)]
        pub deleted_at: Option<Timestamp>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(AgentId, "agent");

    impl Model {
        pub fn is_on_runner(&self) -> bool {
            self.runner_id.is_some() || self.runner_pool.is_some()
        }
    }
}

pub mod conversation {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "conversations")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub agent_id: AgentId,
        /// The issue, or the agent itself for runs that have none.
        #[sea_orm(primary_key, auto_increment = false)]
        pub topic_id: uuid::Uuid,
        pub adapter_type: String,
        pub external_id: String,
        /// The runner that has it.
        pub runner_id: Option<RunnerId>,
        pub started_at: Timestamp,
    }
}
