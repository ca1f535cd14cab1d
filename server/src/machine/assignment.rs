//! What a machine is told about a run, and what it answers. Both travel as JSON between a server and a runner.

use std::collections::BTreeMap;

use holdco_adapters::Outcome;
use holdco_entities::{AgentId, CompanyId, IssueId, RunId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::workspace::Spec;

/// Names no folder of any machine. Not `Debug`, because it holds secrets.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Assignment {
    pub run_id: RunId,
    pub agent_id: AgentId,
    pub company_id: CompanyId,
    pub issue_id: Option<IssueId>,
    pub is_chat: bool,
    pub adapter_type: String,
    /// The agent's `adapterConfig`, without `env`.
    pub config: Value,
    /// The project's and the agent's variables, and those that describe the wake.
    pub env: BTreeMap<String, String>,
    /// Variables that are too long. Each becomes a file, whose path is in `NAME_FILE`.
    pub long_variables: BTreeMap<String, String>,
    /// What must be masked in the run's output.
    pub sensitive: Vec<String>,
    /// Where the agent reaches the server, without `/api`.
    pub api_url: String,
    pub token: String,
    pub signing_secret: String,
    pub context: Value,
    pub instructions: String,
    pub skills: Vec<AssignedSkill>,
    pub prompt: String,
    pub conversation_id: Option<String>,
    pub budget_micros: Option<i64>,
    /// The folder of the run's issue.
    pub workspace: Option<Spec>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AssignedSkill {
    pub name: String,
    pub description: String,
    pub content_hash: String,
}

/// How a run ended on its machine. It holds no secret, so a runner may keep it on disk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finished {
    pub outcome: Outcome,
    #[serde(default)]
    pub notes: holdco_entities::NotesFile,
}
