//! The servers that a person has signed in to, in a file that only they can read.

use std::{collections::BTreeMap, fs, io, path::PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::connection::{is_in_run, not_in_a_run};
use crate::{
    client::failure::{Kind, Result},
    data_dir::write_private,
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Profiles {
    /// With none, commands go to the server on this machine.
    pub default: Option<String>,
    pub profiles: BTreeMap<String, Profile>,
    /// The id of the company to use, by the server's URL or data folder.
    pub companies: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub struct Profile {
    pub url: String,
    pub token: String,
}

impl Profiles {
    pub fn load() -> Result<Self> {
        if is_in_run() {
            return Err(not_in_a_run());
        }
        let Some(path) = file() else { return Ok(Self::default()) };
        let unreadable = |cause: &str| Kind::Failed.because(format!("Cannot read {}: {cause}", path.display()));
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(unreadable(&error.to_string())),
            Ok(text) => crate::settings::from_toml(&text).map_err(|error| unreadable(&error.to_string())),
        }
    }

    pub fn save(&self) -> anyhow::Result<()> {
        let path = file().context("This user has no home folder to keep profiles in")?;
        let text = toml::to_string(self)?;
        let written =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write_private(&path, text.as_bytes()));
        written.with_context(|| format!("Cannot write {}", path.display()))
    }

    pub fn get(&self, name: &str) -> Result<&Profile> {
        let missing = || Kind::NotFound.because(format!("There is no profile `{name}`. See `holdco profile list`."));
        self.profiles.get(name).ok_or_else(missing)
    }
}

fn file() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("holdco/profiles.toml"))
}
