//! The bytes of attachments, streamed to and from an object store.

use std::{fs, path::Path as FilePath, pin::pin, sync::Arc};

use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt, stream::BoxStream};
use holdco_entities::{AttachmentId, CompanyId};
use object_store::{ObjectStore, ObjectStoreExt, buffered::BufWriter, local::LocalFileSystem, path::Path};
use sha2::{Digest, Sha256};
use tokio::io::AsyncWriteExt;

use crate::error::Result;

const BUFFER_BYTES: usize = 5 << 20;

pub struct Files {
    objects: Arc<dyn ObjectStore>,
}

impl Files {
    pub(super) fn open(folder: &FilePath) -> anyhow::Result<Self> {
        fs::create_dir_all(folder)?;
        let local = LocalFileSystem::new_with_prefix(folder)?.with_automatic_cleanup(true).with_fsync(true);
        Ok(Self { objects: Arc::new(local) })
    }

    /// Stores all of `content` or nothing. Returns its size and SHA-256.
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
        upload.shutdown().await?;
        Ok((size, hex::encode(digest.finalize())))
    }

    pub async fn get(&self, company: CompanyId, id: AttachmentId) -> Result<BoxStream<'static, Result<Bytes>>> {
        Ok(self.objects.get(&location(company, id)).await?.into_stream().err_into().boxed())
    }

    pub async fn discard_company(&self, company: CompanyId) -> Result<()> {
        let files = self.objects.list(Some(&Path::from(company.to_string()))).map_ok(|file| file.location).boxed();
        Ok(self.objects.delete_stream(files).try_for_each(async |_| Ok(())).await?)
    }

    /// For files whose rows are gone. A failure only wastes space, so it is logged and not returned.
    pub async fn discard(&self, company: CompanyId, ids: impl IntoIterator<Item = AttachmentId>) {
        for id in ids {
            if let Err(error) = self.objects.delete(&location(company, id)).await {
                tracing::warn!(%error, attachment = %id, "cannot delete the file");
            }
        }
    }
}

fn location(company: CompanyId, id: AttachmentId) -> Path {
    Path::from(format!("{company}/{id}"))
}
