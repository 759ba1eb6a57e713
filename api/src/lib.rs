//! The JSON shapes that the server and the dashboard share.

mod access;
mod audit;
mod demo;
pub mod desk;
mod file;
mod health;
mod intervention;
mod list;
mod overview;
mod problem;
mod process;
mod published;
mod raw_json;
pub mod reports;
mod time;
mod timeline;
mod traffic;
mod vendor;
mod writing;

pub use access::*;
pub use audit::*;
pub use demo::*;
pub use file::*;
pub use health::*;
pub use intervention::*;
pub use list::*;
pub use overview::*;
pub use problem::*;
pub use process::*;
pub use published::*;
pub use raw_json::*;
pub use time::*;
pub use timeline::*;
pub use traffic::*;
pub use vendor::*;
pub use writing::*;
