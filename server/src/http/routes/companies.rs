use std::collections::BTreeMap;

use super::prelude::*;
use crate::{
    data_dir::remove_folder,
    domain::{
        attention::{self, AttentionItem},
        companies::{self, Company, CompanyFields},
        dashboard::{self, CompanyStats, Dashboard},
        digest::{self, Digest, DigestFilter},
    },
};

routes! { "Companies":
    /// List the caller's companies, archived ones too
    GET "/companies" Person => list_companies;
    /// Create a company
    POST "/companies" Instance => create_company;
    /// Count each company's agents and issues
    GET "/companies/stats" Person => get_company_stats;
    /// Get a company
    GET "/companies/{companyId}" Member => get_company;
    /// Change a company, or pause or resume it
    PATCH "/companies/{companyId}" Board => update_company;
    /// Change a company's name, description or logo
    PATCH "/companies/{companyId}/branding" Board => update_company_branding;
    /// Archive a company: pause its agents and stop its runs
    POST "/companies/{companyId}/archive" Board => archive_company;
    /// Delete a company with all that it owns, its log too
    DELETE "/companies/{companyId}" Owner => delete_company;
    /// Get a company's figures
    GET "/companies/{companyId}/dashboard" Member => get_dashboard;
    /// List what needs a person, each item with its cause and next action
    GET "/companies/{companyId}/attention" Member => list_attention;
    /// Sum up what has happened since some time
    GET "/companies/{companyId}/digest" Member => get_digest;
}

#[apply(view)]
struct StatsByCompany(BTreeMap<String, CompanyStats>);

#[apply(fields)]
struct Branding {
    name: Option<Name>,
    description: Option<Option<Prose>>,
    logo_asset_id: Option<Option<AttachmentId>>,
}

pub async fn change(caller: &Caller, company: CompanyId, fields: CompanyFields) -> Result<Json<Company>> {
    let changed = caller.write(company, async |tx| companies::update(tx, fields).await).await?;
    companies::show(caller.db(), changed).await.map(Json)
}

async fn show(caller: &Caller, company: CompanyId) -> Result<Company> {
    companies::show(caller.db(), caller.db().get(company, company).await?).await
}

async fn list_companies(caller: Caller, Query(paging): Query<Paging>) -> Result<Page<Company>> {
    let page = paging.oldest_first::<company::Model>(caller.db(), companies::of(caller.user()?)).await?;
    let mut rows = Vec::new();
    for company in page.rows {
        rows.push(companies::show(caller.db(), company).await?);
    }
    Ok(Page { rows, next: page.next })
}

async fn create_company(creator: Creator, Body(fields): Body<CompanyFields>) -> Result<Created<Company>> {
    creator
        .create(CompanyId::INSTANCE, async |tx| {
            let company = companies::create(tx, fields).await?;
            companies::show(tx, company).await
        })
        .await
}

async fn get_company_stats(caller: Caller) -> Result<Json<StatsByCompany>> {
    let mut stats = BTreeMap::new();
    for company in caller.db().all(companies::of(caller.user()?)).await? {
        stats.insert(company.id.to_string(), dashboard::stats(caller.db(), company.id).await?);
    }
    Ok(Json(StatsByCompany(stats)))
}

async fn get_company(caller: Caller, InCompany(company): InCompany) -> Result<Json<Company>> {
    show(&caller, company).await.map(Json)
}

async fn update_company(
    caller: Caller,
    InCompany(company): InCompany,
    patch: Patch<CompanyFields>,
) -> Result<Json<Company>> {
    change(&caller, company, patch.of(show(&caller, company)).await?).await
}

async fn update_company_branding(
    caller: Caller,
    InCompany(company): InCompany,
    Body(branding): Body<Branding>,
) -> Result<Json<Company>> {
    let Branding { name, description, logo_asset_id } = branding;
    change(&caller, company, CompanyFields { name, description, logo_asset_id, ..CompanyFields::default() }).await
}

async fn archive_company(caller: Caller, InCompany(company): InCompany) -> Result<Json<Company>> {
    change(&caller, company, CompanyFields { status: Some(CompanyStatus::Archived), ..CompanyFields::default() }).await
}

async fn delete_company(caller: Caller, InCompany(company): InCompany) -> Result<Json<Done>> {
    let attachments = caller.write(company, async |tx| companies::delete(tx).await).await?;
    caller.app.store.discard_files(attachments).await;
    let work = async { Ok(remove_folder(caller.app.settings().data_dir.company_work(company)).await?) };
    if let Err(error) = caller.app.store.run_logs.remove_company(company).await.and(work.await) {
        tracing::warn!(%error, %company, "cannot remove a deleted company's files");
    }
    Ok(DONE)
}

async fn get_dashboard(caller: Caller, InCompany(company): InCompany) -> Result<Json<Dashboard>> {
    dashboard::of(caller.db(), company).await.map(Json)
}

async fn list_attention(caller: Caller, InCompany(company): InCompany) -> Result<Vec<AttentionItem>> {
    attention::list(caller.db(), company).await
}

async fn get_digest(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<DigestFilter>,
) -> Result<Json<Digest>> {
    digest::of(caller.db(), company, filter).await.map(Json)
}
