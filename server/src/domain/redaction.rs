//! Hides what could be a credential in a setting that is shown, logged or exported.
//!
//! The board approves commands by what it is shown, so nothing that a shell would act on is ever hidden.

use url::{Position, Url};

pub const HIDDEN: &str = "***REDACTED***";
const TELLING_ENDS: [&str; 4] = ["key", "token", "secret", "password"];

/// `name` is the setting's, or for an argument the flag before it.
pub fn of_setting(name: &str, text: &str) -> String {
    if name.to_lowercase().ends_with("url") {
        return in_url(text).unwrap_or_else(|| text.to_owned());
    }
    let (mut shown, mut name) = (String::new(), name);
    for piece in text.split_inclusive(is_boundary) {
        let word = piece.trim_end_matches(is_boundary);
        shown += in_word(name, word).as_deref().unwrap_or(word);
        shown += &piece[word.len()..];
        if !word.is_empty() || piece.contains(|character| !"\"' ".contains(character)) {
            name = if word.starts_with('-') && piece.ends_with([' ', '"', '\'']) { word } else { "" };
        }
    }
    shown
}

fn is_boundary(character: char) -> bool {
    character.is_whitespace() || "\"'`|;$()<>\\".contains(character)
}

fn in_word(name: &str, word: &str) -> Option<String> {
    let is_credential = |name: &str, value: &str| {
        let name = name.to_lowercase();
        TELLING_ENDS.iter().any(|end| name.ends_with(end))
            && !value.is_empty()
            && !value.starts_with('-')
            && !value.contains('&')
    };
    if is_credential(name, word) {
        return Some(HIDDEN.to_owned());
    }
    if let Some((name, _)) =
        word.split_once('=').filter(|(name, value)| !name.contains('/') && is_credential(name, value))
    {
        return Some(format!("{name}={HIDDEN}"));
    }
    let start = word[..word.find("://")?]
        .trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '+')
        .len();
    // To a shell, `&` begins another command, unless only a variable is set after it.
    let begins_command = |(at, _): &(usize, &str)| {
        *at > start
            && !word[at + 1..]
                .trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_')
                .starts_with('=')
    };
    let end = word.match_indices('&').find(begins_command).map_or(word.len(), |(at, _)| at);
    Some([&word[..start], &in_url(&word[start..end])?, &word[end..]].concat())
}

/// `None` if there is nothing to hide. Webhook services put their token in the path.
fn in_url(text: &str) -> Option<String> {
    let url = Url::parse(text).ok().filter(Url::has_host)?;
    let could_be_token = |segment: &str| {
        segment.len() >= 20 || (segment.len() >= 8 && segment.contains(|digit: char| digit.is_ascii_digit()))
    };
    let path: Vec<_> =
        url.path().split('/').map(|segment| if could_be_token(segment) { HIDDEN } else { segment }).collect();
    let has_more = url.query().or(url.fragment()).or(url.password()).is_some() || !url.username().is_empty();
    let (host, rest) =
        (&url[Position::BeforeHost..Position::AfterPort], if has_more { format!("?{HIDDEN}") } else { String::new() });
    (has_more || path.contains(&HIDDEN)).then(|| format!("{}://{host}{}{rest}", url.scheme(), path.join("/")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn credentials_are_hidden_and_commands_are_not() {
        for (name, given, shown) in [
            ("url", "https://agent.example:8443/v1/wake", "https://agent.example:8443/v1/wake"),
            ("url", "https://ann:wo$rd@agent.example/wake", "https://agent.example/wake?*"),
            (
                "url",
                "https://agent.example/hooks/T0A1B2C3D/abcdefghijklmnopqrstuvwx",
                "https://agent.example/hooks/*/*",
            ),
            ("authToken", "word", "*"),
            ("--api-key", "word", "*"),
            ("--max-tokens", "4096", "4096"),
            ("-c", "API_KEY=word run --token 'word' --secret=word now", "API_KEY=* run --token '*' --secret=* now"),
            ("-c", "run --db=postgres://ann:word@db/app é://", "run --db=postgres://db/app?* é://"),
            ("-c", "get http://a/?k=1&l=2&halt http://a/?k|sh", "get http://a/?*&halt http://a/?*|sh"),
            ("-c", "run --token;halt --token $(halt) --token=$KEY", "run --token;halt --token $(halt) --token=$KEY"),
        ] {
            assert_eq!(of_setting(name, given), shown.replace('*', HIDDEN));
        }
    }

    #[test]
    fn fuzz_a_credential_is_hidden_and_what_a_shell_acts_on_is_not() {
        let noise = || fuzzing::text("--key|KEY=|=| |;|$(|)|`|&|http://|a|ann:word@|/|?|://");
        fuzzing::check((noise(), noise()), |(before, after)| {
            let given = format!("{before} --token hunter2 db://ann:hunter2@host {after}");
            let shown = of_setting("-c", &given);
            assert!(!shown.contains("hunter2"), "{shown}");
            let mut rest = shown.chars();
            let mut boundaries = given.chars().filter(|character| is_boundary(*character));
            assert!(boundaries.all(|boundary| rest.any(|character| character == boundary)), "{shown}");
        });
    }
}
