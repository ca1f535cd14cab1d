use sea_orm::QuerySelect;

use super::{audit::NowOrThen, prelude::*};
use crate::domain::audit::replay::{self, Moment};
use crate::{
    domain::issues::{
        self, Edit, Issue, IssueDetail, IssueFields, IssueFilter,
        checkout::{self, Checkout},
        context::{self, ContextFilter, HeartbeatContext},
        labels::{self, NewLabel},
        listing,
        overview::{self, IssueOverview},
        review::{self, Verdict},
        search::{self, SearchFilter, SearchResults},
    },
    store::Tx,
};

routes! { "Issues":
    /// List or search a company's issues
    GET "/companies/{companyId}/issues" Member => list_issues;
    /// Create an issue
    POST "/companies/{companyId}/issues" Member => create_issue;
    /// Search issues and their comments, best match first
    GET "/companies/{companyId}/search" Member => search_issues;
    /// List the 100 most urgent `todo` issues that nothing blocks: those with no assignee, and the calling agent's
    GET "/companies/{companyId}/ready-issues" Member => list_ready_issues;
    /// Check out the first of the ready issues
    POST "/companies/{companyId}/ready-issues/take" Agent => take_ready_issue;
    /// Get an issue by its id or identifier
    GET "/issues/{issueId}" Member => get_issue;
    /// Change an issue, with a comment if you like
    PATCH "/issues/{issueId}" Member => update_issue;
    /// Delete an issue that has no sub-issues
    DELETE "/issues/{issueId}" Board => delete_issue;
    /// Create a sub-issue
    POST "/issues/{issueId}/children" Member => create_sub_issue;
    /// Get all that is needed to start on an issue
    GET "/issues/{issueId}/heartbeat-context" Member => get_heartbeat_context;
    /// Get an issue's sub-issues, attachments, approvals, cost and blocker graph
    GET "/issues/{issueId}/overview" Member => get_issue_overview;
    /// Take an issue; of several callers, exactly one gets it
    POST "/issues/{issueId}/checkout" Member => check_out_issue;
    /// Give an issue up: back to `todo`, with no assignee
    POST "/issues/{issueId}/release" Member => release_issue;
    /// Approve an issue that is in review, or send it back to its last author
    ///
    /// For its reviewers, and for the board in their stead. Nobody reviews their own work.
    POST "/issues/{issueId}/review" Member => review_issue;
    /// Free an issue's lock, and stop the run that held it
    POST "/issues/{issueId}/admin/force-release" Board => force_release_issue;
    /// List a company's labels
    GET "/companies/{companyId}/labels" Member => list_labels;
    /// Create a label
    POST "/companies/{companyId}/labels" Member => create_label;
    /// Delete a label, and take it off every issue
    DELETE "/labels/{labelId}" Board => delete_label;
}

#[apply(view)]
struct UpdatedIssue {
    #[serde(flatten)]
    issue: Issue,
    /// Each field that changed, as `{from, to}`.
    #[schema(value_type = HashMap<String, Value>)]
    changes: Value,
    comment: Option<comment::Model>,
}

#[apply(view)]
struct TakenIssue {
    /// `null` if none is ready.
    issue: Option<Issue>,
}

#[apply(filter)]
struct ForceRelease {
    clear_assignee: Option<bool>,
}

#[apply(view)]
struct ForceReleased {
    issue: Issue,
    previous: PreviousLock,
}

#[apply(view)]
struct PreviousLock {
    checkout_run_id: Option<RunId>,
    execution_run_id: Option<RunId>,
}

async fn create(tx: &mut Tx, fields: IssueFields) -> Result<Issue> {
    let issue = issues::create(tx, fields).await?;
    issues::show(tx, issue).await
}

async fn list_issues(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<IssueFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<Issue>> {
    listing::list(caller.db(), company, filter, paging).await
}

async fn create_issue(
    creator: Creator,
    InCompany(company): InCompany,
    Body(fields): Body<IssueFields>,
) -> Result<Created<Issue>> {
    creator.create(company, async |tx| create(tx, fields).await).await
}

async fn create_sub_issue(
    creator: Creator,
    Found(parent): Found<issue::Model>,
    Body(fields): Body<IssueFields>,
) -> Result<Created<Issue>> {
    if fields.parent_id.flatten().is_some_and(|named| named != parent.id) {
        return Err(Error::invalid("parentId", "is not the issue in the path"));
    }
    let fields = IssueFields { parent_id: Some(Some(parent.id)), ..fields };
    creator.create(parent.company_id, async |tx| create(tx, fields).await).await
}

async fn search_issues(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<SearchFilter>,
) -> Result<Json<SearchResults>> {
    search::search(caller.db(), company, filter).await.map(Json)
}

async fn list_ready_issues(caller: Caller, InCompany(company): InCompany) -> Result<Vec<Issue>> {
    let ready = listing::with_short_descriptions(listing::ready(company, caller.actor.agent_id()).limit(100));
    issues::show_all(caller.db(), company, caller.db().all(ready).await?).await
}

async fn take_ready_issue(caller: Caller, InCompany(company): InCompany) -> Result<Json<TakenIssue>> {
    let (_, agent) = caller.agent()?;
    let issue = match caller.write(company, async move |tx| checkout::take_next(tx, agent).await).await? {
        Some(issue) => Some(issues::show(caller.db(), issue).await?),
        None => None,
    };
    Ok(Json(TakenIssue { issue }))
}

async fn get_issue(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Query(moment): Query<Moment>,
) -> Result<NowOrThen<IssueDetail>> {
    match moment.as_of {
        Some(time) => {
            replay::state(caller.db(), issue.company_id, EntityType::Issue, issue.id.0, time).await.map(NowOrThen::Then)
        }
        None => issues::detail(caller.db(), issue).await.map(NowOrThen::Now),
    }
}

async fn update_issue(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    patch: Patch<IssueFields>,
) -> Result<Json<UpdatedIssue>> {
    let (id, company) = (issue.id, issue.company_id);
    let fields = patch.of(issues::detail(caller.db(), issue)).await?;
    let Edit { issue, changes, comment } =
        caller.write(company, async move |tx| issues::update(tx, id, fields).await).await?;
    Ok(Json(UpdatedIssue { issue: issues::show(caller.db(), issue).await?, changes, comment }))
}

async fn delete_issue(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Json<Issue>> {
    let (issue, files) = caller.write(issue.company_id, async move |tx| issues::delete(tx, issue.id).await).await?;
    caller.app.store.discard_files(files).await;
    issues::show(caller.db(), issue).await.map(Json)
}

async fn get_heartbeat_context(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Query(filter): Query<ContextFilter>,
) -> Result<Json<HeartbeatContext>> {
    context::of(caller.db(), issue, filter).await.map(Json)
}

async fn get_issue_overview(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Json<IssueOverview>> {
    overview::of(caller.db(), caller.actor, &issue).await.map(Json)
}

async fn check_out_issue(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Body(request): Body<Checkout>,
) -> Result<Json<Issue>> {
    let issue =
        caller.write(issue.company_id, async move |tx| checkout::check_out(tx, issue.id, request).await).await?;
    issues::show(caller.db(), issue).await.map(Json)
}

async fn release_issue(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Json<Issue>> {
    let issue = caller.write(issue.company_id, async move |tx| checkout::release(tx, issue.id).await).await?;
    issues::show(caller.db(), issue).await.map(Json)
}

async fn review_issue(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Body(verdict): Body<Verdict>,
) -> Result<Json<Issue>> {
    let issue = caller.write(issue.company_id, async move |tx| review::decide(tx, issue.id, verdict).await).await?;
    issues::show(caller.db(), issue).await.map(Json)
}

async fn force_release_issue(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Query(options): Query<ForceRelease>,
) -> Result<Json<ForceReleased>> {
    let clear = options.clear_assignee == Some(true);
    let (issue, run) =
        caller.write(issue.company_id, async move |tx| checkout::force_release(tx, issue.id, clear).await).await?;
    let previous = PreviousLock { checkout_run_id: run, execution_run_id: run };
    Ok(Json(ForceReleased { issue: issues::show(caller.db(), issue).await?, previous }))
}

async fn list_labels(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<label::Model>> {
    paging.oldest_first(caller.db(), labels::of(company)).await
}

async fn create_label(
    creator: Creator,
    InCompany(company): InCompany,
    Body(new): Body<NewLabel>,
) -> Result<Created<label::Model>> {
    creator.create(company, async |tx| labels::create(tx, new).await).await
}

async fn delete_label(caller: Caller, Found(label): Found<label::Model>) -> Result<Json<label::Model>> {
    caller.write(label.company_id, async move |tx| labels::delete(tx, label.id).await).await.map(Json)
}
