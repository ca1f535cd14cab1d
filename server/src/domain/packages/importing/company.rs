//! The company itself, its goals, and budgets of every scope.

use holdco_entities::company::{Column, Entity, Model};
use uuid::Uuid;

use super::{report::ImportedCompany, request::AgentSelection, *};
use crate::domain::{budgets, companies, goals};

/// Founds the company, or takes the one that was named. A package never loosens an existing company's rules.
pub async fn settle(tx: &mut Tx, import: &Import) -> Result<ImportedCompany> {
    let (request, packaged) = (&import.request, &import.manifest.company);
    let profile = request.parts().company.then_some(packaged);
    let description = profile.and_then(|profile| profile.description.as_ref());
    let in_file =
        |error: Error| if error.is_refusal() { invalid(format!("{}: {error}", packaged.path)) } else { error };
    let action = match &request.target {
        Some(ImportTarget::ExistingCompany { .. })
            if profile.is_some() && request.strategy() == CollisionStrategy::Replace =>
        {
            let profile = fields(json!({ "name": packaged.name, "description": description })).map_err(in_file)?;
            companies::update(tx, profile).await?;
            Outcome::Updated
        }
        Some(ImportTarget::ExistingCompany { .. }) => Outcome::Unchanged,
        target => {
            let name = match target {
                Some(ImportTarget::NewCompany { new_company_name: Some(name) }) => name.0.clone(),
                _ => free_name(tx, &packaged.name).await?,
            };
            let given = json!({
                "name": name,
                "description": description,
                "requireBoardApprovalForNewAgents": profile.and_then(|profile| profile.require_board_approval_for_new_agents),
                "workingHours": profile.map(|profile| &profile.working_hours),
            });
            companies::found(tx, import.company_id, fields(given).map_err(in_file)?).await.map_err(in_file)?;
            let budgets = profile.map(|profile| &*profile.budgets).unwrap_or_default();
            set_budgets(tx, BudgetScope::Company, import.company_id.0, budgets).await.map_err(in_file)?;
            Outcome::Created
        }
    };
    let shown = companies::show(tx, tx.load(tx.company_id).await?).await?;
    let Model { id, name, issue_prefix, .. } = shown.record;
    Ok(ImportedCompany { id, name, issue_prefix, action, budget_monthly_cents: shown.budget_monthly_cents })
}

async fn free_name(db: &Db, name: &str) -> Result<String> {
    let in_use = Entity::find().filter(Column::Status.ne(CompanyStatus::Archived));
    let taken: Vec<String> = db.column(in_use, Column::Name).await?;
    let numbered = (2..).map(|number| format!("{name:.190} ({number})"));
    Ok([name.to_owned()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default())
}

pub async fn set_budgets(tx: &mut Tx, scope: BudgetScope, id: Uuid, all: &[PackagedBudget]) -> Result<()> {
    for budget in all {
        let mut policy = json!(budget);
        (policy["scopeType"], policy["scopeId"]) = (json!(scope), json!(id));
        budgets::set_policy(tx, fields(policy)?).await?;
    }
    Ok(())
}

/// A goal that the company has already, by its title, is not made again.
pub async fn add_goals(tx: &mut Tx, job: &mut Job<'_>) -> Result<()> {
    let manifest = job.manifest;
    let (place, mut created) = (&manifest.company.path, Vec::new());
    for goal in &manifest.goals {
        if let Some(id) = job.known.goals.named(&goal.title) {
            job.known.goals.add(&goal.slug, id);
            job.done.goals.push(Entry::new(Outcome::Skipped, &goal.slug, id, &goal.title).because(Some(NAME_TAKEN)));
            continue;
        }
        let mut given = json!(goal);
        given["ownerAgentId"] = json!(job.agent(place, goal.owner_agent_slug.as_ref()));
        let result = async { goals::create(tx, fields(given)?).await }.await;
        let Some(record) = job.check(place, result)? else { continue };
        job.known.goals.add(&goal.slug, record.id);
        job.done.goals.push(Entry::new(Outcome::Created, &goal.slug, record.id, &record.title));
        created.push((goal, record.id));
    }
    let mut links = Links::new();
    for (goal, id) in created {
        let Some(parent) = job.find(place, |known| &known.goals, goal.parent_slug.as_ref()) else { continue };
        if links.add(id, parent).await? {
            goals::update(tx, id, fields(json!({ "parentId": parent }))?).await?;
        } else {
            job.warn(place, format!("the goal `{}` would be below itself, so it has no parent.", goal.slug));
        }
    }
    Ok(())
}

/// Says what the operator might not expect: parts that were not asked for, and slugs that match nothing.
pub fn note_gaps(job: &mut Job) {
    let (request, manifest, parts) = (job.request, job.manifest, job.request.parts());
    for (is_included, part, count) in
        [(parts.projects, "projects", manifest.projects.len()), (parts.issues, "issues", manifest.issues.len())]
    {
        if !is_included && count > 0 {
            job.warn("include", format!("`{part}` is off, which leaves out {count} of the package's."));
        }
    }
    let ungated = manifest.company.require_board_approval_for_new_agents == Some(false);
    if ungated && parts.company && request.existing_company().is_none() {
        job.warn(&manifest.company.path, "this company lets agents hire without the board's approval.");
    }
    let selected = if let Some(AgentSelection::Slugs(slugs)) = &request.agents { &**slugs } else { &[] };
    for slug in selected.iter().chain(request.adapter_overrides.iter().flat_map(|overrides| overrides.keys())) {
        if manifest.agents.iter().all(|agent| agent.slug != *slug) {
            job.done
                .errors
                .push(format!("The request names the agent `{slug:.200}`, which the package does not have."));
        }
    }
    for key in request.secret_values.iter().flat_map(|values| values.keys()) {
        if manifest.env_inputs.iter().all(|input| !inputs::request_keys(input).contains(key)) {
            job.warn("secretValues", format!("nothing in the package asks for `{key:.200}`."));
        }
    }
}
