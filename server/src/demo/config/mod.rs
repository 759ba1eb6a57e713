//! Writes the demo's `seawall.toml` and its secrets.

use std::fs;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::cast::{FIRST_CHECKER, FIRST_SMS, SCREENER, SECOND_CHECKER, SECOND_SMS};
use crate::ids::random_bytes;

const SMS_CONFIG: &str = include_str!("sms.toml");
const CHECKER_CONFIG: &str = include_str!("checker.toml");
const SCREENER_CONFIG: &str = include_str!("screener.toml");
const ROOMY_POOL: &str = "{ core = 8, max = 64 }";

/// Each vendor's name, config and pool.
const VENDORS: [(&str, &str, &str); 5] = [
    (FIRST_SMS, SMS_CONFIG, "{ core = 1, max = 1 }"),
    (SECOND_SMS, SMS_CONFIG, ROOMY_POOL),
    (FIRST_CHECKER, CHECKER_CONFIG, ROOMY_POOL),
    (SECOND_CHECKER, CHECKER_CONFIG, ROOMY_POOL),
    (SCREENER, SCREENER_CONFIG, ROOMY_POOL),
];

pub struct Written {
    pub path: PathBuf,
    pub public_url: String,
    pub callback_token: String,
}

pub fn write(folder: &Path, listen: SocketAddr, simulator: SocketAddr) -> anyhow::Result<Written> {
    let public_url = format!("http://{}", reachable(listen));
    let mut text =
        include_str!("flows.toml").replace("$LISTEN", &listen.to_string()).replace("$PUBLIC_URL", &public_url);
    for (name, vendor, pool) in VENDORS {
        text += &vendor.replace("$NAME", name).replace("$POOL", pool);
    }
    let path = folder.join("seawall.toml");
    fs::write(&path, text.replace("$SIMULATOR", &format!("http://{simulator}")))?;

    let secret = || STANDARD.encode(random_bytes::<24>());
    let callback_token = secret();
    fs::write(folder.join("callback.key"), &callback_token)?;
    fs::write(folder.join("publish.key"), format!("whsec_{}", secret()))?;
    Ok(Written { path, public_url, callback_token })
}

/// A wildcard address can be listened on, but not visited.
fn reachable(listen: SocketAddr) -> SocketAddr {
    match listen {
        _ if !listen.ip().is_unspecified() => listen,
        SocketAddr::V4(_) => (Ipv4Addr::LOCALHOST, listen.port()).into(),
        SocketAddr::V6(_) => (Ipv6Addr::LOCALHOST, listen.port()).into(),
    }
}
