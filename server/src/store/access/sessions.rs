//! Sessions, kept by tower-sessions. One is written at sign-in, deleted at sign-out or expiry, and only read between.

use std::collections::HashMap;

use serde_json::json;
use time::{Duration, OffsetDateTime};
use tower_sessions::session::{Id, Record};
use tower_sessions::session_store::{Error, Result};
use tower_sessions::{ExpiredDeletion, SessionStore};
use tower_sessions_sqlx_store::SqliteStore;

use super::users::User;
use crate::store::postgres::{SessionRows, promptly};
use crate::store::sqlite_writer::SqliteWriter;
use crate::store::{Db, Sql};

/// A working week, so that signing in again seldom interrupts a call.
const SESSION_LIFETIME: Duration = Duration::days(7);
/// A shift. Only a sign-in shows that the provider has taken someone out of a group.
const SINGLE_SIGN_ON_LIFETIME: Duration = Duration::hours(12);

pub enum Sessions {
    Sqlite { read: SqliteStore, write: SqliteStore, writer: SqliteWriter },
    Postgres(SessionRows),
}

/// Whose session it is, and the user's epoch when it began.
pub struct Owner {
    pub name: String,
    pub epoch: i64,
}

impl Sessions {
    pub async fn open(db: &Db) -> sqlx::Result<Self> {
        match db {
            Db::Sqlite { read, writer, aside, .. } => {
                let write = SqliteStore::new(aside.clone());
                in_turn(writer, write.migrate()).await?;
                Ok(Self::Sqlite { read: SqliteStore::new(read.clone()), write, writer: writer.clone() })
            }
            Db::Postgres(server) => Ok(Self::Postgres(server.sessions.clone())),
        }
    }

    pub async fn begin(&self, id: Id, user: &User) -> Result<()> {
        let data = HashMap::from([("name".to_owned(), json!(user.name)), ("epoch".to_owned(), json!(user.epoch))]);
        let lifetime = if user.subject.is_some() { SINGLE_SIGN_ON_LIFETIME } else { SESSION_LIFETIME };
        let record = Record { id, data, expiry_date: OffsetDateTime::now_utc() + lifetime };
        match self {
            Self::Sqlite { write, writer, .. } => in_time(in_turn(writer, write.save(&record))).await,
            Self::Postgres(rows) => rows.save(&record).await.map_err(backend),
        }
    }

    pub async fn owner(&self, id: Id) -> Result<Option<Owner>> {
        let record = match self {
            Self::Sqlite { read, .. } => in_time(read.load(&id)).await?,
            Self::Postgres(rows) => rows.load(id).await.map_err(backend)?,
        };
        Ok(record.and_then(|Record { data, .. }| {
            Some(Owner { name: data.get("name")?.as_str()?.to_owned(), epoch: data.get("epoch")?.as_i64()? })
        }))
    }

    pub async fn end(&self, id: Id) -> Result<()> {
        // Anyone may ask, so a made-up id must not cost a turn at the write connection.
        match (self.owner(id).await?, self) {
            (Some(_), Self::Sqlite { write, writer, .. }) => in_time(in_turn(writer, write.delete(&id))).await,
            (Some(_), Self::Postgres(rows)) => rows.delete(id).await.map_err(backend),
            (None, _) => Ok(()),
        }
    }

    pub async fn delete_expired(&self) -> Result<()> {
        match self {
            Self::Sqlite { write, writer, .. } => in_turn(writer, write.delete_expired()).await,
            Self::Postgres(rows) => rows.delete_expired().await.map_err(backend),
        }
    }
}

/// A busy batch loop would otherwise hardly ever leave SQLite's lock free.
async fn in_turn<T>(writer: &SqliteWriter, write: impl Future<Output = T>) -> T {
    let _turn = writer.turn().await;
    write.await
}

/// The store has no limit of its own on a disk that hangs.
async fn in_time<T>(exchange: impl Future<Output = Result<T>>) -> Result<T> {
    promptly(async { Ok(exchange.await) }).await.map_err(backend)?
}

fn backend(error: sqlx::Error) -> Error {
    Error::Backend(error.to_string())
}

/// The same on every node of this installation, and different in any other.
pub async fn installation_id(db: &Db) -> sqlx::Result<String> {
    let row = db.read().await?.fetch_one(Sql::new("SELECT id FROM installation")).await?;
    row.get(0)
}
