//! Whether an agent could run here, found out without a run.

use holdco_adapters::{Problem, Status};

use crate::{
    domain::{bindings, prelude::*},
    error::ErrorKind,
};

pub async fn test(db: &Db, agent: &agent::Model) -> Result<Status> {
    let kind = &agent.adapter_type;
    let runtime = holdco_adapters::runtime(kind).ok_or_else(|| Error::not_found("adapter", kind))?;
    let mut config = super::config(db, agent)?;
    for field in ["env", "headers"] {
        let Some(Value::Object(bound)) = config.get(field) else { continue };
        match bindings::resolve(db, agent.company_id, field, bound).await {
            Ok(resolved) => config.insert(field.into(), json!(resolved.values)),
            Err(error) if matches!(error.kind, ErrorKind::Internal | ErrorKind::Unavailable) => return Err(error),
            Err(error) => {
                return Ok(Status {
                    usable: false,
                    problem: Some(Problem::Misconfigured),
                    version: None,
                    detail: error.message,
                });
            }
        };
    }
    Ok(runtime.adapter.status(&config.into()).await)
}
