//! Blockers and sub-issues release what waits for them, and nothing can wait for itself.

use crate::harness::*;

#[apply(on_both_databases)]
async fn every_view_agrees_on_when_an_issue_is_ready(acme: Company) {
    let blockers = [acme.issue(json!({})).await, acme.issue(json!({})).await];
    let issue = acme.issue(json!({ "status": "blocked", "blockedByIssueIds": [blockers[0].id, blockers[1].id] })).await;
    let ann = acme.agent("Ann").await;
    let as_ann = acme.key(&ann).await;
    let checkout = json!({ "agentId": ann.id, "expectedStatuses": ["todo", "blocked"] });

    for (blocker, is_ready) in blockers.iter().zip([false, true]) {
        acme.patch(blocker, json!({ "status": "done" })).await;
        let expected = json!({ "dependencyReady": is_ready, "status": if is_ready { "todo" } else { "blocked" } });
        assert_has(&acme.get(&issue).await, expected.clone());
        assert_has(&only(&acme.read("issues").await, json!({ "id": issue.id })), expected.clone());
        assert_has(&acme.get(format!("{issue}/heartbeat-context")).await["issue"], expected);
        assert_eq!(items(&acme.read("ready-issues").await).len(), usize::from(is_ready));
        as_ann.try_post(format!("{issue}/checkout"), checkout.clone()).await.expect(if is_ready { 200 } else { 422 });
    }
}

#[apply(on_both_databases)]
async fn however_a_blocker_goes_the_assignee_is_woken_and_told_if_it_was_not_finished(acme: Company) {
    let ann = acme.puppet("Ann").await;
    for ending in ["done", "cancelled", "deleted", "unlinked"] {
        let blocker = acme.issue(json!({})).await;
        let issue = acme.issue(json!({ "assigneeAgentId": ann.id, "blockedByIssueIds": [blocker.id] })).await;
        assert_has(&issue, json!({ "waitingFor": { "kind": "blockers" } }));
        match ending {
            "deleted" => acme.delete(&blocker).await,
            "unlinked" => acme.patch(&issue, json!({ "blockedByIssueIds": [] })).await,
            status => acme.patch(&blocker, json!({ "status": status })).await,
        };

        let causes = ann.next_run().await.finish().await["causes"].take();
        assert_has(&causes, json!([{ "reason": "issue_blockers_resolved" }]));
        let is_warned = causes.to_string().contains("dropped, not finished");
        assert_eq!(is_warned, matches!(ending, "cancelled" | "deleted"), "{ending}");
    }
}

#[apply(on_both_databases)]
async fn a_parent_is_woken_when_it_has_no_open_sub_issue_left(acme: Company) {
    let ann = acme.puppet("Ann").await;
    for last_goes in [json!({ "status": "done" }), json!({ "parentId": null })] {
        let parent = acme.assign(&ann).await;
        let run = ann.next_run().await;
        let child = async || acme.create_as(&run, "issues", json!({ "title": "Part", "parentId": parent.id })).await;
        let (first, last) = (child().await, child().await);
        run.exit(0).await;
        acme.patch(&first, json!({ "status": "cancelled" })).await;
        assert_has(&acme.get(&parent).await, json!({ "waitingFor": { "kind": "sub_issues" } }));

        acme.patch(&last, last_goes).await;
        assert_has(&ann.next_run().await.finish().await["causes"], json!([{ "reason": "issue_children_completed" }]));
    }
}

#[apply(on_both_databases)]
async fn a_cycle_of_parents_blockers_or_both_is_refused_with_its_path(acme: Company) {
    let parent = acme.issue(json!({})).await;
    let child = acme.issue(json!({ "parentId": parent.id })).await;
    let later = acme.issue(json!({ "blockedByIssueIds": [parent.id] })).await;
    let before = acme.activity().await;

    for (issue, change, path) in [
        (&parent, json!({ "blockedByIssueIds": [parent.id] }), json!(["ACM-1", "ACM-1"])),
        (&parent, json!({ "parentId": parent.id }), json!(["ACM-1", "ACM-1"])),
        (&parent, json!({ "parentId": child.id }), json!(["ACM-1", "ACM-2", "ACM-1"])),
        (&parent, json!({ "blockedByIssueIds": [later.id] }), json!(["ACM-1", "ACM-3", "ACM-1"])),
        (&child, json!({ "blockedByIssueIds": [later.id] }), json!(["ACM-2", "ACM-3", "ACM-1", "ACM-2"])),
        (&later, json!({ "parentId": child.id }), json!(["ACM-3", "ACM-1", "ACM-2", "ACM-3"])),
    ] {
        let refusal = acme.try_patch(issue, change).await.expect(422);
        assert_has(&refusal, json!({ "code": "cycle", "details": { "path": path } }));
    }
    let new = json!({ "title": "New", "parentId": parent.id, "blockedByIssueIds": [later.id] });
    acme.try_post(format!("{acme}/issues"), new).await.expect(422);
    assert_eq!(acme.activity().await, before);
    acme.patch(&parent, json!({ "blockedByIssueIds": [child.id] })).await;
}

#[apply(on_both_databases)]
async fn one_edit_may_swap_links_that_would_be_a_cycle_together(acme: Company) {
    let first = acme.issue(json!({})).await;
    let second = acme.issue(json!({ "blockedByIssueIds": [first.id] })).await;
    let swapped = acme.patch(&second, json!({ "parentId": first.id, "blockedByIssueIds": [] })).await;
    assert_has(&swapped, json!({ "parentId": first.id, "blockedByIssueIds": [] }));
    acme.patch(&second, json!({ "parentId": null, "blockedByIssueIds": [first.id] })).await;
}

#[apply(on_both_databases)]
async fn of_racing_edits_that_would_close_a_cycle_exactly_one_is_refused(acme: Company) {
    for (collection, name, field) in [
        ("issues", "title", "parentId"),
        ("issues", "title", "blockedByIssueIds"),
        ("goals", "title", "parentId"),
        ("agents", "name", "reportsTo"),
    ] {
        let mut ring = Vec::new();
        for number in 0..6 {
            ring.push(acme.create(collection, json!({ name: format!("Link {number}") })).await);
        }
        let edits = ring.iter().zip(ring.iter().cycle().skip(1)).map(|(record, next)| {
            let link = if field.ends_with("Ids") { json!([next.id]) } else { json!(next.id) };
            acme.try_patch(record, json!({ field: link }))
        });
        let mut refused = futures_util::future::join_all(edits).await;
        refused.retain(|reply| reply.status != 200);
        assert_eq!(refused.len(), 1, "{collection} {field}");
        assert_eq!(items(&refused.remove(0).expect(422)["details"]["path"]).len(), 7);
    }
}
