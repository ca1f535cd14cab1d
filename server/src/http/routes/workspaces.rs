use super::prelude::*;
use crate::domain::{
    merges::{
        self, Merge, MergeDetail, MergeFilter,
        figures::{self, FiguresFilter, MergeStats},
        outcomes, queue,
    },
    workspaces::{
        self, Workspace, WorkspaceFields,
        changes::{self, Changes, Diff},
    },
};

routes! { "Workspaces":
    /// List a project's workspaces, of which it has at most one
    GET "/projects/{projectId}/workspaces" Member => list_workspaces;
    /// Give a project its repository, set-up and check
    POST "/projects/{projectId}/workspaces" Board => create_workspace;
    /// Change a project's workspace
    PATCH "/projects/{projectId}/workspaces/{workspaceId}" Board => update_workspace;
    /// Delete a project's workspace, and leave its working trees
    DELETE "/projects/{projectId}/workspaces/{workspaceId}" Board => delete_workspace;
    /// Get an issue's commits, changed files and merges
    GET "/issues/{issueId}/changes" Member => get_issue_changes;
    /// Get an issue's diff
    GET "/issues/{issueId}/diff" Member => get_issue_diff;
    /// List a project's unfinished merges, in the order in which they are taken
    GET "/projects/{projectId}/merge-queue" Member => list_merge_queue;
    /// List a company's merges, newest first
    GET "/companies/{companyId}/merges" Member => list_merges;
    /// Get the success rate, retries and cost of landed work, by agent and by model
    GET "/companies/{companyId}/merge-stats" Member => get_merge_stats;
    /// Get a merge, with its check's output
    GET "/merges/{mergeId}" Member => get_merge;
    /// Try a postponed merge now
    POST "/merges/{mergeId}/retry" Board => retry_merge;
    /// Close a merge's issue as done, without checking or landing its work
    POST "/merges/{mergeId}/skip" Board => skip_merge;
}

async fn list_workspaces(
    caller: Caller,
    Found(project): Found<project::Model>,
    Query(paging): Query<Paging>,
) -> Result<Page<Workspace>> {
    let all = workspaces::of_projects(project.company_id, [project.id]);
    Ok(paging.oldest_first(caller.db(), all).await?.map(workspaces::show))
}

async fn create_workspace(
    creator: Creator,
    Found(project): Found<project::Model>,
    Body(fields): Body<WorkspaceFields>,
) -> Result<Created<Workspace>> {
    let given = workspaces::inspect(creator.caller.db(), None, fields).await?;
    creator
        .create(project.company_id, async move |tx| {
            workspaces::create(tx, project.id, given).await.map(workspaces::show)
        })
        .await
}

async fn update_workspace(
    caller: Caller,
    Found(project): Found<project::Model>,
    Path(id): Path<WorkspaceId>,
    patch: Patch<WorkspaceFields>,
) -> Result<Json<Workspace>> {
    let old = workspaces::get(caller.db(), &project, id).await?;
    let fields = patch.of(async { Ok(workspaces::show(old.clone())) }).await?;
    let given = workspaces::inspect(caller.db(), Some(&old), fields).await?;
    let changed = caller.write(project.company_id, async move |tx| workspaces::update(tx, id, given).await).await?;
    Ok(Json(workspaces::show(changed)))
}

async fn delete_workspace(
    caller: Caller,
    Found(project): Found<project::Model>,
    Path(id): Path<WorkspaceId>,
) -> Result<Json<Workspace>> {
    workspaces::get(caller.db(), &project, id).await?;
    let deleted = caller.write(project.company_id, async move |tx| workspaces::delete(tx, id).await).await?;
    Ok(Json(workspaces::show(deleted)))
}

async fn get_issue_changes(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Json<Changes>> {
    changes::of(&caller.app, &issue).await.map(Json)
}

async fn get_issue_diff(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Json<Diff>> {
    changes::diff(&caller.app, &issue).await.map(Json)
}

async fn list_merge_queue(
    caller: Caller,
    Found(project): Found<project::Model>,
    Query(paging): Query<Paging>,
) -> Result<Page<Merge>> {
    let page = paging.oldest_first(caller.db(), merges::unfinished_in(project.company_id, project.id)).await?;
    page.then(async |records| merges::show_all(caller.db(), project.company_id, records).await).await
}

async fn list_merges(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<MergeFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<Merge>> {
    merges::list(caller.db(), company, filter, paging).await
}

async fn get_merge_stats(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<FiguresFilter>,
) -> Result<Json<MergeStats>> {
    figures::report(caller.db(), company, filter).await.map(Json)
}

async fn get_merge(caller: Caller, Found(merge): Found<merge::Model>) -> Result<Json<MergeDetail>> {
    merges::detail(caller.db(), merge).await.map(Json)
}

async fn retry_merge(caller: Caller, Found(merge): Found<merge::Model>) -> Result<Json<Merge>> {
    let hurried = caller.write(merge.company_id, async move |tx| queue::hurry(tx, merge.id).await).await?;
    caller.app.merge_due.notify_one();
    merges::show(caller.db(), hurried).await.map(Json)
}

async fn skip_merge(caller: Caller, Found(merge): Found<merge::Model>) -> Result<Json<Merge>> {
    let skipped = caller.write(merge.company_id, async move |tx| outcomes::skip(tx, merge.id).await).await?;
    merges::show(caller.db(), skipped).await.map(Json)
}
