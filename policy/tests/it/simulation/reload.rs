//! The config changes in the middle of the storm, one setting at a time.

use seawall_api::Urgency;
use seawall_policy::settings::{PollSettings, Settings};

use super::scenario::LONG_DEADLINE;
use super::world::World;

impl World {
    pub fn reload(&mut self) {
        let (old, vendor) = (self.settings.clone(), self.any_vendor());
        let name = self.dice.pick(&Vec::from_iter(old.flows.keys())).clone();
        let Self { settings, dice, .. } = self;
        let (flow, own) = (settings.flows.get_mut(&name).unwrap(), settings.vendors.get_mut(&vendor).unwrap());
        let change = match dice.0.u8(..8) {
            // The check that no outage leaves work for a person counts on the long one.
            0 if flow.deadline != LONG_DEADLINE => {
                flow.deadline = dice.pick(&[4_000, 15_000, 60_000]);
                "new deadlines"
            }
            0 | 1 => {
                flow.stuck_after = dice.pick(&[1_000, 100_000]);
                "new limits for stuck work"
            }
            2 if !flow.vendors.contains(&vendor) => {
                flow.vendors.insert(dice.0.usize(..=flow.vendors.len()), vendor);
                "vendors added"
            }
            2 | 3 => {
                flow.vendors = dice.shuffled(flow.vendors.clone());
                "vendors reordered"
            }
            4 => {
                flow.urgency = dice.pick(&[Urgency::High, Urgency::Normal, Urgency::Low]);
                "new urgencies"
            }
            5 => {
                own.answer_within = dice.maybe(50, &[1_000, 5_000]);
                "new limits for answers"
            }
            _ => {
                let needs_ref = own.poll.is_some_and(|poll| poll.needs_ref);
                own.poll =
                    Some(PollSettings { after: dice.up_to(2_000), every: dice.pick(&[1_000, 5_000]), needs_ref });
                "new polls"
            }
        };
        self.trace.count(change);
        self.trace.note(self.now, None, || format!("RELOAD {change}: {:?}", self.settings));
        self.store.follow_settings(&old, &self.settings);
        self.expect_new_settings(&old);
    }

    fn expect_new_settings(&mut self, old: &Settings) {
        for (id, record) in &mut self.records {
            let (process, old, new) =
                (&self.store.processes[id], old.flow(&record.flow), self.settings.flow(&record.flow));
            if process.is_running() && record.began.is_some() {
                record.deadline_at += new.deadline - old.deadline;
            }
            if process.state.is_final() && new.stuck_after != old.stuck_after {
                record.ended_before_reload = Some(process.clone());
            }
        }
    }
}
