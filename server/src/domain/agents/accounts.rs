//! Provider accounts. Agents share one if they have the same adapter, provider and credential or login.

use std::{collections::BTreeMap, time::Duration};

use holdco_entities::agent::Model;

use super::{fallback, holds, trial};
use crate::{domain::prelude::*, error::ErrorKind};

/// The settings that can choose a provider or an account.
const SETTINGS: [&str; 6] = ["url", "headers", "provider", "command", "args", "extraArgs"];
/// A variable with one of these in its name is taken for a credential.
const CREDENTIALS: [&str; 5] = ["KEY", "TOKEN", "SECRET", "PASSWORD", "CREDENTIALS"];
/// These choose a provider, or the folder that holds a login.
const PLACES: [&str; 8] = ["HOME", "CONFIG", "DIR", "URL", "HOST", "ENDPOINT", "PROFILE", "PROVIDER"];

pub fn is_credential(variable: &str) -> bool {
    variable.split('_').any(|word| CREDENTIALS.contains(&word))
}

/// Names the account, and tells nothing of its credential. `env` and the headers have their secrets filled in.
pub fn key<'a>(db: &Db, agent: &Model, config: &Object, env: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let chooses = |name: &str| is_credential(name) || name.split('_').any(|word| PLACES.contains(&word));
    let variables: BTreeMap<&str, &str> = env.filter(|(name, _)| chooses(name)).collect();
    let model = config.get("model").and_then(Value::as_str);
    let provider = model.and_then(|model| model.split_once('/')).map(|(provider, _)| provider);
    let settings = SETTINGS.map(|name| config.get(name));
    let mut cause = vec![json!(agent.adapter_type), json!(provider), json!(settings), json!(variables)];
    // Each machine has logins of its own.
    if agent.is_on_runner() && !variables.keys().any(|name| is_credential(name)) {
        cause.push(json!(fallback::place(agent)));
    }
    digest(db, &Value::from(cause).to_string())
}

pub(super) fn digest(db: &Db, cause: &str) -> String {
    db.vault().derive(&format!("hold {cause}"))[..16].to_owned()
}

/// `None` if the agent's secrets cannot be filled in.
pub async fn of(db: &Db, agent: &Model, on_fallback: bool) -> Result<Option<String>> {
    let agent = fallback::applied(db, agent, on_fallback)?;
    let config = match trial::resolved_config(db, &agent).await {
        Ok(config) => config,
        Err(error) if matches!(error.kind, ErrorKind::Internal | ErrorKind::Unavailable) => return Err(error),
        Err(_) => return Ok(None),
    };
    let env = config.get("env").and_then(Value::as_object).into_iter().flatten();
    let env = env.map(|(name, value)| (name.as_str(), value.as_str().unwrap_or_default()));
    Ok(Some(key(db, &agent, &config, env)))
}

/// Holds each agent of the company that is on the account now.
pub async fn hold(tx: &mut Tx, key: &str, kind: HoldKind, lasts: Option<Duration>, said: &str) -> Result<()> {
    let fault = match kind {
        HoldKind::QuotaSpent => "has spent its quota",
        HoldKind::OutOfCredit => "has no credit",
        _ => "refuses its key or login",
    };
    let reason = format!("The provider account {fault}. {said}");
    let hold = AgentHold { until: lasts.map(|time| tx.now + time), ..holds::draft(kind, key.into(), &reason, tx.now) };
    for before in tx.all(super::of(tx.company_id)).await? {
        let mut after = before.clone();
        for &on_fallback in fallback::setups(&before) {
            if of(tx, &before, on_fallback).await?.as_deref() == Some(key) {
                holds::put(&mut after, on_fallback, Some(hold.clone()), tx.now);
            }
        }
        holds::save(tx, &before, after).await?;
    }
    Ok(())
}

/// Releases the agents that a secret's new value has put on another account.
pub async fn follow_rotation(tx: &mut Tx) -> Result<()> {
    for agent in tx.all(holds::held(tx.company_id)).await? {
        let mut keys = Vec::new();
        for &on_fallback in fallback::setups(&agent) {
            keys.extend(of(tx, &agent, on_fallback).await?);
        }
        let mut after = holds::without(&agent, tx.now, |hold| hold.kind.is_of_account() && !keys.contains(&hold.key));
        // The new value may be what a signed-out CLI lacked.
        after.next_check_at = after.next_check_at.map(|_| tx.now);
        holds::save(tx, &agent, after).await?;
    }
    Ok(())
}
