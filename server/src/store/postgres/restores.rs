//! Notices a database that was restored from a dump. A dump keeps a table's comment but not its OID, so a comment
//! that holds other OIDs was written somewhere else. Standbys and `pg_upgrade` keep both.

use sqlx::{AssertSqlSafe, Executor, PgConnection, query, query_as};

use crate::store::{backup, shared};

const COMMENTS: &str = "SELECT obj_description('installation'::regclass, 'pg_class'),
     format('Seawall made its tables as %s and %s', 'installation'::regclass::oid, 'processes'::regclass::oid)";

/// Marks it as `seawall restored` does, once.
pub(super) async fn notice(tx: &mut PgConnection) -> sqlx::Result<()> {
    let (found, expected): (Option<String>, String) = query_as(COMMENTS).fetch_one(&mut *tx).await?;
    if found.as_ref() == Some(&expected) {
        return Ok(());
    }
    if found.is_some() {
        let now = jiff::Timestamp::now().as_millisecond();
        query(shared::PUT).bind(backup::MARK).bind(now.to_string()).execute(&mut *tx).await?;
    }
    tx.execute(AssertSqlSafe(format!("COMMENT ON TABLE installation IS '{expected}'"))).await.map(drop)
}
