//! Where files are kept: in a bucket that all servers share, or else in the data folder. Both have the same layout.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use futures_util::{StreamExt, TryStreamExt};
use object_store::{
    ClientOptions, ObjectStore, RetryConfig, aws::AmazonS3Builder, local::LocalFileSystem, path::Path,
    prefix::PrefixStore,
};
use secrecy::ExposeSecret;

use crate::{
    error::Result,
    settings::{Bucket, Settings},
};

const READ_TIMEOUT: Duration = Duration::from_secs(60);

pub(super) async fn open(settings: &Settings) -> anyhow::Result<Arc<dyn ObjectStore>> {
    let Some(bucket) = &settings.bucket else {
        let folder = LocalFileSystem::new_with_prefix(settings.data_dir.private(""))?;
        return Ok(Arc::new(folder.with_automatic_cleanup(true).with_fsync(true)));
    };
    connect(bucket).await.with_context(|| format!("cannot use the bucket {}", bucket.url()))
}

async fn connect(bucket: &Bucket) -> anyhow::Result<Arc<dyn ObjectStore>> {
    // It installs the TLS provider, which object_store's own client needs too.
    drop(holdco_adapters::http_client());
    // A download lasts as long as its reader takes, so only silence has a limit.
    let client = ClientOptions::new().with_allow_http(true).with_timeout_disabled().with_read_timeout(READ_TIMEOUT);
    // With both keys given, the client looks for credentials nowhere else.
    let mut builder = AmazonS3Builder::new()
        .with_bucket_name(&bucket.name)
        .with_region(&bucket.region)
        .with_access_key_id(&bucket.access_key_id)
        .with_secret_access_key(bucket.secret_access_key.expose_secret())
        .with_client_options(client)
        .with_retry(RetryConfig { max_retries: 3, ..RetryConfig::default() });
    if let Some(endpoint) = &bucket.endpoint {
        builder = builder.with_endpoint(endpoint.as_str().trim_end_matches('/'));
    }
    let objects = PrefixStore::new(builder.build()?, bucket.prefix.as_str());
    objects.list_with_delimiter(None).await?;
    Ok(Arc::new(objects))
}

pub(super) async fn remove_under(objects: &dyn ObjectStore, folder: &Path) -> Result<()> {
    let files = objects.list(Some(folder)).map_ok(|file| file.location).boxed();
    Ok(objects.delete_stream(files).try_for_each(|_| std::future::ready(Ok(()))).await?)
}
