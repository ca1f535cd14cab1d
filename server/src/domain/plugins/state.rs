//! What a plugin stores: values by key, and entities. Each belongs to the company that its scope lies in, or to none.

use serde::Deserialize;

use crate::{domain::prelude::*, store::Record};

const MOST_BYTES: usize = 1 << 20;
/// An index entry of PostgreSQL holds 2,700 bytes.
const LONGEST_KEY: usize = 600;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scope {
    scope_kind: PluginScope,
    scope_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StateKey {
    scope_kind: PluginScope,
    scope_id: Option<String>,
    namespace: Option<String>,
    state_key: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EntityDraft {
    entity_type: Name,
    scope_kind: PluginScope,
    scope_id: Option<String>,
    external_id: Option<String>,
    title: Option<Note>,
    status: Option<Note>,
    #[serde(default)]
    data: Object,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EntityFilter {
    entity_type: Option<String>,
    scope_kind: Option<PluginScope>,
    scope_id: Option<String>,
    external_id: Option<String>,
}

impl Scope {
    /// `None` for the instance, and for an id that names no record.
    pub async fn company(&self, db: &Db, plugin: PluginId) -> Result<Option<CompanyId>> {
        async fn owner<M: Record>(db: &Db, id: M::Id) -> Result<Option<CompanyId>> {
            Ok(db.find::<M>(id).await?.map(|record| record.company_id()))
        }
        let Some((text, id)) = self.scope_id.as_deref().and_then(|text| Some((text, text.parse().ok()?))) else {
            return Ok(None);
        };
        let company = match self.scope_kind {
            PluginScope::Instance => return Ok(None),
            PluginScope::Company => Some(CompanyId(id)),
            PluginScope::Project => owner::<project::Model>(db, ProjectId(id)).await?,
            PluginScope::ProjectWorkspace => owner::<workspace::Model>(db, WorkspaceId(id)).await?,
            PluginScope::Agent => owner::<agent::Model>(db, AgentId(id)).await?,
            PluginScope::Issue => owner::<issue::Model>(db, IssueId(id)).await?,
            PluginScope::Goal => owner::<goal::Model>(db, GoalId(id)).await?,
            PluginScope::Run => owner::<run::Model>(db, RunId(id)).await?,
        };
        if company.is_some() {
            return Ok(company);
        }
        // What was stored for a record stays its company's after the record has gone.
        use plugin_state::{Column, Entity};
        let stored = Entity::find().filter(Column::PluginId.eq(plugin)).filter(Column::ScopeKind.eq(self.scope_kind));
        Ok(db.one(stored.filter(Column::ScopeId.eq(text))).await?.and_then(|row| row.company_id))
    }
}

impl StateKey {
    fn of(self, plugin: PluginId) -> (PluginId, PluginScope, String, String, String) {
        let namespace = self.namespace.unwrap_or_else(|| "default".to_owned());
        (plugin, self.scope_kind, self.scope_id.unwrap_or_default(), namespace, self.state_key)
    }
}

pub async fn get(db: &Db, plugin: PluginId, key: StateKey) -> Result<Option<Value>> {
    Ok(db.one(plugin_state::Entity::find_by_id(key.of(plugin))).await?.map(|row| row.value.0))
}

pub async fn set(tx: &Tx, plugin: PluginId, key: StateKey, value: Value) -> Result<()> {
    let key = key.of(plugin);
    require_small(&value, [("scopeId", &key.2), ("namespace", &key.3), ("stateKey", &key.4)])?;
    let before = tx.one(plugin_state::Entity::find_by_id(key.clone())).await?;
    let (plugin_id, scope_kind, scope_id, namespace, state_key) = key;
    let (company_id, value) = (company_of(tx), Stored(value));
    let after = plugin_state::Model { plugin_id, scope_kind, scope_id, namespace, state_key, company_id, value };
    match before {
        Some(before) => tx.save(&before, &after).await,
        None => tx.insert(&after).await,
    }
}

pub async fn delete(tx: &Tx, plugin: PluginId, key: StateKey) -> Result<()> {
    match tx.one(plugin_state::Entity::find_by_id(key.of(plugin))).await? {
        Some(row) => tx.delete(&row).await,
        None => Ok(()),
    }
}

/// Replaces the company's entity of that type and `externalId`, or with no such id the one of that scope.
pub async fn upsert(tx: &Tx, plugin: PluginId, draft: EntityDraft) -> Result<plugin_entity::Model> {
    use plugin_entity::{Column, Entity, Model};
    let ids = [("scopeId", &draft.scope_id), ("externalId", &draft.external_id)];
    require_small(&draft.data, ids.into_iter().filter_map(|(field, id)| Some((field, id.as_ref()?))))?;
    let is = |column: Column, id: Option<sea_orm::Value>| id.map_or_else(|| column.is_null(), |id| column.eq(id));
    let mut same = Entity::find()
        .filter(Column::PluginId.eq(plugin))
        .filter(Column::EntityType.eq(&*draft.entity_type))
        .filter(is(Column::ExternalId, draft.external_id.clone().map(Into::into)))
        .filter(is(Column::CompanyId, company_of(tx).map(Into::into)));
    if draft.external_id.is_none() {
        let scope_id = is(Column::ScopeId, draft.scope_id.clone().map(Into::into));
        same = same.filter(Column::ScopeKind.eq(draft.scope_kind)).filter(scope_id);
    }
    let before = tx.one(same).await?;
    let after = Model {
        id: before.as_ref().map_or_else(PluginEntityId::generate, |before| before.id),
        plugin_id: plugin,
        company_id: company_of(tx),
        entity_type: draft.entity_type.into(),
        scope_kind: draft.scope_kind,
        scope_id: draft.scope_id,
        external_id: draft.external_id,
        title: draft.title.map(Into::into),
        status: draft.status.map(Into::into),
        data: Stored(draft.data),
        created_at: before.as_ref().map_or(tx.now, |before| before.created_at),
        updated_at: tx.now,
    };
    match before {
        Some(before) => tx.save(&before, &after).await?,
        None => tx.insert(&after).await?,
    }
    Ok(after)
}

/// Those of these companies and of none, oldest first.
pub fn entities(plugin: PluginId, companies: Vec<CompanyId>, filter: EntityFilter) -> Select<plugin_entity::Entity> {
    use plugin_entity::{Column, Entity};
    let conditions = Condition::all()
        .add(Column::PluginId.eq(plugin))
        .add(Condition::any().add(Column::CompanyId.is_null()).add(Column::CompanyId.is_in(companies)))
        .add_option(filter.entity_type.map(|kind| Column::EntityType.eq(kind)))
        .add_option(filter.scope_kind.map(|kind| Column::ScopeKind.eq(kind)))
        .add_option(filter.scope_id.map(|id| Column::ScopeId.eq(id)))
        .add_option(filter.external_id.map(|id| Column::ExternalId.eq(id)));
    Entity::find().filter(conditions).order_by_asc(Column::Id)
}

fn company_of(tx: &Tx) -> Option<CompanyId> {
    Some(tx.company_id).filter(|company| *company != CompanyId::INSTANCE)
}

fn require_small<'k>(value: &impl Serialize, keys: impl IntoIterator<Item = (&'k str, &'k String)>) -> Result<()> {
    if let Some((field, _)) = keys.into_iter().find(|(_, key)| key.len() > LONGEST_KEY) {
        return Err(Error::invalid(field, format!("may have at most {LONGEST_KEY} bytes")));
    }
    if serde_json::to_vec(value)?.len() > MOST_BYTES {
        return Err(Error::too_large("A stored value", MOST_BYTES));
    }
    Ok(())
}
