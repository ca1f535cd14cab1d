//! Who is told of what, and what they have read.

use crate::harness::*;

async fn inbox(acme: &Company, person: &Client) -> Value {
    person.get(format!("{acme}/inbox")).await
}

fn line(issue: &Record, kind: &str, unread: i64) -> Value {
    json!({ "issue": { "id": issue.id }, "notice": { "kind": kind }, "unreadCount": unread })
}

#[apply(on_both_databases)]
async fn taking_part_in_an_issue_brings_its_news_but_not_ones_own(acme: Company) {
    let (pat, bystander) = (acme.person("Pat", "member").await, acme.person("Sam", "member").await);
    let ann = acme.puppet("Ann").await;
    let issue = acme.create_as(&pat, "issues", json!({ "title": "Work", "assigneeAgentId": ann.id })).await;
    let run = ann.next_run().await;
    assert_eq!(inbox(&acme, &pat).await, json!([]));

    let comment = run.comment(&issue, "Half done.").await;
    assert_has(&inbox(&acme, &pat).await[0]["notice"], json!({ "byAgentId": ann.id, "commentId": comment["id"] }));
    run.finish().await;
    pat.comment(&issue, "Thanks.").await;
    assert_has(&inbox(&acme, &pat).await, json!([line(&issue, "status_changed", 2)]));
    assert_has(&pat.get(format!("{acme}/directory")).await, json!({ "unreadCount": 1 }));
    assert_eq!(inbox(&acme, &bystander).await, json!([]));

    pat.act(&issue, "read").await;
    assert_eq!(pat.get(format!("{acme}/inbox?unread=true")).await, json!([]));
    pat.delete(format!("{issue}/read")).await;
    assert_has(&inbox(&acme, &pat).await, json!([line(&issue, "status_changed", 1)]));
    acme.delete(&issue).await;
    assert_has(&pat.get(format!("{acme}/directory")).await, json!({ "unreadCount": 0 }));
}

#[apply(on_both_databases)]
async fn an_unread_assignment_is_not_buried_under_comments(acme: Company) {
    let pat = acme.person("Pat", "member").await;
    let issue = acme.issue(json!({ "assigneeUserId": pat.id })).await;
    acme.comment(&issue, "By Friday.").await;
    assert_has(&inbox(&acme, &pat).await, json!([line(&issue, "assigned", 2)]));
    pat.act(format!("{acme}/inbox"), "read").await;
    acme.comment(&issue, "Or Monday.").await;
    assert_has(&inbox(&acme, &pat).await, json!([line(&issue, "commented", 1)]));
}

#[apply(on_both_databases)]
async fn marking_all_read_clears_every_line_of_that_person_alone(acme: Company) {
    let (pat, sam) = (acme.person("Pat", "member").await, acme.person("Sam", "member").await);
    let first = acme.issue(json!({ "assigneeUserId": pat.id })).await;
    acme.comment(&first, "@all Look.").await;
    let second = acme.issue(json!({ "assigneeUserId": pat.id })).await;
    let unread = async |person: &Client| {
        let lines = person.get(format!("{acme}/inbox?unread=true")).await;
        assert_eq!(person.get(format!("{acme}/directory")).await["unreadCount"], items(&lines).len());
        lines
    };

    for _ in 0..2 {
        pat.act(format!("{acme}/inbox"), "read").await;
        assert_eq!(unread(&pat).await, json!([]));
        assert_eq!(each(&inbox(&acme, &pat).await, "unreadCount"), json!([0, 0]));
        assert_has(&pat.get(format!("{second}/subscription")).await, json!({ "unreadCount": 0 }));
        pat.delete(format!("{first}/read")).await;
        assert_has(&unread(&pat).await, json!([line(&first, "mentioned", 1)]));
    }
    assert_has(&unread(&sam).await, json!([line(&first, "mentioned", 1)]));
}

#[apply(on_both_databases)]
async fn a_person_mutes_an_issue_or_a_kind_of_news(acme: Company) {
    let (pat, viewer) = (acme.person("Pat", "member").await, acme.person("Sam", "viewer").await);
    let issue = acme.create_as(&pat, "issues", json!({ "title": "Work" })).await;
    pat.put(format!("{issue}/subscription"), json!({ "state": "muted" })).await;
    viewer.put(format!("{issue}/subscription"), json!({ "state": "following" })).await;
    viewer.put(format!("{acme}/inbox/settings"), json!({ "mutedKinds": ["commented"] })).await;

    pat.comment(&issue, "Still muted.").await;
    acme.patch(&issue, json!({ "status": "done", "comment": "Done." })).await;
    assert_eq!(inbox(&acme, &pat).await, json!([]));
    assert_has(&inbox(&acme, &viewer).await, json!([line(&issue, "status_changed", 1)]));
}

#[apply(on_both_databases)]
async fn the_inbox_pages_from_the_latest_news(acme: Company) {
    let pat = acme.person("Pat", "member").await;
    let mut issues = Vec::new();
    for _ in 0..5 {
        issues.push(acme.issue(json!({ "assigneeUserId": pat.id })).await);
    }
    acme.world.advance(MINUTE).await;
    acme.comment(&issues[1], "First now.").await;
    let listed = each(&each(&pat.get_all(format!("{acme}/inbox?limit=2")).await, "issue"), "id");
    assert_eq!(listed, json!([1, 4, 3, 2, 0].map(|index: usize| &issues[index].id)));
}

#[apply(on_both_databases)]
async fn a_mention_reaches_people_and_issues_and_all_wakes_no_agent(acme: Company) {
    let (pat, sam, ann) =
        (acme.person("Pat", "member").await, acme.person("Sam", "viewer").await, acme.puppet("Ann").await);
    let (issue, other) = (acme.issue(json!({})).await, acme.issue(json!({})).await);
    pat.put(format!("{issue}/subscription"), json!({ "state": "muted" })).await;
    acme.comment(&issue, &format!("@Pat, this is like {}.", text(&other["identifier"]))).await;
    assert_has(&inbox(&acme, &pat).await, json!([line(&issue, "mentioned", 1)]));
    assert_eq!(inbox(&acme, &sam).await, json!([]));
    only(&acme.get(format!("{other}/activity")).await, json!({ "action": "issue.mentioned" }));

    acme.comment(&issue, "@all, note this.").await;
    acme.comment(&issue, "And this is for followers.").await;
    assert_has(&inbox(&acme, &sam).await, json!([line(&issue, "mentioned", 1)]));
    assert_eq!(acme.runs(&ann).await, json!([]));
}

#[apply(on_both_databases)]
async fn a_question_and_a_review_reach_those_whom_they_wait_for(acme: Company) {
    let (pat, ann) = (acme.person("Pat", "member").await, acme.puppet("Ann").await);
    let issue = acme.issue(json!({ "assigneeAgentId": ann.id, "reviewers": { "userIds": [pat.id] } })).await;
    let run = ann.next_run().await;
    let question = json!({ "kind": "request_confirmation", "payload": { "version": 1, "prompt": "Go ahead?" } });
    run.post(format!("{issue}/interactions"), question).await;
    assert_has(&inbox(&acme, &acme).await, json!([line(&issue, "asked", 1)]));
    run.patch(&issue, json!({ "status": "done" })).await;
    assert_has(&inbox(&acme, &pat).await, json!([line(&issue, "review_requested", 1)]));
}
