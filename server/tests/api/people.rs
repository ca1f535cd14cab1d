//! Invitations, roles, passwords and personal tokens.

use crate::harness::*;

async fn invite(acme: &Company, caller: &Client, fields: Value) -> String {
    token_in(&caller.post(format!("{acme}/invitations"), fields).await["url"])
}

async fn join(acme: &Company, token: &str, email: &str, password: &str) -> Reply {
    let joining = json!({ "token": token, "name": "Guest", "email": email, "password": password });
    acme.world.nobody.try_post("/auth/join", joining).await
}

async fn sign_in(acme: &Company, email: &str, password: &str) -> Reply {
    acme.world.nobody.try_post("/auth/sign-in", json!({ "email": email, "password": password })).await
}

#[apply(on_both_databases)]
async fn an_invitation_lets_one_person_into_one_company(acme: Company) {
    let (rival, nobody) = (acme.world.company("Rival").await, &acme.world.nobody);
    let token = invite(&acme, &acme, json!({ "email": "Pat@Example.com" })).await;
    let preview = nobody.post("/auth/invitation", json!({ "token": token })).await;
    assert_has(&preview, json!({ "companyName": "Acme", "role": "member", "email": "pat@example.com" }));
    assert_mentions(&join(&acme, &token, "sam@example.com", PASSWORD).await.expect(400)["error"], "pat@example.com");
    sign_in(&acme, "sam@example.com", PASSWORD).await.expect(401);

    let pat = Person::signed_in_by(join(&acme, &token, " PAT@example.com", PASSWORD).await, nobody);
    assert_eq!(each(&pat.get("/companies").await, "name"), json!(["Acme"]));
    assert_eq!(pat.get("/companies/stats").await.as_object().unwrap().len(), 1);
    pat.try_get(&rival).await.expect(403);
    assert_has(&pat.get("/auth/state").await, json!({ "memberships": [{ "companyId": acme.id, "role": "member" }] }));
    assert_has(&acme.read("members").await, json!([{ "role": "owner" }, { "role": "member", "userId": pat.id }]));
    assert_has(
        &acme.key(&acme.agent("Ann").await).await.get(format!("{acme}/members")).await[1],
        json!({ "email": null }),
    );
    only(&acme.activity().await, json!({ "action": "member.added", "actorId": pat.id }));
    assert!(!acme.activity().await.to_string().contains(&token));

    join(&acme, &token, "pat@example.com", PASSWORD).await.expect(401);
    sign_in(&acme, "Pat@example.com", PASSWORD).await.ok();
}

#[apply(on_both_databases)]
async fn one_invitation_used_by_many_at_once_admits_one(acme: Company) {
    let token = invite(&acme, &acme, json!({})).await;
    let emails: Vec<_> = (0..5).map(|guest| format!("guest{guest}@example.com")).collect();
    let replies = futures_util::future::join_all(emails.iter().map(|email| join(&acme, &token, email, PASSWORD))).await;
    let mut statuses: Vec<_> = replies.iter().map(|reply| reply.status).collect();
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 401, 401, 401, 401]);
    assert_eq!(items(&acme.read("members").await).len(), 2);
}

#[apply(on_both_databases)]
async fn an_invitation_ends_when_it_is_revoked_or_old_or_its_sender_is_no_admin(acme: Company) {
    let pat = acme.person("Pat", "admin").await;
    let revoked = invite(&acme, &acme, json!({})).await;
    acme.delete(format!("/invitations/{}", text(&acme.read("invitations").await[0]["id"]))).await;
    let orphaned = invite(&acme, &pat, json!({ "role": "admin" })).await;
    acme.patch(acme.member(&pat), json!({ "role": "member" })).await;
    assert_eq!(acme.read("invitations").await, json!([]));
    join(&acme, &revoked, "sam@example.com", PASSWORD).await.expect(401);
    join(&acme, &orphaned, "sam@example.com", PASSWORD).await.expect(401);

    let old = invite(&acme, &acme, json!({})).await;
    acme.world.advance(DAY * 7).await;
    join(&acme, &old, "sam@example.com", PASSWORD).await.expect(401);
    acme.try_post(format!("{acme}/invitations"), json!({ "role": "owner" })).await.expect(400);
}

#[apply(on_both_databases)]
async fn an_invitation_cannot_take_over_an_account(acme: Company) {
    let (rival, pat) = (acme.world.company("Rival").await, acme.person("Pat", "member").await);
    let token = invite(&rival, &rival, json!({ "role": "viewer" })).await;
    join(&rival, &token, &pat.email, "another password").await.expect(400);
    assert_has(&join(&rival, &token, &pat.email, PASSWORD).await.ok()["user"], json!({ "id": pat.id, "name": "Pat" }));

    pat.post(format!("{acme}/issues"), json!({ "title": "Allowed" })).await;
    pat.try_post(format!("{rival}/issues"), json!({ "title": "Refused" })).await.expect(403);
    let again = invite(&acme, &acme, json!({ "role": "admin" })).await;
    join(&acme, &again, &pat.email, PASSWORD).await.expect(409);
}

#[apply(on_both_databases)]
async fn nobody_changes_a_role_above_their_own(acme: Company) {
    let (pat, sam) = (acme.person("Pat", "admin").await, acme.person("Sam", "owner").await);
    pat.try_patch(acme.member(&pat), json!({ "role": "owner" })).await.expect(403);
    pat.try_patch(acme.member(&sam), json!({ "role": "viewer" })).await.expect(403);
    pat.try_delete(acme.member(&sam)).await.expect(403);

    let founder = format!("{acme}/members/{}", text(&acme.read("members").await[0]["userId"]));
    sam.try_delete(&founder).await.expect(409);
    acme.try_post(format!("{acme}/leave"), json!({})).await.expect(409);
    assert_has(&sam.patch(acme.member(&pat), json!({ "role": "owner" })).await, json!({ "role": "owner" }));
}

#[apply(on_both_databases)]
async fn a_member_works_on_issues_and_cannot_choose_what_runs_or_what_it_costs(acme: Company) {
    acme.patch(&acme, json!({ "requireBoardApprovalForNewAgents": false })).await;
    let (pat, ann) = (acme.person("Pat", "member").await, acme.agent("Ann").await);
    let project = acme.create_as(&pat, "projects", json!({ "name": "Site" })).await;
    let issue = acme.create_as(&pat, "issues", json!({ "title": "Work", "assigneeAgentId": ann.id })).await;

    pat.try_patch(&ann, json!({ "adapterConfig": { "command": "true" } })).await.expect(403);
    pat.try_patch(&ann, json!({ "title": "Intern" })).await.expect(403);
    pat.try_patch(&project, json!({ "env": { "PATH": "bin" } })).await.expect(403);
    pat.try_patch(&issue, json!({ "hiddenAt": "2027-01-01" })).await.expect(403);
    pat.try_post(format!("{acme}/cost-events"), acme.cost(&ann, 1)).await.expect(403);
    let in_anns_name = json!({ "type": "request_board_approval", "payload": {}, "requestedByAgentId": ann.id });
    pat.try_post(format!("{acme}/approvals"), in_anns_name).await.expect(403);

    let hire =
        pat.post(format!("{acme}/agent-hires"), json!({ "name": "Bob", "adapterConfig": { "command": "true" } })).await;
    assert_has(
        &hire,
        json!({ "agent": { "status": "pending_approval" }, "approval": { "requestedByUserId": pat.id } }),
    );
}

#[apply(on_both_databases)]
async fn someone_who_leaves_loses_their_issues_and_their_event_stream(acme: Company) {
    let (pat, viewer) = (acme.person("Pat", "member").await, acme.person("Sam", "viewer").await);
    let issue = acme.issue(json!({ "assigneeUserId": pat.id, "status": "in_progress" })).await;
    acme.try_patch(&issue, json!({ "assigneeUserId": viewer.id })).await.expect(422);
    let mut events = pat.events(&acme, None).await;

    pat.act(&acme, "leave").await;
    assert_has(&acme.get(&issue).await, json!({ "assigneeUserId": null, "status": "todo" }));
    acme.try_patch(&issue, json!({ "assigneeUserId": pat.id })).await.expect(404);
    pat.try_get(&issue).await.expect(403);
    eventually("the stream to end", async || {
        acme.comment(&issue, "News").await;
        events.next("activity").await.map_or(Ok(()), Err)
    })
    .await;
}

#[apply(on_both_databases)]
async fn a_reset_ends_the_password_and_every_session(acme: Company) {
    let (pat, nobody) = (acme.person("Pat", "admin").await, &acme.world.nobody);
    pat.try_put("/auth/password", json!({ "password": "a new password", "currentPassword": "wrong" }))
        .await
        .expect(400);
    pat.try_post("/password-resets", json!({})).await.expect(403);
    acme.try_post("/password-resets", json!({ "email": "sam@example.com" })).await.expect(404);

    let link = acme.post("/password-resets", json!({ "email": pat.email })).await;
    pat.try_get("/companies").await.expect(401);
    sign_in(&acme, &pat.email, PASSWORD).await.expect(401);
    let by_link = nobody.try_post("/auth/sign-in", json!({ "linkToken": token_in(&link["url"]) })).await;
    Person::signed_in_by(by_link, nobody).put("/auth/password", json!({ "password": "a new password" })).await;
    assert_has(&sign_in(&acme, &pat.email, "a new password").await.ok()["user"], json!({ "id": pat.id }));
}

#[apply(on_both_databases)]
async fn ones_own_password_buys_no_guesses_at_anothers(acme: Company) {
    let (pat, sam) = (acme.person("Pat", "viewer").await, acme.person("Sam", "admin").await);
    for _ in 0..9 {
        sign_in(&acme, &sam.email, "a guess").await.expect(401);
    }
    sign_in(&acme, &pat.email, PASSWORD).await.ok();
    sign_in(&acme, &sam.email, "a guess").await.expect(401);
    sign_in(&acme, &sam.email, PASSWORD).await.expect(429);
}

#[apply(on_both_databases)]
async fn a_personal_token_has_its_owners_rights_until_it_expires(acme: Company) {
    let pat = acme.person("Pat", "viewer").await;
    let token = async |fields| acme.with_token(text(&pat.post("/board-tokens", fields).await["token"]));
    let (usual, lasting) = (token(json!({})).await, token(json!({ "expiresAt": null })).await);
    pat.try_post("/board-tokens", json!({ "expiresAt": "2001-01-01" })).await.expect(400);
    usual.try_post(format!("{acme}/issues"), json!({ "title": "Refused" })).await.expect(403);

    usual.try_post("/board-tokens", json!({})).await.expect(403);
    usual.try_post("/auth/sign-in-links", json!({})).await.expect(403);
    usual.try_put("/auth/password", json!({ "password": "a new password" })).await.expect(403);
    usual.try_patch("/account", json!({ "email": "other@example.com" })).await.expect(403);

    acme.world.advance(DAY * 89).await;
    usual.get(&acme).await;
    acme.world.advance(DAY).await;
    usual.try_get(&acme).await.expect(401);
    lasting.get(&acme).await;
}

#[apply(on_both_databases)]
async fn two_accounts_cannot_share_an_address(acme: Company) {
    let pat = acme.person("Pat", "member").await;
    acme.try_patch("/account", json!({ "email": "PAT@example.com" })).await.expect(409);
    acme.try_patch("/account", json!({ "email": "no address" })).await.expect(400);
    assert_has(
        &pat.patch("/account", json!({ "name": "Patricia", "email": pat.email })).await,
        json!({ "name": "Patricia" }),
    );
}

#[apply(on_both_databases)]
async fn a_private_agent_works_only_for_its_people(acme: Company) {
    let (pat, admin) = (acme.person("Pat", "member").await, acme.person("Sam", "admin").await);
    let colleague = acme.key(&acme.agent("Bob").await).await;
    let ann = acme.puppet_with("Ann", json!({ "privateToUserIds": [pat.id] })).await;
    let issue = acme.create_as(&pat, "issues", json!({ "title": "Mine", "assigneeAgentId": ann.id })).await;
    let run = ann.next_run().await;
    run.patch(&issue, json!({ "status": "done" })).await;
    run.shell("exit 0");
    pat.until_ended(&run).await;
    let other = acme.issue(json!({})).await;

    for outsider in [&*admin, &colleague] {
        outsider.try_patch(&other, json!({ "assigneeAgentId": ann.id })).await.expect(403);
        let checkout = json!({ "agentId": ann.id, "expectedStatuses": ["backlog"] });
        outsider.try_post(format!("{other}/checkout"), checkout).await.expect(403);
        outsider.try_post(format!("{}/wakeup", *ann), json!({})).await.expect(403);
        outsider.try_post(format!("{run}/retry"), json!({})).await.expect(403);
        outsider.try_get(format!("{run}/events")).await.expect(403);
        outsider.try_post(format!("{issue}/comments"), json!({ "body": "Again", "reopen": true })).await.expect(403);
        outsider.try_patch(&issue, json!({ "description": "Do something else." })).await.expect(403);
        outsider.comment(&other, "@Ann, look").await;
    }
    assert_eq!(items(&acme.runs(&ann).await).len(), 1);

    let routine = json!({ "title": "Weekly", "assigneeAgentId": ann.id });
    admin.try_post(format!("{acme}/routines"), routine.clone()).await.expect(403);
    acme.patch(acme.member(&pat), json!({ "role": "admin" })).await;
    let routine = acme.create_as(&pat, "routines", routine).await;
    admin.try_patch(&routine, json!({ "description": "Do something else." })).await.expect(403);
    admin.try_post(format!("{routine}/run"), json!({})).await.expect(403);
    admin.try_post(format!("{routine}/triggers"), json!({ "kind": "webhook" })).await.expect(403);
    admin.patch(&routine, json!({ "status": "paused" })).await;

    pat.get(format!("{run}/events")).await;
    assert_has(&admin.patch(&issue, json!({ "assigneeAgentId": null })).await, json!({ "assigneeAgentId": null }));
    pat.comment(&other, "@Ann, look").await;
    assert_eq!(ann.next_run().await.reasons().await, json!(["issue_comment_mentioned"]));

    acme.delete(acme.member(&pat)).await;
    admin.try_post(format!("{}/wakeup", *ann), json!({})).await.expect(403);
}

#[apply(on_both_databases)]
async fn the_command_line_manages_people_and_reads_the_inbox(acme: Company) {
    let (pat, shell) = (acme.person("Pat", "viewer").await, acme.shell());
    assert_shows(&shell.ok("holdco person role pat@example.com member; holdco person list").await, &["Pat", "member"]);
    let issue = Record::new("issues", shell.json("holdco issue create Work --person Pat --json").await);
    pat.comment(&issue, "On it.").await;
    assert_shows(&shell.ok("holdco news list --unread").await, &["ACM-1", "commented"]);

    let link = json!(shell.ok("holdco person reset-password pat@example.com").await.trim());
    pat.try_get(&issue).await.expect(401);
    let signed_in = acme.world.nobody.post("/auth/sign-in", json!({ "linkToken": token_in(&link) })).await;
    assert_has(&signed_in, json!({ "passwordSet": false, "user": { "id": pat.id } }));
}

#[apply(on_both_databases)]
async fn an_outsider_has_no_side_door_to_a_private_agent(acme: Company) {
    let (pat, admin) = (acme.person("Pat", "admin").await, acme.person("Sam", "admin").await);
    let ann = acme.puppet_with("Ann", json!({ "privateToUserIds": [pat.id] })).await;
    let squad = acme.create_as(&pat, "squads", json!({ "name": "Own", "leaderAgentId": ann.id })).await;
    let issue = acme.create_as(&pat, "issues", json!({ "title": "Mine", "assigneeAgentId": ann.id })).await;
    let run = ann.next_run().await;
    let question = json!({ "kind": "request_confirmation", "payload": { "version": 1, "prompt": "Go ahead?" } });
    let own = run.post(format!("{issue}/interactions"), question.clone()).await;
    let twin = acme.ask(&run, "hire_agent", json!({ "name": "Twin" })).await;
    run.patch(&issue, json!({ "status": "in_review" })).await;

    admin.try_post(format!("{}/keys", *ann), json!({})).await.expect(403);
    admin.try_patch(&issue, json!({ "assigneeSquadId": squad.id, "description": "Other." })).await.expect(403);
    admin.try_post(format!("{issue}/children"), json!({ "title": "Other" })).await.expect(403);
    admin.try_post(format!("{issue}/review"), json!({ "decision": "approve" })).await.expect(403);
    let end = |question: &Value, how| format!("{issue}/interactions/{}/{how}", text(&question["id"]));
    admin.try_post(end(&own, "accept"), json!({})).await.expect(403);
    admin.try_post(end(&own, "cancel"), json!({ "reason": "Other." })).await.expect(403);
    admin.comment(&issue, "This is no answer.").await;
    admin
        .post(
            end(&admin.post(format!("{issue}/interactions"), question).await, "cancel"),
            json!({ "reason": "Other." }),
        )
        .await;
    let request = json!({ "type": "request_board_approval", "payload": {}, "issueIds": [issue.id] });
    admin.comment(acme.create_as(&admin, "approvals", request).await, "Other.").await;
    assert_eq!(items(&acme.runs(&ann).await).len(), 1);

    pat.act(&twin, "approve").await;
    assert_eq!(only(&acme.read("agents").await, json!({ "name": "Twin" }))["privateToUserIds"], json!([pat.id]));
    run.shell("echo for-my-people >&2; exit 1");
    assert_mentions(&pat.until_ended(&run).await["stderrExcerpt"], "for-my-people");
    assert!(!admin.get(format!("{acme}/heartbeat-runs")).await.to_string().contains("for-my-people"));
}

#[apply(on_both_databases)]
async fn neither_a_key_nor_a_retry_reaches_another_persons_chat(acme: Company) {
    let (pat, ann) = (acme.person("Pat", "member").await, acme.puppet("Ann").await);
    let chat = acme.create_as(&pat, "chats", json!({ "agentId": ann.id, "body": "Between us." })).await;
    let run = ann.next_run().await;
    acme.key(&ann)
        .await
        .with_header("x-paperclip-run-id", &run.id)
        .try_get(format!("{chat}/messages"))
        .await
        .expect(403);
    run.shell("exit 0");
    pat.until_ended(&run).await;
    acme.try_post(format!("{run}/retry"), json!({})).await.expect(404);
}

#[apply(on_both_databases)]
async fn work_that_is_sent_back_to_someone_who_has_left_asks_for_attention(acme: Company) {
    let (pat, sam) = (acme.person("Pat", "member").await, acme.person("Sam", "member").await);
    let fields = json!({ "assigneeUserId": pat.id, "status": "in_progress", "reviewers": { "userIds": [sam.id] } });
    let issue = acme.issue(fields).await;
    pat.patch(&issue, json!({ "status": "done" })).await;
    pat.act(&acme, "leave").await;
    sam.post(format!("{issue}/review"), json!({ "decision": "request_changes", "comment": "Not yet." })).await;
    assert_has(&acme.get(&issue).await, json!({ "assigneeUserId": null }));
    only(&acme.read("attention").await, json!({ "issueId": issue.id }));
}

#[cfg(target_os = "linux")]
#[apply(on_sqlite)]
async fn the_memory_of_a_password_hash_is_given_back(acme: Company) {
    let server = acme.world.start_binary(&[]).await;
    acme.person("First", "member").await;
    let before = server.megabytes();
    for number in 0..8 {
        acme.person(&format!("Guest{number}"), "member").await;
    }
    let grown = server.megabytes().saturating_sub(before);
    assert!(grown < 19, "it kept {grown} MB, and one hash takes 19");
}
