//! What a handler can ask for. Each kind also describes itself for `openapi.yaml`.

use std::{mem, str::FromStr, sync::Arc};

use actix_web::HttpRequest;
use holdco_entities::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Site, auth, call::Call, openapi::Operation, reply::Created};
use crate::{
    app::App,
    domain::{
        agents,
        idempotency::{self, Key},
        identity,
        input::{filter, parse, parse_query, unknown_field},
        issues, people, projects,
    },
    error::{Error, Result},
    store::{Actor, Db, Record, Tx},
};

pub trait Input: Sized {
    const IS_UPLOAD: bool = false;

    async fn take(call: &mut Call) -> Result<Self>;

    fn describe(_: &mut Operation) {}
}

/// Whoever is calling an open route.
pub struct Visitor {
    pub site: Arc<Site>,
    pub request: HttpRequest,
}

impl Input for Visitor {
    async fn take(call: &mut Call) -> Result<Self> {
        Ok(Self { site: call.site.clone(), request: call.request.clone() })
    }
}

/// A known caller, and its way to the data.
pub struct Caller {
    pub app: Arc<App>,
    pub actor: Actor,
    needed: Role,
}

impl Caller {
    pub fn db(&self) -> &Db {
        self.app.db()
    }

    pub fn user(&self) -> Result<UserId> {
        self.actor.user_id().ok_or_else(|| Error::forbidden("This route is for people."))
    }

    pub fn agent(&self) -> Result<(CompanyId, AgentId)> {
        self.actor.company_id().zip(self.actor.agent_id()).ok_or_else(|| Error::forbidden("This route is for agents."))
    }

    pub async fn write<T: Send + 'static>(
        &self,
        company: CompanyId,
        operation: impl AsyncFnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (owner, needed) = (self.app.owner, self.needed);
        let confirmed = async move |tx: &mut Tx| {
            confirm(tx, owner, needed).await?;
            operation(tx).await
        };
        self.app.store.write(self.actor, company, confirmed).await
    }
}

/// The caller's rights may have been taken away while the request waited.
async fn confirm(tx: &mut Tx, owner: UserId, needed: Role) -> Result<()> {
    match tx.actor.user_id() {
        Some(user) if user == owner => tx.role = Some(Role::Owner),
        Some(_) if tx.company_id == CompanyId::INSTANCE => {}
        Some(user) => {
            tx.role = people::role(tx, tx.company_id, user).await?;
            people::require_role(tx.role, needed)?;
        }
        None => identity::confirm(tx).await?,
    }
    Ok(())
}

impl Input for Caller {
    async fn take(call: &mut Call) -> Result<Self> {
        let pass = call.pass()?;
        Ok(Self { app: call.site.app.clone(), actor: pass.actor, needed: pass.needed })
    }
}

/// A caller that creates something, at most once for each idempotency key. Ask for it before the body.
pub struct Creator {
    pub caller: Caller,
    pub key: Option<Key>,
}

impl Creator {
    pub async fn create<T: Serialize + Send + 'static, const STATUS: u16>(
        self,
        company: CompanyId,
        operation: impl AsyncFnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<Created<T, STATUS>> {
        let Self { caller, key } = self;
        caller.write(company, async move |tx| idempotency::once(tx, key, operation).await).await.map(Created)
    }
}

impl Input for Creator {
    async fn take(call: &mut Call) -> Result<Self> {
        let in_header = call
            .request
            .headers()
            .get("idempotency-key")
            .map(|key| String::from_utf8_lossy(key.as_bytes()).into_owned());
        let in_body = match call.body.remove("idempotencyKey") {
            None | Some(Value::Null) => None,
            Some(Value::String(key)) => Some(key),
            Some(_) => return Err(Error::invalid("idempotencyKey", "must be a string")),
        };
        let key = match in_header.or(in_body).filter(|key| !key.is_empty()) {
            Some(key) => {
                // A repeat may have its fields in another order.
                let mut body = json!(call.body);
                body.sort_all_objects();
                // Keyed, because the body may hold a secret that is short enough to guess.
                let request_hash = call.db().vault().derive(&format!("request {body}")).into_bytes();
                Some(Key { name: format!("{} {key}", call.request.path()), request_hash })
            }
            None => None,
        };
        Ok(Self { caller: Caller::take(call).await?, key })
    }

    fn describe(operation: &mut Operation) {
        let meaning = "A repeat within 7 days creates nothing, and gets the first reply with status 200 and `deduplicated: true`. \
            The body's `idempotencyKey` does the same.";
        operation.header("Idempotency-Key", meaning);
    }
}

/// The JSON body. A field that `T` does not have is refused.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned + ToSchema> Input for Body<T> {
    async fn take(call: &mut Call) -> Result<Self> {
        let mut unknown = None;
        let fields = parse(&Value::Object(mem::take(&mut call.body)), |path| unknown = Some(path));
        // A misspelt field is the better thing to say than the missing one that it was meant to be.
        unknown.map_or(fields.map(Self), |path| Err(unknown_field(&path)))
    }

    fn describe(operation: &mut Operation) {
        operation.body::<T>();
    }
}

/// The body of a `PATCH`, which may be a whole record that was read and is sent back.
pub struct Patch<T> {
    fields: T,
    others: Object,
}

impl<T> Patch<T> {
    /// The fields to change, once the rest has proved to be only what the record shows.
    pub async fn of<V: Serialize>(self, current: impl Future<Output = Result<V>>) -> Result<T> {
        const IDENTITY: [&str; 5] = ["id", "companyId", "identifier", "issuePrefix", "createdAt"];
        if self.others.is_empty() {
            return Ok(self.fields);
        }
        let current = serde_json::to_value(current.await?)?;
        // What the server keeps may have moved on since a whole record was read.
        let is_whole_record = self.others.contains_key("updatedAt");
        for (field, sent) in &self.others {
            match current.get(field) {
                None if is_whole_record && ["changes", "deduplicated"].contains(&field.as_str()) => {}
                None => return Err(unknown_field(field)),
                Some(shown) if shown == sent || (is_whole_record && !IDENTITY.contains(&field.as_str())) => {}
                Some(_) => return Err(Error::invalid(field, "cannot be changed")),
            }
        }
        Ok(self.fields)
    }
}

impl<T: DeserializeOwned + ToSchema> Input for Patch<T> {
    async fn take(call: &mut Call) -> Result<Self> {
        let (body, mut unknown) = (Value::Object(mem::take(&mut call.body)), Vec::new());
        let fields = parse(&body, |path| unknown.push(path))?;
        let other =
            |field: String| body.get(&field).cloned().ok_or_else(|| unknown_field(&field)).map(|value| (field, value));
        Ok(Self { fields, others: unknown.into_iter().map(other).collect::<Result<_>>()? })
    }

    fn describe(operation: &mut Operation) {
        operation.body::<T>();
    }
}

/// Some of the query string's parameters.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned + ToSchema> Input for Query<T> {
    async fn take(call: &mut Call) -> Result<Self> {
        let mut unknown = Vec::new();
        let parameters = parse_query(call.request.query_string(), |name| unknown.push(name))?;
        call.unknown_query.retain(|name| unknown.contains(name));
        Ok(Self(parameters))
    }

    fn describe(operation: &mut Operation) {
        operation.query::<T>();
    }
}

/// The `{companyId}` of the path, which the caller may see.
pub struct InCompany(pub CompanyId);

impl Input for InCompany {
    async fn take(call: &mut Call) -> Result<Self> {
        let (Path(company), pass) = (Path::take(call).await?, call.pass()?);
        pass.require(company)?;
        if !pass.actor.is_agent() {
            call.db().get::<company::Model>(company, company).await?;
        }
        Ok(Self(company))
    }
}

/// A parameter of the path.
pub struct Path<T>(pub T);

pub trait Parameter: FromStr {
    const NAME: &'static str;
}

impl<T: Parameter> Input for Path<T> {
    async fn take(call: &mut Call) -> Result<Self> {
        let text = call.parameter(T::NAME)?;
        text.parse().map(Self).map_err(|_| Error::not_found(T::NAME, text))
    }
}

macro_rules! parameters {
    ($($id:ty = $name:literal),+ $(,)?) => {$(
        impl Parameter for $id {
            const NAME: &'static str = $name;
        }
    )+};
}

parameters! {
    InvitationId = "invitationId", UserId = "userId",
    MergeId = "mergeId", WorkspaceId = "workspaceId",
    AgentId = "agentId", ApprovalId = "approvalId", AttachmentId = "attachmentId", CommentId = "commentId",
    CompanyId = "companyId", CredentialId = "keyId", GoalId = "goalId", IncidentId = "incidentId", IssueId = "issueId",
    LabelId = "labelId", MilestoneId = "milestoneId", PolicyId = "policyId", ProjectId = "projectId",
    RoutineId = "routineId", RoutineRunId = "routineRunId", TriggerId = "triggerId",
    RevisionId = "revisionId", RunId = "runId", SecretId = "secretId", String = "key",
}

/// The record that the path names. Another company's is as missing as one that never was.
pub struct Found<M>(pub M);

/// A record that a path can name.
pub trait Addressed: Record<Id: Parameter> {
    /// Whether a name is only unique within a company.
    const HAS_URL_KEY: bool = false;

    /// Finds it by something other than its id.
    async fn by_name(_: &Db, _company: Option<CompanyId>, _name: &str) -> Result<Option<Self>> {
        Ok(None)
    }

    fn is_deleted(&self) -> bool {
        false
    }
}

#[macro_rules_attribute::apply(filter)]
struct KeyScope {
    /// Lets the board name the record by its `urlKey`.
    company_id: Option<CompanyId>,
}

impl<M: Addressed> Input for Found<M> {
    async fn take(call: &mut Call) -> Result<Self> {
        let named_company = if M::HAS_URL_KEY { Query::<KeyScope>::take(call).await?.0.company_id } else { None };
        let (pass, text) = (call.pass()?, call.parameter(M::Id::NAME)?);
        let found = match text.parse() {
            Ok(id) => call.db().find::<M>(id).await?,
            Err(_) => M::by_name(call.db(), pass.actor.company_id().or(named_company), text).await?,
        };
        match found {
            Some(record) if !record.is_deleted() && pass.reaches(record.company_id())? => Ok(Self(record)),
            _ => Err(Error::not_found(M::NOUN, text)),
        }
    }

    fn describe(operation: &mut Operation) {
        if M::HAS_URL_KEY {
            operation.query::<KeyScope>();
        }
    }
}

impl Addressed for approval::Model {}
impl Addressed for attachment::Model {}
impl Addressed for goal::Model {}
impl Addressed for invitation::Model {}
impl Addressed for label::Model {}
impl Addressed for merge::Model {}
impl Addressed for milestone::Model {}
impl Addressed for run::Model {}
impl Addressed for secret::Model {}

impl Addressed for issue::Model {
    async fn by_name(db: &Db, _: Option<CompanyId>, identifier: &str) -> Result<Option<Self>> {
        issues::by_identifier(db, identifier).await
    }
}

impl Addressed for project::Model {
    const HAS_URL_KEY: bool = true;

    async fn by_name(db: &Db, company: Option<CompanyId>, key: &str) -> Result<Option<Self>> {
        projects::by_url_key(db, company.ok_or_else(company_needed)?, key).await
    }
}

impl Addressed for agent::Model {
    const HAS_URL_KEY: bool = true;

    async fn by_name(db: &Db, company: Option<CompanyId>, key: &str) -> Result<Option<Self>> {
        agents::by_url_key(db, company.ok_or_else(company_needed)?, key).await
    }

    fn is_deleted(&self) -> bool {
        self.deleted_at.is_some()
    }
}

pub fn company_needed() -> Error {
    Error::broken_rule("company_required", "That is no id. To look a name up, add ?companyId= to the URL.")
}

/// The `Last-Event-ID` header.
pub struct LastEventId(pub Option<i64>);

impl Input for LastEventId {
    async fn take(call: &mut Call) -> Result<Self> {
        let text = auth::text(&call.request, "last-event-id").filter(|text| !text.is_empty());
        text.map(str::parse).transpose().map(Self).map_err(|_| Error::invalid("Last-Event-ID", "must be an event's id"))
    }

    fn describe(operation: &mut Operation) {
        operation.header("Last-Event-ID", "Resumes after this `seq`. 0 replays the whole log.");
    }
}
