use super::prelude::*;

const ROW: Columns = &["key", "revision=latestRevisionNumber", "id=latestRevisionId", "updated=updatedAt", "title"];
const REVISION: Columns =
    &["id", "revision=revisionNumber", "at=createdAt", "by=createdByAgentId", "why=changeSummary"];
const ONE: &str = "/issues/{issueId}/documents/{key}";

pub fn commands() -> Vec<Command> {
    let named = |command: Command| command.on(&ISSUE).args([positional("key", "The document's key, such as `plan`")]);
    let documents = [
        get("list", "List an issue's documents", "/issues/{issueId}/documents").on(&ISSUE).shows(ROW),
        named(get("get", "Print a document", ONE)).shows_text("body"),
        named(put("put", "Write a document, or a new revision of it", ONE))
            .args([
                positional("text", "Markdown").field("body").long_text(),
                option("title", "Its title"),
                option("summary", "What changed").field("changeSummary"),
                option("base", "Fail unless this is the id of the latest revision").field("baseRevisionId"),
            ])
            .shows(ROW)
            .run(write),
        named(list("history", "List a document's revisions", "/issues/{issueId}/documents/{key}/revisions"))
            .shows(REVISION),
        named(post(
            "restore",
            "Bring a revision back",
            "/issues/{issueId}/documents/{key}/revisions/{revisionId}/restore",
        ))
        .args([positional("revision", "The revision's id").field("revisionId")])
        .shows(ROW),
        named(delete("delete", "Delete a document with all its revisions", ONE)).asks_first(),
    ];
    vec![group("document", "An issue's documents, such as its plan", documents)]
}

/// With no `--base`, the text follows whatever revision is the latest, which stays in the history.
async fn write(call: Call) -> Result<()> {
    let mut request = call.request().await?;
    if !call.has("base") {
        match call.api()?.get(&request.path).await {
            Err(failure) if failure.kind == Kind::NotFound => {}
            latest => request.body["baseRevisionId"] = latest?["latestRevisionId"].take(),
        }
    }
    call.show(&call.send(request).await?).await
}
