//! Connections that are never waited on for long. One that errs or hangs is closed, so the next goes to wherever the
//! server's name points by then. sqlx's pool would keep a hung one, since it pings each on return with no time limit.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection, Row, SqlSafeStr};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::hosts::Hosts;
use crate::store::{Given, has_code};

/// A server that says nothing for this long counts as down.
pub(super) const ANSWER_WITHIN: Duration = Duration::from_secs(8);
const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(8);
const READ_ONLY: &str = "25006";

pub(super) type Statement = Query<'static, sqlx::Postgres, PgArguments>;

pub(in crate::store) async fn promptly<T>(exchange: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let silence = || io::Error::new(io::ErrorKind::TimedOut, format!("no answer within {ANSWER_WITHIN:?}"));
    timeout(ANSWER_WITHIN, exchange).await.map_err(|_| silence())?
}

pub(super) struct Connections {
    hosts: Arc<Hosts>,
    settings: &'static str,
    places: Arc<Semaphore>,
    /// Each with the generation of `hosts` that it was opened in.
    idle: Mutex<Vec<(PgConnection, u64)>>,
}

/// It is rolled back when dropped.
pub struct Transaction {
    connection: Option<PgConnection>,
    generation: u64,
    home: Arc<Connections>,
    place: Option<OwnedSemaphorePermit>,
    /// Changes that have not been sent yet, by table.
    queued: BTreeMap<&'static str, Vec<Given>>,
    /// What a write transaction read as it got the lock.
    pub(in crate::store) found: Option<PgRow>,
}

impl Connections {
    pub fn new(hosts: Arc<Hosts>, settings: &'static str, limit: usize) -> Arc<Self> {
        Arc::new(Self { hosts, settings, places: Arc::new(Semaphore::new(limit)), idle: Mutex::default() })
    }

    /// A transaction that has yet to `begin`.
    pub async fn reserve(self: &Arc<Self>) -> sqlx::Result<Transaction> {
        let place = timeout(WAIT_FOR_CONNECTION, self.places.clone().acquire_owned()).await;
        let place = place.map_err(|_| sqlx::Error::PoolTimedOut)?.map_err(|_| sqlx::Error::PoolClosed)?;
        let (generation, mut idle) = (self.hosts.generation(), self.idle());
        idle.retain(|(_, opened_in)| *opened_in >= generation);
        let connection = idle.pop().map(|(connection, _)| connection);
        let (home, place) = (self.clone(), Some(place));
        Ok(Transaction { connection, generation, home, place, queued: BTreeMap::new(), found: None })
    }

    /// With connections of its own, and the same places.
    pub fn apart(&self) -> Arc<Self> {
        let (hosts, places) = (self.hosts.clone(), self.places.clone());
        Arc::new(Self { hosts, settings: self.settings, places, idle: Mutex::default() })
    }

    pub async fn close(&self) {
        self.places.close();
        let idle = std::mem::take(&mut *self.idle());
        futures_util::future::join_all(idle.into_iter().map(|(connection, _)| connection.close())).await;
    }

    async fn connect(&self) -> sqlx::Result<PgConnection> {
        let mut connection = self.hosts.connect().await.map_err(io::Error::other)?;
        promptly(connection.execute(self.settings)).await?;
        Ok(connection)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(PgConnection, u64)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Transaction {
    /// Connects anew if the server has closed the connection since it was last used, as after a restart.
    pub(super) async fn begin(&mut self, statements: &'static str) -> sqlx::Result<Vec<PgRow>> {
        if self.connection.is_some() {
            match self.resume(statements).await {
                Ok(Some(rows)) => return Ok(rows),
                Err(error) if !is_closed(&error) => return Err(error),
                Ok(None) | Err(_) => {}
            }
        }
        self.generation = self.home.hosts.generation();
        // Boxed, or every future that begins a transaction would carry its size.
        self.connection = Some(Box::pin(self.home.connect()).await?);
        self.run(statements).await
    }

    /// None if the server has turned read-only and another must be sought. A node with nothing to write would
    /// otherwise go on reading a former primary's stale rows.
    async fn resume(&mut self, statements: &'static str) -> sqlx::Result<Option<Vec<PgRow>>> {
        if !self.home.hosts.must_take_writes() {
            return self.run(statements).await.map(Some);
        }
        let mut rows = self.run(AssertSqlSafe(format!("{statements}; SHOW default_transaction_read_only"))).await?;
        let takes_writes = rows.pop().ok_or(sqlx::Error::RowNotFound)?.try_get::<&str, _>(0)? == "off";
        self.connection.take_if(|_| !takes_writes);
        Ok(takes_writes.then_some(rows))
    }

    async fn run(&mut self, statements: impl SqlSafeStr) -> sqlx::Result<Vec<PgRow>> {
        let outcome = promptly(self.connection()?.fetch_all(statements.into_sql_str())).await;
        self.close_on_error(outcome)
    }

    pub(in crate::store) async fn execute(&mut self, statement: Statement) -> sqlx::Result<u64> {
        self.send_queued().await?;
        let outcome = promptly(statement.execute(self.connection()?)).await;
        self.close_on_error(outcome).map(|done| done.rows_affected())
    }

    pub(in crate::store) async fn fetch(&mut self, statement: Statement) -> sqlx::Result<Vec<PgRow>> {
        self.send_queued().await?;
        let outcome = promptly(statement.fetch_all(self.connection()?)).await;
        self.close_on_error(outcome)
    }

    pub(in crate::store) async fn queue(&mut self, table: &'static str, changes: Vec<Given>) -> sqlx::Result<()> {
        if !changes.is_empty() {
            if self.queued.contains_key(table) {
                self.send_queued().await?;
            }
            self.queued.insert(table, changes);
        }
        Ok(())
    }

    async fn send_queued(&mut self) -> sqlx::Result<()> {
        if self.queued.is_empty() {
            return Ok(());
        }
        let statement = Given::changes_for_postgres(std::mem::take(&mut self.queued).values().flatten());
        let outcome = promptly(statement.execute(self.connection()?)).await;
        self.close_on_error(outcome).map(drop)
    }

    pub(in crate::store) async fn commit(mut self) -> sqlx::Result<()> {
        self.send_queued().await?;
        self.run("COMMIT").await?;
        self.put_back();
        Ok(())
    }

    /// For a connection that is in no transaction.
    pub(super) fn put_back(mut self) {
        self.home.idle().extend(self.connection.take().map(|connection| (connection, self.generation)));
    }

    fn connection(&mut self) -> sqlx::Result<&mut PgConnection> {
        self.connection.as_mut().ok_or_else(|| io::Error::from(io::ErrorKind::NotConnected).into())
    }

    fn close_on_error<T>(&mut self, outcome: sqlx::Result<T>) -> sqlx::Result<T> {
        let Err(error) = &outcome else { return outcome };
        self.connection = None;
        if let sqlx::Error::Io(_) = error {
            // A server that is silent on one connection is silent on the others, and each would cost another wait.
            self.home.idle().clear();
        } else if has_code(error, READ_ONLY) {
            // The server may have handed over to another, and the readers must follow.
            self.home.hosts.retire_connections();
        }
        outcome
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        let (Some(mut connection), Ok(runtime)) = (self.connection.take(), tokio::runtime::Handle::try_current())
        else {
            return;
        };
        let (home, place, generation) = (self.home.clone(), self.place.take(), self.generation);
        runtime.spawn(async move {
            if promptly(connection.execute("ROLLBACK")).await.is_ok() {
                home.idle().push((connection, generation));
            }
            drop(place);
        });
    }
}

/// The codes of class 57P are the server's farewells.
fn is_closed(error: &sqlx::Error) -> bool {
    match error {
        sqlx::Error::Io(error) => error.kind() != io::ErrorKind::TimedOut,
        sqlx::Error::Database(error) => error.code().is_some_and(|code| code.starts_with("57P")),
        _ => false,
    }
}
