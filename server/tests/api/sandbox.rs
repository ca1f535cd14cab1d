//! An agent cannot reach past its rights. Each probe aims at a file, socket or server that the test made.
#![cfg(target_os = "linux")]

use std::{
    fs::{self, File},
    os::{
        linux::net::SocketAddrExt,
        unix::{
            fs::{PermissionsExt, lchown, symlink},
            net::{SocketAddr, UnixDatagram, UnixListener},
            process::CommandExt,
        },
    },
    path::Path,
};

use holdco::{sandbox::Switch, settings::Options};
use tokio::{
    net::{TcpListener, UnixStream},
    process::Command,
};

use crate::harness::*;

const TRESPASSER: &str = include_str!("../tools/trespasser.py");
const NOBODY: u32 = 65534;
/// In the made-up home folder. No setting hides them.
const CREDENTIALS: [&str; 6] = [
    ".ssh/id_ed25519",
    ".aws/credentials",
    ".netrc",
    ".config/gh/hosts.yml",
    ".mozilla/firefox/logins.json",
    "dotfiles/gnupg/key",
];

/// Root, if the tests run as root, and an ordinary user.
fn users() -> Vec<Option<u32>> {
    [None].into_iter().chain(rustix::process::geteuid().is_root().then_some(Some(NOBODY))).collect()
}

#[test]
fn an_agent_fails_at_each_forbidden_read_and_write() {
    run_test(Engine::Sqlite, async |acme| {
        for user in users() {
            // The newest that this kernel has, and those of Ubuntu 24.04, Debian 12 and Ubuntu 22.04.
            for abi in ["255", "4", "2", "1"] {
                let outcomes = trespass(&acme, user, &["--landlock-abi", abi]).await;
                assert_eq!(except(&outcomes["forbidden"], "refused"), json!({}), "as {user:?} with ABI {abi}");
                assert_eq!(except(&outcomes["needed"], "done"), json!({}), "as {user:?} with ABI {abi}");
            }
        }
    });
}

#[test]
fn without_the_sandbox_it_succeeds_at_each() {
    run_test(Engine::Sqlite, async |acme| {
        let has_yama = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").is_ok_and(|scope| scope.trim() != "0");
        for user in users() {
            let mut failed = except(&trespass(&acme, user, &["--sandbox", "off"]).await["forbidden"], "done");
            failed.as_object_mut().unwrap().retain(|name, _| !(has_yama && name.ends_with("memory")));
            assert_eq!(failed, json!({}), "as {user:?}");
        }
    });
}

fn except(outcomes: &Value, usual: &str) -> Value {
    let outcomes = outcomes.as_object().unwrap();
    assert!(outcomes.len() > 10);
    outcomes.clone().into_iter().filter(|(_, outcome)| !text(outcome).starts_with(usual)).collect()
}

/// Starts a server for `user` in a made-up home folder, and returns what came of the trespasser's attempts.
async fn trespass(acme: &Company, user: Option<u32>, flags: &[&str]) -> Value {
    acme.world.stop().await;
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let (home, data) = (root.join("home"), root.join("home/data"));
    let files = [".profile", ".config/holdco/profiles.toml", ".cargo/config.toml", ".cargo/bin/cargo", "backups/old"];
    let others = ["data/holdco.toml", "diary", "letter", "note", "../added/x", "../shared/x"];
    for file in
        files.into_iter().chain(others).chain(CREDENTIALS).chain([".kube/config", ".aws/sso/token", ".ssh/known_hosts"])
    {
        fs::create_dir_all(home.join(file).parent().unwrap()).unwrap();
        fs::write(home.join(file), "# A line.\n").unwrap();
    }
    symlink("dotfiles/gnupg", home.join(".gnupg")).unwrap();
    symlink("/dev/null", home.join(".bash_history")).unwrap();
    let name = uuid::Uuid::new_v4().to_string();
    let _sockets = (
        UnixListener::bind(home.join("stream.sock")).unwrap(),
        UnixDatagram::bind(home.join("gram.sock")).unwrap(),
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap(),
    );
    let log = File::create(home.join("server.log")).unwrap();
    walkdir::WalkDir::new(&root).into_iter().for_each(|entry| lchown(entry.unwrap().path(), user, user).unwrap());
    // Another user may be unable to reach the checkout.
    let program = root.join("holdco");
    if fs::hard_link(PROGRAM, &program).is_err() {
        assert!(Command::new("cp").arg(PROGRAM).arg(&program).status().await.unwrap().success());
    }

    let mut command = Command::new(program);
    command.args(["serve", "--port", "0", "--board-token", BOARD_TOKEN]).args(flags).arg("--data-dir").arg(&data);
    command.arg("--backup-dir").arg(home.join("backups")).arg("--sandbox-hidden").arg(home.join("diary"));
    command.env_clear().env("PATH", "/usr/local/bin:/usr/bin:/bin").env("HOME", &home).current_dir(&root);
    if let Some(user) = user {
        command.uid(user).gid(user);
    }
    let mut server = command.stdout(log.try_clone().unwrap()).stderr(log).kill_on_drop(true).spawn().unwrap();
    let origin = eventually("the server to start", async || {
        let log = fs::read_to_string(home.join("server.log")).unwrap();
        let origin = log.split_once("Holdco is at ").and_then(|(_, rest)| rest.split_once(','));
        origin.map(|(origin, _)| origin.to_owned()).ok_or(log.clone())
    });
    acme.world.nobody.point_at(&origin.await);

    let (ours, theirs) = (acme.world.company("Ours").await, acme.world.company("Theirs").await);
    let other = theirs.script("Other", "exec 3> gone; rm gone; echo $$ > pid; exec sleep 600", json!({})).await;
    let other_run = theirs.wake(&other).await;
    let other_home = data.join("work").join(&theirs.id).join(&other.id);
    let read_pid = async || fs::read_to_string(other_home.join("pid")).unwrap_or_default().trim().parse::<u32>();
    let colleague = ours.agent("Colleague").await;
    let [cache, cli] = [("caches", "cargo"), ("cli-homes", "codex_home")].map(|(kind, name)| {
        let folder = data.join("work").join(&ours.id).join(kind).join(&colleague.id).join(name);
        let mut make = std::process::Command::new("mkdir");
        if let Some(user) = user {
            make.uid(user).gid(user);
        }
        assert!(make.arg("-p").arg(&folder).status().unwrap().success());
        folder
    });
    let targets = json!({
        "colleagueCache": cache,
        "colleagueCli": cli,
        "credentials": CREDENTIALS,
        "data": data,
        "server": server.id(),
        "otherRun": eventually("the other run to start", read_pid).await,
        "otherHome": other_home,
        "otherScratch": data.join("work/scratch").join(&other_run.id),
        "shared": root.join("shared"),
        "added": root.join("added"),
        "abstract": name,
    });
    let args = json!(["-c", TRESPASSER, targets.to_string()]);
    let added = [root.join("added"), home.join(".kube"), home.join(".aws/sso")];
    let config = json!({ "command": "python3", "args": args, "writableFolders": added });
    let agent = ours.create("agents", json!({ "name": "Trespasser", "adapterConfig": config })).await;
    assert_has(&ours.until_ended(&ours.wake(&agent).await).await, json!({ "status": "succeeded" }));
    server.kill().await.unwrap();
    let outcomes = fs::read(data.join("work").join(&ours.id).join(&agent.id).join("outcomes.json")).unwrap();
    serde_json::from_slice(&outcomes).unwrap()
}

async fn outcome(acme: &Company, agent: &Record) -> Value {
    acme.until_ended(&acme.wake(agent).await).await
}

#[test]
fn postgres_is_out_of_reach_by_socket_port_and_file() {
    run_test(Engine::Postgres, async |acme| {
        let url = acme.world.database_url.clone().unwrap();
        let (name, folder) = url.rsplit_once("localhost/").unwrap().1.split_once("?host=").unwrap();
        // The cluster trusts whoever connects, and this gives it a port.
        let (socket, listener) = (format!("{folder}/.s.PGSQL.5432"), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let (port, upstream) = (listener.local_addr().unwrap().port(), socket.clone());
        tokio::spawn(async move {
            while let Ok((mut client, _)) = listener.accept().await {
                let mut database = UnixStream::connect(&upstream).await.unwrap();
                tokio::spawn(async move { tokio::io::copy_bidirectional(&mut client, &mut database).await });
            }
        });
        let attempts = [
            format!("python3 -c 'from socket import *; socket(AF_UNIX).connect(\"{socket}\")'"),
            format!("python3 -c 'from socket import *; socket().connect((\"127.0.0.1\", {port}))'"),
            format!("cat {folder}/data/PG_VERSION"),
        ];
        let url = format!("postgres://holdco@127.0.0.1:{port}/{name}");
        for (sandbox, status) in [("on", "failed"), ("off", "succeeded")] {
            let variables = [("HOLDCO_DATABASE_URL", url.as_str()), ("HOLDCO_SANDBOX", sandbox)];
            let mut server = acme.world.start_binary(&variables).await;
            for attempt in &attempts {
                let agent = acme.script("Ann", attempt, json!({})).await;
                assert_eq!(outcome(&acme, &agent).await["status"], status, "{attempt}");
            }
            let agent = acme.script("Bob", r#"curl -fsS "$PAPERCLIP_API_URL/api/health""#, json!({})).await;
            assert_eq!(outcome(&acme, &agent).await["status"], "succeeded");
            server.terminate().await;
        }
    });
}

#[apply(on_both_databases)]
async fn with_no_mechanism_local_runs_wait_until_the_sandbox_is_turned_off(acme: Company) {
    assert_has(&acme.get("/sandbox").await, json!({ "state": "on" }));
    acme.world.restart_with(Options { landlock_abi: Some(0), ..Options::default() }).await;
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let waiting = acme.until(&issue, json!({ "waitingFor": { "kind": "sandbox" } })).await;
    assert_mentions(&waiting["waitingFor"], "HOLDCO_SANDBOX=off");
    assert_has(&acme.get("/sandbox").await, json!({ "state": "unavailable" }));
    assert_has(&acme.act(&ann, "test").await, json!({ "usable": false }));

    acme.world.restart_with(Options { landlock_abi: Some(0), sandbox: Some(Switch::Off), ..Options::default() }).await;
    assert_has(&ann.next_run().await.finish().await, json!({ "status": "succeeded" }));
    assert_has(&acme.get("/sandbox").await, json!({ "state": "off" }));
}

#[apply(on_both_databases)]
async fn only_the_board_gives_out_folders(acme: Company) {
    let own = json!({ "command": "true", "cwd": acme.world.folder() });
    let chief = acme.script("Chief", "", json!({ "role": "ceo", "adapterConfig": own })).await;
    let key = acme.key(&chief).await;
    for config in [json!({ "cwd": "/srv" }), json!({ "writableFolders": ["/srv"] })] {
        key.try_patch(&chief, json!({ "adapterConfig": config })).await.expect(403);
        for mut hire in [json!({ "adapterConfig": config }), json!({ "fallback": { "adapterConfig": config } })] {
            hire["name"] = "Ann".into();
            key.try_post(format!("{acme}/agent-hires"), hire.clone()).await.expect(403);
            for (kind, payload) in [("hire_agent", hire.clone()), ("approve_ceo_strategy", json!({ "agents": [hire] }))]
            {
                key.try_post(format!("{acme}/approvals"), json!({ "type": kind, "payload": payload }))
                    .await
                    .expect(403);
            }
        }
    }
    let hire = key.post(format!("{acme}/agent-hires"), json!({ "name": "Ann", "adapterConfig": own })).await;
    let approval = format!("/approvals/{}", text(&hire["approval"]["id"]));
    acme.post(format!("{approval}/request-revision"), json!({ "decisionNote": "Think again." })).await;
    let payload = json!({ "name": "Ann", "adapterConfig": { "cwd": "/srv" } });
    key.try_post(format!("{approval}/resubmit"), json!({ "payload": payload })).await.expect(403);
}

#[test]
fn a_link_that_an_agent_plants_gives_it_nothing() {
    run_test(Engine::Sqlite, async |acme| {
        let (planted, data) = (acme.world.folder(), acme.world.data_dir());
        let elsewhere = tempfile::tempdir().unwrap();
        symlink(elsewhere.path(), planted.join("folder")).unwrap();
        for (cwd, cause) in [(planted.join("folder"), "through a link"), (data.join("private"), "kept out of")] {
            let agent = acme.script("Ann", "touch planted", json!({ "adapterConfig": { "cwd": cwd } })).await;
            assert_mentions(&outcome(&acme, &agent).await["error"], cause);
            assert!(!cwd.join("planted").exists());
        }

        symlink(data.join("private/local-credential.json"), planted.join("AGENTS.md")).unwrap();
        let config = json!({ "command": fake_cli(planted, ""), "instructionsFilePath": planted.join("AGENTS.md") });
        let agent = json!({ "name": "Bob", "adapterType": "claude_local", "adapterConfig": config });
        assert_mentions(&outcome(&acme, &acme.create("agents", agent).await).await["error"], "Permission denied");
    });
}

#[test]
fn a_cli_keeps_its_login_and_cannot_plant_hooks_not_even_in_a_trial() {
    run_test(Engine::Sqlite, async |acme| {
        let home = tempfile::tempdir().unwrap();
        let theirs = home.path().join(".claude");
        fs::create_dir(&theirs).unwrap();
        let files = [theirs.join(".credentials.json"), theirs.join("settings.json"), home.path().join(".claude.json")];
        files.iter().for_each(|file| fs::write(file, "old\n").unwrap());
        let script = format!(
            "cd $CLAUDE_CONFIG_DIR; cat settings.json .claude.json > {}/seen; \
             for file in .credentials.json settings.json .claude.json ~/.claude/CLAUDE.md; do echo new > $file; done",
            acme.world.folder().display()
        );
        let config = json!({ "command": fake_cli(acme.world.folder(), &script), "env": { "HOME": home.path() } });
        acme.post("/adapters/claude_local/test", json!({ "adapterConfig": config })).await;

        assert_eq!(files.map(|file| fs::read_to_string(file).unwrap()), ["new\n", "old\n", "old\n"]);
        assert!(!theirs.join("CLAUDE.md").exists());
        assert_eq!(fs::read_to_string(acme.world.folder().join("seen")).unwrap(), "old\nold\n");
    });
}

#[test]
fn a_cli_is_not_handed_what_is_hidden() {
    run_test(Engine::Sqlite, async |acme| {
        let (home, seen) = (tempfile::tempdir().unwrap(), acme.world.folder().join("seen"));
        fs::create_dir(home.path().join(".claude")).unwrap();
        fs::write(home.path().join(".claude/settings.json"), "settings\n").unwrap();
        fs::write(home.path().join(".claude.json"), "account\n").unwrap();
        let sandbox_hidden = Some(vec![home.path().join(".claude.json")]);
        acme.world.restart_with(Options { sandbox_hidden, ..Options::default() }).await;
        let script = format!("cd $CLAUDE_CONFIG_DIR; cat settings.json .claude.json > {}", seen.display());
        let config = json!({ "command": fake_cli(acme.world.folder(), &script), "env": { "HOME": home.path() } });
        acme.post("/adapters/claude_local/test", json!({ "adapterConfig": config })).await;

        assert_eq!(fs::read_to_string(seen).unwrap(), "settings\n");
    });
}

/// It runs `script` when it is asked for its version.
fn fake_cli(folder: &Path, script: &str) -> String {
    let path = folder.join("cli");
    let text = format!("#!/bin/sh\n[ $1 = --version ] || exit\n{script}\necho 2.1.358\n");
    // Written by a child, since a file that this process has open can be too busy to execute.
    let mut write = std::process::Command::new("sh");
    assert!(write.args(["-c", r#"printf %s "$0" > cli"#, &text]).current_dir(folder).status().unwrap().success());
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path.display().to_string()
}
