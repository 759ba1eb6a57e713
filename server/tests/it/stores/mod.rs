//! What users have stored must open whole with every later release. `docs/internals/storage-format.md` says what to do when one
//! of these tests fails.

mod copies;
mod finish;
mod format;
mod meanings;
mod names;
mod read;
mod search;
mod types;

use serde_json::Value;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor};

use crate::harness::{Client, Folder, Mock, Reply, TestApp, TestDatabase, administer};

/// The formats that have a store in `server/tests/stores/`.
pub const RELEASED: [u32; 1] = [1];

fn frozen(format: u32, file: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/stores/format-{format}/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A store as `scripts/freeze-store` left it, with a mock for all that its config calls.
pub struct Released {
    mock: Mock,
    /// Its ids and keys, and what the release's API said of it.
    record: Value,
}

impl Released {
    pub async fn restore(format: u32, database: TestDatabase) -> (Self, Folder) {
        let mock = Mock::new();
        mock.always(Reply::status(503));
        let config = frozen(format, "seawall.toml").replace("http://mock.test", &mock.url());
        let folder = Folder::on(database, &config);
        let record = match *folder.database {
            TestDatabase::Sqlite => {
                let file = sqlx::sqlite::SqliteConnectOptions::new().filename(folder.path("seawall.db"));
                let mut connection = file.create_if_missing(true).connect().await.unwrap();
                connection.execute(AssertSqlSafe(frozen(format, "sqlite.sql"))).await.unwrap();
                connection.close().await.unwrap();
                frozen(format, "sqlite.json")
            }
            TestDatabase::Postgres { .. } => {
                administer(&folder.database_url(), frozen(format, "postgres.sql")).unwrap();
                frozen(format, "postgres.json")
            }
        };
        (Self { mock, record: serde_json::from_str(&record).unwrap() }, folder)
    }

    /// Serves `folder` at the moment when the release was killed.
    async fn serve(&self, folder: Folder) -> TestApp {
        let folder = folder.with_own_clock();
        folder.set_clock_to(self.stopped_at());
        folder.serve_with_keys(["app", "viewer", "operator"].map(|name| self.text("keys", name))).await
    }

    /// Reads the store whole, and takes its work to the end. `folder` holds it or a copy of it, on either database.
    pub async fn check(&self, folder: Folder) {
        let mut app = self.serve(folder).await;
        self.read(&app).await;
        self.finish(&mut app).await;
    }

    fn stopped_at(&self) -> i64 {
        self.record["stopped_at"].as_i64().unwrap()
    }

    fn text(&self, table: &str, name: &str) -> &str {
        self.record[table][name].as_str().unwrap_or_else(|| panic!("no {name} among the {table}"))
    }

    fn id(&self, name: &str) -> &str {
        self.text("ids", name)
    }

    /// An admin's session that the release began.
    fn admin(&self, app: &TestApp) -> Client {
        app.anonymous().with_header("cookie", self.record["cookie"].as_str().unwrap())
    }
}

#[tokio::test]
async fn a_released_store_reads_the_same_and_its_work_ends_right() {
    for format in RELEASED {
        let (released, folder) = Released::restore(format, TestDatabase::of_this_run()).await;
        released.check(folder).await;
    }
}
