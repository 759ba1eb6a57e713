//! Damaged rows in plain words.

use super::plural;
use crate::store::damage::Damage;

pub(super) fn sentence(count: u64, first: &[Damage]) -> String {
    let mut names: Vec<String> = first.iter().map(|Damage { name, why, .. }| format!("{name} ({why})")).collect();
    names.extend((count > first.len() as u64).then(|| "and more".to_owned()));
    let waiting = match first.iter().any(|damage| damage.process.is_some()) {
        true => " A damaged process is set aside, and later work on its order key waits.",
        false => "",
    };
    let names = names.join(", ");
    let damaged = plural!(count, "1 stored row is damaged: {names}.", "{} stored rows are damaged: {names}.");
    format!("{damaged}{waiting} Ask whoever runs Seawall to run “seawall recount”.")
}

pub fn set_aside(name: &str, why: &str) -> String {
    format!("The process {name} is set aside: {why}. Whoever runs Seawall can repair it: see “seawall recount”.")
}
