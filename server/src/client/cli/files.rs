//! Replies that are saved as files.

use std::io::Write;

use reqwest::RequestBuilder;

use crate::client::{
    api::Api,
    failure::{Kind, Result},
};

/// The file appears whole or not at all, and never in the place of another.
pub async fn save(api: &Api, request: RequestBuilder, path: &str) -> Result<()> {
    let unwritable = |error| Kind::Failed.because(format!("Cannot write {path}: {error}."));
    let target = std::path::absolute(path).map_err(unwritable)?;
    if target.exists() {
        return Err(unwritable(std::io::ErrorKind::AlreadyExists.into()));
    }
    let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target)).map_err(unwritable)?;
    let mut response = api.send(request).await?;
    while let Some(chunk) = response.chunk().await.map_err(|error| api.unreachable(error))? {
        draft.write_all(&chunk).map_err(unwritable)?;
    }
    draft.as_file().sync_all().map_err(unwritable)?;
    draft.persist_noclobber(&target).map(drop).map_err(|error| unwritable(error.error))
}
