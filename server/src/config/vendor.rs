//! `[vendors.NAME]`.

use std::sync::Arc;

use minijinja::Value;
use seawall_api::Outcome;
use seawall_policy::settings::{CallbackSettings, PollSettings, VendorSettings};

use super::node::Node;
use super::request::{self, Inherited, RequestKind};
use super::source::Mistake;
use super::template::{Constants, plain_value};
use super::{callback, gate, ping, rules};
use crate::vendor::expression::Purpose;
use crate::vendor::{Poll, Vendor};

const KEYS: [&str; 15] = [
    "preset",
    "base_url",
    "timeout",
    "pool",
    "breaker",
    "rate",
    "resend_within",
    "answer_within",
    "vars",
    "secrets",
    "headers",
    "submit",
    "callback",
    "poll",
    "ping",
];
const REPLY_NAMES: [&str; 4] = ["status", "headers", "body", "input"];

pub fn read(node: &Node) -> Result<(Vendor, VendorSettings), Mistake> {
    let table = node.table(&KEYS)?;
    let gate = gate::read(&table)?;
    let base_url = table.require("base_url", "base_url = \"https://api.example.com\"")?.base_url()?;
    let vars = table.read("vars", |node| node.entries().and_then(|_| plain_value(node)))?;
    let constants =
        Constants { vars: vars.unwrap_or_default(), secrets: table.read("secrets", secrets)?.unwrap_or_default() };
    let inherited = Inherited { base_url, headers: table.get("headers"), constants: &constants };

    let submit = table.require("submit", &format!("a section [{}.submit] with a method and a path", node.key))?;
    let submit = submit.table(&[&request::KEYS[..], &["ref", "parts", "rules"]].concat())?;
    let request = request::read(&submit, &inherited, RequestKind::Submit)?;
    let submit_ref = submit.read("ref", |node| node.expression(Purpose::Pick, &REPLY_NAMES))?;
    let submit_rules =
        submit.read("rules", |node| rules::read(node, &REPLY_NAMES, &constants.vars, false))?.unwrap_or_default();
    let parts = submit.read("parts", |node| node.expression(Purpose::Pick, &REPLY_NAMES))?;
    if submit_rules.0.iter().any(|rule| rule.after.is_some()) {
        return Err(submit.mistake("rules", "only a callback's or a poll's rule takes `after`; write \"pending\" here"));
    }
    let (poll, poll_settings) = table.read("poll", |node| poll(node, &inherited))?.unzip();
    let (ping, ping_every) = table.read("ping", |node| ping::read(node, &inherited))?.flatten().unzip();
    let callback = table.read("callback", |node| callback::read(node, &constants, poll.is_some()))?;

    let callback_settings = callback
        .as_ref()
        .map(|callback| CallbackSettings { needs_ref: !request.reads("callback_url") && callback.call.is_none() });
    let by_ref_alone = callback.as_ref().is_some_and(|callback| {
        callback.vendor_ref.is_some() && callback_settings.is_some_and(|settings| settings.needs_ref)
    });
    let polled_by_ref = poll_settings.is_some_and(|settings| settings.needs_ref)
        && callback.as_ref().is_none_or(|callback| callback.vendor_ref.is_none());
    if submit_ref.is_none() && (by_ref_alone || polled_by_ref) {
        let user = if by_ref_alone { "callback" } else { "poll" };
        let problem = format!("`ref` is missing, and the {user} needs it; add ref = \"body.id\"");
        return Err(submit.node.mistake(problem));
    }

    let settings = VendorSettings {
        gate,
        resend_within: table.read("resend_within", Node::duration)?,
        has_parts: parts.is_some(),
        answer_within: table.read("answer_within", Node::duration)?,
        callback: callback_settings,
        poll: poll_settings,
        ping_every,
    };
    let vendor = Vendor {
        timeout: gate::timeout(&gate),
        vars: constants.vars,
        secrets: constants.secrets,
        submit: request,
        submit_ref,
        parts,
        deduplicates: settings.resend_within.is_some(),
        submit_rules,
        poll,
        ping,
        callback,
        blanker: Arc::default(),
    };
    Ok((vendor, settings))
}

/// Reports every secret that is missing, since they are usually set together.
fn secrets(node: &Node) -> Result<Value, Mistake> {
    let (mut secrets, mut mistakes) = (Vec::new(), Vec::new());
    for (name, node) in node.entries()? {
        match node.secret() {
            Ok(secret) => secrets.push((name, secret)),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    Mistake::all(mistakes).map(|()| Value::from_pairs(secrets))
}

fn poll(node: &Node, inherited: &Inherited) -> Result<(Poll, PollSettings), Mistake> {
    let table = node.table(&[&request::KEYS[..], &["after", "every", "rules", "on_too_large"]].concat())?;
    let request = request::read(&table, inherited, RequestKind::Poll)?;
    let every = table.require("every", "every = \"1m\", the time between polls")?.duration()?;
    let settings = PollSettings {
        after: table.read("after", Node::duration)?.unwrap_or(every),
        every,
        needs_ref: request.reads("ref"),
    };
    let on_too_large = table.read("on_too_large", |node| node.variant(&[Outcome::Failover, Outcome::Rejected]))?;
    let rules = rules::required(&table, &REPLY_NAMES, &inherited.constants.vars, false)?;
    Ok((Poll { request, rules, on_too_large }, settings))
}
