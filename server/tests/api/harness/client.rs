//! A caller of the API. Paths are given without `/api`.

use std::{fmt::Display, sync::Arc};

use parking_lot::RwLock;
use reqwest::{Method, RequestBuilder, header::HeaderMap};
use serde_json::Value;

use super::{PATIENCE, eventually, has};

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    /// Shared by all callers of a server, so that they follow it through a restart.
    origin: Arc<RwLock<String>>,
    headers: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub request: String,
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    /// A string, if the reply is not JSON.
    pub body: Value,
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Self {
        let (http, request) = request.timeout(PATIENCE).build_split();
        let request = request.unwrap();
        let line = format!("{} {}", request.method(), request.url());
        let response = http.execute(request).await.unwrap_or_else(|error| panic!("{line}: {error:?}"));
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let bytes = response.bytes().await.unwrap().to_vec();
        let body = serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
        Self { request: line, status, headers, bytes, body }
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{} gave {}: {}", self.request, self.status, self.body);
        self.body
    }

    /// Asserts the status, and that a refusal has the shape of every error.
    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{} gave {}", self.request, self.body);
        let is_error = self.body["error"].is_string() && self.body["code"].is_string();
        assert!(status < 400 || is_error, "{} gave the misshapen error {}", self.request, self.body);
        self.body
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    /// The path in the `Link` header.
    pub fn next_page(&self) -> Option<String> {
        let (_, rest) = self.header("link")?.split_once("/api")?;
        Some(rest.split_once('>')?.0.to_owned())
    }
}

impl Client {
    pub(super) fn new() -> Self {
        // A kept connection would only hold up the server's stop.
        let http =
            holdco_adapters::http_client().no_proxy().tls_certs_only([]).pool_max_idle_per_host(0).build().unwrap();
        Self { http, origin: Arc::default(), headers: Vec::new() }
    }

    pub fn point_at(&self, origin: &str) {
        *self.origin.write() = origin.to_owned();
    }

    /// For calls outside the API.
    pub fn http(&self) -> &reqwest::Client {
        &self.http
    }

    pub fn origin(&self) -> String {
        self.origin.read().clone()
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        client.headers.push((name.to_owned(), value.to_owned()));
        client
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {token}"))
    }

    /// For bodies that are not JSON, and replies that stream. See [`Reply::to`].
    pub fn request(&self, method: Method, path: impl Display) -> RequestBuilder {
        let request = self.http.request(method, format!("{}/api{path}", self.origin()));
        self.headers.iter().fold(request, |request, (name, value)| request.header(name, value))
    }

    pub async fn try_get(&self, path: impl Display) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn try_post(&self, path: impl Display, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, path).json(&body)).await
    }

    pub async fn try_patch(&self, path: impl Display, body: Value) -> Reply {
        Reply::to(self.request(Method::PATCH, path).json(&body)).await
    }

    pub async fn try_put(&self, path: impl Display, body: Value) -> Reply {
        Reply::to(self.request(Method::PUT, path).json(&body)).await
    }

    pub async fn try_delete(&self, path: impl Display) -> Reply {
        Reply::to(self.request(Method::DELETE, path)).await
    }

    pub async fn get(&self, path: impl Display) -> Value {
        self.try_get(path).await.ok()
    }

    pub async fn post(&self, path: impl Display, body: Value) -> Value {
        self.try_post(path, body).await.ok()
    }

    pub async fn patch(&self, path: impl Display, body: Value) -> Value {
        self.try_patch(path, body).await.ok()
    }

    pub async fn put(&self, path: impl Display, body: Value) -> Value {
        self.try_put(path, body).await.ok()
    }

    pub async fn delete(&self, path: impl Display) -> Value {
        self.try_delete(path).await.ok()
    }

    /// Posts to an action that takes no input, such as an agent's `pause`.
    pub async fn act(&self, record: impl Display, action: &str) -> Value {
        self.post(format!("{record}/{action}"), serde_json::json!({})).await
    }

    pub async fn comment(&self, issue: impl Display, body: &str) -> Value {
        self.post(format!("{issue}/comments"), serde_json::json!({ "body": body })).await
    }

    /// Every page of a list, as one array.
    pub async fn get_all(&self, path: impl Display) -> Value {
        let (mut all, mut next) = (Vec::new(), Some(path.to_string()));
        while let Some(path) = next {
            let page = self.try_get(path).await;
            next = page.next_page();
            all.extend_from_slice(super::items(&page.ok()));
        }
        all.into()
    }

    /// Waits until the run has ended and its processes have gone, and returns its record.
    pub async fn until_ended(&self, run: impl Display) -> Value {
        eventually("the run to end", async || {
            let run = self.get(&run).await;
            if run["stdoutExcerpt"].is_string() { Ok(run) } else { Err(run.to_string()) }
        })
        .await
    }

    /// Reads the path until it has `expected`.
    pub async fn until(&self, path: impl Display, expected: Value) -> Value {
        eventually(&format!("{expected} at {path}"), async || {
            let seen = self.get(&path).await;
            if has(&seen, &expected) { Ok(seen) } else { Err(seen.to_string()) }
        })
        .await
    }
}
