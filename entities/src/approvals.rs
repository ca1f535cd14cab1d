//! Requests that wait for the board.

pub mod approval {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "approvals")]
    #[schema(as = Approval)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: ApprovalId,
        pub company_id: CompanyId,
        #[serde(rename = "type")]
        pub kind: ApprovalType,
        pub status: ApprovalStatus,
        /// What was asked, with the env and header values of any `adapterConfig` hidden.
        #[schema(value_type = HashMap<String, Value>)]
        pub payload: Stored<Object>,
        #[serde(skip)]
        pub sealed_payload: Sealed,
        /// The pending agent or the incident that the server opened this for. A payload cannot forge it.
        #[serde(skip)]
        pub subject_id: Option<uuid::Uuid>,
        pub requested_by_agent_id: Option<AgentId>,
        pub requested_by_user_id: Option<UserId>,
        pub decision_note: Option<String>,
        pub decided_by_user_id: Option<UserId>,
        pub decided_at: Option<Timestamp>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(ApprovalId, "approval");
}

pub mod approval_issue {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "approval_issues")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub issue_id: IssueId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub approval_id: ApprovalId,
    }
}

pub mod approval_comment {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "approval_comments")]
    #[schema(as = ApprovalComment)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: CommentId,
        pub company_id: CompanyId,
        pub approval_id: ApprovalId,
        pub body: String,
        pub author_agent_id: Option<AgentId>,
        pub author_user_id: Option<UserId>,
        pub created_at: Timestamp,
    }

    owned!(CommentId, "comment");
}
