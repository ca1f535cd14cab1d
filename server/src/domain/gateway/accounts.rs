//! A company's keys, one for each provider. Agents that have no key of their own use them through the gateway.

use holdco_entities::provider_account::{Column, Entity, Model};

use super::keys::{self, Variables};
use crate::domain::{agents, prelude::*};

#[apply(input)]
pub struct ProviderAccountFields {
    pub provider: ModelProvider,
    /// It is never shown again, and no run is given it.
    pub key: SecretValue,
    /// For another host of the provider's API, in the form that the provider's SDK takes.
    pub base_url: Option<Title>,
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

/// Adds the provider's account, or replaces it whole, so that a stored key cannot be sent to a new address.
pub async fn set(tx: &mut Tx, fields: ProviderAccountFields) -> Result<Model> {
    let key = fields.key.trim();
    if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Error::invalid("key", "must be one word of ASCII characters"));
    }
    let base_url = fields.base_url.map(|url| url.trim().to_owned());
    if let Some(url) = &base_url {
        let url = holdco_adapters::outbound::parse(url).map_err(|problem| Error::invalid("baseUrl", problem))?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
            return Err(Error::invalid("baseUrl", "is shown to the board, so it may have no login and no query"));
        }
    }
    let mut account = Model {
        id: ProviderAccountId::generate(),
        company_id: tx.company_id,
        provider: fields.provider,
        base_url,
        sealed_key: tx.vault().seal(&key)?,
        created_at: tx.now,
        updated_at: tx.now,
    };
    match find(tx, tx.company_id, fields.provider).await? {
        Some(before) => {
            (account.id, account.created_at) = (before.id, before.created_at);
            tx.change(Action::ProviderAccountUpdated, &before, &mut account).await?;
        }
        None => tx.create(Action::ProviderAccountCreated, &account).await?,
    }
    agents::accounts::follow_rotation(tx).await?;
    Ok(account)
}

pub async fn delete(tx: &mut Tx, id: ProviderAccountId) -> Result<()> {
    let account: Model = tx.load(id).await?;
    tx.remove(Action::ProviderAccountDeleted, &account).await?;
    agents::accounts::follow_rotation(tx).await
}

/// Puts the account that an agent uses in `env`, as if the key were its own. Returns whether there is one.
pub async fn lend(db: &Db, company: CompanyId, kind: &str, config: &Object, env: &mut Variables) -> Result<bool> {
    let Some(provider) = keys::account_wanted(kind, config, env) else { return Ok(false) };
    let Some(account) = find(db, company, provider).await? else { return Ok(false) };
    keys::add(kind, env, provider, db.vault().unseal(&account.sealed_key)?, account.base_url);
    Ok(true)
}

async fn find(db: &Db, company: CompanyId, provider: ModelProvider) -> Result<Option<Model>> {
    db.one(of(company).filter(Column::Provider.eq(provider))).await
}
