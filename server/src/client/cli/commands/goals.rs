use holdco_entities::{GoalLevel, GoalStatus};

use super::prelude::*;

const ROW: Columns = &["id", "status", "level", "done=progress.done", "of=progress.total", "title"];
const WHOLE: Columns = &[
    "id",
    "title",
    "status",
    "level",
    "owner=ownerAgentId",
    "issues=progress.total",
    "done=progress.done",
    "cost=costMicros",
    "description",
];

pub fn commands() -> Vec<Command> {
    let goals = [
        list("list", "List the goals", "/companies/{companyId}/goals").shows(ROW),
        get("get", "Show a goal", "/goals/{goalId}").on(&GOAL).shows(WHOLE),
        post("create", "Set a goal", "/companies/{companyId}/goals")
            .args([positional("title", "What is to be reached")])
            .args(fields())
            .shows(WHOLE),
        patch("update", "Change a goal", "/goals/{goalId}")
            .on(&GOAL)
            .args([option("title", "A new title")])
            .args(fields())
            .shows(WHOLE),
        delete("delete", "Delete a goal", "/goals/{goalId}").on(&GOAL).asks_first(),
    ];
    vec![group("goal", "What the company works towards", goals)]
}

fn fields() -> Vec<Arg> {
    vec![
        option("description", "What it means").long_text(),
        option("status", "Its status").one_of::<GoalStatus>(),
        option("level", "Whose goal it is").one_of::<GoalLevel>(),
        option("parent", "The goal that it serves").field("parentId").names(&GOAL).or_none(),
        option("owner", "The agent that answers for it").field("ownerAgentId").names(&AGENT).or_none(),
    ]
}
