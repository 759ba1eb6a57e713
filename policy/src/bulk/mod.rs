//! One action on many processes. A preview freezes the set and counts what would happen. Once a person confirms it, the
//! job goes through its items a step at a time, and judges each again when its turn comes.
//!
//! A decision made with the one process in view outranks one made about thousands, and so does a colleague's review of
//! it. Republishing, sending again and erasing decide nothing, and give way to neither.

mod job;

pub use job::{Confirmation, Item, Job, JobId, KEEP_FINISHED, KEEP_PREVIEW, Skip, SkipCounts};
use seawall_api::desk::{BulkAction, BulkState, Claim};
use seawall_api::{Action, Breaker, State};

use crate::lane::Lane;
use crate::lifecycle::{ActionRequest, Refusal, needs_force, permits};
use crate::process::{Acted, Process};
use crate::settings::Settings;
use crate::shared::Shared;
use crate::{Ms, ProcessId, erasure, send_again};

/// A reason may name a person, a vendor or a damaged process, so there is no end of them.
const MAX_SKIP_REASONS: usize = 50;

/// None for an action that is no intervention in a process's life.
pub fn request(action: BulkAction) -> Option<ActionRequest> {
    match action {
        BulkAction::Cancel => Some(ActionRequest::Cancel),
        BulkAction::Republish => Some(ActionRequest::Republish),
        BulkAction::Retry => Some(ActionRequest::Retry { vendor: None }),
        BulkAction::SendAgain | BulkAction::Erase => None,
    }
}

/// What a job goes by, for one process.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub process: &'a Process,
    pub claim: Option<&'a Claim>,
    /// The steps of its case and of its copies. Only a job that erases needs them.
    pub relatives: &'a [&'a Process],
    /// Only a job that sends again needs to know.
    pub has_copy: bool,
    pub now: Ms,
}

impl Job {
    /// Counts one process into a preview.
    pub fn add(&mut self, id: ProcessId, found: Option<Candidate>, settings: &Settings) -> Item {
        let version = found.map(|found| found.process.version);
        let mut item = Item { place: self.place_of(id), version, ..Item::default() };
        let outcome = found.ok_or(Skip::Gone).and_then(|found| {
            self.applies_to(found, settings)?;
            item.claimed_by = self.gives_way_to(found, &self.author);
            item.needs_force = item.claimed_by.is_none() && self.needs_force_for(found.process, settings);
            item.claimed_by.clone().map_or(Ok(()), |by| Err(Skip::UnderReview { by }))
        });
        self.count += 1;
        self.needs_force += u64::from(item.needs_force);
        self.claimed += u64::from(item.claimed_by.is_some());
        if let Err(skip) = outcome {
            self.would_skip += 1;
            count(&mut self.would_skip_reasons, &skip);
        }
        item
    }

    /// Whether a running job acts on an item, now that its turn has come, and on whose word.
    pub fn decide(&self, item: &Item, found: Candidate, settings: &Settings) -> Result<&Confirmation, Skip> {
        let confirmation = self.confirmed.as_ref().expect("a running job is confirmed");
        let process = found.process;
        self.applies_to(found, settings)?;
        // The time covers a decision made while the set was being stored, and the version a clock that was put back.
        let is_newer =
            |acted: &&Acted| acted.at > self.created_at || item.version.is_some_and(|seen| acted.version > seen);
        if let Some(acted) = process.last_decision().filter(is_newer).filter(|_| self.decides()) {
            return Err(Skip::DecidedSince { by: acted.actor.clone() });
        }
        if let Some(by) = self.gives_way_to(found, &confirmation.actor).or(item.claimed_by.clone()) {
            return Err(Skip::UnderReview { by });
        }
        if self.needs_force_for(process, settings) && !(confirmation.force && item.needs_force) {
            let vendor = process.vendor().map(str::to_owned);
            return Err(Skip::NeedsForce { vendor, since_preview: !item.needs_force });
        }
        Ok(confirmation)
    }

    /// Counts a step over `items`, of which `skips` were passed over.
    pub fn advance(&mut self, items: &[Item], skips: &[(i64, Skip)]) {
        skips.iter().for_each(|(_, skip)| count(&mut self.skip_reasons, skip));
        self.skipped += skips.len() as u64;
        self.done += (items.len() - skips.len()) as u64;
        self.reached = items.last().map(|item| item.place).or(self.reached);
        if items.is_empty() || self.done + self.skipped == self.count {
            self.state = BulkState::Completed;
        }
    }

    /// Older processes are published first, so a republish that outran its receiver would hold up every live outcome.
    /// A receiver that is down takes nothing either way. Copies leave the last tenth of a queue to live work.
    pub fn must_wait(&self, Process { flow, .. }: &Process, shared: &Shared, settings: &Settings) -> bool {
        match self.action {
            BulkAction::Republish => {
                settings.flow(flow).receiver.is_some()
                    && shared.flow(flow).receiver.breaker.status() == Breaker::Closed
                    && shared.global.lanes.contains_key(&Lane::Publish { flow: flow.clone() })
            }
            BulkAction::SendAgain => shared.queue_room(settings, flow) <= settings.flow(flow).queue / 10,
            BulkAction::Retry | BulkAction::Cancel | BulkAction::Erase => false,
        }
    }

    /// What waits for somebody to look at it is not retried in bulk: a flagged result would only be paid for twice, and
    /// a step whose `when` could not be judged may not be wanted at all.
    fn applies_to(&self, found: Candidate, settings: &Settings) -> Result<(), Skip> {
        let Candidate { process, relatives, has_copy, now, .. } = found;
        let action = match request(self.action) {
            Some(request) => request.action(),
            None if self.action == BulkAction::Erase => {
                return erasure::permits(process, relatives.iter().copied()).map_err(Skip::Unfinished);
            }
            None if has_copy => return Err(Skip::SentAgainAlready),
            None if !settings.flows.contains_key(&process.flow) => return Err(Skip::DoesNotFit),
            None => return send_again::permits(process, settings, now).map_err(Skip::Barred),
        };
        // The timer that notes an expiry may lag.
        if action == Action::Retry && process.is_open() && process.is_expired_at(settings.flow(&process.flow), now) {
            return Err(Skip::Refused(Refusal::Expired));
        }
        permits(process, settings.flow(&process.flow), action).map_err(Skip::Refused)?;
        match action {
            Action::Retry if process.flagged().is_some() => Err(Skip::Flagged),
            Action::Retry if process.hindrance().is_some_and(|why| why.unjudged.is_some()) => Err(Skip::Unjudged),
            _ => Ok(()),
        }
    }

    fn needs_force_for(&self, process: &Process, settings: &Settings) -> bool {
        match request(self.action) {
            Some(request) => needs_force(process, settings.flow(&process.flow), request.action(), false),
            None => self.action == BulkAction::SendAgain && send_again::needs_force(process, settings),
        }
    }

    fn decides(&self) -> bool {
        matches!(self.action, BulkAction::Cancel | BulkAction::Retry)
    }

    /// The colleague of `actor` who is reviewing the process, if the job would take the decision from them.
    fn gives_way_to(&self, Candidate { process, claim, .. }: Candidate, actor: &str) -> Option<String> {
        let decides = self.decides() && process.state == State::Review;
        claim.map(|claim| claim.by.clone()).filter(|by| decides && by != actor)
    }
}

fn count(counts: &mut SkipCounts, skip: &Skip) {
    match counts.iter().position(|(counted, _)| counted == skip) {
        Some(place) => counts[place].1 += 1,
        None => counts.extend((counts.len() < MAX_SKIP_REASONS).then(|| (skip.clone(), 1))),
    }
}
