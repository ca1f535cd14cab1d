//! Random inputs for the `fuzz_` tests of this crate and of the server.
//!
//! A format's `tokens` are given as one text, with `|` between them. `PROPTEST_CASES` sets the number of inputs.

#![allow(dead_code, reason = "each crate uses a part")]

pub use proptest::collection::vec;
use proptest::{
    collection::btree_map,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, TestRunner},
};
use serde_json::{Map, Value};

const AWKWARD: &str = "\0|\r|\n|\r\n|\t| |\u{feff}|\u{85}|\u{2028}|\u{202e}|\u{1b}|é|\
    e\u{301}|İ|ß|支|🚀|\"|'|\\|%|-1|1e999|18446744073709551616";

/// Where, how many items to take out, and what to put in.
pub type Edit<T> = (Index, usize, Vec<T>);

/// Fails with the smallest input for which `property` panics.
#[track_caller]
pub fn check<S: Strategy>(inputs: S, property: impl Fn(S::Value)) {
    let mut runner = TestRunner::new(Config { failure_persistence: None, ..Config::default() });
    let outcome = runner.run(&inputs, |input| {
        property(input);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

pub fn one_of(tokens: &str) -> BoxedStrategy<String> {
    select(tokens.split('|').map(String::from).collect::<Vec<String>>()).boxed()
}

/// Mostly one of `tokens`.
pub fn token(tokens: &str) -> BoxedStrategy<String> {
    prop_oneof![16 => one_of(tokens), 3 => one_of(AWKWARD), 1 => any::<char>().prop_map(String::from)].boxed()
}

pub fn text(tokens: &str) -> BoxedStrategy<String> {
    vec(token(tokens), 0..16).prop_map(|tokens| tokens.concat()).boxed()
}

pub fn edits(tokens: &str) -> BoxedStrategy<Vec<Edit<char>>> {
    let inserted = token(tokens).prop_map(|token| token.chars().collect::<Vec<char>>());
    vec((any::<Index>(), 0..4_usize, inserted), 0..4).boxed()
}

pub fn edited<T: Clone>(mut items: Vec<T>, edits: Vec<Edit<T>>) -> Vec<T> {
    for (place, length, inserted) in edits {
        let start = place.index(items.len() + 1);
        let end = items.len().min(start + length);
        items = [&items[..start], &inserted[..], &items[end..]].concat();
    }
    items
}

/// A valid sample, with up to three edits.
pub fn mutated(sample: &str, tokens: &str) -> BoxedStrategy<String> {
    let sample: Vec<char> = sample.chars().collect();
    edits(tokens).prop_map(move |edits| edited(sample.clone(), edits).into_iter().collect::<String>()).boxed()
}

/// A valid file, with bytes changed, added or lost in up to three places.
pub fn damaged(sample: Vec<u8>) -> BoxedStrategy<Vec<u8>> {
    let edits = vec((any::<Index>(), 0..3_usize, vec(any::<u8>(), 0..3)), 0..4);
    edits.prop_map(move |edits| edited(sample.clone(), edits)).boxed()
}

/// Nested JSON, whose names and strings come from `tokens`.
pub fn object(tokens: &str) -> BoxedStrategy<Map<String, Value>> {
    let words = token(tokens);
    let fields = |names: BoxedStrategy<String>, values: BoxedStrategy<Value>| {
        btree_map(names, values, 0..5).prop_map(|fields| fields.into_iter().collect::<Map<String, Value>>()).boxed()
    };
    let odd: Vec<Value> = vec![Value::Null, true.into(), u64::MAX.into(), i64::MIN.into(), Value::from(1.5_f64)];
    let leaves = prop_oneof![(0..100_u64).prop_map(Value::from), select(odd), words.clone().prop_map(Value::String)];
    let names = words.clone();
    let values = leaves.prop_recursive(2, 12, 4, move |inner| {
        let maps = fields(names.clone(), inner.clone()).prop_map(Value::Object);
        prop_oneof![3 => maps, 1 => vec(inner, 0..4).prop_map(Value::Array)]
    });
    fields(words, values.boxed())
}
