//! The three lookups that are spelled differently for each database.
//!
//! SQLite runs each as written, with one index search for each key. PostgreSQL would make a join of the same text, and
//! read the whole table once per key whenever it had last seen that table nearly empty. Its forms are ones that the
//! planner cannot turn around: an array is worked out first, and `OFFSET 0` keeps a subquery apart.

use super::rows::names_and_kinds;
use super::{Row, Rows, Tx};

impl Tx {
    /// The condition that `column` is among the values that `select` gives.
    pub(super) fn among(&self, column: &str, select: &str) -> String {
        match self {
            Self::SqliteRead(_) | Self::SqliteWrite(_) => format!("{column} IN ({select})"),
            Self::Postgres(_) => format!("{column} = ANY (ARRAY({select}))"),
        }
    }

    /// Joins the rows of `table` that meet `condition` to each row of what comes before.
    pub(super) fn join(&self, table: &str, alias: &str, condition: &str) -> String {
        match self {
            Self::SqliteRead(_) | Self::SqliteWrite(_) => format!("CROSS JOIN {table} {alias} ON ({condition})"),
            Self::Postgres(_) => {
                format!("CROSS JOIN LATERAL (SELECT * FROM {table} {alias} WHERE {condition} OFFSET 0) {alias}")
            }
        }
    }

    /// The statement that deletes the rows of `table` which equal a row of `given` in all its `columns`.
    pub(super) fn deletion(&self, table: &str, columns: &str) -> String {
        let names = Vec::from_iter(names_and_kinds(columns).map(|(name, _)| name));
        let (own, given) = (names.join(", "), names.join(", given."));
        match self {
            Self::SqliteRead(_) | Self::SqliteWrite(_) => {
                format!("DELETE FROM {table} WHERE ({own}) IN (SELECT * FROM given)")
            }
            Self::Postgres(_) => format!(
                "DELETE FROM {table} WHERE ctid = ANY (ARRAY(SELECT found.ctid FROM given,
                 LATERAL (SELECT ctid FROM {table} WHERE ({own}) = (given.{given}) OFFSET 0) found))"
            ),
        }
    }

    pub(super) async fn delete_rows(&mut self, table: &str, columns: &str, rows: Rows) -> sqlx::Result<()> {
        self.write_rows(columns, rows, self.deletion(table, columns)).await
    }

    /// Runs `statement`, which ends in the name of a column, on the rows that have one of `ids` there.
    pub(super) async fn by_id(
        &mut self,
        statement: &str,
        ids: impl IntoIterator<Item = i64>,
    ) -> sqlx::Result<Vec<Row>> {
        self.read_rows("id BIGINT", ids.into_iter().collect(), self.among(statement, "SELECT id FROM given")).await
    }
}
