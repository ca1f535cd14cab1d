use actix_web::{HttpRequest, HttpResponse};
use holdco_adapters::Status;

use super::prelude::*;
use crate::{
    domain::costs::prices::{self, PriceTable},
    http::openapi,
};

routes! { "Server":
    /// Say that the server answers, with its version
    GET "/health" Open => get_health;
    /// Get this description of the API
    GET "/openapi.json" Open => get_openapi;
    /// List the ways to run an agent, each with the JSON Schema of its config
    GET "/adapters" Member => list_adapters;
    /// Check whether an agent with this config could run here
    ///
    /// It starts no run and spends nothing. With no config, it looks for the adapter's usual command.
    POST "/adapters/{key}/test" Board => test_adapter;
    /// Find the agent CLIs that could run here with no settings
    ///
    /// Those that lack only a login or a key come last.
    POST "/adapter-detections" Board => detect_adapters;
    /// Get the prices by which tokens are costed
    GET "/prices" Member => get_prices;
}

#[apply(view)]
struct Health {
    /// Always `ok`.
    status: &'static str,
    version: &'static str,
    /// Always `authenticated`.
    deployment_mode: &'static str,
    /// `public` with a public URL, else `private`.
    deployment_exposure: &'static str,
    auth_ready: bool,
    bootstrap_status: &'static str,
    /// When the newest good backup was made.
    last_backup_at: Option<Timestamp>,
    /// The data folder's: `ok`, `full` or `read-only`.
    disk: &'static str,
}

#[apply(view)]
struct FoundAdapter {
    r#type: &'static str,
    label: &'static str,
    version: Option<String>,
}

#[apply(view)]
struct Adapter {
    r#type: &'static str,
    label: &'static str,
    description: &'static str,
    /// `x-order` lists the properties in form order; `x-kind: env` marks those whose values may refer to secrets.
    #[schema(value_type = HashMap<String, Value>)]
    schema: Value,
}

#[apply(input)]
struct AdapterTrial {
    #[schema(value_type = Option<HashMap<String, Value>>)]
    adapter_config: Option<Object>,
}

struct Description;

impl Reply for Description {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        Ok(HttpResponse::Ok().content_type("application/json").body(openapi::DOCUMENT.as_str()))
    }

    fn describe(operation: &mut Operation) {
        operation.reply(200, "application/json", json!({ "type": "object", "additionalProperties": true }));
    }
}

async fn get_health(visitor: Visitor) -> Result<Json<Health>> {
    Ok(Json(Health {
        status: "ok",
        version: env!("CARGO_PKG_VERSION"),
        deployment_mode: "authenticated",
        deployment_exposure: if visitor.site.app.settings().public_url.is_some() { "public" } else { "private" },
        auth_ready: true,
        bootstrap_status: "ready",
        last_backup_at: visitor.site.app.last_backup_at(),
        disk: visitor.site.app.settings().data_dir.disk_trouble().unwrap_or("ok"),
    }))
}

async fn get_openapi() -> Result<Description> {
    Ok(Description)
}

async fn list_adapters() -> Result<Vec<Adapter>> {
    let show = |runtime: &holdco_adapters::Runtime| Adapter {
        r#type: runtime.kind,
        label: runtime.label,
        description: runtime.description,
        schema: runtime.schema(),
    };
    Ok(holdco_adapters::runtimes().iter().map(show).collect())
}

async fn test_adapter(
    caller: Caller,
    Path(kind): Path<String>,
    Body(trial): Body<AdapterTrial>,
) -> Result<Json<Status>> {
    let runtime = holdco_adapters::runtime(&kind).ok_or_else(|| Error::not_found("adapter", &kind))?;
    let config = crate::domain::gateway::keys::for_a_check(&kind, trial.adapter_config.unwrap_or_default());
    Ok(Json(runtime.adapter.status(&config, &caller.app.machine.supervisor).await))
}

async fn detect_adapters(caller: Caller) -> Result<Vec<FoundAdapter>> {
    let test = async |runtime: &holdco_adapters::Runtime| {
        let Status { usable, problem, version, .. } =
            runtime.adapter.status(&json!({}), &caller.app.machine.supervisor).await;
        // A company's key can stand in for the login.
        (usable || problem == Some(holdco_adapters::Problem::SignedOut))
            .then_some((!usable, FoundAdapter { r#type: runtime.kind, label: runtime.label, version }))
    };
    let found = futures_util::future::join_all(holdco_adapters::runtimes().iter().map(test)).await;
    let mut found: Vec<_> = found.into_iter().flatten().collect();
    found.sort_by_key(|(is_signed_out, _)| *is_signed_out);
    Ok(found.into_iter().map(|(_, adapter)| adapter).collect())
}

async fn get_prices(caller: Caller) -> Result<Json<PriceTable>> {
    Ok(Json(prices::table(caller.app.settings())))
}
