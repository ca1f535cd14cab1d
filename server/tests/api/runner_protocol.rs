//! The server's side of the runners' protocol, with a runner that the test plays by hand.

use std::time::Duration;

use uuid::Uuid;

use crate::harness::*;

const LEASE: Duration = Duration::from_secs(180);

struct Played {
    record: Record,
    client: Client,
    session: Uuid,
}

impl Played {
    async fn join(company: &Company, name: &str, offer: Value) -> Self {
        let record = company.create("runners", json!({ "name": name, "labels": ["Pool"] })).await;
        let token = format!("hc_runner_{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple());
        company.with_token(text(&record["joinToken"])).post("/runner/join", json!({ "token": token })).await;
        let runner = Self { record, client: company.with_token(&token), session: Uuid::new_v4() };
        runner.hello(json!({ "offer": offer })).await.ok();
        runner
    }

    async fn hello(&self, more: Value) -> Reply {
        let found = json!({ "adapterType": "process", "usable": true, "isSignedOut": false, "detail": "" });
        let offer = json!({
            "version": "1", "system": "test", "maxRuns": 2, "adapters": ["process"], "runtimes": [found],
            "allowsCommands": true, "variables": [], "folders": ["/"], "isSandboxed": true,
        });
        let hello =
            json!({ "protocol": 1, "session": self.session, "earlierSessions": [], "held": [], "offer": offer });
        self.client.try_post("/runner/hello", merged(hello, more)).await
    }

    /// With a lease of 0, the server does not hold the poll.
    async fn try_poll(&self, running: &[&Value], lease_seconds: u32) -> Reply {
        let poll = json!({ "protocol": 1, "session": self.session, "leaseSeconds": lease_seconds, "running": running, "ending": [] });
        self.client.try_post("/runner/poll", poll).await
    }

    async fn next_assignment(&self) -> Value {
        self.claim(&self.try_poll(&[], 180).await.ok()["start"][0]).await.ok()["assignment"].take()
    }

    async fn claim(&self, run_id: &Value) -> Reply {
        let path = format!("/runner/runs/{}/claim", text(run_id));
        self.client.try_post(path, json!({ "url": self.client.origin() })).await
    }

    async fn take(&self) -> Value {
        let assignment = self.next_assignment().await;
        self.send(&assignment, 0, &[]).await.ok();
        assignment
    }

    async fn send(&self, run: &Value, after: u32, messages: &[&Value]) -> Reply {
        let entries: Value = messages.iter().map(|message| json!({ "at": "2027-01-01", "message": message })).collect();
        let path = format!("/runner/runs/{}/messages", text(&run["runId"]));
        self.client.try_post(path, json!({ "after": after, "entries": entries })).await
    }

    async fn finish(&self, run: &Value) -> Reply {
        let heard = json!({ "stdoutExcerpt": "Done.", "stderrExcerpt": "", "said": "", "printed": "" });
        let result = json!({ "finished": { "outcome": { "exitCode": 0 } }, "heard": heard });
        self.client.try_post(format!("/runner/runs/{}/result", text(&run["runId"])), result).await
    }
}

fn path_of(assignment: &Value) -> String {
    format!("/heartbeat-runs/{}", text(&assignment["runId"]))
}

fn usage(output_tokens: i64) -> Value {
    json!({ "type": "usage", "provider": "anthropic", "model": "claude-sonnet-4-6", "outputTokens": output_tokens })
}

async fn pooled(acme: &Company, name: &str, more: Value) -> Record {
    acme.script(name, "exit 0", merged(json!({ "runnerPool": "pool" }), more)).await
}

#[apply(on_both_databases)]
async fn a_runners_token_opens_the_runners_routes_and_nothing_else_does(acme: Company) {
    let (samples, runner) = (Samples::make(&acme).await, Played::join(&acme, "Box", json!({})).await);
    let invited = acme.create("runners", json!({ "name": "Later" })).await;
    let newcomer = acme.with_token(text(&invited["joinToken"]));
    let before = acme.activity().await;
    for operation in Operation::all(&holdco::http::openapi::document()) {
        let refused: Vec<&Client> = match operation.access.as_str() {
            "open" => continue,
            "runner" if operation.path == "/runner/join" => vec![&acme.world.nobody, &acme, &samples.run],
            "runner" => vec![&acme.world.nobody, &acme, &samples.run, &newcomer],
            _ => vec![&runner.client, &newcomer],
        };
        for caller in refused {
            let status = operation.status(caller, &operation.path_with(&samples, &samples)).await;
            assert_eq!(status, 401, "{}", operation.name());
        }
    }
    assert_eq!(acme.activity().await, before);
}

#[apply(on_both_databases)]
async fn a_join_token_works_once_and_for_a_day(acme: Company) {
    let join = async |invited: &Value, letter: &str| {
        let token = json!({ "token": format!("hc_runner_{}", letter.repeat(48)) });
        acme.with_token(text(&invited["joinToken"])).try_post("/runner/join", token).await
    };
    let (first, late) =
        (acme.create("runners", json!({ "name": "A" })).await, acme.create("runners", json!({ "name": "B" })).await);
    assert_mentions(&first["command"], text(&first["joinToken"]));
    acme.try_post(format!("{acme}/runners"), json!({ "name": " A" })).await.expect(409);
    join(&first, "").await.expect(400);
    join(&first, "a").await.ok();
    join(&first, "b").await.expect(401);
    acme.world.advance(DAY).await;
    join(&late, "c").await.expect(401);
    join(&acme.act(&late, "join-token").await, "c").await.ok();
    assert!(!acme.activity().await.to_string().contains("hc_"));
}

#[apply(on_both_databases)]
async fn a_runner_reaches_only_the_runs_that_it_holds(acme: Company) {
    let rival = acme.world.company("Rival").await;
    let (holder, foreign) = (Played::join(&acme, "A", json!({})).await, Played::join(&rival, "B", json!({})).await);
    let neighbour = Played::join(&acme, "C", json!({})).await;
    let config = json!({ "env": { "API_KEY": "the-secret-value" } });
    let ann = acme.script("Ann", "exit 0", json!({ "runnerId": holder.record.id, "adapterConfig": config })).await;
    acme.wake(&ann).await;
    let run = holder.next_assignment().await;
    assert_eq!(run["env"]["API_KEY"], "the-secret-value");
    let skill = format!("/runner/runs/{}/skills/{}", text(&run["runId"]), text(&run["skills"][0]["name"]));
    assert!(holder.client.get(&skill).await["files"]["SKILL.md"].is_string());
    holder.client.try_get(format!("/runner/runs/{}/skills/holdco-board", text(&run["runId"]))).await.expect(404);

    for other in [&neighbour, &foreign] {
        assert_has(&other.try_poll(&[], 0).await.ok(), json!({ "start": [] }));
        other.send(&run, 0, &[&usage(5)]).await.expect(409);
        other.claim(&run["runId"]).await.expect(409);
        for (rest, body) in [("commits", json!({ "wanted": [], "present": [] })), ("work?taken={}", json!({}))] {
            other.client.try_post(format!("/runner/runs/{}/{rest}", text(&run["runId"])), body).await.expect(409);
        }
        other.finish(&run).await.expect(409);
        other.client.try_get(&skill).await.expect(409);
    }
    assert_has(&acme.get(path_of(&run)).await, json!({ "status": "running", "usageJson": null }));
    holder.finish(&run).await.ok();
    holder.client.try_get(&skill).await.expect(409);
}

#[apply(on_both_databases)]
async fn a_lost_claim_is_offered_again_and_one_that_is_never_confirmed_moves_on(acme: Company) {
    let first = Played::join(&acme, "A", json!({})).await;
    let ann = pooled(&acme, "Ann", json!({})).await;
    acme.assign(&ann).await;
    let (lost, again) = (first.next_assignment().await, first.next_assignment().await);
    assert_has(&again, json!({ "runId": lost["runId"], "token": lost["token"] }));

    acme.world.listen_for(LEASE / 3).await;
    let second = Played::join(&acme, "B", json!({})).await;
    acme.world.listen_for(LEASE / 6).await;
    assert_has(&acme.get(path_of(&lost)).await, json!({ "status": "interrupted", "errorCode": "runner_lost" }));
    assert_ne!(second.take().await["runId"], lost["runId"]);
    first.send(&lost, 0, &[]).await.expect(409);
}

#[apply(on_both_databases)]
async fn what_is_sent_again_is_booked_and_stored_once_even_across_a_restart(acme: Company) {
    let runner = Played::join(&acme, "Box", json!({})).await;
    acme.wake(&pooled(&acme, "Ann", json!({})).await).await;
    let (run, words) = (runner.take().await, json!({ "type": "text", "text": "Hello." }));
    runner.send(&run, 0, &[&words, &usage(100)]).await.ok();
    acme.world.restart().await;
    tokio::join!(async { runner.send(&run, 0, &[&words, &usage(100)]).await.ok() }, async {
        runner.send(&run, 0, &[&words, &usage(100)]).await.ok()
    });
    runner.send(&run, 1, &[&usage(100), &usage(20)]).await.ok();
    runner.finish(&run).await.ok();
    let logged = acme.activity().await;
    runner.finish(&run).await.ok();

    assert_eq!(acme.activity().await, logged);
    let expected = json!({ "status": "succeeded", "stdoutExcerpt": "Done.", "usageJson": { "outputTokens": 120 } });
    assert_has(&acme.get(path_of(&run)).await, expected);
    let events = acme.get(format!("{}/events", path_of(&run))).await;
    assert_eq!(each(&events, "eventType"), json!(["text", "usage", "usage"]));
    assert_has(&acme.get(&runner.record).await, json!({ "liveRuns": 0 }));
}

#[apply(on_both_databases)]
async fn usage_that_spends_a_budget_stops_the_run_which_keeps_its_place_until_it_is_gone(acme: Company) {
    let runner = Played::join(&acme, "Box", json!({})).await;
    acme.assign(&pooled(&acme, "Ann", json!({ "budgetMonthlyCents": 100 })).await).await;
    let run = runner.take().await;
    let (running, spent) = ([&run["runId"]], usage(1_000_000));
    let (orders, _) =
        tokio::join!(runner.try_poll(&running, 180), async { runner.send(&run, 0, &[&spent]).await.ok() });
    assert_has(&orders.ok(), json!({ "stop": running }));
    acme.with_token(text(&run["token"])).try_get("/agents/me").await.expect(401);

    runner.send(&run, 1, &[&usage(7)]).await.ok();
    assert_has(&acme.get(&runner.record).await, json!({ "liveRuns": 1 }));
    runner.finish(&run).await.ok();
    let expected = json!({ "errorCode": "budget_exceeded", "usageJson": { "outputTokens": 1_000_007 } });
    assert_has(&acme.get(path_of(&run)).await, expected);
}

#[apply(on_both_databases)]
async fn silence_makes_a_runner_stale_then_offline_and_fences_it(acme: Company) {
    let runner = Played::join(&acme, "Box", json!({})).await;
    let (ann, bob) = (pooled(&acme, "Ann", json!({})).await, pooled(&acme, "Bob", json!({})).await);
    let issue = acme.assign(&ann).await;
    let run = runner.take().await;
    let as_run = acme.with_token(text(&run["token"]));

    // Its last poll is recorded in the first step.
    acme.world.listen_for(LEASE / 9 + LEASE / 3).await;
    assert_has(&acme.get(&runner.record).await, json!({ "status": "stale", "liveRuns": 1 }));
    let waiting = acme.get(acme.assign(&bob).await).await["waitingFor"].take();
    assert_has(&waiting, json!({ "kind": "runner" }));
    assert_mentions(&waiting["message"], "Box is stale");
    as_run.comment(&issue, "Still here.").await;

    acme.world.listen_for(LEASE * 2 / 3).await;
    assert_has(&acme.get(&runner.record).await, json!({ "status": "offline", "liveRuns": 0 }));
    assert_has(&acme.get(path_of(&run)).await, json!({ "status": "interrupted", "errorCode": "runner_lost" }));
    assert_eq!(items(&matching(&acme.read("attention").await, json!({ "kind": "runner_unavailable" }))).len(), 2);
    as_run.try_post(format!("{issue}/comments"), json!({ "body": "Too late." })).await.expect(401);
    assert_has(&runner.send(&run, 0, &[&usage(5)]).await.expect(409), json!({ "code": "lease_lost" }));
    runner.finish(&run).await.expect(409);

    assert_has(&runner.try_poll(&[&run["runId"]], 180).await.ok(), json!({ "stop": [run["runId"]] }));
    acme.until(&runner.record, json!({ "status": "online", "liveRuns": 2 })).await;
}

#[apply(on_both_databases)]
async fn a_server_that_was_down_gives_its_runners_time_to_call_and_signs_of_life_are_not_logged(acme: Company) {
    let runner = Played::join(&acme, "Box", json!({})).await;
    acme.wake(&pooled(&acme, "Ann", json!({})).await).await;
    let (run, logged) = (runner.take().await, acme.activity().await);
    acme.world.stop().await;
    acme.world.clock.advance(HOUR);
    acme.world.restart().await;
    for _ in 0..6 {
        acme.world.listen_for(LEASE / 5).await;
        runner.try_poll(&[&run["runId"]], 0).await.ok();
    }
    assert_eq!(acme.activity().await, logged);
    runner.finish(&run).await.ok();
    assert_has(&acme.get(path_of(&run)).await, json!({ "status": "succeeded" }));
}

#[apply(on_both_databases)]
async fn an_issue_goes_back_to_its_runner_and_moves_when_that_stays_busy(acme: Company) {
    let one = json!({ "maxRuns": 1 });
    let (other, home) = (Played::join(&acme, "A", one.clone()).await, Played::join(&acme, "B", one).await);
    let ann = acme.script("Ann", "exit 0", json!({ "runnerId": home.record.id })).await;
    let issue = acme.assign(&ann).await;
    let rest = async |runner: &Played, run: &Value| {
        acme.with_token(text(&run["token"])).patch(&issue, json!({ "wakeAt": "2999-01-01" })).await;
        runner.finish(run).await.ok();
    };
    let run = home.take().await;
    home.send(&run, 0, &[&json!({ "type": "conversation", "id": "on-b" })]).await.ok();
    rest(&home, &run).await;
    assert_has(&acme.patch(&ann, json!({ "runnerPool": " POOL" })).await, json!({ "runnerId": null }));

    acme.comment(&issue, "More.").await;
    let run = home.take().await;
    assert_eq!(run["conversationId"], "on-b");
    rest(&home, &run).await;

    acme.wake(&acme.script("Bob", "exit 0", json!({ "runnerId": home.record.id })).await).await;
    let occupant = home.take().await;
    acme.comment(&issue, "And more.").await;
    assert_has(&acme.get(&issue).await["waitingFor"], json!({ "kind": "runner_busy" }));
    for _ in 0..3 {
        home.try_poll(&[&occupant["runId"]], 0).await.ok();
        other.try_poll(&[], 0).await.ok();
        acme.world.listen_for(LEASE / 9).await;
    }
    assert_has(&other.take().await, json!({ "issueId": issue.id, "conversationId": null }));
}

#[apply(on_both_databases)]
async fn work_waits_with_the_reason_why_no_runner_takes_it(acme: Company) {
    let waits_because = async |agent: &Record, words: &str| {
        let wake = acme.wake(agent).await;
        assert_has(&wake["waitingFor"], json!({ "kind": "runner" }));
        assert_mentions(&wake["waitingFor"]["message"], words);
    };
    let ann = pooled(&acme, "Ann", json!({})).await;
    waits_because(&ann, "No runner has the label `pool`").await;
    let signed_out =
        json!({ "adapterType": "claude_local", "usable": false, "isSignedOut": true, "detail": "Sign in." });
    let offer =
        json!({ "allowsCommands": false, "adapters": ["claude_local", "codex_local"], "runtimes": [signed_out] });
    let runner = Played::join(&acme, "Box", offer).await;
    waits_because(&ann, "--allow-commands").await;

    let bob = acme.create("agents", json!({ "name": "Bob", "runnerId": runner.record.id })).await;
    for (adapter, config, words) in [
        ("gemini_local", json!({}), "--adapters"),
        ("codex_local", json!({}), "has not found"),
        ("claude_local", json!({ "extraArgs": ["--verbose"] }), "`extraArgs`"),
        ("claude_local", json!({ "env": { "NODE_OPTIONS": "--inspect" } }), "`NODE_OPTIONS`"),
        ("claude_local", json!({}), "Sign in."),
    ] {
        acme.patch(&bob, json!({ "adapterType": adapter, "adapterConfig": config, "replaceAdapterConfig": true }))
            .await;
        waits_because(&bob, words).await;
    }
    acme.patch(&bob, json!({ "adapterConfig": { "env": { "ANTHROPIC_API_KEY": "a-dummy-key" } } })).await;
    let run = runner.take().await;
    assert!(!run.to_string().contains("a-dummy-key"));
    acme.patch(&bob, json!({ "runtimeConfig": { "heartbeat": { "maxConcurrentRuns": 2 } } })).await;
    for (workspace, words) in
        [(json!({ "setupCommand": "true" }), "set-up command"), (json!({ "checkCommand": "true" }), "no repository")]
    {
        let issue = acme.assign_in(&acme.project_with(workspace).await, &bob).await;
        assert_mentions(&acme.get(issue).await["waitingFor"]["message"], words);
    }

    acme.delete(&runner.record).await;
    assert_has(&acme.get(path_of(&run)).await, json!({ "status": "interrupted", "errorCode": "runner_stopped" }));
    runner.try_poll(&[], 0).await.expect(401);
    waits_because(&bob, "has been removed").await;
}

#[apply(on_both_databases)]
async fn runs_on_runners_leave_the_servers_limit_alone_and_keep_to_their_own(acme: Company) {
    acme.world.restart_with(holdco::settings::Options { max_runs: 1.try_into().ok(), ..Default::default() }).await;
    let runner = Played::join(&acme, "Box", json!({})).await;
    for name in ["Ann", "Bob"] {
        acme.wake(&pooled(&acme, name, json!({})).await).await;
    }
    acme.until(&runner.record, json!({ "liveRuns": 2 })).await;
    assert_has(&acme.wake(&pooled(&acme, "Cy", json!({})).await).await["waitingFor"], json!({ "kind": "runner_busy" }));
    acme.barrier().await;
}

#[apply(on_both_databases)]
async fn an_agent_cannot_hire_its_way_to_another_machine(acme: Company) {
    acme.patch(&acme, json!({ "requireBoardApprovalForNewAgents": false })).await;
    let as_ann = acme.key(&pooled(&acme, "Ann", json!({ "role": "ceo" })).await).await;
    let hire = async |fields: Value| as_ann.post(format!("{acme}/agent-hires"), fields).await["agent"].take();
    assert_has(&hire(json!({ "name": "Copy" })).await, json!({ "status": "idle", "runnerPool": "pool" }));
    for pool in [json!("another"), json!(null)] {
        assert_has(
            &hire(json!({ "name": "Mover", "runnerPool": pool })).await,
            json!({ "status": "pending_approval" }),
        );
    }
}

#[apply(on_both_databases)]
async fn a_copy_of_a_runner_is_kept_out_unless_it_succeeds_the_last_session(acme: Company) {
    let first = Played::join(&acme, "Box", json!({})).await;
    acme.assign(&pooled(&acme, "Ann", json!({})).await).await;
    let run = first.take().await;
    let copy = Played { record: first.record.clone(), client: first.client.clone(), session: Uuid::new_v4() };
    assert_has(&copy.hello(json!({})).await.expect(409), json!({ "code": "runner_in_use" }));
    assert_has(&first.hello(json!({ "protocol": 0 })).await.expect(409), json!({ "code": "runner_version" }));

    copy.hello(json!({ "earlierSessions": [first.session] })).await.ok();
    first.try_poll(&[&run["runId"]], 0).await.expect(409);
    acme.with_token(text(&run["token"])).try_get("/agents/me").await.expect(401);
    assert_ne!(copy.take().await["runId"], run["runId"]);
}
