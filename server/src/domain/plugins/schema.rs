//! The JSON Schemas that plugins declare for their settings and their tools.

use boon::{Compiler, Draft, ErrorKind as Broken, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};

use crate::domain::prelude::*;

const ADDRESS: &str = "https://plugin.invalid/schema.json";

pub fn require_valid(field: &str, schema: &Object) -> Result<()> {
    compile(field, schema).map(drop)
}

/// Refuses a `value` that does not fit. The details name every field at fault, below `field`.
pub fn check(field: &str, schema: &Object, value: &Value) -> Result<()> {
    let (schemas, index) = compile(field, schema)?;
    let mut faults = Vec::new();
    if let Err(error) = schemas.validate(value, index) {
        collect(field, &error, &mut faults);
    }
    let details = faults.iter().filter_map(|fault| fault.details.as_ref()?.get(0).cloned()).collect();
    faults.into_iter().next().map_or(Ok(()), |first| Err(first.with_details(details)))
}

/// Gives each field that is left out its `default`, at any depth.
pub fn fill_defaults(schema: &Object, fields: &mut Object) {
    for (name, property) in schema.get("properties").and_then(Value::as_object).into_iter().flatten() {
        if let Some(default) = property.get("default") {
            fields.entry(name.as_str()).or_insert_with(|| default.clone());
        }
        if let (Value::Object(inner_schema), Some(Value::Object(inner))) = (property, fields.get_mut(name)) {
            fill_defaults(inner_schema, inner);
        }
    }
}

fn compile(field: &str, schema: &Object) -> Result<(Schemas, SchemaIndex)> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.set_default_draft(Draft::V7);
    // The default loader would follow a `$ref` to the server's own files.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    let invalid = |error| Error::invalid(field, format!("is no valid JSON Schema: {error:#}"));
    compiler.add_resource(ADDRESS, schema.clone().into()).map_err(invalid)?;
    let index = compiler.compile(ADDRESS, &mut schemas).map_err(invalid)?;
    Ok((schemas, index))
}

fn collect(field: &str, error: &ValidationError, faults: &mut Vec<Error>) {
    let path = format!("{field}{}", error.instance_location.to_string().replace('/', "."));
    let below = |name: &str, problem: &str| Error::invalid(&format!("{path}.{name}"), problem);
    match &error.kind {
        Broken::Required { want } => faults.extend(want.iter().map(|name| below(name, "is required"))),
        Broken::AdditionalProperties { got } => faults.extend(got.iter().map(|name| below(name, "is not known"))),
        kind if error.causes.is_empty() => faults.push(Error::invalid(&path, kind)),
        _ => error.causes.iter().for_each(|cause| collect(field, cause, faults)),
    }
}
