use holdco_entities::{CatchUpPolicy, ConcurrencyPolicy, RoutineMode, RoutineRunStatus, SigningMode, TriggerKind};

use super::prelude::*;

const ONE: &str = "/routines/{routineId}";
const ONE_TRIGGER: &str = "/routine-triggers/{triggerId}";
const TRIGGER: Lookup = Lookup::new("trigger", "triggerId");

const ROW: Columns = &["id", "status", "assignee=assigneeAgentId", "last=lastRun.status", "title"];
const WHOLE: Columns = &[
    "id",
    "title",
    "status",
    "why=pauseReason",
    "assignee=assigneeAgentId",
    "mode",
    "overlap=concurrencyPolicy",
    "catch-up=catchUpPolicy",
    "variables=variables.name",
    "triggers=triggers.kind",
    "fired=lastTriggeredAt",
    "issue=activeIssue.identifier",
    "description",
];
const FIRING: Columns = &["id", "at=triggeredAt", "source", "slot=scheduledFor", "status", "why=failureReason"];
const PROPOSAL: Columns = &["approval=id", "status"];
const TRIGGER_ROW: Columns =
    &["id", "kind", "enabled", "cron=cronExpression", "timezone", "next=nextRunAt", "signing=signingMode", "label"];
const WITH_SECRET: Columns = &[
    "id=trigger.id",
    "kind=trigger.kind",
    "next=trigger.nextRunAt",
    "url=secretMaterial.webhookUrl",
    "secret=secretMaterial.webhookSecret",
];

pub fn commands() -> Vec<Command> {
    let with_status =
        |name, about, status: &str| patch(name, about, ONE).on(&ROUTINE).with(json!({ "status": status }));
    let routines = [
        list("list", "List the routines", "/companies/{companyId}/routines").shows(ROW),
        get("get", "Show a routine", ONE).on(&ROUTINE).shows(WHOLE),
        new(post("create", "Make a routine", "/companies/{companyId}/routines")).shows(WHOLE),
        change(patch("update", "Change a routine", ONE)).shows(WHOLE),
        with_status("pause", "Stop a routine's triggers", "paused").shows(WHOLE),
        with_status("resume", "Let a routine's triggers fire again", "active").shows(WHOLE),
        with_status("archive", "Stop a routine, and keep its history", "archived").shows(WHOLE),
        delete("delete", "Delete a routine with its history", ONE).on(&ROUTINE).asks_first(),
        post("run", "Fire a routine now", "/routines/{routineId}/run")
            .on(&ROUTINE)
            .args([
                option("variables", "Values for its variables, as an object").json(),
                option("payload", "Data for the agent, as an object").json(),
            ])
            .shows(FIRING),
        list("history", "List a routine's firings and skipped slots", "/routines/{routineId}/runs")
            .on(&ROUTINE)
            .args([option("status", "Only those with this status").one_of::<RoutineRunStatus>()])
            .shows(FIRING),
        get("preview", "List the next times of a schedule, in UTC", "/schedule-preview")
            .args([positional("cron", CRON).field("cronExpression"), timezone()])
            .shows(&["next=nextRunAt"]),
        new(post("propose", "Ask the board for a routine", "/companies/{companyId}/routine-proposals")).shows(PROPOSAL),
        change(post("propose-change", "Ask the board to change a routine", "/routines/{routineId}/proposals"))
            .shows(PROPOSAL),
        group("trigger", "A routine's schedules and webhooks", triggers()),
    ];
    vec![group("routine", "Work that starts itself", routines)]
}

const CRON: &str = "Minute, hour, day, month and weekday, such as \"0 9 * * mon-fri\"";

/// For the commands that change an agent or a company.
pub fn working_hours() -> Arg {
    option("working-hours", "When runs may start, as {timezone, windows: [{days, start, end}]}").json().or_none()
}

fn timezone() -> Arg {
    option("timezone", "The schedule's IANA time zone; a new one has UTC")
}

fn new(command: Command) -> Command {
    command
        .args([positional("title", "What it is called"), option("cron", CRON).local(), timezone().local()])
        .args(fields())
        .run(send_with_schedule)
}

fn change(command: Command) -> Command {
    let schedules = option("schedules", "All its schedules, as a list of {cronExpression, timezone}").json();
    command.on(&ROUTINE).args([option("title", "A new title"), schedules]).args(fields())
}

fn fields() -> Vec<Arg> {
    vec![
        option("description", "What the agent is to do").long_text(),
        option("assignee", "The agent that does it").field("assigneeAgentId").names(&AGENT),
        option("mode", "Whether it makes an issue").one_of::<RoutineMode>(),
        option("project", "The project of its issues").field("projectId").names(&PROJECT).or_none(),
        option("goal", "The goal of its issues").field("goalId").names(&GOAL).or_none(),
        option("parent", "The parent of its issues").field("parentIssueId").names(&ISSUE).or_none(),
        option("priority", "The priority of its issues").choices(&["critical", "high", "medium", "low"]),
        option("overlap", "What it does while earlier work is under way")
            .field("concurrencyPolicy")
            .one_of::<ConcurrencyPolicy>(),
        option("catch-up", "What it does after downtime").field("catchUpPolicy").one_of::<CatchUpPolicy>(),
        option("variables", "All its variables, as a list of {name, type, defaultValue}").json(),
    ]
}

fn triggers() -> [Command; 5] {
    let fields = || {
        [
            option("cron", CRON).field("cronExpression"),
            timezone(),
            option("signing", "How a webhook's sender proves the secret").field("signingMode").one_of::<SigningMode>(),
            option("replay-window", "Seconds that a signed time may be off").field("replayWindowSec").number(),
            option("label", "What it is for").or_none(),
            option("enabled", "Whether it fires").boolean(),
        ]
    };
    [
        get("list", "List a routine's triggers", ONE).on(&ROUTINE).run(list_triggers),
        post("add", "Add a trigger; a webhook's secret is shown only now", "/routines/{routineId}/triggers")
            .on(&ROUTINE)
            .args([positional("kind", "What sets it off").one_of::<TriggerKind>()])
            .args(fields())
            .shows(WITH_SECRET),
        patch("update", "Change a trigger", ONE_TRIGGER).on(&TRIGGER).args(fields()).shows(TRIGGER_ROW),
        post("rotate", "Give a webhook a new secret", "/routine-triggers/{triggerId}/rotate-secret")
            .on(&TRIGGER)
            .shows(WITH_SECRET),
        delete("delete", "Delete a trigger", ONE_TRIGGER).on(&TRIGGER).asks_first(),
    ]
}

async fn send_with_schedule(call: Call) -> Result<()> {
    let mut request = call.request().await?;
    if call.has("cron") {
        request.body["schedules"] =
            json!([{ "cronExpression": call.value("cron"), "timezone": call.value("timezone") }]);
    } else if call.has("timezone") {
        return Err(Kind::Invalid.because("--timezone belongs to a schedule. Give --cron too."));
    }
    call.show(&call.send(request).await?).await
}

async fn list_triggers(call: Call) -> Result<()> {
    let routine = call.send(call.request().await?).await?;
    call.show_as(View::Fields(TRIGGER_ROW), &routine["triggers"]).await
}
