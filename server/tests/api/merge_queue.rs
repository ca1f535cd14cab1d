//! Done means landed: every way into the merge queue, and every way out of it.

use std::{fs, path::PathBuf};

use crate::{harness::*, real_clis::common::ending};

/// A check that prints `list.txt`, and does not end while the returned file exists.
fn held_check(acme: &Company) -> (Value, PathBuf) {
    let hold = acme.world.folder().join("hold");
    fs::write(&hold, "").unwrap();
    (json!({ "checkCommand": format!("cat list.txt; while [ -e '{}' ]; do sleep 0.05; done", hold.display()) }), hold)
}

#[apply(on_both_databases)]
async fn the_commit_that_passed_lands_and_only_then_is_the_issue_done(acme: Company) {
    let (repository, ann, bob) = (acme.repository(), acme.puppet("Ann").await, acme.puppet("Bob").await);
    let (check, hold) = held_check(&acme);
    let project = acme.project_on(&repository, check).await;
    let parent = acme.issue(json!({ "status": "todo" })).await;
    let issue = acme.issue(json!({ "projectId": project.id, "assigneeAgentId": ann.id, "parentId": parent.id })).await;
    let dependent = json!({ "projectId": project.id, "assigneeAgentId": bob.id, "blockedByIssueIds": [issue.id] });
    acme.issue(dependent).await;
    let run = ann.next_run().await;
    acme.spend(&ann, 40, json!({ "issueId": issue.id, "heartbeatRunId": run.id, "model": "small" })).await;
    let handed_in = run.patch(&issue, json!({ "status": "done" })).await;
    assert_has(&handed_in, json!({ "status": "in_review", "mergeStatus": "queued" }));
    run.work("echo a >a.txt; git add .; git commit -qm 'Add a'; echo b >b.txt; touch .holdco/x").await;
    run.exit(0).await;

    // The target moves while the check runs.
    acme.until(&issue, json!({ "mergeStatus": "checking", "waitingFor": { "kind": "merge" } })).await;
    let queue = acme.get(format!("{project}/merge-queue")).await;
    assert_has(&queue, json!([{ "issueIdentifier": issue["identifier"], "status": "checking" }]));
    let scratch = acme.world.data_dir().join("work/scratch");
    let is_checked_out = || files_under(&scratch).iter().any(|file| file.ends_with("check/b.txt"));
    eventually("the check", async || is_checked_out().then_some(()).ok_or("")).await;
    repository.sh("echo second >>list.txt; git commit -qam Second");
    assert_eq!((acme.runs(&bob).await, acme.read("attention").await), (json!([]), json!([])));
    assert_eq!(acme.get(&parent).await["waitingFor"]["kind"], "sub_issues");
    fs::remove_file(hold).unwrap();

    let merge = acme.until_merges(&issue, &["landed"]).await;
    assert_has(
        &merge,
        json!({ "resultCommit": repository.tip(), "checkOutput": "first\nsecond\n", "agentId": ann.id }),
    );
    assert_has(&acme.get(&issue).await, json!({ "status": "done", "mergeStatus": null }));
    assert_eq!(
        repository.sh("git log --format='%an %s'"),
        "Ann ACM-2: Work\nAnn Add a\nOperator Second\nOperator First"
    );
    assert_eq!(bob.next_run().await.work("git ls-files").await, "a.txt\nb.txt\nlist.txt\nown.txt");
    let landed =
        json!({ "isLanded": true, "commits": [{}, { "subject": "Add a" }], "files": [{}, { "path": "b.txt" }] });
    assert_has(&acme.get(format!("{issue}/changes")).await, landed);
    let figures = json!({ "landed": 1, "successRate": 1, "retriesPerLanded": 0, "costPerLandedMicros": 400_000 });
    let stats = acme.read("merge-stats").await;
    assert_has(&stats["byAgent"], json!([merged(figures.clone(), json!({ "agentName": "Ann" }))]));
    assert_has(&stats["byModel"], json!([merged(figures, json!({ "model": "small" }))]));

    // Reopened, it starts from the tip, and lands only what is new.
    acme.patch(&issue, json!({ "status": "todo" })).await;
    let again = ann.next_run().await;
    assert_eq!(again.work("git rev-parse HEAD; git status --porcelain").await, repository.tip());
    again.hand_in("echo c >c.txt").await;
    acme.until_merges(&issue, &["landed", "landed"]).await;
    assert_eq!(repository.sh("git rev-list --count main"), "5");
}

#[apply(on_sqlite)]
async fn a_failed_check_goes_back_with_its_output_until_the_attempts_run_out(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    let check = json!({ "checkCommand": "echo using $TOKEN; sh test.sh", "maxAttempts": 2, "timeoutSec": 2 });
    let (project, before) = (acme.project_on(&repository, check).await, repository.tip());
    acme.patch(&project, json!({ "env": { "TOKEN": "a-long-secret-value" } })).await;
    let issue = acme.assign_in(&project, &ann).await;
    ann.next_run().await.hand_in("echo 'echo 2 + 2 is 5 >&2; exit 3' >test.sh").await;
    let second = ann.next_run().await;
    assert_eq!(second.reasons().await, json!(["merge_failed"]));
    let told: Value = second.env["PAPERCLIP_WAKE_PAYLOAD_JSON"].parse().unwrap();
    assert_mentions(&told["comments"][0]["body"], "```\nusing ***\n2 + 2 is 5\n```");

    second.hand_in("echo 'sleep 600' >test.sh").await;
    let merge = acme.until_merges(&issue, &["check_failed", "check_failed"]).await;
    assert_has(&merge, json!({ "attempt": 2, "problem": "The check passed its time limit of 2s." }));
    assert_has(&acme.read("attention").await, json!([{ "kind": "issue_on_hold", "issueId": issue.id }]));
    assert_eq!((repository.tip(), items(&acme.runs(&ann).await).len()), (before, 2));

    // The board mends it by hand, and its `done` is checked like any other.
    fs::write(second.tree().join("test.sh"), "true").unwrap();
    assert_eq!(acme.patch(&issue, json!({ "status": "done" })).await["status"], "in_review");
    acme.until_merges(&issue, &["check_failed", "check_failed", "landed"]).await;
    assert_eq!(repository.file("test.sh"), "true");
    let total = json!({ "attempts": 3, "landed": 1, "failedChecks": 2, "escalations": 1, "retriesPerLanded": 2 });
    assert_has(&acme.read("merge-stats").await["total"], total);
}

#[apply(on_sqlite)]
async fn a_conflict_goes_to_the_refinery_and_its_result_is_checked_again(acme: Company) {
    let (repository, ann, refinery) = (acme.repository(), acme.puppet("Ann").await, acme.puppet("Ref").await);
    let settings = json!({ "refineryAgentId": refinery.id, "checkCommand": "! grep typo list.txt", "maxAttempts": 5 });
    let issue = acme.assign_in(&acme.project_on(&repository, settings).await, &ann).await;
    let run = ann.next_run().await;
    repository.sh("echo theirs >>list.txt; git commit -qam Theirs");
    run.hand_in("echo ours >>list.txt").await;
    assert_eq!(acme.until_merges(&issue, &["conflict"]).await["conflicts"], json!(["list.txt"]));
    let resolving = refinery.next_run().await;
    assert_eq!((resolving.reasons().await, resolving.tree()), (json!(["merge_conflict"]), run.tree()));
    resolving.work("git merge origin/main || true").await;
    resolving.finish().await;
    assert_mentions(&acme.until_merges(&issue, &["conflict", "unusable"]).await["problem"], "is unfinished");

    // It is resolved by a merge, which a later rebase must not undo.
    let resolved = ann.next_run().await;
    repository.sh("echo more >>own.txt; git commit -qam More");
    resolved.hand_in(r"printf 'first\ntheirs\nours typo\n' >list.txt").await;
    acme.until_merges(&issue, &["conflict", "unusable", "check_failed"]).await;
    ann.next_run().await.hand_in(r"printf 'first\ntheirs\nours\n' >list.txt").await;
    acme.until_merges(&issue, &["conflict", "unusable", "check_failed", "landed"]).await;
    assert_eq!(repository.sh("cat list.txt own.txt"), "first\ntheirs\nours\nfirst\nmore");
    assert_has(&acme.get(&issue).await, json!({ "status": "done", "assigneeAgentId": ann.id }));
}

#[apply(on_sqlite)]
async fn a_rebase_follows_the_repositorys_attributes_and_the_check_has_every_file(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    repository.sh("mkdir docs; echo first >docs/news; echo 'news merge=union' >docs/.gitattributes");
    repository.sh("git add .; git commit -qm News");
    let project = acme.project_on(&repository, json!({ "checkCommand": "cat own.txt docs/news" })).await;
    let issue = acme.assign_in(&project, &ann).await;
    let run = ann.next_run().await;
    repository.sh("echo theirs >>docs/news; git commit -qam Theirs");
    run.hand_in("echo ours >>docs/news").await;
    assert_eq!(acme.until_merges(&issue, &["landed"]).await["checkOutput"], "first\nfirst\ntheirs\nours\n");
    assert_eq!(repository.file("docs/news"), "first\ntheirs\nours");
}

#[apply(on_sqlite)]
async fn an_agent_commits_although_the_user_signs_with_a_key_that_is_out_of_reach(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    let issue = acme.assign_in(&acme.project_on(&repository, json!({})).await, &ann).await;
    let run = ann.next_run().await;
    run.work("printf '[commit]\\ngpgSign\\n[gpg]\\nprogram = false\\n' >.git/users").await;
    run.hand_in("GIT_CONFIG_GLOBAL=$PWD/.git/users git commit --allow-empty -qm Signed; echo a >a.txt").await;
    acme.until_merges(&issue, &["landed"]).await;
    assert_mentions(&json!(repository.sh("git log --format=%s")), "Signed");
}

#[apply(on_sqlite)]
async fn work_lands_after_its_review_and_as_it_was_reviewed(acme: Company) {
    let (repository, ann, rita) = (acme.repository(), acme.puppet("Ann").await, acme.puppet("Rita").await);
    let project = acme.project_on(&repository, json!({ "mergePolicy": "approve" })).await;
    acme.patch(&project, json!({ "reviewers": { "agentIds": [rita.id] } })).await;
    let issue = acme.assign_in(&project, &ann).await;
    let run = ann.next_run().await;
    run.hand_in("echo a >a.txt").await;
    let review = rita.next_run().await;
    assert_has(&acme.get(&issue).await, json!({ "status": "in_review", "mergeStatus": null }));
    assert_eq!(review.work("cat a.txt; echo junk >junk.txt").await, "a");
    let approved = review.post(format!("{issue}/review"), json!({ "decision": "approve" })).await;
    assert_has(&approved, json!({ "status": "in_review", "mergeStatus": "queued" }));

    review.exit(0).await;
    acme.until_merges(&issue, &["awaiting_approval"]).await;

    // Its author changes it in the queue, and cannot take that past the reviewer.
    acme.comment(&issue, "One more thing.").await;
    ann.next_run().await.hand_in("echo late >late.txt").await;
    acme.until_merges(&issue, &["withdrawn"]).await;
    ann.next_run().await.finish().await;
    rita.next_run().await.finish().await;
    let merge = acme.until_merges(&issue, &["withdrawn", "awaiting_approval"]).await;
    acme.act(format!("/approvals/{}", text(&merge["approvalId"])), "approve").await;
    acme.until_merges(&issue, &["withdrawn", "landed"]).await;
    assert_eq!(repository.sh("ls"), "a.txt\nlate.txt\nlist.txt\nown.txt");
}

#[apply(on_sqlite)]
async fn work_that_is_cancelled_moved_or_skipped_does_not_land(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    let (check, hold) = held_check(&acme);
    let (project, before) = (acme.project_on(&repository, check).await, repository.tip());
    let (issue, run) = (acme.assign_in(&project, &ann).await, ann.next_run().await);
    run.try_patch(&issue, json!({ "projectId": null, "status": "done" })).await.expect(403);
    run.hand_in("echo a >a.txt").await;
    acme.until_merges(&issue, &["checking"]).await;
    acme.try_delete(format!("{project}/workspaces/{}", text(&project["workspaces"][0]["id"]))).await.expect(409);
    assert_has(&acme.patch(&issue, json!({ "status": "cancelled" })).await, json!({ "mergeStatus": null }));

    acme.patch(&issue, json!({ "status": "done" })).await;
    let merge = acme.until_merges(&issue, &["withdrawn", "checking"]).await;
    acme.act(&merge, "skip").await;
    assert_eq!(acme.get(&issue).await["status"], "done");
    acme.try_post(format!("{merge}/retry"), json!({})).await.expect(409);

    let deleted = acme.assign_in(&project, &ann).await;
    ann.next_run().await.hand_in("echo b >b.txt").await;
    acme.until_merges(&deleted, &["checking"]).await;
    acme.delete(&deleted).await;
    fs::remove_file(hold).unwrap();
    let last = acme.assign_in(&project, &ann).await;
    ann.next_run().await.hand_in("echo c >c.txt").await;
    assert_eq!(acme.until_merges(&last, &["landed"]).await["baseCommit"], before);
    assert_eq!(repository.sh("ls"), "c.txt\nlist.txt\nown.txt");
    assert_mentions(&acme.get(format!("{issue}/diff")).await["patch"], "a.txt");
}

#[apply(on_sqlite)]
async fn the_operators_edits_survive_and_one_in_the_way_is_put_before_them(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    let project = acme.project_on(&repository, json!({})).await;
    repository.sh("echo mine >>own.txt; echo staged >staged.txt; git add staged.txt; echo secret >.env");
    repository.sh("echo .env >>.git/info/exclude");
    let (blocked, status) = (acme.assign_in(&project, &ann).await, repository.sh("git status --porcelain"));
    ann.next_run().await.hand_in("echo sample >.env").await;
    let stuck = acme.until(format!("{acme}/attention"), json!([{ "kind": "merge_stuck" }])).await;
    assert_mentions(&stuck[0]["cause"], ".env");
    assert_mentions(&acme.get(&blocked).await["waitingFor"]["message"], "is checked out in");

    let behind = acme.assign_in(&project, &ann).await;
    ann.next_run().await.hand_in("echo more >>list.txt").await;
    acme.until_merges(&behind, &["landed"]).await;
    assert_eq!(repository.sh("git status --porcelain"), status);
    assert_eq!(repository.sh("cat list.txt own.txt .env"), "first\nmore\nfirst\nmine\nsecret");

    repository.sh("rm .env");
    acme.world.advance(HOUR).await;
    acme.until_merges(&blocked, &["landed"]).await;
    assert_eq!((repository.sh("git status --porcelain"), acme.read("attention").await), (status, json!([])));
}

#[apply(on_both_databases)]
async fn the_board_may_approve_each_merge(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    let project = acme.project_on(&repository, json!({ "mergePolicy": "approve", "checkCommand": "ls" })).await;
    let (issue, run) = (acme.assign_in(&project, &ann).await, ann.next_run().await);
    run.try_post(format!("{acme}/approvals"), json!({ "type": "merge", "payload": {} })).await.expect(400);
    run.hand_in("echo a >a.txt").await;
    let approval = |merge: Record| format!("/approvals/{}", text(&merge["approvalId"]));
    let first = approval(acme.until_merges(&issue, &["awaiting_approval"]).await);
    assert_has(&acme.read("attention").await, json!([{ "kind": "approval", "title": "Merge: ACM-1 Work" }]));
    acme.post(format!("{first}/reject"), json!({ "decisionNote": "Call it b." })).await;
    let again = ann.next_run().await;
    assert_mentions(&again.env["PAPERCLIP_WAKE_PAYLOAD_JSON"].as_str().into(), "Call it b.");
    again.hand_in("mv a.txt b.txt").await;

    // A change after the request takes the request back.
    let stale = approval(acme.until_merges(&issue, &["rejected", "awaiting_approval"]).await);
    acme.comment(&issue, "And c, please.").await;
    ann.next_run().await.hand_in("echo c >c.txt").await;
    let last = approval(acme.until_merges(&issue, &["rejected", "withdrawn", "awaiting_approval"]).await);
    assert_eq!(acme.get(stale).await["status"], "cancelled");
    repository.sh("touch news.txt; git add .; git commit -qm News");
    acme.act(last, "approve").await;
    let merge = acme.until_merges(&issue, &["rejected", "withdrawn", "landed"]).await;
    assert_eq!(merge["checkOutput"], "b.txt\nc.txt\nlist.txt\nnews.txt\nown.txt\n");
    assert_eq!(items(&acme.runs(&ann).await).len(), 3);
}

#[apply(on_sqlite)]
async fn a_project_may_only_push_the_branch(acme: Company) {
    let (remote, ann) = (acme.repository().bare(), acme.puppet("Ann").await);
    let project = acme.project_on(&remote, json!({ "mergePolicy": "push_branch" })).await;
    let (issue, before) = (acme.assign_in(&project, &ann).await, remote.tip());
    ann.next_run().await.hand_in("echo a >a.txt").await;
    acme.until_merges(&issue, &["pushed"]).await;
    acme.patch(&issue, json!({ "status": "todo" })).await;
    ann.next_run().await.hand_in("echo b >>a.txt").await;
    acme.until_merges(&issue, &["pushed", "pushed"]).await;
    assert_eq!((remote.sh("git show holdco/ACM-1:a.txt"), remote.tip()), ("a\nb".into(), before));

    // What a person adds to the branch is not overwritten.
    let theirs = remote.sh("git commit-tree -p holdco/ACM-1 -m Theirs main^{tree}");
    remote.sh(&format!("git branch -f holdco/ACM-1 {theirs}"));
    acme.patch(&issue, json!({ "status": "todo" })).await;
    ann.next_run().await.hand_in("echo c >>a.txt").await;
    assert_mentions(&acme.until(format!("{acme}/attention"), json!([{}])).await, "that Holdco did not push");
    assert_eq!(remote.sh("git rev-parse holdco/ACM-1"), theirs);
}

#[apply(on_sqlite)]
async fn work_that_was_handed_in_lands_although_the_server_died_during_its_run(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    let project = acme.project_on(&repository, json!({})).await;
    let mut server = acme.world.start_binary(&[]).await;
    let (issue, run) = (acme.assign_in(&project, &ann).await, ann.next_run().await);
    run.work("echo a >a.txt").await;
    run.patch(&issue, json!({ "status": "done" })).await;
    server.kill().await;
    acme.world.restart().await;
    acme.until_merges(&issue, &["landed"]).await;
    assert_eq!((repository.file("a.txt"), items(&acme.runs(&ann).await).len()), ("a".into(), 1));
}

#[apply(on_sqlite)]
async fn commits_that_were_taken_off_the_target_do_not_come_back(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    repository.sh("echo leak >key.txt; git add .; git commit -qm Leak");
    let issue = acme.assign_in(&acme.project_on(&repository, json!({})).await, &ann).await;
    let run = ann.next_run().await;
    repository.sh("git reset -q --hard HEAD^");
    run.hand_in("echo a >a.txt").await;
    acme.until_merges(&issue, &["landed"]).await;
    assert_eq!(repository.sh("git log --format=%s"), "Work\nFirst");

    // What a run changes once the issue is done does not land, and the thread says so.
    acme.post(format!("{ann}/wakeup"), json!({ "payload": { "issueId": issue.id } })).await;
    ann.next_run().await.hand_in("echo b >b.txt").await;
    assert_mentions(&acme.get(format!("{issue}/comments")).await, "after the issue was done");
    assert_has(
        &acme.get(format!("{issue}/changes")).await,
        json!({ "isLanded": false, "files": [{ "path": "b.txt" }] }),
    );
}

#[apply(on_postgres)]
async fn another_server_lands_the_work_of_one_that_died_during_the_check(acme: Company) {
    let (repository, (check, hold)) = (acme.repository(), held_check(&acme));
    let all = acme.world.installation().await;
    let node = |name| all.node(name).with("HOLDCO_SERVER_TIMEOUT_SECS", "6");
    let mut a = node("a").started().await;
    all.enter_at(a.port);
    let ann = acme.script("Ann", &format!("echo more >>list.txt; {MARK_DONE}"), json!({})).await;
    let issue = acme.assign_in(&acme.project_on(&repository, check).await, &ann).await;
    acme.until_merges(&issue, &["checking"]).await;
    let b = node("b").started().await;
    all.enter_at(b.port);
    a.process().kill().await;
    fs::remove_file(hold).unwrap();
    assert_eq!(acme.until_merges(&issue, &["landed"]).await["checkOutput"], "first\nmore\n");
    assert_eq!((repository.sh("git rev-list --count main"), items(&acme.runs(&ann).await).len()), ("2".into(), 1));
}

#[test]
fn real_clis_take_an_issue_the_whole_way() {
    let path = concat!(module_path!(), "::real_clis_take_an_issue_the_whole_way");
    run_confined(path, Engine::Sqlite, async |acme, model| {
        let repository = acme.repository();
        let project = acme.project_on(&repository, json!({ "checkCommand": "grep -c green shed.txt" })).await;
        // The first coat fails the check, and the run that is told so paints it again.
        let paint = "if [ -e shed.txt ]; then echo green; else echo red; fi >coat; mv coat shed.txt";
        let command = format!(
            "{paint}; git add -A; git commit -qm Paint && holdco issue update $PAPERCLIP_TASK_ID --status done"
        );
        model.script(json!({ "script": "tool,text,tool,text", "command": command })).await;
        let claude = acme.create("agents", model.agent(AgentCli::Claude, "Claude")).await;
        let issue = acme.assign_in(&project, &claude).await;
        let (run, transcript) = ending(&acme, &acme.latest_run(&claude).await).await;
        assert_eq!(run["status"], "succeeded", "{transcript}");
        acme.until_merges(&issue, &["check_failed", "landed"]).await;

        assert_eq!(acme.get(&issue).await["status"], "done");
        assert_eq!(repository.sh("cat shed.txt; git log -1 --format=%an"), "green\nClaude");
        let requests = model.requests();
        assert_mentions(&requests[0], "on the branch holdco/ACM-1");
        assert_mentions(requests.last().unwrap(), "The check ended with exit status: 1.");
        let spent = acme.read("costs/summary").await["costMicros"].take();
        assert!(number(&spent) > 0);
        assert_has(
            &acme.read("merge-stats").await["byModel"],
            json!([{ "attempts": 2, "costPerLandedMicros": spent }]),
        );
    });
}

#[apply(on_sqlite)]
async fn work_that_git_would_leave_behind_lands_or_is_sent_back(acme: Company) {
    let (repository, ann) = (acme.repository(), acme.puppet("Ann").await);
    let issue = acme.assign_in(&acme.project_on(&repository, json!({ "maxAttempts": 9 })).await, &ann).await;
    let mut statuses = Vec::new();
    for (work, problem) in [
        ("echo more >>own.txt; git stash -q", "in a stash"),
        ("git stash drop; git init -q app; cd app; touch a; git add a; git commit -qm A", "app is a repository"),
        ("rm -rf app/.git .git", ".git folder is gone"),
    ] {
        let run = ann.next_run().await;
        run.work(work).await;
        repository.sh("echo theirs >>list.txt; git commit -qam Theirs");
        run.finish().await;
        statuses.push("unusable");
        assert_mentions(&acme.until_merges(&issue, &statuses).await["problem"], problem);
    }

    let run = ann.next_run().await;
    repository.sh("echo last >>list.txt; git commit -qam Last");
    let side = "git checkout -qb side; touch side; git add side; git commit -qm Side; git checkout -q -";
    run.hand_in(&format!("{side}; git merge --no-ff --no-commit side; echo ours >in-a-merge")).await;
    statuses.push("landed");
    acme.until_merges(&issue, &statuses).await;
    assert_eq!(repository.sh("cat app/a in-a-merge list.txt"), "ours\nfirst\ntheirs\ntheirs\ntheirs\nlast");
}

#[apply(on_sqlite)]
async fn a_reviewers_remark_on_queued_work_wakes_its_author_only_by_a_mention(acme: Company) {
    let (repository, ann, reviewer) = (acme.repository(), acme.puppet("Ann").await, acme.agent("Bob").await);
    let (check, _hold) = held_check(&acme);
    let issue = acme.assign_in(&acme.project_on(&repository, check).await, &ann).await;
    ann.next_run().await.hand_in("echo a >a.txt").await;
    acme.until(&issue, json!({ "mergeStatus": "checking" })).await;

    let reviewer = acme.key(&reviewer).await;
    reviewer.comment(&issue, "Looks good.").await;
    assert_eq!(items(&acme.runs(&ann).await).len(), 1);
    reviewer.comment(&issue, "@Ann, one more thing.").await;
    assert_eq!(items(&acme.runs(&ann).await).len(), 2);
}
