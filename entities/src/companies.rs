//! A company and what its work is for: goals, projects and milestones.

pub mod company {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "companies")]
    #[schema(as = CompanyRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: CompanyId,
        pub name: String,
        pub description: Option<String>,
        pub status: CompanyStatus,
        pub pause_reason: Option<PauseReason>,
        pub issue_prefix: String,
        pub issue_counter: i64,
        /// Whether a hire waits for the board.
        pub require_board_approval_for_new_agents: bool,
        /// An image attached to one of the company's issues.
        pub logo_asset_id: Option<AttachmentId>,
        /// When runs may start, for the agents that have no working hours of their own.
        #[schema(value_type = Option<WorkingHours>)]
        pub working_hours: Option<Stored<WorkingHours>>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    impl Owned for Model {
        type Id = CompanyId;
        const NOUN: &'static str = "company";

        fn id(&self) -> CompanyId {
            self.id
        }

        fn company_id(&self) -> CompanyId {
            self.id
        }
    }
}

pub mod goal {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "goals")]
    #[schema(as = GoalRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: GoalId,
        pub company_id: CompanyId,
        pub title: String,
        pub description: Option<String>,
        pub level: GoalLevel,
        pub status: GoalStatus,
        pub parent_id: Option<GoalId>,
        pub owner_agent_id: Option<AgentId>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(GoalId, "goal");
}

pub mod project {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "projects")]
    #[schema(as = ProjectRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: ProjectId,
        pub company_id: CompanyId,
        pub name: String,
        pub url_key: String,
        pub description: Option<String>,
        pub status: ProjectStatus,
        #[schema(value_type = Vec<GoalId>)]
        pub goal_ids: Stored<Vec<GoalId>>,
        pub lead_agent_id: Option<AgentId>,
        /// The agents that pull its unassigned `todo` issues when they are idle.
        #[schema(value_type = Option<Vec<AgentId>>)]
        pub worker_agent_ids: Option<Stored<Vec<AgentId>>>,
        /// Set while its ready queue may hold an issue.
        #[serde(skip)]
        pub pull_wanted_at: Option<Timestamp>,
        pub target_date: Option<String>,
        pub color: Option<String>,
        /// Variables for runs on the project's issues, with their values hidden.
        #[schema(value_type = Option<HashMap<String, Value>>)]
        pub env: Option<Stored<Object>>,
        #[serde(skip)]
        pub sealed_env: Option<Sealed>,
        /// Who must review the project's issues before they are done.
        #[schema(value_type = Option<Team>)]
        pub reviewers: Option<Stored<Team>>,
        pub pause_reason: Option<PauseReason>,
        pub archived_at: Option<Timestamp>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(ProjectId, "project");
}

pub mod milestone {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "milestones")]
    #[schema(as = MilestoneRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: MilestoneId,
        pub company_id: CompanyId,
        pub project_id: ProjectId,
        pub name: String,
        pub description: Option<String>,
        pub target_date: Option<String>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(MilestoneId, "milestone");
}
