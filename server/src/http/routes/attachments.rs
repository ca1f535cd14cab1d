use actix_multipart::Multipart;
use actix_web::{
    HttpRequest, HttpResponse,
    body::SizedStream,
    http::header::{self, Charset, ContentDisposition, DispositionParam, DispositionType, ExtendedValue},
};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream::BoxStream};

use super::prelude::*;
use crate::{
    domain::issues::attachments::{self, Attachment, MOST_BYTES, Upload},
    http::call::Call,
};

/// A browser may show these in place. None of them can run a script.
const SHOWN_TYPES: [&str; 6] = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif", "text/plain"];

routes! { "Attachments":
    /// Attach a file of up to 100 MiB to an issue
    POST "/companies/{companyId}/issues/{issueId}/attachments" Member => add_attachment;
    /// List an issue's attachments
    GET "/issues/{issueId}/attachments" Member => list_attachments;
    /// Get an attachment's bytes
    GET "/attachments/{attachmentId}/content" Member => get_attachment_content;
    /// Delete an attachment; an agent may delete only its own
    DELETE "/attachments/{attachmentId}" Member => delete_attachment;
}

#[apply(filter)]
struct ContentOptions {
    /// With any value, a browser saves the file.
    download: Option<String>,
}

struct Form(Multipart);

impl Input for Form {
    const IS_UPLOAD: bool = true;

    async fn take(call: &mut Call) -> Result<Self> {
        let payload = call.take_payload()?;
        Ok(Self(Multipart::new(call.request.headers(), payload)))
    }

    fn describe(operation: &mut Operation) {
        let schema = json!({ "type": "object", "required": ["file"], "properties": { "file": { "type": "string", "format": "binary" } } });
        operation.fields["requestBody"] =
            json!({ "required": true, "content": { "multipart/form-data": { "schema": schema } } });
    }
}

struct Content {
    attachment: attachment::Model,
    bytes: BoxStream<'static, Result<Bytes>>,
    download: bool,
}

impl Reply for Content {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        let attachment::Model { content_type, original_filename: name, byte_size, .. } = self.attachment;
        let is_shown = !self.download && SHOWN_TYPES.contains(&content_type.as_str());
        let plain_name = name
            .chars()
            .map(|character| if character.is_ascii_graphic() || character == ' ' { character } else { '_' });
        let disposition = ContentDisposition {
            disposition: if is_shown { DispositionType::Inline } else { DispositionType::Attachment },
            parameters: vec![
                DispositionParam::Filename(plain_name.collect()),
                DispositionParam::FilenameExt(ExtendedValue {
                    charset: Charset::Ext("UTF-8".into()),
                    language_tag: None,
                    value: name.into(),
                }),
            ],
        };
        // A script of this origin's own could otherwise be loaded from here, past the dashboard's content policy.
        let is_script = content_type.contains("script") || content_type == "text/css";
        Ok(HttpResponse::Ok()
            .content_type(if is_script { "text/plain" } else { &content_type })
            .insert_header(disposition)
            .insert_header((header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"))
            .body(SizedStream::new(byte_size as u64, self.bytes)))
    }

    fn describe(operation: &mut Operation) {
        operation.reply(200, "*/*", json!({ "type": "string", "format": "binary" }));
    }
}

async fn add_attachment(
    creator: Creator,
    InCompany(company): InCompany,
    Found(issue): Found<issue::Model>,
    Form(mut form): Form,
) -> Result<Created<Attachment>> {
    if issue.company_id != company {
        return Err(Error::not_found("issue", issue.id));
    }
    let unreadable = |error| Error::invalid("file", format!("must be a part of a multipart/form-data body: {error}"));
    let part = form.try_next().await.map_err(unreadable)?.filter(|part| part.name() == Some("file"));
    let part = part.ok_or_else(|| Error::invalid("file", "must be the form's first field"))?;
    let given_name = part.content_disposition().and_then(ContentDisposition::get_filename).unwrap_or_default();
    let filename: String = given_name
        .rsplit(['/', '\\'])
        .take(1)
        .flat_map(str::chars)
        .filter(|character| !character.is_control())
        .take(255)
        .collect();
    let content_type = part.content_type().map_or("application/octet-stream", |kind| kind.essence_str()).to_owned();
    let mut received = 0;
    let content = part.map(move |chunk| {
        let chunk = chunk.map_err(unreadable)?;
        received += chunk.len();
        if received > MOST_BYTES { Err(Error::too_large("An attachment", MOST_BYTES)) } else { Ok(chunk) }
    });

    let (app, id) = (creator.caller.app.clone(), AttachmentId::generate());
    let (byte_size, sha256) = app.store.put_file(company, id, content).await?;
    let mut creator = creator;
    creator.key.iter_mut().for_each(|key| key.request_hash = sha256.clone().into_bytes());
    let upload = Upload {
        id,
        filename: if filename.is_empty() { "file".into() } else { filename },
        content_type,
        byte_size,
        sha256,
    };
    let created = creator.create(company, async move |tx| {
        tx.claim_file(id).await?;
        attachments::add(tx, issue.id, upload).await.map(attachments::show)
    });
    let created = created.await;
    app.store.discard_files(vec![id]).await;
    created
}

async fn list_attachments(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Query(paging): Query<Paging>,
) -> Result<Page<Attachment>> {
    Ok(paging.oldest_first(caller.db(), attachments::of(&issue)).await?.map(attachments::show))
}

async fn get_attachment_content(
    caller: Caller,
    Found(attachment): Found<attachment::Model>,
    Query(options): Query<ContentOptions>,
) -> Result<Content> {
    let bytes = caller.app.store.files.get(attachment.company_id, attachment.id).await?;
    Ok(Content { attachment, bytes, download: options.download.is_some() })
}

async fn delete_attachment(caller: Caller, Found(attachment): Found<attachment::Model>) -> Result<Json<Done>> {
    let (company, id) = (attachment.company_id, attachment.id);
    caller.write(company, async move |tx| attachments::delete(tx, id).await).await?;
    caller.app.store.discard_files(vec![id]).await;
    Ok(DONE)
}
