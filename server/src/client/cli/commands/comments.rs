use super::prelude::*;

const THREAD: Columns = &["id", "from=authorAgentId|authorType", "at=createdAt", "says=body"];

pub fn commands() -> Vec<Command> {
    let comments = [
        list("list", "Show an issue's latest comments", "/issues/{issueId}/comments").on(&ISSUE).shows_thread(THREAD),
        post("add", "Comment on an issue", "/issues/{issueId}/comments")
            .on(&ISSUE)
            .args([
                positional("text", "Markdown. @Name wakes that agent").field("body").long_text(),
                switch("reopen", "Move a closed issue back to todo"),
                switch("interrupt", "Stop the issue's live run, so that this is read at once"),
            ])
            .shows(&["comment=id"]),
    ];
    vec![group("comment", "Read and write comments", comments)]
}
