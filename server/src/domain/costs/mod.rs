//! The ledger. Booking a cost updates the totals and checks the budgets in the same transaction.

pub mod prices;
pub mod reports;
pub mod totals;
pub mod trees;

mod list_prices;

use holdco_adapters::Usage;
use holdco_entities::cost_event::{Column, Entity, Model};

use super::{budgets, gateway, prelude::*, runs};

#[apply(input)]
pub struct NewCost {
    pub agent_id: AgentId,
    pub provider: Name,
    pub model: Name,
    /// With none or 0, the tokens are priced from the price table.
    pub cost_cents: Option<CostCents>,
    /// In millionths of a dollar, for amounts below a cent. It wins over `costCents`.
    pub cost_micros: Option<CostMicros>,
    /// The default is now. An agent's report counts when it is booked, whatever this says.
    pub occurred_at: Option<Timestamp>,
    /// Without the cached ones.
    pub input_tokens: Option<Tokens>,
    pub cached_input_tokens: Option<Tokens>,
    pub cache_write_tokens: Option<Tokens>,
    pub output_tokens: Option<Tokens>,
    /// The default is the run's issue. The event takes its project, goal and billing code.
    pub issue_id: Option<IssueId>,
    pub project_id: Option<ProjectId>,
    pub goal_id: Option<GoalId>,
    /// The default is the calling run.
    pub heartbeat_run_id: Option<RunId>,
    pub billing_code: Option<Name>,
    pub biller: Option<Name>,
    pub billing_type: Option<Name>,
}

#[apply(view)]
pub struct CostEvent {
    #[serde(flatten)]
    pub record: Model,
    pub cost_cents: i64,
}

/// To the nearest cent.
pub fn cents(micros: i64) -> i64 {
    (micros + MICROS_PER_CENT / 2) / MICROS_PER_CENT
}

/// `$12.50`
pub fn dollars(micros: i64) -> String {
    format!("${}.{:02}", cents(micros) / 100, cents(micros) % 100)
}

pub fn show(record: Model) -> CostEvent {
    CostEvent { cost_cents: cents(record.cost_micros), record }
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub async fn report(tx: &mut Tx, new: NewCost) -> Result<Model> {
    if !tx.is_board() && tx.actor.agent_id() != Some(new.agent_id) {
        return Err(Error::forbidden("agentId: You can report only your own costs."));
    }
    if !tx.actor.is_agent() {
        tx.require::<agent::Model>("agentId", Some(new.agent_id)).await?;
    }
    let run = tx.require::<run::Model>("heartbeatRunId", new.heartbeat_run_id.or(tx.actor.run_id())).await?;
    if run.as_ref().is_some_and(|run| run.agent_id != new.agent_id) {
        return Err(Error::broken_rule("run_mismatch", "heartbeatRunId is another agent's run."));
    }
    let issue = match (tx.require::<issue::Model>("issueId", new.issue_id).await?, &run) {
        (None, Some(run)) => issue_of(tx, run).await?,
        (named, _) => named,
    };
    tx.require::<project::Model>("projectId", new.project_id).await?;
    tx.require::<goal::Model>("goalId", new.goal_id).await?;

    let count = |tokens: Option<Tokens>| tokens.map_or(0, i64::from);
    let occurred_at = new.occurred_at.unwrap_or(tx.now);
    let billed = new.cost_micros.map(i64::from).or(new.cost_cents.map(|cents| cents.0 * MICROS_PER_CENT));
    let mut event = Model {
        id: CostEventId::generate(),
        company_id: tx.company_id,
        agent_id: new.agent_id,
        issue_id: issue.as_ref().map(|issue| issue.id),
        project_id: issue.as_ref().and_then(|issue| issue.project_id).or(new.project_id),
        goal_id: issue.as_ref().and_then(|issue| issue.goal_id).or(new.goal_id),
        heartbeat_run_id: run.as_ref().map(|run| run.id),
        billing_code: issue.and_then(|issue| issue.billing_code).or(new.billing_code.map(Into::into)),
        biller: new.biller.unwrap_or_else(|| new.provider.clone()).into(),
        provider: new.provider.into(),
        billing_type: new.billing_type.map_or_else(|| "unknown".to_owned(), Into::into),
        model: new.model.into(),
        input_tokens: count(new.input_tokens),
        cached_input_tokens: count(new.cached_input_tokens),
        cache_write_tokens: count(new.cache_write_tokens),
        output_tokens: count(new.output_tokens),
        cost_micros: billed.unwrap_or(0),
        cost_basis: CostBasis::Billed,
        occurred_at,
        counted_at: if tx.actor.is_person() { occurred_at.min(tx.now) } else { tx.now },
        created_at: tx.now,
    };
    if tx.actor.is_agent() && run.as_ref().is_some_and(|run| gateway::has_metered(run, &event.provider)) {
        event.billing_type = "already_metered".to_owned();
        (event.input_tokens, event.cached_input_tokens, event.cache_write_tokens) = (0, 0, 0);
        (event.output_tokens, event.cost_micros) = (0, 0);
    } else if event.cost_micros == 0 {
        prices::estimate(tx.settings(), &mut event);
    }
    book(tx, &event, run.as_ref()).await?;
    Ok(event)
}

/// `run` is the event's run as it is now.
pub async fn book(tx: &mut Tx, event: &Model, run: Option<&run::Model>) -> Result<()> {
    tx.create(Action::CostReported, event).await?;
    totals::add(tx, event).await?;
    trees::add(tx, Vec::from_iter(event.issue_id.map(|issue| (issue, event.cost_micros)))).await?;
    if let Some(run) = run {
        add_to_run(tx, run, event).await?;
    }
    budgets::check_after(tx, event).await
}

/// The issue that a run's costs are put down to: the one that it was woken for, unless it holds only others.
pub async fn issue_of(db: &Db, run: &run::Model) -> Result<Option<issue::Model>> {
    let claim = |issue: &issue::Model| (issue.checkout_run_id == Some(run.id), Some(issue.id) == run.issue_id);
    Ok(runs::issues_of(db, run).await?.into_iter().max_by_key(claim))
}

/// Books the tokens that an adapter saw a run use, unless the gateway has seen them too.
pub async fn book_usage(tx: &mut Tx, run: RunId, usage: Usage) -> Result<()> {
    let run: run::Model = tx.load(run).await?;
    if gateway::has_metered(&run, &usage.provider) {
        return Ok(());
    }
    let named = |name: &str| match name.trim() {
        "" => "unknown".to_owned(),
        name => name.chars().take(200).collect(),
    };
    let new = json!({
        "agentId": run.agent_id,
        "heartbeatRunId": run.id,
        "provider": named(&usage.provider),
        "model": named(&usage.model),
        "inputTokens": usage.input_tokens,
        "cachedInputTokens": usage.cache_read_tokens,
        "cacheWriteTokens": usage.cache_write_tokens,
        "outputTokens": usage.output_tokens,
    });
    let event = report(tx, parse_strictly("usage", &new)?).await?;
    if run.status == RunStatus::Running {
        Box::pin(budgets::keep_margin(tx, &event)).await?;
    }
    Ok(())
}

async fn add_to_run(tx: &Tx, run: &run::Model, event: &Model) -> Result<()> {
    let mut usage = run.usage_json.clone().unwrap_or_default();
    usage.0.input_tokens += event.input_tokens;
    usage.0.cached_input_tokens += event.cached_input_tokens;
    usage.0.cache_write_tokens += event.cache_write_tokens;
    usage.0.output_tokens += event.output_tokens;
    usage.0.cost_micros += event.cost_micros;
    tx.save(run, &run::Model { usage_json: Some(usage), ..run.clone() }).await
}
