//! Finds the agent CLIs of this machine.

use futures_util::future::join_all;
use holdco_adapters::Problem;
use holdco_entities::{RunnerOffer, RunnerRuntime};
use serde_json::json;

use crate::machine::Machine;

/// The owner's offer, with what the machine has now. It starts each CLI, which takes up to seconds.
pub async fn detect(machine: &Machine, owners: &RunnerOffer) -> RunnerOffer {
    let examine = async |kind: &String| {
        let runtime = holdco_adapters::runtime(kind)?;
        let status = runtime.adapter.status(&json!({}), &machine.supervisor).await;
        let (usable, detail) = match status.problem {
            Some(Problem::Missing) => return None,
            // It lacks only what an agent's settings give it, such as a command or a model.
            Some(Problem::Misconfigured) => (true, runtime.description.to_owned()),
            _ => (status.usable, status.detail),
        };
        let is_signed_out = status.problem == Some(Problem::SignedOut);
        Some(RunnerRuntime { adapter_type: kind.clone(), usable, is_signed_out, version: status.version, detail })
    };
    let runtimes = join_all(owners.adapters.iter().map(&examine)).await.into_iter().flatten().collect();
    RunnerOffer { runtimes, obstacle: machine.supervisor.sandbox.obstacle(), ..owners.clone() }
}
