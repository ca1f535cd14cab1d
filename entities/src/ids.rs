//! One id type for each kind of record. New ids sort by the time they were made.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::column::stored_as;

macro_rules! ids {
    ($($name:ident),+ $(,)?) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
        pub struct $name(pub Uuid);

        impl $name {
            pub fn generate() -> Self {
                Self(Uuid::now_v7())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl FromStr for $name {
            type Err = uuid::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }

        impl From<$name> for Uuid {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        stored_as!(for $name as Uuid, |id| id.0, |uuid| Ok(Self(uuid)));
    )+};
}

ids!(
    ActivityId,
    AgentId,
    ApprovalId,
    AttachmentId,
    AttentionMarkId,
    ChatId,
    ChatMessageId,
    CommentId,
    CompanyId,
    CostEventId,
    CredentialId,
    DeliveryId,
    DestinationId,
    DocumentId,
    GoalId,
    IncidentId,
    InvitationId,
    InteractionId,
    IssueId,
    LabelId,
    MachineId,
    MergeId,
    MilestoneId,
    NoteId,
    PluginEntityId,
    PluginId,
    PluginJobRunId,
    PluginLogId,
    PolicyId,
    ProjectId,
    ProviderAccountId,
    ReservationId,
    RevisionId,
    RoutineId,
    RoutineRunId,
    RunId,
    RunnerId,
    SecretId,
    ServerId,
    SkillId,
    TriggerId,
    SquadId,
    UserId,
    WorkspaceId,
);

impl CompanyId {
    /// Owns the changes that belong to no company, such as a new board token.
    pub const INSTANCE: Self = Self(Uuid::nil());
}
