//! Runners: other machines that do a company's runs.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What a runner has, and what its owner lets the server ask of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunnerOffer {
    /// Of its `holdco` program.
    pub version: String,
    /// Such as `linux x86_64`.
    pub system: String,
    pub max_runs: u32,
    /// The adapters that its owner permits.
    pub adapters: Vec<String>,
    /// Those of the adapters that it has found.
    pub runtimes: Vec<RunnerRuntime>,
    /// Whether the server may choose what is executed.
    pub allows_commands: bool,
    /// The variables that a run may set besides credentials and models.
    pub variables: Vec<String>,
    /// Where a run may work besides the runner's own folder.
    pub folders: Vec<String>,
    pub is_sandboxed: bool,
    /// Why it can start no command at all.
    pub obstacle: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunnerRuntime {
    pub adapter_type: String,
    pub usable: bool,
    /// It is then still of use to an agent that brings a key.
    pub is_signed_out: bool,
    pub version: Option<String>,
    /// What was found, or what to fix.
    pub detail: String,
}

pub mod runner {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "runners")]
    #[schema(as = RunnerRecord)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: RunnerId,
        pub company_id: CompanyId,
        pub name: String,
        /// The pools that it is in.
        #[schema(value_type = Vec<String>)]
        pub labels: Stored<Vec<String>>,
        /// `null` until it has connected.
        #[schema(value_type = Option<RunnerOffer>)]
        pub offer: Option<Stored<RunnerOffer>>,
        /// Of its join token until that is used, and then of its own token.
        #[serde(skip)]
        pub token_hash: Option<Vec<u8>>,
        /// Set while it has a join token that has not been used.
        pub join_expires_at: Option<Timestamp>,
        /// Names the one process that may take its work.
        #[serde(skip)]
        pub session_id: Option<uuid::Uuid>,
        #[serde(skip)]
        pub last_seen_at: Option<Timestamp>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(RunnerId, "runner");
}

pub mod runner_lease {
    use crate::table::prelude::*;

    /// A runner's right to a run, from the run's start until nothing of it is left.
    #[apply(table)]
    #[sea_orm(table_name = "runner_leases")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub run_id: RunId,
        pub company_id: CompanyId,
        pub runner_id: RunnerId,
        pub adapter_type: String,
        /// The provider account that the run started on.
        pub account: Option<String>,
        /// The run's token, so that any server can hand the run out again.
        pub sealed_token: Sealed,
        /// Whether the runner has said that it has the run.
        pub is_confirmed: bool,
        /// The usage in this many of the run's first messages has been booked.
        pub booked_messages: i64,
        pub created_at: Timestamp,
    }
}

pub mod runner_topic {
    use crate::table::prelude::*;

    /// The runner that last worked on an issue or a chat, and so has its files and conversation.
    #[apply(table)]
    #[sea_orm(table_name = "runner_topics")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub topic_id: uuid::Uuid,
        pub runner_id: RunnerId,
    }
}
