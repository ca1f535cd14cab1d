//! Agents and their reporting lines. Each arrives paused, or as a hire that is paused once it is approved.

use super::{report::ImportedAgent, *};
use crate::domain::{
    agents::{self, AgentFields},
    runs::template,
};

pub async fn add_all(tx: &mut Tx, job: &mut Job<'_>) -> Result<()> {
    let (manifest, request) = (job.manifest, job.request);
    let is_gated = request.existing_company().is_some()
        && tx.load::<holdco_entities::company::Model>(tx.company_id).await?.require_board_approval_for_new_agents;
    let selected: Vec<_> = manifest.agents.iter().filter(|agent| request.selects_agent(&agent.slug)).collect();
    for (agent, has_manager) in managers_first(job, &selected) {
        let result = add(tx, job, agent, has_manager, is_gated).await;
        let imported = job.check(&agent.path, result)?;
        job.done.agents.extend(imported);
    }
    Ok(())
}

/// A hire's approval names its manager, so that has to exist. The flag is `false` where a cycle is cut.
fn managers_first<'a>(job: &mut Job, agents: &[&'a PackagedAgent]) -> Vec<(&'a PackagedAgent, bool)> {
    let mut waiting: HashMap<_, _> = agents.iter().map(|agent| (&agent.slug, *agent)).collect();
    let mut ordered = Vec::new();
    for agent in agents {
        let (mut chain, mut next) = (Vec::new(), Some(&agent.slug));
        while let Some(agent) = next.and_then(|slug| waiting.remove(slug)) {
            chain.push((agent, true));
            next = agent.reports_to_slug.as_ref();
        }
        if chain.iter().any(|(agent, _)| Some(&agent.slug) == next)
            && let Some((top, has_manager)) = chain.last_mut()
        {
            job.warn(&top.path, "it would report to itself, so it reports to the board.");
            *has_manager = false;
        }
        ordered.extend(chain.into_iter().rev());
    }
    ordered
}

async fn add(
    tx: &mut Tx,
    job: &mut Job<'_>,
    agent: &PackagedAgent,
    has_manager: bool,
    is_gated: bool,
) -> Result<ImportedAgent> {
    let (slug, name) = (&agent.slug, job.request.name_for(&agent.slug, &agent.name));
    let collision = job.collide(job.known.agents.named(name));
    if let Collision::Skip(id) = collision {
        job.known.agents.add(slug, id);
        let entry = Entry::new(Outcome::Skipped, slug, id, name).because(Some(NAME_TAKEN));
        return Ok(ImportedAgent { entry, runtime: None, approval_id: None });
    }
    let mut choice = runtime::choose(job, agent)?;
    for (key, is_header) in [("env", false), ("headers", true)] {
        if choice.runtime.schema()["properties"][key].is_object() {
            let is_wanted =
                |input: &PackagedInput| input.agent_slug.as_ref() == Some(slug) && input.is_header == is_header;
            let mut bindings = inputs::bind(tx, job, is_wanted).await?;
            bindings.extend(choice.config.get(key).and_then(Value::as_object).cloned().unwrap_or_default());
            choice.config.extend((!bindings.is_empty()).then(|| (key.to_owned(), bindings.into())));
        }
    }
    let runtime = choice.describe();
    if runtime.command.is_none() {
        job.warn(&agent.path, "it has no command or URL, so it cannot run until it is given one.");
    }
    let prompt_template = template::checked(agent.prompt_template.clone().map(Note));
    let prompt_template =
        prompt_template.inspect_err(|error| job.warn(&agent.path, format!("its prompt template is left out. {error}")));
    let monthly = agent.budgets.iter().find(|budget| {
        budget.window_kind.is_none() && budget.metric.is_none() && budget.hard_stop_enabled != Some(false)
    });
    let given: AgentFields = fields(json!({
        "name": name,
        "role": agent.role,
        "title": agent.title,
        "icon": agent.icon,
        "capabilities": agent.capabilities,
        "instructions": agent.instructions,
        "reportsTo": job.agent(&agent.path, agent.reports_to_slug.as_ref().filter(|_| has_manager)),
        "skills": skills::of_agent(job, agent),
        "contextMode": agent.context_mode,
        "promptTemplate": prompt_template.ok(),
        "adapterType": choice.runtime.kind,
        "adapterConfig": choice.config,
        "replaceAdapterConfig": true,
        "runtimeConfig": agent.runtime_config,
        "workingHours": agent.working_hours,
        "permissions": agent.can_create_agents.map(|may| json!({ "canCreateAgents": may })),
        "privateToUserIds": tx.actor.user_id().filter(|_| agent.private).map(|user| [user]),
        "metadata": agent.metadata,
        "budgetMonthlyCents": monthly.map(|budget| budget.amount),
    }))?;
    let (record, action, reason, approval) = match collision {
        Collision::Create { reason } if is_gated => {
            let hire = agents::hire(tx, given).await?;
            (hire.agent, Outcome::Created, reason, hire.approval)
        }
        Collision::Create { reason } => (agents::create(tx, given).await?, Outcome::Created, reason, None),
        Collision::Replace(id) | Collision::Skip(id) => {
            (agents::update(tx, id, given).await?, Outcome::Updated, None, None)
        }
    };
    company::set_budgets(tx, BudgetScope::Agent, record.id.0, &agent.budgets).await?;
    hold(tx, record.id).await?;
    job.known.agents.add(slug, record.id);
    let entry = Entry::new(action, slug, record.id, &record.name).because(reason);
    Ok(ImportedAgent { entry, runtime: Some(runtime), approval_id: approval.map(|approval| approval.id) })
}

async fn hold(tx: &mut Tx, id: AgentId) -> Result<()> {
    let before = agents::load(tx, id).await?;
    if before.status != AgentStatus::PendingApproval {
        return agents::pause(tx, id, PauseReason::Imported).await.map(drop);
    }
    let mut after = agent::Model { pause_reason: Some(PauseReason::Imported), ..before.clone() };
    tx.change(Action::AgentUpdated, &before, &mut after).await.map(drop)
}
