//! Calls about what is the plugin's own: its log, settings, streams, state and events.

use super::{out_of_scope, prelude::*};
use crate::domain::plugins::{events::Subscription, settings, state};

const MOST_SUBSCRIPTIONS: usize = 1000;
/// Of an event's payload, a note's metadata, and a stream's message.
const MOST_PAYLOAD_BYTES: usize = 256 << 10;

pub async fn log(call: &Call<'_>) -> Result<()> {
    let (level, message) = (call.field("level").unwrap_or(PluginLogLevel::Info), &call.params["message"]);
    let message = message.as_str().map_or_else(|| message.to_string(), str::to_owned);
    call.worker.instance.journal.write(level, &message, call.field("meta")?);
    Ok(())
}

pub async fn write_metric(call: &Call<'_>) -> Result<()> {
    let (name, tags): (Name, Option<Object>) = (call.field("name")?, call.field("tags")?);
    let tags = tags.filter(|tags| !tags.is_empty()).map_or(String::new(), |tags| format!(" {}", Value::Object(tags)));
    let journal = &call.worker.instance.journal;
    journal.measure(journal.shown(&format!("{}{tags}", &*name)), call.field("value")?)
}

pub async fn track(call: &Call<'_>) -> Result<()> {
    let line = format!("Telemetry: {}", &*call.field::<Name>("eventName")?);
    call.worker.instance.journal.write(PluginLogLevel::Debug, &line, call.field("dimensions")?);
    Ok(())
}

/// With no company, the settings that all of the plugin's companies share.
pub async fn config(call: &Call<'_>) -> Result<Object> {
    let mut configs = Vec::new();
    for setting in call.reach().await?.iter().filter(|setting| call.company.is_none_or(|id| id == setting.company_id)) {
        configs.push(settings::config(call.db(), &call.worker.plugin, Some(setting))?);
    }
    configs.dedup();
    let ambiguous = |_| out_of_scope("The plugin's companies have different settings. Say which, with `companyId`.");
    <[Object; 1]>::try_from(configs).map(|[only]| only).map_err(ambiguous)
}

pub async fn open_stream(call: &Call<'_>) -> Result<()> {
    publish(call, "open")
}

pub async fn emit_to_stream(call: &Call<'_>) -> Result<()> {
    publish(call, "event")
}

pub async fn close_stream(call: &Call<'_>) -> Result<()> {
    publish(call, "close")
}

fn publish(call: &Call<'_>, kind: &str) -> Result<()> {
    let (channel, event): (Name, _) = (call.field("channel")?, payload(call, "event")?);
    let message = json!({ "pluginId": call.worker.plugin.id, "channel": &*channel, "type": kind, "event": event });
    call.worker.app.store.announce_stream(call.company()?, message.to_string().into());
    Ok(())
}

pub async fn get_state(call: &Call<'_>) -> Result<Option<Value>> {
    state::get(call.db(), call.worker.plugin.id, call.all()?).await
}

pub async fn set_state(call: &Call<'_>) -> Result<()> {
    let (plugin, key, value) = (call.worker.plugin.id, call.all()?, call.params["value"].clone());
    call.write(async move |tx| state::set(tx, plugin, key, value).await).await
}

pub async fn delete_state(call: &Call<'_>) -> Result<()> {
    let (plugin, key) = (call.worker.plugin.id, call.all()?);
    call.write(async move |tx| state::delete(tx, plugin, key).await).await
}

pub async fn upsert_entity(call: &Call<'_>) -> Result<plugin_entity::Model> {
    let (plugin, draft) = (call.worker.plugin.id, call.all()?);
    call.write(async move |tx| state::upsert(tx, plugin, draft).await).await
}

pub async fn list_entities(call: &Call<'_>) -> Result<Vec<plugin_entity::Model>> {
    let companies = call.reach().await?.iter().map(|setting| setting.company_id).collect();
    call.rows(state::entities(call.worker.plugin.id, companies, call.all()?)).await
}

pub async fn subscribe(call: &Call<'_>) -> Result<()> {
    let (new, mut all) = (call.all::<Subscription>()?, call.worker.subscriptions.lock());
    match all.contains(&new) {
        true => {}
        false if all.len() < MOST_SUBSCRIPTIONS => all.push(new),
        false => return Err(Error::invalid("eventPattern", format!("may be at most {MOST_SUBSCRIPTIONS} in all"))),
    }
    Ok(())
}

/// The event goes through the activity log like any other.
pub async fn emit(call: &Call<'_>) -> Result<()> {
    let details = json!({ "name": &*call.field::<Name>("name")?, "payload": payload(call, "payload")? });
    let plugin = call.worker.plugin.clone();
    call.write(async move |tx| tx.record(Action::PluginEventEmitted, &plugin, details)).await
}

/// A note about an issue shows in that issue's history.
pub async fn log_activity(call: &Call<'_>) -> Result<()> {
    let message = call.worker.instance.journal.masked(call.field::<Note>("message")?.0.into());
    let (kind, id): (Option<Name>, Option<Name>) = (call.field("entityType")?, call.field("entityId")?);
    let issue = id.as_ref().filter(|_| kind.as_deref() == Some("issue")).and_then(|id| id.parse::<IssueId>().ok());
    let details = json!({
        "message": message,
        "metadata": payload(call, "metadata")?,
        "entityType": kind.as_deref(),
        "entityId": id.as_deref(),
    });
    let plugin = call.worker.plugin.clone();
    call.write(async move |tx| match tx.require::<issue::Model>("entityId", issue).await? {
        Some(issue) => tx.record(Action::PluginLogged, &issue, details),
        None => tx.record(Action::PluginLogged, &plugin, details),
    })
    .await
}

/// Without the secrets that the worker was given, since the whole company reads it.
fn payload(call: &Call<'_>, name: &str) -> Result<Value> {
    if serde_json::to_vec(&call.params[name])?.len() > MOST_PAYLOAD_BYTES {
        return Err(Error::invalid(name, format!("may be at most {} KiB", MOST_PAYLOAD_BYTES >> 10)));
    }
    Ok(call.worker.instance.journal.masked(call.params[name].clone()))
}
