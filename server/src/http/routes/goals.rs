use super::prelude::*;
use crate::domain::goals::{self, Goal, GoalFields};

routes! { "Goals":
    /// List a company's goals
    GET "/companies/{companyId}/goals" Member => list_goals;
    /// Create a goal
    POST "/companies/{companyId}/goals" Member => create_goal;
    /// Get a goal
    GET "/goals/{goalId}" Member => get_goal;
    /// Change a goal
    PATCH "/goals/{goalId}" Member => update_goal;
    /// Delete a goal that nothing traces to
    DELETE "/goals/{goalId}" Board => delete_goal;
}

async fn list_goals(caller: Caller, InCompany(company): InCompany, Query(paging): Query<Paging>) -> Result<Page<Goal>> {
    let page = paging.oldest_first(caller.db(), goals::of(company)).await?;
    page.then(async |goals| goals::show_all(caller.db(), company, goals).await).await
}

async fn create_goal(
    creator: Creator,
    InCompany(company): InCompany,
    Body(fields): Body<GoalFields>,
) -> Result<Created<Goal>> {
    creator
        .create(company, async |tx| {
            let goal = goals::create(tx, fields).await?;
            goals::show(tx, goal).await
        })
        .await
}

async fn get_goal(caller: Caller, Found(goal): Found<goal::Model>) -> Result<Json<Goal>> {
    goals::show(caller.db(), goal).await.map(Json)
}

async fn update_goal(caller: Caller, Found(goal): Found<goal::Model>, patch: Patch<GoalFields>) -> Result<Json<Goal>> {
    let (id, company) = (goal.id, goal.company_id);
    let fields = patch.of(goals::show(caller.db(), goal)).await?;
    goals::show(caller.db(), caller.write(company, async move |tx| goals::update(tx, id, fields).await).await?)
        .await
        .map(Json)
}

async fn delete_goal(caller: Caller, Found(goal): Found<goal::Model>) -> Result<Json<goal::Model>> {
    caller.write(goal.company_id, async move |tx| goals::delete(tx, goal.id).await).await.map(Json)
}
