//! One run of a scripted agent. It keeps nothing between runs, and reads where the story stands from the API.

use std::{env, time::Duration};

use serde_json::{Value, json};

use super::story::{self, Step, Task};
use crate::client::{
    api::{Api, plain},
    failure::{Kind, Result},
};

/// Slow enough to watch.
const STEP_TIME: Duration = Duration::from_millis(900);

#[tokio::main(flavor = "current_thread")]
pub async fn run() -> Result<()> {
    let variable = |name| env::var(name).map_err(|_| Kind::Invalid.because(format!("{name} is not set.")));
    let api = Api::new(&variable("PAPERCLIP_API_URL")?, &variable("PAPERCLIP_API_KEY")?, None)?;
    println!("This agent follows a script, and calls no model.");
    let Ok(issue) = variable("PAPERCLIP_TASK_ID") else { return Ok(()) };
    let path = format!("/issues/{issue}");
    let turn = Turn { issue: api.get(&path).await?, api, path };

    let is_mine = turn.issue["checkoutRunId"] == variable("PAPERCLIP_RUN_ID")?;
    match story::TASKS.iter().find(|task| turn.issue["title"] == task.title) {
        _ if !is_mine => turn.comment("I follow a script, so I cannot answer that.").await,
        Some(task) => turn.work(task).await,
        None if turn.issue["title"] == story::MISSION => turn.lead().await,
        None => turn.conclude("backlog", "This issue is not in my script. Hire a real agent for it.").await,
    }
}

struct Turn {
    api: Api,
    issue: Value,
    /// The issue's.
    path: String,
}

impl Turn {
    async fn work(&self, task: &Task) -> Result<()> {
        self.spend(task.steps).await?;
        if let Some((key, body)) = task.document {
            self.write_document(key, body).await?;
        }
        self.conclude("done", task.report).await
    }

    async fn lead(&self) -> Result<()> {
        let approvals = self.api.all(&format!("{}/approvals", self.path)).await?;
        let Some(plan) = approvals.iter().find(|approval| approval["type"] == "approve_ceo_strategy") else {
            return self.propose().await;
        };
        match plan["status"].as_str() {
            Some("pending") => self.comment("The plan waits for the board's decision.").await,
            Some("revision_requested") => {
                self.api.post(&format!("/approvals/{}/resubmit", plain(&plan["id"])), json!({})).await?;
                self.comment("A real CEO would revise the plan now. My script has only this one, so here it is again.")
                    .await
            }
            Some("approved") => self.oversee().await,
            _ => self.conclude("cancelled", "The board turned the plan down, and my script has no other.").await,
        }
    }

    async fn propose(&self) -> Result<()> {
        self.spend(story::PLANNING).await?;
        self.write_document("plan", &story::plan_document()).await?;
        self.comment("The plan is in the `plan` document. Approving it hires the team and creates the issues.").await?;
        let request = json!({ "type": "approve_ceo_strategy", "payload": story::strategy() });
        self.api.post(&self.in_company("approvals"), request).await?;
        println!("Asked the board to approve the plan");
        Ok(())
    }

    async fn oversee(&self) -> Result<()> {
        let filter = format!("issues?parentId={}", plain(&self.issue["id"]));
        let children = self.api.all(&self.in_company(&filter)).await?;
        let count = |status| children.iter().filter(|child| child["status"] == status).count();
        let (done, total) = (count("done"), children.len());
        if done + count("cancelled") < total {
            return self
                .comment(&format!("The team is hired. I will report when its {total} issues have closed."))
                .await;
        }
        self.spend(story::REVIEWING).await?;
        for (records, field, status) in [("goals", "goalId", "achieved"), ("projects", "projectId", "completed")] {
            if let Some(id) = self.issue[field].as_str().filter(|_| done == total) {
                self.api.patch(&format!("/{records}/{id}"), json!({ "status": status })).await?;
            }
        }
        self.conclude("done", &format!("The team finished {done} of {total} issues. That is the end of the demo."))
            .await
    }

    /// The idempotency keys let a run that was stopped go on where it was, and pay for no step twice.
    async fn spend(&self, steps: &[Step]) -> Result<()> {
        for (doing, cents) in steps {
            let cost = json!({
                "idempotencyKey": format!("{} {doing}", self.path),
                "agentId": self.issue["assigneeAgentId"],
                "provider": "demo",
                "model": "scripted-demo",
                "costCents": cents,
                "inputTokens": cents * 1800,
                "outputTokens": cents * 300,
            });
            if self.api.post(&self.in_company("cost-events"), cost).await?["deduplicated"] != true {
                println!("{doing}");
                tokio::time::sleep(STEP_TIME).await;
            }
        }
        Ok(())
    }

    async fn write_document(&self, key: &str, body: &str) -> Result<()> {
        let documents = self.issue["documentSummaries"].as_array();
        if !documents.into_iter().flatten().any(|document| document["key"] == key) {
            self.api.put(&format!("{}/documents/{key}", self.path), json!({ "body": body })).await?;
            println!("Wrote the document `{key}`");
        }
        Ok(())
    }

    async fn comment(&self, body: &str) -> Result<()> {
        println!("{body}");
        self.api.post(&format!("{}/comments", self.path), json!({ "body": body })).await.map(drop)
    }

    async fn conclude(&self, status: &str, comment: &str) -> Result<()> {
        println!("{comment}");
        self.api.patch(&self.path, json!({ "status": status, "comment": comment })).await.map(drop)
    }

    fn in_company(&self, rest: &str) -> String {
        format!("/companies/{}/{rest}", plain(&self.issue["companyId"]))
    }
}
