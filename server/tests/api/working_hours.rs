//! Working hours hold wakes back, say so, and let them go by themselves.

use crate::{harness::*, routines::travel};

fn hours(days: &[&str], start: &str, end: &str) -> Value {
    json!({ "workingHours": { "timezone": "Europe/Berlin", "windows": [{ "days": days, "start": start, "end": end }] } })
}

#[apply(on_both_databases)]
async fn work_waits_for_the_companys_hours_and_then_goes_on(acme: Company) {
    travel(&acme, "2031-01-04T12:00").await;
    acme.patch(&acme, hours(&["mon", "tue", "wed", "thu", "fri"], "09:00", "17:00")).await;
    let (ann, owl) = (acme.puppet("Ann").await, acme.puppet_with("Owl", hours(&["sat"], "00:00", "24:00")).await);
    let issue = acme.assign(&ann).await;
    acme.assign(&owl).await;

    // An agent's own hours stand in for the company's, and its run shows that the dispatcher has been round.
    owl.next_run().await.finish().await;
    let waiting = json!({ "kind": "working_hours", "until": "2031-01-06T08:00:00.000Z" });
    assert_has(&acme.get(&issue).await, json!({ "status": "todo", "waitingFor": waiting }));
    assert_eq!(each(&acme.runs(&ann).await, "status"), json!(["queued"]));
    assert_eq!(acme.read("attention").await, json!([]));

    travel(&acme, "2031-01-06T08:00").await;
    let run = ann.next_run().await;
    let monday_work = acme.assign(&owl).await;
    assert_mentions(&acme.get(&monday_work).await["waitingFor"]["message"], "Owl's working hours");
    travel(&acme, "2031-01-06T16:30").await;
    assert_has(&run.finish().await, json!({ "status": "succeeded" }));

    acme.patch(&acme, json!({ "workingHours": null })).await;
    acme.patch(&owl, json!({ "workingHours": null })).await;
    owl.next_run().await.finish().await;
}

#[apply(on_both_databases)]
async fn only_the_board_sets_hours_and_only_real_ones(acme: Company) {
    let ann = acme.agent("Ann").await;
    acme.key(&ann).await.try_patch(&ann, hours(&["mon"], "09:00", "17:00")).await.expect(403);
    for (body, status, cause) in [
        (hours(&[], "09:00", "17:00"), 400, "days"),
        (hours(&["monday"], "09:00", "17:00"), 400, "days"),
        (hours(&["mon"], "9am", "17:00"), 400, "start"),
        (hours(&["mon"], "09:00", "25:00"), 400, "end"),
        (json!({ "workingHours": { "timezone": "UTC", "windows": [] } }), 400, "windows"),
        (json!({ "workingHours": { "timezone": "Berlin", "windows": [] } }), 422, "IANA"),
    ] {
        assert_mentions(&acme.try_patch(&ann, body).await.expect(status)["error"], cause);
    }
    assert_has(
        &acme.patch(&ann, hours(&["tue", "mon"], "9:00", "17:00")).await,
        hours(&["mon", "tue"], "09:00", "17:00"),
    );
}
