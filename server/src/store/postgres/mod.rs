//! PostgreSQL, which several nodes share. No node waits long for the server or for another node.

mod address;
mod connections;
mod hosts;
mod parameters;
mod pooler;
mod restores;
mod sessions;
mod tls;
mod tunnel;
mod write_lock;

use std::sync::Arc;

use anyhow::ensure;
use sqlx::Connection;
use sqlx::postgres::PgRow;

use address::Address;
use connections::Connections;
pub use connections::Transaction;
pub(super) use connections::promptly;
use hosts::Hosts;
pub use sessions::SessionRows;
pub(super) use write_lock::LOCK_NOT_AVAILABLE;

use super::schema;

pub(super) const NOW: &str = "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint";

const READERS: usize = 6;
const SESSION_CONNECTIONS: usize = 2;

/// Plans follow a statement's shape and not the statistics: a queue's tables are empty one minute and huge the next.
macro_rules! fixed_plans {
    () => {
        "SET jit = off; SET plan_cache_mode = force_generic_plan; SET max_parallel_workers_per_gather = 0;
         SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off; SET enable_material = off;
         SET enable_hashjoin = off; SET enable_mergejoin = off;"
    };
}

/// A statement gives up just before `promptly` does, so that the error names it. Keepalives free the connections
/// of a host that has vanished.
macro_rules! limits {
    () => {
        "SET statement_timeout = '7s'; SET tcp_user_timeout = '30s';
         SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4;"
    };
}

/// A stronger `synchronous_commit` than `on` is kept.
const WRITER: &str = concat!(
    fixed_plans!(),
    limits!(),
    "SET idle_in_transaction_session_timeout = '5s'; SET lock_timeout = '2s';
     SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
);
/// A frozen reader stalls nobody, but keeps dead rows from being cleared.
const READER: &str = concat!(fixed_plans!(), limits!(), "SET idle_in_transaction_session_timeout = '30s'");
/// The lock's number spells "schema". A migration may take as long as it needs.
const BEGIN_SETUP: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
     SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = '10s';
     SELECT pg_advisory_xact_lock(x'736368656d61'::bigint)";

#[derive(Clone)]
pub struct Postgres {
    /// One at a time: readers cannot take it, and a node that freezes has at most one place in the lock's queue.
    writer: Arc<Connections>,
    readers: Arc<Connections>,
    pub(super) sessions: SessionRows,
}

impl Postgres {
    pub(super) async fn open(url: &str) -> anyhow::Result<Self> {
        let hosts = Arc::new(Hosts::new(Address::parse(url)?));
        set_up(&hosts).await?;
        Ok(Self {
            writer: Connections::new(hosts.clone(), WRITER, 1),
            readers: Connections::new(hosts.clone(), READER, READERS),
            sessions: SessionRows(Connections::new(hosts, WRITER, SESSION_CONNECTIONS)),
        })
    }

    pub(super) async fn write(&self) -> sqlx::Result<Transaction> {
        write_lock::take(&self.writer).await
    }

    pub(super) async fn read(&self) -> sqlx::Result<Transaction> {
        let mut tx = self.readers.reserve().await?;
        tx.begin("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
        Ok(tx)
    }

    pub(super) async fn read_once(&self, select: &'static str) -> sqlx::Result<Vec<PgRow>> {
        let mut tx = self.readers.reserve().await?;
        tx.begin(select).await.inspect(|_| tx.put_back())
    }

    pub(super) fn with_own_writer(&self) -> Self {
        Self { writer: self.writer.apart(), ..self.clone() }
    }

    pub(super) async fn close(&self) {
        let closing = async { Ok(tokio::join!(self.writer.close(), self.readers.close(), self.sessions.0.close())) };
        // Saying goodbye only spares the server's log a complaint.
        _ = promptly(closing).await;
    }
}

/// Those in the schema that Seawall would use. It changes nothing.
pub(super) async fn tables(url: &str) -> anyhow::Result<Vec<String>> {
    let mut connection = Hosts::new(Address::parse(url)?).connect().await?;
    let select = sqlx::query_scalar("SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()");
    let tables = promptly(select.fetch_all(&mut connection)).await?;
    Ok(connection.close().await.map(|()| tables)?)
}

/// Migrates in one transaction, so that of nodes that start together one does it all.
async fn set_up(hosts: &Hosts) -> anyhow::Result<()> {
    let mut connection = hosts.connect().await?;
    let encoding = sqlx::query_scalar("SELECT current_setting('server_encoding')");
    let encoding: String = promptly(encoding.fetch_one(&mut connection)).await?;
    ensure!(
        encoding == "UTF8",
        "its encoding is {encoding}, which cannot hold every customer's name; create it with ENCODING 'UTF8'"
    );
    let mut tx = connection.begin_with(BEGIN_SETUP).await?;
    schema::POSTGRES.run_direct(None, &mut *tx, false).await.map_err(schema::explain)?;
    restores::notice(&mut tx).await?;
    tx.commit().await?;
    Ok(connection.close().await?)
}
