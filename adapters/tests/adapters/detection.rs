//! Whether a runtime can be used here, and why not.

use std::{env, fs};

use holdco_adapters::Problem::*;
use serde_json::json;

use crate::rig::{Rig, status};

tests![each_problem_is_named, a_secret_counts_as_a_key, a_cli_on_the_login_shells_path_is_found_and_runs];

const IN_LOGIN_TEST: &str = "HOLDCO_TEST_LOGIN_SHELL";
const SIGNED_IN_BY_KEY: &str =
    r#"[ $1 = auth ] || exec echo 2.1.358; [ "$ANTHROPIC_API_KEY" ] && is=true; echo "{\"loggedIn\": ${is:-false}}""#;

async fn each_problem_is_named() {
    for (script, problem, version) in [
        ("echo '2.1.358 (Claude Code)'", None, Some("2.1.358")),
        ("echo 'Some CLI v10.0.2.'", None, Some("10.0.2")),
        ("echo 2.0.77", Some(TooOld), Some("2.0.77")),
        ("echo 'needs Node 22' >&2; exit 1", Some(Broken), None),
        (SIGNED_IN_BY_KEY, Some(SignedOut), Some("2.1.358")),
    ] {
        let rig = Rig::fake("claude_local", "", script);
        let found = status("claude_local", rig.run.config.clone()).await;
        assert_eq!((found.problem, found.usable, found.version.as_deref()), (problem, problem.is_none(), version));
        assert_eq!(found.detail.contains("needs Node 22"), problem == Some(Broken));
    }
    assert_eq!(status("claude_local", json!({"command": "/no/such/cli"})).await.problem, Some(Missing));
    let without_model = Rig::fake("opencode_local", "", "echo 1.19.5");
    assert_eq!(status("opencode_local", without_model.run.config.clone()).await.problem, Some(Misconfigured));
    assert_eq!(status("acp", json!({})).await.problem, Some(Misconfigured));
}

async fn a_secret_counts_as_a_key() {
    let secret = json!({"type": "secret_ref", "secretId": "1"});
    for (env, problem) in [
        (json!({"ANTHROPIC_API_KEY": secret}), None),
        (json!({"CLAUDE_CONFIG_DIR": "${secret:folder}"}), None),
        (json!({"GH_TOKEN": secret, "COLOUR": "green"}), Some(SignedOut)),
    ] {
        let rig = Rig::fake("claude_local", "", SIGNED_IN_BY_KEY).with("env", env);
        assert_eq!(status("claude_local", rig.run.config.clone()).await.problem, problem);
    }
}

/// The shell and its profile are the server's own, so the test starts itself again with others.
async fn a_cli_on_the_login_shells_path_is_found_and_runs() {
    if env::var_os(IN_LOGIN_TEST).is_some() {
        let rig = Rig::new("process", json!({"command": "cli", "writableFolders": [env::home_dir()]}));
        assert!(status("process", rig.run.config.clone()).await.usable);
        return assert_eq!(rig.finish().await.failure(), None);
    }
    let rig = Rig::fake("process", "", "");
    fs::write(rig.home().join(".profile"), "echo Welcome; PATH=$HOME:$PATH").unwrap();
    let mut again = tokio::process::Command::new(env::current_exe().unwrap());
    again.arg("a_cli_on_the_login_shells_path").env_clear().env("HOME", rig.home());
    let output = again.envs([(IN_LOGIN_TEST, "1"), ("SHELL", "/bin/sh"), ("PATH", "/bin")]).output().await.unwrap();
    assert!(output.status.success() && rig.calls().len() == 1, "{output:?}");
}
