//! JSON-RPC 2.0 messages, one to a line.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

pub const METHOD_NOT_FOUND: i64 = -32601;

/// With a `method` it is a request or a notification, and with none a response.
#[derive(Deserialize)]
pub struct Incoming {
    pub id: Option<Value>,
    pub method: Option<String>,
    #[serde(default)]
    pub params: Value,
    #[serde(default)]
    pub result: Value,
    pub error: Option<Refusal>,
    /// From a plugin's worker: which of the host's calls it is handling.
    #[serde(rename = "paperclipInvocationId")]
    pub invocation: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Refusal {
    pub code: i64,
    pub message: String,
    pub data: Option<Value>,
}

impl Refusal {
    pub fn text(&self) -> String {
        self.data.as_ref().map_or_else(|| self.message.clone(), |data| format!("{}: {data}", self.message))
    }
}

impl Incoming {
    pub fn parse(line: &str) -> Option<Self> {
        parse_object(line)
    }
}

/// JavaScript writes half a surrogate pair when it has cut a text through an emoji. That half becomes U+FFFD.
pub(crate) fn parse_object<T: DeserializeOwned>(line: &str) -> Option<T> {
    let line = Some(line).filter(|line| line.trim_start().starts_with('{'))?;
    serde_json::from_str(line).or_else(|_| serde_json::from_str(&without_lone_surrogates(line))).ok()
}

/// The line that carries `message`.
pub fn line(mut message: Value) -> String {
    message["jsonrpc"] = "2.0".into();
    // Node 24 ends a line at either of these.
    format!("{message}\n").replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

fn without_lone_surrogates(mut json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    while let Some(start) = json.find('\\') {
        let (before, escape) = json.split_at(start);
        let (kept, length) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (&escape[..12], 12),
            (Some(0xd800..=0xdfff), _) => ("\\ufffd", 6),
            _ => escape.get(..2).map_or(("\\", 1), |pair| (pair, 2)),
        };
        mended.extend([before, kept]);
        json = &escape[length..];
    }
    mended + json
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fuzzing;

    #[test]
    fn half_an_emoji_does_not_lose_the_message() {
        let incoming = Incoming::parse(r#"{"result": "\ud83d\ude00 \ud83d \\ud83d \ude00"}"#).unwrap();
        assert_eq!(incoming.result, "😀 \u{fffd} \\ud83d \u{fffd}");
    }

    #[test]
    fn a_line_holds_no_separator() {
        let line = line(json!({ "result": "a\u{2028}b\u{2029}" }));
        assert!(line.is_ascii());
        assert_eq!(Incoming::parse(&line).unwrap().result, "a\u{2028}b\u{2029}");
    }

    #[test]
    fn fuzz_a_message_is_one_line_and_reads_back() {
        fuzzing::check(fuzzing::object("id|\\ud83d|\u{2029}"), |result| {
            let line = line(json!({ "result": result }));
            assert_eq!(line.find(['\n', '\r', '\u{2028}', '\u{2029}']), Some(line.len() - 1));
            assert_eq!(Incoming::parse(&line).unwrap().result, Value::Object(result));
        });
    }

    #[test]
    fn fuzz_escapes_read_as_lossy_utf16() {
        let units = fuzzing::vec(fuzzing::one_of("d83d|de00|DBFF|dc00|005c|0041"), 0..8);
        fuzzing::check((units, fuzzing::text(r"\|\u|\ud83d|\ude00|d8|0")), |(units, noise)| {
            let escaped: String = units.iter().map(|unit| format!("\\u{unit}")).collect();
            let units: Vec<u16> = units.iter().map(|unit| u16::from_str_radix(unit, 16).unwrap()).collect();
            let incoming = Incoming::parse(&format!("{{\"result\": \"{escaped}\"}}")).unwrap();
            assert_eq!(incoming.result, String::from_utf16_lossy(&units));
            assert_eq!(without_lone_surrogates(&noise).len(), noise.len());
        });
    }
}
