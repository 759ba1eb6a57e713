//! A file is stored once, and for as long as a process uses it.

use futures_util::future::join_all;

use super::*;
use crate::harness::{Folder, Reply};

#[tokio::test]
async fn a_repeat_must_bring_the_same_files_and_leaves_no_second_copy() {
    let world = start("").await;
    let (app, photo) = (world.app.app.with_header("idempotency-key", "k"), noise(PIECE + 1));
    let with_back = |back: &str| form("work").file("front", &photo).file("back", back);
    let at_once = join_all((0..4).map(|_| app.upload(with_back("one")))).await;
    assert_eq!(at_once.iter().map(|answer| answer.status).sum::<u16>(), 202 + 3 * 200);
    let reordered = app.upload(form("work").file("back", "one").file("front", &photo)).await.expect(200);
    assert!(at_once.iter().all(|answer| answer.body["id"] == reordered.body["id"]));

    let renamed = form("work").file("front", &photo).part("name=\"back\"; filename=\"b.jpg\"", "one");
    for other in [with_back("two"), renamed, form("work").file("front", &photo), form("work")] {
        app.upload(other).await.assert_problem(422, "different request");
    }
    world.app.await_rows("uploads", 1).await;
    assert_eq!(world.app.count_rows("file_pieces").await, 3);
}

#[tokio::test]
async fn a_full_queue_keeps_nothing_of_what_it_turns_away() {
    let world = Setup { flow: "queue = 1\nvendors = ['a']", ..Setup::default() }.start().await;
    world.app.operator.post("/vendors/a/pause", json!({"reason": "for now"})).await.expect(200);
    world.submit(1).await;
    world.app.app.upload(form("work").file("front", "photo")).await.expect(429);
    world.app.await_no_files().await;
}

#[tokio::test]
async fn copies_and_steps_share_the_files_which_go_with_the_last_of_them() {
    let top = "retention = '1h'\nflows.later = { vendors = ['b'], safe_to_repeat = true }";
    let setup = Setup { flow: "next = [{ when = 'true', flow = 'later' }]", a: AS_BODY, b: AS_BODY, top };
    let world = setup.start_in(|config| Folder::new(config).with_own_clock()).await;
    let photo = noise(PIECE + 1);
    let id = world.upload("work", &photo).await;
    world.await_count("succeeded", 2).await;
    world.b.always(Reply::status(401));
    let copy = id_of(&world.act(&id, "send-again", json!({})).await.expect(202).body);
    world.await_count("review", 1).await;
    world.published(&copy).await;
    let sent = [world.a.requests(), world.b.requests()].concat();
    assert!(sent.len() == 4 && sent.iter().all(|request| request.body == photo));

    world.app.set_clock_ahead(2 * 3600);
    world.app.await_rows("processes", 1).await;
    let last = world.list("").await.remove(0);
    assert_eq!(world.app.count_rows("file_pieces").await, 2);
    assert!(download(&world.app.operator, &format!("/processes/{last}/files/front")).await == Ok(photo.into()));

    world.act(&last, "cancel", json!({})).await.expect(200);
    world.app.set_clock_ahead(4 * 3600);
    world.app.await_no_files().await;
    assert_eq!(world.app.count_rows("lineage").await, 0);
}

#[tokio::test]
async fn a_backup_holds_them() {
    let mut world = Setup::default().start_in(Folder::on_sqlite).await;
    let photo = noise(MIB + 1);
    let id = world.upload("work", &photo).await;
    world.app.cli(&["backup", "copy.db"]).await.ok();
    world.app.kill();
    for suffix in ["-wal", "-shm"] {
        std::fs::remove_file(world.app.path(format!("seawall.db{suffix}"))).unwrap();
    }
    std::fs::rename(world.app.path("copy.db"), world.app.path("seawall.db")).unwrap();
    world.app.restart().await;
    assert!(download(&world.app.operator, &format!("/processes/{id}/files/front")).await == Ok(photo.into()));
}
