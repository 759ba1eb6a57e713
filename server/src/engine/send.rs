//! Sends what a committed batch decided. Every request ends in exactly one answer to the loop.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use seawall_api::Outcome;
use seawall_policy::Ms;
use seawall_policy::answer::Answer;
use seawall_policy::effects::{PingTicket, Send, Ticket};
use seawall_policy::gate::LEASE_MARGIN;
use seawall_policy::process::{Process, ProcessId};
use seawall_policy::publication::Publication;
use serde::de::IgnoredAny;
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::time::Instant;

use super::Context;
use super::events::{Answered, Request};
use super::turn::Turn;
use crate::ids::CallName;
use crate::store::payloads;
use crate::vendor::{CallContext, Client, Input};
use crate::view;

/// An attempt leaves only while its whole timeout, and a second more, still fits in its lease.
const LATEST_START: Duration = Duration::from_millis(LEASE_MARGIN as u64 - 1_000);
/// A request that met a shortage goes straight back into its lane, so this is all that paces it.
const WAIT_OUT_SHORTAGE: Duration = Duration::from_millis(500);

pub(super) enum Outgoing {
    Attempt(ToVendor),
    Poll(ToVendor),
    Publication { process: Box<Process>, publication: Box<Publication>, result: Option<String>, lease_until: Ms },
}

pub(super) struct ToVendor {
    ticket: Ticket,
    vendor: String,
    vendor_ref: Option<String>,
    traceparent: Option<String>,
    tracestate: Option<String>,
    input: InputSource,
}

/// Stored inputs are parsed by the sender, off the loop.
enum InputSource {
    Fresh(Input),
    Stored(String),
}

impl Outgoing {
    /// Answers what to tell the loop in place of sending, if what is stored is damaged.
    fn parse_stored(&mut self) -> Option<Answered> {
        let (attempt, request) = match self {
            Self::Attempt(request) => (Some(request.ticket), request),
            Self::Poll(request) => (None, request),
            Self::Publication { process, result, .. } => {
                let is_damaged = result.as_ref().is_some_and(|json| serde_json::from_str::<IgnoredAny>(json).is_err());
                return is_damaged.then_some(Answered::BadResult { process: process.id });
            }
        };
        if let InputSource::Stored(json) = &request.input {
            let Ok(input) = Input::parse(json) else {
                return Some(Answered::BadInput { process: request.ticket.process, attempt });
            };
            request.input = InputSource::Fresh(input);
        }
        None
    }
}

impl Turn<'_> {
    pub(super) async fn prepare_sends(&mut self) -> sqlx::Result<Vec<Outgoing>> {
        let sends = std::mem::take(&mut self.batch.effects.sends);
        let mut results: BTreeMap<ProcessId, String> = self.batch.effects.results.drain(..).collect();
        let mut at_hand: BTreeMap<ProcessId, Input> = BTreeMap::new();
        let (mut need_input, mut need_result) = (Vec::new(), Vec::new());
        for send in &sends {
            match send {
                Send::Attempt(Ticket { process, .. }) | Send::Poll(Ticket { process, .. }) => {
                    match self
                        .accepted
                        .get(process)
                        .map(|work| work.input.clone())
                        .or_else(|| self.recent.take_input(*process))
                    {
                        Some(input) => drop(at_hand.insert(*process, input)),
                        None => need_input.push(*process),
                    }
                }
                Send::Publication { process, .. } if !results.contains_key(process) => need_result.push(*process),
                Send::Publication { .. } => {}
            }
        }
        for (id, work) in self.accepted.iter().filter(|(id, _)| !at_hand.contains_key(id)) {
            self.recent.keep_input(*id, work.input.clone());
        }
        let inputs = payloads::inputs(self.tx, need_input).await?;
        results.extend(payloads::results(self.tx, need_result).await?);

        let process = |id: ProcessId| &self.batch.processes[&id].process;
        let to_vendor = |ticket: Ticket| {
            let call = &process(ticket.process).calls[ticket.call];
            let input = match at_hand.get(&ticket.process) {
                Some(input) => InputSource::Fresh(input.clone()),
                None => InputSource::Stored(inputs.get(&ticket.process).cloned().unwrap_or_default()),
            };
            ToVendor {
                ticket,
                vendor: call.vendor.clone(),
                vendor_ref: call.ref_to_poll().cloned(),
                traceparent: process(ticket.process).traceparent.clone(),
                tracestate: process(ticket.process).tracestate.clone(),
                input,
            }
        };
        let outgoing = sends.into_iter().map(|send| match send {
            Send::Attempt(ticket) => Outgoing::Attempt(to_vendor(ticket)),
            Send::Poll(ticket) => Outgoing::Poll(to_vendor(ticket)),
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

#[derive(Clone)]
pub(super) struct Sender {
    context: Arc<Context>,
    client: Client,
    answers: UnboundedSender<Answered>,
    requests: mpsc::Sender<Request>,
}

impl Sender {
    pub fn new(
        context: Arc<Context>,
        answers: UnboundedSender<Answered>,
        requests: mpsc::Sender<Request>,
    ) -> anyhow::Result<Self> {
        Ok(Self { context, client: Client::new()?, answers, requests })
    }

    /// A node that is stopping does not wait for its pings.
    pub fn ping(&self, ticket: PingTicket) {
        let sender = self.clone();
        tokio::spawn(async move {
            let vendor = sender.context.config.vendors.get(&ticket.vendor)?;
            let answer = vendor.ping(&sender.client).await?;
            sender.requests.send(Request::Pinged(ticket, Box::new(answer))).await.ok()
        });
    }

    /// `leased` is no later than the moment from which the lease runs.
    pub fn send(&self, outgoing: Outgoing, leased: Instant) {
        let (traceparent, tracestate) = match &outgoing {
            Outgoing::Attempt(request) | Outgoing::Poll(request) => (&request.traceparent, &request.tracestate),
            Outgoing::Publication { process, .. } => (&process.traceparent, &process.tracestate),
        };
        let sender = Self {
            context: self.context.clone(),
            client: self.client.clone().traced(traceparent.as_deref(), tracestate.as_deref()),
            answers: self.answers.clone(),
            requests: self.requests.clone(),
        };
        tokio::spawn(async move {
            let answered = sender.exchange(outgoing, leased).await;
            if answered.met_shortage() {
                tokio::time::sleep(WAIT_OUT_SHORTAGE).await;
            }
            // The loop outlives every request, unless the service is being torn down.
            let _ = sender.answers.send(answered);
        });
    }

    async fn exchange(&self, mut outgoing: Outgoing, leased: Instant) -> Answered {
        if let Some(damaged) = outgoing.parse_stored() {
            return damaged;
        }
        let started = Instant::now();
        let latency = || started.elapsed().as_millis() as Ms;
        match outgoing {
            Outgoing::Attempt(request) if leased.elapsed() > LATEST_START => Answered::NotSent(request.ticket),
            Outgoing::Attempt(request) => {
                let answer = self.ask_vendor(&request, false).await.unwrap_or_else(|| unsendable(Outcome::Failover));
                Answered::Reply { ticket: request.ticket, answer, latency: latency() }
            }
            Outgoing::Poll(request) => {
                let answer = self.ask_vendor(&request, true).await;
                let answer = answer.unwrap_or_else(|| Answer { inconclusive: true, ..unsendable(Outcome::Pending) });
                Answered::Poll { ticket: request.ticket, answer }
            }
            Outgoing::Publication { process, publication, result, lease_until } => {
                let answer =
                    self.deliver(&process, &publication, result).await.unwrap_or_else(|| unsendable(Outcome::Retry));
                Answered::Delivery {
                    process: process.id,
                    number: publication.number,
                    lease_until,
                    answer,
                    latency: latency(),
                }
            }
        }
    }

    async fn ask_vendor(&self, request: &ToVendor, is_poll: bool) -> Option<Answer> {
        let Context { config, ids, .. } = &*self.context;
        let vendor = config.vendors.get(&request.vendor)?;
        let InputSource::Fresh(input) = &request.input else { return None };
        let name = CallName { process: request.ticket.process, call: request.ticket.call };
        let (call_id, callback_url) = (ids.call_id(name), format!("{}/cb/{}", config.public_url, ids.token(name)));
        let call = CallContext {
            input,
            call_id: &call_id,
            callback_url: &callback_url,
            vendor_ref: request.vendor_ref.as_deref(),
        };
        Some(if is_poll { vendor.poll(&self.client, &call).await } else { vendor.submit(&self.client, &call).await })
    }

    async fn deliver(&self, process: &Process, publication: &Publication, result: Option<String>) -> Option<Answer> {
        let Context { config, ids, .. } = &*self.context;
        let receiver = config.flows.get(&process.flow)?.publish.as_ref()?;
        let body = view::publication_body(&config.settings, process, publication, result);
        Some(receiver.deliver(&self.client, &ids.webhook_id(process.id, publication.number), body).await)
    }
}

fn unsendable(outcome: Outcome) -> Answer {
    Answer { reason: Some("the request could not be made from what is stored".to_owned()), ..Answer::new(outcome) }
}
