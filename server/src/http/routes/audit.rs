use actix_web::{HttpRequest, HttpResponse};
use bytes::Bytes;
use futures_util::{StreamExt, stream::LocalBoxStream};

use super::prelude::*;
use crate::{
    domain::{
        activity,
        audit::{
            chain::{self, Verification, VerificationOptions},
            erasure::{self, Erasure, ErasureRequest},
            replay::PastState,
        },
    },
    http::reply::{self, download},
};

const ROWS_PER_READ: u64 = 500;

routes! { "Audit":
    /// Check the hash chain of a company's log
    ///
    /// A log with a fault is also a 200, whose `fault` names the first altered, missing or reordered row.
    GET "/companies/{companyId}/audit/verification" Board => verify_log;
    /// Check the hash chain of the instance's own log
    GET "/instance/audit/verification" Instance => verify_instance_log;
    /// Download a company's whole log as JSON Lines, oldest first
    GET "/companies/{companyId}/audit/log" Board => export_log;
    /// Erase a text, such as a pasted secret, from all that a company has stored
    ///
    /// Comments, issues, documents, run output and the log get `[erased]` in its place. It cannot be undone.
    POST "/companies/{companyId}/audit/erasures" Board => erase_text;
}

/// A record as it is, or with `?asOf=` as it was.
pub enum NowOrThen<T> {
    Now(T),
    Then(PastState),
}

impl<T: serde::Serialize + utoipa::ToSchema> Reply for NowOrThen<T> {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        match self {
            Self::Now(record) => reply::json(200, &record),
            Self::Then(state) => reply::json(200, &state),
        }
    }

    fn describe(operation: &mut Operation) {
        let choices = [operation.output::<T>(), operation.output::<PastState>()];
        operation.reply(200, "application/json", json!({ "anyOf": choices }));
    }
}

struct Lines {
    name: String,
    lines: LocalBoxStream<'static, Result<Bytes>>,
}

impl Reply for Lines {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        Ok(download(self.name, "application/jsonl").streaming(self.lines))
    }

    fn describe(operation: &mut Operation) {
        operation.reply(200, "application/jsonl", json!({ "type": "string" }));
    }
}

#[apply(view)]
struct ErasureReport {
    #[serde(flatten)]
    erasure: Erasure,
    /// How many files of run output held the text.
    run_files: usize,
}

async fn verify_log(
    caller: Caller,
    InCompany(company): InCompany,
    Query(options): Query<VerificationOptions>,
) -> Result<Json<Verification>> {
    chain::verify(caller.db(), company, options).await.map(Json)
}

async fn verify_instance_log(caller: Caller, options: Query<VerificationOptions>) -> Result<Json<Verification>> {
    verify_log(caller, InCompany(CompanyId::INSTANCE), options).await
}

async fn export_log(caller: Caller, InCompany(company): InCompany) -> Result<Lines> {
    let prefix = caller.db().get::<company::Model>(company, company).await?.issue_prefix;
    let end = activity::latest_seq(caller.db(), company).await?;
    let lines = async_stream::try_stream! {
        let mut sent = 0;
        while sent < end {
            let (rows, mut lines) = (activity::after(caller.db(), company, sent, ROWS_PER_READ).await?, Vec::new());
            sent = rows.last().map_or(end, |row| row.seq);
            for row in rows {
                serde_json::to_writer(&mut lines, &row)?;
                lines.push(b'\n');
            }
            yield lines.into();
            tokio::task::yield_now().await;
        }
    };
    Ok(Lines { name: format!("{prefix}-activity.jsonl"), lines: lines.boxed_local() })
}

async fn erase_text(
    caller: Caller,
    InCompany(company): InCompany,
    Body(request): Body<ErasureRequest>,
) -> Result<Json<ErasureReport>> {
    let text = request.text()?.to_owned();
    let in_files = erasure::escaped(&text);
    let erasure = caller.write(company, async move |tx| erasure::erase(tx, &text).await).await?;
    let run_files = caller.app.store.run_logs.blot_out(company, &in_files).await?;
    Ok(Json(ErasureReport { erasure, run_files }))
}
