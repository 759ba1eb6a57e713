//! Who gets in, what a bad request gets, and the commands `serve`, `user` and `key`.

mod bad_requests;
mod browsers;
mod crowds;
mod idle;
mod keys;
mod live;
mod roles;
mod serve;
mod sessions;
mod users;
pub mod wire;

use seawall::store::audit;
use seawall_api::AuditQuery;

use crate::harness::Folder;

const TWO_FLOWS: &str = r#"
flows.orders = { vendors = ["alpha"], safe_to_repeat = true }
flows.refunds = { vendors = ["alpha"], safe_to_repeat = true }
vendors.alpha = { base_url = "ALPHA", timeout = "1m", submit = { method = "POST", path = "/" } }
"#;

fn two_flows(vendor: &crate::harness::Mock) -> String {
    TWO_FLOWS.replace("ALPHA", &vendor.url())
}

/// What the command line has done to `target`, oldest first.
async fn audited_actions(folder: &Folder, target: &str) -> Vec<String> {
    let query = AuditQuery { actor: Some("command line".into()), target: Some(target.into()), ..Default::default() };
    let entries = audit::list(&mut folder.db().await.read().await.unwrap(), &query, None, 50).await.unwrap();
    entries.into_iter().rev().map(|(entry, _)| entry.action).collect()
}

/// The cells of the line of a `list` command that begins with `name`.
fn row<'a>(listing: &'a str, name: &str) -> Vec<&'a str> {
    let mut rows = listing.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    rows.find(|cells| cells[0] == name).unwrap_or_else(|| panic!("{name} is not in {listing}"))
}
