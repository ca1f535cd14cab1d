//! Agents and people who work together: reviewers, authors and squads.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{AgentId, UserId};

/// Some agents and some people.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Team {
    pub agent_ids: Vec<AgentId>,
    pub user_ids: Vec<UserId>,
}

impl Team {
    pub fn is_empty(&self) -> bool {
        self.agent_ids.is_empty() && self.user_ids.is_empty()
    }

    pub fn has(&self, worker: Worker) -> bool {
        match worker {
            Worker::Agent(id) => self.agent_ids.contains(&id),
            Worker::User(id) => self.user_ids.contains(&id),
        }
    }
}

/// An agent or a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Worker {
    Agent(AgentId),
    User(UserId),
}

pub mod squad {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "squads")]
    #[schema(as = Squad)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: SquadId,
        pub company_id: CompanyId,
        pub name: String,
        pub url_key: String,
        pub description: Option<String>,
        /// `null` once the leader has been terminated. The squad then takes no work until it has another.
        pub leader_agent_id: Option<AgentId>,
        #[schema(value_type = Team)]
        pub members: Stored<Team>,
        /// Told to the leader whenever it is woken for the squad.
        pub instructions: Option<String>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(SquadId, "squad");
}
