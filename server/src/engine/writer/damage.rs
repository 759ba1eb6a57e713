//! Damaged processes in a batch. One is never loaded, so nothing is decided about it. Its replies and callbacks are
//! held, and the first batch after it is taken back takes them before any of its timers.

use std::collections::BTreeMap;

use seawall_policy::ProcessId;
use seawall_policy::batch::{Addressed, Callback, Completion, Events, Matched, Target, Weight};
use seawall_policy::call::CallName;

use super::Writer;
use crate::engine::outgoing::{Returned, Unreadable};
use crate::engine::submission::NewWork;
use crate::store::damage::examine::{BAD_INPUT, BAD_RESULT};
use crate::store::damage::held::{self, Held};
use crate::store::damage::{Damage, WANT_RECORD, set_aside};
use crate::store::payloads::Earlier;
use crate::store::refs;
use crate::vendor::{Input, Notice};

#[derive(Default)]
pub(super) struct Damaged {
    /// Those that this batch has met, whether or not they were set aside before.
    pub processes: BTreeMap<ProcessId, Damage>,
    held: Vec<(ProcessId, Held)>,
}

impl Damaged {
    fn add(&mut self, id: ProcessId, why: &str) {
        self.processes.entry(id).or_insert_with(|| Damage::of_process(id, why));
    }

    /// Takes in what the sender could not read. It must come before anything is loaded.
    /// A poll or a delivery that was not sent needs nothing held: its lease runs out, and it goes again.
    pub fn learn_from(&mut self, returned: &[Returned]) {
        for unreadable in returned.iter().filter_map(|each| each.outcome.as_ref().err()) {
            match *unreadable {
                Unreadable::Input { process, attempt } => {
                    self.add(process, BAD_INPUT);
                    self.held.extend(attempt.map(|ticket| (process, Held::Answer(Completion::NotSent(ticket)))));
                }
                Unreadable::Result { process } => self.add(process, BAD_RESULT),
            }
        }
    }
}

impl Writer<'_> {
    /// Returns whether it was held, so that it must not be applied.
    pub(super) fn hold_if_damaged(&mut self, completion: &Completion) -> bool {
        let id = completion.process();
        if self.batch.get(id).zip(completion.call()).is_some_and(|(process, call)| call >= process.calls.len()) {
            self.damaged.add(id, "it lacks a call that a vendor has answered");
            // It must not be sent in this batch, as if it never had been.
            self.batch.processes.retain(|other, loaded| *other != id || loaded.changed);
        }
        let is_damaged = self.damaged.processes.contains_key(&id);
        self.damaged.held.extend(is_damaged.then(|| (id, Held::Answer(completion.clone()))));
        is_damaged
    }

    /// Holds a copy of each callback that may be about a damaged process. The processes that they name are loaded.
    pub(super) async fn copy_callbacks_of_damaged(&mut self, callbacks: &[Callback<Notice>]) -> sqlx::Result<()> {
        if self.damaged.processes.is_empty() {
            return Ok(());
        }
        for Callback { vendor, items } in callbacks {
            for addressed in items {
                let named = match &addressed.target {
                    Target::Call(name) => vec![name.process],
                    Target::Ref(vendor_ref) => {
                        refs::processes(self.tx, [(vendor, vendor_ref)].into_iter().collect()).await?
                    }
                };
                if let Some(id) = named.into_iter().filter(|id| self.damaged.processes.contains_key(id)).max() {
                    let held = Held::Callback { vendor: vendor.clone(), addressed: addressed.clone() };
                    self.damaged.held.push((id, held));
                }
            }
        }
        Ok(())
    }

    /// The callback has found its call, but the rules cannot judge it without the input.
    pub(super) fn hold_for_input(&mut self, Matched { call, weight, notice }: &Matched<Notice>) {
        self.damaged.add(call.process, BAD_INPUT);
        // One that only prompts a poll must not be believed later, and the polls go on without it.
        if let Some(found) = self.batch.get(call.process).filter(|_| *weight == Weight::Counts) {
            let (vendor, target) = (found.calls[call.call].vendor.clone(), Target::Call(*call));
            let addressed = Addressed { target, notice: notice.clone() };
            self.damaged.held.push((call.process, Held::Callback { vendor, addressed }));
        }
    }

    /// The damaged process that came with this idempotency key. The key may be what is lost, so its hash decides.
    pub(super) fn damaged_with_key(&mut self, work: &NewWork, earlier: &[Earlier]) -> Option<Damage> {
        let (key, hash) = work.idempotency.as_ref()?;
        let (ids, flow) = (&self.context.ids, &work.submission.flow);
        let is_json = |input: &String| input == work.input.json() || Input::parse(input).is_ok();
        let fits_hash = |stored: &String| stored == key || ids.idempotency_hash(flow, stored) == *hash;
        for first in earlier.iter().filter(|first| first.hash == *hash) {
            let is_loaded = self.batch.get(first.process).is_some();
            if is_loaded && !first.input.as_ref().is_some_and(is_json) {
                self.damaged.add(first.process, BAD_INPUT);
            } else if is_loaded && !first.key.as_ref().is_some_and(fits_hash) {
                self.damaged.add(first.process, "its idempotency key has changed");
            }
            if let Some(damage) = self.damaged.processes.get(&first.process) {
                return Some(damage.clone());
            }
        }
        None
    }

    /// Adds the held events that wait no longer to `events`. The completions are returned, since `events` borrows them.
    pub(super) async fn take_released(&mut self, events: &mut Events<'_, Notice>) -> sqlx::Result<Vec<Completion>> {
        let mut completions = Vec::new();
        if std::mem::take(&mut self.batch.shared.global.has_released_events) {
            for (process, event) in held::take_released(self.tx).await? {
                match event {
                    Held::Answer(completion) => completions.push(completion),
                    Held::Callback { vendor, mut addressed } => {
                        self.narrow(process, &vendor, &mut addressed.target).await?;
                        events.callbacks.push(Callback { vendor, items: vec![addressed] });
                    }
                    Held::LineUp { order_key } => drop(events.changed_keys.insert(order_key)),
                }
            }
        }
        Ok(completions)
    }

    /// Keeps a held callback from work that has got the same ref since. A vendor that can be polled is asked instead.
    async fn narrow(&mut self, process: ProcessId, vendor: &str, target: &mut Target) -> sqlx::Result<()> {
        self.load_processes([process].into()).await?;
        if let Target::Ref(vendor_ref) = target
            && self.batch.settings.vendor(vendor).poll.is_none()
            && let Some(found) = self.batch.get(process)
            && let Some(call) =
                found.calls.iter().rposition(|call| call.vendor == vendor && call.refs.contains(vendor_ref))
        {
            *target = Target::Call(CallName { process, call });
        }
        Ok(())
    }

    /// Comes after the batch's own rows are written and cached.
    pub(super) async fn write_damage(&mut self) -> sqlx::Result<()> {
        let Damaged { processes, held } = std::mem::take(&mut self.damaged);
        if processes.is_empty() {
            return Ok(());
        }
        for id in processes.keys() {
            self.cache.take(*id);
            self.cache.take_input(*id);
        }
        self.has_changes = true;
        set_aside::all(self.tx, self.batch.shared, processes.into_values().collect()).await?;
        held::save(self.tx, &held).await.map(|()| WANT_RECORD.raise())
    }
}
