//! A destination's way through the activity log: what is next, when to try again, and the history.
//!
//! The log is the queue. A destination's place moves past a message only when that was accepted or skipped.

use std::time::Duration;

use holdco_entities::{
    delivery::{Column, Entity, Model},
    destination::Model as Destination,
};
use sea_orm::sea_query::Expr;

use super::{notice::Notice, payloads, sending::Undelivered};
use crate::domain::{activity::latest_seq, prelude::*};

/// The wait after the first failure in a row, the second, and so on. The last repeats.
const BACKOFF_SECONDS: [u64; 6] = [5, 15, 60, 180, 600, 900];
const LONGEST_WAIT: Duration = Duration::from_hours(1);
const FAILURES_UNTIL_SHOWN: i64 = 5;
const HISTORY: u64 = 200;
/// How many rows one search of the log covers, and how far a place may lag behind rows that it does not want.
const STRIDE: i64 = 1000;

/// What the sweep needs to know of a destination.
pub struct Standing {
    pub id: DestinationId,
    pub company: CompanyId,
    pub status: DestinationStatus,
    pub attention: bool,
    pub next_attempt_at: Option<Timestamp>,
    /// The end of the company's log.
    pub head: i64,
}

pub enum Next {
    Send(Box<activity::Model>),
    /// The log has nothing for it up to this `seq`, and that should be saved.
    PassOver(i64),
    Rest,
}

/// Of every company, in one statement.
pub async fn standings(db: &Db) -> Result<Vec<Standing>> {
    use destination::Column::{Attention, CompanyId as Company, Id, NextAttemptAt, Status};
    let head = Expr::cust("(SELECT seq FROM activity_heads WHERE activity_heads.company_id = destinations.company_id)");
    let query = destination::Entity::find().select_only().columns([Id, Company, Status, Attention, NextAttemptAt]);
    let rows: Vec<(_, _, _, _, _, _)> = db.rows(query.expr(head)).await?;
    let standing = |(id, company, status, attention, next_attempt_at, head)| Standing {
        id,
        company,
        status,
        attention,
        next_attempt_at,
        head,
    };
    Ok(rows.into_iter().map(standing).collect())
}

pub fn is_sent_to(status: DestinationStatus) -> bool {
    matches!(status, DestinationStatus::Active | DestinationStatus::Failing)
}

pub fn history(destination: &Destination) -> Select<Entity> {
    Entity::find().filter(belonging_to(destination))
}

pub(super) fn belonging_to(destination: &Destination) -> Condition {
    Condition::all().add(Column::CompanyId.eq(destination.company_id)).add(Column::DestinationId.eq(destination.id))
}

pub async fn next(db: &Db, destination: &Destination) -> Result<Next> {
    if !is_sent_to(destination.status) || destination.next_attempt_at.is_some_and(|time| db.now() < time) {
        return Ok(Next::Rest);
    }
    let (company, done) = (destination.company_id, destination.done_seq);
    let end = latest_seq(db, company).await?.min(done + STRIDE);
    let mut wanted = destination.events.0.clone();
    wanted.extend(destination.attention.then_some(Action::AttentionRaised));
    let waiting = activity::Entity::find()
        .filter(activity::Column::CompanyId.eq(company))
        .filter(activity::Column::Seq.between(done + 1, end))
        .filter(activity::Column::Action.is_in(wanted));
    Ok(match db.one(waiting.order_by_asc(activity::Column::Seq)).await? {
        Some(row) => Next::Send(Box::new(row)),
        // With failures and nothing to send, the message that failed is no longer chosen.
        None if end == done + STRIDE || destination.failures > 0 => Next::PassOver(end),
        None => Next::Rest,
    })
}

/// `seen` is the destination as it was when the log was searched.
pub async fn pass_over(tx: &mut Tx, seen: &Destination, seq: i64) -> Result<()> {
    let before: Destination = tx.load(seen.id).await?;
    if before == *seen {
        let after = move_past(tx, &before, seq).await?;
        save(tx, &before, after).await?;
    }
    Ok(())
}

/// Gives up the message that is being retried, or `all` that wait.
pub async fn skip(tx: &mut Tx, id: DestinationId, all: bool) -> Result<Destination> {
    let before: Destination = tx.load(id).await?;
    let seq = if all {
        Some(latest_seq(tx, tx.company_id).await?)
    } else {
        retrying(tx, &before).await?.and_then(|row| row.seq)
    };
    let seq = seq.ok_or_else(|| {
        Error::conflict("nothing_to_skip", "No message is being retried. Send `all: true` to drop all that wait.")
    })?;
    let after = move_past(tx, &before, seq).await?;
    tx.save(&before, &after).await?;
    tx.record(Action::DestinationSkipped, &after, json!({ "afterSeq": before.done_seq, "throughSeq": seq }))?;
    Ok(after)
}

/// Notes how an attempt went. `used` is the destination as it was when the attempt began.
pub async fn note(tx: &mut Tx, used: &Destination, notice: &Notice, failure: Option<Undelivered>) -> Result<Model> {
    let before: Destination = tx.load(used.id).await?;
    let mut after = before.clone();
    let seq = notice.activity.as_ref().map(|row| row.seq);
    let status = match (seq, &failure) {
        (None, Some(_)) => DeliveryStatus::Failed,
        (None, None) => {
            after.next_attempt_at = before.next_attempt_at.map(|_| tx.now);
            DeliveryStatus::Delivered
        }
        (Some(seq), None) => {
            forget_failures(&mut after);
            (after.done_seq, after.last_delivered_at) = (seq.max(before.done_seq), Some(tx.now));
            DeliveryStatus::Delivered
        }
        (Some(seq), Some(_)) if seq <= before.done_seq => DeliveryStatus::Skipped,
        (Some(_), Some(failure)) => {
            // A URL that has been replaced in the meantime says nothing about the new one.
            if before.sealed_connection == used.sealed_connection && is_sent_to(before.status) {
                back_off(&mut after, failure, tx.now);
            }
            DeliveryStatus::Retrying
        }
    };
    let delivery = add_attempt(tx, &before, notice, status, failure.map(|failure| failure.reason)).await?;
    if seq.is_none() {
        tx.record(Action::DestinationTested, &before, json!({ "status": status }))?;
    }
    save(tx, &before, after).await?;
    Ok(delivery)
}

pub(super) fn forget_failures(destination: &mut Destination) {
    destination.failures = 0;
    (destination.failing_since, destination.last_error, destination.next_attempt_at) = (None, None, None);
    if destination.status == DestinationStatus::Failing {
        destination.status = DestinationStatus::Active;
    }
}

fn back_off(destination: &mut Destination, failure: &Undelivered, now: Timestamp) {
    let usual = Duration::from_secs(BACKOFF_SECONDS[(destination.failures as usize).min(BACKOFF_SECONDS.len() - 1)]);
    // Up to a tenth more, so that destinations that failed together do not come back together.
    let usual = usual + usual * (destination.id.0.as_u128() % 100) as u32 / 1000;
    let wait = usual.max(failure.retry_after.unwrap_or_default()).min(LONGEST_WAIT);
    destination.failures += 1;
    destination.failing_since.get_or_insert(now);
    destination.last_error = Some(failure.reason.clone());
    destination.next_attempt_at = (!failure.is_gone).then_some(now + wait);
    if failure.is_gone {
        destination.status = DestinationStatus::Gone;
    } else if destination.failures >= FAILURES_UNTIL_SHOWN {
        destination.status = DestinationStatus::Failing;
    }
}

/// Only a change of status is activity. A row for each attempt would be news that leads to more attempts.
async fn save(tx: &mut Tx, before: &Destination, mut after: Destination) -> Result<()> {
    if *before == after {
        return Ok(());
    }
    let action = match after.status {
        status if status == before.status => return tx.save(before, &after).await,
        DestinationStatus::Active => Action::DestinationRecovered,
        _ => Action::DestinationFailed,
    };
    tx.change(action, before, &mut after).await.map(drop)
}

async fn move_past(tx: &Tx, destination: &Destination, seq: i64) -> Result<Destination> {
    if let Some(dropped) = retrying(tx, destination).await? {
        mark_skipped(tx, &dropped).await?;
    }
    let mut after = Destination { done_seq: seq, ..destination.clone() };
    // The board is still to be shown why it stopped.
    if after.status != DestinationStatus::Gone {
        forget_failures(&mut after);
    }
    Ok(after)
}

async fn retrying(db: &Db, destination: &Destination) -> Result<Option<Model>> {
    db.one(history(destination).filter(Column::Status.eq(DeliveryStatus::Retrying))).await
}

async fn mark_skipped(tx: &Tx, delivery: &Model) -> Result<()> {
    tx.save(delivery, &Model { status: DeliveryStatus::Skipped, ..delivery.clone() }).await
}

async fn add_attempt(
    tx: &Tx,
    destination: &Destination,
    notice: &Notice,
    status: DeliveryStatus,
    error: Option<String>,
) -> Result<Model> {
    let seq = notice.activity.as_ref().map(|row| row.seq);
    match retrying(tx, destination).await? {
        Some(before) if before.seq == seq => {
            let after =
                Model { status, error, attempts: before.attempts + 1, last_attempt_at: tx.now, ..before.clone() };
            return tx.save(&before, &after).await.map(|()| after);
        }
        Some(no_longer_chosen) if seq.is_some() => mark_skipped(tx, &no_longer_chosen).await?,
        _ => {}
    }
    let delivery = Model {
        id: DeliveryId::generate(),
        company_id: destination.company_id,
        destination_id: destination.id,
        message_id: notice.id,
        seq,
        event: notice.event,
        title: payloads::title(notice),
        status,
        attempts: 1,
        error,
        created_at: tx.now,
        last_attempt_at: tx.now,
    };
    tx.insert(&delivery).await?;
    if let Some(too_old) = tx.one(history(destination).order_by_desc(Column::Id).offset(HISTORY)).await? {
        let old = Entity::delete_many().filter(belonging_to(destination)).filter(Column::Id.lte(too_old.id));
        tx.execute(old.filter(Column::Status.ne(DeliveryStatus::Retrying))).await?;
    }
    Ok(delivery)
}
