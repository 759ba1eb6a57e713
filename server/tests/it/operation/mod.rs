//! Running it: backups, retention, reloading, proxies, stopping and metrics.

mod backup;
mod metrics;
mod proxies;
mod references;
pub mod reload;
mod retention;
mod rotation;
mod stopping;
