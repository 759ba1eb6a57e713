use serde_json::json;

use super::{audited_actions, row, two_flows};
use crate::harness::{Folder, Mock, TestApp};

#[tokio::test]
async fn a_key_works_as_soon_as_it_is_printed_and_stops_as_soon_as_it_is_revoked() {
    let app = TestApp::start("").await;
    let printed = app.cli(&["key", "add", "shop", "--role", "app"]).await.ok();
    let key = printed.strip_suffix('\n').unwrap();
    let shop = app.anonymous().with_key(key);
    assert_eq!(
        shop.get("/session").await.expect(200).body,
        json!({"name": "shop", "role": "app", "has_password": false})
    );

    // Steady use keeps the server's copy of the keys as fresh as it can be.
    let steady_use = async {
        loop {
            shop.get("/session").await;
        }
    };
    tokio::select! {
        output = app.cli(&["key", "revoke", "shop"]) => drop(output.ok()),
        () = steady_use => {}
    }
    shop.get("/session").await.assert_problem(401, "revoked");
    let listing = app.cli(&["key", "list"]).await.ok();
    assert_eq!(row(&listing, "shop")[1..4], ["app", "all", "revoked"]);
    assert!(!listing.contains(key));
}

#[tokio::test]
async fn a_revoked_key_gives_its_name_to_its_replacement_and_stays_dead() {
    let app = TestApp::start("").await;
    let old = app.key(&["shop", "--role", "app"]).await;
    app.cli(&["key", "add", "shop", "--role", "app"]).await.assert_refused("already exists");
    app.cli(&["key", "revoke", "shop"]).await.ok();
    let new = app.key(&["shop", "--role", "app"]).await;
    new.get("/session").await.expect(200);
    old.get("/session").await.expect(401);
    assert_eq!(audited_actions(&app, "shop").await, ["add_key", "revoke_key", "add_key"]);
}

#[tokio::test]
async fn a_wrong_key_is_refused_even_beside_a_good_session() {
    let app = TestApp::start("").await;
    let kim = app.user("kim", "admin").await;
    let answer = kim.with_key("swk_wrong").get("/session").await;
    answer.assert_problem(401, "API key");
    assert_eq!(answer.header("www-authenticate"), "Bearer");
}

#[tokio::test]
async fn a_key_that_could_not_work_as_asked_is_not_made() {
    let folder = Folder::new(&two_flows(&Mock::new()));
    let saved_by_notepad = format!("\u{feff}{}", std::fs::read_to_string(folder.path("seawall.toml")).unwrap());
    let folder = folder.file("seawall.toml", saved_by_notepad.replace('\n', "\r\n"));
    folder.add_user("kim", "admin").await;
    for (args, cause) in [
        ("add shop --role app --flow ordres", "orders"),
        ("add shop --role viewer --flow orders", "only an app key"),
        ("add shop --role admin", "app, viewer, operator"),
        ("add Kim --role app", "a user named kim"),
        ("revoke shop", "no key named"),
    ] {
        let output = folder.cli(&["key"].into_iter().chain(args.split(' ')).collect::<Vec<_>>()).await;
        output.assert_refused(cause);
        assert_eq!(output.stdout, "");
    }
    folder.cli(&["key", "add", "shop", "--role", "app", "--flow", "orders", "--flow", "refunds"]).await.ok();
    assert_eq!(row(&folder.cli(&["key", "list"]).await.ok(), "shop")[2], "orders,refunds");
}
