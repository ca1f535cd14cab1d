//! What this machine remembers of a folder. It lies beside the folder, where no agent can write.

use std::path::{Path, PathBuf};

use holdco_entities::RunId;
use serde::{Deserialize, Serialize};
use tokio::fs;

use crate::{data_dir::write_private, error::Result};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// The last run that worked here. There is none while the tree is being made or moved.
    pub run_id: Option<RunId>,
    /// The server's state that the tree went on from, and those taken from it since.
    pub seen: Vec<String>,
    pub base: Option<String>,
    /// The set-up command that has succeeded here.
    pub setup: Option<String>,
}

impl Ledger {
    pub async fn read(folder: &Path) -> Result<Self> {
        match fs::read(Self::path(folder)).await {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            bytes => Ok(serde_json::from_slice(&bytes?)?),
        }
    }

    pub async fn write(&self, folder: &Path) -> Result<()> {
        let (path, bytes) = (Self::path(folder), serde_json::to_vec(self)?);
        Ok(tokio::task::spawn_blocking(move || write_private(&path, &bytes)).await??)
    }

    pub fn path(folder: &Path) -> PathBuf {
        folder.with_added_extension("json")
    }
}
