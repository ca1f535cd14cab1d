//! Whether an agent could run here, found out without a run.

use holdco_adapters::{Problem, Status, Supervisor};

use crate::{
    domain::{bindings, gateway, prelude::*, runners::placement::Fleet},
    error::ErrorKind,
};

pub async fn test(db: &Db, supervisor: &Supervisor, agent: &agent::Model) -> Result<Status> {
    if agent.is_on_runner() {
        return Ok(Fleet::load(db, agent.company_id).await?.status(agent));
    }
    let kind = &agent.adapter_type;
    let runtime = holdco_adapters::runtime(kind).ok_or_else(|| Error::not_found("adapter", kind))?;
    match resolved_config(db, agent).await {
        Ok(config) => Ok(runtime.adapter.status(&gateway::keys::for_a_check(kind, config), supervisor).await),
        Err(error) if matches!(error.kind, ErrorKind::Internal | ErrorKind::Unavailable) => Err(error),
        Err(error) => {
            Ok(Status { usable: false, problem: Some(Problem::Misconfigured), version: None, detail: error.message })
        }
    }
}

/// The adapter's config, with its secrets and the company's provider account filled in.
pub async fn resolved_config(db: &Db, agent: &agent::Model) -> Result<Object> {
    let mut config = super::config(db, agent)?;
    for field in bindings::CONFIG_KEYS {
        let Some(Value::Object(bound)) = config.get(field) else { continue };
        let resolved = bindings::resolve(db, agent.company_id, field, bound).await?;
        config.insert(field.into(), json!(resolved.values));
    }
    let mut env = gateway::keys::variables_in(&config);
    if gateway::accounts::lend(db, agent.company_id, &agent.adapter_type, &config, &mut env).await? {
        config.insert("env".into(), json!(env));
    }
    Ok(config)
}
