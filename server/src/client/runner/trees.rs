//! Brings a repository's commits from the server, and clears out old working trees. A runner has no address or
//! credential of any repository.

use std::fs::File;

use reqwest::Method;
use tokio::io::AsyncWriteExt;

use super::link::Link;
use crate::{
    client::failure::Failure,
    error::{Error, Result},
    git,
    machine::{
        Machine,
        protocol::{MOST_TREES, RunnerCommits, RunnerSpentTrees, RunnerTrees, run_path},
        workspace::{Mirror, Spec, Trust, cleanup},
    },
};

/// Names the last tip that arrived, so that the next pack has only what is new.
const KNOWN_TIP: &str = "refs/holdco/known-tip";

/// Gives this machine's mirror what the run's tree is made from.
pub async fn supply(machine: &Machine, link: &Link, spec: &Spec) -> Result<()> {
    let Some(checkout) = &spec.checkout else { return Ok(()) };
    if !spec.commits().into_iter().all(git::is_object_id) {
        return Err(git::failure("The server named something that is no commit."));
    }
    let mirror = Mirror::open(machine, spec.place.company_id, spec.place.project_id).await?;
    let _turn = mirror.turn().await;
    let mut commits = RunnerCommits { wanted: Vec::new(), present: Vec::new() };
    for commit in spec.commits() {
        let list = if mirror.has(commit).await? { &mut commits.present } else { &mut commits.wanted };
        list.push(commit.to_owned());
    }
    if commits.wanted.is_empty() {
        return Ok(());
    }
    let known = mirror.git(&["for-each-ref", "--format=%(objectname)", KNOWN_TIP]).run().await?;
    commits.present.extend(known.split_whitespace().map(String::from));
    let pack = link.insist(|| download(machine, link, spec, &commits)).await.map_err(Error::internal)?;
    mirror.import(pack, Trust::FromServer).await?;
    mirror.git(&["update-ref", KNOWN_TIP, &checkout.tip]).run().await.map(drop)
}

async fn download(machine: &Machine, link: &Link, spec: &Spec, commits: &RunnerCommits) -> Result<File, Failure> {
    let api = link.api();
    let mut reply = api.send(api.request(Method::POST, &run_path(spec.run_id, "commits"))?.json(commits)).await?;
    let mut pack = tokio::fs::File::from(machine.data_dir.spool()?);
    while let Some(chunk) = reply.chunk().await.map_err(|error| api.unreachable(error))? {
        pack.write_all(&chunk).await?;
    }
    pack.flush().await?;
    Ok(pack.into_std().await)
}

/// Only the server knows which trees hold nothing that would be lost.
pub async fn reclaim(machine: &Machine, link: &Link, limits: cleanup::Limits) -> Result<()> {
    let mut spent = Vec::new();
    for places in cleanup::on_disk(machine).chunks(MOST_TREES) {
        let trees = RunnerTrees { places: places.to_vec() };
        let reply: RunnerSpentTrees = link.post("/runner/spent-trees", &trees).await.map_err(Error::internal)?;
        spent.extend(reply.spent);
    }
    cleanup::reclaim(machine, spent, limits).await
}
