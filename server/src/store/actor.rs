//! Who a change is made by.

use holdco_entities::{ActorType, AgentId, CompanyId, RunId, UserId, Worker};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    User(UserId),
    Agent {
        id: AgentId,
        company_id: CompanyId,
        run_id: Option<RunId>,
    },
    System,
    /// It has a member's rights within its capabilities, and what it does is no person's input.
    Plugin(PluginActor),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PluginActor {
    pub key: &'static str,
    /// How many plugins in a row have answered an event to bring this about. 0 if it answers none.
    pub hops: u8,
    /// Whom a comment says it is from. It lends no right.
    pub speaks_for: Option<Worker>,
}

impl Actor {
    pub fn kind(self) -> ActorType {
        match self {
            Self::User(_) => ActorType::User,
            Self::Agent { .. } => ActorType::Agent,
            Self::System => ActorType::System,
            Self::Plugin(_) => ActorType::Plugin,
        }
    }

    pub fn plugin(self) -> Option<PluginActor> {
        match self {
            Self::Plugin(plugin) => Some(plugin),
            _ => None,
        }
    }

    /// The agent or the person whose name goes under its words.
    pub fn signature(self) -> (Option<AgentId>, Option<UserId>) {
        match self.plugin().and_then(|plugin| plugin.speaks_for) {
            Some(Worker::Agent(id)) => (Some(id), None),
            Some(Worker::User(id)) => (None, Some(id)),
            None => (self.agent_id(), self.user_id()),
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
