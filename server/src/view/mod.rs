//! Stored things as the API shows them, with the plain words that people read.

mod actions;
mod damage;
mod desk;
pub mod health;
mod history;
mod overview;
mod process;
pub mod reports;
mod story;
mod timeline;
mod vendor;

pub use actions::refusal;
pub use damage::set_aside;
pub use desk::{bulk, send_again_offer, skip};
pub use history::{audit_entry, marked, marks, revision};
pub use overview::{CHART_RANGE, Recent, VendorPast, overview};
pub use process::{Detail, detail, publication_body, summary};
pub use story::QueueWait;

/// "1 process", "1,200 processes".
pub fn counted(count: u64, one: &str, many: &str) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    format!("{text} {}", if count == 1 { one } else { many })
}

/// "a", "a and b", "a, b and c", "a, b and 5 more".
pub fn listed(names: &[&str]) -> String {
    const MAX_NAMED: usize = 3;
    match names {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [first @ .., last] if names.len() <= MAX_NAMED => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} more", names[..MAX_NAMED - 1].join(", "), names.len() + 1 - MAX_NAMED),
    }
}
