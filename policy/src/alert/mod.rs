//! Which alerts begin and end. Each condition of `health` that hurts customers has an alert, and conditions with one
//! cause make one: the others wait while it is open.

mod watch;

use std::collections::BTreeMap;

use seawall_api::VendorHealth;
use seawall_api::reports::AlertKind;
use watch::{AFTERMATH, SHORTEST_CALM};
pub use watch::{Hold, Reading, Transition, Watch};

use crate::Ms;
use crate::breaker::Phase;
use crate::evidence::Ending;
use crate::health::{Condition, Health, Source, Subject, Trouble, noticeable_wait};
use crate::settings::Settings;
use crate::shared::Shared;
use crate::shared::outage::patience;

/// A flow that failed longer ago than this is shown as failing, but that is no news.
const FRESH_RESULT: Ms = 60_000;

/// What is watched, and of which flow or vendor.
pub type Watched = (AlertKind, String);

/// A watch that differs from the stored one.
pub struct Moved<'h> {
    pub watched: Watched,
    pub watch: Watch,
    pub change: Option<Transition>,
    /// None once it is gone, which for a short outage may be before its alert begins.
    pub condition: Option<&'h Condition>,
}

pub struct Watcher<'a> {
    pub settings: &'a Settings,
    pub shared: &'a Shared,
    pub health: &'a Health,
    pub stored: &'a BTreeMap<Watched, Watch>,
    pub now: Ms,
}

impl<'a> Watcher<'a> {
    /// Gives every watch one reading.
    pub fn look(&self) -> Vec<Moved<'a>> {
        let conditions = self.health.conditions.iter();
        let alerting = Vec::from_iter(conditions.filter_map(|each| Some((self.alert_for(each)?, each))));
        let mut told = self.told(&alerting);
        let (mut found, open) = (BTreeMap::<Watched, (Reading, &Condition)>::new(), told.len());
        for (watched, condition) in &alerting {
            let reading = match watched.0 {
                _ if !self.is_news(condition) => Reading::Unsure,
                kind if explains(&told[..open], watched, condition) => {
                    if lags(kind) {
                        Reading::Explained
                    } else {
                        Reading::Unsure
                    }
                }
                AlertKind::SlaBurning | AlertKind::Failing if self.follows_recovery(condition) => Reading::Explained,
                // A more urgent alert of the same cause is about to begin.
                kind if kind != AlertKind::BreakerOpen && explains(&told, watched, condition) => Reading::Unsure,
                _ => Reading::Bad,
            };
            // Nothing waits for the alerts that take half a minute to begin.
            if reading == Reading::Bad && !matches!(watched.0, AlertKind::VendorDegraded | AlertKind::Retrying) {
                told.extend(condition.causes.iter().map(|cause| (watched.clone(), cause.clone())));
            }
            found.entry(watched.clone()).or_insert((reading, condition));
        }
        let breakers = self.settings.vendors.keys().map(|name| (AlertKind::BreakerOpen, name.clone()));
        let mut all = Vec::from_iter(found.keys().chain(self.stored.keys()).cloned().chain(breakers));
        all.sort_unstable();
        all.dedup();
        all.into_iter().filter_map(|watched| self.observe(found.get(&watched).copied(), watched)).collect()
    }

    fn observe(&self, found: Option<(Reading, &'a Condition)>, watched: Watched) -> Option<Moved<'a>> {
        let (kind, name) = (watched.0, watched.1.as_str());
        let was = self.stored.get(&watched).cloned().unwrap_or_default();
        // A subject that has left the config is watched only until its alert has ended.
        let is_known = self.settings.flows.contains_key(name) || self.settings.vendors.contains_key(name);
        if !(is_known || was.is_open || found.is_some() || name == Subject::Seawall.name()) {
            return None;
        }
        let (mut watch, vendor) = (was.clone(), self.shared.vendor(name));
        let has_had_any = vendor.outage.is_some() || was != Watch::default();
        let has_outages = kind == AlertKind::BreakerOpen && has_had_any && self.settings.lists(name);
        let onsets = if has_outages { watch.new_outages(vendor.outage.map_or(0, |outage| outage.number)) } else { 0 };
        // An outage that only pings have seen has an alert of its own.
        let onsets = if vendor.pings.are_failing() && vendor.gate.breaker.phase == Phase::Closed { 0 } else { onsets };
        let reading = match found {
            Some((reading, _)) => reading,
            None if onsets > 0 && !self.is_open(&(AlertKind::VendorFailing, name.to_owned())) => Reading::Bad,
            None if was.is_open && self.is_still_unwell(kind, name) => Reading::Unsure,
            None => Reading::Well,
        };
        let change = watch.observe(reading, self.hold(kind, name), onsets, self.now);
        if change == Some(Transition::Began) {
            watch.causes =
                found.map_or(vec![Source::Vendor(name.to_owned())], |(_, condition)| condition.causes.clone());
        }
        (watch != was).then(|| Moved { watch, change, condition: found.map(|(_, condition)| condition), watched })
    }

    fn alert_for(&self, condition: &Condition) -> Option<Watched> {
        let name = condition.subject.name();
        let kind = match &condition.trouble {
            // The alert of a flow's only vendor says that the flow is down.
            Trouble::NoVendor { .. } => match &self.settings.flow(name).vendors[..] {
                [only]
                    if self.shared.vendor(only).pause.is_none()
                        && !self.is_open(&(AlertKind::NoVendor, name.into())) =>
                {
                    return None;
                }
                _ => AlertKind::NoVendor,
            },
            Trouble::ReceiverDown { .. } => AlertKind::ReceiverDown,
            Trouble::Failing { .. } => AlertKind::Failing,
            Trouble::Retrying(_) => AlertKind::Retrying,
            Trouble::BackedUp { .. } => AlertKind::BacklogGrowing,
            Trouble::Late { .. } => AlertKind::SlaBurning,
            Trouble::Stuck { .. } | Trouble::Review { .. } => AlertKind::Stuck,
            Trouble::Stopped { .. } => AlertKind::BreakerOpen,
            Trouble::PingsFailing { .. }
            | Trouble::Hanging { .. }
            | Trouble::NoAnswers { .. }
            | Trouble::Rejecting(_)
            | Trouble::Unanswering(_) => AlertKind::VendorFailing,
            Trouble::Erring(_) => AlertKind::VendorDegraded,
            Trouble::WrongResults(_) => AlertKind::WrongResults,
            Trouble::CallbacksLost(_) => AlertKind::CallbacksLost,
            Trouble::Shortage(_) => AlertKind::Shortage,
            Trouble::Damaged => AlertKind::Damaged,
            Trouble::SecretMissing { .. } => AlertKind::SecretMissing,
            Trouble::ConfigRefused { .. } => AlertKind::ConfigRefused,
            // A failing database is told of from memory, and anyone can have a callback refused.
            Trouble::DatabaseDown | Trouble::CallbacksRefused { .. } | Trouble::Untested | Trouble::Paused => {
                return None;
            }
        };
        Some((kind, name.to_owned()))
    }

    /// Whether it is bad enough, and fresh enough, to wake somebody.
    fn is_news(&self, Condition { subject, trouble, .. }: &Condition) -> bool {
        let name = subject.name();
        match trouble {
            Trouble::NoVendor { .. } => {
                let mut vendors = self.settings.flow(name).vendors.iter().map(|vendor| self.shared.vendor(vendor));
                vendors.any(|vendor| vendor.pause.is_some() || vendor.is_in_outage())
            }
            Trouble::Failing { .. } => {
                let recent = self.shared.flow(name).evidence.results.sample(self.now, FRESH_RESULT);
                recent.count(&Ending::BAD) * 2 >= recent.total().max(1)
            }
            Trouble::BackedUp { oldest, .. } => *oldest >= noticeable_wait(self.settings, name),
            Trouble::Late { is_burning, .. } => *is_burning,
            Trouble::Erring(errors) => errors.count >= 3,
            _ => true,
        }
    }

    /// The causes that open alerts have told of. One that is only waiting for good news speaks for nothing new.
    fn told(&self, alerting: &[(Watched, &Condition)]) -> Vec<(Watched, Source)> {
        let is_current = |watched: &Watched| match watched.0 {
            // That a stopped vendor has come back, only to reject its work, is news.
            AlertKind::BreakerOpen => {
                !self.health.of_vendor(&watched.1).any(|each| matches!(each.trouble, Trouble::Rejecting(_)))
            }
            // It speaks for its vendor even after the condition that began it has given way to another.
            AlertKind::VendorFailing => true,
            _ => alerting.iter().any(|(other, condition)| other == watched && self.is_news(condition)),
        };
        let open = self.stored.iter().filter(|(watched, watch)| watch.is_open && is_current(watched));
        open.flat_map(|(watched, watch)| watch.causes.iter().map(|cause| (watched.clone(), cause.clone()))).collect()
    }

    /// A vendor that has just recovered has no condition left, and its flow still has the results of the outage.
    fn follows_recovery(&self, Condition { subject, causes, .. }: &Condition) -> bool {
        let has_just_recovered = |vendor: &String| {
            let breaker = &self.shared.vendor(vendor).gate.breaker;
            breaker.phase == Phase::Closed
                && breaker.since.is_some_and(|since| self.now - since < AFTERMATH)
                && self.is_open(&(AlertKind::BreakerOpen, vendor.clone()))
        };
        matches!(causes[..], [Source::Flow(_)])
            && self.settings.flow(subject.name()).vendors.iter().any(has_just_recovered)
    }

    /// A vendor whose trouble has only changed its name has not recovered.
    fn is_still_unwell(&self, kind: AlertKind, name: &str) -> bool {
        use VendorHealth::*;
        let unwell: &[VendorHealth] = match kind {
            AlertKind::VendorFailing | AlertKind::VendorDegraded => &[Stopped, Testing, Failing, Degraded],
            AlertKind::BreakerOpen if self.shared.vendor(name).gate.breaker.phase != Phase::Closed => &[Failing],
            _ => &[],
        };
        self.health.vendors.get(name).is_some_and(|health| unwell.contains(health))
    }

    fn hold(&self, kind: AlertKind, name: &str) -> Hold {
        let bad = match kind {
            // It lets a breaker that is about to open speak first.
            AlertKind::Failing => 2_000,
            AlertKind::BacklogGrowing | AlertKind::VendorFailing => 5_000,
            // Nodes get a new secret one after another.
            AlertKind::VendorDegraded | AlertKind::Retrying | AlertKind::SecretMissing => 30_000,
            _ => 0,
        };
        let well = match kind {
            // Its outage has already waited for evidence.
            AlertKind::BreakerOpen
                if self.settings.lists(name) && self.shared.vendor(name).gate.breaker.phase != Phase::Closed =>
            {
                0
            }
            AlertKind::BreakerOpen => patience(self.settings.vendor(name)),
            _ => SHORTEST_CALM,
        };
        Hold { bad, well }
    }

    fn is_open(&self, watched: &Watched) -> bool {
        self.stored.get(watched).is_some_and(|watch| watch.is_open)
    }
}

/// Whether other alerts, grave enough to stand for this one, tell of all its causes.
fn explains(told: &[(Watched, Source)], watched: &Watched, condition: &Condition) -> bool {
    let tells =
        |cause: &Source| told.iter().any(|(by, of)| of == cause && by != watched && stands_for(by.0, watched.0));
    condition.causes.iter().all(tells)
}

/// A graver turn of the same incident is news.
fn stands_for(told: AlertKind, new: AlertKind) -> bool {
    use AlertKind::*;
    match new {
        NoVendor | ReceiverDown | WrongResults | Shortage | Damaged | SecretMissing | ConfigRefused | DatabaseDown => {
            told == new
        }
        BreakerOpen => told == VendorFailing,
        VendorFailing | Failing => matches!(told, NoVendor | BreakerOpen | VendorFailing | Failing),
        VendorDegraded | Retrying | BacklogGrowing | SlaBurning => told != Stuck,
        Stuck | CallbacksLost | Test => true,
    }
}

/// Whether the condition stays for a while after its cause is mended.
fn lags(kind: AlertKind) -> bool {
    use AlertKind::*;
    matches!(kind, Failing | BacklogGrowing | SlaBurning | Stuck | VendorDegraded | Retrying)
}
