//! What an agent asks on an issue, and the answer. The API calls one an interaction.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{AgentId, CommentId, DocumentId, GoalId, IssueId, Priority, ProjectId, UserId};

macro_rules! shapes {
    ($($(#[$attribute:meta])* pub struct $name:ident $fields:tt)+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
        #[serde(rename_all = "camelCase")]
        pub struct $name $fields
    )+};
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum InteractionPayload {
    Tasks(TaskSuggestions),
    Questions(Questionnaire),
    Confirmation(Box<Confirmation>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SelectionMode {
    Single,
    Multi,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TargetType {
    IssueDocument,
    Custom,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InteractionOutcome {
    Accepted,
    Rejected,
    Answered,
    Withdrawn,
    SupersededByComment,
    StaleTarget,
    IssueClosed,
}

shapes! {
    /// The payload of `suggest_tasks`.
    pub struct TaskSuggestions {
        /// Only 1.
        pub version: Option<u8>,
        /// Left out, the tasks become sub-issues of the issue that they were suggested on.
        pub default_parent_id: Option<IssueId>,
        pub tasks: Vec<SuggestedTask>,
    }

    pub struct SuggestedTask {
        pub client_key: String,
        /// Another task of this suggestion.
        pub parent_client_key: Option<String>,
        pub parent_id: Option<IssueId>,
        pub title: String,
        pub description: Option<String>,
        pub priority: Option<Priority>,
        /// Only `standard`.
        pub work_mode: Option<String>,
        pub assignee_agent_id: Option<AgentId>,
        pub assignee_user_id: Option<UserId>,
        pub project_id: Option<ProjectId>,
        pub goal_id: Option<GoalId>,
        pub billing_code: Option<String>,
        /// Names. A label that the company lacks is created.
        pub labels: Option<Vec<String>>,
        /// Whoever accepts is shown every task, so this changes nothing.
        pub hidden_in_preview: Option<bool>,
    }

    /// The payload of `ask_user_questions`.
    pub struct Questionnaire {
        /// Only 1.
        pub version: Option<u8>,
        pub title: Option<String>,
        pub submit_label: Option<String>,
        /// Unless `false`, a person's comment on the issue takes the place of an answer.
        pub supersede_on_user_comment: Option<bool>,
        pub questions: Vec<Question>,
    }

    pub struct Question {
        pub id: String,
        pub prompt: String,
        pub help_text: Option<String>,
        /// The default is `single`.
        pub selection_mode: Option<SelectionMode>,
        pub required: Option<bool>,
        /// A question can always be answered in words, so it needs none.
        #[serde(default)]
        pub options: Vec<Choice>,
    }

    pub struct Choice {
        pub id: String,
        pub label: String,
        pub description: Option<String>,
    }

    /// The payload of `request_confirmation`, and with `options` that of `request_checkbox_confirmation`.
    pub struct Confirmation {
        /// Only 1.
        pub version: Option<u8>,
        pub prompt: String,
        pub details_markdown: Option<String>,
        #[serde(default)]
        pub options: Vec<Choice>,
        #[serde(default)]
        pub default_selected_option_ids: Vec<String>,
        pub min_selected: Option<usize>,
        pub max_selected: Option<usize>,
        pub accept_label: Option<String>,
        pub reject_label: Option<String>,
        pub reject_requires_reason: Option<bool>,
        pub reject_reason_label: Option<String>,
        pub allow_decline_reason: Option<bool>,
        pub decline_reason_placeholder: Option<String>,
        /// Unless `false`, a person's comment on the issue takes the place of an answer.
        pub supersede_on_user_comment: Option<bool>,
        pub target: Option<ConfirmationTarget>,
    }

    /// What is to be confirmed. A document can be confirmed only while `revisionId` is its latest.
    pub struct ConfirmationTarget {
        #[serde(rename = "type")]
        pub kind: TargetType,
        pub key: String,
        pub issue_id: Option<IssueId>,
        pub document_id: Option<DocumentId>,
        pub revision_id: Option<String>,
        pub revision_number: Option<i64>,
        pub label: Option<String>,
        pub href: Option<String>,
    }

    pub struct Answer {
        pub question_id: String,
        #[serde(default)]
        pub option_ids: Vec<String>,
        pub other_text: Option<String>,
    }

    pub struct CreatedTask {
        pub client_key: String,
        pub issue_id: IssueId,
        pub identifier: String,
        pub title: String,
    }

    pub struct InteractionResult {
        /// Always 1.
        pub version: u8,
        pub outcome: InteractionOutcome,
        pub reason: Option<String>,
        /// The comment that holds the answer, or that took its place.
        pub comment_id: Option<CommentId>,
        pub answers: Vec<Answer>,
        pub selected_option_ids: Vec<String>,
        pub created_tasks: Vec<CreatedTask>,
        pub skipped_client_keys: Vec<String>,
    }
}

pub mod interaction {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "interactions")]
    #[schema(as = Interaction)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: InteractionId,
        pub company_id: CompanyId,
        pub issue_id: IssueId,
        pub kind: InteractionKind,
        pub status: InteractionStatus,
        pub title: Option<String>,
        pub summary: Option<String>,
        pub continuation_policy: ContinuationPolicy,
        pub resolver_policy: ResolverPolicy,
        pub addressee_agent_id: Option<AgentId>,
        pub addressee_user_id: Option<UserId>,
        pub source_comment_id: Option<CommentId>,
        pub source_run_id: Option<RunId>,
        pub created_by_agent_id: Option<AgentId>,
        pub created_by_user_id: Option<UserId>,
        #[schema(value_type = InteractionPayload)]
        pub payload: Stored<InteractionPayload>,
        #[schema(value_type = Option<InteractionResult>)]
        pub result: Option<Stored<InteractionResult>>,
        pub resolved_by_agent_id: Option<AgentId>,
        pub resolved_by_user_id: Option<UserId>,
        pub resolved_at: Option<Timestamp>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(InteractionId, "question");
}
