//! People's choices of priority, pause and pool. They win over the config, and automation never undoes them.

use seawall_api::{MarkKind, Time};
use serde::{Deserialize, Serialize};

use crate::Ms;
use crate::batch::Batch;
use crate::effects::Mark;
use crate::settings::PoolSettings;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overridden {
    pub by: String,
    pub at: Ms,
    pub reason: String,
    pub until: Option<Ms>,
}

impl Overridden {
    /// Whether it is still in force at `end`. None is never.
    pub(crate) fn outlasts(&self, end: Option<Ms>) -> bool {
        end.is_some_and(|end| self.until.is_none_or(|until| until > end))
    }
}

/// The latest change to a flow's or a vendor's overrides, so that a conflict can say who acted first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    pub version: u32,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    /// None restores the config's order.
    Priority {
        flow: String,
        vendors: Option<Vec<String>>,
    },
    /// Back to the priority that the one in force covers, or else to the config's.
    EndPriority {
        flow: String,
    },
    Pause {
        vendor: String,
    },
    Resume {
        vendor: String,
    },
    /// None restores the config's pool.
    Pool {
        vendor: String,
        pool: Option<PoolSettings>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub order: Order,
    pub actor: String,
    pub reason: String,
    pub until: Option<Ms>,
    pub version: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Conflict {
    /// Somebody else changed it first; this is what they did.
    Stale(String),
    /// It is so already, since the change that this tells of, if any.
    AlreadySo(Option<String>),
    UntilHasPassed,
}

/// What a command did, for the audit log.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub action: &'static str,
    pub target_kind: &'static str,
    pub target: String,
    pub before: String,
    pub after: String,
}

/// The actor when an override runs out.
pub const AUTOMATION: &str = "Seawall";

impl Batch<'_> {
    pub fn command(&mut self, command: &Command) -> Result<Change, Conflict> {
        let (revision, is_already_so) = match &command.order {
            Order::Priority { flow, vendors } => {
                let flow = self.shared.flow(flow);
                (&flow.revision, vendors.is_none() && flow.priority.is_none())
            }
            Order::EndPriority { flow } => {
                (&self.shared.flow(flow).revision, self.shared.flow(flow).priority.is_none())
            }
            // A longer pause replaces a shorter one, which would let work through while it is still unwanted.
            Order::Pause { vendor } => {
                let vendor = self.shared.vendor(vendor);
                let is_enough = |pause: &Overridden| pause.until == command.until || pause.outlasts(command.until);
                (&vendor.revision, vendor.pause.as_ref().is_some_and(is_enough))
            }
            Order::Resume { vendor } => {
                (&self.shared.vendor(vendor).revision, self.shared.vendor(vendor).pause.is_none())
            }
            Order::Pool { vendor, pool } => {
                let vendor = self.shared.vendor(vendor);
                (&vendor.revision, pool.is_none() && vendor.pool.is_none())
            }
        };
        if command.version.is_some_and(|seen| seen != revision.version) {
            return Err(Conflict::Stale(revision.text.clone()));
        }
        if is_already_so {
            // The vendor's latest change may be to its pool.
            let paused = match &command.order {
                Order::Pause { vendor } => {
                    self.shared.vendor(vendor).pause.as_ref().map(|pause| format!("{} paused {vendor}", pause.by))
                }
                _ => None,
            };
            return Err(Conflict::AlreadySo(paused.or((revision.version > 0).then(|| revision.text.clone()))));
        }
        if command.until.is_some_and(|until| until <= self.now) {
            return Err(Conflict::UntilHasPassed);
        }
        let by = Overridden {
            by: command.actor.clone(),
            at: self.now,
            reason: command.reason.clone(),
            until: command.until,
        };
        let mut change = self.carry_out(&command.order, by);
        change.after.extend(command.until.map(|until| format!(", until {}", Time(until))));
        Ok(change)
    }

    pub(crate) fn expire_overrides(&mut self) {
        let has_run_out = |by: &Overridden| by.until.is_some_and(|until| until <= self.now);
        let pauses = self.shared.vendors.iter().filter(|(_, vendor)| vendor.pause.as_ref().is_some_and(has_run_out));
        let priorities =
            self.shared.flows.iter().filter(|(_, flow)| flow.priority.as_ref().is_some_and(|(_, by)| has_run_out(by)));
        let orders: Vec<Order> = (pauses.map(|(name, _)| Order::Resume { vendor: name.clone() }))
            .chain(priorities.map(|(name, _)| Order::EndPriority { flow: name.clone() }))
            .collect();
        for order in orders {
            let by = Overridden { by: AUTOMATION.to_owned(), at: self.now, reason: String::new(), until: None };
            let change = self.carry_out(&order, by);
            self.effects.expired.push(change);
        }
    }

    fn carry_out(&mut self, order: &Order, by: Overridden) -> Change {
        let actor = by.by.clone();
        let (vendor, action, kind, before, after, text) = match order {
            Order::Priority { flow, vendors } => return self.set_priority(flow, vendors.clone(), by),
            Order::EndPriority { flow } => return self.end_priority(flow, &actor),
            Order::Pause { vendor } => {
                let earlier = self.shared.vendor_mut(vendor).pause.replace(by);
                let before = earlier
                    .and_then(|pause| pause.until)
                    .map_or("running".to_owned(), |at| format!("paused, until {}", Time(at)));
                (vendor, "pause", MarkKind::Paused, before, "paused".to_owned(), format!("{actor} paused {vendor}"))
            }
            Order::Resume { vendor } => {
                let state = self.shared.vendor_mut(vendor);
                state.pause = None;
                state.gate.pool.reset();
                (
                    vendor,
                    "resume",
                    MarkKind::Resumed,
                    "paused".to_owned(),
                    "running".to_owned(),
                    format!("{actor} resumed {vendor}"),
                )
            }
            Order::Pool { vendor, pool } => {
                let describe = |pool: PoolSettings| format!("core {}, max {}", pool.core, pool.max);
                let before = describe(self.shared.limits(self.settings, vendor).pool);
                let state = self.shared.vendor_mut(vendor);
                state.pool = pool.map(|pool| (pool, by));
                state.gate.pool.reset();
                state.gate.waiting_since = None;
                let after = describe(self.shared.limits(self.settings, vendor).pool);
                let text = format!("{actor} set the pool of {vendor} to {after}");
                (vendor, "pool", MarkKind::Pool, before, after, text)
            }
        };
        self.shared.vendor_mut(vendor).revision.advance(&text);
        self.effects.marks.push(Mark { vendor: vendor.clone(), kind, text });
        Change { action, target_kind: "vendor", target: vendor.clone(), before, after }
    }
}

impl Revision {
    pub(crate) fn advance(&mut self, text: &str) {
        *self = Self { version: self.version + 1, text: text.to_owned() };
    }
}
