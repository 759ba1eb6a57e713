//! A transaction on either database.

use seawall_policy::Ms;
use sqlx::{Sqlite, Transaction};

use super::postgres::{self, NOW};
use super::sqlite_writer::Turn;
use super::{Given, Row, Rows, Sql, shared};

pub enum Tx {
    SqliteRead(Transaction<'static, Sqlite>),
    SqliteWrite(Turn),
    Postgres(postgres::Transaction),
}

impl Tx {
    pub(super) fn is_sqlite(&self) -> bool {
        !matches!(self, Self::Postgres(_))
    }

    /// The database's clock, which all nodes share.
    pub async fn now(&mut self) -> sqlx::Result<Ms> {
        if let Some(now) = super::clock::stopped_at() {
            return Ok(now);
        }
        match self {
            Self::SqliteRead(_) | Self::SqliteWrite(_) => Ok(jiff::Timestamp::now().as_millisecond()),
            Self::Postgres(_) => self.fetch_one(Sql::new(format!("SELECT {NOW}"))).await?.get(0),
        }
    }

    /// The time, and the global state's revision, as a write transaction found them when it got the lock.
    pub async fn found(&mut self) -> sqlx::Result<(Ms, Option<i64>)> {
        let Self::Postgres(tx) = self else {
            let row = self.fetch_optional(Sql::new(shared::REVISION)).await?;
            return Ok((self.now().await?, row.as_ref().and_then(shared::revision_in)));
        };
        let row = Row::Postgres(tx.found.take().ok_or(sqlx::Error::RowNotFound)?);
        Ok((super::clock::stopped_at().unwrap_or(row.get(1)?), shared::revision_in(&row)))
    }

    /// Returns how many rows changed.
    pub async fn execute(&mut self, sql: Sql) -> sqlx::Result<u64> {
        Ok(match self {
            Self::SqliteRead(tx) => sql.for_sqlite().execute(&mut **tx).await?.rows_affected(),
            Self::SqliteWrite(tx) => tx.execute(&sql)?,
            Self::Postgres(tx) => tx.execute(sql.for_postgres()).await?,
        })
    }

    /// Deletes every row of a table, in less than a statement's time limit however many they are.
    pub async fn empty(&mut self, table: &'static str) -> sqlx::Result<()> {
        let verb = if self.is_sqlite() { "DELETE FROM" } else { "TRUNCATE" };
        self.execute(Sql::new(format!("{verb} {table}"))).await.map(drop)
    }

    pub async fn fetch(&mut self, sql: Sql) -> sqlx::Result<Vec<Row>> {
        Ok(match self {
            Self::SqliteRead(tx) => sql.for_sqlite().fetch_all(&mut **tx).await?.into_iter().map(Row::Sqlite).collect(),
            Self::SqliteWrite(tx) => tx.fetch(&sql)?.into_iter().map(Row::SqliteWriter).collect(),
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

    /// Runs a statement that reads `rows` as the table `given`, unless there are none.
    pub async fn write_rows(&mut self, columns: &str, rows: Rows, text: impl Into<String>) -> sqlx::Result<()> {
        self.read_rows(columns, rows, text).await.map(drop)
    }

    /// The same, for a statement that returns rows.
    pub async fn read_rows(&mut self, columns: &str, rows: Rows, text: impl Into<String>) -> sqlx::Result<Vec<Row>> {
        self.run(Given::new(columns, rows, text)).await
    }

    async fn run(&mut self, given: Given) -> sqlx::Result<Vec<Row>> {
        let mut answer = Vec::new();
        match self {
            _ if given.is_empty() => {}
            Self::Postgres(tx) => answer.extend(tx.fetch(given.for_postgres()).await?.into_iter().map(Row::Postgres)),
            Self::SqliteRead(_) | Self::SqliteWrite(_) => {
                for sql in given.for_sqlite() {
                    answer.extend(self.fetch(sql).await?);
                }
            }
        }
        Ok(answer)
    }

    /// For statements that read and change only `table`, and no row twice. PostgreSQL gets them in one round trip with
    /// other tables', ahead of whatever else the transaction does next.
    pub(super) async fn change<const N: usize>(&mut self, table: &'static str, all: [Given; N]) -> sqlx::Result<()> {
        if let Self::Postgres(tx) = self {
            return tx.queue(table, all.into_iter().filter(|given| !given.is_empty()).collect()).await;
        }
        for given in all {
            self.run(given).await?;
        }
        Ok(())
    }

    /// For statements that each give one text for each part of their rows. It takes PostgreSQL one round trip.
    pub(super) async fn read_texts<const N: usize>(&mut self, all: [Given; N]) -> sqlx::Result<[Vec<String>; N]> {
        let mut texts = [const { Vec::new() }; N];
        if let Self::Postgres(tx) = self
            && !all.iter().all(Given::is_empty)
        {
            for row in tx.fetch(Given::values_for_postgres(&all)).await?.into_iter().map(Row::Postgres) {
                texts.iter_mut().enumerate().for_each(|(column, texts)| texts.push(row.lossy_text(column)));
            }
            return Ok(texts);
        }
        for (given, texts) in all.into_iter().zip(&mut texts) {
            texts.extend(self.run(given).await?.iter().map(|row| row.lossy_text(0)));
        }
        Ok(texts)
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        match self {
            Self::SqliteRead(tx) => tx.commit().await,
            Self::SqliteWrite(mut tx) => tx.execute(&Sql::new("COMMIT")).map(drop),
            Self::Postgres(tx) => tx.commit().await,
        }
    }
}
