//! Values for the variables and headers that a package asks for.

use super::{
    report::{ImportedInput, InputSource},
    *,
};
use crate::domain::secrets::{self, NewSecret};

/// The bindings for some of the package's inputs. Each secret one refers to a secret, even if that has no value yet.
pub async fn bind(tx: &mut Tx, job: &mut Job<'_>, is_wanted: impl Fn(&PackagedInput) -> bool) -> Result<Object> {
    let (mut bindings, request, manifest) = (Object::new(), job.request, job.manifest);
    for input in manifest.env_inputs.iter().filter(|input| is_wanted(input)) {
        let values = request.secret_values.as_ref();
        let mut given = request_keys(input).into_iter().filter_map(|key| values?.get_key_value(&key));
        let given = given.find(|(_, value)| !value.trim().is_empty());
        let value = given.map(|(_, value)| value).or(input.default_value.as_ref());
        let known = if given.is_some() { InputSource::Request } else { InputSource::Package };
        let name = input.secret.as_ref().unwrap_or(&input.key);
        let (binding, source) = match value {
            Some(value) if input.kind == InputKind::Plain => (json!(value), known),
            None if input.kind == InputKind::Plain && input.requirement == InputRequirement::Optional => continue,
            Some(value) => {
                // A value for one agent must not reach another that asks for the same name.
                let is_shared = given.is_some_and(|(key, _)| key == name || *key == input.key);
                let owner = input.agent_slug.as_ref().or(input.project_slug.as_ref()).filter(|_| !is_shared);
                let name = owner.map_or_else(|| name.clone(), |owner| format!("{owner}.{name}"));
                (reference(input, &holding(tx, &name, value, input).await?), known)
            }
            None => {
                let is_required = input.requirement == InputRequirement::Required;
                let secret =
                    secrets::ask_for(tx, checked_name(name)?, input.description.as_deref(), is_required).await?;
                (
                    reference(input, &secret),
                    if secret.latest_version > 0 { InputSource::Company } else { InputSource::Missing },
                )
            }
        };
        bindings.insert(input.key.clone(), binding);
        job.done.env_inputs.push(ImportedInput { input: input.clone(), source });
    }
    Ok(bindings)
}

/// The keys under which `secretValues` may have its value, the most exact first.
pub fn request_keys(input: &PackagedInput) -> Vec<String> {
    let owners = [("agent", &input.agent_slug), ("project", &input.project_slug)];
    let scoped = owners.into_iter().filter_map(|(kind, slug)| Some(format!("{kind}:{}:{}", slug.as_ref()?, input.key)));
    scoped.chain(input.secret.clone()).chain([input.key.clone()]).collect()
}

/// A secret with this value. One of that name with another value is left alone.
async fn holding(tx: &mut Tx, name: &str, value: &str, input: &PackagedInput) -> Result<secret::Model> {
    let mut candidate = name.to_owned();
    for number in 2.. {
        match secrets::by_key(tx, tx.company_id, &candidate).await? {
            Some(secret) if secret.latest_version == 0 => break,
            Some(secret) if secrets::reveal(tx, &secret, None).await? == value => return Ok(secret),
            Some(_) => candidate = format!("{name}-{number}"),
            None => break,
        }
    }
    let new: NewSecret = fields(json!({ "name": candidate, "value": value, "description": input.description }))?;
    secrets::create(tx, new).await
}

fn checked_name(name: &str) -> Result<Name> {
    parse_strictly("secret", &name.into())
}

fn reference(input: &PackagedInput, secret: &secret::Model) -> Value {
    let scheme = input.scheme.as_ref().map(|scheme| format!("{scheme} ")).unwrap_or_default();
    format!("{scheme}${{secret:{}}}", secret.key).into()
}
