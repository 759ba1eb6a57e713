//! Everything that the dashboard knows, and how it stays current.

pub mod base;
pub mod client;
pub mod clock;
mod json;
pub mod links;
pub mod polled;
pub mod preference;
pub mod query;
pub mod session;
pub mod snapshot;
pub mod stream;
