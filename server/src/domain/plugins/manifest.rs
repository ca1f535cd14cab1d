//! Checks a manifest, and says what of it this server does not do.

use std::path::{Component, Path};

use super::{capabilities, schema};
use crate::domain::{prelude::*, routines::schedule::Schedule};

const MOST_OF_A_KIND: usize = 64;
const BEYOND_THE_CORE: [&str; 10] = [
    "database",
    "apiRoutes",
    "agents",
    "projects",
    "routines",
    "skills",
    "localFolders",
    "environmentDrivers",
    "objectReferences",
    "launchers",
];

/// Returns the manifest without the slots that cannot be shown, and the warnings.
pub fn read(declared: &Object) -> Result<(PluginManifest, Vec<String>)> {
    let declared = Value::Object(declared.clone());
    let checked = || {
        require_storable(&declared)?;
        let mut manifest: PluginManifest = parse(&declared, drop)?;
        let warnings = warnings(&declared, &manifest);
        manifest.ui.slots.retain(|slot| capabilities::of_slot(&slot.kind).is_some());
        check_identity(&manifest)?;
        check_parts(&manifest)?;
        Ok((manifest, warnings))
    };
    checked().map_err(|error: Error| {
        let problem = error.message.trim_start_matches("Validation error: ");
        Error::broken_rule("invalid_manifest", format!("The plugin's manifest is not valid: {problem}"))
    })
}

pub fn is_key(text: &str) -> bool {
    let is_plain = |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
    text.len() <= 100
        && text.starts_with(is_plain)
        && text.chars().all(|character| is_plain(character) || "._-".contains(character))
}

/// Whether the path stays below the folder that it starts from, links aside.
pub fn is_inner_path(path: &str) -> bool {
    !path.is_empty()
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

fn require(holds: bool, field: &str, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(field, problem)) }
}

fn check_identity(manifest: &PluginManifest) -> Result<()> {
    let fits = |text: &str, most| !text.trim().is_empty() && text.chars().count() <= most;
    require(is_key(&manifest.id), "id", "must be up to 100 of a-z, 0-9, `.`, `_` and `-`, such as `acme.stand-up`")?;
    // It would stand where the route that installs is.
    require(manifest.id != "install", "id", "must not be `install`")?;
    require(manifest.api_version == 1, "apiVersion", "must be 1")?;
    require(semver::Version::parse(&manifest.version).is_ok(), "version", "must be like 1.0.0")?;
    require(fits(&manifest.display_name, 100), "displayName", "must have 1 to 100 characters")?;
    require(fits(&manifest.description, 500), "description", "must have 1 to 500 characters")?;
    let PluginEntrypoints { worker, ui } = &manifest.entrypoints;
    require(is_inner_path(worker), "entrypoints.worker", "must be a path within the package")?;
    let has_ui = ui.as_deref().map_or(manifest.ui.slots.is_empty(), is_inner_path);
    require(has_ui, "entrypoints.ui", "must be the folder of index.js, within the package")
}

fn check_parts(manifest: &PluginManifest) -> Result<()> {
    let needs = |field: &str, capability: &str| {
        let is_declared = manifest.capabilities.iter().any(|declared| declared == capability);
        require(is_declared, field, &format!("needs the capability `{capability}`"))
    };
    check_keys("jobs", manifest.jobs.iter().map(|job| &job.job_key))?;
    check_keys("webhooks", manifest.webhooks.iter().map(|webhook| &webhook.endpoint_key))?;
    check_keys("tools", manifest.tools.iter().map(|tool| &tool.name))?;
    check_keys("ui.slots", manifest.ui.slots.iter().map(|slot| &slot.id))?;
    for job in &manifest.jobs {
        needs("jobs", "jobs.schedule")?;
        let schedule = job.schedule.as_deref().map(|cron| Schedule::new(cron, None)).transpose();
        schedule.map_err(|error| error.in_field(&format!("jobs.{}", job.job_key)))?;
    }
    if !manifest.webhooks.is_empty() {
        needs("webhooks", "webhooks.receive")?;
    }
    for tool in &manifest.tools {
        needs("tools", "agent.tools.register")?;
        schema::require_valid(&format!("tools.{}.parametersSchema", tool.name), &tool.parameters_schema)?;
    }
    for capability in manifest.ui.slots.iter().filter_map(|slot| capabilities::of_slot(&slot.kind)) {
        needs("ui.slots", capability)?;
    }
    manifest.instance_config_schema.iter().try_for_each(|form| schema::require_valid("instanceConfigSchema", form))
}

fn check_keys<'m>(field: &str, keys: impl Iterator<Item = &'m String>) -> Result<()> {
    let mut seen = Vec::new();
    for key in keys {
        require(!key.trim().is_empty() && key.len() <= 100, field, "must each have a key of 1 to 100 characters")?;
        require(!seen.contains(&key), field, &format!("has `{key}` twice"))?;
        seen.push(key);
        require(seen.len() <= MOST_OF_A_KIND, field, &format!("may be at most {MOST_OF_A_KIND}"))?;
    }
    Ok(())
}

fn warnings(declared: &Value, manifest: &PluginManifest) -> Vec<String> {
    let is_used = |value: &Value| !value.is_null() && *value != json!([]);
    let capabilities = manifest.capabilities.iter().filter(|name| capabilities::describe(name).is_none());
    let capabilities = capabilities
        .map(|name| format!("The capability `{name}` is not supported. Its calls will fail as unknown methods."));
    let fields =
        BEYOND_THE_CORE.iter().filter(|field| is_used(&declared[**field]) || is_used(&declared["ui"][**field]));
    let fields = fields.map(|field| format!("The manifest's `{field}` is not supported, and is left out."));
    let slots = manifest.ui.slots.iter().filter(|slot| capabilities::of_slot(&slot.kind).is_none());
    let slots = slots.map(|slot| format!("The slot `{}` is left out, as there is no type `{}`.", slot.id, slot.kind));
    capabilities.chain(fields).chain(slots).collect()
}
