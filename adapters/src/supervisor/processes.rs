//! Finds processes through `/proc`. Where there is none, it finds nothing.

use std::{collections::HashSet, fs, time::Instant};

use rustix::process::{Pid, Signal, getpid, kill_process};

use super::{KILL_PATIENCE, MARKER_VARIABLE, RETRY_INTERVAL};

pub(super) const LISTABLE: bool = cfg!(target_os = "linux");

pub(super) struct Process {
    pid: Pid,
    pub parent: Option<Pid>,
    session: Option<Pid>,
    is_zombie: bool,
}

impl Process {
    fn read(pid: Pid) -> Option<Self> {
        let stat = fs::read(format!("/proc/{}/stat", pid.as_raw_pid())).ok()?;
        // The fields follow the program's name, which is in brackets and may hold any byte.
        let fields = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let [state, parent, _group, session, ..] = fields.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self { pid, parent: parse_pid(parent), session: parse_pid(session), is_zombie: state == "Z" })
    }

    fn has_variable(&self, prefix: &str) -> bool {
        let environment = fs::read(format!("/proc/{}/environ", self.pid.as_raw_pid())).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(|variable| variable.starts_with(prefix.as_bytes()))
    }
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok().filter(|&raw| raw > 0)?)
}

fn other_processes() -> impl Iterator<Item = Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let own = getpid();
    let pids = entries.filter_map(|entry| parse_pid(entry.file_name().to_str()?));
    pids.filter(move |&pid| pid != own).filter_map(Process::read)
}

/// Signals the chosen processes and their descendants, parents first. Says whether any was alive.
pub(super) fn signal_families(is_chosen: impl Fn(&Process) -> bool, signals: &[Signal]) -> bool {
    let (mut generation, mut others): (Vec<_>, Vec<_>) = other_processes().partition(is_chosen);
    let mut any_alive = false;
    while !generation.is_empty() {
        for process in &generation {
            any_alive |= !process.is_zombie;
            for &signal in signals {
                // It may have ended since it was listed.
                kill_process(process.pid, signal).ok();
            }
        }
        let parents: HashSet<_> = generation.iter().map(|process| Some(process.pid)).collect();
        generation = others.extract_if(.., |process| parents.contains(&process.parent)).collect();
    }
    any_alive
}

/// Kills what has lost its supervisor: processes whose marker starts with `marker`, or that are in `session`.
pub(super) async fn kill_marked(marker: String, session: Option<Pid>) {
    let sweep = move || {
        let variable = format!("{MARKER_VARIABLE}={marker}");
        let is_lost =
            |process: &Process| (session.is_some() && process.session == session) || process.has_variable(&variable);
        let deadline = Instant::now() + KILL_PATIENCE;
        while signal_families(is_lost, &[Signal::KILL]) {
            if Instant::now() > deadline {
                tracing::warn!("a process of an ended run cannot be killed");
                break;
            }
            std::thread::sleep(RETRY_INTERVAL);
        }
    };
    // It fails only when the runtime is shutting down.
    tokio::task::spawn_blocking(sweep).await.ok();
}
