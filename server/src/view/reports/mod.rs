//! Reports, made from rollups that have been read already.

pub mod attempts;
mod calendar;
pub mod sla;
mod standing;
pub mod vendor;

pub use calendar::{Calendar, local_time, zone};
