//! Erasing a finished process. The host deletes what is stored apart from it.

use super::Step;
use crate::breaker::Signal;
use crate::entry::Happened;
use crate::process::Erased;
use crate::publication::Delivery;
use crate::spot_check::SpotCheck;

impl Step<'_> {
    /// `erasure::permits` must allow it.
    pub fn erase(&mut self, actor: &str, reason: &str) {
        for call in 0..self.process.calls.len() {
            self.process.calls[call].fetch = None;
            self.stop_polling(call);
        }
        self.drop_publications();
        self.process.reason = self.process.reason.clone().map(|given| self.process.reason_after_erasure(given));
        let process = &mut *self.process;
        process.spot_check.take_if(|check| *check == SpotCheck::Open);
        process.erased = Some(Box::new(Erased { by: actor.to_owned(), at: self.now }));
        process.version += 1;
        process.upload = None;
        self.effects.erased.push(process.id);
        self.note(Happened::Erased { actor: actor.to_owned(), reason: reason.to_owned() });
    }

    fn drop_publications(&mut self) {
        self.process.unpublished |= !self.process.untold().is_empty();
        for publication in std::mem::take(&mut self.process.publications) {
            if let Delivery::Out(lease) = publication.delivery {
                let gate = &mut self.shared.flow_mut(&self.process.flow).receiver;
                gate.release();
                gate.report(lease.permit, Signal::Uncounted, &self.flow.receiver.unwrap_or_default(), self.now);
            }
        }
    }
}
