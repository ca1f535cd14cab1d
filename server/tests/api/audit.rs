//! Checking the log, rebuilding the past from it, and erasing a secret from it.

use std::time::Duration;

use sha2::{Digest, Sha256};

use crate::harness::*;

const SECRET: &str = r#"sk-pasted"by\accident"#;

async fn fault(acme: &Company, query: &str) -> Value {
    acme.read(&format!("audit/verification{query}")).await["fault"].take()
}

async fn log_of_eight(acme: &Company) {
    while number(&acme.read("activity?limit=1").await[0]["seq"]) < 8 {
        acme.issue(json!({})).await;
    }
}

/// The instance's log has rows of the same numbers.
fn row(seq: i64) -> String {
    format!("company_id IN (SELECT id FROM companies) AND seq = {seq}")
}

#[apply(on_both_databases)]
async fn the_first_altered_missing_or_reordered_row_is_named(acme: Company) {
    log_of_eight(&acme).await;
    assert_has(&acme.read("audit/verification").await, json!({ "rows": 8, "fault": null }));
    assert_has(&acme.get("/instance/audit/verification").await, json!({ "fault": null }));

    // From the end, so that each damage is the first.
    let moves =
        [(5, 0), (6, 5), (0, 6)].map(|(from, to)| format!("UPDATE activity SET seq = {to} WHERE {};", row(from)));
    for (sql, seq, kind) in [
        (format!("DELETE FROM activity WHERE {}", row(8)), 8, "missing"),
        (format!("UPDATE activity SET details = '{{}}' WHERE {}", row(7)), 7, "altered"),
        (moves.concat(), 5, "reordered"),
        (format!("UPDATE activity SET action = 'unheard of' WHERE {}", row(4)), 4, "altered"),
        (format!("DELETE FROM activity WHERE {}", row(3)), 3, "missing"),
        (format!("UPDATE activity SET actor_id = 'system' WHERE {}", row(1)), 1, "altered"),
    ] {
        acme.world.execute_sql(&sql).await;
        assert_has(&fault(&acme, "").await, json!({ "seq": seq, "kind": kind }));
    }
    acme.shell().fails("holdco audit verify", 1, "Row 1 has been altered").await;
}

#[apply(on_both_databases)]
async fn a_kept_head_shows_a_log_that_was_cut_short_or_written_anew(acme: Company) {
    log_of_eight(&acme).await;
    let head = acme.shell().ok("holdco audit verify --quiet").await.trim().to_owned();
    let kept = format!("?head={head}");
    acme.try_get(format!("{acme}/audit/verification?head=8")).await.expect(400);
    assert_eq!(fault(&acme, &kept).await, Value::Null);

    let seventh = format!("(SELECT hash FROM activity WHERE {})", row(7));
    let rewind = format!(
        "DELETE FROM activity WHERE {}; UPDATE activity_heads SET seq = 7, hash = {seventh} WHERE {}",
        row(8),
        row(8)
    );
    acme.world.execute_sql(&rewind).await;
    assert_eq!(fault(&acme, "").await, Value::Null);
    assert_has(&fault(&acme, &kept).await, json!({ "seq": 8, "kind": "missing" }));
    acme.issue(json!({})).await;
    assert_has(&fault(&acme, &kept).await, json!({ "seq": 8, "kind": "rewritten" }));
}

#[apply(on_both_databases)]
async fn the_exported_log_can_be_checked_by_the_documented_recipe(acme: Company) {
    log_of_eight(&acme).await;
    let mut hash = String::new();
    for line in acme.shell().ok("holdco audit export log.jsonl >/dev/null; cat log.jsonl").await.lines() {
        let raw: std::collections::HashMap<&str, &serde_json::value::RawValue> = serde_json::from_str(line).unwrap();
        let fields = [
            "companyId",
            "seq",
            "actorType",
            "actorId",
            "action",
            "entityType",
            "entityId",
            "agentId",
            "runId",
            "issueId",
            "createdAt",
        ];
        let (fields, details) =
            (fields.map(|field| raw[field].get()).join(","), hex::encode(Sha256::digest(raw["details"].get())));
        hash = hex::encode(Sha256::digest(format!(r#"["{hash}",{fields},"{details}"]"#)));
    }
    assert_eq!(acme.read("audit/verification").await["head"], format!("8:{hash}"));
}

#[apply(on_both_databases)]
async fn a_pasted_secret_is_erased_everywhere_and_the_log_still_verifies(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.issue(json!({ "assigneeAgentId": ann.id, "description": format!("Use {SECRET}") })).await;
    let run = ann.next_run().await;
    run.comment(&issue, &format!("The key is {SECRET}, I think.")).await;
    run.put(format!("{issue}/documents/plan"), json!({ "body": SECRET })).await;
    run.shell(&format!("printf '%s\\n' '{SECRET}'"));
    run.finish().await;
    let kept = format!("?head={}", text(&acme.read("audit/verification").await["head"]));
    let places =
        ["", "/comments", "/documents/plan", "/documents/plan/revisions"].map(|place| format!("{issue}{place}"));
    let places =
        [&places[..], &["", "/log", "/events"].map(|place| format!("{run}{place}")), &[format!("{acme}/activity")]]
            .concat();
    for place in &places {
        assert_mentions(&acme.get(place).await, "sk-pasted");
    }

    acme.try_post(format!("{acme}/audit/erasures"), json!({ "text": "key" })).await.expect(400);
    acme.try_post(format!("{acme}/audit/erasures"), json!({ "text": "succeeded" })).await.expect(422);
    let report = acme.post(format!("{acme}/audit/erasures"), json!({ "text": format!("{SECRET}\n") })).await;
    assert_has(&report, json!({ "rows": { "comments": 1, "issues": 1 }, "runFiles": 2 }));
    for place in &places {
        assert!(!acme.get(place).await.to_string().contains("sk-pasted"), "{place} still has it");
    }
    assert_has(&acme.get(&places[1]).await, json!([{ "body": "The key is [erased], I think." }]));
    assert_eq!(acme.read("issues?q=accident").await, json!([]));
    only(&acme.activity().await, json!({ "action": "company.text_erased", "actorType": "user" }));
    assert_eq!(fault(&acme, &kept).await, Value::Null);
    acme.shell().ok("printf '], I think' | holdco audit erase --yes").await;
    assert_eq!(fault(&acme, &kept).await, Value::Null);

    // An erased row is no place to hide other changes.
    let comment = only(&acme.activity().await, json!({ "action": "issue.comment_added" }));
    acme.world
        .execute_sql(&format!("UPDATE activity SET details = '{{}}' WHERE {}", row(number(&comment["seq"]))))
        .await;
    assert_has(&fault(&acme, "").await, json!({ "seq": comment["seq"], "kind": "altered" }));
}

#[apply(on_both_databases)]
async fn an_erased_text_does_not_come_back_with_the_next_edit(acme: Company) {
    let ann = acme.script("Ann", "login pasted-password", json!({})).await;
    acme.post(format!("{acme}/audit/erasures"), json!({ "text": "pasted-password" })).await;
    let edited = acme.patch(&ann, json!({ "adapterConfig": { "timeoutSec": 60 } })).await;
    assert_eq!(edited["adapterConfig"]["args"], json!(["-c", "login [erased]"]));
}

/// One request of a random kind. Many are refused, which must leave no trace either.
async fn random_change(acme: &Company, random: &mut fastrand::Rng, agents: &[(Record, Client)], issues: &[Record]) {
    let ((agent, key), word) = (&agents[random.usize(..agents.len())], format!("w{}", random.u8(..)));
    let (issue, other) = (&issues[random.usize(..issues.len())], &issues[random.usize(..issues.len())]);
    let caller = if random.bool() { key } else { &**acme };
    let status = random.choice(["backlog", "todo", "in_progress", "in_review", "blocked", "done", "cancelled"]);
    let mut one_of =
        async |collection| random.choice(items(&acme.read(collection).await)).map(|record| record["id"].clone());
    let (label, project) = (one_of("labels").await, one_of("projects").await);
    let path_of = |collection, id: &Option<Value>| format!("/{collection}/{}", id.as_ref().map_or("none", text));
    let reply = match random.u8(..19) {
        0 | 1 => caller.try_patch(issue, json!({ "status": status, "reopen": true })).await,
        2 => caller.try_patch(issue, json!({ "title": word, "description": random.bool().then_some(&word) })).await,
        3 => caller.try_patch(issue, json!({ "assigneeAgentId": random.bool().then_some(&agent.id) })).await,
        4 => caller.try_patch(issue, json!({ "parentId": other.id, "projectId": project })).await,
        5 => caller.try_patch(issue, json!({ "blockedByIssueIds": [other.id], "labelIds": label.as_slice() })).await,
        6 => caller.try_post(format!("{issue}/comments"), json!({ "body": word, "reopen": random.bool() })).await,
        7 => {
            caller
                .try_post(
                    format!("{issue}/checkout"),
                    json!({ "agentId": agent.id, "expectedStatuses": ["todo", "backlog"] }),
                )
                .await
        }
        8 => caller.try_post(format!("{issue}/release"), json!({})).await,
        9 => acme.try_patch(agent, json!({ "title": word, "adapterConfig": { "env": { "KEY": word } } })).await,
        10 => acme.try_patch(agent, json!({ "status": random.choice(["paused", "idle"]), "name": word })).await,
        11 => acme.try_patch(agent, json!({ "budgetMonthlyCents": random.u8(..4) as u32 * 40 })).await,
        12 => acme.try_post(format!("{acme}/cost-events"), acme.cost(agent, 30)).await,
        13 => acme.try_post(format!("{acme}/labels"), json!({ "name": word, "color": "#112233" })).await,
        14 => acme.try_post(format!("{acme}/projects"), json!({ "name": word })).await,
        15 => acme.try_delete(path_of("labels", &label)).await,
        16 => acme.try_delete(path_of("projects", &project)).await,
        17 => acme.try_patch(issue, json!({ "wakeAt": acme.world.clock.now() + MINUTE * 5 })).await,
        _ => return acme.world.advance(HOUR).await,
    };
    assert!(reply.status < 500, "{}: {}", reply.request, reply.body);
}

#[apply(on_both_databases)]
async fn replaying_the_log_gives_the_state_that_was_stored_at_any_time(acme: Company) {
    let seed = std::env::var("HOLDCO_TEST_SEED").map_or_else(|_| fastrand::u64(..), |seed| seed.parse().unwrap());
    let (mut random, mut agents, mut issues, mut seen) =
        (fastrand::Rng::with_seed(seed), Vec::new(), Vec::new(), Vec::new());
    for name in ["Ann", "Bob"] {
        let agent = acme.agent(name).await;
        agents.push((agent.clone(), acme.key(&agent).await));
        issues.extend([acme.assign(&agent).await, acme.issue(json!({})).await]);
    }
    let start = acme.world.clock.now() - HOUR;
    for _ in 0..15 {
        for _ in 0..10 {
            random_change(&acme, &mut random, &agents, &issues).await;
        }
        acme.world.advance(Duration::from_secs(1)).await;
        let (time, budgets) = (acme.world.clock.now(), each(&acme.read("budgets/overview").await["policies"], "id"));
        let budgets = items(&budgets).iter().map(|id| format!("{acme}/budgets/policies/{}", text(id)));
        for path in agents.iter().map(|(agent, _)| agent).chain(&issues).map(Record::to_string).chain(budgets) {
            seen.push((format!("{path}?asOf={time}"), acme.get(&path).await));
        }
        acme.world.clock.advance(Duration::from_secs(1));
    }

    for (path, stored) in seen {
        let Value::Object(mut rebuilt) = acme.get(&path).await else { panic!("{path} is no object") };
        assert!(rebuilt.remove("asOf").and(rebuilt.remove("seq")).is_some() && rebuilt.len() > 8, "{rebuilt:?}");
        for (field, value) in rebuilt {
            assert_eq!(value, stored[&field], "{field} of {path}, with HOLDCO_TEST_SEED={seed}");
        }
    }
    acme.try_get(format!("{}?asOf={start}", issues[0])).await.expect(404);
    agents[0].1.try_get(format!("{}?asOf={}", agents[1].0, acme.world.clock.now())).await.expect(403);
}
