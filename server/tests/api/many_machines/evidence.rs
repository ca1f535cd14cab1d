//! What must hold when the scenario is over, judged by the API's own records against what the callers were told.

use std::collections::{BTreeMap, HashMap, HashSet};

use holdco_entities::{Action, Timestamp};

use super::{Site, traffic::Acknowledged};
use crate::harness::*;

pub struct Evidence {
    /// Oldest first.
    log: Vec<Value>,
    issues: Value,
    runs: Value,
    comments: Vec<Value>,
    ledger: Vec<String>,
}

fn tally<'a>(values: impl IntoIterator<Item = &'a Value>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    values.into_iter().filter_map(Value::as_str).for_each(|value| *counts.entry(value).or_default() += 1);
    counts
}

impl Evidence {
    pub async fn gather(site: &Site) -> Self {
        let acme = &site.acme;
        let issues = matching(&acme.get_all(format!("{acme}/issues?sortField=id")).await, json!({ "title": "Work" }));
        let mut comments = Vec::new();
        for issue in items(&issues) {
            comments.extend_from_slice(items(&acme.get_all(format!("/issues/{}/comments", text(&issue["id"]))).await));
        }
        assert_has(&acme.read("audit/verification").await, json!({ "fault": null }));
        let (log, runs) = (acme.activity().await, acme.get_all(format!("{acme}/heartbeat-runs")).await);
        Self { log: items(&log).iter().rev().cloned().collect(), issues, runs, comments, ledger: site.ledger() }
    }

    pub fn last_seq(&self) -> i64 {
        number(&self.log.last().unwrap()["seq"])
    }

    pub fn summary(&self) -> String {
        let ends = items(&self.runs)
            .iter()
            .map(|run| if run["errorCode"].is_null() { &run["status"] } else { &run["errorCode"] });
        format!("runs {:?}, {} activity rows, {} answers to agents", tally(ends), self.last_seq(), self.ledger.len())
    }

    /// The log is in the order of the commits, so it shows which run was live at each write. A cost is no such write:
    /// money that is gone is booked even if its run ended while the report was on its way.
    pub fn no_issue_had_two_runs_with_write_rights(&self) {
        let mut live: HashMap<&str, &Value> = HashMap::new();
        for row in &self.log {
            let Some(issue) = row["issueId"].as_str() else { continue };
            let is = |action: Action| row["action"] == json!(action);
            if is(Action::HeartbeatStarted) {
                assert_eq!(live.insert(issue, &row["entityId"]), None, "a second run started: {row}");
            } else if is(Action::HeartbeatFinished) || is(Action::HeartbeatCancelled) {
                live.retain(|_, live| **live != row["entityId"]);
            } else if row["actorType"] == "agent" && !is(Action::CostReported) {
                assert_eq!(live.get(issue), Some(&&row["runId"]), "this is not by the issue's live run: {row}");
            }
        }
        assert_eq!(live, HashMap::new());
        let refusals = self.ledger.iter().filter(|line| line.starts_with("got-") && !line.starts_with("got-401"));
        assert_eq!(refusals.collect::<Vec<_>>(), [] as [&String; 0]);
    }

    pub fn no_acknowledged_write_is_lost(&self, acknowledged: &Acknowledged) {
        let issues = tally(items(&self.issues).iter().map(|issue| &issue["id"]));
        assert_eq!(issues, acknowledged.issues.iter().map(|id| (id.as_str(), 1)).collect());
        let ids = tally(self.comments.iter().map(|comment| &comment["id"]));
        assert!(acknowledged.comments.iter().all(|id| ids.contains_key(id.as_str())));
        let (by_agents, by_board): (Vec<_>, Vec<_>) =
            self.comments.iter().partition(|comment| text(&comment["body"]).starts_with("comment-"));
        assert_eq!(by_board.len(), acknowledged.comments.len(), "{by_board:?}");
        let bodies = tally(by_agents.iter().map(|comment| &comment["body"]));
        assert!(bodies.values().all(|count| *count == 1), "a comment was stored twice");
        for line in self.ledger.iter().filter(|line| line.starts_with("comment-")) {
            assert!(bodies.contains_key(line.as_str()), "{line} is lost");
        }
    }

    /// Each assignment got its issue done, and each mention reached a run that did its work.
    pub fn no_wake_is_lost(&self, acknowledged: &Acknowledged) {
        let statuses = tally(items(&self.issues).iter().map(|issue| &issue["status"]));
        assert_eq!(statuses, [("done", acknowledged.issues.len())].into());
        let worked: HashSet<_> = self.noted("comment-last").collect();
        let runs = items(&self.runs).iter().filter(|run| worked.contains(text(&run["id"])));
        let answered = tally(runs.flat_map(|run| items(&run["causes"])).map(|cause| &cause["commentId"]));
        for comment in &acknowledged.comments {
            assert!(answered.contains_key(comment.as_str()), "no run got the comment {comment}");
        }
    }

    pub async fn costs_add_up(&self, acme: &Company) {
        let events = self.log.iter().filter(|row| row["entityType"] == "cost_event");
        let booked = tally(events.map(|row| &row["runId"]));
        assert!(booked.values().all(|count| *count == 1), "a cost was booked twice");
        assert!(self.noted("cost").all(|run| booked.contains_key(run)), "an acknowledged cost is lost");
        let sum =
            |list: &Value, pointer| items(list).iter().filter_map(|item| item.pointer(pointer)?.as_i64()).sum::<i64>();
        let totals = [
            number(&acme.read("costs/summary").await["spendCents"]),
            number(&acme.get(acme).await["spentMonthlyCents"]),
            sum(&acme.read("costs/by-agent").await, "/costCents"),
            sum(&self.runs, "/usageJson/costMicros") / 10_000,
        ];
        assert_eq!(totals, [booked.len() as i64; 4]);
    }

    pub async fn each_slot_fired_once(&self, site: &Site) {
        let acme = &site.acme;
        let issues = acme.get_all(format!("{acme}/issues?sortField=id")).await;
        for (routine, first) in &site.routines {
            let firings = acme.get_all(format!("{routine}/runs")).await;
            let mut slots: Vec<Timestamp> = serde_json::from_value(each(&firings, "scheduledFor")).unwrap();
            slots.sort();
            let minutes = (0..slots.len() as u32).map(|minute| *first + minute * MINUTE);
            assert!(slots.len() >= 3 && slots.iter().copied().eq(minutes), "{firings}");
            let linked = tally(items(&firings).iter().map(|firing| &firing["linkedIssueId"]));
            let made = matching(&issues, json!({ "title": routine["title"] }));
            assert!(linked.len() >= 3 && linked == tally(items(&made).iter().map(|issue| &issue["id"])), "{firings}");
        }
    }

    pub async fn all_output_is_in_the_bucket(&self, site: &Site) {
        let succeeded = each(&matching(&self.runs, json!({ "status": "succeeded" })), "id");
        eventually("the output to reach the bucket", async || {
            let keys = site.bucket.keys().await;
            let stored: HashSet<_> =
                keys.iter().filter_map(|key| key.rsplit('/').next()?.strip_suffix(".log")).collect();
            items(&succeeded).iter().find(|run| !stored.contains(text(run))).cloned().map_or(Ok(()), Err)
        })
        .await;
        for run in items(&succeeded).iter().map(text) {
            let log = site.acme.get(format!("/heartbeat-runs/{run}/log")).await;
            let counts = ["Began", "Ended"].map(|word| text(&log["content"]).matches(&format!("{word} {run}")).count());
            assert_eq!(counts, [1, 1], "{log}");
        }
    }

    /// The runs that the server told that it had stored this.
    fn noted<'a>(&'a self, what: &'a str) -> impl Iterator<Item = &'a str> {
        self.ledger.iter().filter_map(move |line| line.strip_prefix(what)?.strip_prefix(' '))
    }
}
