//! A success that does not settle the work yet: one that the rule makes provisional, or that of one part of several.

use seawall_api::{Outcome, State};

use super::Step;
use crate::Ms;
use crate::answer::{Answer, Source};
use crate::breaker::Signal;
use crate::call::Provisional;
use crate::entry::{Happened, Progress};
use crate::flag::{Finding, Flag};

/// The most parts of one call that are followed. A text of 1,600 characters has 24.
pub const MAX_PARTS: usize = 64;
/// If the reply that names the parts is lost, those that fail have this long to say so.
const WAIT_FOR_UNNAMED_PARTS: Ms = 2 * 60_000;

impl Step<'_> {
    /// Notes the part that a callback or poll confirms. None unless it tells of a success that is not final yet.
    pub(super) fn progress_in(&mut self, index: usize, answer: &Answer) -> Option<Progress> {
        let has_parts = self.vendor_of(index).has_parts;
        let call = &mut self.process.calls[index];
        if answer.outcome != Outcome::Succeeded || call.verdict == Some(Outcome::Succeeded) {
            return None;
        }
        if answer.settles_after.is_some() {
            return Some(Progress::Provisional);
        }
        // A resend can leave the vendor with two sets of parts.
        let has_room = has_parts && call.parts.done.len() < 2 * MAX_PARTS;
        if let Some(part) = answer.vendor_ref.as_ref().filter(|part| has_room && !call.parts.done.contains(part)) {
            call.parts.done.push(part.clone());
            if call.parts.ids.contains(part) {
                call.poll_again();
            }
        }
        (has_parts && !call.has_all_parts()).then_some(Progress::PartDone)
    }

    pub(super) fn take_progress(&mut self, index: usize, source: Source, answer: &Answer, progress: Progress) {
        let pending = Answer { outcome: Outcome::Pending, result: None, ..answer.clone() };
        let is_open = self.record_answer(index, source, &pending, None, Some(progress));
        let is_current = self.process.is_current(index);
        let is_in_review = self.process.state == State::Review && self.process.flagged().is_none();
        let call = &mut self.process.calls[index];
        // Callbacks come in any order, so a failure that is known already stands.
        if !is_open || call.verdict.is_some() || !(is_current || is_in_review) {
            return;
        }
        if let (Source::Poll, Progress::Provisional, Some(part)) = (source, progress, &answer.vendor_ref) {
            call.poll_past(part);
        }
        let unnamed_parts =
            (progress == Progress::PartDone && call.parts.ids.is_empty()).then_some(WAIT_FOR_UNNAMED_PARTS);
        if let Some(wait) = answer.settles_after.or(unnamed_parts) {
            call.provisional = Some(Box::new(Provisional {
                until: call.provisional.as_ref().map_or(self.now + wait, |first| first.until),
                source: call.provisional.as_ref().map_or(source, |first| first.source),
                result: answer.result.clone(),
                label: answer.label.clone(),
                flag: answer.flag.clone(),
                judged_by: self.flow.review_when.clone(),
                awaits_parts: progress == Progress::PartDone,
            }));
        }
        self.return_permit(index, Signal::Answered);
        if !is_in_review {
            self.accepted(index);
        } else if self.process.in_flight.is_none() {
            // Its time is up already.
            self.settle_provisionally(index);
        }
    }

    /// The reply has named the parts, which callbacks may have told of before it.
    pub(super) fn count_parts(&mut self, index: usize) {
        let is_open = self.process.is_open();
        let call = &mut self.process.calls[index];
        let are_named = !call.parts.ids.is_empty();
        if let Some(word) = call.provisional.take_if(|word| word.awaits_parts && are_named)
            && call.has_all_parts()
            && is_open
        {
            self.succeed_by(index, *word);
        }
    }

    /// Lets the call's provisional success stand. Returns whether it had one.
    pub(super) fn settle_provisionally(&mut self, index: usize) -> bool {
        let Some(word) = self.process.calls[index].provisional.take() else { return false };
        self.note(Happened::Unconfirmed { vendor: self.vendor_name(index) });
        self.succeed_by(index, *word);
        true
    }

    fn succeed_by(&mut self, index: usize, Provisional { source, result, label, flag, judged_by, .. }: Provisional) {
        // Only the host can judge a result, and it does so when the result comes.
        let unseen_by = self.flow.review_when.clone().filter(|rule| flag.is_none() && judged_by.as_ref() != Some(rule));
        let predates_rule = unseen_by.is_some();
        let flag = flag.or(unseen_by.map(|rule| Box::new(Flag { rule, finding: Finding::Failed })));
        self.succeed(index, source, &Answer { result, label, flag, ..Answer::new(Outcome::Succeeded) });
        if let Some(flagged) = &mut self.process.calls[index].flagged {
            flagged.predates_rule = predates_rule;
        }
    }
}
