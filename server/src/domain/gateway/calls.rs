//! Reserves a call before it is made, and books it afterwards. A reservation is a row, so it holds across servers and
//! outlives a crash. Whoever deletes the row books the call, so it is booked once.

use std::time::Duration;

use holdco_adapters::{Failure, FailureKind};
use holdco_entities::reservation::{Column, Entity, Model};

use super::{
    bound::Bound,
    fit::{self, Fit, Limit},
    meter::Charge,
    token,
};
use crate::{
    domain::{
        budgets::{self, Room, Spender},
        costs,
        prelude::*,
        runs,
    },
    price::Counts,
};

pub const LEASE: Duration = Duration::from_secs(30);
/// A stream that is cut is taken to have written this much at once, since thinking may not show in it.
const UNSEEN_TOKENS: i64 = 8192;
/// And to have written at this rate since. Models are a good deal slower.
const TOKENS_PER_MILLISECOND: i64 = 1;

#[derive(Clone)]
pub struct Wish {
    pub run: RunId,
    pub provider: ModelProvider,
    pub model: String,
    pub is_streamed: bool,
    pub bound: Bound,
}

pub enum Answer {
    /// `cap` is to be written into the request, if there is one.
    Granted {
        call: ReservationId,
        cap: Option<i64>,
    },
    Wait,
    /// The run has been ended, with this reason.
    Refused(String),
}

/// How a call went.
#[derive(Clone)]
pub enum Ending {
    /// The provider refused it, or was not reached.
    Unbilled,
    Counted(Charge),
    /// The provider's figures never came, or only those for the input.
    Cut {
        input: Option<Charge>,
        /// The provider ended it with an error, and so has stopped writing.
        has_failed: bool,
    },
}

pub async fn reserve(tx: &mut Tx, wish: Wish, is_patient: bool) -> Result<Answer> {
    let Wish { provider, model, is_streamed, bound, .. } = wish;
    let run: run::Model = tx.load(wish.run).await?;
    if run.status != RunStatus::Running {
        return Err(token::not_live());
    }
    let spender = Spender::of_run(&run, costs::issue_of(tx, &run).await?.as_ref());
    let rooms = budgets::rooms(tx, spender).await?;
    if let Some(gap) = &bound.gap
        && rooms.iter().any(|room| room.policy.metric == BudgetMetric::BilledCents)
    {
        return refuse(tx, run.id, gap.clone()).await.map(|()| Answer::Refused(gap.clone()));
    }
    let limits = limits(tx, spender, &rooms).await?;
    let cap = match fit::decide(&bound, &limits, is_patient) {
        Fit::Go(cap) => cap,
        Fit::Wait => return Ok(Answer::Wait),
        Fit::Short => return Box::pin(stop(tx, spender, &bound, &rooms, &limits)).await.map(Answer::Refused),
    };

    let call = Model {
        id: ReservationId::generate(),
        company_id: run.company_id,
        run_id: run.id,
        agent_id: run.agent_id,
        issue_id: spender.issue,
        project_id: spender.project,
        provider,
        model,
        input_tokens: bound.fixed_tokens,
        input_micros: bound.fixed_micros,
        output_tokens: cap * bound.tokens_per_cap,
        output_micros: bound.micros_of_cap(cap),
        choices: bound.tokens_per_cap,
        is_streamed,
        created_at: tx.now,
        expires_at: tx.now + LEASE,
    };
    tx.insert(&call).await?;
    let mut metered = run.metered_providers.clone().unwrap_or_default();
    if !metered.contains(&provider) {
        metered.0.push(provider);
        tx.save(&run, &run::Model { metered_providers: Some(metered), ..run.clone() }).await?;
    }
    let limits_output = |limit: &Limit| limit.metric == BudgetMetric::Tokens || bound.micros_per_cap > 0.0;
    let must_be_written = cap < bound.cap || (bound.is_cap_assumed && limits.iter().any(limits_output));
    Ok(Answer::Granted { call: call.id, cap: must_be_written.then_some(cap) })
}

/// Ends a run whose calls cannot be carried until its settings change. The CLI would take that for the provider's fault.
pub async fn refuse(tx: &mut Tx, run: RunId, why: String) -> Result<()> {
    Box::pin(runs::fail(tx, run, Failure::new(FailureKind::Misconfigured, why))).await
}

async fn limits(tx: &Tx, spender: Spender, rooms: &[Room]) -> Result<Vec<Limit>> {
    if rooms.is_empty() {
        return Ok(Vec::new());
    }
    let under_way = tx.all(Entity::find().filter(Column::CompanyId.eq(tx.company_id))).await?;
    let limit = |Room { policy, left }: &Room| {
        let sharing = under_way.iter().filter(|call| spender.shares(policy, Spender::of_call(call)));
        let amounts = sharing.map(|call| {
            budgets::measure(
                policy.metric,
                call.input_micros + call.output_micros,
                call.input_tokens + call.output_tokens,
            )
        });
        Limit { metric: policy.metric, left: *left, held: amounts.fold(0, i64::saturating_add) }
    };
    Ok(rooms.iter().map(limit).collect())
}

/// Sets off the stop of each budget that is too short, and says why.
async fn stop(tx: &mut Tx, spender: Spender, bound: &Bound, rooms: &[Room], limits: &[Limit]) -> Result<String> {
    let mut short: Vec<_> = rooms.iter().zip(limits).filter(|(_, limit)| limit.is_short(bound)).collect();
    // A run that fails at its own limit uses up a try, and one that a budget puts off does not.
    short.sort_by_key(|(room, _)| room.policy.window_kind == BudgetWindow::PerRun);
    let mut why = String::new();
    for (Room { policy, left }, limit) in short {
        let needed = limit.least_needed(bound);
        budgets::stop_short(tx, policy, spender, needed).await?;
        let [needed, left] = [needed, (*left).max(0)].map(|amount| budgets::in_words(policy.metric, amount));
        why = format!("The budget is spent: this call could cost {needed}, and {left} is left. Stop working.");
    }
    Ok(why)
}

/// Returns whether the call is still reserved.
pub async fn renew(tx: &mut Tx, id: ReservationId) -> Result<bool> {
    let renewal = Entity::update_many().col_expr(Column::ExpiresAt, (tx.now + LEASE).into());
    Ok(tx.execute(renewal.filter(Column::Id.eq(id))).await? > 0)
}

/// The calls of all companies whose server has died.
pub fn lost(now: Timestamp) -> Select<Entity> {
    Entity::find().filter(Column::ExpiresAt.lte(now))
}

pub async fn book_if_lost(tx: &mut Tx, id: ReservationId) -> Result<()> {
    if tx.exists(lost(tx.now).filter(Column::Id.eq(id))).await? {
        settle(tx, id, Ending::Cut { input: None, has_failed: false }).await?;
    }
    Ok(())
}

/// Books the call, and frees its reservation.
pub async fn settle(tx: &mut Tx, id: ReservationId, ending: Ending) -> Result<()> {
    let Some(call) = tx.find::<Model>(id).await? else { return Ok(()) };
    tx.delete(&call).await?;
    let Charge { counts, micros, basis } = match ending {
        Ending::Unbilled => return Ok(()),
        Ending::Counted(charge) => charge,
        Ending::Cut { input, has_failed } => cautious(&call, tx.now, input, has_failed),
    };
    let issue: Option<issue::Model> = tx.get_many(call.company_id, Vec::from_iter(call.issue_id)).await?.pop();
    let event = cost_event::Model {
        id: CostEventId::generate(),
        company_id: call.company_id,
        agent_id: call.agent_id,
        issue_id: call.issue_id,
        project_id: call.project_id,
        goal_id: issue.as_ref().and_then(|issue| issue.goal_id),
        heartbeat_run_id: Some(call.run_id),
        billing_code: issue.and_then(|issue| issue.billing_code),
        provider: call.provider.to_string(),
        biller: call.provider.to_string(),
        billing_type: "metered_api".to_owned(),
        model: call.model,
        input_tokens: counts.input,
        cached_input_tokens: counts.cache_read,
        cache_write_tokens: counts.cache_write,
        output_tokens: counts.output,
        cost_micros: micros,
        cost_basis: basis,
        occurred_at: tx.now,
        counted_at: tx.now,
        created_at: tx.now,
    };
    let run = tx.find::<run::Model>(call.run_id).await?;
    costs::book(tx, &event, run.as_ref()).await
}

/// A provider stops writing when a stream is cut. It finishes any other call, unseen.
fn cautious(call: &Model, now: Timestamp, input: Option<Charge>, has_failed: bool) -> Charge {
    let lasted = (now.min(call.expires_at).millis() - call.created_at.millis()).max(0);
    let could_have_written =
        (lasted * TOKENS_PER_MILLISECOND + if has_failed { 0 } else { UNSEEN_TOKENS }) * call.choices;
    let output = if call.is_streamed { could_have_written.min(call.output_tokens) } else { call.output_tokens };
    let output_micros = call.output_micros as f64 * output as f64 / call.output_tokens.max(1) as f64;
    let reserved = (Counts { input: call.input_tokens, ..Counts::default() }, call.input_micros);
    let (counts, input_micros) = input.map_or(reserved, |input| (input.counts, input.micros));
    Charge {
        counts: Counts { output, ..counts },
        micros: input_micros + output_micros.ceil() as i64,
        basis: CostBasis::Estimated,
    }
}
