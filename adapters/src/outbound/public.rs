//! Connections to addresses that a plugin chose, which may lead only to the public internet.

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::LazyLock,
};

use reqwest::{
    Client,
    dns::{Addrs, Name, Resolve, Resolving},
};
use url::Url;

use super::{built, destination, resolve, webhook_client};

#[derive(Debug, thiserror::Error)]
#[error("must not lead to a private or loopback address")]
struct Private;

/// Like [`super::client_for`], and it also refuses private and loopback addresses.
pub fn public_client_for(url: &Url) -> Result<&'static Client, String> {
    // With no proxy, which would resolve the name where that cannot be checked.
    static CLIENT: LazyLock<reqwest::Result<Client>> =
        LazyLock::new(|| webhook_client().no_proxy().dns_resolver(PublicResolver).build());
    if names_a_private_host(url) {
        return Err(format!("The URL {Private}."));
    }
    built(&CLIENT).map_err(|failure| failure.message)
}

struct PublicResolver;

impl Resolve for PublicResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses = resolve(name.as_str(), 0).await?;
            match addresses.iter().all(|address| is_public(address.ip())) {
                true => Ok(Box::new(addresses.into_iter()) as Addrs),
                false => Err(Private.into()),
            }
        })
    }
}

fn names_a_private_host(url: &Url) -> bool {
    destination::is_loopback(url) || destination::address(url).is_some_and(|address| !is_public(address))
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            // "This network", carrier-grade NAT, protocol assignments, benchmarking, multicast and reserved.
            let is_special =
                matches!(address.octets(), [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
            !(is_special || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        IpAddr::V6(address) => match address.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from_bits((u32::from(high) << 16) | u32::from(low)).into())
            }
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_hosts_may_be_named() {
        let is_private = |host: &str| names_a_private_host(&format!("http://{host}/").parse().unwrap());
        let private = "localhost a.localhost 127.0.0.1 2130706433 0.0.0.0 10.0.0.7 172.16.0.1 192.168.1.1 100.64.0.1 \
            169.254.0.1 224.0.0.1 [::] [::1] [::ffff:10.0.0.7] [fd00::1] [fe80::1] [64:ff9b::a00:7] [2002:a00:7::]";
        for host in private.split_whitespace() {
            assert!(is_private(host), "{host}");
        }
        for host in ["example.com", "93.184.215.14", "172.32.0.1", "[2606:2800::1]", "[64:ff9b::5db8:d70e]"] {
            assert!(!is_private(host), "{host}");
        }
    }
}
