//! Refuses JSON and YAML that would take a parser far more memory or time than their bytes suggest.
//!
//! A parsed value takes up to 300 bytes, and its text as few as two. These scans allocate nothing.

use std::fmt::Display;

const MOST_JSON_VALUES: usize = 300_000;
const MOST_COLUMN_VALUES: usize = 1_100_000;
const MOST_YAML_VALUES: usize = 500_000;
pub const DEEPEST_YAML: usize = 32;
/// The YAML scanner's time grows with the square of this.
const MOST_OPEN_BRACKETS: u16 = 1000;

fn too_deep(deepest: impl Display) -> String {
    format!("is nested more than {deepest} deep")
}

/// Keys count as values. Text that is no JSON is left to the parser.
pub fn check_json(text: &[u8], deepest: usize) -> Result<(), String> {
    check_json_within(text, deepest, MOST_JSON_VALUES)
}

/// For the text of a column, which may hold JSON. The longest document passes, whatever it has.
pub fn check_column(text: &str) -> Result<(), String> {
    check_json_within(text.as_bytes(), usize::MAX, MOST_COLUMN_VALUES)
}

fn check_json_within(text: &[u8], deepest: usize, most_values: usize) -> Result<(), String> {
    let (mut values, mut open, mut bytes) = (1, 0_usize, text.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(&b'\\') {
                    bytes.next();
                }
            }
            b'[' | b'{' if open > deepest => return Err(too_deep(deepest)),
            b'[' | b'{' => (values, open) = (values + 1, open + 1),
            b']' | b'}' => open = open.saturating_sub(1),
            b',' | b':' => values += 1,
            _ => {}
        }
        if values > most_values {
            return Err(format!("has more than {most_values} values"));
        }
    }
    Ok(())
}

/// It cannot tell syntax from text, so it counts each sign that could begin a value.
pub fn check_yaml(text: &str) -> Result<(), String> {
    // Any bracket may be where a flow collection begins. For each state, this has the deepest reading that is in it.
    let (mut depths, mut values) = ([0_u16; STATES.len()], 0);
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let ends_word = characters.peek().is_none_or(|&next| is_blank(next));
        let opens = matches!(character, '[' | '{');
        values += usize::from(opens || character == ',' || (ends_word && matches!(character, '-' | '?' | ':')));
        if values > MOST_YAML_VALUES {
            return Err(format!("has more than {MOST_YAML_VALUES} values, counting each comma as one"));
        }
        if !opens && depths == [0; STATES.len()] {
            continue;
        }
        if character == '\u{feff}' {
            return Err("has a byte-order mark inside brackets".into());
        }
        let before = std::mem::take(&mut depths);
        depths[Flow::Between as usize] = u16::from(opens);
        for (state, depth) in STATES.into_iter().zip(before).filter(|(_, depth)| *depth > 0) {
            let (state, change) = state.after(character, ends_word);
            depths[state as usize] = depths[state as usize].max(depth.saturating_add_signed(change));
        }
        if depths[Flow::Between as usize] > MOST_OPEN_BRACKETS {
            return Err(too_deep(DEEPEST_YAML));
        }
    }
    Ok(())
}

/// Where a scanner is inside YAML's brackets, which quotes, comments and tags can hide.
#[derive(Clone, Copy)]
enum Flow {
    Between,
    Word,
    AfterWord,
    Anchor,
    Tag,
    LongTag,
    Comment,
    Single,
    Double,
    Escape,
}

const STATES: [Flow; 10] = {
    use Flow::*;
    [Between, Word, AfterWord, Anchor, Tag, LongTag, Comment, Single, Double, Escape]
};

impl Flow {
    /// Also gives the change in depth.
    fn after(self, character: char, ends_word: bool) -> (Self, i16) {
        use Flow::*;
        let state = match (self, character) {
            (Single, '\'') | (Double, '"') | (LongTag, '>') => Between,
            (Double, '\\') => Escape,
            (Double | Escape, _) => Double,
            (Comment, _) if is_break(character) => Between,
            (Single | LongTag | Comment, _) => self,
            (_, '[' | '{') => return (Between, 1),
            (_, ']' | '}') => return (Between, -1),
            (_, ',') => Between,
            (Word | AfterWord, _) if is_blank(character) => AfterWord,
            _ if is_blank(character) => Between,
            (Between | AfterWord, '#') => Comment,
            (Word | AfterWord, ':') if ends_word => Between,
            (Word | AfterWord, _) => Word,
            (Between, '-') if ends_word => Between,
            (Tag, '<') => LongTag,
            (Tag, _) | (Between, '!') => Tag,
            (_, ':' | '?') => Between,
            (Anchor, _) | (_, '&' | '*') => Anchor,
            (_, '\'') => Single,
            (_, '"') => Double,
            _ => Word,
        };
        (state, 0)
    }
}

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t') || is_break(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_counted_outside_its_strings() {
        let many = "0,".repeat(MOST_JSON_VALUES);
        assert!(check_json(format!(r#"["\\", {many}0]"#).as_bytes(), 4).unwrap_err().contains("values"));
        assert_eq!(check_json(format!(r#"["\"{many}[[[[[["]"#).as_bytes(), 4), Ok(()));
        assert!(check_json(b"[[[[[[", 4).unwrap_err().contains("4 deep"));
    }

    #[test]
    fn a_hidden_bracket_closes_nothing() {
        for level in
            ["[", r#"["]","#, r#"["\"]","#, "['a'']',", "[ #]\n", "[a #]\n,", "[!<]> a,", "[&a ']',", "{a: '}', b: "]
        {
            assert!(check_yaml(&level.repeat(1001)).unwrap_err().contains("deep"), "{level}");
        }
        for line in ["a: [\"b\", 'c']\n", "- It's [a link](there)\n", "a: \"See [this] and {that}\"\n", "a: [it's]\n"] {
            assert_eq!(check_yaml(&line.repeat(2000)), Ok(()), "{line}");
        }
        assert!(check_yaml(&"- 0\n".repeat(MOST_YAML_VALUES + 1)).unwrap_err().contains("values"));
    }
}
