use holdco_entities::approval::Model as Approval;

use super::prelude::*;
use crate::domain::{
    approvals::{
        self, ApprovalFilter, Decision, NewApproval, Resubmission, Verdict,
        comments::{self, NewApprovalComment},
        links,
    },
    issues::{self, Issue},
};

routes! { "Approvals":
    /// List a company's approvals, newest first
    GET "/companies/{companyId}/approvals" Member => list_approvals;
    /// Ask the board for something
    POST "/companies/{companyId}/approvals" Member => request_approval;
    /// Get an approval
    GET "/approvals/{approvalId}" Member => get_approval;
    /// List the issues that wait for an approval
    GET "/approvals/{approvalId}/issues" Member => list_approval_issues;
    /// Approve a request, which makes its change
    POST "/approvals/{approvalId}/approve" Board => approve;
    /// Reject a request
    POST "/approvals/{approvalId}/reject" Board => reject;
    /// Send a request back to be revised
    POST "/approvals/{approvalId}/request-revision" Board => request_revision;
    /// Hand a revised request in again
    POST "/approvals/{approvalId}/resubmit" Member => resubmit_approval;
    /// List an approval's comments, oldest first
    GET "/approvals/{approvalId}/comments" Member => list_approval_comments;
    /// Comment on an approval
    POST "/approvals/{approvalId}/comments" Member => add_approval_comment;
    /// List the approvals that an issue is linked to
    GET "/issues/{issueId}/approvals" Member => list_issue_approvals;
    /// Make an issue wait for an approval
    POST "/issues/{issueId}/approvals" Member => link_approval;
    /// Unlink an issue from an approval
    DELETE "/issues/{issueId}/approvals/{approvalId}" Member => unlink_approval;
}

#[apply(input)]
struct ApprovalLink {
    approval_id: ApprovalId,
}

macro_rules! verdicts {
    ($($handler:ident: $verdict:ident),+) => {$(
        async fn $handler(caller: Caller, Found(approval): Found<Approval>, Body(decision): Body<Decision>) -> Result<Json<Approval>> {
            let (company, id) = (approval.company_id, approval.id);
            caller.write(company, async move |tx| approvals::decide(tx, id, Verdict::$verdict, decision).await).await.map(Json)
        }
    )+};
}

verdicts!(approve: Approve, reject: Reject, request_revision: RequestRevision);

async fn list_approvals(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<ApprovalFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<Approval>> {
    approvals::list(caller.db(), company, filter, paging).await
}

async fn request_approval(
    creator: Creator,
    InCompany(company): InCompany,
    Body(new): Body<NewApproval>,
) -> Result<Created<Approval>> {
    creator.create(company, async |tx| approvals::request(tx, new).await).await
}

async fn get_approval(Found(approval): Found<Approval>) -> Result<Json<Approval>> {
    Ok(Json(approval))
}

async fn list_approval_issues(caller: Caller, Found(approval): Found<Approval>) -> Result<Vec<Issue>> {
    issues::show_all(caller.db(), approval.company_id, links::issues_of(caller.db(), &approval).await?).await
}

async fn resubmit_approval(
    caller: Caller,
    Found(approval): Found<Approval>,
    Body(revised): Body<Resubmission>,
) -> Result<Json<Approval>> {
    caller
        .write(approval.company_id, async move |tx| approvals::resubmit(tx, approval.id, revised).await)
        .await
        .map(Json)
}

async fn list_approval_comments(
    caller: Caller,
    Found(approval): Found<Approval>,
    Query(paging): Query<Paging>,
) -> Result<Page<approval_comment::Model>> {
    paging.oldest_first(caller.db(), comments::of(&approval)).await
}

async fn add_approval_comment(
    creator: Creator,
    Found(approval): Found<Approval>,
    Body(new): Body<NewApprovalComment>,
) -> Result<Created<approval_comment::Model>> {
    creator.create(approval.company_id, async move |tx| comments::add(tx, approval.id, new).await).await
}

async fn list_issue_approvals(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Vec<Approval>> {
    links::approvals_of(caller.db(), issue.company_id, issue.id).await
}

async fn link_approval(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Body(link): Body<ApprovalLink>,
) -> Result<Json<Approvals, 201>> {
    let (company, id) = (issue.company_id, issue.id);
    caller.write(company, async move |tx| links::link(tx, id, link.approval_id).await).await?;
    Ok(Json(Approvals(links::approvals_of(caller.db(), company, id).await?)))
}

#[apply(view)]
struct Approvals(Vec<approval::Model>);

async fn unlink_approval(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Path(id): Path<ApprovalId>,
) -> Result<Json<Done>> {
    caller.write(issue.company_id, async move |tx| links::unlink(tx, issue.id, id).await).await.map(|()| DONE)
}
