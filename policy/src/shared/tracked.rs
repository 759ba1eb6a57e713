//! The states of all vendors, or of all flows. A batch touches only a few, and must not pay for the others.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use crate::{Ms, named};

#[derive(Clone, Debug, Default)]
pub struct Tracked<T> {
    all: BTreeMap<String, T>,
    /// How those that may have changed are stored.
    touched: BTreeMap<String, Option<T>>,
    /// Those that the next batch must look at, whatever the time.
    restless: BTreeSet<String>,
    timers: BTreeMap<String, Ms>,
    by_time: BTreeSet<(Ms, String)>,
}

impl<T: Clone + Default + PartialEq> Tracked<T> {
    pub fn insert_stored(&mut self, name: String, state: T) {
        self.all.insert(name, state);
    }

    pub(crate) fn touch(&mut self, name: &str) -> &mut T {
        if !self.touched.contains_key(name) {
            self.touched.insert(name.to_owned(), self.all.get(name).cloned());
        }
        named(&mut self.all, name)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        for (name, state) in &self.all {
            self.touched.entry(name.clone()).or_insert_with(|| Some(state.clone()));
        }
        self.all.values_mut()
    }

    /// Each with how it is stored, and how it is now.
    pub(crate) fn touched(&self) -> impl Iterator<Item = (&String, Option<&T>, &T)> {
        self.touched.iter().map(|(name, stored)| (name, stored.as_ref(), &self.all[name]))
    }

    /// Those of `configured` that are touched.
    pub(crate) fn touched_among<'c, S>(&self, configured: &'c BTreeMap<String, S>) -> Vec<(&'c String, &'c S)> {
        self.touched.keys().filter_map(|name| configured.get_key_value(name)).collect()
    }

    /// Those whose rows must be written.
    pub fn changed(&self) -> impl Iterator<Item = (&String, &T)> {
        self.touched().filter(|(_, stored, state)| *stored != Some(state)).map(|(name, _, state)| (name, state))
    }

    pub(super) fn mark_stored(&mut self) {
        self.touched.clear();
    }

    /// Touches those that `plan` has asked for.
    pub(crate) fn touch_due(&mut self, now: Ms) {
        let due = self.by_time.iter().take_while(|(at, _)| *at <= now).map(|(_, name)| name.clone());
        for name in Vec::from_iter(due.chain(std::mem::take(&mut self.restless))) {
            self.touch(&name);
        }
    }

    /// Says when a batch must next look at it: at its timer, and if it is restless then in any batch before that too.
    pub(crate) fn plan(&mut self, name: &str, timer: Option<Ms>, is_restless: bool) {
        self.restless.extend(is_restless.then(|| name.to_owned()));
        if self.timers.get(name).copied() != timer {
            self.timers.remove_entry(name).into_iter().for_each(|(name, at)| _ = self.by_time.remove(&(at, name)));
            self.timers.extend(timer.map(|at| (name.to_owned(), at)));
            self.by_time.extend(timer.map(|at| (at, name.to_owned())));
        }
    }

    pub(crate) fn forget_timers(&mut self) {
        self.timers.clear();
        self.by_time.clear();
    }

    pub(crate) fn next_timer(&self) -> Option<Ms> {
        self.by_time.first().map(|(at, _)| *at)
    }
}

impl<T> Deref for Tracked<T> {
    type Target = BTreeMap<String, T>;

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}
