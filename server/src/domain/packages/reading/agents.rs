//! Agents and teams.

use super::{work::Names, *};
use crate::{domain::bindings, file_tree::read_document};

/// Every run pays for an agent's instructions.
const MOST_COMPANION_BYTES: usize = 100_000;

pub fn agent(reader: &Reader, entity: &Entity, agents: &Slugs) -> Result<PackagedAgent> {
    let (all, settings) = (&entity.all, entity.sidecar.or(&entity.front));
    let (adapter_type, config) = adapter(reader, entity);
    let mut adapter_config = config.to_object();
    for key in bindings::CONFIG_KEYS.into_iter().chain(["promptTemplate"]) {
        adapter_config.retain(|given, _| !is_same_key(given, key));
    }
    let given_role = settings.short("role").filter(|role| role != "agent");
    let role = url_keys::of(given_role.as_ref().unwrap_or(&entity.slug)).parse().ok();
    // A role that Holdco does not have still says what the agent is.
    let title = all.short("title").or(given_role.filter(|_| role.is_none()));
    let capabilities = all.text("capabilities").or_else(|| all.text("description"));
    let manager = all.text("reportsTo").or_else(|| all.text("reportsToExistingAgentSlug"));
    Ok(PackagedAgent {
        slug: entity.slug.clone(),
        path: entity.document.path.clone(),
        name: entity.name(),
        role: role.unwrap_or(AgentRole::General),
        title,
        icon: all.short("icon"),
        capabilities: capabilities.map(|text| all.cut("capabilities", text, 20_000)),
        reports_to_slug: manager.map(|manager| agents.resolve(manager)),
        skills: all.names("skills"),
        bundled_skills: all.get("bundledSkills"),
        adapter_type,
        adapter_config,
        runtime_config: RuntimeConfig { heartbeat: heartbeat(&settings.or(&reader.sidecar)) },
        can_create_agents: settings.within("permissions").get("canCreateAgents"),
        context_mode: settings.get("contextMode"),
        prompt_template: settings.or(&config).text("promptTemplate"),
        working_hours: settings.get("workingHours"),
        private: settings.get("private").unwrap_or(false),
        budgets: settings.budgets(&entity.slug)?,
        metadata: settings.get("metadata"),
        instructions: instructions(reader, entity),
    })
}

/// The adapter's type and config: from the agent's entry, its front matter, or the top of the sidecar.
pub fn adapter<'a>(reader: &Reader<'a>, entity: &Entity<'a>) -> (Option<String>, Fields<'a>) {
    let named = |fields: &Fields| match fields.value("adapter") {
        Some(Value::String(_)) => fields.short("adapter"),
        _ => fields.within("adapter").short("type").or_else(|| fields.short("adapterType")),
    };
    let config_of = |fields: &Fields<'a>| fields.within("adapter").within("config").or(&fields.within("adapterConfig"));
    let kind = [&entity.sidecar, &entity.front, &reader.sidecar].into_iter().find_map(named);
    let own = config_of(&entity.front);
    let own = Fields::at(own.place, config_of(&entity.sidecar)).or(&own);
    let shares_default = named(&reader.sidecar).is_none_or(|default| Some(default) == kind);
    (kind, if shares_default { own.or(&config_of(&reader.sidecar)) } else { own })
}

fn heartbeat(settings: &Fields) -> HeartbeatConfig {
    let given = settings.within("runtime").or(&settings.within("runtimeConfig")).within("heartbeat");
    let usual = HeartbeatConfig::default();
    HeartbeatConfig {
        enabled: given.get("enabled").unwrap_or(usual.enabled),
        interval_sec: given.get("intervalSec").unwrap_or(usual.interval_sec),
        wake_on_demand: given.get("wakeOnDemand").unwrap_or(usual.wake_on_demand),
        wake_on_assignment: given.get("wakeOnAssignment"),
        wake_on_on_demand: given.get("wakeOnOnDemand"),
        wake_on_automation: given.get("wakeOnAutomation"),
        max_concurrent_runs: given.get("maxConcurrentRuns").unwrap_or(usual.max_concurrent_runs).clamp(1, 50),
        skip_timer_when_no_actionable_work: given.get("skipTimerWhenNoActionableWork").unwrap_or(true),
    }
}

/// The body, followed by the text files beside it, such as `SOUL.md`, each under its name.
fn instructions(reader: &Reader, entity: &Entity) -> Option<String> {
    let folder = entity.document.folder();
    let is_anothers = |path: &str| {
        path.match_indices('/').any(|(end, _)| reader.entity_folders.contains(&*join(folder, &path[..end])))
    };
    let (mut sections, mut room) = (Vec::from_iter(entity.body()), MOST_COMPANION_BYTES);
    for (path, bytes) in reader.files_in(folder).filter(|(path, _)| !ENTITY_FILES.contains(path) && !is_anothers(path))
    {
        match read_document(bytes).filter(|text| text.len() <= room) {
            Some(text) if text.trim().is_empty() => {}
            Some(text) => {
                room -= text.len();
                sections.push(format!("# File: {path}\n\n{}", text.trim()));
            }
            None => entity.front.warn(format!("`{path}` is left out of the instructions: it is no text, or too long.")),
        }
    }
    Some(sections.join("\n\n")).filter(|text| !text.is_empty())
}

pub fn team(entity: &Entity, teams: &[Entity], agents: &[PackagedAgent], names: &Names) -> PackagedTeam {
    let manager_of = |team: &Entity| team.all.text("manager").map(|manager| names.agents.resolve(manager));
    let (mut members, mut reached, mut next) = (Vec::<String>::new(), vec![entity], 0);
    while let Some(&team) = reached.get(next) {
        next += 1;
        let inner_manager = manager_of(team).filter(|_| team.slug != entity.slug);
        for reference in inner_manager.into_iter().chain(team.all.names("includes")) {
            let agent = names.agents.find(&reference).filter(|_| !reference.ends_with(TEAM_FILE));
            let inner = names.teams.find(&reference).and_then(|slug| teams.iter().find(|team| team.slug == *slug));
            match (agent, inner) {
                _ if reference.ends_with(SKILL_FILE) || reference.contains("skills/") => {}
                (Some(agent), _) => members.extend((!members.contains(agent)).then(|| agent.clone())),
                (_, Some(inner)) => reached.extend(reached.iter().all(|seen| seen.slug != inner.slug).then_some(inner)),
                _ if team.slug == entity.slug => team.front.warn(format!("there is no agent `{reference:.200}`.")),
                _ => {}
            }
        }
    }
    let manager_slug = manager_of(entity).or_else(|| natural_leader(&members, agents));
    members.retain(|member| Some(member) != manager_slug.as_ref());
    PackagedTeam {
        slug: entity.slug.clone(),
        path: entity.document.path.clone(),
        name: entity.name(),
        description: entity.all.text("description").map(|text| entity.all.cut("description", text, 20_000)),
        manager_slug,
        member_slugs: members,
        instructions: entity.body().map(|body| entity.all.cut("the body", body, 20_000)),
    }
}

/// The member that the others are below, or else the one manager that the topmost members share, or else the first.
fn natural_leader(members: &[String], agents: &[PackagedAgent]) -> Option<String> {
    let manager_of = |slug: &String| agents.iter().find(|agent| agent.slug == *slug)?.reports_to_slug.as_ref();
    let is_top = |member: &&String| manager_of(member).is_none_or(|manager| !members.contains(manager));
    let tops: Vec<_> = members.iter().filter(is_top).collect();
    let first = tops.first().copied().or(members.first())?;
    let shared =
        manager_of(first).filter(|manager| tops.len() > 1 && tops.iter().all(|top| manager_of(top) == Some(*manager)));
    Some(shared.unwrap_or(first).clone())
}
