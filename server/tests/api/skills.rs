//! The skills catalogue: writing, attaching, reading and deleting.

use crate::harness::*;

pub fn skill_text(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Use it for {name}.\n---\n\n{body}\n")
}

pub async fn write_skill(acme: &Company, name: &str, more: Value) -> Value {
    let files = merged(json!({ "SKILL.md": skill_text(name, "First steps.") }), more);
    acme.try_post(format!("{acme}/skills"), json!({ "files": files })).await.expect(201)
}

pub async fn own_skills(acme: &Company) -> Value {
    items(&acme.read("skills").await).iter().filter(|skill| skill["source"]["kind"] != "bundled").cloned().collect()
}

#[apply(on_both_databases)]
async fn bundled_skills_are_always_there_and_never_change(acme: Company) {
    let names =
        json!(["holdco-board", "holdco-heartbeat", "holdco-hire", "holdco-memory", "holdco-plan", "holdco-plugin"]);
    assert_eq!(each(&acme.read("skills").await, "name"), names);
    assert_eq!(items(&acme.agent("Ann").await["skills"]), &items(&names)[1..5]);
    assert_mentions(&acme.read("skills/holdco-hire/file").await["content"], "# Proposing a hire");

    let (path, files) =
        (format!("{acme}/skills/holdco-hire"), json!({ "files": { "SKILL.md": skill_text("holdco-hire", "") } }));
    for reply in [
        acme.try_post(format!("{acme}/skills"), files.clone()).await,
        acme.try_patch(&path, files).await,
        acme.try_delete(&path).await,
    ] {
        assert_eq!(reply.expect(409)["code"], "bundled_skill");
    }
}

#[apply(on_both_databases)]
async fn a_skill_is_written_changed_and_deleted_on_record(acme: Company) {
    let first = write_skill(&acme, "Release Notes", json!({ "a.md": "A", "b/c.md": "C" })).await;
    assert_has(&first, json!({ "name": "release-notes", "description": "Use it for Release Notes." }));
    let (ann, path) = (acme.agent("Ann").await, format!("{acme}/skills/release-notes"));
    acme.put(format!("{ann}/skills/release-notes"), json!({})).await;

    let changed = acme.patch(&path, json!({ "files": { "a.md": null, "b/c.md": "New" } })).await;
    assert_eq!(each(&changed["files"], "path"), json!(["SKILL.md", "b/c.md"]));
    assert_ne!(changed["contentHash"], first["contentHash"]);
    assert_eq!(acme.get(format!("{path}/file?path=b/c.md")).await["content"], "New");
    acme.try_get(format!("{path}/file?path=a.md")).await.expect(404);

    acme.delete(&path).await;
    acme.try_get(&path).await.expect(404);
    assert_eq!(acme.get(&ann).await["skills"], ann["skills"]);
    let log = matching(&acme.activity().await, json!({ "entityType": "skill" }));
    assert_eq!(each(&log, "action"), json!(["skill.deleted", "skill.updated", "skill.created"]));
}

#[apply(on_both_databases)]
async fn a_bad_skill_is_refused_with_its_cause(acme: Company) {
    let good = skill_text("notes", "");
    for (files, cause) in [
        (json!({ "notes.md": "Text" }), "needs a file named SKILL.md"),
        (json!({ "SKILL.md": "# Notes" }), "must start with front matter"),
        (json!({ "SKILL.md": "---\nname: notes\n---\n" }), "needs a `description`"),
        (json!({ "SKILL.md": "---\ndescription: Notes\n---\n" }), "needs a `name`"),
        (json!({ "SKILL.md": "---\nname: notes\ndescription: Use: often\n---\n" }), "line 3"),
        (json!({ "SKILL.md": good, "../x": "" }), "leads out of its folder"),
        (json!({ "SKILL.md": good, "a": "", "a/b": "" }), "both a file and a folder"),
        (json!({ "SKILL.md": good, "skill.md": "" }), "only in case"),
    ] {
        assert_mentions(&acme.try_post(format!("{acme}/skills"), json!({ "files": files })).await.expect(422), cause);
    }
    assert_eq!(own_skills(&acme).await, json!([]));

    let stored = write_skill(&acme, "notes", json!({})).await;
    acme.try_post(format!("{acme}/skills"), json!({ "files": { "SKILL.md": good } })).await.expect(409);
    for main in [Value::Null, skill_text("other", "").into()] {
        acme.try_patch(format!("{acme}/skills/notes"), json!({ "files": { "SKILL.md": main } })).await.expect(422);
    }
    assert_eq!(own_skills(&acme).await, json!([stored]));
}

#[apply(on_both_databases)]
async fn an_agent_reads_only_its_own_skills_and_changes_none(acme: Company) {
    write_skill(&acme, "payroll", json!({})).await;
    let ann = acme.agent("Ann").await;
    let (key, skill, link) = (acme.key(&ann).await, format!("{acme}/skills/payroll"), format!("{ann}/skills/payroll"));
    for reply in [
        key.try_get(format!("{skill}/file")).await,
        key.try_put(&link, json!({})).await,
        key.try_delete(format!("{ann}/skills/holdco-plan")).await,
        key.try_patch(&ann, json!({ "skills": ["payroll"] })).await,
        key.try_patch(&ann, json!({ "contextMode": "fat" })).await,
        key.try_patch(&ann, json!({ "promptTemplate": "Rest." })).await,
        key.try_patch(&skill, json!({ "files": {} })).await,
        key.try_delete(&skill).await,
        key.try_post(format!("{skill}/refresh"), json!({})).await,
        key.try_post(format!("{acme}/skills"), json!({ "files": {} })).await,
        key.try_post(format!("{acme}/skill-imports"), json!({ "folder": acme.world.folder() })).await,
        key.try_post(format!("{acme}/skill-imports/archive"), json!({})).await,
    ] {
        reply.expect(403);
    }

    acme.put(&link, json!({})).await;
    assert_mentions(&key.get(format!("{skill}/file")).await["content"], "First steps.");
    only(&key.get(format!("{ann}/skills")).await, json!({ "name": "payroll" }));
    acme.delete(&link).await;
    key.try_get(format!("{skill}/file")).await.expect(403);
}

#[apply(on_both_databases)]
async fn a_skill_stays_in_its_company(acme: Company) {
    write_skill(&acme, "payroll", json!({})).await;
    let other = acme.world.company("Other").await;
    let bob = other.agent("Bob").await;
    assert_eq!(own_skills(&other).await, json!([]));
    other.try_put(format!("{bob}/skills/payroll"), json!({})).await.expect(404);
    assert_mentions(&other.try_patch(&bob, json!({ "skills": ["payroll"] })).await.expect(404), "no skill `payroll`");
    other.key(&bob).await.try_get(format!("{acme}/skills")).await.expect(403);
}

#[apply(on_both_databases)]
async fn a_hire_gets_no_skill_or_template_that_the_board_has_not_seen(acme: Company) {
    write_skill(&acme, "payroll", json!({})).await;
    acme.patch(&acme, json!({ "requireBoardApprovalForNewAgents": false })).await;
    let key = acme.key(&acme.script("Chief", "exit 0", json!({ "role": "ceo" })).await).await;
    let hire = async |fields| key.post(format!("{acme}/agent-hires"), merged(json!({ "name": "New" }), fields)).await;

    assert_has(&hire(json!({})).await, json!({ "approval": null }));
    for fields in [json!({ "skills": ["payroll"] }), json!({ "promptTemplate": "Rest." })] {
        assert_has(&hire(fields.clone()).await, json!({ "approval": { "status": "pending", "payload": fields } }));
    }
}
