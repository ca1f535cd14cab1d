//! Carries the messages of plugins' streams to the other servers, in pieces that fit a notification.

use std::{collections::HashMap, mem};

use holdco_entities::{CompanyId, ServerId};
use serde::{Deserialize, Serialize};

/// A character of JSON text takes at most 4 bytes when it is quoted again, and a payload holds 8,000.
const PIECE_CHARS: usize = 1800;
/// Beyond this, messages are dropped, as they are for a listener that falls behind.
const MOST_UNSENT: usize = 256;

#[derive(Serialize, Deserialize)]
pub(super) struct Piece {
    company: CompanyId,
    text: String,
    is_first: bool,
    is_last: bool,
}

#[derive(Default)]
pub(super) struct Streams {
    unsent: Vec<Piece>,
    /// The message that each server is in the middle of.
    begun: HashMap<ServerId, String>,
}

impl Streams {
    pub fn send(&mut self, company: CompanyId, message: &str) {
        if self.unsent.len() >= MOST_UNSENT {
            return;
        }
        let characters: Vec<_> = message.chars().collect();
        let count = characters.len().div_ceil(PIECE_CHARS);
        self.unsent.extend(characters.chunks(PIECE_CHARS).zip(1..).map(|(text, number)| Piece {
            company,
            text: text.iter().collect(),
            is_first: number == 1,
            is_last: number == count,
        }));
    }

    pub fn take_unsent(&mut self) -> Vec<Piece> {
        mem::take(&mut self.unsent)
    }

    /// Returns a message once it is whole.
    pub fn receive(&mut self, sender: ServerId, piece: Piece) -> Option<(CompanyId, String)> {
        let begun = self.begun.remove(&sender);
        let message = if piece.is_first { piece.text } else { begun? + &piece.text };
        if piece.is_last {
            return Some((piece.company, message));
        }
        self.begun.insert(sender, message);
        None
    }
}
