//! `[oidc]` and `trusted_proxies`.

use std::net::IpAddr;

use ipnet::IpNet;
use seawall_api::Role;

use super::node::Node;
use super::secret::STAND_IN_URL;
use super::source::Mistake;
use crate::vendor::client::is_loopback;

/// Highest first.
const ROLES: [Role; 3] = [Role::Admin, Role::Operator, Role::Viewer];

pub struct Oidc {
    /// As it was written, since a token must name it to the letter.
    pub issuer: String,
    pub client_id: String,
    /// None if this node lacks it.
    pub client_secret: Option<String>,
    pub groups_claim: String,
    pub passwords: bool,
    /// Highest role first.
    groups: Vec<(String, Role)>,
}

impl Oidc {
    /// The highest that any of these groups gives.
    pub fn role_of(&self, groups: &[&str]) -> Option<Role> {
        self.groups.iter().find(|(group, _)| groups.contains(&group.as_str())).map(|(_, role)| *role)
    }
}

pub fn oidc(node: &Node) -> Result<Oidc, Mistake> {
    let table = node.table(&["issuer", "client_id", "client_secret", "roles", "groups_claim", "passwords"])?;
    let issuer = table.require("issuer", "issuer = \"https://login.example.com\"")?.resolved_or(STAND_IN_URL)?;
    let url = issuer.parse_url(&issuer.base_url()?)?;
    if url.scheme() != "https" && !is_loopback(&url) {
        return Err(issuer.mistake("anyone on the way could sign in as an admin; start the URL with https://"));
    }
    if url.path().contains("/.well-known/") {
        return Err(issuer.mistake("this is the address of the provider's description; remove its /.well-known/…"));
    }
    let roles =
        table.require("roles", "roles = { admin = [\"GROUP\"], operator = [\"GROUP\"], viewer = [\"GROUP\"] }")?;
    let (roles, mut groups) = (roles.table(&ROLES.map(Role::as_str))?, Vec::new());
    for role in ROLES {
        for group in roles.read(role.as_str(), Node::items)?.unwrap_or_default() {
            groups.push((group.resolved_or("group")?.text()?.to_owned(), role));
        }
    }
    if groups.is_empty() {
        return Err(roles.node.mistake("nobody could sign in; name a group for at least one role"));
    }
    let client_id = table.require("client_id", "client_id = \"…\", which the provider gave you")?;
    Ok(Oidc {
        issuer: issuer.text()?.trim().to_owned(),
        client_id: client_id.resolved_or("client")?.text()?.to_owned(),
        client_secret: table.require("client_secret", "client_secret = { env = \"OIDC_SECRET\" }")?.secret()?,
        groups_claim: table.read("groups_claim", Node::text)?.unwrap_or("groups").to_owned(),
        passwords: table.read("passwords", Node::boolean)?.unwrap_or(true),
        groups,
    })
}

pub fn trusted_proxies(node: &Node) -> Result<Vec<IpNet>, Mistake> {
    let network = |item: &Node| {
        let text = item.resolved_or("127.0.0.1")?.text()?.trim();
        let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        network.map_err(|_| item.mistake("write an address or a network, such as \"127.0.0.1\" or \"10.0.0.0/8\""))
    };
    node.items()?.iter().map(network).collect()
}
