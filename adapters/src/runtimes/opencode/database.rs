//! What OpenCode's events leave out, asked of its database with `opencode db`.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, de::DeserializeOwned};

use super::{is_session_id, transcript::Tokens};
use crate::{Message, coding::Turn, tokens::Counts};

#[derive(Deserialize)]
struct Session {
    directory: String,
}

#[derive(Deserialize)]
struct Call {
    provider: String,
    model: String,
    /// As JSON text.
    tokens: String,
}

/// Whether the conversation to resume belongs to another folder.
pub(super) async fn began_elsewhere(turn: &Turn<'_>) -> bool {
    let Some(id) = turn.resume else { return false };
    let sessions = query::<Session>(turn, format!("SELECT directory FROM session WHERE id = '{id}'")).await;
    let here = turn.working_folder().canonicalize().ok();
    sessions.into_iter().flatten().any(|session| std::fs::canonicalize(session.directory).ok() != here)
}

pub(super) async fn usage_of_subagents(turn: &Turn<'_>, session: &str, since: SystemTime) -> Vec<Message> {
    let since = since.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    let sql = format!(
        "WITH RECURSIVE below(id) AS (SELECT id FROM session WHERE parent_id = '{session}' \
           UNION SELECT session.id FROM session JOIN below ON session.parent_id = below.id) \
         SELECT data ->> 'providerID' AS provider, data ->> 'modelID' AS model, data ->> 'tokens' AS tokens \
         FROM message WHERE session_id IN below AND time_created >= {since} AND data ->> 'role' = 'assistant'"
    );
    let calls = if is_session_id(session) { query::<Call>(turn, sql).await } else { None };
    let Some(calls) = calls else {
        return vec![Message::Status { text: "The usage of subagents could not be read, and is not booked.".into() }];
    };
    let report = |call: Call| {
        Counts::from(serde_json::from_str::<Tokens>(&call.tokens).ok()?).report(&call.provider, &call.model)
    };
    calls.into_iter().filter_map(report).collect()
}

async fn query<Row: DeserializeOwned>(turn: &Turn<'_>, sql: String) -> Option<Vec<Row>> {
    let probe = turn.config.program.probe(turn.run).await?;
    serde_json::from_str(&probe.ask(["db", &sql, "--format", "json"]).await.ok()?.stdout).ok()
}
