//! Gathers what the sender needs for each request, so that it reads nothing from the database but files' content.

use std::collections::BTreeMap;
use std::time::Duration;

use seawall_policy::call::Prepared;
use seawall_policy::effects::{BodyKind, Request, Send, Ticket};
use seawall_policy::{Ms, ProcessId};

use super::Writer;
use crate::engine::outgoing::{InputSource, Outgoing, ToVendor};
use crate::store::{call_bodies, payloads, uploads};
use crate::vendor::Input;

impl Writer<'_> {
    pub(super) async fn prepare_sends(&mut self) -> sqlx::Result<Vec<Outgoing>> {
        let sends = std::mem::take(&mut self.batch.effects.sends);
        let mut results: BTreeMap<ProcessId, String> = self.batch.effects.results.drain(..).collect();
        let mut at_hand: BTreeMap<ProcessId, Input> = BTreeMap::new();
        let (mut need_input, mut need_result, mut need_bodies) = (Vec::new(), Vec::new(), Vec::new());
        let mut need_files = Vec::new();
        for send in &sends {
            match send {
                Send::Vendor(request, Ticket { process, call, .. }) => {
                    let upload = self.batch.processes[process].process.upload.filter(|_| request.sees_files());
                    need_files.extend(upload.map(|upload| upload.id));
                    let call = &self.batch.processes[process].process.calls[*call];
                    need_bodies.extend((call.prepared != Prepared::No || call.fetch.is_some()).then_some(*process));
                    match self
                        .accepted
                        .get(process)
                        .map(|work| work.input.clone())
                        .or_else(|| self.cache.take_input(*process))
                    {
                        Some(input) => drop(at_hand.insert(*process, input)),
                        None => need_input.push(*process),
                    }
                }
                Send::Publication { process, .. } if !results.contains_key(process) => need_result.push(*process),
                Send::Publication { .. } => {}
            }
        }
        let is_scheduled = |id: &ProcessId| self.batch.processes[id].process.is_scheduled;
        for (id, work) in self.accepted.iter().filter(|(id, _)| !at_hand.contains_key(id) && !is_scheduled(id)) {
            self.cache.keep_input(*id, work.input.clone());
        }
        let inputs = payloads::inputs(self.tx, need_input).await?;
        results.extend(payloads::results(self.tx, need_result).await?);
        let bodies = call_bodies::of(self.tx, need_bodies).await?;
        let files = uploads::files(self.tx, need_files).await?;

        let process = |id: ProcessId| &self.batch.processes[&id].process;
        let to_vendor = |request: Request, ticket: Ticket| {
            let body = |kind| bodies.get(&(ticket.process, ticket.call, kind)).cloned();
            let call = &process(ticket.process).calls[ticket.call];
            let input = match at_hand.get(&ticket.process) {
                Some(input) => InputSource::Fresh(input.clone()),
                None => InputSource::Stored(inputs.get(&ticket.process).cloned().unwrap_or_default()),
            };
            let upload = process(ticket.process).upload.filter(|_| request.sees_files());
            let file_bytes =
                upload.map(|_| process(ticket.process).file_bytes_for(self.batch.settings.vendor(&call.vendor)));
            let expiry = process(ticket.process).expiry(self.batch.settings.flow(&process(ticket.process).flow));
            let attempt = process(ticket.process).in_flight.filter(|_| request.is_attempt());
            let time_until = |at: Ms| Duration::from_millis((at - self.batch.now).max(0) as u64);
            ToVendor {
                request,
                ticket,
                vendor: call.vendor.clone(),
                vendor_ref: call.ref_to_poll().cloned(),
                traceparent: process(ticket.process).traceparent.clone(),
                tracestate: process(ticket.process).tracestate.clone(),
                input,
                upload: upload.and_then(|upload| Some((upload.id, files.get(&upload.id)?.clone()))),
                file_bytes: file_bytes.unwrap_or(0),
                load: process(ticket.process).load_for_vendor(ticket.call),
                lapses_in: attempt.map(|attempt| time_until(attempt.lease.until)),
                expires_in: expiry.map(time_until),
                prepared: body(BodyKind::Prepared),
                answer: body(BodyKind::Answer),
                review_when: self.config.review_rule(&process(ticket.process).flow).cloned(),
            }
        };
        let outgoing = sends.into_iter().map(|send| match send {
            Send::Vendor(request, ticket) => Outgoing::Vendor(to_vendor(request, ticket)),
            Send::Publication { process: id, publication, lease_until } => {
                let result = results.get(&id).filter(|_| publication.state.is_final()).cloned();
                Outgoing::Publication {
                    process: Box::new(process(id).clone()),
                    publication: Box::new(publication),
                    result,
                    lease_until,
                }
            }
        });
        Ok(outgoing.collect())
    }
}
