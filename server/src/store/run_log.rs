//! Run output on disk: `<company>/<day>/<run>.log` as plain output, and `.events` as the typed transcript.

use std::{
    fmt,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    os::unix::fs::FileExt,
    path::PathBuf,
};

use chrono::NaiveDate;
use holdco_adapters::{Message, Stream};
use holdco_entities::{CompanyId, RunId, Timestamp, run};
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncWriteExt, BufWriter},
    task::spawn_blocking,
};

use crate::{data_dir::remove_folder, error::Result};

/// The most that each of a run's two files keeps.
const MOST_BYTES: usize = 16 << 20;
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

/// One file of a run's output. It displays as `<day>/<run>.<kind>`.
#[derive(Clone, Copy)]
pub struct RunLogFile {
    day: NaiveDate,
    pub run: RunId,
    kind: &'static str,
}

impl RunLogFile {
    pub fn parse(name: &str) -> Option<Self> {
        let (day, name) = name.split_once('/')?;
        let (run, kind) = name.split_once('.')?;
        let kind = ["log", "events"].into_iter().find(|known| *known == kind)?;
        Some(Self { day: day.parse().ok()?, run: run.parse().ok()?, kind })
    }
}

impl fmt::Display for RunLogFile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}.{}", self.day, self.run, self.kind)
    }
}

pub struct RunLogs {
    root: PathBuf,
}

impl RunLogs {
    pub(super) fn new(root: PathBuf) -> Self {
        Self { root }
    }

    pub async fn create(&self, run: &run::Model) -> Result<RunLogWriter> {
        let (folder, log, events) = (self.folder(run), self.file(run, "log"), self.file(run, "events"));
        let open = |path| File::create(path).map(|file| BoundedFile { file: BufWriter::new(file.into()), bytes: 0 });
        let (log, events) = spawn_blocking(move || {
            fs::create_dir_all(folder)?;
            io::Result::Ok((open(log)?, open(events)?))
        })
        .await??;
        Ok(RunLogWriter { log, events, seq: 0 })
    }

    /// Whole lines from `offset` on: at least one, and no more after `limit` bytes. `None` if there is no log.
    pub async fn read_log(&self, run: &run::Model, offset: u64, limit: usize) -> Result<Option<LogPage>> {
        self.read(run, "log", move |mut file| {
            let size = file.get_ref().metadata()?.len();
            file.seek(SeekFrom::Start(offset.min(size)))?;
            let mut bytes = Vec::new();
            file.by_ref().take(limit.min(MOST_BYTES_PER_PAGE) as u64).read_to_end(&mut bytes)?;
            if !bytes.contains(&b'\n') {
                file.read_until(b'\n', &mut bytes)?;
            }
            bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1));
            let end = offset + bytes.len() as u64;
            Ok(LogPage { content: String::from_utf8_lossy(&bytes).into(), next_offset: (end < size).then_some(end) })
        })
        .await
    }

    pub async fn read_events(&self, run: &run::Model, after_seq: u64, limit: usize) -> Result<Vec<RunEvent>> {
        let events = self.read(run, "events", move |mut file| {
            for _ in 0..after_seq {
                if file.skip_until(b'\n')? == 0 {
                    break;
                }
            }
            let (mut events, mut bytes) = (Vec::new(), 0);
            for line in file.split(b'\n').take(limit) {
                let line = line?;
                // The last line may be half written.
                let Ok(event) = serde_json::from_slice(&line) else { break };
                events.push(event);
                bytes += line.len();
                if bytes >= MOST_BYTES_PER_PAGE {
                    break;
                }
            }
            Ok(events)
        });
        Ok(events.await?.unwrap_or_default())
    }

    /// All of a company's output. It blocks.
    pub fn files(&self, company: CompanyId) -> impl Iterator<Item = RunLogFile> {
        let folder = self.root.join(company.to_string());
        // Retention may remove a folder while it is walked.
        let entries = walkdir::WalkDir::new(&folder).into_iter().flatten();
        entries.filter_map(move |entry| RunLogFile::parse(entry.path().strip_prefix(&folder).ok()?.to_str()?))
    }

    pub fn path(&self, company: CompanyId, file: RunLogFile) -> PathBuf {
        self.root.join(company.to_string()).join(file.to_string())
    }

    /// Writes asterisks over each `text`, in place, so that readers' offsets and live runs are not disturbed. It blocks.
    pub fn blot_out(&self, company: CompanyId, text: &str) -> Result<usize> {
        let mut changed = 0;
        for file in self.files(company) {
            let path = self.path(company, file);
            let content = fs::read(&path)?;
            let whole = content.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let mut places = whole.match_indices(text).peekable();
            if places.peek().is_some() {
                let file = File::options().write(true).open(path)?;
                places.try_for_each(|(at, _)| file.write_all_at(&vec![b'*'; text.len()], at as u64))?;
                file.sync_data()?;
                changed += 1;
            }
        }
        Ok(changed)
    }

    pub async fn remove_company(&self, company: CompanyId) -> Result<()> {
        Ok(remove_folder(self.root.join(company.to_string())).await?)
    }

    /// Removes the output of runs that started before `day`.
    pub async fn remove_before(&self, day: NaiveDate) -> Result<()> {
        let root = self.root.clone();
        let removal = spawn_blocking(move || {
            fs::create_dir_all(&root)?;
            for company in fs::read_dir(root)? {
                for folder in fs::read_dir(company?.path())? {
                    let folder = folder?;
                    if folder.file_name().to_string_lossy().parse().is_ok_and(|started: NaiveDate| started < day) {
                        fs::remove_dir_all(folder.path())?;
                    }
                }
            }
            io::Result::Ok(())
        });
        Ok(removal.await??)
    }

    async fn read<T: Send + 'static>(
        &self,
        run: &run::Model,
        extension: &str,
        read: impl FnOnce(BufReader<File>) -> io::Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let path = self.file(run, extension);
        let read = spawn_blocking(move || match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            file => read(BufReader::new(file?)).map(Some),
        });
        Ok(read.await??)
    }

    fn folder(&self, run: &run::Model) -> PathBuf {
        self.root.join(run.company_id.to_string()).join(run.started_at.unwrap_or(run.created_at).date().to_string())
    }

    fn file(&self, run: &run::Model, extension: &str) -> PathBuf {
        self.folder(run).join(format!("{}.{extension}", run.id))
    }
}

pub struct RunLogWriter {
    log: BoundedFile,
    events: BoundedFile,
    seq: u64,
}

impl RunLogWriter {
    pub async fn append(&mut self, at: Timestamp, message: Message) -> Result<()> {
        if self.is_full() {
            return Ok(());
        }
        self.write(at, message).await?;
        if self.is_full() {
            let text = format!("The output passed {} MiB. Of the rest, only the end is kept.", MOST_BYTES >> 20);
            self.write(at, Message::Status { text }).await?;
        }
        Ok(())
    }

    /// Makes what was appended readable, and returns the last event's `seq`.
    pub async fn flush(&mut self) -> Result<u64> {
        self.log.file.flush().await?;
        self.events.file.flush().await?;
        Ok(self.seq)
    }

    fn is_full(&self) -> bool {
        self.log.bytes.max(self.events.bytes) >= MOST_BYTES
    }

    async fn write(&mut self, at: Timestamp, message: Message) -> Result<()> {
        let plain = match &message {
            Message::Log { stream, chunk } => Some((*stream, chunk.clone())),
            Message::Text { text } | Message::Status { text } => Some((Stream::Stdout, format!("{text}\n"))),
            Message::Error { text } => Some((Stream::Stderr, format!("{text}\n"))),
            Message::ToolCall { name, input, .. } => Some((Stream::Stdout, format!("> {name} {input}\n"))),
            Message::ToolResult { output, .. } => Some((Stream::Stdout, format!("{output}\n"))),
            _ => None,
        };
        if let Some((stream, chunk)) = plain {
            self.log.write_line(&LogLine { ts: at, stream, chunk: &chunk }).await?;
        }
        self.seq += 1;
        self.events.write_line(&RunEvent { seq: self.seq, at, message }).await
    }
}

struct BoundedFile {
    file: BufWriter<tokio::fs::File>,
    bytes: usize,
}

impl BoundedFile {
    async fn write_line(&mut self, value: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.bytes += line.len();
        Ok(self.file.write_all(&line).await?)
    }
}
