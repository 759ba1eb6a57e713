//! Sends what a committed batch decided. Every request ends in exactly one answer to the loop.

use std::sync::Arc;
use std::time::Duration;

use seawall_api::Outcome;
use seawall_policy::Ms;
use seawall_policy::answer::Answer;
use seawall_policy::batch::Completion;
use seawall_policy::call::CallName;
use seawall_policy::effects::PingTicket;
use seawall_policy::process::Process;
use seawall_policy::publication::Publication;
use seawall_policy::settings::LEASE_MARGIN;
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::time::Instant;

use super::context::Context;
use super::outgoing::{InputSource, Outgoing, Returned, ToVendor};
use super::writer::Message;
use crate::vendor::{CallContext, Client};
use crate::view;

/// An attempt leaves only while its whole timeout, and a second more, still fits in its lease.
const LATEST_START: Duration = Duration::from_millis(LEASE_MARGIN as u64 - 1_000);
/// A request that met a shortage goes straight back into its lane, so this is all that paces it.
const WAIT_OUT_SHORTAGE: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub(super) struct Sender {
    context: Arc<Context>,
    client: Client,
    returned: UnboundedSender<Returned>,
    messages: mpsc::Sender<Message>,
}

impl Sender {
    pub fn new(
        context: Arc<Context>,
        returned: UnboundedSender<Returned>,
        messages: mpsc::Sender<Message>,
    ) -> anyhow::Result<Self> {
        Ok(Self { context, client: Client::new()?, returned, messages })
    }

    /// A node that is stopping does not wait for its pings.
    pub fn ping(&self, ticket: PingTicket) {
        let sender = self.clone();
        tokio::spawn(async move {
            let vendor = sender.context.config.vendors.get(&ticket.vendor)?;
            let answer = vendor.ping(&sender.client).await?;
            sender.messages.send(Message::Pinged(ticket, Box::new(answer))).await.ok()
        });
    }

    /// `leased` is no later than the moment from which the lease runs.
    pub fn send(&self, mut outgoing: Outgoing, leased: Instant) {
        let (traceparent, tracestate) = match &outgoing {
            Outgoing::Attempt(request) | Outgoing::Poll(request) => (&request.traceparent, &request.tracestate),
            Outgoing::Publication { process, .. } => (&process.traceparent, &process.tracestate),
        };
        let sender =
            Self { client: self.client.clone().traced(traceparent.as_deref(), tracestate.as_deref()), ..self.clone() };
        tokio::spawn(async move {
            let returned = match outgoing.parse_stored() {
                Some(damaged) => damaged,
                None => Returned::Completed(sender.exchange(outgoing, leased).await),
            };
            if returned.completion().and_then(Completion::answer).is_some_and(|answer| answer.shortage.is_some()) {
                tokio::time::sleep(WAIT_OUT_SHORTAGE).await;
            }
            // The loop outlives every request, unless the service is being torn down.
            let _ = sender.returned.send(returned);
        });
    }

    async fn exchange(&self, outgoing: Outgoing, leased: Instant) -> Completion {
        let started = Instant::now();
        let latency = || started.elapsed().as_millis() as Ms;
        match outgoing {
            Outgoing::Attempt(request) if leased.elapsed() > LATEST_START => Completion::NotSent(request.ticket),
            Outgoing::Attempt(request) => {
                let answer = self.ask_vendor(&request, false).await.unwrap_or_else(|| unsendable(Outcome::Failover));
                Completion::Reply { ticket: request.ticket, answer, latency: latency() }
            }
            Outgoing::Poll(request) => {
                let answer = self.ask_vendor(&request, true).await;
                let answer = answer.unwrap_or_else(|| Answer { inconclusive: true, ..unsendable(Outcome::Pending) });
                Completion::Poll { ticket: request.ticket, answer }
            }
            Outgoing::Publication { process, publication, result, lease_until } => {
                let answer =
                    self.deliver(&process, &publication, result).await.unwrap_or_else(|| unsendable(Outcome::Retry));
                Completion::Delivery {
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
