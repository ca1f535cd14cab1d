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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    fn assert_refused_or_clean(tree: Result<Tree>) {
        match tree {
            Ok(tree) => tree.paths().for_each(|path| assert_eq!(crate::file_tree::clean_path(path).unwrap(), path)),
            Err(error) => assert!(error.is_refusal(), "{error}"),
        }
    }

    #[test]
    fn fuzz_a_damaged_zip_is_refused_or_has_clean_paths() {
        let files = Files::from([("a/é.md".to_owned(), b"Text".to_vec()), ("b".to_owned(), vec![0; 100])]);
        let sample = to_zip("", &files).unwrap();
        assert_eq!(read_zip(&sample).unwrap().files, files);
        fuzzing::check(fuzzing::damaged(sample), |archive| assert_refused_or_clean(read_zip(&archive)));
    }

    #[test]
    fn fuzz_a_tar_with_any_entries_is_refused_or_has_clean_paths() {
        let entry =
            (fuzzing::text("a|b|/|.|../|.git"), fuzzing::one_of("0|0|1|2|5|L|x|g"), fuzzing::text("../|a|9 path="));
        fuzzing::check(fuzzing::vec(entry, 1..3), |entries| {
            let mut archive = tar::Builder::new(Vec::<u8>::new());
            for (path, kind, content) in entries {
                let mut header = tar::Header::new_gnu();
                // By hand, because the library refuses a path that escapes.
                header.as_old_mut().name.iter_mut().zip(path.bytes()).for_each(|(place, byte)| *place = byte);
                header.set_entry_type(EntryType::new(kind.as_bytes()[0]));
                header.set_size(content.len() as u64);
                header.set_cksum();
                archive.append(&header, content.as_bytes()).unwrap();
            }
            assert_refused_or_clean(read_tar(archive.into_inner().unwrap().as_slice()));
        });
    }
}
