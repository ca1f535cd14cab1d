//! What an agent may do to an issue. The board may do anything.

use holdco_entities::{IssueStatus::*, issue::Model};

use crate::domain::prelude::*;

/// Whether a live run, or its assignee's lease, holds the issue.
pub fn is_locked(issue: &Model) -> bool {
    issue.checkout_run_id.is_some() || issue.lease_expires_at.is_some()
}

/// Whether this very run, or this key without a run, holds the issue.
pub fn is_held_by(actor: Actor, issue: &Model) -> bool {
    is_locked(issue) && actor.agent_id() == issue.assignee_agent_id && actor.run_id() == issue.checkout_run_id
}

pub fn require_unclaimed_by_others(actor: Actor, issue: &Model) -> Result<()> {
    if actor.is_agent() && is_locked(issue) && actor.agent_id() != issue.assignee_agent_id {
        return Err(claimed(issue, "Another agent is working on it. Leave a comment, or pick another issue."));
    }
    Ok(())
}

pub fn claimed(issue: &Model, advice: &str) -> Error {
    Error::conflict("checkout_conflict", format!("{} is {}. {advice}", issue.identifier, issue.status)).with_details(
        json!({
            "issueId": issue.id,
            "status": issue.status,
            "assigneeAgentId": issue.assignee_agent_id,
            "checkoutRunId": issue.checkout_run_id,
            "executionRunId": issue.checkout_run_id,
            "leaseExpiresAt": issue.lease_expires_at,
        }),
    )
}

/// The parts of an issue that decide which statuses an agent may give it.
#[derive(Clone, Copy)]
pub struct Standing {
    pub is_assignee: bool,
    pub is_creator: bool,
    pub asked_by_another_agent: bool,
    pub asks_to_reopen: bool,
}

impl Standing {
    pub fn of(agent: AgentId, issue: &Model, asks_to_reopen: bool) -> Self {
        Self {
            is_assignee: issue.assignee_agent_id == Some(agent),
            is_creator: issue.created_by_agent_id == Some(agent),
            asked_by_another_agent: issue.requested_by_agent_id.is_some_and(|asker| asker != agent),
            asks_to_reopen,
        }
    }

    /// Why the agent may not make this move, if it may not.
    pub fn objection(self, from: IssueStatus, to: IssueStatus) -> Option<&'static str> {
        match (from, to) {
            _ if from == to => None,
            (Done | Cancelled, Todo) if self.asks_to_reopen => None,
            (Done | Cancelled, _) => Some("A closed issue goes back only to `todo`, with `reopen: true`."),
            (_, Done | Cancelled) if !self.is_assignee && !self.is_creator => {
                Some("You may close only issues that you hold or created. Leave a comment for its owner.")
            }
            (_, Cancelled) if self.asked_by_another_agent && !self.is_creator => {
                Some("Another agent asked for this work. Assign it back with a comment, or set it to `blocked`.")
            }
            (Backlog, InProgress | InReview) | (Todo, InReview) => Some("Check the issue out first."),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRANGER: Standing =
        Standing { is_assignee: false, is_creator: false, asked_by_another_agent: false, asks_to_reopen: false };
    const ASSIGNEE: Standing = Standing { is_assignee: true, ..STRANGER };

    #[test]
    fn agents_follow_the_flow() {
        for (standing, from, to, allowed) in [
            (ASSIGNEE, InProgress, InReview, true),
            (ASSIGNEE, Todo, Done, true),
            (ASSIGNEE, Todo, InReview, false),
            (ASSIGNEE, Backlog, InProgress, false),
            (ASSIGNEE, InProgress, Cancelled, true),
            (Standing { asked_by_another_agent: true, ..ASSIGNEE }, InProgress, Cancelled, false),
            (Standing { asked_by_another_agent: true, ..ASSIGNEE }, InProgress, Done, true),
            (Standing { is_creator: true, ..STRANGER }, Todo, Cancelled, true),
            (STRANGER, InReview, Done, false),
            (ASSIGNEE, Done, Todo, false),
            (Standing { asks_to_reopen: true, ..ASSIGNEE }, Done, Todo, true),
        ] {
            assert_eq!(standing.objection(from, to).is_none(), allowed, "{from} to {to}");
        }
    }
}
