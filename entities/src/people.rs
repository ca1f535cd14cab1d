//! Who belongs to a company, who is invited to it, and what each of them follows.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{AgentId, CommentId, NoticeKind, UserId};

/// The latest thing that a person was told about an issue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub kind: NoticeKind,
    pub by_user_id: Option<UserId>,
    pub by_agent_id: Option<AgentId>,
    pub comment_id: Option<CommentId>,
}

pub mod membership {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "memberships")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub user_id: UserId,
        pub role: Role,
        pub muted_kinds: Stored<Vec<NoticeKind>>,
        pub created_at: Timestamp,
        /// It goes up when the whole inbox is marked read, so that no line has to change.
        pub inbox_round: i64,
    }
}

pub mod invitation {
    use crate::table::prelude::*;

    /// A link that lets one person join. It is deleted when it is used or revoked.
    #[apply(record)]
    #[sea_orm(table_name = "invitations")]
    #[schema(as = Invitation)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: InvitationId,
        pub company_id: CompanyId,
        /// The only address that may use it.
        pub email: Option<String>,
        pub role: Role,
        #[serde(skip)]
        pub token_hash: Vec<u8>,
        pub invited_by_user_id: UserId,
        pub expires_at: Timestamp,
        pub created_at: Timestamp,
    }

    owned!(InvitationId, "invitation");
}

pub mod subscription {
    use crate::table::prelude::*;

    /// One person's tie to one issue, and that issue's line in their inbox.
    #[apply(table)]
    #[sea_orm(table_name = "subscriptions")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub issue_id: IssueId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub user_id: UserId,
        pub state: SubscriptionState,
        pub unread_count: i64,
        pub notice: Option<Stored<Notice>>,
        pub notified_at: Option<Timestamp>,
        /// `unread_count` holds only while this is the membership's round.
        pub inbox_round: i64,
    }
}
