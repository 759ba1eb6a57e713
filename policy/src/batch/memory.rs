//! Keeps work in its lane while the node has no memory for it.

use super::Batch;
use crate::effects::Send;
use crate::memory::receiver_of;

impl Batch<'_> {
    /// For an attempt, in a later batch if not in this one.
    pub(super) fn has_memory_for(&self, vendor: &str) -> bool {
        self.files_in_flight.has_room_for(vendor)
            && self.payloads_in_flight.has_room_for(vendor)
            && !(self.has_replies_waiting)(vendor)
    }

    pub(super) fn can_load_for(&self, vendor: &str) -> bool {
        self.files_in_flight.has_room_for(vendor) && self.can_ask(vendor)
    }

    pub(super) fn can_ask(&self, vendor: &str) -> bool {
        self.has_room_for_payload(vendor) && !(self.has_replies_waiting)(vendor)
    }

    pub(super) fn can_publish(&self, flow: &str) -> bool {
        self.payloads_in_flight.is_empty() || self.has_room_for_payload(&receiver_of(flow))
    }

    fn has_room_for_payload(&self, to: &str) -> bool {
        self.payloads_in_flight.has_room_for(to) && self.payloads_to_read.has_room_for(to)
    }

    /// Counts what the request at this place among the batch's carries, if there is one.
    pub(super) fn count_bytes_from(&mut self, place: usize) {
        let (to, bytes) = match self.effects.sends.get(place) {
            Some(Send::Vendor(request, ticket)) => {
                let process = &self.processes[&ticket.process].process;
                let vendor = &process.calls[ticket.call].vendor;
                if process.upload.is_some() && request.sees_files() {
                    self.files_in_flight.add(vendor, process.file_bytes_for(self.settings.vendor(vendor)));
                }
                let Some(load) = process.load_for_vendor(ticket.call) else { return };
                load
            }
            Some(Send::Publication { process, .. }) => {
                let Some(load) = self.processes[process].process.load_for_receiver() else { return };
                load
            }
            None => return,
        };
        self.payloads_in_flight.add(&to, bytes);
        self.payloads_to_read.add(&to, bytes);
    }
}
