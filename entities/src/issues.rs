//! Issues and everything that hangs off one.

pub mod issue {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "issues")]
    #[schema(as = IssueRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: IssueId,
        pub company_id: CompanyId,
        pub identifier: String,
        pub issue_number: i64,
        pub title: String,
        pub description: Option<String>,
        pub status: IssueStatus,
        /// Set while its work is in the merge queue. Its status is then `in_review`.
        pub merge_status: Option<MergeStatus>,
        pub priority: Priority,
        pub assignee_agent_id: Option<AgentId>,
        pub assignee_user_id: Option<UserId>,
        /// Set when the assignee has the issue as this squad's leader.
        pub assignee_squad_id: Option<SquadId>,
        pub project_id: Option<ProjectId>,
        pub milestone_id: Option<MilestoneId>,
        pub goal_id: Option<GoalId>,
        pub parent_id: Option<IssueId>,
        /// The live run that holds the issue.
        pub checkout_run_id: Option<RunId>,
        /// Set while the assignee holds the issue with a key and no run.
        pub lease_expires_at: Option<Timestamp>,
        pub created_by_agent_id: Option<AgentId>,
        pub created_by_user_id: Option<UserId>,
        /// The agent that gave the issue to its assignee.
        pub requested_by_agent_id: Option<AgentId>,
        pub origin_kind: String,
        pub origin_id: Option<String>,
        pub request_depth: i64,
        pub billing_code: Option<String>,
        /// Why no run starts until a person acts.
        pub hold_reason: Option<String>,
        /// When the assignee wants to be woken.
        pub wake_at: Option<Timestamp>,
        /// Runs since the last input from a person, finished sub-issue or finished blocker.
        #[serde(skip)]
        pub unattended_runs: i64,
        pub open_questions: i64,
        /// Who must review it. With `null`, its project's reviewers must.
        #[schema(value_type = Option<Team>)]
        pub reviewers: Option<Stored<Team>>,
        /// Whoever has had it to work on, or has handed it in; the latest last. None of them may review it.
        #[serde(skip)]
        pub authors: Stored<Vec<Worker>>,
        pub started_at: Option<Timestamp>,
        pub completed_at: Option<Timestamp>,
        pub cancelled_at: Option<Timestamp>,
        pub hidden_at: Option<Timestamp>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(IssueId, "issue");
}

pub mod issue_blocker {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "issue_blockers")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub issue_id: IssueId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub blocker_id: IssueId,
    }
}

pub mod label {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "labels")]
    #[schema(as = Label)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: LabelId,
        pub company_id: CompanyId,
        pub name: String,
        pub color: String,
        pub created_at: Timestamp,
    }

    owned!(LabelId, "label");
}

pub mod issue_label {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "issue_labels")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub issue_id: IssueId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub label_id: LabelId,
    }
}

pub mod comment {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "comments")]
    #[schema(as = Comment)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: CommentId,
        pub company_id: CompanyId,
        pub issue_id: IssueId,
        pub body: String,
        pub author_type: ActorType,
        pub author_agent_id: Option<AgentId>,
        pub author_user_id: Option<UserId>,
        /// The key of the plugin that wrote it. An agent or a person that is named too is whom it says it speaks for.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        pub author_plugin: Option<String>,
        pub created_by_run_id: Option<RunId>,
        pub created_at: Timestamp,
    }

    owned!(CommentId, "comment");
}

pub mod document {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "documents")]
    #[schema(as = Document)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: DocumentId,
        pub company_id: CompanyId,
        pub issue_id: IssueId,
        pub key: String,
        pub title: Option<String>,
        pub format: DocumentFormat,
        pub body: String,
        pub latest_revision_id: RevisionId,
        pub latest_revision_number: i64,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }
}

pub mod revision {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "revisions")]
    #[schema(as = Revision)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: RevisionId,
        pub company_id: CompanyId,
        pub document_id: DocumentId,
        pub key: String,
        pub revision_number: i64,
        pub title: Option<String>,
        pub body: String,
        pub change_summary: Option<String>,
        pub created_by_agent_id: Option<AgentId>,
        pub created_by_user_id: Option<UserId>,
        pub created_at: Timestamp,
    }

    owned!(RevisionId, "revision");
}

pub mod attachment {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "attachments")]
    #[schema(as = AttachmentRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: AttachmentId,
        pub company_id: CompanyId,
        pub issue_id: IssueId,
        pub issue_comment_id: Option<CommentId>,
        pub original_filename: String,
        pub content_type: String,
        pub byte_size: i64,
        pub sha256: String,
        pub created_by_agent_id: Option<AgentId>,
        pub created_by_user_id: Option<UserId>,
        pub created_at: Timestamp,
    }

    owned!(AttachmentId, "attachment");
}
