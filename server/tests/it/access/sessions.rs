use futures_util::future::join_all;
use seawall::store::Sql;
use serde_json::json;

use crate::harness::{Folder, PASSWORD, TestApp, eventually};

#[tokio::test]
async fn a_session_lasts_from_sign_in_to_sign_out_and_across_a_crash() {
    let mut app = TestApp::start("").await;
    app.anonymous().get("/session").await.assert_problem(401, "Sign in");
    let kim = app.user("kim", "operator").await;
    app.restart().await;
    assert_eq!(
        kim.get("/session").await.expect(200).body,
        json!({"name": "kim", "role": "operator", "has_password": true})
    );

    let signed_out = kim.delete("/session", json!({})).await.expect(204);
    assert!(signed_out.header("set-cookie").contains("Max-Age=0"));
    kim.get("/session").await.assert_problem(401, "ended");
}

#[tokio::test]
async fn the_cookie_is_kept_from_scripts_and_other_sites_and_is_secure_under_https() {
    for (config, secure) in [("", false), ("public_url = 'https://seawall.example'", true)] {
        let app = TestApp::start(config).await;
        app.add_user("kim", "viewer").await;
        let answer = app.anonymous().sign_in("kim", PASSWORD).await.expect(200);
        let flags: Vec<_> = answer.header("set-cookie").split("; ").collect();
        assert!(flags.contains(&"HttpOnly") && flags.contains(&"SameSite=Strict"), "{flags:?}");
        assert_eq!((flags.contains(&"Secure"), flags[0].starts_with("__Host-")), (secure, secure));
    }
}

#[tokio::test]
async fn signing_in_replaces_the_session_that_the_browser_brought() {
    let app = TestApp::start("").await;
    let earlier = app.user("kim", "viewer").await;
    app.add_user("lee", "admin").await;
    let answer = earlier.sign_in("lee", PASSWORD).await.expect(200);
    earlier.get("/session").await.expect(401);
    assert_eq!(earlier.with_header("cookie", answer.cookie()).get("/session").await.body["name"], "lee");
}

#[tokio::test]
async fn two_installations_on_one_host_keep_their_own_cookies() {
    let (one, two) = tokio::join!(TestApp::start(""), TestApp::start(""));
    let users = [one.user("kim", "viewer").await, two.user("lee", "viewer").await];
    let [first, second] = users.each_ref().map(|user| user.headers()["cookie"].to_str().unwrap());
    assert_ne!(first.split('=').next(), second.split('=').next());
    let jar = format!("other=값; {first}; {second}");
    for (app, name) in [(&one, "kim"), (&two, "lee")] {
        let behind_basic_sign_in = app.anonymous().with_header("authorization", "Basic eDp5");
        assert_eq!(behind_basic_sign_in.with_header("cookie", &jar).get("/session").await.body["name"], name);
    }
}

#[tokio::test]
async fn a_wrong_password_an_unknown_name_and_a_disabled_user_get_the_same_answer() {
    let app = TestApp::start("").await;
    app.add_user("kim", "viewer").await;
    app.add_user("gone", "viewer").await;
    app.cli(&["user", "disable", "gone"]).await.ok();
    let wrong = app.anonymous().sign_in("kim", "not the password").await.expect(401);
    for (name, password) in [("nobody", PASSWORD), ("gone", PASSWORD), ("a\0b", PASSWORD), ("app", ""), ("", "")] {
        let answer = app.anonymous().sign_in(name, password).await;
        assert_eq!((answer.status, &answer.body, answer.cookie()), (401, &wrong.body, ""), "{name}");
    }
}

#[tokio::test]
async fn guesses_are_slowed_even_when_sent_together_and_shut_nobody_out() {
    let app = TestApp::start("").await;
    let known_browser = app.user("kim", "viewer").await;
    app.add_user("lee", "viewer").await;
    let stranger = app.anonymous();
    let answers = join_all(["kim", "KIM", " kim"].repeat(10).into_iter().map(|name| stranger.sign_in(name, "x"))).await;
    let (slowed, checked): (Vec<_>, Vec<_>) = answers.into_iter().partition(|answer| answer.status == 429);
    assert!((5..12).contains(&checked.len()), "{} of 30 guesses were checked", checked.len());
    slowed[0].assert_problem(429, "Too many failed sign-ins");
    assert!((1..=30).contains(&slowed[0].header("retry-after").parse::<u32>().unwrap()));

    known_browser.sign_in("kim", PASSWORD).await.expect(200);
    stranger.sign_in("lee", PASSWORD).await.expect(200);
    eventually("the wait to pass", async || (stranger.sign_in("kim", PASSWORD).await.status == 200).then_some(()))
        .await;
}

#[tokio::test]
async fn many_good_sign_ins_at_once_are_not_taken_for_guesses() {
    let app = TestApp::start("").await;
    app.add_user("kim", "viewer").await;
    for kim in join_all((0..12).map(|_| app.sign_in("kim"))).await {
        kim.get("/session").await.expect(200);
    }
}

#[tokio::test]
async fn an_expired_session_is_refused_and_then_deleted() {
    let mut app = TestApp::start("").await;
    let kim = app.user("kim", "viewer").await;
    let db = app.db().await;
    let mut tx = db.write().await.unwrap();
    tx.execute(Sql::new("UPDATE tower_sessions SET expiry_date = '2001-01-01T00:00:00Z'")).await.unwrap();
    tx.commit().await.unwrap();
    kim.get("/session").await.expect(401);

    app.restart().await;
    eventually("the sweep", async || {
        let left = db.read().await.unwrap().fetch(Sql::new("SELECT id FROM tower_sessions")).await.unwrap();
        left.is_empty().then_some(())
    })
    .await;
}

#[tokio::test]
async fn no_file_or_log_holds_a_password_key_or_cookie() {
    let mut app = Folder::on_sqlite("").env("RUST_LOG", "trace").serve().await;
    let kim = app.user("kim", "viewer").await;
    kim.get("/session").await.expect(200);
    app.viewer.get("/session").await.expect(200);
    app.anonymous().sign_in(PASSWORD, "typed in the wrong box").await.expect(401);
    app.kill();

    let cookie = kim.headers()["cookie"].to_str().unwrap().split_once('=').unwrap().1;
    let key = app.viewer.headers()["authorization"].to_str().unwrap().split_once(' ').unwrap().1;
    let files = std::fs::read_dir(app.path(".")).unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let everything: String = files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
    assert!(everything.contains("$argon2id$") && everything.contains("a sign-in failed"));
    for secret in [PASSWORD, cookie, key] {
        assert!(!everything.contains(secret), "{secret}");
    }
}
