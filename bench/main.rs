//! Drives the release binary over HTTP and prints the tables of docs/operate/performance.md.

mod config;
mod load;
mod readers;
mod relay;
mod report;
mod scenarios;
mod server;
mod uploads;
mod urgent;
mod vendor;
mod wire;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;

use scenarios::{Bench, Scenario};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
pub struct Options {
    /// What to measure; by default all of it. The relay always runs.
    scenarios: Vec<Scenario>,
    /// How long each rate is sustained
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// Finished processes in the database for `stored`
    #[arg(long, default_value_t = 2_000_000)]
    stored: usize,
    /// Processes that wait in `stopped`, `blocked`, `scheduled` and `urgent`
    #[arg(long, default_value_t = 500_000)]
    backlog: usize,
    /// An empty PostgreSQL database for `postgres`, which is left out without one
    #[arg(long)]
    postgres: Option<String>,
    /// Run `uploads` on that database in place of SQLite
    #[arg(long)]
    uploads_on_postgres: bool,
    #[arg(long, default_value = env!("CARGO_BIN_EXE_seawall"))]
    binary: PathBuf,
    /// Where databases go; it must be on the disk that you mean to measure
    #[arg(long, default_value = env!("CARGO_TARGET_TMPDIR"))]
    folder: PathBuf,
    /// Serve as the relay to this vendor
    #[arg(long, hide = true)]
    relay_to: Option<SocketAddr>,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn duration(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    seawall::service::raise_open_file_limit();
    match options.relay_to {
        Some(vendor) => tokio::runtime::Runtime::new()?.block_on(relay::serve(vendor)),
        // One thread for the load and the vendor, so that they take as little as they can from what is measured.
        None => tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(Bench::new(options).run()),
    }
}
