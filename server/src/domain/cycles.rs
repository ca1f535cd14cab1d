//! Finds the cycle that a new link would close, so that the refusal can show it.

use std::{
    collections::{HashMap, hash_map::Entry},
    hash::Hash,
    iter,
};

use super::prelude::*;

/// A shortest way from `start` back to itself. `links_from` gives the `(from, to)` links that leave some nodes.
pub async fn through<Id: Copy + Eq + Hash>(
    start: Id,
    links_from: impl AsyncFn(Vec<Id>) -> Result<Vec<(Id, Id)>>,
) -> Result<Option<Vec<Id>>> {
    let mut reached_from = HashMap::new();
    let mut frontier = vec![start];
    while !frontier.is_empty() {
        let batch = frontier.drain(..frontier.len().min(1000)).collect();
        for (from, to) in links_from(batch).await? {
            if to == start {
                let back = iter::successors(Some(from), |node| reached_from.get(node).copied());
                let mut path: Vec<_> = iter::once(start).chain(back).collect();
                path.reverse();
                return Ok(Some(path));
            }
            if let Entry::Vacant(unseen) = reached_from.entry(to) {
                unseen.insert(from);
                frontier.push(to);
            }
        }
    }
    Ok(None)
}

/// Refuses a cycle through `start` in a tree whose rows point at their parent.
pub async fn refuse_in_tree<M: crate::store::Record<Id: Eq + Hash + Serialize>>(
    tx: &Tx,
    field: &str,
    start: M::Id,
    parent_of: fn(&M) -> Option<M::Id>,
    name_of: fn(&M) -> &str,
) -> Result<()> {
    let links = async |ids| {
        let rows: Vec<M> = tx.get_many(tx.company_id, ids).await?;
        Ok(rows.iter().filter_map(|row| Some((row.id(), parent_of(row)?))).collect())
    };
    match through(start, links).await? {
        Some(path) => Err(refusal(tx, field, path, name_of).await?),
        None => Ok(()),
    }
}

pub async fn refusal<M: crate::store::Record<Id: Serialize>>(
    tx: &Tx,
    field: &str,
    path: Vec<M::Id>,
    name_of: fn(&M) -> &str,
) -> Result<Error> {
    let mut names = Vec::new();
    for id in &path {
        names.push(name_of(&tx.load(*id).await?).to_owned());
    }
    let message = format!("{field} would make a cycle: {}. Remove one of these links first.", names.join(" → "));
    Ok(Error::broken_rule("cycle", message).with_details(json!({ "path": names, "ids": path })))
}
