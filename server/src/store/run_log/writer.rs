//! Turns a run's messages into lines of its two files.

use holdco_adapters::{Message, Stream};
use holdco_entities::{CompanyId, Timestamp};
use serde::Serialize;

use super::{End, Live, LogLine, Piece, RunEvent, RunLogFile};
use crate::error::Result;

/// The most that each of a run's two files keeps.
const MOST_BYTES: u64 = 16 << 20;
/// Once this much has gathered, it is stored without waiting for a flush.
const BYTES_PER_PIECE: u64 = 256 << 10;

pub struct RunLogWriter {
    live: Live,
    company: CompanyId,
    log: RunLogFile,
    unstored: Piece,
}

impl RunLogWriter {
    pub(super) fn new(live: Live, company: CompanyId, log: RunLogFile, end: End) -> Self {
        Self { live, company, log, unstored: Piece { start: end, end, ..Piece::default() } }
    }

    /// How many messages the output holds.
    pub fn seq(&self) -> u64 {
        self.unstored.end.seq
    }

    /// The message is taken even if this fails, and the next flush stores it.
    pub async fn append(&mut self, at: Timestamp, message: Message) -> Result<()> {
        if self.is_full() {
            return Ok(());
        }
        let pieces_before = self.unstored.events.len() as u64 / BYTES_PER_PIECE;
        self.write(at, message)?;
        if self.is_full() {
            let text = format!("The output passed {} MiB. Of the rest, only the end is kept.", MOST_BYTES >> 20);
            self.write(at, Message::Status { text })?;
        }
        if self.unstored.events.len() as u64 / BYTES_PER_PIECE > pieces_before {
            self.flush().await?;
        }
        Ok(())
    }

    /// Makes what was appended readable, and returns the last event's `seq`. One that fails can be repeated.
    pub async fn flush(&mut self) -> Result<u64> {
        let Piece { start, end, .. } = self.unstored;
        if start != end {
            match &self.live {
                Live::Folder(folder) => folder.append(self.company, self.log, self.unstored.clone()).await?,
                Live::Pieces(pieces) => pieces.append(self.company, self.log, &self.unstored).await?,
            }
            self.unstored = Piece { start: end, end, ..Piece::default() };
        }
        Ok(end.seq)
    }

    fn is_full(&self) -> bool {
        self.unstored.end.log_bytes.max(self.unstored.end.events_bytes) >= MOST_BYTES
    }

    fn write(&mut self, at: Timestamp, message: Message) -> Result<()> {
        let Piece { end, log, events, .. } = &mut self.unstored;
        let plain = match &message {
            Message::Log { stream, chunk } => Some((*stream, chunk.clone())),
            Message::Text { text } | Message::Status { text } => Some((Stream::Stdout, format!("{text}\n"))),
            Message::Error { text } => Some((Stream::Stderr, format!("{text}\n"))),
            Message::ToolCall { name, input, .. } => Some((Stream::Stdout, format!("> {name} {input}\n"))),
            Message::ToolResult { output, .. } => Some((Stream::Stdout, format!("{output}\n"))),
            _ => None,
        };
        if let Some((stream, chunk)) = plain {
            end.log_bytes += add_line(log, &LogLine { ts: at, stream, chunk: &chunk })?;
        }
        end.seq += 1;
        end.events_bytes += add_line(events, &RunEvent { seq: end.seq, at, message })?;
        Ok(())
    }
}

fn add_line(lines: &mut String, value: &impl Serialize) -> Result<u64> {
    let line = serde_json::to_string(value)? + "\n";
    lines.push_str(&line);
    Ok(line.len() as u64)
}
