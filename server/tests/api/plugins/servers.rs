//! A plugin on several servers.

use super::*;

#[apply(on_postgres)]
async fn each_server_runs_the_plugin_and_one_at_a_time_gives_it_events_and_jobs(acme: Company) {
    let all = acme.world.installation().await;
    let (mut a, b) = (all.node("a").started().await, all.node("b").started().await);
    all.enter_at(a.port);
    let plugin = Fixture::start(&acme, LATEST, whole_manifest()).await;
    fs::remove_dir_all(acme.world.folder().join(KEY)).unwrap();
    b.until(format!("{acme}/directory"), json!({ "pluginSlots": [{ "id": "tile" }] })).await;
    assert_mentions(&b.get(plugin.here("ui")).await, "export const Tile");
    let told = async |server: &Client, kind: &str| {
        let reply = server.post(plugin.here("data/told"), json!({ "params": { "kind": kind } })).await;
        items(&reply["data"]).to_vec()
    };
    assert_eq!(told(&b, "configs").await.len(), 1);

    let (mut stream, long) = (Stream::open_at(&b, &acme).await, "é\"💥".repeat(5000));
    plugin.result("streams.emit", json!(["ticks", long])).await;
    assert_has(&stream.next().await, json!({ "channel": "ticks", "event": long }));

    let mut made = Vec::new();
    for server in [&a, &b, &a, &b] {
        made.push(acme.create_as(server, "issues", json!({ "title": "Work" })).await.id);
    }
    b.act(&plugin, "jobs/nightly/trigger").await;
    b.until(format!("{plugin}/jobs/nightly/runs"), json!([{ "status": "succeeded" }])).await;
    for server in [&a, &b] {
        server.until(format!("{plugin}/health"), json!({ "companies": [{ "eventsBehind": 0 }] })).await;
    }
    let heard = [told(&a, "events").await, told(&b, "events").await];
    assert_eq!(each(&heard.concat().into(), "entityId"), json!(made));
    assert_eq!(told(&a, "jobs").await.len() + told(&b, "jobs").await.len(), 1);

    // Whichever had the job, the one that is left has it now.
    a.process().terminate().await;
    let last = acme.create_as(&b, "issues", json!({ "title": "Work" })).await;
    eventually("the event to reach the other server", async || {
        let news = told(&b, "events").await.split_off(heard[1].len());
        if has(&json!(news), &json!([{ "entityId": last.id }])) { Ok(()) } else { Err(news) }
    })
    .await;
}
