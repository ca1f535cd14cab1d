//! What the write path keeps beside the data: the activity log, counters and idempotency keys.

pub mod activity {
    use crate::table::prelude::*;

    /// One change, chained by its hash to the one before.
    #[apply(record)]
    #[sea_orm(table_name = "activity")]
    #[schema(as = Activity)]
    pub struct Model {
        pub id: ActivityId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        /// Counts from 1 in each company, with no gaps. It is also the id of the SSE event.
        #[sea_orm(primary_key, auto_increment = false)]
        pub seq: i64,
        pub actor_type: ActorType,
        pub actor_id: String,
        pub action: Action,
        pub entity_type: EntityType,
        pub entity_id: uuid::Uuid,
        pub agent_id: Option<AgentId>,
        pub run_id: Option<RunId>,
        pub issue_id: Option<IssueId>,
        /// `subject` names the record. `changes` maps fields to `{from, to}`; `record` is a new or deleted record.
        #[schema(value_type = Option<HashMap<String, Value>>)]
        pub details: Option<RawJson>,
        /// Only in a row that text was erased from: the digest of its details as they were, which `hash` covers.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        pub erased_digest: Option<String>,
        pub hash: String,
        pub created_at: Timestamp,
    }
}

pub mod activity_head {
    use crate::table::prelude::*;

    /// The end of a company's log. Its row lock is what makes that company's writes serial on PostgreSQL.
    #[apply(table)]
    #[sea_orm(table_name = "activity_heads")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        pub seq: i64,
        pub hash: String,
        /// What the first row is chained to: nothing, or the head of the log that was imported.
        pub origin_hash: String,
    }
}

pub mod progress_count {
    use crate::table::prelude::*;

    /// The issues of one project, milestone or goal, but for the cancelled ones.
    #[apply(table)]
    #[sea_orm(table_name = "progress_counts")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub group_id: uuid::Uuid,
        pub total: i64,
        pub done: i64,
    }
}

pub mod tally {
    use crate::table::prelude::*;

    /// A count that changes with what it counts, so that reading it costs the same at any size.
    #[apply(table)]
    #[sea_orm(table_name = "tallies")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub name: String,
        pub count: i64,
    }
}

pub mod idempotency_key {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "idempotency_keys")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub key_hash: Vec<u8>,
        pub request_hash: Vec<u8>,
        /// Encrypted, because a reply may hold a new token.
        pub reply: Sealed,
        pub created_at: Timestamp,
    }
}
