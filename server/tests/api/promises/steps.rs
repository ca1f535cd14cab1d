//! One random step. A request may be refused, which must leave the promises as whole as a success does.

use std::time::Duration;

use super::Model;
use crate::harness::*;

const STATUSES: [&str; 7] = ["backlog", "todo", "in_progress", "in_review", "blocked", "done", "cancelled"];
const MOST_ISSUES: usize = 16;

/// The reply, unless it is a refusal.
fn accepted(reply: Reply) -> Option<Value> {
    println!("{} {}", reply.request, reply.status);
    assert!(reply.status < 500, "{}", reply.body);
    (reply.status < 300).then_some(reply.body)
}

impl Model {
    pub async fn step(&mut self) {
        self.assignment = None;
        match self.random.u8(..20) {
            0..8 if !self.live.is_empty() => self.as_a_run().await,
            0..17 => self.as_the_board().await,
            17..19 => {
                let jump = self.random.choice([Duration::from_secs(20), 6 * MINUTE, HOUR, 31 * DAY]).unwrap();
                println!("{jump:?} pass");
                self.acme.world.advance(jump).await;
            }
            _ => {
                println!("restart");
                self.acme.world.restart().await;
            }
        }
    }

    fn some_issue(&mut self) -> Record {
        Record::new("issues", self.random.choice(items(&self.seen.issues)).unwrap().clone())
    }

    fn some_agent(&mut self) -> Record {
        Record::clone(self.random.choice(&self.agents).unwrap())
    }

    async fn as_the_board(&mut self) {
        let (acme, issue, other, agent) = (self.acme.clone(), self.some_issue(), self.some_issue(), self.some_agent());
        let reply = match self.random.u8(..20) {
            0..4 if items(&self.seen.issues).len() < MOST_ISSUES => {
                let parent = self.random.bool().then_some(&other.id);
                let made = acme.issue(json!({ "assigneeAgentId": agent.id, "parentId": parent })).await;
                println!("{made} is made for {agent}");
                return self.assignment = Some((json!(made.id), json!(agent.id)));
            }
            0..5 => acme.try_patch(&issue, json!({ "assigneeAgentId": agent.id, "status": "todo" })).await,
            5 | 6 => acme.try_patch(&issue, json!({ "status": self.random.choice(STATUSES) })).await,
            7 => acme.try_patch(&issue, json!({ "blockedByIssueIds": [other.id] })).await,
            8 => acme.try_patch(&issue, json!({ "parentId": self.random.bool().then_some(&other.id) })).await,
            9..12 => return self.comment(&acme, &issue, None).await,
            12 => return self.spend(&acme, &agent, &issue).await,
            13 => {
                let (scope, path) = match self.random.bool() {
                    true => (acme.id.clone(), acme.to_string()),
                    false => (agent.id.clone(), agent.to_string()),
                };
                let cents = self.random.i64(1..12) * 25;
                let reply = acme.try_patch(format!("{path}/budgets"), json!({ "budgetMonthlyCents": cents })).await;
                return self.new_limit = accepted(reply).map(|_| (scope, cents));
            }
            14 => acme.try_post(format!("{agent}/pause"), json!({})).await,
            15 | 16 => acme.try_post(format!("{agent}/resume"), json!({})).await,
            17 => {
                let Some(approval) = self.random.choice(items(&self.seen.approvals)) else { return };
                let verdict = self.random.choice(["approve", "reject"]).unwrap();
                // Deciding a budget's approval would move its limit behind the model's back.
                if approval["type"] == "budget_override_required" {
                    return;
                }
                acme.try_post(format!("/approvals/{}/{verdict}", text(&approval["id"])), json!({})).await
            }
            18 => acme.try_post(format!("{agent}/wakeup"), json!({ "payload": { "issueId": issue.id } })).await,
            _ => {
                let Some(run) = self.random.choice(self.live.values()) else { return };
                acme.try_post(format!("{run}/cancel"), json!({})).await
            }
        };
        accepted(reply);
    }

    async fn as_a_run(&mut self) {
        let (acme, other, colleague) = (self.acme.clone(), self.some_issue(), self.some_agent());
        let run = self.random.choice(self.live.values()).unwrap();
        let (caller, agent) =
            (Client::clone(run), Record::new("agents", json!({ "id": run.env["PAPERCLIP_AGENT_ID"] })));
        // A run that only reads a decision has no issue.
        let task = json!(run.env.get("PAPERCLIP_TASK_ID"));
        let own = items(&self.seen.issues).iter().find(|issue| issue["id"] == task);
        let own = Record::new("issues", own.unwrap_or(&other).clone());
        let reply = match self.random.u8(..20) {
            code @ 0..7 => {
                println!("{run} exits");
                return drop(run.exit(u8::from(code < 2)).await);
            }
            7..9 => caller.try_patch(&own, json!({ "status": "done" })).await,
            9 => caller.try_patch(&own, json!({ "status": self.random.choice(STATUSES) })).await,
            10 => {
                let claim = json!({ "agentId": agent.id, "expectedStatuses": ["todo", "backlog", "in_progress"] });
                caller.try_post(format!("{other}/checkout"), claim).await
            }
            11 => caller.try_post(format!("{own}/release"), json!({})).await,
            12 => caller.try_patch(&own, json!({ "assigneeAgentId": colleague.id })).await,
            13 => caller.try_patch(&own, json!({ "blockedByIssueIds": [other.id], "status": "blocked" })).await,
            14 => caller.try_patch(&own, json!({ "wakeAt": acme.world.clock.now() + 5 * MINUTE })).await,
            15 => {
                let request = json!({ "type": "request_board_approval", "payload": {}, "issueIds": [own.id] });
                caller.try_post(format!("{acme}/approvals"), request).await
            }
            16 | 17 => return self.comment(&caller, &own, Some(&agent)).await,
            _ => return self.spend(&caller, &agent, &own).await,
        };
        accepted(reply);
    }

    async fn comment(&mut self, caller: &Client, issue: &Record, author: Option<&Record>) {
        let mentioned = self.random.bool().then(|| self.some_agent());
        let body = mentioned.as_ref().map_or_else(|| "Noted.".to_owned(), |agent| format!("@{}", text(&agent["name"])));
        let reply = caller.try_post(format!("{issue}/comments"), json!({ "body": body })).await;
        let Some(comment) = accepted(reply) else { return };
        let assignee = issue["assigneeAgentId"].as_str().filter(|_| super::checks::is_open(issue));
        let readers = assignee.into_iter().chain(mentioned.as_ref().map(|agent| agent.id.as_str()));
        let others = readers.filter(|reader| author.is_none_or(|author| author.id != *reader));
        self.messages.extend(others.map(|reader| (comment["id"].clone(), json!(reader))));
    }

    async fn spend(&mut self, caller: &Client, agent: &Record, issue: &Record) {
        let cost = merged(self.acme.cost(agent, self.random.i64(1..60)), json!({ "issueId": issue.id }));
        self.costs.extend(accepted(caller.try_post(format!("{}/cost-events", self.acme), cost).await));
    }
}
