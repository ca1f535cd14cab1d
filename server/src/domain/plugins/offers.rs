//! What a company's plugins add to it: slots in the dashboard, and tools.

use crate::domain::prelude::*;

#[apply(view)]
pub struct PluginSlot {
    pub plugin_id: PluginId,
    pub plugin_key: String,
    pub plugin_name: String,
    /// Such as `page`, `dashboardWidget` or `detailTab`.
    #[serde(rename = "type")]
    pub kind: String,
    pub id: String,
    pub display_name: String,
    /// The component's name in the module at `entryUrl`.
    pub export_name: String,
    pub entity_types: Vec<String>,
    pub route_path: Option<String>,
    pub order: i64,
    pub capabilities: Vec<String>,
    /// It changes with the plugin's files.
    pub entry_url: String,
}

#[apply(view)]
pub struct PluginTool {
    /// `KEY:TOOL`.
    pub name: String,
    pub display_name: String,
    pub description: String,
    #[schema(value_type = HashMap<String, Value>)]
    pub parameters_schema: Object,
    pub plugin_id: PluginId,
}

pub fn slots(company: CompanyId, plugins: &[plugin::Model]) -> Vec<PluginSlot> {
    let mut slots = Vec::new();
    for plugin in plugins {
        let PluginRelease { manifest, digest, .. } = &*plugin.release;
        slots.extend(manifest.ui.slots.iter().cloned().map(|slot| PluginSlot {
            plugin_id: plugin.id,
            plugin_key: plugin.key.clone(),
            plugin_name: manifest.display_name.clone(),
            kind: slot.kind,
            id: slot.id,
            display_name: slot.display_name,
            export_name: slot.export_name,
            entity_types: slot.entity_types,
            route_path: slot.route_path,
            order: slot.order,
            capabilities: manifest.capabilities.clone(),
            entry_url: format!("/api/companies/{company}/plugins/{}/ui?digest={digest}", plugin.id),
        }));
    }
    slots.sort_by_key(|slot| slot.order);
    slots
}

pub fn tools(plugins: Vec<plugin::Model>) -> Vec<PluginTool> {
    let of = |plugin::Model { id, key, release, .. }| {
        release.0.manifest.tools.into_iter().map(move |tool| PluginTool {
            name: format!("{key}:{}", tool.name),
            display_name: tool.display_name,
            description: tool.description,
            parameters_schema: tool.parameters_schema,
            plugin_id: id,
        })
    };
    plugins.into_iter().flat_map(of).collect()
}
