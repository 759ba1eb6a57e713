//! The first line of the first page.

use seawall_policy::Ms;
use seawall_policy::evidence::Ending;
use seawall_policy::health::{Condition, Holdup, Trouble};

use super::Judged;
use crate::view::{listed, plural};

/// Work is said to flow only if some has succeeded this lately.
const FLOWING_WITHIN: Ms = 5 * 60_000;

impl Judged<'_> {
    pub fn headline(&self) -> String {
        let flows = || self.settings.flows.keys().map(|name| self.shared.flow(name));
        let is_flowing =
            flows().any(|flow| flow.evidence.results.sample(self.now, FLOWING_WITHIN).count(&Ending::GOOD) > 0);
        let Some(worst) = self.health.conditions.first() else {
            let sentence = match flows().all(|flow| flow.counts.processes.is_empty()) {
                _ if is_flowing => "All is well: work is flowing and nothing is stuck.",
                true => "Seawall is ready and has no work yet.",
                false => "Nothing needs attention. No work has succeeded in the last 5 minutes.",
            };
            return sentence.to_owned();
        };
        let first = self.in_brief(worst, is_flowing);
        match self.health.conditions[1..].iter().filter(|each| each.follows.is_none()).count() as u64 {
            0 => first,
            others => first + &plural!(others, " 1 more thing needs attention.", " {} more things need attention."),
        }
    }

    fn in_brief(&self, worst: &Condition, is_flowing: bool) -> String {
        let alike = self.followers(0).filter(|each| each.kind() == worst.kind()).map(|each| each.subject.name());
        let mut names = Vec::from_iter(std::iter::once(worst.subject.name()).chain(alike));
        names.dedup();
        let (name, in_review) = (listed(&names), self.reviews().0);
        let stand_ins = || self.stand_ins(&name, &worst.flows);
        match &worst.trouble {
            Trouble::DatabaseDown => "Work has stopped: Seawall cannot write to its database.".to_owned(),
            Trouble::Shortage(_) => "Work is held up on Seawall's own machine.".to_owned(),
            Trouble::Damaged => "Some stored rows are damaged, and the rest of the work goes on.".to_owned(),
            Trouble::SecretMissing { is_none_sending: true, .. } => {
                "Work has stopped: Seawall cannot read a secret.".to_owned()
            }
            Trouble::SecretMissing { nodes, .. } => {
                format!("Nothing is sent from {}, for want of a secret.", listed(nodes))
            }
            Trouble::ConfigRefused { .. } => {
                "A new config was refused, and the one before is still in force.".to_owned()
            }
            Trouble::NoVendor { .. } => format!("Work in {name} has stopped: no vendor can take it."),
            Trouble::ReceiverDown { .. } => format!("Your application is not hearing the results of {name}."),
            Trouble::Failing { .. } => format!("Work in {name} is failing."),
            Trouble::BackedUp { holdup: Holdup::Pool { vendor, suggestion: Some(_) }, .. } => {
                format!("Work is piling up: the pool of {vendor} is too small.")
            }
            Trouble::BackedUp { holdup, .. } => format!("Work in {name} is held up. {}", self.why_held(holdup)),
            Trouble::Late { .. } => format!("Work in {name} is missing its SLA."),
            Trouble::Retrying(_) => format!("Work in {name} needs many retries."),
            Trouble::Stuck { .. } => format!("Work in {name} is taking too long."),
            Trouble::Review { .. } if is_flowing => plural!(
                in_review,
                "Work is flowing, but 1 process needs a person.",
                "Work is flowing, but {} processes need a person."
            ),
            Trouble::Review { .. } => plural!(in_review, "1 process needs a person.", "{} processes need a person."),
            Trouble::Stopped { is_testing: true, .. } => {
                format!("{name} is being tested after an outage.") + &stand_ins()
            }
            Trouble::Stopped { is_testing: false, .. } => format!("{name} is stopped.") + &stand_ins(),
            Trouble::Untested => format!("{name} is untested since its outage."),
            Trouble::PingsFailing { .. } if worst.flows.is_empty() => format!("{name}, a standby, fails its pings."),
            Trouble::PingsFailing { .. } => format!("{name} fails its pings."),
            Trouble::Hanging { .. } | Trouble::NoAnswers { .. } | Trouble::Unanswering(_) => {
                format!("{name} is not answering.")
            }
            Trouble::Rejecting(_) => format!("{name} is rejecting its work."),
            Trouble::Erring(_) => format!("Calls to {name} are ending in errors."),
            Trouble::WrongResults(_) => format!("{name} is giving wrong results."),
            Trouble::CallbacksLost(_) => format!("The callbacks of {name} are getting lost."),
            Trouble::CallbacksRefused { .. } => format!("Callbacks in the name of {name} are being refused."),
            Trouble::Paused => format!("{name} is paused.") + &stand_ins(),
        }
    }
}
