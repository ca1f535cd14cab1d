use holdco_entities::DestinationKind;

use super::prelude::*;

const ROW: Columns = &["name", "kind", "status", "attention", "events", "reached=lastDeliveredAt", "error=lastError"];
const DETAIL: Columns = &[
    "name",
    "kind",
    "status",
    "attention",
    "events",
    "from=mailFrom",
    "to=mailTo",
    "reached=lastDeliveredAt",
    "error=lastError",
    "retry=nextAttemptAt",
];
const CREATED: Columns = &["name", "kind", "attention", "events", "from=mailFrom", "to=mailTo", "secret=signingSecret"];
const DELIVERY: Columns = &["id=messageId", "time=lastAttemptAt", "status", "attempts", "title", "error"];

pub fn commands() -> Vec<Command> {
    let (all, one) = ("/companies/{companyId}/destinations", "/destinations/{destinationId}");
    let act = |name, about, path| post(name, about, path).on(&DESTINATION).shows(DETAIL);
    let destinations = [
        list("list", "List the destinations", all).shows(ROW),
        get("get", "Show a destination", one).on(&DESTINATION).shows(DETAIL),
        post("create", "Add a destination, with its URL from a prompt, a file or the standard input", all)
            .args([positional("name", "Its name"), secret("url", "the URL")])
            .args([option("kind", "What it is").one_of::<DestinationKind>().required()])
            .args(choices())
            .shows(CREATED),
        patch("update", "Change what a destination gets", one)
            .on(&DESTINATION)
            .args([option("name", "A new name")])
            .args(choices())
            .shows(DETAIL),
        patch("set-url", "Give a destination a new URL, which drops its password", one)
            .on(&DESTINATION)
            .args([secret("url", "the URL")])
            .shows(DETAIL),
        patch("set-password", "Give a destination its password, or a bearer token", one)
            .on(&DESTINATION)
            .args([option("username", "The user name").or_none(), secret("password", "the password")])
            .shows(DETAIL),
        post("test", "Send a test message, and fail if it does not arrive", "/destinations/{destinationId}/test")
            .on(&DESTINATION)
            .shows(DELIVERY)
            .run(send_test),
        list("history", "List the latest messages", "/destinations/{destinationId}/deliveries")
            .on(&DESTINATION)
            .shows(DELIVERY),
        act("pause", "Hold the messages back", "/destinations/{destinationId}/pause"),
        act("resume", "Send the messages that wait now", "/destinations/{destinationId}/resume"),
        act("skip", "Give up the message that is being retried", "/destinations/{destinationId}/skip")
            .args([switch("all", "Give up every message that waits")])
            .asks_first(),
        post("rotate-secret", "Print a webhook's new signing secret", "/destinations/{destinationId}/rotate-secret")
            .on(&DESTINATION)
            .shows_text("signingSecret"),
        delete("delete", "Delete a destination", one).on(&DESTINATION).asks_first(),
        get("events", "List the events to choose from", "/notification-events").run(list_events),
    ];
    vec![group("destination", "Where notifications go: Slack, Discord, ntfy, email and webhooks", destinations)]
}

fn choices() -> [Arg; 4] {
    [
        option("attention", "Whether it gets every new attention item").boolean(),
        option("events", "The other activity that it gets").many().or_none(),
        option("mail-from", "The sender of its email"),
        option("mail-to", "The recipients of its email").many(),
    ]
}

async fn send_test(call: Call) -> Result<()> {
    let delivery = call.send(call.request().await?).await?;
    match delivery["error"].as_str() {
        Some(error) => Err(Kind::Failed.because(error.to_owned())),
        None => call.show(&delivery).await,
    }
}

async fn list_events(call: Call) -> Result<()> {
    let events = call.send(call.request().await?).await?;
    if call.common.json {
        return call.show(&events).await;
    }
    terminal::print(&events.as_array().into_iter().flatten().map(|event| plain(event) + "\n").collect::<String>())
}
