//! Carries out what [`follow_up::after_failure`] decides.

use std::time::Duration;

use holdco_adapters::{Failure, FailureKind};
use holdco_entities::run::Model;

use super::{
    conversations,
    ending::{self, Suspects},
    escalation,
    follow_up::{self, AfterFailure, History},
    wakes,
};
use crate::domain::{
    agents::{accounts, detection, holds},
    prelude::*,
    runners::leases,
};

pub(super) async fn fail(tx: &mut Tx, run: &Model, failure: Failure, suspects: Suspects) -> Result<()> {
    let Failure { kind, mut message, retry_after } = failure;
    let headline = message.lines().next().unwrap_or_default().to_owned();
    let agent: agent::Model = tx.load(run.agent_id).await?;
    if run.chat_id.is_some() || !agent.private_to_user_ids.is_empty() {
        // The lines after the first quote the output, and the whole company can read a run's error.
        message.clone_from(&headline);
    }
    let is_quick = !run.made_progress && run.started_at.is_some_and(|start| tx.now < start + follow_up::QUICK);
    let history = History {
        earlier_failures: run.failed_attempts,
        quick_failures: if is_quick && kind == FailureKind::Failed { run.quick_failures + 1 } else { 0 },
        retry_after,
        is_unusable: suspects.cli_fault.is_some(),
        can_start_afresh: !run.fresh_conversation && conversations::exists(tx, run).await?,
        can_fall_back: !run.on_fallback && holds::choose(&agent, true) == Ok(true),
    };
    let next = follow_up::after_failure(kind, history);
    let is_ruined = matches!(kind, FailureKind::ConversationTooLarge | FailureKind::ConversationPoisoned);

    let mut unfinished = ending::unfinished_work(tx, run).await?;
    // Whoever asked for a run that has no issue sees it fail, and a timer comes round again.
    let is_owed = kind == FailureKind::Stopped
        || matches!(next, AfterFailure::Wait(..))
        || (is_ruined && run.chat_id.is_some())
        || run.causes.iter().any(|cause| cause.approval_id.is_some());
    unfinished.retain(|issue| issue.is_some() || is_owed);
    let outlook = outlook(if unfinished.is_empty() { AfterFailure::Escalate } else { next });
    let (status, code) = describe(kind, run);
    let issues = ending::end(tx, run, status, Some((code, format!("{message}\n{outlook}")))).await?;
    if is_ruined {
        conversations::retire(tx, run, code).await?;
    }

    let mut cause =
        Cause { note: Some(format!("Your last run failed: {message}")), ..wakes::cause(tx, WakeReason::Retry) };
    let mut counts = (run.failed_attempts + 1, history.quick_failures);
    let mut not_before = None;
    match next {
        AfterFailure::Escalate => {
            let reason = format!("Try {} failed, and no other follows: {headline}", run.failed_attempts + 1);
            for issue in &issues {
                escalation::escalate(tx, run, issue, &reason).await?;
            }
            return Ok(());
        }
        AfterFailure::Wait(hold, lasts) => {
            match (&suspects.cli_fault, &suspects.account) {
                (Some(fault), _) => detection::hold(tx, run, fault).await?,
                (None, Some(account)) => accounts::hold(tx, account, hold, lasts, &headline).await?,
                (None, None) => {}
            }
            // The work was not at fault, so it uses up none of its tries.
            (cause.reason, counts) = (WakeReason::Resumed, (run.failed_attempts, run.quick_failures));
        }
        AfterFailure::Retry(delay) => not_before = (!delay.is_zero()).then_some(tx.now + delay),
        AfterFailure::Afresh | AfterFailure::FallBack => {}
    }
    for issue in unfinished {
        let wanted = Model {
            failed_attempts: counts.0,
            quick_failures: counts.1,
            not_before,
            fresh_conversation: matches!(next, AfterFailure::Afresh | AfterFailure::FallBack),
            on_fallback: next == AfterFailure::FallBack || (run.on_fallback && cause.reason == WakeReason::Retry),
            ..wakes::successor(tx, run, issue, cause.clone())
        };
        wakes::enqueue(tx, wanted).await?;
    }
    Ok(())
}

fn outlook(next: AfterFailure) -> String {
    match next {
        AfterFailure::Retry(Duration::ZERO) => "It will be retried now.".into(),
        AfterFailure::Retry(delay) => format!("It will be retried in {} s.", delay.as_secs()),
        AfterFailure::Afresh => "It will be retried now, in a new conversation.".into(),
        AfterFailure::FallBack => "It will be retried now, on the agent's fallback.".into(),
        AfterFailure::Wait(..) => "It will be retried as soon as the agent can run again.".into(),
        AfterFailure::Escalate => "It will not be retried.".into(),
    }
}

fn describe(kind: FailureKind, run: &Model) -> (RunStatus, &'static str) {
    match kind {
        FailureKind::Stopped if run.runner_id.is_some() => (RunStatus::Interrupted, leases::LOST),
        FailureKind::Stopped => (RunStatus::Interrupted, "server_died"),
        FailureKind::Timeout => (RunStatus::TimedOut, "timeout"),
        FailureKind::Inactive => (RunStatus::TimedOut, "inactive"),
        FailureKind::Misconfigured => (RunStatus::Failed, "misconfigured"),
        FailureKind::Authentication => (RunStatus::Failed, "authentication"),
        FailureKind::RateLimit => (RunStatus::Failed, "rate_limit"),
        FailureKind::QuotaSpent => (RunStatus::Failed, "quota_spent"),
        FailureKind::OutOfCredit => (RunStatus::Failed, "out_of_credit"),
        FailureKind::BudgetReached => (RunStatus::Failed, "budget_exceeded"),
        FailureKind::TurnLimit => (RunStatus::Failed, "turn_limit"),
        FailureKind::ConversationTooLarge => (RunStatus::Failed, "conversation_too_large"),
        FailureKind::ConversationPoisoned => (RunStatus::Failed, "conversation_poisoned"),
        FailureKind::Provider => (RunStatus::Failed, "provider_error"),
        FailureKind::Failed => (RunStatus::Failed, "adapter_failed"),
    }
}
