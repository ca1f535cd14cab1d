//! What a row needs on its new server, in place of the secrets that stayed behind.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::archive;
use crate::{
    domain::{
        agents, bindings,
        costs::{totals::ALL_TIME, trees},
        issues::counts,
        prelude::*,
        projects, runners, standard_webhooks,
    },
    store::{Db, Row, Table},
};

pub fn prepare(db: &Db, table: &Table, row: &mut Row) -> Result<()> {
    match table.name {
        // The copy that is shown has `***REDACTED***` for each hidden value, which a run refuses by name.
        "agents" => {
            seal_copy(db, row, "adapter_config", "sealed_config")?;
            seal_copy(db, row, "fallback", "sealed_fallback")
        }
        "projects" => seal_copy(db, row, "env", "sealed_env"),
        "approvals" => seal_copy(db, row, "payload", "sealed_payload"),
        "routine_triggers" if row.contains_key("public_id") => {
            seal(db, row, "sealed_secret", &standard_webhooks::new_secret()?.into())
        }
        "working_trees" => {
            row.remove("snapshot");
            if row.remove("pack_id").is_some() {
                row.insert("fault".into(), "The work stayed on the server that this company was moved from.".into());
            }
            Ok(())
        }
        // Early snapshots have no such column.
        "memberships" | "subscriptions" => {
            row.entry("inbox_round").or_insert(0.into());
            Ok(())
        }
        "secrets" => {
            row.insert("latest_version".into(), 0.into());
            if let Some(status) = row.get_mut("status").filter(|status| **status == "active") {
                *status = json!(SecretStatus::Missing);
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn seal_copy(db: &Db, row: &mut Row, shown: &str, sealed: &str) -> Result<()> {
    let Some(Value::String(text)) = row.get_mut(shown) else { return Ok(()) };
    let mut copy = Value::Object(serde_json::from_str(text).map_err(archive::unreadable)?);
    unpin(&mut copy);
    *text = copy.to_string();
    seal(db, row, sealed, &copy)
}

/// A secret's versions are counted anew, so a reference to one of the old ones would never be met.
fn unpin(value: &mut Value) {
    match value {
        _ if value["type"] == "secret_ref" && value["version"].is_number() => value["version"] = "latest".into(),
        Value::Object(fields) => fields.values_mut().for_each(unpin),
        Value::Array(items) => items.iter_mut().for_each(unpin),
        _ => {}
    }
}

fn seal(db: &Db, row: &mut Row, column: &str, value: &Value) -> Result<()> {
    row.insert(column.to_owned(), BASE64_STANDARD.encode(db.vault().seal(value)?.0).into());
    Ok(())
}

/// One line for each value that has to be given again.
pub async fn what_is_lacking(tx: &Tx) -> Result<Vec<String>> {
    let (company, mut lines) = (tx.company_id, Vec::new());
    for secret in tx.all(secret::Entity::find().filter(secret::Column::CompanyId.eq(company))).await? {
        lines.push(format!("Give the secret {} its value, by rotating it.", secret.name));
    }
    for agent in tx.all(agents::of(company)).await? {
        if bindings::hides_something(&agent.adapter_config) {
            lines.push(format!("Set the hidden values in the settings of the agent {}.", agent.name));
        }
        if agent.fallback.is_some_and(|fallback| bindings::hides_something(&fallback.adapter_config)) {
            lines.push(format!("Set the hidden values in the fallback of the agent {}.", agent.name));
        }
    }
    for project in tx.all(projects::of(company)).await? {
        if project.env.is_some_and(|env| bindings::hides_something(&env)) {
            lines.push(format!("Set the variables of the project {}.", project.name));
        }
    }
    for workspace in tx.all(workspace::Entity::find().filter(workspace::Column::CompanyId.eq(company))).await? {
        if let Some(repository) = workspace.repo_url.or(workspace.cwd) {
            lines.push(format!("See that this server can reach {repository}, and give its credential if it has one."));
        }
    }
    for runner in tx.all(runners::of(company)).await? {
        lines.push(format!("Give the runner {} a new join token, and join its machine with that.", runner.name));
    }
    let webhooks = routine_trigger::Entity::find().filter(routine_trigger::Column::CompanyId.eq(company));
    if tx.exists(webhooks.filter(routine_trigger::Column::PublicId.is_not_null())).await? {
        lines.push("Rotate the secret of each routine's webhook, and give its sender that and the new URL.".to_owned());
    }
    Ok(lines)
}

/// Adds these rows to the totals that a snapshot does not carry.
pub async fn count_again(tx: &Tx, table: &Table, rows: &[Row]) -> Result<()> {
    match table.name {
        "issues" => {
            let issues: Vec<_> = rows.iter().map(|row| table.decode(row)).collect::<Result<_>>()?;
            counts::add_progress(tx, issues.iter().map(|issue| (issue, 1))).await
        }
        "cost_totals" => {
            let totals: Vec<cost_total::Model> = rows.iter().map(|row| table.decode(row)).collect::<Result<_>>()?;
            let own = totals.iter().filter(|total| (total.dimension, total.period) == (Dimension::Issue, ALL_TIME));
            trees::add(tx, own.filter_map(|total| Some((total.key.parse().ok()?, total.cost_micros))).collect()).await
        }
        _ => Ok(()),
    }
}
