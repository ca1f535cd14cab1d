//! One command as it was typed, on its way to the server and back.

use std::cell::OnceCell;

use clap::ArgMatches;
use reqwest::Method;
use serde_json::{Value, json};

use super::{
    Common,
    arg::Arg,
    command::Command,
    connection::Connection,
    files, input, terminal,
    view::{AgentNames, View},
};
use crate::client::{
    api::{Api, plain, with_query},
    failure::{Kind, Result},
    session::{Session, path_parameters},
};

const LARGEST_PAGE: usize = 1000;

pub struct Call {
    pub common: Common,
    command: Command,
    matches: ArgMatches,
    /// The value of each argument that was given, by the argument's name.
    given: Value,
    session: OnceCell<Session>,
}

/// With ids in place of names.
pub struct Request {
    pub path: String,
    pub query: Value,
    pub body: Value,
}

impl Call {
    pub(super) fn new(command: Command, matches: ArgMatches, common: Common) -> Self {
        Self { common, command, matches, given: json!({}), session: OnceCell::new() }
    }

    pub(super) async fn run(mut self) -> Result<()> {
        for arg in &self.command.args {
            if let Some(value) = arg.read(&self.matches)? {
                self.given[arg.name] = value;
            }
        }
        if self.command.asks_first && !self.has("yes") {
            input::confirm()?;
        }
        match self.command.handler.clone() {
            Some(handler) => handler(self).await,
            None => self.show(&self.send(self.request().await?).await?).await,
        }
    }

    /// An argument as it was given, or `null`.
    pub fn value(&self, name: &str) -> &Value {
        &self.given[name]
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.given[name].as_str()
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.get(name).is_some()
    }

    pub fn session(&self) -> Result<&Session> {
        if let Some(session) = self.session.get() {
            return Ok(session);
        }
        let session = Connection::find(&self.common)?.open(self.common.company.clone())?;
        Ok(self.session.get_or_init(|| session))
    }

    pub fn api(&self) -> Result<&Api> {
        Ok(&self.session()?.api)
    }

    /// Reads a path, which may have `{companyId}` in it.
    pub async fn get(&self, path: &str) -> Result<Value> {
        self.api()?.get(&self.session()?.in_company(path).await?).await
    }

    /// The request that the command declares.
    pub async fn request(&self) -> Result<Request> {
        let (session, command) = (self.session()?, &self.command);
        let sent: Vec<_> = command.args.iter().filter(|arg| arg.is_sent && self.has(arg.name)).collect();
        for (lookup, name) in sent.iter().filter_map(|arg| arg.lookup.zip(self.text(arg.name))) {
            session.mention(lookup, name.trim());
        }
        let (mut fields, mut query) = (command.fixed.clone(), json!({}));
        for arg in sent {
            *field_at(&mut fields, &arg.field)? = self.with_ids(arg).await?;
        }
        let path = session.fill(command.path, &mut fields).await?;
        if self.has_body() {
            return Ok(Request { path, query, body: fields });
        }
        for (name, value) in fields.as_object().into_iter().flatten() {
            // A filter asks for "none" with this word.
            query[name] = if value.is_null() { "null".into() } else { value.clone() };
        }
        Ok(Request { path, query, body: json!({}) })
    }

    /// Follows the pages of a list as far as was asked.
    pub async fn send(&self, Request { path, mut query, body }: Request) -> Result<Value> {
        let (api, method) = (self.api()?, self.command.method.clone());
        if method == Method::PATCH && body == json!({}) {
            return Err(Kind::Invalid.because("Nothing to change. --help lists the options."));
        }
        if !self.command.is_paged {
            return api.call(method, &with_query(&path, &query), self.has_body().then_some(body)).await;
        }
        let most = self.value("limit").as_u64().filter(|_| !self.has("all")).map_or(usize::MAX, |most| most as usize);
        query["limit"] = most.clamp(1, LARGEST_PAGE).into();
        let (rows, has_more) = api.rows(&with_query(&path, &query), most.max(1)).await?;
        if has_more {
            terminal::note(&format!("There are more than these {}. Use --limit or --all.", rows.len()));
        }
        Ok(rows.into())
    }

    /// Saves the reply as the file that the argument `path` names.
    pub async fn download(self) -> Result<()> {
        let (api, path) = (self.api()?, plain(self.value("path")));
        files::save(api, api.request(self.command.method.clone(), &self.request().await?.path)?, &path).await?;
        self.show(&json!({ "path": path })).await
    }

    /// Prints a reply in the way that the command declares, or as JSON if that was asked for.
    pub async fn show(&self, reply: &Value) -> Result<()> {
        self.show_as(self.command.view, reply).await
    }

    pub async fn show_as(&self, view: View, reply: &Value) -> Result<()> {
        if self.common.json {
            return terminal::print(&terminal::json(reply, true));
        }
        if self.common.quiet {
            return terminal::print(&view.handles(reply));
        }
        let names = if view.names_agents(reply) { self.agent_names(reply).await } else { AgentNames::new() };
        terminal::print(&view.render(reply, &names))
    }

    /// Ids will do if this fails. What the command did has been done, and must not be reported as a failure.
    pub async fn agent_names(&self, reply: &Value) -> AgentNames {
        let agents = async {
            let session = self.session()?;
            session.learn_company(reply.get(0).unwrap_or(reply));
            session
                .api
                .all(&session.in_company("/companies/{companyId}/agent-names?includeTerminated=true").await?)
                .await
        };
        agents.await.unwrap_or_default().iter().map(|agent| (plain(&agent["id"]), plain(&agent["name"]))).collect()
    }

    fn has_body(&self) -> bool {
        ![Method::GET, Method::DELETE].contains(&self.command.method)
    }

    async fn with_ids(&self, arg: &Arg) -> Result<Value> {
        let session = self.session()?;
        let is_in_path = path_parameters(self.command.path).any(|name| name == arg.field);
        Ok(match (arg.lookup, self.value(arg.name)) {
            (Some(lookup), Value::String(name)) if is_in_path => session.handle(lookup, name).await?.into(),
            (Some(lookup), names) => session.ids(lookup, names).await?,
            (None, value) => value.clone(),
        })
    }
}

fn field_at<'v>(root: &'v mut Value, field: &str) -> Result<&'v mut Value> {
    field.split('.').try_fold(root, |outer, name| match outer {
        Value::Object(_) | Value::Null => Ok(&mut outer[name]),
        _ => Err(Kind::Invalid.because(format!("`{field}` cannot be set in JSON that is not an object."))),
    })
}
