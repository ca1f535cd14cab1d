//! Secrets: encrypted values that settings refer to and the API never returns.

use holdco_entities::secret::{Column, Entity, Model};

use super::{agents::accounts, prelude::*};
use crate::store::fold;

const PROVIDER: &str = "local_encrypted";
const UNANSWERED: [SecretStatus; 2] = [SecretStatus::Missing, SecretStatus::Optional];

#[apply(input)]
pub struct NewSecret {
    pub name: Name,
    pub value: SecretValue,
    pub description: Option<Note>,
    /// What `${secret:...}` refers to, in any case. The default is the name.
    pub key: Option<Name>,
    /// Only `local_encrypted`.
    pub provider: Option<String>,
}

#[apply(fields)]
pub struct SecretFields {
    pub name: Option<Name>,
    pub description: Option<Option<Note>>,
    /// `active` or `disabled`. A run that needs a `disabled` secret fails, unless that has never had a value.
    pub status: Option<SecretStatus>,
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub fn versions(company: CompanyId) -> Select<secret_version::Entity> {
    secret_version::Entity::find().filter(secret_version::Column::CompanyId.eq(company))
}

/// Those that an import has asked a value for.
pub fn unanswered(company: CompanyId) -> Select<Entity> {
    of(company).filter(Column::Status.is_in(UNANSWERED))
}

pub async fn by_key(db: &Db, company: CompanyId, key: &str) -> Result<Option<Model>> {
    db.one(of(company).filter(Column::Key.eq(fold(key.trim())))).await
}

pub async fn create(tx: &mut Tx, new: NewSecret) -> Result<Model> {
    if new.provider.is_some_and(|provider| provider != PROVIDER) {
        return Err(Error::invalid("provider", format!("must be `{PROVIDER}`")));
    }
    let key = new.key.as_ref().unwrap_or(&new.name);
    let secret = match by_key(tx, tx.company_id, key).await? {
        Some(asked_for) if asked_for.latest_version == 0 => return rotate(tx, asked_for.id, new.value).await,
        _ => insert(tx, &new.name, key, new.description.as_deref(), SecretStatus::Active).await?,
    };
    store_latest(tx, &secret, &new.value).await?;
    Ok(secret)
}

/// The secret of this name, or a new one that settings can refer to until somebody gives it a value.
pub async fn ask_for(tx: &mut Tx, name: Name, description: Option<&str>, is_required: bool) -> Result<Model> {
    let status = if is_required { SecretStatus::Missing } else { SecretStatus::Optional };
    let named = Condition::any().add(Column::Key.eq(fold(name.trim()))).add(Column::Name.eq(&*name));
    let Some(before) = tx.one(of(tx.company_id).filter(named).order_by_asc(Column::Id)).await? else {
        return insert(tx, &name, &name, description, status).await;
    };
    let status = if before.status == SecretStatus::Optional { status } else { before.status };
    let mut after = Model { status, ..before.clone() };
    tx.change(Action::SecretUpdated, &before, &mut after).await?;
    Ok(after)
}

async fn insert(tx: &mut Tx, name: &str, key: &str, description: Option<&str>, status: SecretStatus) -> Result<Model> {
    let secret = Model {
        id: SecretId::generate(),
        company_id: tx.company_id,
        key: fold(key.trim()),
        name: name.into(),
        provider: PROVIDER.to_owned(),
        status,
        latest_version: (!UNANSWERED.contains(&status)).into(),
        description: description.map(Into::into),
        created_at: tx.now,
        updated_at: tx.now,
    };
    require_unique(tx, &secret).await?;
    tx.create(Action::SecretCreated, &secret).await?;
    Ok(secret)
}

pub async fn update(tx: &mut Tx, id: SecretId, fields: SecretFields) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    set(&mut after.name, fields.name);
    set_or_clear(&mut after.description, fields.description);
    after.status = match fields.status.filter(|status| *status != before.status) {
        Some(SecretStatus::Active) if before.latest_version == 0 => SecretStatus::Missing,
        Some(status) if UNANSWERED.contains(&status) => {
            return Err(Error::invalid("status", "must be `active` or `disabled`"));
        }
        status => status.unwrap_or(before.status),
    };
    require_unique(tx, &after).await?;
    tx.change(Action::SecretUpdated, &before, &mut after).await?;
    Ok(after)
}

pub async fn rotate(tx: &mut Tx, id: SecretId, value: SecretValue) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let status = if before.latest_version == 0 { SecretStatus::Active } else { before.status };
    let mut after = Model { latest_version: before.latest_version + 1, status, ..before.clone() };
    tx.change(Action::SecretRotated, &before, &mut after).await?;
    store_latest(tx, &after, &value).await?;
    accounts::follow_rotation(tx).await?;
    Ok(after)
}

pub async fn delete(tx: &mut Tx, id: SecretId) -> Result<()> {
    let secret: Model = tx.load(id).await?;
    let versions = secret_version::Entity::delete_many()
        .filter(secret_version::Column::CompanyId.eq(tx.company_id))
        .filter(secret_version::Column::SecretId.eq(id));
    tx.execute(versions).await?;
    tx.remove(Action::SecretDeleted, &secret).await
}

/// The value, for a run. Without a `version` it is the latest.
pub async fn reveal(db: &Db, secret: &Model, version: Option<i64>) -> Result<String> {
    let version = version.unwrap_or(secret.latest_version);
    let stored = db.one(secret_version::Entity::find_by_id((secret.company_id, secret.id, version))).await?;
    db.vault().unseal(&stored.ok_or_else(|| Error::not_found("secret version", version))?.value)
}

async fn store_latest(tx: &Tx, secret: &Model, value: &str) -> Result<()> {
    let (company_id, secret_id, version) = (secret.company_id, secret.id, secret.latest_version);
    tx.insert(&secret_version::Model { company_id, secret_id, version, value: tx.vault().seal(&value)? }).await
}

async fn require_unique(tx: &Tx, secret: &Model) -> Result<()> {
    let same = Condition::any().add(Column::Key.eq(&secret.key)).add(Column::Name.eq(&secret.name));
    if tx.exists(of(tx.company_id).filter(same).filter(Column::Id.ne(secret.id))).await? {
        let problem = format!("There is a secret named `{}` already. Rotate it, or choose another name.", secret.name);
        return Err(Error::conflict("duplicate_name", problem));
    }
    Ok(())
}
