//! The variables and headers that a package asks values for.

use super::*;
use crate::domain::bindings;

const MOST_INPUTS: usize = 5000;

pub fn all<'a>(
    reader: &Reader<'a>,
    company: &Fields,
    agents: &[Entity<'a>],
    projects: &[Entity<'a>],
) -> Result<Vec<PackagedInput>> {
    let mut all = Vec::new();
    for agent in agents {
        let own = of(&agent.sidecar.or(&agent.front), &agents::adapter(reader, agent).1);
        add(&mut all, own.into_iter().map(|input| PackagedInput { agent_slug: Some(agent.slug.clone()), ..input }))?;
    }
    for project in projects {
        let own = of(&project.all, &project.all).into_iter().filter(|input| !input.is_header);
        add(&mut all, own.map(|input| PackagedInput { project_slug: Some(project.slug.clone()), ..input }))?;
    }
    // What the company as a whole asks for goes to every agent, unless the package says who needs it.
    let required = company.within("requirements").names("secrets").into_iter().filter(|key| !key.contains([' ', '=']));
    let shared = of(&reader.sidecar, &reader.sidecar).into_iter().chain(required.map(|key| secret(&key, false)));
    for input in shared.take(MOST_INPUTS) {
        if all.iter().all(|other| other.key != input.key) {
            let give = |agent: &Entity| PackagedInput { agent_slug: Some(agent.slug.clone()), ..input.clone() };
            add(&mut all, agents.iter().map(give))?;
        }
    }
    Ok(all)
}

fn add(all: &mut Vec<PackagedInput>, more: impl Iterator<Item = PackagedInput>) -> Result<()> {
    all.extend(more);
    if all.len() > MOST_INPUTS {
        return Err(invalid(format!("A package may ask for at most {MOST_INPUTS} variables.")));
    }
    Ok(())
}

/// Those under `inputs`, and those that `config` sets outright.
fn of(owner: &Fields, config: &Fields) -> Vec<PackagedInput> {
    let mut inputs = Vec::new();
    for section in bindings::CONFIG_KEYS {
        let (declared, set) = (owner.within("inputs").within(section), config.within(section));
        for key in declared.or(&set).keys() {
            let (fields, mut input) = (declared.within_entry(key), secret(key, section == "headers"));
            let value = set.entry(key).map(|binding| if binding.is_object() { &binding["value"] } else { binding });
            let exact = |value: &Value| value.as_str().map(String::from).or_else(|| text_of(value));
            input.default_value = value.or(fields.value("default")).and_then(exact).filter(|text| !text.is_empty());
            input.description = fields.text("description");
            (input.secret, input.scheme) = (fields.short("secret"), fields.short("scheme"));
            input.requirement = fields.get("requirement").unwrap_or(input.requirement);
            input.kind = fields.get("kind").or(value.and_then(exact).map(|_| InputKind::Plain)).unwrap_or(input.kind);
            if let Some((scheme, key)) = input.default_value.clone().as_deref().and_then(bindings::as_reference) {
                (input.kind, input.default_value) = (InputKind::Secret, None);
                (input.scheme, input.secret) = (scheme.map(Into::into), Some(key.into()));
            }
            inputs.push(input);
        }
    }
    inputs
}

fn secret(key: &str, is_header: bool) -> PackagedInput {
    PackagedInput {
        key: key.into(),
        description: None,
        agent_slug: None,
        project_slug: None,
        is_header,
        kind: InputKind::Secret,
        requirement: InputRequirement::Optional,
        default_value: None,
        secret: None,
        scheme: None,
    }
}
