use super::prelude::*;
use crate::domain::{
    issues::review,
    milestones::{self, Milestone, MilestoneFields},
    projects::{self, Project, ProjectFields},
    workspaces,
};

routes! { "Projects":
    /// List a company's projects
    GET "/companies/{companyId}/projects" Member => list_projects;
    /// Create a project
    POST "/companies/{companyId}/projects" Member => create_project;
    /// Get a project by its id or `urlKey`
    GET "/projects/{projectId}" Member => get_project;
    /// Change a project
    PATCH "/projects/{projectId}" Member => update_project;
    /// Delete a project that has no issues
    DELETE "/projects/{projectId}" Board => delete_project;
    /// List the milestones of all of a company's projects
    GET "/companies/{companyId}/milestones" Member => list_company_milestones;
    /// List a project's milestones
    GET "/projects/{projectId}/milestones" Member => list_milestones;
    /// Create a milestone
    POST "/projects/{projectId}/milestones" Member => create_milestone;
    /// Get a milestone
    GET "/milestones/{milestoneId}" Member => get_milestone;
    /// Change a milestone
    PATCH "/milestones/{milestoneId}" Member => update_milestone;
    /// Delete a milestone that has no issues
    DELETE "/milestones/{milestoneId}" Board => delete_milestone;
}

async fn list_projects(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<Project>> {
    let page = paging.oldest_first(caller.db(), projects::of(company)).await?;
    page.then(async |projects| projects::show_all(caller.db(), company, projects).await).await
}

async fn create_project(
    creator: Creator,
    InCompany(company): InCompany,
    Body(mut fields): Body<ProjectFields>,
) -> Result<Created<Project>> {
    let mut workspace = None;
    if let Some(given) = fields.workspace.take() {
        creator.caller.write(company, async |tx| review::require_board(tx, "give a project a workspace")).await?;
        workspace = Some(workspaces::inspect(creator.caller.db(), None, given).await?);
    }
    creator
        .create(company, async |tx| {
            let project = projects::create(tx, fields).await?;
            if let Some(given) = workspace {
                workspaces::create(tx, project.id, given).await?;
            }
            projects::show(tx, project).await
        })
        .await
}

async fn get_project(caller: Caller, Found(project): Found<project::Model>) -> Result<Json<Project>> {
    projects::show(caller.db(), project).await.map(Json)
}

async fn update_project(
    caller: Caller,
    Found(project): Found<project::Model>,
    patch: Patch<ProjectFields>,
) -> Result<Json<Project>> {
    let (id, company) = (project.id, project.company_id);
    let fields = patch.of(projects::show(caller.db(), project)).await?;
    let changed = caller.write(company, async move |tx| projects::update(tx, id, fields).await).await?;
    projects::show(caller.db(), changed).await.map(Json)
}

async fn delete_project(caller: Caller, Found(project): Found<project::Model>) -> Result<Json<Project>> {
    let deleted = caller.write(project.company_id, async move |tx| projects::delete(tx, project.id).await).await?;
    projects::show(caller.db(), deleted).await.map(Json)
}

async fn list_company_milestones(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<Milestone>> {
    let page = paging.oldest_first(caller.db(), milestones::of_company(company)).await?;
    page.then(async |rows| milestones::show_all(caller.db(), company, rows).await).await
}

async fn list_milestones(
    caller: Caller,
    Found(project): Found<project::Model>,
    Query(paging): Query<Paging>,
) -> Result<Page<Milestone>> {
    let page = paging.oldest_first(caller.db(), milestones::of(&project)).await?;
    page.then(async |rows| milestones::show_all(caller.db(), project.company_id, rows).await).await
}

async fn create_milestone(
    creator: Creator,
    Found(project): Found<project::Model>,
    Body(fields): Body<MilestoneFields>,
) -> Result<Created<Milestone>> {
    creator
        .create(project.company_id, async move |tx| {
            let milestone = milestones::create(tx, project.id, fields).await?;
            milestones::show(tx, milestone).await
        })
        .await
}

async fn get_milestone(caller: Caller, Found(milestone): Found<milestone::Model>) -> Result<Json<Milestone>> {
    milestones::show(caller.db(), milestone).await.map(Json)
}

async fn update_milestone(
    caller: Caller,
    Found(milestone): Found<milestone::Model>,
    patch: Patch<MilestoneFields>,
) -> Result<Json<Milestone>> {
    let (id, company) = (milestone.id, milestone.company_id);
    let fields = patch.of(milestones::show(caller.db(), milestone)).await?;
    let changed = caller.write(company, async move |tx| milestones::update(tx, id, fields).await).await?;
    milestones::show(caller.db(), changed).await.map(Json)
}

async fn delete_milestone(caller: Caller, Found(milestone): Found<milestone::Model>) -> Result<Json<milestone::Model>> {
    caller.write(milestone.company_id, async move |tx| milestones::delete(tx, milestone.id).await).await.map(Json)
}
