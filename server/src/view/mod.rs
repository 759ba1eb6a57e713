//! Stored things as the API shows them, with the plain words that people read.

mod actions;
mod attention;
mod damage;
mod desk;
mod overview;
mod process;
pub mod reports;
mod story;
mod timeline;
mod vendor;

pub use actions::refusal;
pub use damage::{MAX_NAMED_DAMAGE, set_aside};
pub use desk::{GONE, bulk, bulk_id, bulk_standing, parse_bulk_id, send_again_offer, under_review};
pub use overview::{CHART_RANGE, Recent, overview};
pub use process::{Detail, detail, publication_body, summary};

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

/// "a", "a and b", "a, b and c".
fn listed(names: &[&str]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
