use std::fs::File;

use actix_web::{HttpRequest, HttpResponse, web::Payload};
use tokio::{runtime::Handle, task::spawn_blocking};

use super::prelude::*;
use crate::http::binary;
use crate::{
    domain::snapshots::{self, SnapshotImport, Transfer},
    http::{call::Call, reply::download},
    store::backups::{self, Backup},
};

const MOST_BYTES: usize = 64 << 30;

routes! { "Snapshots and backups":
    /// Download a whole company as one archive, without its secrets
    POST "/companies/{companyId}/snapshots" Instance => export_snapshot;
    /// Make a new, paused company from a snapshot of up to 64 GiB
    POST "/snapshot-imports" Instance => import_snapshot;
    /// List the snapshots that are being packed or imported, on any server
    GET "/transfers" Instance => list_transfers;
    /// List the good backups, and say whether the latest one failed
    GET "/backups" Instance => get_backups;
    /// Back up the SQLite database and its files now
    POST "/backups" Instance => create_backup;
}

#[apply(view)]
struct Backups {
    /// With PostgreSQL, Holdco makes none.
    is_supported: bool,
    folder: String,
    /// With 0, none is made unasked.
    kept: usize,
    /// Newest first.
    backups: Vec<Backup>,
    /// Why the latest try since the server started failed, if it did.
    failure: Option<String>,
}

struct Archive {
    name: String,
    file: File,
}

impl Reply for Archive {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        Ok(download(self.name, "application/gzip").body(binary::stream(self.file)?))
    }

    fn describe(operation: &mut Operation) {
        operation.reply(200, "application/gzip", json!({ "type": "string", "format": "binary" }));
    }
}

struct Upload(Payload);

impl Input for Upload {
    const IS_UPLOAD: bool = true;

    async fn take(call: &mut Call) -> Result<Self> {
        if crate::http::body::declares_more_than(MOST_BYTES, &call.request) {
            return Err(Error::too_large("A snapshot", MOST_BYTES));
        }
        call.take_payload().map(Self)
    }

    fn describe(operation: &mut Operation) {
        let content = json!({ "application/gzip": { "schema": { "type": "string", "format": "binary" } } });
        operation.fields["requestBody"] = json!({ "required": true, "content": content });
    }
}

/// Runs work that blocks between its waits on a thread of its own. It goes on if the caller hangs up.
async fn apart<T: Send + 'static>(work: impl AsyncFnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    spawn_blocking(|| Handle::current().block_on(Box::pin(work()))).await?
}

async fn export_snapshot(caller: Caller, InCompany(id): InCompany) -> Result<Archive> {
    let note = async move |tx: &mut crate::store::Tx| {
        let company: company::Model = tx.load(id).await?;
        tx.record(Action::CompanySnapshotExported, &company, json!({}))?;
        Ok(format!("{}-{}.holdco.tar.gz", company.issue_prefix, tx.now.date()))
    };
    let (name, app) = (caller.write(id, note).await?, caller.app);
    let pack = async move || {
        let progress = app.transfers.begin("packing", &app.stopping);
        snapshots::export(&app.store, id, app.settings().data_dir.spool()?, &progress).await
    };
    Ok(Archive { name, file: apart(pack).await? })
}

async fn import_snapshot(Caller { app, .. }: Caller, Upload(body): Upload) -> Result<Json<SnapshotImport, 201>> {
    let file = binary::spool(&app.settings().data_dir, body, "A snapshot", MOST_BYTES).await?;
    let unpack = async move || {
        let progress = app.transfers.begin("checking", &app.stopping);
        snapshots::import(&app.store, app.owner, &file, &progress).await
    };
    apart(unpack).await.map(Json)
}

async fn list_transfers(caller: Caller) -> Result<Vec<Transfer>> {
    let others = caller.db().cluster().others().await?.into_iter();
    let theirs = others.flat_map(|server| serde_json::from_value::<Vec<Transfer>>(server.transfers)).flatten();
    Ok(theirs.chain(caller.app.transfers.list()).collect())
}

async fn get_backups(caller: Caller) -> Result<Json<Backups>> {
    let settings = caller.app.settings();
    Ok(Json(Backups {
        is_supported: settings.database_url.is_none(),
        folder: settings.backup_dir.display().to_string(),
        kept: settings.backups_kept,
        backups: backups::list(&settings.backup_dir),
        failure: caller.app.backup_failure.lock().clone(),
    }))
}

async fn create_backup(caller: Caller) -> Result<Json<Backup, 201>> {
    caller.app.back_up().await.map(Json)
}
