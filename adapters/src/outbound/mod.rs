//! Connections to addresses that the board chose, for agents' webhooks, notifications and model providers.

mod destination;
mod public;

use std::{error::Error, iter, net::SocketAddr, sync::LazyLock, time::Duration};

use reqwest::{
    Client, ClientBuilder,
    dns::{Addrs, Name, Resolve, Resolving},
    redirect,
};
use url::Url;

use self::destination::Forbidden;
pub use self::{
    destination::{is_loopback, parse},
    public::public_client_for,
};
use crate::{Failure, FailureKind};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// Shorter than providers keep a connection, so that none is used as it closes.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// A model can think for long before it says anything.
const SILENCE_TIMEOUT: Duration = Duration::from_hours(1);

/// The start of every HTTP client in the program, since reqwest is built without a TLS provider of its own.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but it is what the database driver links")]
pub fn http_client() -> ClientBuilder {
    // It fails only when a provider is already installed.
    rustls::crypto::ring::default_provider().install_default().ok();
    Client::builder().user_agent(concat!("holdco/", env!("CARGO_PKG_VERSION")))
}

/// A client that follows no redirect and connects to no forbidden address.
pub fn client_for(url: &Url) -> Result<&'static Client, Failure> {
    // Built once, because that reads the system's certificates.
    static DIRECT: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| webhook_client().no_proxy().build());
    static PROXIED: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| webhook_client().build());
    built(if is_loopback(url) { &DIRECT } else { &PROXIED })
}

/// Like [`client_for`], but it keeps its connections, so that a model call does not wait for a handshake.
pub fn keeping_client_for(url: &Url) -> Result<&'static Client, Failure> {
    fn keeping() -> ClientBuilder {
        checked_client().pool_idle_timeout(IDLE_TIMEOUT).read_timeout(SILENCE_TIMEOUT)
    }
    static DIRECT: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| keeping().no_proxy().build());
    static PROXIED: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| keeping().build());
    built(if is_loopback(url) { &DIRECT } else { &PROXIED })
}

fn built(client: &'static LazyLock<reqwest::Result<Client>>) -> Result<&'static Client, Failure> {
    client.as_ref().map_err(|error| Failure::failed(format!("No HTTP client could be made: {}.", describe(error))))
}

fn webhook_client() -> ClientBuilder {
    // A request cannot be repeated safely, so none is sent on a connection that may have gone stale.
    checked_client().pool_max_idle_per_host(0)
}

fn checked_client() -> ClientBuilder {
    http_client().redirect(redirect::Policy::none()).dns_resolver(CheckedResolver).connect_timeout(CONNECT_TIMEOUT)
}

/// Connect to these very addresses, so that a name cannot change its answer after the check.
pub async fn resolve(host: &str, port: u16) -> Result<Vec<SocketAddr>, Box<dyn Error + Send + Sync>> {
    let addresses: Vec<_> = tokio::net::lookup_host((host, port)).await?.collect();
    destination::check_resolved(&addresses)?;
    Ok(addresses)
}

struct CheckedResolver;

impl Resolve for CheckedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move { Ok(Box::new(resolve(name.as_str(), 0).await?.into_iter()) as Addrs) })
    }
}

pub fn failure(error: reqwest::Error) -> Failure {
    // A webhook's URL often holds a key.
    let error = error.without_url();
    if causes(&error).any(|cause| cause.is::<Forbidden>()) {
        return Failure::misconfigured(format!("url {Forbidden}."));
    }
    Failure::new(FailureKind::Provider, format!("The request to the webhook failed: {}.", describe(&error)))
}

fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn Error + 'static)> {
    iter::successors(Some(error as &dyn Error), |&error| error.source())
}

/// The error with its causes.
pub fn describe(error: &reqwest::Error) -> String {
    causes(error).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
