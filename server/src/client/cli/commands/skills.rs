use std::path::Path;

use reqwest::Method;

use super::prelude::*;
use crate::{
    client::{api::with_query, cli::input},
    file_tree::MOST_ARCHIVE_BYTES,
};

const ROW: Columns = &["name", "source=source.kind", "description"];
const WHOLE: Columns = &[
    "name",
    "description",
    "source=source.url|source.path|source.kind",
    "commit=source.commit",
    "edited",
    "hash=contentHash",
    "files=files.path",
];
const IMPORTED: Columns = &["name", "outcome", "description"];
const ONE: &str = "/companies/{companyId}/skills/{key}";

pub fn commands() -> Vec<Command> {
    let named = |command: Command| command.args([positional("skill", "The skill's name").field("key")]);
    let skills = [
        get("list", "List the company's skills", "/companies/{companyId}/skills").shows(ROW),
        get("of", "List the skills that an agent has", "/agents/{agentId}/skills").on(&AGENT).shows(ROW),
        named(get("get", "Show a skill and its source", ONE)).shows(WHOLE),
        named(get("read", "Print one of a skill's files", "/companies/{companyId}/skills/{key}/file"))
            .args([positional("path", "The file").or("SKILL.md")])
            .shows_text("content"),
        post("create", "Write a skill", "/companies/{companyId}/skills")
            .args([positional("text", "Its SKILL.md").long_text().local()])
            .shows(WHOLE)
            .run(create),
        post(
            "import",
            "Import the skills in a folder, an archive or a repository",
            "/companies/{companyId}/skill-imports",
        )
        .args([
            positional("source", "A git URL, a zip or tar.gz here, or a folder on the server's machine").local(),
            option("ref", "A branch, tag or commit"),
            option("path", "Only the skills in this folder of the source"),
            switch("replace", "Overwrite skills of the same names"),
        ])
        .shows(IMPORTED)
        .run(import),
        named(post("refresh", "Read a skill again from its source", "/companies/{companyId}/skills/{key}/refresh"))
            .args([switch("discard-edits", "Lose what was changed here")])
            .shows(IMPORTED),
        named(put("attach", "Give an agent a skill", "/agents/{agentId}/skills/{key}"))
            .on(&AGENT)
            .shows(&["name", "skills"]),
        named(delete("detach", "Take a skill from an agent", "/agents/{agentId}/skills/{key}"))
            .on(&AGENT)
            .shows(&["name", "skills"]),
        named(delete("delete", "Delete a skill, and take it from every agent", ONE)).asks_first(),
    ];
    vec![group("skill", "The company's skills, and who has them", skills)]
}

async fn create(call: Call) -> Result<()> {
    let mut request = call.request().await?;
    request.body["files"] = json!({ "SKILL.md": call.value("text") });
    call.show(&call.send(request).await?).await
}

async fn import(call: Call) -> Result<()> {
    let (api, source, mut request) = (call.api()?, plain(call.value("source")), call.request().await?);
    let path = Path::new(&source);
    if source == input::STDIN || path.is_file() {
        let upload = api.request(Method::POST, &with_query(&format!("{}/archive", request.path), &request.body))?;
        let reply = api.send(upload.body(input::bytes(&source, MOST_ARCHIVE_BYTES as u64)?)).await?;
        return call.show(&api.json(reply).await?).await;
    }
    match source.contains(':') && !path.exists() {
        true => request.body["url"] = source.into(),
        false => request.body["folder"] = std::path::absolute(path)?.display().to_string().into(),
    }
    call.show(&call.send(request).await?).await
}
