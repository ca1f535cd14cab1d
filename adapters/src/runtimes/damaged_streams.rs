//! What the `fuzz_` tests of the runtimes share: streams of real events, damaged as a faulty CLI might.

use std::{fs, path::Path};

use proptest::{
    prelude::*,
    sample::{Index, select},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Message, Usage, fuzzing, jsonrpc::parse_object, tokens::MOST_TOKENS};

/// What happens to one line.
#[derive(Clone, Debug)]
enum Damage {
    Lost,
    RepeatedAt(Index),
    CutAt(Index),
    OneValue(Index, Value),
    EveryNumber(Value),
}

/// The files of one folder in `tests/recordings`.
pub(super) fn recordings(cli: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings").join(cli);
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.into_iter().map(|file| fs::read_to_string(file).unwrap()).collect()
}

/// For a runtime that has no recording.
pub(super) fn made_of(events: &[Value]) -> Vec<String> {
    vec![events.iter().map(Value::to_string).collect::<Vec<_>>().join("\n")]
}

/// Fails if `read` panics, or reports usage that the server would not book. It gets one stream's events at a time.
#[track_caller]
pub(super) fn check<Event: DeserializeOwned>(samples: &[String], read: impl Fn(Vec<Event>) -> Vec<Message>) {
    let usage_in = |sample: &str, damages: Vec<(Index, Damage)>| {
        let mut lines: Vec<String> = sample.lines().map(String::from).collect();
        for (place, damage) in damages {
            damage.apply(place.index(lines.len()), &mut lines);
        }
        let mut usages = Vec::new();
        for message in read(lines.iter().filter_map(|line| parse_object(line)).collect()) {
            if let Message::Usage(Usage {
                input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, ..
            }) = message
            {
                usages.push([input_tokens, cache_read_tokens, cache_write_tokens, output_tokens]);
            }
        }
        usages
    };
    assert!(samples.iter().any(|sample| !usage_in(sample, Vec::new()).is_empty()), "no sample reaches the meter");
    fuzzing::check((0..samples.len(), fuzzing::vec((any::<Index>(), any_damage()), 1..12)), |(sample, damages)| {
        for counts in usage_in(&samples[sample], damages) {
            assert!(counts != [0; 4] && counts.iter().all(|count| (0..=MOST_TOKENS).contains(count)), "{counts:?}");
        }
    });
}

fn any_damage() -> BoxedStrategy<Damage> {
    let numbers = vec![json!(0), json!(-1), json!(1.5), json!(MOST_TOKENS + 1), json!(i64::MAX), json!(u64::MAX)];
    let words = "|type|text|error|usage|completed|429";
    let values = prop_oneof![
        select(numbers.clone()),
        select(vec![json!(null), json!(true), json!([]), json!([[]])]),
        fuzzing::text(words).prop_map(Value::String),
        fuzzing::object(words).prop_map(Value::Object),
    ];
    let damages = prop_oneof![
        1 => Just(Damage::Lost),
        1 => any::<Index>().prop_map(Damage::RepeatedAt),
        1 => any::<Index>().prop_map(Damage::CutAt),
        4 => (any::<Index>(), values).prop_map(|(place, value)| Damage::OneValue(place, value)),
        3 => select(numbers).prop_map(Damage::EveryNumber),
    ];
    damages.boxed()
}

impl Damage {
    fn apply(self, at: usize, lines: &mut Vec<String>) {
        let mut line = lines[at].clone();
        let mut event: Value = serde_json::from_str(&line).unwrap_or_default();
        match self {
            Self::Lost => line.clear(),
            Self::RepeatedAt(place) => return lines.insert(place.index(lines.len()), line),
            Self::CutAt(place) => line.truncate(line.floor_char_boundary(place.index(line.len() + 1))),
            Self::OneValue(place, value) => {
                let all = pointers(&event);
                *event.pointer_mut(&all[place.index(all.len())]).unwrap() = value;
                line = event.to_string();
            }
            Self::EveryNumber(number) => {
                for pointer in pointers(&event) {
                    if let Some(found) = event.pointer_mut(&pointer).filter(|found| found.is_number()) {
                        found.clone_from(&number);
                    }
                }
                line = event.to_string();
            }
        }
        lines[at] = line;
    }
}

/// To the value itself, and to all that it holds.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => {
            fields.iter().map(|(name, child)| (name.replace('~', "~0").replace('/', "~1"), child)).collect()
        }
        Value::Array(items) => items.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect(),
        _ => Vec::new(),
    };
    let mut all = vec![String::new()];
    for (name, child) in children {
        all.extend(pointers(child).into_iter().map(|rest| format!("/{name}{rest}")));
    }
    all
}
