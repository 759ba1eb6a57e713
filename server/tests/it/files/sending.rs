//! Each way in which a file reaches a vendor.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::json;
use sha2::Sha256;

use super::*;
use crate::harness::{Received, Reply};

/// The name, filename, type and content of each part.
async fn parts_of(request: &Received) -> Vec<([String; 3], Bytes)> {
    let boundary = multer::parse_boundary(request.header("content-type")).unwrap();
    let body = futures_util::stream::iter([Ok::<_, std::io::Error>(request.body.clone())]);
    let (mut multipart, mut parts) = (multer::Multipart::new(body, boundary), Vec::new());
    while let Some(part) = multipart.next_field().await.unwrap() {
        let facts = [part.name(), part.file_name(), part.content_type().map(AsRef::as_ref)];
        parts.push((facts.map(|fact| fact.unwrap_or_default().to_owned()), part.bytes().await.unwrap()));
    }
    parts
}

#[tokio::test]
async fn a_body_arrives_unchanged_whatever_its_size() {
    let world = start(AS_BODY).await;
    for size in [0, 1, PIECE - 1, PIECE, PIECE + 1, MIB, MIB + 1, 25 * MIB] {
        let photo = noise(size);
        let id = world.upload("work", &photo).await;
        assert_eq!(world.app.await_state(&id, "succeeded").await["files"][0]["size"], size);
        let sent = world.a.requests().pop().unwrap();
        assert!(sent.body == photo && sent.header("content-type") == "image/jpeg", "{size}");
        assert!(
            download(&world.app.operator, &format!("/processes/{id}/files/front")).await == Ok(sent.body),
            "{size}"
        );
    }
}

#[tokio::test]
async fn the_fallback_gets_in_base64_what_the_first_vendor_got_as_parts() {
    let a = "submit.multipart = { n = '{{ input.n }}', one = '{{ files.front }}', two = '{{ files.back }}' }";
    let b = "secrets.key = 'the-signing-key'
        submit.headers.Signature = '{{ request.body | hmac_sha256(secrets.key) }}'
        submit.json.image = '{{ files.back | base64 }}'
        submit.json.facts = '{{ [files.back.name, files.back.type, files.back.size] }}'";
    let world = Setup { a, b, ..Setup::default() }.start().await;
    world.a.always(Reply::status(401));
    let (front, back) = (noise(PIECE + 7), noise(MIB + 2));
    let answer = world.app.app.upload(form("work").file("front", &front).file("back", &back)).await;
    world.app.await_state(&id_of(&answer.expect(202).body), "succeeded").await;

    let (facts, contents): (Vec<_>, Vec<_>) = parts_of(&world.a.requests()[0]).await.into_iter().unzip();
    assert_eq!(facts, [["n", "", ""], ["one", "front.jpg", "image/jpeg"], ["two", "back.jpg", "image/jpeg"]]);
    assert!(contents == [b"1".to_vec(), front, back.clone()]);
    let sent = world.b.requests().remove(0);
    assert!(sent.json() == json!({"image": STANDARD.encode(&back), "facts": ["back.jpg", "image/jpeg", back.len()]}));
    let signature = Hmac::<Sha256>::new_from_slice(b"the-signing-key").unwrap().chain_update(&sent.body).finalize();
    assert_eq!(sent.header("signature"), hex::encode(signature.into_bytes()));
}

#[tokio::test]
async fn a_file_may_be_absent_where_the_templates_allow_for_it() {
    let world = start(
        r#"prepare = [{ name = "back", path = "/back", when = "files.back is defined", body = "{{ files['back'] }}" }]
        submit.multipart = { size = "{{ files.front.size }}", back = "{{ files.back | default(none) }}" }"#,
    )
    .await;
    for form in [form("work").file("front", "one"), form("work").file("front", "three").file("back", "two")] {
        world.app.await_state(&id_of(&world.app.app.upload(form).await.expect(202).body), "succeeded").await;
    }
    let sent = world.a.requests();
    let contents = async |request| Vec::from_iter(parts_of(request).await.into_iter().map(|(_, content)| content));
    assert_eq!(contents(&sent[0]).await, ["3"]);
    assert_eq!(sent[1].body, "two");
    assert_eq!(contents(&sent[2]).await, ["5", "two"]);
}

#[tokio::test]
async fn a_file_that_any_vendor_needs_is_asked_for_at_the_door() {
    let b = "submit.json = { url = '{{ files.back.url }}', first = '{{ input.profiles.first }}' }";
    let world = Setup { a: AS_BODY, b, ..Setup::default() }.start().await;
    let app = &world.app.app;
    app.post("/processes", json!({"flow": "work", "input": {}})).await.assert_problem(422, "files.front is missing");
    let lacking = app.upload(form("work").file("front", noise(PIECE))).await;
    lacking.assert_problem(422, "The files do not fit: vendors.b.submit.json.url: files.back is missing");
    app.upload(form("work").file("front", "1").file("back", "2")).await.assert_problem(422, "`input` does not fit");
    world.app.await_no_files().await;
}

#[tokio::test]
async fn a_file_is_never_put_into_json_or_text_unasked() {
    for value in ["{{ files.front }}", "{{ [{'file': files.front}] }}", "see {{ files.front }}"] {
        let world = start(&format!("submit.json.image = \"{value}\"")).await;
        world.app.app.upload(form("work").file("front", "1")).await.assert_problem(422, "json.image");
    }
}

#[tokio::test]
async fn a_file_that_has_lost_a_piece_is_sent_to_nobody() {
    let world = Setup { a: AS_BODY, flow: "vendors = ['a']", ..Setup::default() }.start().await;
    world.app.operator.post("/vendors/a/pause", json!({"reason": "for now"})).await.expect(200);
    let id = world.upload("work", &noise(3 * PIECE)).await;
    world.app.alter("DELETE FROM file_pieces WHERE number = 1").await;
    world.app.operator.post("/vendors/a/resume", json!({"reason": "on"})).await.expect(200);

    let process = world.app.await_state(&id, "review").await;
    assert!(process["timeline"].to_string().contains("part of its files is missing"), "{process:#}");
    assert_eq!(world.a.count(), 0);
    assert_eq!(
        world.app.viewer.get("/vendors/a/report").await.expect(200).body["errors"],
        json!([]),
        "it is not to blame"
    );
    let look = world.app.operator.request(Method::GET, &format!("/processes/{id}/files/front"));
    assert!(async { look.send().await?.bytes().await }.await.is_err(), "a part must not pass for the whole");
}
