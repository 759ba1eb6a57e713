//! Drawing a result for a spot check, and a person's answer to it. Neither changes the process's state or version.

use super::Step;
use crate::sla::answered_by;
use crate::spot_check::SpotCheck;

impl Step<'_> {
    /// For a result that has just finished the process with no person's help.
    pub(super) fn draw_spot_check(&mut self) {
        if self.flow.spot_check > 0.0 && self.random.f64() * 100.0 < self.flow.spot_check {
            self.process.spot_check = Some(SpotCheck::Open);
        }
    }

    /// Answers its spot check, if it has one, or corrects the answer.
    pub fn answer_spot_check(&mut self, agrees: bool, by: &str) {
        let Some((vendor, answered_at)) = answered_by(self.process) else { return };
        let (id, findings) = (self.process.id, &mut self.shared.vendors.touch(vendor).findings);
        // It counts at the time of the result, so that a range's sample is drawn from that range's results.
        let tally = self.shared.global.tallies.vendor(vendor, answered_at);
        match self.process.spot_check {
            Some(SpotCheck::Open) => {
                findings.record(id, !agrees, self.now);
                tally.checked += 1;
                tally.checked_wrong += i64::from(!agrees);
            }
            Some(SpotCheck::Answered { agrees: agreed, .. }) if agreed != agrees => {
                findings.correct(id, !agrees);
                tally.checked_wrong += if agrees { -1 } else { 1 };
            }
            Some(SpotCheck::Answered { .. }) | None => return,
        }
        self.process.spot_check = Some(SpotCheck::Answered { agrees, by: by.to_owned(), at: self.now });
    }
}
