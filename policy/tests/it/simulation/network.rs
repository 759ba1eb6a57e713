//! Carries requests out and answers back. A sender can be slow or frozen, but a request lands within its timeout.

use seawall_api::Outcome;
use seawall_policy::Ms;
use seawall_policy::answer::Answer;
use seawall_policy::effects::{PingTicket, Request, Send};
use seawall_policy::settings::LEASE_MARGIN;
use seawall_policy::shortage::Shortage;
use seawall_policy::upload::time_to_load;

use super::world::{Happening, World};
use super::{check, preparation};
use crate::support::node::Event;

/// As in the server's sender.
const LATEST_START: Ms = LEASE_MARGIN - 1_000;

pub struct InTransit {
    send: Send,
    /// The vendor or, for a publication, the flow.
    to: String,
    vendor_ref: Option<String>,
    latency: Ms,
    answered_at: Ms,
    /// Counts the crashes before it was sent. Its answer is lost in the next.
    life: u32,
}

impl World {
    pub fn send(&mut self, send: Send) {
        let (to, vendor_ref, timeout) = match &send {
            Send::Vendor(_, ticket) => {
                let call = &self.store.processes[&ticket.process].calls[ticket.call];
                (call.vendor.clone(), call.ref_to_poll().cloned(), self.settings.vendor(&call.vendor).gate.timeout)
            }
            Send::Publication { process, .. } => {
                let flow = &self.store.processes[process].flow;
                (flow.clone(), None, self.settings.flow(flow).receiver.unwrap().timeout)
            }
        };
        let bytes = self.bytes_carried_by(&send);
        if let (Send::Vendor(_, ticket), 1..) = (&send, bytes) {
            self.files.hold(ticket, &to, bytes);
        }
        if self.calm_since.is_none() && self.dice.chance(self.unreliability / 2) {
            self.trace.count("shortages");
            return self.schedule(self.now + 500, Happening::Returns(self.life, unsent(send)));
        }
        let loading = time_to_load(bytes);
        let (stall, freeze) = (self.freeze(2 * LEASE_MARGIN + loading), self.freeze(30_000));
        if let Send::Vendor(request, ticket) = &send
            && request.is_attempt()
            && stall > LATEST_START + loading
        {
            self.trace.count("attempts not sent");
            return self.schedule(self.now + stall, Happening::Returns(self.life, Event::NotSent(*ticket)));
        }
        let longest = if self.calm_since.is_none() && self.dice.chance(30) { timeout } else { 100 };
        let latency = self.dice.up_to(longest);
        let (lands_at, answered_at) =
            (self.now + stall + self.dice.up_to(latency), self.now + stall + latency + freeze);
        if let Send::Vendor(Request::Submit, ticket) = &send {
            let lease_until = self.now + loading + timeout + LEASE_MARGIN;
            self.records.get_mut(&ticket.process).unwrap().in_flight_until = answered_at.min(lease_until);
            if answered_at > lease_until {
                self.trace.count("replies after their lease");
            }
        }
        let request = InTransit { send, to, vendor_ref, latency, answered_at, life: self.life };
        self.schedule(lands_at, Happening::Lands(request));
    }

    pub fn ping(&mut self, ticket: PingTicket) {
        self.trace.count("pings");
        let (answer, at) = (self.vendor_takes_ping(&ticket.vendor), self.now + self.dice.up_to(400));
        self.schedule(at, Happening::Returns(self.life, Event::Pinged(ticket, answer)));
    }

    fn freeze(&mut self, longest: Ms) -> Ms {
        if self.calm_since.is_none() && self.dice.chance(self.unreliability) { self.dice.up_to(longest) } else { 0 }
    }

    pub fn land(&mut self, InTransit { send, to, vendor_ref, latency, answered_at, life }: InTransit) {
        let event = match send {
            Send::Vendor(request @ (Request::Token | Request::Prepare), ticket) => {
                Event::Prepared(ticket, self.vendor_takes_preparation(&to, request, ticket))
            }
            Send::Vendor(Request::Fetch, ticket) => Event::Polled(ticket, self.vendor_takes_fetch(&to, ticket)),
            Send::Vendor(Request::Submit, ticket) => {
                self.trace.note(self.now, Some(ticket.process), || format!("TRUTH call {} reaches {to}", ticket.call));
                check::order::on_arrival(self, ticket.process);
                self.records.get_mut(&ticket.process).unwrap().has_arrived = true;
                let answer = self.vendor_takes_submit(&to, ticket);
                check::repeats::of(self, ticket.process);
                Event::Reply(ticket, answer, latency)
            }
            Send::Vendor(Request::Poll, ticket) => {
                Event::Polled(ticket, self.vendor_takes_poll(&to, ticket, vendor_ref.as_deref()))
            }
            Send::Publication { process, publication, lease_until } => {
                let failures = [Outcome::Retry, Outcome::Unknown, Outcome::Throttled, Outcome::Rejected];
                let outcome = self.dice.maybe(self.receiver_failure_percent, &failures).unwrap_or(Outcome::Succeeded);
                check::finality::on_publication(self, process, &publication);
                let record = self.records.get_mut(&process).unwrap();
                record.sent.insert(publication.number, (publication.state, publication.version));
                record.received.extend((outcome == Outcome::Succeeded).then_some(publication.number));
                Event::Delivered { process, number: publication.number, lease_until, answer: Answer::new(outcome) }
            }
        };
        self.schedule(answered_at, Happening::Returns(life, event));
    }
}

fn unsent(send: Send) -> Event {
    let answer = Answer { shortage: Some(Shortage::OpenFiles), ..Answer::new(Outcome::Retry) };
    match send {
        Send::Vendor(Request::Token | Request::Prepare, ticket) => Event::Prepared(ticket, preparation::failed(answer)),
        Send::Vendor(Request::Submit, ticket) => Event::Reply(ticket, answer, 0),
        Send::Vendor(Request::Poll | Request::Fetch, ticket) => {
            Event::Polled(ticket, Answer { outcome: Outcome::Pending, inconclusive: true, ..answer })
        }
        Send::Publication { process, publication, lease_until } => {
            Event::Delivered { process, number: publication.number, lease_until, answer }
        }
    }
}
