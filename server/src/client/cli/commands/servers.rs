use super::prelude::*;

pub fn commands() -> Vec<Command> {
    let servers = [get("list", "List the live servers", "/servers").shows(&[
        "name",
        "status",
        "runs",
        "limit=maxRuns",
        "version",
        "started=startedAt",
    ])];
    vec![group("server", "The servers that share the database", servers)]
}
