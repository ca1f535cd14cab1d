//! A real git repository, as an operator has one, and a project that works on it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

use super::{Company, LiveRun, Record, eventually, merged, text};

/// What a scripted agent runs to hand its work in.
pub const MARK_DONE: &str = r#"curl -fsS -o /dev/null -X PATCH "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID" \
    -H "Authorization: Bearer $PAPERCLIP_API_KEY" -H 'Content-Type: application/json' -d '{"status": "done"}'"#;

pub struct Repository {
    pub path: PathBuf,
}

impl Company {
    /// A checkout of `main`, with one commit that has `list.txt` and `own.txt`. Agents cannot write to it.
    pub fn repository(&self) -> Repository {
        let path = tempfile::Builder::new().prefix("a repo ").tempdir_in(&self.world.folder).unwrap().keep();
        let repository = Repository { path };
        repository.sh("git init -qb main; echo first >list.txt; echo first >own.txt; git add .; git commit -qm First");
        repository
    }

    /// Returns the project.
    pub async fn project_on(&self, repository: &Repository, more: Value) -> Record {
        self.project_with(merged(json!({ "cwd": repository.path }), more)).await
    }

    pub async fn project_with(&self, workspace: Value) -> Record {
        self.create("projects", json!({ "name": "Shop", "workspace": workspace })).await
    }

    pub async fn assign_in(&self, project: &Record, agent: &Record) -> Record {
        self.issue(json!({ "projectId": project.id, "assigneeAgentId": agent.id })).await
    }

    /// Waits until the issue's merges, oldest first, have these statuses. Returns the last, with its output.
    pub async fn until_merges(&self, issue: &Record, statuses: &[&str]) -> Record {
        let expected = statuses.iter().rev().map(|status| json!({ "status": status })).collect();
        let merges = self.until(format!("{self}/merges?issueId={}", issue.id), expected).await;
        Record::new("merges", self.get(format!("/merges/{}", text(&merges[0]["id"]))).await)
    }
}

impl Repository {
    /// A bare clone beside it.
    pub fn bare(&self) -> Self {
        let path = self.path.with_added_extension("git");
        self.sh(&format!("git clone -q --bare . '{}'", path.display()));
        Self { path }
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        run_in(&self.path, script)
    }

    /// A file on `main`.
    #[track_caller]
    pub fn file(&self, name: &str) -> String {
        self.sh(&format!("git show main:{name}"))
    }

    pub fn tip(&self) -> String {
        self.sh("git rev-parse main")
    }
}

/// Runs a script that must succeed, with none of the git settings of whoever runs the tests. Returns what it printed.
#[track_caller]
pub fn run_in(folder: &Path, script: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(folder).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command.envs(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"].map(|name| (name, "Operator")));
    command.envs(["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"].map(|name| (name, "operator@example.com")));
    let output = command.output().unwrap();
    assert!(output.status.success(), "`{script}` failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
}

impl LiveRun {
    pub fn tree(&self) -> PathBuf {
        self.env["PAPERCLIP_WORKSPACE_CWD"].as_str().into()
    }

    /// Has the run itself execute a script in its issue's folder. It must succeed. Returns what it printed.
    pub async fn work(&self, script: &str) -> String {
        let file = self.folder.join(uuid::Uuid::new_v4().to_string());
        fs::write(&file, script).unwrap();
        let name = file.display();
        self.shell(&format!(
            r#"(cd "$PAPERCLIP_WORKSPACE_CWD" && sh -e '{name}') >'{name}.out' 2>&1; echo $? >'{name}.code'"#
        ));
        let read = |extension| fs::read_to_string(file.with_extension(extension)).unwrap_or_default();
        let code = eventually(script, async || Some(read("code")).filter(|code| !code.is_empty()).ok_or("")).await;
        assert_eq!(code, "0\n", "`{script}` printed {}", read("out"));
        read("out").trim_end().to_owned()
    }

    /// Does `script`, commits, and hands the work in.
    pub async fn hand_in(&self, script: &str) {
        self.work(&format!("{script}\ngit add -A; git commit -qm Work")).await;
        self.finish().await;
    }
}
