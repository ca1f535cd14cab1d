//! The bytes of attachments, streamed to and from an object store.

use std::{fs::File, io, path::PathBuf, pin::pin, sync::Arc};

use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt, stream::BoxStream};
use holdco_entities::{AttachmentId, CompanyId};
use object_store::{ObjectStore, ObjectStoreExt, buffered::BufWriter, path::Path, prefix::PrefixStore};
use sha2::{Digest, Sha256};
use tokio::io::AsyncWriteExt;

use super::objects;
use crate::{
    data_dir::remove_folder,
    error::{Error, Result},
};

const BUFFER_BYTES: usize = 5 << 20;

pub struct Files {
    objects: Arc<dyn ObjectStore>,
    /// Where they are with no bucket. Each begins as a draft, which the object store neither lists nor deletes.
    folder: PathBuf,
}

impl Files {
    pub(super) fn new(objects: Arc<dyn ObjectStore>, folder: PathBuf) -> Self {
        Self { objects: Arc::new(PrefixStore::new(objects, "attachments")), folder }
    }

    /// Stores all of `content` or nothing. Returns its size and SHA-256.
    ///
    /// For a company that is being imported, which goes whole after a crash. Others use [`super::Store::put_file`].
    pub async fn put(
        &self,
        company: CompanyId,
        id: AttachmentId,
        content: impl Stream<Item = Result<Bytes>>,
    ) -> Result<(i64, String)> {
        let mut upload = BufWriter::with_capacity(self.objects.clone(), location(company, id), BUFFER_BYTES);
        let (mut size, mut digest) = (0, Sha256::new());
        let mut content = pin!(content);
        while let Some(chunk) = content.next().await {
            let chunk = match chunk {
                Ok(chunk) => chunk,
                Err(error) => return upload.abort().await.map_err(Into::into).and(Err(error)),
            };
            size += chunk.len() as i64;
            digest.update(&chunk);
            upload.put(chunk).await?;
        }
        upload.shutdown().await.map_err(Error::unavailable)?;
        Ok((size, hex::encode(digest.finalize())))
    }

    pub async fn get(&self, company: CompanyId, id: AttachmentId) -> Result<BoxStream<'static, Result<Bytes>>> {
        Ok(self.objects.get(&location(company, id)).await?.into_stream().err_into().boxed())
    }

    /// Writes a stored file to `spool`, and hands that back.
    pub async fn copy_to(&self, company: CompanyId, id: AttachmentId, spool: File) -> Result<File> {
        let (mut spool, mut chunks) = (tokio::fs::File::from_std(spool), self.get(company, id).await?);
        while let Some(chunk) = chunks.try_next().await? {
            spool.write_all(&chunk).await?;
        }
        spool.flush().await?;
        Ok(spool.into_std().await)
    }

    pub async fn discard_company(&self, company: CompanyId) -> Result<()> {
        objects::remove_under(&*self.objects, &Path::from(company.to_string())).await?;
        Ok(remove_folder(self.folder.join(company.to_string())).await?)
    }

    /// For a file that no row owns. A failure only wastes space, so it is logged. Returns whether it has gone.
    pub(super) async fn discard(&self, company: CompanyId, id: AttachmentId) -> bool {
        let deleted = self.delete(company, id).await;
        deleted.inspect_err(|error| tracing::warn!(%error, attachment = %id, "cannot delete the file")).is_ok()
    }

    async fn delete(&self, company: CompanyId, id: AttachmentId) -> Result<()> {
        let location = location(company, id);
        // An id is written once, so its draft is the first.
        match tokio::fs::remove_file(self.folder.join(format!("{location}#1"))).await {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            removed => removed?,
        }
        match self.objects.delete(&location).await {
            Err(object_store::Error::NotFound { .. }) => Ok(()),
            deleted => Ok(deleted?),
        }
    }
}

fn location(company: CompanyId, id: AttachmentId) -> Path {
    Path::from(format!("{company}/{id}"))
}
