//! Who a change is made by.

use holdco_entities::{ActorType, AgentId, CompanyId, RunId, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    User(UserId),
    Agent { id: AgentId, company_id: CompanyId, run_id: Option<RunId> },
    System,
}

impl Actor {
    pub fn kind(self) -> ActorType {
        match self {
            Self::User(_) => ActorType::User,
            Self::Agent { .. } => ActorType::Agent,
            Self::System => ActorType::System,
        }
    }

    pub fn user_id(self) -> Option<UserId> {
        match self {
            Self::User(id) => Some(id),
            _ => None,
        }
    }

    pub fn agent_id(self) -> Option<AgentId> {
        match self {
            Self::Agent { id, .. } => Some(id),
            _ => None,
        }
    }

    pub fn run_id(self) -> Option<RunId> {
        match self {
            Self::Agent { run_id, .. } => run_id,
            _ => None,
        }
    }

    /// The only company that this actor may see, if it is confined to one.
    pub fn company_id(self) -> Option<CompanyId> {
        match self {
            Self::Agent { company_id, .. } => Some(company_id),
            _ => None,
        }
    }

    pub fn is_person(self) -> bool {
        matches!(self, Self::User(_))
    }

    pub fn is_agent(self) -> bool {
        matches!(self, Self::Agent { .. })
    }
}
