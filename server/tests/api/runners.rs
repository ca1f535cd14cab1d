//! `holdco runner` itself, with real agents. `runner_protocol.rs` has the server's rules.

use std::{fs, os::unix::fs::PermissionsExt, sync::Arc, time::Duration};

use holdco::settings::Options;
use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

use crate::harness::*;

/// A network between a runner and its servers. It gives each request to the next of them, wherever that now listens.
#[derive(Clone)]
struct Network {
    url: String,
    /// A request whose first line holds this text does not get through.
    blocked: Arc<Mutex<Option<&'static str>>>,
}

impl Network {
    async fn to(servers: &[&Client]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let network = Self { url: format!("http://{}", listener.local_addr().unwrap()), blocked: Arc::default() };
        let (own, servers) = (network.clone(), servers.iter().copied().cloned().collect::<Vec<Client>>());
        tokio::spawn(async move {
            for server in servers.iter().cycle() {
                let Ok((client, _)) = listener.accept().await else { break };
                tokio::spawn(own.clone().carry(BufReader::new(client), server.origin()));
            }
        });
        network
    }

    async fn carry(self, mut client: BufReader<TcpStream>, origin: String) -> std::io::Result<()> {
        let mut line = String::new();
        client.read_line(&mut line).await?;
        if self.blocked.lock().is_some_and(|text| line.contains(text)) {
            return Ok(());
        }
        let mut server = TcpStream::connect(origin.trim_start_matches("http://")).await?;
        server.write_all(format!("{line}Connection: close\r\n").as_bytes()).await?;
        tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
    }

    fn block(&self, text: Option<&'static str>) {
        *self.blocked.lock() = text;
    }
}

async fn puppet_on(acme: &Company, runner: &Runner) -> Puppet {
    acme.puppet_with("Ann", json!({ "runnerId": runner.id })).await
}

/// Returns the folder that has the script.
fn install(acme: &Company, name: &str, script: &str) -> String {
    let bin = acme.world.folder().join("bin");
    fs::create_dir(&bin).unwrap();
    fs::write(bin.join(name), format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(bin.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    bin.display().to_string()
}

async fn until_gone(pid: &str) {
    eventually("the process to go", async || if is_alive(pid) { Err(pid.to_owned()) } else { Ok(()) }).await;
}

async fn refusal(mut command: tokio::process::Command) -> Value {
    let output = tokio::time::timeout(PATIENCE, command.output()).await.unwrap().unwrap();
    assert!(!output.status.success());
    String::from_utf8_lossy(&output.stderr).into()
}

#[apply(on_both_databases)]
async fn a_runner_does_a_run_with_its_skills_and_streams_its_masked_output(acme: Company) {
    let runner = acme.runner("Box", &[]).await;
    let config = json!({ "env": { "API_KEY": "the-secret-value" } });
    let ann = acme.puppet_with("Ann", json!({ "runnerId": runner.id, "adapterConfig": config })).await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    assert!(run.env["AGENT_HOME"].starts_with(runner.folder.to_str().unwrap()));
    assert!(!format!("{:?}", run.env).contains("hc_join_") && !format!("{:?}", run.env).contains("hc_runner_"));

    let identity = runner.folder.join("private/runner.json");
    run.shell(&format!(
        "cat '{}' 2>&1; touch '{}'",
        identity.display(),
        runner.folder.with_file_name("mark").display()
    ));
    run.shell(r#"head -2 "${PATH%%:*}"/../skills/holdco-heartbeat/SKILL.md; echo "key $API_KEY""#);
    eventually("the output of the live run", async || {
        let events = acme.get(format!("{run}/events")).await.to_string();
        if events.contains("name: holdco") && events.contains("key ***") { Ok(()) } else { Err(events) }
    })
    .await;
    run.shell(r#"head -c 700000 /dev/zero | tr '\0' '^'; holdco issue update "$PAPERCLIP_TASK_ID" --status done -q"#);
    assert_has(&run.exit(0).await, json!({ "status": "succeeded", "runnerId": runner.id }));
    assert_has(&acme.get(&issue).await, json!({ "status": "done" }));
    let log = acme.get(format!("{run}/log?limitBytes=4000000")).await;
    assert_eq!(text(&log["content"]).matches('^').count(), 700_000);
    assert!(fs::read_to_string(identity).unwrap().contains("hc_runner_") && !log.to_string().contains("hc_runner_"));
    assert!(!runner.folder.with_file_name("mark").exists());
    assert_mentions(&acme.act(&ann, "test").await["detail"], "Ready on Box");
}

#[apply(on_both_databases)]
async fn a_cancel_ends_the_processes_on_the_runner(acme: Company) {
    let runner = acme.runner("Box", &[]).await;
    let ann = puppet_on(&acme, &runner).await;
    acme.wake(&ann).await;
    let run = ann.next_run().await;
    let child = run.start_stubborn_child().await;
    acme.act(&run, "cancel").await;
    assert_has(&run.ended().await, json!({ "status": "cancelled" }));
    assert!(!is_alive(&child));
}

#[apply(on_both_databases)]
async fn a_run_survives_a_restart_of_the_server_and_loses_no_output(acme: Company) {
    let network = Network::to(&[&acme.world.nobody]).await;
    let runner = acme.runner_with("Box", &[], &network.url, &[]).await;
    let ann = puppet_on(&acme, &runner).await;
    acme.assign(&ann).await;
    let run = ann.next_run().await;
    acme.world.stop().await;
    run.shell("echo meanwhile");
    runner.until_it_says("trying again").await;
    acme.world.restart().await;
    assert_has(&run.finish().await, json!({ "status": "succeeded" }));
    assert_eq!(text(&acme.get(format!("{run}/log")).await["content"]).matches("meanwhile").count(), 1);
    acme.until_runs(&ann, &["succeeded"]).await;
}

#[apply(on_both_databases)]
async fn a_result_that_cannot_be_delivered_is_kept_through_a_crash_and_applied_once(acme: Company) {
    let network = Network::to(&[&acme.world.nobody]).await;
    let mut runner = acme.runner_with("Box", &[], &network.url, &[]).await;
    let ann = puppet_on(&acme, &runner).await;
    network.block(Some("/result HTTP"));
    acme.wake(&ann).await;
    let run = ann.next_run().await;
    run.shell("echo the last words; exit 0");
    runner.until_it_says("trying again").await;
    runner.kill().await;
    assert_has(&acme.get(&run).await, json!({ "status": "running" }));

    network.block(None);
    runner.start().await;
    assert_has(&run.ended().await, json!({ "status": "succeeded", "stdoutExcerpt": "the last words\n" }));
    let undelivered = runner.folder.join("private/undelivered");
    eventually("the disk to be cleared", async || files_under(&undelivered).pop().map_or(Ok(()), Err)).await;
}

#[apply(on_both_databases)]
async fn a_runner_that_dies_or_stops_takes_its_processes_along_and_the_work_goes_on(acme: Company) {
    let mut first = acme.runner("A", &["pool"]).await;
    let ann = acme.puppet_with("Ann", json!({ "runnerPool": "pool" })).await;
    acme.assign(&ann).await;
    let run = ann.next_run().await;
    let child = run.start_stubborn_child().await;
    first.kill().await;
    until_gone(&child).await;
    first.start().await;
    assert_has(&run.ended().await, json!({ "status": "interrupted", "errorCode": "runner_lost" }));

    let (run, second) = (ann.next_run().await, acme.runner("B", &["pool"]).await);
    assert!(first.terminate().await.success());
    assert_has(&run.ended().await, json!({ "errorCode": "runner_stopped", "runnerId": first.id }));
    assert_has(&acme.get(&first).await, json!({ "status": "offline", "liveRuns": 0 }));
    assert_has(&ann.next_run().await.finish().await, json!({ "runnerId": second.id, "failedAttempts": 1 }));
}

#[apply(on_both_databases)]
async fn a_runner_that_returns_after_its_lease_stops_the_run_that_it_lost(acme: Company) {
    let runner = acme.runner("Box", &[]).await;
    let ann = puppet_on(&acme, &runner).await;
    acme.assign(&ann).await;
    let lost = ann.next_run().await;
    runner.freeze();
    acme.world.listen_for(Duration::from_secs(240)).await;
    assert_has(&lost.ended().await, json!({ "errorCode": "runner_lost" }));
    assert!(is_alive(&lost.env["PID"]));

    runner.thaw();
    until_gone(&lost.env["PID"]).await;
    runner.until_status("online").await;
    assert_has(&ann.next_run().await.finish().await, json!({ "status": "succeeded" }));
}

#[test]
fn a_runner_that_is_cut_off_for_a_whole_lease_stops_its_runs_by_itself() {
    run_test(Engine::Sqlite, async |acme: Company| {
        acme.world.restart_with(Options { runner_lease_seconds: 6.try_into().ok(), ..Options::default() }).await;
        let runner = acme.runner("Box", &[]).await;
        let ann = puppet_on(&acme, &runner).await;
        acme.assign(&ann).await;
        let run = ann.next_run().await;
        acme.world.stop().await;
        until_gone(&run.env["PID"]).await;
        runner.until_it_says("out of reach for a whole lease").await;
    });
}

#[apply(on_sqlite)]
async fn a_runner_goes_on_calling_while_it_prepares_a_working_tree(acme: Company) {
    acme.world.restart_with(Options { runner_lease_seconds: 18.try_into().ok(), ..Options::default() }).await;
    let (runner, hold) = (acme.runner("Box", &[]).await, acme.world.folder().join("hold"));
    let setup = format!("touch '{0}'; while [ -e '{0}' ]; do sleep 0.05; done", hold.display());
    let project = acme.project_on(&acme.repository(), json!({ "setupCommand": setup })).await;
    let ann = puppet_on(&acme, &runner).await;
    acme.assign_in(&project, &ann).await;
    eventually("the set-up to start", async || fs::metadata(&hold)).await;

    // Twice, because the first call may have been under way already.
    for _ in 0..2 {
        let before = acme.get(&runner).await["lastSeenAt"].take();
        eventually("a sign of life", async || {
            let seen = acme.get(&runner).await;
            if seen["lastSeenAt"] == before { Err(seen) } else { Ok(()) }
        })
        .await;
    }
    fs::remove_file(hold).unwrap();
    ann.next_run().await;
    assert_eq!(each(&acme.runs(&ann).await, "status"), json!(["running"]));
}

#[test]
fn a_runner_keeps_its_id_refuses_a_second_copy_and_ends_when_it_is_removed() {
    run_test(Engine::Sqlite, async |acme: Company| {
        let mut runner = acme.runner("Box", &[]).await;
        assert_mentions(&refusal(runner.command()).await, "is using");
        let mut elsewhere = runner.command();
        elsewhere.env("HOLDCO_RUNNER_DIR", acme.world.folder().join("elsewhere"));
        assert_mentions(&refusal(elsewhere).await, "used up");
        let identity = runner.folder.join("private/runner.json");
        assert_eq!(fs::metadata(identity).unwrap().permissions().mode() & 0o777, 0o600);

        runner.terminate().await;
        runner
            .variables
            .retain(|(name, _)| !["HOLDCO_RUNNER_URL", "HOLDCO_RUNNER_JOIN_TOKEN"].contains(&name.as_str()));
        runner.start().await;
        assert_has(&acme.read("runners").await, json!([{ "id": runner.id, "status": "online" }]));

        let invited = acme.act(&runner, "join-token").await;
        assert!(!runner.exited().await.success());
        runner.arguments.extend(["--join-token".into(), text(&invited["joinToken"]).into()]);
        runner.start().await;
        acme.delete(&runner).await;
        assert!(!runner.exited().await.success());
    });
}

#[test]
fn a_runner_registers_the_clis_that_it_finds_and_holds_the_server_to_its_owners_choices() {
    run_test(Engine::Sqlite, async |acme: Company| {
        let bin = install(&acme, "codex", "echo codex-cli 0.1.0");
        let mut runner = acme.unstarted_runner("Box", &[], &acme.origin()).await;
        runner.variables.push(("PATH".into(), bin));
        runner.start().await;
        let offer = acme.get(&runner).await["offer"].take();
        let too_old = json!({ "adapterType": "codex_local", "usable": false, "version": "0.1.0" });
        assert_has(&offer, json!({ "allowsCommands": false, "runtimes": [too_old] }));
        assert_mentions(&offer["runtimes"][0]["detail"], "too old");

        // A server that takes no notice of the offer.
        let found = json!({ "adapterType": "process", "usable": true, "isSignedOut": false, "detail": "" });
        let wider = json!({ "allowsCommands": true, "adapters": ["process"], "runtimes": [found] });
        acme.world.execute_sql(&format!("UPDATE runners SET offer = '{}'", merged(offer, wider))).await;
        let ann = acme.script("Ann", "echo ran", json!({ "runnerId": runner.id })).await;
        let run = acme.until_ended(acme.wake(&ann).await).await;
        assert_has(&run, json!({ "status": "failed", "stdoutExcerpt": "" }));
        assert_mentions(&run["error"], "--allow-commands");
    });
}

#[apply(on_both_databases)]
async fn work_in_a_repository_outlives_its_runner_moves_to_another_and_lands(acme: Company) {
    let (repository, mut first) = (acme.repository(), acme.runner("A", &["pool"]).await);
    let workspace =
        json!({ "setupCommand": "echo ready >\"$TMPDIR/set-up\"", "checkCommand": "grep -q second list.txt" });
    let project = acme.project_on(&repository, workspace).await;
    let ann = acme.puppet_with("Ann", json!({ "runnerPool": "pool" })).await;
    let issue = acme.assign_in(&project, &ann).await;
    let run = ann.next_run().await;
    assert!(run.tree().starts_with(&first.folder));
    run.work("echo second >>list.txt; git commit -qam Second; echo draft >draft.txt").await;

    first.kill().await;
    acme.patch(&first, json!({ "labels": [] })).await;
    first.start().await;
    run.ended().await;
    repository.sh("echo meanwhile >other.txt; git add .; git commit -qm Meanwhile");
    let mut second = acme.runner_with("B", &["pool"], &acme.origin(), &["--workspace-retention-hours", "0"]).await;
    let run = ann.next_run().await;
    assert!(run.tree().starts_with(&second.folder));
    assert_eq!(run.work("cat list.txt draft.txt").await, "first\nsecond\ndraft");
    run.hand_in("echo final >draft.txt").await;
    acme.until_merges(&issue, &["landed"]).await;
    assert_eq!(
        ["list.txt", "draft.txt", "other.txt"].map(|name| repository.file(name)),
        ["first\nsecond", "final", "meanwhile"]
    );
    acme.until(&issue, json!({ "status": "done" })).await;

    second.terminate().await;
    second.start().await;
    eventually("the tree to be removed", async || if run.tree().exists() { Err(second.output()) } else { Ok(()) })
        .await;
}

#[test]
fn a_real_cli_on_a_runner_with_its_owners_defaults_works_through_the_gateway() {
    let path = concat!(module_path!(), "::a_real_cli_on_a_runner_with_its_owners_defaults_works_through_the_gateway");
    run_confined(path, Engine::Sqlite, async |acme: Company, model: MockModel| {
        let close = r#"holdco issue update "$PAPERCLIP_TASK_ID" --status done"#;
        model.script(json!({ "script": "tool,text", "tool_name": "", "command": close })).await;
        let mut agent = model.agent(AgentCli::Claude, "Ann");
        // The runner's own checks of the CLI have none of the agent's variables.
        let quiet = "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_TELEMETRY=1";
        let wrapper = format!("{quiet} exec '{}' \"$@\"", text(&agent["adapterConfig"]["command"].take()));
        let bin = install(&acme, "claude", &wrapper);
        let names: Vec<_> = agent["adapterConfig"]["env"].as_object().unwrap().keys().cloned().collect();
        let switches: Vec<_> = names.into_iter().filter(|name| !name.starts_with("ANTHROPIC_")).collect();

        let mut runner = acme.unstarted_runner("Box", &[], &acme.origin()).await;
        let path = format!("{bin}:{}", std::env::var("PATH").unwrap());
        runner.variables.push(("PATH".into(), path));
        runner.arguments = ["--adapters", "claude_local", "--allow-env", &switches.join(",")].map(String::from).into();
        runner.start().await;
        let agent = acme.create("agents", merged(agent, json!({ "runnerId": runner.id }))).await;
        let issue = acme.assign(&agent).await;
        let run = acme.until_ended(acme.latest_run(&agent).await).await;
        assert_has(&run, json!({ "status": "succeeded", "runnerId": runner.id, "usageJson": model.tokens().await }));
        assert_has(&acme.get(&issue).await, json!({ "status": "done" }));
    });
}

#[apply(on_postgres)]
async fn each_request_of_a_runner_may_reach_another_server_and_one_may_die(acme: Company) {
    let all = acme.world.installation().await;
    let (first, mut second) = tokio::join!(all.node("first").started(), all.node("second").started());
    all.enter_at(first.port);
    let network = Network::to(&[&first.nobody, &second.nobody]).await;
    let (runner, repository) = (acme.runner_with("Box", &[], &network.url, &[]).await, acme.repository());
    let (project, ann) = (acme.project_on(&repository, json!({})).await, puppet_on(&acme, &runner).await);
    let issue = acme.assign_in(&project, &ann).await;
    let run = ann.next_run().await;
    for count in 1..=4 {
        run.shell("echo tick");
        acme.until(format!("{run}/events"), json!(vec![json!({ "payload": { "chunk": "tick\n" } }); count])).await;
    }
    run.hand_in("echo second >>list.txt").await;
    acme.until_merges(&issue, &["landed"]).await;
    assert_eq!(repository.file("list.txt"), "first\nsecond");

    acme.wake(&ann).await;
    let run = ann.next_run().await;
    second.process().kill().await;
    acme.act(&run, "cancel").await;
    assert_has(&run.ended().await, json!({ "status": "cancelled" }));
    assert!(!is_alive(&run.env["PID"]));
}
