//! Databases that fail, and nodes that share one. What is under `postgres` runs on PostgreSQL whatever the suite runs on.

mod chaos;
pub mod failing;
mod outage;
mod postgres;
pub mod server;
