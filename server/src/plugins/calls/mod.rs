//! What a worker may ask of the host. Every call's capability and company are checked here, from one table.

mod outside;
mod own;
mod records;
mod tickets;

use futures_util::future::LocalBoxFuture;
use holdco_adapters::jsonrpc::METHOD_NOT_FOUND;
use holdco_entities::{CompanyId, Object, plugin_setting, secret};
use sea_orm::{EntityTrait, QuerySelect, Select};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use self::Scope::*;
use super::worker::{Invocation, Request, Worker};
use crate::{
    domain::{
        input::{Offset, parse, require_storable},
        plugins::{self, events::Chain, settings, state},
    },
    error::{Error, ErrorKind, Result},
    store::{Actor, Db, PluginActor, Tx},
};

const CAPABILITY_DENIED: &str = "capability_denied";
const SCOPE_DENIED: &str = "scope_denied";
const MOST_ROWS: u64 = 5000;

/// How the company that a call is about is found.
#[derive(Clone, Copy)]
enum Scope {
    /// It is about none, or it lists only those that the plugin may reach.
    Nowhere,
    /// Its `companyId`.
    Named,
    /// Its `companyId`, else that of the host's call which is being handled, else the only one that has the plugin.
    Implied,
    /// The one that its `scopeKind` and `scopeId` lie in.
    OfState,
    /// Its `companyId`, else the secret's.
    OfSecret,
}

struct Method {
    name: &'static str,
    capability: Option<&'static str>,
    scope: Scope,
    handler: for<'c> fn(&'c Call<'c>) -> LocalBoxFuture<'c, Result<Value>>,
}

macro_rules! methods {
    ($($name:literal $scope:ident $($capability:literal)? => $handler:path;)+) => {
        &[$(Method {
            name: $name,
            capability: methods!(@ $($capability)?),
            scope: $scope,
            handler: |call| Box::pin(async move { Ok(serde_json::to_value($handler(call).await?)?) }),
        }),+]
    };
    (@) => { None };
    (@ $capability:literal) => { Some($capability) };
}

const METHODS: &[Method] = methods! {
    "log"                           Nowhere                           => own::log;
    "metrics.write"                 Nowhere  "metrics.write"           => own::write_metric;
    "telemetry.track"               Nowhere  "telemetry.track"         => own::track;
    "config.get"                    Implied                           => own::config;
    "streams.open"                  Implied                           => own::open_stream;
    "streams.emit"                  Implied                           => own::emit_to_stream;
    "streams.close"                 Implied                           => own::close_stream;
    "state.get"                     OfState  "plugin.state.read"       => own::get_state;
    "state.set"                     OfState  "plugin.state.write"      => own::set_state;
    "state.delete"                  OfState  "plugin.state.write"      => own::delete_state;
    "entities.upsert"               OfState                           => own::upsert_entity;
    "entities.list"                 Nowhere                           => own::list_entities;
    "events.subscribe"              Nowhere  "events.subscribe"        => own::subscribe;
    "events.emit"                   Named    "events.emit"             => own::emit;
    "activity.log"                  Named    "activity.log.write"      => own::log_activity;
    "secrets.resolve"               OfSecret "secrets.read-ref"        => outside::resolve_secret;
    "http.fetch"                    Nowhere  "http.outbound"           => outside::fetch;
    "companies.list"                Nowhere  "companies.read"          => records::list_companies;
    "companies.get"                 Named    "companies.read"          => records::get_company;
    "projects.list"                 Named    "projects.read"           => records::list_projects;
    "projects.get"                  Named    "projects.read"           => records::get_project;
    "projects.listWorkspaces"       Named    "project.workspaces.read" => records::list_workspaces;
    "projects.getPrimaryWorkspace"  Named    "project.workspaces.read" => records::get_primary_workspace;
    "projects.getWorkspaceForIssue" Named    "project.workspaces.read" => records::get_workspace_for_issue;
    "agents.list"                   Named    "agents.read"             => records::list_agents;
    "agents.get"                    Named    "agents.read"             => records::get_agent;
    "agents.pause"                  Named    "agents.pause"            => records::pause_agent;
    "agents.resume"                 Named    "agents.resume"           => records::resume_agent;
    "agents.invoke"                 Named    "agents.invoke"           => records::invoke_agent;
    "goals.list"                    Named    "goals.read"              => records::list_goals;
    "goals.get"                     Named    "goals.read"              => records::get_goal;
    "goals.create"                  Named    "goals.create"            => records::create_goal;
    "goals.update"                  Named    "goals.update"            => records::update_goal;
    "issues.list"                   Named    "issues.read"             => tickets::list;
    "issues.get"                    Named    "issues.read"             => tickets::get;
    "issues.create"                 Named    "issues.create"           => tickets::create;
    "issues.update"                 Named    "issues.update"           => tickets::update;
    "issues.relations.get"          Named    "issue.relations.read"    => tickets::relations;
    "issues.listComments"           Named    "issue.comments.read"     => tickets::list_comments;
    "issues.createComment"          Named    "issue.comments.create"   => tickets::create_comment;
    "issues.documents.list"         Named    "issue.documents.read"    => tickets::list_documents;
    "issues.documents.get"          Named    "issue.documents.read"    => tickets::get_document;
    "issues.documents.upsert"       Named    "issue.documents.write"   => tickets::put_document;
    "issues.documents.delete"       Named    "issue.documents.write"   => tickets::delete_document;
};

/// The names of all that a worker may call.
pub fn methods() -> impl Iterator<Item = &'static str> {
    METHODS.iter().map(|method| method.name)
}

/// Whether the call is done before the worker's next line is read. These are quick, and their order counts.
pub fn is_prompt(method: &str) -> bool {
    matches!(method, "log" | "events.subscribe") || method.starts_with("streams.")
}

/// `Err` is a JSON-RPC error.
pub async fn dispatch(worker: &Worker, request: Request) -> Result<Value, Value> {
    let name = request.message.method.as_deref().unwrap_or_default();
    let Some(method) = METHODS.iter().find(|method| method.name == name) else {
        return Err(json!({ "code": METHOD_NOT_FOUND, "message": format!("This host has no method `{name:.100}`.") }));
    };
    let answer = async {
        let call = Call::admit(worker, method, request).await?;
        (method.handler)(&call).await
    };
    answer.await.map_err(|error| {
        let code = match (error.code, error.kind) {
            (CAPABILITY_DENIED, _) => -32001,
            (SCOPE_DENIED, _) => -32005,
            (_, ErrorKind::Invalid) => -32602,
            _ => -32603,
        };
        if error.kind == ErrorKind::Internal {
            tracing::error!(%error, plugin = worker.instance.key, method = method.name, "a plugin's call failed");
            return json!({ "code": code, "message": "The server failed. Its log has the cause." });
        }
        json!({ "code": code, "message": error.message, "data": { "code": error.code } })
    })
}

/// A call that has been let in.
struct Call<'w> {
    worker: &'w Worker,
    params: Value,
    invocation: Option<Invocation>,
    company: Option<CompanyId>,
    chain: Chain,
}

#[derive(Deserialize)]
struct Window {
    limit: Option<Offset>,
    offset: Option<Offset>,
}

impl<'w> Call<'w> {
    async fn admit(worker: &'w Worker, method: &Method, Request { message, handling, .. }: Request) -> Result<Self> {
        let params = if message.params.is_null() { json!({}) } else { message.params };
        let mut call = Self { worker, params, invocation: None, company: None, chain: Chain::default() };
        method.capability.map_or(Ok(()), |capability| call.require(capability))?;
        if !call.params.is_object() {
            return Err(Error::invalid("params", "must be an object"));
        }
        if !is_prompt(method.name) {
            require_storable(&call.params)?;
        }
        if let Some(id) = message.invocation {
            call.invocation =
                Some(Invocation::from_id(&id).ok_or_else(|| out_of_scope("That is no invocation's id."))?);
        }
        call.company = call.find_company(method.scope).await?;
        if let Some(company) = call.company
            && !(call.may_reach(company)
                && settings::find_enabled(call.db(), company, worker.plugin.id).await?.is_some())
        {
            let why = "has not enabled the plugin, or is not the one whose request or event is being handled";
            return Err(out_of_scope(format!("The company {company} {why}.")));
        }
        let answered = call.invocation.or(handling.into_iter().find(|event| Some(event.company) == call.company));
        call.chain = answered.map(|invocation| invocation.chain).unwrap_or_default();
        Ok(call)
    }

    async fn find_company(&self, scope: Scope) -> Result<Option<CompanyId>> {
        // The SDK sends an empty one for a stream that was never opened.
        let named =
            || if self.params["companyId"] == "" { Ok(None) } else { self.field::<Option<CompanyId>>("companyId") };
        Ok(match scope {
            Nowhere => None,
            Named => Some(self.field("companyId")?),
            Implied => match named()?.or(self.invocation.map(|invocation| invocation.company)) {
                None => <[_; 1]>::try_from(self.reach().await?).ok().map(|[only]| only.company_id),
                company => company,
            },
            OfState => self.all::<state::Scope>()?.company(self.db(), self.worker.plugin.id).await?,
            OfSecret => match (named()?, settings::secret_id(&self.params["secretRef"])) {
                (None, Some(id)) => self.db().find::<secret::Model>(id).await?.map(|secret| secret.company_id),
                (company, _) => company,
            },
        })
    }

    fn require(&self, capability: &str) -> Result<()> {
        if plugins::granted(&self.worker.plugin).iter().any(|granted| granted == capability) {
            return Ok(());
        }
        let problem =
            format!("This takes the capability `{capability}`, which the plugin's manifest does not declare.");
        Err(Error::new(ErrorKind::Forbidden, CAPABILITY_DENIED, problem))
    }

    fn may_reach(&self, company: CompanyId) -> bool {
        self.invocation.is_none_or(|invocation| invocation.company == company)
            && self.worker.instance.status.borrow().refusal(company).is_none()
    }

    /// The settings of the companies that this call may be about.
    async fn reach(&self) -> Result<Vec<plugin_setting::Model>> {
        let enabled = self.db().all(settings::enabled_for(self.worker.plugin.id)).await?;
        Ok(enabled.into_iter().filter(|setting| self.may_reach(setting.company_id)).collect())
    }

    fn db(&self) -> &Db {
        self.worker.app.db()
    }

    fn company(&self) -> Result<CompanyId> {
        self.company.ok_or_else(|| out_of_scope("Say which company, with `companyId`."))
    }

    fn field<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        match &self.params[name] {
            Value::Null => T::deserialize(Value::Null).map_err(|_| Error::invalid(name, "is required")),
            value => T::deserialize(value).map_err(|error| Error::invalid(name, format!("{:.400}", error.to_string()))),
        }
    }

    /// The SDK sends fields that only Paperclip has, so those that `T` lacks are passed over.
    fn all<T: DeserializeOwned>(&self) -> Result<T> {
        parse(&self.params, drop)
    }

    /// Only these of `fields`, so that a call does no more than its capability says.
    fn chosen<T: DeserializeOwned>(fields: &Value, names: &[&str]) -> Result<T> {
        let given = names.iter().filter_map(|name| Some(((*name).to_owned(), fields.get(name)?.clone())));
        parse(&Value::Object(given.collect::<Object>()), drop)
    }

    /// The call's `offset` and `limit`. Without a limit it is one more than may be returned.
    fn window(&self) -> Result<(u64, u64)> {
        let Window { limit, offset } = self.all()?;
        let limit = limit.map_or(u64::MAX, |limit| limit.0 as u64).min(MOST_ROWS + 1);
        Ok((offset.map_or(0, |offset| offset.0 as u64), limit))
    }

    async fn rows<E: EntityTrait<Model: holdco_entities::FromRow>>(&self, query: Select<E>) -> Result<Vec<E::Model>> {
        let (offset, limit) = self.window()?;
        whole(self.db().all(query.offset(offset).limit(limit)).await?)
    }

    fn actor(&self) -> PluginActor {
        PluginActor { key: self.worker.instance.key, hops: self.chain.hops, speaks_for: None }
    }

    async fn write<T: Send + 'static>(
        &self,
        operation: impl AsyncFnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let company = self.company.unwrap_or(CompanyId::INSTANCE);
        self.worker.app.store.write(Actor::Plugin(self.actor()), company, operation).await
    }
}

/// A list that was cut would pass for the whole.
fn whole<T>(rows: Vec<T>) -> Result<Vec<T>> {
    match rows.len() as u64 > MOST_ROWS {
        true => Err(Error::invalid(
            "limit",
            format!("there are more than {MOST_ROWS} rows; page with `limit` and `offset`"),
        )),
        false => Ok(rows),
    }
}

fn out_of_scope(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Forbidden, SCOPE_DENIED, problem)
}

/// What every module of handlers needs in scope.
mod prelude {
    pub(super) use holdco_entities::*;
    pub(super) use sea_orm::{ColumnTrait, Condition, QueryFilter, QueryOrder};
    pub(super) use serde_json::{Value, json};

    pub(super) use super::Call;
    pub(super) use crate::{
        domain::input::*,
        error::{Error, Result},
        store::Actor,
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_owner_is_told_what_each_capability_allows() {
        for capability in METHODS.iter().filter_map(|method| method.capability) {
            assert!(plugins::capabilities::describe(capability).is_some(), "{capability}");
        }
    }
}
