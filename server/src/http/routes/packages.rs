use std::sync::Arc;

use actix_multipart::Multipart;
use actix_web::{HttpMessage, HttpRequest, HttpResponse, web::Payload};
use bytes::Bytes;
use futures_util::TryStreamExt;
use sha2::{Digest, Sha256};

use super::{prelude::*, skills::Archive};
use crate::{
    domain::packages::{
        exporting::{self, Export, ExportFidelity, ExportRequest, ExportedPackage},
        importing::{Import, ImportPreview, ImportRequest, ImportResult, ImportTarget},
        starters::{self, Starter},
        starting::{self, Started},
    },
    file_tree::MOST_ARCHIVE_BYTES,
    http::{body, call::Call, reply::download},
};

const MOST_JSON_BYTES: usize = 64 << 20;

routes! { "Packages":
    /// List the starter companies that ship with Holdco
    GET "/starters" Board => list_starters;
    /// Show all that importing a package would do or refuse
    ///
    /// It takes the same request as the import, and answers 200 even with `errors`.
    POST "/companies/import/preview" Board => preview_import;
    /// Import a package, whole or not at all
    ///
    /// Its agents and routines arrive paused. Only the server's owner may import into a new company.
    /// An archive is the form field `package`, with the request as JSON in `meta`, or the whole body, with `?meta=`.
    POST "/companies/import" Board => import_package;
    /// Preview an import into this company
    POST "/companies/{companyId}/imports/preview" Board => preview_import_into_company;
    /// Import a package into this company
    POST "/companies/{companyId}/imports/apply" Board => import_into_company;
    /// Start the agents and routines that imports have left paused
    POST "/companies/{companyId}/imports/start" Board => start_imported;
    /// Export a company as a package, without its credentials
    POST "/companies/{companyId}/exports" Board => export_package;
    /// Export a company as a package, by Paperclip's older path
    POST "/companies/{companyId}/export" Board => export_package_by_older_path;
    /// Show the package that an export would give, without putting it on record
    POST "/companies/{companyId}/exports/preview" Board => preview_export;
    /// Export a company as a package in a zip
    POST "/companies/{companyId}/exports/archive" Board => export_archive;
    /// List what an export of everything would leave out
    GET "/companies/{companyId}/export/fidelity" Board => get_export_fidelity;
}

#[apply(filter)]
struct ArchiveMeta {
    /// For a body that is an archive: the request, as JSON.
    meta: Option<String>,
}

/// A request to import, from a caller who may do that.
struct Submission {
    creator: Creator,
    request: ImportRequest,
    archive: Option<Bytes>,
}

impl Input for Submission {
    const IS_UPLOAD: bool = true;

    async fn take(call: &mut Call) -> Result<Self> {
        let in_path = match call.parameter(CompanyId::NAME).is_ok() {
            true => Some(InCompany::take(call).await?.0),
            false => None,
        };
        let archive = read_upload(call).await?;
        let mut creator = Creator::take(call).await?;
        if let Some((key, archive)) = creator.key.as_mut().zip(archive.as_ref()) {
            key.request_hash.extend(Sha256::digest(archive));
        }
        let Body(mut request) = Body::<ImportRequest>::take(call).await?;
        if let Some(company_id) = in_path {
            request.target.get_or_insert(ImportTarget::ExistingCompany { company_id });
            if request.existing_company() != in_path {
                return Err(Error::invalid("target", "must be the company in the path"));
            }
        }
        let is_owner = creator.caller.actor.user_id() == Some(creator.caller.app.owner);
        match request.existing_company() {
            Some(company) => {
                call.pass()?.require(company)?;
                call.db().get::<company::Model>(company, company).await?;
            }
            None if !is_owner => return Err(Error::forbidden("Only the owner of this server may create a company.")),
            None => {}
        }
        if !is_owner && request.source.as_ref().is_some_and(|source| source.is_on_the_server()) {
            return Err(Error::forbidden("Only the owner of this server may read its folders. Send an archive."));
        }
        Ok(Self { creator, request, archive })
    }

    fn describe(operation: &mut Operation) {
        Creator::describe(operation);
        Query::<ArchiveMeta>::describe(operation);
        Body::<ImportRequest>::describe(operation);
        let archive = json!({ "type": "string", "format": "binary" });
        let fields = json!({ "package": archive, "meta": { "type": "string" } });
        let content = &mut operation.fields["requestBody"]["content"];
        content["application/zip"] = json!({ "schema": archive });
        content["multipart/form-data"] =
            json!({ "schema": { "type": "object", "required": ["package"], "properties": fields } });
    }
}

/// Leaves the request's fields in `call.body`, and returns the archive that came with them.
async fn read_upload(call: &mut Call) -> Result<Option<Bytes>> {
    let Query(ArchiveMeta { meta }) = Query::take(call).await?;
    let content_type = call.request.content_type().to_ascii_lowercase();
    let mut payload = || call.take_payload();
    let (archive, meta) = match content_type.as_str() {
        "application/json" => {
            let payload = payload()?;
            call.body = body::read_up_to(MOST_JSON_BYTES, &call.request, payload).await?;
            return Ok(None);
        }
        "multipart/form-data" => {
            let payload = payload()?;
            read_form(&call.request, payload).await?
        }
        _ => (Some(Archive::take(call).await?.0).filter(|bytes| !bytes.is_empty()), meta.map(Bytes::from)),
    };
    if let Some(meta) = meta {
        call.body = body::parse(&meta).map_err(|error| error.in_field("meta"))?;
    }
    Ok(archive)
}

/// The fields `package` and `meta`.
async fn read_form(request: &HttpRequest, payload: Payload) -> Result<(Option<Bytes>, Option<Bytes>)> {
    let unreadable = |error| Error::invalid("body", format!("is not a multipart form: {error}"));
    let (mut form, mut package, mut meta) = (Multipart::new(request.headers(), payload), None, None);
    while let Some(mut field) = form.try_next().await.map_err(unreadable)? {
        let slot = match field.name() {
            Some("package") if package.is_none() => &mut package,
            Some("meta") if meta.is_none() => &mut meta,
            name => return Err(unknown_field(name.unwrap_or_default())),
        };
        let bytes =
            field.bytes(MOST_ARCHIVE_BYTES).await.map_err(|_| Error::too_large("An archive", MOST_ARCHIVE_BYTES))?;
        *slot = Some(bytes.map_err(unreadable)?);
    }
    Ok((package, meta))
}

struct Zip {
    name: String,
    bytes: Vec<u8>,
}

impl Reply for Zip {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        Ok(download(self.name, "application/zip").body(self.bytes))
    }

    fn describe(operation: &mut Operation) {
        operation.reply(200, "application/zip", json!({ "type": "string", "format": "binary" }));
    }
}

async fn list_starters() -> Result<Vec<Starter>> {
    starters::list()
}

async fn preview_import(submission: Submission) -> Result<Json<ImportPreview>> {
    let import = Import::prepare(submission.request, submission.archive).await?;
    let rehearsal =
        submission.creator.caller.write(import.scope(), async |tx| Ok((import.rehearse(tx).await?, import)));
    let (result, import) = rehearsal.await?;
    Ok(Json(import.into_preview(result)))
}

async fn import_package(submission: Submission) -> Result<Created<ImportResult, 200>> {
    let import = Arc::new(Import::prepare(submission.request, submission.archive).await?);
    let (app, in_write) = (submission.creator.caller.app.clone(), import.clone());
    let imported = async {
        import.store_attachments(&app.store).await?;
        submission.creator.create(import.scope(), async |tx| in_write.apply(tx).await).await
    };
    let imported = imported.await;
    app.store.discard_files(import.attachment_ids()).await;
    imported
}

async fn preview_import_into_company(submission: Submission) -> Result<Json<ImportPreview>> {
    preview_import(submission).await
}

async fn import_into_company(submission: Submission) -> Result<Created<ImportResult, 200>> {
    import_package(submission).await
}

async fn start_imported(caller: Caller, InCompany(company): InCompany) -> Result<Json<Started>> {
    caller.write(company, async |tx| starting::start(tx).await).await.map(Json)
}

async fn export(caller: &Caller, company: CompanyId, request: &ExportRequest) -> Result<Export> {
    let export = Export::of(&caller.app.store, company, request).await?;
    let counts = json!(export.counts());
    caller.write(company, async |tx| exporting::put_on_record(tx, counts).await).await?;
    Ok(export)
}

async fn export_package(
    caller: Caller,
    InCompany(company): InCompany,
    Body(request): Body<ExportRequest>,
) -> Result<Json<ExportedPackage>> {
    Ok(Json(export(&caller, company, &request).await?.show()))
}

async fn export_package_by_older_path(
    caller: Caller,
    company: InCompany,
    request: Body<ExportRequest>,
) -> Result<Json<ExportedPackage>> {
    export_package(caller, company, request).await
}

async fn preview_export(
    caller: Caller,
    InCompany(company): InCompany,
    Body(request): Body<ExportRequest>,
) -> Result<Json<ExportedPackage>> {
    Ok(Json(Export::of(&caller.app.store, company, &request).await?.show()))
}

async fn export_archive(
    caller: Caller,
    InCompany(company): InCompany,
    Body(request): Body<ExportRequest>,
) -> Result<Zip> {
    let export = export(&caller, company, &request).await?;
    tokio::task::spawn_blocking(move || Ok(Zip { name: format!("{}.zip", export.root_path), bytes: export.zip()? }))
        .await?
}

async fn get_export_fidelity(caller: Caller, InCompany(company): InCompany) -> Result<Json<ExportFidelity>> {
    exporting::fidelity(&caller.app.store, company).await.map(Json)
}
