//! Stored things as the API shows them, with the plain words that people read.
//!
//! Each sentence is one literal, so that it can be translated. Its placeholders are names, quantities, times and quoted
//! text, never a verb or a clause. Whole sentences may be joined, and whole clauses may follow a label and a colon.

mod actions;
pub mod alerts;
mod case;
mod damage;
mod desk;
pub mod health;
mod history;
mod overview;
mod process;
pub mod reports;
mod shares;
mod story;
pub mod system;
mod timeline;
mod vendor;

use std::borrow::Borrow;

pub use actions::refusal;
pub use case::steps;
pub use damage::set_aside;
pub use desk::{barred, bulk, erase_offer, send_again_offer, skip, unfinished};
pub use history::{audit_entry, marked, marks, revision};
pub use overview::{Recent, VendorPast, overview};
pub use process::{Detail, detail, files, publication_body, reasons_worded, staff_summary, summary};
pub use story::QueueWait;

/// Chooses the sentence whose verb agrees with a count. In the second, `{}` is the count.
macro_rules! plural {
    ($count:expr, $one:literal, $many:literal) => {
        if $count == 1 { format!($one) } else { format!($many, $crate::view::number($count)) }
    };
}
use plural;

/// "1 process", "1,200 processes".
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", number(count), if count == 1 { one } else { many })
}

fn number(count: u64) -> String {
    if count < 1_000 { count.to_string() } else { format!("{},{:03}", number(count / 1_000), count % 1_000) }
}

/// "a", "a and b", "a, b and c", "a, b and 5 more".
pub fn listed(names: &[impl Borrow<str>]) -> String {
    const MAX_NAMED: usize = 3;
    match names {
        [] => String::new(),
        [only] => only.borrow().to_owned(),
        [first @ .., last] if names.len() <= MAX_NAMED => format!("{} and {}", first.join(", "), last.borrow()),
        _ => format!("{} and {} more", names[..MAX_NAMED - 1].join(", "), names.len() + 1 - MAX_NAMED),
    }
}
