//! What a worker has logged and measured, and the secrets that must not show in what it says.

use std::{collections::BTreeMap, mem};

use holdco_adapters::Secrets;
use holdco_entities::{CompanyId, Object, PluginId, PluginLogId, PluginLogLevel, Stored, plugin_log};
use parking_lot::Mutex;
use serde_json::Value;

use super::health::PluginMetric;
use crate::{
    app::App,
    clock::Clock,
    domain::plugins::logs,
    error::{Error, Result},
    store::Actor,
};

const MOST_UNSAVED_LINES: usize = 400;
const LONGEST_LINE: usize = 4000;
const MOST_METRICS: usize = 100;

pub struct Journal {
    plugin: PluginId,
    clock: Clock,
    pages: Mutex<Pages>,
}

#[derive(Default)]
struct Pages {
    unsaved: Vec<plugin_log::Model>,
    dropped: usize,
    metrics: BTreeMap<String, PluginMetric>,
    secrets: Vec<String>,
    mask: Option<Secrets>,
}

impl Journal {
    pub fn new(plugin: PluginId, clock: Clock) -> Self {
        Self { plugin, clock, pages: Mutex::default() }
    }

    /// A line of the worker's, unless it has written too many of late.
    pub fn write(&self, level: PluginLogLevel, message: &str, meta: Option<Value>) {
        let mut pages = self.pages.lock();
        if pages.unsaved.len() >= MOST_UNSAVED_LINES {
            pages.dropped += 1;
            return;
        }
        drop(pages);
        self.push(level, message, meta);
    }

    /// A line of the host's, which is never dropped.
    pub fn note(&self, level: PluginLogLevel, message: &str) {
        self.push(level, message, None);
    }

    pub fn measure(&self, name: String, value: f64) -> Result<()> {
        let metrics = &mut self.pages.lock().metrics;
        if metrics.len() >= MOST_METRICS && !metrics.contains_key(&name) {
            return Err(Error::invalid("name", format!("a plugin may have at most {MOST_METRICS} metrics")));
        }
        metrics.insert(name.clone(), PluginMetric { name, value, at: self.clock.now() });
        Ok(())
    }

    pub fn metrics(&self) -> Vec<PluginMetric> {
        self.pages.lock().metrics.values().cloned().collect()
    }

    pub fn hide(&self, secret: &str) {
        let mut pages = self.pages.lock();
        if !pages.secrets.iter().any(|known| known == secret) {
            pages.secrets.push(secret.to_owned());
            pages.mask = Some(Secrets::new(&pages.secrets));
        }
    }

    /// Masked, and fit to be stored.
    pub fn shown(&self, text: &str) -> String {
        let masked = self.pages.lock().mask.as_ref().map(|mask| mask.mask(text));
        masked.as_deref().unwrap_or(text).chars().filter(|character| *character != '\0').take(LONGEST_LINE).collect()
    }

    pub fn masked(&self, mut value: Value) -> Value {
        fn apply(mask: &Secrets, value: &mut Value) {
            match value {
                Value::String(text) => *text = mask.mask(text),
                Value::Array(items) => items.iter_mut().for_each(|item| apply(mask, item)),
                Value::Object(fields) => fields.values_mut().for_each(|field| apply(mask, field)),
                _ => {}
            }
        }
        self.pages.lock().mask.iter().for_each(|mask| apply(mask, &mut value));
        value
    }

    pub async fn save(&self, app: &App) -> Result<()> {
        let dropped = mem::take(&mut self.pages.lock().dropped);
        if dropped > 0 {
            self.note(PluginLogLevel::Warn, &format!("{dropped} lines were dropped, because too many came at once."));
        }
        let (plugin, lines) = (self.plugin, mem::take(&mut self.pages.lock().unsaved));
        if lines.is_empty() {
            return Ok(());
        }
        app.store
            .write(Actor::System, CompanyId::INSTANCE, async move |tx| logs::append(tx, plugin, &lines).await)
            .await
    }

    fn push(&self, level: PluginLogLevel, message: &str, meta: Option<Value>) {
        let meta = meta.map(|meta| match self.masked(meta) {
            Value::Object(fields) if serde_json::to_vec(&fields).is_ok_and(|json| json.len() <= LONGEST_LINE) => fields,
            other => Object::from_iter([("text".to_owned(), self.shown(&other.to_string()).into())]),
        });
        let line = plugin_log::Model {
            id: PluginLogId::generate(),
            plugin_id: self.plugin,
            level,
            message: self.shown(message),
            meta: meta.map(Stored),
            created_at: self.clock.now(),
        };
        self.pages.lock().unsaved.push(line);
    }
}
