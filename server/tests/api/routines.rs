//! Routines: schedules, overlap, variables, failures, and those that agents propose.

use std::time::Duration;

use crate::harness::*;

/// Sets the clock to a minute in UTC, and does all that has fallen due.
pub async fn travel(acme: &Company, time: &str) {
    set_clock(acme, time);
    acme.world.advance(Duration::ZERO).await;
}

fn set_clock(acme: &Company, time: &str) {
    acme.world.clock.set(serde_json::from_value(json!(format!("{time}:00Z"))).unwrap());
}

async fn down_until(acme: &Company, time: &str) {
    acme.world.stop().await;
    set_clock(acme, time);
    acme.world.restart().await;
    acme.world.advance(Duration::ZERO).await;
}

pub async fn routine(acme: &Company, agent: &Record, more: Value) -> Record {
    acme.create("routines", merged(json!({ "title": "Report", "assigneeAgentId": agent.id }), more)).await
}

/// Its agent is never woken, and each slot gets an issue.
async fn scheduled(acme: &Company, cron: &str, zone: &str, more: Value) -> Record {
    let fields =
        json!({ "concurrencyPolicy": "always_enqueue", "schedules": [{ "cronExpression": cron, "timezone": zone }] });
    routine(acme, &acme.agent("Idle").await, merged(fields, more)).await
}

/// Oldest first.
pub async fn history(acme: &Company, routine: &Record) -> Value {
    items(&acme.get_all(format!("{routine}/runs")).await).iter().rev().cloned().collect()
}

pub fn issue_of(firing: &Value) -> String {
    format!("/issues/{}", text(&firing["linkedIssueId"]))
}

/// Each slot on record, as `01-31T09:00 status`.
async fn slots(acme: &Company, routine: &Record) -> Vec<String> {
    let line = |run: &Value| format!("{} {}", &text(&run["scheduledFor"])[5..16], text(&run["status"]));
    items(&history(acme, routine).await).iter().map(line).collect()
}

async fn fire(acme: &Company, routine: &Record, body: Value) -> Value {
    acme.try_post(format!("{routine}/run"), body).await.expect(202)
}

async fn pass_quarters_of_an_hour(acme: &Company, count: usize) {
    for _ in 0..count {
        acme.world.advance(15 * MINUTE).await;
    }
}

#[apply(on_both_databases)]
async fn k13_a_slot_creates_an_issue_that_its_agent_finishes(acme: Company) {
    travel(&acme, "2031-01-31T12:00").await;
    let ann = acme.puppet("Ann").await;
    let project = acme.create("projects", json!({ "name": "Books" })).await;
    let fields = json!({ "title": "Close {{date}}", "description": "As of {{ timestamp }}, in {{unit}}. {{other}}",
        "priority": "high", "projectId": project.id, "variables": [{ "name": "unit", "defaultValue": "yen" }] });
    let close = routine(&acme, &ann, fields).await;
    let schedule = json!({ "kind": "schedule", "cronExpression": "0 0 * * *", "timezone": "Asia/Tokyo" });
    let added = acme.try_post(format!("{close}/triggers"), schedule).await.expect(201);
    assert_has(&added, json!({ "trigger": { "nextRunAt": "2031-01-31T15:00:00.000Z" }, "secretMaterial": null }));

    travel(&acme, "2031-01-31T15:00").await;
    let run = ann.next_run().await;
    let detail = acme.get(&close).await;
    assert_has(&detail, json!({ "activeIssue": { "title": "Close 2031-02-01" }, "lastRun": { "source": "schedule" } }));
    assert_has(
        &acme.get(issue_of(&detail["lastRun"])).await,
        json!({ "description": "As of 2031-02-01T00:00:00+09:00, in yen. {{other}}", "priority": "high",
            "projectId": project.id, "originKind": "routine_execution", "originId": close.id }),
    );
    run.finish().await;
    let next = json!([{ "nextRunAt": "2031-02-01T15:00:00.000Z" }]);
    assert_has(&acme.read("routines").await, json!([{ "lastRun": { "status": "completed" }, "triggers": next }]));
    let log = matching(&acme.activity().await, json!({ "entityId": close.id }));
    let actions = ["routine.run_updated", "routine.run_triggered", "routine.trigger_created", "routine.created"];
    assert_eq!(each(&log, "action"), json!(actions));

    // A record that is sent back changes nothing, and deleting keeps the issue.
    let whole = acme.get(&close).await;
    assert_eq!(acme.patch(&close, whole.clone()).await, whole);
    let trigger = format!("/routine-triggers/{}", text(&whole["triggers"][0]["id"]));
    assert_eq!(acme.patch(&trigger, whole["triggers"][0].clone()).await, whole["triggers"][0]);
    acme.try_delete(trigger).await.expect(204);
    acme.delete(&close).await;
    acme.patch(issue_of(&whole["lastRun"]), json!({ "status": "cancelled" })).await;
}

#[apply(on_both_databases)]
async fn k13_a_fixed_time_fires_once_on_the_day_that_skips_it(acme: Company) {
    travel(&acme, "2031-03-09T05:15").await;
    let before = scheduled(&acme, "30 1 * * *", "America/New_York", json!({})).await;
    let skipped = scheduled(&acme, "30 2 * * *", "America/New_York", json!({})).await;
    pass_quarters_of_an_hour(&acme, 16).await;
    assert_eq!(slots(&acme, &before).await, ["03-09T06:30 issue_created"]);
    assert_eq!(slots(&acme, &skipped).await, ["03-09T07:00 issue_created"]);
    assert_eq!(acme.get(&skipped).await["triggers"][0]["nextRunAt"], "2031-03-10T06:30:00.000Z");
}

#[apply(on_both_databases)]
async fn k13_a_fixed_time_fires_once_on_the_day_that_repeats_it(acme: Company) {
    travel(&acme, "2031-11-02T05:00").await;
    let repeated = scheduled(&acme, "30 1 * * *", "America/New_York", json!({})).await;
    let after = scheduled(&acme, "30 2 * * *", "America/New_York", json!({})).await;
    let hourly = scheduled(&acme, "30 * * * *", "America/New_York", json!({})).await;
    pass_quarters_of_an_hour(&acme, 12).await;
    assert_eq!(slots(&acme, &repeated).await, ["11-02T05:30 issue_created"]);
    assert_eq!(slots(&acme, &after).await, ["11-02T07:30 issue_created"]);
    assert_eq!(slots(&acme, &hourly).await, ["05", "06", "07"].map(|hour| format!("11-02T{hour}:30 issue_created")));
}

#[apply(on_both_databases)]
async fn k13_downtime_across_several_slots_follows_each_policy(acme: Company) {
    travel(&acme, "2031-01-06T08:30").await;
    let catch_up = json!({ "catchUpPolicy": "enqueue_missed_with_cap" });
    let skipping = scheduled(&acme, "0 * * * *", "UTC", json!({})).await;
    let catching_up =
        scheduled(&acme, "0 * * * *", "UTC", merged(json!({ "title": "{{timestamp}}" }), catch_up.clone())).await;
    let joining = merged(json!({ "concurrencyPolicy": "coalesce_if_active" }), catch_up);
    let joining = scheduled(&acme, "0 * * * *", "UTC", joining).await;

    down_until(&acme, "2031-01-06T11:30").await;
    let hours = |statuses: [&str; 3]| [0, 1, 2].map(|at| format!("01-06T{:02}:00 {}", 9 + at, statuses[at]));
    assert_eq!(slots(&acme, &skipping).await, hours(["skipped"; 3]));
    assert_mentions(&history(&acme, &skipping).await[0]["failureReason"], "Missed while the server was down");
    assert_eq!(slots(&acme, &catching_up).await, hours(["issue_created"; 3]));
    assert_eq!(acme.get(issue_of(&history(&acme, &catching_up).await[0])).await["title"], "2031-01-06T09:00:00Z");
    assert_eq!(slots(&acme, &joining).await, hours(["issue_created", "coalesced", "coalesced"]));
    assert_eq!(items(&acme.read("issues").await).len(), 4);

    // A slot that is only just past still fires.
    down_until(&acme, "2031-01-06T13:02").await;
    assert_eq!(slots(&acme, &skipping).await[3..], ["01-06T12:00 skipped", "01-06T13:00 issue_created"]);
}

#[apply(on_both_databases)]
async fn k13_catching_up_has_a_cap(acme: Company) {
    travel(&acme, "2031-01-06T08:30").await;
    let hourly = scheduled(&acme, "0 * * * *", "UTC", json!({ "catchUpPolicy": "enqueue_missed_with_cap" })).await;
    down_until(&acme, "2031-01-16T08:30").await;
    let runs = history(&acme, &hourly).await;
    assert_mentions(&only(&runs, json!({ "status": "skipped" }))["failureReason"], "215 from this slot on");
    assert_eq!(items(&matching(&runs, json!({ "status": "issue_created" }))).len(), 25);

    travel(&acme, "2031-01-16T09:00").await;
    assert_mentions(&acme.get(&hourly).await["lastRun"]["failureReason"], "25 earlier firings");
    acme.try_post(format!("{hourly}/run"), json!({})).await.expect(429);
}

#[apply(on_both_databases)]
async fn k13_a_slot_fires_once_across_restarts_and_a_clock_set_back(acme: Company) {
    travel(&acme, "2031-01-06T08:30").await;
    let daily = scheduled(&acme, "0 9 * * *", "UTC", json!({ "catchUpPolicy": "enqueue_missed_with_cap" })).await;
    travel(&acme, "2031-01-06T09:00").await;
    down_until(&acme, "2031-01-06T09:00").await;
    down_until(&acme, "2031-01-06T08:58").await;
    travel(&acme, "2031-01-06T09:01").await;

    travel(&acme, "2031-01-06T08:58").await;
    acme.patch(&daily, json!({ "status": "paused" })).await;
    acme.patch(&daily, json!({ "status": "active" })).await;
    travel(&acme, "2031-01-06T09:01").await;
    assert_eq!(slots(&acme, &daily).await, ["01-06T09:00 issue_created"]);
    assert_eq!(acme.get(&daily).await["triggers"][0]["nextRunAt"], "2031-01-07T09:00:00.000Z");

    // A pause is no downtime.
    acme.patch(&daily, json!({ "status": "paused" })).await;
    travel(&acme, "2031-01-09T12:00").await;
    acme.patch(&daily, json!({ "status": "active" })).await;
    travel(&acme, "2031-01-10T09:00").await;
    assert_eq!(slots(&acme, &daily).await[1..], ["01-10T09:00 issue_created"]);
}

#[apply(on_both_databases)]
async fn k13_a_schedule_is_previewed_or_refused(acme: Company) {
    let preview =
        acme.get("/schedule-preview?cronExpression=0+9+29+feb+*&timezone=europe/berlin&after=2031-01-01").await;
    assert_eq!(preview["timezone"], "Europe/Berlin");
    assert_eq!(items(&preview["nextRunAt"])[..2], ["2032-02-29T08:00:00.000Z", "2036-02-29T08:00:00.000Z"]);

    let report = routine(&acme, &acme.agent("Ann").await, json!({})).await;
    for (fields, status, cause) in [
        (json!({ "cronExpression": "0 0 30 2 *" }), 422, "never comes"),
        (json!({ "cronExpression": ", 0 * * *" }), 422, "cronExpression"),
        (json!({ "cronExpression": "0 0 9 * * *" }), 422, "5 fields"),
        (json!({ "cronExpression": "0 9 * *" }), 422, "5 fields"),
        (json!({ "cronExpression": "61 9 * * *" }), 422, "cronExpression"),
        (json!({ "cronExpression": "*/0 9 * * *" }), 422, "cronExpression"),
        (json!({ "cronExpression": "0 9 * * *", "timezone": "Mars/Olympus" }), 422, "IANA"),
        (json!({ "cronExpression": "0 9 * * *", "signingMode": "bearer" }), 400, "only for a webhook"),
        (json!({}), 400, "cronExpression"),
    ] {
        let refusal = acme.try_post(format!("{report}/triggers"), merged(json!({ "kind": "schedule" }), fields)).await;
        assert_mentions(&refusal.expect(status)["error"], cause);
    }
    assert_eq!(acme.get(&report).await["triggers"], json!([]));
}

#[apply(on_both_databases)]
async fn overlap_follows_each_policy(acme: Company) {
    let ann = acme.agent("Ann").await;
    for (policy, second) in
        [("coalesce_if_active", "coalesced"), ("skip_if_active", "skipped"), ("always_enqueue", "issue_created")]
    {
        let report = routine(&acme, &ann, json!({ "concurrencyPolicy": policy })).await;
        let (first, overlapping) = (fire(&acme, &report, json!({})).await, fire(&acme, &report, json!({})).await);
        assert_eq!(overlapping["status"], second);
        assert_eq!(overlapping["coalescedIntoRunId"] == first["id"], second == "coalesced");
        assert_eq!(overlapping["failureReason"].is_string(), second == "skipped");

        acme.patch(issue_of(&first), json!({ "status": "in_review" })).await;
        assert_eq!(fire(&acme, &report, json!({})).await["status"], "issue_created");
    }
}

#[apply(on_both_databases)]
async fn variables_are_checked_and_stay_text(acme: Company) {
    let variables = json!([{ "name": "repo" }, { "name": "depth", "type": "number", "defaultValue": 2 },
        { "name": "stage", "type": "select", "options": ["test", "live"], "required": false }]);
    let fields = json!({ "title": "Audit {{repo}} {{depth}} {{stage}}", "variables": variables });
    let audit = routine(&acme, &acme.agent("Ann").await, fields).await;
    for (given, cause) in [
        (json!({}), "repo: is required"),
        (json!({ "repo": "a", "rpo": "b" }), "rpo"),
        (json!({ "repo": "a", "depth": "deep" }), "must be a number"),
        (json!({ "repo": "a", "stage": "other" }), "one of test, live"),
    ] {
        let refusal = acme.try_post(format!("{audit}/run"), json!({ "variables": given })).await.expect(400);
        assert_mentions(&refusal["error"], cause);
    }
    let webhook = acme.try_post(format!("{audit}/triggers"), json!({ "kind": "webhook" })).await.expect(422);
    assert_mentions(&webhook["error"], "`repo` needs a default");

    let request = json!({ "variables": { "repo": "{{depth}}\nx" }, "source": "api", "idempotencyKey": "once" });
    let firing = fire(&acme, &audit, request.clone()).await;
    assert_eq!(acme.get(issue_of(&firing)).await["title"], "Audit {{depth}} x 2");
    acme.try_post(format!("{audit}/run"), request).await.expect(200);
    assert_has(&history(&acme, &audit).await, json!([{ "source": "api" }]));
}

#[apply(on_both_databases)]
async fn a_routine_runs_its_agent_with_no_issue_and_outlasts_a_restart(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let check = routine(&acme, &ann, json!({ "mode": "run_agent", "description": "Read the logs." })).await;
    let firing = fire(&acme, &check, json!({})).await;
    let run = ann.next_run().await;
    assert_has(&firing, json!({ "status": "received", "heartbeatRunId": run.id, "linkedIssueId": null }));
    assert_eq!(run.env["PAPERCLIP_WAKE_REASON"], "routine_fired");
    run.shell("cat > prompt; touch read");
    eventually("the prompt", async || std::fs::metadata(run.folder.join("read"))).await;
    assert!(std::fs::read_to_string(run.folder.join("prompt")).unwrap().contains("Report\n\nRead the logs."));

    acme.world.restart().await;
    let resumed = ann.next_run().await;
    assert_eq!(fire(&acme, &check, json!({})).await["status"], "coalesced");
    resumed.exit(0).await;
    let expected = json!([{ "status": "completed", "heartbeatRunId": resumed.id }, { "status": "coalesced" }]);
    assert_has(&history(&acme, &check).await, expected);
    assert_eq!(acme.read("issues").await, json!([]));
}

#[apply(on_both_databases)]
async fn three_failures_in_a_row_pause_a_routine(acme: Company) {
    travel(&acme, "2031-01-06T08:00").await;
    let ann = acme.puppet("Ann").await;
    let check =
        routine(&acme, &ann, json!({ "mode": "run_agent", "schedules": [{ "cronExpression": "@hourly" }] })).await;
    for code in [1, 1, 0, 1, 1, 1] {
        assert_eq!(acme.get(&check).await["status"], "active");
        acme.world.advance(HOUR).await;
        ann.next_run().await.exit(code).await;
    }
    assert_has(&acme.get(&check).await, json!({ "status": "paused", "triggers": [{ "nextRunAt": null }] }));
    let item = only(&acme.read("attention").await, json!({ "kind": "routine_paused", "routineId": check.id }));
    assert_mentions(&item["cause"], "3 times in a row");
    only(&acme.activity().await, json!({ "action": "routine.paused", "actorType": "system" }));

    let resumed = acme.patch(&check, json!({ "status": "active" })).await;
    assert_has(&resumed, json!({ "pauseReason": null, "triggers": [{ "nextRunAt": "2031-01-06T15:00:00.000Z" }] }));
    assert_eq!(matching(&acme.read("attention").await, json!({ "kind": "routine_paused" })), json!([]));
}

#[apply(on_both_databases)]
async fn an_issue_on_hold_is_a_failure_and_a_cancelled_one_is_not(acme: Company) {
    let report = routine(&acme, &acme.script("Mute", "exit 0", json!({})).await, json!({})).await;
    let firing = fire(&acme, &report, json!({})).await;
    let failed = acme.until(&report, json!({ "consecutiveFailures": 1, "lastRun": { "status": "failed" } })).await;
    assert_mentions(&failed["lastRun"]["failureReason"], "went on hold");
    acme.patch(issue_of(&firing), json!({ "status": "done" })).await;
    assert_has(&acme.get(&report).await, json!({ "consecutiveFailures": 0, "lastRun": { "status": "completed" } }));

    acme.patch(&report, json!({ "assigneeAgentId": acme.agent("Idle").await.id })).await;
    acme.patch(issue_of(&fire(&acme, &report, json!({})).await), json!({ "status": "cancelled" })).await;
    acme.delete(issue_of(&fire(&acme, &report, json!({})).await)).await;
    assert_eq!(each(&history(&acme, &report).await, "status"), json!(["completed", "failed", "failed"]));
    assert_eq!(acme.get(&report).await["consecutiveFailures"], 0);
}

#[apply(on_both_databases)]
async fn a_routine_that_cannot_start_its_work_says_why_and_pauses(acme: Company) {
    travel(&acme, "2031-01-06T08:00").await;
    let hourly = scheduled(&acme, "0 * * * *", "UTC", json!({ "catchUpPolicy": "enqueue_missed_with_cap" })).await;
    acme.act(format!("/agents/{}", text(&hourly["assigneeAgentId"])), "terminate").await;
    down_until(&acme, "2031-01-06T12:00").await;
    assert_eq!(each(&history(&acme, &hourly).await, "status"), json!(["failed", "failed", "failed", "skipped"]));
    assert_mentions(&acme.get(&hourly).await["pauseReason"], "has been terminated");
    assert_eq!(acme.issue(json!({})).await["issueNumber"], 1);
}

#[apply(on_both_databases)]
async fn k24_an_agents_routine_and_its_changes_wait_for_approval(acme: Company) {
    let ann = acme.agent("Ann").await;
    let key = acme.key(&ann).await;
    let proposals = format!("{acme}/routine-proposals");
    let fields = json!({ "title": "Triage", "schedules": [{ "cronExpression": "0 9 * * *" }] });
    key.try_post(format!("{acme}/routines"), fields.clone()).await.expect(403);
    key.try_post(&proposals, json!({ "title": "Triage", "cron": "0 9 * * *" })).await.expect(400);
    key.try_post(&proposals, json!({ "title": "No", "schedules": [{ "cronExpression": "0 0 30 2 *" }] }))
        .await
        .expect(422);
    let approval = Record::new("approvals", key.try_post(&proposals, fields).await.expect(201));
    assert_eq!(acme.read("routines").await, json!([]));
    only(&acme.read("attention").await, json!({ "title": "Routine: Triage", "approvalId": approval.id }));

    acme.act(&approval, "approve").await;
    let triage = only(&acme.read("routines").await, json!({ "status": "active", "assigneeAgentId": ann.id }));
    let triage = Record::new("routines", triage);
    let trigger = format!("/routine-triggers/{}", text(&triage["triggers"][0]["id"]));
    let often = json!({ "cronExpression": "* * * * *" });
    key.try_patch(&triage, json!({ "schedules": [often] })).await.expect(403);
    key.try_patch(trigger, often.clone()).await.expect(403);
    key.try_post(format!("{triage}/triggers"), json!({ "kind": "webhook" })).await.expect(403);
    key.try_post(format!("{triage}/run"), json!({})).await.expect(403);

    for (verdict, cron) in [("reject", "0 9 * * *"), ("approve", "* * * * *")] {
        let change = key.post(format!("{triage}/proposals"), json!({ "schedules": [often] })).await;
        assert_eq!(key.get(&triage).await["triggers"], triage["triggers"]);
        acme.act(Record::new("approvals", change), verdict).await;
        assert_eq!(each(&key.get(&triage).await["triggers"], "cronExpression"), json!([cron]));
    }
}
