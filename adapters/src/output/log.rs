//! Turns a stream of raw bytes into `Log` messages.

use super::{Output, secrets::Held, without_nul};
use crate::{Message, Stream};

const MAX_CHUNK_BYTES: usize = 64 * 1024;
const TAIL_BYTES: usize = 2 * 1024;

pub(crate) struct Log<'a> {
    output: &'a Output,
    stream: Stream,
    /// The first bytes of a character whose end has not arrived.
    undecoded: Vec<u8>,
    held: Held,
    tail: String,
}

impl<'a> Log<'a> {
    pub(super) fn new(output: &'a Output, stream: Stream) -> Self {
        Self { output, stream, undecoded: Vec::new(), held: Held::default(), tail: String::new() }
    }

    pub async fn write(&mut self, bytes: &[u8]) {
        self.undecoded.extend_from_slice(bytes);
        self.decode(self.undecoded.len() - unfinished_character(&self.undecoded)).await;
    }

    /// Sends what was held back, and returns the masked end of the stream, to explain a failure with.
    pub async fn finish(mut self) -> String {
        self.decode(self.undecoded.len()).await;
        let rest = self.output.secrets.mask_rest(std::mem::take(&mut self.held));
        self.send(&rest).await;
        self.tail
    }

    async fn decode(&mut self, length: usize) {
        let bytes = &self.undecoded[..length];
        // Strict validation is many times faster than the lossy kind, and nearly always enough.
        let text = str::from_utf8(bytes).map_or_else(|_| without_nul(&String::from_utf8_lossy(bytes)), without_nul);
        self.undecoded.drain(..length);
        let masked = self.output.secrets.mask_piece(&mut self.held, &text);
        self.send(&masked).await;
    }

    async fn send(&mut self, mut masked: &str) {
        self.tail.push_str(masked);
        self.tail.drain(..self.tail.ceil_char_boundary(self.tail.len().saturating_sub(TAIL_BYTES)));
        while !masked.is_empty() {
            let (chunk, rest) = masked.split_at(masked.floor_char_boundary(MAX_CHUNK_BYTES));
            self.output.deliver(Message::Log { stream: self.stream, chunk: chunk.to_owned() }).await;
            masked = rest;
        }
    }
}

/// How many bytes at the end are a valid but incomplete UTF-8 sequence.
fn unfinished_character(bytes: &[u8]) -> usize {
    let is_unfinished =
        |length: &usize| str::from_utf8(&bytes[bytes.len() - length..]).is_err_and(|error| error.error_len().is_none());
    (1..=bytes.len().min(3)).find(is_unfinished).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn odd_bytes_and_split_characters_come_out_as_clean_text() {
        let bytes = ["支付 🚀 mật-khẩu \0".as_bytes(), b"\xff \xf0\x9f"].concat();
        for size in 1..=bytes.len() {
            let (output, _receiver) = Output::new(vec!["mật-khẩu".into()]);
            let mut log = output.log(Stream::Stdout);
            for piece in bytes.chunks(size) {
                log.write(piece).await;
            }
            assert_eq!(log.finish().await, "支付 🚀 *** \u{FFFD}\u{FFFD} \u{FFFD}", "in pieces of {size}");
        }
    }
}
