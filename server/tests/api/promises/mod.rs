//! Random requests, run outcomes, jumps of the clock and restarts, with the promises checked after each.
//!
//! A failure prints its seed and steps. `HOLDCO_TEST_SEED` repeats that seed.

mod checks;
mod steps;

use std::collections::{BTreeMap, HashMap};

use crate::harness::*;

/// What the test has been told, kept apart from what the server holds.
struct Model {
    acme: Company,
    random: fastrand::Rng,
    agents: Vec<Puppet>,
    /// By id, in which order they began.
    live: BTreeMap<String, LiveRun>,
    seen: Seen,
    /// Each comment that must reach an agent, with that agent.
    messages: Vec<(Value, Value)>,
    /// An issue that the last step made ready, with its assignee.
    assignment: Option<(Value, Value)>,
    costs: Vec<Value>,
    /// The monthly limits in cents, by the id of the agent or company.
    limits: HashMap<String, i64>,
    /// It applies from the next row of the log that a person caused.
    new_limit: Option<(String, i64)>,
    /// By scope and month, as of the last row of the log that was read.
    spent: HashMap<(String, String), i64>,
    /// Each issue and agent, as the log last gave it.
    replayed: HashMap<String, Value>,
}

/// The company at one row of its log.
#[derive(Default)]
struct Seen {
    seq: i64,
    /// The rows since the look before, oldest first.
    news: Vec<Value>,
    issues: Value,
    agents: Value,
    runs: Value,
    attention: Value,
    approvals: Value,
}

impl Model {
    async fn new(acme: Company, seed: u64) -> Self {
        let mut agents = Vec::new();
        for name in ["Ann", "Bob", "Cy"] {
            let manager = agents.first().map(|manager: &Puppet| manager.id.clone());
            agents.push(acme.puppet_with(name, json!({ "reportsTo": manager })).await);
        }
        let mut model = Self {
            limits: [(acme.id.clone(), 10_000)].into(),
            acme,
            random: fastrand::Rng::with_seed(seed),
            agents,
            live: BTreeMap::new(),
            seen: Seen::default(),
            messages: Vec::new(),
            assignment: None,
            costs: Vec::new(),
            new_limit: None,
            spent: HashMap::new(),
            replayed: HashMap::new(),
        };
        model.acme.issue(json!({})).await;
        model.look().await;
        model
    }

    /// Waits until all that can start has started, and reads the company while its log stands still.
    async fn look(&mut self) {
        let acme = &self.acme;
        let head = async || number(&acme.read("activity?limit=1").await[0]["seq"]);
        let mut seen = eventually("every wake that can start to start", async || {
            let (seq, wakes) = (head().await, acme.read("live-runs").await);
            if items(&wakes).iter().any(|wake| wake["waitingFor"]["kind"] == "starting") {
                return Err(wakes);
            }
            let seen = Seen {
                seq,
                news: Vec::new(),
                issues: acme.read("issues?sortField=id").await,
                agents: acme.read("agents").await,
                runs: acme.get_all(format!("{acme}/heartbeat-runs?limit=500")).await,
                attention: acme.read("attention").await,
                approvals: acme.read("approvals?status=pending").await,
            };
            if head().await == seq { Ok(seen) } else { Err(json!("the log grows")) }
        })
        .await;
        let latest = acme.read(&format!("activity?limit={}", head().await - self.seen.seq + 50)).await;
        let is_new = |row: &&Value| (self.seen.seq + 1..=seen.seq).contains(&number(&row["seq"]));
        seen.news = items(&latest).iter().rev().filter(is_new).cloned().collect();
        assert_eq!(seen.news.len() as i64, seen.seq - self.seen.seq, "the log has a gap");

        let running = matching(&seen.runs, json!({ "status": "running" }));
        for run in items(&running) {
            let agent = self.agents.iter().find(|agent| run["agentId"] == agent.id).unwrap();
            while !self.live.contains_key(text(&run["id"])) {
                let started = agent.next_run().await;
                self.live.insert(started.id.clone(), started);
            }
        }
        self.live.retain(|id, _| items(&running).iter().any(|run| run["id"] == *id));
        self.seen = seen;
    }
}

fn drive(engine: Engine, seed: u64, steps: usize) {
    let seed = std::env::var("HOLDCO_TEST_SEED").map_or(seed, |seed| seed.parse().unwrap());
    println!("HOLDCO_TEST_SEED={seed} on {engine:?}");
    run_test(engine, async |acme| {
        let mut model = Model::new(acme, seed).await;
        for _ in 0..steps {
            model.check().await;
            model.step().await;
            model.look().await;
        }
        model.check().await;
        assert_has(&model.acme.read("audit/verification").await, json!({ "fault": null }));
        assert!(items(&model.seen.runs).len() > steps / 20 && !model.costs.is_empty(), "too little has happened");
    });
}

#[test]
fn the_promises_hold_on_sqlite() {
    drive(Engine::Sqlite, 1, 100);
}

#[test]
fn the_promises_hold_on_postgres() {
    drive(Engine::Postgres, 2, 60);
}

#[test]
#[ignore = "takes minutes"]
fn full_size_the_promises_hold_for_new_seeds() {
    for engine in [Engine::Sqlite, Engine::Postgres].repeat(6) {
        drive(engine, fastrand::u64(..), 250);
    }
}
