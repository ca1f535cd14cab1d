//! Whatever has been made can be removed, whole or not at all.

use crate::harness::*;

#[apply(on_both_databases)]
async fn a_busy_agent_can_be_terminated_and_deleted_and_its_spend_stays(acme: Company) {
    let boss = acme.agent("Boss").await;
    let ann = acme.puppet_with("Ann", json!({ "reportsTo": boss.id, "budgetMonthlyCents": 100 })).await;
    let report = acme.script("Report", "exit 0", json!({ "reportsTo": ann.id })).await;
    let issues = [acme.assign(&ann).await, acme.assign(&ann).await];
    let (run, key) = (ann.next_run().await, acme.key(&ann).await);
    let approval = acme.ask(&run, "request_board_approval", json!({})).await;
    run.post(format!("{acme}/agent-hires"), json!({ "name": "Protégé" })).await;
    acme.spend(&ann, 90, json!({})).await;

    acme.act(&ann, "terminate").await;
    key.try_get("/agents/me").await.expect(401);
    assert_has(&run.ended().await, json!({ "status": "cancelled", "errorCode": "agent_terminated" }));
    assert_has(&acme.get(&approval).await, json!({ "status": "cancelled" }));
    assert_has(&acme.read("agents").await, json!([{ "id": boss.id }, { "id": report.id, "reportsTo": boss.id }]));
    assert_has(&acme.read("live-runs").await, json!([]));
    acme.try_patch(&issues[0], json!({ "assigneeAgentId": ann.id })).await.expect(409);
    acme.try_post(format!("{ann}/resume"), json!({})).await.expect(409);

    acme.delete(&ann).await;
    acme.try_get(&ann).await.expect(404);
    assert_has(&acme.read("costs/by-agent").await, json!([{ "agentName": "Ann", "costCents": 90 }]));
    assert_has(&acme.get(&run).await, json!({ "agentName": "Ann" }));
    for issue in &issues {
        assert_has(&acme.patch(issue, json!({ "assigneeAgentId": boss.id })).await, json!({ "status": "todo" }));
    }
}

#[apply(on_both_databases)]
async fn a_record_that_names_a_deleted_agent_can_still_be_sent_back(acme: Company) {
    let ann = acme.agent("Ann").await;
    let records = [
        acme.create("projects", json!({ "name": "Site", "leadAgentId": ann.id })).await,
        acme.create("goals", json!({ "title": "Grow", "ownerAgentId": ann.id })).await,
        acme.issue(json!({ "status": "done", "assigneeAgentId": ann.id })).await,
    ];
    acme.delete(&ann).await;
    for record in records {
        let edited = merged(acme.get(&record).await, json!({ "description": "Edited" }));
        assert_eq!(acme.patch(&record, edited).await["description"], "Edited");
    }
}

#[apply(on_both_databases)]
async fn deleting_an_issue_stops_its_run_and_keeps_its_costs(acme: Company) {
    let samples = Samples::make(&acme).await;
    samples
        .run
        .post(
            format!("{acme}/cost-events"),
            json!({ "agentId": samples.named("agentId"), "provider": "p", "model": "m", "costCents": 1 }),
        )
        .await;
    acme.delete(format!("/issues/{}", samples.named("issueId").unwrap())).await;

    assert_has(&samples.run.ended().await, json!({ "status": "cancelled", "errorCode": "issue_deleted" }));
    assert_has(&acme.read("costs/summary").await, json!({ "spendCents": 86 }));
    acme.act(format!("/approvals/{}", samples.named("approvalId").unwrap()), "approve").await;
}

#[apply(on_both_databases)]
async fn a_company_goes_with_all_that_it_owns_and_nothing_of_anothers(acme: Company) {
    let rival = acme.world.company("Rival").await;
    let (ours, theirs) = (Samples::make(&acme).await, Samples::make(&rival).await);
    let own_files =
        || files_under(&acme.world.data_dir()).into_iter().filter(|file| file.to_string_lossy().contains(&acme.id));
    assert_ne!(own_files().count(), 0);
    assert_eq!(acme.try_delete(&acme).await.expect(409)["code"], "live_runs");

    acme.act(&acme, "archive").await;
    ours.run.ended().await;
    ours.chat_run.ended().await;
    acme.delete(&acme).await;
    for operation in Operation::all(&acme.get("/openapi.json").await) {
        if operation.method == Method::GET && operation.names_a_record() && operation.access != "runner" {
            assert_eq!(operation.status(&acme, &operation.path_with(&ours, &ours)).await, 404, "{}", operation.name());
            assert_ne!(
                operation.status(&acme, &operation.path_with(&theirs, &theirs)).await,
                404,
                "{}",
                operation.name()
            );
        }
    }
    assert_eq!(Vec::from_iter(own_files()), Vec::<std::path::PathBuf>::new());
    only(&acme.get_all("/instance/activity").await, json!({ "action": "company.deleted", "entityId": acme.id }));
    assert_eq!(acme.world.company("Acme").await.issue(json!({})).await["identifier"], "ACM-1");
}
