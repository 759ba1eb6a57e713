//! What the tests share: the real binary in a folder of its own, clients for it, and servers for it to call.

mod app;
mod client;
mod clock;
mod database;
mod folder;
mod form;
mod guide;
pub mod keys;
mod mock;
mod port;
mod tables;
mod wait;

pub use app::TestApp;
pub use client::{Answer, Client, LiveStream};
pub use database::{TestDatabase, administer};
pub use folder::{Folder, Output, PASSWORD};
pub use form::Form;
pub use guide::Guide;
pub use mock::{Gate, Mock, Received, Reply};
pub use port::Port;
pub use wait::{PATIENCE, eventually, within_patience};
