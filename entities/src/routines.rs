//! Routines, what sets them off, and their history.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::VariableType;

/// What `{{name}}` stands for in a routine's title and description.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct RoutineVariable {
    #[schema(required)]
    pub name: String,
    pub label: Option<String>,
    pub r#type: VariableType,
    pub default_value: Option<Value>,
    pub required: bool,
    /// The choices of a `select`.
    pub options: Vec<String>,
}

impl Default for RoutineVariable {
    fn default() -> Self {
        Self {
            name: String::new(),
            label: None,
            r#type: VariableType::Text,
            default_value: None,
            required: true,
            options: Vec::new(),
        }
    }
}

pub mod routine {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "routines")]
    #[schema(as = RoutineRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: RoutineId,
        pub company_id: CompanyId,
        pub title: String,
        pub description: Option<String>,
        pub mode: RoutineMode,
        pub status: RoutineStatus,
        pub assignee_agent_id: Option<AgentId>,
        pub project_id: Option<ProjectId>,
        pub goal_id: Option<GoalId>,
        pub parent_issue_id: Option<IssueId>,
        pub priority: Priority,
        pub concurrency_policy: ConcurrencyPolicy,
        pub catch_up_policy: CatchUpPolicy,
        #[schema(value_type = Vec<RoutineVariable>)]
        pub variables: Stored<Vec<RoutineVariable>>,
        /// Why the routine paused itself.
        pub pause_reason: Option<String>,
        pub consecutive_failures: i64,
        #[serde(skip)]
        pub last_run_id: Option<RoutineRunId>,
        pub last_triggered_at: Option<Timestamp>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(RoutineId, "routine");
}

pub mod routine_trigger {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "routine_triggers")]
    #[schema(as = RoutineTrigger)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: TriggerId,
        pub company_id: CompanyId,
        pub routine_id: RoutineId,
        pub kind: TriggerKind,
        pub label: Option<String>,
        pub enabled: bool,
        pub cron_expression: Option<String>,
        pub timezone: Option<String>,
        /// Set while a schedule is enabled and its routine is active.
        pub next_run_at: Option<Timestamp>,
        pub last_fired_at: Option<Timestamp>,
        /// Names a webhook in its URL. It is no secret.
        pub public_id: Option<TriggerId>,
        pub signing_mode: Option<SigningMode>,
        pub replay_window_sec: Option<i64>,
        #[serde(skip)]
        pub sealed_secret: Option<Sealed>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(TriggerId, "trigger");
}

pub mod routine_run {
    use crate::table::prelude::*;

    /// One firing of a routine, or one that was skipped.
    #[apply(record)]
    #[sea_orm(table_name = "routine_runs")]
    #[schema(as = RoutineRun)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: RoutineRunId,
        pub company_id: CompanyId,
        pub routine_id: RoutineId,
        pub trigger_id: Option<TriggerId>,
        pub source: RoutineSource,
        pub status: RoutineRunStatus,
        /// The slot of a schedule.
        pub scheduled_for: Option<Timestamp>,
        pub linked_issue_id: Option<IssueId>,
        /// The agent's run, in the mode `run_agent`.
        pub heartbeat_run_id: Option<RunId>,
        pub coalesced_into_run_id: Option<RoutineRunId>,
        /// Why it failed or was skipped.
        pub failure_reason: Option<String>,
        pub triggered_at: Timestamp,
        pub completed_at: Option<Timestamp>,
    }

    owned!(RoutineRunId, "routine run");
}

pub mod routine_payload {
    use crate::table::prelude::*;

    /// The JSON that a firing came with, kept apart so that lists never read it.
    #[apply(table)]
    #[sea_orm(table_name = "routine_payloads")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub routine_id: RoutineId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub run_id: RoutineRunId,
        pub body: RawJson,
    }
}

pub mod routine_delivery_key {
    use crate::table::prelude::*;

    /// Something that tells a webhook's delivery when it comes again.
    #[apply(table)]
    #[sea_orm(table_name = "routine_delivery_keys")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub trigger_id: TriggerId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub key_hash: Vec<u8>,
        pub run_id: RoutineRunId,
    }
}
