//! The stretch of time that a budget counts. Days, weeks and months are UTC, and a week starts on Monday.

use std::time::Duration;

use chrono::{Datelike, Months, Weekday};

use crate::domain::{
    costs::totals::{DAY, Span},
    prelude::*,
};

/// When the present window began, and when the next begins.
pub fn bounds(policy: &policy::Model, now: Timestamp) -> (Option<Timestamp>, Option<Timestamp>) {
    let today = now.date();
    let lasting = |first, length| (Some(Timestamp::start_of(first)), Some(Timestamp::start_of(first) + length));
    match policy.window_kind {
        BudgetWindow::CalendarDayUtc => lasting(today, DAY),
        BudgetWindow::CalendarWeekUtc => lasting(today.week(Weekday::Mon).first_day(), DAY * 7),
        BudgetWindow::CalendarMonthUtc => {
            let first = today.with_day(1);
            (first.map(Timestamp::start_of), first.map(|first| Timestamp::start_of(first + Months::new(1))))
        }
        BudgetWindow::Rolling => (Some(now - Duration::from_hours(1) * policy.window_hours.unwrap_or(0) as u32), None),
        BudgetWindow::Lifetime | BudgetWindow::PerRun | BudgetWindow::PerIssue => (None, None),
    }
}

pub fn span(policy: &policy::Model, now: Timestamp) -> Span {
    match bounds(policy, now) {
        _ if policy.window_kind == BudgetWindow::CalendarMonthUtc => Span::Month(now.date()),
        (Some(start), _) => Span::Between(start, Timestamp::start_of(now.date()) + DAY),
        (None, _) => Span::AllTime,
    }
}
