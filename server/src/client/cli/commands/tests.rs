//! Holds the tables of commands to the API's description.

use serde_json::Value;

use super::{all, prelude::*};
use crate::client::{cli::view::parts, session::path_parameters};

fn leaves(commands: Vec<Command>, prefix: &str) -> Vec<(String, Command)> {
    let below = |command: Command| match format!("{prefix} {}", command.name) {
        name if command.children.is_empty() => vec![(name, command)],
        name => leaves(command.children, &name),
    };
    commands.into_iter().flat_map(below).collect()
}

fn has_field(api: &Value, schema: &Value, field: &str) -> bool {
    if let Some(target) = schema["$ref"].as_str() {
        return has_field(api, api.pointer(&target[1..]).unwrap(), field);
    }
    // The second choice is a past state, which has any field.
    if let Some(present) = schema["anyOf"].get(0) {
        return has_field(api, present, field);
    }
    let mut inner =
        ["allOf", "oneOf"].iter().filter_map(|key| schema[key].as_array()).flatten().chain(schema.get("items"));
    let is_free_form = schema.get("additionalProperties").is_some_and(|more| more != false);
    let is_own = match field.split_once('.') {
        Some((outer, rest)) => schema["properties"].get(outer).is_some_and(|outer| has_field(api, outer, rest)),
        None => schema["properties"].get(field).is_some(),
    };
    is_own || is_free_form || inner.any(|schema| has_field(api, schema, field))
}

#[test]
fn the_command_line_is_consistent() {
    let program = clap::Command::new("holdco").subcommands(all().iter().map(Command::to_clap));
    <crate::client::cli::Common as clap::Args>::augment_args(program).debug_assert();
}

#[test]
fn every_route_field_and_column_exists() {
    let (api, mut faults) = (crate::http::openapi::document(), Vec::new());
    for (name, command) in leaves(all(), "holdco").into_iter().filter(|(_, command)| !command.path.is_empty()) {
        let operation = &api["paths"][format!("/api{}", command.path)][command.method.as_str().to_lowercase()];
        let mut require = |holds: bool, what: &str| faults.extend((!holds).then(|| format!("{name}: {what}")));
        require(operation.is_object(), command.path);

        let parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
        let body = &operation["requestBody"]["content"]["application/json"]["schema"];
        let sent = command.args.iter().filter(|arg| arg.is_sent).map(|arg| arg.field.as_str());
        let fixed = command.fixed.as_object().into_iter().flatten().map(|(field, _)| field.as_str());
        let sent: Vec<_> = sent.chain(fixed).chain(command.is_paged.then_some("limit")).collect();
        for field in &sent {
            require(parameters.iter().any(|known| known["name"] == *field) || has_field(&api, body, field), field);
        }
        for parameter in path_parameters(command.path) {
            require(parameter == COMPANY.parameter || sent.contains(&parameter), parameter);
        }

        let success = operation["responses"].as_object().and_then(|replies| replies.values().next());
        let reply = &success.unwrap_or(&Value::Null)["content"]["application/json"]["schema"];
        let shown = match command.view {
            View::Fields(columns) | View::Thread(columns) => columns.to_vec(),
            View::Text(field) => vec![field],
            View::Done => Vec::new(),
        };
        for field in shown.iter().flat_map(|column| parts(column).1.split('|')) {
            require(has_field(&api, reply, field), &format!("the column {field}"));
        }
    }
    assert!(faults.is_empty(), "the API does not have, or no argument fills:\n{}", faults.join("\n"));
}
