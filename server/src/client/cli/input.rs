//! What comes from files, the standard input and the person at the terminal.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
    sync::atomic::{AtomicBool, Ordering},
};

use crate::client::failure::{Kind, Result};

pub const STDIN: &str = "-";
/// More than a request can hold, even of UTF-16.
const MOST_TEXT_BYTES: u64 = 8 << 20;

/// A file's text, whatever its byte-order mark and line ends.
pub fn text(path: &str) -> Result<String> {
    Ok(decoded(path)?.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The line end that `echo` and editors add is no part of it.
pub fn secret(name: &str, path: Option<&str>) -> Result<String> {
    if path.is_none() && io::stdin().is_terminal() {
        return Ok(rpassword::prompt_password(format!("The {name}: "))?);
    }
    let text = decoded(path.unwrap_or(STDIN))?;
    let line = text.trim_end_matches(['\r', '\n']);
    // Some programs refuse a key of several lines that lacks its last line end.
    Ok(if line.contains('\n') { text } else { line.to_owned() })
}

pub fn bytes(path: &str, most: u64) -> Result<Vec<u8>> {
    static IS_STDIN_READ: AtomicBool = AtomicBool::new(false);
    let mut bytes = Vec::new();
    let read = match path {
        STDIN if IS_STDIN_READ.swap(true, Ordering::Relaxed) => {
            return Err(Kind::Invalid.because("Only one text can come from the standard input."));
        }
        STDIN => io::stdin().take(most + 1).read_to_end(&mut bytes),
        _ => File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)),
    };
    match read {
        Err(error) => Err(Kind::Invalid.because(format!("Cannot read {}: {error}.", named(path)))),
        Ok(length) if length as u64 > most => {
            Err(Kind::Invalid.because(format!("There is more than {} MiB in {}.", most >> 20, named(path))))
        }
        Ok(_) => Ok(bytes),
    }
}

pub fn confirm() -> Result<()> {
    if !io::stdin().is_terminal() {
        return Err(Kind::Invalid.because("This cannot be undone. Add --yes to go ahead."));
    }
    match answer("This cannot be undone. Go ahead? [y/N] ")?.unwrap_or_default().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Kind::Failed.because("Nothing was changed.")),
    }
}

/// The line that the person types. `None` if nobody is there.
pub fn answer(question: &str) -> Result<Option<String>> {
    if !io::stdin().is_terminal() {
        return Ok(None);
    }
    eprint!("{question}");
    Ok(io::stdin().lines().next().transpose()?.map(|line| line.trim().to_owned()))
}

fn decoded(path: &str) -> Result<String> {
    let bytes = bytes(path, MOST_TEXT_BYTES)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let refuse = |problem| Err(Kind::Invalid.because(format!("The text in {} {problem}.", named(path))));
    match text {
        _ if is_malformed => refuse("is not UTF-8. Save it as UTF-8"),
        text if text.contains('\0') => refuse("has a NUL character. Save it as UTF-8, without that"),
        // More often a command before this one failed than a text is meant to be wiped.
        text if text.trim().is_empty() => refuse("is empty"),
        text => Ok(text.into_owned()),
    }
}

fn named(path: &str) -> &str {
    if path == STDIN { "the standard input" } else { path }
}
