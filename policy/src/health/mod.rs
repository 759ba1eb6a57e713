//! The one judgement. `judge` turns shared state, a few tallies and the time into a list of conditions. The headline,
//! the attention list, every badge, the alerts and the metrics read that list, and none of them judges for itself.
//!
//! No news is not good news. A vendor with no recent evidence is untested, and a flow is judged by its latest results,
//! however old they are.

mod backlog;
mod condition;
mod flow;
mod vendor;

use std::collections::BTreeMap;

use backlog::{Backlogs, Queues};
pub use backlog::{SIZING_WINDOW, noticeable_wait, pace};
pub use condition::{Condition, Holdup, Share, Source, Subject, Suggestion, Trouble};
pub use flow::{BURN_WINDOWS, LONG_BURN_WINDOW};
use seawall_api::{FlowHealth, Level, State, VendorHealth};

use crate::breaker::Phase;
use crate::settings::Settings;
use crate::shared::Shared;
use crate::tally::{Tallies, Tally};
use crate::{Ms, routing};

/// What the judgement needs besides shared state, all read at one moment.
#[derive(Default)]
pub struct Facts {
    pub now: Ms,
    /// When each flow's oldest queued process began. Scheduled work has not.
    pub oldest_queued: BTreeMap<String, Ms>,
    /// The last `SIZING_WINDOW` of the flows that have work queued, and of the vendors that work waits for.
    pub lately: Tallies,
    /// A sum for each of `BURN_WINDOWS`, of the flows that have missed their SLA within the shorter.
    pub verdicts: BTreeMap<String, [Tally; 2]>,
    pub damaged_rows: u64,
    pub is_database_down: bool,
    pub nodes: Nodes,
}

/// Of the nodes that are live.
#[derive(Default)]
pub struct Nodes {
    /// Those that send nothing, because they cannot read a secret.
    pub lack_secrets: Vec<String>,
    /// Those are all that there are.
    pub is_none_sending: bool,
    /// Those whose latest reload changed nothing, because their file is wrong.
    pub refused_config: Vec<String>,
}

#[derive(Default)]
pub struct Health {
    /// Most urgent first.
    pub conditions: Vec<Condition>,
    pub vendors: BTreeMap<String, VendorHealth>,
}

impl Health {
    pub fn level(&self) -> Level {
        self.conditions.first().map_or(Level::Ok, Condition::level)
    }

    pub fn flow(&self, name: &str) -> FlowHealth {
        self.hurting(name).map(Condition::flow_health).min().unwrap_or(FlowHealth::Ok)
    }

    pub fn hurting(&self, flow: &str) -> impl Iterator<Item = &Condition> {
        self.conditions.iter().filter(move |each| each.hurts(flow))
    }

    pub fn of_vendor(&self, name: &str) -> impl Iterator<Item = &Condition> {
        self.conditions.iter().filter(move |each| matches!(&each.subject, Subject::Vendor(vendor) if vendor == name))
    }

    /// The things that work waits for at this vendor.
    pub fn holdups_at(&self, vendor: &str) -> impl Iterator<Item = (&Condition, &Holdup)> {
        self.conditions.iter().filter_map(move |each| match &each.trouble {
            Trouble::BackedUp { holdup: Holdup::Unusable { .. }, .. } => None,
            Trouble::BackedUp { holdup, .. } => (holdup.vendor() == Some(vendor)).then_some((each, holdup)),
            _ => None,
        })
    }
}

impl Condition {
    pub fn hurts(&self, flow: &str) -> bool {
        self.flows.iter().any(|hurt| hurt == flow)
    }
}

pub fn judge(settings: &Settings, shared: &Shared, facts: &Facts) -> Health {
    let users = users_of_vendors(settings, shared);
    let trouble_of = |name| Some((name, vendor::trouble(settings, shared, name, facts.now)?));
    let vendor_troubles: BTreeMap<&str, Trouble> = users.keys().copied().filter_map(trouble_of).collect();

    let mut conditions = of_seawall(settings, shared, facts);
    for name in settings.vendors.keys() {
        conditions.extend(of_vendor(
            shared,
            name,
            users.get(name.as_str()),
            vendor_troubles.get(name.as_str()),
            facts.now,
        ));
    }
    let queues = Queues::of(settings, shared);
    let backlogs = Backlogs { settings, shared, facts, queues, vendor_troubles: &vendor_troubles };
    let of_flows = Vec::from_iter(settings.flows.keys().flat_map(|name| of_flow(&backlogs, &conditions, name)));
    conditions.extend(of_flows);
    conditions.sort_by_key(Condition::rank);
    link_followers(&mut conditions);

    let mut health = Health { conditions, vendors: BTreeMap::new() };
    for name in settings.vendors.keys() {
        let own = vendor::health(settings, shared.vendor(name), name, vendor_troubles.get(name.as_str()), facts.now);
        let is_wrong = health.of_vendor(name).any(|each| matches!(each.trouble, Trouble::WrongResults(_)));
        let word = match (own, health.holdups_at(name).next()) {
            _ if !users.contains_key(name.as_str()) && own != VendorHealth::Paused => VendorHealth::Retired,
            (VendorHealth::Healthy | VendorHealth::Untested, _) if is_wrong => VendorHealth::Degraded,
            (VendorHealth::Healthy | VendorHealth::Untested, Some(_))
            | (VendorHealth::Degraded, Some((_, Holdup::Throttling { .. }))) => VendorHealth::BackedUp,
            _ => own,
        };
        health.vendors.insert(name.clone(), word);
    }
    health
}

/// Each vendor that a flow lists, with the flows whose new work goes to it now or would if it were well.
fn users_of_vendors<'s>(settings: &'s Settings, shared: &Shared) -> BTreeMap<&'s str, Vec<String>> {
    let mut users = BTreeMap::<&str, Vec<String>>::new();
    for flow in settings.flows.keys() {
        for (lane, _) in routing::new_work(shared, settings, flow) {
            let mut is_reached = true;
            for vendor in routing::allowed(shared, settings, &lane) {
                let flows = users.entry(vendor).or_default();
                flows.extend((is_reached && flows.last() != Some(flow)).then(|| flow.clone()));
                is_reached &= shared.vendor(vendor).pause.is_some() || shared.vendor(vendor).is_out();
            }
        }
    }
    users
}

fn condition(subject: Subject, trouble: Trouble, flows: Vec<String>, causes: Vec<Source>) -> Condition {
    Condition { subject, trouble, flows, causes, follows: None }
}

fn of_seawall(settings: &Settings, shared: &Shared, facts: &Facts) -> Vec<Condition> {
    let own = |trouble, flows, source| condition(Subject::Seawall, trouble, flows, vec![source]);
    let all_flows = || settings.flows.keys().cloned().collect();
    let database = facts.is_database_down.then(|| own(Trouble::DatabaseDown, all_flows(), Source::Database));
    let shortage = shared.global.recent_shortage(facts.now);
    let shortage = shortage.map(|lack| own(Trouble::Shortage(lack), Vec::new(), Source::Shortage));
    let damage = (facts.damaged_rows > 0).then(|| own(Trouble::Damaged, Vec::new(), Source::Damage));
    let Nodes { lack_secrets, is_none_sending, refused_config } = &facts.nodes;
    let secrets = (!lack_secrets.is_empty()).then(|| {
        let flows = if *is_none_sending { all_flows() } else { Vec::new() };
        own(
            Trouble::SecretMissing { nodes: lack_secrets.clone(), is_none_sending: *is_none_sending },
            flows,
            Source::Secrets,
        )
    });
    let config = (!refused_config.is_empty())
        .then(|| own(Trouble::ConfigRefused { nodes: refused_config.clone() }, Vec::new(), Source::Config));
    [database, secrets, shortage, damage, config].into_iter().flatten().collect()
}

fn of_vendor(
    shared: &Shared,
    name: &str,
    users: Option<&Vec<String>>,
    trouble: Option<&Trouble>,
    now: Ms,
) -> Vec<Condition> {
    let (state, is_listed, users) = (shared.vendor(name), users.is_some(), users.cloned().unwrap_or_default());
    let own = |trouble, flows, source| condition(Subject::Vendor(name.to_owned()), trouble, flows, vec![source]);
    let itself = || Source::Vendor(name.to_owned());
    let is_untested = state.gate.breaker.phase != Phase::Closed && state.is_out() && !users.is_empty();
    let trouble = trouble.cloned().or((is_untested && state.pause.is_none()).then_some(Trouble::Untested));
    let hurt = if state.pause.is_some() { Vec::new() } else { users.clone() };

    let mut conditions = Vec::from_iter(trouble.map(|trouble| own(trouble, hurt.clone(), itself())));
    let wrong = vendor::wrong_results(state, now).filter(|_| is_listed);
    conditions.extend(wrong.map(|trouble| own(trouble, hurt, Source::Results(name.to_owned()))));
    conditions.extend(state.pause.is_some().then(|| own(Trouble::Paused, users, itself())));
    let callbacks = |trouble| own(trouble, Vec::new(), Source::Callbacks(name.to_owned()));
    conditions.extend(vendor::callback_troubles(state, now).map(callbacks));
    conditions
}

/// `others` are the conditions of Seawall and of the vendors.
fn of_flow(backlogs: &Backlogs, others: &[Condition], name: &str) -> Vec<Condition> {
    let Backlogs { settings, shared, facts, .. } = *backlogs;
    let (flow, state) = (settings.flow(name), shared.flow(name));
    let own = |trouble, causes| condition(Subject::Flow(name.to_owned()), trouble, vec![name.to_owned()], causes);
    let vendors = |names: &[String]| Vec::from_iter(names.iter().cloned().map(Source::Vendor));
    let or_itself = |causes: Vec<Source>| if causes.is_empty() { vec![Source::Flow(name.to_owned())] } else { causes };
    // A vendor that work passes by does not explain work that fails or is late somewhere else.
    let no_vendor = flow::no_vendor(settings, shared, name);
    let is_passed_by = |each: &Condition| match each.trouble {
        Trouble::Paused | Trouble::WrongResults(_) => true,
        Trouble::Stopped { .. } | Trouble::Untested => no_vendor.is_none(),
        _ => false,
    };
    let of_vendors = || others.iter().filter(|each| each.hurts(name));
    let from_outside =
        or_itself(of_vendors().filter(|each| !is_passed_by(each)).flat_map(|each| each.causes.clone()).collect());

    let mut conditions = Vec::new();
    conditions.extend(no_vendor.map(|trouble| own(trouble, vendors(&flow.vendors))));
    let receiver = || vec![Source::Receiver(flow.receiver_origin.clone())];
    conditions.extend(flow::receiver_down(state).map(|trouble| own(trouble, receiver())));
    conditions.extend(flow::failing(state, facts.now).map(|trouble| own(trouble, from_outside.clone())));
    for trouble in backlogs.of(name) {
        let Trouble::BackedUp { holdup, .. } = &trouble else { continue };
        let causes = match holdup {
            Holdup::Pool { vendor, .. } if backlogs.vendor_troubles.contains_key(vendor.as_str()) => {
                vec![Source::Vendor(vendor.clone())]
            }
            Holdup::Pool { vendor, .. } | Holdup::Rate { vendor } | Holdup::Files { vendor } => {
                vec![Source::Limit(vendor.clone())]
            }
            Holdup::Throttling { vendor } => vec![Source::Vendor(vendor.clone())],
            Holdup::Unusable { vendors: names } => vendors(names),
            Holdup::Order => from_outside.clone(),
            Holdup::Connections => vec![Source::Shortage],
        };
        conditions.push(own(trouble, causes));
    }

    let retrying = flow::retrying(settings, shared, name, facts.now).filter(|_| of_vendors().next().is_none());
    conditions.extend(retrying.map(|trouble| own(trouble, from_outside.clone())));

    // What is late, stuck or left to a person is put down to the flow's worst trouble.
    let causes = conditions.first().map_or(from_outside, |worst: &Condition| worst.causes.clone());
    let lagging = [flow::late(settings, state, facts, name), flow::stuck(state)];
    conditions.extend(lagging.into_iter().flatten().map(|trouble| own(trouble, causes.clone())));
    let count = state.counts.count(State::Review);
    conditions.extend((count > 0).then(|| Condition { flows: Vec::new(), ..own(Trouble::Review { count }, causes) }));
    conditions
}

/// Reviews are one queue whatever sent them there, and stay in sight until a person has decided them.
fn link_followers(conditions: &mut [Condition]) {
    let is_review = |condition: &Condition| matches!(condition.trouble, Trouble::Review { .. });
    let mut leads: Vec<usize> = Vec::new();
    for place in 0..conditions.len() {
        let this = &conditions[place];
        let stands_for = |lead: &Condition| match (is_review(lead), is_review(this)) {
            (false, false) => this.causes.iter().all(|cause| lead.causes.contains(cause)),
            (one, other) => one && other,
        };
        let follows = leads.iter().copied().find(|lead| stands_for(&conditions[*lead]));
        leads.extend(follows.is_none().then_some(place));
        conditions[place].follows = follows;
    }
}
