//! The readable keys by which URLs may name agents and projects.

use super::prelude::*;
use crate::store::fold;

/// `Ann Lee` gives `ann-lee`. Letters of every script are kept.
pub fn of(name: &str) -> String {
    let folded = fold(name);
    let words: Vec<_> =
        folded.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { hex::encode(name.trim()) } else { words.join("-") }
}

/// `name` and its key, numbered (`Bob 2`) if that is what makes the key free.
pub async fn unique(name: &str, is_taken: impl AsyncFn(&str) -> Result<bool>) -> Result<(String, String)> {
    let mut candidate = name.to_owned();
    for number in 2.. {
        if !is_taken(&of(&candidate)).await? {
            break;
        }
        candidate = format!("{name} {number}");
    }
    let key = of(&candidate);
    Ok((candidate, key))
}
