//! Every command that the bundled skills show, run as it is written.

use std::fs;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::harness::*;

const SKILLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../skills");

/// The `sh` blocks, and the commands that are only named in passing.
fn commands_of(markdown: &str) -> (Vec<String>, Vec<String>) {
    let (mut blocks, mut named, mut is_in_block) = (Vec::<String>::new(), Vec::new(), false);
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                assert_eq!(kind, CodeBlockKind::Fenced("sh".into()), "a block that would not be run");
                is_in_block = true;
                blocks.push(String::new());
            }
            Event::End(TagEnd::CodeBlock) => is_in_block = false,
            Event::Text(text) if is_in_block => blocks.last_mut().unwrap().push_str(&text),
            Event::Code(code) if code.starts_with("holdco ") => named.push(code.to_string()),
            _ => {}
        }
    }
    (blocks, named)
}

/// Sets up the company that the skills speak of, follows one of them, and returns its `ACME-1`.
async fn follow(acme: &Company, skill: &str) -> Value {
    let morgan = acme.agent("Morgan").await;
    acme.agent("Sam").await;
    let reader = acme.puppet_with("Reader", json!({ "reportsTo": morgan.id })).await;
    let (first, second) = (acme.assign(&reader).await, acme.issue(json!({})).await);
    let run = reader.next_run().await;
    let shell = if skill == "holdco-board" {
        let request = json!({ "type": "request_board_approval", "payload": { "title": "Buy a licence" } });
        acme.shell().with("approval", &acme.create_as(&run, "approvals", request).await.id)
    } else {
        acme.shell_of(&run)
    };
    let markdown = fs::read_to_string(format!("{SKILLS}/{skill}/SKILL.md")).unwrap();
    let markdown =
        markdown.replace("ACME-1", text(&first["identifier"])).replace("ACME-2", text(&second["identifier"]));
    let (blocks, named) = commands_of(&markdown);
    assert!(!blocks.is_empty());
    for block in blocks {
        shell.ok(&block).await;
    }
    for command in named {
        shell.ok(&format!("{command} --help")).await;
    }
    acme.get(&first).await
}

#[test]
fn no_bundled_skill_is_left_out_here() {
    for folder in fs::read_dir(SKILLS).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir()) {
        let call = format!("follow(&acme, {:?})", folder.file_name());
        assert!(include_str!("bundled_skills.rs").contains(&call), "no test has {call}");
    }
}

#[apply(on_both_databases)]
async fn heartbeat(acme: Company) {
    assert_has(&follow(&acme, "holdco-heartbeat").await, json!({ "status": "done", "documentSummaries": [{}] }));
    assert_has(&acme.read("approvals").await, json!([{ "payload": { "title": "Buy the feed licence" } }]));
}

#[apply(on_both_databases)]
async fn hire(acme: Company) {
    follow(&acme, "holdco-hire").await;
    only(&acme.read("agents").await, json!({ "name": "Riley", "role": "qa", "status": "pending_approval" }));
}

#[apply(on_both_databases)]
async fn plan(acme: Company) {
    follow(&acme, "holdco-plan").await;
    acme.shell().ok("for id in $(holdco approval list -q); do holdco approval approve $id; done").await;
    only(&acme.read("routines").await, json!({ "status": "active" }));
    let waiting = matching(&acme.read("issues").await, json!({ "dependencyReady": false }));
    only(&waiting, json!({ "title": "Announce the sign-up page" }));
    only(&waiting, json!({ "title": "Write the first edition" }));
}

#[apply(on_both_databases)]
async fn memory(acme: Company) {
    let issue = follow(&acme, "holdco-memory").await;
    let home = acme.world.data_dir().join("work").join(&acme.id).join(text(&issue["assigneeAgentId"]));
    assert_shows(&fs::read_to_string(home.join("memory/INDEX.md")).unwrap(), &["deploys.md"]);
}

#[apply(on_both_databases)]
async fn board(acme: Company) {
    follow(&acme, "holdco-board").await;
    assert_has(&acme.read("approvals").await, json!([{ "status": "approved" }]));
}

#[apply(on_sqlite)]
async fn plugin(acme: Company) {
    follow(&acme, "holdco-plugin").await;
    let written = files_under(acme.world.folder());
    for file in ["issue-counter/manifest.json", "issue-counter-ts/src/manifest.ts"] {
        assert!(written.iter().any(|path| path.ends_with(file)), "{file}");
    }
}
