//! Plugins, what they declare, and what they keep.

use serde::{Deserialize, Serialize};

use crate::{AttachmentId, Object};

/// One version of a plugin, as it was installed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PluginRelease {
    pub package_name: String,
    pub is_local_path: bool,
    /// The stored tar of its files, and that file's SHA-256.
    pub archive: AttachmentId,
    pub digest: String,
    /// The package's folder within the archive.
    pub root: String,
    pub manifest: PluginManifest,
    /// The manifest as the plugin wrote it.
    pub declared: Object,
    pub warnings: Vec<String>,
}

/// The parts of a manifest that the host acts on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PluginManifest {
    pub id: String,
    pub api_version: u32,
    pub version: String,
    pub display_name: String,
    pub description: String,
    pub capabilities: Vec<String>,
    pub entrypoints: PluginEntrypoints,
    pub instance_config_schema: Option<Object>,
    #[serde(default)]
    pub jobs: Vec<DeclaredJob>,
    #[serde(default)]
    pub webhooks: Vec<DeclaredWebhook>,
    #[serde(default)]
    pub tools: Vec<DeclaredTool>,
    #[serde(default)]
    pub ui: DeclaredUi,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PluginEntrypoints {
    pub worker: String,
    pub ui: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeclaredJob {
    pub job_key: String,
    pub display_name: String,
    pub description: Option<String>,
    pub schedule: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeclaredWebhook {
    pub endpoint_key: String,
    pub display_name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeclaredTool {
    pub name: String,
    pub display_name: String,
    pub description: String,
    pub parameters_schema: Object,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeclaredUi {
    #[serde(default)]
    pub slots: Vec<DeclaredSlot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeclaredSlot {
    #[serde(rename = "type")]
    pub kind: String,
    pub id: String,
    pub display_name: String,
    pub export_name: String,
    #[serde(default)]
    pub entity_types: Vec<String>,
    pub route_path: Option<String>,
    #[serde(default)]
    pub order: i64,
}

pub mod plugin {
    use crate::table::prelude::*;

    /// It belongs to the server, and each company enables it for itself.
    #[apply(table)]
    #[sea_orm(table_name = "plugins")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: PluginId,
        pub key: String,
        #[sea_orm(column_name = "current_release")]
        pub release: Stored<PluginRelease>,
        /// Whether the owner has accepted the capabilities of `release`.
        pub is_accepted: bool,
        /// An upgrade that wants more capabilities, until the owner decides.
        pub pending_release: Option<Stored<PluginRelease>>,
        pub is_disabled: bool,
        /// Grows whenever its workers are to start again.
        pub generation: i64,
        pub installed_at: Timestamp,
        pub updated_at: Timestamp,
    }
}

pub mod plugin_setting {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "plugin_settings")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub plugin_id: PluginId,
        pub enabled_at: Option<Timestamp>,
        /// Encrypted, since people type credentials into plain fields too.
        pub sealed_config: Sealed,
        /// Grows whenever the workers are to be told the settings.
        pub revision: i64,
        /// Its place in the company's activity log. Nothing up to here is still to be delivered.
        pub done_seq: i64,
    }
}

pub mod plugin_state {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "plugin_state")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub plugin_id: PluginId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub scope_kind: PluginScope,
        /// Empty where the scope has none.
        #[sea_orm(primary_key, auto_increment = false)]
        pub scope_id: String,
        #[sea_orm(primary_key, auto_increment = false)]
        pub namespace: String,
        #[sea_orm(primary_key, auto_increment = false)]
        pub state_key: String,
        /// The company that the scope lies in.
        pub company_id: Option<CompanyId>,
        pub value: Stored<serde_json::Value>,
    }
}

pub mod plugin_entity {
    use crate::table::prelude::*;

    /// A record of the plugin's own, such as a ticket of another system.
    #[apply(table)]
    #[derive(serde::Serialize)]
    #[serde(rename_all = "camelCase")]
    #[sea_orm(table_name = "plugin_entities")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: PluginEntityId,
        pub plugin_id: PluginId,
        pub company_id: Option<CompanyId>,
        pub entity_type: String,
        pub scope_kind: PluginScope,
        pub scope_id: Option<String>,
        pub external_id: Option<String>,
        pub title: Option<String>,
        pub status: Option<String>,
        pub data: Stored<Object>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }
}

pub mod plugin_job_run {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "plugin_job_runs")]
    #[schema(as = PluginJobRun)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: PluginJobRunId,
        pub plugin_id: PluginId,
        pub job_key: String,
        #[sea_orm(column_name = "triggered_by")]
        pub trigger: PluginJobTrigger,
        pub status: PluginJobStatus,
        pub error: Option<String>,
        pub duration_ms: Option<i64>,
        pub created_at: Timestamp,
    }
}

pub mod plugin_log {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "plugin_logs")]
    #[schema(as = PluginLog)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: PluginLogId,
        pub plugin_id: PluginId,
        pub level: PluginLogLevel,
        pub message: String,
        #[schema(value_type = Option<HashMap<String, Value>>)]
        pub meta: Option<Stored<Object>>,
        pub created_at: Timestamp,
    }
}
