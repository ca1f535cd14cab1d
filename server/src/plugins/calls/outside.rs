//! Calls with which a plugin reaches other services: secrets and HTTP.

use std::{collections::BTreeMap, time::Duration};

use holdco_adapters::outbound;
use reqwest::{Client, Method, Response};
use serde::Deserialize;
use url::Url;

use super::prelude::*;
use crate::domain::plugins::settings;

/// Just short of the SDK's own limit on a call, so that the plugin is told why.
const PATIENCE: Duration = Duration::from_secs(29);
const MOST_REPLY_BYTES: usize = 8 << 20;

#[derive(Default, Deserialize)]
struct Init {
    method: Option<String>,
    headers: Option<BTreeMap<String, Value>>,
    body: Option<String>,
}

pub async fn resolve_secret(call: &Call<'_>) -> Result<String> {
    let unnamed = || Error::invalid("secretRef", "must be a secret field of the plugin's settings");
    let id = settings::secret_id(&call.params["secretRef"]).ok_or_else(unnamed)?;
    let company = call.company.ok_or_else(|| Error::not_found("secret", id))?;
    let value = settings::reveal(call.db(), &call.worker.plugin, company, id).await?;
    call.worker.instance.journal.hide(&value);
    Ok(value)
}

/// It follows no redirect.
pub async fn fetch(call: &Call<'_>) -> Result<Value> {
    let url = outbound::parse(&call.field::<String>("url")?).map_err(|problem| Error::invalid("url", problem))?;
    let Init { method, headers, body } = call.field::<Option<Init>>("init")?.unwrap_or_default();
    let method = method.map_or(Ok(Method::GET), |name| name.to_ascii_uppercase().parse());
    let method = method.map_err(|_| Error::invalid("init.method", "must be a method of HTTP"))?;
    let mut request = client(&call.db().settings().plugin_private_hosts, &url)?.request(method, url).timeout(PATIENCE);
    for (name, value) in headers.unwrap_or_default() {
        request = request.header(name, value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    }
    let response = body.into_iter().fold(request, reqwest::RequestBuilder::body).send().await.map_err(failed)?;
    let (status, mut headers) = (response.status(), BTreeMap::<String, String>::new());
    for (name, value) in response.headers() {
        let value = String::from_utf8_lossy(value.as_bytes());
        headers
            .entry(name.to_string())
            .and_modify(|all| *all += &format!(", {value}"))
            .or_insert_with(|| value.to_string());
    }
    // JavaScript refuses to make a `Response` with one of these and a body, even an empty one.
    let body = (![204, 205, 304].contains(&status.as_u16())).then_some(text_of(response).await?);
    Ok(
        json!({ "status": status.as_u16(), "statusText": status.canonical_reason().unwrap_or_default(), "headers": headers, "body": body }),
    )
}

fn client(private_hosts: &[String], url: &Url) -> Result<&'static Client> {
    let client = match is_listed(private_hosts, url) {
        true => outbound::client_for(url).map_err(|failure| failure.message),
        false => outbound::public_client_for(url),
    };
    client.map_err(|problem| Error::broken_rule("fetch_refused", problem))
}

fn is_listed(hosts: &[String], url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
    hosts.iter().any(|listed| [host, &with_port].iter().any(|name| name.eq_ignore_ascii_case(listed.trim())))
}

async fn text_of(mut response: Response) -> Result<String> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MOST_REPLY_BYTES {
            return Err(Error::too_large("A reply", MOST_REPLY_BYTES));
        }
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn failed(error: reqwest::Error) -> Error {
    // A URL often holds a key.
    Error::broken_rule("fetch_failed", format!("The request failed: {}.", outbound::describe(&error.without_url())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_host_is_listed_by_its_whole_name_and_maybe_its_port() {
        let hosts = ["Git.internal".to_owned(), " 10.0.0.7:443".to_owned()];
        for (url, listed) in [
            ("http://git.internal:8080/", true),
            ("https://10.0.0.7/", true),
            ("http://10.0.0.7/", false),
            ("http://git.internal.example/", false),
            ("http://git.internal@db.internal/", false),
        ] {
            assert_eq!(is_listed(&hosts, &url.parse().unwrap()), listed, "{url}");
        }
    }
}
