//! `[flows.NAME]`.

use std::collections::HashSet;
use std::sync::Arc;

use minijinja::Value;
use seawall_api::{Split, Urgency};
use seawall_policy::Ms;
use seawall_policy::settings::{Fallback, FlowSettings, GateSettings, OrderUntil, RetrySettings, SlaSettings};

use super::desk::{self, Desk};
use super::next::{self, NextRule};
use super::node::{Node, suggest};
use super::secret::STAND_IN_URL;
use super::source::Mistake;
use super::{gate, tls};
use crate::vendor::expression::{Expression, Purpose};
use crate::vendor::review::{self, ReviewRule};
use crate::vendor::scope::Scope;
use crate::vendor::{Input, Receiver};

const KEYS: [&str; 22] = [
    "vendors",
    "safe_to_repeat",
    "split",
    "urgency",
    "deadline",
    "expires_after",
    "stuck_after",
    "on_deadline",
    "on_exhausted",
    "retry",
    "order_until",
    "queue",
    "sla",
    "search",
    "show",
    "link",
    "verdicts",
    "review_when",
    "spot_check",
    "next",
    "retention",
    "publish",
];
const FALLBACKS: [(&str, Fallback); 2] = [("review", Fallback::Review), ("fail", Fallback::Fail)];
const ORDERS: [(&str, OrderUntil); 2] = [("final", OrderUntil::Final), ("accepted", OrderUntil::Accepted)];
const URGENCIES: [Urgency; 3] = [Urgency::High, Urgency::Normal, Urgency::Low];
const DEFAULT_DEADLINE: Ms = 30 * 60_000;
const DEFAULT_QUEUE: u32 = 1_000_000;
const DEFAULT_SLA_PERCENT: f64 = 99.0;
/// Processes; more than a disk holds.
const MAX_QUEUE: u32 = 2_000_000_000;
/// Per vendor; the deadline ends a process long before.
const MAX_ATTEMPTS: u32 = 1_000_000;
/// Each process carries a call for every vendor that it has tried.
const MAX_VENDORS: usize = 16;

pub struct Flow {
    pub publish: Option<Receiver>,
    pub desk: Desk,
    pub review_when: Option<Arc<ReviewRule>>,
    pub next: Vec<NextRule>,
    /// In place of the installation's.
    pub retention: Option<Ms>,
    search: Vec<Expression>,
}

impl Flow {
    /// What support can find a process by. A list gives each of its items, and a missing value is skipped.
    pub fn search_values(&self, input: &Input) -> Vec<String> {
        if self.search.is_empty() {
            return Vec::new();
        }
        let mut scope = Scope::default();
        scope.set_json("input", &input.0);
        let lists = Vec::from_iter(self.search.iter().map(|expression| expression.texts(&scope)));
        // The expressions take turns, so that a limit cuts a long list of seats and not the phone number after it.
        let turns = 0..lists.iter().map(Vec::len).max().unwrap_or(0);
        let values = turns.flat_map(|turn| lists.iter().filter_map(move |list| list.get(turn)));
        let mut seen = HashSet::new();
        values.filter(|value| !value.trim().is_empty() && seen.insert(*value)).cloned().collect()
    }
}

pub(super) fn read(node: &Node, known_vendors: &[&str], known_flows: &[&str]) -> Result<(Flow, FlowSettings), Mistake> {
    let table = node.table(&KEYS)?;
    let fallback = |name| Ok(table.read(name, |node| node.choice(&FALLBACKS))?.unwrap_or(Fallback::Review));
    let deadline = table.read("deadline", Node::duration)?.unwrap_or(DEFAULT_DEADLINE);
    let default_sla = SlaSettings { within: deadline, percent: DEFAULT_SLA_PERCENT };
    let (publish, receiver) = table.read("publish", publish)?.unzip();
    let question = "safe_to_repeat = true if doing this work twice is harmless, or false if it is not (a payment)";
    let next = table.read("next", |node| next::read(node, known_flows))?.unwrap_or_default();
    let review_when = table.read("review_when", |node| node.expression(Purpose::Judgement, &review::VARIABLES))?;
    let vendors = vendors(&table.require("vendors", "vendors = [\"NAME\"], in priority order")?, known_vendors)?;
    let settings = FlowSettings {
        split: table.read("split", |node| split(node, &vendors))?.unwrap_or_default(),
        vendors,
        urgency: table.read("urgency", |node| node.variant(&URGENCIES))?.unwrap_or_default(),
        safe_to_repeat: table.require("safe_to_repeat", question)?.boolean()?,
        deadline,
        expires_after: table.read("expires_after", Node::duration)?,
        stuck_after: table.read("stuck_after", Node::duration)?.unwrap_or((deadline / 6).max(1)),
        on_deadline: fallback("on_deadline")?,
        on_exhausted: fallback("on_exhausted")?,
        retry: table.read("retry", retry)?.unwrap_or_default(),
        order_until: table.read("order_until", |node| node.choice(&ORDERS))?.unwrap_or(OrderUntil::Final),
        queue: table.read("queue", |node| node.count(1..=MAX_QUEUE))?.unwrap_or(DEFAULT_QUEUE).into(),
        sla: table.read("sla", |node| sla(node, default_sla))?.unwrap_or(default_sla),
        review_when: review_when.as_ref().map(|expression| expression.source.clone()),
        spot_check: table.read("spot_check", spot_check)?.unwrap_or(0.0),
        next: next.iter().map(|rule| rule.flow.clone()).collect(),
        receiver,
        receiver_origin: publish.as_ref().map_or(String::new(), |to| to.url.origin().ascii_serialization()),
    };
    let search = table.read("search", Node::items)?.unwrap_or_default();
    let search = search.iter().map(|node| node.expression(Purpose::Pick, &["input"])).collect::<Result<_, _>>()?;
    let review_when = review_when.map(|expression| Arc::new(ReviewRule(expression)));
    let retention = table.read("retention", Node::duration)?;
    Ok((Flow { publish, desk: desk::read(&table)?, review_when, next, retention, search }, settings))
}

fn spot_check(node: &Node) -> Result<f64, Mistake> {
    if node.integer() == Some(0) { Ok(0.0) } else { node.percent() }
}

fn vendors(node: &Node, known: &[&str]) -> Result<Vec<String>, Mistake> {
    let mut names: Vec<String> = Vec::new();
    for item in node.items()? {
        let name = item.text()?;
        if !known.contains(&name) {
            return Err(item.mistake(format_args!("there is no [vendors.{name}]; {}", suggest(name, known))));
        }
        if names.iter().any(|listed| listed == name) {
            return Err(item.mistake(format_args!("`{name}` is listed twice; remove one")));
        }
        names.push(name.to_owned());
    }
    match names.len() {
        1..=MAX_VENDORS => Ok(names),
        _ => Err(node.mistake(format_args!("list 1 to {MAX_VENDORS} vendors"))),
    }
}

fn split(node: &Node, vendors: &[String]) -> Result<Split, Mistake> {
    let (mut split, listed) = (Split::new(), Vec::from_iter(vendors.iter().map(String::as_str)));
    for (name, share) in node.entries()? {
        if !listed.contains(&name) {
            return Err(share.mistake(format_args!("the flow's `vendors` lack `{name}`; {}", suggest(name, &listed))));
        }
        split.insert(name.to_owned(), share.count(0..=100)?);
    }
    match split.values().sum() {
        0..=100_u32 => Ok(split),
        total => Err(node.mistake(format_args!("the shares add up to {total}%, and 100 is the most"))),
    }
}

fn retry(node: &Node) -> Result<RetrySettings, Mistake> {
    let table = node.table(&["attempts", "first", "max"])?;
    let default = RetrySettings::default();
    let (first, max) = table.bounds("first", Node::duration, (default.first, default.max))?;
    let attempts = table.read("attempts", |node| node.count(1..=MAX_ATTEMPTS))?;
    Ok(RetrySettings { attempts, first, max })
}

fn sla(node: &Node, default: SlaSettings) -> Result<SlaSettings, Mistake> {
    let table = node.table(&["within", "percent"])?;
    Ok(SlaSettings {
        within: table.read("within", Node::duration)?.unwrap_or(default.within),
        percent: table.read("percent", Node::percent)?.unwrap_or(default.percent),
    })
}

fn publish(node: &Node) -> Result<(Receiver, GateSettings), Mistake> {
    let table = node.table(&["url", "secret", "timeout", "pool", "breaker", "tls"])?;
    let url = table.require("url", "url = \"https://app.example/hooks\"")?;
    let url = url.parse_url(receiver_url(&url)?.as_deref().unwrap_or(STAND_IN_URL))?;
    let secrets = table.require("secret", "secret = { env = \"HOOK_SECRET\" }")?.rotating()?;
    let gate = gate::read(&table)?;
    let keys = secrets.iter().map(|node| node.webhook_key(&node.secret_or_stand_in()?)).collect::<Result<_, _>>()?;
    let routes = table.read("tls", |node| tls::read(node, &Value::UNDEFINED, url.scheme() == "https"))?;
    Ok((Receiver { url, keys, timeout: gate::timeout(&gate), routes }, gate))
}

/// With a user or a query it may hold a credential.
fn receiver_url(node: &Node) -> Result<Option<String>, Mistake> {
    match node.value.as_str().filter(|text| !text.contains(['@', '?', '$'])) {
        Some(plain) => Ok(Some(plain.to_owned())),
        None => node.private_text(),
    }
}
