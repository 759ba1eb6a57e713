//! A secret is replaced with no moment at which the other side is turned away.

use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::json;

use crate::engine::Setup;
use crate::harness::{Folder, TestApp};

const HEADER: &str = "submit.ref = 'body.id'\n[callback]\nref = 'body.id'\nrules = [{ when = 'true', then = 'succeeded' }]\n\
                      verify = { scheme = 'header', header = 'X-Password', secret = SECRET }";

async fn statuses(app: &TestApp) -> Vec<u16> {
    let mut statuses = Vec::new();
    for password in ["the-new-one", "the-old-one", "neither"] {
        let vendor = app.anonymous().with_header("x-password", password);
        statuses.push(vendor.post(&format!("{}/cb/vendor/a", app.url()), json!({"id": "j"})).await.status);
    }
    statuses
}

#[tokio::test]
async fn a_callback_may_prove_any_secret_of_a_list() {
    let steps = [
        ("{ hook = 'the-old-one' }", "'hook'", [403, 200, 403]),
        ("{ hook = 'the-old-one', next = 'the-new-one' }", "['next', 'hook']", [200, 200, 403]),
        ("{ hook = ['the-new-one', 'the-old-one'] }", "'hook'", [200, 200, 403]),
        ("{ hook = 'the-new-one' }", "'hook'", [200, 403, 403]),
    ];
    let world = Setup::default().start().await;
    for (secrets, names, expected) in steps {
        let a = format!("secrets = {secrets}\n{}", HEADER.replace("SECRET", names));
        world.app.reload_with(&world.config(Setup { a: &a, ..Setup::default() })).await;
        assert_eq!(statuses(&world.app).await, expected, "{secrets}");
    }
}

#[tokio::test]
async fn a_publication_is_signed_with_each_the_newest_first() {
    let keys = [[1; 24], [2; 24]];
    let flow = format!("publish.secret = {:?}", keys.map(|key| format!("whsec_{}", BASE64_STANDARD.encode(key))));
    let world = Setup { flow: &flow, ..Setup::default() }.start().await;
    world.submit(0).await;
    let sent = &world.receiver.await_requests(1).await[0];
    let signed = format!("{}.{}.", sent.header("webhook-id"), sent.header("webhook-timestamp"));
    let mac = |key: [u8; 24]| {
        Hmac::<sha2::Sha256>::new_from_slice(&key).unwrap().chain_update(&signed).chain_update(&sent.body)
    };
    let expected = keys.map(|key| format!("v1,{}", BASE64_STANDARD.encode(mac(key).finalize().into_bytes())));
    assert_eq!(sent.header("webhook-signature"), expected.join(" "));
}

#[tokio::test]
async fn a_reload_reads_a_secrets_file_again_and_an_empty_one_changes_nothing() {
    let a = "secrets.key = [{ file = 'key' }, 'an-older-key']\nheaders.Key = '{{ secrets.key }}'";
    let world = Setup { a, ..Setup::default() }.start_in(|config| Folder::new(config).file("key", "first-key\n")).await;
    for (content, is_taken, sent) in [("second-key\r\n", true, "second-key"), ("\n", false, "second-key")] {
        std::fs::write(world.app.path("key"), content).unwrap();
        assert_eq!(world.app.reload().await, is_taken);
        world.app.await_state(&world.submit(0).await, "succeeded").await;
        assert_eq!(world.a.requests().last().unwrap().header("key"), sent);
    }
    assert!(world.app.logs().contains("the file key is empty"));
}
