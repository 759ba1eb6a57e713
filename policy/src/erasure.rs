//! Erasing a finished case's personal data. States, counts, `reference` and `order_key` stay.

use serde::{Deserialize, Serialize};

use crate::entry::{Entry, Happened, Reason};
use crate::process::Process;

/// Why a process cannot be erased now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unfinished {
    Itself,
    /// Another step of its case is open, or a step of a copy.
    Relative,
}

/// `relatives` are the steps of its case and of its copies.
pub fn permits<'p>(process: &Process, relatives: impl IntoIterator<Item = &'p Process>) -> Result<(), Unfinished> {
    if process.is_open() {
        Err(Unfinished::Itself)
    } else if relatives.into_iter().any(Process::is_open) {
        Err(Unfinished::Relative)
    } else {
        Ok(())
    }
}

impl Process {
    /// Its reason without a vendor's words, which may quote the input. A person's are in the audit log, and stay.
    pub(crate) fn reason_after_erasure(&self, reason: Reason) -> Reason {
        match (reason, self.vendor()) {
            (Reason::Given(_), Some(vendor)) if self.decided_by.is_none() => {
                Reason::Rejected { rejected_by: vendor.to_owned() }
            }
            (reason, _) => reason,
        }
    }

    /// Takes all that a vendor said out of one of its timeline's entries.
    pub fn erase_from(&self, Entry(_, happened): &mut Entry) {
        match happened {
            Happened::Heard(heard) => (heard.reason, heard.body) = (None, None),
            Happened::Entered { reason, .. } => *reason = reason.take().map(|given| self.reason_after_erasure(given)),
            _ => {}
        }
    }
}
