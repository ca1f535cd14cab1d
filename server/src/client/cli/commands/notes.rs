use holdco_entities::NoteKind;

use super::prelude::*;

const NOTE: Lookup = Lookup::new("note", "noteId").at("/notes");
const ROW: Columns = &["id", "kind", "by=authorAgentId", "says=body"];
const WHOLE: Columns = &["id", "kind", "by=authorAgentId", "at=createdAt", "says=body"];

pub fn commands() -> Vec<Command> {
    let kind = || option("kind", "What it is").one_of::<NoteKind>();
    let notes = [
        list("list", "List a project's notes", "/projects/{projectId}/notes").on(&PROJECT).shows(ROW),
        get("for", "List the notes that a run on an issue is told", "/issues/{issueId}/notes").on(&ISSUE).shows(ROW),
        get("get", "Show a note", "/notes/{noteId}").on(&NOTE).shows(WHOLE),
        post("add", "Record a discovery or a trap", "/projects/{projectId}/notes")
            .on(&PROJECT)
            .args([
                positional("text", "What later work should know").field("body").long_text(),
                kind(),
                option("issue", "Where it was learnt").field("issueId").names(&ISSUE),
            ])
            .shows(WHOLE),
        patch("update", "Change a note", "/notes/{noteId}")
            .on(&NOTE)
            .args([option("text", "Its new text").field("body").long_text(), kind()])
            .shows(WHOLE),
        delete("delete", "Delete a note", "/notes/{noteId}").on(&NOTE).asks_first(),
    ];
    vec![group("note", "What a project's later runs should know", notes)]
}
