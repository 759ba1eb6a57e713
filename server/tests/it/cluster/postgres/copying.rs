//! `seawall copy`.

use serde_json::json;

use crate::cluster::server::Server;
use crate::engine::Setup;
use crate::harness::{Folder, Form, TestDatabase, administer};
use crate::stores::{RELEASED, Released};

#[tokio::test]
async fn a_released_store_reads_the_same_and_its_work_ends_right_after_the_move() {
    let server = Server::running().await;
    for format in RELEASED {
        let (released, source) = Released::restore(format, TestDatabase::Sqlite).await;
        let target = source.sibling_on(server.new_database());
        source.cli(&["copy", "--to", &target.database_url()]).await.ok();
        released.check(target).await;
    }
}

#[tokio::test]
async fn files_and_open_work_move_and_the_source_is_never_served_by_mistake() {
    let server = Server::running().await;
    let mut world = Setup { flow: "vendors = ['a']", a: "submit.body = '{{ files.front }}'", ..Setup::default() }
        .start_in(Folder::on_sqlite)
        .await;
    world.app.operator.post("/vendors/a/pause", json!({"reason": "for the move"})).await.expect(200);
    let photo = Vec::from_iter((0..700_000).map(|_| fastrand::u8(..)));
    world
        .app
        .app
        .upload(Form::default().process(json!({"flow": "work", "input": {}})).file("front", &photo))
        .await
        .expect(202);
    let target = world.app.sibling_on(server.new_database());
    let url = target.database_url();
    world.app.cli(&["copy", "--to", &url]).await.assert_refused("another `seawall serve` is already using");
    world.app.terminate().await;
    assert!(world.app.cli(&["copy", "--to", &url]).await.ok().starts_with("Copied 1 process"));
    for command in [&["serve"][..], &["key", "list"]] {
        world.app.cli(command).await.assert_refused("was moved to PostgreSQL");
    }
    world.app.cli(&["copy", "--to", &url]).await.assert_refused("the target is not empty");

    let key = |client: &crate::harness::Client| client.headers()["authorization"].to_str().unwrap()[7..].to_owned();
    let keys = [&world.app.app, &world.app.viewer, &world.app.operator].map(key);
    let moved = target.serve_with_keys(keys.each_ref().map(String::as_str)).await;
    moved.operator.post("/vendors/a/resume", json!({"reason": "moved"})).await.expect(200);
    assert_eq!(world.a.await_requests(1).await[0].body, photo);

    let again = server.new_database();
    assert!(world.app.cli(&["copy", "--to", &again.url()]).await.ok().contains("pauses its vendors"));
    world.app.cli(&["restored"]).await.ok();
    world.app.restart().await;
    assert_eq!(world.vendor("b").await["paused"], true);
}

#[tokio::test]
async fn a_target_that_cannot_take_it_changes_nothing_on_either_side() {
    let server = Server::running().await;
    let mut world = Setup::default().start_in(Folder::on_sqlite).await;
    world.app.terminate().await;
    let foreign = server.new_database();
    administer(&foreign.url(), "CREATE TABLE orders (id int)".to_owned()).unwrap();
    let targets = [
        (foreign.url(), "it has the table orders"),
        ("postgres://kim:hunter2@127.0.0.1:1/x".into(), "cannot open the PostgreSQL"),
        ("other.db".into(), "--to must be"),
    ];
    for (url, cause) in targets {
        let output = world.app.cli(&["copy", "--to", &url]).await;
        output.assert_refused(cause);
        assert!(!output.stderr.contains("hunter2"));
    }
    assert!(administer(&foreign.url(), "SELECT 1 FROM processes".to_owned()).is_err(), "it got no tables");
    world.app.restart().await;
}
