//! Seawall stands between an application and its outside vendors.

pub mod alerts;
pub mod cli;
pub mod config;
pub mod demo;
pub mod engine;
pub mod http;
pub mod ids;
mod large;
mod mender;
pub mod node;
pub mod service;
pub mod store;
mod trust;
pub mod vendor;
pub mod view;
