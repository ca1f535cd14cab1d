use super::prelude::*;
use crate::{
    domain::squads::{self, SquadFields},
    store::Db,
};

routes! { "Squads":
    /// List a company's squads
    GET "/companies/{companyId}/squads" Member => list_squads;
    /// Create a squad
    POST "/companies/{companyId}/squads" Board => create_squad;
    /// Get a squad
    GET "/squads/{squadId}" Member => get_squad;
    /// Change a squad
    PATCH "/squads/{squadId}" Board => update_squad;
    /// Delete a squad; its issues stay with its leader
    DELETE "/squads/{squadId}" Board => delete_squad;
}

impl Parameter for SquadId {
    const NAME: &'static str = "squadId";
}

impl Addressed for squad::Model {
    const HAS_URL_KEY: bool = true;

    async fn by_name(db: &Db, company: Option<CompanyId>, key: &str) -> Result<Option<Self>> {
        squads::by_url_key(db, company.ok_or_else(company_needed)?, key).await
    }
}

async fn list_squads(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<squad::Model>> {
    paging.oldest_first(caller.db(), squads::of(company)).await
}

async fn create_squad(
    creator: Creator,
    InCompany(company): InCompany,
    Body(fields): Body<SquadFields>,
) -> Result<Created<squad::Model>> {
    creator.create(company, async |tx| squads::create(tx, fields).await).await
}

async fn get_squad(Found(squad): Found<squad::Model>) -> Result<Json<squad::Model>> {
    Ok(Json(squad))
}

async fn update_squad(
    caller: Caller,
    Found(squad): Found<squad::Model>,
    patch: Patch<SquadFields>,
) -> Result<Json<squad::Model>> {
    let fields = patch.of(async { Ok(&squad) }).await?;
    caller.write(squad.company_id, async move |tx| squads::update(tx, squad.id, fields).await).await.map(Json)
}

async fn delete_squad(caller: Caller, Found(squad): Found<squad::Model>) -> Result<Json<squad::Model>> {
    caller.write(squad.company_id, async move |tx| squads::delete(tx, squad.id).await).await.map(Json)
}
