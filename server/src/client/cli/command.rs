//! How a command is declared: the route that it calls, the arguments that fill the request, and what it shows.
//!
//! ```ignore
//! group("label", "Labels for issues", [
//!     list("list", "List the labels", "/companies/{companyId}/labels").shows(&["name", "color"]),
//!     post("create", "Make a label", "/companies/{companyId}/labels").args([positional("name", "Its name")]),
//!     delete("delete", "Delete a label", "/labels/{labelId}").on(&LABEL),
//! ])
//! ```
//!
//! An argument fills the path's `{parameter}` of its field's name. The others go in the query of a `GET` or `DELETE`,
//! and else in the body. `{companyId}` fills itself in. A test checks all of it against the API's description.

use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use reqwest::Method;
use serde_json::{Value, json};

use super::{
    arg::{Arg, option, positional, switch},
    call::Call,
    view::{Columns, View},
};
use crate::client::{failure::Result, lookup::Lookup};

type Handler = Rc<dyn Fn(Call) -> LocalBoxFuture<'static, Result<()>>>;

pub struct Command {
    pub name: &'static str,
    about: &'static str,
    pub method: Method,
    /// As in `openapi.yaml`, below `/api`. Empty for a group, and for a command that picks its own.
    pub path: &'static str,
    pub args: Vec<Arg>,
    /// The fields that are sent unless an argument gives them.
    pub fixed: Value,
    pub view: View,
    pub is_paged: bool,
    pub asks_first: bool,
    pub handler: Option<Handler>,
    pub children: Vec<Command>,
}

pub fn group(name: &'static str, about: &'static str, children: impl IntoIterator<Item = Command>) -> Command {
    Command { children: children.into_iter().collect(), ..get(name, about, "") }
}

/// A command that is no one route's.
pub fn custom<F>(name: &'static str, about: &'static str, handler: fn(Call) -> F) -> Command
where
    F: Future<Output = Result<()>> + 'static,
{
    get(name, about, "").run(handler)
}

pub fn get(name: &'static str, about: &'static str, path: &'static str) -> Command {
    Command {
        name,
        about,
        method: Method::GET,
        path,
        args: Vec::new(),
        fixed: json!({}),
        view: View::Done,
        is_paged: false,
        asks_first: false,
        handler: None,
        children: Vec::new(),
    }
}

/// A `GET` of a list that comes in pages.
pub fn list(name: &'static str, about: &'static str, path: &'static str) -> Command {
    Command { is_paged: true, ..get(name, about, path) }.args([
        option("limit", "The most rows to show").number().or("100").local(),
        switch("all", "Show every row").local(),
    ])
}

pub fn post(name: &'static str, about: &'static str, path: &'static str) -> Command {
    Command { method: Method::POST, ..get(name, about, path) }
}

pub fn put(name: &'static str, about: &'static str, path: &'static str) -> Command {
    Command { method: Method::PUT, ..get(name, about, path) }
}

pub fn patch(name: &'static str, about: &'static str, path: &'static str) -> Command {
    Command { method: Method::PATCH, ..get(name, about, path) }
}

pub fn delete(name: &'static str, about: &'static str, path: &'static str) -> Command {
    Command { method: Method::DELETE, ..get(name, about, path) }
}

impl Command {
    /// Takes the record of the path as the next positional argument.
    pub fn on(self, lookup: &'static Lookup) -> Self {
        let help = match (lookup.names.first(), lookup.noun) {
            (Some(field), noun) => format!("The {noun}'s {field} or id"),
            (None, "issue") => "The issue's identifier or id".into(),
            (None, noun) => format!("The {noun}'s id"),
        };
        self.args([positional(lookup.noun, help.leak()).field(lookup.parameter).names(lookup)])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = Arg>) -> Self {
        self.args.extend(args);
        self
    }

    pub fn with(self, fixed: Value) -> Self {
        Self { fixed, ..self }
    }

    /// Shows a list as a table, and one record as lines. See [`Columns`].
    pub fn shows(self, columns: Columns) -> Self {
        Self { view: View::Fields(columns), ..self }
    }

    /// Shows a list that comes newest first as whole records, oldest first.
    pub fn shows_thread(self, columns: Columns) -> Self {
        Self { view: View::Thread(columns), ..self }
    }

    /// Shows one field and nothing else, so that it can be sent to a file or a variable.
    pub fn shows_text(self, field: &'static str) -> Self {
        Self { view: View::Text(field), ..self }
    }

    /// For what cannot be undone.
    pub fn asks_first(self) -> Self {
        Self { asks_first: true, ..self }.args([switch("yes", "Do not ask first").local()])
    }

    /// Hands the call to a function, in place of sending it and showing the reply.
    pub fn run<F: Future<Output = Result<()>> + 'static>(self, handler: fn(Call) -> F) -> Self {
        Self { handler: Some(Rc::new(move |call| Box::pin(handler(call)))), ..self }
    }

    pub fn to_clap(&self) -> clap::Command {
        let is_group = !self.children.is_empty();
        clap::Command::new(self.name)
            .about(self.about)
            .args(self.args.iter().flat_map(Arg::to_clap))
            .subcommands(self.children.iter().map(Self::to_clap))
            .subcommand_required(is_group)
            .arg_required_else_help(is_group)
    }
}
