//! Puts each new attention item in the activity log, from where it is delivered like any other event.
//!
//! Items are computed and not stored, so a new one is found by comparing the list with the marks of the last look.

use std::collections::HashMap;

use holdco_entities::attention_mark::{Column, Entity, Model};

use crate::domain::{
    attention::{self, AttentionItem},
    prelude::*,
};

pub async fn has_changed(db: &Db, company: CompanyId) -> Result<bool> {
    let (new, gone) = compare(db, company).await?;
    Ok(!new.is_empty() || !gone.is_empty())
}

pub async fn raise_new(tx: &mut Tx) -> Result<()> {
    for (mark, item) in bring_up_to_date(tx).await? {
        tx.record(Action::AttentionRaised, &mark, json!({ "item": item }))?;
    }
    Ok(())
}

/// What is on the list before any destination wants it is not news.
pub(super) async fn start_from_now(tx: &Tx) -> Result<()> {
    bring_up_to_date(tx).await.map(drop)
}

/// Returns the new items, oldest first.
async fn bring_up_to_date(tx: &Tx) -> Result<Vec<(Model, AttentionItem)>> {
    let (mut new, gone) = compare(tx, tx.company_id).await?;
    if !gone.is_empty() {
        tx.execute(Entity::delete_many().filter(Column::Id.is_in(gone))).await?;
    }
    new.sort_by(|a, b| (a.since, &a.id).cmp(&(b.since, &b.id)));
    let mark = |item: &AttentionItem| Model {
        id: AttentionMarkId::generate(),
        company_id: tx.company_id,
        item_id: item.id.clone(),
        title: item.title.clone(),
    };
    let marks: Vec<_> = new.iter().map(mark).collect();
    tx.insert_all(&marks).await?;
    Ok(marks.into_iter().zip(new).collect())
}

/// The items that have no mark, and the marks that have no item.
async fn compare(db: &Db, company: CompanyId) -> Result<(Vec<AttentionItem>, Vec<AttentionMarkId>)> {
    let items = attention::list(db, company).await?;
    let mut items: HashMap<_, _> = items.into_iter().map(|item| (item.id.clone(), item)).collect();
    let marks = db.all(Entity::find().filter(Column::CompanyId.eq(company))).await?;
    let gone = marks.iter().filter(|mark| items.remove(&mark.item_id).is_none()).map(|mark| mark.id).collect();
    Ok((items.into_values().collect(), gone))
}
