//! `[vendors.NAME]`.

use std::sync::Arc;

use minijinja::Value;
use seawall_policy::settings::{CallbackSettings, VendorSettings};

use super::node::{Node, Table};
use super::request::{self, Inherited, RequestKind};
use super::source::{Lookup, Mistake};
use super::template::{self, Constants};
use super::{auth, callback, gate, ping, poll, prepare, tls, token};
use crate::vendor::Vendor;
use crate::vendor::expression::Purpose;
use crate::vendor::rules::Then;
use crate::vendor::submit::Submit;

const KEYS: [&str; 20] = [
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
    "auth",
    "tls",
    "token",
    "prepare",
    "submit",
    "callback",
    "poll",
    "fetch",
    "ping",
];

pub fn read(node: &Node) -> Result<(Vendor, VendorSettings), Mistake> {
    let table = node.table(&KEYS)?;
    let gate = gate::read(&table)?;
    let vars = table.read("vars", template::vars)?.unwrap_or_default();
    let base_url = table.require("base_url", "base_url = \"https://api.example.com\"")?.base_url_with(&vars)?;
    let lacked_before = node.source.lacking.borrow().len();
    let generations = table.read("secrets", secrets)?.unwrap_or_else(|| vec![Value::default()]);
    let constants = Constants { vars, secrets: generations[0].clone() };
    let mut inherited = Inherited {
        base_url,
        headers: table.get("headers"),
        constants: &constants,
        has_token: table.get("token").is_some(),
        has_fetch: table.get("fetch").is_some(),
        prepared: Vec::new(),
    };
    let resend_within = table.read("resend_within", Node::duration)?;
    let token = table.read("token", |node| token::read(node, &inherited))?;
    let prepare = table.read("prepare", |node| prepare::read(node, &mut inherited))?.unwrap_or_default();
    let section = table.require("submit", &format!("a section [{}.submit] with a method and a path", node.key))?;
    let submit = submit(&section, &inherited, resend_within.is_some())?;
    let (poll, poll_settings) = table.read("poll", |node| poll::read(node, &inherited))?.unzip();
    let (fetch, fetch_settings) = table.read("fetch", |node| poll::read_fetch(node, &inherited))?.unzip();
    let (ping, ping_every) = table.read("ping", |node| ping::read(node, &inherited))?.flatten().unzip();
    let mut vendor = Vendor {
        timeout: gate::timeout(&gate),
        aws: table.read("auth", |node| auth::read(node, &constants))?,
        callback: table.read("callback", |node| callback::read(node, &inherited, &generations, poll.is_some()))?,
        vars: constants.vars.clone(),
        secrets: constants.secrets.clone(),
        lacks_secrets: matches!(node.source.lookup, Lookup::Withheld)
            || node.source.lacking.borrow().len() > lacked_before,
        routes: None,
        token,
        prepare,
        submit,
        poll,
        fetch,
        ping,
        blanker: Arc::default(),
        replies: crate::vendor::budget_for_replies(),
    };
    let uses_https = vendor.requests().any(|request| request.base_url.starts_with("https:"));
    vendor.routes = table.read("tls", |node| tls::read(node, &constants.secrets, uses_https))?;
    let needs_ref = |has_call: bool| CallbackSettings { needs_ref: !vendor.sends_callback_url() && !has_call };
    let settings = VendorSettings {
        gate,
        resend_within,
        answer_within: table.read("answer_within", Node::duration)?,
        has_parts: vendor.submit.parts.is_some(),
        has_token: vendor.token.is_some(),
        takes_files: vendor.uses_files(|used| used.content),
        prepares: vendor.prepare.len() as u32,
        callback: vendor.callback.as_ref().map(|callback| needs_ref(callback.call.is_some())),
        poll: poll_settings,
        fetch: fetch_settings,
        ping_every,
    };
    check_use(&table, &vendor)?;
    check_ref(&section, &vendor, &settings)?;
    Ok((vendor, settings))
}

fn submit(node: &Node, inherited: &Inherited, deduplicates: bool) -> Result<Submit, Mistake> {
    let table = node.table(&[&request::KEYS[..], &["ref", "parts", "rules"]].concat())?;
    let request = request::read(&table, inherited, RequestKind::Submit)?;
    let reader = inherited.rule_reader(&request, RequestKind::Submit);
    let pick = |name| table.read(name, |node| reader.expression(node, Purpose::Pick));
    Ok(Submit {
        vendor_ref: pick("ref")?,
        parts: pick("parts")?,
        rules: reader.optional(&table)?,
        request,
        deduplicates,
    })
}

/// Finds sections that nothing uses, or that do not go together.
fn check_use(table: &Table, vendor: &Vendor) -> Result<(), Mistake> {
    if vendor.token.is_some() && !vendor.requests().any(|request| request.reads("token")) {
        let problem =
            "no request sends the token; add headers = { Authorization = \"Bearer {{ token }}\" } to the vendor";
        return Err(table.mistake("token", problem));
    }
    if vendor.fetch.is_some() && vendor.submit.parts.is_some() {
        return Err(table.mistake("fetch", "one fetch cannot speak for several `parts`; remove one of the two"));
    }
    let names_call = ["call_id", "callback_url", "prepared"].iter().any(|name| vendor.submit.request.reads(name));
    if let Some(node) = table.get("resend_within").filter(|_| !names_call) {
        let problem = "the submit sends no {{ call_id }}, so unless the input names the work, a resend may do it twice";
        node.warn(problem, false);
    }
    let later =
        vendor.poll.iter().map(|poll| &poll.rules).chain(vendor.callback.iter().map(|callback| &callback.rules));
    let mut rules = later.chain([&vendor.submit.rules]).flat_map(|rules| &rules.0);
    if vendor.fetch.is_some() && !rules.any(|rule| rule.then == Then::Fetch) {
        return Err(table
            .mistake("fetch", "no rule asks for it; write then = \"fetch\" in the rule that finds the result ready"));
    }
    Ok(())
}

fn check_ref(submit: &Node, vendor: &Vendor, settings: &VendorSettings) -> Result<(), Mistake> {
    let callback_gives_ref = vendor.callback.as_ref().is_some_and(|callback| callback.vendor_ref.is_some());
    let user = if callback_gives_ref {
        settings.callback.filter(|callback| callback.needs_ref).map(|_| "callback")
    } else {
        let poll = settings.poll.filter(|poll| poll.needs_ref).map(|_| "poll");
        poll.or(settings.fetch.filter(|fetch| fetch.needs_ref).map(|_| "fetch"))
    };
    match user.filter(|_| vendor.submit.vendor_ref.is_none()) {
        Some(user) => {
            Err(submit.mistake(format_args!("`ref` is missing, and the {user} needs it; add ref = \"body.id\"")))
        }
        None => Ok(()),
    }
}

/// The newest of each secret, then the one before where a secret is a list, and so on. It reports every secret that is
/// missing, since they are usually set together.
fn secrets(node: &Node) -> Result<Vec<Value>, Mistake> {
    let (mut secrets, mut mistakes) = (Vec::<(&str, Vec<String>)>::new(), Vec::new());
    for (name, node) in node.entries()? {
        match node.rotating()?.iter().map(Node::secret_or_stand_in).collect() {
            Ok(values) => secrets.push((name, values)),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    Mistake::all(mistakes)?;
    let ages = 0..secrets.iter().map(|(_, values)| values.len()).max().unwrap_or(1);
    let of_age = |age| {
        Value::from_pairs(secrets.iter().map(|(name, values)| (*name, values.get(age).unwrap_or(&values[0]).as_str())))
    };
    Ok(ages.map(of_age).collect())
}
