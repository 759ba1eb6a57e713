//! One item of a bulk job, judged again when its turn comes. A decision made with the one process in view outranks one
//! made about thousands, and so does a colleague's review of it. Republishing decides nothing, and gives way to neither.

use seawall_api::Action;
use seawall_api::desk::Claim;
use seawall_policy::lifecycle::{Intervention, Request, needs_force, permits};
use seawall_policy::process::Acted;

use super::Intervened;
use super::turn::Turn;
use crate::store::desk::bulk::{Confirmation, Item, Job};
use crate::view::{self, GONE};

impl Turn<'_> {
    /// Acts on one item, or says why it is skipped.
    pub(super) fn apply(&mut self, job: &Job, item: &Item, claim: Option<&Claim>) -> Result<(), String> {
        let Confirmation { actor, reason, force } = job.confirmed.clone().expect("a running job was confirmed");
        if let Some(damage) = self.damaged.processes.get(&item.process()) {
            return Err(view::set_aside(damage));
        }
        let process = self.batch.get(item.process()).ok_or(GONE)?;
        let (flow, action) = (self.batch.settings.flow(&process.flow), job.action);
        permits(process, flow, action).map_err(|refusal| view::refusal(process, action, refusal).1)?;
        // The time covers a decision made while the set was being stored, and the version a clock that was put back.
        let is_newer =
            |acted: &&Acted| acted.at > job.created_at || item.version.is_some_and(|seen| acted.version > seen);
        if let Some(acted) = process.last_decision().filter(is_newer).filter(|_| action != Action::Republish) {
            return Err(format!("{} acted on it after the preview.", acted.actor));
        }
        if let Some(reviewer) = job.gives_way_to(process, claim, &actor).or(item.claimed_by.as_deref()) {
            return Err(view::under_review(reviewer));
        }
        if needs_force(process, flow, action) && !(force && item.needs_force) {
            let since = if item.needs_force { "" } else { " That was not so at the preview." };
            let vendor = process.vendor().unwrap_or("A vendor");
            return Err(format!("It needs force: {vendor} may have done it, and it is not safe to repeat.{since}"));
        }
        let request = match action {
            Action::Cancel => Request::Cancel,
            Action::Republish => Request::Republish,
            Action::Retry => Request::Retry { vendor: None },
            Action::Resolve => return Err("It can only be resolved on its own.".to_owned()),
        };
        match self.intervene(item.process(), &Intervention { request, actor, reason, version: None, force }) {
            Intervened::Done => Ok(()),
            Intervened::Refused(process, refusal) => Err(view::refusal(&process, action, refusal).1),
            Intervened::Damaged(damage) => Err(view::set_aside(&damage)),
            Intervened::NoSuchProcess => Err(GONE.to_owned()),
        }
    }
}
