//! What sets a routine off: schedules, webhooks and calls of the API.

use holdco_entities::routine_trigger::{Column, Entity, Model};

use super::{
    editing::require_usable,
    schedule::{Schedule, ScheduleFields},
    variables,
};
use crate::domain::{prelude::*, standard_webhooks};

const MOST_TRIGGERS: usize = 20;
const DEFAULT_REPLAY_WINDOW_SEC: i64 = 300;

#[apply(fields)]
pub struct TriggerFields {
    /// Required when creating, and fixed from then on.
    pub kind: Option<TriggerKind>,
    pub label: Option<Option<Name>>,
    pub enabled: Option<bool>,
    /// Required for a schedule: minute, hour, day of the month, month and day of the week.
    pub cron_expression: Option<Option<Title>>,
    /// For a schedule: an IANA name. The default is `UTC`.
    pub timezone: Option<Option<Name>>,
    /// For a webhook. The default is `bearer`.
    pub signing_mode: Option<Option<SigningMode>>,
    /// For a webhook: how far a signed timestamp may be from the server's time. The default is 300.
    pub replay_window_sec: Option<Option<ReplayWindow>>,
}

pub fn of(company: CompanyId, routines: impl IntoIterator<Item = RoutineId>) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::RoutineId.is_in(routines))
}

pub async fn create(tx: &mut Tx, routine: RoutineId, fields: TriggerFields) -> Result<Model> {
    let routine: routine::Model = tx.load(routine).await?;
    require_usable(tx, &routine).await?;
    let (id, kind) = (TriggerId::generate(), required("kind", fields.kind)?);
    if tx.count(of(tx.company_id, [routine.id])).await? >= MOST_TRIGGERS as i64 {
        return Err(too_many());
    }
    let is_webhook = kind == TriggerKind::Webhook;
    let mut trigger = Model {
        id,
        company_id: tx.company_id,
        routine_id: routine.id,
        kind,
        label: None,
        enabled: true,
        cron_expression: None,
        timezone: None,
        next_run_at: None,
        last_fired_at: None,
        public_id: is_webhook.then_some(id),
        signing_mode: is_webhook.then_some(SigningMode::Bearer),
        replay_window_sec: is_webhook.then_some(DEFAULT_REPLAY_WINDOW_SEC),
        sealed_secret: is_webhook.then(|| new_secret(tx)).transpose()?,
        created_at: tx.now,
        updated_at: tx.now,
    };
    fill(&mut trigger, fields)?;
    fit(&mut trigger, &routine, tx.now)?;
    tx.create(Action::RoutineTriggerCreated, &trigger).await?;
    Ok(trigger)
}

pub async fn update(tx: &mut Tx, id: TriggerId, fields: TriggerFields) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    require_usable(tx, &tx.load(before.routine_id).await?).await?;
    let mut after = before.clone();
    fill(&mut after, fields)?;
    if (&after.cron_expression, &after.timezone) != (&before.cron_expression, &before.timezone) {
        after.next_run_at = None;
    }
    fit(&mut after, &tx.load(before.routine_id).await?, tx.now)?;
    tx.change(Action::RoutineTriggerUpdated, &before, &mut after).await?;
    Ok(after)
}

pub async fn delete(tx: &mut Tx, id: TriggerId) -> Result<()> {
    use routine_delivery_key::Column::{CompanyId, TriggerId};
    let trigger: Model = tx.load(id).await?;
    let keys = routine_delivery_key::Entity::delete_many().filter(CompanyId.eq(tx.company_id));
    tx.execute(keys.filter(TriggerId.eq(id))).await?;
    tx.remove(Action::RoutineTriggerDeleted, &trigger).await
}

/// The old secret stops working at once.
pub async fn rotate_secret(tx: &mut Tx, id: TriggerId) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    require_usable(tx, &tx.load(before.routine_id).await?).await?;
    if before.kind != TriggerKind::Webhook {
        return Err(Error::broken_rule("not_a_webhook", "Only a webhook has a secret."));
    }
    let mut after = Model { sealed_secret: Some(new_secret(tx)?), ..before.clone() };
    tx.change(Action::RoutineSecretRotated, &before, &mut after).await?;
    Ok(after)
}

pub fn secret(db: &Db, trigger: &Model) -> Result<Option<String>> {
    trigger.sealed_secret.as_ref().map(|sealed| db.vault().unseal(sealed)).transpose()
}

/// Keeps the routine's schedules that are among `wanted`, deletes its others, and adds what is missing.
pub(super) async fn set_schedules(tx: &mut Tx, routine: &routine::Model, wanted: Vec<ScheduleFields>) -> Result<()> {
    if wanted.len() > MOST_TRIGGERS {
        return Err(too_many());
    }
    let mut missing = Vec::new();
    for fields in &wanted {
        let schedule = Schedule::given(fields).map_err(|error| error.in_field("schedules"))?;
        let spelt = (Some(schedule.expression), Some(schedule.zone.name().to_owned()));
        if !missing.contains(&spelt) {
            missing.push(spelt);
        }
    }
    for trigger in tx.all(of(tx.company_id, [routine.id]).filter(Column::Kind.eq(TriggerKind::Schedule))).await? {
        let spelt = (trigger.cron_expression, trigger.timezone);
        match missing.iter().position(|wanted| *wanted == spelt) {
            Some(kept) => drop(missing.remove(kept)),
            None => delete(tx, trigger.id).await?,
        }
    }
    for (expression, zone) in missing {
        let fields = TriggerFields {
            kind: Some(TriggerKind::Schedule),
            cron_expression: Some(expression.map(Title)),
            timezone: Some(zone.map(Name)),
            ..TriggerFields::default()
        };
        create(tx, routine.id, fields).await?;
    }
    Ok(())
}

/// Brings the triggers in line with a routine that has changed.
pub(super) async fn follow(tx: &Tx, routine: &routine::Model) -> Result<()> {
    for before in tx.all(of(tx.company_id, [routine.id])).await? {
        let mut after = before.clone();
        fit(&mut after, routine, tx.now)?;
        tx.save(&before, &after).await?;
    }
    Ok(())
}

pub(super) fn require_enabled(trigger: &Model) -> Result<()> {
    if trigger.enabled { Ok(()) } else { Err(Error::conflict("trigger_disabled", "The trigger is disabled.")) }
}

/// A schedule that is switched off has no slots, so it has none to catch up on when it is switched on again.
fn fit(trigger: &mut Model, routine: &routine::Model, now: Timestamp) -> Result<()> {
    let is_on = trigger.enabled && routine.status == RoutineStatus::Active;
    if is_on && trigger.kind != TriggerKind::Api {
        variables::require_defaults(&routine.variables)?;
    }
    if !is_on {
        trigger.next_run_at = None;
    } else if trigger.kind == TriggerKind::Schedule && trigger.next_run_at.is_none() {
        trigger.next_run_at = Schedule::of(trigger)?.after(now).next();
    }
    Ok(())
}

fn fill(trigger: &mut Model, fields: TriggerFields) -> Result<()> {
    if fields.kind.is_some_and(|kind| kind != trigger.kind) {
        return Err(Error::invalid("kind", "cannot be changed; add another trigger"));
    }
    let (expression, zone) = (fields.cron_expression.flatten(), fields.timezone.flatten());
    let (mode, window) = (fields.signing_mode.flatten(), fields.replay_window_sec.flatten());
    for (field, is_given, kind) in [
        ("cronExpression", expression.is_some(), TriggerKind::Schedule),
        ("timezone", zone.is_some(), TriggerKind::Schedule),
        ("signingMode", mode.is_some(), TriggerKind::Webhook),
        ("replayWindowSec", window.is_some(), TriggerKind::Webhook),
    ] {
        if is_given && kind != trigger.kind {
            return Err(Error::invalid(field, format!("is only for a {kind}")));
        }
    }
    set_or_clear(&mut trigger.label, fields.label);
    set(&mut trigger.enabled, fields.enabled);
    set(&mut trigger.signing_mode, mode);
    set(&mut trigger.replay_window_sec, window.map(i64::from));
    set(&mut trigger.cron_expression, expression.map(String::from));
    set(&mut trigger.timezone, zone.map(String::from));
    if trigger.kind == TriggerKind::Schedule {
        let schedule = Schedule::of(trigger)?;
        (trigger.cron_expression, trigger.timezone) = (Some(schedule.expression), Some(schedule.zone.name().into()));
    }
    Ok(())
}

fn new_secret(db: &Db) -> Result<Sealed> {
    db.vault().seal(&standard_webhooks::new_secret()?)
}

fn too_many() -> Error {
    Error::broken_rule("too_many_triggers", format!("A routine may have at most {MOST_TRIGGERS} triggers."))
}
