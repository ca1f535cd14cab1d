//! Collects a package's files. All that goes into one passes through here, and is masked.

use std::collections::HashSet;

use holdco_adapters::Secrets;
use unicode_normalization::UnicodeNormalization;

use crate::{
    domain::{
        packages::{SIDECAR, unique_slug, yaml},
        prelude::*,
    },
    file_tree::{Files, as_text, clean_text},
};

/// Their values mean what they say to the letter, so they are neither trimmed nor pruned.
const VERBATIM: [&str; 7] = ["config", "metadata", "defaultValue", "default", "options", "bundledSkills", "reviewers"];
const LONGEST_SLUG: usize = 60;

pub struct Writer {
    pub warnings: Vec<String>,
    files: Files,
    sidecar: Value,
    secrets: Secrets,
    slugs: HashSet<String>,
}

impl Writer {
    pub fn new(secrets: Secrets) -> Self {
        Self { warnings: Vec::new(), files: Files::new(), sidecar: json!({}), secrets, slugs: HashSet::new() }
    }

    /// Of `a-z`, `0-9` and `-`, and unique within the section.
    pub fn slug(&mut self, section: &str, name: &str) -> String {
        let folded: String = self.secrets.mask(name).nfkd().filter(char::is_ascii).collect::<String>().to_lowercase();
        let words: Vec<_> =
            folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let slug = if words.is_empty() { section.trim_end_matches('s').to_owned() } else { words.join("-") };
        let slug = slug[..slug.len().min(LONGEST_SLUG)].trim_end_matches('-');
        unique_slug(&format!("{section}/{slug}"), &mut self.slugs).split_off(section.len() + 1)
    }

    pub fn document(&mut self, path: String, front_matter: Value, body: Option<&str>) {
        let front_matter = self.masked_fields(&path, front_matter);
        let body = self.masked(&path, body.unwrap_or_default());
        self.files.insert(path, clean_text(yaml::markdown(&front_matter, &body).into()));
    }

    /// Bytes that are no text cannot be masked, so with a secret in them they are left out.
    pub fn file(&mut self, path: &str, bytes: Vec<u8>) {
        let path = self.masked(path, path);
        let bytes = match as_text(&bytes) {
            Some(text) => clean_text(self.masked(&path, text).into()),
            None if self.holds_secret(&bytes) => {
                return self.warnings.push(format!("{path} holds a secret, and is left out."));
            }
            None => bytes,
        };
        self.files.insert(path, bytes);
    }

    /// Masks the front matter value by value, since a mask in the raw text could break its YAML.
    pub fn skill(&mut self, path: &str, text: String) {
        let (head, body) = yaml::split(&text);
        match head.filter(|head| self.holds_secret(head.as_bytes())).and_then(|head| yaml::read(head).ok()) {
            Some(front_matter) => self.document(self.secrets.mask(path), front_matter.into(), Some(body)),
            None => self.file(path, text.into()),
        }
    }

    /// The caller has checked it with [`Writer::holds_secret`].
    pub fn blob(&mut self, sha256: &str, bytes: Vec<u8>) {
        self.files.insert(format!("blobs/{sha256}"), bytes);
    }

    pub fn holds_secret(&self, bytes: &[u8]) -> bool {
        let text = String::from_utf8_lossy(bytes);
        self.secrets.mask(&text) != text
    }

    pub fn set(&mut self, key: &str, value: Value) {
        self.sidecar[key] = value;
    }

    pub fn add(&mut self, section: &str, slug: &str, value: Value) {
        self.sidecar[section][slug] = value;
    }

    pub fn finish(mut self) -> (Files, Vec<String>) {
        let sidecar = self.sidecar.take();
        let sidecar = yaml::write(&self.masked_fields(SIDECAR, sidecar));
        self.files.insert(SIDECAR.into(), sidecar.into());
        self.warnings.dedup();
        (self.files, self.warnings.iter().map(|warning| self.secrets.mask(warning)).collect())
    }

    fn masked(&mut self, path: &str, text: &str) -> String {
        let masked = self.secrets.mask(text);
        if masked != text {
            self.warnings.push(format!("{path} held a secret, which is masked as ***."));
        }
        masked
    }

    fn masked_fields(&mut self, path: &str, fields: Value) -> Object {
        match self.tidy(path, fields, false) {
            Value::Object(fields) => fields,
            _ => Object::new(),
        }
    }

    /// Masks and trims text, and drops what is empty, as reading it would.
    fn tidy(&mut self, path: &str, value: Value, is_verbatim: bool) -> Value {
        match value {
            Value::String(text) => self.masked(path, if is_verbatim { &text } else { text.trim() }).into(),
            Value::Array(items) => items.into_iter().map(|item| self.tidy(path, item, is_verbatim)).collect(),
            Value::Object(fields) => {
                let mut tidied = Object::new();
                for (key, value) in fields {
                    let is_exact = is_verbatim || VERBATIM.contains(&key.as_str());
                    let value = self.tidy(path, value, is_exact);
                    let is_empty = value == "" || value == json!({}) || value == json!([]);
                    if is_verbatim || !(value.is_null() || (is_empty && !is_exact)) {
                        tidied.insert(if is_verbatim { self.masked(path, &key) } else { key }, value);
                    }
                }
                tidied.into()
            }
            other => other,
        }
    }
}
