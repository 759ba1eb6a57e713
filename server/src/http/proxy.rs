//! What a reverse proxy adds to a request: a path in front, and the client's address.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Request};
use ipnet::IpNet;

use super::AppState;

/// A proxy may pass the path on, or take it off itself.
pub(super) fn without_base_path<B>(mut request: Request<B>, base_path: &str) -> Request<B> {
    let target = request.uri().path_and_query().map_or("", |target| target.as_str());
    // The base path may itself be `/api` or `/cb`.
    let is_own = base_path.is_empty() || target.starts_with("/api/v1/") || target.starts_with("/cb/");
    let rest =
        target.strip_prefix(base_path).filter(|rest| !is_own && (rest.is_empty() || rest.starts_with(['/', '?'])));
    if let Some(uri) = rest.and_then(|rest| format!("/{}", rest.strip_prefix('/').unwrap_or(rest)).parse().ok()) {
        *request.uri_mut() = uri;
    }
    request
}

/// Where a request came from.
pub struct ClientAddress(pub IpAddr);

impl FromRequestParts<AppState> for ClientAddress {
    type Rejection = <ConnectInfo<SocketAddr> as FromRequestParts<AppState>>::Rejection;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> Result<Self, Self::Rejection> {
        let ConnectInfo(peer) = ConnectInfo::<SocketAddr>::from_request_parts(parts, state).await?;
        Ok(Self(client(peer.ip(), &parts.headers, &state.current().config.trusted_proxies)))
    }
}

/// Each proxy appends whom it heard from, so the list is believed from its end for as long as it names trusted ones.
fn client(peer: IpAddr, headers: &HeaderMap, trusted: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    let hops = lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b',')).map_while(|hop| {
        let hop = str::from_utf8(hop).ok()?.trim();
        // Azure's gateways add the port.
        hop.parse().ok().or_else(|| hop.parse().ok().map(|address: SocketAddr| address.ip()))
    });
    let (mut hops, mut client) = (hops.map(|hop: IpAddr| hop.to_canonical()), peer.to_canonical());
    while trusted.iter().any(|network| network.contains(&client))
        && let Some(earlier) = hops.next()
    {
        client = earlier;
    }
    client
}
