//! Looks into an installation's database, for what no request can show.

use seawall::store::Sql;

use super::{Folder, TestDatabase, eventually};

impl Folder {
    /// `table` may go on with a `WHERE`.
    pub async fn count_rows(&self, table: &str) -> i64 {
        let db = self.db().await;
        let row = db.read().await.unwrap().fetch_optional(Sql::new(format!("SELECT count(*) FROM {table}"))).await;
        db.close().await;
        row.unwrap().unwrap().get(0).unwrap()
    }

    pub async fn await_rows(&self, table: &str, count: i64) {
        let what = format!("{count} rows in {table}");
        eventually(&what, async || (self.count_rows(table).await == count).then_some(())).await;
    }

    pub async fn await_no_files(&self) {
        for table in ["uploads", "file_pieces", "upload_users"] {
            self.await_rows(table, 0).await;
        }
    }

    pub async fn alter(&self, statement: &'static str) {
        let mut tx = self.db().await.write().await.unwrap();
        assert!(tx.execute(Sql::new(statement)).await.unwrap() > 0);
        tx.commit().await.unwrap();
    }

    /// Each `table.column` in which some row holds `text`, which is in lower case, in any case.
    pub async fn columns_with(&self, text: &str) -> Vec<String> {
        let (columns, as_text) = match *self.database {
            TestDatabase::Sqlite => (
                "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'",
                "CAST(bytes AS TEXT)",
            ),
            TestDatabase::Postgres { .. } => (
                "SELECT table_name::text, column_name::text FROM information_schema.columns WHERE table_schema = 'public'",
                "encode(bytes, 'escape')",
            ),
        };
        let (mut tx, mut found) = (self.db().await.read().await.unwrap(), Vec::new());
        for row in tx.fetch(Sql::new(columns)).await.unwrap() {
            let (table, column) = row.columns::<(String, String)>().unwrap();
            let value = if column == "bytes" { as_text.to_owned() } else { format!("CAST(\"{column}\" AS TEXT)") };
            let select = Sql::new(format!("SELECT 1 FROM {table} WHERE lower({value}) LIKE '%{text}%'"));
            found.extend((!tx.fetch(select).await.unwrap().is_empty()).then(|| format!("{table}.{column}")));
        }
        found.sort();
        found
    }
}
