//! The latest lines of each plugin's log.

use holdco_entities::plugin_log::{Column, Entity, Model};
use strum::VariantArray;

use crate::domain::prelude::*;

const KEPT: u64 = 2000;

#[apply(filter)]
pub struct PluginLogFilter {
    /// This level and those above it.
    pub level: Option<PluginLogLevel>,
}

/// Newest first.
pub async fn list(db: &Db, plugin: PluginId, filter: PluginLogFilter, paging: Paging) -> Result<Page<Model>> {
    let levels = PluginLogLevel::VARIANTS.iter().copied().filter(|level| Some(*level) >= filter.level);
    let past = Condition::all().add_option(paging.cursor::<PluginLogId>()?.map(|last| Column::Id.lt(last)));
    let query = newest_first(plugin).filter(Column::Level.is_in(levels)).filter(past);
    paging.for_history().take(db, query, |line| line.id.to_string()).await
}

pub async fn append(tx: &Tx, plugin: PluginId, lines: &[Model]) -> Result<()> {
    if !tx.exists(plugin::Entity::find_by_id(plugin)).await? {
        return Ok(());
    }
    tx.insert_all(lines).await?;
    let beyond: Vec<PluginLogId> = tx.column(newest_first(plugin).offset(KEPT).limit(1), Column::Id).await?;
    for newest in beyond {
        tx.execute(Entity::delete_many().filter(Column::PluginId.eq(plugin)).filter(Column::Id.lte(newest))).await?;
    }
    Ok(())
}

fn newest_first(plugin: PluginId) -> Select<Entity> {
    Entity::find().filter(Column::PluginId.eq(plugin)).order_by_desc(Column::Id)
}
