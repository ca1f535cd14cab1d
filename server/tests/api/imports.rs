//! Reads the server's source, and checks that imports point the way that `docs/architecture.md` says.

use std::{fs, mem};

use walkdir::WalkDir;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/");
const LAYERS: [&str; 10] =
    ["app", "client", "demo", "domain", "heartbeat", "http", "machine", "plugins", "server", "store"];
const LIBRARIES: [&str; 3] = ["actix_web", "rusqlite", "sea_orm"];

/// All of the layers and libraries that the files below a path may use, besides their own layer.
const ALLOWED: &[(&str, &[&str])] = &[
    ("http/", &["actix_web", "sea_orm", "app", "domain", "heartbeat", "machine", "plugins", "store"]),
    // The server offers the MCP tools too, and they call it over REST.
    ("http/mod.rs", &["client"]),
    ("http/routes/demo.rs", &["demo"]),
    ("heartbeat/", &["sea_orm", "app", "domain", "machine", "plugins", "store"]),
    ("plugins/", &["sea_orm", "app", "domain", "store"]),
    ("domain/", &["sea_orm", "machine", "store"]),
    // These steps work on both the records and the machine's mirror.
    ("domain/workspaces/", &["app"]),
    ("store/", &["rusqlite", "sea_orm"]),
    ("machine/", &[]),
    ("file_tree/", &[]),
    ("client/", &["machine"]),
    // Rules and formats that both ends of the API must share. None of them reads a record.
    (
        "client/",
        &[
            "domain::gateway::PATH",
            "domain::identity::new_token",
            "domain::packages::PackageFile",
            "domain::packages::show_files",
            "domain::plugins::manifest::is_key",
            "http::openapi::document",
            "store::fold",
        ],
    ),
];

/// The whole paths in what follows a `crate::`.
fn expand(tree: &str) -> Vec<String> {
    let (mut paths, mut open, mut path) = (Vec::new(), Vec::<String>::new(), String::new());
    for character in tree.chars() {
        if character.is_alphanumeric() || "_:*".contains(character) {
            path.push(character);
        } else if character == '{' {
            open.push(mem::take(&mut path));
        } else {
            if !path.is_empty() {
                paths.push(open.concat() + mem::take(&mut path).as_str());
            }
            if character == '}' {
                open.pop();
            }
            if open.is_empty() {
                break;
            }
        }
    }
    paths
}

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn wrong_imports(file: &str, source: &str) -> Vec<String> {
    let rules: Vec<_> = ALLOWED.iter().filter(|(start, _)| file.starts_with(*start)).collect();
    let Some((own, _)) = file.split_once('/').filter(|_| !rules.is_empty()) else { return Vec::new() };
    let allowed: Vec<&str> = rules.iter().flat_map(|rule| rule.1.iter().copied()).chain([own]).collect();
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    let mut used: Vec<String> = code.split("crate::").skip(1).flat_map(expand).collect();
    used.retain(|path| LAYERS.iter().any(|layer| is_within(path, layer)));
    used.extend(LIBRARIES.into_iter().filter(|name| code.contains(*name)).map(String::from));
    used.retain(|path| !allowed.iter().any(|module| is_within(path, module)));
    used
}

#[test]
fn imports_point_one_way() {
    let mut wrong = Vec::new();
    for entry in WalkDir::new(SOURCE) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let file = path.strip_prefix(SOURCE).unwrap().to_str().unwrap();
            let found = wrong_imports(file, &fs::read_to_string(&path).unwrap());
            wrong.extend(found.into_iter().map(|import| format!("{file} uses {import}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_wrong_import_is_found_however_it_is_written() {
    let source = "use crate::{error::Error, http::{auth, body}, store::Db};
        // crate::client
        fn start(_: actix_web::App) { crate::heartbeat::start() }";
    let expected = ["http::auth", "http::body", "heartbeat::start", "actix_web"];
    assert_eq!(wrong_imports("domain/goals.rs", source), expected);
}
