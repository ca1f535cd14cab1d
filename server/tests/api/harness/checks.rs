//! Assertions over JSON, and waiting for a condition.

use std::{
    fmt::Debug,
    time::{Duration, Instant},
};

use serde_json::Value;

/// Long enough for a loaded machine. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(45);

/// Whether `actual` has all that `expected` has. Objects may have more keys; arrays must have the same length.
pub fn has(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().all(|(key, expected)| actual.get(key).is_some_and(|actual| has(actual, expected)))
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, e)| has(a, e))
        }
        (Value::Number(actual), Value::Number(expected)) => actual.as_f64() == expected.as_f64(),
        _ => actual == expected,
    }
}

#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    assert!(has(actual, &expected), "expected {expected}\nin {actual}");
}

/// Asserts that `part` is in a string, or anywhere in the JSON text of any other value.
#[track_caller]
pub fn assert_mentions(value: &Value, part: &str) {
    let whole = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    assert!(whole.contains(part), "expected `{part}` in {whole}");
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
pub fn number(value: &Value) -> i64 {
    value.as_i64().unwrap_or_else(|| panic!("{value} is not an integer"))
}

#[track_caller]
pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not an array"))
}

/// One field of each item, as an array.
#[track_caller]
pub fn each(list: &Value, field: &str) -> Value {
    items(list).iter().map(|item| item[field].clone()).collect()
}

/// The items that have `expected`, as an array.
#[track_caller]
pub fn matching(list: &Value, expected: Value) -> Value {
    items(list).iter().filter(|item| has(item, &expected)).cloned().collect()
}

/// The one item that has `expected`.
#[track_caller]
pub fn only(list: &Value, expected: Value) -> Value {
    match items(&matching(list, expected.clone())) {
        [item] => item.clone(),
        found => panic!("{} items have {expected} in {list}", found.len()),
    }
}

/// Asks until the answer is `Ok`. The last `Err` says what was seen instead.
pub async fn eventually<T, E: Debug>(what: &str, mut probe: impl AsyncFnMut() -> Result<T, E>) -> T {
    let deadline = Instant::now() + PATIENCE;
    let mut pause = Duration::from_millis(5);
    loop {
        match probe().await {
            Ok(found) => return found,
            Err(seen) => assert!(Instant::now() < deadline, "gave up waiting for {what}; last saw {seen:?}"),
        }
        tokio::time::sleep(pause).await;
        pause = (pause * 2).min(Duration::from_millis(100));
    }
}
