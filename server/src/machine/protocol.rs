//! What a runner and a server say to each other. Every request may be repeated, and may reach any server.

use std::{collections::BTreeMap, time::Duration};

use holdco_adapters::Message;
use holdco_entities::{RunId, RunnerId, RunnerOffer, Timestamp};
use macro_rules_attribute::apply;
use uuid::Uuid;

use super::{
    Assignment, Finished, Heard,
    workspace::{Place, cleanup::Spent},
};

/// Raise it when either side would misread the other.
pub const VERSION: u32 = 1;
/// In one request.
pub const MOST_TREES: usize = 500;
pub const TOKEN_PREFIX: &str = "hc_runner_";

/// The codes of the errors that a runner acts on.
pub mod code {
    pub const UNKNOWN: &str = "runner_unknown";
    pub const IN_USE: &str = "runner_in_use";
    pub const OTHER_VERSION: &str = "runner_version";
    pub const LEASE_LOST: &str = "lease_lost";
}

macro_rules! wire {
    ($($item:tt)+) => {
        #[derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        $($item)+
    };
}

/// How long a runner may be silent before it is offline and loses its runs. All other times follow from it.
#[derive(Clone, Copy)]
pub struct LeaseTime(pub Duration);

impl LeaseTime {
    pub fn of_seconds(seconds: u32) -> Self {
        Self(Duration::from_secs(seconds.into()))
    }

    /// How long the server holds a poll that it has no answer to. Proxies end a request that lasts much longer.
    pub fn poll(self) -> Duration {
        (self.0 / 9).min(Duration::from_secs(20))
    }

    pub fn until_stale(self) -> Duration {
        self.0 / 3
    }

    /// How long a runner has to say that it has a run. One that died before it was given the run is stale by then.
    pub fn to_confirm(self) -> Duration {
        self.0 / 2
    }
}

#[apply(wire)]
pub struct RunnerJoin {
    /// The token that the runner has made up, and uses from now on.
    pub token: String,
}

#[apply(wire)]
pub struct RunnerHello {
    pub protocol: u32,
    pub session: Uuid,
    /// The sessions that this folder had before, one of which the server may still take for alive.
    pub earlier_sessions: Vec<Uuid>,
    /// The runs that it has on disk from those.
    pub held: Vec<RunId>,
    pub offer: RunnerOffer,
}

#[apply(wire)]
pub struct RunnerWelcome {
    pub id: RunnerId,
    pub name: String,
    pub lease_seconds: u32,
}

#[apply(wire)]
pub struct RunnerLeave {
    pub session: Uuid,
}

#[apply(wire)]
pub struct RunnerPoll {
    /// A session can outlast an upgrade of the server.
    pub protocol: u32,
    pub session: Uuid,
    /// As the runner knows it, which decides how long it waits for the answer.
    pub lease_seconds: u32,
    pub running: Vec<RunId>,
    /// The runs that it is stopping, or whose results it has yet to deliver.
    pub ending: Vec<RunId>,
}

#[apply(wire)]
pub struct RunnerOrders {
    pub start: Vec<RunId>,
    pub stop: Vec<RunId>,
    pub lease_seconds: u32,
}

#[apply(wire)]
pub struct RunnerClaim {
    /// Where the runner reaches the server, without `/api`.
    pub url: String,
}

#[apply(wire)]
pub struct RunnerAssignment {
    #[schema(value_type = Object)]
    pub assignment: Assignment,
}

/// A piece of a run's transcript. An empty one only says that the runner has the run.
#[apply(wire)]
pub struct RunnerBatch {
    /// How many messages the run had before these.
    pub after: u32,
    pub entries: Vec<RunnerEntry>,
}

#[apply(wire)]
pub struct RunnerEntry {
    pub at: Timestamp,
    pub message: Message,
}

#[apply(wire)]
pub struct RunnerResult {
    #[schema(value_type = Object)]
    pub finished: Finished,
    #[schema(value_type = Object)]
    pub heard: Heard,
}

#[apply(wire)]
pub struct RunnerSkill {
    /// In Base64, by path.
    pub files: BTreeMap<String, String>,
}

#[apply(wire)]
pub struct RunnerCommits {
    pub wanted: Vec<String>,
    /// The pack leaves out what these have.
    pub present: Vec<String>,
}

#[apply(wire)]
pub struct RunnerWork {
    /// What the run left in its folder, as JSON.
    pub taken: String,
}

#[apply(wire)]
pub struct RunnerTrees {
    #[schema(value_type = Vec<Object>)]
    pub places: Vec<Place>,
}

#[apply(wire)]
pub struct RunnerSpentTrees {
    #[schema(value_type = Vec<Object>)]
    pub spent: Vec<Spent>,
}

pub fn run_path(run: RunId, rest: &str) -> String {
    format!("/runner/runs/{run}/{rest}")
}

/// Whether the message changes the server's records, besides the transcript.
pub fn is_booked(message: &Message) -> bool {
    matches!(message, Message::Usage(_) | Message::Conversation { .. })
}
