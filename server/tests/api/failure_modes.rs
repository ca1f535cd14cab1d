//! `docs/failure-modes.md` has all thirty modes, and names only tests that exist.

use std::{fs, path::Path};

const PAGE: &str = include_str!("../../../docs/failure-modes.md");

/// Whether `module::name` is a test of the API, or `adapters::module::name` one of the adapters.
fn is_test(path: &str) -> bool {
    let (module, name) = path.rsplit_once("::").unwrap();
    let source = |folder: &str, module: &str| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        fs::read_to_string(folder.join(module.replace("::", "/") + ".rs")).unwrap_or_default()
    };
    if let Some(module) = module.strip_prefix("adapters::") {
        // As it stands in the file's `tests!` list.
        return source("../adapters/tests/adapters", module).contains(&format!("\n    {name},\n"));
    }
    let source = source("tests/api", module);
    let marks = ["#[test]\nfn", "#[apply(on_both_databases)]\nasync fn", "#[apply(on_sqlite)]\nasync fn"];
    marks.iter().any(|mark| source.contains(&format!("{mark} {name}(")))
}

#[test]
fn each_of_the_thirty_names_tests_that_exist() {
    let rows: Vec<_> = PAGE.lines().filter(|line| line.starts_with("| K")).collect();
    assert_eq!(rows.len(), 30);
    for (number, row) in (1..).zip(rows) {
        assert!(row.starts_with(&format!("| K{number:02} |")), "K{number:02} is not in its place");
        let quoted = row.split('`').skip(1).step_by(2);
        let tests: Vec<_> = quoted.filter(|words| words.contains("::")).collect();
        assert!(!tests.is_empty(), "K{number:02} names no test");
        for test in tests {
            assert!(is_test(test), "K{number:02} names {test}, which is no test");
        }
    }
}
