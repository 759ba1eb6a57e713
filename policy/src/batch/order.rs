//! Passes order keys on. The processes that hold one key are its line, and only the first, its head, may run.
//! Scheduled work stands in line from the start, at the place that its time gives it, so it holds up only later work.
//!
//! The stored lines are not written until the batch ends. So a key's head is the first of its stored holders that the
//! batch has not released, and of those that the batch has accepted.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::host::{HasBatch, Query, load};
use super::{Batch, Loaded};
use crate::ProcessId;
use crate::index::IndexEntry;
use crate::process::Rank;

type Holders = Vec<(String, Rank)>;

/// Whether a process holds its key, and whether it is scheduled.
type Standing = (bool, bool);

#[derive(Default)]
pub(super) struct Lines {
    /// The front of each stored line that has been read, and whether that is all of it.
    fronts: HashMap<String, (Vec<Rank>, bool)>,
    /// How a process stood when its line was last looked at, where that differs from what is stored.
    seen: HashMap<ProcessId, Standing>,
    pub heads: BTreeMap<String, ProcessId>,
}

impl Lines {
    pub fn remember(&mut self, asked: BTreeMap<String, usize>, mut found: BTreeMap<String, Vec<Rank>>) {
        for (key, length) in asked {
            let front = found.remove(&key).unwrap_or_default();
            let is_whole = front.len() < length;
            self.fronts.insert(key, (front, is_whole));
        }
    }

    /// `released` are keys that have lost a holder outside this batch.
    pub async fn pass_on<'a, H: HasBatch<'a>>(
        &mut self,
        host: &mut H,
        mut released: BTreeSet<String>,
    ) -> Result<(), H::Error> {
        // A head that is unblocked past its deadline can end at once, and pass the key on again.
        loop {
            let mut keys = released.clone();
            for (id, loaded) in &host.batch().processes {
                let Some(key) = &loaded.process.order_key else { continue };
                let is @ (holds, _) = standing(&loaded.index_entry);
                if is != self.seen.get(id).copied().or(loaded.stored.as_ref().map(standing)).unwrap_or_default() {
                    self.seen.insert(*id, is);
                    keys.insert(key.clone());
                    released.extend((!holds).then(|| key.clone()));
                }
            }
            if keys.is_empty() {
                return Ok(());
            }
            let heads = self.find_heads(host, keys).await?;
            // Only a release can make a head of a process that this batch has not loaded.
            let processes = std::mem::take(&mut released).iter().filter_map(|key| heads.get(key).copied()).collect();
            load(host, Query { processes, ..Query::default() }).await?;
            host.batch().line_up(&heads);
            self.heads.extend(heads);
        }
    }

    async fn find_heads<'a, H: HasBatch<'a>>(
        &mut self,
        host: &mut H,
        keys: BTreeSet<String>,
    ) -> Result<BTreeMap<String, ProcessId>, H::Error> {
        let (taken, released) = host.batch().key_changes();
        let gone = BTreeSet::from_iter(released.iter().map(|(_, holder)| holder.process));
        let stored_head = |front: &[Rank]| front.iter().copied().find(|holder| !gone.contains(&holder.process));
        let is_known = |key: &String| {
            self.fronts.get(key).is_some_and(|(front, is_whole)| *is_whole || stored_head(front).is_some())
        };
        let mut lines = BTreeMap::from_iter(keys.iter().filter(|key| !is_known(key)).map(|key| (key.clone(), 1)));
        for (key, _) in &released {
            lines.entry(key.clone()).and_modify(|length| *length += 1);
        }
        let found = host.read(Query { lines: lines.clone(), ..Query::default() }).await?;
        self.remember(lines, found.lines);
        let accepted = taken.into_iter().filter(|(key, _)| keys.contains(key));
        let stored = keys.iter().filter_map(|key| Some((key.clone(), stored_head(&self.fronts[key].0)?)));
        let mut heads = BTreeMap::<String, Rank>::new();
        for (key, holder) in accepted.chain(stored) {
            heads.entry(key).and_modify(|head| *head = holder.min(*head)).or_insert(holder);
        }
        Ok(heads.into_iter().map(|(key, head)| (key, head.process)).collect())
    }
}

fn standing(entry: &IndexEntry) -> Standing {
    (entry.holds_key, entry.is_scheduled())
}

fn held_key(loaded: &Loaded) -> bool {
    loaded.stored.as_ref().is_some_and(|stored| stored.holds_key)
}

impl Batch<'_> {
    /// The holders that the stored lines lack, and those that they have and should not.
    pub(super) fn key_changes(&self) -> (Holders, Holders) {
        let (mut taken, mut released) = (Vec::new(), Vec::new());
        for loaded in self.processes.values().filter(|loaded| held_key(loaded) != loaded.process.holds_key()) {
            let list = if loaded.process.holds_key() { &mut taken } else { &mut released };
            list.extend(loaded.process.order_key.clone().map(|key| (key, loaded.process.rank())));
        }
        (taken, released)
    }

    /// Unblocks each head, and tells the processes that have just joined a line whom they wait for.
    fn line_up(&mut self, heads: &BTreeMap<String, ProcessId>) {
        let newcomers = self.processes.iter().filter(|(_, loaded)| loaded.process.entries == 0);
        let behind = newcomers.filter_map(|(id, loaded)| Some((*id, *heads.get(loaded.process.blocked_key()?)?)));
        for (id, head) in Vec::from_iter(behind.filter(|(id, head)| id != head)) {
            self.step(id, |step| step.wait_behind(head));
        }
        for head in BTreeSet::from_iter(heads.values().copied()) {
            if self.get(head).is_some_and(|process| process.is_blocked()) {
                self.step(head, |step| step.unblock());
            }
        }
    }
}
