use holdco_entities::provider_account::Model as ProviderAccount;

use super::prelude::*;
use crate::domain::gateway::{
    accounts::{self, ProviderAccountFields},
    guarantee::{self, BudgetGuarantee},
};

routes! { "Provider accounts":
    /// List a company's provider accounts; keys are never shown
    GET "/companies/{companyId}/provider-accounts" Board => list_provider_accounts;
    /// Set the company's key for a provider
    ///
    /// It replaces any that the company has for that provider. Agents use it through the metering gateway.
    POST "/companies/{companyId}/provider-accounts" Board => set_provider_account;
    /// Remove a provider account
    DELETE "/provider-accounts/{providerAccountId}" Board => delete_provider_account;
    /// Find out how firmly budgets hold an agent
    GET "/agents/{agentId}/budget-guarantee" Member => get_budget_guarantee;
}

impl Parameter for ProviderAccountId {
    const NAME: &'static str = "providerAccountId";
}

impl Addressed for ProviderAccount {}

async fn list_provider_accounts(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<ProviderAccount>> {
    paging.oldest_first(caller.db(), accounts::of(company)).await
}

async fn set_provider_account(
    caller: Caller,
    InCompany(company): InCompany,
    Body(fields): Body<ProviderAccountFields>,
) -> Result<Json<ProviderAccount>> {
    caller.write(company, async |tx| accounts::set(tx, fields).await).await.map(Json)
}

async fn delete_provider_account(caller: Caller, Found(account): Found<ProviderAccount>) -> Result<Json<Done>> {
    caller.write(account.company_id, async move |tx| accounts::delete(tx, account.id).await).await.map(|()| DONE)
}

async fn get_budget_guarantee(caller: Caller, Found(agent): Found<agent::Model>) -> Result<Json<BudgetGuarantee>> {
    guarantee::of(caller.db(), &agent).await.map(Json)
}
