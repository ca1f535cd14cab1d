use holdco_entities::{MergePolicy, MergeStatus};
use reqwest::Method;

use super::prelude::*;

const MERGE: Lookup = Lookup::new("merge", "mergeId").at("/merges");
const WORKSPACES: &str = "/projects/{projectId}/workspaces";
const WORKSPACE: Columns = &[
    "name",
    "repository=repoUrl|cwd",
    "target=repoRef",
    "policy=mergePolicy",
    "refinery=refineryAgentId",
    "attempts=maxAttempts",
    "seconds=timeoutSec",
    "set-up=setupCommand",
    "check=checkCommand",
];
const ROW: Columns = &["id", "issue=issueIdentifier", "status", "attempt", "at=updatedAt", "problem"];
const WHOLE: Columns = &[
    "id",
    "issue=issueIdentifier",
    "status",
    "attempt",
    "by=agentId",
    "base=baseCommit",
    "result=resultCommit",
    "conflicts",
    "problem",
    "output=checkOutput",
];
const CHANGES: Columns = &["branch", "target", "landed=isLanded", "commits=commits.subject", "files=files.path"];
const FIGURES: Columns = &[
    "name=agentName|model",
    "landed",
    "attempts",
    "conflicts",
    "failed checks=failedChecks",
    "success=successPercent",
    "cost each=costPerLandedMicros",
];

pub fn commands() -> Vec<Command> {
    let in_project = || option("project", "Only this project's").field("projectId").names(&PROJECT);
    let workspace = [
        get("get", "Show a project's workspace", WORKSPACES).on(&PROJECT).shows(WORKSPACE).run(show),
        post("set", "Set a project's repository, commands and merge policy", WORKSPACES)
            .on(&PROJECT)
            .args([
                option("repo", "A git repository: a folder on the server, or a URL").field("repoUrl").or_none(),
                option("target", "The branch that work lands on").field("repoRef"),
                option("setup", "A shell script that prepares a tree").field("setupCommand").long_text().or_none(),
                option("check", "A shell script that work must pass").field("checkCommand").long_text().or_none(),
                option("timeout", "The seconds that each of those may take").field("timeoutSec").number(),
                option("policy", "What becomes of work that passes").field("mergePolicy").one_of::<MergePolicy>(),
                option("refinery", "The agent that resolves conflicts")
                    .field("refineryAgentId")
                    .names(&AGENT)
                    .or_none(),
                option("attempts", "Failed merges in a row before a hold").field("maxAttempts").number(),
            ])
            .shows(WORKSPACE)
            .run(set),
        get("delete", "Delete a project's workspace, and leave its trees", WORKSPACES)
            .on(&PROJECT)
            .asks_first()
            .run(remove),
    ];
    let merge = [
        list("queue", "List a project's merge queue", "/projects/{projectId}/merge-queue").on(&PROJECT).shows(ROW),
        list("list", "List merges, newest first", "/companies/{companyId}/merges")
            .args([
                in_project(),
                option("issue", "Only this issue's").field("issueId").names(&ISSUE),
                option("status", "Only those in this status").one_of::<MergeStatus>(),
            ])
            .shows(ROW),
        get("show", "Show a merge, with its check's output", "/merges/{mergeId}").on(&MERGE).shows(WHOLE),
        get("changes", "Show an issue's commits and files", "/issues/{issueId}/changes").on(&ISSUE).shows(CHANGES),
        get("diff", "Print an issue's diff", "/issues/{issueId}/diff").on(&ISSUE).shows_text("patch").run(diff),
        post("retry", "Try a postponed merge now", "/merges/{mergeId}/retry").on(&MERGE).shows(ROW),
        post("skip", "Close a merge's issue without landing its work", "/merges/{mergeId}/skip")
            .on(&MERGE)
            .asks_first()
            .shows(ROW),
        get("stats", "Show how often work lands, and its cost", "/companies/{companyId}/merge-stats")
            .args([in_project(), option("by", "What to group by").choices(&["agent", "model"]).or("agent").local()])
            .run(stats),
    ];
    vec![
        group("workspace", "A project's repository, set-up and check", workspace),
        group("merge", "The merge queue, and what an issue has changed", merge),
    ]
}

/// The project's workspace, with its path.
async fn find(call: &Call) -> Result<Option<(String, Value)>> {
    let path = call.request().await?.path;
    let found = call.api()?.get(&path).await?.get(0).cloned();
    Ok(found.map(|workspace| (format!("{path}/{}", plain(&workspace["id"])), workspace)))
}

async fn require(call: &Call) -> Result<(String, Value)> {
    let found = find(call).await?;
    found.ok_or_else(|| Kind::NotFound.because("The project has no workspace. `holdco workspace set` makes one."))
}

async fn show(call: Call) -> Result<()> {
    call.show(&require(&call).await?.1).await
}

async fn set(call: Call) -> Result<()> {
    let mut request = call.request().await?;
    if call.has("repo") {
        let folder =
            call.text("repo").filter(|repository| repository.starts_with(['/', '.']) || !repository.contains(':'));
        let folder = folder.map(std::path::absolute).transpose();
        request.body["cwd"] = json!(folder.map_err(|error| Kind::Invalid.because(format!("--repo: {error}.")))?);
        if request.body["cwd"].is_string() {
            request.body["repoUrl"] = Value::Null;
        }
    }
    let reply = match find(&call).await? {
        Some((path, _)) => call.api()?.call(Method::PATCH, &path, Some(request.body)).await?,
        None => call.send(request).await?,
    };
    call.show(&reply).await
}

async fn remove(call: Call) -> Result<()> {
    let (path, _) = require(&call).await?;
    call.show(&call.api()?.call(Method::DELETE, &path, None).await?).await
}

async fn diff(call: Call) -> Result<()> {
    let reply = call.send(call.request().await?).await?;
    if reply["isCut"] == true {
        terminal::note("The diff is longer than 2 MiB, and is cut there.");
    }
    call.show(&reply).await
}

async fn stats(call: Call) -> Result<()> {
    let mut reply = call.send(call.request().await?).await?;
    if call.common.json {
        return call.show(&reply).await;
    }
    let mut rows = reply[if call.text("by") == Some("model") { "byModel" } else { "byAgent" }].take();
    for row in rows.as_array_mut().into_iter().flatten() {
        row["successPercent"] = json!(row["successRate"].as_f64().map(|rate| rate * 100.0));
    }
    call.show_as(View::Fields(FIGURES), &rows).await
}
