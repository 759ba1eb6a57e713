//! More urgent work goes first at a vendor that flows share. Each lower urgency keeps a turn, so it never starves.
//!
//! A turn is taken only from those who have run it up. A flood of normal work gives low work its turns, and an urgent
//! process that comes now and then waits for none of them.

use std::collections::BTreeMap;

use seawall_api::Urgency;

use super::Batch;
use crate::ProcessId;
use crate::lane::Lane;
use crate::process::Rank;

/// This many more urgent submits may go ahead of work that waits, and then it is that work's turn.
pub const URGENT_PER_TURN: u32 = 9;

/// The urgencies that contend in one round of dispatch.
#[derive(Default)]
pub(super) struct Contest<'a, 'l> {
    /// The less urgent submits that could start, by vendor. Each list is taken from its end.
    waiting: BTreeMap<(&'a str, Urgency), Vec<(ProcessId, &'l Lane)>>,
    /// By vendor, the urgency that has left room unused. The next round loads the work behind it, whose room that is.
    reserved: BTreeMap<&'a str, Urgency>,
}

impl Contest<'_, '_> {
    fn less_urgent(&self, vendor: &str, than: Urgency) -> Vec<Urgency> {
        let waiting = self.waiting.iter().filter(|((to, _), submits)| *to == vendor && !submits.is_empty());
        waiting.map(|((_, urgency), _)| *urgency).filter(|urgency| *urgency > than).collect()
    }
}

impl<'a> Batch<'a> {
    /// None if no work has been passed over, or could be now. `candidates` are in the order in which they would start.
    pub(super) fn contest<'l>(&self, candidates: &[(Urgency, Rank, &'l Lane)]) -> Option<Contest<'a, 'l>> {
        let (mut contest, (most_urgent, ..)) = (Contest::default(), candidates.first()?);
        for (urgency, rank, lane) in candidates.iter().rev().take_while(|(urgency, ..)| urgency > most_urgent) {
            if let Some(vendor) = self.submits_to(lane) {
                contest.waiting.entry((vendor, *urgency)).or_default().push((rank.process, lane));
            }
        }
        let is_any_owed = self.shared.vendors.values().any(|vendor| !vendor.passed_over.is_empty());
        (is_any_owed || !contest.waiting.is_empty()).then_some(contest)
    }

    /// Lets less urgent work go first if it is that work's turn.
    pub(super) fn start_in_turn(&mut self, id: ProcessId, lane: &Lane, contest: &mut Contest<'a, '_>) {
        let Some(vendor) = self.submits_to(lane) else { return self.start(id, lane) };
        let own = lane.urgency(self.settings);
        if contest.reserved.get(vendor).is_some_and(|urgency| *urgency < own) {
            return;
        }
        for urgency in contest.less_urgent(vendor, own) {
            // A late timer can take a process out of its lane as it is about to start. That does not use up the turn.
            while self.times_passed_over(vendor, urgency, own) >= URGENT_PER_TURN
                && let Some((id, lane)) = contest.waiting.get_mut(&(vendor, urgency)).and_then(Vec::pop)
            {
                self.start_and_count(id, lane, contest);
            }
        }
        self.start_and_count(id, lane, contest);
    }

    /// By work that is at least as urgent as `by`.
    fn times_passed_over(&self, vendor: &str, urgency: Urgency, by: Urgency) -> u32 {
        let counts = self.shared.vendor(vendor).passed_over.get(&urgency);
        counts.map_or(0, |counts| counts.range(..=by).map(|(_, count)| count).sum())
    }

    fn start_and_count(&mut self, id: ProcessId, lane: &Lane, contest: &mut Contest<'a, '_>) {
        let (vendor, room) = (self.submits_to(lane), self.room(lane));
        let (own, sent) = (lane.urgency(self.settings), self.effects.sends.len());
        self.start(id, lane);
        let Some(vendor) = vendor.filter(|_| room > 0) else { return };
        // Work can end as it is about to start, and a request for a token takes none of the rate.
        if self.room(lane) >= room {
            contest.reserved.entry(vendor).and_modify(|urgency| *urgency = own.min(*urgency)).or_insert(own);
        }
        if self.effects.sends.len() == sent {
            return;
        }
        let passed_over = &mut self.shared.vendor_mut(vendor).passed_over;
        passed_over.remove(&own);
        for urgency in contest.less_urgent(vendor, own) {
            *passed_over.entry(urgency).or_default().entry(own).or_default() += 1;
        }
    }
}
