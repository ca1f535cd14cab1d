//! The server's side of working trees: its record of each, and what a machine is told of one.

mod keeping;

use std::time::Duration;

use holdco_entities::working_tree::{Column, Entity, Model};

pub use self::keeping::keep;
use super::upstream::Upstream;
use crate::{
    app::App,
    domain::{plans, prelude::*, runs},
    machine::workspace::{Checkout, Mirror, Place, Spec, Tree, Trust, cleanup::Spent},
};

pub(super) const BRANCH_PREFIX: &str = "holdco/";
const LONGEST_SUBJECT: usize = 200;

pub fn place_of(tree: &Model) -> Place {
    Place { company_id: tree.company_id, project_id: tree.project_id, issue_id: tree.issue_id }
}

pub async fn at(db: &Db, place: Place) -> Result<Option<Model>> {
    db.one(Entity::find_by_id((place.company_id, place.issue_id, place.project_id))).await
}

/// The issue's tree in its present project.
pub async fn of_issue(db: &Db, issue: &issue::Model) -> Result<Option<Model>> {
    match issue.project_id {
        Some(project_id) => at(db, Place { company_id: issue.company_id, project_id, issue_id: issue.id }).await,
        None => Ok(None),
    }
}

/// Whether the tree may hold work that has neither landed nor been checked.
pub fn is_pending(tree: &Model) -> bool {
    tree.is_open || tree.has_work || tree.fault.is_some()
}

pub fn branch_of(issue: &issue::Model) -> String {
    format!("{BRANCH_PREFIX}{}", issue.identifier)
}

/// The stored files of all of a company's trees.
pub async fn packs(db: &Db, company: CompanyId) -> Result<Vec<AttachmentId>> {
    let trees = Entity::find().filter(Column::CompanyId.eq(company));
    db.column(trees.filter(Column::PackId.is_not_null()), Column::PackId).await
}

/// Gives a local run its issue's folder. The server's mirror then has [`Spec::commits`].
///
/// `has_own_folder` says that the agent's settings name one, which only a workspace overrides.
pub async fn open(app: &App, run: &run::Model, has_own_folder: bool) -> Result<Option<Spec>> {
    let db = app.db();
    let Some(issue) = db.get_many::<issue::Model>(run.company_id, Vec::from_iter(run.issue_id)).await?.pop() else {
        return Ok(None);
    };
    let Some(project_id) = issue.project_id else { return Ok(None) };
    let place = Place { company_id: run.company_id, project_id, issue_id: issue.id };
    let Some(workspace) = super::of_issue(db, &issue).await? else {
        let (run_id, time_limit) = (run.id, Duration::ZERO);
        let plain = Spec { place, run_id, setup: None, check: None, time_limit, is_throwaway: false, checkout: None };
        return Ok((!has_own_folder).then_some(plain));
    };
    let tip = fetch(app, &workspace).await?;
    if let Some(abandoned) = at(db, place).await?.filter(|tree| tree.is_open && tree.run_id != run.id) {
        take_again(app, &workspace, &issue, &abandoned, tip.as_deref()).await?;
    }
    let is_throwaway = runs::wakes::is_for_review(run, &issue) || issue.origin_kind == plans::ORIGIN;
    if super::has_queue(&workspace) && !is_throwaway {
        let run = run.id;
        app.store.write(Actor::System, place.company_id, async move |tx| lend(tx, place, run).await).await?;
    }
    let tree = at(db, place).await?;
    let author = Some(db.get::<agent::Model>(run.company_id, run.agent_id).await?);
    let checkout = tip.map(|tip| checkout(&workspace, &issue, tree.as_ref(), tip, author.as_ref()));
    if let Some(tree) = tree.as_ref().filter(|_| checkout.is_some()) {
        supply(app, tree).await?;
    }
    Ok(Some(Spec { is_throwaway, ..spec(&workspace, place, run.id, checkout) }))
}

/// The tip of the target branch, if there is a repository.
pub async fn fetch(app: &App, workspace: &workspace::Model) -> Result<Option<String>> {
    let Some(target) = &workspace.repo_ref else { return Ok(None) };
    let mirror = Mirror::open(&app.machine, workspace.company_id, workspace.project_id).await?;
    Upstream::of(app.db(), workspace)?.fetch(&mirror, target).await.map(Some)
}

/// Makes sure that this server's mirror has the tree's work, which another server may have taken.
pub async fn supply<'a>(app: &'a App, tree: &Model) -> Result<Mirror<'a>> {
    let mirror = Mirror::open(&app.machine, tree.company_id, tree.project_id).await?;
    if let Some((snapshot, id)) = tree.snapshot.as_ref().zip(tree.pack_id)
        && !mirror.has(&snapshot.commit).await?
    {
        let pack = app.store.files.copy_to(tree.company_id, id, app.settings().data_dir.spool()?).await?;
        mirror.import(pack, Trust::FromAgent).await?;
    }
    Ok(mirror)
}

/// For what the server does to a tree outside any run.
pub async fn spec_of(
    db: &Db,
    workspace: &workspace::Model,
    issue: &issue::Model,
    tree: &Model,
    tip: Option<&str>,
) -> Result<Spec> {
    let author: Option<agent::Model> = db.get_many(tree.company_id, Vec::from_iter(tree.agent_id)).await?.pop();
    let checkout = tip.map(|tip| checkout(workspace, issue, Some(tree), tip.to_owned(), author.as_ref()));
    Ok(spec(workspace, place_of(tree), tree.run_id, checkout))
}

/// Takes what a run that died, or a person, left in the tree, if that is on this server's disk.
pub async fn take_again(
    app: &App,
    workspace: &workspace::Model,
    issue: &issue::Model,
    tree: &Model,
    tip: Option<&str>,
) -> Result<()> {
    let spec = spec_of(app.db(), workspace, issue, tree, tip).await?;
    match Tree::take_again(&app.machine, spec).await? {
        Some(delivery) => keep(app, &app.db().get(tree.company_id, tree.run_id).await?, delivery, None).await,
        None => Ok(()),
    }
}

/// Those of a machine's trees that hold nothing which would be lost with them.
pub async fn spent(db: &Db, places: Vec<Place>) -> Result<Vec<Spent>> {
    let mut spent = Vec::new();
    for place in places {
        let Some(tree) = at(db, place).await? else { continue };
        let issue = db.find::<issue::Model>(place.issue_id).await?;
        let is_closed = issue.as_ref().is_none_or(|issue| !issue.status.is_open());
        let is_pushed = tree.snapshot.as_ref().is_some_and(|last| Some(&last.commit) == tree.pushed_commit.as_ref());
        if !is_pending(&Model { has_work: tree.has_work && !(is_pushed && is_closed), ..tree.clone() })
            && let Some(Stored(last)) = tree.snapshot
        {
            let idle = Duration::from_millis((db.now().millis() - tree.used_at.millis()).try_into().unwrap_or(0));
            spent.push(Spent { place, last, idle, is_closed });
        }
    }
    Ok(spent)
}

fn spec(workspace: &workspace::Model, place: Place, run_id: RunId, checkout: Option<Checkout>) -> Spec {
    Spec {
        place,
        run_id,
        setup: workspace.setup_command.clone(),
        check: workspace.check_command.clone(),
        time_limit: Duration::from_secs(workspace.timeout_sec.unsigned_abs()),
        is_throwaway: false,
        checkout,
    }
}

fn checkout(
    workspace: &workspace::Model,
    issue: &issue::Model,
    tree: Option<&Model>,
    tip: String,
    author: Option<&agent::Model>,
) -> Checkout {
    let last = tree.and_then(|tree| tree.snapshot.as_deref()).cloned();
    let has_work = last.is_some() && tree.is_some_and(|tree| tree.has_work);
    let title: String = issue.title.chars().take(LONGEST_SUBJECT).collect();
    // git refuses a name with no letter or digit in it.
    let author_name = author.map(|agent| agent.name.as_str()).filter(|name| name.contains(char::is_alphanumeric));
    Checkout {
        branch: branch_of(issue),
        target: workspace.repo_ref.clone().unwrap_or_default(),
        tip,
        last,
        has_work,
        // What has been handed in stays as it is.
        catches_up: !has_work || issue.status != IssueStatus::InReview,
        subject: format!("{}: {}", issue.identifier, title.split_whitespace().collect::<Vec<_>>().join(" ")),
        author_name: author_name.unwrap_or("Holdco").to_owned(),
        author_email: format!("{}@holdco.invalid", author.map_or_else(|| "holdco".into(), |it| it.id.to_string())),
    }
}

async fn lend(tx: &Tx, place: Place, run_id: RunId) -> Result<()> {
    // A later run may have the tree by now.
    if tx.load::<run::Model>(run_id).await?.phase.is_none() {
        return Err(Error::conflict("run_ended", "The run ended while its repository was being fetched."));
    }
    if let Some(before) = at(tx, place).await? {
        return tx.save(&before, &Model { run_id, is_open: true, used_at: tx.now, ..before.clone() }).await;
    }
    let Place { company_id, project_id, issue_id } = place;
    tx.insert(&Model {
        company_id,
        issue_id,
        project_id,
        run_id,
        is_open: true,
        snapshot: None,
        pack_id: None,
        has_work: false,
        pushed_commit: None,
        fault: None,
        agent_id: None,
        model: None,
        lent_by: None,
        failures: 0,
        counted_micros: 0,
        used_at: tx.now,
    })
    .await
}
