//! The files that the node holds in memory while it sends them.

use std::collections::BTreeMap;

use seawall_policy::ProcessId;
use seawall_policy::effects::{Request, Send, Ticket};
use seawall_policy::memory::FilesInFlight;

use super::world::World;
use crate::support::node::Event;

const BOUND: u64 = 48 << 20;

/// By process and attempt: the vendor, and the bytes.
#[derive(Clone, Default)]
pub struct Files(BTreeMap<(ProcessId, i64), (String, u64)>);

impl Files {
    pub fn hold(&mut self, ticket: &Ticket, vendor: &str, bytes: u64) {
        self.0.insert((ticket.process, ticket.serial), (vendor.to_owned(), bytes));
    }

    pub fn let_go(&mut self, event: &Event) {
        if let Event::Reply(ticket, ..) | Event::Prepared(ticket, _) | Event::NotSent(ticket) = event {
            self.0.remove(&(ticket.process, ticket.serial));
        }
    }

    /// A vendor may have one upload of any size, and more while it has less than half of what the others leave.
    pub fn has_room_for(&self, vendor: &str) -> bool {
        let sum = |is_own| self.0.values().filter(|(to, _)| (to == vendor) == is_own).map(|it| it.1).sum::<u64>();
        sum(true) == 0 || 2 * sum(true) < BOUND.saturating_sub(sum(false))
    }

    pub fn in_flight(&self) -> FilesInFlight {
        let mut in_flight = FilesInFlight::default();
        self.0.values().for_each(|(vendor, bytes)| in_flight.add(vendor, *bytes));
        in_flight
    }
}

impl World {
    /// By what was submitted with the first step of its case.
    pub fn bytes_carried_by(&self, send: &Send) -> u64 {
        let Send::Vendor(Request::Prepare | Request::Submit, ticket) = send else { return 0 };
        let vendor = self.settings.vendor(&self.store.processes[&ticket.process].calls[ticket.call].vendor);
        self.records[&ticket.process].upload.filter(|_| vendor.takes_files).map_or(0, |upload| upload.bytes)
    }
}
