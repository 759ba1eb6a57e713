//! Every decision that Seawall makes, as plain functions. Nothing here does I/O or reads a clock.
//!
//! Types that derive `Serialize` are stored, so a change to one is a change of the storage format.
//! `docs/architecture.md` says how to make one.

pub mod alert;
pub mod answer;
pub mod backoff;
pub mod batch;
pub mod breaker;
pub mod call;
pub mod census;
pub mod clock;
pub mod dispatch;
pub mod downtime;
pub mod effects;
pub mod entry;
pub mod evidence;
mod flaw;
pub mod gate;
pub mod health;
pub mod histogram;
pub mod lifecycle;
pub mod outage;
pub mod overrides;
pub mod ping;
pub mod pool;
pub mod priority;
pub mod process;
pub mod publication;
pub mod recount;
pub mod refs;
pub mod routing;
pub mod settings;
pub mod shared;
pub mod shortage;
pub mod sla;
pub mod tally;

/// A point in time as milliseconds since the Unix epoch, or a length of time in milliseconds.
pub type Ms = i64;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Like `entry(..).or_default()`, without allocating the name when it is already there.
fn named<'m, T: Default>(map: &'m mut std::collections::BTreeMap<String, T>, name: &str) -> &'m mut T {
    if !map.contains_key(name) {
        map.insert(name.to_owned(), T::default());
    }
    map.get_mut(name).expect("inserted above")
}
