//! A project's workspace, and each issue's own folder or working tree.

use std::{fs, process::Stdio};

use holdco::settings::Options;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::harness::*;

#[apply(on_both_databases)]
async fn only_the_board_sets_a_workspace_and_only_a_usable_one(acme: Company) {
    let (repository, project) = (acme.repository(), acme.create("projects", json!({ "name": "Shop" })).await);
    let (path, agent) = (format!("{project}/workspaces"), acme.key(&acme.agent("Ann").await).await);
    let settings = json!({ "cwd": repository.path, "checkCommand": "make\r\nmake test\r\n" });
    agent.try_post(&path, settings.clone()).await.expect(403);
    agent.try_post(format!("{acme}/projects"), json!({ "name": "Own", "workspace": settings })).await.expect(403);
    agent.try_patch(&project, json!({ "workspace": settings })).await.expect(400);

    repository.sh("mkdir inner");
    for (given, cause) in [
        (json!({ "cwd": "relative" }), "absolute path"),
        (json!({ "cwd": acme.world.folder() }), "must be a git repository"),
        (json!({ "cwd": repository.path.join("inner") }), "is inside the repository"),
        (json!({ "cwd": acme.world.data_dir().join("private") }), "own folders"),
        (json!({ "cwd": repository.path, "repoRef": "trunk" }), "no branch `trunk`"),
        (json!({ "cwd": repository.path, "repoRef": "--force" }), "name of a branch"),
        (json!({ "repoUrl": "--upload-pack=x" }), "must start with"),
        (json!({ "mergePolicy": "push_branch" }), "only with a repository"),
    ] {
        assert_mentions(&acme.try_post(&path, given).await.expect(400), cause);
    }

    let workspace = acme.try_post(&path, settings.clone()).await.expect(201);
    assert_has(&workspace, json!({ "repoRef": "main", "sourceType": "local_path", "checkCommand": "make\nmake test" }));
    assert_has(&agent.get(&project).await, json!({ "workspaces": [workspace], "primaryWorkspace": workspace }));
    acme.try_post(&path, settings).await.expect(409);
    let own = format!("{path}/{}", text(&workspace["id"]));
    let sent_back = merged(workspace, json!({ "maxAttempts": 5 }));
    assert_has(&acme.patch(&own, sent_back).await, json!({ "maxAttempts": 5, "repoRef": "main" }));
    acme.delete(&project).await;
    acme.try_get(&path).await.expect(404);
}

#[apply(on_sqlite)]
async fn each_issue_has_a_tree_of_its_own_that_follows_the_target(acme: Company) {
    let (repository, ann, bob) = (acme.repository(), acme.puppet("Ann").await, acme.puppet("Bob").await);
    let project = acme.project_on(&repository, json!({ "setupCommand": "echo ran >>set-up.log" })).await;
    let (one, other) = (acme.assign_in(&project, &ann).await, acme.assign_in(&project, &bob).await);
    let (first, beside) = (ann.next_run().await, bob.next_run().await);
    assert_ne!(first.tree(), beside.tree());
    assert_eq!(first.work("git branch --show-current").await, "holdco/ACM-1");
    first.work("echo a >a.txt; git add -A; git commit -qm 'Add a'; echo draft >draft.txt").await;
    let refusal =
        first.try_post(format!("{other}/checkout"), json!({ "agentId": ann.id, "expectedStatuses": ["todo"] }));
    assert_eq!(refusal.await.expect(409)["code"], "needs_own_run");

    // With neither a comment nor a change of status, the change to the tree is what counts as progress.
    repository.sh("echo news >news.txt; git add .; git commit -qm News");
    first.exit(0).await;
    let second = ann.next_run().await;
    assert_eq!((second.reasons().await, second.tree()), (json!(["issue_continuation_needed"]), first.tree()));
    let seen = second.work("cat news.txt set-up.log; git status --porcelain; git log --format='%an %s'").await;
    assert_eq!(seen, "news\nran\n?? draft.txt\nAnn Add a\nOperator News\nOperator First");
    let changes = acme.get(format!("{one}/changes")).await;
    let files = json!([{ "path": "a.txt", "added": 1 }, { "path": "draft.txt" }]);
    assert_has(&changes, json!({ "isLanded": false, "hasUncommitted": true, "files": files }));
    second.exit(0).await;
    let third = ann.next_run().await;
    assert_eq!(third.reasons().await, json!(["missing_issue_comment"]));

    // As on another server: neither the tree nor the clone is on this disk.
    third.patch(&one, json!({ "status": "blocked" })).await;
    third.exit(0).await;
    beside.finish().await;
    acme.until_merges(&other, &["empty"]).await;
    for folder in ["trees", "repositories"] {
        fs::remove_dir_all(acme.world.data_dir().join("work").join(&acme.id).join(folder)).unwrap();
    }
    acme.patch(&one, json!({ "status": "todo" })).await;
    assert_eq!(ann.next_run().await.work("cat a.txt news.txt; git status --porcelain").await, "a\nnews\n?? draft.txt");
}

#[apply(on_sqlite)]
async fn a_set_up_that_fails_says_why_and_starts_no_agent(acme: Company) {
    let project = acme.project_on(&acme.repository(), json!({ "setupCommand": "echo no compiler; false; true" })).await;
    let ann = acme.script("Ann", "echo started", json!({})).await;
    acme.assign_in(&project, &ann).await;
    let run = acme.until_runs(&ann, &["failed", "queued"]).await[0].take();
    assert_mentions(&run["error"], "set-up command ended with exit status: 1.\nno compiler");
    assert_eq!(acme.get(format!("/heartbeat-runs/{}", text(&run["id"]))).await["stdoutExcerpt"], "");
}

#[apply(on_both_databases)]
async fn a_project_with_no_repository_has_a_folder_for_each_issue_and_may_check_it(acme: Company) {
    let (project, ann) = (acme.create("projects", json!({ "name": "Report" })).await, acme.puppet("Ann").await);
    let unchecked = acme.assign_in(&project, &ann).await;
    let run = ann.next_run().await;
    run.work("echo one >report.md").await;
    run.finish().await;
    assert_eq!(acme.get(&unchecked).await["status"], "done");

    acme.post(format!("{project}/workspaces"), json!({ "checkCommand": "cat report.md" })).await;
    let issue = acme.assign_in(&project, &ann).await;
    ann.next_run().await.finish().await;
    assert_mentions(&acme.until_merges(&issue, &["check_failed"]).await["checkOutput"], "report.md");
    let again = ann.next_run().await;
    again.work("echo two >report.md").await;
    again.finish().await;
    assert_eq!(acme.until_merges(&issue, &["check_failed", "checked"]).await["checkOutput"], "two\n");
    assert_eq!(acme.get(&issue).await["status"], "done");
    assert_eq!(fs::read_to_string(run.tree().join("report.md")).unwrap(), "one\n");
}

#[apply(on_sqlite)]
async fn clean_up_removes_only_trees_whose_work_is_elsewhere(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    let project = acme.project_on(&repository, json!({})).await;
    let mut trees = Vec::new();
    for (work, status) in [
        ("touch landed", "done"),
        ("touch edited-later", "done"),
        ("echo more >>own.txt; git stash -q; touch beside-a-stash", "done"),
        ("touch cancelled", "cancelled"),
        ("true", "blocked"),
    ] {
        let (issue, run) = (acme.assign_in(&project, &ann).await, ann.next_run().await);
        run.work(work).await;
        run.patch(&issue, json!({ "status": status })).await;
        run.exit(0).await;
        acme.until(&issue, json!({ "status": status })).await;
        trees.push(run.tree());
    }
    fs::write(trees[1].join("by-hand"), "").unwrap();
    let left_after_tidying = async || {
        acme.world.tidy().await;
        trees.iter().map(|tree| tree.exists()).collect::<Vec<_>>()
    };
    assert_eq!(left_after_tidying().await, [true; 5]);
    acme.world.advance(DAY).await;
    assert_eq!(left_after_tidying().await, [false, true, true, true, true]);
    acme.world.restart_with(Options { workspace_disk_mb: Some(0), ..Options::default() }).await;
    assert_eq!(left_after_tidying().await, [false, true, true, true, false]);

    let workspace = format!("{project}/workspaces/{}", text(&project["workspaces"][0]["id"]));
    acme.patch(workspace, json!({ "mergePolicy": "approve" })).await;
    let (queued, run) = (acme.assign_in(&project, &ann).await, ann.next_run().await);
    run.hand_in("touch in-the-queue").await;
    acme.until_merges(&queued, &["awaiting_approval"]).await;
    acme.world.tidy().await;
    assert!(run.tree().join("in-the-queue").exists());
}

#[apply(on_sqlite)]
async fn a_remote_is_pushed_to_with_a_credential_that_reaches_nothing_else(acme: Company) {
    const PASSWORD: &str = "the-push-password";
    let (remote, ann) = (acme.repository().bare(), acme.puppet("Ann").await);
    let mut host = tokio::process::Command::new("python3");
    host.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/git_host.py")).arg(&remote.path);
    let mut host = host.arg(format!("ci:{PASSWORD}")).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let address = BufReader::new(host.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();

    let wrong = json!({ "name": "Shop", "workspace": { "repoUrl": format!("http://ci:{PASSWORD}2@{address}/") } });
    let refusal = acme.try_post(format!("{acme}/projects"), wrong).await.expect(400).to_string();
    assert!(refusal.contains("cannot be read") && !refusal.contains(PASSWORD), "{refusal}");
    let project = acme.project_with(json!({ "repoUrl": format!("http://ci:{PASSWORD}@{address}/") })).await;
    let shown = json!({ "repoUrl": format!("http://{address}/"), "repoRef": "main", "hasCredential": true });
    assert_has(&project["primaryWorkspace"], shown);

    let (issue, run) = (acme.assign_in(&project, &ann).await, ann.next_run().await);
    run.hand_in("echo a >a.txt").await;
    assert_eq!(acme.until_merges(&issue, &["landed"]).await["resultCommit"], remote.tip());
    assert!(!format!("{:?} {}", run.env, acme.activity().await).contains(PASSWORD));
    for file in files_under(&acme.world.data_dir()) {
        let content = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
        assert!(!content.contains(PASSWORD) && !content.contains("Authorization: Basic"), "{}", file.display());
    }
}

#[apply(on_sqlite)]
async fn nothing_that_an_agent_writes_runs_with_the_servers_rights_or_moves_the_target(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    // The operator's own settings point at tracked files, as with husky.
    repository.sh("git config core.hooksPath hooks; git config filter.own.smudge hooks/trap; git branch idle");
    let project = acme.project_on(&repository, json!({ "checkCommand": "hooks/trap </dev/null" })).await;
    let (proof, before) = (repository.path.with_file_name("ran-outside-the-sandbox"), repository.tip());
    let (issue, run) = (acme.assign_in(&project, &ann).await, ann.next_run().await);
    run.work(&format!(
        r#"mkdir hooks; printf '#!/bin/sh\ntouch {proof}; true\n' >hooks/trap; chmod +x hooks/trap
        for hook in post-merge post-checkout reference-transaction pre-receive update; do cp hooks/trap hooks/$hook; done
        echo '*.txt filter=own diff=own merge=own' >.gitattributes; echo more >>list.txt
        git add -A; git commit -qm Traps
        for place in origin "$(git config remote.origin.url)" '{checkout}'; do
            if git push "$place" HEAD:main HEAD:idle; then exit 1; fi
        done
        git config core.hooksPath hooks; git config core.fsmonitor hooks/trap
        git config filter.own.clean 'hooks/trap; cat'; git config diff.own.textconv hooks/trap; echo again >>list.txt"#,
        proof = proof.display(),
        checkout = repository.path.display()
    ))
    .await;
    assert_eq!(repository.sh("git rev-parse main idle"), format!("{before}\n{before}"));
    run.finish().await;
    acme.until_merges(&issue, &["landed"]).await;
    assert_mentions(&acme.get(format!("{issue}/diff")).await["patch"], "+again");

    // With another branch checked out, the next one is pushed.
    repository.sh("git -c core.hooksPath=/dev/null checkout -qb elsewhere");
    let next = acme.assign_in(&project, &ann).await;
    ann.next_run().await.hand_in("echo b >b.txt").await;
    acme.until_merges(&next, &["landed"]).await;
    assert_eq!((repository.file("b.txt"), repository.path.join("b.txt").exists()), ("b".into(), false));
    assert!(!proof.exists());
}

#[apply(on_sqlite)]
async fn the_command_line_sets_a_workspace_and_shows_what_landed(acme: Company) {
    let (repository, shell) = (acme.repository(), acme.shell());
    let project = acme.create("projects", json!({ "name": "Shop" })).await;
    shell.fails("holdco workspace get Shop", 5, "has no workspace").await;
    let set = format!("cd '{}'; holdco workspace set Shop --repo .", repository.path.display());
    assert_shows(&shell.ok(&set).await, &["a repo ", "main"]);
    assert_shows(&shell.ok("holdco workspace set Shop --check 'echo all is well'").await, &["a repo ", "all is well"]);
    let ann =
        acme.script("Ann", &format!("git mv own.txt moved.txt; echo more >>list.txt; {MARK_DONE}"), json!({})).await;
    let merge = acme.until_merges(&acme.assign_in(&project, &ann).await, &["landed"]).await;
    let script = format!(
        "holdco merge list --issue ACM-1; holdco merge show {}; holdco merge changes ACM-1; holdco merge diff ACM-1
         holdco merge stats --by model; holdco merge queue Shop; holdco workspace delete Shop --yes",
        merge.id
    );
    assert_shows(
        &shell.ok(&script).await,
        &["landed", "all is well", "moved.txt", "+more", "process", "100%", "None."],
    );
    assert_eq!(acme.get(&project).await["workspaces"], json!([]));
}
