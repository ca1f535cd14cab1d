//! Builds the API's description from the route table and the handlers' types.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Access, reply::ErrorBody, route::Route, routes};

const ABOUT: &str = "Holdco's REST API. It speaks the core of Paperclip's, and adds to it in the same style. \
    `x-access` says who may call an operation: `open`; `member` (a company's people and agents; viewers only read); \
    `agent`; `runner` (`holdco runner`, with its own token); `person` (any, for what is their own); `teammate` (people, viewers aside); `board` (admins and owners); \
    `owner`; or `instance` (whoever set the server up).";

/// As JSON text.
pub static DOCUMENT: LazyLock<String> = LazyLock::new(|| document().to_string());

pub fn yaml() -> anyhow::Result<String> {
    Ok(serde_norway::to_string(&document())?)
}

pub fn document() -> Value {
    let (mut schemas, mut paths) = (Schemas::default(), json!({}));
    for route in routes::all() {
        paths[format!("/api{}", route.path)][route.method.as_str().to_lowercase()] = describe(&route, &mut schemas);
    }
    let mut document = json!({
        "openapi": "3.1.0",
        "info": { "title": "Holdco", "version": env!("CARGO_PKG_VERSION"), "description": ABOUT },
        "security": [{ "bearer": [] }],
        "paths": paths,
        "components": { "schemas": schemas.finish(), "securitySchemes": { "bearer": { "type": "http", "scheme": "bearer" } } },
    });
    document.sort_all_objects();
    document
}

/// One operation's description, as its inputs and its reply fill it in.
pub struct Operation<'s> {
    pub fields: Value,
    parameters: Vec<Value>,
    schemas: &'s mut Schemas,
}

impl Operation<'_> {
    /// A reference to a type that replies hold.
    pub fn output<T: ToSchema>(&mut self) -> Value {
        self.schemas.add::<T>();
        reference::<T>()
    }

    pub fn reply(&mut self, status: u16, content_type: &str, schema: Value) {
        self.fields["responses"][status.to_string()] =
            json!({ "description": "Success", "content": { content_type: { "schema": schema } } });
    }

    pub fn body<T: ToSchema>(&mut self) {
        let names = self.schemas.add::<T>();
        self.schemas.inputs.extend(names);
        self.fields["requestBody"] =
            json!({ "required": true, "content": { "application/json": { "schema": reference::<T>() } } });
    }

    pub fn query<T: ToSchema>(&mut self) {
        self.schemas.add_parts::<T>();
        let Value::Object(properties) = json!(T::schema())["properties"].take() else { return };
        for (name, schema) in properties {
            let mut schema = without_null(schema);
            let description = schema.as_object_mut().and_then(|schema| schema.remove("description"));
            let mut parameter = json!({ "name": name, "in": "query", "schema": schema });
            parameter
                .as_object_mut()
                .into_iter()
                .zip(description)
                .for_each(|(fields, text)| drop(fields.insert("description".into(), text)));
            self.parameters.push(parameter);
        }
    }

    pub fn header(&mut self, name: &str, description: &str) {
        self.parameters
            .push(json!({ "name": name, "in": "header", "description": description, "schema": { "type": "string" } }));
    }
}

#[derive(Default)]
struct Schemas {
    by_name: BTreeMap<String, Value>,
    inputs: BTreeSet<String>,
}

impl Schemas {
    /// Returns the names of the type and of all that it refers to.
    fn add<T: ToSchema>(&mut self) -> Vec<String> {
        self.insert(T::name().into(), json!(T::schema()));
        self.add_parts::<T>().into_iter().chain([T::name().into()]).collect()
    }

    fn add_parts<T: ToSchema>(&mut self) -> Vec<String> {
        let mut parts = Vec::new();
        T::schemas(&mut parts);
        parts.iter().for_each(|(name, schema)| self.insert(name.clone(), json!(schema)));
        parts.into_iter().map(|(name, _)| name).collect()
    }

    fn insert(&mut self, name: String, schema: Value) {
        assert_eq!(
            self.by_name.entry(name.clone()).or_insert_with(|| schema.clone()),
            &schema,
            "two types are named {name}"
        );
    }

    fn finish(mut self) -> BTreeMap<String, Value> {
        self.by_name
            .iter_mut()
            .filter(|(name, _)| !self.inputs.contains(*name))
            .for_each(|(_, schema)| require_all(schema));
        self.by_name
    }
}

fn describe(route: &Route, schemas: &mut Schemas) -> Value {
    let lines: Vec<_> = route.doc.lines().map(str::trim).collect();
    let mut fields = json!({ "operationId": camel_case(route.name), "tags": [route.tag], "summary": lines[0], "x-access": route.access.to_string() });
    if lines.len() > 1 {
        fields["description"] = lines[1..].join(" ").trim().into();
    }
    if route.access == Access::Open {
        fields["security"] = json!([]);
    }
    let in_path = route.path.split('/').filter_map(|segment| segment.strip_circumfix('{', '}'));
    let parameters = in_path
        .map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }))
        .collect();
    let mut operation = Operation { fields, parameters, schemas };
    (route.describe)(&mut operation);
    let error = json!({ "application/json": { "schema": operation.output::<ErrorBody>() } });
    operation.fields["responses"]["default"] = json!({ "description": "Failure", "content": error });
    if !operation.parameters.is_empty() {
        operation.fields["parameters"] = operation.parameters.into();
    }
    operation.fields
}

fn reference<T: ToSchema>() -> Value {
    json!({ "$ref": format!("#/components/schemas/{}", T::name()) })
}

/// A reply has every field that can be `null`. Only an optional one that cannot is left out.
fn require_all(schema: &mut Value) {
    if let Some(properties) =
        schema.get("properties").and_then(Value::as_object).filter(|properties| !properties.is_empty())
    {
        let is_listed = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
        let present =
            properties.iter().filter(|(name, property)| is_listed(name) || property["type"].as_str().is_none());
        schema["required"] = present.map(|(name, _)| name.clone()).collect();
    }
    schema.get_mut("allOf").and_then(Value::as_array_mut).into_iter().flatten().for_each(require_all);
}

/// A query parameter is left out, never `null`.
fn without_null(mut schema: Value) -> Value {
    if let Some(Value::Array(choices)) = schema.as_object_mut().and_then(|schema| schema.remove("oneOf")) {
        let chosen = choices
            .into_iter()
            .filter(|choice| choice["type"] != "null")
            .filter_map(|choice| choice.as_object().cloned());
        schema.as_object_mut().into_iter().zip(chosen).for_each(|(schema, chosen)| schema.extend(chosen));
    }
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types[0].clone();
    }
    schema
}

fn camel_case(name: &str) -> String {
    let word =
        |(index, word): (usize, &str)| if index == 0 { word.to_owned() } else { word[..1].to_uppercase() + &word[1..] };
    name.split('_').enumerate().map(word).collect()
}
