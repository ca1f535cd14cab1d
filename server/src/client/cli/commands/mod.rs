//! The commands, one file for each group. [`super::command`] shows how to declare one.

mod activity;
mod agents;
mod api;
mod approvals;
mod attachments;
mod audit;
mod budgets;
mod chats;
mod comments;
mod companies;
mod costs;
mod destinations;
mod doctor;
mod documents;
mod goals;
mod issues;
mod login;
mod merges;
mod notes;
mod packages;
mod people;
mod plans;
mod plugins;
mod projects;
mod providers;
mod questions;
mod routines;
mod runners;
mod runs;
mod secrets;
mod servers;
mod skills;
mod snapshots;
mod squads;
mod status;

#[cfg(test)]
mod tests;

use super::command::Command;

/// In the order of the help.
pub fn all() -> Vec<Command> {
    [
        status::commands,
        plans::commands,
        issues::commands,
        comments::commands,
        questions::commands,
        documents::commands,
        attachments::commands,
        approvals::commands,
        agents::commands,
        squads::commands,
        chats::commands,
        runs::commands,
        runners::commands,
        routines::commands,
        skills::commands,
        goals::commands,
        projects::commands,
        merges::commands,
        notes::commands,
        companies::commands,
        people::commands,
        costs::commands,
        budgets::commands,
        providers::commands,
        secrets::commands,
        destinations::commands,
        plugins::commands,
        activity::commands,
        audit::commands,
        snapshots::commands,
        servers::commands,
        api::commands,
        login::commands,
        doctor::commands,
    ]
    .into_iter()
    .flat_map(|commands| commands())
    .collect()
}

/// What nearly every group needs in scope.
mod prelude {
    pub(super) use serde_json::{Value, json};

    pub(super) use crate::client::{
        api::plain,
        cli::{
            arg::{Arg, option, positional, secret, switch},
            call::Call,
            command::{Command, custom, delete, get, group, list, patch, post, put},
            terminal,
            view::{Columns, View},
        },
        failure::{Kind, Result},
        lookup::*,
    };
}
