//! What follows a run that left work behind. Every chain of follow-ups ends.

use std::time::Duration;

use holdco_adapters::FailureKind;
use holdco_entities::HoldKind;

const BACKOFF_SECONDS: [u64; 3] = [15, 60, 300];
/// A run that fails within this time, with nothing to show and no known cause, has failed quickly.
pub const QUICK: Duration = Duration::from_secs(30);
const MOST_QUICK_FAILURES: i64 = 3;
/// The longest that a provider's own advice puts off a retry.
const HOUR: Duration = Duration::from_hours(1);
const SHORTEST_QUOTA_HOLD: Duration = Duration::from_secs(10);
const LONGEST_QUOTA_HOLD: Duration = Duration::from_hours(31 * 24);

#[derive(Debug, PartialEq)]
pub enum AfterSuccess {
    Continue,
    Remind,
    Hold,
}

/// For a run that succeeded and left its issue with nothing to wait for.
pub fn after_success(made_progress: bool, was_reminded: bool) -> AfterSuccess {
    match (made_progress, was_reminded) {
        (true, _) => AfterSuccess::Continue,
        (false, false) => AfterSuccess::Remind,
        (false, true) => AfterSuccess::Hold,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AfterFailure {
    Retry(Duration),
    /// Retry at once, in a new conversation.
    Afresh,
    /// Retry at once, on the agent's fallback.
    FallBack,
    /// Hold the CLI or the provider account, for this long or until it is mended, and keep the work.
    Wait(HoldKind, Option<Duration>),
    /// Tell the manager, or else the board.
    Escalate,
}

#[derive(Clone, Copy, Default)]
pub struct History {
    pub earlier_failures: i64,
    /// In a row, with this one.
    pub quick_failures: i64,
    pub retry_after: Option<Duration>,
    /// Whether the CLI has proved to be missing, too old or signed out.
    pub is_unusable: bool,
    pub can_start_afresh: bool,
    pub can_fall_back: bool,
}

/// A run that the server's death stopped is `Stopped`.
pub fn after_failure(kind: FailureKind, history: History) -> AfterFailure {
    use AfterFailure::{Afresh, Escalate, FallBack, Retry, Wait};
    use FailureKind::*;
    let tries = usize::try_from(history.earlier_failures).unwrap_or(usize::MAX);
    let elsewhere = |otherwise| if history.can_fall_back { FallBack } else { otherwise };
    let afresh = |otherwise| if history.can_start_afresh { Afresh } else { otherwise };
    match kind {
        _ if history.is_unusable => Wait(HoldKind::Unusable, None),
        Authentication => Wait(HoldKind::Authentication, None),
        OutOfCredit => Wait(HoldKind::OutOfCredit, None),
        QuotaSpent => {
            let reset = history.retry_after.unwrap_or(HOUR).clamp(SHORTEST_QUOTA_HOLD, LONGEST_QUOTA_HOLD);
            Wait(HoldKind::QuotaSpent, Some(reset))
        }
        _ if tries > BACKOFF_SECONDS.len() || history.quick_failures >= MOST_QUICK_FAILURES => Escalate,
        Misconfigured => elsewhere(Escalate),
        ConversationTooLarge | ConversationPoisoned => afresh(elsewhere(Escalate)),
        Stopped if tries == 0 => Retry(Duration::ZERO),
        Stopped | Timeout | Inactive | RateLimit | BudgetReached | TurnLimit | Provider | Failed => {
            let advised = history.retry_after.unwrap_or_default().min(HOUR);
            match BACKOFF_SECONDS.get(tries) {
                Some(seconds) => Retry(Duration::from_secs(*seconds).max(advised)),
                None => elsewhere(afresh(Escalate)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{AfterFailure::*, *};

    fn retry(seconds: u64) -> AfterFailure {
        Retry(Duration::from_secs(seconds))
    }

    fn ladder(kind: FailureKind, history: History) -> [AfterFailure; 5] {
        [0, 1, 2, 3, 4].map(|earlier_failures| after_failure(kind, History { earlier_failures, ..history }))
    }

    #[test]
    fn retries_slow_down_change_course_once_and_end() {
        for (can_start_afresh, can_fall_back, then) in
            [(false, false, Escalate), (true, false, Afresh), (true, true, FallBack)]
        {
            let history = History { can_start_afresh, can_fall_back, ..History::default() };
            assert_eq!(ladder(FailureKind::Provider, history), [retry(15), retry(60), retry(300), then, Escalate]);
        }
    }

    #[test]
    fn a_providers_advice_is_followed_within_bounds() {
        let told = |kind, seconds: Option<u64>| {
            after_failure(kind, History { retry_after: seconds.map(Duration::from_secs), ..History::default() })
        };
        for (advice, delay) in [(1, 15), (90, 90), (u64::MAX, 3600)] {
            assert_eq!(told(FailureKind::RateLimit, Some(advice)), retry(delay));
        }
        for (advice, hold) in [(None, 3600), (Some(0), 10), (Some(500), 500), (Some(u64::MAX), 31 * 24 * 3600)] {
            let expected = Wait(HoldKind::QuotaSpent, Some(Duration::from_secs(hold)));
            assert_eq!(told(FailureKind::QuotaSpent, advice), expected);
        }
    }

    #[test]
    fn a_ruined_conversation_is_not_tried_again() {
        let resumed = History { can_start_afresh: true, ..History::default() };
        assert_eq!(after_failure(FailureKind::ConversationPoisoned, resumed), Afresh);
        assert_eq!(after_failure(FailureKind::ConversationTooLarge, History::default()), Escalate);
    }

    #[test]
    fn a_run_that_keeps_taking_the_server_down_backs_off() {
        assert_eq!(ladder(FailureKind::Stopped, History::default())[..2], [retry(0), retry(60)]);
    }
}
