use super::{audit::NowOrThen, prelude::*};
use crate::domain::audit::replay::{self, Moment};
use crate::domain::{
    agents::{self, Agent, AgentFields},
    budgets::{self, BudgetOverview, Policy, PolicyFields, Resolution},
    companies::{Company, CompanyFields},
};

routes! { "Budgets":
    /// Get every budget with its spend, and the open incidents
    GET "/companies/{companyId}/budgets/overview" Member => get_budget_overview;
    /// Set a company's monthly budget
    PATCH "/companies/{companyId}/budgets" Board => set_company_budget;
    /// Set an agent's monthly budget; with 0, only the company's applies
    PATCH "/agents/{agentId}/budgets" Board => set_agent_budget;
    /// Set a budget for a company, an agent, a project or an issue
    POST "/companies/{companyId}/budgets/policies" Board => set_budget_policy;
    /// Get a budget
    ///
    /// With `asOf`, also one that has been removed. From then on its `amountMicros` is 0.
    GET "/companies/{companyId}/budgets/policies/{policyId}" Member => get_budget_policy;
    /// Remove a budget
    DELETE "/companies/{companyId}/budgets/policies/{policyId}" Board => remove_budget_policy;
    /// Raise a budget that warns or stops, or leave it as it is
    POST "/companies/{companyId}/budget-incidents/{incidentId}/resolve" Board => resolve_budget_incident;
}

#[apply(input)]
struct MonthlyBudget {
    budget_monthly_cents: BudgetCents,
}

async fn get_budget_overview(caller: Caller, InCompany(company): InCompany) -> Result<Json<BudgetOverview>> {
    budgets::overview(caller.db(), company).await.map(Json)
}

async fn set_company_budget(
    caller: Caller,
    InCompany(company): InCompany,
    Body(budget): Body<MonthlyBudget>,
) -> Result<Json<Company>> {
    let fields = CompanyFields { budget_monthly_cents: Some(budget.budget_monthly_cents), ..CompanyFields::default() };
    super::companies::change(&caller, company, fields).await
}

async fn set_agent_budget(
    caller: Caller,
    Found(agent): Found<agent::Model>,
    Body(budget): Body<MonthlyBudget>,
) -> Result<Json<Agent>> {
    let fields = AgentFields { budget_monthly_cents: Some(budget.budget_monthly_cents), ..AgentFields::default() };
    super::agents::change(&caller, &agent, async |tx, id| agents::update(tx, id, fields).await).await
}

async fn set_budget_policy(
    caller: Caller,
    InCompany(company): InCompany,
    Body(fields): Body<PolicyFields>,
) -> Result<Json<Policy>> {
    budgets::show(caller.db(), caller.write(company, async |tx| budgets::set_policy(tx, fields).await).await?)
        .await
        .map(Json)
}

async fn get_budget_policy(
    caller: Caller,
    InCompany(company): InCompany,
    Path(id): Path<PolicyId>,
    Query(moment): Query<Moment>,
) -> Result<NowOrThen<Policy>> {
    let db = caller.db();
    match moment.as_of {
        Some(time) => replay::state(db, company, EntityType::BudgetPolicy, id.0, time).await.map(NowOrThen::Then),
        None => budgets::show(db, db.get(company, id).await?).await.map(NowOrThen::Now),
    }
}

async fn remove_budget_policy(
    caller: Caller,
    InCompany(company): InCompany,
    Path(id): Path<PolicyId>,
) -> Result<Json<Done>> {
    caller.write(company, async move |tx| budgets::remove(tx, id).await).await.map(|()| DONE)
}

async fn resolve_budget_incident(
    caller: Caller,
    InCompany(company): InCompany,
    Path(id): Path<IncidentId>,
    Body(resolution): Body<Resolution>,
) -> Result<Json<incident::Model>> {
    caller.write(company, async move |tx| budgets::resolve(tx, id, resolution).await).await.map(Json)
}
