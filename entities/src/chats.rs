//! One person's talk with one agent, outside any issue.

pub mod chat {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "chats")]
    #[schema(as = Chat)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: ChatId,
        pub company_id: CompanyId,
        pub user_id: UserId,
        pub agent_id: AgentId,
        pub title: String,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(ChatId, "chat");
}

pub mod chat_message {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "chat_messages")]
    #[schema(as = ChatMessage)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: ChatMessageId,
        pub company_id: CompanyId,
        pub chat_id: ChatId,
        pub author_type: ActorType,
        /// The run that wrote it.
        pub run_id: Option<RunId>,
        pub body: String,
        /// Whether it asks the agent to create issues.
        pub make_issues: bool,
        /// On a `system` message, the issue that the agent has just created.
        pub issue_id: Option<IssueId>,
        pub created_at: Timestamp,
    }

    owned!(ChatMessageId, "message");
}
