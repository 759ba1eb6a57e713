//! Drives the release binary over HTTP and prints the tables of docs/operate/performance.md.

mod backlogs;
mod bench;
mod config;
mod distance;
mod large;
mod load;
mod rates;
mod readers;
mod relay;
mod report;
mod rig;
mod server;
mod size;
mod uploads;
mod urgent;
mod vendor;
mod wire;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;

use bench::{Bench, Scenario};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
pub struct Options {
    /// What to measure; by default all of it
    scenarios: Vec<Scenario>,
    /// How often each of two that are compared is measured
    #[arg(long, default_value_t = 5)]
    turns: u32,
    /// How long each turn is measured
    #[arg(long, default_value_t = 4)]
    seconds: u64,
    /// Finished processes in the database for `stored`
    #[arg(long, default_value_t = 2_000_000)]
    stored: usize,
    /// Processes that wait in `stopped`, `blocked`, `scheduled` and `urgent`
    #[arg(long, default_value_t = 500_000)]
    backlog: usize,
    /// A PostgreSQL server on which this role may create databases. Without one, its scenarios are left out
    #[arg(long)]
    postgres: Option<String>,
    /// Run `uploads` on PostgreSQL in place of SQLite
    #[arg(long)]
    uploads_on_postgres: bool,
    /// What runs graphile-worker
    #[arg(long, default_value = "node")]
    node: PathBuf,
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
    fn turn(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }

    /// Of a measurement that takes no turns.
    fn duration(&self) -> Duration {
        self.turn() * self.turns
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
