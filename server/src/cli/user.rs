use std::io::{self, Read};

use anyhow::Context;
use clap::Subcommand;
use seawall_api::{Role, Time};

use super::{role_parser, table};
use crate::store::Db;
use crate::store::access::password::checked_hash;
use crate::store::access::{AccessChange, users};

/// Several times the longest password, so that a wrong file is refused without being read through.
const MAX_STDIN_BYTES: u64 = 4096;

const ROLES: [(Role, &str); 3] = [
    (Role::Viewer, "Sees everything but inputs and results"),
    (Role::Operator, "Also sees those, and intervenes"),
    (Role::Admin, "Also manages users and keys"),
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
    /// Add a user
    Add {
        name: String,
        #[arg(long, value_parser = role_parser(ROLES))]
        role: Role,
        #[command(flatten)]
        password: PasswordSource,
    },
    /// List the users
    List,
    /// Set a user's password, and sign them out everywhere
    Passwd {
        name: String,
        #[command(flatten)]
        password: PasswordSource,
    },
    /// Change a user's role, and sign them out everywhere
    Role {
        name: String,
        #[arg(value_parser = role_parser(ROLES))]
        role: Role,
    },
    /// Sign a user out everywhere, and refuse their sign-ins
    Disable { name: String },
    /// Let a disabled user sign in again
    Enable { name: String },
    /// Let an admin sign in with their password for an hour, though passwords are turned off
    Rescue { name: String },
}

#[derive(clap::Args)]
struct PasswordSource {
    /// Read the password from standard input instead of asking for it
    #[arg(long)]
    password_stdin: bool,
}

impl PasswordSource {
    fn read(&self) -> anyhow::Result<String> {
        if self.password_stdin {
            let text = io::read_to_string(io::stdin().take(MAX_STDIN_BYTES))
                .context("cannot read the password from standard input")?;
            return Ok(text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned());
        }
        let no_terminal = "there is no terminal to ask for the password; pipe it in and add --password-stdin";
        anyhow::ensure!(io::IsTerminal::is_terminal(&io::stdin()), no_terminal);
        let password = rpassword::prompt_password("Password: ").context(no_terminal)?;
        let again = rpassword::prompt_password("The same again: ").context(no_terminal)?;
        anyhow::ensure!(password == again, "the two passwords differ; nothing was changed");
        Ok(password)
    }
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let db = args.config.open_db().await?;
    let outcome = carry_out(&db, args.command).await;
    db.close().await;
    outcome
}

async fn carry_out(db: &Db, command: Command) -> anyhow::Result<()> {
    match command {
        Command::Add { name, role, password } => {
            // The name is checked first, so that nobody types a password twice in vain.
            let name = users::free_name(&mut db.read().await?, &name).await?;
            let password_hash = checked_hash(&password.read()?).await?;
            AccessChange::AddUser { role, password_hash }.by_command(db, &name).await?;
            println!("Added {name} as {}.", role.as_str());
        }
        Command::List => {
            let users = users::list(&mut db.read().await?).await?;
            let rows = users.into_iter().map(|user| {
                let status = if user.disabled { "disabled" } else { "enabled" };
                [user.name, user.role.as_str().into(), status.into(), Time(user.created_at).to_string()]
            });
            table::print(["NAME", "ROLE", "STATUS", "ADDED"], rows)?;
        }
        Command::Passwd { name, password } => {
            users::existing(&mut db.read().await?, &name).await?;
            let password_hash = checked_hash(&password.read()?).await?;
            AccessChange::SetPassword { password_hash }.by_command(db, &name).await?;
            println!("{name} has a new password, and is signed out everywhere.");
        }
        Command::Role { name, role } => match AccessChange::SetRole(role).by_command(db, &name).await? {
            true => println!("{name} has the role {}.", role.as_str()),
            false => println!("{name} has the role {} already. Nothing was changed.", role.as_str()),
        },
        Command::Disable { name } => match AccessChange::SetDisabled(true).by_command(db, &name).await? {
            true => println!("{name} is disabled, and signed out everywhere."),
            false => println!("{name} is disabled already. Nothing was changed."),
        },
        Command::Rescue { name } => {
            AccessChange::Rescue.by_command(db, &name).await?;
            println!("{name} can sign in with their password for the next hour.");
        }
        Command::Enable { name } => match AccessChange::SetDisabled(false).by_command(db, &name).await? {
            true => println!("{name} can sign in."),
            false => println!("{name} can sign in already. Nothing was changed."),
        },
    }
    Ok(())
}
