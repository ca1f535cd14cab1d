//! Calls to a server's REST API. Paths are below `/api`.

use std::{borrow::Cow, time::Duration};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Client, Method, RequestBuilder, Response, header, redirect};
use serde_json::Value;
use url::{Host, Url};

use super::failure::{Failure, Kind, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the pause between the keep-alives of an event stream, and than the import of a git repository.
const LONGEST_SILENCE: Duration = Duration::from_secs(180);
/// Well short of the server's own, so that no request is sent on a connection that is being closed.
const LONGEST_IDLE: Duration = Duration::from_secs(1);
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

#[derive(Clone)]
pub struct Api {
    http: Client,
    /// Ends in `/api`.
    root: Url,
    token: String,
    run_id: Option<String>,
}

impl Api {
    /// `url` is the server's, with or without `/api`.
    pub fn new(url: &str, token: &str, run_id: Option<String>) -> Result<Self> {
        let root = api_root(url)?;
        let http = client(&root, LONGEST_SILENCE)?;
        Ok(Self { http, root, token: token.trim().to_owned(), run_id })
    }

    /// The same server and connections, for another caller.
    pub fn with_caller(&self, token: &str, run_id: Option<String>) -> Self {
        Self { token: token.to_owned(), run_id, ..self.clone() }
    }

    /// For a transfer, whose reply may take hours to begin.
    pub fn patient(&self) -> Result<Self> {
        Ok(Self { http: client(&self.root, Duration::from_hours(24))?, ..self.clone() })
    }

    /// Without `/api`.
    pub fn server_url(&self) -> &str {
        self.root.as_str().strip_suffix("/api").unwrap_or_default()
    }

    /// Whether others on the network could read the token.
    pub fn is_in_the_clear(&self) -> bool {
        self.root.scheme() == "http" && !is_loopback(&self.root)
    }

    pub async fn get(&self, path: &str) -> Result<Value> {
        self.call(Method::GET, path, None).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Result<Value> {
        self.call(Method::POST, path, Some(body)).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Result<Value> {
        self.call(Method::PUT, path, Some(body)).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Result<Value> {
        self.call(Method::PATCH, path, Some(body)).await
    }

    pub async fn delete(&self, path: &str) -> Result<Value> {
        self.call(Method::DELETE, path, None).await
    }

    pub async fn call(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value> {
        self.json(self.respond(method, path, body).await?).await
    }

    /// Every row of a list.
    pub async fn all(&self, path: &str) -> Result<Vec<Value>> {
        Ok(self.rows(path, usize::MAX).await?.0)
    }

    /// Follows a list's pages until it has `most` rows, and says whether there are more.
    pub async fn rows(&self, path: &str, most: usize) -> Result<(Vec<Value>, bool)> {
        let (mut rows, mut next) = (Vec::new(), Some(path.to_owned()));
        while let Some(path) = next.take_if(|_| rows.len() < most) {
            let response = self.respond(Method::GET, &path, None).await?;
            next = next_page(&response);
            let Value::Array(page) = self.json(response).await? else { return Err(self.not_holdco()) };
            rows.extend(page);
        }
        let has_more = next.is_some() || rows.len() > most;
        rows.truncate(most);
        Ok((rows, has_more))
    }

    pub async fn respond(&self, method: Method, path: &str, body: Option<Value>) -> Result<Response> {
        let request = self.request(method, path)?;
        self.send(body.into_iter().fold(request, |request, body| request.json(&body))).await
    }

    pub fn request(&self, method: Method, path: &str) -> Result<RequestBuilder> {
        let request = self.http.request(method, below(&self.root, path)?).bearer_auth(&self.token);
        Ok(self.run_id.iter().fold(request, |request, run| request.header("x-paperclip-run-id", run)))
    }

    /// Any reply but a success is a failure.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().await.map_err(|error| self.unreachable(error))?;
        match response.status() {
            status if status.is_success() => Ok(response),
            status => Err(Failure::from_reply(status, response.json().await.ok())),
        }
    }

    pub async fn json(&self, response: Response) -> Result<Value> {
        if response.status() == reqwest::StatusCode::NO_CONTENT {
            return Ok(Value::Null);
        }
        // Waiting for the end of a file or an event stream would be in vain.
        let kind = response.headers().get(header::CONTENT_TYPE);
        if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"application/json")) {
            return Err(self.not_holdco());
        }
        let bytes = response.bytes().await.map_err(|error| self.unreachable(error))?;
        serde_json::from_slice(&bytes).map_err(|_| self.not_holdco())
    }

    pub fn unreachable(&self, error: reqwest::Error) -> Failure {
        if error.is_builder() {
            return Kind::Auth.because("The token or the run's id has characters that cannot be sent. Copy it again.");
        }
        let cause = anyhow::Error::from(error).root_cause().to_string();
        Kind::Network.because(format!("Cannot reach {}: {cause}. Is the server running?", self.server_url()))
    }

    fn not_holdco(&self) -> Failure {
        Kind::Failed.because(format!("The reply of {} is not the JSON that was expected.", self.server_url()))
    }
}

fn client(root: &Url, longest_silence: Duration) -> Result<Client> {
    let mut http = holdco_adapters::http_client()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .pool_idle_timeout(LONGEST_IDLE)
        .read_timeout(longest_silence);
    if root.scheme() == "http" {
        // Reading the system's certificates would take longer than the call.
        http = http.tls_certs_only([]);
    }
    if is_loopback(root) {
        http = http.no_proxy();
    }
    Ok(http.build().map_err(anyhow::Error::from)?)
}

/// One of the API's methods, in any case.
pub fn method(name: &str) -> Result<Method> {
    let known = [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
    let method = known.into_iter().find(|method| method.as_str().eq_ignore_ascii_case(name));
    method.ok_or_else(|| Kind::Invalid.because(format!("The method `{name}` must be GET, POST, PUT, PATCH or DELETE.")))
}

/// Makes any text one segment of a path.
pub fn segment(text: &str) -> Cow<'_, str> {
    utf8_percent_encode(text, RESERVED).into()
}

/// Adds an object's fields as the query. `null` is left out, and a list gets commas.
pub fn with_query(path: &str, parameters: &Value) -> String {
    let given = parameters.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let pairs = given.map(|(name, value)| (name, plain(value)));
    let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

/// A value as text, with no quotes. `null` is empty.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

fn api_root(url: &str) -> Result<Url> {
    let server = url.trim().trim_end_matches('/').trim_end_matches("/api");
    let root = Url::parse(&format!("{server}/api")).ok();
    root.filter(|root| matches!(root.scheme(), "http" | "https") && root.path().ends_with("/api")).ok_or_else(|| {
        Kind::Invalid.because(format!("The server's URL `{url}` must be like https://holdco.example.com"))
    })
}

/// The token goes nowhere but to the API, whatever the path says.
fn below(root: &Url, path: &str) -> Result<Url> {
    let relative = path.trim_start_matches('/');
    let url = Url::parse(&format!("{root}/{}", relative.trim_prefix("api/"))).ok();
    url.filter(|url| url.as_str().starts_with(&format!("{root}/")) && Url::parse(path).is_err()).ok_or_else(|| {
        Kind::Invalid.because(format!("`{path}` is not a path below /api. Give one like /companies/ID/issues."))
    })
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}

pub fn next_page(response: &Response) -> Option<String> {
    let link = response.headers().get(header::LINK)?.to_str().ok()?;
    Some(link.strip_prefix('<')?.split_once('>')?.0.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_below_the_api() {
        let root = api_root("https://holdco.example/").unwrap();
        for (path, url) in [
            ("/issues/A-1?x=1", Some("https://holdco.example/api/issues/A-1?x=1")),
            ("/api/health", Some("https://holdco.example/api/health")),
            ("health", Some("https://holdco.example/api/health")),
            ("//other.example/x", Some("https://holdco.example/api/other.example/x")),
            ("/../mcp", None),
            ("/issues/%2e%2e/%2E%2E/mcp", None),
            ("/..\\mcp", None),
            ("https://other.example/api/health", None),
        ] {
            assert_eq!(below(&root, path).ok().as_ref().map(Url::as_str), url, "{path}");
        }
    }

    #[test]
    fn a_server_is_named_with_or_without_api() {
        for url in ["http://holdco.example:3100", "http://holdco.example:3100/api/", " http://holdco.example:3100/\n"] {
            assert_eq!(api_root(url).unwrap().as_str(), "http://holdco.example:3100/api");
        }
        for url in ["holdco.example:3100", "ftp://holdco.example", "https://holdco.example/sign-in#token=1", ""] {
            assert_eq!(api_root(url).unwrap_err().kind, Kind::Invalid, "{url}");
        }
    }
}
