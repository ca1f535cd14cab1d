//! A tree of files from a folder, an archive or a git repository, read into memory within limits.
//!
//! Text loses its byte-order mark and its carriage returns, and the litter of file managers is left out, so the same
//! files read the same from every source.

mod archive;
mod folder;
mod git;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    io::Read,
};

use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::UnicodeNormalization;

pub use self::{
    archive::{MOST_ARCHIVE_BYTES, from_archive, to_zip},
    folder::from_folder,
    git::{Repository, from_git},
};
use crate::error::{Error, Result};

const MOST_ENTRIES: usize = 20_000;
const MOST_BYTES: usize = 64 << 20;
const LONGEST_PATH: usize = 512;
const LONGEST_NAME: usize = 255;
/// The kinds of file that Holdco reads itself. Others may be for programs that need their encoding.
const DOCUMENTS: [&str; 4] = ["md", "yaml", "yml", "json"];
const LITTER: [&str; 7] = [".git", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", "node_modules"];

/// Contents by path. A path is relative, with `/` between its names.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Default)]
pub struct Tree {
    /// The name of the folder that holds it all, if it has one.
    pub name: Option<String>,
    files: Files,
    /// Links and devices. They are never followed, and they spoil only the folders that hold them.
    links: BTreeSet<String>,
    entries: usize,
    bytes: usize,
}

impl Tree {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().chain(&self.links).map(String::as_str)
    }

    /// The files below `folder`, with paths that start there. `""` is the whole tree.
    pub fn files_in(&self, folder: &str) -> Result<Files> {
        if let Some(link) = self.links.iter().find(|link| below(folder, link).is_some()) {
            return Err(refusal(format!("`{link}` is a link or a device. Put a copy of the file in its place.")));
        }
        let files = self.files.iter().filter_map(|(path, bytes)| Some((below(folder, path)?.into(), bytes.clone())));
        Ok(files.collect())
    }

    pub fn add_file(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        self.add(path, Entry::File(bytes))
    }

    /// The part of the tree below `folder`.
    fn narrowed(self, folder: &str) -> Self {
        let relative = |path: String| below(folder, &path).map(String::from);
        Self {
            name: last_name(folder).map(Into::into).or(self.name),
            files: self.files.into_iter().filter_map(|(path, bytes)| Some((relative(path)?, bytes))).collect(),
            links: self.links.into_iter().filter_map(relative).collect(),
            ..self
        }
    }

    fn add(&mut self, path: &str, entry: Entry<impl Read>) -> Result<()> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            return Err(refusal(format!("There are more than {MOST_ENTRIES} files. Import a smaller folder.")));
        }
        let path = clean_path(path)?;
        match entry {
            _ if path.is_empty() || path.split('/').any(is_litter) => {}
            Entry::Folder => {}
            Entry::Link => drop(self.links.insert(path)),
            Entry::File(content) => {
                let mut bytes = Vec::new();
                let read = content.take((MOST_BYTES - self.bytes + 1) as u64).read_to_end(&mut bytes);
                self.bytes += read.map_err(|error| refusal(format!("`{path}` is cut off or damaged: {error}.")))?;
                if self.bytes > MOST_BYTES {
                    return Err(too_large());
                }
                if self.files.insert(path.clone(), clean_file(&path, bytes)).is_some() {
                    return Err(refusal(format!("`{path}` is there twice.")));
                }
            }
        }
        Ok(())
    }
}

enum Entry<Content> {
    Folder,
    File(Content),
    Link,
}

/// The path in the one form that [`Files`] has. One that could lead out of its folder is refused.
pub fn clean_path(path: &str) -> Result<String> {
    let refuse =
        |problem: &str| Err(refusal(format!("The path {:?} {problem}.", path.chars().take(200).collect::<String>())));
    let too_long = format!("is too long: it may have {LONGEST_PATH} bytes, and each name in it {LONGEST_NAME}");
    if path.len() > 8 * LONGEST_PATH {
        return refuse(too_long.as_str());
    }
    let names: Vec<_> = path.split(['/', '\\']).filter(|name| !["", "."].contains(name)).collect();
    // macOS stores an accent apart from its letter.
    let clean: String = names.join("/").nfc().collect();
    if path.starts_with(['/', '\\']) || clean.get(1..2) == Some(":") || names.contains(&"..") {
        return refuse("leads out of its folder");
    }
    if path.contains(char::is_control) {
        return refuse("has a control character");
    }
    if clean.len() > LONGEST_PATH || clean.split('/').any(|name| name.len() > LONGEST_NAME) {
        return refuse(&too_long);
    }
    Ok(clean)
}

pub fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

pub fn clean_text(bytes: Vec<u8>) -> Vec<u8> {
    as_text(&bytes).map(|text| text.trim_start_matches('\u{feff}').replace("\r\n", "\n").into()).unwrap_or(bytes)
}

fn clean_file(path: &str, bytes: Vec<u8>) -> Vec<u8> {
    let is_document = path.rsplit_once('.').is_some_and(|(_, kind)| DOCUMENTS.contains(&&*kind.to_lowercase()));
    match is_document.then(|| read_document(&bytes)).flatten() {
        Some(text) => text.into_bytes(),
        None if is_named_by_hash(path) => bytes,
        None => clean_text(bytes),
    }
}

/// It may be in the UTF-16 that Windows calls Unicode, or have the line ends of old Macs.
pub fn read_document(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
    let text = if text.contains('\n') { text.into() } else { text.replace('\r', "\n") };
    as_text(&clean_text(text.into())).map(str::to_owned)
}

/// The rest of `path`, if it lies below `folder`.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

pub fn join(folder: &str, path: &str) -> String {
    format!("{folder}/{path}").trim_matches('/').to_owned()
}

pub fn last_name(path: &str) -> Option<&str> {
    path.rsplit('/').find(|name| !name.is_empty())
}

/// Such a file has to keep every byte.
fn is_named_by_hash(path: &str) -> bool {
    last_name(path).is_some_and(|name| name.len() == 64 && name.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

fn is_litter(name: &str) -> bool {
    LITTER.contains(&name) || name.starts_with("._")
}

fn refusal(problem: impl Display) -> Error {
    Error::broken_rule("unreadable_source", problem.to_string())
}

fn too_large() -> Error {
    Error::too_large("The unpacked files", MOST_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn a_path_is_cleaned_or_refused() {
        for (given, clean) in [("./a//b.md", "a/b.md"), ("a\\b.md", "a/b.md"), ("e\u{301}", "\u{e9}"), ("a..b", "a..b")]
        {
            assert_eq!(clean_path(given).unwrap(), clean);
        }
        for path in ["../a", "a/../../b", "a\\..\\b", "/a", "\\\\host\\a", "C:\\a", "./C:/a", "a\nb", &"a".repeat(256)]
        {
            assert!(clean_path(path).is_err(), "{path}");
        }
    }

    #[test]
    fn only_documents_change_their_encoding() {
        let utf_16 = |order: fn(u16) -> [u8; 2]| "\u{feff}é\r\n".encode_utf16().flat_map(order).collect::<Vec<_>>();
        for saved in [utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes), "é\r".into()] {
            assert_eq!(clean_file("a/NOTES.MD", saved.clone()), "é\n".as_bytes());
            assert_eq!(clean_file("a/keys.reg", saved.clone()), saved);
        }
    }

    #[test]
    fn only_text_is_changed() {
        assert_eq!(clean_text("\u{feff}a\r\nb\r\n".into()), b"a\nb\n");
        assert_eq!(clean_text(b"\x89PNG\r\n".into()), b"\x89PNG\r\n");
    }

    #[test]
    fn fuzz_a_clean_path_stays_in_its_folder_and_stays_clean() {
        use std::path::{Component, Path};

        fuzzing::check(fuzzing::text("a|b|/|/|\\|.|..|./|C:|\u{212a}:"), |given| {
            let Ok(path) = clean_path(&given) else { return };
            assert!(Path::new(&path).components().all(|part| matches!(part, Component::Normal(_))), "{path}");
            assert!(!path.contains('\\') && !path.contains(char::is_control), "{path}");
            assert_eq!(clean_path(&path).unwrap(), path);
        });
    }
}
