use super::prelude::*;
use crate::client::{
    api::with_query,
    cli::{
        follow::follow,
        view::{cell, one_line},
    },
};

const ROW: Columns = &["seq", "at=createdAt", "by=actorType", "agent=agentId", "action", "record=entityId"];
const SHOWN_BEFORE_FOLLOWING: usize = 10;

pub fn commands() -> Vec<Command> {
    vec![
        list("activity", "List the changes on record, newest first", "/companies/{companyId}/activity")
            .args([
                option("agent", "By or about this agent").field("agentId").names(&AGENT),
                option("issue", "About this issue").field("issueId").names(&ISSUE),
                option("action", "With one of these actions, like issue.created").many(),
                switch("follow", "Print the last ten, and then each as it happens").local(),
            ])
            .shows(ROW)
            .run(activity),
    ]
}

async fn activity(call: Call) -> Result<()> {
    let mut request = call.request().await?;
    if !call.has("follow") {
        return call.show(&call.send(request).await?).await;
    }
    request.query["limit"] = 100.into();
    let (path, mut printed) = (with_query(&request.path, &request.query), None);
    let look = async || {
        let news = newer_than(&call, &path, printed).await?;
        printed = news.first().map(seq).or(printed).or(Some(0));
        let needs_names = !call.common.json && !news.is_empty();
        let names = if needs_names { call.agent_names(&Value::Null).await } else { Default::default() };
        for row in news.iter().rev() {
            let cells: Vec<_> = ROW.iter().map(|column| one_line(&cell(row, column, &names))).collect();
            terminal::print(&if call.common.json { row.to_string() } else { cells.join("  ") })?;
        }
        Ok(false)
    };
    follow(call.session()?, look).await
}

/// Newest first. The server does the filtering, so a followed list is the list.
async fn newer_than(call: &Call, path: &str, printed: Option<i64>) -> Result<Vec<Value>> {
    let mut most = SHOWN_BEFORE_FOLLOWING;
    loop {
        let (mut rows, has_more) = call.api()?.rows(path, most).await?;
        let Some(printed) = printed else { return Ok(rows) };
        rows.retain(|row| seq(row) > printed);
        if !has_more || rows.len() < most {
            return Ok(rows);
        }
        most *= 10;
    }
}

fn seq(row: &Value) -> i64 {
    row["seq"].as_i64().unwrap_or_default()
}
