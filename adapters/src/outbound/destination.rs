//! Where a webhook may point.
//!
//! Only the board sets the URL, so loopback and private addresses are fine. Cloud metadata services are not: their
//! replies hold the machine's credentials, and a reply goes on the run's record.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use url::{Host, Url};

/// Those outside the link-local ranges: Alibaba, Azure, Oracle, AWS and Google.
const METADATA_ADDRESSES: [IpAddr; 5] = [
    IpAddr::V4(Ipv4Addr::new(100, 100, 100, 200)),
    IpAddr::V4(Ipv4Addr::new(168, 63, 129, 16)),
    IpAddr::V4(Ipv4Addr::new(192, 0, 0, 192)),
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x254)),
    IpAddr::V6(Ipv6Addr::new(0xfd20, 0xce, 0, 0, 0, 0, 0, 0x254)),
];
/// Refused by name as well, because behind a proxy it is the proxy that resolves them.
const METADATA_NAMES: [&str; 2] = ["metadata.google.internal", "metadata.goog"];

#[derive(Debug, thiserror::Error)]
#[error("must not lead to a link-local or cloud metadata address")]
pub(super) struct Forbidden;

pub fn parse(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).map_err(|error| format!("must be a URL ({error})"))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err("must start with http:// or https://".into());
    }
    let is_metadata_name = url.domain().is_some_and(|name| METADATA_NAMES.contains(&name.trim_end_matches('.')));
    if is_metadata_name || address(&url).is_some_and(is_forbidden) {
        return Err(Forbidden.to_string());
    }
    Ok(url)
}

/// Checks what a name resolved to.
pub(super) fn check_resolved(addresses: &[SocketAddr]) -> Result<(), Forbidden> {
    if addresses.iter().any(|address| is_forbidden(address.ip())) { Err(Forbidden) } else { Ok(()) }
}

pub fn is_loopback(url: &Url) -> bool {
    url.domain().is_some_and(|name| name == "localhost" || name.ends_with(".localhost"))
        || address(url).is_some_and(|address| address.to_canonical().is_loopback())
}

pub(super) fn address(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(_) => None,
    }
}

fn is_forbidden(address: IpAddr) -> bool {
    match address.to_canonical() {
        address if METADATA_ADDRESSES.contains(&address) => true,
        IpAddr::V4(address) => address.is_link_local(),
        // NAT64 carries an IPv4 address in the last 32 bits.
        IpAddr::V6(address) if address.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            is_forbidden(Ipv4Addr::from_bits(address.to_bits() as u32).into())
        }
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn metadata_addresses_are_refused_in_every_spelling() {
        for host in [
            "169.254.169.254",
            "2852039166",
            "0xa9.0xfe.0xa9.0xfe",
            "[::ffff:169.254.169.254]",
            "[64:ff9b::a9fe:a9fe]",
            "[fe80::1]",
            "[fd00:ec2::254]",
            "100.100.100.200",
            "Metadata.Google.Internal.",
        ] {
            assert_eq!(parse(&format!("http://{host}/")), Err(Forbidden.to_string()), "{host}");
        }
    }

    #[test]
    fn loopback_private_and_public_hosts_are_allowed() {
        for (host, loopback) in
            [("127.0.0.1", true), ("[::1]", true), ("localhost", true), ("10.0.0.7", false), ("example.com", false)]
        {
            assert_eq!(is_loopback(&parse(&format!("https://{host}/hook")).unwrap()), loopback, "{host}");
        }
    }

    #[test]
    fn one_forbidden_address_spoils_a_name() {
        let addresses = ["10.0.0.7:80", "169.254.0.1:80"].map(|address| address.parse().unwrap());
        assert!(check_resolved(&addresses[..1]).is_ok());
        assert!(check_resolved(&addresses).is_err());
    }

    #[test]
    fn fuzz_an_accepted_url_is_accepted_again_as_it_is_stored() {
        let urls = fuzzing::mutated("http://192.0.2.1:80/hook", "0x|0|.|:|@|[|]|::ffff:|/|#|%2e|s");
        fuzzing::check(urls, |text| {
            let Ok(url) = parse(&text) else { return };
            assert!(url.has_host());
            assert_eq!(parse(url.as_str()).map(|again| address(&again)), Ok(address(&url)));
        });
    }
}
