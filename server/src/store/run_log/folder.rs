//! Run output in the data folder, whose files grow in place.

use std::{
    fs::{self, File},
    io::{self, SeekFrom},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
};

use holdco_entities::CompanyId;
use tokio::{
    io::{AsyncSeekExt, BufReader},
    task::spawn_blocking,
};

use super::{Content, End, Kind, Piece, RunEvent, RunLogFile};
use crate::error::Result;

const READ_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub(super) struct Folder(pub PathBuf);

impl Folder {
    /// Makes the files, or finds their ends.
    pub async fn open(&self, company: CompanyId, log: RunLogFile) -> Result<End> {
        let [log, events] = self.both(company, log);
        spawn_blocking(move || {
            let (log_bytes, _) = last_line(&create(&log)?)?;
            let (events_bytes, line) = last_line(&create(&events)?)?;
            let seq = if line.is_empty() { 0 } else { serde_json::from_slice::<RunEvent>(&line)?.seq };
            Ok(End { seq, log_bytes, events_bytes })
        })
        .await?
    }

    /// It writes at the piece's own place, over any half line that a crash or a failed try has left.
    pub async fn append(&self, company: CompanyId, log: RunLogFile, piece: Piece) -> Result<()> {
        let [log, events] = self.both(company, log);
        spawn_blocking(move || {
            open(&log)?.write_all_at(piece.log.as_bytes(), piece.start.log_bytes)?;
            Ok(open(&events)?.write_all_at(piece.events.as_bytes(), piece.start.events_bytes)?)
        })
        .await?
    }

    pub async fn read(&self, company: CompanyId, file: RunLogFile, offset: u64) -> Result<Option<Content>> {
        let mut file = match tokio::fs::File::open(self.path(company, file)).await {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let size = file.metadata().await?.len();
        file.seek(SeekFrom::Start(offset.min(size))).await?;
        Ok(Some(Content { reader: Box::pin(BufReader::with_capacity(READ_BYTES, file)), size }))
    }

    pub async fn overwrite(&self, company: CompanyId, file: RunLogFile, places: Vec<u64>, text: String) -> Result<()> {
        let path = self.path(company, file);
        spawn_blocking(move || {
            let file = open(&path)?;
            places.into_iter().try_for_each(|at| file.write_all_at(text.as_bytes(), at))?;
            Ok(file.sync_data()?)
        })
        .await?
    }

    fn both(&self, company: CompanyId, file: RunLogFile) -> [PathBuf; 2] {
        [Kind::Log, Kind::Events].map(|kind| self.path(company, RunLogFile { kind, ..file }))
    }

    fn path(&self, company: CompanyId, file: RunLogFile) -> PathBuf {
        self.0.join(file.location(company).as_ref())
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

fn create(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Where the file's last whole line ends, and that line.
fn last_line(file: &File) -> io::Result<(u64, Vec<u8>)> {
    let (size, mut length) = (file.metadata()?.len(), 4 << 10);
    loop {
        let start = size.saturating_sub(length);
        let mut tail = vec![0; (size - start) as usize];
        file.read_exact_at(&mut tail, start)?;
        let mut ends = (1..=tail.len()).rev().filter(|end| tail[end - 1] == b'\n');
        let (end, beginning) = (ends.next().unwrap_or(0), ends.next());
        if beginning.is_some() || start == 0 {
            return Ok((start + end as u64, tail[beginning.unwrap_or(0)..end].to_vec()));
        }
        length *= 8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_whole_line_is_found_whatever_its_length_and_whatever_follows_it() {
        let long = "x".repeat(100_000) + "\n";
        for (before, line, half) in [
            ("", "", ""),
            ("", "", "hal"),
            ("", "one\n", ""),
            ("one\n", "two\n", "thr"),
            ("one\n", &*long, &long[..9000]),
        ] {
            let file = tempfile::tempfile().unwrap();
            file.write_all_at([before, line, half].concat().as_bytes(), 0).unwrap();
            assert_eq!(last_line(&file).unwrap(), ((before.len() + line.len()) as u64, line.as_bytes().to_vec()));
        }
    }
}
