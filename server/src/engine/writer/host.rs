//! The rows that `policy`'s batch asks for, and the rows that it changes.

use std::collections::{BTreeMap, BTreeSet};

use seawall_policy::answer::Answer;
use seawall_policy::batch::{
    Batch, Callback, Completion, Found, HasBatch, Host, IndexChanges, Loaded, Matched, Query, Timers, WallTimers,
};
use seawall_policy::call::CallName;
use seawall_policy::process::{Process, Rank};
use seawall_policy::{Ms, ProcessId};

use super::{Declined, Writer};
use crate::store::audit::{self, Audited};
use crate::store::damage::examine;
use crate::store::lines::Fronts;
use crate::store::payloads::Earlier;
use crate::store::reports::outages;
use crate::store::{arrivals, call_bodies, early, lines, list, marks, payloads, processes, refs, terms, waiting};
use crate::vendor::review::ReviewRule;
use crate::vendor::{Input, Notice};

impl<'a> HasBatch<'a> for Writer<'a> {
    fn batch(&mut self) -> &mut Batch<'a> {
        &mut self.batch
    }
}

impl Host for Writer<'_> {
    type Error = sqlx::Error;
    type Notice = Notice;

    /// Each index gives ids, and all of those are then read together. A part that is empty costs no statement.
    async fn read(&mut self, query: Query) -> sqlx::Result<Found<Notice>> {
        let (mut ids, mut due) = (query.processes, Vec::new());
        match query.timers {
            Some(Timers::Oldest { until, limit }) => due = processes::due(self.tx, until, limit).await?,
            Some(Timers::Live { until, limit }) => {
                ids.extend(processes::due_in_live_work(self.tx, until, limit).await?)
            }
            None => {}
        }
        ids.extend(refs::processes(self.tx, query.refs.iter().collect()).await?);
        let (earlier, lines) = self.look_up_arrivals(query.idempotency_hashes, query.lines).await?;
        ids.extend(earlier.iter().map(|earlier| earlier.process));
        self.earlier.extend(earlier);
        for (opening, rows) in &query.lanes {
            ids.extend(match self.cache.front_of_lane(opening, *rows as usize) {
                Some(front) => front,
                None => lines::front_of_lane(self.tx, opening, *rows).await?,
            });
        }
        let timers = due.len();
        match query.wall_timers {
            Some(WallTimers::Oldest { until, limit }) => {
                due.extend(processes::due_by_wall_clock(self.tx, until, limit).await?)
            }
            Some(WallTimers::Scheduled { flows, until, limit }) => {
                ids.extend(waiting::scheduled(self.tx, &flows, until, limit).await?)
            }
            None => {}
        }
        let wall_timers = due.len() - timers;
        let outdated = match &query.outdated {
            Some((flow, outdated, limit)) => list::outdated(self.tx, self.batch.shared, flow, outdated, *limit).await?,
            None => Vec::new(),
        };
        ids.extend(&outdated);
        due.retain(|process| !self.damaged.processes.contains_key(&process.id));
        due.extend(self.fetch(ids).await?);
        let early = early::take(self.tx, query.early.iter().collect()).await?;
        Ok(Found { processes: due, timers, wall_timers, outdated, lines, early })
    }

    async fn hold_callbacks(&mut self, callbacks: &[Callback<Notice>]) -> sqlx::Result<()> {
        self.copy_callbacks_of_damaged(callbacks).await
    }

    fn hold_completion(&mut self, completion: &Completion) -> bool {
        self.hold_if_damaged(completion)
    }

    fn proven_call(&self, notice: &Notice) -> Option<CallName> {
        self.context.ids.parse_call_id(notice.call_id.as_deref()?)
    }

    async fn judge(&mut self, matched: &[Matched<Notice>]) -> sqlx::Result<Vec<Option<Answer>>> {
        let config = self.config;
        let reads_input = |call: &CallName| {
            self.batch.call(*call).is_some_and(|(process, call)| {
                config.vendors.get(&call.vendor).is_some_and(|vendor| vendor.judges_callbacks_by_input())
                    || config.reviews_by_input(&process.flow)
            })
        };
        let calls = BTreeSet::from_iter(matched.iter().map(|each| each.call).filter(reads_input));
        let (inputs, unread) =
            (payloads::inputs(self.tx, Vec::from_iter(calls.iter().map(|call| call.process))).await?, Input::null());
        let answer = |each @ Matched { call, notice, .. }: &Matched<Notice>| {
            let stored = || inputs.get(&call.process).and_then(|input| Input::parse(input).ok());
            let Some(input) = (if calls.contains(call) { stored() } else { Some(unread.clone()) }) else {
                self.hold_for_input(each);
                return None;
            };
            let process = self.batch.get(call.process)?;
            let answer = config.vendors.get(&process.calls[call.call].vendor)?.judge(notice, &input);
            Some(ReviewRule::apply(config.review_rule(&process.flow).map(AsRef::as_ref), answer, &input))
        };
        Ok(matched.iter().map(answer).collect())
    }

    async fn act(&mut self) -> sqlx::Result<()> {
        for write in std::mem::take(&mut self.writes) {
            self.has_changes = true;
            write(self).await?;
        }
        self.advance_bulk().await?;
        self.check_uploads().await
    }

    async fn follow_up(&mut self, succeeded: Vec<ProcessId>) -> sqlx::Result<()> {
        self.accept_steps(succeeded).await
    }

    fn admit(&mut self) {
        self.admit_submitters();
        self.waiting_room.refuse_overdue(self.batch.shared, self.batch.settings);
    }

    async fn write(&mut self, indexes: IndexChanges<Notice>) -> sqlx::Result<()> {
        self.audited.extend(self.batch.effects.expired.drain(..).map(Audited::of_expiry));
        self.write_inputs().await?;
        self.keep_uploads().await?;
        let (tx, now, effects, changed) = (&mut *self.tx, self.batch.now, &self.batch.effects, self.batch.changed());
        self.has_changes |= !changed.is_empty();
        processes::save(tx, &changed).await?;
        let (left, joined) = lines::lane_changes(&changed);
        lines::move_in_lanes(tx, &left, &joined).await?;
        self.cache.follow_lanes(left, joined, &self.batch.shared.global.lanes);
        lines::move_on_keys(tx, &indexes.keys_released, &indexes.keys_taken).await?;
        self.cache.follow_lines(&indexes.keys_taken, &indexes.keys_released);
        refs::delete(tx, indexes.refs_spent.iter().collect()).await?;
        refs::save(tx, indexes.refs_learned.iter().collect()).await?;
        early::save(tx, &indexes.early).await?;
        payloads::save_entries(tx, &changed).await?;
        payloads::save_results(tx, &effects.results).await?;
        call_bodies::save(tx, &effects.bodies).await?;
        call_bodies::confirm(tx, &effects.confirmed).await?;
        let of_refs =
            effects.refs.iter().map(|each| (each.call.process, Vec::from_iter(terms::of_name(&each.vendor_ref))));
        let is_newly_final = |loaded: &&&Loaded| !loaded.stored.as_ref().is_some_and(|stored| stored.state.is_final());
        let of_outcomes =
            changed.iter().filter(is_newly_final).map(|loaded| (loaded.process.id, terms::of_outcome(&loaded.process)));
        let later_terms = Vec::from_iter(of_refs.chain(of_outcomes).filter(|(_, terms)| !terms.is_empty()));
        let new_terms = self.accepted.iter().map(|(id, work)| (*id, &work.terms[..]));
        let all_terms = Vec::from_iter(new_terms.chain(later_terms.iter().map(|(id, terms)| (*id, terms.as_slice()))));
        terms::save(tx, &all_terms).await?;
        marks::save(tx, now, &effects.marks).await?;
        outages::follow(tx, &effects.outages).await?;
        audit::record(tx, now, &self.audited).await?;
        self.write_erasures().await
    }

    async fn next_timer(&mut self) -> sqlx::Result<Option<Ms>> {
        processes::next_timer(self.tx).await
    }

    async fn next_wall_timer(&mut self) -> sqlx::Result<Option<Ms>> {
        processes::next_wall_timer(self.tx).await
    }
}

impl Writer<'_> {
    /// Those of `ids` that the batch does not have yet, and that are not damaged.
    async fn fetch(&mut self, mut ids: BTreeSet<ProcessId>) -> sqlx::Result<Vec<Process>> {
        ids.retain(|id| !self.damaged.processes.contains_key(id) && self.batch.get(*id).is_none());
        let mut found = Vec::new();
        ids.retain(|id| self.cache.take(*id).map(|process| found.push(process)).is_none());
        for process in processes::get_many(self.tx, ids.iter().copied()).await? {
            ids.remove(&process.id);
            found.push(process);
        }
        // Most often those that are left are simply not there.
        if !ids.is_empty() {
            self.damaged.processes.extend(examine::unusable(self.tx, &Vec::from_iter(ids)).await?);
        }
        Ok(found)
    }

    /// A line that turns out to be short is cached whole, so passing its key on costs no read.
    async fn look_up_arrivals(
        &mut self,
        hashes: Vec<i64>,
        asked: BTreeMap<String, usize>,
    ) -> sqlx::Result<(Vec<Earlier>, BTreeMap<String, Vec<Rank>>)> {
        if hashes.is_empty() && asked.is_empty() {
            return Ok(Default::default());
        }
        let unknown =
            Vec::from_iter(asked.keys().map(String::as_str).filter(|key| !self.cache.lines.contains_key(*key)));
        let length = unknown.iter().map(|key| asked[*key]).max().unwrap_or(0);
        let (earlier, mut stored) = arrivals::look_up(self.tx, hashes, Fronts { keys: unknown, length }).await?;
        let front = |key: String| {
            let front = self.cache.lines.get(&key).cloned().unwrap_or_else(|| {
                let front = stored.remove(&key).unwrap_or_default();
                self.cache.lines.extend((front.len() < length).then(|| (key.clone(), front.clone())));
                front
            });
            (key, front)
        };
        Ok((earlier, asked.into_keys().map(front).collect()))
    }

    pub(super) async fn load_processes(&mut self, ids: BTreeSet<ProcessId>) -> sqlx::Result<()> {
        self.fetch(ids).await.map(|found| found.into_iter().for_each(|process| self.batch.load(process)))
    }

    /// A process for a person to work on.
    pub(super) async fn process(&mut self, id: ProcessId) -> Result<&Process, Declined> {
        self.load_processes([id].into()).await?;
        match self.damaged.processes.get(&id) {
            Some(damage) => Err(Declined::Damaged(damage.clone())),
            None => self.batch.get(id).ok_or(Declined::NoSuchProcess(id)),
        }
    }
}
