//! Notifications: destinations that follow the activity log, each at its own pace.

pub mod connection;
pub mod deliveries;
pub mod notice;
pub mod raising;
pub mod sending;

mod mail;
mod payloads;

use holdco_entities::destination::{Column, Entity, Model};
use strum::VariantArray;

use self::connection::Connection;
use super::{activity, prelude::*};

const MOST_DESTINATIONS: i64 = 50;

#[apply(fields)]
pub struct DestinationFields {
    pub name: Option<Name>,
    /// The default is `webhook`. It cannot be changed later.
    pub kind: Option<DestinationKind>,
    /// For email, `smtp://host:587` or `smtps://host:465`. A new URL drops the old user name and password.
    pub url: Option<SecretValue>,
    pub username: Option<Option<Name>>,
    /// Over HTTP, a password with no user name is sent as a bearer token.
    pub password: Option<Option<SecretValue>>,
    /// Whether it gets every new attention item. The default is true.
    pub attention: Option<bool>,
    /// The other activity that it gets.
    pub events: Option<Vec<Action>>,
    pub mail_from: Option<Option<Title>>,
    pub mail_to: Option<Vec<Title>>,
}

#[apply(view)]
pub struct DestinationWithSecret {
    #[serde(flatten)]
    pub destination: destination::Model,
    /// What a `webhook` is signed with. It is shown only this once.
    pub signing_secret: Option<String>,
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub fn failing(company: CompanyId) -> Select<Entity> {
    of(company).filter(Column::Status.is_in([DestinationStatus::Failing, DestinationStatus::Gone]))
}

/// What `events` may hold.
pub fn choosable_events() -> Vec<Action> {
    Action::VARIANTS.iter().copied().filter(|action| why_not_choosable(*action).is_none()).collect()
}

fn why_not_choosable(action: Action) -> Option<&'static str> {
    let name: &str = action.into();
    if action == Action::AttentionRaised {
        Some("is chosen with `attention: true`")
    } else if action == Action::CompanyDeleted || name.starts_with("user.") || name.starts_with("credential.") {
        Some("is not in a company's log")
    } else {
        None
    }
}

pub async fn create(tx: &mut Tx, mut fields: DestinationFields) -> Result<DestinationWithSecret> {
    if tx.count(of(tx.company_id)).await? >= MOST_DESTINATIONS {
        let problem = format!("A company may have {MOST_DESTINATIONS} destinations. Delete one first.");
        return Err(Error::broken_rule("too_many_destinations", problem));
    }
    required("url", fields.url.as_ref())?;
    let kind = fields.kind.unwrap_or(DestinationKind::Webhook);
    let connection = Connection::new(kind)?;
    let mut destination = Model {
        id: DestinationId::generate(),
        company_id: tx.company_id,
        name: required("name", fields.name.take())?.into(),
        kind,
        status: DestinationStatus::Active,
        attention: true,
        events: Stored(Vec::new()),
        mail_from: None,
        mail_to: Stored(Vec::new()),
        sealed_connection: tx.vault().seal(&connection)?,
        done_seq: activity::latest_seq(tx, tx.company_id).await?,
        failures: 0,
        failing_since: None,
        last_error: None,
        next_attempt_at: None,
        last_delivered_at: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    fill(tx, &mut destination, fields).await?;
    tx.create(Action::DestinationCreated, &destination).await?;
    Ok(DestinationWithSecret { destination, signing_secret: connection.signing_secret })
}

/// A destination that is waiting for its next attempt gets it at once.
pub async fn update(tx: &mut Tx, id: DestinationId, fields: DestinationFields) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = Model { next_attempt_at: before.next_attempt_at.map(|_| tx.now), ..before.clone() };
    if before.status == DestinationStatus::Gone && fields.url.is_some() {
        deliveries::forget_failures(&mut after);
        after.status = DestinationStatus::Active;
    }
    fill(tx, &mut after, fields).await?;
    tx.change(Action::DestinationUpdated, &before, &mut after).await?;
    Ok(after)
}

pub async fn pause(tx: &mut Tx, id: DestinationId) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = Model { status: DestinationStatus::Paused, next_attempt_at: None, ..before.clone() };
    tx.change(Action::DestinationPaused, &before, &mut after).await?;
    Ok(after)
}

/// Also cuts a backoff short.
pub async fn resume(tx: &mut Tx, id: DestinationId) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = Model { next_attempt_at: before.next_attempt_at.map(|_| tx.now), ..before.clone() };
    if !deliveries::is_sent_to(before.status) {
        deliveries::forget_failures(&mut after);
        after.status = DestinationStatus::Active;
    }
    tx.change(Action::DestinationResumed, &before, &mut after).await?;
    Ok(after)
}

pub async fn rotate_secret(tx: &mut Tx, id: DestinationId) -> Result<DestinationWithSecret> {
    let before: Model = tx.load(id).await?;
    let mut connection = Connection::of(tx, &before)?;
    connection.rotate_secret(tx.now)?;
    let mut destination = Model { sealed_connection: tx.vault().seal(&connection)?, ..before.clone() };
    tx.change(Action::DestinationSecretRotated, &before, &mut destination).await?;
    Ok(DestinationWithSecret { destination, signing_secret: connection.signing_secret })
}

pub async fn delete(tx: &mut Tx, id: DestinationId) -> Result<()> {
    let destination: Model = tx.load(id).await?;
    tx.execute(delivery::Entity::delete_many().filter(deliveries::belonging_to(&destination))).await?;
    tx.remove(Action::DestinationDeleted, &destination).await
}

/// Lays `fields` over a destination that is about to be saved, and checks the whole.
async fn fill(tx: &Tx, destination: &mut Model, fields: DestinationFields) -> Result<()> {
    if fields.kind.is_some_and(|kind| kind != destination.kind) {
        return Err(Error::invalid("kind", "cannot be changed; make a new destination"));
    }
    if fields.url.is_some() || fields.username.is_some() || fields.password.is_some() {
        let mut connection = Connection::of(tx, destination)?;
        connection.change(destination.kind, fields.url, fields.username, fields.password)?;
        destination.sealed_connection = tx.vault().seal(&connection)?;
    }
    set(&mut destination.name, fields.name);
    set(&mut destination.attention, fields.attention);
    set(&mut destination.events.0, fields.events);
    set_or_clear(&mut destination.mail_from, fields.mail_from);
    set(&mut destination.mail_to.0, fields.mail_to.map(|all| all.into_iter().map(String::from).collect::<Vec<_>>()));
    destination.events.0.sort();
    destination.events.0.dedup();
    check(destination)?;

    let namesakes = of(tx.company_id).filter(Column::Name.eq(&destination.name)).filter(Column::Id.ne(destination.id));
    if tx.exists(namesakes).await? {
        let problem = format!("There is a destination named `{}` already. Choose another name.", destination.name);
        return Err(Error::conflict("duplicate_name", problem));
    }
    if destination.attention && !tx.exists(of(tx.company_id).filter(Column::Attention.eq(true))).await? {
        raising::start_from_now(tx).await?;
    }
    Ok(())
}

fn check(destination: &Model) -> Result<()> {
    for event in destination.events.iter() {
        if let Some(reason) = why_not_choosable(*event) {
            return Err(Error::invalid("events", format!("`{event}` {reason}")));
        }
    }
    if !destination.attention && destination.events.is_empty() {
        return Err(Error::invalid("events", "must name an event when `attention` is false"));
    }
    match destination.kind {
        DestinationKind::Email => mail::addressed(destination).map(drop),
        _ if destination.mail_from.is_some() => Err(Error::invalid("mailFrom", "is only for the kind `email`")),
        _ if !destination.mail_to.is_empty() => Err(Error::invalid("mailTo", "is only for the kind `email`")),
        _ => Ok(()),
    }
}
