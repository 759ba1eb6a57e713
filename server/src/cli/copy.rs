use anyhow::{bail, ensure};

use crate::config::Config;
use crate::store::{Database, Db, ServeLock, copy};
use crate::view::counted;

#[derive(clap::Args)]
pub struct Args {
    /// An empty PostgreSQL database. Its password may be in PGPASSWORD
    #[arg(long, value_name = "URL")]
    to: String,
    #[command(flatten)]
    config: super::ConfigFile,
}

pub async fn run(Args { to, config }: Args) -> anyhow::Result<()> {
    let database = Config::database_of(&config.path)?;
    let Database::Sqlite(path) = &database else {
        bail!("this command moves SQLite to PostgreSQL, and `database` is PostgreSQL already")
    };
    ensure!(path.exists(), "there is no database at {} yet", path.display());
    ensure!(
        to.starts_with("postgres://") || to.starts_with("postgresql://"),
        "--to must be a URL such as postgres://USER@HOST/DATABASE"
    );
    let _lock = ServeLock::take(&database)?;
    let source = Db::open(&database).await?;
    let copied = copy::to_postgres(&source, &to).await;
    source.close().await;
    let copied = copied?;
    println!(
        "Copied {} and all else to PostgreSQL, and marked {} as moved.\nSet `database` to that URL, and start the server.",
        counted(copied.processes, "process", "processes"),
        path.display()
    );
    if copied.is_repeat {
        println!("It had been moved before, so the server pauses its vendors first.");
    }
    Ok(())
}
