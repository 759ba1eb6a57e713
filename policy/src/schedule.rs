//! The two times that a submitter may set: when work begins, and when it goes stale. Both are wall-clock times that a
//! person chose, so no step of the clock moves them.

use crate::Ms;
use crate::process::Process;
use crate::settings::FlowSettings;

/// A later time is more likely a mistake than a plan, and would hold its place in the flow's queue all the while.
pub const MAX_SCHEDULE: Ms = 400 * 86_400_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untimely {
    TooFarAhead,
    ExpiresBeforeItBegins,
    HasExpired,
}

/// A `not_before` that has passed is no fault: the work simply begins now.
pub fn check(not_before: Option<Ms>, expires_at: Option<Ms>, now: Ms) -> Result<(), Untimely> {
    match (not_before, expires_at) {
        (Some(begins), Some(expires)) if expires <= begins => Err(Untimely::ExpiresBeforeItBegins),
        (_, Some(expires)) if expires <= now => Err(Untimely::HasExpired),
        (Some(begins), _) if begins > now + MAX_SCHEDULE => Err(Untimely::TooFarAhead),
        _ => Ok(()),
    }
}

impl Process {
    /// From when nothing may be sent. A suspended machine looks like a step forward, while the work did go stale.
    pub fn expiry(&self, flow: &FlowSettings) -> Option<Ms> {
        let by_flow = flow.expires_after.map(|after| self.begins_at() + self.steps_while_open.min(0) + after);
        self.expires_at.into_iter().chain(by_flow).min()
    }

    pub fn is_expired_at(&self, flow: &FlowSettings, at: Ms) -> bool {
        self.is_expired || self.expiry(flow).is_some_and(|expiry| expiry <= at)
    }

    /// The last moment for an attempt.
    pub fn send_by(&self, flow: &FlowSettings) -> Ms {
        self.expiry(flow).map_or(self.deadline_at, |expiry| expiry.min(self.deadline_at))
    }
}
