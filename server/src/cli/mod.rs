//! The command line: one file per command.

mod backup;
mod check;
mod copy;
mod demo;
mod dismiss;
mod init;
mod key;
mod recount;
mod restored;
mod serve;
mod show;
mod table;
mod try_vendor;
mod user;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use seawall_api::Role;

use crate::config::Config;
use crate::store::Db;

/// Sees work through outside vendors with retries, breakers, failover, polling, deadlines and strict order.
#[derive(Parser)]
#[command(name = "seawall", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a throwaway instance with simulated vendors and traffic
    Demo(demo::Args),
    /// Write a commented seawall.toml
    Init(init::Args),
    /// Check the config
    Check(check::Args),
    /// Print a vendor with its preset merged in
    Show(show::Args),
    /// Show the requests that a vendor would get, send them, or judge a saved reply
    Try(try_vendor::Args),
    /// Migrate the database and serve
    Serve(ConfigFile),
    /// Manage the people who sign in to the dashboard
    User(user::Args),
    /// Manage API keys
    Key(key::Args),
    /// Write a consistent copy of a live SQLite database
    Backup(backup::Args),
    /// Move a stopped installation from SQLite to an empty PostgreSQL
    Copy(copy::Args),
    /// Mark a database that was restored by other means, so that it starts with its vendors paused
    Restored(ConfigFile),
    /// Rebuild counts, lanes and timers from the rows, and take back repaired processes
    Recount(ConfigFile),
    /// Give up on damaged rows, so that later work on their order keys goes on
    Dismiss(dismiss::Args),
}

#[derive(clap::Args)]
struct ConfigFile {
    /// The config file
    #[arg(long = "config", value_name = "FILE", default_value = "seawall.toml", global = true)]
    path: PathBuf,
}

impl ConfigFile {
    async fn open_db(&self) -> anyhow::Result<Db> {
        let db = Db::open(&Config::database_of(&self.path)?).await?;
        crate::store::copy::ensure_not_moved(&db).await.map(|()| db)
    }
}

/// Takes one of these roles, each of which comes with its line of help.
fn role_parser(roles: [(Role, &'static str); 3]) -> impl TypedValueParser<Value = Role> {
    let names = roles.map(|(role, help)| PossibleValue::new(role.as_str()).help(help));
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value::<Role>(name.into()))
}

#[tokio::main]
pub async fn run() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Demo(args) => demo::run(args).await,
        Command::Init(args) => init::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Try(args) => try_vendor::run(args).await,
        Command::Serve(file) => serve::run(&file).await,
        Command::User(args) => user::run(args).await,
        Command::Key(args) => key::run(args).await,
        Command::Backup(args) => backup::run(args).await,
        Command::Copy(args) => copy::run(args).await,
        Command::Restored(file) => restored::run(&file).await,
        Command::Recount(file) => recount::run(&file).await,
        Command::Dismiss(args) => dismiss::run(args).await,
    };
    for damage in crate::store::damage::take_noticed() {
        eprintln!("warning: passed over {damage}");
    }
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
