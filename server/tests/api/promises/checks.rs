//! The promises. Each is judged by the model or by other records, and not by the server's own word for it.

use std::collections::HashSet;

use holdco_entities::{Action, Timestamp};

use super::{Model, Seen};
use crate::harness::*;

pub fn is_open(issue: &Value) -> bool {
    issue["status"] != "done" && issue["status"] != "cancelled"
}

fn month(time: &Value) -> String {
    text(time)[..7].to_owned()
}

impl Seen {
    fn has_run(&self, expected: Value) -> bool {
        items(&self.runs).iter().any(|run| has(run, &expected))
    }

    fn issue(&self, id: &Value) -> Option<&Value> {
        items(&self.issues).iter().find(|issue| issue["id"] == *id)
    }

    fn is_within(&self, id: &Value, root: &Value) -> bool {
        id == root || self.issue(id).is_some_and(|issue| self.is_within(&issue["parentId"], root))
    }
}

impl Model {
    pub async fn check(&mut self) {
        self.each_issue_has_one_owner();
        self.no_wake_is_lost();
        self.nothing_stalls_in_silence();
        self.no_run_started_over_budget();
        self.totals_equal_the_ledger().await;
        self.the_log_replays_to_the_state().await;
    }

    fn each_issue_has_one_owner(&self) {
        let running = matching(&self.seen.runs, json!({ "status": "running" }));
        for field in ["agentId", "issueId"] {
            let ids: Vec<_> = items(&running).iter().filter_map(|run| run[field].as_str()).collect();
            assert_eq!(HashSet::<_>::from_iter(&ids).len(), ids.len(), "two live runs share their {field}: {running}");
        }
        for issue in items(&self.seen.issues).iter().filter(|issue| issue["checkoutRunId"].is_string()) {
            only(&running, json!({ "id": issue["checkoutRunId"], "agentId": issue["assigneeAgentId"] }));
        }
        for agent in items(&self.seen.agents).iter().filter(|agent| agent["status"] == "running") {
            assert!(self.seen.has_run(json!({ "agentId": agent["id"], "status": "running" })), "{agent}");
        }
    }

    fn no_wake_is_lost(&mut self) {
        if let Some((issue, agent)) = &self.assignment {
            only(&self.seen.runs, json!({ "issueId": issue, "agentId": agent }));
        }
        let seen = &self.seen;
        // Besides a person, only the closing of its issue may stop a run with a message short of its own end.
        let has_delivered = |run: &Value| match text(&run["status"]) {
            "queued" | "running" => false,
            "cancelled" | "interrupted" => {
                ["cancelled", "issue_withdrawn"].map(Value::from).contains(&run["errorCode"])
                    || (run["startedAt"].is_string() && !seen.issue(&run["issueId"]).is_some_and(is_open))
            }
            _ => true,
        };
        self.messages.retain(|(comment, agent)| {
            let carries = |run: &&Value| items(&run["causes"]).iter().any(|cause| cause["commentId"] == *comment);
            let runs = || items(&seen.runs).iter().filter(|run| run["agentId"] == *agent).filter(carries);
            let is_pending = runs().any(|run| run["finishedAt"].is_null());
            assert!(is_pending || runs().any(has_delivered), "{comment} has not reached {agent}: {:?}", runs().next());
            is_pending
        });
    }

    fn nothing_stalls_in_silence(&self) {
        let Seen { issues, attention, approvals, .. } = &self.seen;
        for issue in items(issues).iter().filter(|issue| is_open(issue) && issue["assigneeAgentId"].is_string()) {
            let (id, mut blockers) = (&issue["id"], items(&issue["blockedByIssueIds"]).iter());
            let has_run = |status| self.seen.has_run(json!({ "issueId": id, "status": status }));
            let is_so = match text(&issue["waitingFor"]["kind"]) {
                "running" => has_run("running") || issue["checkoutRunId"].is_string(),
                "backlog" => issue["status"] == "backlog",
                "blockers" => blockers.any(|blocker| self.seen.issue(blocker).is_some_and(is_open)),
                "sub_issues" => items(issues).iter().any(|child| child["parentId"] == *id && is_open(child)),
                "approval" => !items(approvals).is_empty(),
                "time" => issue["wakeAt"].is_string(),
                "hold" | "review" | "nothing" => items(attention).iter().any(|item| item["issueId"] == *id),
                _ => has_run("queued"),
            };
            assert!(is_so, "it does not wait for what it says: {issue}");
        }
    }

    fn no_run_started_over_budget(&mut self) {
        for row in &self.seen.news {
            if row["actorType"] == "user" {
                self.limits.extend(self.new_limit.take());
            }
            let scopes = |record: &Value| [self.acme.id.clone(), text(&record["agentId"]).to_owned()];
            if row["action"] == json!(Action::CostReported) {
                let cost = self.costs.iter().find(|cost| cost["id"] == row["entityId"]).unwrap();
                for scope in scopes(cost) {
                    *self.spent.entry((scope, month(&row["createdAt"]))).or_default() += number(&cost["costCents"]);
                }
            } else if row["action"] == json!(Action::HeartbeatStarted) {
                for scope in scopes(&only(&self.seen.runs, json!({ "id": row["entityId"] }))) {
                    let limit = self.limits.get(&scope).unwrap_or(&i64::MAX);
                    let spent = self.spent.get(&(scope, month(&row["createdAt"]))).unwrap_or(&0);
                    assert!(spent < limit, "a run started with {spent} of {limit} cents spent: {row}");
                }
            }
        }
    }

    async fn totals_equal_the_ledger(&self) {
        let (acme, this_month) = (&self.acme, month(&json!(self.acme.world.clock.now())));
        let sum = |counts: &dyn Fn(&Value) -> bool| -> i64 {
            self.costs.iter().filter(|cost| counts(cost)).map(|cost| number(&cost["costCents"])).sum()
        };
        let dashboard = acme.read("dashboard").await;
        assert_eq!(dashboard["costs"]["monthSpendCents"], sum(&|cost| month(&cost["createdAt"]) == this_month));
        assert_eq!(dashboard["tasks"]["done"], items(&matching(&self.seen.issues, json!({ "status": "done" }))).len());
        for agent in items(&self.seen.agents) {
            let own = sum(&|cost| cost["agentId"] == agent["id"] && month(&cost["createdAt"]) == this_month);
            assert_eq!(agent["spentMonthlyCents"], own, "{agent}");
        }
        let by_issue = acme.read("costs/by-issue").await;
        for id in items(&self.seen.issues).iter().map(|issue| &issue["id"]) {
            let in_tree = sum(&|cost| self.seen.is_within(&cost["issueId"], id));
            let row = items(&by_issue).iter().find(|row| row["issueId"] == *id);
            let shown = row.map_or((0, 0), |row| (number(&row["costCents"]), number(&row["totalCostCents"])));
            assert_eq!(shown, (sum(&|cost| cost["issueId"] == *id), in_tree), "the costs of {id}");
        }
    }

    /// A record is replayed again only when the log names it, so a change that was not logged shows.
    async fn the_log_replays_to_the_state(&mut self) {
        let as_of: Timestamp = self.acme.world.clock.now() + DAY;
        for (collection, records) in [("issues", &self.seen.issues), ("agents", &self.seen.agents)] {
            for stored in items(records) {
                let id = text(&stored["id"]);
                if self.seen.news.iter().any(|row| row["entityId"] == id) || !self.replayed.contains_key(id) {
                    self.replayed.insert(id.into(), self.acme.get(format!("/{collection}/{id}?asOf={as_of}")).await);
                }
                let replayed = &self.replayed[id];
                // A retry may have fallen due since the look.
                if number(&replayed["seq"]) <= self.seen.seq {
                    let fields = replayed.as_object().unwrap().iter();
                    for (field, value) in fields.filter(|(field, _)| !["asOf", "seq"].contains(&field.as_str())) {
                        assert_eq!(*value, stored[field], "{field} of {stored}");
                    }
                }
            }
        }
    }
}
