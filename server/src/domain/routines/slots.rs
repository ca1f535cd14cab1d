//! The slots of schedules that have fallen due. They fire, and the next is stored, in one transaction.

use std::{collections::VecDeque, time::Duration};

use holdco_entities::routine_trigger::{Column, Entity, Model};

use super::{
    firing::{self, Firing, MOST_ACTIVE},
    schedule::Schedule,
};
use crate::domain::prelude::*;

/// A slot that is older when the server finds it counts as missed.
const GRACE: Duration = Duration::from_mins(5);

/// The schedules of all companies that have a slot due.
pub fn due(now: Timestamp) -> Select<Entity> {
    Entity::find().filter(Column::NextRunAt.lte(now))
}

pub async fn fire_due(tx: &mut Tx, id: TriggerId) -> Result<()> {
    let Some(before) = tx.find::<Model>(id).await? else { return Ok(()) };
    let Some(first) = before.next_run_at.filter(|slot| *slot <= tx.now) else { return Ok(()) };
    let schedule = Schedule::of(&before)?;
    let (mut latest, mut older, mut next_run_at) = (VecDeque::from([first]), 0, None);
    for slot in schedule.after(first) {
        if slot > tx.now {
            next_run_at = Some(slot);
            break;
        }
        latest.push_back(slot);
        if latest.len() > MOST_ACTIVE {
            latest.pop_front();
            older += 1;
        }
    }
    tx.save(&before, &Model { next_run_at, ..before.clone() }).await?;

    let summary = (older > 0).then(|| {
        let reason = format!("Missed while the server was down: {older} from this slot on, too old to catch up on.");
        (first, Some(reason))
    });
    let catches_up =
        tx.load::<routine::Model>(before.routine_id).await?.catch_up_policy == CatchUpPolicy::EnqueueMissedWithCap;
    let on_time = latest.back().copied().filter(|slot| *slot + GRACE >= tx.now);
    let missed = |slot| (!catches_up && Some(slot) != on_time).then(|| "Missed while the server was down.".to_owned());
    for (slot, skip_reason) in summary.into_iter().chain(latest.iter().map(|slot| (*slot, missed(*slot)))) {
        // A schedule that is changed after the clock was set back finds old slots again.
        let earlier = routine_run::Entity::find().filter(routine_run::Column::TriggerId.eq(id));
        if tx.exists(earlier.filter(routine_run::Column::ScheduledFor.eq(slot))).await? {
            continue;
        }
        let firing = Firing { slot: Some((slot, schedule.zone)), skip_reason, ..Firing::new(RoutineSource::Schedule) };
        firing::fire(tx, before.routine_id, Some(id), firing).await?;
    }
    Ok(())
}
