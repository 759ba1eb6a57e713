//! The sequence of one batch.

use std::collections::{BTreeMap, BTreeSet};

use seawall_api::State;

use super::Batch;
use super::callbacks::Callbacks;
use super::events::{Completion, Events, Target};
use super::host::{HasBatch, IndexChanges, Query, Timers, WallTimers, load};
use super::order::Lines;
use super::steps::start_steps;
use crate::counts::SCHEDULED;
use crate::shared::outdated::Outdated;
use crate::{Ms, ProcessId};

/// Each round can open further lanes, as when probes use up a half-open breaker. The next batch takes what is left.
const MAX_DISPATCH_ROUNDS: usize = 3;

/// What the host needs to know besides the batch's own processes and effects.
pub struct Report {
    /// When the next batch is due if no event comes.
    pub wake_at: Option<Ms>,
    /// Work is counted as ready, and none was found.
    pub is_stalled: bool,
    /// The head of each order key whose holders changed.
    pub heads: BTreeMap<String, ProcessId>,
    /// The places, among the events' callbacks, of those that may be lost for want of room.
    pub overflowed: BTreeSet<usize>,
}

pub async fn run<'a, H: HasBatch<'a>>(host: &mut H, mut events: Events<'_, H::Notice>) -> Result<Report, H::Error> {
    let batch = host.batch();
    events.refused_callbacks.iter().for_each(|vendor| batch.refuse_callback(vendor));
    events.pings.iter().for_each(|(ticket, answer)| batch.pinged(ticket, answer));
    let (now, max_timers) = (batch.now, batch.max_timers);
    let until = now - batch.shared.global.clock_steps;
    let has_timers = batch.shared.global.wake_at.is_some_and(|at| at <= now);
    let has_wall_timers = batch.shared.global.wall_wake_at.is_some_and(|at| at <= now);

    let timers = has_timers.then_some(Timers::Oldest { until, limit: max_timers });
    let wall_timers = has_wall_timers.then_some(WallTimers::Oldest { until: now, limit: max_timers });
    let query = Query { timers, wall_timers, ..first_query(&mut events) };
    let (mut lines, mut callbacks) = (Lines::default(), Callbacks::new());
    let asked = query.lines.clone();
    let found = load(host, query).await?;
    lines.remember(asked, found.lines);
    host.hold_callbacks(&events.callbacks).await?;
    for ticket in events.renewals {
        host.batch().step(ticket.process, |step| step.renew_lease(ticket));
    }

    // Callbacks go first: one that names a ref which a reply in this batch brings is kept, and matched afterwards.
    let overflowed = callbacks.take(host, events.callbacks).await?;
    for completion in events.completions {
        if !host.hold_completion(completion) {
            host.batch().complete(completion);
        }
    }
    callbacks.take_early(host).await?;
    // People come after vendors and before timers, so that an answer beats a decision, and a decision a deadline.
    host.act().await?;
    if found.timers >= max_timers {
        let timers = Some(Timers::Live { until, limit: max_timers.div_ceil(4) });
        load(host, Query { timers, ..Query::default() }).await?;
    }
    if found.wall_timers >= max_timers {
        let flows = host.batch().flows_with_scheduled_work();
        let limit = max_timers.div_ceil(flows.len().max(4));
        load(host, Query { wall_timers: Some(WallTimers::Scheduled { flows, until: now, limit }), ..Query::default() })
            .await?;
    }
    if has_timers || has_wall_timers {
        host.batch().fire_timers();
    }
    let has_outdated_work = update_some(host).await?;
    start_steps(host).await?;
    host.admit();
    lines.pass_on(host, events.changed_keys).await?;
    let has_work_left = host.batch().may_send && dispatch(host, &mut lines).await?;
    // A timer that fires as work is about to start can bring a success.
    let has_late_steps = start_steps(host).await?;
    if host.batch().may_send {
        host.batch().start_pings();
    }
    let gate_timer = host.batch().close();

    let (keys_taken, keys_released) = host.batch().key_changes();
    let (refs_spent, refs_learned, early) = (callbacks.spent_refs, host.batch().refs_to_index(), callbacks.early);
    host.write(IndexChanges { keys_taken, keys_released, refs_spent, refs_learned, early }).await?;
    let stored_timer = if has_timers { Some(host.next_timer().await?) } else { None };
    let stored_wall_timer =
        if has_wall_timers { host.next_wall_timer().await? } else { host.batch().shared.global.wall_wake_at };

    let batch = host.batch();
    let changed = batch.changed();
    let process_timer = match stored_timer {
        Some(steady) => steady.map(|at| at + batch.shared.global.clock_steps),
        None => changed.iter().filter_map(|loaded| loaded.process.wake_at).chain(batch.shared.global.wake_at).min(),
    };
    let wall_wake_at = changed.iter().filter_map(|loaded| loaded.process.wall_timer()).chain(stored_wall_timer).min();
    let is_overdue = process_timer.filter(|_| has_timers).into_iter().chain(wall_wake_at).any(|at| at <= now);
    let is_stalled = changed.is_empty() && (has_work_left || is_overdue);
    batch.shared.global.wake_at = process_timer;
    batch.shared.global.wall_wake_at = wall_wake_at;
    let timers = [
        (has_work_left || has_late_steps || has_outdated_work).then_some(now),
        // It may have left some for want of time to read them.
        (!batch.payloads_to_read.is_empty()).then_some(now),
        gate_timer,
        process_timer,
        wall_wake_at,
    ];
    let wake_at = timers.into_iter().flatten().min();
    Ok(Report { wake_at, is_stalled, heads: lines.heads, overflowed })
}

/// All that can be known from the events alone.
fn first_query<N>(events: &mut Events<'_, N>) -> Query {
    let mut query = Query {
        processes: events.completions.iter().map(|completion| completion.process()).collect(),
        idempotency_hashes: std::mem::take(&mut events.idempotency_hashes),
        lines: events.order_keys.iter().chain(&events.changed_keys).map(|key| (key.clone(), 1)).collect(),
        ..Query::default()
    };
    query.processes.extend(events.renewals.iter().map(|ticket| ticket.process));
    for callback in &events.callbacks {
        for item in &callback.items {
            match &item.target {
                Target::Call(name) => query.processes.insert(name.process),
                Target::Ref(vendor_ref) => query.refs.insert((callback.vendor.clone(), vendor_ref.clone())),
            };
        }
    }
    query
}

/// Has some open work follow a new config. Returns whether more is left.
async fn update_some<'a, H: HasBatch<'a>>(host: &mut H) -> Result<bool, H::Error> {
    let (limit, first) = (host.batch().max_timers, host.batch().shared.global.outdated.first_key_value());
    let Some((flow, outdated)) = first.map(|(flow, outdated)| (flow.clone(), *outdated)) else { return Ok(false) };
    let ids = load(host, Query { outdated: Some((flow.clone(), outdated, limit)), ..Query::default() }).await?.outdated;
    let batch = host.batch();
    ids.iter().for_each(|id| _ = batch.step(*id, |_| ()));
    let all = &mut batch.shared.global.outdated;
    match ids.get(limit - 1) {
        Some(&after) => all.insert(flow, Outdated { after, ..outdated }),
        None => all.remove(&flow),
    };
    Ok(!all.is_empty())
}

/// Returns whether work is left for the next batch.
async fn dispatch<'a, H: HasBatch<'a>>(host: &mut H, lines: &mut Lines) -> Result<bool, H::Error> {
    for _ in 0..MAX_DISPATCH_ROUNDS {
        let batch = host.batch();
        let openings = batch.openings();
        if openings.is_empty() {
            return Ok(false);
        }
        let mut lanes = Vec::from_iter(openings.iter().map(|opening| (opening.clone(), batch.rows_needed(opening))));
        lanes.retain(|(_, rows)| *rows > 0);
        load(host, Query { lanes, ..Query::default() }).await?;
        host.batch().dispatch(&openings);
        // A process can end as it is about to start, and then its successor may run.
        lines.pass_on(host, BTreeSet::new()).await?;
    }
    Ok(!host.batch().openings().is_empty())
}

impl Batch<'_> {
    fn flows_with_scheduled_work(&self) -> Vec<String> {
        let flows = self.shared.flows.iter().filter(|(_, flow)| flow.counts.count_at(State::Queued, SCHEDULED) > 0);
        flows.map(|(name, _)| name.clone()).collect()
    }

    fn complete(&mut self, completion: &Completion) {
        self.step(completion.process(), |step| match completion {
            Completion::Reply { ticket, answer, latency } => step.reply(*ticket, answer, *latency),
            Completion::Prepared { ticket, preparation } => step.prepared(*ticket, preparation),
            Completion::NotSent(ticket) => step.not_sent(*ticket, None),
            Completion::Poll { ticket, answer } => step.polled(*ticket, answer),
            Completion::Delivery { number, lease_until, answer, latency, .. } => {
                step.delivered(*number, *lease_until, answer, *latency)
            }
        });
    }
}
