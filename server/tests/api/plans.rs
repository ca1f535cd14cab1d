//! From a sentence to issues that the project's workers finish.

use crate::{handover::prompt, harness::*};

/// A diamond: two issues that can run side by side, between a first and a last.
const PLAN: &str = r#"{"title": "Search", "plan": "Index first.", "issues": [
    {"key": "index", "title": "Index"},
    {"key": "api", "title": "API", "blockedBy": ["index"]},
    {"key": "page", "title": "Page", "blockedBy": ["index"], "description": "A box,\nand a list."},
    {"title": "Docs", "blockedBy": ["api", "page"]}]}"#;

async fn site(acme: &Company, lead: &Record, more: Value) -> Record {
    acme.create("projects", merged(json!({ "name": "Site", "leadAgentId": lead.id }), more)).await
}

async fn request(acme: &Company, more: Value) -> Record {
    Record::new("issues", acme.post(format!("{acme}/plans"), merged(json!({ "goal": "Add search" }), more)).await)
}

async fn propose(acme: &Company, run: &LiveRun, payload: &str) -> Record {
    acme.ask(run, "approve_ceo_strategy", payload.parse().unwrap()).await
}

#[apply(on_both_databases)]
async fn a_plan_is_revised_approved_and_worked_through(acme: Company) {
    let engineer = json!({ "role": "engineer" });
    let (ann, bob) = (acme.puppet_with("Ann", engineer.clone()).await, acme.puppet_with("Bob", engineer).await);
    let lea = acme.puppet("Lea").await;
    site(&acme, &lea, json!({})).await;
    let asked = request(&acme, json!({})).await;
    assert_has(&asked, json!({ "title": "Plan: Add search", "workerAgentIds": [ann.id, bob.id] }));
    let run = lea.next_run().await;
    assert_mentions(&prompt(&run).await, "Your task is to plan this");
    let plan = propose(&acme, &run, r#"{"issues": [{"title": "All of it"}]}"#).await;
    run.exit(0).await;
    assert_has(&acme.get(&asked).await, json!({ "waitingFor": { "kind": "approval" } }));

    acme.post(format!("{plan}/request-revision"), json!({ "decisionNote": "Smaller steps." })).await;
    let run = lea.next_run().await;
    run.post(format!("{plan}/resubmit"), json!({ "payload": PLAN.parse::<Value>().unwrap() })).await;
    run.exit(0).await;
    assert_eq!(items(&acme.read("issues").await).len(), 1);

    acme.act(&plan, "approve").await;
    ann.next_run().await.finish().await;
    let side_by_side = [ann.next_run().await, bob.next_run().await];
    assert_eq!(acme.read("attention").await, json!([]));
    assert_eq!(each(&acme.read("issues?status=todo").await, "title"), json!(["Docs"]));
    side_by_side[0].finish().await;
    side_by_side[1]
        .patch(format!("/issues/{}", side_by_side[1].env["PAPERCLIP_TASK_ID"]), json!({ "status": "done" }))
        .await;
    ann.next_run().await.finish().await;
    let last = lea.next_run().await;
    assert_eq!(last.reasons().await, json!(["issue_children_completed"]));
    last.finish().await;
    assert_eq!(items(&acme.read("issues?status=done").await).len(), 5);
    assert_eq!(items(&acme.runs(&lea).await).len(), 3);
}

#[apply(on_both_databases)]
async fn a_rejected_plan_ends_its_request_and_costs_no_run(acme: Company) {
    let lea = acme.puppet("Lea").await;
    site(&acme, &lea, json!({})).await;
    let (asked, run) = (request(&acme, json!({})).await, lea.next_run().await);
    let circle = json!({ "issues": [{ "key": "a", "title": "A", "blockedBy": ["b"] }, { "key": "b", "title": "B", "blockedBy": ["a"] }] });
    run.try_post(format!("{acme}/approvals"), json!({ "type": "approve_ceo_strategy", "payload": circle }))
        .await
        .expect(422);
    let plan = propose(&acme, &run, PLAN).await;
    run.exit(0).await;
    acme.act(&plan, "reject").await;
    acme.barrier().await;
    assert_has(&acme.read("issues").await, json!([{ "id": asked.id, "status": "cancelled" }]));
    assert_eq!(items(&acme.runs(&lea).await).len(), 1);
}

#[apply(on_both_databases)]
async fn approval_in_advance_covers_one_plan_within_the_planners_rights(acme: Company) {
    let (lea, ann, pat) = (acme.puppet("Lea").await, acme.puppet("Ann").await, acme.person("Pat", "member").await);
    acme.script("Own", "exit 0", json!({ "privateToUserIds": [pat.id] })).await;
    site(&acme, &lea, json!({ "workerAgentIds": [ann.id] })).await;
    pat.try_post(format!("{acme}/plans"), json!({ "goal": "Add search", "autoApprove": true })).await.expect(403);
    for (payload, status) in [
        (r#"{"agents": [{"name": "Wren"}], "issues": [{"title": "Write"}]}"#, "pending"),
        (r#"{"issues": [{"title": "Use their login", "assignee": "Own"}]}"#, "pending"),
        (PLAN, "approved"),
    ] {
        request(&acme, json!({ "autoApprove": true })).await;
        let run = lea.next_run().await;
        assert_eq!(propose(&acme, &run, payload).await["status"], status);
        assert_eq!(propose(&acme, &run, PLAN).await["status"], "pending");
        run.exit(0).await;
    }
    ann.next_run().await;
    assert_eq!(items(&acme.read("issues?originKind=manual").await).len(), 4);
    only(&acme.activity().await, json!({ "action": "approval.approved", "actorType": "system" }));
}

#[apply(on_both_databases)]
async fn a_request_that_could_not_be_carried_out_is_refused(acme: Company) {
    let refused = async |cause: &str| {
        assert_mentions(
            &acme.try_post(format!("{acme}/plans"), json!({ "goal": "Add search" })).await.expect(422),
            cause,
        );
    };
    refused("Create one first").await;
    let site = acme.create("projects", json!({ "name": "Site" })).await;
    refused("Hire an agent").await;
    acme.puppet("Ann").await;
    acme.issue(json!({ "projectId": site.id, "status": "todo" })).await;
    refused("would start at once").await;
    acme.create("projects", json!({ "name": "App" })).await;
    refused("several projects").await;
}

#[apply(on_both_databases)]
async fn the_command_waits_for_the_plan(acme: Company) {
    let script = r#"if [ "$PAPERCLIP_WAKE_REASON" = issue_assigned ]
        then holdco approval create approve_ceo_strategy --payload "$PLAN"
        else holdco issue update "$PAPERCLIP_TASK_ID" --status done; fi"#;
    let lea = acme.script("Lea", script, json!({ "adapterConfig": { "env": { "PLAN": PLAN } } })).await;
    for name in ["Ann", "Bob"] {
        acme.script(name, r#"holdco issue update "$PAPERCLIP_TASK_ID" --status done"#, json!({})).await;
    }
    site(&acme, &lea, json!({})).await;
    let shell = acme.shell();

    let exit = shell.run("holdco plan 'Add search' --yes --worker Ann,Bob").await.expect(0);
    assert_shows(&exit.stderr, &["Lea is planning, on ACM-1. The workers are Ann, Bob."]);
    assert_shows(&exit.stdout, &["  3. Page\n", "     blockedBy: index\n", "     A box,\n     and a list.\n", "ACM-5"]);
    acme.until("/issues/ACM-1", json!({ "status": "done" })).await;
    assert_shows(&shell.ok("holdco project get Site").await, &["Ann, Bob"]);

    let waiting = shell.ok("holdco plan 'Add more' --quiet").await;
    assert_has(&acme.get(format!("/approvals/{}", waiting.trim())).await, json!({ "status": "pending" }));
    acme.script("Mute", "exit 0", json!({})).await;
    shell.fails("holdco plan 'Add less' --planner Mute", 1, "has no plan").await;
}

#[apply(on_both_databases)]
async fn on_a_repository_only_the_workers_code_lands_and_their_notes_travel_beside_it(acme: Company) {
    let (lea, ann, repository) = (acme.puppet("Lea").await, acme.puppet("Ann").await, acme.repository());
    site(&acme, &lea, json!({ "workerAgentIds": [ann.id], "workspace": { "cwd": repository.path } })).await;
    let asked = request(&acme, json!({ "autoApprove": true })).await;
    let run = lea.next_run().await;
    assert_eq!(
        run.work("cat list.txt; echo Doodle >doodle.txt; echo '- Lists are sorted.' >.holdco/notes.md").await,
        "first"
    );
    let plan = r#"{"issues": [{"key": "a", "title": "A"}, {"title": "B", "blockedBy": ["a"]}]}"#;
    propose(&acme, &run, plan).await;
    run.exit(0).await;

    let first = ann.next_run().await;
    first.hand_in("echo a >a.txt; echo '- Trap: a.txt is new.' >>.holdco/notes.md; git add -f .holdco").await;
    let second = ann.next_run().await;
    assert_mentions(&prompt(&second).await, "> [trap] a.txt is new.\n\n> [discovery] Lists are sorted.");
    second.hand_in("cp a.txt b.txt").await;
    let last = lea.next_run().await;
    assert_eq!(last.work("cat b.txt").await, "a");
    last.finish().await;
    acme.until(&asked, json!({ "status": "done" })).await;
    assert_eq!(repository.sh("git log --format= --name-only main | sort -u"), "a.txt\nb.txt\nlist.txt\nown.txt");
}

#[apply(on_sqlite)]
async fn a_plan_is_shown_as_text_and_its_issues_wake_their_assignees_as_new_work(acme: Company) {
    let (ann, as_lea) = (acme.puppet("Ann").await, acme.key(&acme.agent("Lea").await).await);
    let issues = json!([{ "title": "Index", "assignee": "Ann", "description": "One line,\nand another." }]);
    let payload = json!({ "title": "Search", "plan": "Index first.", "risks": "Few.", "issues": issues });
    let (plan, shell) = (acme.ask(&as_lea, "approve_ceo_strategy", payload.clone()).await, acme.shell());
    let shown = shell.ok(&format!("holdco approval get {}", plan.id)).await;
    assert_shows(&shown, &["pending", "risks: Few.", "1. Index\n", "assignee: Ann", "One line,\n"]);
    assert!(!shown.contains('{'), "{shown}");
    assert_has(&shell.json(&format!("holdco approval get {} --json", plan.id)).await["payload"], payload);

    acme.act(&plan, "approve").await;
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_assigned"]));
}
