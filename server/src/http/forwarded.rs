//! Where a request comes from, when a proxy stands between.

use std::{
    net::{IpAddr, Ipv6Addr, SocketAddr},
    sync::Once,
};

use actix_web::HttpRequest;
use ipnet::IpNet;

use crate::app::App;

const HEADER: &str = "x-forwarded-for";

/// The address that wrong passwords count against.
pub fn client(app: &App, request: &HttpRequest) -> Option<IpAddr> {
    let (peer, proxies) = (request.peer_addr()?.ip(), &app.settings().trusted_proxies);
    let lines: Vec<_> =
        request.headers().get_all(HEADER).map(|line| String::from_utf8_lossy(line.as_bytes())).collect();
    if !lines.is_empty() && proxies.is_empty() {
        static WARNING: Once = Once::new();
        WARNING.call_once(|| tracing::warn!(%peer, "a proxy's clients share one sign-in limit; set trusted_proxies"));
    }
    Some(subscriber(origin(peer, &lines.join(","), proxies)))
}

/// Each proxy adds its peer at the end. So only the end is true, as far back as the first address that is no proxy's.
fn origin(peer: IpAddr, forwarded: &str, proxies: &[IpNet]) -> IpAddr {
    let parse = |hop: &str| hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok();
    let mut hops = forwarded.rsplit(',').map_while(|hop| parse(hop.trim()));
    let mut address = peer.to_canonical();
    while proxies.iter().any(|proxy| proxy.contains(&address))
        && let Some(earlier) = hops.next()
    {
        address = IpAddr::to_canonical(&earlier);
    }
    address
}

/// Whoever has one IPv6 address has the whole /64.
fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        IpAddr::V4(_) => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn only_what_a_trusted_proxy_added_is_believed() {
        let proxies = ["10.0.0.0/8".parse().unwrap()];
        for (peer, forwarded, expected) in [
            ("192.0.2.1", "192.0.2.9", "192.0.2.1"),
            ("10.0.0.1", "", "10.0.0.1"),
            ("10.0.0.1", "192.0.2.9", "192.0.2.9"),
            ("::ffff:10.0.0.1", "192.0.2.9:4711", "192.0.2.9"),
            ("10.0.0.1", "192.0.2.8, 192.0.2.9, 10.0.0.2", "192.0.2.9"),
            ("10.0.0.1", "192.0.2.8, unknown", "10.0.0.1"),
            ("10.0.0.1", "[2001:db8:1:2:3::4]:4711", "2001:db8:1:2::"),
        ] {
            let found = subscriber(origin(peer.parse().unwrap(), forwarded, &proxies));
            assert_eq!(found.to_string(), expected, "{forwarded} from {peer}");
        }
    }

    #[test]
    fn fuzz_what_a_client_sends_does_not_change_its_address() {
        let proxies: [IpNet; 1] = ["10.0.0.0/8".parse().unwrap()];
        let (proxy, client) = (IpAddr::from([10_u8, 0, 0, 1]), IpAddr::from([192_u8, 0, 2, 9]));
        fuzzing::check(fuzzing::text(",|, |10.0.0.2|192.0.2.1|[::1]|:80|::ffff:|unknown"), |sent| {
            assert_eq!(origin(client, &sent, &proxies), client);
            assert_eq!(origin(proxy, &format!("{sent}, {client}, 10.0.0.2"), &proxies), client);
            let named = origin(proxy, &sent, &proxies);
            assert_eq!(named, named.to_canonical());
        });
    }
}
