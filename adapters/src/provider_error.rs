//! What a model provider's refusal means, for runtimes that pass it on with no type of their own.
//!
//! Only a runtime's error field may be given to this module, never anything that the agent said or a tool printed.

use std::time::Duration;

use crate::{
    Failure,
    FailureKind::{self, *},
};

/// Providers give several meanings to one status, and tell them apart by these codes and fixed sentences.
#[rustfmt::skip]
const SIGNS: &[(FailureKind, &[&str])] = &[
    (OutOfCredit, &["insufficient_quota", "billing_error", "credit balance is too low", "spending cap"]),
    (QuotaSpent, &["usage_limit_reached", "usage limit", "daily quota", "exhausted your capacity"]),
    (Authentication, &["api_key_invalid", "api key not valid", "invalid_api_key", "authentication_error"]),
    (ConversationTooLarge, &[
        "context_length_exceeded", "request_too_large", "prompt is too long", "exceeds the context window",
        "maximum context length", "input token count", "exceeds the available context size",
    ]),
    (RateLimit, &["rate_limit_error", "rate_limit_exceeded"]),
];

const BEFORE_A_WAIT: [&str; 3] = ["reset after ", "retry in ", "try again in "];

/// `status` is the HTTP status, and `error` the body or the message.
pub(crate) fn classify(status: Option<u16>, error: &str, is_resumed: bool) -> Failure {
    let lower = error.to_lowercase();
    let signed = SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| lower.contains(sign)));
    let kind = match (signed, status) {
        (Some((kind, _)), _) => *kind,
        // The history is the usual cause. If it is not, a fresh conversation fails too, and then as `Failed`.
        (None, Some(400)) if is_resumed => ConversationPoisoned,
        (None, Some(404)) => Misconfigured,
        (None, Some(413)) => ConversationTooLarge,
        (None, Some(status)) => FailureKind::of_http_status(status),
        (None, None) => Provider,
    };
    let retry_after = matches!(kind, RateLimit | QuotaSpent).then(|| named_wait(&lower)).flatten();
    Failure { retry_after, ..Failure::new(kind, error) }
}

/// The time until a moment given in seconds since 1970.
pub(crate) fn time_until(unix_seconds: u64) -> Option<Duration> {
    Some(Duration::from_secs(unix_seconds).saturating_sub(std::time::UNIX_EPOCH.elapsed().ok()?))
}

/// Reads "reset after 2h3m10s", "retry in 1.5s" and "try again in ~12 min".
fn named_wait(error: &str) -> Option<Duration> {
    let mut rest = BEFORE_A_WAIT.iter().find_map(|words| error.split_once(words))?.1;
    let mut seconds = 0.0;
    loop {
        let (number, after) = leading(rest.trim_start_matches(['~', ' ']), |c| c.is_ascii_digit() || c == '.');
        let (unit, after) = leading(after.trim_start(), |c| c.is_ascii_alphabetic());
        let length = match unit {
            "ms" => 0.001,
            "s" | "sec" | "second" | "seconds" => 1.0,
            "m" | "min" | "minute" | "minutes" => 60.0,
            "h" | "hour" | "hours" => 3600.0,
            "d" | "day" | "days" => 86_400.0,
            _ => break,
        };
        let Ok(number) = number.parse::<f64>() else { break };
        seconds += number * length;
        rest = after;
    }
    Duration::try_from_secs_f64(seconds).ok().filter(|wait| !wait.is_zero())
}

fn leading(text: &str, belongs: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn one_status_has_several_meanings() {
        for (status, error, is_resumed, kind) in [
            (429, r#"{"code": "insufficient_quota"}"#, false, OutOfCredit),
            (429, "You have exhausted your daily quota on this model.", false, QuotaSpent),
            (429, "Slow down.", false, RateLimit),
            (400, "Your credit balance is too low to access the Anthropic API.", true, OutOfCredit),
            (400, "API key not valid. Please pass a valid API key.", true, Authentication),
            (400, "prompt is too long: 200001 tokens > 200000 maximum", true, ConversationTooLarge),
            (400, "Invalid `signature` in `thinking` block", true, ConversationPoisoned),
            (400, "Invalid `signature` in `thinking` block", false, Failed),
            (404, "No such model.", false, Misconfigured),
            (529, "Overloaded", true, Provider),
        ] {
            assert_eq!(classify(Some(status), error, is_resumed).kind, kind, "{error}");
        }
    }

    #[test]
    fn a_named_wait_is_read() {
        for (error, millis) in [
            ("Your quota will reset after 2h3m10s.", Some(7_390_000)),
            ("Please retry in 1.5s.", Some(1500)),
            ("Please try again in 250ms. Visit", Some(250)),
            ("You have hit your usage limit. Try again in ~12 min.", Some(720_000)),
            ("Try again in a while.", None),
            ("Retry in 99999999999999999999999 days", None),
        ] {
            assert_eq!(classify(Some(429), error, false).retry_after, millis.map(Duration::from_millis), "{error}");
        }
    }

    #[test]
    fn fuzz_a_wait_is_read_whatever_follows_it() {
        let noise = fuzzing::text("retry in |Try again in |usage limit|~| |0|1|9|.|ms|s|min|h|days");
        fuzzing::check((noise, 1..100_000_u64), |(noise, seconds)| {
            assert_ne!(classify(Some(429), &noise, false).retry_after, Some(Duration::ZERO));
            let error = format!("Reset after {}m{}s, {noise}", seconds / 60, seconds % 60);
            assert_eq!(classify(Some(429), &error, false).retry_after, Some(Duration::from_secs(seconds)));
        });
    }
}
