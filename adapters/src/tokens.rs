//! Token counts, in the one form that is booked.

use std::array;

use crate::{Message, Usage};

/// The highest count that the server books. It refuses a whole report that has a higher one.
pub(crate) const MOST_TOKENS: i64 = 10_000_000_000;

/// Input, cache reads, cache writes and output, none of which includes another. Output includes reasoning.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counts(pub [u64; 4]);

impl Counts {
    /// From a source whose input includes the tokens of the cache.
    pub fn with_cache_in_input([input, read, written, output]: [u64; 4]) -> Self {
        Self([input.saturating_sub(read).saturating_sub(written), read, written, output])
    }

    pub fn combine(self, other: Self, operation: fn(u64, u64) -> u64) -> Self {
        Self(array::from_fn(|index| operation(self.0[index], other.0[index])))
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add)
    }

    pub fn beyond(self, other: Self) -> Self {
        self.combine(other, u64::saturating_sub)
    }

    /// `None` if there is nothing to book.
    pub fn report(self, provider: &str, model: &str) -> Option<Message> {
        let [input_tokens, cache_read_tokens, cache_write_tokens, output_tokens] =
            self.0.map(|count| count.min(MOST_TOKENS.cast_unsigned()).cast_signed());
        let (provider, model) = (provider.into(), model.into());
        let usage = Usage { provider, model, input_tokens, cache_read_tokens, cache_write_tokens, output_tokens };
        (self != Self::default()).then_some(Message::Usage(usage))
    }
}
