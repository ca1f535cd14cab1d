//! Creating an agent and changing its settings.

use holdco_entities::agent::{Column, Model};
use serde::de::DeserializeOwned;

use super::{
    fallback::{self, FallbackFields},
    holds, lifecycle, load, of, privacy, require, require_employed,
};
use crate::domain::{
    bindings, budgets, cycles,
    prelude::*,
    runners::placement,
    runs::{template, wakes},
    skills, url_keys, working_hours,
};

#[apply(fields)]
pub struct AgentFields {
    /// Required when creating. A name that is taken gets a number.
    pub name: Option<Name>,
    pub role: Option<AgentRole>,
    pub title: Option<Option<Name>>,
    pub icon: Option<Option<Name>>,
    /// `paused`, `idle` or `terminated`, as the routes of those names.
    pub status: Option<AgentStatus>,
    pub reports_to: Option<Option<AgentId>>,
    pub capabilities: Option<Option<Note>>,
    /// Standing instructions, which every run is given.
    pub instructions: Option<Option<Prose>>,
    /// The whole set of its skills, by name. A new agent gets the bundled ones, `holdco-board` aside.
    pub skills: Option<Vec<Name>>,
    /// The default is `thin`.
    pub context_mode: Option<ContextMode>,
    /// Replaces the prompt of each run. `{{prompt}}` stands for the usual one; an unknown variable is refused.
    pub prompt_template: Option<Option<Note>>,
    /// One of `GET /api/adapters`. The default is `process`.
    pub adapter_type: Option<Name>,
    /// Merged at every depth; `null` removes a key. Hidden values that are sent back stay as they are.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub adapter_config: Option<Object>,
    /// Replaces `adapterConfig` in place of merging.
    pub replace_adapter_config: Option<bool>,
    /// Another model or adapter, for when its own fails or is held. It is replaced whole.
    pub fallback: Option<Option<FallbackFields>>,
    /// The runner that it runs on, in place of any pool. With neither, it runs on the server.
    pub runner_id: Option<Option<RunnerId>>,
    /// The label of the runners that it runs on, in place of any one runner.
    pub runner_pool: Option<Option<Name>>,
    #[schema(value_type = Option<RuntimeConfig>)]
    pub runtime_config: Option<Object>,
    #[schema(value_type = Option<Permissions>)]
    pub permissions: Option<Object>,
    /// The only people who may give it work and read its output. With none, everyone may.
    pub private_to_user_ids: Option<Vec<UserId>>,
    /// When its runs may start. With `null`, the company's working hours apply.
    pub working_hours: Option<Option<WorkingHours>>,
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub metadata: Option<Option<Object>>,
    pub budget_monthly_cents: Option<BudgetCents>,
    /// For a hire: the issue that called for it.
    pub source_issue_id: Option<Option<IssueId>>,
    /// For a hire: the issues that called for it.
    pub source_issue_ids: Option<Vec<IssueId>>,
}

/// The adapter's config, with its values.
pub fn config(db: &Db, agent: &Model) -> Result<Object> {
    db.vault().unseal(&agent.sealed_config)
}

pub async fn create(tx: &mut Tx, fields: AgentFields) -> Result<Model> {
    let paused = fields.status == Some(AgentStatus::Paused);
    let agent = insert(tx, fields, AgentStatus::Idle, Action::AgentCreated).await?;
    if paused { lifecycle::pause(tx, agent.id, PauseReason::Manual).await } else { Ok(agent) }
}

pub(super) async fn insert(tx: &mut Tx, fields: AgentFields, status: AgentStatus, action: Action) -> Result<Model> {
    required("name", fields.name.as_ref())?;
    if fields.status.is_some_and(|status| !matches!(status, AgentStatus::Idle | AgentStatus::Paused)) {
        return Err(Error::invalid("status", "of a new agent must be `idle` or `paused`"));
    }
    let budget = fields.budget_monthly_cents;
    let mut agent = Model {
        id: AgentId::generate(),
        company_id: tx.company_id,
        name: String::new(),
        url_key: String::new(),
        role: AgentRole::General,
        title: None,
        icon: None,
        status,
        reports_to: None,
        capabilities: None,
        instructions: None,
        skills: Stored(skills::DEFAULT.map(String::from).into()),
        context_mode: ContextMode::Thin,
        prompt_template: None,
        adapter_type: "process".to_owned(),
        adapter_config: Stored::default(),
        sealed_config: tx.vault().seal(&Object::new())?,
        fallback: None,
        sealed_fallback: None,
        runner_id: None,
        runner_pool: None,
        holds: Stored::default(),
        held_until: None,
        next_check_at: None,
        runtime_config: Stored::default(),
        permissions: Stored(Permissions { can_create_agents: fields.role == Some(AgentRole::Ceo) }),
        private_to_user_ids: Stored::default(),
        working_hours: None,
        metadata: None,
        pause_reason: None,
        paused_at: None,
        last_heartbeat_at: None,
        next_timer_at: None,
        skipped_timer_ticks: 0,
        self_wakes: 0,
        deleted_at: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    fill(tx, &mut agent, fields).await?;
    holds::follow_settings(tx, &mut agent).await?;
    tx.create(action, &agent).await?;
    if let Some(amount) = budget {
        budgets::set_monthly(tx, BudgetScope::Agent, agent.id.0, amount).await?;
    }
    Ok(agent)
}

pub async fn update(tx: &mut Tx, id: AgentId, fields: AgentFields) -> Result<Model> {
    let before = load(tx, id).await?;
    let current_budget = budgets::this_month(tx, tx.company_id, BudgetScope::Agent, &[id.0]).await?[0].budget_cents;
    let budget = fields.budget_monthly_cents.filter(|cents| cents.0 != current_budget);
    // `running` and `error` follow from runs, so a record that is sent back may be out of date on them.
    let working = |status: &AgentStatus| super::WORKING.contains(status);
    let status =
        fields.status.filter(|status| *status != before.status && !(working(status) && working(&before.status)));
    let mut after = before.clone();
    fill(tx, &mut after, fields).await?;
    if !tx.is_board() {
        require_own_description(tx.actor, &before, &after, budget.is_some() || status.is_some())?;
    }

    if !fallback::runs_alike(&before, &after) {
        holds::follow_settings(tx, &mut after).await?;
        tx.dispatch();
    }

    tx.change(Action::AgentUpdated, &before, &mut after).await?;
    if after.fallback == before.fallback && after.sealed_fallback != before.sealed_fallback {
        let changes = json!({ "fallback": { "from": "hidden", "to": "changed" } });
        tx.record(Action::AgentUpdated, &after, json!({ "changes": changes }))?;
    }
    cycles::refuse_in_tree::<Model>(tx, "reportsTo", id, |agent| agent.reports_to, |agent| &agent.name).await?;
    if after.runtime_config != before.runtime_config {
        wakes::drop_stale_ticks(tx, &after).await?;
        tx.dispatch();
    }
    if let Some(amount) = budget {
        budgets::set_monthly(tx, BudgetScope::Agent, id.0, amount).await?;
    }
    match status {
        None => load(tx, id).await,
        Some(AgentStatus::Paused) => lifecycle::pause(tx, id, PauseReason::Manual).await,
        Some(AgentStatus::Idle) => lifecycle::resume(tx, id).await,
        Some(AgentStatus::Terminated) => lifecycle::terminate(tx, id).await,
        Some(_) => Err(Error::invalid("status", "can be set only to `paused`, `idle` or `terminated`")),
    }
}

/// An agent may describe itself. All else decides what it costs, may do or runs, and is the board's.
fn require_own_description(actor: Actor, before: &Model, after: &Model, changes_more: bool) -> Result<()> {
    let Model { title, icon, capabilities, metadata, .. } = after.clone();
    let described = Model { title, icon, capabilities, metadata, ..before.clone() };
    if actor.agent_id() != Some(before.id) || changes_more || described != *after {
        return Err(Error::forbidden(
            "Board access required. An agent may change only its own title, icon, capabilities and metadata; \
             ask for anything else through an approval.",
        ));
    }
    Ok(())
}

async fn fill(tx: &Tx, agent: &mut Model, fields: AgentFields) -> Result<()> {
    if let Some(name) = fields.name.filter(|name| name.0 != agent.name) {
        let others = of(tx.company_id).filter(Column::Id.ne(agent.id));
        let is_taken =
            async |key: &str| Ok(key == "me" || tx.exists(others.clone().filter(Column::UrlKey.eq(key))).await?);
        (agent.name, agent.url_key) = url_keys::unique(&name, is_taken).await?;
    }
    let new_manager = fields.reports_to.flatten().filter(|manager| agent.reports_to != Some(*manager));
    if let Some(manager) = require(tx, "reportsTo", new_manager).await? {
        // A plan may hire a manager together with its reports.
        if manager.status != AgentStatus::PendingApproval {
            require_employed(&manager)?;
        }
    }
    set(&mut agent.reports_to, fields.reports_to);
    set(&mut agent.role, fields.role);
    set_or_clear(&mut agent.title, fields.title);
    set_or_clear(&mut agent.icon, fields.icon);
    set_or_clear(&mut agent.capabilities, fields.capabilities);
    set_or_clear(&mut agent.instructions, fields.instructions);
    set(&mut agent.context_mode, fields.context_mode);
    set(&mut agent.working_hours, fields.working_hours.map(working_hours::checked).transpose()?);
    set(&mut agent.prompt_template, fields.prompt_template.map(template::checked).transpose()?);
    if let Some(names) = fields.skills {
        agent.skills = Stored(skills::attaching::checked(tx, names).await?);
    }
    if let Some(given) = fields.metadata {
        let old = agent.metadata.take();
        agent.metadata = given.map(|given| match old {
            Some(mut metadata) if metadata.0 != given => {
                merge(&mut metadata.0, given);
                metadata
            }
            _ => Stored(given),
        });
    }
    if let Some(given) = fields.permissions {
        agent.permissions = merged("permissions", &agent.permissions, given)?;
    }
    if let Some(users) = fields.private_to_user_ids {
        privacy::set_circle(tx, agent, users).await?;
    }
    if let Some(given) = fields.runtime_config {
        set_runtime_config(agent, merged("runtimeConfig", &agent.runtime_config, given)?, tx.now)?;
    }
    if fields.adapter_type.is_some() || fields.adapter_config.is_some() {
        let replace = fields.replace_adapter_config == Some(true) && fields.adapter_config.is_some();
        set_adapter(tx, agent, fields.adapter_type, fields.adapter_config.unwrap_or_default(), replace).await?;
    }
    placement::bind(tx, agent, fields.runner_id, fields.runner_pool).await?;
    if let Some(given) = fields.fallback {
        fallback::replace(tx, agent, given).await?;
    }
    Ok(())
}

fn merged<T: Serialize + DeserializeOwned>(field: &str, current: &Stored<T>, given: Object) -> Result<Stored<T>> {
    let mut object = serde_json::from_value(serde_json::to_value(current)?)?;
    merge(&mut object, given);
    parse_strictly(field, &Value::Object(object)).map(Stored)
}

fn set_runtime_config(agent: &mut Model, config: Stored<RuntimeConfig>, now: Timestamp) -> Result<()> {
    if !(1..=50).contains(&config.heartbeat.max_concurrent_runs) {
        return Err(Error::invalid("runtimeConfig.heartbeat.maxConcurrentRuns", "must be from 1 to 50"));
    }
    let interval = wakes::timer_interval(&config.heartbeat);
    if interval != wakes::timer_interval(&agent.runtime_config.heartbeat) {
        agent.next_timer_at = interval.map(|interval| now + interval);
    }
    agent.runtime_config = config;
    Ok(())
}

async fn set_adapter(tx: &Tx, agent: &mut Model, kind: Option<Name>, given: Object, replace: bool) -> Result<()> {
    let kind = kind.map_or_else(|| agent.adapter_type.clone(), Into::into);
    let old = config(tx, agent)?;
    let mut new = old.clone();
    // Another adapter has other settings, but the variables still mean the same.
    new.retain(|key, _| !replace && (kind == agent.adapter_type || key == "env"));
    merge(&mut new, bindings::restore_hidden(given, &old, &agent.adapter_config));
    if new == old && kind == agent.adapter_type {
        return Ok(());
    }
    check_adapter(tx, "", &kind, &new).await?;
    agent.adapter_type = kind;
    agent.adapter_config = Stored(bindings::hide_in_config(&new));
    agent.sealed_config = tx.vault().seal(&new)?;
    Ok(())
}

/// `parent` leads the name of a field that is at fault.
pub(super) async fn check_adapter(tx: &Tx, parent: &str, kind: &str, config: &Object) -> Result<()> {
    let runtime = holdco_adapters::runtime(kind).ok_or_else(|| {
        let known: Vec<_> = holdco_adapters::runtimes().iter().map(|runtime| runtime.kind).collect();
        Error::broken_rule("unknown_adapter", format!("{parent}adapterType `{kind}` is none of {}.", known.join(", ")))
    })?;
    runtime
        .validate(&Value::Object(config.clone()))
        .map_err(|error| Error::invalid(&format!("{parent}adapterConfig.{}", error.field), error.message))?;
    bindings::require_whole(&format!("{parent}adapterConfig"), config)?;
    for key in bindings::CONFIG_KEYS {
        if let Some(Value::Object(values)) = config.get(key) {
            bindings::check(tx, &format!("{parent}adapterConfig.{key}"), values).await?;
        }
    }
    Ok(())
}
