//! The ledger, its totals and the budgets. Amounts are integer micro-dollars.

pub mod cost_event {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "cost_events")]
    #[schema(as = CostEventRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: CostEventId,
        pub company_id: CompanyId,
        pub agent_id: AgentId,
        pub issue_id: Option<IssueId>,
        pub project_id: Option<ProjectId>,
        pub goal_id: Option<GoalId>,
        pub heartbeat_run_id: Option<RunId>,
        pub billing_code: Option<String>,
        pub provider: String,
        pub biller: String,
        pub billing_type: String,
        pub model: String,
        pub input_tokens: i64,
        pub cached_input_tokens: i64,
        pub cache_write_tokens: i64,
        pub output_tokens: i64,
        pub cost_micros: i64,
        pub cost_basis: CostBasis,
        pub occurred_at: Timestamp,
        /// The time by which budgets and reports count the event.
        pub counted_at: Timestamp,
        pub created_at: Timestamp,
    }
}

pub mod tree_cost {
    use crate::table::prelude::*;

    /// What an issue has cost with its sub-issues at every depth.
    #[apply(table)]
    #[sea_orm(table_name = "tree_costs")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub issue_id: IssueId,
        pub cost_micros: i64,
    }
}

pub mod cost_total {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "cost_totals")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub dimension: Dimension,
        /// `yyyymmdd` for a day, `yyyymm` for a month, 0 for all time.
        #[sea_orm(primary_key, auto_increment = false)]
        pub period: i64,
        #[sea_orm(primary_key, auto_increment = false)]
        pub key: String,
        pub cost_micros: i64,
        pub estimated_micros: i64,
        pub unpriced_micros: i64,
        pub input_tokens: i64,
        pub cached_input_tokens: i64,
        pub cache_write_tokens: i64,
        pub output_tokens: i64,
    }
}

pub mod policy {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "budget_policies")]
    #[schema(as = PolicyRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: PolicyId,
        pub company_id: CompanyId,
        pub scope_type: BudgetScope,
        pub scope_id: uuid::Uuid,
        pub metric: BudgetMetric,
        pub window_kind: BudgetWindow,
        /// The length of a rolling window.
        pub window_hours: Option<i64>,
        /// In millionths of a dollar, a token or a run.
        pub amount_micros: i64,
        pub warn_percent: i64,
        pub hard_stop_enabled: bool,
        pub status: BudgetStatus,
        /// What the work needed when it was stopped below the limit. The stop lasts until that much is left.
        #[serde(skip)]
        pub short_of_micros: Option<i64>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(PolicyId, "budget policy");
}

pub mod incident {
    use crate::table::prelude::*;

    /// A budget that passed its warning or its limit.
    #[apply(record)]
    #[sea_orm(table_name = "budget_incidents")]
    #[schema(as = Incident)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: IncidentId,
        pub company_id: CompanyId,
        pub policy_id: PolicyId,
        pub scope_type: BudgetScope,
        pub scope_id: uuid::Uuid,
        pub threshold_type: Threshold,
        /// In the budget's cents, tokens or runs.
        pub amount_limit: i64,
        pub amount_observed: i64,
        pub status: IncidentStatus,
        pub approval_id: Option<ApprovalId>,
        pub resolved_at: Option<Timestamp>,
        pub created_at: Timestamp,
    }

    owned!(IncidentId, "budget incident");
}
