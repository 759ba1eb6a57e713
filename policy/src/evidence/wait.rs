//! Requests that a vendor has not answered yet, held against how long it usually takes. A vendor that hangs reports
//! nothing, so only this shows it before its timeouts do.

use serde::{Deserialize, Serialize};

use crate::{Ms, is_default};

/// The most unanswered requests that any rule asks about.
const MAX_UNANSWERED: usize = 5;
/// Each answer moves the usual time by one part in this many.
const SMOOTHING: Ms = 8;
/// An answer is overdue after this many times the usual.
const OVERDUE_FACTOR: Ms = 3;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    /// When the first few requests since the latest answer went out.
    unanswered: Vec<Ms>,
    pub usual: Option<Ms>,
}

impl Wait {
    pub(crate) fn asked(&mut self, now: Ms) {
        if self.unanswered.len() < MAX_UNANSWERED {
            self.unanswered.push(now);
        }
    }

    pub(crate) fn answered(&mut self, took: Ms) {
        self.forget();
        self.usual = Some(self.usual.map_or(took, |usual| usual + (took - usual) / SMOOTHING));
    }

    pub(crate) fn forget(&mut self) {
        self.unanswered.clear();
    }

    /// How long nothing has been answered, if `requests` are overdue and each has waited `at_least`.
    pub fn overdue(&self, requests: usize, at_least: Ms, now: Ms) -> Option<Ms> {
        let limit = at_least.max(self.usual.unwrap_or(0) * OVERDUE_FACTOR);
        self.unanswered.get(requests - 1).filter(|at| now - **at >= limit).map(|_| now - self.unanswered[0])
    }

    pub(crate) fn follow_clock(&mut self, step: Ms) {
        self.unanswered.iter_mut().for_each(|at| *at += step);
    }
}
