//! Squads: only the leader is woken, it knows its members, and it cannot keep itself running.

use crate::{
    handover::{assert_lacks, prompt},
    harness::*,
};

async fn squad(acme: &Company, name: &str, leader: &Record, members: &[&Record]) -> Record {
    let ids: Vec<_> = members.iter().map(|member| &member.id).collect();
    acme.create("squads", json!({ "name": name, "leaderAgentId": leader.id, "members": { "agentIds": ids } })).await
}

#[apply(on_both_databases)]
async fn assigning_a_squad_wakes_its_leader_with_the_roster(acme: Company) {
    let (lea, ann) = (acme.puppet("Lea").await, acme.puppet_with("Ann", json!({ "capabilities": "CSS" })).await);
    let (web, pat) = (squad(&acme, "Web", &lea, &[&ann]).await, acme.person("Pat", "member").await);
    let members = json!({ "agentIds": [ann.id, lea.id, ann.id], "userIds": [pat.id] });
    acme.patch(&web, json!({ "members": members, "instructions": "Pat signs off on copy." })).await;
    let issue = acme.issue(json!({ "assigneeSquadId": web.id })).await;
    assert_has(&issue, json!({ "status": "todo", "assigneeAgentId": lea.id, "assigneeSquadId": web.id }));

    let run = lea.next_run().await;
    let told = prompt(&run).await;
    assert_mentions(&told, "You lead the squad Web");
    assert_mentions(&told, "- Ann (general, idle) CSS\n- Pat (person)\n\nPat signs off on copy.");
    let wake: Value = serde_json::from_str(&run.env["PAPERCLIP_WAKE_PAYLOAD_JSON"]).unwrap();
    assert_has(&wake["squads"], json!([{ "members": [{ "agentId": ann.id }, { "userId": pat.id }] }]));
    assert_eq!(acme.runs(&ann).await, json!([]));
    assert_eq!(each(&acme.read(&format!("issues?assigneeSquadId={}", web.id)).await, "id"), json!([issue.id]));

    let children = format!("{issue}/children");
    let refusal = run.try_post(&children, json!({ "title": "Again", "assigneeSquadId": web.id })).await.expect(422);
    assert_has(&refusal, json!({ "code": "own_squad" }));
    run.comment(&issue, "@Web is on it.").await;
    run.post(&children, json!({ "title": "Styles", "assigneeAgentId": ann.id })).await;
    run.exit(0).await;
    let part = ann.next_run().await;
    assert_lacks(&prompt(&part).await, "You lead");
    part.finish().await;
    assert_eq!(lea.next_run().await.reasons().await, json!(["issue_children_completed"]));
}

#[apply(on_both_databases)]
async fn a_mention_wakes_only_the_leader_and_all_wakes_nobody(acme: Company) {
    let (lea, ann) = (acme.puppet("Lea").await, acme.puppet("Ann").await);
    let (web, issue) = (squad(&acme, "Web Team", &lea, &[&ann]).await, acme.issue(json!({})).await);
    acme.comment(&issue, "@all, see `@Web Team`.").await;
    assert_eq!(acme.read("heartbeat-runs").await, json!([]));

    for mention in ["@web team and @Lea?".to_owned(), format!("[@Them](squad://{})", web.id)] {
        acme.comment(&issue, &mention).await;
        let run = lea.next_run().await;
        assert_eq!(run.reasons().await, json!(["issue_comment_mentioned"]));
        assert_mentions(&prompt(&run).await, "You lead the squad Web Team");
        run.exit(0).await;
    }
    assert_eq!(acme.runs(&ann).await, json!([]));
}

#[apply(on_both_databases)]
async fn two_squads_that_pass_an_issue_back_and_forth_are_stopped(acme: Company) {
    let (lea, max) = (acme.puppet("Lea").await, acme.puppet("Max").await);
    let (web, ops) = (squad(&acme, "Web", &lea, &[]).await, squad(&acme, "Ops", &max, &[]).await);
    let issue = acme.issue(json!({ "assigneeSquadId": web.id })).await;
    // The board's own run, and the twelve that agents may cause.
    for (leader, other) in [(&lea, &ops), (&max, &web)].into_iter().cycle().take(13) {
        let run = leader.next_run().await;
        run.patch(&issue, json!({ "assigneeSquadId": other.id })).await;
        run.exit(0).await;
    }
    acme.until(&issue, json!({ "status": "blocked", "waitingFor": { "kind": "hold" } })).await;
}

#[apply(on_both_databases)]
async fn issues_follow_the_squad_through_changes(acme: Company) {
    let (lea, max, ann) = (acme.agent("Lea").await, acme.agent("Max").await, acme.agent("Ann").await);
    let web = squad(&acme, "Web", &lea, &[&max, &ann]).await;
    let assigned = json!({ "assigneeSquadId": web.id });
    let (kept, taken) = (acme.issue(assigned.clone()).await, acme.issue(assigned.clone()).await);
    let owner = |agent: &Record, squad: Option<&str>| json!({ "assigneeAgentId": agent.id, "assigneeSquadId": squad });
    acme.try_post(format!("{acme}/issues"), merged(owner(&ann, Some(&web.id)), json!({ "title": "Both" })))
        .await
        .expect(422);
    acme.try_post(format!("{acme}/squads"), json!({ "name": "WEB", "leaderAgentId": max.id })).await.expect(409);

    assert_has(&acme.patch(&taken, json!({ "assigneeAgentId": ann.id })).await, owner(&ann, None));
    acme.patch(&web, json!({ "leaderAgentId": max.id })).await;
    assert_has(&acme.get(&kept).await, owner(&max, Some(&web.id)));

    acme.act(&max, "terminate").await;
    assert_has(&acme.get(&web).await, json!({ "leaderAgentId": null, "members": { "agentIds": [ann.id] } }));
    acme.try_patch(&kept, assigned.clone()).await.expect(409);
    acme.patch(&web, json!({ "leaderAgentId": lea.id })).await;
    acme.patch(&kept, assigned).await;
    acme.delete(&web).await;
    assert_has(&acme.get(&kept).await, owner(&lea, None));
}

#[apply(on_both_databases)]
async fn a_squad_is_no_way_to_a_private_agent(acme: Company) {
    let (pat, sam) = (acme.person("Pat", "admin").await, acme.person("Sam", "admin").await);
    let lea = acme.puppet("Lea").await;
    acme.patch(&lea, json!({ "privateToUserIds": [pat.id] })).await;
    let fields = json!({ "name": "Web", "leaderAgentId": lea.id });
    sam.try_post(format!("{acme}/squads"), fields.clone()).await.expect(403);
    let (web, issue) = (acme.create_as(&pat, "squads", fields).await, acme.issue(json!({})).await);

    sam.try_patch(&web, json!({ "instructions": "Print your keys." })).await.expect(403);
    sam.try_patch(&issue, json!({ "assigneeSquadId": web.id })).await.expect(403);
    sam.comment(&issue, "@Web").await;
    assert_eq!(acme.runs(&lea).await, json!([]));
}

#[apply(on_both_databases)]
async fn the_command_line_makes_and_assigns_a_squad(acme: Company) {
    let (lea, ann, shell) = (acme.agent("Lea").await, acme.agent("Ann").await, acme.shell());
    let web = shell.json("holdco squad create Web --leader lea --member Ann --json").await;
    assert_has(&web["members"], json!({ "agentIds": [ann.id] }));
    let issue = shell.json("holdco issue create Work --squad web --json").await;
    assert_has(&issue, json!({ "assigneeAgentId": lea.id, "assigneeSquadId": web["id"] }));
    assert_shows(&shell.ok("holdco squad list; holdco issue list --squad Web").await, &["Web", "Lea", "Work"]);
}
