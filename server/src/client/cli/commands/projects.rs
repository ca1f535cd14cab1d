use holdco_entities::ProjectStatus;

use super::{issues::reviewers, prelude::*};

const ROW: Columns =
    &["name", "status", "lead=leadAgentId", "done=progress.done", "of=progress.total", "due=targetDate"];
const WHOLE: Columns = &[
    "name",
    "status",
    "paused for=pauseReason",
    "lead=leadAgentId",
    "goals=goals.title",
    "workers=workerAgentIds",
    "issues=progress.total",
    "done=progress.done",
    "due=targetDate",
    "id",
    "description",
];
const MILESTONES: Columns = &["id", "name", "done=progress.done", "of=progress.total", "due=targetDate"];

pub fn commands() -> Vec<Command> {
    let projects = [
        list("list", "List the projects", "/companies/{companyId}/projects").shows(ROW),
        get("get", "Show a project", "/projects/{projectId}").on(&PROJECT).shows(WHOLE),
        post("create", "Create a project", "/companies/{companyId}/projects")
            .args([positional("name", "Its name")])
            .args(fields())
            .args(reviewers())
            .shows(WHOLE),
        patch("update", "Change a project", "/projects/{projectId}")
            .on(&PROJECT)
            .args([option("name", "A new name")])
            .args(fields())
            .args(reviewers())
            .shows(WHOLE),
        get(
            "ready",
            "List the issues that its workers can pull, the next one first",
            "/projects/{projectId}/ready-queue",
        )
        .on(&PROJECT)
        .shows(&["issue=identifier", "priority", "title", "waits=waitingFor.message"]),
        delete("delete", "Delete a project", "/projects/{projectId}").on(&PROJECT).asks_first(),
    ];
    let milestones = [
        list("list", "List a project's milestones", "/projects/{projectId}/milestones").on(&PROJECT).shows(MILESTONES),
        post("create", "Add a milestone to a project", "/projects/{projectId}/milestones")
            .on(&PROJECT)
            .args([positional("name", "Its name"), description(), due()])
            .shows(MILESTONES),
        patch("update", "Change a milestone", "/milestones/{milestoneId}")
            .on(&MILESTONE)
            .args([option("name", "A new name"), description(), due()])
            .shows(MILESTONES),
        delete("delete", "Delete a milestone", "/milestones/{milestoneId}").on(&MILESTONE).asks_first(),
    ];
    vec![
        group("project", "Projects, which group issues", projects),
        group("milestone", "A project's stages", milestones),
    ]
}

fn fields() -> Vec<Arg> {
    vec![
        description(),
        due(),
        option("status", "Its status").one_of::<ProjectStatus>(),
        option("lead", "The agent that leads it").field("leadAgentId").names(&AGENT).or_none(),
        option("worker", "All the agents that pull its ready issues")
            .field("workerAgentIds")
            .names(&AGENT)
            .many()
            .or_none(),
        option("goal", "All the goals that it serves").field("goalIds").names(&GOAL).many().or_none(),
        option("env", "Variables for its runs, merged into those that it has").json(),
    ]
}

fn description() -> Arg {
    option("description", "What it is about").long_text()
}

fn due() -> Arg {
    option("due", "Its target date, like 2030-01-31").field("targetDate").or_none()
}
