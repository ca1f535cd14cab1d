//! Reads a zip or a tar.gz and writes a zip, without putting any of it on disk.

use std::{
    fmt::Display,
    io::{self, Cursor, Read, Write},
};

use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use tar::EntryType;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{Entry, Files, MOST_BYTES, MOST_ENTRIES, Tree, below, join, refusal, too_large};
use crate::error::{Error, Result};

pub const MOST_ARCHIVE_BYTES: usize = 32 << 20;
/// The files, and each one's headers and padding.
pub(super) const MOST_TAR_BYTES: u64 = (MOST_BYTES + MOST_ENTRIES * 2048) as u64;

/// The files below `folder`. A single folder that wraps all the rest need not be named.
pub async fn from_archive(archive: Bytes, folder: &str) -> Result<Tree> {
    let read = move || match *archive {
        [b'P', b'K', ..] => read_zip(&archive),
        [0x1f, 0x8b, ..] => read_tar(MultiGzDecoder::new(&*archive)),
        _ => Err(refusal("The file is neither a zip nor a tar.gz archive.")),
    };
    let tree = tokio::task::spawn_blocking(read).await??;
    let first = tree.paths().next().and_then(|path| path.split_once('/'));
    let wrapper = first.map(|(name, _)| name).filter(|name| tree.paths().all(|path| below(name, path).is_some()));
    let wrapped = wrapper.map(|wrapper| join(wrapper, folder));
    let wrapped = wrapped.filter(|wrapped| tree.paths().any(|path| below(wrapped, path).is_some()));
    Ok(tree.narrowed(wrapped.as_deref().unwrap_or(folder)))
}

/// The files, below `folder`.
pub fn to_zip(folder: &str, files: &Files) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(join(folder, path), SimpleFileOptions::default()).map_err(Error::internal)?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish().map_err(Error::internal)?.into_inner())
}

fn read_zip(bytes: &[u8]) -> Result<Tree> {
    let (mut archive, mut tree) = (ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, Tree::default());
    if archive.decompressed_size().is_some_and(|size| size > MOST_BYTES as u128) {
        return Err(too_large());
    }
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(damaged)?;
        let path = file.name().map_err(damaged)?.into_owned();
        let entry = match (file.is_dir(), file.is_symlink()) {
            (true, _) => Entry::Folder,
            (_, true) => Entry::Link,
            _ => Entry::File(file),
        };
        tree.add(&path, entry)?;
    }
    Ok(tree)
}

pub(super) fn read_tar(stream: impl Read) -> Result<Tree> {
    let mut limited = stream.take(MOST_TAR_BYTES);
    let tree = read_entries(&mut limited);
    // The checksum of a gzip stream comes after the last entry.
    let tree = tree.and_then(|tree| io::copy(&mut limited, &mut io::sink()).map(|_| tree).map_err(damaged));
    if limited.limit() == 0 { Err(too_large()) } else { tree }
}

fn read_entries(stream: impl Read) -> Result<Tree> {
    let mut tree = Tree::default();
    for file in tar::Archive::new(stream).entries().map_err(damaged)? {
        let file = file.map_err(damaged)?;
        if file.size() > MOST_BYTES as u64 {
            return Err(too_large());
        }
        let path = String::from_utf8_lossy(&file.path_bytes()).into_owned();
        let entry = match file.header().entry_type() {
            EntryType::XGlobalHeader => continue,
            EntryType::Directory => Entry::Folder,
            EntryType::Regular => Entry::File(file),
            _ => Entry::Link,
        };
        tree.add(&path, entry)?;
    }
    Ok(tree)
}

fn damaged(error: impl Display) -> Error {
    refusal(format!("The archive is cut off, damaged or locked with a password: {error}."))
}
