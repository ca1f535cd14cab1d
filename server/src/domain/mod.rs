//! One module for each concept. An operation takes a `Tx` and records what it changes; a query takes a `Db`.

pub mod activity;
pub mod agents;
pub mod approvals;
pub mod attention;
pub mod audit;
pub mod bindings;
pub mod budgets;
pub mod bulk;
pub mod chats;
pub mod companies;
pub mod costs;
pub mod dashboard;
pub mod digest;
pub mod directory;
pub mod gateway;
pub mod goals;
pub mod idempotency;
pub mod identity;
pub mod inbox;
pub mod input;
pub mod issues;
pub mod merges;
pub mod milestones;
pub mod notes;
pub mod notifications;
pub mod packages;
pub mod paging;
pub mod people;
pub mod plans;
pub mod plugins;
pub mod projects;
pub mod questions;
pub mod ready_queue;
pub mod retention;
pub mod routines;
pub mod runners;
pub mod runs;
pub mod secrets;
pub mod skills;
pub mod snapshots;
pub mod squads;
pub mod standard_webhooks;
pub mod workspaces;

mod cycles;
mod local_time;
mod redaction;
mod teams;
mod url_keys;
mod working_hours;

/// What nearly every module of the domain needs in scope.
mod prelude {
    pub(super) use holdco_entities::*;
    pub(super) use macro_rules_attribute::apply;
    pub(super) use sea_orm::{
        ColumnTrait, Condition, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait, Select,
    };
    pub(super) use serde::Serialize;
    pub(super) use serde_json::{Value, json};
    pub(super) use utoipa::ToSchema;

    pub(super) use super::{
        input::*,
        paging::{Page, Paging},
    };
    pub(super) use crate::{
        error::{Error, Result},
        store::{Actor, Db, Tx},
    };
}
