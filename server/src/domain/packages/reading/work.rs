//! Goals, projects, tasks and routines.

use bytes::Bytes;
use sha2::{Digest, Sha256};

use super::*;

const MOST_NOTES: usize = 20_000;
/// Many tasks can name the same file.
const MOST_ATTACHED_BYTES: usize = 64 << 20;
const USUAL_COLOR: &str = "#6b7280";

pub struct Names {
    pub agents: Slugs,
    pub teams: Slugs,
    pub projects: Slugs,
    pub tasks: Slugs,
}

impl Names {
    fn agent(&self, fields: &Fields, key: &str) -> Option<String> {
        let reference = fields.within(key).text("resourceKey").or_else(|| fields.text(key));
        reference.map(|reference| self.agents.resolve(reference))
    }

    fn reviewers(&self, fields: &Fields) -> Vec<String> {
        fields
            .names("reviewers")
            .into_iter()
            .map(|name| if name == THE_BOARD { name } else { self.agents.resolve(name) })
            .collect()
    }
}

/// The sidecar's, which have all their details, or else the list in `COMPANY.md`.
pub fn goals(company: &Fields, sidecar: &Fields, names: &Names) -> Vec<PackagedGoal> {
    let goal = |slug: String, title: String, fields: &Fields| PackagedGoal {
        title: fields.cut("goals", title, 1000),
        description: fields.text("description"),
        level: fields.get("level").unwrap_or(GoalLevel::Company),
        status: fields.get("status").unwrap_or(GoalStatus::Active),
        parent_slug: fields.text("parent"),
        owner_agent_slug: names.agent(fields, "owner"),
        slug,
    };
    let title_of = |fields: &Fields| fields.text("title").or_else(|| fields.text("name"));
    let section = sidecar.within("goals");
    let detailed = section.keys().into_iter().map(|slug| (slug, section.within_entry(slug)));
    let mut goals: Vec<_> = detailed.filter_map(|(slug, it)| Some(goal(slug.into(), title_of(&it)?, &it))).collect();
    if goals.is_empty() {
        let none = Object::new();
        for item in company.items("goals") {
            let fields = company.with(item.as_object().unwrap_or(&none));
            if let Some(title) = title_of(&fields).or_else(|| text_of(item)) {
                goals.push(goal(fields.text("slug").unwrap_or_else(|| url_keys::of(&title)), title, &fields));
            }
        }
    }
    if goals.len() > MOST_OF_A_KIND {
        company.warn(format!("only the first {MOST_OF_A_KIND} goals are taken."));
        goals.truncate(MOST_OF_A_KIND);
    }
    goals
}

pub fn project(entity: &Entity, names: &Names) -> Result<PackagedProject> {
    let all = entity.all.clone();
    let workspaces = all.within("workspaces");
    for workspace in workspaces.keys() {
        let repository = workspaces.within_entry(workspace).text("repoUrl").unwrap_or_else(|| workspace.into());
        all.warn(format!("the workspace {repository:.200} is left out, and none of its commands will run."));
    }
    let status = match all.text("status").as_deref() {
        Some("active") => Some(ProjectStatus::InProgress),
        _ => all.get("status"),
    };
    Ok(PackagedProject {
        slug: entity.slug.clone(),
        path: entity.document.path.clone(),
        name: entity.name(),
        description: description(&all, entity.document),
        status,
        lead_agent_slug: names.agent(&all, "leadAgentSlug").or_else(|| names.agent(&all, "owner")),
        goal_slugs: all.names("goals"),
        reviewer_slugs: names.reviewers(&all),
        worker_slugs: all.names("workers").into_iter().map(|name| names.agents.resolve(name)).collect(),
        target_date: all.get::<Date>("targetDate").map(Into::into),
        color: all.short("color"),
        milestones: all.records("milestones"),
        budgets: all.budgets(&entity.slug)?,
    })
}

/// Those of the sidecar, and those that only a task names.
pub fn labels(sidecar: &Fields, tasks: &[PackagedTask]) -> Vec<PackagedLabel> {
    let declared = sidecar
        .each("labels")
        .into_iter()
        .filter_map(|label| Some((label.short("name")?, label.get::<Color>("color"))));
    let used = tasks.iter().flat_map(|task| &task.label_names).map(|name| (name.clone(), None));
    let mut seen = HashSet::new();
    let label = |(name, color): (String, Option<Color>)| PackagedLabel {
        name,
        color: color.map_or(USUAL_COLOR.into(), Into::into),
    };
    declared.chain(used).filter(|(name, _)| seen.insert(name.clone())).map(label).take(MOST_OF_A_KIND).collect()
}

/// In the order of their numbers, where they had some.
pub fn tasks<'a>(
    reader: &Reader<'a>,
    entities: &[Entity<'a>],
    projects: &[Entity],
    names: &Names,
) -> Result<Vec<PackagedTask>> {
    let (section, mut tasks) = (reader.sidecar.within("routines"), Vec::new());
    let mut room = Room { notes: MOST_NOTES, bytes: MOST_ATTACHED_BYTES };
    for entity in entities {
        let key = if section.entry(&entity.slug).is_some() { &entity.slug } else { entity.document.folder_name() };
        let settings = Fields::at(entity.front.place, section.within_entry(key));
        let all = Fields::at(entity.front.place, entity.sidecar.clone()).or(&entity.front).or(&settings);
        let routine = routine(&entity.front, &settings);
        let above =
            || projects.iter().rfind(|project| below(project.document.folder(), &entity.document.path).is_some());
        let project = all.within("project").text("resourceKey").or_else(|| all.text("project"));
        let title = all.text("name").or_else(|| all.text("title")).unwrap_or_else(|| entity.slug.clone());
        let has_no_goal = all.value("goal") == Some(&Value::Bool(false));
        tasks.push(PackagedTask {
            slug: entity.slug.clone(),
            path: entity.document.path.clone(),
            identifier: all.text("identifier"),
            title: all.cut("name", title, 1000),
            description: entity.body().or_else(|| all.text("description")),
            status: routine.is_none().then(|| all.get("status")).flatten().unwrap_or(IssueStatus::Backlog),
            priority: settings.or(&all).get("priority").unwrap_or_default(),
            assignee_agent_slug: names.agent(&all, "assignee"),
            assignee_team_slug: all.text("team").map(|team| names.teams.resolve(team)),
            project_slug: project.map(|name| names.projects.resolve(name)).or_else(|| Some(above()?.slug.clone())),
            goal_slug: all.text("goal").filter(|_| !has_no_goal),
            milestone: all.text("milestone"),
            parent_slug: all.text("parent").map(|parent| names.tasks.resolve(parent)),
            blocked_by_slugs: all.names("blockedBy").into_iter().map(|task| names.tasks.resolve(task)).collect(),
            label_names: all.names("labels").into_iter().map(|name| all.cut("labels", name, 200)).collect(),
            reviewer_slugs: all.value("reviewers").map(|_| names.reviewers(&all)),
            billing_code: all.short("billingCode"),
            recurring: routine.is_some(),
            history: if routine.is_some() {
                History::default()
            } else {
                history(reader, entity, &all, names, &mut room)?
            },
            routine,
            has_no_goal,
        });
    }
    reader.warn_of("`routines` has entries with no file", section.keys(), |key| names.tasks.find(key).is_some());
    let number = |task: &PackagedTask| task.identifier.as_ref()?.rsplit('-').next()?.parse::<u64>().ok();
    tasks.sort_by_cached_key(|task| number(task).unwrap_or(u64::MAX));
    Ok(tasks)
}

fn routine(front: &Fields, settings: &Fields) -> Option<PackagedRoutine> {
    let schedule = front.within("schedule");
    let has_recurrence = schedule.value("recurrence").is_some();
    if !(front.get("recurring") == Some(true) || has_recurrence || !settings.keys().is_empty()) {
        if front.value("schedule").is_some() {
            front.warn("it has a `schedule` but is not `recurring`, so it is a single issue.");
        }
        return None;
    }
    let mut triggers: Vec<_> =
        settings.each("triggers").iter().filter_map(|fields| trigger(fields, &schedule)).collect();
    if triggers.is_empty() {
        let typed = front.value("schedule").and_then(Value::as_str).map(String::from).or_else(|| cron_of(&schedule));
        let cron = match typed {
            Some(cron) => Ok(cron),
            None if has_recurrence => recurrence::cron(&schedule),
            None => Err("the package gives none".into()),
        };
        match cron {
            Ok(cron) => triggers
                .push(PackagedTrigger { cron_expression: Some(cron), ..blank(TriggerKind::Schedule, &schedule) }),
            Err(why) => front.warn(format!("the routine has no schedule: {why}.")),
        }
    }
    Some(PackagedRoutine {
        status: settings.get("status").unwrap_or(RoutineStatus::Active),
        mode: settings.get("mode"),
        concurrency_policy: settings.get("concurrencyPolicy"),
        catch_up_policy: settings.get("catchUpPolicy"),
        variables: settings.records("variables"),
        triggers,
    })
}

fn trigger(fields: &Fields, schedule: &Fields) -> Option<PackagedTrigger> {
    let kind = if fields.value("kind").is_some() { fields.get("kind")? } else { TriggerKind::Schedule };
    let is_webhook = kind == TriggerKind::Webhook;
    Some(PackagedTrigger {
        label: fields.short("label"),
        enabled: fields.get("enabled").unwrap_or(true),
        cron_expression: cron_of(fields).filter(|_| kind == TriggerKind::Schedule),
        signing_mode: is_webhook.then(|| fields.get("signingMode")).flatten(),
        replay_window_sec: is_webhook.then(|| fields.get("replayWindowSec")).flatten(),
        ..blank(kind, &fields.or(schedule))
    })
}

fn blank(kind: TriggerKind, schedule: &Fields) -> PackagedTrigger {
    let timezone = (kind == TriggerKind::Schedule).then(|| schedule.short("timezone").unwrap_or_else(|| "UTC".into()));
    PackagedTrigger {
        kind,
        label: None,
        enabled: true,
        cron_expression: None,
        timezone,
        signing_mode: None,
        replay_window_sec: None,
    }
}

fn cron_of(fields: &Fields) -> Option<String> {
    fields.text("cronExpression").or_else(|| fields.text("cron"))
}

/// What is left of the limits on comments, documents and attachments.
struct Room {
    notes: usize,
    bytes: usize,
}

impl Room {
    fn take(&mut self, bytes: usize) -> Result<()> {
        let too_many =
            || invalid(format!("A package may have at most {MOST_NOTES} comments, documents and attachments."));
        let too_large = || Error::too_large("A package's comments, documents and attachments", MOST_ATTACHED_BYTES);
        self.notes = self.notes.checked_sub(1).ok_or_else(too_many)?;
        self.bytes = self.bytes.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

fn history(reader: &Reader, entity: &Entity, all: &Fields, names: &Names, room: &mut Room) -> Result<History> {
    let mut history = History {
        created_at: all.get("createdAt"),
        started_at: all.get("startedAt"),
        completed_at: all.get("completedAt"),
        cancelled_at: all.get("cancelledAt"),
        ..History::default()
    };
    for comment in all.each("comments") {
        let Some(body) = comment.text("body") else { continue };
        room.take(body.len())?;
        history.comments.push(PackagedComment {
            body,
            author_type: comment.get("authorType").unwrap_or(ActorType::User),
            author_agent_slug: names.agent(&comment, "authorAgentSlug"),
            created_at: comment.get("createdAt"),
        });
    }
    let (listed, folder) = (all.each("documents"), join(entity.document.folder(), "documents"));
    for (name, _) in reader.files_in(&folder) {
        let Some(key) = name.strip_suffix(".md") else { continue };
        let body = text(reader.files, &join(&folder, name))?.to_owned();
        room.take(body.len())?;
        let entry = listed.iter().find(|entry| entry.text("key").as_deref() == Some(key));
        let key =
            key.to_lowercase().replace(|character: char| !character.is_ascii_alphanumeric() && character != '_', "-");
        history.documents.push(PackagedDocument { key, title: entry.and_then(|entry| entry.short("title")), body });
    }
    for attachment in all.each("attachments") {
        let sha256 = attachment.text("sha256").unwrap_or_default().to_lowercase();
        let given_name = attachment.short("originalFilename").unwrap_or_default().replace(char::is_control, "");
        let filename = given_name.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or("file").to_owned();
        let path = join(reader.home, &format!("blobs/{sha256}"));
        let Some(bytes) = reader.files.get(&path) else {
            all.warn(format!("the attachment {filename} is left out, because the package lacks its bytes."));
            continue;
        };
        room.take(bytes.len())?;
        if hex::encode(Sha256::digest(bytes)) != sha256 {
            return Err(invalid(format!("{path} is damaged: its content does not have that SHA-256.")));
        }
        let is_type = |kind: &String| {
            kind.contains('/') && kind.chars().all(|c| c.is_ascii_alphanumeric() || "/+-._".contains(c))
        };
        let content_type = attachment.short("contentType").map(|kind| kind.to_lowercase()).filter(is_type);
        history.attachments.push(PackagedAttachment {
            id: AttachmentId::generate(),
            filename,
            content_type: content_type.unwrap_or_else(|| "application/octet-stream".into()),
            sha256,
            comment_index: attachment.get("commentIndex"),
            bytes: Bytes::copy_from_slice(bytes),
        });
    }
    Ok(history)
}
