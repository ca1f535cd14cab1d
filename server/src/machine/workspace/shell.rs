//! Runs Holdco's scripts and a project's commands on an agent's files, in the sandbox.

use std::{
    collections::BTreeMap,
    fs::{File, OpenOptions},
    io,
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use holdco_adapters::{Confinement, Job};
use rustix::fs::OFlags;
use tempfile::TempDir;

use super::{Checkout, Place};
use crate::{
    error::{Error, Result},
    git,
    machine::Machine,
};

const COMMON: &str = include_str!("scripts/common.sh");
const SCRIPT_TIME_LIMIT: Duration = Duration::from_mins(10);
const MOST_OUTPUT_BYTES: usize = 64 << 10;
const MOST_COMPLAINT_CHARACTERS: usize = 2000;
pub const MOST_PACK_BYTES: usize = 256 << 20;

pub type Variables = BTreeMap<String, String>;

/// Can write one folder and a scratch folder of its own, and read the project's mirror.
pub struct Shell<'a> {
    machine: &'a Machine,
    place: Place,
    folder: PathBuf,
    scratch: TempDir,
}

/// What a script reported.
pub struct Report(String);

/// How a project's command went.
#[derive(Clone)]
pub struct Ran {
    /// Why it failed, as the end of a sentence.
    pub failure: Option<String>,
    /// The end of what it printed, not yet masked.
    pub output: String,
    pub duration: Duration,
}

impl<'a> Shell<'a> {
    pub fn new(machine: &'a Machine, place: Place, folder: &Path) -> Result<Self> {
        let scratch = machine.data_dir.scratch();
        std::fs::create_dir_all(&scratch)?;
        std::fs::create_dir_all(folder)?;
        Ok(Self { machine, place, folder: folder.to_owned(), scratch: tempfile::tempdir_in(scratch)? })
    }

    pub fn mirror(&self) -> PathBuf {
        self.machine.data_dir.mirror(self.place.company_id, self.place.project_id)
    }

    /// Values go in as variables, so that no text of a user's or an agent's is ever part of a script.
    pub async fn script(&self, script: &str, checkout: &Checkout, values: &[(&str, &str)]) -> Result<Report> {
        let mut job = self.job(&format!("{COMMON}\n{script}"));
        let mirror = self.mirror().display().to_string();
        let usual = [
            ("MIRROR", mirror.as_str()),
            ("BRANCH", &checkout.branch),
            ("TARGET", &checkout.target),
            ("TIP", &checkout.tip),
            ("SUBJECT", &checkout.subject),
            ("GIT_AUTHOR_NAME", &checkout.author_name),
            ("GIT_AUTHOR_EMAIL", &checkout.author_email),
        ];
        job.env.extend(usual.iter().chain(values).map(|(name, value)| ((*name).to_owned(), (*value).to_owned())));
        let ran = self.machine.supervisor.capture(job, SCRIPT_TIME_LIMIT, MOST_OUTPUT_BYTES).await.map_err(unrun)?;
        if ran.timed_out {
            return Err(git::failure(format!("git did not finish in {SCRIPT_TIME_LIMIT:?}.")));
        }
        if !ran.is_success() {
            let complaint: String = text(&ran.stderr).trim().chars().take(MOST_COMPLAINT_CHARACTERS).collect();
            return Err(git::failure(format!("git failed: {complaint}")));
        }
        Ok(Report(text(&ran.stdout)))
    }

    /// The first line of the command that fails ends it.
    pub async fn command(&self, command: &str, variables: &Variables, time_limit: Duration) -> Result<Ran> {
        let mut job = self.job(&format!("exec 2>&1\n{command}"));
        job.env.extend(variables.clone());
        job.env.insert("TMPDIR".into(), self.scratch.path().display().to_string());
        job.confinement.toolchain_caches = Some(self.machine.data_dir.toolchain_caches(self.place.company_id));
        let began = Instant::now();
        let ran = self.machine.supervisor.capture(job, time_limit, MOST_OUTPUT_BYTES).await.map_err(unrun)?;
        let failure = match ran.is_success() {
            _ if ran.timed_out => Some(format!("passed its time limit of {time_limit:?}")),
            false => Some(format!("ended with {}", ran.status)),
            true => None,
        };
        let mut output = text(&[ran.stdout, ran.stderr].concat());
        if ran.is_cut {
            // Half a secret would not be masked.
            let whole_lines = output.find('\n').unwrap_or(output.len());
            output.replace_range(..whole_lines, "[The start is left out.]");
        }
        Ok(Ran { failure, output, duration: began.elapsed() })
    }

    /// The pack that a script made, if it made one.
    pub fn pack(&self) -> Result<Option<File>> {
        let flags = (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed();
        let pack = match OpenOptions::new().read(true).custom_flags(flags).open(self.scratch.path().join("pack")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        match pack.metadata()? {
            found if !found.is_file() => Err(git::failure("Its commits could not be packed.")),
            found if found.len() > MOST_PACK_BYTES as u64 => Err(Error::too_large("An issue's work", MOST_PACK_BYTES)),
            _ => Ok(Some(pack)),
        }
    }

    fn job(&self, script: &str) -> Job {
        let mut job = Job::new("sh", ["-ec", script], &self.folder);
        job.env.insert("TMPDIR".into(), self.scratch.path().display().to_string());
        job.confinement = Confinement {
            writable: vec![self.folder.clone(), self.scratch.path().to_owned()],
            readable: vec![self.mirror()],
            ..Confinement::default()
        };
        job
    }
}

impl Report {
    pub fn all(&self, word: &str) -> Vec<&str> {
        let lines = self.0.lines().map(|line| line.split_once(' ').unwrap_or((line, "")));
        lines.filter(|(first, _)| *first == word).map(|(_, values)| values).collect()
    }

    pub fn get(&self, word: &str) -> Option<&str> {
        self.all(word).pop()
    }

    pub fn ids<const N: usize>(&self, word: &str) -> Option<[String; N]> {
        let ids = self.get(word)?.split(' ').map(|id| git::is_object_id(id).then(|| id.to_owned()));
        ids.collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace('\0', "")
}

fn unrun(error: io::Error) -> Error {
    git::failure(format!("A command could not be run: {error}"))
}
