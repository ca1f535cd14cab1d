//! Gives each agent's CLI a folder of its own, with links to the user's settings and login.
//!
//! The user's own folder would not do. It holds hooks that the user's next session would run unconfined, and the
//! conversations of every other agent.

use std::{
    fs::{self, OpenOptions},
    io,
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use crate::{Job, Sandbox, sandbox::link};

struct Home {
    /// The usual name of the CLI's command.
    cli: &'static str,
    variable: &'static str,
    /// What the variable stands for when it is not set, from the home folder.
    usual: &'static str,
    /// The CLI's own folder within that.
    within: &'static str,
    /// Linked, and so read-only.
    settings: &'static [&'static str],
    /// Linked and writable, since a token that is refreshed stops working in every other copy.
    login: Option<&'static str>,
    /// The login is writable only if it holds this text, because it can also name commands to run.
    refreshed_if: &'static str,
}

const PLAIN: Home = Home { cli: "", variable: "", usual: "", within: "", settings: &[], login: None, refreshed_if: "" };
const OPENCODE: Home = Home { cli: "opencode", within: "opencode", ..PLAIN };

#[rustfmt::skip]
const HOMES: &[Home] = &[
    Home {
        cli: "claude", variable: CLAUDE_FOLDER, usual: ".claude", login: Some(".credentials.json"),
        settings: &["settings.json", "CLAUDE.md", "agents", "commands", "hooks", "plugins", "rules", "skills"],
        ..PLAIN
    },
    Home {
        cli: "codex", variable: "CODEX_HOME", usual: ".codex", login: Some("auth.json"),
        settings: &["config.toml", ".env", "AGENTS.md", "hooks.json", "prompts", "rules"],
        ..PLAIN
    },
    Home {
        cli: "gemini", variable: "GEMINI_CLI_HOME", within: ".gemini", login: Some("oauth_creds.json"),
        settings: &["settings.json", ".env", "GEMINI.md", "commands", "extensions", "policies", "skills"],
        ..PLAIN
    },
    Home { variable: "XDG_DATA_HOME", usual: ".local/share", login: Some("auth.json"), refreshed_if: "\"oauth\"", ..OPENCODE },
    Home { variable: "XDG_STATE_HOME", usual: ".local/state", ..OPENCODE },
    Home {
        variable: "XDG_CONFIG_HOME", usual: ".config",
        settings: &["opencode.json", "opencode.jsonc", "AGENTS.md", "agents", "commands", "plugins", "skills", "tools"],
        ..OPENCODE
    },
    Home {
        cli: "pi", variable: "PI_CODING_AGENT_DIR", usual: ".pi/agent", login: Some("auth.json"), refreshed_if: "\"oauth\"",
        settings: &["settings.json", "models.json", "AGENTS.md", "extensions", "prompts", "skills"],
        ..PLAIN
    },
    Home {
        cli: "copilot", variable: "COPILOT_HOME", usual: ".copilot",
        settings: &["config.json", "settings.json", "mcp-config.json", "copilot-instructions.md", "agents", "skills"],
        ..PLAIN
    },
    Home { cli: "cursor-agent", variable: "CURSOR_CONFIG_DIR", usual: ".cursor", settings: &["mcp.json", "rules"], ..PLAIN },
    Home {
        cli: "hermes", variable: "HERMES_HOME", usual: ".hermes", login: Some("auth.json"),
        settings: &["config.yaml", ".env", "SOUL.md"],
        ..PLAIN
    },
];

const CLAUDE_FOLDER: &str = "CLAUDE_CONFIG_DIR";
/// Claude Code keeps its account and the user's MCP servers in this file, and writes to it all the time.
const CLAUDE_STATE: &str = ".claude.json";

/// A folder that the agent may write to anyway is left where it is.
pub(super) fn redirect(cli: &str, sandbox: &Sandbox, job: &mut Job) -> io::Result<()> {
    let Some(all) = job.confinement.cli_homes.clone().filter(|_| !sandbox.is_off) else { return Ok(()) };
    let user = job.home();
    for home in HOMES.iter().filter(|home| home.cli == cli) {
        let given = job.folder_in(home.variable);
        let theirs = given.clone().unwrap_or_else(|| user.join(home.usual));
        if job.confinement.names_as_writable(sandbox, &theirs.join(home.within)) {
            continue;
        }
        let ours = all.join(home.variable.to_lowercase());
        home.furnish(&theirs, &ours, sandbox, job)?;
        if home.variable == CLAUDE_FOLDER {
            let state = real_file(&given.unwrap_or(user.clone()), CLAUDE_STATE);
            if let Some(state) = state.filter(|state| !job.confinement.hides(sandbox, state)) {
                copy(&state, &all, &ours.join(CLAUDE_STATE))?;
            }
        }
        job.env.insert(home.variable.into(), ours.display().to_string());
    }
    // It would use `/tmp`, whatever `TMPDIR` says.
    if let Some(folder) = job.env.get("TMPDIR").cloned().filter(|_| cli == "claude") {
        job.env.entry("CLAUDE_CODE_TMPDIR".into()).or_insert(folder);
    }
    Ok(())
}

impl Home {
    /// The agent can write to the innermost folder only, and nothing here follows a link that it finds there.
    fn furnish(&self, theirs: &Path, ours: &Path, sandbox: &Sandbox, job: &mut Job) -> io::Result<()> {
        let (source, folder) = (theirs.join(self.within), ours.join(self.within));
        fs::create_dir_all(&folder)?;
        if self.variable.starts_with("XDG_") {
            // Every other program of the run looks here too.
            fs::read_dir(theirs).into_iter().flatten().try_for_each(|entry| link(theirs, ours, entry?.file_name()))?;
        }
        self.settings.iter().try_for_each(|name| link(&source, &folder, name))?;
        let login = self.login.and_then(|name| Some((name, real_file(&source, name)?)));
        // Making it writable would open that part of the store.
        if let Some((name, login)) = login.filter(|(_, login)| !sandbox.is_in_a_store(login)) {
            // A CLI may have put a file in the link's place, and the user may have signed in again since.
            let changed = |path: &Path| fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok();
            if changed(&folder.join(name)).is_some_and(|own| Some(own) < changed(&login)) {
                fs::remove_file(folder.join(name))?;
            }
            link(&source, &folder, name)?;
            if fs::read_to_string(&login).is_ok_and(|text| text.contains(self.refreshed_if)) {
                job.confinement.added.push(login);
            }
        }
        job.confinement.writable.push(folder);
        Ok(())
    }
}

/// `None` unless it leads to a plain file of the same name.
fn real_file(folder: &Path, name: &str) -> Option<PathBuf> {
    folder.join(name).canonicalize().ok().filter(|real| real.ends_with(name) && real.is_file())
}

/// Whole or not at all. No agent may be able to write to `drafts`.
fn copy(original: &Path, drafts: &Path, target: &Path) -> io::Result<()> {
    let no_link = rustix::fs::OFlags::NOFOLLOW.bits().cast_signed();
    let mut draft = tempfile::NamedTempFile::new_in(drafts)?;
    io::copy(&mut OpenOptions::new().read(true).custom_flags(no_link).open(original)?, &mut draft)?;
    Ok(draft.persist(target).map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_in_a_credential_store_is_not_taken_for_a_login() {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let login = home.join("auth.json");
        fs::write(&login, "{}").unwrap();
        for (credential_stores, added) in [(vec![], vec![login.clone()]), (vec![login.clone()], vec![])] {
            let mut job = Job::new("codex", ["app-server"], &home);
            job.env.insert("CODEX_HOME".into(), home.display().to_string());
            job.confinement.cli_homes = Some(home.join("cli"));
            redirect("codex", &Sandbox { credential_stores, ..Sandbox::default() }, &mut job).unwrap();
            assert_eq!(job.confinement.added, added);
        }
    }
}
