use std::path::Path;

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
            .run(Call::download),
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
