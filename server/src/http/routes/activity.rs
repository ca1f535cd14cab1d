use holdco_entities::activity::Model as Activity;

use super::prelude::*;
use crate::domain::activity::{self, ActivityFilter};

routes! { "Activity":
    /// List a company's changes, newest first
    GET "/companies/{companyId}/activity" Member => list_activity;
    /// List what happened to an issue, newest first
    GET "/issues/{issueId}/activity" Member => list_issue_activity;
    /// List the changes that belong to no company, such as sign-ins and board tokens
    GET "/instance/activity" Instance => list_instance_activity;
}

async fn list_activity(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<ActivityFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<Activity>> {
    activity::list(caller.db(), caller.actor, company, filter, paging).await
}

async fn list_issue_activity(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Query(paging): Query<Paging>,
) -> Result<Page<Activity>> {
    let filter = ActivityFilter { issue_id: Some(issue.id), ..ActivityFilter::default() };
    activity::list(caller.db(), caller.actor, issue.company_id, filter, paging).await
}

async fn list_instance_activity(
    caller: Caller,
    Query(filter): Query<ActivityFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<Activity>> {
    activity::list(caller.db(), caller.actor, CompanyId::INSTANCE, filter, paging).await
}
