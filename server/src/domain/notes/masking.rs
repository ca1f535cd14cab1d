//! A note reaches every later run of its project, so no secret that its author holds may stay in it.

use holdco_adapters::Secrets;

use crate::domain::{agents, bindings, prelude::*, projects, runs::briefing};

/// What each of Holdco's own tokens starts with. Only their hashes are stored, so they are known by their shape.
const TOKEN_START: &str = "hc_";
const SHORTEST_TOKEN: usize = 36;

pub struct Masker(Secrets);

impl Masker {
    /// For the secrets of the project, and of the calling agent.
    pub async fn load(tx: &Tx, project: &project::Model) -> Result<Self> {
        let (mut bound, mut sensitive) = (vec![projects::env(tx, project)?], Vec::new());
        if let Some(agent) = tx.require::<agent::Model>("agentId", tx.actor.agent_id()).await? {
            sensitive.push(briefing::signing_secret(tx, agent.id));
            for on_fallback in [false, true] {
                let config = agents::config(tx, &agents::fallback::applied(tx, &agent, on_fallback)?)?;
                bound.extend(bindings::CONFIG_KEYS.iter().filter_map(|key| config.get(*key)?.as_object().cloned()));
            }
        }
        // One at a time, so that a secret which has lost its value does not hide the others.
        for binding in bound.into_iter().flatten() {
            match bindings::resolve(tx, tx.company_id, "env", &Object::from_iter([binding])).await {
                Ok(resolved) => sensitive.extend(resolved.sensitive),
                Err(error) if error.is_refusal() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Self(Secrets::new(&sensitive)))
    }

    /// Also makes the line ends plain. A secret of several lines may have been written with either kind.
    pub fn mask(&self, text: &str) -> String {
        let plain = self.0.mask(text).replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{fffd}");
        without_tokens(&self.0.mask(&plain))
    }
}

fn without_tokens(text: &str) -> String {
    let is_outside = |character: char| !character.is_ascii_alphanumeric() && !"_-".contains(character);
    let (mut shown, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(TOKEN_START) {
        let length = rest[start..].find(is_outside).unwrap_or(rest.len() - start);
        let (word, after) = rest[start..].split_at(length);
        shown.extend([&rest[..start], if length >= SHORTEST_TOKEN { "***" } else { word }]);
        rest = after;
    }
    shown + rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn fuzz_a_token_is_masked_wherever_it_stands() {
        let (token, noise) = (format!("hc_{}", "k".repeat(SHORTEST_TOKEN)), || fuzzing::text("hc_|hc|_|-|a| "));
        fuzzing::check((noise(), noise()), |(before, after)| {
            assert!(!without_tokens(&format!("{before}{token}{after}")).contains("kkkkkkkk"));
            let short: String = before.chars().take(SHORTEST_TOKEN - 1).collect();
            assert_eq!(without_tokens(&short), short);
        });
    }
}
