use super::prelude::*;
use crate::client::cli::follow::follow;

const CHAT: Lookup = Lookup::new("chat", "chatId").at("/chats").listed("/companies/{companyId}/chats", &["title"]);
const ROW: Columns = &["id", "with=agentId", "last=updatedAt", "title"];
const THREAD: Columns = &["id", "from=authorType", "at=createdAt", "says=body"];

pub fn commands() -> Vec<Command> {
    let message = || positional("message", "Markdown").field("body").long_text();
    let options = || {
        [
            switch("make-issues", "Ask the agent to create issues from the talk"),
            switch("no-wait", "Do not wait for the reply").local(),
        ]
    };
    let chats = [
        list("list", "List your chats", "/companies/{companyId}/chats").shows(ROW),
        post("start", "Start a chat, and print the reply", "/companies/{companyId}/chats")
            .args([positional("agent", "Whom to talk to").field("agentId").names(&AGENT), message()])
            .args(options())
            .shows(ROW)
            .run(talk),
        post("send", "Send a message, and print the reply", "/chats/{chatId}/messages")
            .on(&CHAT)
            .args([message().optional()])
            .args(options())
            .shows(&["message=id"])
            .run(talk),
        list("show", "Show a chat's messages", "/chats/{chatId}/messages").on(&CHAT).shows_thread(THREAD),
        post("stop", "Stop the reply", "/chats/{chatId}/stop").on(&CHAT),
        patch("rename", "Rename a chat", "/chats/{chatId}")
            .on(&CHAT)
            .args([positional("title", "Its title")])
            .shows(ROW),
        delete("delete", "Delete a chat", "/chats/{chatId}").on(&CHAT).asks_first(),
    ];
    vec![group("chat", "Talk with an agent, outside any issue", chats)]
}

async fn talk(call: Call) -> Result<()> {
    let sent = call.send(call.request().await?).await?;
    let (session, api) = (call.session()?, call.api()?);
    // A run that waited here would be waiting for itself.
    if call.has("no-wait") || sent["authorType"] == "agent" {
        return call.show(&sent).await;
    }
    session.learn_company(&sent);
    let id = plain(sent.get("chatId").unwrap_or(&sent["id"]));
    if sent.get("chatId").is_none() {
        terminal::note(&format!("To go on: holdco chat send {id} MESSAGE"));
    }
    let (path, mut state) = (format!("/chats/{id}"), Value::Null);
    follow(session, async || {
        let before = std::mem::replace(&mut state, api.get(&path).await?);
        let waiting = &state["waitingFor"];
        if waiting.is_object() && waiting["kind"] != "starting" && *waiting != before["waitingFor"] {
            terminal::note(&plain(&waiting["message"]));
        }
        Ok(waiting.is_null() && state["liveRunId"].is_null())
    })
    .await?;
    if let Some(error) = state["error"].as_str() {
        return Err(Kind::Failed.because(error));
    }
    // Ids sort by age.
    let is_reply = |message: &&Value| message["authorType"] != "user" && message["id"].as_str() > sent["id"].as_str();
    let (latest, _) = api.rows(&format!("{path}/messages?limit=100"), 100).await?;
    let replies: Vec<_> = latest.iter().rev().filter(is_reply).collect();
    if call.common.json {
        return terminal::print(&terminal::json(&json!(replies), true));
    }
    let words = |message: &&Value| match plain(&message["body"]) {
        issue if message["issueId"].is_string() => format!("Created {issue}"),
        reply => reply,
    };
    terminal::print(&replies.iter().map(words).collect::<Vec<_>>().join("\n"))
}
