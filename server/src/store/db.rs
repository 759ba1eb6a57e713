//! The one place that knows which database is in use.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use seawall_policy::Ms;
use sqlx::{Sqlite, SqlitePool, Transaction};
use tokio::sync::Mutex;

use super::postgres::{self, Postgres};
use super::{Row, Rows, Sql, format, has_code, sqlite};

/// Each try waits out the busy timeout.
const LOCK_TRIES: u32 = 12;
const SQLITE_BUSY: &str = "5";

/// Where the data lives, as the config names it.
#[derive(Clone, PartialEq)]
pub enum Database {
    Sqlite(PathBuf),
    /// The URL may hold a password, so it is never shown.
    Postgres(String),
}

#[derive(Clone)]
pub enum Db {
    /// `write` has one connection, so that writers of this program queue instead of meeting a lock.
    Sqlite {
        read: SqlitePool,
        write: SqlitePool,
        file: &'static File,
        /// Held while the log is being copied into the file.
        checkpoint: Arc<Mutex<()>>,
    },
    Postgres(Postgres),
}

pub enum Tx {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(postgres::Transaction),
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
            Self::Sqlite { write, .. } => write.begin_with("BEGIN IMMEDIATE").await.map(Tx::Sqlite),
            Self::Postgres(server) => server.write().await.map(Tx::Postgres),
        }
    }

    /// The same, for work outside a batch, which competes for SQLite's lock with a busy server.
    pub(super) async fn write_patiently(&self) -> sqlx::Result<Tx> {
        for _ in 1..LOCK_TRIES {
            match self.write().await {
                Err(error) if has_code(&error, SQLITE_BUSY) => {}
                begun => return begun,
            }
        }
        self.write().await
    }

    /// Begins a read in which every statement sees the same moment. Drop it to end it.
    pub async fn read(&self) -> sqlx::Result<Tx> {
        match self {
            Self::Sqlite { read, .. } => read.begin().await.map(Tx::Sqlite),
            Self::Postgres(server) => server.read().await.map(Tx::Postgres),
        }
    }

    /// The upkeep that a server does for as long as it runs. PostgreSQL does its own.
    pub async fn upkeep(self) {
        if let Self::Sqlite { write, file, checkpoint, .. } = self
            && let Err(error) = super::checkpoints::keep_log_short(write, file, &checkpoint).await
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
            Self::Sqlite { write, file, .. } => super::scrub::run(write, file).await,
            Self::Postgres(_) => Ok(true),
        }
    }

    pub fn has_other_nodes(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite { read, write, .. } => {
                read.close().await;
                write.close().await;
            }
            Self::Postgres(server) => server.close().await,
        }
    }
}

impl Tx {
    /// The database's clock, which all nodes share.
    pub async fn now(&mut self) -> sqlx::Result<Ms> {
        if let Some(now) = super::clock::stopped_at() {
            return Ok(now);
        }
        match self {
            Self::Sqlite(_) => Ok(jiff::Timestamp::now().as_millisecond()),
            Self::Postgres(_) => {
                let clock = Sql::new("SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint");
                self.fetch_one(clock).await?.get(0)
            }
        }
    }

    /// Returns how many rows changed.
    pub async fn execute(&mut self, sql: Sql) -> sqlx::Result<u64> {
        Ok(match self {
            Self::Sqlite(tx) => sql.for_sqlite().execute(&mut **tx).await?.rows_affected(),
            Self::Postgres(tx) => tx.execute(sql.for_postgres()).await?,
        })
    }

    /// Deletes every row of a table, in less than a statement's time limit however many they are.
    pub async fn empty(&mut self, table: &'static str) -> sqlx::Result<()> {
        let verb = if matches!(self, Self::Sqlite(_)) { "DELETE FROM" } else { "TRUNCATE" };
        self.execute(Sql::new(format!("{verb} {table}"))).await.map(drop)
    }

    pub async fn fetch(&mut self, sql: Sql) -> sqlx::Result<Vec<Row>> {
        Ok(match self {
            Self::Sqlite(tx) => sql.for_sqlite().fetch_all(&mut **tx).await?.into_iter().map(Row::Sqlite).collect(),
            Self::Postgres(tx) => tx.fetch(sql.for_postgres()).await?.into_iter().map(Row::Postgres).collect(),
        })
    }

    /// Returns what `read` makes of each row.
    pub async fn fetch_as<T>(&mut self, sql: Sql, read: fn(&Row) -> sqlx::Result<T>) -> sqlx::Result<Vec<T>> {
        self.fetch(sql).await?.iter().map(read).collect()
    }

    pub async fn fetch_one(&mut self, sql: Sql) -> sqlx::Result<Row> {
        self.fetch_optional(sql).await?.ok_or(sqlx::Error::RowNotFound)
    }

    pub async fn fetch_optional(&mut self, sql: Sql) -> sqlx::Result<Option<Row>> {
        Ok(self.fetch(sql).await?.into_iter().next())
    }

    /// Runs a statement that reads `rows` as the table `given`, unless there are none. `columns` names them and their
    /// types, as in `"id BIGINT, flow TEXT"`.
    /// The rows may be taken in several parts, so the statement must treat each by itself.
    pub async fn write_rows(&mut self, columns: &str, rows: Rows, text: impl AsRef<str>) -> sqlx::Result<()> {
        self.read_rows(columns, rows, text).await.map(drop)
    }

    /// The same, for a statement that returns rows.
    pub async fn read_rows(&mut self, columns: &str, rows: Rows, text: impl AsRef<str>) -> sqlx::Result<Vec<Row>> {
        let mut answer = Vec::new();
        match self {
            _ if rows.is_empty() => {}
            Self::Postgres(tx) => {
                let query = rows.into_postgres_arrays(columns, text.as_ref());
                answer.extend(tx.fetch(query).await?.into_iter().map(Row::Postgres));
            }
            Self::Sqlite(tx) => {
                for query in rows.into_sqlite_lists(columns, text.as_ref()) {
                    answer.extend(query.fetch_all(&mut **tx).await?.into_iter().map(Row::Sqlite));
                }
            }
        }
        Ok(answer)
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        match self {
            Self::Sqlite(tx) => tx.commit().await,
            Self::Postgres(tx) => tx.commit().await,
        }
    }
}
