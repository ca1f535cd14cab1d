//! What a run has produced and the server has not acknowledged, as one file for each request.

use std::{
    fs::{self, File},
    io::{self, Seek},
    path::{Path, PathBuf},
};

use holdco_entities::RunId;
use serde::{Deserialize, Serialize};

use crate::{
    data_dir::{DataDir, remove_folder, write_private},
    machine::{
        protocol::{RunnerBatch, RunnerResult},
        workspace::{Spec, Taken},
    },
};

const SPEC: &str = "workspace.spec";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parcel {
    Batch(RunnerBatch),
    /// Its pack, if it has one, is [`Journal::pack`].
    Work(Taken),
    Result(Box<RunnerResult>),
}

/// A disk that fails costs only the safety against a crash, because the parcels are in memory too.
#[derive(Clone)]
pub struct Journal {
    pub run: RunId,
    folder: PathBuf,
}

impl Journal {
    pub fn begin(data_dir: &DataDir, run: RunId) -> Self {
        let folder = root(data_dir).join(run.to_string());
        warn(fs::create_dir_all(&folder));
        Self { run, folder }
    }

    /// The runs of earlier sessions, each with its parcels in order.
    pub fn recover(data_dir: &DataDir) -> io::Result<Vec<(Self, Vec<Parcel>)>> {
        fs::create_dir_all(root(data_dir))?;
        let mut found = Vec::new();
        for folder in entries(&root(data_dir))? {
            let Some(run) = folder.file_name().and_then(|name| name.to_str()?.parse().ok()) else { continue };
            let whole = entries(&folder)?.into_iter().filter(|file| file.extension().is_some_and(|end| end == "json"));
            let parcels = whole.filter_map(|file| serde_json::from_slice(&fs::read(file).ok()?).ok()).collect();
            found.push((Self { run, folder }, parcels));
        }
        Ok(found)
    }

    pub async fn keep(&self, parcel: &Parcel) {
        let (file, bytes) = (self.file(parcel), serde_json::to_vec(parcel));
        let writing = tokio::task::spawn_blocking(move || write_private(&file, &bytes?));
        warn(writing.await.unwrap_or_else(|error| Err(error.into())));
    }

    /// Lets the next session take the run's work, should this one die.
    pub async fn keep_spec(&self, spec: &Spec) {
        warn(async { tokio::fs::write(self.folder.join(SPEC), serde_json::to_vec(spec)?).await }.await);
    }

    pub fn spec(&self) -> Option<Spec> {
        serde_json::from_slice(&fs::read(self.folder.join(SPEC)).ok()?).ok()
    }

    pub fn pack(&self) -> PathBuf {
        self.folder.join("commits.pack")
    }

    pub async fn keep_pack(&self, mut pack: File) -> io::Result<()> {
        let path = self.pack();
        let copying = move || {
            let mut copy = File::create(path)?;
            pack.rewind()?;
            io::copy(&mut pack, &mut copy)?;
            copy.sync_all()
        };
        tokio::task::spawn_blocking(copying).await?
    }

    pub async fn forget(&self, parcel: &Parcel) {
        tokio::fs::remove_file(self.file(parcel)).await.ok();
    }

    pub async fn close(self) {
        warn(remove_folder(self.folder).await);
    }

    /// The names sort in the order of delivery.
    fn file(&self, parcel: &Parcel) -> PathBuf {
        self.folder.join(match parcel {
            Parcel::Batch(batch) => format!("{:010}-{}.json", batch.after, batch.entries.len()),
            Parcel::Work(_) => "pack.json".into(),
            Parcel::Result(_) => "result.json".into(),
        })
    }
}

fn root(data_dir: &DataDir) -> PathBuf {
    data_dir.private("undelivered")
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn warn(outcome: io::Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!(%error, "cannot keep a run's results on disk");
    }
}
