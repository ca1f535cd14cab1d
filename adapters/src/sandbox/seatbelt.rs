//! Confinement on macOS, with `sandbox-exec`.

use std::path::Path;

use super::Rules;

/// Of two rules that match, the later one decides.
const BASE: &str = r#"(version 1)
(allow default)
(deny file-write* appleevent-send lsopen job-creation signal process-info* mach-task-name mach-priv-task-port)
(allow signal process-info* mach-task-name (target same-sandbox))
(allow process-info-listpids)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(deny file-read-data (regex #"^/dev/r?disk"))
(allow file-write-data (regex #"^/dev/(null|zero|tty|ptmx|dtracehelper|ttys[0-9]+|fd/[0-9]+)$"))
(deny network-outbound (remote unix-socket))
(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))
"#;

fn profile(rules: &Rules) -> String {
    let mut lines = Vec::new();
    for path in &rules.readable {
        lines.push((path, format!("(allow file-read-data file-read-xattr {})\n", subpath(path))));
    }
    for path in &rules.writable {
        let within = subpath(path);
        let files = format!("(allow file-read-data file-read-xattr file-write* {within})\n");
        lines.push((path, format!("{files}(allow network-outbound (remote unix-socket {within}))\n")));
    }
    for path in &rules.hidden {
        let within = subpath(path);
        let files = format!("(deny file-read-data file-read-xattr file-write* {within})\n");
        lines.push((path, format!("{files}(deny network-outbound (remote unix-socket {within}))\n")));
    }
    lines.sort_by_key(|(path, _)| path.components().count());
    // Rules go by name, so what is hidden would come to light if a folder above it were renamed.
    let above = rules.hidden.iter().flat_map(|path| path.ancestors().skip(1));
    let pinned = above.map(|folder| format!("(deny file-write-unlink (literal {}))\n", quoted(folder)));
    let ports = rules.closed_ports.iter().map(|port| format!("(deny network-outbound (remote tcp \"*:{port}\"))\n"));
    [BASE.to_owned()].into_iter().chain(lines.into_iter().map(|(_, line)| line)).chain(pinned).chain(ports).collect()
}

fn subpath(path: &Path) -> String {
    format!("(subpath {})", quoted(path))
}

fn quoted(path: &Path) -> String {
    format!("\"{}\"", path.to_string_lossy().replace('\\', r"\\").replace('"', "\\\""))
}

#[cfg(not(target_os = "linux"))]
pub(super) mod system {
    use std::{io, os::fd::OwnedFd, path::Path, process::Child};

    use super::{Rules, profile};
    use crate::{Job, Sandbox};

    const PROGRAM: &str = "/usr/bin/sandbox-exec";

    pub fn obstacle(_: &Sandbox) -> Option<String> {
        (!Path::new(PROGRAM).exists()).then(|| "This system has no sandbox that Holdco can use.".into())
    }

    pub fn mechanism(_: &Sandbox) -> String {
        "sandbox-exec".into()
    }

    pub fn shortfalls(_: &Sandbox) -> Vec<&'static str> {
        vec!["Holdco's profile for macOS has not been tried on a Mac."]
    }

    pub(in crate::sandbox) fn spawn(_: &Sandbox, rules: Rules, job: &Job, stdin: OwnedFd) -> io::Result<Child> {
        job.to_command(&[PROGRAM, "-p", &profile(&rules), "--"], stdin).spawn()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longer_path_comes_later_and_a_name_stays_a_name() {
        let rules = Rules {
            writable: vec!["/data/work/own".into(), r#"/a\") (allow default"#.into()],
            readable: vec!["/data/work".into()],
            hidden: vec!["/data".into()],
            closed_ports: vec![5432],
        };
        let profile = profile(&rules);
        let places = [
            "(deny file-write* ",
            r#"(deny file-read-data file-read-xattr file-write* (subpath "/data"))"#,
            r#"(allow file-read-data file-read-xattr (subpath "/data/work"))"#,
            r#"(allow file-read-data file-read-xattr file-write* (subpath "/data/work/own"))"#,
            r#"(deny file-write-unlink (literal "/"))"#,
            r#"(deny network-outbound (remote tcp "*:5432"))"#,
        ]
        .map(|line| profile.find(line).unwrap_or_else(|| panic!("no {line} in {profile}")));
        assert!(places.is_sorted(), "{profile}");
        assert!(profile.contains(r#"(subpath "/a\\\") (allow default")"#), "{profile}");
    }
}
