//! Routines through the CLI and the MCP server.

use crate::harness::*;

#[apply(on_both_databases)]
async fn routines_are_managed_from_a_shell(acme: Company) {
    let (shell, ann) = (acme.shell(), acme.agent("Ann").await);
    shell
        .ok(r#"holdco routine create "Audit {{repo}}" --assignee ann --cron "0 9 29 2 *" --timezone Asia/Tokyo \
                 --variables '[{"name": "repo", "defaultValue": "web"}]' --overlap skip_if_active
               holdco routine run "audit {{repo}}" --variables '{"repo": "api"}'
               holdco routine update "Audit {{repo}}" --title Audit
               holdco routine run audit
               hook=$(holdco routine trigger add audit webhook --signing github_hmac -q)
               holdco routine trigger update $hook --enabled false
               holdco routine trigger rotate $hook | grep whsec_
               holdco routine trigger delete $(holdco routine trigger add audit api -q) --yes
               holdco routine pause audit
               holdco agent update ann --working-hours \
                 '{"timezone": "UTC", "windows": [{"days": ["mon"], "start": "09:00", "end": "17:00"}]}'"#)
        .await;
    assert_shows(&shell.ok("holdco routine get audit").await, &["paused", "Ann", "schedule, webhook\n"]);
    assert_shows(&shell.ok("holdco routine trigger list audit").await, &["0 9 29 2 *", "Asia/Tokyo", "github_hmac"]);
    assert_shows(&shell.ok("holdco routine history audit").await, &["issue_created", "still under way"]);
    assert_shows(&shell.ok("holdco routine preview '0 9 29 2 *' --timezone Asia/Tokyo").await, &["-02-29T00:00"]);
    assert_eq!(each(&acme.read("issues").await, "title"), json!(["Audit api"]));
    assert_eq!(acme.get(&ann).await["workingHours"]["timezone"], "UTC");
    assert_eq!(shell.json("holdco agent update ann --working-hours none --json").await["workingHours"], Value::Null);

    let bob = acme.puppet("Bob").await;
    acme.wake(&bob).await;
    let own = acme.shell_of(&bob.next_run().await);
    let proposal = own.json("holdco routine propose Triage --cron @daily --json").await;
    assert_has(
        &proposal["payload"],
        json!({ "assigneeAgentId": bob.id, "schedules": [{ "cronExpression": "@daily" }] }),
    );
    assert_shows(&own.ok("holdco routine propose-change audit --priority low").await, &["pending"]);
}

#[apply(on_both_databases)]
async fn routines_are_managed_through_mcp(acme: Company) {
    acme.agent("Ann").await;
    let calls = json!([
        ["create_routine", { "title": "Audit", "assigneeAgentId": "ann", "schedules": [{ "cronExpression": "0 9 29 2 *" }] }],
        ["run_routine", { "routineId": "audit" }],
        ["update_routine", { "routineId": "audit", "status": "paused" }],
        ["list_routines", {}],
        ["list_routine_runs", { "routineId": "audit" }],
    ]);
    let results = crate::mcp::converse(&acme, "stdio holdco", BOARD_TOKEN, calls).await["results"].take();
    assert_eq!(each(&results, "isError"), json!([false, false, false, false, false]), "{results}");
    assert_mentions(&results[3]["content"][0]["text"], "0 9 29 2 *");
    assert_mentions(&results[4]["content"][0]["text"], "issue_created");
    assert_has(&acme.read("routines").await, json!([{ "status": "paused", "lastRun": { "source": "manual" } }]));
}
