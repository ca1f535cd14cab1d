//! A repeated create makes one thing, and different ones at the same time never collide.

use std::collections::HashSet;

use futures_util::future::join_all;

use crate::harness::*;

#[apply(on_both_databases)]
async fn one_key_makes_one_record_and_one_set_of_effects_also_across_a_restart(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "status": "paused" })).await;
    let issue = acme.assign(&ann).await;
    let once = acme.with_header("idempotency-key", "the key");
    for (path, body, action) in [
        (format!("{acme}/issues"), json!({ "title": "New", "assigneeAgentId": ann.id }), "heartbeat.invoked"),
        (format!("{issue}/comments"), json!({ "body": "Hello" }), "issue.comment_added"),
        (format!("{acme}/approvals"), json!({ "type": "request_board_approval", "payload": {} }), "approval.created"),
        (format!("{acme}/agent-hires"), json!({ "name": "Writer" }), "agent.hire_created"),
        (format!("{acme}/cost-events"), acme.cost(&ann, 5), "cost.reported"),
    ] {
        let count = async || items(&acme.read(&format!("activity?action={action}")).await).len();
        let before = count().await;
        let mut replies = join_all((0..5).map(|_| once.try_post(&path, body.clone()))).await;
        acme.world.restart().await;
        replies.push(once.try_post(&path, body).await);

        replies.sort_by_key(|reply| reply.status);
        let repeat = merged(replies.pop().unwrap().expect(201), json!({ "deduplicated": true }));
        replies.into_iter().for_each(|reply| assert_eq!(reply.expect(200), repeat));
        assert_eq!(count().await, before + 1, "{path}");
    }
}

#[apply(on_both_databases)]
async fn a_key_belongs_to_one_caller_and_one_request_for_a_week(acme: Company) {
    let (path, body) = (format!("{acme}/issues"), json!({ "title": "New", "idempotencyKey": "k" }));
    acme.try_post(&path, merged(body.clone(), json!({ "title": "" }))).await.expect(400);
    acme.try_post(&path, body.clone()).await.expect(201);
    acme.try_post(&path, merged(body.clone(), json!({ "title": "Other" }))).await.expect(422);
    acme.key(&acme.agent("Ann").await).await.try_post(&path, body.clone()).await.expect(201);

    for (wait, status) in [(DAY * 6, 200), (DAY * 2, 201)] {
        acme.world.advance(wait).await;
        acme.world.tidy().await;
        acme.try_post(&path, body.clone()).await.expect(status);
    }
}

#[apply(on_both_databases)]
async fn racing_creates_get_gapless_numbers_and_names_of_their_own(acme: Company) {
    // The refused ones share commits with the others, and must use no number.
    let body = |number: usize| json!({ "title": "Same", "parentId": number.is_multiple_of(6).then_some(&acme.id) });
    let replies = join_all((0..60).map(|number| acme.try_post(format!("{acme}/issues"), body(number)))).await;
    assert!(replies.iter().all(|reply| [201, 404].contains(&reply.status)));
    let mut numbers: Vec<_> = replies.iter().filter_map(|reply| reply.body["issueNumber"].as_i64()).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(1..=50));

    for (path, field) in [("/companies".into(), "issuePrefix"), (format!("{acme}/agents"), "urlKey")] {
        let made = join_all(
            ["Acme", "Acme", "ACME Two", "Ácme", "株式会社", "株式会社"]
                .map(|name| acme.post(&path, json!({ "name": name }))),
        );
        let keys: HashSet<_> = made.await.iter().map(|record| text(&record[field]).to_owned()).collect();
        assert!(keys.len() == 6 && !keys.contains("ACM"), "{keys:?}");
    }
}
