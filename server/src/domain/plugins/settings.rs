//! Whether a company uses a plugin, and with which settings.

use std::collections::BTreeSet;

use holdco_entities::plugin_setting::{Column, Entity, Model};
use sea_orm::sea_query::Expr;

use super::{PluginStatus, schema};
use crate::{
    domain::{activity::latest_seq, bindings, prelude::*},
    store::Signal,
};

const FIELD: &str = "configJson";
const MOST_CONFIG_BYTES: usize = 1 << 20;

/// A plugin, as a company sees it.
#[apply(view)]
pub struct CompanyPlugin {
    pub plugin_id: PluginId,
    pub plugin_key: String,
    pub display_name: String,
    pub description: String,
    pub version: String,
    pub status: PluginStatus,
    pub capabilities: Vec<String>,
    /// Whether this company has enabled it.
    pub enabled: bool,
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub config_schema: Option<Object>,
    pub webhooks: Vec<PluginWebhook>,
}

#[apply(view)]
pub struct PluginWebhook {
    pub endpoint_key: String,
    pub display_name: String,
    pub url: String,
}

pub fn show(plugin: plugin::Model, enabled: bool, public_url: &str) -> CompanyPlugin {
    let (status, manifest) = (super::status(&plugin), plugin.release.0.manifest);
    let webhook = |DeclaredWebhook { endpoint_key, display_name }| {
        let key = url::form_urlencoded::byte_serialize(endpoint_key.as_bytes()).collect::<String>().replace('+', "%20");
        PluginWebhook {
            url: format!("{public_url}/api/plugins/{}/webhooks/{key}", plugin.key),
            endpoint_key,
            display_name,
        }
    };
    CompanyPlugin {
        webhooks: manifest.webhooks.into_iter().map(webhook).collect(),
        plugin_id: plugin.id,
        plugin_key: plugin.key,
        display_name: manifest.display_name,
        description: manifest.description,
        version: manifest.version,
        status,
        capabilities: manifest.capabilities,
        enabled,
        config_schema: manifest.instance_config_schema,
    }
}

/// Of the companies that have enabled the plugin, the earliest first.
pub fn enabled_for(plugin: PluginId) -> Select<Entity> {
    let enabled = Entity::find().filter(Column::PluginId.eq(plugin)).filter(Column::EnabledAt.is_not_null());
    enabled.order_by_asc(Column::EnabledAt).order_by_asc(Column::CompanyId)
}

pub fn enabled_in(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::EnabledAt.is_not_null())
}

/// The plugins that the company has enabled and that may run.
pub async fn plugins_of(db: &Db, company: CompanyId) -> Result<Vec<plugin::Model>> {
    let enabled = enabled_in(company).select_only().column(Column::PluginId).into_query();
    let plugins = db.all(super::all().filter(plugin::Column::Id.in_subquery(enabled))).await?;
    Ok(plugins.into_iter().filter(super::may_run).collect())
}

pub async fn find(db: &Db, company: CompanyId, plugin: PluginId) -> Result<Option<Model>> {
    db.one(Entity::find_by_id((company, plugin))).await
}

pub async fn find_enabled(db: &Db, company: CompanyId, plugin: PluginId) -> Result<Option<Model>> {
    Ok(find(db, company, plugin).await?.filter(|setting| setting.enabled_at.is_some()))
}

pub async fn require_enabled(db: &Db, company: CompanyId, plugin: &plugin::Model) -> Result<Model> {
    super::require_runnable(plugin)?;
    let problem = || format!("This company has not enabled the plugin {}.", plugin.key);
    find_enabled(db, company, plugin.id).await?.ok_or_else(|| Error::conflict("plugin_not_enabled", problem()))
}

/// What was saved, with the defaults of the version that runs now.
pub fn config(db: &Db, plugin: &plugin::Model, setting: Option<&Model>) -> Result<Object> {
    let saved = setting.map(|setting| db.vault().unseal::<Object>(&setting.sealed_config)).transpose()?;
    let mut config = saved.unwrap_or_default();
    plugin.release.manifest.instance_config_schema.iter().for_each(|form| schema::fill_defaults(form, &mut config));
    Ok(config)
}

/// The settings as they would be saved. Refuses those that do not fit, or name a secret of another company.
pub async fn checked(db: &Db, company: CompanyId, plugin: &plugin::Model, mut config: Object) -> Result<Object> {
    if serde_json::to_vec(&config)?.len() > MOST_CONFIG_BYTES {
        return Err(Error::too_large("A plugin's settings", MOST_CONFIG_BYTES));
    }
    let Some(form) = &plugin.release.manifest.instance_config_schema else { return Ok(config) };
    schema::fill_defaults(form, &mut config);
    let (mut saved, mut found) = (Value::Object(config), Vec::new());
    find_secret_fields(&Value::Object(form.clone()), &saved, String::new(), &mut found);
    let mut as_declared = saved.clone();
    for (pointer, is_object) in found {
        let field = format!("{FIELD}{}", pointer.replace('/', "."));
        let (Some(value), Some(declared)) = (saved.pointer_mut(&pointer), as_declared.pointer_mut(&pointer)) else {
            continue;
        };
        let refusal = || Error::invalid(&field, "must be the id of one of this company's secrets, and not its value");
        let id = secret_id(value).ok_or_else(refusal)?;
        db.find::<secret::Model>(id).await?.filter(|secret| secret.company_id == company).ok_or_else(refusal)?;
        if value["type"] != "secret_ref" {
            *value = json!({ "type": "secret_ref", "secretId": id });
        }
        *declared = if is_object { value.clone() } else { json!(id) };
    }
    schema::check(FIELD, form, &as_declared)?;
    Ok(serde_json::from_value(saved)?)
}

pub async fn configure(tx: &mut Tx, plugin: PluginId, config: Object) -> Result<Object> {
    let (plugin, before) = load(tx, plugin).await?;
    let (old, new) = (self::config(tx, &plugin, Some(&before))?, checked(tx, tx.company_id, &plugin, config).await?);
    let fields: BTreeSet<_> = old.keys().chain(new.keys()).filter(|name| old.get(*name) != new.get(*name)).collect();
    if !fields.is_empty() {
        let after = Model { sealed_config: tx.vault().seal(&new)?, revision: before.revision + 1, ..before.clone() };
        tx.save(&before, &after).await?;
        tx.record(Action::PluginConfigured, &plugin, json!({ "pluginKey": plugin.key, "fields": fields }))?;
        tx.signal(Signal::Plugins);
    }
    Ok(new)
}

/// The plugin hears of what happens from now on.
pub async fn enable(tx: &mut Tx, id: PluginId, config: Option<Object>) -> Result<()> {
    let (plugin, saved) = load(tx, id).await?;
    let config = config.map_or_else(|| self::config(tx, &plugin, Some(&saved)), Ok)?;
    configure(tx, id, config).await?;
    let (_, before) = load(tx, id).await?;
    if before.enabled_at.is_some() {
        return Ok(());
    }
    let done_seq = latest_seq(tx, tx.company_id).await?;
    let after = Model { enabled_at: Some(tx.now), done_seq, revision: before.revision + 1, ..before.clone() };
    tx.save(&before, &after).await?;
    super::lifecycle::record(tx, Action::PluginEnabled, &plugin)
}

/// Its settings and its state stay.
pub async fn disable(tx: &mut Tx, id: PluginId) -> Result<()> {
    let (plugin, before) = load(tx, id).await?;
    if before.enabled_at.is_none() {
        return Ok(());
    }
    tx.save(&before, &Model { enabled_at: None, ..before.clone() }).await?;
    super::lifecycle::record(tx, Action::PluginDisabled, &plugin)
}

/// Moves the plugin's place in the log, and never back.
pub async fn note_delivered(tx: &Tx, plugin: PluginId, seq: i64) -> Result<()> {
    let own = Entity::update_many().filter(Column::CompanyId.eq(tx.company_id)).filter(Column::PluginId.eq(plugin));
    tx.execute(own.filter(Column::DoneSeq.lt(seq)).col_expr(Column::DoneSeq, Expr::value(seq))).await.map(drop)
}

/// The secret that a reference, or a bare id, names.
pub fn secret_id(reference: &Value) -> Option<SecretId> {
    reference.as_str().or(reference["secretId"].as_str())?.parse().ok()
}

/// The value of a secret that the company has chosen in the plugin's settings.
pub async fn reveal(db: &Db, plugin: &plugin::Model, company: CompanyId, id: SecretId) -> Result<String> {
    let config = Value::Object(config(db, plugin, find(db, company, plugin.id).await?.as_ref())?);
    let not_chosen = || Error::forbidden("The plugin's settings in this company do not refer to that secret.");
    let wanted = Object::from_iter([("secret".to_owned(), reference_to(id, &config).ok_or_else(not_chosen)?.clone())]);
    let mut resolved = bindings::resolve(db, company, FIELD, &wanted).await?;
    resolved.values.remove("secret").ok_or_else(|| Error::conflict("secret_missing", "The secret has no value yet."))
}

fn reference_to(id: SecretId, value: &Value) -> Option<&Value> {
    match value {
        _ if value["type"] == "secret_ref" => Some(value).filter(|value| secret_id(value) == Some(id)),
        Value::Object(fields) => fields.values().find_map(|inner| reference_to(id, inner)),
        Value::Array(items) => items.iter().find_map(|inner| reference_to(id, inner)),
        _ => None,
    }
}

/// The JSON pointer of each `secret-ref` field that is filled in, and whether the schema describes it as an object.
fn find_secret_fields(form: &Value, value: &Value, pointer: String, found: &mut Vec<(String, bool)>) {
    match value {
        _ if form.is_null() || value.is_null() || *value == "" => {}
        _ if form["format"] == "secret-ref" => found.push((pointer, form["type"] == "object")),
        Value::Object(fields) => {
            for (name, inner) in fields {
                let inner_form = form["properties"].get(name).unwrap_or(&form["additionalProperties"]);
                let step = name.replace('~', "~0").replace('/', "~1");
                find_secret_fields(inner_form, inner, format!("{pointer}/{step}"), found);
            }
        }
        Value::Array(items) => {
            for (index, inner) in items.iter().enumerate() {
                find_secret_fields(&form["items"], inner, format!("{pointer}/{index}"), found);
            }
        }
        _ => {}
    }
}

/// The plugin, and the company's row for it, which is made if there is none.
async fn load(tx: &Tx, id: PluginId) -> Result<(plugin::Model, Model)> {
    let plugin = super::get(tx, id).await?;
    super::require_accepted(&plugin)?;
    if let Some(setting) = find(tx, tx.company_id, id).await? {
        return Ok((plugin, setting));
    }
    let sealed_config = tx.vault().seal(&Object::new())?;
    let setting =
        Model { company_id: tx.company_id, plugin_id: id, enabled_at: None, sealed_config, revision: 0, done_seq: 0 };
    tx.insert(&setting).await?;
    Ok((plugin, setting))
}
