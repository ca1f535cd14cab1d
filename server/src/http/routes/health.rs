use actix_web::{HttpRequest, HttpResponse};

use super::prelude::*;
use crate::{error::ErrorKind, http::metrics};

routes! { "Server":
    /// Say whether this server should be left running
    ///
    /// It is a 503 only if a restart would help. Losing the database is no reason.
    GET "/health/live" Open => get_liveness;
    /// Say whether this server should be sent requests
    ///
    /// It is a 503 while the server drains, or is without its database.
    GET "/health/ready" Open => get_readiness;
    /// Get this server's figures, for Prometheus
    GET "/metrics" Instance => get_metrics;
}

struct Metrics(String);

impl Reply for Metrics {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        Ok(HttpResponse::Ok().content_type(metrics::CONTENT_TYPE).body(self.0))
    }

    fn describe(operation: &mut Operation) {
        operation.reply(200, "application/openmetrics-text", json!({ "type": "string" }));
    }
}

async fn get_liveness(visitor: Visitor) -> Result<Json<Done>> {
    let app = &visitor.site.app;
    if app.dispatcher_ended.is_cancelled() && !app.stopping.is_cancelled() {
        return Err(Error::new(ErrorKind::Unavailable, "broken", "This server starts no more runs. Restart it."));
    }
    Ok(DONE)
}

async fn get_readiness(visitor: Visitor) -> Result<Json<Done>> {
    let app = &visitor.site.app;
    if app.draining.is_cancelled() {
        return Err(Error::new(ErrorKind::Unavailable, "draining", "This server is about to stop. Use another."));
    }
    if !app.db().cluster().is_in_touch() {
        return Err(Error::new(ErrorKind::Unavailable, "no_database", "This server cannot reach its database."));
    }
    get_liveness(visitor).await
}

async fn get_metrics(caller: Caller) -> Result<Metrics> {
    metrics::report(&caller.app).await.map(Metrics)
}
