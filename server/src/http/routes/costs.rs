use super::prelude::*;
use crate::domain::{
    costs::{
        self, CostEvent, NewCost,
        reports::{
            self, AgentCost, BillingCodeCost, CostSummary, DayCost, GoalCost, IssueCost, IssueSpend, ModelCost, Period,
            ProjectCost,
        },
    },
    idempotency,
};

routes! { "Costs":
    /// Book a cost
    ///
    /// If it spends a budget, that scope is stopped in the same transaction.
    POST "/companies/{companyId}/cost-events" Member => report_cost;
    /// List the ledger, latest first
    GET "/companies/{companyId}/cost-events" Member => list_cost_events;
    /// Get the total spend
    GET "/companies/{companyId}/costs/summary" Member => get_cost_summary;
    /// Break the spend down by agent
    GET "/companies/{companyId}/costs/by-agent" Member => list_costs_by_agent;
    /// Break the spend down by issue
    GET "/companies/{companyId}/costs/by-issue" Member => list_costs_by_issue;
    /// Break the spend down by project
    GET "/companies/{companyId}/costs/by-project" Member => list_costs_by_project;
    /// Break the spend down by goal
    GET "/companies/{companyId}/costs/by-goal" Member => list_costs_by_goal;
    /// Break the spend down by billing code
    GET "/companies/{companyId}/costs/by-billing-code" Member => list_costs_by_billing_code;
    /// Break the spend down by model
    GET "/companies/{companyId}/costs/by-model" Member => list_costs_by_model;
    /// Break the spend down by UTC day
    GET "/companies/{companyId}/costs/by-day" Member => list_costs_by_day;
    /// Get what an issue has cost, alone and with its sub-issues
    GET "/issues/{issueId}/costs" Member => get_issue_costs;
}

macro_rules! breakdowns {
    ($($handler:ident: $report:ident -> $row:ty;)+) => {$(
        async fn $handler(caller: Caller, InCompany(company): InCompany, Query(period): Query<Period>) -> Result<Vec<$row>> {
            reports::$report(caller.db(), company, period).await
        }
    )+};
}

breakdowns! {
    list_costs_by_agent: by_agent -> AgentCost;
    list_costs_by_issue: by_issue -> IssueCost;
    list_costs_by_project: by_project -> ProjectCost;
    list_costs_by_goal: by_goal -> GoalCost;
    list_costs_by_billing_code: by_billing_code -> BillingCodeCost;
    list_costs_by_model: by_model -> ModelCost;
    list_costs_by_day: by_day -> DayCost;
}

async fn report_cost(
    Creator { caller, key }: Creator,
    InCompany(company): InCompany,
    Body(new): Body<NewCost>,
) -> Result<Created<CostEvent>> {
    let book =
        async |tx: &mut _| idempotency::once(tx, key, async |tx| costs::report(tx, new).await.map(costs::show)).await;
    if caller.actor.is_person() {
        return caller.write(company, book).await.map(Created);
    }
    // Money that is gone is booked even if its agent has been paused since, so an agent is not confirmed.
    caller.app.store.write(caller.actor, company, book).await.map(Created)
}

async fn list_cost_events(
    caller: Caller,
    InCompany(company): InCompany,
    Query(period): Query<Period>,
    Query(paging): Query<Paging>,
) -> Result<Page<CostEvent>> {
    reports::events(caller.db(), company, period, paging).await
}

async fn get_cost_summary(
    caller: Caller,
    InCompany(company): InCompany,
    Query(period): Query<Period>,
) -> Result<Json<CostSummary>> {
    reports::summary(caller.db(), company, period).await.map(Json)
}

async fn get_issue_costs(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Json<IssueSpend>> {
    reports::of_issue(caller.db(), &issue).await.map(Json)
}
