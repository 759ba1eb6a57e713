//! Submitters to a full flow are slowed here, in the order they came, and then refused.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;
use tokio::time::Instant;

use super::submission::{Submitted, Submitter};

const HOLD: Duration = Duration::from_secs(1);
/// For each flow. Each holds its input in memory; past this, the refusal is immediate.
const MAX_HELD: usize = 1024;

#[derive(Default)]
pub(super) struct WaitingRoom {
    flows: BTreeMap<String, VecDeque<Submitter>>,
}

impl WaitingRoom {
    pub fn hold(&mut self, mut submitter: Submitter) {
        let line = self.flows.entry(submitter.work.submission.flow.clone()).or_default();
        if line.len() >= MAX_HELD {
            return drop(submitter.ack.send(Submitted::QueueFull));
        }
        let until = *submitter.held_until.get_or_insert_with(|| Instant::now() + HOLD);
        line.insert(line.partition_point(|ahead| ahead.held_until <= Some(until)), submitter);
    }

    pub fn has_line(&self, flow: &str) -> bool {
        self.flows.get(flow).is_some_and(|line| !line.is_empty())
    }

    /// Takes out as many as their flows have room for.
    pub fn call_next(&mut self, shared: &Shared, settings: &Settings) -> Vec<Submitter> {
        let mut called = Vec::new();
        for (flow, line) in &mut self.flows {
            called.extend(line.drain(..line.len().min(shared.queue_room(settings, flow) as usize)));
        }
        called
    }

    /// Refuses those whose time is up, unless their flow has just got room, for which the next batch will call them.
    pub fn refuse_overdue(&mut self, shared: &Shared, settings: &Settings) {
        let now = Instant::now();
        for (_, line) in self.flows.iter_mut().filter(|(flow, _)| shared.queue_room(settings, flow) == 0) {
            while let Some(submitter) = line.pop_front_if(|submitter| submitter.held_until <= Some(now)) {
                let _ = submitter.ack.send(Submitted::QueueFull);
            }
        }
    }

    /// When one of the two next has something to do.
    pub fn wake_at(&self, shared: &Shared, settings: &Settings) -> Option<Instant> {
        let wake_at = |(flow, line): (&String, &VecDeque<Submitter>)| {
            let held_until = line.front()?.held_until;
            if shared.queue_room(settings, flow) > 0 { Some(Instant::now()) } else { held_until }
        };
        self.flows.iter().filter_map(wake_at).min()
    }
}
