//! What makes a folder one runner. It is in `private/`, which no agent can read.

use std::{fs, io, path::PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::data_dir::{DataDir, write_private};

#[derive(Default, Serialize, Deserialize)]
pub struct Identity {
    pub url: String,
    /// Stored before it is sent, like each session, so that a crash loses nothing that the server knows.
    pub token: String,
    /// The last session that the server is known to have accepted, and those that were begun since.
    pub sessions: Vec<Uuid>,
}

impl Identity {
    pub fn read(data_dir: &DataDir) -> anyhow::Result<Self> {
        match fs::read(file(data_dir)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            bytes => bytes
                .and_then(|bytes| Ok(serde_json::from_slice(&bytes)?))
                .with_context(|| format!("cannot read {}", file(data_dir).display())),
        }
    }

    pub fn save(&self, data_dir: &DataDir) -> anyhow::Result<()> {
        write_private(&file(data_dir), &serde_json::to_vec(self)?)
            .with_context(|| format!("cannot write {}", file(data_dir).display()))
    }
}

fn file(data_dir: &DataDir) -> PathBuf {
    data_dir.private("runner.json")
}
