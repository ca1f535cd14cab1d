//! Routines: work that starts itself, on a schedule, from a webhook or through the API.

pub mod firing;
pub mod outcomes;
pub mod proposals;
pub mod schedule;
pub mod slots;
pub mod triggers;
pub mod webhooks;

mod editing;
mod variables;
mod views;
mod wording;

use holdco_entities::routine::{Column, Entity, Model};

pub use editing::{RoutineFields, create, delete, update};
pub use views::{HistoryFilter, Routine, RoutineDetail, RoutineRunDetail, detail, history, run_detail, show_all};

use super::prelude::*;

/// The `originKind` of the issues that routines create.
pub const ORIGIN: &str = "routine_execution";

/// The `pauseReason` of a routine that an import has left paused.
pub const WAITS_FOR_START: &str = "It was imported, and has not been started.";

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub fn paused_by_failures(company: CompanyId) -> Select<Entity> {
    of(company).filter(Column::PauseReason.is_not_null()).filter(Column::PauseReason.ne(WAITS_FOR_START))
}

fn runs_of(routine: &Model) -> Select<routine_run::Entity> {
    routine_run::Entity::find()
        .filter(routine_run::Column::CompanyId.eq(routine.company_id))
        .filter(routine_run::Column::RoutineId.eq(routine.id))
}

/// The firings whose work is under way. An issue that is in review or on hold is not.
fn active_runs_of(routine: &Model) -> Select<routine_run::Entity> {
    use routine_run::Column::Status;
    const IS_UNDER_WAY: &str = "(routine_runs.linked_issue_id IS NULL OR EXISTS (SELECT 1 FROM issues \
        WHERE issues.id = routine_runs.linked_issue_id AND issues.assignee_agent_id IS NOT NULL \
        AND issues.status IN ('todo', 'in_progress', 'blocked')))";
    runs_of(routine)
        .filter(Status.is_in([RoutineRunStatus::Received, RoutineRunStatus::IssueCreated]))
        .filter(sea_orm::sea_query::Expr::cust(IS_UNDER_WAY))
}
