//! What a company sets for a plugin.

use super::{plugins::PluginPath, prelude::*};
use crate::{
    domain::plugins::{
        self as records,
        settings::{self, CompanyPlugin},
    },
    error::ErrorKind,
    plugins::requests,
};

routes! { "Plugins":
    /// List the plugins that a company can use, and whether it has enabled each
    GET "/companies/{companyId}/plugins" Member => list_company_plugins;
    /// Let a plugin serve a company, from now on
    POST "/companies/{companyId}/plugins/{pluginId}/enable" Owner => enable_company_plugin;
    /// Take a plugin from a company; its settings and its state stay
    POST "/companies/{companyId}/plugins/{pluginId}/disable" Board => disable_company_plugin;
    /// Get a company's settings for a plugin
    GET "/companies/{companyId}/plugins/{pluginId}/config" Board => get_plugin_config;
    /// Replace a company's settings for a plugin
    PUT "/companies/{companyId}/plugins/{pluginId}/config" Board => put_plugin_config;
    /// Check settings against the schema, and ask the worker about them, without saving them
    POST "/companies/{companyId}/plugins/{pluginId}/config/test" Board => test_plugin_config;
}

#[apply(input)]
#[derive(serde::Serialize)]
struct PluginConfig {
    /// It must fit the plugin's `configSchema`. A `secret-ref` field takes a secret's id, or
    /// `{"type": "secret_ref", "secretId"}`.
    #[schema(value_type = HashMap<String, Value>)]
    config_json: Object,
}

#[apply(input)]
struct PluginEnabling {
    /// In place of the saved settings.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    config_json: Option<Object>,
}

#[apply(view)]
struct PluginConfigVerdict {
    valid: bool,
    /// Whether the worker had an opinion. If not, only the schema was checked.
    supported: bool,
    message: Option<String>,
}

async fn list_company_plugins(caller: Caller, InCompany(company): InCompany) -> Result<Vec<CompanyPlugin>> {
    let (all, enabled) =
        (caller.db().all(records::all()).await?, caller.db().all(settings::enabled_in(company)).await?);
    let show = |plugin: plugin::Model| {
        let is_enabled = enabled.iter().any(|setting| setting.plugin_id == plugin.id);
        settings::show(plugin, is_enabled, caller.app.public_url())
    };
    Ok(all.into_iter().filter(|plugin| plugin.is_accepted).map(show).collect())
}

async fn enable_company_plugin(
    caller: Caller,
    InCompany(company): InCompany,
    path: PluginPath,
    Body(enabling): Body<PluginEnabling>,
) -> Result<Json<CompanyPlugin>> {
    let plugin = path.plugin(caller.db()).await?;
    let id = plugin.id;
    caller.write(company, async move |tx| settings::enable(tx, id, enabling.config_json).await).await?;
    Ok(Json(settings::show(plugin, true, caller.app.public_url())))
}

async fn disable_company_plugin(
    caller: Caller,
    InCompany(company): InCompany,
    path: PluginPath,
) -> Result<Json<CompanyPlugin>> {
    let plugin = path.plugin(caller.db()).await?;
    let id = plugin.id;
    caller.write(company, async move |tx| settings::disable(tx, id).await).await?;
    Ok(Json(settings::show(plugin, false, caller.app.public_url())))
}

async fn get_plugin_config(
    caller: Caller,
    InCompany(company): InCompany,
    path: PluginPath,
) -> Result<Json<PluginConfig>> {
    let (db, plugin) = (caller.db(), path.plugin(caller.db()).await?);
    records::require_accepted(&plugin)?;
    let config_json = settings::config(db, &plugin, settings::find(db, company, plugin.id).await?.as_ref())?;
    Ok(Json(PluginConfig { config_json }))
}

async fn put_plugin_config(
    caller: Caller,
    InCompany(company): InCompany,
    path: PluginPath,
    Body(new): Body<PluginConfig>,
) -> Result<Json<PluginConfig>> {
    let id = path.plugin(caller.db()).await?.id;
    let config_json = caller.write(company, async move |tx| settings::configure(tx, id, new.config_json).await).await?;
    Ok(Json(PluginConfig { config_json }))
}

async fn test_plugin_config(
    caller: Caller,
    InCompany(company): InCompany,
    path: PluginPath,
    Body(new): Body<PluginConfig>,
) -> Result<Json<PluginConfigVerdict>> {
    let plugin = path.plugin(caller.db()).await?;
    records::require_accepted(&plugin)?;
    let params = json!({ "config": settings::checked(caller.db(), company, &plugin, new.config_json).await? });
    let verdict = match requests::call(&caller.app, &plugin, Some(company), "validateConfig", params).await {
        Err(error) if error.code == requests::NOT_IMPLEMENTED || error.kind == ErrorKind::Conflict => {
            return Ok(Json(PluginConfigVerdict { valid: true, supported: false, message: None }));
        }
        verdict => verdict?,
    };
    let remarks = ["errors", "warnings"].into_iter().filter_map(|kind| verdict[kind].as_array()).flatten();
    let remarks: Vec<_> = remarks.filter_map(Value::as_str).collect();
    let message = (!remarks.is_empty()).then(|| remarks.join("\n"));
    Ok(Json(PluginConfigVerdict { valid: verdict["ok"] == true, supported: true, message }))
}
