//! Rows that are damaged behind the server's back.

mod answers;
mod order;
mod processes;
mod recount;
mod shared;
mod tables;

use seawall::ids::parse_process_id;
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, PgConnection, Row};

use crate::engine::World;
use crate::harness::{PATIENCE, TestDatabase, eventually};

/// An SQL expression for `column` less its last character.
fn cut(column: &str) -> String {
    format!("substr({column}, 1, length({column}) - 1)")
}

/// The same, with a byte that is not UTF-8. PostgreSQL stores no such text, so there it is only cut.
fn garbled(column: &str) -> String {
    if TestDatabase::is_postgres_run() { cut(column) } else { format!("CAST(x'ff' AS TEXT) || {column}") }
}

fn number(id: &str) -> i64 {
    parse_process_id(id).unwrap()
}

impl World {
    /// Runs statements in one transaction as another program would, and returns the first value, if that is text.
    async fn sql(&self, statements: &str) -> Option<String> {
        if TestDatabase::is_postgres_run() {
            let mut server = PgConnection::connect(&self.app.database_url()).await.unwrap();
            let rows = server.fetch_all(AssertSqlSafe(statements)).await.unwrap();
            return rows.first()?.try_get(0).ok();
        }
        let options = SqliteConnectOptions::new().filename(self.app.path("seawall.db")).busy_timeout(PATIENCE);
        let mut file = options.connect().await.unwrap();
        let rows = file.fetch_all(AssertSqlSafe(format!("BEGIN IMMEDIATE; {statements}; COMMIT"))).await.unwrap();
        file.close().await.unwrap();
        rows.first()?.try_get(0).ok()
    }

    async fn set_data(&self, id: &str, data: &str) {
        self.sql(&format!("UPDATE processes SET data = {data} WHERE id = {}", number(id))).await;
    }

    async fn cut_data(&self, id: &str) {
        self.set_data(id, &cut("data")).await;
    }

    /// Undoes `cut_data`.
    async fn repair_data(&self, id: &str) {
        self.set_data(id, "data || '}'").await;
    }

    pub async fn switch(&self, vendor: &str, order: &str) {
        self.app.operator.post(&format!("/vendors/{vendor}/{order}"), json!({"reason": "a dispute"})).await.expect(200);
    }

    pub async fn recount(&self) -> String {
        self.app.cli(&["recount"]).await.ok()
    }

    /// The text of the overview's item about damage, or nothing.
    async fn damage(&self) -> String {
        let overview = self.overview().await;
        let item = overview["attention"].as_array().unwrap().iter().find(|item| item["kind"] == "damaged");
        item.map_or("", |item| item["text"].as_str().unwrap()).to_owned()
    }

    /// Waits until both the overview and the log name it.
    async fn await_named(&self, name: &str) {
        let is_named = async || self.damage().await.contains(name) && self.app.logs().contains(name);
        eventually(&format!("{name} to be named"), async || is_named().await.then_some(())).await;
    }

    async fn await_no_damage(&self) {
        eventually("the overview to name no damage", async || self.damage().await.is_empty().then_some(())).await;
    }

    async fn assert_set_aside(&self, id: &str) {
        let answer = self.app.app.get(&format!("/processes/{id}")).await;
        answer.assert_problem(409, id);
        assert_eq!(answer.body["code"], "damaged");
    }

    async fn assert_runs_new_work(&self) -> Value {
        self.app.await_state(&self.submit(99).await, "succeeded").await
    }
}
