//! Why a flow or a vendor has its health, in one sentence.

use seawall_api::{Breaker, VendorHealth};
use seawall_policy::Ms;
use seawall_policy::evidence::{Ending, Response, VENDOR_MEMORY};
use seawall_policy::health::{Share, Source, Subject, Trouble};

use super::Judged;
use super::sentences::{latest_calls, latest_processes};

impl Judged<'_> {
    pub fn flow_reason(&self, name: &str) -> String {
        if let Some(worst) = self.health.hurting(name).next() {
            let Subject::Vendor(vendor) = &worst.subject else { return self.sentence(worst) };
            let trouble = match worst.trouble {
                Trouble::Paused => format!("{vendor} is paused."),
                _ => self.sentence(worst),
            };
            return trouble + &self.stand_ins(vendor, &[name.to_owned()]);
        }
        let results = self.shared.flow(name).evidence.results.sample(self.now, Ms::MAX);
        let succeeded = Share { count: results.count(&Ending::GOOD), of: results.total() };
        match succeeded {
            Share { of: 0, .. } => "It has no result to judge by yet.".to_owned(),
            Share { count: 0, of } => {
                format!("Nothing holds it up, but {} did not succeed.", latest_processes(Share { count: of, of }))
            }
            share => format!("Nothing holds it up, and {} succeeded.", latest_processes(share)),
        }
    }

    pub fn vendor_reason(&self, name: &str) -> String {
        let (state, health) = (self.shared.vendor(name), self.health.vendors[name]);
        let mut own = self
            .health
            .of_vendor(name)
            .filter(|each| matches!(each.causes[..], [Source::Vendor(_) | Source::Results(_)]));
        let condition = match health {
            VendorHealth::Paused => own.find(|each| each.trouble == Trouble::Paused),
            VendorHealth::BackedUp => self.health.holdups_at(name).next().map(|(condition, _)| condition),
            _ => own.next(),
        };
        let replies = state.evidence.replies.sample(self.now, VENDOR_MEMORY);
        let good = Share { count: replies.count(&[Response::Good]), of: replies.total() };
        match (condition, health) {
            (Some(condition), _) => self.sentence(condition),
            (None, VendorHealth::Retired) => "No flow lists it. It only finishes the work that it has.".to_owned(),
            (None, VendorHealth::Testing) => "A few calls are going through, to see whether it is back.".to_owned(),
            (None, VendorHealth::Healthy) if good.count > 0 => {
                format!("It did well on {}.", latest_calls(good))
            }
            (None, VendorHealth::Healthy) if state.pings.passed_at().is_some() => {
                "Its latest ping was good.".to_owned()
            }
            (None, VendorHealth::Healthy) => "It has answered work lately.".to_owned(),
            (None, _) if state.gate.breaker.status() != Breaker::Closed => {
                "Too little has been sent to it since its outage to tell whether it is back.".to_owned()
            }
            (None, _) if good.count > 0 => "It takes work, but has not answered any yet.".to_owned(),
            (None, _) if good.of > 0 => "Its few recent calls do not show that it works.".to_owned(),
            (None, _) if self.settings.vendor(name).ping_every.is_some() => {
                "No recent call or ping has passed.".to_owned()
            }
            (None, _) => "It has had no call in the last 15 minutes, and has no ping.".to_owned(),
        }
    }
}
