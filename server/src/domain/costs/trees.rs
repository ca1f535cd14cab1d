//! What each issue has cost with its sub-issues. The totals of all time are kept, so the dearest are found at once.

use std::{cmp::Reverse, collections::BTreeMap, iter};

use holdco_entities::tree_cost::{Column, Entity, Model};

use super::totals::{self, Span, Sums};
use crate::domain::{issues, prelude::*};

/// Adds each amount to its issue and to those above it.
pub async fn add(tx: &Tx, amounts: Vec<(IssueId, i64)>) -> Result<()> {
    let row = |(issue_id, cost_micros)| Model { company_id: tx.company_id, issue_id, cost_micros };
    tx.add_up(&rolled_up(tx, amounts).await?.into_iter().map(row).collect::<Vec<_>>()).await
}

/// Follows an issue that leaves its parent, for another or for none.
pub async fn follow_move(tx: &Tx, issue: &issue::Model, to: Option<IssueId>) -> Result<()> {
    let Some(tree) = tx.one(Entity::find_by_id((issue.company_id, issue.id))).await? else { return Ok(()) };
    let taken = issue.parent_id.map(|parent| (parent, -tree.cost_micros));
    add(tx, taken.into_iter().chain(to.map(|parent| (parent, tree.cost_micros))).collect()).await
}

pub(super) struct Tree {
    pub root: IssueId,
    pub cost_micros: i64,
    /// Without the sub-issues.
    pub own: Sums,
}

/// The dearest first.
pub(super) async fn dearest(db: &Db, company: CompanyId, span: Span, most: usize) -> Result<Vec<Tree>> {
    let (trees, own) = if span == Span::AllTime {
        let trees = Entity::find().filter(Column::CompanyId.eq(company)).limit(most as u64);
        let trees = trees.order_by_desc(Column::CostMicros).order_by_asc(Column::IssueId);
        let trees: Vec<(IssueId, i64)> =
            db.rows(trees.select_only().columns([Column::IssueId, Column::CostMicros])).await?;
        let ids: Vec<_> = trees.iter().map(|(id, _)| id.0).collect();
        (trees, totals::by(db, company, Dimension::Issue, Some(&ids), span).await?)
    } else {
        let own = totals::by(db, company, Dimension::Issue, None, span).await?;
        let amounts = own.iter().filter_map(|(key, sums)| Some((key.parse().ok()?, sums.cost_micros))).collect();
        let mut trees = Vec::from_iter(rolled_up(db, amounts).await?);
        trees.sort_by_key(|(_, micros)| Reverse(*micros));
        (trees, own)
    };
    let tree = |(root, cost_micros): (IssueId, i64)| {
        // A tree that has lost its only sub-issue is still on record, with nothing in it.
        let own = own.get(&root.to_string()).copied().or((cost_micros > 0).then(Sums::default))?;
        Some(Tree { root, cost_micros, own })
    };
    Ok(trees.into_iter().take(most).filter_map(tree).collect())
}

async fn rolled_up(db: &Db, amounts: Vec<(IssueId, i64)>) -> Result<BTreeMap<IssueId, i64>> {
    let parents = issues::parents_above(db, amounts.iter().map(|(id, _)| *id).collect()).await?;
    let mut trees = BTreeMap::<IssueId, i64>::new();
    for (id, micros) in amounts {
        // An edit that makes a cycle is refused only after this.
        for id in iter::successors(Some(id), |id| parents.get(id).copied()).take(parents.len() + 1) {
            *trees.entry(id).or_default() += micros;
        }
    }
    Ok(trees)
}
