//! The commands, typed into a real shell.

use std::fs;

use crate::harness::*;

#[apply(on_both_databases)]
async fn names_stand_for_ids(acme: Company) {
    let (shell, ann) = (acme.shell(), acme.agent("Ann Lée").await);
    shell
        .ok(r#"holdco goal create "Sell hats"
               holdco project create Shop --lead ann-lée --goal "sell HATS" --due 2030-01-31
               holdco milestone create shop Opening
               holdco label create urgent
               first=$(holdco issue create First -q)
               second=$(holdco issue create Second -q)
               holdco issue create Third --assignee "ANN LÉE" --project Shop --milestone opening --label Urgent \
                 --blocked-by "$first,$second" --priority high"#)
        .await;
    let third = only(&shell.json("holdco issue list --assignee ann-lée --json").await, json!({ "title": "Third" }));
    assert_has(&third, json!({ "assigneeAgentId": ann.id, "priority": "high", "labels": [{ "name": "urgent" }] }));
    assert_eq!(items(&third["blockedByIssueIds"]).len(), 2);
    let shell = shell.with("third", text(&third["identifier"]));
    assert_shows(&shell.ok("holdco issue get $third").await, &["Ann Lée", "Shop", "Sell hats", "urgent"]);
    assert_shows(&shell.ok("holdco issue list").await, &["ISSUE", "ASSIGNEE", "Ann Lée", "First"]);
    assert_eq!(shell.ok("holdco issue list --assignee none -q").await.lines().count(), 2);

    let cleared = shell.json("holdco issue update $third --assignee none --blocked-by none --json").await;
    assert_has(&cleared, json!({ "assigneeAgentId": null, "blockedByIssueIds": [], "priority": "high" }));
    shell.fails("holdco issue update $third --assignee Ann", 5, "Choose from: Ann Lée.").await;
    shell.fails("holdco issue update $third --blocked-by ''", 7, "is empty").await;
    shell.fails("holdco goal create 'Sell hats'; holdco goal get 'Sell hats'", 7, "More than one goal").await;
}

#[apply(on_both_databases)]
async fn each_kind_of_failure_has_its_exit_code(acme: Company) {
    let (ann, issue) = (acme.agent("Ann").await, acme.issue(json!({ "status": "done" })).await);
    let shell = acme.shell().with("issue", &issue.id);
    shell.fails("holdco issue list --status finished", 2, "possible values").await;
    shell.fails("holdco comment add $issue --reopn", 2, "no option here").await;
    shell.fails("holdco issue get NONE-1", 5, "NONE-1").await;
    shell.fails("holdco issue checkout $issue --agent Ann", 6, "Do not retry").await;
    shell.fails("holdco issue create ' '", 7, "title").await;
    shell.fails("holdco issue update $issue", 7, "Nothing to change").await;
    shell.fails("holdco document get $issue ..", 7, "names nothing").await;
    shell.fails("holdco budget set 1,200", 7, "like 1200").await;
    shell.fails("holdco agent terminate Ann", 7, "--yes").await;
    assert_has(&acme.get(&ann).await, json!({ "status": "idle" }));
    let stranger = shell.with("HOLDCO_URL", &acme.origin()).with("HOLDCO_TOKEN", "wrong");
    let refusal = stranger.run("holdco status --json").await.expect(4);
    assert!(refusal.stdout.is_empty() && refusal.stderr.parse::<Value>().unwrap()["code"].is_string(), "{refusal:?}");
    acme.world.stop().await;
    shell.fails("holdco status", 3, "Is the server running?").await;
}

#[apply(on_both_databases)]
async fn text_reads_the_same_however_it_was_saved(acme: Company) {
    let issue = acme.issue(json!({})).await;
    let (shell, clean) = (acme.shell().with("issue", &issue.id), "- Größe: 日本\n- $HOME `x`\n");
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf_16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [("clean", clean.as_bytes()), ("windows", windows.as_bytes()), ("utf-16", utf_16.as_slice())] {
        fs::write(shell.home.join(name), bytes).unwrap();
        shell.ok(&format!("holdco document put $issue notes --file {name}")).await;
        assert_eq!(shell.ok("holdco document get $issue notes").await, clean, "{name}");
    }
    assert_eq!(shell.json("holdco comment add $issue - --json < windows").await["body"], clean);
    assert_eq!(shell.json("holdco comment add $issue '- One' --json").await["body"], "- One");
    assert_eq!(shell.json("holdco issue create New --description-file utf-16 --json").await["description"], clean);

    shell.fails(r"printf 'Gr\xf6\xdfe' | holdco comment add $issue -", 7, "not UTF-8").await;
    shell.fails("holdco document put $issue notes --file - < /dev/null", 7, "is empty").await;
    shell.fails("holdco comment add $issue --file missing", 7, "Cannot read missing").await;
    shell.fails("truncate -s 9M large; holdco comment add $issue --file large", 7, "more than 8 MiB").await;
    shell.fails("holdco issue update $issue --comment - --description - < clean", 7, "Only one text").await;
    let oldest = "$(holdco document history $issue notes -q | tail -n 1)";
    shell.fails(&format!("holdco document put $issue notes Late --base {oldest}"), 6, "latest revision").await;
}

#[apply(on_both_databases)]
async fn no_control_character_reaches_the_terminal(acme: Company) {
    let hostile = "Hi\u{1b}]0;title\u{7}\u{9b}2J\r\u{202e}\nFAKE-1  done";
    let issue = acme.issue(json!({ "title": hostile, "description": hostile })).await;
    acme.comment(&issue, hostile).await;
    acme.put(format!("{issue}/documents/plan"), json!({ "body": hostile })).await;
    let run = acme.wake(&acme.script("Loud", r"printf 'Hi\033[2J\a'", json!({})).await).await;
    acme.until_ended(&run).await;

    let shell = acme.shell().with("issue", &issue.id).with("run", &run.id).with("hostile", hostile);
    for command in [
        "issue list",
        "issue get $issue",
        "issue get $issue --json",
        "comment list $issue",
        "document get $issue plan",
        "run logs $run",
        "api GET /issues/$issue",
        "agent get \"$hostile\" 2>&1 || true",
    ] {
        let printed = shell.ok(&format!("holdco {command}")).await;
        assert_shows(&printed, &["Hi\\u001b"]);
        assert!(!printed.contains(|c: char| c == '\u{202e}' || (c.is_control() && c != '\n')), "{printed:?}");
    }
    // Colours are left on only for a terminal, unless they are forced.
    let usage = shell.run("CLICOLOR_FORCE=1 holdco issue list --status \"$hostile\"").await.expect(2).stderr;
    assert!(!usage.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{usage:?}");
    assert!(!shell.ok("holdco issue list; holdco comment list $issue").await.contains("\nFAKE-1"));
    assert_eq!(shell.json("holdco issue get $issue --json").await["description"], hostile);
}

#[apply(on_both_databases)]
async fn a_list_says_when_there_is_more(acme: Company) {
    for _ in 0..3 {
        acme.issue(json!({})).await;
    }
    let shell = acme.shell();
    let short = shell.run("holdco issue list --limit 2 -q").await.expect(0);
    assert_eq!(short.stdout.lines().count(), 2);
    assert_shows(&short.stderr, &["--all"]);
    assert_eq!(shell.ok("holdco issue list --limit 2 --all -q").await.lines().count(), 3);
    let page = shell.run("holdco api get '/companies/{companyId}/issues?limit=1'").await.expect(0);
    assert_shows(&page.stderr, &["cursor="]);
}

#[apply(on_both_databases)]
async fn logs_are_followed_until_the_run_ends(acme: Company) {
    let ann = acme.puppet("Ann").await;
    acme.wake(&ann).await;
    let run = ann.next_run().await;
    run.shell("echo early");
    let job = acme.shell().start(&format!("exec holdco run logs {} --follow", run.id));
    job.until_printed("early").await;
    run.shell("echo late");
    run.exit(0).await;
    let exit = job.exit().await.expect(0);
    assert_shows(&exit.stdout, &["early\nlate\n"]);
    assert_shows(&exit.stderr, &["succeeded"]);
}

#[apply(on_both_databases)]
async fn activity_is_followed_with_no_gap_and_no_repeat(acme: Company) {
    let first = acme.issue(json!({})).await;
    let job = acme.shell().start("exec holdco activity --follow --action issue.created --json");
    job.until_printed(&first.id).await;
    let mut ids = vec![first.id.clone()];
    for _ in 0..25 {
        ids.push(acme.issue(json!({})).await.id);
        acme.comment(&first, "Not followed").await;
    }
    let printed = job.until_printed(&ids[25]).await;
    let rows: Value = printed.lines().map(|line| line.parse::<Value>().unwrap()).collect();
    assert_eq!(each(&rows, "entityId"), json!(ids));
}

#[apply(on_both_databases)]
async fn money_is_typed_and_shown_in_dollars(acme: Company) {
    let (shell, ann) = (acme.shell(), acme.agent("Ann").await);
    assert_shows(&shell.ok("holdco agent get Ann").await, &["budget   none"]);
    shell.ok("holdco budget set 50; holdco budget set 1.25 --agent Ann").await;
    assert_has(&acme.get(&ann).await, json!({ "budgetMonthlyCents": 125 }));
    assert_shows(&shell.ok("holdco status").await, &["$0.00 this month, of $50.00", "Nothing needs you."]);
    shell.ok("holdco cost report 1.30 --agent Ann --provider shop --model hat").await;
    assert_shows(&shell.ok("holdco budget list").await, &["$1.25", "$1.30", "hard_stop"]);
    assert_shows(&shell.ok("holdco cost by-agent").await, &["Ann", "$1.30"]);
    assert_shows(&shell.ok("holdco status").await, &["$1.30 this month", "Needs you:", "Ann"]);
    shell.ok("holdco approval approve $(holdco approval list --status pending -q) --amount 2").await;
    assert_has(&acme.get(&ann).await, json!({ "budgetMonthlyCents": 200, "status": "idle" }));
}

#[apply(on_both_databases)]
async fn a_secret_comes_from_the_standard_input_without_its_line_end(acme: Company) {
    let shell = acme.shell();
    assert!(!shell.ok(r"printf 'swordfish 1\r\n' | holdco secret create key").await.contains("swordfish"));
    shell.fails("holdco secret create other swordfish", 2, "unexpected argument").await;
    let ann = acme.puppet_with("Ann", json!({ "adapterConfig": { "env": { "KEY": "${secret:key}" } } })).await;
    shell.ok("holdco agent wake Ann").await;
    assert_eq!(ann.next_run().await.env["KEY"], "swordfish 1");
}

#[apply(on_both_databases)]
async fn files_and_skills_go_up_and_come_back(acme: Company) {
    let (issue, ann) = (acme.issue(json!({})).await, acme.agent("Ann").await);
    let shell = acme.shell().with("issue", &issue.id);
    let added = shell.json(r"printf '\x89PNG\r\n\0' > 'ü b.png'; holdco attachment add $issue 'ü b.png' --json").await;
    assert_has(&added, json!({ "originalFilename": "ü b.png", "contentType": "image/png" }));
    let download = format!("holdco attachment get {} copy", text(&added["id"]));
    shell.ok(&format!("{download}; cmp copy 'ü b.png'")).await;
    shell.fails(&download, 1, "exists").await;

    shell
        .ok(r"skill() { mkdir -p $1; printf -- '---\nname: %s\ndescription: A test\n---\nBody\n' $1 > $1/SKILL.md; }
              skill folder; holdco skill import folder
              skill packed; tar czf packed.tgz packed; holdco skill import packed.tgz
              skill typed; holdco skill create --file typed/SKILL.md
              echo More >> folder/SKILL.md; holdco skill refresh folder
              holdco skill attach packed Ann; holdco skill attach typed Ann; holdco skill detach typed Ann")
        .await;
    assert_shows(&shell.ok("holdco skill read folder").await, &["Body\nMore"]);
    let skills = &acme.get(&ann).await["skills"];
    assert!(items(skills).contains(&json!("packed")) && !items(skills).contains(&json!("typed")), "{skills}");
}

#[apply(on_both_databases)]
async fn the_doctor_names_what_keeps_an_agent_from_running(acme: Company) {
    let shell = acme.shell();
    acme.create("secrets", json!({ "name": "key", "value": "swordfish" })).await;
    acme.script("Ann", "exit 0", json!({ "adapterConfig": { "env": { "KEY": "${secret:key}" } } })).await;
    assert_shows(&shell.ok("holdco doctor").await, &["You are the board.", "Ann can run", "have no password"]);
    shell
        .ok(r#"holdco secret update key --status disabled; holdco agent create Bob --config '{"command": "no-such"}'"#)
        .await;
    let report = shell.run("holdco doctor").await.expect(1).stdout;
    assert_shows(&report, &["`key` is disabled", "Bob cannot run. `no-such` was not found. Install it"]);
    assert_shows(&acme.bare_shell().run("holdco doctor").await.expect(4).stdout, &["holdco serve", "holdco login"]);
}

#[apply(on_both_databases)]
async fn completions_know_the_commands(acme: Company) {
    let complete = r#"source <(holdco completions bash); set +u
        COMP_WORDS=(holdco issue che) COMP_CWORD=2; _holdco holdco che issue; echo "${COMPREPLY[@]}""#;
    assert_eq!(acme.bare_shell().ok(complete).await, "checkout\n");
}
