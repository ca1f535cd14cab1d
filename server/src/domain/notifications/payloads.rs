//! A notice as each service takes it. What users wrote stays text, and is cut so that no service refuses it.

use url::Url;

use super::notice::Notice;
use crate::domain::prelude::*;

// In bytes, after escaping. With the link they fit the tightest limit, which is Discord's 2000 characters.
const TITLE_BYTES: usize = 300;
const TEXT_BYTES: usize = 1200;
const COMPANY_BYTES: usize = 100;
const MAIL_TEXT_BYTES: usize = 20_000;
/// Keeps a whole body near the 20 kB that Standard Webhooks advises.
const DETAILS_BYTES: usize = 16_000;
const DISCORD_SUPPRESS_EMBEDS: u32 = 1 << 2;

pub fn webhook(notice: &Notice) -> Value {
    let mut activity = notice.activity.clone();
    if let Some(row) = &mut activity {
        row.details.take_if(|details| details.0.get().len() > DETAILS_BYTES);
    }
    let data = json!({
        "companyId": notice.company_id,
        "companyName": notice.company,
        "title": title(notice),
        "text": cut(&notice.text, TEXT_BYTES, String::push),
        "url": notice.url,
        "activity": activity,
    });
    json!({ "type": notice.event, "timestamp": notice.time, "data": data })
}

/// Slack parses nothing in the `text` elements of rich text. The outer `text` is only for push notifications.
pub fn slack(notice: &Notice) -> Value {
    let escape = |out: &mut String, character: char| match character {
        '&' => out.push_str("&amp;"),
        '<' => out.push_str("&lt;"),
        '>' => out.push_str("&gt;"),
        _ => out.push(character),
    };
    let elements = json!([
        { "type": "text", "text": heading(notice, String::push), "style": { "bold": true } },
        { "type": "text", "text": format!("\n{}\n", cut(&notice.text, TEXT_BYTES, String::push)) },
        { "type": "link", "url": notice.url, "text": "Open in Holdco" },
    ]);
    json!({
        "text": heading(notice, escape),
        "mrkdwn": false,
        "unfurl_links": false,
        "unfurl_media": false,
        "blocks": [{ "type": "rich_text", "elements": [{ "type": "rich_text_section", "elements": elements }] }],
    })
}

pub fn discord(notice: &Notice) -> Value {
    let escape = |out: &mut String, character: char| {
        if character.is_ascii_punctuation() {
            out.push('\\');
        }
        out.push(character);
    };
    let content =
        format!("**{}**\n{}\n<{}>", heading(notice, escape), cut(&notice.text, TEXT_BYTES, escape), notice.url);
    json!({ "content": content, "allowed_mentions": { "parse": [] }, "flags": DISCORD_SUPPRESS_EMBEDS })
}

pub fn ntfy(notice: &Notice, topic: &str) -> Value {
    let message = cut(&notice.text, TEXT_BYTES, String::push);
    json!({ "topic": topic, "title": heading(notice, in_header), "message": message, "click": notice.url })
}

/// The server's root, which is where ntfy takes JSON, and the topic.
pub fn ntfy_topic(url: &Url) -> Result<(Url, String)> {
    let (base, topic) = url.path().trim_end_matches('/').rsplit_once('/').unwrap_or_default();
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    if !(1..=64).contains(&topic.len()) || !topic.bytes().all(is_allowed) {
        return Err(Error::invalid("url", "must end in the topic, which is up to 64 letters, digits, - and _"));
    }
    let mut root = url.clone();
    root.set_path(&format!("{base}/"));
    Ok((root, topic.to_owned()))
}

/// The subject and the body.
pub fn mail(notice: &Notice) -> (String, String) {
    let text = cut(&notice.text, MAIL_TEXT_BYTES, String::push);
    (heading(notice, in_header), format!("{}\n\n{text}\n\n{}\n", title(notice), notice.url))
}

pub fn title(notice: &Notice) -> String {
    line(&notice.title, TITLE_BYTES, String::push)
}

fn heading(notice: &Notice, write: fn(&mut String, char)) -> String {
    format!("{}: {}", line(&notice.company, COMPANY_BYTES, write), line(&notice.title, TITLE_BYTES, write))
}

/// Mail readers and ntfy decode `=?utf-8?b?...?=` in a header. An invisible joiner keeps it as it was typed.
fn in_header(out: &mut String, character: char) {
    if character == '?' && out.ends_with('=') {
        out.push('\u{2060}');
    }
    out.push(character);
}

pub fn line(text: &str, most_bytes: usize, write: fn(&mut String, char)) -> String {
    cut(&text.split_whitespace().collect::<Vec<_>>().join(" "), most_bytes, write)
}

/// Drops control characters other than line feeds and tabs, and never ends inside an escape.
fn cut(text: &str, most_bytes: usize, write: fn(&mut String, char)) -> String {
    let mut out = String::new();
    for character in text.trim().chars().filter(|character| !character.is_control() || matches!(character, '\n' | '\t'))
    {
        let fitting = out.len();
        write(&mut out, character);
        if out.len() > most_bytes {
            out.truncate(fitting);
            out.push('…');
            break;
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_notice_fits_every_service() {
        for filler in ["*", "&", "\"", "語", "🎉", "=?", "\u{1}a"] {
            let long = filler.repeat(10_000);
            let notice = Notice {
                id: ActivityId::generate(),
                event: Action::IssueCommentAdded,
                time: Timestamp::from_millis(0),
                company_id: CompanyId::generate(),
                company: long.clone(),
                title: long.clone(),
                text: long,
                url: "u".repeat(300),
                activity: None,
            };
            assert!(discord(&notice)["content"].as_str().unwrap().encode_utf16().count() <= 2000, "{filler}");
            assert!(ntfy(&notice, &"t".repeat(64)).to_string().len() <= 4096, "{filler}");
            assert!(slack(&notice).to_string().len() <= 6000, "{filler}");
        }
    }

    #[test]
    fn a_topic_is_the_end_of_the_path() {
        let split = |url: &str| ntfy_topic(&url.parse().unwrap()).ok().map(|(root, topic)| format!("{root} {topic}"));
        assert_eq!(split("https://example.com/alerts/?auth=x").unwrap(), "https://example.com/?auth=x alerts");
        assert_eq!(split("https://example.com/ntfy/alerts").unwrap(), "https://example.com/ntfy/ alerts");
        assert_eq!(split("https://example.com/"), None);
    }
}
