//! Splits text into search terms, the same way for both databases.
//!
//! A word is one term. Scripts that are written without spaces have no words to find, so there each character and
//! the next make a term. A query matches a text that has, for each of its terms, one that starts with it.

use std::cell::LazyCell;

use caseless::Caseless;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_script::{Script, UnicodeScript};

/// Longer words are cut, in texts and queries alike.
const LONGEST_TERM: usize = 48;
const MOST_QUERY_TERMS: usize = 64;

/// Removes differences of case and of Unicode form.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Folding İ leaves a dot above the i, which nobody types.
    text.nfkd().default_case_fold().nfkc().collect::<String>().replace("i\u{307}", "i")
}

/// The terms under which `text` is indexed.
pub fn of_text(text: &str) -> Vec<String> {
    let mut terms = split(&fold(text), true);
    terms.extend(split(&fold(&camel_humps(text)), true));
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// The terms that `query` asks for.
pub fn of_query(query: &str) -> Vec<String> {
    split(&fold(query), false).into_iter().take(MOST_QUERY_TERMS).collect()
}

/// Whether the index would find `text` by `query`.
pub fn text_has_words(text: &str, query: &str) -> bool {
    let (wanted, folded, terms) = (of_query(query), fold(text), LazyCell::new(|| of_text(text)));
    // Splitting is slow, and only what begins inside a word needs it.
    let has = |wanted: &String| {
        let mut places = folded.match_indices(wanted.as_str()).peekable();
        places.peek().is_some()
            && (places.any(|(at, _)| !folded[..at].ends_with(is_word_character))
                || terms.iter().any(|term| term.starts_with(wanted)))
    };
    !wanted.is_empty() && wanted.iter().all(has)
}

/// Whether this character is part of a word, in a script that puts spaces between words.
pub fn is_word_character(character: char) -> bool {
    class(character) == Class::Word
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Word,
    Unspaced,
    Symbol,
    Gap,
}

fn class(character: char) -> Class {
    use Script::{Han, Hangul, Hiragana, Katakana, Khmer, Lao, Myanmar, Thai, Tibetan};
    match character {
        _ if character.is_ascii_alphanumeric() => Class::Word,
        _ if character.is_ascii() => Class::Gap,
        '\u{fe00}'..='\u{fe0f}' => Class::Gap,
        'ー' => Class::Unspaced,
        _ if character.is_alphanumeric() || is_combining_mark(character) => match character.script() {
            Han | Hangul | Hiragana | Katakana | Khmer | Lao | Myanmar | Thai | Tibetan => Class::Unspaced,
            _ => Class::Word,
        },
        '\u{20a0}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}' => Class::Symbol,
        _ => Class::Gap,
    }
}

/// `with_last` adds the final character of an unspaced stretch, which starts no pair, as a term of its own.
fn split(folded: &str, with_last: bool) -> Vec<String> {
    let characters: Vec<_> = folded.chars().map(|character| (character, class(character))).collect();
    let term = |part: &[(char, Class)]| part.iter().take(LONGEST_TERM).map(|(character, _)| character).collect();
    let mut terms = Vec::new();
    for stretch in characters.chunk_by(|a, b| a.1 == b.1) {
        match stretch[0].1 {
            Class::Word => terms.push(term(stretch)),
            Class::Symbol => terms.extend(stretch.chunks(1).map(term)),
            Class::Unspaced => {
                terms.extend(stretch.windows(2).map(term));
                if with_last || stretch.len() == 1 {
                    terms.push(term(&stretch[stretch.len() - 1..]));
                }
            }
            Class::Gap => {}
        }
    }
    terms
}

/// The later parts of names such as `parseConfigFile`, so that `config` finds it.
fn camel_humps(text: &str) -> String {
    let pairs = text.chars().zip(text.char_indices().skip(1));
    let starts = pairs.filter(|(before, (_, character))| before.is_lowercase() && character.is_uppercase());
    let humps = starts.flat_map(|(_, (start, _))| {
        let is_letter = |character: &char| character.is_alphanumeric() || is_combining_mark(*character);
        text[start..].chars().take_while(is_letter).take(LONGEST_TERM).chain([' '])
    });
    humps.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn queries_find_what_people_expect() {
        for (query, text) in [
            ("gear", "Photograph the Gearbox"),
            ("config", "fix parseConfigFile"),
            ("café", "myCafe\u{301}"),
            ("STRASSE", "Hauptsitz: Straße"),
            ("istanbul", "İSTANBUL"),
            ("ΟΔΌΣ", "οδός"),
            ("ĐƯỜNG", "đu\u{31b}o\u{31b}\u{300}ng"),
            ("支", "修复支付页面"),
            ("面", "修复支付页面"),
            ("支付页", "修复支付页面"),
            ("api", "修复API错误"),
            ("ｻｰﾊﾞｰ", "サーバーを直す"),
            ("ชำระ", "การชำระเงิน"),
            ("🚀", "go🚀🚀now"),
        ] {
            assert!(text_has_words(text, query), "`{query}` should find `{text}`");
        }
    }

    #[test]
    fn queries_do_not_find_other_text() {
        for (query, text) in [("付支", "修复支付页面"), ("gear wheel", "gearbox"), ("%", "100%"), ("lỗi", "lời")]
        {
            assert!(!text_has_words(text, query), "`{query}` should not find `{text}`");
        }
    }

    #[test]
    fn fuzz_a_text_finds_itself_by_terms_that_need_no_escaping() {
        fuzzing::check(
            fuzzing::text("parse|Config|*|:|&|＇|＂|ー|ﾃﾞ|หน้า|로그|ﷺ|ς|\u{fe0f}|€"),
            |text| {
                assert_eq!(text_has_words(&text, &text), !of_query(&text).is_empty());
                for term in of_text(&text) {
                    assert!((1..=LONGEST_TERM).contains(&term.chars().count()), "{term}");
                    assert!(term.chars().all(|letter| letter.is_ascii_alphanumeric() || !letter.is_ascii()), "{term}");
                }
            },
        );
    }
}
