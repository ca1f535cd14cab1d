//! Runs. A wake is a run that has not started.

use serde::{Deserialize, Serialize};
use strum::Display;
use utoipa::ToSchema;

use crate::{
    ActorType, ApprovalId, ApprovalStatus, ChatMessageId, CommentId, InteractionId, IssueId, Object, RoutineRunId,
    SquadId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum WakeReason {
    IssueAssigned,
    IssueCheckedOut,
    IssueStatusChanged,
    IssueCommented,
    IssueReopenedViaComment,
    IssueCommentMentioned,
    IssueBlockersResolved,
    IssueChildrenCompleted,
    IssueContinuationNeeded,
    MissingIssueComment,
    IssueTimeReached,
    IssueLeaseExpired,
    ReviewRequested,
    ReviewChangesRequested,
    MergeConflict,
    MergeFailed,
    QuestionAsked,
    QuestionAnswered,
    ChatMessage,
    ApprovalApproved,
    ApprovalRejected,
    ApprovalRevisionRequested,
    ApprovalCancelled,
    ApprovalCommented,
    ReportFailed,
    HeartbeatTimer,
    RoutineFired,
    OnDemand,
    Retry,
    Resumed,
}

/// One reason for a run. Causes that arrive before it starts share it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    pub reason: WakeReason,
    pub by: ActorType,
    /// The caller's own reason, or what the server wants the agent to know.
    pub note: Option<String>,
    pub comment_id: Option<CommentId>,
    /// The squad that the comment mentions, and this agent leads.
    pub squad_id: Option<SquadId>,
    pub interaction_id: Option<InteractionId>,
    pub chat_message_id: Option<ChatMessageId>,
    pub approval_id: Option<ApprovalId>,
    pub approval_status: Option<ApprovalStatus>,
    pub routine_run_id: Option<RoutineRunId>,
    pub issue_ids: Vec<IssueId>,
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub payload: Option<Object>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunUsage {
    pub input_tokens: i64,
    pub cached_input_tokens: i64,
    pub cache_write_tokens: i64,
    pub output_tokens: i64,
    pub cost_micros: i64,
}

pub mod run {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "runs")]
    #[schema(as = RunRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: RunId,
        pub company_id: CompanyId,
        pub agent_id: AgentId,
        pub issue_id: Option<IssueId>,
        /// The chat that it answers. Its output is then private to that chat.
        pub chat_id: Option<ChatId>,
        pub status: RunStatus,
        #[serde(skip)]
        pub phase: Option<RunPhase>,
        pub invocation_source: InvocationSource,
        pub trigger_detail: Option<TriggerDetail>,
        #[schema(value_type = Vec<Cause>)]
        pub causes: Stored<Vec<Cause>>,
        /// How many runs in a row failed before this one.
        pub failed_attempts: i64,
        /// How many of the last of those failed as soon as they started.
        #[serde(skip)]
        pub quick_failures: i64,
        /// Whether it runs on the agent's fallback.
        pub on_fallback: bool,
        /// `null` for a run on a server, and for a wake.
        pub runner_id: Option<RunnerId>,
        pub retry_of_run_id: Option<RunId>,
        pub not_before: Option<Timestamp>,
        #[serde(skip)]
        pub fresh_conversation: bool,
        #[serde(skip)]
        pub made_progress: bool,
        #[serde(skip)]
        pub token_hash: Option<Vec<u8>>,
        /// The server that started its process.
        pub server_id: Option<ServerId>,
        pub started_at: Option<Timestamp>,
        pub finished_at: Option<Timestamp>,
        pub exit_code: Option<i64>,
        pub signal: Option<String>,
        pub error: Option<String>,
        pub error_code: Option<String>,
        #[schema(value_type = Option<RunUsage>)]
        pub usage_json: Option<Stored<RunUsage>>,
        /// The providers that it has called through the gateway.
        #[serde(skip)]
        pub metered_providers: Option<Stored<Vec<ModelProvider>>>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(RunId, "run");
}

pub mod run_result {
    use crate::table::prelude::*;

    /// The bulky part of a finished run, kept apart so that lists never read it.
    #[apply(table)]
    #[sea_orm(table_name = "run_results")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub run_id: RunId,
        pub company_id: CompanyId,
        pub result: Option<Stored<serde_json::Value>>,
        pub stdout_excerpt: String,
        pub stderr_excerpt: String,
    }
}
