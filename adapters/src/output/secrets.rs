//! Finds secret values in text, whole or arriving in pieces.

use aho_corasick::{AhoCorasick, Input, MatchKind};

const MASK: &str = "***";

/// Masks some values in text.
pub struct Secrets {
    spellings: Vec<String>,
    finder: AhoCorasick,
}

/// The end of a stream so far, kept back because more text could make it a secret.
#[derive(Default)]
pub(super) struct Held {
    text: String,
    /// How many of its bytes lie under a mask that has already gone out.
    covered: usize,
}

impl Secrets {
    pub fn new(values: &[String]) -> Self {
        let mut spellings: Vec<_> = values.iter().flat_map(|value| spellings(value)).collect();
        spellings.retain(|spelling| !spelling.is_empty());
        spellings.sort();
        spellings.dedup();
        let finder = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(&spellings)
            .expect("the automaton holds gigabytes of patterns");
        Self { spellings, finder }
    }

    pub fn mask(&self, text: &str) -> String {
        self.mask_range(text, 0, text.len()).0
    }

    /// Adds a piece to a stream, and returns the masked text that is now safe to show.
    pub(super) fn mask_piece(&self, held: &mut Held, piece: &str) -> String {
        held.text.push_str(piece);
        let settled = self.undecided_from(&held.text);
        let (masked, reached) = self.mask_range(&held.text, held.covered, settled);
        held.text.drain(..settled);
        held.covered = reached - settled;
        masked
    }

    pub(super) fn mask_rest(&self, held: Held) -> String {
        self.mask_range(&held.text, held.covered, held.text.len()).0
    }

    /// Masks `text[from..until]`. Also returns where it stopped, which is past `until` if a secret straddles that.
    fn mask_range(&self, text: &str, from: usize, until: usize) -> (String, usize) {
        let mut masked = String::with_capacity(until);
        let (mut reached, mut search_from) = (from, 0);
        while let Some(found) = self.finder.find(Input::new(text).range(search_from..))
            && found.start() < until
        {
            if found.start() >= reached {
                masked.push_str(&text[reached..found.start()]);
                masked.push_str(MASK);
            }
            reached = reached.max(found.end());
            // Secrets may overlap.
            search_from = found.start() + 1;
        }
        let end = reached.max(until);
        masked.push_str(&text[reached..end]);
        (masked, end)
    }

    /// The start of the longest tail that is the beginning of a secret.
    fn undecided_from(&self, text: &str) -> usize {
        let text = text.as_bytes();
        let tail_of = |secret: &String| {
            let earliest = text.len().saturating_sub(secret.len() - 1);
            (earliest..text.len()).find(|&start| secret.as_bytes().starts_with(&text[start..]))
        };
        self.spellings.iter().filter_map(tail_of).min().unwrap_or(text.len())
    }
}

/// A value as it is and in JSON, where some encoders escape all but ASCII.
fn spellings(value: &str) -> [String; 3] {
    // Programs often trim a value that was pasted with a newline.
    let value = value.trim();
    let quoted = serde_json::Value::from(value).to_string();
    let escaped = &quoted[1..quoted.len() - 1];
    let ascii = escaped.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    [super::without_nul(value), escaped.to_owned(), ascii.collect()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    fn secrets(values: &[&str]) -> Secrets {
        Secrets::new(&values.iter().map(ToString::to_string).collect::<Vec<_>>())
    }

    #[test]
    fn masking_does_not_depend_on_where_the_text_is_split() {
        let secrets = secrets(&["abcd", "abcdefgh", "ghij", "xyxy", ""]);
        let (text, expected) = ("1 abcd 2 abcdefghij 3 xyxyxyxy 4 abcdabcd abc", "1 *** 2 *** 3 *** 4 ****** abc");
        assert_eq!(secrets.mask(text), expected);
        for size in 1..text.len() {
            let mut held = Held::default();
            let pieces = text.as_bytes().chunks(size).map(|piece| str::from_utf8(piece).unwrap());
            let shown: String = pieces.map(|piece| secrets.mask_piece(&mut held, piece)).collect();
            assert_eq!(shown + &secrets.mask_rest(held), expected, "in pieces of {size}");
        }
    }

    #[test]
    fn only_a_possible_secret_is_held_back() {
        let (secrets, mut held) = (secrets(&["hunter2"]), Held::default());
        assert_eq!(secrets.mask_piece(&mut held, "a hunt"), "a ");
        assert_eq!(secrets.mask_piece(&mut held, "ing trip"), "hunting trip");
        assert_eq!(secrets.mask_piece(&mut held, " hunter2"), " ***");
    }

    #[test]
    fn escaped_and_trimmed_spellings_are_masked() {
        let secrets = secrets(&["pä\"ss\n🚀\n"]);
        assert_eq!(secrets.mask("pä\"ss\n🚀"), "***");
        assert_eq!(secrets.mask(r#"["pä\"ss\n🚀", "p\u00e4\"ss\n\ud83d\ude80"]"#), r#"["***", "***"]"#);
    }

    #[test]
    fn fuzz_no_secret_shows_however_the_text_is_split() {
        const TOKENS: &str = "a|b|ab|é|🚀|\"|\\\"";
        let values = fuzzing::vec(fuzzing::vec(fuzzing::one_of(TOKENS), 1..4), 0..3);
        fuzzing::check((values, fuzzing::text(TOKENS), 1..6_usize), |(values, noise, size)| {
            let values: Vec<String> = values.iter().map(|tokens| tokens.concat()).collect();
            let (secrets, text) = (Secrets::new(&values), format!("{noise}{}{noise}", values.concat()));
            let whole = secrets.mask(&text);
            assert!(values.iter().all(|value| !whole.contains(value.as_str())), "{whole}");

            let (characters, mut held) = (text.chars().collect::<Vec<char>>(), Held::default());
            let pieces = characters.chunks(size).map(|piece| piece.iter().collect::<String>());
            let shown: String = pieces.map(|piece| secrets.mask_piece(&mut held, &piece)).collect();
            assert_eq!(shown + &secrets.mask_rest(held), whole);
        });
    }
}
