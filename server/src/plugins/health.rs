//! How a plugin's worker is doing on this server.

use std::{collections::HashMap, sync::Arc};

use holdco_entities::{CompanyId, PluginId, Timestamp, activity_head, company, plugin};
use macro_rules_attribute::apply;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use serde::Serialize;
use utoipa::ToSchema;

use super::worker::Worker;
use crate::{
    app::App,
    domain::{
        input::view,
        plugins::{self, PluginStatus, settings},
    },
    error::Result,
};

#[derive(Clone, Copy, Default, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PluginWorkerState {
    /// The plugin is not accepted, is disabled, or is enabled for no company.
    #[default]
    Stopped,
    Starting,
    Running,
    /// It has failed, and waits to be started again.
    Restarting,
}

#[derive(Clone, Default)]
pub(super) struct Status {
    pub state: PluginWorkerState,
    /// The plugin's, when this state began.
    pub generation: i64,
    pub worker: Option<Arc<Worker>>,
    /// The settings that the worker has been told.
    pub told: HashMap<CompanyId, Told>,
    /// What the worker says is wrong with it, or why it last failed.
    pub complaint: Option<String>,
    pub restarts: u32,
    pub started_at: Option<Timestamp>,
    pub next_start_at: Option<Timestamp>,
}

#[derive(Clone)]
pub(super) struct Told {
    pub revision: i64,
    /// Why the worker cannot serve this company.
    pub refusal: Option<String>,
}

impl Status {
    pub fn serves(&self, company: CompanyId) -> bool {
        self.told.get(&company).is_some_and(|told| told.refusal.is_none())
    }

    pub fn refusal(&self, company: CompanyId) -> Option<&String> {
        self.told.get(&company)?.refusal.as_ref()
    }
}

#[apply(view)]
pub struct PluginHealth {
    pub plugin_id: PluginId,
    pub status: PluginStatus,
    pub healthy: bool,
    pub worker: PluginWorkerState,
    /// What the worker says is wrong with it, or why it last failed.
    pub message: Option<String>,
    /// How often it has failed since this server started.
    pub restarts: u32,
    pub started_at: Option<Timestamp>,
    pub next_start_at: Option<Timestamp>,
    /// Those that have enabled it.
    pub companies: Vec<PluginBacklog>,
    /// The latest value of each.
    pub metrics: Vec<PluginMetric>,
}

#[apply(view)]
pub struct PluginBacklog {
    pub company_id: CompanyId,
    pub name: String,
    /// The rows of the company's activity log that are still to be looked at for it.
    pub events_behind: i64,
}

#[apply(view)]
#[derive(Clone)]
pub struct PluginMetric {
    pub name: String,
    pub value: f64,
    pub at: Timestamp,
}

pub async fn of(app: &Arc<App>, plugin: &plugin::Model) -> Result<PluginHealth> {
    let (db, instance) = (app.db(), super::instance(app, plugin)?);
    let enabled = db.all(settings::enabled_for(plugin.id)).await?;
    let ids = || enabled.iter().map(|setting| setting.company_id);
    let companies = db.all(company::Entity::find().filter(company::Column::Id.is_in(ids()))).await?;
    let heads = db.all(activity_head::Entity::find().filter(activity_head::Column::CompanyId.is_in(ids()))).await?;
    let status = instance.status.borrow().clone();
    let may_listen = plugins::granted(plugin).iter().any(|name| name == "events.subscribe");
    let listens = may_listen && status.worker.as_ref().is_none_or(|worker| worker.is_subscribed());
    let backlog = |company: company::Model| {
        let head = heads.iter().find(|head| head.company_id == company.id)?.seq;
        let place = instance.places.of(enabled.iter().find(|setting| setting.company_id == company.id)?);
        let events_behind = if listens { (head - place).max(0) } else { 0 };
        Some(PluginBacklog { company_id: company.id, name: company.name, events_behind })
    };
    let refusal =
        companies.iter().find_map(|company| Some(format!("{}: {}", company.name, status.refusal(company.id)?)));
    let message = status.complaint.clone().or(refusal);
    Ok(PluginHealth {
        plugin_id: plugin.id,
        status: plugins::status(plugin),
        healthy: status.state == PluginWorkerState::Running && message.is_none(),
        worker: status.state,
        message,
        restarts: status.restarts,
        started_at: status.started_at,
        next_start_at: status.next_start_at,
        companies: companies.into_iter().filter_map(backlog).collect(),
        metrics: instance.journal.metrics(),
    })
}

/// Puts the lines that this server still holds in the plugin's log.
pub async fn save_log(app: &Arc<App>, plugin: &plugin::Model) -> Result<()> {
    super::instance(app, plugin)?.journal.save(app).await
}
