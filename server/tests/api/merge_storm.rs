//! Scripted agents work through layers of dependent issues on one repository, while all that can go wrong does.
//!
//! Each agent has one issue in each layer, which waits for two of the layer before. Pairs of agents start from the same
//! tip and then conflict, or make changes that pass alone and fail together.

use std::{
    collections::BTreeSet,
    fs,
    os::unix::fs::PermissionsExt,
    path::Path,
    time::{Duration, Instant},
};

use crate::harness::*;

const CHECK: &str = r#"
    if grep -r BROKEN parts || grep '^[<=>]' list.txt; then exit 1; fi
    test -z "$(cat parts/* | grep ^port | sort | uniq -d)"
    for needed in $(sed -n 's/^needs //p' parts/*); do test -e "parts/$needed"; done
"#;

/// Each issue's file in $PLAN sets its `needs`, its `trouble` and its `partner`.
const AGENT: &str = r#"
    set -e; me=${PAPERCLIP_WORKSPACE_BRANCH#holdco/}; . "$PLAN/$me"
    git rebase --abort 2>/dev/null || true
    for needed in $needs; do [ -e "parts/$needed" ] || echo "$me started without $needed" >>"$PLAN/faults"; done
    touch "$PLAN/$me.started"
    case "$PAPERCLIP_WAKE_PAYLOAD_JSON" in
    *"It conflicts"*)
        git add -A; git commit -qm "$me: work" || true
        git rebase origin/main || { grep -v '^[<=>]' list.txt >both; mv both list.txt; git add -A; GIT_EDITOR=true git rebase --continue; } ;;
    *"The check ended"*)
        grep -v -e BROKEN -e ^port "parts/$me" >mended; mv mended "parts/$me" ;;
    *)
        [ -z "$partner" ] || until [ -e "$PLAN/$partner.started" ]; do sleep 0.05; done
        { echo "by $me"; for needed in $needs; do echo "needs $needed"; done; echo "$trouble"; } >"parts/$me"
        [ "$trouble" != conflict ] || grep -qx "$me" list.txt || echo "$me" >>list.txt
        case $me in *[02468]) git add -A; git commit -qm "$me: work" || true ;; esac ;;
    esac
"#;

/// Stands in for git on the server's PATH, and hangs once before moving the target and once just after.
const SLOW_GIT: &str = r#"#!/bin/sh
    case "$*" in *--ff-only*)
        echo >>"$PLAN/moves"
        case $(($(wc -l <"$PLAN/moves"))) in 2 | 6)
            [ $(wc -l <"$PLAN/moves") -eq 2 ] || "$GIT" "$@"
            touch "$PLAN/hanging"
            while [ -e "$PLAN/hanging" ]; do sleep 0.05; done
            exit 1
        esac
    esac
    exec "$GIT" "$@"
"#;

async fn storm(acme: Company, agents: usize, layers: usize) {
    let (repository, plan) = (acme.repository(), acme.world.folder().join("plan"));
    fs::create_dir_all(plan.join("bin")).unwrap();
    fs::write(repository.path.join("check.sh"), CHECK).unwrap();
    repository
        .sh("mkdir parts; touch parts/start; git add .; git commit -qm Check; git reflog expire --expire=all main");
    repository.sh("echo mine >>own.txt; echo staged >staged.txt; git add staged.txt; echo loose >loose.txt");
    let edits = "git status --porcelain; cat own.txt staged.txt loose.txt";
    let edits_before = repository.sh(edits);
    let check = "if grep -rq doomed parts; then sleep 600; fi; sh -e check.sh";
    let project = acme.project_on(&repository, json!({ "checkCommand": check })).await;

    acme.patch(&acme, json!({ "status": "paused" })).await;
    let (issues, doomed) = plant(&acme, &project, &plan, agents, layers).await;
    let (path, slow_git) = (std::env::var("PATH").unwrap(), plan.join("bin/git"));
    let script = SLOW_GIT.replace("$PLAN", plan.to_str().unwrap()).replace("$GIT", &repository.sh("command -v git"));
    fs::write(&slow_git, script).unwrap();
    fs::set_permissions(slow_git, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{path}", plan.join("bin").display());
    let mut server = acme.world.start_binary(&[("PATH", &path)]).await;
    acme.patch(&acme, json!({ "status": "active" })).await;

    let (mut kills, mut open, mut last_progress) = (0, issues.len(), Instant::now());
    while open > 0 {
        if plan.join("hanging").exists() {
            assert_has(&acme.read("merges?status=landing").await, json!([{}]));
            server.kill().await;
            fs::remove_file(plan.join("hanging")).unwrap();
            server = acme.world.start_binary(&[("PATH", &path)]).await;
            kills += 1;
            // A run that both kills have hit would wait a minute.
            for wake in items(&acme.read("heartbeat-runs?status=queued").await) {
                if wake["failedAttempts"] == 2 {
                    let again = json!({ "payload": { "issueId": wake["issueId"] } });
                    acme.post(format!("/agents/{}/wakeup", text(&wake["agentId"])), again).await;
                }
            }
        }
        let unfinished = acme.read("issues?status=todo,in_progress,in_review,blocked").await;
        if matching(&unfinished, json!({ "id": doomed.id, "mergeStatus": "checking" })) != json!([]) {
            acme.patch(&doomed, json!({ "status": "cancelled" })).await;
        }
        if items(&unfinished).len() < open {
            (open, last_progress) = (items(&unfinished).len(), Instant::now());
        }
        assert!(
            last_progress.elapsed() < PATIENCE,
            "stalled: {}\n{}",
            each(&unfinished, "waitingFor"),
            server.output()
        );
        tokio::time::sleep(Duration::from_millis(100)).await;
    }

    let merges = acme.get_all(format!("{acme}/merges")).await;
    let count = |status: &str| items(&matching(&merges, json!({ "status": status }))).len();
    let (landed, conflicts, failed) = (count("landed"), count("conflict"), count("check_failed"));
    println!("{landed} landed, {conflicts} conflicts, {failed} failed checks, {kills} kills");
    assert!(kills == 2 && conflicts >= layers.div_ceil(2) && failed >= layers + layers / 2, "{merges}");

    let tips = repository.sh("git log -g --format=%H main");
    let copy = acme.world.folder().join("copy");
    repository.sh(&format!("git clone -q . '{}'", copy.display()));
    for tip in tips.lines() {
        run_in(&copy, &format!("git checkout -q {tip}; sh -e check.sh"));
    }

    let results = each(&matching(&merges, json!({ "status": "landed" })), "resultCommit");
    assert_eq!(items(&results).iter().map(text).collect::<BTreeSet<_>>(), tips.lines().collect());
    assert_eq!((landed, tips.lines().count()), (issues.len() - 1, issues.len() - 1));
    let added = repository.sh("git log --diff-filter=A --name-only --format= main -- parts");
    for issue in &issues {
        let (name, is_doomed) = (text(&issue["identifier"]), issue.id == doomed.id);
        let times = added.lines().filter(|line| *line == format!("parts/{name}")).count();
        let expected = if is_doomed { (0, json!("cancelled")) } else { (1, json!("done")) };
        assert_eq!((times, acme.get(issue).await["status"].take()), expected, "{name}");
        assert!(plan.join(format!("{name}.started")).exists());
    }
    assert_eq!(repository.sh("sort list.txt | uniq -d"), "");

    assert_eq!(fs::read_to_string(plan.join("faults")).ok(), None);
    assert_eq!(repository.sh(edits), edits_before);
    server.terminate().await;
}

/// Returns all the issues, and the one that is to be cancelled.
async fn plant(acme: &Company, project: &Record, plan: &Path, agents: usize, layers: usize) -> (Vec<Record>, Record) {
    let config = json!({ "adapterConfig": { "env": { "PLAN": plan } } });
    let mut team = Vec::new();
    for number in 0..agents {
        team.push(acme.script(&format!("Agent {number}"), &format!("{AGENT}{MARK_DONE}"), config.clone()).await);
    }
    let (mut issues, doomed) = (Vec::<Record>::new(), agents + 3);
    let name = |index: usize| format!("ACM-{}", index + 1);
    for index in 0..agents * layers {
        let (layer, column) = (index / agents, index % agents);
        let above = |column: usize| Some(layer.checked_sub(1)? * agents + column % agents);
        let blockers: Vec<_> = [above(column), above(column + 1)].into_iter().flatten().collect();
        let (trouble, partner) = match column % 4 {
            0 | 1 if (layer + column / 4) % 2 == 0 => ("conflict".into(), name(index ^ 1)),
            0 | 1 => (format!("port {}", index / 2), name(index ^ 1)),
            2 => ("BROKEN".into(), String::new()),
            _ => (if index == doomed { "doomed" } else { "" }.into(), String::new()),
        };
        let needs: Vec<_> = blockers.iter().copied().filter(|blocker| *blocker != doomed).map(name).collect();
        let settings = format!("needs='{}' trouble='{trouble}' partner='{partner}'", needs.join(" "));
        fs::write(plan.join(name(index)), settings).unwrap();
        let blockers: Vec<_> = blockers.iter().map(|blocker| issues[*blocker].id.clone()).collect();
        let fields =
            json!({ "projectId": project.id, "assigneeAgentId": team[column].id, "blockedByIssueIds": blockers });
        issues.push(acme.issue(fields).await);
    }
    let doomed = issues[doomed].clone();
    (issues, doomed)
}

#[apply(on_sqlite)]
async fn four_agents_land_twelve_issues(acme: Company) {
    storm(acme, 4, 3).await;
}

#[test]
#[ignore = "takes a minute"]
fn full_size_eight_agents_land_forty_issues() {
    for engine in [Engine::Sqlite, Engine::Postgres] {
        run_test(engine, async |acme| storm(acme, 8, 5).await);
    }
}
