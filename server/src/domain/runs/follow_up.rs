//! What follows a run that left work behind. Every chain of follow-ups ends.

use std::time::Duration;

use holdco_adapters::FailureKind;

const BACKOFF_SECONDS: [u64; 3] = [15, 60, 300];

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

/// How long to wait before another try, if there is to be one. A run that the server's death stopped is `Stopped`.
pub fn retry_delay(kind: FailureKind, earlier_failures: i64) -> Option<Duration> {
    match kind {
        FailureKind::Misconfigured | FailureKind::Authentication | FailureKind::OutOfCredit => None,
        FailureKind::Stopped if earlier_failures == 0 => Some(Duration::ZERO),
        _ => BACKOFF_SECONDS.get(usize::try_from(earlier_failures).ok()?).copied().map(Duration::from_secs),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retries_slow_down_and_end() {
        let delays: Vec<_> =
            (0..4).map(|failures| retry_delay(FailureKind::Failed, failures).map(|delay| delay.as_secs())).collect();
        assert_eq!(delays, [Some(15), Some(60), Some(300), None]);
    }

    #[test]
    fn what_only_a_person_can_mend_is_not_retried() {
        assert_eq!(retry_delay(FailureKind::Authentication, 0), None);
    }

    #[test]
    fn a_run_that_keeps_taking_the_server_down_backs_off() {
        assert_eq!(retry_delay(FailureKind::Stopped, 0), Some(Duration::ZERO));
        assert_eq!(retry_delay(FailureKind::Stopped, 1), Some(Duration::from_secs(60)));
    }
}
