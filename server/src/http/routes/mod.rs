//! The handlers, one module for each tag of the API.

pub mod session;

mod account;
mod activity;
mod agents;
mod approvals;
mod attachments;
mod audit;
mod budgets;
mod chats;
mod comments;
mod companies;
mod costs;
mod demo;
mod documents;
mod events;
mod gateway;
mod goals;
mod health;
mod inbox;
mod instance;
mod issues;
mod notifications;
mod packages;
mod people;
mod planning;
mod plugin_calls;
mod plugin_settings;
mod plugins;
mod projects;
mod questions;
mod routines;
mod runner_protocol;
mod runners;
mod runs;
mod sandbox;
mod secrets;
mod servers;
mod skills;
mod snapshots;
mod squads;
mod workspaces;

use super::route::Route;

pub fn all() -> Vec<Route> {
    [
        instance::routes,
        health::routes,
        sandbox::routes,
        servers::routes,
        session::routes,
        account::routes,
        people::routes,
        inbox::routes,
        companies::routes,
        demo::routes,
        goals::routes,
        projects::routes,
        planning::routes,
        workspaces::routes,
        agents::routes,
        issues::routes,
        comments::routes,
        questions::routes,
        squads::routes,
        chats::routes,
        documents::routes,
        attachments::routes,
        runs::routes,
        runners::routes,
        runner_protocol::routes,
        routines::routes,
        costs::routes,
        budgets::routes,
        gateway::routes,
        approvals::routes,
        secrets::routes,
        skills::routes,
        plugins::routes,
        plugin_settings::routes,
        plugin_calls::routes,
        packages::routes,
        notifications::routes,
        activity::routes,
        audit::routes,
        snapshots::routes,
        events::routes,
    ]
    .into_iter()
    .flat_map(|routes| routes())
    .collect()
}

/// What nearly every module of handlers needs in scope.
mod prelude {
    pub(super) use holdco_entities::*;
    pub(super) use macro_rules_attribute::apply;
    pub(super) use serde_json::{Value, json};

    pub(super) use crate::{
        domain::{
            input::*,
            paging::{Page, Paging},
        },
        error::{Error, Result},
        http::{
            extract::*,
            openapi::Operation,
            reply::{Created, DONE, Done, Json, Reply},
            route::routes,
        },
    };
}
