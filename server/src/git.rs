//! Runs the `git` program with the server's rights, in folders that no agent can write, and checks what it is given.

use std::{env, fs::File, path::Path, process::Stdio, time::Duration};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::{
    io::{self, AsyncReadExt},
    process::Command,
};
use url::Url;

use crate::error::{Error, ErrorKind, Result};

const TRANSPORTS: &str = "https:http:ssh:file";
const TIME_LIMIT: Duration = Duration::from_mins(15);
const MOST_OUTPUT_BYTES: u64 = 1 << 20;
const MOST_COMPLAINT_BYTES: u64 = 2048;
const SETTINGS: [&str; 7] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "fetch.recurseSubmodules=no",
    "submodule.recurse=false",
    "protocol.version=2",
];

/// One call of git. Dropping its future ends git with its helpers.
pub struct Git {
    command: Command,
    settings: usize,
    most_bytes: u64,
}

pub struct Answer {
    pub code: Option<i32>,
    pub output: Vec<u8>,
    /// The output reached its limit, and git was ended.
    pub is_cut: bool,
    pub complaint: String,
}

impl Git {
    pub fn bare(repository: &Path, arguments: &[&str]) -> Self {
        Self::new("--git-dir", repository, arguments)
    }

    /// In whichever repository `folder` belongs to.
    pub fn inside(folder: &Path, arguments: &[&str]) -> Self {
        Self::new("-C", folder, arguments)
    }

    fn new(option: &str, place: &Path, arguments: &[&str]) -> Self {
        let mut command = Command::new("git");
        command.arg(option).arg(place).args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        command.envs([("GIT_ALLOW_PROTOCOL", TRANSPORTS), ("GIT_TERMINAL_PROMPT", "0")]);
        command.env("SSH_ASKPASS_REQUIRE", "force");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        let settings = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        Self { command, settings, most_bytes: MOST_OUTPUT_BYTES }
    }

    /// These go in the environment, where any key is safe and other users cannot read a value.
    pub fn with(mut self, settings: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        for (key, value) in settings {
            self.command.env(format!("GIT_CONFIG_KEY_{}", self.settings), key.as_ref());
            self.command.env(format!("GIT_CONFIG_VALUE_{}", self.settings), value.as_ref());
            self.settings += 1;
            self.command.env("GIT_CONFIG_COUNT", self.settings.to_string());
        }
        self
    }

    pub fn reading(mut self, input: File) -> Self {
        self.command.stdin(input);
        self
    }

    pub fn writing(mut self, output: File) -> Self {
        self.command.stdout(output);
        self
    }

    pub fn up_to(self, most_bytes: u64) -> Self {
        Self { most_bytes, ..self }
    }

    pub async fn answer(self) -> Result<Answer> {
        let answer = tokio::time::timeout(TIME_LIMIT, self.converse()).await;
        answer.map_err(|_| failure(format!("git did not finish in {TIME_LIMIT:?}.")))?
    }

    /// What git printed, which may be cut, if it went well.
    pub async fn run(self) -> Result<String> {
        let answer = self.answer().await?;
        match answer.code == Some(0) || answer.is_cut {
            true => Ok(String::from_utf8_lossy(&answer.output).trim_end_matches('\n').to_owned()),
            false => Err(failure(format!("git failed: {}", answer.complaint))),
        }
    }

    /// For a command that answers a question by its exit code.
    pub async fn holds(self) -> Result<bool> {
        let answer = self.answer().await?;
        match answer.code {
            Some(code @ (0 | 1)) => Ok(code == 0),
            _ => Err(failure(format!("git failed: {}", answer.complaint))),
        }
    }

    async fn converse(mut self) -> Result<Answer> {
        let mut child = self.command.spawn().map_err(|error| failure(format!("git cannot be run: {error}.")))?;
        let mut group = Group(child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)));
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let (mut output, mut complaint) = (Vec::new(), Vec::new());
        // Closing the pipe at the limit is what ends a git that has more to say.
        let reading = async {
            match stdout {
                Some(stdout) => stdout.take(self.most_bytes).read_to_end(&mut output).await,
                None => Ok(0),
            }
        };
        let listening = async {
            let Some(mut stderr) = stderr else { return Ok(0) };
            (&mut stderr).take(MOST_COMPLAINT_BYTES).read_to_end(&mut complaint).await?;
            io::copy(&mut stderr, &mut io::sink()).await
        };
        let is_cut = tokio::try_join!(reading, listening)?.0 as u64 == self.most_bytes;
        let code = child.wait().await?.code();
        group.0 = None;
        let complaint = String::from_utf8_lossy(&complaint).trim().replace('\0', "");
        Ok(Answer { code, output, is_cut, complaint })
    }
}

/// Something that went wrong with a repository, and may go well later.
pub fn failure(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unavailable, "git_failed", message)
}

/// Ends git with its helpers, if it is given up on.
struct Group(Option<Pid>);

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(leader) = self.0 {
            kill_process_group(leader, Signal::KILL).ok();
        }
    }
}

/// Whether git can take it only for the name of a branch, a tag or a commit.
pub fn is_name(text: &str) -> bool {
    let is_part = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.ends_with(".lock");
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "._-/+@".contains(c))
        && text.split('/').all(is_part)
        && !text.contains("..")
        && !text.ends_with('.')
}

pub fn is_object_id(text: &str) -> bool {
    text.len() == 40 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Refuses an address that git could take for an option or for a program to run.
pub fn check_url(text: &str) -> Result<(), &'static str> {
    const FORMS: &str = "must start with https://, http://, ssh:// or file://, or have the form user@host:path";
    let is_plain = |name: &str| {
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    if text.contains(|character: char| character.is_whitespace() || character.is_control()) {
        return Err(FORMS);
    }
    let Some((transport, _)) = text.split_once("://") else {
        let parts = text.split_once(':').and_then(|(login, path)| Some((login.split_once('@')?, path)));
        let is_ssh =
            parts.is_some_and(|((user, host), path)| is_plain(user) && is_plain(host) && !path.starts_with(['-', ':']));
        return if is_ssh { Ok(()) } else { Err(FORMS) };
    };
    let url = Url::parse(text).ok().filter(|_| TRANSPORTS.split(':').any(|known| known == transport)).ok_or(FORMS)?;
    if url.password().is_some() || (transport != "ssh" && !url.username().is_empty()) {
        return Err("must hold no credential, because it is kept on record; set one up in the server's git");
    }
    let names = [url.username(), url.host_str().unwrap_or_default()];
    if names.iter().any(|name| name.starts_with(['-', '%'])) { Err(FORMS) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_addresses_of_known_transports_pass() {
        for url in ["https://example.com/a.git", "ssh://git@example.com:22/a", "git@example.com:a/b", "file:///srv/a"] {
            assert_eq!(check_url(url), Ok(()), "{url}");
        }
        for url in [
            "--upload-pack=x",
            "ext::x",
            "fd::3",
            "ext::https://example.com/a",
            "git://example.com/a",
            "ssh://-oOption=x/a",
            "ssh://%2DoOption@example.com/a",
            "-x@example.com:a",
            "git@example.com:-x",
            "https://token@example.com/a",
            "https://example.com/a\nb",
            "a/b",
        ] {
            assert!(check_url(url).is_err(), "{url}");
        }
    }
}
