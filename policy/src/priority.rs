//! A flow's order of vendors, as people set it. One that is set for a time covers those that outlast it, and the
//! latest of them returns when it ends.

use seawall_api::MarkKind;

use crate::batch::Batch;
use crate::effects::Mark;
use crate::overrides::{Change, Overridden};
use crate::shared::FlowState;

/// They are stored with the flow and sent in every snapshot. Past this, the one that would end first is forgotten.
const MAX_COVERED_PRIORITIES: usize = 8;

impl Batch<'_> {
    /// None restores the config's order, and forgets those that were covered.
    pub(crate) fn set_priority(&mut self, flow: &str, vendors: Option<Vec<String>>, by: Overridden) -> Change {
        self.reorder(flow, &by.by.clone(), |state| {
            let covered = &mut state.covered_priorities;
            covered.extend(state.priority.take());
            covered.retain(|(_, earlier)| vendors.is_some() && earlier.outlasts(by.until));
            covered.truncate(MAX_COVERED_PRIORITIES);
            state.priority = vendors.map(|vendors| (vendors, by));
        })
    }

    /// Ends the order in force. The one that it covered returns, or else the config's.
    pub(crate) fn end_priority(&mut self, flow: &str, actor: &str) -> Change {
        let now = self.now;
        self.reorder(flow, actor, |state| {
            state.covered_priorities.retain(|(_, earlier)| earlier.outlasts(Some(now)));
            state.priority = state.covered_priorities.pop();
        })
    }

    fn reorder(&mut self, flow: &str, actor: &str, edit: impl FnOnce(&mut FlowState)) -> Change {
        let before = self.shared.priority(self.settings, flow).join(", ");
        edit(self.shared.flow_mut(flow));
        let order = self.shared.priority(self.settings, flow);
        let after = order.join(", ");
        let text = format!("{actor} set the priority of {flow} to {after}");
        self.shared.flow_mut(flow).revision.advance(&text);
        let mark = |vendor: &str| Mark { vendor: vendor.to_owned(), kind: MarkKind::Priority, text: text.clone() };
        self.effects.marks.extend(order.into_iter().map(mark));
        Change { action: "priority", target_kind: "flow", target: flow.to_owned(), before, after }
    }
}

/// The config's vendors in a person's order. One that the config gained since comes last.
pub fn in_order<'s>(configured: &'s [String], order: &[String]) -> Vec<&'s str> {
    let mut vendors: Vec<&str> = configured.iter().map(String::as_str).collect();
    vendors.sort_by_key(|vendor| order.iter().position(|name| name == vendor).unwrap_or(usize::MAX));
    vendors
}
