use std::{io::Write, path::Path};

use reqwest::{Method, multipart};

use super::prelude::*;
use crate::client::cli::input;

const MOST_BYTES: u64 = 100 << 20;
const ATTACHMENT: Lookup = Lookup::new("attachment", "attachmentId");
const ROW: Columns = &["id", "bytes=byteSize", "type=contentType", "name=originalFilename"];

pub fn commands() -> Vec<Command> {
    let attachments = [
        list("list", "List an issue's files", "/issues/{issueId}/attachments").on(&ISSUE).shows(ROW),
        post("add", "Attach a file to an issue", "/companies/{companyId}/issues/{issueId}/attachments")
            .on(&ISSUE)
            .args([positional("path", "The file").local(), option("type", "Its media type, like image/png").local()])
            .shows(ROW)
            .run(upload),
        get("get", "Save an attachment", "/attachments/{attachmentId}/content")
            .on(&ATTACHMENT)
            .args([positional("path", "A new file to write it to").local()])
            .run(download),
        delete("delete", "Delete an attachment", "/attachments/{attachmentId}").on(&ATTACHMENT).asks_first(),
    ];
    vec![group("attachment", "An issue's files", attachments)]
}

async fn upload(call: Call) -> Result<()> {
    let (api, path) = (call.api()?, plain(call.value("path")));
    let name = Path::new(&path).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let file = multipart::Part::bytes(input::bytes(&path, MOST_BYTES)?).file_name(name);
    let guess = mime_guess::from_path(&path).first_or_octet_stream();
    let file = file.mime_str(call.text("type").unwrap_or(guess.as_ref()));
    let file = file.map_err(|_| Kind::Invalid.because("The type must be like image/png."))?;
    let form = multipart::Form::new().part("file", file);
    let request = api.request(Method::POST, &call.request().await?.path)?.multipart(form);
    call.show(&api.json(api.send(request).await?).await?).await
}

/// The file appears whole or not at all, and never in the place of another.
async fn download(call: Call) -> Result<()> {
    let (api, path) = (call.api()?, plain(call.value("path")));
    let unwritable = |error| Kind::Failed.because(format!("Cannot write {path}: {error}."));
    let mut response = api.respond(Method::GET, &call.request().await?.path, None).await?;
    let target = std::path::absolute(&path).map_err(unwritable)?;
    let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target)).map_err(unwritable)?;
    while let Some(chunk) = response.chunk().await.map_err(|error| api.unreachable(error))? {
        draft.write_all(&chunk).map_err(unwritable)?;
    }
    draft.persist_noclobber(&target).map_err(|error| unwritable(error.error))?;
    call.show(&json!({ "path": path })).await
}
