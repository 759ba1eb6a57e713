//! A success that the flow's `review_when` has flagged. The vendor is done, and only a person can settle the process.
//!
//! The result and its label stay with the call until a person confirms them. So whatever reads a process's own result
//! and label, as a publication does, finds none.

use seawall_api::{Cause, State};

use super::Step;
use crate::answer::Answer;
use crate::call::CallName;
use crate::effects::BodyKind;
use crate::entry::Reason;
use crate::evidence::Ending;
use crate::flag::{Finding, Flag, Flagged};

impl Step<'_> {
    /// `ending` is how the process would count had it not been flagged.
    pub(super) fn flag(&mut self, call: usize, flag: &Flag, answer: &Answer, ending: Ending) {
        let was_in_review = self.process.state == State::Review;
        if flag.finding == Finding::Matched {
            self.observe_ending(ending);
        } else if !was_in_review {
            // When most results cannot be judged, the vendor's format has changed or the rule is wrong.
            self.observe_ending(Ending::Review);
        }
        let (process, now) = (&mut *self.process, self.now);
        let name = CallName { process: process.id, call };
        self.effects.bodies.extend(answer.result.clone().map(|result| (name, BodyKind::Flagged, result)));
        process.calls[call].flagged =
            Some(Box::new(Flagged { at: now, flag: flag.clone(), label: answer.label.clone(), predates_rule: false }));
        process.calls.iter_mut().for_each(|call| call.provisional = None);
        let since = process.stuck.filter(|_| was_in_review).map_or(now, |(_, since)| since);
        (process.ended_by, process.stuck) = (Some(Cause::Flagged), Some((Cause::Flagged, since)));
        // A decision that somebody is about to make was made without this result.
        process.version += u32::from(was_in_review);
        self.stop_polling_in_review();
        self.conclude(State::Review, Some(Reason::Cause { cause: Cause::Flagged }));
    }

    /// The process must be flagged.
    pub(super) fn confirm(&mut self, reason: Reason) {
        let process = &mut *self.process;
        process.label = process.flagged().and_then(|flagged| flagged.label.clone());
        self.effects.confirmed.extend(process.latest.map(|call| CallName { process: process.id, call }));
        self.finish(State::Succeeded, Some(reason));
    }
}
