//! Every decision that Seawall makes. Nothing here does I/O or reads a clock: the time is an argument, and rows come
//! from the caller.
//!
//! Read it from the top down. `batch` runs one batch of events. It applies each event to one process through
//! `lifecycle`. Both work on a `process` and on the `shared` state of vendors and flows. `health` and `alert` judge
//! that state from the side, and change nothing in it.
//!
//! Types that derive `Serialize` are stored, so a change to one is a change of the storage format.
//! `docs/internals/storage-format.md` says how to make one.

pub mod alert;
pub mod answer;
pub mod backoff;
pub mod batch;
pub mod breaker;
pub mod bulk;
pub mod call;
pub mod clock;
pub mod counts;
pub mod effects;
pub mod entry;
pub mod erasure;
pub mod evidence;
pub mod flag;
pub mod flaw;
pub mod gate;
pub mod health;
pub mod histogram;
pub mod index;
pub mod lane;
pub mod lifecycle;
pub mod memory;
pub mod outlook;
pub mod overrides;
pub mod pool;
pub mod preparation;
pub mod process;
pub mod publication;
pub mod recount;
pub mod routing;
pub mod schedule;
pub mod send_again;
pub mod settings;
pub mod shared;
pub mod shortage;
pub mod sla;
pub mod split;
pub mod spot_check;
pub mod step;
pub mod tally;
pub mod upload;

/// A point in time as milliseconds since the Unix epoch, or a length of time in milliseconds.
pub type Ms = i64;

/// Ids grow in the order of acceptance. Their high bits are the time, so a range of time is a range of ids,
/// and a database restored from a backup never gives out an id again.
pub type ProcessId = i64;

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
