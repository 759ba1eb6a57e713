//! Tests of the real binary. They are one program, because each program is linked separately.

mod access;
mod cluster;
mod config;
mod damage;
mod demo;
mod desk;
mod engine;
mod example;
mod files;
mod harness;
mod health;
mod operation;
mod presets;
mod reports;
mod search;
mod stores;
mod traffic;
mod vendors;
