//! Run output: `run-logs/<company>/<day>/<run>.log` as plain output, and `.events` as the typed transcript.
//!
//! In the data folder the two files grow in place. An object in a bucket cannot, so there a run's output is kept in
//! the database, where every server can add to it and read it, until the run has ended.

mod folder;
mod pieces;
mod writer;

use std::{collections::BTreeSet, fmt, path::PathBuf, pin::Pin, sync::Arc};

use chrono::NaiveDate;
use futures_util::TryStreamExt;
use holdco_adapters::{Message, Stream};
use holdco_entities::{CompanyId, RunId, Timestamp, run};
use object_store::{GetOptions, GetRange, ObjectStore, ObjectStoreExt, path::Path, prefix::PrefixStore};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};
use tokio_util::io::StreamReader;

pub use writer::RunLogWriter;

use super::{objects, postgres::Postgres};
use crate::error::Result;
use folder::Folder;
use pieces::Pieces;

const MOST_BYTES_PER_PAGE: usize = 4 << 20;

#[derive(Serialize)]
pub struct LogLine<'a> {
    pub ts: Timestamp,
    pub stream: Stream,
    pub chunk: &'a str,
}

#[derive(Serialize, Deserialize)]
pub struct RunEvent {
    pub seq: u64,
    pub at: Timestamp,
    pub message: Message,
}

pub struct LogPage {
    pub content: String,
    pub next_offset: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Log,
    Events,
}

/// One file of a run's output. It displays as `<day>/<run>.<kind>`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunLogFile {
    day: NaiveDate,
    pub run: RunId,
    kind: Kind,
}

impl RunLogFile {
    pub fn parse(name: &str) -> Option<Self> {
        let (day, name) = name.split_once('/')?;
        let (run, kind) = name.split_once('.')?;
        Some(Self { day: day.parse().ok()?, run: run.parse().ok()?, kind: kind.parse().ok()? })
    }

    fn of(run: &run::Model, kind: Kind) -> Self {
        Self { day: run.started_at.unwrap_or(run.created_at).date(), run: run.id, kind }
    }

    fn location(self, company: CompanyId) -> Path {
        Path::from(format!("{company}/{self}"))
    }
}

impl fmt::Display for RunLogFile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}.{}", self.day, self.run, self.kind)
    }
}

/// How far a run's output has come.
#[derive(Clone, Copy, Default, PartialEq)]
struct End {
    seq: u64,
    log_bytes: u64,
    events_bytes: u64,
}

/// Whole lines for both files, and where they go.
#[derive(Clone, Default)]
struct Piece {
    start: End,
    end: End,
    log: String,
    events: String,
}

/// A file from some place on.
struct Content {
    reader: Pin<Box<dyn AsyncBufRead + Send>>,
    /// Of the whole file.
    size: u64,
}

/// Where output is appended.
#[derive(Clone)]
enum Live {
    Folder(Folder),
    Pieces(Pieces),
}

pub struct RunLogs {
    files: Arc<dyn ObjectStore>,
    live: Live,
}

impl RunLogs {
    /// `staging` is given if `objects` is a bucket. If not, `folder` is where `objects` keeps run output.
    pub(super) fn new(objects: Arc<dyn ObjectStore>, folder: PathBuf, staging: Option<Arc<Postgres>>) -> Self {
        let live = staging.map_or(Live::Folder(Folder(folder)), |postgres| Live::Pieces(Pieces(postgres)));
        Self { files: Arc::new(PrefixStore::new(objects, "run-logs")), live }
    }

    /// Goes on where the run's output ends.
    pub async fn open(&self, run: &run::Model) -> Result<RunLogWriter> {
        let log = RunLogFile::of(run, Kind::Log);
        let end = match &self.live {
            Live::Folder(folder) => folder.open(run.company_id, log).await?,
            Live::Pieces(pieces) => pieces.end(run.id).await?,
        };
        Ok(RunLogWriter::new(self.live.clone(), run.company_id, log, end))
    }

    /// Whole lines from `offset` on: at least one, and no more after `limit` bytes. `None` if there is no log.
    pub async fn read_log(&self, run: &run::Model, offset: u64, limit: usize) -> Result<Option<LogPage>> {
        let (limit, mut content) = (limit.min(MOST_BYTES_PER_PAGE) as u64, None);
        if let Live::Pieces(pieces) = &self.live {
            content = pieces.log(run.id, offset, limit).await?;
        }
        if content.is_none() {
            content = self.read(run.company_id, RunLogFile::of(run, Kind::Log), offset).await?;
        }
        let Some(Content { mut reader, size }) = content else {
            // A bucket holds nothing for a run that has said nothing.
            let is_silent = matches!(self.live, Live::Pieces(_)) && run.started_at.is_some();
            return Ok(is_silent.then(|| LogPage { content: String::new(), next_offset: None }));
        };
        let mut bytes = Vec::new();
        (&mut reader).take(limit).read_to_end(&mut bytes).await?;
        if !bytes.contains(&b'\n') {
            reader.read_until(b'\n', &mut bytes).await?;
        }
        bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1));
        let end = offset + bytes.len() as u64;
        Ok(Some(LogPage { content: String::from_utf8_lossy(&bytes).into(), next_offset: (end < size).then_some(end) }))
    }

    pub async fn read_events(&self, run: &run::Model, after_seq: u64, limit: usize) -> Result<Vec<RunEvent>> {
        let mut found = None;
        if let Live::Pieces(pieces) = &self.live {
            found = pieces.events(run.id, after_seq, limit as u64).await?;
        }
        if found.is_none() {
            found = self.read(run.company_id, RunLogFile::of(run, Kind::Events), 0).await?.map(|whole| (0, whole));
        }
        let Some((mut seq, Content { mut reader, .. })) = found else { return Ok(Vec::new()) };
        let (mut events, mut bytes, mut line) = (Vec::new(), 0, Vec::new());
        while events.len() < limit && bytes < MOST_BYTES_PER_PAGE && reader.read_until(b'\n', &mut line).await? > 0 {
            seq += 1;
            if seq > after_seq {
                // The last line may be half written.
                let Ok(event) = serde_json::from_slice(&line) else { break };
                events.push(event);
                bytes += line.len();
            }
            line.clear();
        }
        Ok(events)
    }

    /// All of a company's output.
    pub async fn files(&self, company: CompanyId) -> Result<BTreeSet<RunLogFile>> {
        // In this order, a run that moves to the bucket meanwhile is not missed.
        let mut files = match &self.live {
            Live::Folder(_) => BTreeSet::new(),
            Live::Pieces(pieces) => pieces.files(company).await?,
        };
        files.extend(self.stored_files(company).await?);
        Ok(files)
    }

    /// `None` if its time is up.
    pub async fn read_whole(&self, company: CompanyId, file: RunLogFile) -> Result<Option<Vec<u8>>> {
        if let Live::Pieces(pieces) = &self.live
            && let Some(text) = pieces.whole(file).await?
        {
            return Ok(Some(text.into_bytes()));
        }
        self.read_stored(company, file).await
    }

    /// For a run that has ended.
    pub async fn put_whole(&self, company: CompanyId, file: RunLogFile, content: Vec<u8>) -> Result<()> {
        self.files.put(&file.location(company), content.into()).await?;
        Ok(())
    }

    /// Moves the output of one run that has ended from the database to the bucket. Returns whether there was one.
    pub async fn archive_one(&self) -> Result<bool> {
        match &self.live {
            Live::Folder(_) => Ok(false),
            Live::Pieces(pieces) => pieces.archive_one(self).await,
        }
    }

    /// Writes asterisks over each `text`, so that readers' offsets and live runs are not disturbed. Returns how many
    /// files held it.
    pub async fn blot_out(&self, company: CompanyId, text: &str) -> Result<usize> {
        let stars = "*".repeat(text.len());
        let mut changed = match &self.live {
            Live::Folder(_) => 0,
            Live::Pieces(pieces) => pieces.replace(company, text, &stars).await?,
        };
        for file in self.stored_files(company).await? {
            let content = self.read_stored(company, file).await?.unwrap_or_default();
            let whole = content.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let places: Vec<_> = whole.match_indices(text).map(|(at, _)| at as u64).collect();
            if places.is_empty() {
                continue;
            }
            match &self.live {
                Live::Folder(folder) => folder.overwrite(company, file, places, stars.clone()).await?,
                Live::Pieces(_) => self.put_whole(company, file, whole.replace(text, &stars).into_bytes()).await?,
            }
            changed += 1;
        }
        Ok(changed)
    }

    /// Its pieces go with the company's row.
    pub async fn remove_company(&self, company: CompanyId) -> Result<()> {
        objects::remove_under(&*self.files, &Path::from(company.to_string())).await
    }

    /// Removes the output of runs that started before `day`.
    pub async fn remove_before(&self, day: NaiveDate) -> Result<()> {
        if let Live::Pieces(pieces) = &self.live {
            pieces.remove_before(day).await?;
        }
        for company in self.files.list_with_delimiter(None).await?.common_prefixes {
            for folder in self.files.list_with_delimiter(Some(&company)).await?.common_prefixes {
                if folder.filename().is_some_and(|name| name.parse().is_ok_and(|started: NaiveDate| started < day)) {
                    objects::remove_under(&*self.files, &folder).await?;
                }
            }
        }
        Ok(())
    }

    async fn stored_files(&self, company: CompanyId) -> Result<Vec<RunLogFile>> {
        let folder = format!("{company}/");
        let listed: Vec<_> = self.files.list(Some(&Path::from(folder.as_str()))).try_collect().await?;
        Ok(listed.iter().filter_map(|file| RunLogFile::parse(file.location.as_ref().strip_prefix(&folder)?)).collect())
    }

    async fn read_stored(&self, company: CompanyId, file: RunLogFile) -> Result<Option<Vec<u8>>> {
        let Some(mut content) = self.read(company, file, 0).await? else { return Ok(None) };
        let mut bytes = Vec::new();
        content.reader.read_to_end(&mut bytes).await?;
        Ok(Some(bytes))
    }

    async fn read(&self, company: CompanyId, file: RunLogFile, offset: u64) -> Result<Option<Content>> {
        if let Live::Folder(folder) = &self.live {
            return folder.read(company, file, offset).await;
        }
        let location = file.location(company);
        let size = match self.files.head(&location).await {
            Err(object_store::Error::NotFound { .. }) => return Ok(None),
            found => found?.size,
        };
        if offset >= size {
            return Ok(Some(Content { reader: Box::pin(tokio::io::empty()), size }));
        }
        let rest = GetOptions { range: Some(GetRange::Offset(offset)), ..GetOptions::default() };
        let bytes = self.files.get_opts(&location, rest).await?.into_stream();
        Ok(Some(Content { reader: Box::pin(StreamReader::new(bytes)), size }))
    }
}
