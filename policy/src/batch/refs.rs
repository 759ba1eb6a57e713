//! Which calls a callback is about, when it names only the vendor's ref.
//!
//! A vendor may give one ref to several calls, and a callback may beat the reply that gives it. So a callback goes
//! to the open calls that have its ref, and is also kept while a reply may yet give that ref to another. A callback
//! that came before a call's submit left is never about that call. For a reused ref, one that came later may still
//! be about the earlier use, so a vendor that can be polled is asked instead of believed.

use std::collections::BTreeMap;

use seawall_api::Outcome;

use super::Batch;
use super::events::Early;
use crate::answer::Answer;
use crate::call::{Call, CallName};
use crate::process::Process;
use crate::{Ms, ProcessId};

/// A reply comes within the vendor's timeout, and this allows for its wait to be recorded.
const REPLY_MARGIN: Ms = 60_000;

pub(super) struct ByRef<'a> {
    pub vendor: &'a str,
    pub vendor_ref: &'a str,
    pub came_at: Ms,
    /// The one call for which it can be believed, where its only proof is that call's token.
    pub proven_for: Option<CallName>,
}

impl<'a> ByRef<'a> {
    pub fn of<N>(Early { vendor, vendor_ref, at, .. }: &'a Early<N>, proven_for: Option<CallName>) -> Self {
        Self { vendor, vendor_ref, came_at: *at, proven_for }
    }
}

/// Whether a callback is believed, or only makes Seawall ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Counts,
    PromptsPoll,
}

impl Weight {
    pub(super) fn apply(self, answer: Answer) -> Answer {
        match self {
            Self::Counts => answer,
            Self::PromptsPoll => {
                Answer { asks_for_poll: true, inconclusive: true, body: answer.body, ..Answer::new(Outcome::Pending) }
            }
        }
    }
}

/// How long a callback is kept for a reply that may give its ref.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keep {
    No,
    /// Some call has its ref already.
    Until(Ms),
    /// No call has, so it is kept for as long as any callback is.
    Unmatched,
}

pub(super) struct Match {
    pub calls: Vec<(CallName, Weight)>,
    pub keep: Keep,
    /// An open call has its ref, so it has very likely arrived.
    pub is_awaited: bool,
}

/// The loaded calls by vendor and ref, oldest first.
#[derive(Default)]
pub(super) struct Holders(BTreeMap<(String, String), Vec<CallName>>);

impl Holders {
    fn of(&self, callback: &ByRef) -> &[CallName] {
        self.0.get(&(callback.vendor.to_owned(), callback.vendor_ref.to_owned())).map_or(&[], Vec::as_slice)
    }
}

impl Batch<'_> {
    /// The processes that have the refs in question must be loaded.
    pub(super) fn holders(&self) -> Holders {
        let mut holders = Holders::default();
        for process in self.processes.values().map(|loaded| &loaded.process) {
            for (index, call) in process.calls.iter().enumerate() {
                for vendor_ref in &call.refs {
                    holders
                        .0
                        .entry((call.vendor.clone(), vendor_ref.clone()))
                        .or_default()
                        .push(CallName { process: process.id, call: index });
                }
            }
        }
        holders
    }

    /// For a callback that has just come. With no open call to take it, it is late news of the newest.
    pub(super) fn match_callback(&self, holders: &Holders, callback: &ByRef) -> Match {
        let all = holders.of(callback);
        let mut calls: Vec<CallName> = all.iter().copied().filter(|call| self.awaits_news(*call)).collect();
        if calls.is_empty() {
            calls.extend(all.last());
        }
        self.weigh_all(all, calls, callback)
    }

    /// For a callback that was kept, once this batch has learned its ref.
    pub(super) fn match_kept_callback(&self, holders: &Holders, callback: &ByRef) -> Match {
        let all = holders.of(callback);
        // A callback that the submit's own batch took in has the same time as the submit, and came before it.
        let came_after = |sent_at: Ms| callback.came_at > sent_at || (callback.came_at == sent_at && all.len() == 1);
        let calls = (self.effects.refs.iter())
            .filter(|learned| learned.vendor == callback.vendor && learned.vendor_ref == callback.vendor_ref)
            .map(|learned| learned.call)
            .filter(|name| {
                self.call(*name).is_some_and(|(process, call)| {
                    !process.is_only_prepared(name.call) && came_after(call.sent_at.unwrap_or(call.first_sent_at))
                })
            });
        self.weigh_all(all, calls.collect(), callback)
    }

    /// None where the callback can be neither believed nor checked.
    pub(super) fn weigh(&self, index: CallName, proven_for: Option<CallName>, is_ref_reused: bool) -> Option<Weight> {
        let (_, call) = self.call(index)?;
        let can_be_polled = call.can_be_polled(self.settings.vendor(&call.vendor));
        match proven_for {
            Some(proven) if proven != index => can_be_polled.then_some(Weight::PromptsPoll),
            None if is_ref_reused && can_be_polled => Some(Weight::PromptsPoll),
            Some(_) | None => Some(Weight::Counts),
        }
    }

    /// The vendor, ref and process of each use that no callback can need again. The two newest finished uses of a
    /// ref are not among them: one takes late news, and the other shows that the ref is reused.
    pub(super) fn spent_refs(&self, holders: &Holders) -> Vec<(String, String, ProcessId)> {
        let mut spent = Vec::new();
        for ((vendor, vendor_ref), calls) in holders.0.iter().filter(|(_, calls)| calls.len() > 1) {
            let mut finished: Vec<ProcessId> = calls.iter().map(|call| call.process).collect();
            finished.retain(|id| self.get(*id).is_some_and(|process| !process.is_open()));
            finished.dedup();
            finished.truncate(finished.len().saturating_sub(2));
            spent.extend(finished.into_iter().map(|id| (vendor.clone(), vendor_ref.clone(), id)));
        }
        spent
    }

    fn weigh_all(&self, all: &[CallName], calls: Vec<CallName>, callback: &ByRef) -> Match {
        let weighed = |call| Some((call, self.weigh(call, callback.proven_for, all.len() > 1)?));
        let is_awaited = all.iter().any(|call| self.awaits_news(*call));
        let settings = self.settings.vendor(callback.vendor);
        let replied_by = callback.came_at + settings.gate.timeout + REPLY_MARGIN;
        let is_erased = |call: &CallName| self.get(call.process).is_some_and(|process| process.erased.is_some());
        let keep = match settings.resend_within {
            _ if all.is_empty() => Keep::Unmatched,
            _ if !is_awaited && all.last().is_some_and(is_erased) => Keep::No,
            // A call whose reply was lost learns its ref from a resend.
            Some(within) if !is_awaited => Keep::Until(replied_by + within),
            _ if self.shared.vendor(callback.vendor).gate.in_flight > 0 => Keep::Until(replied_by),
            Some(_) | None => Keep::No,
        };
        Match { calls: calls.into_iter().filter_map(weighed).collect(), keep, is_awaited }
    }

    fn awaits_news(&self, index: CallName) -> bool {
        self.call(index).is_some_and(|(process, call)| process.is_open() && call.verdict.is_none())
    }

    pub fn call(&self, name: CallName) -> Option<(&Process, &Call)> {
        let process = self.get(name.process)?;
        Some((process, process.calls.get(name.call)?))
    }

    /// Finished work at a vendor that takes no callbacks is spared a row, since nothing will look for it.
    pub(super) fn refs_to_index(&self) -> Vec<(String, String, ProcessId)> {
        let wanted = self.effects.refs.iter().filter(|learned| {
            self.settings.vendor(&learned.vendor).callback.is_some()
                || self.get(learned.call.process).is_some_and(Process::is_open)
        });
        wanted.map(|learned| (learned.vendor.clone(), learned.vendor_ref.clone(), learned.call.process)).collect()
    }
}
