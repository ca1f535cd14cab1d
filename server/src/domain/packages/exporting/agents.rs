//! Agents, with their settings, skills and squads.

use super::*;
use crate::{
    domain::{
        agents, bindings,
        packages::yaml,
        skills::{self, MAIN_FILE},
        squads,
    },
    file_tree::as_text,
};

/// Without its arguments, a command would do something else.
const COMMAND_KEYS: [&str; 2] = ["command", "args"];

/// Returns the agents, managers first.
pub async fn write_all(job: &mut Job<'_>, parts: Parts) -> Result<Vec<AgentId>> {
    // A hire that waits for the board would arrive in a new company without that wait.
    let employed = agents::of(job.company).filter(agent::Column::Status.ne(AgentStatus::PendingApproval));
    let all = job.db.all(employed.order_by_asc(agent::Column::Id)).await?;
    let mut agents = chosen(all, parts.agents, job.request.agents.as_deref(), |agent| &agent.name)?;
    let managers: HashMap<_, _> = agents.iter().map(|agent| (agent.id, agent.reports_to)).collect();
    let rank = |agent: &agent::Model| {
        std::iter::successors(Some(agent.id), |id| *managers.get(id)?).take(managers.len()).count()
    };
    agents.sort_by_cached_key(rank);
    for agent in &agents {
        job.name("agents", agent.id, &agent.name);
    }
    let own_skills = write_skills(job, parts, &agents).await?;
    for agent in &agents {
        write_agent(job, agent, &own_skills)?;
    }
    for squad in job.db.all(squads::of(job.company).order_by_asc(squad::Column::Name)).await? {
        write_squad(job, &squad);
    }
    Ok(agents.iter().map(|agent| agent.id).collect())
}

fn write_agent(job: &mut Job, agent: &agent::Model, own_skills: &[String]) -> Result<()> {
    let slug = job.slug(Some(agent.id)).cloned().unwrap_or_default();
    let front_matter = json!({
        "name": agent.name,
        "title": agent.title,
        "reportsTo": job.slug(agent.reports_to),
        "skills": agent.skills.iter().filter(|name| own_skills.contains(name)).collect::<Vec<_>>(),
    });
    job.out.document(format!("agents/{slug}/AGENTS.md"), front_matter, agent.instructions.as_deref());

    if agent.fallback.is_some() {
        job.out.warnings.push(format!("{}: its fallback is left out.", agent.name));
    }
    let mut config = agents::config(job.db, agent)?;
    let mut inputs = Object::new();
    for section in bindings::CONFIG_KEYS {
        if let Some(Value::Object(bindings)) = config.remove(section) {
            inputs.insert(section.into(), as_inputs(job, &agent.name, &slug, &bindings));
        }
    }
    let config = portable(job, &agent.name, "adapterConfig", config);
    let metadata = portable(job, &agent.name, "metadata", agent.metadata.clone().unwrap_or_default().0);
    let bundled: Vec<_> = agent.skills.iter().filter(|name| skills::is_bundled(name)).map(String::as_str).collect();
    let usual_heartbeat = json!(HeartbeatConfig::default());
    let mut heartbeat: Object = serde_json::from_value(json!(agent.runtime_config.heartbeat))?;
    heartbeat.retain(|key, value| usual_heartbeat[key] != *value);
    let entry = json!({
        "role": agent.role,
        "icon": agent.icon,
        "capabilities": agent.capabilities,
        "adapter": { "type": agent.adapter_type, "config": config },
        "inputs": inputs,
        "runtime": { "heartbeat": heartbeat },
        "permissions": agent.permissions,
        "bundledSkills": (bundled != skills::DEFAULT).then_some(bundled),
        "contextMode": (agent.context_mode != ContextMode::Thin).then_some(agent.context_mode),
        "promptTemplate": agent.prompt_template,
        "workingHours": agent.working_hours,
        "private": (!agent.private_to_user_ids.is_empty()).then_some(true),
        "metadata": metadata,
    });
    job.out.add("agents", &slug, job.with_budgets(agent.id, entry));
    Ok(())
}

/// The settings that hold no credential and mean something on another machine.
fn portable(job: &mut Job, owner: &str, field: &str, mut settings: Object) -> Option<Object> {
    settings.retain(|_, value| !value.is_null());
    let mut left_out = Vec::new();
    for (key, value) in &settings {
        let is_local = key == "instructionsFilePath"
            || key == "writableFolders"
            || (key == "cwd" && value.as_str().is_some_and(|path| path.starts_with('/')));
        let why = match is_local {
            true => "it is a path on this machine",
            false if credentials::is_plain(key, value) && !job.out.holds_secret(value.to_string().as_bytes()) => {
                continue;
            }
            false => "it may hold a credential",
        };
        job.out.warnings.push(format!("{owner}: {field}.{key} is left out, because {why}."));
        left_out.extend(if COMMAND_KEYS.contains(&key.as_str()) {
            COMMAND_KEYS.map(String::from).into()
        } else {
            vec![key.clone()]
        });
    }
    settings.retain(|key, _| !left_out.contains(key));
    Some(settings).filter(|settings| !settings.is_empty())
}

/// Bindings as inputs, which name a secret in place of its value. Paperclip refuses a `required` one, so none is.
pub fn as_inputs(job: &mut Job, owner: &str, slug: &str, bindings: &Object) -> Value {
    let mut inputs = Object::new();
    for (name, binding) in bindings {
        let text = credentials::inline_text(binding);
        let (scheme, key) = text.and_then(bindings::as_reference).unzip();
        let is_named = |secret: &&secret::Model| {
            binding["secretId"] == json!(secret.id)
                || key.is_some_and(|key| crate::store::fold(key.trim()) == secret.key)
        };
        let secret = match (job.secrets.iter().find(is_named), text) {
            (Some(secret), _) if crate::store::fold(&secret.name) == secret.key => secret.name.clone(),
            (Some(secret), _) => secret.key.clone(),
            (None, Some(text))
                if !text.is_empty()
                    && credentials::is_harmless(name, text)
                    && !job.out.holds_secret(text.as_bytes()) =>
            {
                inputs.insert(name.clone(), json!({ "kind": "plain", "requirement": "optional", "default": text }));
                continue;
            }
            (None, _) => {
                job.out.warnings.push(format!("{owner}: the value of {name} is left out. An import asks for it."));
                format!("{slug}.{name}")
            }
        };
        let secret = Some(secret).filter(|secret| secret != name);
        inputs.insert(
            name.clone(),
            json!({ "kind": "secret", "requirement": "optional", "secret": secret, "scheme": scheme.flatten() }),
        );
    }
    inputs.into()
}

/// Returns their names.
async fn write_skills(job: &mut Job<'_>, parts: Parts, agents: &[agent::Model]) -> Result<Vec<String>> {
    let named = job.request.skills.as_deref().unwrap_or_default();
    for name in named {
        skills::get(job.db, job.company, name).await?;
    }
    let mut own = skills::list(job.db, job.company).await?;
    own.retain(|skill| {
        let is_used = parts.skills || agents.iter().any(|agent| agent.skills.contains(&skill.name));
        skill.id.is_some() && if named.is_empty() { is_used } else { named.contains(&skill.name) }
    });
    for skill in &own {
        for (path, bytes) in skills::files(job.db, job.company, skill).await? {
            let place = format!("skills/{}/{path}", skill.name);
            match as_text(&bytes).filter(|_| path == MAIN_FILE) {
                Some(text) => job.out.skill(&place, for_paperclip(text, &skill.name).unwrap_or_else(|| text.into())),
                None => job.out.file(&place, bytes),
            }
        }
    }
    Ok(own.into_iter().map(|skill| skill.name).collect())
}

/// Another `SKILL.md`, if Paperclip would misread this one's block scalars or refuse its source that has no commit.
fn for_paperclip(text: &str, name: &str) -> Option<String> {
    let (head, body) = yaml::split(text);
    let mut front_matter = yaml::read(head?).ok()?;
    let mut is_changed = head?.lines().any(|line| line.trim_end_matches([' ', '-', '+']).ends_with(['>', '|']));
    let sources = front_matter.get_mut("metadata").and_then(|metadata| metadata.get_mut("sources")?.as_array_mut());
    for source in sources.into_iter().flatten().filter_map(Value::as_object_mut) {
        let is_pinned = source.get("commit").and_then(Value::as_str).is_some_and(|commit| commit.len() == 40);
        if !is_pinned && source.get("kind").and_then(Value::as_str).is_some_and(|kind| kind.starts_with("github")) {
            is_changed = source.remove("kind").is_some();
        }
    }
    is_changed |= !front_matter.contains_key("name");
    front_matter.entry("name").or_insert(name.into());
    is_changed.then(|| yaml::markdown(&front_matter, body))
}

fn write_squad(job: &mut Job, squad: &squad::Model) {
    let path_to = |slug: &String| format!("../../agents/{slug}/AGENTS.md");
    let Some(manager) = job.slug(squad.leader_agent_id).map(path_to) else { return };
    let members: Vec<_> = job.slugs(&squad.members.agent_ids).into_iter().map(path_to).collect();
    let slug = job.name("teams", squad.id, &squad.name);
    let front_matter =
        json!({ "name": squad.name, "description": squad.description, "manager": manager, "includes": members });
    job.out.document(format!("teams/{slug}/TEAM.md"), front_matter, squad.instructions.as_deref());
}
