//! Bodies that are not JSON, and may be too large to hold in memory.

use std::fs::File;

use actix_web::{HttpRequest, HttpResponse, body::SizedStream, web::Payload};
use futures_util::TryStreamExt;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio_util::io::ReaderStream;

use super::{call::Call, extract::Input, openapi::Operation, reply::Reply};
use crate::{
    data_dir::DataDir,
    error::{Error, Result},
};

const PACK: &str = "application/x-git-packed-objects";

/// A git pack that is being sent.
pub struct IncomingPack(pub Payload);

pub struct OutgoingPack(pub File);

/// Puts a request's body in a file that has no name. `what` names it in a refusal.
pub async fn spool(data_dir: &DataDir, mut body: Payload, what: &str, most_bytes: usize) -> Result<File> {
    let (mut file, mut received) = (tokio::fs::File::from(data_dir.spool()?), 0);
    while let Some(chunk) = body.try_next().await.map_err(|error| Error::invalid("body", error))? {
        received += chunk.len();
        if received > most_bytes {
            return Err(Error::too_large(what, most_bytes));
        }
        file.write_all(&chunk).await.map_err(Error::unavailable)?;
    }
    file.flush().await.map_err(Error::unavailable)?;
    Ok(file.into_std().await)
}

pub fn stream(file: File) -> Result<SizedStream<ReaderStream<tokio::fs::File>>> {
    let size = file.metadata()?.len();
    Ok(SizedStream::new(size, ReaderStream::with_capacity(tokio::fs::File::from(file), 1 << 16)))
}

fn schema() -> Value {
    json!({ "type": "string", "format": "binary" })
}

impl Input for IncomingPack {
    const IS_UPLOAD: bool = true;

    async fn take(call: &mut Call) -> Result<Self> {
        call.take_payload().map(Self)
    }

    fn describe(operation: &mut Operation) {
        operation.fields["requestBody"] = json!({ "content": { PACK: { "schema": schema() } } });
    }
}

impl Reply for OutgoingPack {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        Ok(HttpResponse::Ok().content_type(PACK).body(stream(self.0)?))
    }

    fn describe(operation: &mut Operation) {
        operation.reply(200, PACK, schema());
    }
}
