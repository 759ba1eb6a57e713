//! The database that is in use, of either kind.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use sqlx::SqlitePool;
use tokio::sync::Mutex;

use super::postgres::Postgres;
use super::sqlite_writer::SqliteWriter;
use super::{Row, Tx, format, sqlite};

/// For work outside a batch, which competes for SQLite's lock with a busy server.
const LONG_PATIENCE: Duration = Duration::from_secs(60);

/// Where the data lives, as the config names it.
#[derive(Clone, PartialEq)]
pub enum Database {
    Sqlite(PathBuf),
    /// The URL may hold a password, so it is never shown.
    Postgres(String),
}

#[derive(Clone)]
pub enum Db {
    Sqlite {
        read: SqlitePool,
        writer: SqliteWriter,
        /// For the libraries that write through sqlx: migrations and sessions.
        aside: SqlitePool,
        file: &'static File,
        /// Held while the log is being copied into the file.
        checkpoint: Arc<Mutex<()>>,
    },
    Postgres(Postgres),
}

impl Db {
    /// Connects, creating and migrating the database as needed. A newer format is refused.
    pub async fn open(database: &Database) -> anyhow::Result<Self> {
        let open = async {
            let db = match database {
                Database::Sqlite(path) => sqlite::open(path).await?,
                Database::Postgres(url) => Self::Postgres(Postgres::open(url).await?),
            };
            format::stored(&mut db.read().await?).await?;
            anyhow::Ok(db)
        };
        open.await.with_context(|| match database {
            Database::Sqlite(path) => format!("cannot open the database {}", path.display()),
            Database::Postgres(_) => "cannot open the PostgreSQL database".to_owned(),
        })
    }

    /// Begins the one write transaction that may run at a time, on any node.
    pub async fn write(&self) -> sqlx::Result<Tx> {
        match self {
            Self::Sqlite { writer, .. } => writer.begin(sqlite::BUSY_TIMEOUT).await.map(Tx::SqliteWrite),
            Self::Postgres(server) => server.write().await.map(Tx::Postgres),
        }
    }

    pub(super) async fn write_patiently(&self) -> sqlx::Result<Tx> {
        match self {
            Self::Sqlite { writer, .. } => writer.begin(LONG_PATIENCE).await.map(Tx::SqliteWrite),
            Self::Postgres(_) => self.write().await,
        }
    }

    /// Begins a read in which every statement sees the same moment. Drop it to end it.
    pub async fn read(&self) -> sqlx::Result<Tx> {
        match self {
            Self::Sqlite { read, .. } => read.begin().await.map(Tx::SqliteRead),
            Self::Postgres(server) => server.read().await.map(Tx::Postgres),
        }
    }

    /// One statement by itself, which takes PostgreSQL one round trip.
    pub(super) async fn read_once(&self, select: &'static str) -> sqlx::Result<Vec<Row>> {
        Ok(match self {
            Self::Sqlite { read, .. } => {
                sqlx::query(select).fetch_all(read).await?.into_iter().map(Row::Sqlite).collect()
            }
            Self::Postgres(server) => server.read_once(select).await?.into_iter().map(Row::Postgres).collect(),
        })
    }

    /// For a thread with a runtime of its own. A connection is served by the runtime that opened it.
    pub fn with_own_writer(&self) -> Self {
        match self {
            Self::Sqlite { .. } => self.clone(),
            Self::Postgres(server) => Self::Postgres(server.with_own_writer()),
        }
    }

    /// The upkeep that a server does for as long as it runs. PostgreSQL does its own.
    pub async fn upkeep(self) {
        if let Self::Sqlite { writer, aside, file, checkpoint, .. } = self
            && let Err(error) = super::checkpoints::keep_log_short(&aside, &writer, file, &checkpoint).await
        {
            tracing::warn!(%error, "cannot checkpoint in the background, so some commits will be slow");
        }
    }

    /// Comes before each write of files. They would fill the log faster than a checkpoint empties it, and every
    /// submitter would then wait for the rest.
    pub async fn wait_out_checkpoint(&self) {
        if let Self::Sqlite { checkpoint, .. } = self {
            drop(checkpoint.lock().await);
        }
    }

    /// Takes the traces of deleted rows out of SQLite's files. False if it must be tried again.
    /// PostgreSQL gives a client no such means.
    pub async fn scrub(&self) -> anyhow::Result<bool> {
        match self {
            Self::Sqlite { writer, aside, file, .. } => super::scrub::run(aside, writer, file).await,
            Self::Postgres(_) => Ok(true),
        }
    }

    pub fn has_other_nodes(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite { read, writer, aside, .. } => {
                read.close().await;
                aside.close().await;
                writer.close().await;
            }
            Self::Postgres(server) => server.close().await,
        }
    }
}
