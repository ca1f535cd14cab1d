//! Runs, from the wake that asks for one to what follows its end.

pub mod admission;
pub mod briefing;
pub mod conversations;
pub mod servers;
pub mod starting;
pub mod template;
pub mod timers;
pub mod wakes;

mod ending;
mod escalation;
mod failing;
mod follow_up;
mod instructions;
mod prompt;
mod situation;
mod views;

use holdco_adapters::Message;
use holdco_entities::run::{Column, Entity, Model};

pub use ending::{
    Callback, Report, Suspects, cancel, cancel_all, fail, finish_by_callback, interrupt, interrupt_because, recover,
    settle, suspend,
};
pub use views::{IssueRun, Run, RunDetail, RunFilter, detail, list, live, of_issue, show, show_all};

use super::{costs, issues, prelude::*};

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub fn in_phase(company: CompanyId, phase: RunPhase) -> Select<Entity> {
    of(company).filter(Column::Phase.eq(phase))
}

pub fn unfinished(company: CompanyId) -> Select<Entity> {
    of(company).filter(Column::Phase.is_in([RunPhase::Waiting, RunPhase::Executing]))
}

pub fn unfinished_among(issues: impl IntoIterator<Item = IssueId>) -> Select<Entity> {
    Entity::find().filter(Column::Phase.is_not_null()).filter(Column::IssueId.is_in(issues))
}

/// The wakes and live runs that are bound to the issue.
pub fn unfinished_on(issue: &issue::Model) -> Select<Entity> {
    unfinished_among([issue.id])
}

/// The issue that the run was woken for, and those that it has checked out.
pub async fn issues_of(db: &Db, run: &Model) -> Result<Vec<issue::Model>> {
    let mut issues = db.all(issues::checkout::held_by(run.id)).await?;
    let unheld = run.issue_id.filter(|id| issues.iter().all(|issue| issue.id != *id));
    issues.extend(db.get_many::<issue::Model>(run.company_id, Vec::from_iter(unheld)).await?);
    Ok(issues)
}

/// Puts on record what a live run has said of its usage or its conversation.
pub async fn book(tx: &mut Tx, run: &Model, adapter_type: &str, message: Message) -> Result<()> {
    match message {
        Message::Usage(usage) => costs::book_usage(tx, run.id, usage).await,
        Message::Conversation { id } => conversations::remember(tx, run, adapter_type.into(), id).await,
        _ => Ok(()),
    }
}

/// Notes that the calling run has something to show for itself.
pub async fn note_progress(tx: &Tx) -> Result<()> {
    if let Some(run) = tx.actor.run_id() {
        tx.execute(Entity::update_many().col_expr(Column::MadeProgress, true.into()).filter(Column::Id.eq(run)))
            .await?;
    }
    Ok(())
}

/// The name of the tally that counts the runs which ended this way on this day.
pub fn tally_of(day: chrono::NaiveDate, status: RunStatus) -> String {
    let outcome = match status {
        RunStatus::Succeeded => "succeeded",
        RunStatus::Failed | RunStatus::TimedOut => "failed",
        _ => "other",
    };
    format!("runs.{day}.{outcome}")
}
