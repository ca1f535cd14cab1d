//! PostgreSQL, SeaweedFS, nginx in front of three servers, and four runners work through many issues while each of
//! them fails. Everything is a real process.

mod evidence;
mod traffic;

use std::{fs, path::PathBuf, time::Duration};

use holdco_entities::Timestamp;
use tokio::{sync::watch, time::Instant};

use crate::harness::*;
use evidence::Evidence;
use traffic::{Acknowledged, insist};

const RUNS_PER_MACHINE: usize = 2;
const SERVERS: usize = 3;
const RUNNERS: usize = 4;
/// So many issues give every machine all the runs that it takes.
const TO_FILL: usize = 2 * RUNNERS * RUNS_PER_MACHINE;
/// A run that is lost twice waits a minute for its next try.
const LONGEST_STANDSTILL: Duration = Duration::from_secs(120);

/// Books a cent, comments and closes its issue. It notes in the ledger what the server has acknowledged. While the
/// gate is shut it goes on commenting instead, until the test lets it go or the server refuses it.
const AGENT: &str = r#"
    run=$PAPERCLIP_RUN_ID issue=issues/$PAPERCLIP_TASK_ID
    note() { echo "$1 $run" >> "$TEST/ledger"; }
    send() {
        while :; do
            status=$(curl -s -m 10 -o /dev/null -w '%{http_code}' -X "$2" "$PAPERCLIP_API_URL/api/$3" -d "$4" \
                -H "Authorization: Bearer $PAPERCLIP_API_KEY" -H "Idempotency-Key: $run-$1" -H 'Content-Type: application/json')
            case $status in
                2*) note "$1"; return ;;
                000 | 502 | 503) sleep 0.2 ;;
                *) note "got-$status"; exit 1 ;;
            esac
        done
    }
    echo "Began $run"
    send cost POST "companies/$PAPERCLIP_COMPANY_ID/cost-events" \
        "{\"agentId\": \"$PAPERCLIP_AGENT_ID\", \"provider\": \"test\", \"model\": \"test\", \"costCents\": 1}"
    [ -e "$TEST/gate" ] && : > "$TEST/held/$run"
    while [ -e "$TEST/held/$run" ]; do
        count=$((count + 1))
        send "comment-$count" POST "$issue/comments" "{\"body\": \"comment-$count $run\"}"
        sleep 1
    done
    send comment-last POST "$issue/comments" "{\"body\": \"comment-last $run\"}"
    send close PATCH "$issue" '{"status": "done"}'
    echo "Ended $run"
"#;

#[test]
fn nothing_is_lost_or_done_twice_on_postgres() {
    scenario(72, 1);
}

#[test]
#[ignore]
fn nothing_is_lost_or_done_twice_on_postgres_at_full_size() {
    scenario(1000, 4);
}

struct Site {
    acme: Company,
    postgres: OwnPostgres,
    bucket: Bucket,
    servers: Vec<Node>,
    /// Each with its way to the balancer.
    runners: Vec<(Runner, Relay)>,
    /// One runs on the servers, and one on the runners.
    agents: Vec<Record>,
    /// Each with its first slot.
    routines: Vec<(Record, Timestamp)>,
    folder: PathBuf,
    balancer: Balancer,
}

fn scenario(issues: usize, rounds: usize) {
    let postgres = OwnPostgres::start();
    run_test_on(Engine::Postgres, Some(postgres.url()), async move |acme| {
        let mut site = Site::start(acme, postgres).await;
        let (last_seq, until) = watch::channel(i64::MAX);
        let ports = site.servers.iter().map(|server| server.port).chain([site.balancer.port]).collect();
        let listener = tokio::spawn(traffic::listen(site.acme.id.clone(), ports, until));

        let (began, mut acknowledged) = (Instant::now(), Acknowledged::default());
        for round in 0..rounds {
            let (acme, agents) = (site.acme.clone(), site.agents.clone());
            let feed = async |count| traffic::feed(&acme, &agents, count).await;
            let busy = issues / rounds / 2 - TO_FILL;

            let held = site.fill_every_machine(&mut acknowledged).await;
            acknowledged.add(tokio::join!(feed(busy), site.lose_machines(round, &held)).0);
            site.until_all_is_done().await;

            let held = site.fill_every_machine(&mut acknowledged).await;
            acknowledged.add(tokio::join!(feed(busy), site.crash_and_restart(round, &held)).0);
            site.until_all_is_done().await;
        }
        assert_eq!(acknowledged.issues.len(), issues);
        let took = began.elapsed();

        for (routine, _) in &site.routines {
            site.acme.patch(routine, json!({ "status": "paused" })).await;
        }
        let evidence = Evidence::gather(&site).await;
        last_seq.send_replace(evidence.last_seq());
        evidence.no_issue_had_two_runs_with_write_rights();
        evidence.no_acknowledged_write_is_lost(&acknowledged);
        evidence.no_wake_is_lost(&acknowledged);
        evidence.costs_add_up(&site.acme).await;
        evidence.each_slot_fired_once(&site).await;
        evidence.all_output_is_in_the_bucket(&site).await;
        let (seen, connections) =
            tokio::time::timeout(PATIENCE, listener).await.expect("the listener is behind").unwrap();
        assert!(seen.iter().copied().eq(1..=evidence.last_seq()), "the listener saw {seen:?}");
        assert!(connections.iter().all(|count| *count > 1), "{connections:?}");
        println!("{issues} issues in {took:.0?}: {}; the listener connected {connections:?} times", evidence.summary());
    });
}

impl Site {
    async fn start(acme: Company, postgres: OwnPostgres) -> Self {
        let (all, folder) = (acme.world.installation().await, acme.world.folder().to_owned());
        fs::create_dir(folder.join("held")).unwrap();
        let servers = (0..SERVERS).map(|number| {
            let server = all.node(&format!("server-{number}")).with("HOLDCO_MAX_RUNS", RUNS_PER_MACHINE);
            server.with("HOLDCO_SERVER_TIMEOUT_SECS", 16).with("HOLDCO_RUNNER_LEASE_SECONDS", 18).started()
        });
        let servers = futures_util::future::join_all(servers).await;
        let balancer = Balancer::start(servers.iter().map(|server| server.port)).await;
        all.enter_at(balancer.port);

        let (mut runners, mut agents) = (Vec::new(), Vec::new());
        for number in 0..RUNNERS {
            let relay = Relay::to(Target::Port(balancer.port)).await;
            let (name, url) = (format!("Runner {number}"), format!("http://127.0.0.1:{}", relay.port));
            let limit = ["--max-runs", &RUNS_PER_MACHINE.to_string()];
            runners.push((acme.runner_with(&name, &["pool"], &url, &limit).await, relay));
        }
        let script = format!("TEST='{}'{AGENT}", folder.display());
        for (name, pool) in [("Sam", None), ("Ray", Some("pool"))] {
            let more = json!({ "runnerPool": pool, "runtimeConfig": { "heartbeat": { "maxConcurrentRuns": 50 } } });
            agents.push(acme.script(name, &script, more).await);
        }
        Self { acme, postgres, bucket: all.bucket, servers, runners, agents, routines: Vec::new(), folder, balancer }
    }

    /// Returns the runs that wait at the gate, and opens it for later ones.
    async fn fill_every_machine(&self, acknowledged: &mut Acknowledged) -> Value {
        fs::write(self.folder.join("gate"), "").unwrap();
        acknowledged.add(traffic::feed(&self.acme, &self.agents, TO_FILL).await);
        let held = eventually("every machine to be full", async || {
            let mut live = items(&self.read("heartbeat-runs?status=running").await).to_vec();
            live.retain(|run| self.hold_of(run).exists());
            if live.len() == (SERVERS + RUNNERS) * RUNS_PER_MACHINE { Ok(live) } else { Err(live.len()) }
        })
        .await;
        fs::remove_file(self.folder.join("gate")).unwrap();
        held.into()
    }

    /// A server and a runner are killed, a runner is cut off, and one is frozen while its agents go on writing. They
    /// come back only when the rest have taken over their runs.
    async fn lose_machines(&mut self, round: usize, held: &Value) {
        let server = round % SERVERS;
        let [killed, cut_off, frozen] = [0, 1, 2].map(|place| (round + place) % RUNNERS);
        let server_id = self.id_of_server(server).await;
        let is_on = |run: &Value, runner: usize| run["runnerId"] == self.runners[runner].0.id;
        let is_lost =
            |run: &&Value| run["serverId"] == server_id || [killed, cut_off, frozen].iter().any(|at| is_on(run, *at));
        let (lost, spared): (Vec<_>, Vec<_>) = items(held).iter().partition(is_lost);
        let unaware: Vec<_> = items(held).iter().filter(|run| is_on(run, frozen)).collect();
        assert_eq!(lost.len(), 4 * RUNS_PER_MACHINE);

        self.schedule().await;
        self.servers[server].process().kill().await;
        self.runners[killed].0.kill().await;
        self.runners[cut_off].1.silence();
        self.runners[frozen].0.freeze();
        spared.iter().for_each(|run| fs::remove_file(self.hold_of(run)).unwrap());

        for run in lost {
            assert_has(&self.until_ended(run).await, json!({ "status": "interrupted" }));
        }
        for run in unaware {
            let refusal = format!("got-401 {}", text(&run["id"]));
            eventually(&refusal, async || self.ledger().contains(&refusal).then_some(()).ok_or(())).await;
        }
        self.runners[frozen].0.thaw();
        self.runners[cut_off].1.restore();
        self.servers[server].start().await;
        self.runners[killed].0.start().await;
    }

    /// A server and a runner crash and start again at once, and then PostgreSQL does. Every machine has runs that write.
    async fn crash_and_restart(&mut self, round: usize, held: &Value) {
        let (server, runner) = ((round + 1) % SERVERS, (round + 3) % RUNNERS);
        self.schedule().await;
        let (server, (runner, _)) = (&mut self.servers[server], &mut self.runners[runner]);
        tokio::join!(server.process().kill(), runner.kill());
        tokio::join!(server.start(), runner.start());

        self.schedule().await;
        self.postgres.crash_and_restart().await;
        for server in &self.servers {
            insist(|| server.request(Method::GET, &self.acme)).await;
        }
        items(held).iter().for_each(|run| fs::remove_file(self.hold_of(run)).unwrap());
    }

    async fn id_of_server(&self, number: usize) -> Value {
        let servers = insist(|| self.acme.request(Method::GET, "/servers")).await;
        only(&servers, json!({ "name": format!("server-{number}") }))["id"].take()
    }

    async fn until_ended(&self, run: &Value) -> Value {
        eventually("a run to end", async || {
            let run = insist(|| self.acme.request(Method::GET, format!("/heartbeat-runs/{}", text(&run["id"])))).await;
            if run["status"] == "running" { Err(run) } else { Ok(run) }
        })
        .await
    }

    /// Adds a routine for every minute, of which three slots are due at once, so that all servers go for them.
    async fn schedule(&mut self) {
        let create = async |collection: &str, fields: Value| {
            let key = uuid::Uuid::new_v4().to_string();
            let request = || self.acme.request(Method::POST, format!("{}/{collection}", self.acme));
            Record::new(collection, insist(|| request().header("idempotency-key", &key).json(&fields)).await)
        };
        let name = format!("Clerk {}", self.routines.len());
        let idle = json!({ "heartbeat": { "wakeOnDemand": false } });
        let clerk =
            create("agents", json!({ "name": name, "adapterConfig": { "command": "true" }, "runtimeConfig": idle }));
        let routine = json!({
            "title": name,
            "assigneeAgentId": clerk.await.id,
            "concurrencyPolicy": "always_enqueue",
            "catchUpPolicy": "enqueue_missed_with_cap",
            "schedules": [{ "cronExpression": "* * * * *" }],
        });
        let routine = create("routines", routine).await;
        let first = (self.acme.world.clock.now().millis() / 60_000 - 2) * 60_000;
        let rewind = format!("UPDATE routine_triggers SET next_run_at = {first} WHERE routine_id = '{}'", routine.id);
        self.acme.world.execute_sql(&rewind).await;
        self.routines.push((routine, Timestamp::from_millis(first)));
    }

    async fn until_all_is_done(&self) {
        let (mut last, mut changed) = (0, Instant::now());
        loop {
            let unfinished = self.read("heartbeat-runs?status=queued,running&limit=20").await;
            if items(&unfinished).is_empty() && self.all_machines_are_idle().await {
                return;
            }
            let ledger = self.ledger().len();
            if ledger != last {
                (last, changed) = (ledger, Instant::now());
            }
            assert!(changed.elapsed() < LONGEST_STANDSTILL, "the work stands still: {unfinished}");
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    }

    async fn all_machines_are_idle(&self) -> bool {
        let servers = insist(|| self.acme.request(Method::GET, "/servers")).await;
        has(&servers, &vec![json!({ "status": "online", "runs": 0 }); SERVERS].into())
            && has(&self.read("runners").await, &vec![json!({ "status": "online" }); RUNNERS].into())
    }

    async fn read(&self, path: &str) -> Value {
        insist(|| self.acme.request(Method::GET, format!("{}/{path}", self.acme))).await
    }

    fn hold_of(&self, run: &Value) -> PathBuf {
        self.folder.join("held").join(text(&run["id"]))
    }

    /// A line for each of the agents' writes that was answered: what it was, and the run.
    fn ledger(&self) -> Vec<String> {
        fs::read_to_string(self.folder.join("ledger")).unwrap_or_default().lines().map(String::from).collect()
    }
}
