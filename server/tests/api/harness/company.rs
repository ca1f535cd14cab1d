//! A company as its board sees it, and the records that tests make in it.

use std::{
    fmt::{self, Display, Formatter},
    ops::Deref,
    sync::Arc,
    time::Duration,
};

use serde_json::{Value, json};

use super::{Client, World, items, text};

/// A record as it was when it was made. It displays as its path, such as `/issues/<id>`.
#[derive(Clone, Debug)]
pub struct Record {
    pub id: String,
    path: String,
    json: Value,
}

impl Record {
    pub fn new(collection: &str, json: Value) -> Self {
        let id = text(&json["id"]).to_owned();
        Self { path: format!("/{collection}/{id}"), id, json }
    }
}

impl Deref for Record {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.json
    }
}

impl Display for Record {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str(&self.path)
    }
}

/// Calls the API as the board, and displays as `/companies/<id>`.
#[derive(Clone)]
pub struct Company {
    pub id: String,
    pub world: Arc<World>,
}

impl Deref for Company {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.world.board
    }
}

impl Display for Company {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "/companies/{}", self.id)
    }
}

impl World {
    pub async fn company(self: &Arc<Self>, name: &str) -> Company {
        let company = self.board.post("/companies", json!({ "name": name })).await;
        Company { id: text(&company["id"]).to_owned(), world: self.clone() }
    }
}

/// `base` with the keys of `more`, at every depth.
pub fn merged(mut base: Value, more: Value) -> Value {
    match (&mut base, more) {
        (Value::Object(fields), Value::Object(more)) => {
            for (key, value) in more {
                let old = fields.remove(&key).unwrap_or_default();
                fields.insert(key, merged(old, value));
            }
            base
        }
        (_, more) => more,
    }
}

impl Company {
    /// Makes one of the company's `goals`, `projects`, `agents`, `issues`, `approvals`, `secrets` or `labels`.
    pub async fn create(&self, collection: &str, fields: Value) -> Record {
        self.create_as(self, collection, fields).await
    }

    pub async fn create_as(&self, caller: &Client, collection: &str, fields: Value) -> Record {
        Record::new(collection, caller.try_post(format!("{self}/{collection}"), fields).await.expect(201))
    }

    /// Reads a path under the company's.
    pub async fn read(&self, path: &str) -> Value {
        self.get(format!("{self}/{path}")).await
    }

    /// An agent that is never woken, for tests that act for it with [`Company::key`].
    pub async fn agent(&self, name: &str) -> Record {
        self.script(name, "exit 1", json!({ "runtimeConfig": { "heartbeat": { "wakeOnDemand": false } } })).await
    }

    /// An agent that is a shell script.
    pub async fn script(&self, name: &str, script: &str, more: Value) -> Record {
        let config = json!({ "command": "sh", "args": ["-c", script], "graceSec": 1 });
        self.create("agents", merged(json!({ "name": name, "adapterConfig": config }), more)).await
    }

    /// A caller with a new key of the agent's.
    pub async fn key(&self, agent: &Record) -> Client {
        self.with_token(text(&self.post(format!("{agent}/keys"), json!({ "name": "Test" })).await["token"]))
    }

    pub async fn issue(&self, fields: Value) -> Record {
        self.create("issues", merged(json!({ "title": "Work" }), fields)).await
    }

    pub async fn assign(&self, agent: &Record) -> Record {
        self.issue(json!({ "assigneeAgentId": agent.id })).await
    }

    /// Has `caller` request an approval.
    pub async fn ask(&self, caller: &Client, kind: &str, payload: Value) -> Record {
        self.create_as(caller, "approvals", json!({ "type": kind, "payload": payload })).await
    }

    /// "Run now". Returns the run.
    pub async fn wake(&self, agent: &Record) -> Record {
        Record::new("heartbeat-runs", self.act(agent, "wakeup").await)
    }

    /// Books a cost for the agent.
    pub async fn spend(&self, agent: &Record, cents: i64, more: Value) -> Value {
        self.post(format!("{self}/cost-events"), merged(self.cost(agent, cents), more)).await
    }

    pub fn cost(&self, agent: &Record, cents: i64) -> Value {
        let now = self.world.clock.now();
        json!({ "agentId": agent.id, "provider": "test", "model": "test", "costCents": cents, "occurredAt": now })
    }

    /// The agent's runs and wakes, oldest first.
    pub async fn runs(&self, agent: &Record) -> Value {
        let newest_first = self.get_all(format!("{self}/heartbeat-runs?agentId={}", agent.id)).await;
        items(&newest_first).iter().rev().cloned().collect()
    }

    pub async fn latest_run(&self, agent: &Record) -> Record {
        Record::new(
            "heartbeat-runs",
            self.read(&format!("heartbeat-runs?agentId={}&limit=1", agent.id)).await[0].take(),
        )
    }

    /// Waits until the agent's runs, oldest first, have these statuses.
    pub async fn until_runs(&self, agent: &Record, statuses: &[&str]) -> Value {
        let expected = statuses.iter().rev().map(|status| json!({ "status": status })).collect();
        self.until(format!("{self}/heartbeat-runs?agentId={}", agent.id), expected).await;
        self.runs(agent).await
    }

    /// The whole activity log, newest first.
    pub async fn activity(&self) -> Value {
        self.get_all(format!("{self}/activity")).await
    }

    /// Returns once every wake that can start has started, which lets a test show that one did not.
    /// It runs an agent of its own, so the company and the server must have room for a run.
    pub async fn barrier(&self) {
        self.world.advance(Duration::ZERO).await;
        let agent = self.script("Barrier", "exit 0", json!({})).await;
        self.until(self.wake(&agent).await, json!({ "status": "succeeded" })).await;
        self.delete(agent).await;
    }
}
