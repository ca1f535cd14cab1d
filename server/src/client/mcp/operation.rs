//! A tool joined to what the API's description says of it: its schema, and how its arguments make a request.

use std::collections::BTreeMap;

use reqwest::Method;
use rmcp::model::{self, ToolAnnotations};
use serde_json::{Map, Value, json};

use super::tools::{TOOLS, Tool};
use crate::client::{
    api::{method, plain, with_query},
    failure::Result,
    lookup::{self, COMPANY, ISSUE, Lookup},
    session::Session,
};

/// Deep enough for every input, and an end for one that holds itself.
const DEEPEST: usize = 8;

pub struct Operation {
    pub tool: &'static Tool,
    pub method: Method,
    path: String,
    description: String,
    fields: BTreeMap<String, Field>,
    defaults: Map<String, Value>,
}

struct Field {
    schema: Value,
    place: Place,
    is_required: bool,
    lookup: Option<&'static Lookup>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Path,
    Query,
    Body,
}

/// The tools that a server with this description has.
pub fn all(api: &Value) -> Vec<Operation> {
    let mut by_name = BTreeMap::new();
    for (path, methods) in api["paths"].as_object().into_iter().flatten() {
        for (verb, described) in methods.as_object().into_iter().flatten() {
            by_name.insert(plain(&described["operationId"]).to_lowercase(), (path, verb, described));
        }
    }
    let join = |tool: &'static Tool| {
        let (path, verb, described) = by_name.get(&tool.name.replace('_', ""))?;
        let texts = ["summary", "description"].iter().filter_map(|key| described[key].as_str());
        Some(Operation {
            tool,
            method: method(verb).ok()?,
            path: path.to_string(),
            description: texts.collect::<Vec<_>>().join(". "),
            fields: fields(api, described),
            defaults: serde_json::from_str(tool.defaults).ok()?,
        })
    };
    TOOLS.iter().filter_map(join).collect()
}

impl Operation {
    /// `None` if it is not for that kind of caller.
    pub fn describe(&self, is_agent: bool) -> Option<model::Tool> {
        let chosen = if is_agent { Some(self.tool.for_agents?) } else { None };
        let (mut properties, mut required) = (Map::new(), Vec::<&String>::new());
        for (name, field) in &self.fields {
            let is_required = field.is_required && name != COMPANY.parameter && !self.defaults.contains_key(name);
            if is_required || chosen.is_none_or(|chosen| chosen.contains(&name.as_str())) {
                properties.insert(name.clone(), field.schema.clone());
                required.extend(is_required.then_some(name));
            }
        }
        let mut schema = Map::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
        schema.extend((!required.is_empty()).then(|| ("required".into(), json!(required))));
        let hints = ToolAnnotations::new().read_only(self.method == Method::GET);
        let tool = model::Tool::new(self.tool.name, self.description.clone(), schema).with_annotations(hints);
        (is_agent || self.tool.is_for_board).then_some(tool)
    }

    /// The path with its query, and the body. What the route does not take is sent too, for the server to refuse.
    pub async fn request(&self, session: &Session, given: Map<String, Value>) -> Result<(String, Option<Value>)> {
        let mut arguments = self.defaults.clone();
        arguments.extend(given);
        for (name, value) in &arguments {
            if let Some((lookup, text)) = self.fields.get(name).and_then(|field| field.lookup).zip(value.as_str()) {
                session.mention(lookup, text);
            }
        }
        let has_body = ![Method::GET, Method::DELETE].contains(&self.method);
        let (mut in_path, mut query, mut body) = (json!({}), json!({}), json!({}));
        for (name, value) in arguments {
            let field = self.fields.get(&name);
            let place = field.map_or(if has_body { Place::Body } else { Place::Query }, |field| field.place);
            let value = match (field.and_then(|field| field.lookup), &value) {
                (Some(lookup), Value::String(text)) if place == Place::Path => {
                    session.handle(lookup, text).await?.into()
                }
                (Some(lookup), _) if value != "null" => session.ids(lookup, &value).await?,
                _ => value,
            };
            match place {
                Place::Path => in_path[name] = value,
                Place::Query => query[name] = value,
                Place::Body => body[name] = value,
            }
        }
        Ok((with_query(&session.fill(&self.path, &mut in_path).await?, &query), has_body.then_some(body)))
    }
}

fn fields(api: &Value, described: &Value) -> BTreeMap<String, Field> {
    let mut fields = BTreeMap::new();
    let mut add = |name: &str, schema: &Value, place, is_required| {
        let field = Field { schema: compact(api, schema, 0), place, is_required, lookup: lookup_of(name, schema) };
        fields.insert(name.to_owned(), field);
    };
    for parameter in described["parameters"].as_array().into_iter().flatten() {
        let mut schema = parameter["schema"].clone();
        if let Some(description) = parameter.get("description") {
            schema["description"] = description.clone();
        }
        match parameter["in"].as_str() {
            Some("path") => add(&plain(&parameter["name"]), &schema, Place::Path, true),
            Some("query") => add(&plain(&parameter["name"]), &schema, Place::Query, false),
            _ => {}
        }
    }
    let body = resolved(api, &described["requestBody"]["content"]["application/json"]["schema"]);
    for (name, schema) in body["properties"].as_object().into_iter().flatten() {
        let is_required = body["required"].as_array().is_some_and(|names| names.iter().any(|known| known == name));
        add(name, schema, Place::Body, is_required);
    }
    fields
}

/// The kind of record whose id the field holds, going by its type or else by its name.
fn lookup_of(name: &str, schema: &Value) -> Option<&'static Lookup> {
    let (name, schema) = (name.to_lowercase(), schema.to_string().to_lowercase());
    let find =
        |fits: &dyn Fn(String) -> bool| lookup::ALL.into_iter().find(|lookup| fits(lookup.parameter.to_lowercase()));
    find(&|id| schema.contains(&format!("schemas/{id}\"")))
        .or_else(|| find(&|id| name.ends_with(&id)))
        .or((name == "parentid").then_some(&ISSUE))
}

fn resolved<'a>(api: &'a Value, schema: &'a Value) -> &'a Value {
    schema["$ref"].as_str().and_then(|target| api.pointer(target.strip_prefix('#')?)).unwrap_or(schema)
}

/// A schema that stands alone, without the limits and `null`s that would only cost tokens.
fn compact(api: &Value, schema: &Value, depth: usize) -> Value {
    let choices = schema["oneOf"].as_array().into_iter().flatten();
    let choices: Vec<_> = choices.filter(|choice| choice["type"] != "null").collect();
    let inner = |schema| compact(api, schema, depth + 1);
    let mut short = match &choices[..] {
        _ if depth > DEEPEST => return json!({}),
        [] if schema.get("$ref").is_some() => inner(resolved(api, schema)),
        [] => json!({}),
        [only] => compact(api, only, depth),
        several => json!({ "anyOf": several.iter().map(|choice| inner(choice)).collect::<Value>() }),
    };
    for (key, value) in schema.as_object().into_iter().flatten() {
        short[key] = match (key.as_str(), value) {
            ("type", Value::Array(types)) => types.iter().find(|kind| *kind != "null").cloned().unwrap_or_default(),
            ("properties", Value::Object(fields)) => fields.iter().map(|(name, field)| (name, inner(field))).collect(),
            ("items", _) => inner(value),
            ("allOf", Value::Array(parts)) => parts.iter().map(inner).collect(),
            ("type" | "enum" | "required" | "description", _) => value.clone(),
            _ => continue,
        };
    }
    short
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tool_is_an_operation_with_the_fields_that_it_names() {
        let operations = all(&crate::http::openapi::document());
        for tool in TOOLS {
            let operation = operations.iter().find(|operation| operation.tool.name == tool.name).expect(tool.name);
            let defaults = operation.defaults.keys().map(String::as_str);
            for field in tool.for_agents.unwrap_or_default().iter().copied().chain(defaults) {
                assert!(operation.fields.contains_key(field), "{} has no {field}", tool.name);
            }
        }
    }
}
