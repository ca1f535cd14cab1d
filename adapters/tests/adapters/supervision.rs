//! No process outlives its run or its server.

use std::{fs, path::Path, process::Stdio, time::Duration};

use holdco_adapters::{FailureKind, Message, Stream};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::rig::{Rig, block_on, supervisor_in};

tests![
    a_stop_ends_the_whole_tree,
    a_timeout_ends_the_run,
    silence_ends_the_run_and_output_puts_that_off,
    leftovers_of_a_normal_exit_are_ended,
    a_stopped_agent_may_clean_up,
    the_tree_is_ended_when_its_supervisor_is_killed,
    the_tree_dies_with_the_server,
    a_new_server_ends_trees_that_lost_server_and_supervisor,
    a_pipe_held_outside_the_run_does_not_hold_the_run,
];

/// Leaves five children, each harder to end, and notes their ids and its own. Prints its supervisor's id when ready.
const TREE: &str = r#"
    echo $$ > pids
    linger='echo $$ >> pids; exec sleep 600'
    sh -c "$linger" &
    sh -c "trap '' TERM; $linger" &
    setsid sh -c "trap '' TERM; $linger" &
    (setsid sh -c "$linger" &)
    env -i PATH="$PATH" sh -c "$linger" &
    until [ $(wc -l < pids) -eq 6 ]; do sleep 0.01; done
    echo $PPID
"#;

fn waiting_tree() -> Rig {
    Rig::shell(&format!("{TREE} wait"))
}

fn survivors(home: &Path) -> usize {
    let pids = fs::read_to_string(home.join("pids")).unwrap();
    assert_eq!(pids.lines().count(), 6);
    pids.lines().filter(|pid| is_alive(pid)).count()
}

fn is_alive(pid: &str) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

fn printed(message: &Message) -> Option<&str> {
    match message {
        Message::Log { stream: Stream::Stdout, chunk } => Some(chunk.trim()),
        _ => None,
    }
}

fn kill(pid: &str) {
    kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
}

async fn a_stop_ends_the_whole_tree() {
    let rig = waiting_tree();
    let record = rig.stop_when(|message| printed(message).is_some()).await;
    assert_eq!((record.failure(), record.outcome.signal.as_deref()), (Some(FailureKind::Stopped), Some("SIGTERM")));
    assert_eq!(survivors(rig.home()), 0);
}

async fn a_timeout_ends_the_run() {
    let record = Rig::shell("sleep 600").with("timeoutSec", 1).finish().await;
    assert_eq!(record.failure(), Some(FailureKind::Timeout));
}

async fn silence_ends_the_run_and_output_puts_that_off() {
    let script = "for beat in $(seq 30); do echo $beat >&2; sleep 0.1; done; echo last; exec sleep 600";
    let record = Rig::shell(script).with("inactivitySec", 2).finish().await;
    assert_eq!((record.failure(), record.log(Stream::Stdout).as_str()), (Some(FailureKind::Inactive), "last\n"));
}

async fn leftovers_of_a_normal_exit_are_ended() {
    let rig = Rig::shell(TREE);
    assert_eq!(rig.finish().await.failure(), None);
    assert_eq!(survivors(rig.home()), 0);
}

async fn a_stopped_agent_may_clean_up() {
    let rig = Rig::shell("trap 'echo saved; exit 0' TERM; echo ready; while :; do sleep 0.01; done");
    let record = rig.with("graceSec", 600).stop_when(|_| true).await;
    assert_eq!(record.failure(), Some(FailureKind::Stopped));
    assert_eq!(record.log(Stream::Stdout), "ready\nsaved\n");
}

async fn the_tree_is_ended_when_its_supervisor_is_killed() {
    let rig = waiting_tree();
    let record = rig.finish_watching(|message| printed(message).into_iter().for_each(kill)).await;
    record.assert_failed(FailureKind::Failed, "supervisor");
    assert_eq!(survivors(rig.home()), 0);
}

async fn the_tree_dies_with_the_server() {
    let home = TempDir::new().unwrap();
    let (mut server, _) = start_server(home.path()).await;
    server.kill().await.unwrap();
    while survivors(home.path()) > 0 {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

async fn a_new_server_ends_trees_that_lost_server_and_supervisor() {
    let home = TempDir::new().unwrap();
    let (mut server, supervisor) = start_server(home.path()).await;
    let lock = fs::File::open(supervisor_in(home.path()).lock_file).unwrap();
    assert!(lock.try_lock().is_err(), "a live supervisor holds the lock");

    // Suspended first, so that neither can act on the other's death.
    kill_process(Pid::from_raw(server.id().unwrap().cast_signed()).unwrap(), Signal::STOP).unwrap();
    kill(&supervisor);
    server.kill().await.unwrap();
    let elsewhere = TempDir::new().unwrap();
    supervisor_in(elsewhere.path()).wait_for_orphans().await.unwrap();
    assert_eq!(survivors(home.path()), 6, "another server's runs are left alone");

    supervisor_in(home.path()).wait_for_orphans().await.unwrap();
    assert_eq!(survivors(home.path()), 0);
}

async fn a_pipe_held_outside_the_run_does_not_hold_the_run() {
    let rig = Rig::shell("echo $$; sleep 600");
    let mut held = None;
    let hold_and_stop = |message: &Message| {
        if let Some(pid) = printed(message) {
            held = Some(fs::File::options().write(true).open(format!("/proc/{pid}/fd/1")).unwrap());
            rig.run.stop.cancel();
        }
    };
    assert_eq!(rig.finish_watching(hold_and_stop).await.failure(), Some(FailureKind::Stopped));
    assert!(held.is_some());
}

const SERVER_ARGUMENT: &str = "--act-as-server";

/// Returns a process that runs a waiting tree in `home`, and the id of the tree's supervisor.
async fn start_server(home: &Path) -> (Child, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg(SERVER_ARGUMENT).current_dir(home).env("TMPDIR", home).stdout(Stdio::piped()).kill_on_drop(true);
    let mut server = command.spawn().unwrap();
    let supervisor = BufReader::new(server.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    (server, supervisor)
}

pub fn act_as_server_if_asked() {
    if std::env::args().any(|argument| argument == SERVER_ARGUMENT) {
        let mut rig = waiting_tree().with("graceSec", 600);
        rig.run.home_dir = std::env::temp_dir();
        rig.run.supervisor = supervisor_in(&rig.run.home_dir);
        block_on(async {
            rig.stream(|message| printed(&message).into_iter().for_each(|pid| println!("{pid}"))).await;
        });
        std::process::exit(1);
    }
}
