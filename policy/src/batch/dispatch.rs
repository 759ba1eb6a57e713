//! Starts the work of each lane that has somewhere to go. No kind of work can keep another from its turn:
//!
//! - Submits go by urgency, and then by when they began. A mass of them that is past its deadline or expiry is stepped over,
//!   and left to its timers.
//! - Polls that come round again are served in a circle, so that the oldest processes do not take every turn.
//! - Other polls, and publications, are served from both ends, so that live work does not wait for a backlog.
//! - Where polls and submits both wait for one `rate`, every fifth request is a poll.

use std::collections::BTreeMap;

use super::Batch;
use crate::call::PollKind;
use crate::lane::Lane;
use crate::process::{Rank, first_id_at};
use crate::routing::{self, Route};
use crate::{ProcessId, shortage};

/// The most that one lane starts in a batch, so that a large pool does not make a long transaction.
const MAX_STARTS_PER_LANE: u64 = 1024;
const SUBMITS_PER_POLL: u32 = 4;

/// A stretch of a lane that can move.
#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    pub lane: Lane,
    pub from: End,
    pub starts: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// From the front, among those behind this rank.
    After(Rank),
    Newest,
}

impl Opening {
    fn covers(&self, rank: Rank) -> bool {
        !matches!(self.from, End::After(after) if rank <= after)
    }
}

/// A poll that could start, with its place among those of its vendor.
type Candidate<'l> = (f64, ProcessId, &'l Lane);

impl<'a> Batch<'a> {
    pub(super) fn openings(&self) -> Vec<Opening> {
        let mut openings = Vec::new();
        for (lane, length) in &self.shared.global.lanes {
            let starts = u64::from(self.room(lane)).min(*length).min(MAX_STARTS_PER_LANE);
            let (after, newest) = match lane {
                Lane::Submit(_) => (self.live_after.get(lane).copied(), 0),
                _ if is_circular(lane) => (self.shared.global.cursors.get(lane).copied().map(Rank::by_id), 0),
                _ if starts == *length => (None, 0),
                // The ends take turns at the odd place.
                _ => (None, (starts + self.random.clone().u64(..2)) / 2),
            };
            let ends = [(End::After(after.unwrap_or_default()), starts - newest), (End::Newest, newest)];
            let ends = ends.into_iter().filter(|(_, starts)| *starts > 0);
            openings.extend(ends.map(|(from, starts)| Opening { lane: lane.clone(), from, starts }));
        }
        openings
    }

    /// How many of the lane's stored rows to load, from the opening's end, before dispatching it.
    pub(super) fn rows_needed(&self, opening: &Opening) -> u64 {
        let (mut members, mut gone) = (0, 0);
        for loaded in self.processes.values() {
            let is_member = loaded.index_entry.lanes.contains(&opening.lane);
            let has_left = || !is_member && loaded.stored.as_ref().is_some_and(|was| was.lanes.contains(&opening.lane));
            members += u64::from(is_member);
            gone += u64::from(has_left() && opening.covers(opening.lane.rank_of(&loaded.process)));
        }
        let has_unloaded = self.shared.global.lanes.get(&opening.lane).is_some_and(|length| *length > members);
        if has_unloaded { opening.starts + gone } else { 0 }
    }

    /// Starts what fits. Probes can use up a half-open breaker midway, so there may be new openings afterwards.
    pub(super) fn dispatch(&mut self, openings: &[Opening]) {
        let (mut others, mut polls) = (Vec::new(), BTreeMap::<&str, Vec<Candidate>>::new());
        for opening @ Opening { lane, .. } in openings {
            let front = self.front(opening);
            let Lane::Poll { vendor, kind } = lane else {
                let urgency = lane.urgency(self.settings);
                others.extend(front.into_iter().map(|rank| (urgency, rank, lane)));
                continue;
            };
            if front.is_empty() {
                self.shared.global.cursors.remove(lane);
            }
            let places = (0..).map(|place| (f64::from(place) + self.random.f64()) / weight(*kind));
            polls.entry(vendor).or_default().extend(places.zip(front).map(|(place, at)| (place, at.process, lane)));
        }
        // Each list is taken from its end.
        polls.values_mut().for_each(|candidates| candidates.sort_by(|a, b| b.0.total_cmp(&a.0)));
        others.sort_unstable();
        let mut contest = self.contest(&others);
        for (_, Rank { process: id, .. }, lane) in others {
            // It has had a turn ahead of more urgent work.
            if contest.is_some() && !self.processes[&id].index_entry.lanes.contains(lane) {
                continue;
            }
            if !polls.is_empty() {
                self.share_rate(lane, &mut polls);
            }
            match &mut contest {
                Some(contest) => self.start_in_turn(id, lane, contest),
                None => self.start(id, lane),
            }
        }
        for (_, id, lane) in polls.into_values().flat_map(|candidates| candidates.into_iter().rev()) {
            self.start(id, lane);
        }
    }

    fn front(&self, opening @ Opening { lane, from, starts }: &Opening) -> Vec<Rank> {
        let members = self.processes.values().filter(|loaded| loaded.index_entry.lanes.contains(lane));
        let ranks = members.map(|loaded| lane.rank_of(&loaded.process));
        let mut front = Vec::from_iter(ranks.filter(|rank| opening.covers(*rank)));
        front.sort_unstable();
        if *from == End::Newest {
            front.reverse();
        }
        front.truncate(*starts as usize);
        front
    }

    /// Comes before a submit from `lane`, and lets a poll go first if it is a poll's turn.
    fn share_rate(&mut self, lane: &Lane, polls: &mut BTreeMap<&str, Vec<Candidate>>) {
        let Some(vendor) = self.submits_to(lane).filter(|vendor| self.settings.vendor(vendor).gate.rate.is_some())
        else {
            return;
        };
        let Some(candidates) = polls.get_mut(vendor).filter(|_| self.room(lane) > 0) else { return };
        let submits = &mut self.shared.vendor_mut(vendor).submits_since_poll;
        if *submits < SUBMITS_PER_POLL {
            *submits += 1;
            return;
        }
        // A late timer can take a process out of its lane as it is about to start. That must not use up the turn.
        let sent = self.effects.sends.len();
        while let Some((_, id, poll_lane)) = candidates.pop() {
            self.start(id, poll_lane);
            if self.effects.sends.len() > sent {
                self.shared.vendor_mut(vendor).submits_since_poll = u32::from(self.room(lane) > 0);
                break;
            }
        }
    }

    pub(super) fn start(&mut self, id: ProcessId, lane: &Lane) {
        if self.room(lane) == 0 {
            return;
        }
        if let Lane::Submit(_) = lane
            && let Some(last) = self.last_as_stale_as(id)
        {
            self.live_after.insert(lane.clone(), last);
        } else if is_circular(lane) {
            self.shared.global.cursors.insert(lane.clone(), id);
        }
        let sent = self.effects.sends.len();
        self.step(id, |step| step.start(lane));
        self.count_bytes_from(sent);
    }

    /// If it is too late to send the process: the rank up to which the same is likely to hold for its flow's other work.
    fn last_as_stale_as(&self, id: ProcessId) -> Option<Rank> {
        let process = self.get(id)?;
        let overdue = self.now - process.send_by(self.settings.flow(&process.flow));
        // Work that began less than that much later is overdue too, and work with the same `expires_at` came before it.
        let by_age = process.rank().place + first_id_at(overdue);
        let by_expiry = process.expires_at.filter(|at| *at <= self.now).map_or(0, |at| first_id_at(at) - 1);
        (overdue >= 0).then_some(Rank { place: by_age.max(by_expiry), process: ProcessId::MAX })
    }

    pub(super) fn submits_to(&self, lane: &Lane) -> Option<&'a str> {
        let Lane::Submit(lane) = lane else { return None };
        routing::route(self.shared, self.settings, lane).vendor()
    }

    pub(super) fn room(&self, lane: &Lane) -> u32 {
        let (at_gate, on_node) = self.rooms(lane);
        at_gate.min(on_node)
    }

    /// How many requests the lane's vendor or receiver would take, and how many this node has connections for.
    pub(super) fn rooms(&self, lane: &Lane) -> (u32, u32) {
        let (at_gate, held) = match lane {
            Lane::Submit(lane) => match routing::route(self.shared, self.settings, lane) {
                Route::To { vendor, .. } if !self.can_load_for(vendor) => (0, 0),
                Route::To { vendor, .. } => {
                    let gate = &self.shared.vendor(vendor).gate;
                    (gate.room(&self.shared.limits(self.settings, vendor), self.now), gate.in_flight)
                }
                Route::Wait => (0, 0),
                Route::NoVendorLeft => (u32::MAX, 0),
            },
            Lane::Poll { vendor, .. } => {
                let (state, limits) = (self.shared.vendor(vendor), self.shared.limits(self.settings, vendor));
                let is_held = state.polls_held_until.is_some_and(|until| until > self.now) || !self.can_ask(vendor);
                let room = limits.pool.max.saturating_sub(state.polls_out).min(state.gate.rate_room(&limits, self.now));
                (if is_held { 0 } else { room }, state.polls_out)
            }
            Lane::Publish { flow } if !self.can_publish(flow) => (0, 0),
            Lane::Publish { flow } => {
                let gate = &self.shared.flow(flow).receiver;
                let limits = self.settings.flow(flow).receiver;
                (limits.map_or(u32::MAX, |limits| gate.room(&limits, self.now)), gate.in_flight)
            }
        };
        (at_gate, shortage::share(self.connections.saturating_sub(self.effects.sends.len() as u32), held))
    }
}

fn is_circular(lane: &Lane) -> bool {
    matches!(lane, Lane::Poll { kind: PollKind::Routine | PollKind::Review, .. })
}

/// Its share of a vendor's polls, where not all of them fit.
fn weight(kind: PollKind) -> f64 {
    match kind {
        PollKind::Last | PollKind::Prompted => 4.0,
        PollKind::Routine => 2.0,
        PollKind::Review => 1.0,
    }
}
