//! Skills from folders, archives and git repositories.

use std::{
    fs,
    io::{self, Cursor, Read, Write},
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use flate2::{Compression, write::GzEncoder};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    harness::*,
    skills::{own_skills, skill_text},
};

const MAIN: &str = "---\nname: pdf\ndescription: Reads PDF files.\n---\n\n# PDF\n";
const PICTURE: &[u8] = b"\x89PNG\r\n\0";
const PDF: [(&str, &[u8]); 3] =
    [("SKILL.md", MAIN.as_bytes()), ("bin/run", b"#!/bin/sh\necho\n"), ("logo.png", PICTURE)];

pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(path.as_ref(), SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Names go into the headers as they are, since the library would refuse a bad one.
fn tar_gz<'a>(entries: impl IntoIterator<Item = (&'a str, tar::EntryType, &'a [u8])>) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, kind, bytes) in entries {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_entry_type(kind);
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        archive.append(&header, bytes).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

fn plain<'a>((path, bytes): (&'a str, &'a [u8])) -> (&'a str, tar::EntryType, &'a [u8]) {
    (path, tar::EntryType::Regular, bytes)
}

pub fn put_file(path: PathBuf, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub fn git(repository: &Path, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.current_dir(repository).envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
    let output =
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn commit(repository: &Path) -> String {
    git(repository, &["add", "--all"]);
    git(repository, &["commit", "--message=Change"]);
    git(repository, &["rev-parse", "HEAD"])
}

async fn import(acme: &Company, source: Value) -> Reply {
    acme.try_post(format!("{acme}/skill-imports"), source).await
}

async fn upload(acme: &Company, query: &str, archive: Vec<u8>) -> Reply {
    Reply::to(acme.request(Method::POST, format!("{acme}/skill-imports/archive{query}")).body(archive)).await
}

#[apply(on_both_databases)]
async fn the_same_files_import_alike_however_they_were_packed(acme: Company) {
    let folder = acme.world.folder().join("pdf");
    PDF.iter().for_each(|(path, bytes)| put_file(folder.join(path), bytes));
    let source = json!({ "kind": "folder", "path": folder });
    assert_has(
        &import(&acme, json!({ "folder": folder })).await.ok(),
        json!([{ "outcome": "created", "source": source }]),
    );
    let picture = acme.read("skills/pdf/file?path=logo.png").await;
    assert_has(&picture, json!({ "binary": true, "content": "iVBORw0KAA==" }));

    let under = |prefix: &str| PDF.map(|(path, bytes)| (format!("{prefix}{path}"), bytes.to_vec())).to_vec();
    let litter = ["pdf/.DS_Store", "__MACOSX/pdf/._SKILL.md", "pdf/._logo.png"].map(|path| (path.into(), vec![0]));
    let from_windows = [
        ("pdf\\SKILL.md", format!("\u{feff}{}", MAIN.replace('\n', "\r\n")).into_bytes()),
        ("pdf\\bin\\run", b"#!/bin/sh\r\necho\r\n".into()),
        ("pdf\\logo.png", PICTURE.into()),
        ("pdf\\Thumbs.db", vec![0]),
    ];
    for (query, archive) in [
        ("", zip(&PDF)),
        ("", tar_gz(PDF.map(plain))),
        ("", zip(&[under("pdf/"), litter.into()].concat())),
        ("", zip(&from_windows)),
        ("?path=skills/pdf", zip(&under("kit-main/skills/pdf/"))),
        ("?path=skills/pdf", zip(&under("skills/pdf/"))),
    ] {
        assert_has(&upload(&acme, query, archive).await.ok(), json!([{ "name": "pdf", "outcome": "unchanged" }]));
    }
}

#[apply(on_both_databases)]
async fn a_bad_archive_is_refused_and_changes_nothing(acme: Company) {
    let with = |entry| tar_gz(PDF.map(plain).into_iter().chain([entry]));
    let without_end = |mut archive: Vec<u8>, bytes| {
        archive.truncate(archive.len() - bytes);
        archive
    };
    let mut linked = ZipWriter::new_append(Cursor::new(zip(&PDF))).unwrap();
    linked.add_symlink("notes", "../notes", SimpleFileOptions::default()).unwrap();
    let other_pdf = skill_text("pdf", "Another.");
    for (archive, cause) in [
        (b"plain text".to_vec(), "neither a zip nor a tar.gz"),
        (without_end(zip(&PDF), 30), "cut off"),
        (without_end(tar_gz(PDF.map(plain)), 60), "cut off"),
        (without_end(tar_gz(PDF.map(plain)), 4), "cut off"),
        (zip(&[("SKILL.md", MAIN), ("../outside", "")]), "leads out"),
        (with(plain(("/outside", b""))), "leads out"),
        (with(plain(("SKILL.md", b""))), "there twice"),
        (with(("notes", tar::EntryType::Symlink, b"")), "is a link"),
        (with(("notes", tar::EntryType::Link, b"")), "is a link"),
        (linked.finish().unwrap().into_inner(), "is a link"),
        (zip(&[("README.md", "")]), "0 files named SKILL.md"),
        (zip(&[("SKILL.md", b"Caf\xe9")]), "Save it as UTF-8"),
        (zip(&[("a/SKILL.md", MAIN), ("b/SKILL.md", "# No front matter")]), "b: SKILL.md must start"),
        (zip(&[("a/SKILL.md", MAIN), ("b/SKILL.md", &other_pdf)]), "both named `pdf`"),
    ] {
        assert_mentions(&upload(&acme, "", archive).await.expect(422), cause);
    }
    assert_eq!(own_skills(&acme).await, json!([]));
}

#[apply(on_both_databases)]
async fn what_unpacks_to_too_much_is_refused(acme: Company) {
    let gzip = |mut content: Box<dyn Read>| {
        let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
        io::copy(&mut content, &mut packed).unwrap();
        packed.finish().unwrap()
    };
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_size(1 << 30);
    header.set_cksum();
    let mebibyte = gzip(Box::new(io::repeat(0).take(1 << 20)));
    let bomb = [gzip(Box::new(Cursor::new(header.as_bytes().to_vec()))), mebibyte.repeat(1024)].concat();
    assert_mentions(&upload(&acme, "", bomb).await.expect(413), "at most 64 MiB");

    let folders = tar_gz(std::iter::repeat_n(("a", tar::EntryType::Directory, &[][..]), 20_001));
    assert_mentions(&upload(&acme, "", folders).await.expect(422), "more than 20000 files");
}

#[apply(on_both_databases)]
async fn an_import_overwrites_only_when_told_to(acme: Company) {
    upload(&acme, "", zip(&PDF)).await.ok();
    let archive = zip(&[("csv/SKILL.md", skill_text("csv", "")), ("pdf/SKILL.md", skill_text("pdf", "Newer."))]);
    assert_mentions(&upload(&acme, "", archive.clone()).await.expect(409), "`replace` overwrites it");
    assert_eq!(each(&own_skills(&acme).await, "name"), json!(["pdf"]));

    assert_eq!(each(&upload(&acme, "?replace=true", archive).await.ok(), "outcome"), json!(["created", "updated"]));
    acme.try_get(format!("{acme}/skills/pdf/file?path=logo.png")).await.expect(404);
    assert_eq!(acme.try_post(format!("{acme}/skills/pdf/refresh"), json!({})).await.expect(409)["code"], "no_source");
}

#[apply(on_both_databases)]
async fn a_folder_is_read_again_on_request_and_its_links_never(acme: Company) {
    let (kit, skill) = (acme.world.folder().join("kit"), format!("{acme}/skills/notes"));
    put_file(kit.join("notes/SKILL.md"), "---\ndescription: Named by its folder.\n---\n");
    symlink("notes", kit.join("beside-the-skill")).unwrap();
    assert_has(&import(&acme, json!({ "folder": kit })).await.ok(), json!([{ "name": "notes" }]));

    assert_has(&acme.patch(&skill, json!({ "files": { "mine.md": "Edit" } })).await, json!({ "edited": true }));
    put_file(kit.join("notes/theirs.md"), "More");
    assert_eq!(acme.try_post(format!("{skill}/refresh"), json!({})).await.expect(409)["code"], "skill_edited");
    let refreshed = acme.post(format!("{skill}/refresh"), json!({ "discardEdits": true })).await;
    assert_has(&refreshed, json!({ "edited": false, "files": [{ "path": "SKILL.md" }, { "path": "theirs.md" }] }));

    put_file(kit.join("private.txt"), "Not the skill's");
    symlink("../private.txt", kit.join("notes/leak")).unwrap();
    assert_mentions(&acme.try_post(format!("{skill}/refresh"), json!({})).await.expect(422), "`leak` is a link");
    import(&acme, json!({ "folder": "kit" })).await.expect(422);
    import(&acme, json!({ "folder": kit, "path": ".." })).await.expect(422);
    import(&acme, json!({})).await.expect(400);
}

#[apply(on_both_databases)]
async fn a_repository_is_pinned_to_a_commit_until_a_refresh(acme: Company) {
    let (repository, skill) = (acme.world.folder().join("repository"), format!("{acme}/skills/pdf"));
    PDF.iter().for_each(|(path, bytes)| put_file(repository.join("skills/pdf").join(path), bytes));
    put_file(repository.join("skills/pdf/.gitattributes"), "logo.png export-ignore\n");
    put_file(repository.join("other/SKILL.md"), skill_text("other", ""));
    git(&repository, &["init", "--initial-branch=main"]);
    let (first, url) = (commit(&repository), format!("file://{}", repository.display()));

    let imported = import(&acme, json!({ "url": url, "path": "skills" })).await.ok();
    assert_has(&imported, json!([{ "source": { "kind": "git", "url": url, "path": "skills/pdf", "commit": first } }]));
    only(&imported[0]["files"], json!({ "path": "logo.png" }));
    put_file(repository.join("skills/pdf/SKILL.md"), skill_text("pdf", "Newer."));
    let second = commit(&repository);
    assert_eq!(acme.get(format!("{skill}/file")).await["content"], MAIN);

    assert_has(&acme.act(&skill, "refresh").await, json!({ "outcome": "updated", "source": { "commit": second } }));
    assert_mentions(&acme.get(format!("{skill}/file")).await, "Newer.");
    import(&acme, json!({ "url": url, "ref": first, "path": "skills/pdf", "replace": true })).await.ok();
    assert_has(&acme.act(&skill, "refresh").await, json!({ "outcome": "unchanged", "source": { "commit": first } }));

    assert_mentions(&import(&acme, json!({ "url": url, "ref": "nowhere" })).await.expect(422), "nowhere");
    assert_mentions(&import(&acme, json!({ "url": url, "path": "nowhere" })).await.expect(422), "nowhere");
    import(&acme, json!({ "url": url, "ref": "--all" })).await.expect(400);
}

#[apply(on_sqlite)]
async fn a_skill_that_was_saved_as_utf_16_is_the_same_skill(acme: Company) {
    let utf_16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let (folder, shell) = (acme.world.folder().join("pdf"), acme.shell());
    put_file(folder.join("SKILL.md"), utf_16(MAIN));
    put_file(folder.join("forms.md"), utf_16("Fill in the café's form.\n"));
    shell.ok(&format!("holdco skill import {folder:?}")).await;
    let imported = acme.read("skills/pdf").await;
    let sizes = json!([{ "byteSize": MAIN.len() }, { "byteSize": "Fill in the café's form.\n".len() }]);
    assert_has(&imported, json!({ "description": "Reads PDF files.", "files": sizes }));
}
