use std::path::Path;

use clap::Subcommand;
use seawall_api::{Role, Time};

use super::{role_parser, table};
use crate::store::Db;
use crate::store::access::{AccessChange, keys};

const ROLES: [(Role, &str); 3] = [
    (Role::App, "Submits processes, and reads one by its id"),
    (Role::Viewer, "Reads everything but inputs and results"),
    (Role::Operator, "Also reads those, and intervenes"),
];

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    config: super::ConfigFile,
}

#[derive(Subcommand)]
enum Command {
    /// Make a key and print it; it cannot be shown again
    Add {
        name: String,
        #[arg(long, value_parser = role_parser(ROLES))]
        role: Role,
        /// Limit an app key to this flow; may be repeated
        #[arg(long = "flow", value_name = "FLOW")]
        flows: Vec<String>,
    },
    /// List the keys
    List,
    /// Stop a key from working, at once
    Revoke { name: String },
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let db = args.config.open_db().await?;
    let outcome = carry_out(&db, args.command, &args.config.path).await;
    db.close().await;
    outcome
}

async fn carry_out(db: &Db, command: Command, config: &Path) -> anyhow::Result<()> {
    match command {
        Command::Add { name, role, flows } => {
            check_flows(config, &flows)?;
            let (secret, add) = keys::generate(role, flows);
            add.by_command(db, &name).await?;
            println!("{secret}");
        }
        Command::List => {
            let keys = keys::list(&mut db.read().await?).await?;
            let rows = keys.into_iter().map(|key| {
                let flows = key.flows.map_or_else(|| "all".to_owned(), |flows| flows.join(","));
                let status = if key.revoked { "revoked" } else { "active" };
                [key.name, key.role.as_str().into(), flows, status.into(), Time(key.created_at).to_string()]
            });
            table::print(["NAME", "ROLE", "FLOWS", "STATUS", "ADDED"], rows)?;
        }
        Command::Revoke { name } => {
            AccessChange::RevokeKey.by_command(db, &name).await?;
            tokio::time::sleep(keys::TRUSTED_FOR).await;
            println!("{name} is revoked.");
        }
    }
    Ok(())
}

/// Reads the names alone, because the whole config loads only where the vendors' secrets are at hand.
fn check_flows(config: &Path, wanted: &[String]) -> anyhow::Result<()> {
    let file: toml::Table = std::fs::read_to_string(config)?.parse()?;
    let flows = file.get("flows").and_then(toml::Value::as_table);
    let known: Vec<&str> = flows.into_iter().flat_map(toml::Table::keys).map(String::as_str).collect();
    match wanted.iter().find(|flow| !known.contains(&flow.as_str())) {
        Some(flow) => anyhow::bail!("{} has no flow named {flow:?}; its flows are {known:?}", config.display()),
        None => Ok(()),
    }
}
