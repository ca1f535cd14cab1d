//! Follows the session files of CLIs that report their usage nowhere else.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::Duration,
};

use rustix::fs::{Mode, OFlags, open};
use serde::de::DeserializeOwned;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::{Message, Output};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_LINE: u64 = 64 << 20;

/// How far each file has been read.
#[derive(Default)]
pub(crate) struct Tail(HashMap<PathBuf, u64>);

impl Tail {
    /// Passes over what the file holds now.
    pub fn skip(&mut self, path: &Path) {
        self.0.insert(path.into(), fs::metadata(path).map_or(0, |file| file.len()));
    }

    /// The whole lines added since the last call that are records of this type. A missing file has none yet.
    pub fn read<Record: DeserializeOwned>(&mut self, path: &Path) -> Vec<Record> {
        read_from(path, self.0.entry(path.into()).or_default()).unwrap_or_default()
    }
}

fn read_from<Record: DeserializeOwned>(path: &Path, offset: &mut u64) -> io::Result<Vec<Record>> {
    // The agent may have put a link or a pipe in the file's place.
    let file = File::from(open(path, OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?);
    if !file.metadata()?.is_file() {
        return Ok(Vec::new());
    }
    let mut file = BufReader::new(file);
    file.seek(SeekFrom::Start(*offset))?;
    let (mut records, mut line) = (Vec::new(), Vec::new());
    while (&mut file).take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok() {
        if line.len() as u64 == LONGEST_LINE {
            *offset += LONGEST_LINE;
            break;
        }
        if !line.ends_with(b"\n") {
            break;
        }
        *offset += line.len() as u64;
        records.extend(serde_json::from_slice(&line).ok());
        line.clear();
    }
    Ok(records)
}

/// Sends what `poll` finds while `work` lasts, and once more after it.
pub(crate) async fn polling<Work: Future>(
    output: &Output,
    work: Work,
    mut poll: impl FnMut() -> Vec<Message>,
) -> Work::Output {
    let over = CancellationToken::new();
    let working = async {
        let _on_end = over.drop_guard_ref();
        work.await
    };
    let reporting = async {
        loop {
            let is_last = timeout(POLL_INTERVAL, over.cancelled()).await.is_ok();
            output.send_all(poll()).await;
            if is_last {
                break;
            }
        }
    };
    tokio::join!(working, reporting).0
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::fuzzing;

    #[test]
    fn fuzz_each_record_is_read_once_however_the_writes_are_cut() {
        let inputs = (fuzzing::vec(fuzzing::text("a|{|}"), 0..8), 1..40_usize);
        fuzzing::check(inputs, |(records, piece_length)| {
            let mut text = String::new();
            for record in &records {
                text.extend([serde_json::to_string(record).unwrap().as_str(), "\n{\"broken off\n"]);
            }
            let mut file = tempfile::NamedTempFile::new().unwrap();
            let (mut tail, mut read) = (Tail::default(), Vec::new());
            for piece in text.as_bytes().chunks(piece_length) {
                file.write_all(piece).unwrap();
                read.extend(tail.read::<String>(file.path()));
            }
            assert_eq!(read, records);
        });
    }
}
