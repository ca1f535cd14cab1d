//! The tools of a company's plugins.

use rmcp::model::{ContentBlock, Tool};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::client::{
    api::plain,
    failure::{Kind, Result},
    session::Session,
};

const PATH: &str = "/companies/{companyId}/plugin-tools";
/// Model APIs take 64 characters, and a CLI puts the server's name in front.
const LONGEST_NAME: usize = 50;

pub async fn list(session: &Session) -> Result<Vec<Tool>> {
    let describe = |tool: &Value| {
        let mut schema = tool["parametersSchema"].as_object().cloned().unwrap_or_default();
        schema.insert("type".into(), "object".into());
        Tool::new(name(&plain(&tool["name"])), plain(&tool["description"]), schema)
    };
    match listed(session).await {
        // A person may have no company or several, and an older server has no such route.
        Err(failure) if matches!(failure.kind, Kind::Invalid | Kind::NotFound | Kind::Auth) => Ok(Vec::new()),
        tools => Ok(tools?.iter().map(describe).collect()),
    }
}

/// `None` if no plugin has such a tool.
pub async fn call(session: &Session, called: &str, arguments: Map<String, Value>) -> Result<Option<Vec<ContentBlock>>> {
    let tools = if called.contains("__") { listed(session).await? } else { Vec::new() };
    let Some(tool) = tools.iter().find(|tool| name(&plain(&tool["name"])) == called) else { return Ok(None) };
    let path = session.in_company(&format!("{PATH}/execute")).await?;
    let result =
        session.api.post(&path, json!({ "tool": tool["name"], "parameters": arguments })).await?["result"].take();
    if !result["error"].is_null() {
        return Err(Kind::Failed.because(plain(&result["error"])));
    }
    let text = |part: &Value| part.as_str().map_or_else(|| part.to_string(), str::to_owned);
    let parts: Vec<_> = [&result["content"], &result["data"]].into_iter().filter(|part| !part.is_null()).collect();
    let parts = if parts.is_empty() { vec![&result] } else { parts };
    Ok(Some(parts.into_iter().map(text).map(ContentBlock::text).collect()))
}

async fn listed(session: &Session) -> Result<Vec<Value>> {
    session.api.all(&session.in_company(PATH).await?).await
}

/// `acme.notes:find` is `acme_notes__find`. A name that this could confuse with another, or a long one, ends in a hash.
fn name(listed: &str) -> String {
    let (key, tool) = listed.split_once(':').unwrap_or_default();
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    let [safe_key, safe_tool] = [key, tool].map(|part| part.replace(|character| !is_plain(character), "_"));
    let name = format!("{safe_key}__{safe_tool}");
    if name.len() <= LONGEST_NAME
        && safe_tool == tool
        && !key.contains('_')
        && !key.contains("..")
        && !key.ends_with('.')
    {
        return name;
    }
    format!("{safe_key:.16}__{safe_tool:.25}_{}", hex::encode(&Sha256::digest(listed)[..3]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_fit_every_model_api_and_stay_apart() {
        assert_eq!(name("acme.stand-up:post_note"), "acme_stand-up__post_note");
        let long = format!("{}:{}", "k".repeat(100), "t".repeat(100));
        let listed = ["a.b:c", "a_b:c", "a:b c", "a:b_c", "a:é", &long, &long[1..]];
        let names: std::collections::BTreeSet<_> = listed.into_iter().map(name).collect();
        assert_eq!(names.len(), listed.len());
        assert!(names.iter().all(|name| name.len() <= LONGEST_NAME && name.is_ascii() && !name.contains([' ', '.'])));
    }
}
