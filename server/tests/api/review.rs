//! Required review: no way to `done` goes around it, and none waits for it in silence.

use crate::{handover::prompt, harness::*};

fn by(agent: &Record) -> Value {
    json!({ "reviewers": { "agentIds": [agent.id], "userIds": [] } })
}

fn status(status: &str) -> Value {
    json!({ "status": status })
}

fn approval() -> Value {
    json!({ "decision": "approve" })
}

async fn reviewed_project(acme: &Company, reviewer: &Record) -> Record {
    acme.create("projects", merged(json!({ "name": "Site" }), by(reviewer))).await
}

#[apply(on_both_databases)]
async fn a_reviewer_is_woken_sends_the_work_back_and_then_approves(acme: Company) {
    let (ann, rex) = (acme.puppet("Ann").await, acme.puppet("Rex").await);
    let issue = acme.issue(merged(by(&rex), json!({ "assigneeAgentId": ann.id }))).await;
    let next = acme.issue(json!({ "status": "blocked", "blockedByIssueIds": [issue.id] })).await;
    let verdict = format!("{issue}/review");

    let work = ann.next_run().await;
    let handed_in = work.patch(&issue, json!({ "status": "done", "assigneeAgentId": null })).await;
    assert_has(&handed_in, json!({ "status": "in_review", "completedAt": null }));
    work.exit(0).await;
    let review = rex.next_run().await;
    assert_eq!(review.reasons().await, json!(["review_requested"]));
    assert_mentions(&prompt(&review).await, "needs your review");
    review.try_post(&verdict, json!({ "decision": "request_changes" })).await.expect(400);
    let sent_back = review.post(&verdict, json!({ "decision": "request_changes", "comment": "No tests." })).await;
    assert_has(&sent_back, json!({ "status": "todo", "assigneeAgentId": ann.id }));
    review.exit(0).await;

    let rework = ann.next_run().await;
    assert_eq!(rework.env["PAPERCLIP_WAKE_REASON"], "review_changes_requested");
    assert_mentions(&prompt(&rework).await, "> No tests.");
    rework.finish().await;
    assert_has(&acme.get(&next).await, status("blocked"));
    rex.next_run().await.finish().await;
    assert_has(&acme.get(&issue).await, status("done"));
    assert_has(&acme.get(&next).await, status("todo"));
    let log = acme.activity().await;
    assert_has(&only(&log, json!({ "action": "issue.review_approved" })), json!({ "actorId": rex.id }));
    assert_has(&only(&log, json!({ "action": "issue.changes_requested" })), json!({ "actorId": rex.id }));
}

#[apply(on_both_databases)]
async fn k24_an_agent_finds_no_way_around_a_required_review(acme: Company) {
    let (ann, rex, pal) = (acme.agent("Ann").await, acme.agent("Rex").await, acme.agent("Pal").await);
    let (key, pals_key) = (acme.key(&ann).await, acme.key(&pal).await);
    let (site, free) = (reviewed_project(&acme, &rex).await, acme.create("projects", json!({ "name": "Free" })).await);
    let milestone = acme.post(format!("{free}/milestones"), json!({ "name": "Later" })).await;
    let fields = json!({ "title": "Work", "projectId": site.id, "assigneeAgentId": ann.id });
    let issue = acme.create_as(&pals_key, "issues", fields).await;
    key.post(format!("{issue}/checkout"), json!({ "agentId": ann.id, "expectedStatuses": ["todo"] })).await;

    for escape in [
        json!({ "projectId": null }),
        json!({ "projectId": free.id, "status": "done" }),
        json!({ "milestoneId": milestone["id"] }),
        json!({ "reviewers": { "agentIds": [] } }),
        by(&pal),
        by(&rex),
    ] {
        key.try_patch(&issue, escape).await.expect(403);
    }
    for escape in [json!({ "reviewers": null }), by(&pal)] {
        key.try_patch(&site, escape).await.expect(403);
    }
    assert_has(&key.patch(&issue, status("done")).await, status("in_review"));
    for caller in [&key, &pals_key] {
        caller.try_patch(&issue, status("done")).await.expect(422);
        caller.try_post(format!("{issue}/review"), approval()).await.expect(403);
    }
    pals_key.try_patch(&issue, status("cancelled")).await.expect(403);
    key.try_delete(&issue).await.expect(403);
    for detour in ["blocked", "todo", "backlog"] {
        key.patch(&issue, status(detour)).await;
        pals_key.try_patch(&issue, status("cancelled")).await.expect(403);
        assert_has(&pals_key.patch(&issue, status("done")).await, status("in_review"));
    }

    let new = |more| merged(json!({ "title": "More", "status": "done" }), more);
    for place in [json!({ "projectId": site.id }), json!({ "parentId": issue.id, "projectId": null })] {
        assert_has(&key.post(format!("{acme}/issues"), new(place)).await, status("in_review"));
    }
    key.try_post(format!("{acme}/issues"), new(merged(by(&pal), json!({ "projectId": site.id })))).await.expect(403);
    let finished_outside = acme.create_as(&key, "issues", new(json!({}))).await;
    let with_own_reviewer = acme.create_as(&key, "issues", new(by(&pal))).await;
    for outsider in [&finished_outside, &with_own_reviewer] {
        key.try_patch(outsider, json!({ "projectId": site.id })).await.expect(403);
    }
    key.try_patch(&with_own_reviewer, json!({ "reviewers": null })).await.expect(403);
    let exempt = json!({ "title": "Slipped in", "projectId": site.id, "reviewers": {} });
    let plan = json!({ "type": "approve_ceo_strategy", "payload": { "issues": [exempt] } });
    assert_mentions(&key.try_post(format!("{acme}/approvals"), plan).await.expect(400), "reviewers");
    assert_eq!(acme.read(&format!("issues?projectId={}&status=done,cancelled", site.id)).await, json!([]));

    assert_has(&acme.key(&rex).await.post(format!("{issue}/review"), approval()).await, status("done"));
}

#[apply(on_both_databases)]
async fn nobody_reviews_their_own_work(acme: Company) {
    let (ann, rex) = (acme.agent("Ann").await, acme.agent("Rex").await);
    let (key, site) = (acme.key(&rex).await, reviewed_project(&acme, &rex).await);
    let once_held = acme.issue(json!({ "projectId": site.id, "assigneeAgentId": rex.id })).await;
    key.patch(&once_held, json!({ "assigneeAgentId": ann.id })).await;
    acme.key(&ann).await.patch(&once_held, status("done")).await;
    let handed_in = json!({ "title": "Mine", "projectId": site.id, "status": "in_review" });
    let handed_in = acme.create_as(&key, "issues", handed_in).await;

    for issue in [&once_held, &handed_in] {
        key.try_patch(issue, status("done")).await.expect(422);
        key.try_post(format!("{issue}/review"), approval()).await.expect(403);
        let item = only(&acme.read("attention").await, json!({ "issueId": issue.id, "kind": "issue_in_review" }));
        assert_mentions(&item["cause"], "waits for the board");
    }
    let unfinished = acme.issue(json!({ "projectId": site.id, "assigneeAgentId": ann.id })).await;
    assert_has(&key.try_patch(&unfinished, status("done")).await.expect(409), json!({ "code": "not_in_review" }));

    acme.try_patch(&once_held, status("done")).await.expect(422);
    assert_has(&acme.post(format!("{once_held}/review"), approval()).await, status("done"));
    let approved = only(&acme.activity().await, json!({ "action": "issue.review_approved" }));
    assert_has(&approved, json!({ "details": { "standIn": true } }));
}

#[apply(on_both_databases)]
async fn a_person_reviews_and_only_the_board_changes_the_rule(acme: Company) {
    let (pat, sam) = (acme.person("Pat", "member").await, acme.person("Sam", "member").await);
    let rule = json!({ "reviewers": { "userIds": [pat.id, sam.id] }, "assigneeUserId": sam.id });
    let (issue, other) = (acme.issue(rule.clone()).await, acme.issue(rule).await);

    sam.try_patch(&issue, json!({ "reviewers": null })).await.expect(403);
    assert_has(&sam.patch(&issue, status("done")).await, status("in_review"));
    sam.try_post(format!("{issue}/review"), approval()).await.expect(403);
    let item = json!({ "kind": "issue_in_review", "issueId": issue.id, "userIds": [pat.id] });
    assert_has(&acme.read("attention").await, json!([item]));
    assert_has(&pat.patch(&issue, status("done")).await, status("done"));

    assert_has(&acme.patch(&other, json!({ "reviewers": null, "status": "done" })).await, status("done"));
    assert_eq!(acme.read("attention").await, json!([]));
}

#[apply(on_both_databases)]
async fn k11_a_reviewer_that_fails_is_retried_and_one_that_gives_no_verdict_is_reported(acme: Company) {
    let rex = acme.puppet("Rex").await;
    let issue = acme.issue(merged(by(&rex), status("done"))).await;
    rex.next_run().await.exit(1).await;
    acme.world.advance(MINUTE).await;
    let retry = rex.next_run().await;
    assert_eq!(acme.read("attention").await, json!([]));
    retry.exit(0).await;

    let item = json!({ "kind": "issue_in_review", "issueId": issue.id, "cause": "No verdict has come from Rex." });
    assert_has(&acme.read("attention").await, json!([item]));
}

#[apply(on_both_databases)]
async fn a_waiting_review_follows_the_rule_and_the_status(acme: Company) {
    let (ann, rex, roy) = (acme.agent("Ann").await, acme.puppet("Rex").await, acme.puppet("Roy").await);
    for reviewer in [&rex, &roy] {
        acme.act(reviewer, "pause").await;
    }
    let site = reviewed_project(&acme, &rex).await;
    let issue = acme.issue(json!({ "projectId": site.id, "status": "done" })).await;
    acme.patch(&issue, json!({ "assigneeAgentId": ann.id })).await;
    assert_has(&acme.runs(&rex).await, json!([status("queued")]));

    acme.patch(&site, by(&roy)).await;
    assert_has(&acme.runs(&rex).await, json!([status("cancelled")]));
    assert_has(&acme.runs(&roy).await, json!([status("queued")]));
    acme.patch(&issue, status("todo")).await;
    assert_has(&acme.runs(&roy).await, json!([status("cancelled")]));
}

#[apply(on_both_databases)]
async fn the_command_line_names_reviewers_and_gives_the_verdict(acme: Company) {
    let (rex, pat) = (acme.puppet("Rex").await, acme.person("Pat", "member").await);
    let project = acme.shell().json("holdco project create Site --reviewer rex --reviewer-person Pat --json").await;
    assert_has(&project["reviewers"], json!({ "agentIds": [rex.id], "userIds": [pat.id] }));
    acme.shell().ok("holdco issue create Work --project Site --status done").await;

    let shell = acme.shell_of(&rex.next_run().await);
    shell.fails("holdco issue review $PAPERCLIP_TASK_ID request_changes", 7, "comment").await;
    assert_has(&shell.json("holdco issue review $PAPERCLIP_TASK_ID approve --json").await, status("done"));
}
