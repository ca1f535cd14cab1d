//! Questions: what an agent may ask, who may answer, and that the asker always hears back.

use crate::{handover::prompt, harness::*};

async fn ask(asker: &Client, issue: &Record, question: Value) -> String {
    let asked = asker.try_post(format!("{issue}/interactions"), question).await.expect(201);
    format!("{issue}/interactions/{}", text(&asked["id"]))
}

fn confirmation(payload: Value) -> Value {
    json!({ "kind": "request_confirmation", "payload": merged(json!({ "version": 1, "prompt": "Ship it?" }), payload) })
}

fn options(ids: &[&str]) -> Value {
    ids.iter().map(|id| json!({ "id": id, "label": id.to_uppercase() })).collect()
}

#[apply(on_both_databases)]
async fn an_issue_waits_for_the_answer_which_wakes_the_asker(acme: Company) {
    let (ann, bob, pat) = (acme.puppet("Ann").await, acme.puppet("Bob").await, acme.person("Pat", "member").await);
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    let questions = json!([
        { "id": "db", "prompt": "Which one, @Bob?", "selectionMode": "single", "required": true, "options": options(&["pg", "lite"]) },
        { "id": "why", "prompt": "Anything else?" },
    ]);
    let asking = json!({ "kind": "ask_user_questions", "continuationPolicy": "none", "sourceRunId": null });
    let question =
        ask(&run, &issue, merged(asking, json!({ "payload": { "version": 1, "questions": questions } }))).await;
    run.exit(0).await;
    assert_has(&acme.get(&issue).await, json!({ "openQuestions": 1, "waitingFor": { "kind": "question" } }));
    assert_has(&acme.read("attention").await, json!([{ "kind": "question", "title": "Which one, @Bob?" }]));

    let respond = format!("{question}/respond");
    let pick = |ids: &[&str]| json!({ "questionId": "db", "optionIds": ids });
    let stray = json!({ "questionId": "size", "otherText": "Big" });
    for wrong in [json!([]), json!([pick(&["pg", "lite"])]), json!([pick(&["my"])]), json!([pick(&["pg"]), stray])] {
        pat.try_post(&respond, json!({ "answers": wrong })).await.expect(400);
    }
    pat.try_post(format!("{question}/accept"), json!({})).await.expect(422);
    let answers = json!({ "answers": [pick(&["pg"]), { "questionId": "why", "otherText": "Keep it small." }] });
    assert_has(&pat.post(&respond, answers.clone()).await, json!({ "status": "answered", "resolvedByUserId": pat.id }));
    pat.try_post(&respond, answers.clone()).await.expect(409);

    let woken = ann.next_run().await;
    assert_eq!(woken.reasons().await, json!(["question_answered"]));
    assert_mentions(&prompt(&woken).await, "> PG\n> \n> **Anything else?**\n> \n> Keep it small.");
    let wake: Value = serde_json::from_str(&woken.env["PAPERCLIP_WAKE_PAYLOAD_JSON"]).unwrap();
    assert_has(&wake["interactions"], json!([{ "result": answers }]));
    assert_eq!(acme.read("attention").await, json!([]));
    assert_eq!(acme.runs(&bob).await, json!([]));
}

#[apply(on_both_databases)]
async fn accepted_tasks_become_sub_issues(acme: Company) {
    let (ann, issue) = (acme.agent("Ann").await, acme.issue(json!({})).await);
    let key = acme.key(&ann).await;
    let suggest = |tasks| json!({ "kind": "suggest_tasks", "payload": { "version": 1, "tasks": tasks } });
    let lost = suggest(json!([{ "clientKey": "a", "title": "A", "assigneeAgentId": issue.id }]));
    assert_mentions(&key.try_post(format!("{issue}/interactions"), lost).await.expect(404), "payload.tasks.0");
    let tasks = json!([
        { "clientKey": "copy", "title": "Write the copy", "parentClientKey": "page", "assigneeAgentId": ann.id },
        { "clientKey": "page", "title": "Build the page", "priority": "high", "labels": ["web"], "description": null },
        { "clientKey": "ads", "title": "Buy ads" },
    ]);
    let accept = format!("{}/accept", ask(&key, &issue, suggest(tasks)).await);
    assert_eq!(items(&acme.read("issues").await).len(), 1);

    acme.try_post(&accept, json!({ "selectedClientKeys": ["copy"] })).await.expect(422);
    let result = acme.post(&accept, json!({ "selectedClientKeys": ["copy", "page"] })).await["result"].take();
    assert_has(&result, json!({ "skippedClientKeys": ["ads"], "createdTasks": [{ "clientKey": "page" }, {}] }));
    let issues = acme.read("issues").await;
    let page = only(&issues, json!({ "parentId": issue.id, "priority": "high", "labels": [{ "name": "web" }] }));
    only(&issues, json!({ "title": "Write the copy", "parentId": page["id"], "assigneeAgentId": ann.id }));
    assert_eq!(items(&issues).len(), 3);
}

#[apply(on_both_databases)]
async fn a_confirmation_holds_its_answer_to_its_terms(acme: Company) {
    let (key, issue) = (acme.key(&acme.agent("Ann").await).await, acme.issue(json!({})).await);
    let boxes = confirmation(json!({ "options": options(&["a", "b", "c"]), "minSelected": 1, "maxSelected": 2 }));
    key.try_post(format!("{issue}/interactions"), boxes.clone()).await.expect(400);
    let accept = ask(&key, &issue, merged(boxes, json!({ "kind": "request_checkbox_confirmation" }))).await + "/accept";
    for wrong in [json!([]), json!(["a", "b", "c"]), json!(["a", "a"]), json!(["z"])] {
        acme.try_post(&accept, json!({ "selectedOptionIds": wrong })).await.expect(400);
    }
    acme.post(&accept, json!({ "selectedOptionIds": ["c", "a"] })).await;

    let reject = ask(&key, &issue, confirmation(json!({ "rejectRequiresReason": true }))).await + "/reject";
    acme.try_post(&reject, json!({ "reason": " " })).await.expect(400);
    assert_has(&acme.post(&reject, json!({ "reason": "Not yet." })).await, json!({ "status": "rejected" }));
    let thread = each(&acme.get(format!("{issue}/comments?order=asc")).await, "body");
    assert_eq!(thread, json!(["**Accepted:** Ship it?\n- A\n- C", "**Declined:** Ship it?\n\nNot yet."]));

    for wrong in [json!({ "prompt": " " }), json!({ "version": 2 }), json!({ "promt": "Typo" })] {
        key.try_post(format!("{issue}/interactions"), confirmation(wrong)).await.expect(400);
    }
}

#[apply(on_both_databases)]
async fn only_the_latest_revision_of_a_document_can_be_confirmed(acme: Company) {
    let (key, issue, other) =
        (acme.key(&acme.agent("Ann").await).await, acme.issue(json!({})).await, acme.issue(json!({})).await);
    let plan = format!("{issue}/documents/plan");
    let first = key.put(&plan, json!({ "body": "Spend $1." })).await["latestRevisionId"].take();
    let target = json!({ "type": "issue_document", "issueId": issue.id, "key": "plan", "revisionId": first });
    let about_first = confirmation(json!({ "target": target }));
    let (here, elsewhere) =
        (ask(&key, &issue, about_first.clone()).await, ask(&key, &other, about_first.clone()).await);

    key.put(&plan, json!({ "body": "Spend $1,000.", "baseRevisionId": first })).await;
    assert_has(&acme.get(&here).await, json!({ "status": "expired", "result": { "outcome": "stale_target" } }));
    let stale = json!({ "code": "stale_target" });
    assert_has(&acme.try_post(elsewhere + "/accept", json!({})).await.expect(409), stale.clone());
    assert_has(&key.try_post(format!("{issue}/interactions"), about_first).await.expect(409), stale);
}

#[apply(on_both_databases)]
async fn a_comment_supersedes_a_question_and_closing_expires_the_rest(acme: Company) {
    let (ann, issue) = (acme.puppet("Ann").await, acme.issue(json!({})).await);
    let key = acme.key(&ann).await;
    let casual = ask(&key, &issue, confirmation(json!({}))).await;
    let firm = ask(&key, &issue, confirmation(json!({ "supersedeOnUserComment": false }))).await;
    key.comment(&issue, "Take your time.").await;
    assert_has(&acme.get(&issue).await, json!({ "openQuestions": 2 }));

    acme.comment(&issue, "Try the other way.").await;
    assert_has(&acme.get(&casual).await, json!({ "result": { "outcome": "superseded_by_comment" } }));
    assert_mentions(&prompt(&ann.next_run().await).await, "> Try the other way.");
    assert_has(&acme.patch(&issue, json!({ "status": "done" })).await, json!({ "openQuestions": 0 }));
    assert_has(&acme.get(&firm).await, json!({ "status": "expired", "result": { "outcome": "issue_closed" } }));
    assert_eq!(acme.read("attention").await, json!([]));
    key.try_post(format!("{issue}/interactions"), confirmation(json!({}))).await.expect(409);
}

#[apply(on_both_databases)]
async fn an_agent_answers_only_what_is_put_to_it(acme: Company) {
    let (ann, bob, cy) = (acme.agent("Ann").await, acme.puppet("Bob").await, acme.agent("Cy").await);
    let (asker, outsider, issue) = (acme.key(&ann).await, acme.key(&cy).await, acme.issue(json!({})).await);
    let for_people = ask(&asker, &issue, confirmation(json!({}))).await;
    let for_bob = ask(&asker, &issue, merged(confirmation(json!({})), json!({ "addresseeAgentId": bob.id }))).await;
    let run = bob.next_run().await;
    assert_mentions(&prompt(&run).await, &format!("{for_bob}/accept"));

    let viewer = acme.person("Vic", "viewer").await;
    for caller in [&asker, &outsider, &*viewer] {
        for question in [&for_people, &for_bob] {
            caller.try_post(format!("{question}/accept"), json!({})).await.expect(403);
        }
    }
    run.try_post(format!("{for_people}/accept"), json!({})).await.expect(403);
    outsider.try_post(format!("{for_people}/cancel"), json!({})).await.expect(403);
    assert_has(&asker.act(&for_people, "cancel").await, json!({ "status": "cancelled" }));

    assert_eq!(acme.read("attention").await, json!([]));
    run.exit(0).await;
    assert_has(&acme.read("attention").await, json!([{ "kind": "question" }]));
    assert_has(&acme.key(&bob).await.act(&for_bob, "accept").await, json!({ "resolvedByAgentId": bob.id }));
}

#[apply(on_both_databases)]
async fn the_command_line_and_the_tools_ask_and_answer(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    let (agent, person) = (acme.shell_of(&run).with("issue", &issue.id), acme.shell().with("issue", &issue.id));
    for (typed, expected) in [
        ("'yes, today'", json!({ "optionIds": ["1"], "otherText": null })),
        ("Never", json!({ "optionIds": [], "otherText": "Never" })),
    ] {
        agent.ok("holdco question ask $issue 'Ship it?' --option 'Yes, today' --option No").await;
        let answered = person.json(&format!("holdco question answer $issue {typed} --json")).await;
        assert_has(&answered["result"]["answers"], json!([expected]));
    }

    let tasks = json!([{ "clientKey": "a", "title": "Keep" }, { "clientKey": "b", "title": "Drop" }]);
    let call = json!(["ask_question", { "issueId": issue.id, "kind": "suggest_tasks", "payload": { "tasks": tasks } }]);
    crate::mcp::converse(&acme, "stdio holdco", &run.env["PAPERCLIP_API_KEY"], json!([call])).await;
    let doubt = agent.ok("holdco question confirm $issue 'Are you sure?' -q").await;
    assert_shows(&person.ok("holdco question list $issue").await, &["Yes, today", "Keep, Drop", "Are you sure?"]);
    person.fails("holdco question accept $issue", 7, doubt.trim()).await;
    person.ok(&format!("holdco question reject $issue --id {} --reason No", doubt.trim())).await;
    let accepted = person.json("holdco question accept $issue --only a --json").await;
    assert_has(&accepted["result"], json!({ "createdTasks": [{ "title": "Keep" }] }));
}
