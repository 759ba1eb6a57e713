//! Sends what a committed batch decided. Every request ends in exactly one answer to the loop.

use std::borrow::Cow;
use std::future::pending;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::future::{BoxFuture, select};
use futures_util::{StreamExt, stream};
use seawall_api::Outcome;
use seawall_policy::Ms;
use seawall_policy::answer::Answer;
use seawall_policy::batch::Completion;
use seawall_policy::call::CallName;
use seawall_policy::effects::{PingTicket, Request, Ticket};
use seawall_policy::memory::{FilesInFlight, PayloadsInFlight};
use seawall_policy::process::Process;
use seawall_policy::publication::Publication;
use seawall_policy::settings::LEASE_MARGIN;
use seawall_policy::upload::time_to_load;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep_until};

use super::context::Context;
use super::outgoing::{InputSource, Outgoing, Returned, ToVendor};
use super::writer::Message;
use super::{attachments, tokens};
use crate::config::Config;
use crate::ids::process_id;
use crate::large::{self, LARGE};
use crate::vendor::review::ReviewRule;
use crate::vendor::{CallContext, Client, Files};
use crate::view;

/// An attempt leaves only while its whole timeout, and a second more, still fits in its lease.
const LATEST_START: Duration = Duration::from_millis(LEASE_MARGIN as u64 - 1_000);
/// Less than the margin, so a request that only runs into its timeout needs no renewal.
const RENEW_WITH_LEFT: Duration = Duration::from_millis(LEASE_MARGIN as u64 - 1_000);
const RENEW_EVERY: Duration = Duration::from_secs(1);
/// A request that met a shortage goes straight back into its lane, so this is all that paces it.
const WAIT_OUT_SHORTAGE: Duration = Duration::from_millis(500);

/// Encoding this many bytes would hold up the requests that share its thread.
const LARGE_FILES: u64 = 1 << 20;
const LARGE_IN_INBOX: usize = 2 << 20;

pub(super) struct Sender {
    context: Arc<Context>,
    client: Client,
    returned: UnboundedSender<Returned>,
    messages: mpsc::Sender<Message>,
    in_flight: Mutex<InFlight>,
    room_in_inbox: Arc<Semaphore>,
    large: UnboundedSender<BoxFuture<'static, ()>>,
}

/// The loop adds to it as soon as a batch is committed, and a request is taken off before its answer is returned.
#[derive(Clone, Default)]
pub(super) struct InFlight {
    pub files: FilesInFlight,
    pub payloads: PayloadsInFlight,
}

/// Requests with large files share one thread. So only one is encoded at a time, which takes several times its size.
fn start_thread_for_large_files(
    returned: UnboundedSender<Returned>,
) -> std::io::Result<UnboundedSender<BoxFuture<'static, ()>>> {
    let ((large, mut tasks), runtime) = (mpsc::unbounded_channel(), Handle::current());
    std::thread::Builder::new().name("large-files".to_owned()).spawn(move || {
        let all = stream::poll_fn(|context| tasks.poll_recv(context)).for_each_concurrent(None, |task| task);
        // Once the loop is gone, nobody would hear their answers.
        runtime.block_on(select(pin!(all), pin!(returned.closed())));
    })?;
    Ok(large)
}

impl Sender {
    pub fn new(
        context: Arc<Context>,
        returned: UnboundedSender<Returned>,
        messages: mpsc::Sender<Message>,
    ) -> anyhow::Result<Arc<Self>> {
        let (client, large) = (Client::new()?, start_thread_for_large_files(returned.clone())?);
        let (in_flight, room_in_inbox) = (Mutex::default(), Arc::new(Semaphore::new(LARGE_IN_INBOX)));
        Ok(Arc::new(Self { context, client, returned, messages, in_flight, room_in_inbox, large }))
    }

    pub fn in_flight(&self) -> MutexGuard<'_, InFlight> {
        self.in_flight.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count(&self, outgoing: &[Outgoing]) {
        let InFlight { files, payloads } = &mut *self.in_flight();
        outgoing.iter().filter_map(Outgoing::files).for_each(|(vendor, bytes)| files.add(vendor, bytes));
        outgoing.iter().filter_map(Outgoing::load).for_each(|(to, bytes)| payloads.add(&to, bytes));
    }

    /// A node that is stopping does not wait for its pings.
    pub fn ping(self: Arc<Self>, ticket: PingTicket, config: Arc<Config>) {
        tokio::spawn(async move {
            let vendor = config.vendors.get(&ticket.vendor)?;
            let client = self.client_for(&config, &ticket.vendor, Cow::Borrowed(&self.client)).await;
            let answer = vendor.ping(&client).await?;
            self.messages.send(Message::Pinged(ticket, Box::new(answer))).await.ok()
        });
    }

    /// `leased` is no later than the moment from which the lease runs. `config` is the one that decided on it.
    pub fn send(self: &Arc<Self>, outgoing: Outgoing, config: Arc<Config>, leased: Instant) {
        let (file_bytes, load) = (outgoing.files().map_or(0, |(_, bytes)| bytes), outgoing.load());
        let task = Box::pin(self.clone().see_through(outgoing, config, leased));
        match load {
            _ if file_bytes >= LARGE_FILES => drop(self.large.send(task)),
            Some((_, bytes)) => drop(tokio::spawn(large::begin_on(bytes as usize, task))),
            None => drop(tokio::spawn(task)),
        }
    }

    async fn see_through(self: Arc<Self>, outgoing: Outgoing, config: Arc<Config>, leased: Instant) {
        let lease = match &outgoing {
            Outgoing::Vendor(to) => to.lapses_in.map(|lapses_in| (to.ticket, leased + lapses_in)),
            Outgoing::Publication { .. } => None,
        };
        let returned = tokio::select! {
            biased;
            returned = self.get_answer(outgoing, &config, leased) => returned,
            never = self.keep_lease(lease) => never,
        };
        // The loop outlives every request, unless the service is being torn down.
        let _ = self.returned.send(returned);
    }

    /// A reply may wait for memory for longer than its lease lasts. That must not put its work in doubt.
    async fn keep_lease<Never>(&self, lease: Option<(Ticket, Instant)>) -> Never {
        let Some((ticket, lapses_at)) = lease else { return pending().await };
        let mut wake_at = lapses_at - RENEW_WITH_LEFT;
        loop {
            sleep_until(wake_at).await;
            let _ = Box::pin(self.messages.send(Message::RenewLease(ticket))).await;
            wake_at = Instant::now() + RENEW_EVERY;
        }
    }

    async fn get_answer(&self, mut outgoing: Outgoing, config: &Config, leased: Instant) -> Returned {
        let (files, load) = (outgoing.files().map(|(vendor, bytes)| (vendor.to_owned(), bytes)), outgoing.load());
        let vendor = if let Outgoing::Vendor(to) = &outgoing { config.vendors.get(&to.vendor) } else { None };
        let outcome = match outgoing.parse_stored() {
            Ok(()) => Ok(self.exchange(config, outgoing, leased).await),
            Err(unreadable) => Err(unreadable),
        };
        let bytes = outcome.as_ref().map_or(0, Completion::bytes);
        let _share = vendor.filter(|_| bytes >= LARGE).map(|vendor| vendor.replies.charge(bytes));
        files.into_iter().for_each(|(vendor, bytes)| self.in_flight().files.remove(&vendor, bytes));
        load.iter().for_each(|(to, bytes)| self.in_flight().payloads.remove(to, *bytes));
        // A step that follows reads the input again.
        let bytes = bytes + load.map_or(0, |(_, bytes)| bytes as usize);
        let _room = if bytes >= LARGE { Box::pin(self.wait_for_room(bytes)).await } else { None };
        let returned = Returned { outcome, bytes, _share, _room };
        if returned.completion().and_then(Completion::answer).is_some_and(|answer| answer.shortage.is_some()) {
            tokio::time::sleep(WAIT_OUT_SHORTAGE).await;
        }
        returned
    }

    /// Large answers enter the inbox a few at a time, so that small ones and submitters get batches between them.
    async fn wait_for_room(&self, bytes: usize) -> Option<OwnedSemaphorePermit> {
        let room = self.room_in_inbox.clone().acquire_many_owned(bytes.min(LARGE_IN_INBOX) as u32).await.ok();
        self.context.db.wait_out_checkpoint().await;
        room
    }

    fn traced(&self, traceparent: &Option<String>, tracestate: &Option<String>) -> Cow<'_, Client> {
        match traceparent {
            Some(parent) => Cow::Owned(self.client.clone().traced(Some(parent), tracestate.as_deref())),
            None => Cow::Borrowed(&self.client),
        }
    }

    async fn client_for<'a>(&self, config: &Config, name: &str, client: Cow<'a, Client>) -> Cow<'a, Client> {
        let Some(vendor) = config.vendors.get(name).filter(|vendor| vendor.known_tokens().is_some()) else {
            return client;
        };
        Cow::Owned(Box::pin(tokens::client_for(&self.context.db, name, vendor, client.into_owned())).await)
    }

    async fn exchange(&self, config: &Config, outgoing: Outgoing, leased: Instant) -> Completion {
        match outgoing {
            Outgoing::Vendor(to) => self.send_to_vendor(config, &to, leased).await,
            Outgoing::Publication { process, publication, result, lease_until } => {
                let started = Instant::now();
                let answer = Box::pin(self.deliver(config, &process, &publication, result))
                    .await
                    .unwrap_or_else(|| unsendable(Outcome::Retry));
                Completion::Delivery {
                    process: process.id,
                    number: publication.number,
                    lease_until,
                    answer,
                    latency: started.elapsed().as_millis() as Ms,
                }
            }
        }
    }

    async fn send_to_vendor(&self, config: &Config, to: &ToVendor, leased: Instant) -> Completion {
        let (ticket, in_lease) = (to.ticket, LATEST_START + Duration::from_millis(time_to_load(to.file_bytes) as u64));
        let latest_start = to.expires_in.map_or(in_lease, |expires_in| expires_in.min(in_lease));
        let client = self.client_for(config, &to.vendor, self.traced(&to.traceparent, &to.tracestate)).await;
        let asked = match self.files_of(config, to).await {
            Err(sqlx::Error::RowNotFound) => {
                let process = process_id(ticket.process);
                tracing::error!(process, "part of a process's files is missing; submit it again with its files");
                let reason =
                    Some("nothing was sent, because part of its files is missing from the database".to_owned());
                Some(Completion::Reply {
                    ticket,
                    answer: Answer { reason, ..unsendable(Outcome::Failover) },
                    latency: 0,
                })
            }
            Err(error) => {
                tracing::warn!(%error, "cannot read a process's files just now, so it goes back into the queue");
                tokio::time::sleep(WAIT_OUT_SHORTAGE).await;
                return Completion::NotSent(ticket);
            }
            Ok(_) if to.request.is_attempt() && leased.elapsed() > latest_start => return Completion::NotSent(ticket),
            Ok(files) => self.ask_vendor(config, &client, to, &files).await,
        };
        asked.unwrap_or_else(|| match to.request.is_attempt() {
            true => Completion::Reply { ticket, answer: unsendable(Outcome::Failover), latency: 0 },
            false => Completion::Poll { ticket, answer: Answer { inconclusive: true, ..unsendable(Outcome::Pending) } },
        })
    }

    async fn files_of(&self, config: &Config, to: &ToVendor) -> sqlx::Result<Files> {
        let (Context { db, ids, .. }, name) =
            (&*self.context, CallName { process: to.ticket.process, call: to.ticket.call });
        let url = |place| format!("{}/cb/file/{}", config.public_url, ids.file_token(name, place));
        match &to.upload {
            Some((upload, files)) if to.file_bytes > 0 => Box::pin(attachments::loaded(db, *upload, files, url)).await,
            Some((_, files)) => Ok(attachments::described(files, url)),
            None => Ok(Files::none().clone()),
        }
    }

    async fn ask_vendor(&self, config: &Config, client: &Client, to: &ToVendor, files: &Files) -> Option<Completion> {
        let (ids, ticket) = (&self.context.ids, to.ticket);
        let vendor = config.vendors.get(&to.vendor)?;
        let InputSource::Fresh(input) = &to.input else { return None };
        let name = CallName { process: ticket.process, call: ticket.call };
        let (call_id, callback_url) = (ids.call_id(name), format!("{}/cb/{}", config.public_url, ids.token(name)));
        let call = CallContext {
            files,
            vendor_ref: to.vendor_ref.as_deref(),
            prepared: to.prepared.as_deref(),
            answer: to.answer.as_deref(),
            ..CallContext::new(input, &call_id, &callback_url)
        };
        let judged = |answer| ReviewRule::apply(to.review_when.as_deref(), answer, input);
        // The rarer futures are boxed, so that every submit's task does not carry their size.
        Some(match to.request {
            Request::Submit => {
                let (answer, latency) = large::timed(vendor.submit(client, &call)).await;
                Completion::Reply { ticket, answer: judged(answer), latency }
            }
            Request::Token => Completion::Prepared { ticket, preparation: Box::pin(vendor.get_token(client)).await },
            Request::Prepare => {
                Completion::Prepared { ticket, preparation: Box::pin(vendor.prepare(client, &call)).await }
            }
            Request::Poll => Completion::Poll { ticket, answer: judged(Box::pin(vendor.poll(client, &call)).await) },
            Request::Fetch => Completion::Poll { ticket, answer: judged(Box::pin(vendor.fetch(client, &call)).await) },
        })
    }

    async fn deliver(
        &self,
        config: &Config,
        process: &Process,
        publication: &Publication,
        result: Option<String>,
    ) -> Option<Answer> {
        let ids = &self.context.ids;
        let receiver = config.flows.get(&process.flow)?.publish.as_ref()?;
        let body = view::publication_body(&config.settings, process, publication, result);
        let client = self.traced(&process.traceparent, &process.tracestate);
        Some(receiver.deliver(&client, &ids.webhook_id(process.id, publication.number), body).await)
    }
}

fn unsendable(outcome: Outcome) -> Answer {
    let reason = Some("the request could not be made from what is stored".to_owned());
    Answer { reason, is_unsendable: true, ..Answer::new(outcome) }
}
