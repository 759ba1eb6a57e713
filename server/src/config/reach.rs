//! Whether a vendor can reach Seawall with its callbacks and for files, judged by the addresses alone.

use url::{Host, Url};

use super::Warning;
use super::node::Node;
use crate::vendor::Vendor;
use crate::vendor::client::is_loopback;

pub const CALLBACK_TOKEN_CHARS: usize = 32;
/// Vonage refuses a message whose callback address is longer.
const VONAGE_MAX_URL_CHARS: usize = 100;

/// From how far away an address can be reached.
#[derive(PartialEq, PartialOrd)]
enum Reach {
    Machine,
    Network,
    Internet,
}

fn reach(url: &Url) -> Reach {
    let is_private = match url.host() {
        Some(Host::Ipv4(address)) => {
            address.is_private() || address.is_link_local() || matches!(address.octets(), [100, 64..128, ..])
        }
        Some(Host::Ipv6(address)) => address.is_unique_local() || address.is_unicast_link_local(),
        Some(Host::Domain(name)) => {
            let suffixes = [".local", ".internal", ".lan", ".home.arpa", ".svc"];
            !name.contains('.') || suffixes.iter().any(|suffix| name.ends_with(suffix))
        }
        None => true,
    };
    match (is_loopback(url), is_private) {
        (true, _) => Reach::Machine,
        (false, true) => Reach::Network,
        (false, false) => Reach::Internet,
    }
}

pub fn check(vendor: &Vendor, node: &Node, public_url: &str) -> Option<Warning> {
    let (ours, theirs) = (Url::parse(public_url).ok()?, Url::parse(&vendor.submit.request.base_url).ok()?);
    let section = node.child("callback").unwrap_or_else(|| node.clone());
    let warn = |problem: String, is_serious| Some(Warning { text: section.mistake(problem).0, is_serious });
    let sends_address = vendor.sends_callback_url();
    if vendor.uses_files(|used| used.url) && reach(&ours) < reach(&theirs) {
        let problem = format!(
            "an outside vendor cannot fetch files from {public_url}; set public_url to an address that it can reach"
        );
        return Some(Warning { text: node.mistake(problem).0, is_serious: true });
    }
    let Some(callback) = &vendor.callback else {
        let problem = "the submit sends `callback_url`, but callbacks would be refused; add a `callback` section";
        return warn(problem.to_owned(), false).filter(|_| sends_address);
    };

    let is_vonage = theirs.domain().is_some_and(|name| name.ends_with(".nexmo.com") || name.ends_with(".vonage.com"));
    let longest = VONAGE_MAX_URL_CHARS - "/cb/".len() - CALLBACK_TOKEN_CHARS;
    if sends_address && is_vonage && public_url.len() > longest {
        let problem = format!("Vonage takes callback addresses of at most {VONAGE_MAX_URL_CHARS} characters");
        return warn(format!("{problem}; shorten public_url to {longest}"), true);
    }
    let problem = if !sends_address && !callback.works_per_account() {
        "no callback can find its call; send {{ callback_url }} in the submit, \
         or add `ref` or `call` here with a scheme other than \"url\""
            .to_owned()
    } else if reach(&ours) < reach(&theirs) {
        format!(
            "an outside vendor cannot reach {public_url} with its callbacks; \
             set public_url to an address that it can reach, such as a reverse proxy's or a tunnel's"
        )
    } else {
        return None;
    };
    match vendor.poll {
        Some(_) if sends_address => {
            warn(format!("{problem} (polls can stand in, but Twilio for one refuses the work)"), false)
        }
        Some(_) => warn(format!("{problem} (until then, only polls bring results)"), false),
        None => warn(problem, true),
    }
}
