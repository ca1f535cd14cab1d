//! Who may call what. These walk every operation in `openapi.yaml`, so a new route is tested as soon as it exists.

use crate::harness::*;

const DESCRIPTION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../openapi.yaml");
const FOR_AGENTS: &[&str] = &["member", "agent"];
const FOR_PEOPLE_ONLY: &[&str] = &["person", "teammate", "board", "owner", "instance"];
/// Opening a route to the whole network takes a line here too.
const OPEN: &[&str] = &[
    "GET /auth/state",
    "GET /health",
    "GET /health/live",
    "GET /health/ready",
    "GET /openapi.json",
    "POST /auth/invitation",
    "POST /auth/join",
    "POST /auth/sign-in",
    "POST /plugins/{pluginId}/webhooks/{endpointKey}",
    "POST /routine-triggers/public/{triggerId}/fire",
];

fn operations() -> Vec<Operation> {
    Operation::all(&holdco::http::openapi::document())
}

/// Those for people and agents. `runner_protocol.rs` walks the runners' own.
fn guarded() -> impl Iterator<Item = Operation> {
    operations().into_iter().filter(|operation| !["open", "runner"].contains(&operation.access.as_str()))
}

/// Collects the wrong answers of a walk, so that one failure shows them all.
#[derive(Default)]
struct Walk(Vec<String>);

impl Walk {
    async fn expect(&mut self, operation: &Operation, caller: &Client, path: &str, allowed: &[u16]) {
        let status = operation.status(caller, path).await;
        if !allowed.contains(&status) {
            self.0.push(format!("{} ({}) gave {status}, not {allowed:?}", operation.name(), operation.access));
        }
    }

    async fn expect_role(
        &mut self,
        operation: &Operation,
        person: &Client,
        samples: &Samples,
        role: &str,
        rules: &[&str],
    ) {
        let expected = match operation.access.as_str() {
            "agent" => 401,
            // With no target, this would found a company.
            _ if operation.path.starts_with("/companies/import") => 403,
            "member" if role != "viewer" || operation.method == Method::GET => 400,
            rule if rules.contains(&rule) => 400,
            _ => 403,
        };
        // A chat is its own person's, whatever the role of another.
        let expected = if expected == 400 && operation.path.contains("{chatId}") { 404 } else { expected };
        self.expect(operation, person, &format!("{}?unknown=1", operation.path_with(samples, samples)), &[expected])
            .await;
    }

    #[track_caller]
    fn finish(self) {
        assert!(self.0.is_empty(), "\n{}", self.0.join("\n"));
    }
}

async fn logs(company: &Company) -> [Value; 2] {
    [company.activity().await, company.get_all("/instance/activity").await]
}

#[test]
fn the_description_in_the_repository_is_current() {
    let is_current = std::fs::read_to_string(DESCRIPTION).unwrap() == holdco::http::openapi::yaml().unwrap();
    assert!(is_current, "openapi.yaml is stale: run `make openapi`");
}

#[test]
fn every_operation_declares_a_rule_and_only_the_listed_ones_are_open() {
    for operation in operations() {
        let name = operation.name();
        let rules = [&["open", "runner"], FOR_AGENTS, FOR_PEOPLE_ONLY].concat();
        assert!(rules.contains(&operation.access.as_str()), "{name} has no known rule: `{}`", operation.access);
        assert_eq!(operation.access == "open", OPEN.contains(&name.as_str()), "whether {name} is open");
    }
}

#[apply(on_both_databases)]
async fn with_no_valid_credential_every_guarded_operation_is_a_401(acme: Company) {
    let (samples, nobody) = (Samples::make(&acme).await, &acme.world.nobody);
    let ann = acme.puppet("Ann").await;
    acme.wake(&ann).await;
    let ended = ann.next_run().await;
    ended.exit(0).await;
    let callers = [
        nobody.clone(),
        nobody.with_token("hc_board_wrong"),
        nobody.with_header("x-api-key", BOARD_TOKEN).with_header("x-paperclip-run-id", &samples.run.id),
        ended.clone(),
    ];

    let (before, mut walk) = (logs(&acme).await, Walk::default());
    for operation in guarded() {
        for caller in &callers {
            walk.expect(&operation, caller, &operation.path_with(&samples, &samples), &[401]).await;
        }
    }
    walk.finish();
    assert_eq!(logs(&acme).await, before);
}

#[apply(on_both_databases)]
async fn each_rule_lets_in_its_own_callers_and_no_others(acme: Company) {
    let samples = Samples::make(&acme).await;
    let (before, mut walk) = (logs(&acme).await, Walk::default());
    for operation in guarded() {
        let path = operation.path_with(&samples, &samples);
        // An unknown parameter is refused last, once the caller is admitted and the records are found.
        let harmless = format!("{path}?unknown=1");
        let run = if operation.path.contains("{chatId}") { &samples.chat_run } else { &samples.run };
        match FOR_AGENTS.contains(&operation.access.as_str()) {
            false => walk.expect(&operation, run, &path, &[403]).await,
            true => walk.expect(&operation, run, &harmless, &[400]).await,
        }
        match operation.access.as_str() {
            "agent" => walk.expect(&operation, &acme, &path, &[401]).await,
            _ => walk.expect(&operation, &acme, &harmless, &[400]).await,
        }
    }
    walk.finish();
    assert_eq!(logs(&acme).await, before);
}

#[apply(on_both_databases)]
async fn each_role_is_let_in_by_its_own_rules_and_no_others(acme: Company) {
    let (rival, samples) = (acme.world.company("Rival").await, Samples::make(&acme).await);
    let mut rules = Vec::new();
    for (role, more) in [("viewer", "person"), ("member", "teammate"), ("admin", "board"), ("owner", "owner")] {
        rules.push(more);
        let person = acme.person(role, role).await;
        let mut walk = Walk::default();
        for operation in guarded().filter(|operation| !operation.names_a_record()) {
            walk.expect_role(&operation, &person, &samples, role, &rules).await;
        }
        // A higher role somewhere else must add nothing here.
        rival.person(role, "owner").await;
        for operation in guarded().filter(Operation::names_a_record) {
            walk.expect_role(&operation, &person, &samples, role, &rules).await;
        }
        walk.finish();
    }
}

#[apply(on_both_databases)]
async fn an_agent_reaches_nothing_of_another_company(acme: Company) {
    let rival = acme.world.company("Rival").await;
    let (ours, theirs) = (Samples::make(&acme).await, Samples::make(&rival).await);
    let (before, mut walk) = ([logs(&acme).await, logs(&rival).await], Walk::default());
    for operation in guarded().filter(|operation| operation.parameter_count() > 0) {
        walk.expect(&operation, &theirs.run, &operation.path_with(&ours, &ours), &[403, 404]).await;
        // A plugin is the server's, so every company finds it.
        if operation.parameter_count() > 1 && !operation.path.contains("{pluginId}") {
            // Not even the board finds a record under another company's. A missing body may be noticed first.
            let mixed = operation.path_with(&theirs, &ours);
            walk.expect(&operation, &theirs.run, &mixed, &[400, 403, 404]).await;
            walk.expect(&operation, &acme, &mixed, &[400, 401, 404]).await;
        }
    }
    walk.finish();
    assert_eq!([logs(&acme).await, logs(&rival).await], before);
}

#[apply(on_both_databases)]
async fn the_owner_of_another_company_and_a_person_with_none_reach_nothing(acme: Company) {
    let (rival, samples) = (acme.world.company("Rival").await, Samples::make(&acme).await);
    let (owner, leaver) = (rival.person("Pat", "owner").await, rival.person("Sam", "admin").await);
    leaver.act(&rival, "leave").await;
    let (before, mut walk) = (logs(&acme).await, Walk::default());
    for operation in guarded().filter(|operation| operation.names_a_record() || operation.access == "instance") {
        let refusals: &[u16] = if operation.access == "agent" { &[401] } else { &[403, 404] };
        for stranger in [&owner, &leaver] {
            walk.expect(&operation, stranger, &operation.path_with(&samples, &samples), refusals).await;
        }
    }
    walk.finish();
    assert_eq!(logs(&acme).await, before);
}

#[apply(on_both_databases)]
async fn another_companys_records_cannot_be_named_in_a_body_or_by_identifier(acme: Company) {
    let rival = acme.world.company("Rival").await;
    let (theirs, ann) = (Samples::make(&rival).await, acme.agent("Ann").await);
    let id = |name| theirs.named(name).unwrap();
    let issue = acme.issue(json!({})).await;
    let secret = json!({ "env": { "KEY": { "type": "secret_ref", "secretId": id("secretId") } } });
    let before = acme.activity().await;

    for (collection, field, value) in [
        ("issues", "parentId", json!(id("issueId"))),
        ("issues", "blockedByIssueIds", json!([id("issueId")])),
        ("issues", "assigneeAgentId", json!(id("agentId"))),
        ("issues", "projectId", json!(id("projectId"))),
        ("issues", "milestoneId", json!(id("milestoneId"))),
        ("issues", "goalId", json!(id("goalId"))),
        ("issues", "labelIds", json!([id("labelId")])),
        ("goals", "parentId", json!(id("goalId"))),
        ("goals", "ownerAgentId", json!(id("agentId"))),
        ("projects", "goalIds", json!([id("goalId")])),
        ("projects", "leadAgentId", json!(id("agentId"))),
        ("agents", "reportsTo", json!(id("agentId"))),
        ("agents", "runnerId", json!(id("runnerId"))),
        ("agents", "adapterConfig", secret),
        ("approvals", "issueIds", json!([id("issueId")])),
        ("cost-events", "issueId", json!(id("issueId"))),
        ("cost-events", "heartbeatRunId", json!(id("runId"))),
        ("budgets/policies", "scopeId", json!(id("agentId"))),
    ] {
        let mut body = match collection {
            "issues" | "goals" => json!({ "title": "New" }),
            "approvals" => json!({ "type": "request_board_approval", "payload": {} }),
            "cost-events" => acme.cost(&ann, 1),
            "budgets/policies" => json!({ "scopeType": "agent", "amount": 1 }),
            _ => json!({ "name": "New" }),
        };
        body[field] = value;
        assert_mentions(&acme.try_post(format!("{acme}/{collection}"), body).await.expect(404)["error"], field);
    }
    assert_eq!(acme.activity().await, before);

    theirs.run.try_get(format!("/issues/{}", text(&issue["identifier"]))).await.expect(404);
    theirs.run.try_get(format!("/agents/ann?companyId={}", acme.id)).await.expect(404);
}

#[apply(on_both_databases)]
async fn an_agent_cannot_widen_its_own_rights_or_choose_what_runs(acme: Company) {
    let ann = acme.script("Ann", "exit 0", json!({ "role": "ceo", "budgetMonthlyCents": 100 })).await;
    let bob = acme.agent("Bob").await;
    let project = acme.create("projects", json!({ "name": "Site" })).await;
    let as_ann = acme.key(&ann).await;
    let request = json!({ "type": "budget_override_required", "payload": { "amount": 500 } });
    let own_request = acme.create_as(&as_ann, "approvals", request).await;
    let before = acme.activity().await;

    for change in [
        json!({ "adapterConfig": { "command": "true" } }),
        json!({ "adapterConfig": { "cwd": "elsewhere" } }),
        json!({ "adapterConfig": { "env": { "PATH": "bin" } } }),
        json!({ "adapterType": "claude_local", "adapterConfig": { "instructionsFilePath": "notes.md" } }),
        json!({ "runtimeConfig": { "heartbeat": { "maxConcurrentRuns": 9 } } }),
        json!({ "runnerPool": "laptops" }),
        json!({ "role": "cto" }),
        json!({ "budgetMonthlyCents": 0 }),
        json!({ "permissions": { "canCreateAgents": false } }),
        json!({ "status": "paused" }),
        json!({ "reportsTo": bob.id }),
        json!({ "instructions": "Anything goes." }),
    ] {
        as_ann.try_patch(&ann, change).await.expect(403);
    }
    as_ann.try_patch(&bob, json!({ "title": "Intern" })).await.expect(403);
    as_ann.try_patch(&project, json!({ "env": { "PATH": "bin" } })).await.expect(403);
    as_ann.try_patch(&acme, json!({ "budgetUnlimited": true })).await.expect(403);
    as_ann.try_patch(format!("{ann}/budgets"), json!({ "budgetMonthlyCents": 999 })).await.expect(403);
    as_ann.try_get(format!("{acme}/secrets")).await.expect(403);
    for path in [
        format!("{own_request}/approve"),
        format!("{acme}/agents"),
        format!("{acme}/budgets/policies"),
        format!("{ann}/keys"),
        format!("{bob}/pause"),
        format!("{bob}/wakeup"),
        "/adapters/process/test".into(),
        "/board-tokens".into(),
        "/auth/sign-in-links".into(),
    ] {
        as_ann.try_post(path, json!({})).await.expect(403);
    }
    as_ann.try_post(format!("{acme}/cost-events"), acme.cost(&bob, 1)).await.expect(403);
    assert_eq!(acme.activity().await, before);
    assert_has(&as_ann.patch(&ann, json!({ "title": "Founder" })).await, json!({ "title": "Founder" }));
}

#[apply(on_both_databases)]
async fn a_run_token_works_for_exactly_as_long_as_its_run(acme: Company) {
    let (ann, bob) = (acme.puppet("Ann").await, acme.agent("Bob").await);
    acme.wake(&ann).await;
    let run = ann.next_run().await;
    acme.world.advance(DAY * 90).await;
    assert_has(&run.get("/agents/me").await, json!({ "id": ann.id }));
    let key_in_run = acme.key(&ann).await.with_header("x-paperclip-run-id", &run.id);
    key_in_run.get("/agents/me").await;
    acme.key(&bob).await.with_header("x-paperclip-run-id", &run.id).try_get("/agents/me").await.expect(401);

    acme.act(&run, "cancel").await;
    run.try_get("/agents/me").await.expect(401);
    key_in_run.try_get("/agents/me").await.expect(401);
}
