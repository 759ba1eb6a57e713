//! Uploads that never reach their end.

use super::*;
use crate::access::wire::Wire;
use crate::harness::{Folder, TestDatabase};

/// Two pieces are stored when this returns. It also gives the bytes that are still to come.
async fn begin(world: &World) -> (Wire, Vec<u8>) {
    let mut body = form("work").file("front", noise(3 * PIECE)).body();
    let framing = format!("content-type: {}\r\ncontent-length: {}", Form::media_type(), body.len());
    let (mut wire, rest) =
        (Wire::post(&world.app, &world.app.app, "/processes", &framing).await, body.split_off(PIECE * 5 / 2));
    wire.send(body).await;
    world.app.await_rows("file_pieces", 2).await;
    (wire, rest)
}

#[tokio::test]
async fn a_client_that_hangs_up_leaves_nothing() {
    let world = start(AS_BODY).await;
    drop(begin(&world).await);
    world.app.await_no_files().await;
    assert_eq!(world.list("").await.len(), 0);
}

#[tokio::test]
async fn a_crash_leaves_nothing_of_an_upload_and_all_of_one_that_was_accepted() {
    let setup = Setup { a: AS_BODY, ..Setup::default() };
    let mut world = setup.start_in(|config| Folder::new(config).with_own_clock()).await;
    let _wire = begin(&world).await;
    let id = world.upload("work", b"whole").await;
    world.app.restart().await;
    if TestDatabase::is_postgres_run() {
        // It might be another node's, so it is given time to go on.
        world.app.set_clock_ahead(60);
    }
    world.app.await_rows("uploads", 1).await;
    assert_eq!(world.app.count_rows("file_pieces").await, 1);
    assert_eq!(download(&world.app.operator, &format!("/processes/{id}/files/front")).await.unwrap(), "whole");
}

#[tokio::test]
async fn an_upload_that_was_given_up_for_dead_is_not_accepted_with_pieces_missing() {
    let world = start(AS_BODY).await;
    let (mut wire, rest) = begin(&world).await;
    world.app.alter("UPDATE uploads SET expires_at = 1").await;
    world.app.await_no_files().await;
    wire.send(rest).await;
    assert_eq!(wire.status().await, 503);
    assert_eq!((world.list("").await.len(), world.app.count_rows("file_pieces").await), (0, 0));
}
