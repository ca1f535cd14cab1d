//! Looks at a folder's entries without opening any or following a link.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

use walkdir::{DirEntry, WalkDir, os::unix::MetadataExt};

use crate::error::Result;

const MOST_COMPARED: usize = 100_000;
const BLOCK_BYTES: u64 = 512;

/// Differs once a file has been added, removed or written.
pub async fn fingerprint(folder: &Path) -> Result<u64> {
    let files = WalkDir::new(folder).into_iter().flatten().take(MOST_COMPARED);
    let of_file = |file: DirEntry| {
        let (metadata, mut hasher) = (file.metadata().ok().filter(|found| !found.is_dir())?, DefaultHasher::new());
        (file.path(), metadata.len(), metadata.modified().ok()).hash(&mut hasher);
        Some(hasher.finish())
    };
    Ok(tokio::task::spawn_blocking(move || files.filter_map(of_file).fold(0, u64::wrapping_add)).await?)
}

pub async fn bytes_on_disk(folder: &Path) -> Result<u64> {
    let blocks = WalkDir::new(folder).into_iter().filter_map(|found| Some(found.ok()?.metadata().ok()?.blocks()));
    Ok(tokio::task::spawn_blocking(move || blocks.sum::<u64>() * BLOCK_BYTES).await?)
}

pub fn is_empty(folder: &Path) -> bool {
    WalkDir::new(folder).min_depth(1).into_iter().flatten().next().is_none()
}
