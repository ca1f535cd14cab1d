use holdco_adapters::{FailureKind, Message, Stream};
use serde_json::json;

use crate::rig::{Rig, status};

tests![
    the_command_gets_its_prompt_and_folder,
    the_servers_environment_is_allow_listed,
    the_supervisor_sees_nothing_of_the_agents_environment,
    a_failure_has_its_code_and_masked_stderr,
    death_by_signal_is_named,
    an_unread_prompt_is_no_fault,
    what_cannot_start_is_misconfigured,
    a_stopped_run_never_starts,
    a_flood_passes_whole_in_bounded_chunks,
    status_looks_for_the_command,
];

async fn the_command_gets_its_prompt_and_folder() {
    let rig = Rig::shell("cat; cat note");
    std::fs::write(rig.home().join("note"), " At home.").unwrap();
    let record = rig.finish().await;
    assert_eq!((record.failure(), record.outcome.exit_code), (None, Some(0)));
    assert_eq!(record.log(Stream::Stdout), "Do the work. At home.");
}

async fn the_servers_environment_is_allow_listed() {
    assert!(std::env::var_os("CARGO_PKG_NAME").is_some(), "run this through cargo");
    let env = Rig::new("process", json!({"command": "env"})).finish().await.log(Stream::Stdout);
    let has = |start: &str| env.lines().any(|line| line.starts_with(start));
    assert!(has("PATH=") && has("SECRET=***") && !has("CARGO_PKG_NAME="));
}

async fn the_supervisor_sees_nothing_of_the_agents_environment() {
    let record = Rig::shell("cat /proc/$PPID/environ /proc/$PPID/cmdline").finish().await;
    let program = std::env::current_exe().unwrap();
    assert_eq!(record.log(Stream::Stdout), format!("{}\u{FFFD}--supervise-run\u{FFFD}", program.display()));
}

async fn a_failure_has_its_code_and_masked_stderr() {
    let record = Rig::shell(r#"echo "rejected $SECRET" >&2; exit 3"#).finish().await;
    record.assert_failed(FailureKind::Failed, "rejected ***");
    assert_eq!(record.outcome.exit_code, Some(3));
    assert_eq!(record.log(Stream::Stderr), "rejected ***\n");
}

async fn death_by_signal_is_named() {
    let record = Rig::shell("kill -USR1 0").finish().await;
    assert_eq!((record.failure(), record.outcome.signal.as_deref()), (Some(FailureKind::Failed), Some("SIGUSR1")));
}

async fn an_unread_prompt_is_no_fault() {
    let mut rig = Rig::shell("true");
    rig.run.prompt = "x".repeat(4 << 20);
    assert_eq!(rig.finish().await.failure(), None);
}

async fn what_cannot_start_is_misconfigured() {
    for (config, words) in [
        (json!({}), "command"),
        (json!({"command": "no-such-program"}), "no-such-program"),
        (json!({"command": "true", "cwd": "no-such-folder"}), "no-such-folder"),
    ] {
        Rig::new("process", config).finish().await.assert_failed(FailureKind::Misconfigured, words);
    }
}

async fn a_stopped_run_never_starts() {
    let rig = Rig::shell("touch started");
    rig.run.stop.cancel();
    assert_eq!(rig.finish().await.failure(), Some(FailureKind::Stopped));
    assert!(!rig.home().join("started").exists());
}

async fn a_flood_passes_whole_in_bounded_chunks() {
    let mut total = 0;
    let count = |message| {
        let Message::Log { chunk, .. } = message else { panic!("{message:?}") };
        assert!(chunk.len() <= 64 * 1024);
        total += chunk.len();
    };
    let outcome = Rig::shell("yes the quick brown fox jumps over the lazy dog | head -c 200000000").stream(count).await;
    assert_eq!((outcome.failure, total), (None, 200_000_000));
}

async fn status_looks_for_the_command() {
    assert!(status("process", json!({"command": "sh"})).await.usable);
    for config in [
        json!({}),
        json!({"command": "no-such-program"}),
        json!({"command": "sh", "env": {"PATH": "/no-such-folder"}}),
        json!({"command": "sh", "cwd": "/no-such-folder"}),
    ] {
        assert!(!status("process", config.clone()).await.usable, "{config}");
    }
}
