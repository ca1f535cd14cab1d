//! People, and the credentials of people and agents.

pub mod user {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "users")]
    #[schema(as = User)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: UserId,
        pub name: String,
        /// What they sign in with, in lower case. The instance's owner may have none.
        pub email: Option<String>,
        /// Whoever set the server up. They own every company on it.
        pub is_instance_owner: bool,
        #[serde(skip)]
        pub password_hash: Option<String>,
        pub created_at: Timestamp,
    }
}

pub mod credential {
    use crate::table::prelude::*;

    /// A sign-in, token or key. Only the SHA-256 of its secret is kept.
    #[apply(record)]
    #[sea_orm(table_name = "credentials")]
    #[schema(as = Credential)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: CredentialId,
        pub kind: CredentialKind,
        pub name: String,
        #[serde(skip)]
        pub token_hash: Vec<u8>,
        pub user_id: Option<UserId>,
        pub company_id: Option<CompanyId>,
        pub agent_id: Option<AgentId>,
        pub expires_at: Option<Timestamp>,
        pub revoked_at: Option<Timestamp>,
        pub created_at: Timestamp,
    }
}
