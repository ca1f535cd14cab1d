//! The only way out to the terminal. Agents write much of what is shown, so no control character gets through.

use std::io::{self, Write};

use serde_json::Value;

use crate::client::failure::Result;

/// Writes to the standard output, and ends the last line.
pub fn print(text: &str) -> Result<()> {
    write(if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") }.as_str())
}

/// Writes to the standard output, as it is.
pub fn write(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(harmless(text).as_bytes())?;
    Ok(out.flush()?)
}

/// Writes a line to the standard error.
pub fn note(text: &str) {
    // There is nowhere left to say that this failed.
    writeln!(io::stderr(), "{}", harmless(text)).ok();
}

/// Once printed it is the same JSON, since [`harmless`] writes JSON's own escapes.
pub fn json(value: &Value, is_pretty: bool) -> String {
    if is_pretty { format!("{value:#}") } else { value.to_string() }
}

/// Spells out what would move the cursor, recolour the screen or reorder a line.
pub fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (character.is_control() && !matches!(character, '\n' | '\t')) {
            safe.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            safe.push(character);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    const HOSTILE: &str = "a\u{1b}[2J\u{7}\r\u{7f}\u{9b}\u{202e}\tb\r\né";

    #[test]
    fn controls_are_spelt_out() {
        assert_eq!(harmless(HOSTILE), "a\\u001b[2J\\u0007\\u000d\\u007f\\u009b\\u202e\tb\né");
    }

    #[test]
    fn json_keeps_its_meaning() {
        assert_eq!(harmless(&json(&HOSTILE.into(), true)).parse::<Value>().unwrap(), HOSTILE);
    }

    #[test]
    fn fuzz_no_control_gets_through_and_json_keeps_its_meaning() {
        fuzzing::check(fuzzing::text("\u{1b}[2J|\u{7f}|\u{9b}|\u{2066}|\r|\n|\\u|a"), |text| {
            let shown = harmless(&text).replace(['\n', '\t'], "");
            assert!(!shown.contains(char::is_control) && !shown.contains(['\u{202e}', '\u{2066}']));
            let value = Value::String(text);
            assert_eq!(harmless(&json(&value, true)).parse::<Value>().unwrap(), value);
        });
    }
}
