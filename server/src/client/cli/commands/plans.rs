use super::prelude::*;
use crate::client::cli::{
    follow::follow,
    input,
    view::{cell, one_line, rows},
};

const REQUEST: Columns = &["issue=identifier", "planner=assigneeAgentId", "title"];
const CREATED: Columns = &["issue=identifier", "status", "assignee=assigneeAgentId", "title"];
/// What an issue waits for while its planner is on its way to a plan.
const UNDER_WAY: [&str; 2] = ["starting", "running"];
/// What it waits for when no plan will come until a person acts.
const STUCK: [&str; 5] = ["hold", "nothing", "assignee", "review", "sub_issues"];

pub fn commands() -> Vec<Command> {
    let plan =
        post("plan", "Have a planner turn a sentence into issues, and approve them", "/companies/{companyId}/plans")
            .args([
                positional("goal", "What you want").long_text(),
                option("project", "The project, if there are several").field("projectId").names(&PROJECT),
                option("planner", "Who plans [default: the project's lead]").field("plannerAgentId").names(&AGENT),
                option("worker", "All the agents that pull the project's issues")
                    .field("workerAgentIds")
                    .names(&AGENT)
                    .many(),
                switch("yes", "Approve the plan unseen").field("autoApprove"),
                switch("no-wait", "Do not wait for the plan").local(),
            ]);
    vec![plan.shows(REQUEST).run(plan_and_decide)]
}

async fn plan_and_decide(call: Call) -> Result<()> {
    let request = call.send(call.request().await?).await?;
    if call.has("no-wait") {
        return call.show(&request).await;
    }
    let (api, names) = (call.api()?, call.agent_names(&request).await);
    let name = |id: &Value| one_line(names.get(&plain(id)).unwrap_or(&plain(id)));
    let workers: Vec<_> = rows(&request["workerAgentIds"]).iter().map(name).collect();
    let (planner, issue) = (name(&request["assigneeAgentId"]), plain(&request["identifier"]));
    terminal::note(&format!("{planner} is planning, on {issue}. The workers are {}.", workers.join(", ")));
    let path = format!("/issues/{}", plain(&request["id"]));
    loop {
        let plan = next_plan(&call, &path).await?;
        let id = plain(&plan["id"]);
        if !call.common.json && !call.common.quiet {
            terminal::print(&outline(&plan["payload"]))?;
        }
        if plan["status"] == "approved" {
            break;
        }
        if call.has("yes") {
            terminal::note("--yes covers only a plan of issues that the planner could have created itself.");
        }
        let question = "Approve it? [y]es, [n]o, [l]ater, or say what to change: ";
        let answer = input::answer(question)?.unwrap_or_default();
        let (verdict, body) = match answer.to_lowercase().as_str() {
            "y" | "yes" => ("approve", json!({})),
            "n" | "no" => ("reject", json!({})),
            "" | "l" | "later" => {
                terminal::note(&format!("The plan waits for the board: holdco approval approve {id}"));
                return call.show_as(View::Fields(&["approval=id"]), &plan).await;
            }
            _ => ("request-revision", json!({ "decisionNote": answer })),
        };
        api.post(&format!("/approvals/{id}/{verdict}"), body).await?;
        match verdict {
            "approve" => break,
            "reject" => return Err(Kind::Failed.because("The plan is rejected, and no issue was created.")),
            _ => terminal::note(&format!("{planner} is revising the plan.")),
        }
    }
    let below =
        format!("/companies/{{companyId}}/issues?descendantOf={}&sortField=id&sortDir=asc", plain(&request["id"]));
    call.show_as(View::Fields(CREATED), &call.get(&below).await?).await
}

/// Waits for a plan that is pending or approved, and says meanwhile what holds it up.
async fn next_plan(call: &Call, path: &str) -> Result<Value> {
    let (api, mut plan, mut told) = (call.api()?, Value::Null, Value::Null);
    follow(call.session()?, async || {
        // Read first, so that a plan which came meanwhile is seen along with its effects.
        let issue = api.get(path).await?;
        let approvals = api.get(&format!("{path}/approvals")).await?;
        let latest = rows(&approvals).iter().find(|approval| approval["type"] == "approve_ceo_strategy");
        if let Some(ready) = latest.filter(|latest| latest["status"] == "pending" || latest["status"] == "approved") {
            plan = ready.clone();
            return Ok(true);
        }
        let (waiting, name) = (&issue["waitingFor"], plain(&issue["identifier"]));
        let (kind, message) = (plain(&waiting["kind"]), plain(&waiting["message"]));
        if waiting.is_null() || STUCK.contains(&kind.as_str()) {
            let state = format!("{name} is {} and has no plan. {message}", plain(&issue["status"]));
            return Err(Kind::Failed.because(format!("{} See `holdco comment list {name}`.", state.trim_end())));
        }
        if !UNDER_WAY.contains(&kind.as_str()) && *waiting != told {
            terminal::note(&format!("{name}: {message}"));
            told = waiting.clone();
        }
        Ok(false)
    })
    .await?;
    Ok(plan)
}

/// All that approving would create. What an agent wrote is indented, so that it cannot pass for another entry.
pub(super) fn outline(payload: &Value) -> String {
    let indented = |text: &Value| plain(text).lines().map(|line| format!("     {line}\n")).collect::<String>();
    let entries = |name: &str| payload[name].as_array().cloned().unwrap_or_default();
    let details = |entry: &Value, told: &[&str]| {
        let fields = entry.as_object().into_iter().flatten().filter(|(field, _)| !told.contains(&field.as_str()));
        let told = |(field, _): (&String, &Value)| {
            format!("     {}\n", one_line(&format!("{field}: {}", cell(entry, field, &Default::default()))))
        };
        fields.map(told).collect::<String>()
    };
    let lists = ["agents", "issues"].into_iter().filter(|name| payload[*name].is_array());
    let more = details(payload, &lists.chain(["title", "plan"]).collect::<Vec<_>>());
    let mut text = format!("{}\n{more}{}\n", one_line(&plain(&payload["title"])), indented(&payload["plan"]));
    for hire in entries("agents") {
        text += &format!("Hire {}\n{}\n", one_line(&plain(&hire["name"])), details(&hire, &["name"]));
    }
    for (at, issue) in entries("issues").iter().enumerate() {
        let (title, more) = (one_line(&plain(&issue["title"])), details(issue, &["title", "description"]));
        text += &format!("{:>3}. {title}\n{more}{}\n", at + 1, indented(&issue["description"]));
    }
    text
}
