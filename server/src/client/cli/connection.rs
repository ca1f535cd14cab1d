//! Which server a command talks to, and as whom.

use std::{env, fs, io, path::PathBuf};

use super::{Common, profiles::Profiles};
use crate::{
    client::{
        api::Api,
        failure::{Failure, Kind, Result},
        session::Session,
    },
    data_dir::{DataDir, LocalCredential},
};

/// The name of the server on this machine, where a profile's is expected.
pub const LOCAL: &str = "local";

#[derive(strum::Display)]
pub enum Source {
    #[strum(to_string = "the PAPERCLIP_* variables")]
    Run,
    #[strum(to_string = "HOLDCO_URL and HOLDCO_TOKEN")]
    Variables,
    #[strum(to_string = "the profile `{name}`")]
    Profile { name: String },
    #[strum(to_string = "the data folder {folder}")]
    Local { folder: String },
}

pub struct Connection {
    pub source: Source,
    pub url: String,
    token: String,
    usual_company: Option<String>,
}

pub fn is_in_run() -> bool {
    variable("PAPERCLIP_RUN_ID").or_else(|| variable("PAPERCLIP_API_KEY")).is_some()
}

impl Connection {
    /// Flags win over variables, and those over the default profile.
    pub fn find(common: &Common) -> Result<Self> {
        if is_in_run() {
            return Self::of_run(common);
        }
        let profiles = Profiles::load()?;
        let is_chosen = common.profile.is_some() || common.data_dir.is_some();
        let data_dir = common.data_dir.clone().or_else(|| variable("HOLDCO_DATA_DIR").map(PathBuf::from));
        let profile = match is_chosen {
            true => common.profile.clone(),
            false => variable("HOLDCO_PROFILE").or_else(|| profiles.default.clone().filter(|_| data_dir.is_none())),
        };
        let mut connection = match profile {
            _ if !is_chosen && variable("HOLDCO_URL").or_else(|| variable("HOLDCO_TOKEN")).is_some() => {
                Self::new(Source::Variables, required("HOLDCO_URL")?, required("HOLDCO_TOKEN")?)
            }
            Some(name) if name != LOCAL => {
                let profile = profiles.get(&name)?;
                Self::new(Source::Profile { name }, profile.url.clone(), profile.token.clone())
            }
            _ => Self::local(&DataDir::at(data_dir)?)?,
        };
        connection.usual_company =
            variable("HOLDCO_COMPANY").or_else(|| profiles.companies.get(connection.place()).cloned());
        Ok(connection)
    }

    pub fn open(self, chosen_company: Option<String>) -> Result<Session> {
        let (run, own_company) = match self.source {
            Source::Run => (variable("PAPERCLIP_RUN_ID"), variable("PAPERCLIP_COMPANY_ID")),
            _ => (None, None),
        };
        Ok(Session::new(Api::new(&self.url, &self.token, run)?, chosen_company.or(own_company), self.usual_company))
    }

    /// What tells this server from others. A local one keeps its folder when its port changes.
    pub fn place(&self) -> &str {
        if let Source::Local { folder } = &self.source { folder } else { &self.url }
    }

    fn new(source: Source, url: String, token: String) -> Self {
        Self { source, url, token, usual_company: None }
    }

    /// A run never falls back on a person's credential, even if its own is missing.
    fn of_run(common: &Common) -> Result<Self> {
        if common.profile.is_some() || common.data_dir.is_some() {
            return Err(not_in_a_run());
        }
        Ok(Self::new(Source::Run, required("PAPERCLIP_API_URL")?, required("PAPERCLIP_API_KEY")?))
    }

    fn local(data_dir: &DataDir) -> Result<Self> {
        let (path, folder) = (data_dir.local_credential(), data_dir.root().display().to_string());
        let read = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        let LocalCredential { url, token } = read.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Kind::Auth.because(format!(
                "No server has run in {folder}. Start one with `holdco serve`, name its folder with --data-dir, \
                 or reach another with `holdco login URL`."
            )),
            _ => Kind::Auth.because(format!(
                "Cannot read {}: {error}. Run this as the server's user, or use `holdco login URL`.",
                path.display()
            )),
        })?;
        Ok(Self::new(Source::Local { folder }, url, token))
    }
}

pub fn not_in_a_run() -> Failure {
    Kind::Auth.because("An agent acts as itself. With PAPERCLIP_API_KEY or PAPERCLIP_RUN_ID set, no profile is used.")
}

/// An empty variable is not set.
fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

fn required(name: &str) -> Result<String> {
    variable(name).ok_or_else(|| Kind::Auth.because(format!("{name} is not set, though its companions are.")))
}
