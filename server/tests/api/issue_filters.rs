//! A filter lists the same issues whether few match or thousands do.

use futures_util::future::join_all;

use crate::harness::*;

#[apply(on_both_databases)]
async fn labels_and_participants_are_found_among_few_issues_and_among_thousands(acme: Company) {
    let (pat, ann) = (acme.person("Pat", "member").await, acme.agent("Ann").await);
    let (as_ann, bug) =
        (acme.key(&ann).await, acme.create("labels", json!({ "name": "Bug", "color": "#aa0000" })).await);
    let urgent = |title, more| merged(json!({ "title": title, "priority": "high", "status": "backlog" }), more);
    acme.create_as(&pat, "issues", urgent("Pat made", json!({ "labelIds": [bug.id] }))).await;
    acme.issue(urgent("Pat holds", json!({ "assigneeUserId": pat.id }))).await;
    acme.issue(urgent("Ann holds", json!({ "assigneeAgentId": ann.id, "labelIds": [bug.id] }))).await;
    acme.create_as(&as_ann, "issues", urgent("Ann made", json!({}))).await;
    let discussed = acme.issue(urgent("Both spoke", json!({}))).await;
    for speaker in [&pat, &as_ann, &pat] {
        speaker.comment(&discussed, "Noted.").await;
    }
    acme.issue(urgent("Nobody's", json!({}))).await;

    let check = async || {
        for (filter, titles) in [
            (format!("touchedByUserId={}", pat.id), json!(["Pat made", "Pat holds", "Both spoke"])),
            (format!("participantAgentId={}", ann.id), json!(["Ann holds", "Ann made", "Both spoke"])),
            (format!("labelId={}", bug.id), json!(["Pat made", "Ann holds"])),
            (format!("labelId={}&participantAgentId={}", bug.id, ann.id), json!(["Ann holds"])),
            (format!("labelId={}&assigneeAgentId={}", bug.id, ann.id), json!(["Ann holds"])),
            (format!("touchedByUserId={}&q=spoke", pat.id), json!(["Both spoke"])),
        ] {
            let listed = acme.read(&format!("issues?priority=high&sortField=id&sortDir=asc&{filter}")).await;
            assert_eq!(each(&listed, "title"), titles, "{filter}");
        }
    };
    check().await;

    // From 2,500 matches on, the list is found in another way.
    let filler = json!({ "title": "More", "status": "backlog", "assigneeAgentId": ann.id, "labelIds": [bug.id] });
    for _ in 0..50 {
        join_all((0..50).map(|_| acme.create_as(&pat, "issues", filler.clone()))).await;
    }
    check().await;
}
