//! The steps of a merge that touch an agent's files: the rebase and the check. Each gets a fresh folder.

use std::path::Path;

use super::{Checkout, Mirror, Ran, Spec, Trust, Variables, shell::Shell};
use crate::{error::Result, git, machine::Machine};

const REBASE: &str = include_str!("scripts/rebase.sh");
const CHECK_OUT: &str = include_str!("scripts/check_out.sh");

pub enum Rebased {
    /// A commit that descends from the tip, and that the mirror has.
    Clean(String),
    /// The target has all of it already.
    Empty,
    Conflict(Vec<String>),
}

/// Does its work under `scratch`, which the caller removes.
pub struct Bench<'a> {
    pub machine: &'a Machine,
    pub spec: &'a Spec,
    pub scratch: &'a Path,
}

impl Bench<'_> {
    pub async fn rebase(&self, mirror: &Mirror<'_>, checkout: &Checkout) -> Result<Rebased> {
        let Some(work) = checkout.work() else { return Ok(Rebased::Empty) };
        let shell = Shell::new(self.machine, self.spec.place, &self.scratch.join("rebase"))?;
        let report = shell.script(REBASE, checkout, &[("COMMIT", &work.commit), ("BASE", &work.base)]).await?;
        if report.get("conflict").is_some() {
            return Ok(Rebased::Conflict(report.all("path").into_iter().map(Into::into).collect()));
        }
        if report.get("empty").is_some() {
            return Ok(Rebased::Empty);
        }
        let [result] = report.ids("result").ok_or_else(|| git::failure("The rebase gave no commit."))?;
        if let Some(pack) = shell.pack()? {
            mirror.import(pack, Trust::FromAgent).await?;
        }
        match mirror.contains(&result, &checkout.tip).await? {
            true => Ok(Rebased::Clean(result)),
            false => Err(git::failure("The rebase gave a commit that does not follow the target.")),
        }
    }

    /// Sets up and checks exactly `commit`, or without one the plain folder. `None` if there is no check.
    pub async fn check(&self, commit: Option<&str>, variables: &Variables) -> Result<Option<Ran>> {
        let Spec { place, setup, check: Some(check), time_limit, checkout, .. } = self.spec else { return Ok(None) };
        let Some((checkout, commit)) = checkout.as_ref().zip(commit) else {
            let folder = place.plain_folder(&self.machine.data_dir);
            let _turn = self.machine.turns.take(&folder).await;
            if !folder.is_dir() {
                return Err(git::failure("The issue's folder is not on this server, so it cannot be checked here."));
            }
            let ran = Shell::new(self.machine, *place, &folder)?.command(check, variables, *time_limit).await?;
            return Ok(Some(blaming("The check", ran)));
        };
        let shell = Shell::new(self.machine, *place, &self.scratch.join("check"))?;
        shell.script(CHECK_OUT, checkout, &[("COMMIT", commit)]).await?;
        if let Some(setup) = setup {
            let ran = shell.command(setup, variables, *time_limit).await?;
            if ran.failure.is_some() {
                return Ok(Some(blaming("The set-up before the check", ran)));
            }
        }
        Ok(Some(blaming("The check", shell.command(check, variables, *time_limit).await?)))
    }
}

fn blaming(command: &str, ran: Ran) -> Ran {
    Ran { failure: ran.failure.map(|failure| format!("{command} {failure}.")), ..ran }
}
