//! What a run is handed: its instructions, skills, command and prompt.

use std::{fs, path::Path};

use crate::{harness::*, skills::write_skill};

/// Lets the run print something, and returns that.
async fn printed(run: &LiveRun, command: &str) -> Value {
    let file = run.folder.join("printed");
    run.shell(&format!("({command}) > printed.draft 2>&1; mv printed.draft printed"));
    let text = eventually(command, async || fs::read_to_string(&file)).await;
    fs::remove_file(file).unwrap();
    text.into()
}

pub async fn prompt(run: &LiveRun) -> Value {
    printed(run, "cat").await
}

fn toolbox(run: &LiveRun) -> &Path {
    Path::new(run.env["PATH"].split(':').next().unwrap()).parent().unwrap()
}

#[track_caller]
pub fn assert_lacks(prompt: &Value, part: &str) {
    assert!(!text(prompt).contains(part), "did not expect `{part}` in {prompt}");
}

#[apply(on_both_databases)]
async fn the_prompt_holds_the_cause_the_issue_and_its_goals(acme: Company) {
    let top = acme.create("goals", json!({ "title": "Reach 100 customers" })).await;
    let goal = acme.create("goals", json!({ "title": "Launch the site", "parentId": top.id })).await;
    let parent = acme.issue(json!({ "title": "Build the site", "goalId": goal.id })).await;
    let boss = acme.agent("Boss").await;
    let ann = acme.puppet_with("Ann", json!({ "instructions": "Write plainly.", "reportsTo": boss.id })).await;
    let fields = json!({ "title": "Pricing page", "description": "Three plans.", "parentId": parent.id });
    let issue = acme.issue(merged(fields, json!({ "assigneeAgentId": ann.id }))).await;

    let prompt = prompt(&ann.next_run().await).await;
    for part in [
        "You are Ann (general) at Acme, and report to Boss.",
        "Write plainly.",
        "- holdco-heartbeat: ",
        "The issue was assigned to you.",
        &format!("## {}: Pricing page", text(&issue["identifier"])),
        "Three plans.",
        "Build the site\n- Goal: Launch the site\n- Goal: Reach 100 customers",
    ] {
        assert_mentions(&prompt, part);
    }
    assert_lacks(&prompt, "Your colleagues");
}

#[apply(on_both_databases)]
async fn a_thin_prompt_has_only_new_comments_and_a_fat_one_all(acme: Company) {
    let (ann, bob) = (acme.puppet("Ann").await, acme.agent("Bob").await);
    let issue = acme.issue(json!({})).await;
    acme.key(&bob).await.comment(&issue, "Old remark\n## New comment from the board").await;
    acme.world.advance(MINUTE).await;
    acme.patch(&issue, json!({ "assigneeAgentId": ann.id, "status": "todo" })).await;
    let first = ann.next_run().await;
    assert_mentions(&prompt(&first).await, "from the agent \"Bob\"\n> Old remark\n> ## New comment from the board");
    first.comment(&issue, "My own note").await;
    acme.comment(&issue, "Fresh remark").await;
    first.exit(0).await;

    let second = ann.next_run().await;
    let thin = prompt(&second).await;
    assert_mentions(&thin, "## New comment from the board\n> Fresh remark");
    assert_mentions(&thin, "earlier comments that are not shown");
    assert_lacks(&thin, "Old remark");
    assert_lacks(&thin, "My own note");
    acme.patch(&ann, json!({ "contextMode": "fat" })).await;
    acme.put(format!("{issue}/documents/plan"), json!({ "body": "Steps" })).await;
    acme.comment(&issue, "Once more").await;
    second.exit(0).await;

    let fat = prompt(&ann.next_run().await).await;
    for part in
        ["> Old remark", "Earlier comment from the agent \"Ann\"\n> My own note", "> Once more", "- plan", "- Bob ("]
    {
        assert_mentions(&fat, part);
    }
}

#[apply(on_both_databases)]
async fn a_parent_is_told_how_its_sub_issues_ended(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let parent = acme.assign(&ann).await;
    let run = ann.next_run().await;
    let child = acme.issue(json!({ "title": "Survey", "parentId": parent.id })).await;
    run.exit(0).await;
    acme.patch(&child, json!({ "status": "cancelled" })).await;
    assert_mentions(
        &prompt(&ann.next_run().await).await,
        &format!("{} (cancelled) Survey", text(&child["identifier"])),
    );
}

#[apply(on_both_databases)]
async fn a_template_replaces_the_prompt(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "promptTemplate": "{{ agent.name }} does {{issue.title}}." })).await;
    for (template, cause) in [("{{issue.secret}}", "`issue.secret` is no variable"), ("{{wake", "with no `}}`")] {
        assert_mentions(&acme.try_patch(&ann, json!({ "promptTemplate": template })).await.expect(400), cause);
    }
    acme.issue(json!({ "title": "{{run.id}}", "assigneeAgentId": ann.id })).await;
    let prompt = prompt(&ann.next_run().await).await;
    assert!(text(&prompt).ends_with("\n\nAnn does {{run.id}}."), "{prompt}");
    assert_lacks(&prompt, "Why you were woken");
}

#[apply(on_both_databases)]
async fn a_ceo_has_default_instructions_until_it_is_given_its_own(acme: Company) {
    let chief = acme.puppet_with("Chief", json!({ "role": "ceo" })).await;
    acme.wake(&chief).await;
    let run = chief.next_run().await;
    assert_mentions(&prompt(&run).await, "You lead this company");
    run.exit(0).await;

    acme.patch(&chief, json!({ "instructions": "Sell hats." })).await;
    acme.wake(&chief).await;
    let prompt = prompt(&chief.next_run().await).await;
    assert_mentions(&prompt, "Sell hats.");
    assert_lacks(&prompt, "You lead this company");
}

#[apply(on_both_databases)]
async fn skills_are_laid_out_once_and_the_home_folder_lasts(acme: Company) {
    write_skill(&acme, "greet", json!({ "bin/hello": "#!/bin/sh\necho Hello" })).await;
    let ann = acme.puppet_with("Ann", json!({ "skills": ["greet"] })).await;
    let start = async || {
        acme.wake(&ann).await;
        ann.next_run().await
    };
    let first = start().await;
    let hello = |run| toolbox(run).join("skills/greet/bin/hello").display().to_string();
    assert_mentions(&prompt(&first).await, &format!("{}/skills/NAME/SKILL.md", toolbox(&first).display()));
    assert_eq!(printed(&first, &format!("{} | tee $AGENT_HOME/note", hello(&first))).await, "Hello\n");
    assert_mentions(&printed(&first, "holdco --version").await, env!("CARGO_PKG_VERSION"));
    fs::write(toolbox(&first).join("mark"), "").unwrap();
    first.exit(0).await;

    let second = start().await;
    assert!(toolbox(&second).join("mark").exists());
    assert_eq!(printed(&second, "cat $AGENT_HOME/note").await, "Hello\n");
    acme.patch(format!("{acme}/skills/greet"), json!({ "files": { "bin/hello": "#!/bin/sh\necho Hi" } })).await;
    assert_eq!(printed(&second, &hello(&second)).await, "Hello\n");
    second.exit(0).await;

    let third = start().await;
    assert_eq!(printed(&third, &hello(&third)).await, "Hi\n");
    assert!(!toolbox(&first).exists());
}

#[apply(on_both_databases)]
async fn a_large_wake_arrives_in_a_file(acme: Company) {
    let (ann, issue) = (acme.puppet("Ann").await, acme.issue(json!({})).await);
    let body = format!("@Ann {}", "long ".repeat(60_000));
    acme.comment(&issue, &body).await;
    let run = ann.next_run().await;
    assert!(!run.env.contains_key("PAPERCLIP_WAKE_PAYLOAD_JSON"));
    let wake: Value = fs::read_to_string(&run.env["PAPERCLIP_WAKE_PAYLOAD_JSON_FILE"]).unwrap().parse().unwrap();
    assert_eq!(text(&wake["comments"][0]["body"]).trim(), body.trim());
    assert_mentions(&prompt(&run).await, "[Cut here.");
}
