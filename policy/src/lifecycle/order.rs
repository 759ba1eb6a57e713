//! Only the first holder of an order key may run.

use super::Step;
use crate::ProcessId;
use crate::entry::Happened;
use crate::process::KeyHold;
use crate::settings::OrderUntil;

impl Step<'_> {
    pub(crate) fn wait_behind(&mut self, head: ProcessId) {
        self.note(Happened::Blocked { by: head });
    }

    pub(crate) fn unblock(&mut self) {
        self.process.key_hold = KeyHold::First;
        // A process with no entries was first in line from the start.
        if self.process.entries > 0 {
            self.note(Happened::Unblocked);
        }
    }

    pub(super) fn release_key_if_done(&mut self) {
        let process = &mut *self.process;
        let vendor_has_it = self.flow.order_until == OrderUntil::Accepted
            && (process.flagged().is_some()
                || process.calls.iter().any(|call| call.accepted_at.is_some() && call.verdict.is_none()));
        // A request in flight could still land after its successor's.
        if process.in_flight.is_none() && (!process.is_open() || vendor_has_it) {
            process.key_hold = KeyHold::None;
        }
    }
}
