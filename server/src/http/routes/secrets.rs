use holdco_entities::secret::Model as Secret;

use super::prelude::*;
use crate::domain::secrets::{self, NewSecret, SecretFields};

routes! { "Secrets":
    /// List a company's secrets; values are never shown
    GET "/companies/{companyId}/secrets" Board => list_secrets;
    /// Store a secret
    POST "/companies/{companyId}/secrets" Board => create_secret;
    /// Rename, describe or disable a secret
    PATCH "/secrets/{secretId}" Board => update_secret;
    /// Give a secret a new value, as its next version
    POST "/secrets/{secretId}/rotate" Board => rotate_secret;
    /// Delete a secret with all its versions
    DELETE "/secrets/{secretId}" Board => delete_secret;
}

#[apply(input)]
struct Rotation {
    value: SecretValue,
}

async fn list_secrets(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<Secret>> {
    paging.oldest_first(caller.db(), secrets::of(company)).await
}

async fn create_secret(
    creator: Creator,
    InCompany(company): InCompany,
    Body(new): Body<NewSecret>,
) -> Result<Created<Secret>> {
    creator.create(company, async |tx| secrets::create(tx, new).await).await
}

async fn update_secret(
    caller: Caller,
    Found(secret): Found<Secret>,
    patch: Patch<SecretFields>,
) -> Result<Json<Secret>> {
    let fields = patch.of(async { Ok(&secret) }).await?;
    caller.write(secret.company_id, async move |tx| secrets::update(tx, secret.id, fields).await).await.map(Json)
}

async fn rotate_secret(
    caller: Caller,
    Found(secret): Found<Secret>,
    Body(rotation): Body<Rotation>,
) -> Result<Json<Secret>> {
    caller
        .write(secret.company_id, async move |tx| secrets::rotate(tx, secret.id, rotation.value).await)
        .await
        .map(Json)
}

async fn delete_secret(caller: Caller, Found(secret): Found<Secret>) -> Result<Json<Done>> {
    caller.write(secret.company_id, async move |tx| secrets::delete(tx, secret.id).await).await.map(|()| DONE)
}
