//! Processes, lines and lanes that this node has just written and will soon need again, exactly as they are stored.
//! It is thrown away whenever another node has written, or a batch has failed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound::{Excluded, Unbounded};

use seawall_policy::ProcessId;
use seawall_policy::batch::{End, Loaded, Opening};
use seawall_policy::lane::Lane;
use seawall_policy::process::{Process, Rank};

use crate::store::lines::Places;
use crate::vendor::Input;

/// About 2 kB each. The oldest go first: they are the backlog, not the work in hand.
const MAX_PROCESSES: usize = 8192;
const MAX_INPUT_BYTES: usize = 1024;
/// A longer line is a backlog, and is read a few at a time.
const MAX_LINE: usize = 16;

#[derive(Default)]
pub(super) struct Cache {
    processes: BTreeMap<ProcessId, Box<Process>>,
    /// Of processes that have not been sent yet.
    inputs: BTreeMap<ProcessId, Input>,
    /// Every holder of these order keys, in order.
    pub lines: HashMap<String, Vec<Rank>>,
    /// Every member of these lanes.
    lanes: HashMap<String, BTreeSet<Rank>>,
}

impl Cache {
    pub fn take(&mut self, id: ProcessId) -> Option<Process> {
        self.processes.remove(&id).map(|process| *process)
    }

    pub fn take_input(&mut self, id: ProcessId) -> Option<Input> {
        self.inputs.remove(&id)
    }

    pub fn keep_input(&mut self, id: ProcessId, input: Input) {
        if input.json().len() <= MAX_INPUT_BYTES {
            self.inputs.insert(id, input);
        }
        if self.inputs.len() > MAX_PROCESSES {
            self.inputs.pop_first();
        }
    }

    pub fn follow_lines(&mut self, taken: &[(String, Rank)], released: &[(String, Rank)]) {
        for (key, holder) in released {
            self.lines.get_mut(key).into_iter().for_each(|line| line.retain(|other| other != holder));
        }
        for (key, holder) in taken {
            if let Some(line) = self.lines.get_mut(key) {
                line.insert(line.partition_point(|ahead| ahead < holder), *holder);
            }
        }
        let is_full = self.lines.len() > MAX_PROCESSES;
        self.lines.retain(|_, line| !is_full && (1..=MAX_LINE).contains(&line.len()));
    }

    /// `lengths` are those of all lanes afterwards. They show which ones are known whole.
    pub fn follow_lanes(&mut self, left: Places, joined: Places, lengths: &BTreeMap<Lane, u64>) {
        for (lane, rank) in left {
            self.lanes.get_mut(&lane).into_iter().for_each(|members| _ = members.remove(&rank));
        }
        for (lane, rank) in joined {
            self.lanes.entry(lane).or_default().insert(rank);
        }
        let short = lengths.iter().filter(|(_, length)| **length <= MAX_PROCESSES as u64);
        let lengths = HashMap::<_, _>::from_iter(short.map(|(lane, length)| (lane.to_string(), *length as usize)));
        self.lanes.retain(|lane, members| lengths.get(lane) == Some(&members.len()));
    }

    pub fn front_of_lane(&self, opening: &Opening, limit: usize) -> Option<BTreeSet<ProcessId>> {
        let members = self.lanes.get(&opening.lane.to_string())?;
        Some(match opening.from {
            End::After(after) => members.range((Excluded(after), Unbounded)).take(limit).map(|at| at.process).collect(),
            End::Newest => members.iter().rev().take(limit).map(|at| at.process).collect(),
        })
    }

    /// Takes all that a batch had loaded, so that no older copy is left behind.
    pub fn keep(&mut self, loaded: BTreeMap<ProcessId, Box<Loaded>>) {
        for (id, loaded) in loaded {
            if loaded.process.is_settled() || loaded.process.is_scheduled {
                self.processes.remove(&id);
            } else {
                self.processes.insert(id, Box::new(loaded.process));
            }
        }
        while self.processes.len() > MAX_PROCESSES {
            self.processes.pop_first();
        }
    }
}
