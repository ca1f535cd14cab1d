//! Issues: where they stand, who may move them, and their documents and files.

use futures_util::future::join_all;
use sha2::{Digest, Sha256};

use crate::harness::*;

#[apply(on_both_databases)]
async fn work_traces_to_its_goal_through_project_milestone_and_parent(acme: Company) {
    let mission = acme.create("goals", json!({ "title": "Thrive" })).await;
    let goal = acme.create("goals", json!({ "title": "Grow", "parentId": mission.id })).await;
    let project = acme.create("projects", json!({ "name": "Site", "goalIds": [goal.id] })).await;
    let milestone = acme.post(format!("{project}/milestones"), json!({ "name": "Beta" })).await;
    let parent = acme.issue(json!({ "milestoneId": milestone["id"], "billingCode": "B1" })).await;
    let child = acme.issue(json!({ "parentId": parent.id, "projectId": null, "goalId": null })).await;

    let place =
        json!({ "goalId": goal.id, "projectId": project.id, "milestoneId": milestone["id"], "billingCode": "B1" });
    assert_has(&child, merged(place, json!({ "requestDepth": 1 })));
    let chain = json!({ "ancestors": [{ "id": parent.id }], "goal": { "id": goal.id }, "goalAncestors": [{ "id": mission.id }] });
    assert_has(&acme.get(format!("{child}/heartbeat-context")).await, chain);

    let elsewhere = acme.create("projects", json!({ "name": "App", "goalId": mission.id })).await;
    let cousin = acme.issue(json!({ "parentId": parent.id, "projectId": elsewhere.id })).await;
    assert_has(&cousin, json!({ "goalId": mission.id, "milestoneId": null, "billingCode": "B1" }));
    acme.try_patch(&cousin, json!({ "projectId": elsewhere.id, "milestoneId": milestone["id"] })).await.expect(422);
    for in_use in [&goal, &project, &parent, &Record::new("milestones", milestone)] {
        assert_eq!(acme.try_delete(in_use).await.expect(409)["code"], "in_use");
    }
}

#[apply(on_both_databases)]
async fn delegation_ends_at_ten_levels_with_or_without_a_parent(acme: Company) {
    let mut deepest = acme.issue(json!({})).await;
    for _ in 0..10 {
        deepest = acme.issue(json!({ "parentId": deepest.id })).await;
    }
    let more = json!({ "title": "More" });
    assert_eq!(
        acme.try_post(format!("{deepest}/children"), more.clone()).await.expect(422)["code"],
        "delegation_too_deep"
    );

    let ann = acme.puppet("Ann").await;
    acme.patch(&deepest, json!({ "assigneeAgentId": ann.id, "status": "todo" })).await;
    ann.next_run().await.try_post(format!("{acme}/issues"), more).await.expect(422);
}

#[apply(on_both_databases)]
async fn an_agent_closes_only_its_own_work_and_cannot_cancel_what_a_colleague_asked_for(acme: Company) {
    let ann = acme.agent("Ann").await;
    let (as_ann, as_boss) = (acme.key(&ann).await, acme.key(&acme.agent("Boss").await).await);
    as_ann.try_patch(acme.issue(json!({})).await, json!({ "status": "done" })).await.expect(422);

    let asked = acme.create_as(&as_boss, "issues", json!({ "title": "Paint", "assigneeAgentId": ann.id })).await;
    as_ann.try_patch(&asked, json!({ "status": "cancelled" })).await.expect(422);
    // Dropping it and taking it again changes nothing about that.
    as_ann.act(&asked, "release").await;
    as_ann.try_patch(&asked, json!({ "assigneeAgentId": ann.id, "status": "cancelled" })).await.expect(422);
    as_ann.patch(&asked, json!({ "assigneeAgentId": ann.id })).await;
    as_ann.try_patch(&asked, json!({ "status": "cancelled" })).await.expect(422);

    assert!(as_ann.patch(&asked, json!({ "status": "done" })).await["completedAt"].is_string());
    as_ann.try_patch(&asked, json!({ "status": "todo" })).await.expect(422);
    assert_has(
        &as_ann.patch(&asked, json!({ "reopen": true })).await,
        json!({ "status": "todo", "completedAt": null }),
    );
}

#[apply(on_both_databases)]
async fn the_dashboard_counts_follow_every_change(acme: Company) {
    let ann = acme.agent("Ann").await;
    let issues = join_all((0..5).map(|_| acme.assign(&ann))).await;
    for (issue, status) in issues.iter().zip(["done", "blocked", "in_progress", "cancelled"]) {
        acme.patch(issue, json!({ "status": status })).await;
    }
    acme.delete(&issues[4]).await;
    let counts = json!({ "open": 2, "inProgress": 1, "blocked": 1, "done": 1 });
    assert_has(&acme.read("dashboard").await, json!({ "tasks": counts, "agents": { "active": 1 } }));

    acme.act(&ann, "terminate").await;
    let counts = merged(counts, json!({ "inProgress": 0 }));
    assert_has(&acme.read("dashboard").await, json!({ "tasks": counts, "agents": { "active": 0 } }));
}

#[apply(on_both_databases)]
async fn labels_are_set_as_a_whole_and_leave_their_issues_when_deleted(acme: Company) {
    let label = async |name: &str| acme.create("labels", json!({ "name": name, "color": "#3b82f6" })).await;
    let (bug, docs) = (label("bug").await, label("docs").await);
    let issue = acme.issue(json!({ "labelIds": [bug.id, bug.id] })).await;
    acme.issue(json!({})).await;
    assert_has(&acme.read(&format!("issues?labelId={}", bug.id)).await, json!([{ "id": issue.id }]));

    assert_has(&acme.patch(&issue, json!({ "labelIds": [docs.id] })).await, json!({ "labels": [{ "name": "docs" }] }));
    acme.delete(&docs).await;
    assert_has(&acme.get(&issue).await, json!({ "labelIds": [] }));
}

#[apply(on_both_databases)]
async fn of_racing_edits_to_a_document_one_wins_and_no_revision_is_lost(acme: Company) {
    let plan = format!("{}/documents/plan", acme.issue(json!({})).await);
    let first = acme.try_put(&plan, json!({ "body": "First\r\n" })).await.expect(201)["latestRevisionId"].take();
    acme.try_put(&plan, json!({ "body": "With no base" })).await.expect(409);

    let edit = |number| acme.try_put(&plan, json!({ "body": format!("Edit {number}"), "baseRevisionId": first }));
    let mut replies = join_all((0..5).map(edit)).await;
    replies.sort_by_key(|reply| reply.status);
    let won = replies.remove(0).expect(200);
    for lost in replies {
        assert_eq!(lost.expect(409)["details"]["currentRevisionId"], won["latestRevisionId"]);
    }

    acme.act(format!("{plan}/revisions/{}", text(&first)), "restore").await;
    assert_has(&acme.get(&plan).await, json!({ "body": "First\r\n", "latestRevisionNumber": 3 }));
    assert_eq!(
        each(&acme.get(format!("{plan}/revisions")).await, "body"),
        json!(["First\r\n", won["body"], "First\r\n"])
    );
}

#[apply(on_both_databases)]
async fn an_attachment_comes_back_byte_for_byte_and_goes_with_its_issue(acme: Company) {
    let issue = acme.issue(json!({})).await;
    let stored_files = || files_under(&acme.world.data_dir().join("private/attachments")).len();
    for size in [0, 12_000_001] {
        let bytes: Vec<u8> = (0..=250).cycle().take(size).collect();
        let attached = acme.attach(&acme, &issue["id"], "../résumé 履歴.bin", "application/pdf", bytes.clone()).await;
        let attached = attached.expect(201);
        let sha256 = hex::encode(Sha256::digest(&bytes));
        assert_has(&attached, json!({ "originalFilename": "résumé 履歴.bin", "byteSize": size, "sha256": sha256 }));
        assert!(acme.try_get(format!("/attachments/{}/content", text(&attached["id"]))).await.bytes == bytes);
    }
    assert_eq!(stored_files(), 2);
    acme.delete(&issue).await;
    assert_eq!(stored_files(), 0);
}

#[apply(on_both_databases)]
async fn an_attachment_that_could_run_a_script_is_never_shown_in_place(acme: Company) {
    let (issue, as_ann) = (acme.issue(json!({})).await, acme.key(&acme.agent("Ann").await).await);
    for (kind, disposition) in [("text/html", "attachment"), ("image/svg+xml", "attachment"), ("image/png", "inline")] {
        let file = Record::new("attachments", acme.attach(&acme, &issue["id"], "a", kind, "<p>Hello").await.ok());
        let reply = as_ann.try_get(format!("{file}/content")).await;
        assert!(reply.header("content-disposition").unwrap().starts_with(disposition), "{kind}");
        assert!(reply.header("content-security-policy").unwrap().starts_with("sandbox"));
        assert_eq!(reply.header("x-content-type-options"), Some("nosniff"));
        as_ann.try_delete(&file).await.expect(403);
    }
}

#[apply(on_both_databases)]
async fn progress_follows_each_move_of_an_issue(acme: Company) {
    let goal = acme.create("goals", json!({ "title": "Grow" })).await;
    let site = acme.create("projects", json!({ "name": "Site", "goalId": goal.id })).await;
    let shop = acme.create("projects", json!({ "name": "Shop" })).await;
    acme.issue(json!({ "projectId": site.id, "status": "done" })).await;
    let issue = acme.issue(json!({ "projectId": site.id })).await;
    let progress = async || {
        let of = async |record| acme.get(record).await["progress"].take();
        [of(&site).await, of(&shop).await, of(&goal).await].map(|it| (number(&it["done"]), number(&it["total"])))
    };
    for (change, expected) in [
        (json!({ "title": "Renamed" }), [(1, 2), (0, 0), (1, 2)]),
        (json!({ "status": "cancelled" }), [(1, 1), (0, 0), (1, 1)]),
        (json!({ "status": "done", "projectId": shop.id, "goalId": goal.id }), [(1, 1), (1, 1), (2, 2)]),
        (json!({ "goalId": null }), [(1, 1), (1, 1), (1, 1)]),
    ] {
        acme.patch(&issue, change.clone()).await;
        assert_eq!(progress().await, expected, "{change}");
    }
    acme.delete(&issue).await;
    assert_eq!(progress().await, [(1, 1), (0, 0), (1, 1)]);
}

#[apply(on_both_databases)]
async fn a_filter_with_thousands_of_matches_pages_in_order(acme: Company) {
    let project = acme.create("projects", json!({ "name": "Site" })).await;
    let (inside, outside) = (acme.issue(json!({ "projectId": project.id })).await, acme.issue(json!({})).await);
    let new_id = if acme.world.engine == Engine::Sqlite { "randomblob(16)" } else { "gen_random_uuid()" };
    let copies = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 10 UNION ALL SELECT n + 1 FROM numbers WHERE n < 6009)
         INSERT INTO issues (id, company_id, identifier, issue_number, title, status, priority, project_id, origin_kind,
            request_depth, unattended_runs, open_questions, authors, created_at, updated_at)
         SELECT {new_id}, company_id, 'COPY-' || n, n, title, status, priority, project_id, origin_kind,
            0, 0, 0, authors, created_at, n FROM issues, numbers WHERE issue_number = 1 + n % 2"
    );
    acme.world.execute_sql(&copies).await;

    for (query, first, last) in [
        (format!("projectId={}", project.id), &inside["identifier"], "COPY-10"),
        ("status=backlog&sortField=updated".to_owned(), &outside["identifier"], "COPY-10"),
    ] {
        let listed = each(&acme.get_all(format!("{acme}/issues?limit=1000&{query}")).await, "identifier");
        let expected = if query.starts_with("project") { 3001 } else { 6002 };
        assert_eq!((&listed[0], items(&listed).len(), text(&listed[expected - 1])), (first, expected, last));
    }
}
