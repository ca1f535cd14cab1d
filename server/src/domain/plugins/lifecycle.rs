//! Installing, accepting, upgrading and removing a plugin. These are writes to the instance.

use holdco_entities::plugin::{Column, Entity, Model};

use super::{awaited, get, granted};
use crate::{domain::prelude::*, store::Signal};

/// A change, with the archives that no release needs any more.
pub struct Changed {
    pub plugin: Model,
    pub spent: Vec<AttachmentId>,
    /// What the companies that use the plugin should have in their own logs.
    pub news: Option<Action>,
}

pub async fn install(tx: &mut Tx, release: PluginRelease) -> Result<Changed> {
    let key = release.manifest.id.clone();
    if tx.exists(Entity::find().filter(Column::Key.eq(&key))).await? {
        return Err(Error::conflict("already_installed", format!("{key} is installed already. Upgrade it instead.")));
    }
    tx.claim_file(release.archive).await?;
    let plugin = Model {
        id: PluginId::generate(),
        key,
        release: Stored(release),
        is_accepted: false,
        pending_release: None,
        is_disabled: false,
        generation: 1,
        installed_at: tx.now,
        updated_at: tx.now,
    };
    tx.insert(&plugin).await?;
    record(tx, Action::PluginInstalled, &plugin)?;
    Ok(Changed { plugin, spent: Vec::new(), news: None })
}

/// `digest` is that of the release which the owner was shown.
pub async fn accept(tx: &mut Tx, id: PluginId, digest: &str) -> Result<Changed> {
    let before = get(tx, id).await?;
    let Some(release) = awaited(&before).filter(|release| release.digest == digest).cloned() else {
        let problem = "That is not the digest of a version that waits to be accepted. Read the plugin again.";
        return Err(Error::conflict("stale_request", problem));
    };
    let after = Model { release: Stored(release), is_accepted: true, pending_release: None, ..before.clone() };
    save(tx, Action::PluginAccepted, &before, after).await
}

/// Takes effect at once, unless the release wants a capability that the owner has not accepted.
pub async fn upgrade(tx: &mut Tx, id: PluginId, release: PluginRelease) -> Result<Changed> {
    let before = get(tx, id).await?;
    if release.manifest.id != before.key {
        let problem = format!("That package is the plugin {}, and not {}.", release.manifest.id, before.key);
        return Err(Error::broken_rule("another_plugin", problem));
    }
    tx.claim_file(release.archive).await?;
    let wants_more = release.manifest.capabilities.iter().any(|wanted| !granted(&before).contains(wanted));
    if before.is_accepted && wants_more {
        let after = Model { pending_release: Some(Stored(release)), ..before.clone() };
        return save(tx, Action::PluginUpgradeRequested, &before, after).await;
    }
    let after = Model { release: Stored(release), pending_release: None, ..before.clone() };
    save(tx, Action::PluginUpgraded, &before, after).await
}

pub async fn decline(tx: &mut Tx, id: PluginId) -> Result<Changed> {
    let before = get(tx, id).await?;
    if before.pending_release.is_none() {
        return Err(Error::conflict("no_upgrade", format!("No upgrade of {} is waiting.", before.key)));
    }
    save(tx, Action::PluginUpgradeDeclined, &before, Model { pending_release: None, ..before.clone() }).await
}

pub async fn set_disabled(tx: &mut Tx, id: PluginId, is_disabled: bool) -> Result<Changed> {
    let before = get(tx, id).await?;
    if before.is_disabled == is_disabled {
        return Ok(Changed { plugin: before, spent: Vec::new(), news: None });
    }
    let action = if is_disabled { Action::PluginDisabled } else { Action::PluginEnabled };
    save(tx, action, &before, Model { is_disabled, ..before.clone() }).await
}

pub async fn restart(tx: &mut Tx, id: PluginId) -> Result<Changed> {
    let before = get(tx, id).await?;
    super::require_runnable(&before)?;
    save(tx, Action::PluginRestarted, &before, before.clone()).await
}

/// Its settings, state, jobs and logs go with it.
pub async fn uninstall(tx: &mut Tx, id: PluginId) -> Result<Changed> {
    let plugin = get(tx, id).await?;
    tx.delete(&plugin).await?;
    record(tx, Action::PluginUninstalled, &plugin)?;
    let spent = archives(&plugin);
    tx.release_files(&spent).await?;
    Ok(Changed { spent, plugin, news: Some(Action::PluginUninstalled) })
}

/// Logs a change, with the release that it is about, and tells every server.
pub fn record(tx: &mut Tx, action: Action, plugin: &Model) -> Result<()> {
    let pending = plugin.pending_release.as_ref().filter(|_| action == Action::PluginUpgradeRequested);
    let PluginRelease { manifest, digest, .. } = &**pending.unwrap_or(&plugin.release);
    let PluginManifest { id, version, capabilities, .. } = manifest;
    tx.signal(Signal::Plugins);
    tx.record(
        action,
        plugin,
        json!({ "pluginKey": id, "version": version, "digest": digest, "capabilities": capabilities }),
    )
}

async fn save(tx: &mut Tx, action: Action, before: &Model, mut after: Model) -> Result<Changed> {
    let news = match action {
        _ if after.release.archive != before.release.archive => Some(Action::PluginUpgraded),
        Action::PluginEnabled | Action::PluginDisabled => Some(action),
        _ => None,
    };
    if !matches!(action, Action::PluginUpgradeRequested | Action::PluginUpgradeDeclined) {
        after.generation += 1;
    }
    after.updated_at = tx.now;
    tx.save(before, &after).await?;
    record(tx, action, &after)?;
    let spent: Vec<_> = archives(before).into_iter().filter(|archive| !archives(&after).contains(archive)).collect();
    tx.release_files(&spent).await?;
    Ok(Changed { plugin: after, spent, news })
}

fn archives(plugin: &Model) -> Vec<AttachmentId> {
    plugin.pending_release.iter().chain([&plugin.release]).map(|release| release.archive).collect()
}
