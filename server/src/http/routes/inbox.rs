use super::prelude::*;
use crate::domain::inbox::{self, InboxEntry, InboxFilter, InboxSettings, Subscription};

routes! { "Inbox":
    /// List the issues that have news for the caller, the latest first
    GET "/companies/{companyId}/inbox" Person => list_inbox;
    /// Mark the caller's whole inbox read
    POST "/companies/{companyId}/inbox/read" Person => mark_inbox_read;
    /// Get the kinds of news that the caller has muted
    GET "/companies/{companyId}/inbox/settings" Person => get_inbox_settings;
    /// Set the kinds of news that the caller mutes
    PUT "/companies/{companyId}/inbox/settings" Person => set_inbox_settings;
    /// Mark an issue read
    POST "/issues/{issueId}/read" Person => mark_issue_read;
    /// Mark an issue unread
    DELETE "/issues/{issueId}/read" Person => mark_issue_unread;
    /// Say whether the caller follows an issue
    GET "/issues/{issueId}/subscription" Person => get_subscription;
    /// Follow or mute an issue
    PUT "/issues/{issueId}/subscription" Person => set_subscription;
}

#[apply(input)]
struct SubscriptionChange {
    state: SubscriptionState,
}

async fn list_inbox(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<InboxFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<InboxEntry>> {
    inbox::list(caller.db(), company, caller.user()?, filter, paging).await
}

async fn mark_inbox_read(caller: Caller, InCompany(company): InCompany) -> Result<Json<Done>> {
    let user = caller.user()?;
    caller.write(company, async move |tx| inbox::mark_all_read(tx, user).await).await.map(|()| DONE)
}

async fn get_inbox_settings(caller: Caller, InCompany(company): InCompany) -> Result<Json<InboxSettings>> {
    inbox::settings(caller.db(), company, caller.user()?).await.map(Json)
}

async fn set_inbox_settings(
    caller: Caller,
    InCompany(company): InCompany,
    Body(settings): Body<InboxSettings>,
) -> Result<Json<InboxSettings>> {
    let user = caller.user()?;
    caller.write(company, async move |tx| inbox::set_settings(tx, user, settings).await).await.map(Json)
}

async fn mark_issue_read(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Json<Done>> {
    let (user, id) = (caller.user()?, issue.id);
    caller.write(issue.company_id, async move |tx| inbox::mark_read(tx, user, id).await).await.map(|()| DONE)
}

async fn mark_issue_unread(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Json<Done>> {
    let (user, id) = (caller.user()?, issue.id);
    caller.write(issue.company_id, async move |tx| inbox::mark_unread(tx, user, id).await).await.map(|()| DONE)
}

async fn get_subscription(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Json<Subscription>> {
    inbox::subscription(caller.db(), &issue, caller.user()?).await.map(Json)
}

async fn set_subscription(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Body(SubscriptionChange { state }): Body<SubscriptionChange>,
) -> Result<Json<Subscription>> {
    let (user, id) = (caller.user()?, issue.id);
    caller.write(issue.company_id, async move |tx| inbox::set_state(tx, user, id, state).await).await?;
    get_subscription(caller, Found(issue)).await
}
