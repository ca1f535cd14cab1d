//! Runners: other machines that do a company's runs. This file has what the board does with them.

pub mod leases;
pub mod placement;
pub mod presence;
pub mod sessions;

use std::time::Duration;

use holdco_entities::runner::{Column, Entity, Model};

use self::presence::RunnerStatus;
use super::{identity, prelude::*};
use crate::store::Signal;

const JOIN_TOKEN_PREFIX: &str = "hc_join_";
const JOIN_TOKEN_LIFE: Duration = Duration::from_hours(24);
const MOST_LABELS: usize = 20;

#[apply(fields)]
pub struct RunnerFields {
    /// Required when creating.
    pub name: Option<Name>,
    /// All the pools that it is in. Case does not matter.
    pub labels: Option<Vec<Name>>,
}

#[apply(view)]
pub struct Runner {
    #[serde(flatten)]
    pub record: Model,
    pub status: RunnerStatus,
    /// Up to a few seconds behind.
    pub last_seen_at: Option<Timestamp>,
    pub live_runs: usize,
}

/// This is the only time that the token is shown.
#[apply(view)]
pub struct InvitedRunner {
    #[serde(flatten)]
    pub runner: Runner,
    /// Works once, within a day.
    pub join_token: String,
    /// What to run on the machine.
    pub command: String,
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub async fn list(db: &Db, company: CompanyId, paging: Paging) -> Result<Page<Runner>> {
    paging.oldest_first(db, of(company)).await?.then(async |runners| show_all(db, company, runners).await).await
}

pub async fn show(db: &Db, record: Model) -> Result<Runner> {
    Ok(show_all(db, record.company_id, vec![record]).await?.remove(0))
}

async fn show_all(db: &Db, company: CompanyId, records: Vec<Model>) -> Result<Vec<Runner>> {
    let busy = leases::counts(db, company).await?;
    let show = |record: Model| Runner {
        status: presence::status(db, &record),
        last_seen_at: record.last_seen_at,
        live_runs: busy.get(&record.id).copied().unwrap_or(0),
        record,
    };
    Ok(records.into_iter().map(show).collect())
}

/// `url` is where the machine is to reach the server.
pub async fn create(tx: &mut Tx, fields: RunnerFields, url: &str) -> Result<InvitedRunner> {
    required("name", fields.name.as_ref())?;
    let mut runner = Model {
        id: RunnerId::generate(),
        company_id: tx.company_id,
        name: String::new(),
        labels: Stored::default(),
        offer: None,
        token_hash: None,
        join_expires_at: None,
        session_id: None,
        last_seen_at: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    fill(tx, &mut runner, fields).await?;
    let token = give_join_token(tx, &mut runner)?;
    tx.create(Action::RunnerCreated, &runner).await?;
    invited(tx, runner, token, url).await
}

pub async fn update(tx: &mut Tx, id: RunnerId, fields: RunnerFields) -> Result<Runner> {
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    fill(tx, &mut after, fields).await?;
    tx.change(Action::RunnerUpdated, &before, &mut after).await?;
    tx.dispatch();
    show(tx, after).await
}

/// Shuts out whoever has the runner's token, and lets a machine join in its place.
pub async fn invite_again(tx: &mut Tx, id: RunnerId, url: &str) -> Result<InvitedRunner> {
    let before: Model = tx.load(id).await?;
    let mut after = Model { session_id: None, ..before.clone() };
    let token = give_join_token(tx, &mut after)?;
    tx.change(Action::RunnerReinvited, &before, &mut after).await?;
    shut_out(tx, &after, "The board replaced the runner's token.").await?;
    invited(tx, after, token, url).await
}

/// Agents stay bound to it, so that none runs somewhere that the board did not choose.
pub async fn delete(tx: &mut Tx, id: RunnerId) -> Result<()> {
    let runner: Model = tx.load(id).await?;
    shut_out(tx, &runner, "The board removed the runner.").await?;
    let topics = runner_topic::Entity::delete_many().filter(runner_topic::Column::CompanyId.eq(tx.company_id));
    tx.execute(topics.filter(runner_topic::Column::RunnerId.eq(id))).await?;
    tx.remove(Action::RunnerDeleted, &runner).await
}

/// The one spelling of a label.
pub fn label(given: &str) -> String {
    given.trim().to_lowercase()
}

async fn shut_out(tx: &mut Tx, runner: &Model, why: &str) -> Result<()> {
    tx.signal(Signal::Runner(runner.id));
    for lease in tx.all(leases::of(runner)).await? {
        tx.as_system(async |tx| leases::take_back(tx, &lease, why).await).await?;
    }
    Ok(())
}

async fn fill(tx: &Tx, runner: &mut Model, fields: RunnerFields) -> Result<()> {
    if let Some(name) = fields.name.map(|name| name.trim().to_owned()).filter(|name| *name != runner.name) {
        if tx.exists(of(tx.company_id).filter(Column::Name.eq(&name))).await? {
            return Err(Error::conflict("name_taken", format!("There is a runner named `{name}` already.")));
        }
        runner.name = name;
    }
    if let Some(given) = fields.labels {
        let mut labels: Vec<_> = given.iter().map(|name| label(name)).collect();
        labels.sort();
        labels.dedup();
        if labels.len() > MOST_LABELS {
            return Err(Error::invalid("labels", format!("may list at most {MOST_LABELS}")));
        }
        runner.labels = Stored(labels);
    }
    Ok(())
}

fn give_join_token(tx: &Tx, runner: &mut Model) -> Result<String> {
    let token = identity::new_token(JOIN_TOKEN_PREFIX)?;
    (runner.token_hash, runner.join_expires_at) = (Some(identity::hash(&token)), Some(tx.now + JOIN_TOKEN_LIFE));
    Ok(token)
}

async fn invited(db: &Db, runner: Model, join_token: String, url: &str) -> Result<InvitedRunner> {
    let command = format!("holdco runner --url '{}' --join-token {join_token}", url.replace('\'', "%27"));
    Ok(InvitedRunner { runner: show(db, runner).await?, join_token, command })
}
