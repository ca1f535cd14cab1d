//! The paths that the gateway carries. Nothing else of a provider's API is reachable with its key.

use url::Url;

use super::keys::Upstream;
use crate::domain::prelude::*;

/// Other parameters could change what is asked for, or leave the usage out of the reply.
const PARAMETERS: [&str; 2] = ["beta=true", "alt=sse"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Messages,
    Responses,
    Chat,
    Gemini,
}

#[derive(Debug, PartialEq)]
pub struct Endpoint {
    /// `None` for counting tokens, which costs nothing.
    pub dialect: Option<Dialect>,
    /// Gemini has the model, and whether the reply streams, in the path.
    pub model: Option<String>,
    pub is_streamed: bool,
    /// Below the upstream's root.
    path: String,
}

impl Endpoint {
    /// `path` is what follows the slot's name.
    pub fn find(provider: ModelProvider, path: &str) -> Option<Self> {
        let at = |path: &str, dialect| Some(Self { dialect, model: None, is_streamed: false, path: path.into() });
        match (provider, path) {
            (ModelProvider::Anthropic, "v1/messages") => at(path, Some(Dialect::Messages)),
            (ModelProvider::Anthropic, "v1/messages/count_tokens") => at(path, None),
            (ModelProvider::Openai, "v1/responses") => at("responses", Some(Dialect::Responses)),
            (ModelProvider::Openai, "v1/responses/input_tokens") => at("responses/input_tokens", None),
            (ModelProvider::Openai, "v1/chat/completions") => at("chat/completions", Some(Dialect::Chat)),
            (ModelProvider::Gemini, _) => {
                let rest = ["v1beta/models/", "v1/models/"].iter().find_map(|start| path.strip_prefix(start))?;
                let (model, method) = rest.split_once(':')?;
                let is_name = model.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
                let dialect = match method {
                    "generateContent" | "streamGenerateContent" if is_name => Some(Dialect::Gemini),
                    "countTokens" if is_name => None,
                    _ => return None,
                };
                Some(Self {
                    model: Some(model.into()),
                    is_streamed: method.starts_with("stream"),
                    ..at(path, dialect)?
                })
            }
            _ => None,
        }
    }

    /// Fails with what is wrong with the upstream's address.
    pub fn url(&self, upstream: &Upstream, query: &str) -> Result<Url, String> {
        let mut url = holdco_adapters::outbound::parse(upstream.root())?;
        url.set_path(&format!("{}/{}", url.path().trim_end_matches('/'), self.path));
        let kept = query.split('&').filter(|pair| PARAMETERS.contains(pair));
        let query = url.query().into_iter().chain(kept).collect::<Vec<_>>().join("&");
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        Ok(url)
    }
}
