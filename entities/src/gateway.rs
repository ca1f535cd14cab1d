//! The keys that the metering gateway holds, and the calls that are passing through it.

pub mod provider_account {
    use crate::table::prelude::*;

    /// A company's key for a model provider.
    #[apply(record)]
    #[sea_orm(table_name = "provider_accounts")]
    #[schema(as = ProviderAccount)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: ProviderAccountId,
        pub company_id: CompanyId,
        pub provider: ModelProvider,
        /// With none, the provider's own API.
        pub base_url: Option<String>,
        #[serde(skip)]
        pub sealed_key: Sealed,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(ProviderAccountId, "provider account");
}

pub mod reservation {
    use crate::table::prelude::*;

    /// The most that a model call under way can cost. Every budget counts it until the call is booked.
    #[apply(table)]
    #[sea_orm(table_name = "reservations")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: ReservationId,
        pub company_id: CompanyId,
        pub run_id: RunId,
        pub agent_id: AgentId,
        pub issue_id: Option<IssueId>,
        pub project_id: Option<ProjectId>,
        pub provider: ModelProvider,
        pub model: String,
        pub input_tokens: i64,
        pub input_micros: i64,
        pub output_tokens: i64,
        pub output_micros: i64,
        /// How many replies are written side by side.
        pub choices: i64,
        pub is_streamed: bool,
        pub created_at: Timestamp,
        /// The server that carries the call keeps moving this on. Once it has passed, that server is taken for dead.
        pub expires_at: Timestamp,
    }

    owned!(ReservationId, "reservation");
}
