use super::prelude::*;

const ROW: Columns =
    &["name", "status", "pools=labels", "runs=liveRuns", "runtimes=offer.runtimes.adapterType", "seen=lastSeenAt"];
const WHOLE: Columns = &[
    "name",
    "status",
    "pools=labels",
    "runs=liveRuns",
    "limit=offer.maxRuns",
    "seen=lastSeenAt",
    "system=offer.system",
    "version=offer.version",
    "runtimes=offer.runtimes.adapterType",
    "found=offer.runtimes.detail",
    "commands=offer.allowsCommands",
    "sandbox=offer.isSandboxed",
    "id",
];

pub fn commands() -> Vec<Command> {
    let labels = || option("pool", "All the pools that it is in").field("labels").many().or_none();
    let runners = [
        list("list", "List the runners", "/companies/{companyId}/runners").shows(ROW),
        get("get", "Show a runner", "/runners/{runnerId}").on(&RUNNER).shows(WHOLE),
        post("add", "Add a runner, and print the command for its machine", "/companies/{companyId}/runners")
            .args([positional("name", "Its name"), labels()])
            .shows_text("command"),
        patch("update", "Rename a runner, or change its pools", "/runners/{runnerId}")
            .on(&RUNNER)
            .args([option("name", "A new name"), labels()])
            .shows(WHOLE),
        post("reinvite", "Revoke a runner's token, and print a new command", "/runners/{runnerId}/join-token")
            .on(&RUNNER)
            .asks_first()
            .shows_text("command"),
        delete("delete", "Remove a runner", "/runners/{runnerId}").on(&RUNNER).asks_first(),
    ];
    vec![group("runners", "Other machines that run agents", runners)]
}
