//! More urgent work goes first at a vendor that flows share. Each lower urgency keeps a turn, so it never starves.

use std::collections::BTreeMap;

use seawall_api::Urgency;

use super::Batch;
use crate::ProcessId;
use crate::lane::Lane;

/// This many more urgent submits may go ahead of work that waits, and then it is that work's turn.
pub const URGENT_PER_TURN: u32 = 9;

/// The submits that could start, by vendor and urgency. Each list is taken from its end.
pub(super) type Contenders<'a, 'l> = BTreeMap<&'a str, BTreeMap<Urgency, Vec<(ProcessId, &'l Lane)>>>;

impl<'a> Batch<'a> {
    /// `candidates` are in the order in which they would start.
    pub(super) fn contenders<'l>(&self, candidates: &[(Urgency, ProcessId, &'l Lane)]) -> Contenders<'a, 'l> {
        let mut contenders = Contenders::new();
        let Some((most_urgent, ..)) = candidates.first() else { return contenders };
        for (urgency, id, lane) in candidates.iter().rev().take_while(|(urgency, ..)| urgency > most_urgent) {
            if let Some(vendor) = self.submits_to(lane) {
                contenders.entry(vendor).or_default().entry(*urgency).or_default().push((*id, lane));
            }
        }
        contenders
    }

    /// Whether any work has been passed over, or could be now.
    pub(super) fn has_turns_to_keep(&self, contenders: &Contenders) -> bool {
        !contenders.is_empty() || self.shared.vendors.values().any(|vendor| !vendor.passed_over.is_empty())
    }

    /// Comes before a submit from `lane`, and lets less urgent work go first if it is that work's turn.
    pub(super) fn share_with_less_urgent(&mut self, lane: &Lane, contenders: &mut Contenders) {
        let Some(vendor) = self.submits_to(lane) else { return };
        let own = lane.urgency(self.settings);
        for (urgency, waiting) in contenders.get_mut(vendor).into_iter().flatten().filter(|(other, _)| **other > own) {
            if self.shared.vendor(vendor).passed_over.get(urgency).is_some_and(|count| *count >= URGENT_PER_TURN)
                && self.room(lane) > 0
            {
                self.start_one_of(waiting);
                self.shared.vendor_mut(vendor).passed_over.remove(urgency);
            }
        }
        if self.room(lane) > 0 {
            let waiting = contenders.get(vendor).into_iter().flatten().filter(|(_, waiting)| !waiting.is_empty());
            let passed_over = &mut self.shared.vendor_mut(vendor).passed_over;
            passed_over.remove(&own);
            for (urgency, _) in waiting.filter(|(other, _)| **other > own) {
                *passed_over.entry(*urgency).or_default() += 1;
            }
        }
    }

    /// A late timer can take a process out of its lane as it is about to start. That must not use up the turn.
    fn start_one_of(&mut self, waiting: &mut Vec<(ProcessId, &Lane)>) {
        let sent = self.effects.sends.len();
        while let Some((id, lane)) = waiting.pop_if(|_| self.effects.sends.len() == sent) {
            self.start(id, lane);
        }
    }
}
