//! How often work lands and what it costs, by agent and by model. The totals change with the merges that they count.

use std::collections::BTreeMap;

use holdco_entities::merge_total::{Column, Entity, Model};

use crate::domain::{
    costs::totals::{self, Span},
    prelude::*,
};

#[apply(filter)]
pub struct FiguresFilter {
    pub project_id: Option<ProjectId>,
}

#[apply(view)]
pub struct MergeStats {
    pub total: MergeFigures,
    pub by_agent: Vec<MergeFigures>,
    pub by_model: Vec<MergeFigures>,
}

#[apply(view)]
#[derive(Default)]
pub struct MergeFigures {
    pub agent_id: Option<AgentId>,
    pub agent_name: Option<String>,
    /// The adapter's type, for an agent that names no model.
    pub model: Option<String>,
    /// Merges that landed or failed. Empty, withdrawn and skipped ones do not count.
    pub attempts: i64,
    pub landed: i64,
    pub conflicts: i64,
    pub failed_checks: i64,
    pub escalations: i64,
    /// All that the landed issues had cost, with their reviews and conflicts.
    pub cost_micros: i64,
    /// `landed` over `attempts`.
    pub success_rate: Option<f64>,
    /// Failed attempts for each landed issue.
    pub retries_per_landed: Option<f64>,
    pub cost_per_landed_micros: Option<i64>,
}

impl MergeFigures {
    fn add(&mut self, row: &Model) {
        self.attempts += row.attempts;
        self.landed += row.landed;
        self.conflicts += row.conflicts;
        self.failed_checks += row.failed_checks;
        self.escalations += row.escalations;
        self.cost_micros += row.cost_micros;
        let ratio = |part: i64, whole: i64| (whole > 0).then(|| part as f64 / whole as f64);
        self.success_rate = ratio(self.landed, self.attempts);
        self.retries_per_landed = ratio(self.attempts - self.landed, self.landed);
        self.cost_per_landed_micros = self.cost_micros.checked_div(self.landed);
    }
}

pub async fn report(db: &Db, company: CompanyId, filter: FiguresFilter) -> Result<MergeStats> {
    let in_project = Condition::all().add_option(filter.project_id.map(|id| Column::ProjectId.eq(id)));
    let mut total = MergeFigures::default();
    let (mut by_agent, mut by_model) = (BTreeMap::<_, MergeFigures>::new(), BTreeMap::<_, MergeFigures>::new());
    for row in db.all(Entity::find().filter(Column::CompanyId.eq(company)).filter(in_project)).await? {
        total.add(&row);
        by_agent.entry(row.agent_id).or_default().add(&row);
        by_model.entry(row.model.clone()).or_default().add(&row);
    }
    let agents: Vec<agent::Model> = db.get_many(company, by_agent.keys().copied().collect()).await?;
    let name = |id| agents.iter().find(|agent| agent.id == id).map(|agent| agent.name.clone());
    let of_agent = |(id, figures)| MergeFigures { agent_id: Some(id), agent_name: name(id), ..figures };
    Ok(MergeStats {
        total,
        by_agent: by_agent.into_iter().map(of_agent).collect(),
        by_model: by_model.into_iter().map(|(model, figures)| MergeFigures { model: Some(model), ..figures }).collect(),
    })
}

/// Returns all that the issue has cost so far.
pub(super) async fn count_success(tx: &Tx, tree: &working_tree::Model) -> Result<i64> {
    let spent = totals::of_one(tx, tx.company_id, Dimension::Issue, tree.issue_id.0, Span::AllTime).await?.cost_micros;
    count(tx, tree, |row| Model { landed: 1, cost_micros: spent - tree.counted_micros, ..row }).await.map(|()| spent)
}

pub(super) async fn count_failure(tx: &Tx, tree: &working_tree::Model, how: MergeStatus, is_last: bool) -> Result<()> {
    let (conflicts, failed_checks) = ((how == MergeStatus::Conflict).into(), (how == MergeStatus::CheckFailed).into());
    count(tx, tree, |row| Model { conflicts, failed_checks, escalations: is_last.into(), ..row }).await
}

async fn count(tx: &Tx, tree: &working_tree::Model, outcome: impl FnOnce(Model) -> Model) -> Result<()> {
    let Some((agent_id, model)) = tree.agent_id.zip(tree.model.clone()) else { return Ok(()) };
    let attempt = Model {
        company_id: tree.company_id,
        project_id: tree.project_id,
        agent_id,
        model,
        attempts: 1,
        landed: 0,
        conflicts: 0,
        failed_checks: 0,
        escalations: 0,
        cost_micros: 0,
    };
    tx.add_up(&[outcome(attempt)]).await
}
