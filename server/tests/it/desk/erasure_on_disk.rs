//! What a search of SQLite's files finds after an erasure.

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use seawall::store::Sql;
use serde_json::{Value, json};

use super::REASON;
use crate::engine::{Setup, World, id_of};
use crate::harness::{Answer, Reply, TestDatabase, eventually};

const MARK: &[u8] = b"zq";

/// Each value of process `n` holds `zq`, a letter for its kind, and `n`.
fn marked(kind: char, n: usize, padding: usize) -> String {
    format!("{:x}zq{kind}{n:05}{}", fastrand::u16(..), "x".repeat(padding))
}

/// The kinds and numbers of the marks in the database and its log.
fn marks_on_disk(world: &World) -> BTreeSet<(usize, char)> {
    let bytes = ["seawall.db", "seawall.db-wal"].map(|name| std::fs::read(world.app.path(name)).unwrap()).concat();
    let read = |found: &[u8]| Some((str::from_utf8(&found[3..]).ok()?.parse().ok()?, char::from(found[2])));
    bytes.windows(8).filter(|found| found.starts_with(MARK)).filter_map(read).collect()
}

/// Its vendor answers out of order, and at lengths that differ, so that SQLite keeps moving rows between pages.
async fn world() -> World {
    let a = "submit.rules = [{ when = 'true', then = 'succeeded', result = 'body.found', reason = 'body.says' }]";
    let world = Setup { flow: "search = ['input.name']", a, ..Setup::default() }.start().await;
    world.a.answer(|request| {
        let n = request.json()["n"].as_u64().unwrap() as usize;
        let body =
            json!({"found": marked('r', n, fastrand::usize(..400)), "says": marked('t', n, fastrand::usize(..200))});
        Reply::json(200, body).after(Duration::from_millis(fastrand::u64(..40)))
    });
    world
}

fn submission(n: usize) -> Value {
    json!({"flow": "work", "input": {"n": n, "name": marked('s', n, 0), "text": marked('i', n, fastrand::usize(..400))}})
}

#[tokio::test]
async fn nothing_of_an_erased_process_is_in_the_files_when_the_answer_comes() {
    if TestDatabase::is_postgres_run() {
        return;
    }
    let world = world().await;
    let part = |name: &str, head: &str, content: String| {
        format!("--b\r\nContent-Disposition: form-data; name=\"{name}\"{head}\r\n\r\n{content}\r\n")
    };
    let mut ids = Vec::new();
    for n in 0..2 {
        let file = part("front", &format!("; filename=\"{}\"", marked('n', n, 0)), marked('f', n, 1000).repeat(600));
        let body = part("process", "", submission(n).to_string()) + &file + "--b--\r\n";
        let request = world.app.app.request(reqwest::Method::POST, "/processes").body(body);
        ids.push(id_of(
            &Answer::to(request.header("content-type", "multipart/form-data; boundary=b")).await.expect(202).body,
        ));
        world.published(&ids[n]).await;
        let note = json!({"text": marked('o', n, 0)});
        world.app.operator.post(&format!("/processes/{}/notes", ids[n]), note).await.expect(201);
    }
    let all_of = |n| BTreeSet::from_iter("finorst".chars().map(|kind| (n, kind)));
    assert_eq!(marks_on_disk(&world), &all_of(0) | &all_of(1));

    world.act(&ids[0], "erase", json!({})).await.expect(200);
    assert_eq!(marks_on_disk(&world), all_of(1));
}

#[tokio::test]
async fn rows_that_sqlite_has_moved_between_pages_leave_no_copy() {
    const PROCESSES: usize = 2_000;
    if TestDatabase::is_postgres_run() {
        return;
    }
    let mut world = world().await;
    let submit = async |n| id_of(&world.app.app.post("/processes", submission(n)).await.expect(202).body);
    let ids: Vec<String> = stream::iter(0..PROCESSES).map(submit).buffered(50).collect().await;
    world.receiver.await_requests(PROCESSES).await;

    let preview = json!({"action": "erase", "ids": Vec::from_iter(ids.iter().step_by(2))});
    let job = format!("/bulk/{}", id_of(&world.app.operator.post("/bulk", preview).await.expect(200).body));
    world.app.operator.post(&format!("{job}/confirm"), json!({"reason": REASON})).await.expect(200);
    // Work goes on meanwhile, so that pages are written while they are being scrubbed.
    let mut n = PROCESSES;
    eventually("the job", async || {
        submit(n | 1).await;
        n += 2;
        (world.app.operator.get(&job).await.body["done"] == PROCESSES / 2).then_some(())
    })
    .await;

    let (erased, kept): (Vec<_>, Vec<_>) = marks_on_disk(&world).into_iter().partition(|(n, _)| n % 2 == 0);
    assert_eq!(erased, []);
    assert!(kept.len() >= PROCESSES / 2 * 4, "{}", kept.len());
    world.app.restart().await;
    let check = world.app.db().await.read().await.unwrap().fetch_one(Sql::new("PRAGMA integrity_check")).await.unwrap();
    assert_eq!(check.lossy_text(0), "ok");
}
