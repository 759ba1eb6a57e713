//! Takes each callback to the calls that `refs` says it is about. Matching happens inside the batch, so a callback and
//! the reply that gives its ref cannot miss each other.

use std::collections::BTreeSet;

use super::Batch;
use super::events::{Addressed, Callback, Early, Target};
use super::host::{HasBatch, Matched, Query, load};
use super::refs::{ByRef, Holders, Keep, Match};
use crate::ProcessId;

/// For each vendor. Past this the vendor is asked to send its callback again later.
const MAX_EARLY_CALLBACKS: u64 = 1_000_000;

pub(super) struct Callbacks<N> {
    /// Those that this batch keeps.
    pub early: Vec<Early<N>>,
    pub spent_refs: Vec<(String, String, ProcessId)>,
    matched: Vec<Matched<N>>,
}

impl<N: Clone> Callbacks<N> {
    pub fn new() -> Self {
        Self { early: Vec::new(), spent_refs: Vec::new(), matched: Vec::new() }
    }

    /// The processes that they name must be loaded. Returns the places of those for which there was no room.
    pub async fn take<'a, H: HasBatch<'a, Notice = N>>(
        &mut self,
        host: &mut H,
        callbacks: Vec<Callback<N>>,
    ) -> Result<BTreeSet<usize>, H::Error> {
        let has_refs = callbacks.iter().flat_map(|each| &each.items).any(|item| matches!(item.target, Target::Ref(_)));
        let holders = if has_refs { self.holders(host.batch()) } else { Holders::default() };
        let mut overflowed = BTreeSet::new();
        for (place, Callback { vendor, items }) in callbacks.into_iter().enumerate() {
            for Addressed { target, notice } in items {
                let (proven_for, batch) = (host.proven_call(&notice), host.batch());
                match target {
                    Target::Call(call) => {
                        let is_vendors = batch.call(call).is_some_and(|(_, call)| call.vendor == vendor);
                        let weight = batch.weigh(call, proven_for, false).filter(|_| is_vendors);
                        self.matched.extend(weight.map(|weight| Matched { call, weight, notice }));
                    }
                    Target::Ref(vendor_ref) => {
                        let early =
                            Early { vendor: vendor.clone(), vendor_ref, at: batch.now, expires_at: None, notice };
                        let found = batch.match_callback(&holders, &ByRef::of(&early, proven_for));
                        overflowed.extend((!self.sort(batch, early, found)).then_some(place));
                    }
                }
            }
        }
        self.deliver(host).await.map(|()| overflowed)
    }

    /// Matches the kept callbacks whose refs this batch has learned.
    pub async fn take_early<'a, H: HasBatch<'a, Notice = N>>(&mut self, host: &mut H) -> Result<(), H::Error> {
        let batch = host.batch();
        let learned = batch.effects.refs.iter().filter(|each| batch.shared.vendor(&each.vendor).early_callbacks > 0);
        let early = BTreeSet::from_iter(learned.map(|each| (each.vendor.clone(), each.vendor_ref.clone())));
        let name = |each: &Early<N>| (each.vendor.clone(), each.vendor_ref.clone());
        let of_this_batch = Vec::from_iter(self.early.extract_if(.., |each| early.contains(&name(each))));
        let mut taken = host.read(Query { early, ..Query::default() }).await?.early;
        taken.extend(of_this_batch);
        if taken.is_empty() {
            return Ok(());
        }
        let refs = taken.iter().map(name).collect();
        load(host, Query { refs, ..Query::default() }).await?;
        let holders = self.holders(host.batch());
        for early in taken {
            let (proven_for, batch) = (host.proven_call(&early.notice), host.batch());
            batch.shared.vendor_mut(&early.vendor).forget_early_callback();
            let found = batch.match_kept_callback(&holders, &ByRef::of(&early, proven_for));
            self.sort(batch, early, found);
        }
        self.deliver(host).await
    }

    fn holders(&mut self, batch: &Batch) -> Holders {
        let holders = batch.holders();
        self.spent_refs.extend(batch.spent_refs(&holders));
        holders
    }

    /// False if the callback may be lost for want of room.
    fn sort(&mut self, batch: &mut Batch, callback: Early<N>, found: Match) -> bool {
        let matched = |(call, weight)| Matched { call, weight, notice: callback.notice.clone() };
        self.matched.extend(found.calls.into_iter().map(matched));
        let expires_at = match found.keep {
            Keep::No => return true,
            Keep::Until(at) => Some(at),
            Keep::Unmatched => None,
        };
        let count = &mut batch.shared.vendor_mut(&callback.vendor).early_callbacks;
        if *count >= MAX_EARLY_CALLBACKS {
            return found.is_awaited;
        }
        *count += 1;
        self.early.push(Early { expires_at, ..callback });
        true
    }

    async fn deliver<'a, H: HasBatch<'a, Notice = N>>(&mut self, host: &mut H) -> Result<(), H::Error> {
        let answers = host.judge(&self.matched).await?;
        for (Matched { call: name, weight, .. }, answer) in self.matched.drain(..).zip(answers) {
            let Some(answer) = answer else { continue };
            host.batch().step(name.process, |step| step.callback(name.call, &weight.apply(answer)));
        }
        Ok(())
    }
}
