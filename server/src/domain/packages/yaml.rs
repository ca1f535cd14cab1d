//! YAML and front matter. Anything that is YAML is read; what is written keeps to the part that Paperclip reads.

use std::{cell::Cell, fmt};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::domain::{
    bulk::{self, DEEPEST_YAML as DEEPEST},
    prelude::*,
};

/// With every alias expanded.
const MOST_BYTES: usize = 48 << 20;
const BYTES_PER_VALUE: usize = 32;
const WRITTEN_FIRST: [&str; 4] = ["schema", "name", "title", "description"];

/// What several documents may still take between them.
pub struct Room(Cell<usize>);

impl Default for Room {
    fn default() -> Self {
        Self(Cell::new(MOST_BYTES))
    }
}

/// A document that is a map, or empty.
pub fn read(text: &str) -> Result<Object, String> {
    read_within(&Room::default(), text)
}

pub fn read_within(room: &Room, text: &str) -> Result<Object, String> {
    bulk::check_yaml(text).map_err(|problem| format!("it {problem}"))?;
    let document = Bounded { room: &room.0, depth: 0 };
    match document.deserialize(serde_norway::Deserializer::from_str(text)).map_err(|error| error.to_string())? {
        Value::Object(fields) => Ok(fields),
        Value::Null => Ok(Object::new()),
        _ => Err("it must be lines of `key: value`".into()),
    }
}

/// The front matter and the rest. A file without front matter is all body.
pub fn split(text: &str) -> (Option<&str>, &str) {
    let is_fence = |line: &str| line.trim_end() == "---";
    let text = trim_blank_lines(text);
    let mut lines = text.split_inclusive('\n');
    if let Some(first) = lines.next().filter(|line| is_fence(line)) {
        let mut end = first.len();
        for line in lines {
            if is_fence(line) {
                // The first line stays, empty, so that an error counts lines as the file does.
                return (Some(&text[first.len() - 1..end]), trim_blank_lines(&text[end + line.len()..]));
            }
            end += line.len();
        }
    }
    (None, text)
}

/// Also takes `description: Plans: then builds`, which is not YAML, and which people type.
pub fn read_front_matter(room: &Room, text: &str) -> Result<Object, String> {
    let quote = |line: &str| match line.split_once(": ") {
        Some((key, value)) if !key.contains(' ') && value.trim().starts_with(char::is_alphanumeric) => {
            let is_broken = value.contains(": ") || value.trim_end().ends_with(':');
            if is_broken { format!("{key}: {}\n", literal(&value.trim().into())) } else { format!("{line}\n") }
        }
        _ => format!("{line}\n"),
    };
    let read = |text: &str| read_within(room, text);
    read(text).or_else(|problem| read(&text.lines().map(quote).collect::<String>()).map_err(|_| problem))
}

/// Keeps the indentation of the first line, which Markdown gives a meaning.
pub fn trim_blank_lines(text: &str) -> &str {
    let blank = &text[..text.len() - text.trim_start().len()];
    text[blank.rfind('\n').map_or(0, |end| end + 1)..].trim_end()
}

pub fn markdown(front_matter: &Object, body: &str) -> String {
    let (head, body) = (format!("---\n{}---\n", write(front_matter)), trim_blank_lines(body));
    if body.is_empty() { head } else { format!("{head}\n{body}\n") }
}

/// The order in which keys were set makes no difference.
pub fn write(fields: &Object) -> String {
    let (mut sorted, mut text) = (fields.clone(), String::new());
    sorted.sort_keys();
    sorted.values_mut().for_each(Value::sort_all_objects);
    write_map(&sorted, "", &mut text);
    text
}

fn write_map(fields: &Object, indent: &str, text: &mut String) {
    let mut entries: Vec<_> = fields.iter().collect();
    entries.sort_by_key(|&(key, _)| (WRITTEN_FIRST.iter().position(|first| first == key).unwrap_or(usize::MAX), key));
    for (key, value) in entries {
        let key = if is_plain_key(key) { key.clone() } else { literal(&key.as_str().into()) };
        write_entry(&format!("{key}:"), value, indent, text);
    }
}

fn write_entry(label: &str, value: &Value, indent: &str, text: &mut String) {
    let deeper = format!("{indent}  ");
    text.extend([indent, label]);
    match value {
        Value::Object(fields) if !fields.is_empty() && fields.keys().all(|key| is_plain_key(key)) => {
            text.push('\n');
            write_map(fields, &deeper, text);
        }
        Value::Array(items) if !items.is_empty() => {
            text.push('\n');
            items.iter().for_each(|item| write_entry("-", item, &deeper, text));
        }
        _ => text.extend([" ", &literal(value), "\n"]),
    }
}

fn is_plain_key(key: &str) -> bool {
    key.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
        && key.chars().all(|character| character.is_ascii_alphanumeric() || "_-.".contains(character))
}

/// JSON, with the characters escaped that YAML forbids or takes for line breaks.
fn literal(value: &Value) -> String {
    let mut text = String::new();
    for character in value.to_string().chars() {
        match character {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                text += &format!("\\u{:04x}", u32::from(character));
            }
            _ => text.push(character),
        }
    }
    text
}

/// Builds JSON that the databases can store, and gives up on aliases that expand without end.
#[derive(Clone, Copy)]
struct Bounded<'a> {
    room: &'a Cell<usize>,
    depth: usize,
}

impl Bounded<'_> {
    fn spend<E: de::Error>(self, text: &str) -> Result<(), E> {
        if text.contains('\0') {
            return Err(E::custom("it must not contain NUL"));
        }
        let left = self.room.get().checked_sub(text.len() + BYTES_PER_VALUE);
        left.map(|left| self.room.set(left))
            .ok_or_else(|| E::custom(format!("with the rest of the package, it takes over {} MiB", MOST_BYTES >> 20)))
    }
}

impl<'de> DeserializeSeed<'de> for Bounded<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        if self.depth > DEEPEST {
            return Err(de::Error::custom(format!("it is nested more than {DEEPEST} deep")));
        }
        self.spend::<D::Error>("")?;
        deserializer.deserialize_any(Self { depth: self.depth + 1, ..self })
    }
}

macro_rules! scalars {
    ($($visit:ident $type:ty),+) => {$(
        fn $visit<E: de::Error>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        }
    )+};
}

impl<'de> Visitor<'de> for Bounded<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text, a number, a list or a map")
    }

    scalars!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64);

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.spend(text).map(|()| text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(self)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut fields = Object::new();
        while let Some(key) = map.next_key::<String>()? {
            self.spend::<A::Error>(&key)?;
            if fields.insert(key.clone(), map.next_value_seed(self)?).is_some() {
                return Err(de::Error::custom(format!("`{key:.80}` is there twice")));
            }
        }
        let merged = match fields.remove("<<") {
            Some(Value::Array(maps)) => maps,
            other => Vec::from_iter(other),
        };
        for (key, value) in merged.iter().filter_map(Value::as_object).flatten() {
            fields.entry(key).or_insert_with(|| value.clone());
        }
        Ok(fields.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn what_is_written_reads_back_the_same() {
        let value = json!({
            "name": "a: \"b\" # c\n\t\u{85}\u{2028}\u{7f} 🚀", "007": "true", "none": null, "empty": [[], {}],
            "list": [1, -2.5, ["x"], { "a": { "two words": ["#"] } }], "odd key": false,
        });
        let fields = value.as_object().unwrap();
        assert_eq!(read(&write(fields)).as_ref(), Ok(fields));
    }

    #[test]
    fn front_matter_is_found_or_the_file_is_all_body() {
        assert_eq!(split("\n--- \na: 1\n---\n\n    code\n---\n"), (Some("\na: 1\n"), "    code\n---"));
        assert_eq!(split("---\n---"), (Some("\n"), ""));
        assert_eq!(split("---\nNo end"), (None, "---\nNo end"));
        assert_eq!(
            read_front_matter(&Room::default(), "a: Plans: then builds\nb: [1]").unwrap()["a"],
            "Plans: then builds"
        );
    }

    #[test]
    fn aliases_merge_within_limits() {
        assert_eq!(read("a: &a {x: 1, y: 1}\nb: {<<: *a, y: 2}").unwrap()["b"], json!({ "x": 1, "y": 2 }));
        let bomb = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(100));
        for (text, problem) in
            [(bomb, "MiB"), ("[".repeat(1 << 20), "nested"), ("a: \"\\0\"".into(), "NUL"), ("a:\na:".into(), "twice")]
        {
            assert!(read(&text).unwrap_err().contains(problem), "{problem}");
        }
    }

    #[test]
    fn fuzz_a_document_reads_back_as_it_was_written() {
        let fields = fuzzing::object("name|a|null|true|007|~|-|---|: | #|[|{|&a|*a|!|?");
        fuzzing::check((fields, fuzzing::text("---|\n|  |a: 1")), |(fields, body)| {
            let text = markdown(&fields, &body);
            let (head, rest) = split(&text);
            assert_eq!(rest, trim_blank_lines(&body));
            match read_front_matter(&Room::default(), head.unwrap()) {
                Ok(found) => assert_eq!(found, fields),
                Err(problem) => assert!(problem.contains("NUL") && text.contains("\\u0000"), "{problem}"),
            }
        });
    }

    #[test]
    fn fuzz_what_is_read_can_be_stored() {
        fn has_nul(value: &Value) -> bool {
            match value {
                Value::String(text) => text.contains('\0'),
                Value::Array(items) => items.iter().any(has_nul),
                Value::Object(fields) => fields.iter().any(|(key, field)| key.contains('\0') || has_nul(field)),
                _ => false,
            }
        }
        let sample = "---\na: &a {x: \"one\", \"y\": [1, 2]}\nb:\n  <<: *a\nc: Plans: builds\nd: >\n  text\n---\nBody";
        fuzzing::check(fuzzing::mutated(sample, "\\0|---\n|: |- |[|]|{|}|*a|&a |!!str |? |#|\n  "), |text| {
            let (head, body) = split(&text);
            assert!(text.trim_end().ends_with(body));
            assert!(
                !read_front_matter(&Room::default(), head.unwrap_or(body))
                    .is_ok_and(|fields| has_nul(&Value::Object(fields)))
            );
        });
    }
}
