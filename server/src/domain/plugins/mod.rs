//! Plugins on record: what is installed and accepted, what each company has set, and what a plugin keeps.
//!
//! Their processes are in [`crate::plugins`].

pub mod capabilities;
pub mod events;
pub mod jobs;
pub mod lifecycle;
pub mod logs;
pub mod manifest;
pub mod offers;
pub mod schema;
pub mod settings;
pub mod state;

use holdco_entities::plugin::{Column, Entity, Model};

use super::prelude::*;

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PluginStatus {
    /// Nothing of it runs until the owner accepts its capabilities.
    Installed,
    Ready,
    /// A new version waits for the owner, and the old one runs on.
    UpgradePending,
    Disabled,
}

#[apply(view)]
pub struct Plugin {
    pub id: PluginId,
    pub plugin_key: String,
    pub display_name: String,
    pub description: String,
    pub version: String,
    pub package_name: String,
    pub is_local_path: bool,
    pub status: PluginStatus,
    #[schema(value_type = HashMap<String, Value>)]
    pub manifest_json: Object,
    /// Those that the owner has accepted.
    pub capabilities: Vec<String>,
    /// What waits for the owner to accept it.
    pub request: Option<PluginRequest>,
    /// What it declares that this server does not do.
    pub warnings: Vec<String>,
    pub installed_at: Timestamp,
    pub updated_at: Timestamp,
}

#[apply(view)]
pub struct PluginRequest {
    pub version: String,
    /// The SHA-256 of its files.
    pub digest: String,
    pub capabilities: Vec<PluginCapability>,
    pub warnings: Vec<String>,
}

#[apply(view)]
pub struct PluginCapability {
    pub name: String,
    pub description: &'static str,
    pub is_new: bool,
    pub is_supported: bool,
}

pub fn all() -> Select<Entity> {
    Entity::find().order_by_asc(Column::Key)
}

pub async fn find(db: &Db, id: PluginId) -> Result<Option<Model>> {
    db.one(Entity::find_by_id(id)).await
}

pub async fn get(db: &Db, id: PluginId) -> Result<Model> {
    find(db, id).await?.ok_or_else(|| Error::not_found("plugin", id))
}

/// By its id or its key.
pub async fn named(db: &Db, name: &str) -> Result<Model> {
    let is_named = Condition::any().add(Column::Key.eq(name));
    let is_named = is_named.add_option(name.parse::<PluginId>().ok().map(|id| Column::Id.eq(id)));
    db.one(Entity::find().filter(is_named)).await?.ok_or_else(|| Error::not_found("plugin", name))
}

pub fn status(plugin: &Model) -> PluginStatus {
    match plugin {
        Model { is_accepted: false, .. } => PluginStatus::Installed,
        Model { is_disabled: true, .. } => PluginStatus::Disabled,
        Model { pending_release: Some(_), .. } => PluginStatus::UpgradePending,
        _ => PluginStatus::Ready,
    }
}

pub fn may_run(plugin: &Model) -> bool {
    plugin.is_accepted && !plugin.is_disabled
}

pub fn require_accepted(plugin: &Model) -> Result<()> {
    let problem = || format!("The server's owner has not accepted the capabilities of {} yet.", plugin.key);
    plugin.is_accepted.then_some(()).ok_or_else(|| Error::conflict("plugin_not_accepted", problem()))
}

pub fn require_runnable(plugin: &Model) -> Result<()> {
    require_accepted(plugin)?;
    let problem = || format!("The server's owner has disabled {}.", plugin.key);
    may_run(plugin).then_some(()).ok_or_else(|| Error::conflict("plugin_disabled", problem()))
}

pub fn granted(plugin: &Model) -> &[String] {
    if plugin.is_accepted { &plugin.release.manifest.capabilities } else { &[] }
}

/// The release that waits for the owner.
fn awaited(plugin: &Model) -> Option<&PluginRelease> {
    if plugin.is_accepted { plugin.pending_release.as_deref() } else { Some(&*plugin.release) }
}

pub fn show(plugin: Model) -> Plugin {
    let capability = |name: &String| {
        let description = capabilities::describe(name);
        PluginCapability {
            name: name.clone(),
            description: description.unwrap_or("Not supported here, so it allows nothing"),
            is_new: !granted(&plugin).contains(name),
            is_supported: description.is_some(),
        }
    };
    let request = awaited(&plugin).map(|release| PluginRequest {
        version: release.manifest.version.clone(),
        digest: release.digest.clone(),
        capabilities: release.manifest.capabilities.iter().map(capability).collect(),
        warnings: release.warnings.clone(),
    });
    let (status, capabilities) = (status(&plugin), granted(&plugin).to_vec());
    let PluginRelease { package_name, is_local_path, manifest, declared, warnings, .. } = plugin.release.0;
    Plugin {
        id: plugin.id,
        plugin_key: plugin.key,
        display_name: manifest.display_name,
        description: manifest.description,
        version: manifest.version,
        package_name,
        is_local_path,
        status,
        manifest_json: declared,
        capabilities,
        request,
        warnings,
        installed_at: plugin.installed_at,
        updated_at: plugin.updated_at,
    }
}
