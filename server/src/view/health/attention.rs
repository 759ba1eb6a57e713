//! The list of what a person should look at, each item with the interventions that help.

use seawall_api::{Attention, Remedy, RemedyAction, VendorHealth};
use seawall_policy::health::{Condition, Holdup, Subject, Trouble};

use super::Judged;
use super::sentences::in_review;
use crate::view::{listed, plural};

impl Judged<'_> {
    pub fn attention(&self) -> Vec<Attention> {
        self.health.conditions.iter().enumerate().map(|(place, condition)| self.item(place, condition)).collect()
    }

    fn item(&self, place: usize, condition: &Condition) -> Attention {
        let held_at = if let Trouble::BackedUp { holdup, .. } = &condition.trouble { holdup.vendor() } else { None };
        let (flow, vendor) = match &condition.subject {
            Subject::Seawall => (None, None),
            Subject::Flow(name) => {
                (Some(name.clone()), held_at.or(self.vendor_behind(condition).map(|cause| cause.subject.name())))
            }
            Subject::Vendor(name) => (None, Some(name.as_str())),
        };
        let is_one_of_several =
            matches!(condition.trouble, Trouble::Review { .. }) && self.followers(place).count() > 0;
        Attention {
            level: condition.level(),
            kind: condition.kind(),
            title: self.title(condition).to_owned(),
            text: self.with_impact(place),
            flow: flow.filter(|_| !is_one_of_several),
            vendor: vendor.map(str::to_owned),
            flows: condition.flows.clone(),
            follows: condition.follows.is_some(),
            remedies: self.remedies(condition),
        }
    }

    pub(super) fn followers(&self, lead: usize) -> impl Iterator<Item = &Condition> {
        self.health.conditions.iter().filter(move |each| each.follows == Some(lead))
    }

    /// How many processes are in review, and in which flows.
    pub(super) fn reviews(&self) -> (u64, Vec<&str>) {
        let reviews = self.health.conditions.iter().filter_map(|each| match each.trouble {
            Trouble::Review { count } => Some((count, each.subject.name())),
            _ => None,
        });
        let (counts, flows): (Vec<u64>, Vec<&str>) = reviews.unzip();
        (counts.into_iter().sum(), flows)
    }

    /// A condition's sentence, and what it does to the work, since it stands for those that follow it.
    fn with_impact(&self, place: usize) -> String {
        let lead = &self.health.conditions[place];
        let mut text = self.sentence(lead);
        match &lead.trouble {
            Trouble::Review { .. } if lead.follows.is_none() => {
                let (count, flows) = self.reviews();
                return in_review(count, &listed(&flows));
            }
            // It ends with what a person typed.
            Trouble::Paused => return text,
            Trouble::Stopped { .. } => text += &self.stand_ins(lead.subject.name(), &lead.flows),
            _ => {}
        }
        let group = || std::iter::once(lead).chain(self.followers(place));
        let mut unnamed = Vec::from_iter(group().flat_map(|each| &each.flows).map(String::as_str));
        unnamed.sort_unstable();
        unnamed.dedup();
        match (&lead.subject, &lead.trouble) {
            (Subject::Seawall, _) => {}
            (Subject::Vendor(_), Trouble::CallbacksLost(_) | Trouble::CallbacksRefused { .. }) => {}
            (Subject::Vendor(_), _) if unnamed.is_empty() => text += " No new work depends on it now.",
            (Subject::Vendor(_), Trouble::Stopped { is_testing: false, .. }) => {}
            (Subject::Vendor(_), _) => text += &format!(" This affects {}.", listed(&unnamed)),
            (Subject::Flow(name), _) => {
                unnamed.retain(|other| other != name);
                text.extend((!unnamed.is_empty()).then(|| format!(" This also affects {}.", listed(&unnamed))));
            }
        }
        text + &self.consequences(place)
    }

    /// What the overview would hide by leaving out the conditions that follow this one.
    fn consequences(&self, lead: usize) -> String {
        let (mut waiting, mut stuck, mut late, mut failing) = (0, 0, Vec::new(), Vec::new());
        for Condition { subject, trouble, .. } in self.followers(lead) {
            match trouble {
                Trouble::BackedUp { waiting: count, .. } => waiting += count,
                Trouble::Stuck { count } => stuck += count,
                Trouble::Late { .. } => late.push(subject.name()),
                Trouble::Failing { .. } => failing.push(subject.name()),
                _ => {}
            }
        }
        let lead = &self.health.conditions[lead].trouble;
        let held = match lead {
            _ if waiting == 0 => plural!(stuck, " 1 process is stuck.", " {} processes are stuck."),
            Trouble::BackedUp { .. } => {
                plural!(waiting, " 1 more process is waiting.", " {} more processes are waiting.")
            }
            _ => plural!(waiting, " 1 process is waiting.", " {} processes are waiting."),
        };
        let sentences = [
            (!failing.is_empty() && !matches!(lead, Trouble::Failing { .. }))
                .then(|| format!(" Work in {} has been failing.", listed(&failing))),
            (waiting + stuck > 0).then_some(held),
            (!late.is_empty()).then(|| format!(" Work in {} is missing its SLA.", listed(&late))),
        ];
        sentences.into_iter().flatten().collect()
    }

    fn remedies(&self, condition: &Condition) -> Vec<Remedy> {
        let remedy = |action, target: &str| Remedy { action, target: target.to_owned() };
        let resume_one_of = |vendors: &[String]| {
            let paused = vendors.iter().find(|vendor| self.shared.vendor(vendor).pause.is_some());
            Vec::from_iter(paused.map(|vendor| remedy(RemedyAction::Resume, vendor)))
        };
        let switch_from = |vendor: &str| {
            let mut flows = condition.flows.iter();
            flows
                .find(|flow| self.has_better_vendor(flow, vendor))
                .map(|flow| remedy(RemedyAction::SwitchPriority, flow))
        };
        let name = condition.subject.name();
        match &condition.trouble {
            Trouble::NoVendor { .. } => resume_one_of(&self.settings.flow(name).vendors),
            Trouble::BackedUp { holdup: Holdup::Unusable { vendors }, .. } => resume_one_of(vendors),
            Trouble::BackedUp { holdup: Holdup::Pool { vendor, suggestion: Some(_) }, .. } => {
                vec![remedy(RemedyAction::EnlargePool, vendor)]
            }
            Trouble::BackedUp { holdup, .. } => Vec::from_iter(holdup.vendor().and_then(switch_from)),
            Trouble::Failing { .. } => {
                self.vendor_behind(condition).map(|cause| self.remedies(cause)).unwrap_or_default()
            }
            Trouble::Hanging { .. }
            | Trouble::NoAnswers { .. }
            | Trouble::Unanswering(_)
            | Trouble::WrongResults(_) => {
                switch_from(name).into_iter().chain([remedy(RemedyAction::Pause, name)]).collect()
            }
            // With nowhere else to go, a pause at least keeps the work from being failed.
            Trouble::Rejecting(_) => vec![switch_from(name).unwrap_or_else(|| remedy(RemedyAction::Pause, name))],
            Trouble::Erring(_) | Trouble::PingsFailing { .. } => Vec::from_iter(switch_from(name)),
            Trouble::Paused => vec![remedy(RemedyAction::Resume, name)],
            _ => Vec::new(),
        }
    }

    fn has_better_vendor(&self, flow: &str, than: &str) -> bool {
        self.settings.flow(flow).vendors.iter().filter(|other| *other != than).any(|other| {
            let is_promising =
                matches!(self.health.vendors.get(other), Some(VendorHealth::Healthy | VendorHealth::Untested));
            is_promising && !self.shared.vendor(other).is_out()
        })
    }
}
