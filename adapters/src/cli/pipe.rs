//! A command's standard streams. Its output is read as a log or as lines of JSON.

use std::{collections::VecDeque, sync::Arc};

use serde::de::DeserializeOwned;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Take},
    net::unix::pipe::{Receiver, Sender},
    sync::Notify,
};
use tokio_util::sync::CancellationToken;

use crate::{Message, Output, Stream, jsonrpc::parse_object, output::Log};

const READ_BYTES: usize = 64 * 1024;
const MAX_LINE_MIB: usize = 16;

/// The two ends by which a command is talked to.
pub(crate) struct Streams {
    pub stdin: Input,
    pub stdout: Pipe,
}

/// Dropping it closes the command's stdin.
pub(crate) struct Input {
    pub(super) sender: Sender,
    pub(super) ended: CancellationToken,
}

impl Input {
    /// A command need not read what it is sent, so a failed write is no fault. Its output and its end tell the rest.
    pub async fn write(&mut self, text: &str) {
        self.ended.run_until_cancelled(self.sender.write_all(text.as_bytes())).await;
    }
}

/// A pipe that ends with the run, even if a process outside the run was handed its other end.
pub(crate) struct Pipe {
    reader: BufReader<Take<Receiver>>,
    /// `None` once the end has been noticed.
    ended: Option<CancellationToken>,
    activity: Arc<Notify>,
}

impl Pipe {
    pub(crate) fn new(receiver: Receiver, ended: CancellationToken, activity: Arc<Notify>) -> Self {
        Self { reader: BufReader::with_capacity(READ_BYTES, receiver.take(u64::MAX)), ended: Some(ended), activity }
    }

    /// Returns the end of the stream, masked.
    pub async fn copy_to(mut self, mut log: Log<'_>) -> String {
        while let Some(bytes) = self.peek().await {
            let length = bytes.len();
            log.write(bytes).await;
            self.reader.consume(length);
        }
        log.finish().await
    }

    /// The end of the stream, and whether there was more.
    pub async fn last_bytes(mut self, most: usize) -> (Vec<u8>, bool) {
        let (mut kept, mut total) = (VecDeque::new(), 0_usize);
        while let Some(bytes) = self.peek().await {
            let length = bytes.len();
            kept.extend(bytes);
            kept.drain(..kept.len().saturating_sub(most));
            total = total.saturating_add(length);
            self.reader.consume(length);
        }
        (kept.into(), total > most)
    }

    async fn peek(&mut self) -> Option<&[u8]> {
        if let Some(ended) = &self.ended
            && ended.run_until_cancelled(self.reader.fill_buf()).await.is_none()
        {
            self.ended = None;
            let source = self.reader.get_mut();
            source.set_limit(rustix::io::ioctl_fionread(source.get_ref()).unwrap_or(0));
        }
        self.activity.notify_one();
        self.reader.fill_buf().await.ok().filter(|bytes| !bytes.is_empty())
    }
}

/// A CLI's events, one to a line. Any other line goes to the log.
pub(crate) struct JsonLines<'a> {
    pipe: Pipe,
    output: &'a Output,
    log: Log<'a>,
}

impl<'a> JsonLines<'a> {
    pub fn new(pipe: Pipe, output: &'a Output) -> Self {
        Self { pipe, output, log: output.log(Stream::Stdout) }
    }

    /// Gives each event to `translate` and sends the messages that it returns, until the stream ends.
    pub async fn relay<Event: DeserializeOwned>(mut self, mut translate: impl FnMut(Event) -> Vec<Message>) {
        while let Some(messages) = self.next().await.map(&mut translate) {
            self.output.send_all(messages).await;
        }
        self.finish().await;
    }

    pub async fn next<Event: DeserializeOwned>(&mut self) -> Option<Event> {
        loop {
            let line = self.next_line().await?;
            if let Some(event) = parse_object(&String::from_utf8_lossy(&line)) {
                return Some(event);
            }
            self.log.write(&line).await;
        }
    }

    pub async fn finish(self) {
        self.log.finish().await;
    }

    async fn next_line(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        let mut is_too_long = false;
        while let Some(bytes) = self.pipe.peek().await {
            let newline = bytes.iter().position(|&byte| byte == b'\n');
            let length = newline.map_or(bytes.len(), |index| index + 1);
            is_too_long |= line.len() + length > MAX_LINE_MIB << 20;
            if !is_too_long {
                line.extend_from_slice(&bytes[..length]);
            }
            self.pipe.reader.consume(length);
            if newline.is_some() {
                break;
            }
        }
        if is_too_long {
            let text = format!("A line of output was skipped, because it is longer than {MAX_LINE_MIB} MiB.");
            self.output.send(Message::Status { text }).await;
            return Some(Vec::new());
        }
        (!line.is_empty()).then_some(line)
    }
}
