//! Approving is what makes the change: once, whole, and in the same transaction.

use futures_util::future::join_all;

use crate::harness::*;

#[apply(on_both_databases)]
async fn a_hire_can_do_nothing_until_it_is_approved_and_then_starts_on_its_work(acme: Company) {
    let ceo = acme.puppet("CEO").await;
    let hire = acme.key(&ceo).await.post(format!("{acme}/agent-hires"), json!({ "name": "Writer" })).await;
    let (writer, approval) =
        (Record::new("agents", hire["agent"].clone()), Record::new("approvals", hire["approval"].clone()));
    let issue = acme.assign(&writer).await;
    assert_has(&issue, json!({ "waitingFor": { "kind": "hire_approval" } }));
    for action in ["keys", "wakeup", "resume"] {
        acme.try_post(format!("{writer}/{action}"), json!({})).await.expect(409);
    }

    acme.act(&approval, "approve").await;
    // The hire runs as its requester does, so it is the same puppet.
    let runs = [ceo.next_run().await, ceo.next_run().await];
    let of = |agent: &Record| runs.iter().find(|run| run.env["PAPERCLIP_AGENT_ID"] == agent.id).unwrap();
    assert_eq!(of(&ceo).env["PAPERCLIP_APPROVAL_STATUS"], "approved");
    assert_eq!(of(&writer).env["PAPERCLIP_TASK_ID"], issue.id);
}

#[apply(on_both_databases)]
async fn a_rejected_hire_is_terminated_and_no_decision_can_be_reversed(acme: Company) {
    let hire = acme.post(format!("{acme}/agent-hires"), json!({ "name": "Writer" })).await;
    let approval = Record::new("approvals", hire["approval"].clone());
    acme.act(&approval, "reject").await;
    acme.try_post(format!("{approval}/approve"), json!({})).await.expect(422);
    assert_has(&acme.read("agents?includeTerminated=true").await, json!([{ "status": "terminated" }]));
}

#[apply(on_both_databases)]
async fn without_the_approval_rule_a_new_command_still_needs_the_board(acme: Company) {
    acme.patch(&acme, json!({ "requireBoardApprovalForNewAgents": false })).await;
    let as_ceo = acme.key(&acme.script("CEO", "exit 0", json!({ "role": "ceo" })).await).await;
    let as_ann = acme.key(&acme.agent("Ann").await).await;
    for (caller, hire, status) in [
        (&as_ceo, json!({ "name": "Twin" }), "idle"),
        (&as_ceo, json!({ "name": "Other", "adapterConfig": { "command": "true" } }), "pending_approval"),
        (&as_ceo, json!({ "name": "Hirer", "permissions": { "canCreateAgents": true } }), "pending_approval"),
        (&as_ann, json!({ "name": "Friend" }), "pending_approval"),
    ] {
        assert_has(&caller.post(format!("{acme}/agent-hires"), hire).await["agent"], json!({ "status": status }));
    }
}

#[apply(on_both_databases)]
async fn a_revised_request_is_carried_out_as_it_was_resubmitted(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "budgetMonthlyCents": 100 })).await;
    let (as_ann, as_bob) = (acme.key(&ann).await, acme.key(&acme.agent("Bob").await).await);
    let approval =
        acme.ask(&as_ann, "budget_override_required", json!({ "amount": 9000, "why": [{ "a": null }] })).await;
    assert_eq!(approval["payload"]["why"], json!([{ "a": null }]));
    let (resubmit, less) = (format!("{approval}/resubmit"), json!({ "payload": { "amount": 300 } }));
    as_ann.try_post(&resubmit, less.clone()).await.expect(422);

    acme.comment(&approval, "Why so much?").await;
    assert_has(&ann.next_run().await.exit(0).await["causes"], json!([{ "reason": "approval_commented" }]));
    acme.post(format!("{approval}/request-revision"), json!({ "decisionNote": "Less." })).await;
    let run = ann.next_run().await;
    assert_has(&acme.get(&run).await["causes"], json!([{ "reason": "approval_revision_requested", "note": "Less." }]));
    as_bob.try_post(&resubmit, less.clone()).await.expect(403);
    run.post(&resubmit, less).await;
    assert_has(&acme.get(&ann).await, json!({ "budgetMonthlyCents": 100 }));

    acme.act(&approval, "approve").await;
    assert_has(&acme.get(&ann).await, json!({ "budgetMonthlyCents": 300 }));
}

#[apply(on_both_databases)]
async fn a_plan_that_is_approved_five_times_at_once_is_carried_out_once(acme: Company) {
    let ceo = acme.agent("CEO").await;
    let quiet = json!({ "heartbeat": { "wakeOnDemand": false } });
    let plan = json!({
        "agents": [{ "key": "writer", "name": "Writer", "runtimeConfig": quiet }],
        "issues": [
            { "title": "Build", "assignee": "CEO", "blockedBy": ["copy"] },
            { "key": "copy", "title": "Write", "assignee": "writer" },
        ],
    });
    let approval = acme.ask(&acme.key(&ceo).await, "approve_ceo_strategy", plan).await;
    assert_has(&acme.read("issues").await, json!([]));

    join_all((0..5).map(|_| acme.act(&approval, "approve"))).await;
    let writer = only(&acme.read("agents").await, json!({ "reportsTo": ceo.id }));
    let issues = acme.read("issues?sortField=id&sortDir=asc").await;
    let expected = json!([
        { "identifier": "ACM-1", "status": "todo", "assigneeAgentId": ceo.id, "blockedByIssueIds": [issues[1]["id"]] },
        { "identifier": "ACM-2", "status": "todo", "assigneeAgentId": writer["id"] },
    ]);
    assert_has(&issues, expected);
    only(&acme.activity().await, json!({ "action": "approval.approved" }));
}

#[apply(on_both_databases)]
async fn a_plan_that_cannot_be_carried_out_whole_changes_nothing(acme: Company) {
    let (as_ceo, bob) = (acme.key(&acme.agent("CEO").await).await, acme.agent("Bob").await);
    let knot =
        json!([{ "key": "a", "title": "A", "blockedBy": ["b"] }, { "key": "b", "title": "B", "blockedBy": ["a"] }]);
    let request = json!({ "type": "approve_ceo_strategy", "payload": { "issues": knot } });
    assert_mentions(&as_ceo.try_post(format!("{acme}/approvals"), request).await.expect(422), "payload.issues.1");

    let plan = json!({ "agents": [{ "name": "Writer" }], "issues": [{ "title": "A", "assignee": bob.id }] });
    let approval = acme.ask(&as_ceo, "approve_ceo_strategy", plan).await;
    acme.act(&bob, "terminate").await;
    let before = acme.activity().await;
    assert_mentions(&acme.try_post(format!("{approval}/approve"), json!({})).await.expect(409), "Bob");
    assert_eq!(acme.activity().await, before);
    assert_has(&acme.get(&approval).await, json!({ "status": "pending" }));
    assert_has(&acme.read("agents").await, json!([{ "name": "CEO" }]));
}
