//! Companies, and the switch that stops one.

use holdco_entities::company::{Column, Entity, Model};
use unicode_normalization::UnicodeNormalization;

use super::{agents, budgets, people, prelude::*, runs, working_hours};

pub const DEFAULT_BUDGET: BudgetCents = BudgetCents(10_000);

#[apply(fields)]
pub struct CompanyFields {
    /// Required when creating.
    pub name: Option<Name>,
    pub description: Option<Option<Prose>>,
    /// `paused` stops every run and starts no other until the company is `active` again.
    pub status: Option<CompanyStatus>,
    pub require_board_approval_for_new_agents: Option<bool>,
    /// A company that is created with none, or with 0, gets $100 a month.
    pub budget_monthly_cents: Option<BudgetCents>,
    /// The only way to have no monthly budget.
    pub budget_unlimited: Option<bool>,
    pub logo_asset_id: Option<Option<AttachmentId>>,
    /// When runs may start. With `null`, at any time.
    pub working_hours: Option<Option<WorkingHours>>,
}

#[apply(view)]
pub struct Company {
    #[serde(flatten)]
    pub record: Model,
    pub budget_monthly_cents: i64,
    pub budget_unlimited: bool,
    pub spent_monthly_cents: i64,
    pub logo_url: Option<String>,
}

pub fn of(user: UserId) -> Select<Entity> {
    let own = people::all_of(user).select_only().column(membership::Column::CompanyId);
    Entity::find().filter(Column::Id.in_subquery(own.into_query()))
}

pub async fn show(db: &Db, record: Model) -> Result<Company> {
    let month = budgets::this_month(db, record.id, BudgetScope::Company, &[record.id.0]).await?[0];
    Ok(Company {
        budget_monthly_cents: month.budget_cents,
        budget_unlimited: month.budget_cents == 0,
        spent_monthly_cents: month.spent_cents,
        logo_url: record.logo_asset_id.map(super::issues::attachments::content_path),
        record,
    })
}

/// Runs as a write to the instance, which keeps issue prefixes unique.
pub async fn create(tx: &mut Tx, fields: CompanyFields) -> Result<Model> {
    found(tx, CompanyId::generate(), fields).await
}

/// Like [`create`], for a caller that has needed the id already.
pub async fn found(tx: &mut Tx, id: CompanyId, mut fields: CompanyFields) -> Result<Model> {
    let name: String = required("name", fields.name.take())?.into();
    let company = Model {
        id,
        issue_prefix: prefix_for(tx, &name).await?,
        name,
        description: fields.description.take().flatten().map(Into::into),
        status: CompanyStatus::Active,
        pause_reason: None,
        issue_counter: 0,
        require_board_approval_for_new_agents: fields.require_board_approval_for_new_agents.unwrap_or(true),
        logo_asset_id: None,
        working_hours: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    tx.found_company(&company).await?;
    people::seat_instance_owner(tx).await?;
    let budget = fields.budget_monthly_cents.filter(|cents| cents.0 > 0);
    let unlimited = fields.budget_unlimited.take() == Some(true);
    if unlimited && budget.is_some() {
        return Err(both_budgets());
    }
    fields.budget_monthly_cents = (!unlimited).then_some(budget.unwrap_or(DEFAULT_BUDGET));
    update(tx, fields).await
}

pub async fn update(tx: &mut Tx, fields: CompanyFields) -> Result<Model> {
    let before: Model = tx.load(tx.company_id).await?;
    tx.require::<attachment::Model>("logoAssetId", fields.logo_asset_id.flatten()).await?;
    let mut after = before.clone();
    set(&mut after.name, fields.name);
    set_or_clear(&mut after.description, fields.description);
    set(&mut after.require_board_approval_for_new_agents, fields.require_board_approval_for_new_agents);
    set(&mut after.logo_asset_id, fields.logo_asset_id);
    set(&mut after.working_hours, fields.working_hours.map(working_hours::checked).transpose()?);
    tx.change(Action::CompanyUpdated, &before, &mut after).await?;

    set_budget(tx, fields.budget_monthly_cents, fields.budget_unlimited).await?;
    match fields.status.filter(|status| *status != before.status) {
        Some(CompanyStatus::Active) => resume(tx).await?,
        Some(CompanyStatus::Paused) => pause(tx, PauseReason::Manual).await?,
        Some(CompanyStatus::Archived) => pause(tx, PauseReason::CompanyArchived).await?,
        None => {}
    }
    tx.load(tx.company_id).await
}

async fn set_budget(tx: &mut Tx, cents: Option<BudgetCents>, unlimited: Option<bool>) -> Result<()> {
    let company = tx.company_id;
    let current = budgets::this_month(tx, company, BudgetScope::Company, &[company.0]).await?[0].budget_cents;
    // A record that is sent back has both fields, and only the one that differs is meant.
    let cents = cents.filter(|cents| cents.0 != current);
    let unlimited = unlimited.filter(|unlimited| *unlimited != (current == 0));
    let amount = match (cents, unlimited) {
        (None, None) => return Ok(()),
        (None | Some(BudgetCents(0)), Some(true)) => BudgetCents(0),
        (Some(_), Some(true)) => return Err(both_budgets()),
        (Some(BudgetCents(0)), _) => return Err(budgets::zero_is_not_unlimited()),
        (Some(cents), _) => cents,
        (None, Some(false)) => DEFAULT_BUDGET,
    };
    budgets::set_monthly(tx, BudgetScope::Company, company.0, amount).await
}

fn both_budgets() -> Error {
    Error::invalid("budgetUnlimited", "cannot be true together with a budgetMonthlyCents")
}

/// Stops the company's runs. Their work waits, and goes on after [`resume`].
pub async fn pause(tx: &mut Tx, reason: PauseReason) -> Result<()> {
    let before: Model = tx.load(tx.company_id).await?;
    if reason == PauseReason::Budget && before.status != CompanyStatus::Active {
        return Ok(());
    }
    let (status, action) = match reason {
        PauseReason::CompanyArchived => (CompanyStatus::Archived, Action::CompanyArchived),
        _ => (CompanyStatus::Paused, Action::CompanyPaused),
    };
    tx.change(action, &before, &mut Model { status, pause_reason: Some(reason), ..before.clone() }).await?;
    runs::suspend(tx, Condition::all(), BudgetScope::Company, reason).await?;
    if status == CompanyStatus::Archived {
        for agent in tx.all(agents::of(tx.company_id).filter(agent::Column::Status.is_in(agents::WORKING))).await? {
            agents::pause(tx, agent.id, reason).await?;
        }
    }
    Ok(())
}

pub async fn resume(tx: &mut Tx) -> Result<()> {
    let before: Model = tx.load(tx.company_id).await?;
    budgets::require_room(tx, before.id.0).await?;
    let mut after = Model { status: CompanyStatus::Active, pause_reason: None, ..before.clone() };
    tx.change(Action::CompanyResumed, &before, &mut after).await?;
    let archived = agents::of(before.id).filter(agent::Column::PauseReason.eq(PauseReason::CompanyArchived));
    for agent in tx.all(archived).await? {
        agents::resume(tx, agent.id).await?;
    }
    tx.dispatch();
    Ok(())
}

/// Returns the attachments whose files are now to be discarded.
pub async fn delete(tx: &mut Tx) -> Result<Vec<AttachmentId>> {
    let company: Model = tx.load(tx.company_id).await?;
    if tx.exists(runs::in_phase(company.id, RunPhase::Executing)).await? {
        let problem = "The company has live runs. Archive it, wait until they have stopped, and delete it then.";
        return Err(Error::conflict("live_runs", problem));
    }
    let attachments = attachment::Entity::find().filter(attachment::Column::CompanyId.eq(company.id));
    let mut attachments = tx.column(attachments, attachment::Column::Id).await?;
    attachments.extend(super::workspaces::trees::packs(tx, company.id).await?);
    tx.release_files(&attachments).await?;
    tx.erase_company(&company).await?;
    Ok(attachments)
}

/// The first three Latin letters of the name, with an `A` added for each clash.
async fn prefix_for(db: &Db, name: &str) -> Result<String> {
    let letters: String = name.nfkd().filter(char::is_ascii_alphabetic).take(3).collect();
    free_prefix(db, if letters.is_empty() { "CO".to_owned() } else { letters.to_ascii_uppercase() }).await
}

pub async fn free_prefix(db: &Db, mut prefix: String) -> Result<String> {
    let taken: Vec<String> =
        db.column(Entity::find().filter(Column::IssuePrefix.starts_with(&prefix)), Column::IssuePrefix).await?;
    while taken.contains(&prefix) {
        prefix.push('A');
    }
    Ok(prefix)
}
