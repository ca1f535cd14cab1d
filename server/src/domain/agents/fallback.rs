//! An agent's second way to run: another model or adapter, for when its own fails or is held.

use holdco_entities::agent::Model;

use super::profile;
use crate::domain::{bindings, prelude::*};

#[apply(input)]
pub struct FallbackFields {
    /// The default is the agent's own.
    pub adapter_type: Option<Name>,
    /// Laid over the agent's own settings, or over its `env` alone if the adapter is another.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub adapter_config: Option<Object>,
}

/// The values of `on_fallback` that the agent can run with.
pub fn setups(agent: &Model) -> &'static [bool] {
    if agent.fallback.is_some() { &[false, true] } else { &[false] }
}

pub fn adapter_type(agent: &Model, on_fallback: bool) -> &str {
    agent.fallback.as_ref().filter(|_| on_fallback).map_or(&agent.adapter_type, |fallback| &fallback.adapter_type)
}

/// The agent as a run sees it. It is not for saving.
pub fn applied(db: &Db, agent: &Model, on_fallback: bool) -> Result<Model> {
    let fallback = if on_fallback { revealed(db, agent)? } else { None };
    let Some(fallback) = fallback else { return Ok(agent.clone()) };
    let adapter_type = fallback.adapter_type.clone();
    let config = laid_over(agent, profile::config(db, agent)?, fallback);
    Ok(Model {
        adapter_type,
        adapter_config: Stored(bindings::hide_in_config(&config)),
        sealed_config: db.vault().seal(&config)?,
        ..agent.clone()
    })
}

/// The settings of a run on the fallback, given the agent's own.
pub fn laid_over(agent: &Model, mut config: Object, fallback: Fallback) -> Object {
    config.retain(|key, _| fallback.adapter_type == agent.adapter_type || key == "env");
    merge(&mut config, fallback.adapter_config);
    config
}

/// Where the agent runs.
pub fn place(agent: &Model) -> (Option<RunnerId>, Option<&str>) {
    (agent.runner_id, agent.runner_pool.as_deref())
}

/// Whether two states of an agent run in the same ways.
pub fn runs_alike(one: &Model, other: &Model) -> bool {
    one.adapter_type == other.adapter_type
        && place(one) == place(other)
        && one.sealed_config == other.sealed_config
        && one.sealed_fallback == other.sealed_fallback
}

/// With its hidden values.
pub fn revealed(db: &Db, agent: &Model) -> Result<Option<Fallback>> {
    agent.sealed_fallback.as_ref().map(|sealed| db.vault().unseal(sealed)).transpose()
}

pub(super) async fn replace(tx: &Tx, agent: &mut Model, given: Option<FallbackFields>) -> Result<()> {
    let Some(given) = given else {
        (agent.fallback, agent.sealed_fallback) = (None, None);
        return Ok(());
    };
    let old = revealed(tx, agent)?;
    let mut new = Fallback {
        adapter_type: given.adapter_type.map_or_else(|| agent.adapter_type.clone(), Into::into),
        adapter_config: Object::new(),
    };
    let mut config = given.adapter_config.unwrap_or_default();
    if let (Some(real), Some(shown)) = (&old, &agent.fallback) {
        config = bindings::restore_hidden(config, &real.adapter_config, &shown.adapter_config);
    }
    merge(&mut new.adapter_config, config);
    if old.as_ref() == Some(&new) {
        return Ok(());
    }
    profile::check_adapter(tx, "fallback.", &new.adapter_type, &new.adapter_config).await?;
    agent.sealed_fallback = Some(tx.vault().seal(&new)?);
    new.adapter_config = bindings::hide_in_config(&new.adapter_config);
    agent.fallback = Some(Stored(new));
    Ok(())
}
